"""Frames, and the polygons that half planes or contours cut from them.

A half plane is (c, a, b), and holds the points where c + a·x + b·y > 0.
"""

import math
from typing import Any, NamedTuple, Self

import numpy as np

from marki.exact.scaled import Floats

Point = tuple[float, float]


def round_step(least: float) -> float:
    """The smallest number that is 1, 2 or 5 times a power of ten, and no less than this."""
    decade = 10.0 ** math.floor(math.log10(least))
    return next(n * decade for n in (1, 2, 5, 10) if n * decade >= 0.999999 * least)


class Frame(NamedTuple):
    """The rectangle of a plane that is drawn."""

    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def around(cls, points: Floats, spare: float) -> Self:
        """A frame that holds the points, with this share of their spread to spare on each side."""
        least, most = points.min(axis=0), points.max(axis=0)
        spread = most - least
        room = spare * np.where(spread > 1e-9 * abs(most), spread, np.maximum(abs(most), 1))
        return cls(*np.column_stack([least - room, most + room]).flat)

    @property
    def width(self) -> float:
        """From left to right."""
        return self.right - self.left

    @property
    def height(self) -> float:
        """From bottom to top."""
        return self.top - self.bottom

    @property
    def corners(self) -> Floats:
        """The four corners, anticlockwise from the bottom left."""
        left, right, bottom, top = self
        return np.array([(left, bottom), (right, bottom), (right, top), (left, top)])

    def widened(self, aspect: float) -> "Frame":
        """The least frame round this one whose width is `aspect` times its height."""
        dx = max(self.height * aspect - self.width, 0) / 2
        dy = max(self.width / aspect - self.height, 0) / 2
        return Frame(self.left - dx, self.right + dx, self.bottom - dy, self.top + dy)

    def grid(self, side: int) -> Floats:
        """Side × side points that span the frame, row by row from the bottom."""
        rulings = np.linspace(self[::2], self[1::2], side).T
        return np.dstack(np.meshgrid(*rulings)).reshape(-1, 2)


def cut(polygon: Floats, half: Floats) -> tuple[Floats, Floats]:
    """The part of a convex polygon in a half plane, and the two ends of the cut or none.

    With one more coordinate, it cuts a polygon in space by a half space.
    """
    kept, ends, heights = [], [], (half[0] + polygon @ half[1:]).tolist()
    for i, height in enumerate(heights):
        if (height > 0) != (heights[i - 1] > 0):
            share = height / (height - heights[i - 1])
            ends.append(polygon[i] + (polygon[i - 1] - polygon[i]) * share)
            kept.append(ends[-1])
        if height > 0:
            kept.append(polygon[i])
    return np.array(kept), np.array(ends)


def crossings(halves: Floats, frame: Frame) -> list[Floats]:
    """The two ends of each half plane's edge, for those edges that pass through the frame."""
    return [ends for half in halves if len(ends := cut(frame.corners, half)[1]) == 2]


def common_part(halves: Floats, polygon: Floats) -> Floats:
    """The part of a convex polygon that lies in all the half planes. It may have no corners."""
    halves = halves / (abs(halves[:, 1:]).sum(axis=1, keepdims=True) + 1e-300)
    # The deepest cut comes first, so that most of many half planes need none.
    while len(halves) and len(polygon):
        depths = (halves[:, :1] + halves[:, 1:] @ polygon.T).min(axis=1)
        deepest = depths.argmin()
        polygon = cut(polygon, halves[deepest])[0]
        depths[deepest] = 1
        halves = halves[depths <= 0]
    return polygon


def pieces(halves: Floats, frame: Frame) -> list[Floats]:
    """The convex polygons into which the half planes' edges cut a frame."""
    polygons = [frame.corners]
    for half in filter(np.any, halves):
        parts = (cut(polygon, side)[0] for polygon in polygons for side in (half, -half))
        polygons = [part for part in parts if len(part) > 2]
    return polygons


def contours(grid: Floats, heights: Floats) -> Any:
    """A tracer of heights on a `Frame.grid`. Its `lines(level)` are the contours at that level."""
    from contourpy import contour_generator

    side = math.isqrt(len(grid))
    return contour_generator(*np.reshape([*grid.T, heights], (3, side, side)))


def outlines(tracer: Any, lower: float, upper: float) -> list[Floats]:
    """The outline of each area between two levels of some `contours`, without its holes."""
    filled = tracer.filled(lower, upper)
    return [points[: starts[1]] for points, starts in zip(*filled, strict=True)]


def area(polygon: Floats) -> float:
    """The area of a polygon."""
    x, y = (polygon - polygon[0]).T
    return abs(float(x[:-1] @ y[1:] - x[1:] @ y[:-1])) / 2


def closed(polygon: Floats) -> Floats:
    """A polygon's corners and then its first again, for a line that goes all the way round."""
    return np.vstack([polygon, polygon[0]])


def clamped(values: Floats, limit: float) -> Floats:
    """Values held between −limit and +limit. Unlike `np.clip`, it turns a NaN into −limit."""
    return np.fmin(np.fmax(values, -limit), limit)
