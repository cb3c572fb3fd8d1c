"""The tour that `marki watch --exhibit`, `marki page` or `marki record` is to play."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from marki.cli.output import notice, progress
from marki.errors import InputError
from marki.report.typefaces import lacking
from marki.runs.setup import Setup

if TYPE_CHECKING:
    from marki.exhibit.tours.reading import TourFile
    from marki.exhibit.tours.tour import Tour


def named_tour(
    names: Sequence[str], settings: Mapping[str, object], *, drawn_here: bool
) -> "TourFile | None":
    """The tour among a command's scenarios, if there is one.

    Raises InputError as `checked_tour` does, or if it comes with other scenarios or with settings.
    """
    from marki.exhibit.tours.reading import is_tour

    if not any(map(is_tour, names)):
        return None
    if len(names) > 1:
        raise InputError("Name a tour alone. Give it a [[stop]] for each scenario to show.")
    if settings:
        raise InputError("A tour takes no settings. Put them in the scenario files of its stops.")
    return checked_tour(names[0], drawn_here=drawn_here)


def checked_tour(name: str, *, drawn_here: bool) -> "TourFile":
    """The tour of this name, ready to play. Raises InputError for a fault in it.

    If it is to be `drawn_here`, words that this computer has no font for are a fault. A stop that
    is too short for its run is no fault, but gets a notice.
    """
    from marki.exhibit.tours.reading import read_tour

    with progress("Trying the tour"):
        file = read_tour(name, lacking) if drawn_here else read_tour(name)
        file.tour.plan_runs()
        shortfalls = [stop.shortfall() for stop in file.tour.stops]
    for number, shortfall in enumerate(shortfalls, 1):
        if shortfall:
            notice(f"{name}: stop {number}: {shortfall}")
    return file


def tour_of(setups: Sequence[Setup], view: str | None = None, *, alone: bool = False) -> "Tour":
    """A tour that stops at each set-up. Raises InputError, now, if a run cannot be shown."""
    from marki.exhibit.tours.tour import Stop, Tour

    tour = Tour([Stop(setup, view=view, alone=alone) for setup in setups])
    with progress("Trying the tour"):
        tour.plan_runs()
    return tour
