"""Frames, half planes and the polygons that they cut.

A half plane is (c, a, b), and holds the points where c + a·x + b·y > 0.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from marki.exact.scaled import Floats

Point = tuple[float, float]


def round_step(least: float) -> float:
    """The smallest number that is 1, 2 or 5 times a power of ten, and no less than this."""
    decade = 10.0 ** math.floor(math.log10(least))
    return next(n * decade for n in (1, 2, 5, 10, 20) if n * decade >= least * (1 - 1e-9))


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
        (left, bottom), (right, top) = (least - room).tolist(), (most + room).tolist()
        return cls(left, right, bottom, top)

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

    def steadied(self) -> "Frame":
        """The frame rounded outwards, so that it seldom moves while what it holds grows."""
        step = round_step(max(self.width, self.height) / 16)
        left, bottom = (math.floor(edge / step) * step for edge in (self.left, self.bottom))
        right, top = (math.ceil(edge / step) * step for edge in (self.right, self.top))
        return Frame(left, right, bottom, top)

    def rulings(self, side: int) -> tuple[Floats, Floats]:
        """So many even steps across the frame, and so many up it."""
        return np.linspace(self.left, self.right, side), np.linspace(self.bottom, self.top, side)

    def grid(self, side: int) -> Floats:
        """Side × side points that span the frame, row by row from the bottom."""
        return np.dstack(np.meshgrid(*self.rulings(side))).reshape(-1, 2)


def cut(polygon: Floats, half: Floats) -> tuple[Floats, Floats]:
    """The part of a convex polygon in a half plane, and the two ends of the cut or none.

    With one more coordinate, it cuts a polygon in space by a half space.
    """
    heights = (half[0] + polygon @ half[1:]).tolist()
    if not heights or min(heights) > 0:
        return polygon, polygon[:0]
    kept, ends, corners = [], [], polygon.tolist()  # so few numbers are quicker in lists
    for i, height in enumerate(heights):
        if (height > 0) != (heights[i - 1] > 0):
            share = height / (height - heights[i - 1])
            pairs = zip(corners[i], corners[i - 1], strict=True)
            ends.append([here + (there - here) * share for here, there in pairs])
            kept.append(ends[-1])
        if height > 0:
            kept.append(corners[i])
    width = polygon.shape[1]
    return np.array(kept).reshape(-1, width), np.array(ends).reshape(-1, width)


def crossing(half: Floats, frame: Frame) -> Floats:
    """The two points where a half plane's edge meets the frame, or none."""
    return cut(frame.corners, half)[1]


def common_part(halves: Floats, frame: Frame) -> Floats:
    """The polygon of a frame that lies in all the half planes. It has no corners if none does."""
    polygon = frame.corners
    halves = halves / np.maximum(abs(halves[:, 1:]).sum(axis=1, keepdims=True), 1e-300)
    # The deepest cut comes first, so that most of many half planes need none.
    while len(halves) and len(polygon):
        depths = (halves[:, :1] + halves[:, 1:] @ polygon.T).min(axis=1)
        deepest = depths.argmin()
        polygon = cut(polygon, halves[deepest])[0]
        depths[deepest] = 1
        halves = halves[depths <= 0]
    return polygon


def pieces(halves: Iterable[Floats], frame: Frame) -> list[Floats]:
    """The convex polygons into which the half planes' edges cut a frame."""
    polygons = [frame.corners]
    for half in halves:
        if half[1:].any():
            parts = (cut(polygon, side)[0] for polygon in polygons for side in (half, -half))
            polygons = [part for part in parts if len(part) > 2]
    return polygons


def area(polygon: Floats) -> float:
    """The area of a polygon."""
    x, y = (polygon - polygon[0]).T
    return abs(float(x[:-1] @ y[1:] - x[1:] @ y[:-1])) / 2


def closed(polygon: Floats) -> Floats:
    """A polygon's corners and then its first again, for a line that goes all the way round."""
    return np.vstack([polygon, polygon[:1]])


def clamped(values: Floats, limit: float) -> Floats:
    """Values held between −limit and +limit. Unlike `np.clip`, it turns a NaN into −limit."""
    return np.fmin(np.fmax(values, -limit), limit)
