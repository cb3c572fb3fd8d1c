"""A tour as values that JSON can hold, for the page."""

from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from marki.exhibit.tours.tour import Stop, Tour
from marki.runs.setup import Setup


def packed(tour: Tour, pack_setup: Callable[[Setup], Any]) -> dict[str, Any]:
    """The whole tour, with each set-up as `pack_setup` gives it and each picture in base 64."""
    stops = []
    for stop in tour.stops:
        keys = {field.name: getattr(stop, field.name) for field in fields(Stop)}
        setup, picture = stop.setup and pack_setup(stop.setup), b64encode(stop.picture).decode()
        stops.append(keys | {"setup": setup, "picture": picture})
    return vars(tour) | {"stops": stops}


def unpacked(written: dict[str, Any], unpack_setup: Callable[[Any], Setup]) -> Tour:
    """The tour that `packed` wrote. It is trusted, as the page's own code is."""
    stops = []
    for stop in written["stops"]:
        setup, picture = stop["setup"] and unpack_setup(stop["setup"]), b64decode(stop["picture"])
        stops.append(Stop(**stop | {"setup": setup, "picture": picture}))
    return Tour(stops, written["title"], written["idle"])
