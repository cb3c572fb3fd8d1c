"""The places on a screen that can be touched."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from marki.panel.box import Box, Point


class Hotspot(NamedTuple):
    """A box that can be touched, with what a press, a drag or the wheel does there."""

    box: Box
    press: Callable[[Point], object]
    drag: Callable[[Point], object] | None = None
    wheel: Callable[[int], object] | None = None
    name: str = ""


def hotspot_at(hotspots: Sequence[Hotspot], point: Point) -> Hotspot | None:
    """The topmost hotspot at a point, if any. The last lies on top."""
    return next((spot for spot in reversed(hotspots) if spot.box.holds(point)), None)
