"""Reading a tour's file. Every fault is found here, so that none is left for the day itself."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from marki import limits
from marki.charts.catalogue import require
from marki.decoding import read_text
from marki.errors import InputError, naming, suggest
from marki.exhibit.tours import keys
from marki.exhibit.tours.tour import Stop, Tour, Words
from marki.language.offer import require_font
from marki.runs.setup import Setup, set_up
from marki.scenario.catalogue import bundled_names, is_bundled, parse_toml

_BUNDLED_NAME, BUNDLED_FILE = "tour", Path(__file__).with_name("tour.toml")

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
    path = Path(name)  # its own test of being a file would raise on a name that is too long
    if path.suffix.casefold() != ".toml" or not os.path.isfile(path):  # noqa: PTH113
        return False
    return any(key.casefold() in ("stop", "stops") for key in _tables(path))


def read_tour(name: str | Path, lacking: Callable[[str], str] = lambda text: "") -> TourFile:
    """The tour in a file, whose every picture and run is tried, or the bundled one for "tour".

    `lacking` gives those letters of a text that no font has. Raises InputError, naming the file and
    the stop, for any fault.
    """
    path = BUNDLED_FILE if _is_bundled_tour(name) else Path(name)
    written, inputs, stops = _tables(path), [path], []
    with naming(f"{path}:", colon=False):
        values = keys.tour_values(written)
        for number, table in enumerate(values.pop("stop"), 1):
            with naming(f"stop {number}:", colon=False):
                stops.append(stop := _stop(keys.stop_values(table), path.parent, inputs))
                size = sum(len(each.picture) for each in stops)
                limits.refuse_over(limits.TOUR_PICTURE_BYTES, size, "bytes of pictures in all")
                require_font(_letters(stop.title) + _letters(stop.caption), lacking)
        tour = Tour(stops, **values)
        limits.refuse_over(limits.TOUR_LANGUAGES, len(tour.languages), "languages")
        require_font(_letters(tour.title), lacking)
        if path is not BUNDLED_FILE:
            tour.plan_runs()
    return TourFile(tour, inputs)


def _stop(values: dict[str, Any], folder: Path, inputs: list[Path]) -> Stop:
    """The stop with these keys. The files that it is read from are added to the `inputs`."""
    if "picture" in values:
        from marki.exhibit.tours.pictures import read_picture  # the page has no Pillow

        inputs.append(path := folder / values.pop("picture"))
        stop = Stop(picture=read_picture(path), **values)
    else:
        stop = Stop(_setup(values.pop("scenario"), folder, inputs), **values)
    if stop.kind != "run" and ("view" in values or "alone" in values):
        raise InputError(f"a {stop.kind} has no view. Remove view and alone.")
    if stop.setup and stop.view is not None:
        require(stop.view, stop.setup.problem)
    return stop


def _setup(name: str, folder: Path, inputs: list[Path]) -> Setup:
    if is_bundled(name):
        return set_up(name, deck=False)
    if not os.path.exists(path := folder / name):  # noqa: PTH110
        hint = "Check the name and the folder." if path.suffix else suggest(name, bundled_names())
        raise InputError(f"there is no file {path}, nor such a bundled scenario. {hint}")
    if is_tour(path):
        raise InputError(f"{path} is a tour, and a stop shows one scenario.")
    setup = set_up(path, deck=False)
    if not len(setup.problem.records) and not setup.problem.takes_drawings:
        raise InputError(f"{path} has no records, and no retina to draw them on.")
    inputs += [path, *setup.problem.files]
    return setup


def _letters(words: Words) -> str:
    return "".join(words.values()).replace("\n", "")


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
