"""The panel drawn without a display: a film with its subtitles, or pictures of single steps."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import pygame

from marki import limits
from marki.desktop.gif import write_gif
from marki.desktop.host import DesktopHost
from marki.desktop.painter import Painter
from marki.errors import InputError, missing_extra
from marki.exact.scaled import Array
from marki.exhibit.exhibit import Exhibit
from marki.exhibit.pacing.plan import Plan
from marki.exhibit.pacing.playback import Playback
from marki.exhibit.subtitles import Subtitles
from marki.exhibit.tours.tour import Tour
from marki.files import replacing
from marki.language import Languages
from marki.language.lines import reading_seconds
from marki.panel.model.panel import Panel
from marki.panel.sounds import Cue, Listener
from marki.panel.theme import Theme
from marki.runs.setup import set_up

_GIF_RATE, _MP4_RATE = 20, 30  # frames a second. Subtitles alone have the times of an MP4.
_REST, _LONGEST_REST = 2.5, 30  # seconds on the last picture


def check_film(kind: str, size: tuple[int, int]) -> None:
    """Raise InputError if a file with this suffix and of this size cannot be made here."""
    if kind == ".gif":
        what = "pixels in a GIF frame (an MP4 may have more)"
        limits.refuse_over(limits.GIF_PIXELS, math.prod(size), what)
    elif kind == ".mp4" and not find_spec("av"):
        raise missing_extra("MP4", "video")
    elif kind == ".mp4" and any(side % 2 for side in size):
        raise InputError("An MP4 needs an even width and height, such as 1920x1080.")


def photograph(panel: Panel, size: tuple[int, int]) -> pygame.Surface:
    """A picture of the panel as it stands, which owes nothing to any before it."""
    surface = pygame.Surface(size, depth=32)
    panel.machines.instruments[0].column_widths.clear()
    with panel.languages.speaking():
        Painter().show(surface, panel)
    return surface


@dataclass
class Film:
    """What plays on a `panel` for so many `seconds`. `done` and `total` count the frames."""

    panel: Panel
    seconds: float
    subtitles: Subtitles
    steer: Callable[[float], bool] = lambda seconds: False  # as `Playback.steer`
    done: int = 0
    total: int = 1

    def write(
        self, path: Path, size: tuple[int, int], subtitles: Path | None, *, sound: bool
    ) -> None:
        """Write a .gif or .mp4 that has passed `check_film`, and any subtitles; or only those.

        Raises InputError for a file that cannot be written, and leaves no part of one.
        """
        # Both drafts are whole before either takes a file's place, and the larger goes first.
        with ExitStack() as drafts, self.panel.languages.speaking():
            words = subtitles and drafts.enter_context(replacing(subtitles))
            if path == subtitles:
                for _changed in filter(None, self._play(_MP4_RATE)):
                    self.panel.refresh()
            elif path.suffix.casefold() == ".gif":
                frames = (pixels for pixels, _cue in self._frames(_GIF_RATE, size))
                write_gif(drafts.enter_context(replacing(path)), frames, _GIF_RATE)
            else:
                from marki.desktop.mp4 import write_mp4  # it needs the `video` extra

                draft = drafts.enter_context(replacing(path))
                write_mp4(draft, self._frames(_MP4_RATE, size), _MP4_RATE, size, sound=sound)
            if words:
                words.write_text(self.subtitles.vtt(), encoding="utf-8", errors="replace")

    def _play(self, rate: int) -> Iterator[bool]:
        """Yields whether each frame's picture has changed. The caller refreshes the panel."""
        self.total = round(self.seconds * rate)
        for frame in range(self.total):
            steered = self.steer(1 / rate)
            yield self.panel.tick(1 / rate) or steered or not frame
            self.done = frame + 1
            self.subtitles.note(frame / rate, self.done / rate)

    def _frames(self, rate: int, size: tuple[int, int]) -> Iterator[tuple[Array | None, Cue]]:
        """Each frame's pixels, or None if they have not changed, and its sounds."""
        surface, painter, listener = pygame.Surface(size, depth=32), Painter(), Listener()
        for changed in self._play(rate):
            pixels = None
            if changed:
                painter.show(surface, self.panel)
                pixels = pygame.surfarray.pixels2d(surface).T.copy()
            yield pixels, listener.follow(self.panel.heard, on=True)


def film_of_run(panel: Panel, first: int, last: int | None, seconds: float | None) -> Film:
    """Some steps of a new panel's run, and then its last picture. Raises InputError as `Plan`."""
    plan = Plan(
        [each.timeline.setup for each in panel.machines.instruments],
        seconds,
        rest=_REST,
        # Untranslated, so that a film has the same times in every language.
        reading=min(reading_seconds(panel.machines.described.about), _LONGEST_REST),
        first=first,
        last=last,
        view_alone=panel.viewing.current(panel.problem) if panel.viewing.alone else None,
    )
    return Film(
        panel, plan.seconds, Subtitles(panel), Playback(plan, panel.transport, filmed=True).steer
    )


def film_of_tour(tour: Tour, theme: Theme, languages: Languages) -> Film:
    """A tour played once by the exhibit, with nobody invited. Raises InputError if it is long."""
    seconds = sum(stop.length for stop in tour.stops)
    if seconds > limits.SHOWN_SECONDS:
        raise InputError(
            f"The tour lasts {seconds:,.0f} seconds, and the limit for a film is "
            f"{limits.SHOWN_SECONDS}."
        )
    panel = Panel(set_up("or"), DesktopHost(), theme, languages)
    return Film(panel, seconds, Subtitles(panel, Exhibit(panel, tour, filmed=True)))
