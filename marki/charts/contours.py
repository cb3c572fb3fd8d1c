"""The contour lines of heights on a grid, and the areas between them."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from marki.charts.polygons import Frame
from marki.exact.scaled import Floats


class Contours:
    """The contours of some heights, one for each point of a `Frame.grid`."""

    def __init__(self, heights: Floats, frame: Frame) -> None:
        from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

        # `contourpy.contour_generator` spends longer on checks than the contours take.
        side = math.isqrt(len(heights))
        across, up = _mesh(frame, side)
        self._contours = SerialContourGenerator(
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

    def lines(self, level: float) -> Sequence[Floats]:
        """The contours at a level."""
        return [np.asarray(line) for line in self._contours.lines(level)]

    def between(self, lower: float, upper: float) -> Sequence[Floats]:
        """The outline of each area above one level and up to another, without its holes."""
        outlines, offsets = self._contours.filled(lower, upper)[:2]
        pairs = zip(outlines, offsets, strict=True)
        return [_corners(np.asarray(points)[: np.asarray(starts)[1]]) for points, starts in pairs]


@lru_cache(2)
def _mesh(frame: Frame, side: int) -> tuple[Floats, Floats]:
    x, y = frame.grid(side).T.reshape(2, side, side)
    return x.copy(), y.copy()


def _corners(outline: Floats) -> Floats:
    """An outline without the many points that lie along a side of the frame."""
    # A point that comes twice would pass for one in the middle of a side.
    outline = outline.compress(np.append(True, (outline[:-1] != outline[1:]).any(axis=1)), axis=0)
    same_x, same_y = (outline[:-1] == outline[1:]).T
    kept = np.ones(len(outline), bool)
    kept[1:-1] = ~((same_x[:-1] & same_x[1:]) | (same_y[:-1] & same_y[1:]))
    return outline.compress(kept, axis=0)
