"""Paints a chart's shapes in a box of the screen."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from marki.charts.polygons import Frame, clamped
from marki.charts.shapes import (
    LARGE_MARKER,
    Annotation,
    Area,
    Arrow,
    Heatmap,
    Ink,
    Markers,
    Polyline,
    Shape,
)
from marki.exact.scaled import Array
from marki.panel.box import Box, Point
from marki.panel.canvas import Marker
from marki.panel.parts.fittings import signed_colours
from marki.panel.screen import Screen
from marki.panel.theme import DARK, Colour, Theme, mix, rgb

# Pale colours turn grey in a dark shade, so deeper ones stand in.
_DEEP = {DARK.positive: rgb(0x38AEF5), DARK.good: rgb(0x36C98A)}
_BADGE, _ON_BADGE = rgb(0xC4352A), rgb(0xFFFFFF)
_DASH = 11
_LONGEST_WIDE_LINE = 9000  # a longer one would be a blot, and slow to paint
_FAR = 4000  # panel units beyond which nothing is drawn


class PlotArea(NamedTuple):
    """A chart's frame as it lies in a box. Its words are written in type of this `size`."""

    box: Box
    frame: Frame
    size: float

    @property
    def zoom(self) -> float:
        """How much larger than they ask its markers and lines are."""
        return round(min(max(min(self.box.w, self.box.h) / 480, 0.72), 1.6), 1)

    def places(self, points: Array | Point) -> Array:
        """Where a point of the chart, or each row of an array of them, lies on the screen."""
        box, frame, _size = self
        stretch = box.w / frame.width, -box.h / frame.height
        return clamped(np.subtract(points, (frame.left, frame.top)) * stretch + box[:2], _FAR)

    def value(self, point: Point) -> Point:
        """The two numbers at a point of the screen, or at the nearest point inside the box."""
        box, frame, _size = self
        across, down = (np.subtract(point, box[:2]) / box[2:]).clip(0, 1).tolist()
        return frame.left + across * frame.width, frame.top - down * frame.height


@lru_cache(200)
def colour_of(theme: Theme, ink: Ink, shade: float = 1) -> Colour:
    """The colour of an ink on a plot's ground."""
    colour = theme.of_class(ink) if isinstance(ink, int) else getattr(theme, ink)
    if theme is DARK and shade < 0.5:
        colour = _DEEP.get(colour, colour)
    return mix(theme.well, colour, shade)


def paint(screen: Screen, field: PlotArea, shapes: Iterable[Shape]) -> None:
    """Paint shapes in order. Annotations are left for `annotate`, which puts them on top."""
    theme, zoom = screen.theme, field.zoom
    for shape in shapes:
        match shape:
            case Area(corners, ink, shade):
                screen.polygon(field.places(corners), colour_of(theme, ink, shade))
            case Polyline(points, ink, width, shade, dashed=True):
                colour = colour_of(theme, ink, shade)
                screen.dashed(field.places(points), colour, width * zoom, _DASH * zoom)
            case Polyline(points, ink, width, shade):
                _line(screen, field.places(points), colour_of(theme, ink, shade), width * zoom)
            case Arrow(tail, tip, ink):
                _arrow(screen, field.places(np.array([tail, tip])), colour_of(theme, ink), zoom)
            case Markers():
                draw_markers(screen, shape, field.places(shape.points), zoom)
            case Heatmap(values, frame):
                (left, top), (right, bottom) = field.places(frame.corners[[3, 1]]).tolist()
                colours = signed_colours(theme, values, theme.pane)
                screen.picture(Box(left, top, right - left, bottom - top), colours)


def annotate(screen: Screen, field: PlotArea, shapes: Iterable[Shape]) -> None:
    """Write each annotation, moved inside the field if need be, unless it runs into another."""
    box, size = field.box.inset(3, 0), field.size
    taken: list[Box] = []
    for label in shapes:
        if not isinstance(label, Annotation):
            continue
        lines, (x, y) = label.text.split("\n"), field.places(label.point).tolist()
        width = min(max(screen.width_of(line, size) for line in lines) + 4, box.w)
        height = 1.15 * size * len(lines)
        left = x - width * {"left": 0, "centre": 0.5, "right": 1}[label.align]
        left = min(max(left, box.x), box.right - width)
        top = min(max(y - height / 2, box.y), box.bottom - height)
        places = Box(left, top, width, height).grid(len(lines), 1, 0)
        if all(is_clear(place, taken) for place in places):
            colour = colour_of(screen.theme, label.ink)
            for line, place in zip(lines, places, strict=True):
                taken.append(screen.text(line, place, size, colour, label.align))


def is_clear(line: Box, taken: list[Box]) -> bool:
    """Whether the letters of a line of text would keep out of some boxes."""
    letters = line.inset(0, line.h / 8)
    return not any(
        letters.x - w < x < letters.right and letters.y - h < y < letters.bottom
        for x, y, w, h in taken
    )


def draw_markers(screen: Screen, markers: Markers, places: Array, zoom: float) -> None:
    """Draw markers at places on the screen, `zoom` times as large as they ask."""
    theme, radius = screen.theme, markers.radius * zoom
    colour = colour_of(theme, markers.ink, markers.shade)
    symbol, legend, ink = markers.symbol, {-1: "minus", 0: "", 1: "plus"}[markers.sign], theme.well
    hollow = markers.hollow or symbol == "ring"
    if symbol == "wrong" and markers.radius >= LARGE_MARKER:
        places = places + np.array([0.95, -0.95]) * radius
        radius, colour, legend, ink = max(0.6 * radius, 7), _BADGE, "cross", _ON_BADGE
    elif symbol == "wrong":
        radius, hollow = radius + 4.5, True
    pixels = round(2 * radius * screen.scale) / 2 or 0.5
    edge = max(screen.scale * (2.6 if symbol == "ring" else 1.8) * zoom, 1) if hollow else 0
    outline = "disc" if symbol in ("ring", "wrong") else symbol
    screen.copies(Marker(pixels, outline, colour, edge, "" if hollow else legend, ink), places)


def _line(screen: Screen, points: Array, colour: Colour, width: float) -> None:
    if len(points) == 2:
        start, end = points.tolist()
        screen.line(start, end, colour, width)
    else:
        tangled = abs(np.diff(points, axis=0)).sum() > _LONGEST_WIDE_LINE
        screen.polyline(points, colour, 1 if tangled else width)


def _arrow(screen: Screen, ends: Array, colour: Colour, zoom: float) -> None:
    """A shaft and two barbs, which all meet at the tip."""
    tail, tip = ends.tolist()
    if (length := math.dist(tail, tip)) < 1:
        return
    dx, dy = ((ends[1] - ends[0]) * min(19 * zoom / length, 0.6)).tolist()
    barbs = [(tip[0] - dx - side * dy, tip[1] - dy + side * dx) for side in (-0.45, 0.45)]
    for end in (tail, *barbs):
        screen.line(end, tip, colour, 3.4 * zoom)
