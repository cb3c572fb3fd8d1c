"""Rectangles and angles in panel units: one unit is a pixel at 1920×1080."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from marki.charts.polygons import Point as Point
from marki.exact.scaled import Array

_GAP = 10


class Box(NamedTuple):
    """A rectangle: its top left corner, its width and its height."""

    x: float
    y: float
    w: float
    h: float

    @classmethod
    def around(cls, centre: Point, w: float, h: float) -> "Box":
        """The box of this width and height with its middle at a point."""
        return cls(centre[0] - w / 2, centre[1] - h / 2, w, h)

    @property
    def right(self) -> float:
        """The x of the right edge."""
        return self.x + self.w

    @property
    def bottom(self) -> float:
        """The y of the lower edge."""
        return self.y + self.h

    @property
    def centre(self) -> Point:
        """The middle."""
        return self.x + self.w / 2, self.y + self.h / 2

    @property
    def outline(self) -> list[Point]:
        """The corners, clockwise from the top left and back to it."""
        x, y, right, bottom = self.x, self.y, self.right, self.bottom
        return [(x, y), (right, y), (right, bottom), (x, bottom), (x, y)]

    @property
    def is_tall(self) -> bool:
        """It is higher than it is wide."""
        return self.h > self.w

    def holds(self, point: Point) -> bool:
        """Whether a point lies inside."""
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom

    def inset(self, dx: float, dy: float | None = None) -> "Box":
        """The box inside a margin, which is the same all round unless `dy` is given."""
        x, y, w, h = self
        dy = dx if dy is None else dy
        return Box(x + dx, y + dy, w - 2 * dx, h - 2 * dy)

    def fitting(self, aspect: float = 1) -> "Box":
        """The largest box of this width to height, in the middle."""
        width = min(self.w, self.h * aspect)
        return Box.around(self.centre, width, width / aspect)

    def at_least(self, side: float) -> "Box":
        """The box, grown round its middle until it is this wide and this high."""
        return Box.around(self.centre, max(self.w, side), max(self.h, side))

    def at_most(self, w: float = math.inf, h: float = math.inf) -> "Box":
        """The box, shrunk round its middle until it is no wider and no higher than this."""
        return Box.around(self.centre, min(self.w, w), min(self.h, h))

    def lowered(self, dy: float) -> "Box":
        """The same box, further down."""
        return Box(self.x, self.y + dy, self.w, self.h)

    def columns(self, *widths: float | None, gap: float = _GAP) -> list["Box"]:
        """Boxes of these widths, side by side. Those given as None share what is left."""
        return [Box(x, self.y, w, self.h) for x, w in _spans(self.x, self.w, widths, gap)]

    def rows(self, *heights: float | None, gap: float = _GAP) -> list["Box"]:
        """Boxes of these heights, from the top down. Those given as None share what is left."""
        return [Box(self.x, y, self.w, h) for y, h in _spans(self.y, self.h, heights, gap)]

    def split(self, share: float, gap: float = _GAP) -> list["Box"]:
        """Two boxes along the longer side, of which the first has this share."""
        if self.is_tall:
            return self.rows(share * self.h, None, gap=gap)
        return self.columns(share * self.w, None, gap=gap)

    def grid(self, rows: int, columns: int, gap: float = _GAP) -> list["Box"]:
        """Equal boxes, row by row."""
        lines = self.rows(*[None] * rows, gap=gap)
        return [cell for line in lines for cell in line.columns(*[None] * columns, gap=gap)]

    def cells(self, count: int, aspect: float = 1, gap: float = _GAP) -> list["Box"]:
        """So many equal boxes, row by row, in the grid that suits things of this aspect."""
        return self.grid(*shape_for(count, self, aspect), gap)[:count]


@lru_cache(20)
def shape_for(count: int, box: Box, aspect: float = 1) -> tuple[int, int]:
    """The rows and columns in which so many things of this width to height come out largest."""

    def height_with(rows: int) -> float:
        return min(box.h / rows, box.w / math.ceil(count / rows) / aspect)

    rows = max(range(1, count + 1), key=height_with)
    return rows, math.ceil(count / rows)


def polar(centre: Point, radius: float, degrees: float) -> Point:
    """The point at this distance from a centre, at an angle clockwise from the top."""
    angle = math.radians(degrees)
    return centre[0] + radius * math.sin(angle), centre[1] - radius * math.cos(angle)


def nearest(places: Array, point: Point) -> int:
    """Which row of an array of points lies nearest to this one."""
    return int(np.linalg.norm(places - point, axis=1).argmin())


def bezier(controls: Array, points: int) -> Array:
    """Points along cubic Bézier curves. The last axes of `controls` are four points × x, y."""
    t = np.linspace(0, 1, points)[:, None]
    blend = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    return np.asarray(blend @ controls)


@lru_cache(1000)  # most of the layout is the same in every frame
def _spans(start: float, room: float, sizes: tuple[float | None, ...], gap: float) -> list[Point]:
    """The start and the size of each span."""
    spare = room - gap * (len(sizes) - 1) - sum(size or 0 for size in sizes)
    spans = []
    for wanted in sizes:
        size = spare / sizes.count(None) if wanted is None else wanted
        spans.append((start, size))
        start += size + gap
    return spans
