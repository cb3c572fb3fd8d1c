"""The contour lines of heights on a grid, and the areas between them."""

import math
from typing import Any

from marki.charts.polygons import Frame
from marki.exact.scaled import Floats


class Contours:
    """The contours of some heights, one for each point of a `Frame.grid`."""

    def __init__(self, heights: Floats, frame: Frame) -> None:
        from contourpy import contour_generator

        side = math.isqrt(len(heights))
        self._contours: Any = contour_generator(*frame.rulings(side), heights.reshape(side, side))

    def lines(self, level: float) -> list[Floats]:
        """The contours at a level."""
        return list(self._contours.lines(level))

    def between(self, lower: float, upper: float) -> list[Floats]:
        """The outline of each area above one level and up to another, without its holes."""
        outlines, starts = self._contours.filled(lower, upper)
        return [points[: start[1]] for points, start in zip(outlines, starts, strict=True)]
