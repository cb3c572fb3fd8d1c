"""Reading a tour's file. Every fault is found here, so that none is left for the day itself."""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from marki import limits
from marki.charts.catalogue import require
from marki.decoding import read_text
from marki.errors import InputError, naming, suggest
from marki.exhibit.tours import keys
from marki.exhibit.tours.tour import PictureFile, Stop, Tour
from marki.language.offer import require_font
from marki.runs.setup import Setup, set_up
from marki.scenario.catalogue import bundled_names, is_bundled, parse_toml

_BUNDLED_NAME, BUNDLED_FILE = "tour", Path(__file__).with_name("tour.toml")

_MENTIONS_STOP = re.compile(r"\bstops?\b", re.IGNORECASE)
_ONE_BRACKET = re.compile(r"^[ \t]*\[[ \t]*stops?[ \t]*\]", re.IGNORECASE | re.MULTILINE)
_CURLY_QUOTES = re.compile("[“”„‘’‚«»]")


class TourFile(NamedTuple):
    """A tour, and the files and folders that it was read from."""

    tour: Tour
    inputs: list[Path]


def is_tour(name: str | Path) -> bool:
    """Whether this is the bundled tour's name, or a .toml file of stops and not of a scenario.

    Raises InputError for a .toml file that cannot be read.
    """
    if _is_bundled_tour(name):
        return True
    if Path(name).suffix.casefold() != ".toml" or not _exists(Path(name)) or Path(name).is_dir():
        return False
    if not _MENTIONS_STOP.search(read_text(Path(name), limits.SCENARIO_BYTES)):
        return False  # a long scenario is slow to parse
    return any(key.casefold() in ("stop", "stops") for key in _tables(Path(name)))


def bundled_tour() -> Tour:
    """The tour that comes with marki. It is known to be sound, so no run is tried beforehand."""
    return _Reader(BUNDLED_FILE.parent).tour(parse_toml(BUNDLED_FILE.read_text("utf-8")))


def read_tour(name: str | Path, lacking: Callable[[str], str] = lambda text: "") -> TourFile:
    """The tour in a file, or the bundled one for "tour". Every picture and run in it is tried.

    `lacking` gives those letters of a text that no font has. Raises InputError, naming the file and
    the stop, for any fault.
    """
    if _is_bundled_tour(name):
        return TourFile(bundled_tour(), [])
    path = Path(name)
    reader, written = _Reader(path.parent), _tables(path)
    with naming(f"{path}:", colon=False):
        tour = reader.tour(written)
        require_font(tour.title.letters, lacking)
        for number, stop in enumerate(tour.stops, 1):
            with naming(f"stop {number}:", colon=False):
                require_font(stop.title.letters + stop.caption.letters, lacking)
        tour.plan_runs()
    return TourFile(tour, [path, *reader.inputs])


class _Reader:
    """Makes a tour of a file's tables, with names taken from the file's folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.inputs: list[Path] = []
        self._setups: dict[str, Setup] = {}  # by name, as several stops may show one
        self._picture_bytes = 0

    def tour(self, written: Mapping[str, Any]) -> Tour:
        values = keys.tour_values(written)
        stops = []
        for number, table in enumerate(values.pop("stop"), 1):
            with naming(f"stop {number}:", colon=False):
                stops.append(self._stop(table))
        tour = Tour(tuple(stops), **values)
        limits.refuse_over(limits.TOUR_LANGUAGES, len(tour.languages), "languages")
        return tour

    def _stop(self, written: Mapping[str, Any]) -> Stop:
        values = keys.stop_values(written)
        if "picture" in values:
            stop = Stop(picture=self._picture(values.pop("picture")), **values)
        else:
            if (name := values.pop("scenario")) not in self._setups:
                self._setups[name] = self._setup(name)
            stop = Stop(self._setups[name], **values)
        if stop.kind != "run" and ("view" in values or "alone" in values):
            raise InputError(f"a {stop.kind} has no view. Remove view and alone.")
        if stop.setup and stop.view is not None:
            require(stop.view, stop.setup.problem)
        return stop

    def _picture(self, name: str) -> PictureFile:
        from marki.exhibit.tours.pictures import read_picture  # the page has no Pillow

        self.inputs.append(path := self._folder / name)
        picture = read_picture(path)
        self._picture_bytes += len(picture.content)
        limits.refuse_over(
            limits.TOUR_PICTURE_BYTES, self._picture_bytes, "bytes of pictures in all"
        )
        return picture

    def _setup(self, name: str) -> Setup:
        if is_bundled(name):
            return set_up(name, deck=False)
        path = self._folder / name
        if not _exists(path):
            hint = (
                "Check the name and the folder." if path.suffix else suggest(name, bundled_names())
            )
            raise InputError(f"there is no file {path}, nor such a bundled scenario. {hint}")
        if is_tour(path):
            raise InputError(f"{path} is a tour, and a stop shows one scenario.")
        setup = set_up(path, deck=False)
        if not len(setup.problem.records) and not setup.problem.takes_drawings:
            raise InputError(f"{path} has no records, and no retina to draw them on.")
        self.inputs += [path, *setup.problem.files]
        return setup


def _exists(path: Path) -> bool:
    return os.path.exists(path)  # noqa: PTH110 (pathlib raises on a name that is too long)


def _is_bundled_tour(name: str | Path) -> bool:
    return isinstance(name, str) and name.casefold() == _BUNDLED_NAME


def _tables(path: Path) -> dict[str, Any]:
    text = read_text(path, limits.SCENARIO_BYTES)
    with naming(str(path)):
        try:
            return parse_toml(text)
        except InputError as error:
            raise InputError(_usual_mistake(text, error.message) or error.message) from None


def _usual_mistake(text: str, fault: str) -> str:
    """In plain words, the usual mistake that is behind a fault in a file's TOML, if one is."""
    if not (place := re.search(r"at line (\d+), column (\d+)", fault)):
        return ""
    number, column = map(int, place.groups())
    line = text.split("\n")[number - 1]
    if single := _ONE_BRACKET.search(text):
        return f"line {len(text[: single.end()].splitlines())}: a stop {keys.TWO_BRACKETS}"
    unclosed = column > len(line.rstrip())
    if curly := _CURLY_QUOTES.search(line.rstrip()[-1:] if unclosed else line[column - 1]):
        return f'line {number}: {curly[0]} is a curly quote. Put a text between straight ones: "…".'
    return ""
