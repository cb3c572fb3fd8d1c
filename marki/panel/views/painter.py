"""Paints a chart's shapes in a box of the screen."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from marki.charts.polygons import Frame, clamped
from marki.charts.shapes import (
    LARGE_MARKER,
    Align,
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
from marki.panel.canvas import Face, Marker
from marki.panel.parts.fittings import signed_colours
from marki.panel.screen import Screen
from marki.panel.theme import DARK, Colour, Theme, mix, rgb

# Pale colours turn grey in a dark shade, so deeper ones stand in.
_DEEP = {DARK.positive: rgb(0x38AEF5), DARK.good: rgb(0x36C98A)}
_BADGE, _ON_BADGE = rgb(0xC4352A), rgb(0xFFFFFF)
_DASH = 11
_LONGEST_WIDE_LINE = 9000  # a longer one would be a blot, and slow to paint
_FAR = 4000  # panel units beyond which nothing is drawn


@lru_cache(200)
def colour_of(theme: Theme, ink: Ink, shade: float = 1) -> Colour:
    """The colour of an ink on a plot's ground."""
    colour = theme.of_class(ink) if isinstance(ink, int) else getattr(theme, ink)
    if theme is DARK and shade < 0.5:
        colour = _DEEP.get(colour, colour)
    return mix(theme.well, colour, shade)


class _WaitingLabel(NamedTuple):
    """An annotation or an arrow's label, which waits until all the shapes are painted."""

    lines: list[str]
    box: Box
    colour: Colour
    align: Align = "centre"
    face: Face = "sans"


class PlotArea:
    """A chart's frame as it lies in a box. Its labels are written in type of this `size`."""

    def __init__(self, screen: Screen, box: Box, frame: Frame, size: float) -> None:
        self._screen, self.box, self.frame, self._size = screen, box, frame, size
        self._stretch = np.array([box.w / frame.width, -box.h / frame.height])
        self._corner, self._origin = np.array([frame.left, frame.top]), np.array([box.x, box.y])
        self._labels: list[_WaitingLabel] = []
        self.zoom = round(min(max(min(box.w, box.h) / 480, 0.72), 1.6), 1)  # of markers and lines

    def places(self, points: Array) -> Array:
        """Where rows of two numbers lie on the screen."""
        return clamped((points - self._corner) * self._stretch + self._origin, _FAR)

    def place(self, point: Point) -> Point:
        """Where one point lies on the screen."""
        box, frame = self.box, self.frame
        x = box.x + (point[0] - frame.left) * box.w / frame.width
        y = box.y + (frame.top - point[1]) * box.h / frame.height
        return min(max(x, -_FAR), _FAR), min(max(y, -_FAR), _FAR)

    def value(self, point: Point) -> Point:
        """The two numbers at a point of the screen, or at the nearest point inside the box."""
        box = self.box
        inside = np.clip(point, (box.x, box.y), (box.right, box.bottom))
        x, y = ((inside - box[:2]) / self._stretch + self._corner).tolist()
        return x, y

    def paint(self, shape: Shape) -> None:
        """Paint the next shape. Its words wait for `write_labels`."""
        screen = self._screen
        match shape:
            case Area(corners, ink, shade):
                screen.polygon(self.places(corners), colour_of(screen.theme, ink, shade))
            case Polyline():
                self._line(shape)
            case Arrow():
                self._arrow(shape)
            case Markers():
                draw_markers(screen, shape, self.places(shape.points), self.zoom)
            case Annotation():
                self._label(shape)
            case Heatmap(values, frame):
                left, top = self.place((frame.left, frame.top))
                right, bottom = self.place((frame.right, frame.bottom))
                colours = signed_colours(screen.theme, values, screen.theme.pane)
                screen.picture(Box(left, top, right - left, bottom - top), colours)

    def write_labels(self) -> None:
        """Write the shapes' words, but for any that would run into others."""
        taken: list[Box] = []
        for lines, box, colour, align, face in self._labels:
            places = box.grid(len(lines), 1, 0)
            if all(is_clear(place, taken) for place in places):
                for line, place in zip(lines, places, strict=True):
                    taken.append(self._screen.text(line, place, self._size, colour, align, face))

    def _line(self, line: Polyline) -> None:
        screen, points = self._screen, self.places(line.points)
        colour, width = colour_of(screen.theme, line.ink, line.shade), line.width * self.zoom
        if line.dashed:
            screen.dashed(points, colour, width, dash=_DASH * self.zoom)
        elif len(points) == 2:
            start, end = points.tolist()
            screen.line(start, end, colour, width)
        else:
            tangled = abs(np.diff(points, axis=0)).sum() > _LONGEST_WIDE_LINE
            screen.polyline(points, colour, 1 if tangled else width)

    def _arrow(self, arrow: Arrow) -> None:
        screen, colour = self._screen, colour_of(self._screen.theme, arrow.ink)
        tail, tip = self.place(arrow.tail), self.place(arrow.tip)
        if (length := math.dist(tail, tip)) < 1:
            return
        dx, dy = (tip[0] - tail[0]) / length, (tip[1] - tail[1]) / length
        head, width = min(19 * self.zoom, 0.6 * length), 3.4 * self.zoom
        screen.line(tail, tip, colour, width)
        for side in (-0.45, 0.45):
            barb = tip[0] - head * (dx + side * dy), tip[1] - head * (dy - side * dx)
            screen.line(tip, barb, colour, width)
        if arrow.label and length > self._size:
            reach = arrow.side * (0.45 + 0.35 * len(arrow.label)) * self._size
            spot = (tail[0] + tip[0]) / 2 + reach * dy, (tail[1] + tip[1]) / 2 - reach * dx
            if self.box.inset(self._size).holds(spot):
                place = Box.around(spot, len(arrow.label) * self._size + 2, 1.25 * self._size)
                self._labels.append(_WaitingLabel([arrow.label], place, colour, face="bold"))

    def _label(self, label: Annotation) -> None:
        """Note an annotation for `write_labels`, moved inside the box if need be."""
        screen, box, (x, y) = self._screen, self.box.inset(3, 0), self.place(label.point)
        lines = label.text.split("\n")
        width = min(max(screen.width_of(line, self._size) for line in lines) + 4, box.w)
        height = 1.15 * self._size * len(lines)
        left = x - width * {"left": 0, "centre": 0.5, "right": 1}[label.align]
        left = min(max(left, box.x), box.right - width)
        top = min(max(y - height / 2, box.y), box.bottom - height)
        colour = colour_of(screen.theme, label.ink)
        self._labels.append(
            _WaitingLabel(lines, Box(left, top, width, height), colour, label.align)
        )


def is_clear(line: Box, taken: list[Box]) -> bool:
    """Whether the letters of a line of text would keep out of some boxes."""
    left, top, right, bottom = line.x, line.y + line.h / 8, line.right, line.bottom - line.h / 8
    return not any(left - w < x < right and top - h < y < bottom for x, y, w, h in taken)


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
    marker = Marker(pixels, outline, colour, edge, "" if hollow else legend, ink)
    screen.copies(marker, places)
