"""`marki record`: draw the panel as a film or a picture."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from marki import limits
from marki.charts.catalogue import require
from marki.cli.options import FILE, input_paths, read, scenario_options
from marki.cli.output import check_file, notice, progress
from marki.cli.panel_options import (
    ALONE,
    LANGUAGE,
    SIZE,
    THEME,
    VERSUS,
    VIEW,
    languages_for,
    new_panel,
    read_versus,
)
from marki.cli.tours import checked_tour
from marki.errors import InputError
from marki.files import PICTURE_KINDS, FileKind, check_distinct

if TYPE_CHECKING:
    from marki.desktop.film import Film
    from marki.panel.model.panel import Panel

_WIDE = (1920, 1080)
_SIZES = {".gif": (960, 540), ".mp4": _WIDE, ".png": _WIDE, ".vtt": _WIDE}
_KINDS = PICTURE_KINDS | {".vtt": FileKind("a file of subtitles", rb"(\xef\xbb\xbf)?WEBVTT")}
_SHORTEST, _LONGEST = 1, limits.SHOWN_SECONDS
_STEP = click.IntRange(0, limits.FILMED_STEPS)


@dataclass(frozen=True)
class _Options:
    """All that the command line asks for."""

    scenario: str
    file: Path
    settings: dict[str, Any]
    first: int | None
    last: int | None
    seconds: float | None
    step: int | None
    every_step: bool
    versus: tuple[str, ...]
    subtitles: bool
    sound: bool | None
    controls: bool
    force: bool
    view: str | None
    alone: bool
    size: tuple[int, int] | None
    upright: bool
    theme: str
    language: tuple[str, ...]

    @property
    def kind(self) -> str:
        return self.file.suffix.casefold()

    @property
    def pixels(self) -> tuple[int, int]:
        width, height = self.size or _SIZES[self.kind]
        return (min(width, height), max(width, height)) if self.upright else (width, height)

    def check(self) -> None:
        """Refuse options that contradict each other, or that would silently do nothing."""
        if self.kind not in _SIZES:
            raise InputError(f"Cannot record {self.file}: name it .gif, .mp4 or .png, or .vtt.")
        picture, one_step = self.kind == ".png", self.step is not None
        ranged, seconds = self.first is not None or self.last is not None, self.seconds
        misfits = {
            "Give --step or --every-step, and only for a .png. --from and --to shorten a film.": (
                (one_step and self.every_step) or ((one_step or self.every_step) and not picture)
            ),
            "--from and --to are for a film, or for --every-step. One picture takes --step.": (
                ranged and picture and not self.every_step
            ),
            "--to must not come before --from, nor before step 1.": (
                self.last is not None and self.last < (self.first or 1)
            ),
            "--seconds and --subtitles are for a film, not for a .png.": (
                picture and (seconds is not None or self.subtitles)
            ),
            f"--seconds takes a number from {_SHORTEST} to {_LONGEST}.": (
                seconds is not None and not _SHORTEST <= seconds <= _LONGEST
            ),
            "Only an .mp4 can have --sound.": self.sound and self.kind != ".mp4",
            "A film has one --language. Record it once for each.": len(self.language) > 1,
        }
        for message, found in misfits.items():
            if found:
                raise InputError(message)


@click.command("record")
@click.argument("scenario")
@click.argument("file", type=FILE)
@click.option("--from", "first", type=_STEP, metavar="N", help="The first step to show.")
@click.option("--to", "last", type=_STEP, metavar="N", help="The last step to show.")
@click.option("--seconds", type=float, metavar="S", help="The length of the film.")
@click.option(
    "--step",
    type=_STEP,
    metavar="N",
    help="For a .png: draw the panel after this step.  [default: the last]",
)
@click.option("--every-step", is_flag=True, help="For a .png: one numbered picture a step.")
@VERSUS
@click.option("--subtitles", is_flag=True, help="Write a .vtt file of the same name too.")
@click.option(
    "--sound/--silent", default=None, help="For an .mp4: relays and motors.  [default: sound]"
)
@click.option("--controls", is_flag=True, help="Draw the buttons in place of the caption.")
@click.option("--force", is_flag=True, help="Replace a file of another kind.")
@VIEW
@ALONE
@SIZE
@click.option("--upright", is_flag=True, help="Turn the size on end, as for a phone.")
@THEME
@LANGUAGE
@scenario_options
def command(**given: Any) -> None:
    """Draw a SCENARIO or a tour without a display, as a .gif, .mp4 or .png FILE.

    A .vtt FILE gets the subtitles alone.
    """
    options = _Options(**given)
    options.check()

    from marki.desktop.film import film_of_run
    from marki.desktop.host import DesktopHost
    from marki.exhibit.tours.reading import is_tour

    if is_tour(options.scenario):
        _film_tour(options)
        return
    setup = read(options.scenario, options.settings)
    if options.view is not None:
        require(options.view, setup.problem)
    languages = languages_for(options.language)
    versus = read_versus(options.scenario, options.settings, options.versus)
    panel = new_panel(
        setup,
        DesktopHost(),
        options.theme,
        languages,
        options.view,
        options.alone,
        versus,
        captioned=not options.controls,
    )
    inputs = input_paths(
        options.scenario, *(each.timeline.setup for each in panel.machines.instruments)
    )
    if options.kind == ".png":
        _draw_pictures(options, panel, inputs)
    else:
        steps = options.first or 1, options.last
        _write_film(options, inputs, lambda: film_of_run(panel, *steps, options.seconds))


def _film_tour(options: _Options) -> None:
    from marki.desktop.film import film_of_tour
    from marki.panel.theme import THEMES

    if options.kind == ".png":
        raise InputError("A tour records as a film. Name the file .mp4 or .gif.")
    timed = {options.first, options.last, options.seconds, options.view} != {None}
    if timed or options.settings or options.versus or options.alone or options.controls:
        raise InputError(
            "A tour's own file says what each stop shows, and for how long. "
            "Record it without options for steps, length, views, machines or settings."
        )
    tour, inputs = checked_tour(options.scenario, drawn_here=True)
    languages = languages_for(options.language, tour.languages)
    _write_film(options, inputs, lambda: film_of_tour(tour, THEMES[options.theme], languages))


def _draw_pictures(options: _Options, panel: "Panel", inputs: list[Path]) -> None:
    from marki.desktop.film import photograph
    from marki.desktop.host import write_png
    from marki.exhibit.pacing.rehearsal import Rehearsal

    file, timeline = options.file, panel.transport.timeline
    last = options.last if options.every_step else options.step
    if last is None:
        last = max(Rehearsal(each.timeline.setup).last for each in panel.machines.instruments)
        last -= timeline.first
    paths = {last: file}
    if options.every_step:
        first = options.first or 0
        if first > last:
            raise InputError(f"The run ends at step {last:,}. Choose steps up to there.")
        if last - first > limits.SLIDES:
            raise InputError(
                f"That is {last - first:,} steps, and the limit is {limits.SLIDES} pictures. "
                "Add --to N."
            )
        paths = {step: file.with_stem(f"{file.stem}-{step:03}") for step in range(first, last + 1)}
    for path in paths.values():
        check_file(path, _KINDS[".png"], inputs, force=options.force)
    with progress("Steps", lambda: (timeline.position - timeline.first, last)):
        for step, path in paths.items():
            panel.transport.seek(timeline.first + step)
            write_png(photograph(panel, options.pixels), path)
    notice(f"Wrote {paths[min(paths)]} to {path}." if options.every_step else f"Wrote {file}.")


def _write_film(options: _Options, inputs: list[Path], plan: Callable[[], "Film"]) -> None:
    """Check the files, and only then `plan` the film and write it."""
    from marki.desktop.film import check_film

    check_film(options.kind, options.pixels)
    paths = {options.kind: options.file}
    if options.subtitles:
        paths.setdefault(".vtt", options.file.with_suffix(".vtt"))
    check_distinct([*paths.values()])
    for kind, path in paths.items():
        check_file(path, _KINDS[kind], inputs, force=options.force)
    with progress("Running"):
        film = plan()
    with progress("Frames", lambda: (film.done, film.total)):
        sound = options.sound is not False
        film.write(options.file, options.pixels, paths.get(".vtt"), sound=sound)
    notice(f"Wrote {' and '.join(map(str, paths.values()))}.")
