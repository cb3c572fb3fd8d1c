"""A tour as values that JSON can hold, for the page."""

import base64
from collections.abc import Callable
from typing import Any

from marki.exhibit.tours.tour import PictureFile, Stop, Tour, Words
from marki.runs.setup import Setup


def packed(tour: Tour, pack_setup: Callable[[Setup], Any]) -> dict[str, Any]:
    """The whole tour, with each set-up as `pack_setup` gives it and each picture in base 64."""
    stops = [
        {
            "setup": pack_setup(stop.setup) if stop.setup else None,
            "picture": _packed_picture(stop.picture) if stop.picture else None,
            "title": dict(stop.title.written),
            "caption": dict(stop.caption.written),
            "seconds": stop.seconds,
            "view": stop.view,
            "alone": stop.alone,
        }
        for stop in tour.stops
    ]
    return {"stops": stops, "title": dict(tour.title.written), "idle": tour.idle}


def unpacked(written: dict[str, Any], unpack_setup: Callable[[Any], Setup]) -> Tour:
    """The tour that `packed` wrote. It is trusted, as the page's own code is."""
    stops = (
        Stop(
            setup=unpack_setup(stop["setup"]) if stop["setup"] else None,
            picture=_unpacked_picture(**stop["picture"]) if stop["picture"] else None,
            title=Words(stop["title"]),
            caption=Words(stop["caption"]),
            seconds=stop["seconds"],
            view=stop["view"],
            alone=stop["alone"],
        )
        for stop in written["stops"]
    )
    return Tour(tuple(stops), Words(written["title"]), written["idle"])


def _packed_picture(picture: PictureFile) -> dict[str, Any]:
    return picture._asdict() | {"content": base64.b64encode(picture.content).decode()}


def _unpacked_picture(content: str, media_type: str, width: int, height: int) -> PictureFile:
    return PictureFile(base64.b64decode(content), media_type, width, height)
