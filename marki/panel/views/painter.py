"""Paints a chart's shapes in a box of the screen."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from marki.charts.polygons import Frame, clamped
from marki.charts.shapes import Annotation, Area, Arrow, Heatmap, Ink, Markers, Polyline, Shape
from marki.exact.scaled import Array
from marki.panel.box import Box, Point
from marki.panel.canvas import Marker
from marki.panel.parts.fittings import signed_colours
from marki.panel.screen import Screen
from marki.panel.theme import DARK, Colour, Theme, mix, rgb

UNIT_SQUARE = Frame(-1, 1, -1, 1)  # the frame of a button or of a sample in a key
# Pale colours turn grey in a dark shade, so deeper ones stand in.
_DEEP = {DARK.positive: rgb(0x38AEF5), DARK.good: rgb(0x36C98A)}
_BADGE, _ON_BADGE = rgb(0xC4352A), rgb(0xFFFFFF)
_DASH = 11
_LONGEST_WIDE_LINE = 9000  # a longer one would be a blot, and slow to paint
_FAR = 4000  # panel units beyond which nothing is drawn


class PlotArea(NamedTuple):
    """A chart's frame as it lies in a box."""

    box: Box
    frame: Frame = UNIT_SQUARE

    @property
    def zoom(self) -> float:
        """How much larger than they ask its markers and lines are."""
        return round(min(max(min(self.box[2:]) / 480, 0.72), 1.6), 1)

    def places(self, points: Array | Point) -> Array:
        """Where a point of the chart, or each row of an array of them, lies on the screen."""
        box, frame = self
        stretch = box.w / frame.width, -box.h / frame.height
        return clamped(np.subtract(points, (frame.left, frame.top)) * stretch + box[:2], _FAR)

    def value(self, point: Point) -> Point:
        """The two numbers at a point of the screen, or at the nearest point inside the box."""
        box, frame = self
        across, down = (np.subtract(point, box[:2]) / box[2:]).clip(0, 1)
        return float(frame.left + across * frame.width), float(frame.top - down * frame.height)


def _colour(theme: Theme, ink: Ink, shade: float = 1) -> Colour:
    """The colour of an ink on a plot's ground."""
    colour = theme.of_class(ink) if isinstance(ink, int) else getattr(theme, ink)
    return mix(theme.well, _DEEP.get(colour, colour) if shade < 0.5 else colour, shade)


def paint(screen: Screen, field: PlotArea, shapes: Iterable[Shape]) -> None:
    """Paint shapes in order. Annotations are left for `annotate`, which puts them on top."""
    theme, zoom = screen.theme, field.zoom
    for shape in shapes:
        match shape:
            case Area(points, ink, shade):
                screen.polygon(field.places(points), _colour(theme, ink, shade))
            case Polyline(points, ink, width, shade, dashed):
                places, colour = field.places(points), _colour(theme, ink, shade)
                if dashed:
                    screen.dashed(places, colour, width * zoom, _DASH * zoom)
                elif len(places) == 2:
                    start, end = places.tolist()
                    screen.line(start, end, colour, width * zoom)
                else:
                    tangled = abs(np.diff(places, axis=0)).sum() > _LONGEST_WIDE_LINE
                    screen.polyline(places, colour, 1 if tangled else width * zoom)
            case Arrow(tail, tip, ink) if math.dist(tail, tip):  # a shaft and two barbs
                tail, tip = field.places(tail), field.places(tip)
                back = (tail - tip) * min(19 * zoom / (math.dist(tail, tip) or 1), 0.6)
                aside = back[::-1] * (0.45, -0.45)
                for end in tail, tip + back + aside, tip + back - aside:
                    screen.line(end.tolist(), tip.tolist(), _colour(theme, ink), 3.4 * zoom)
            case Markers(points, ink, radius, symbol, legend, hollow, shade):
                places, radius = field.places(points), radius * zoom
                colour, legend_ink = _colour(theme, ink, shade), theme.well
                if symbol == "badge":
                    places += 0.95 * radius, -0.95 * radius
                    symbol, radius = "disc", max(0.6 * radius, 7)
                    colour, legend_ink = _BADGE, _ON_BADGE
                edge = max(2 * zoom * screen.scale, 1) if hollow else 0
                pixels = screen.pixels(2 * radius) / 2
                screen.copies(Marker(pixels, symbol, colour, edge, legend, legend_ink), places)
            case Heatmap(values, frame):
                top_left, bottom_right = field.places(frame.corners[::-2])
                box = Box(*top_left, *bottom_right - top_left)
                screen.picture(box, signed_colours(theme, values, theme.pane))


def annotate(screen: Screen, field: PlotArea, shapes: Iterable[Shape], size: float) -> None:
    """Write each annotation, moved inside the field if need be, unless it runs into another."""
    box = field.box.inset(3, 0)
    taken: list[Box] = []
    for point, text, ink, align, _typed in (s for s in shapes if isinstance(s, Annotation)):
        lines, (x, y) = text.split("\n"), field.places(point).tolist()
        width = min(max(screen.width_of(line, size) for line in lines) + 4, box.w)
        height = 1.15 * size * len(lines)
        x -= width * {"left": 0, "centre": 0.5, "right": 1}[align]
        left = min(max(x, box.x), box.right - width)
        top = min(max(y - height / 2, box.y), box.bottom - height)
        if is_clear(whole := Box(left, top, width, height), taken, size):
            for line, place in zip(lines, whole.grid(len(lines), 1, 0), strict=True):
                taken.append(screen.text(line, place, size, _colour(screen.theme, ink), align))


def is_clear(place: Box, taken: list[Box], size: float) -> bool:
    """Whether letters of this size, written in a place, would keep out of some boxes."""
    letters = place.inset(0, size / 7)
    return not any(
        letters.x - w < x < letters.right and letters.y - h < y < letters.bottom
        for x, y, w, h in taken
    )
