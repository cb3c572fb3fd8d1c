"""The contour lines of heights on a grid, and the areas between them."""

import math
from typing import Any

import numpy as np

from marki.charts.polygons import Frame
from marki.exact.scaled import Floats


class Contours:
    """The contours of some heights, one for each point of a `Frame.grid`."""

    def __init__(self, heights: Floats, frame: Frame) -> None:
        from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

        # `contourpy.contour_generator` spends longer on checks than the contours take.
        side = math.isqrt(len(heights))
        across, up = np.meshgrid(*frame.rulings(side))
        self._contours: Any = SerialContourGenerator(
            across,
            up,
            heights.reshape(side, side),
            None,  # type: ignore[arg-type]  # no mask
            corner_mask=False,
            line_type=LineType.Separate,
            fill_type=FillType.OuterOffset,
            quad_as_tri=False,
            z_interp=ZInterp.Linear,
        )

    def lines(self, level: float) -> list[Floats]:
        """The contours at a level."""
        return list(self._contours.lines(level))

    def between(self, lower: float, upper: float) -> list[Floats]:
        """The outline of each area above one level and up to another, without its holes."""
        outlines, starts = self._contours.filled(lower, upper)
        return [points[: start[1]] for points, start in zip(outlines, starts, strict=True)]
