"""The fittings that several parts share: cabinets, lamps, and grids of cells."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from marki.exact.numerals import MINUS
from marki.exact.scaled import Array
from marki.panel.box import Box, Point
from marki.panel.canvas import Dot, Lamp
from marki.panel.replay import remembered
from marki.panel.rigs import GridSize
from marki.panel.screen import Screen
from marki.panel.theme import CABINET, INK, LAMP_HIGH, LAMP_LOW, LAMP_OFF, Colour, Theme, mix

SWEEP = 135  # degrees from zero to either end of a knob's scale


@remembered
def cabinet_front(screen: Screen, box: Box, title: str) -> Box:
    """Draw a light cabinet with its name. Returns the room inside."""
    screen.plate(box, CABINET)
    name, inside = box.inset(14, 6).rows(min(0.1 * box.h + 6, 40), None, gap=2)
    screen.heading(title, name.inset(14, 0), INK)
    return inside._replace(h=inside.h - 12)


@remembered
def lamp(
    screen: Screen, centre: Point, radius: float, colour: Colour, glow: float, legend: str
) -> None:
    """Draw a lamp that glows from 0 to 1, with a legend on its glass."""
    glow = round(min(glow, 1) * 6) / 6  # few shades, so that each is painted only once
    screen.sprite(Lamp(screen.pixels(radius), mix(LAMP_OFF, colour, glow), glow > 0.6), centre)
    if legend:
        ink = INK if glow > 0.45 else (190, 194, 197)
        glass = Box.around(centre, 1.75 * radius, radius)
        if not screen.fits(legend, glass, 0.72 * radius, "bold"):  # its sign must do
            legend = MINUS if legend.startswith(MINUS) else "+"
        screen.text(legend, glass, 0.72 * radius, ink, face="bold")


def signed_lamp(screen: Screen, centre: Point, radius: float, value: float, legend: str) -> None:
    """Draw a lamp that is blue towards +1, orange towards −1, and dark between."""
    colour = LAMP_HIGH if value > 0 else LAMP_LOW
    lamp(screen, centre, radius, colour, abs(value), legend)


def signed_colours(theme: Theme, values: Array, ground: Colour) -> Array:
    """RGB bytes for values from −1 to +1, which fade to the ground's colour at 0."""
    channels = zip(theme.negative, ground, theme.positive, strict=True)
    return np.stack([np.interp(values, (-1, 0, 1), each) for each in channels], -1).astype(np.uint8)


def share_of_scale(centre: Point, point: Point) -> float:
    """Where a knob would stand, from −1 to +1, if its pointer were turned towards a point."""
    degrees = math.degrees(math.atan2(point[0] - centre[0], centre[1] - point[1]))
    return max(-1, min(1, degrees / SWEEP))


@lru_cache(20)
def cell_centres(field: Box, shape: GridSize, count: int | None = None) -> Array:
    """The middles of the cells of a grid that fills a field, row by row: all, or the first."""
    rows, columns = shape
    down, across = np.divmod(np.arange(rows * columns)[:count], columns)
    pitch = field.w / columns, field.h / rows
    return np.asarray((np.column_stack([across, down]) + 0.5) * pitch + field[:2])


def small_lamps(
    screen: Screen, field: Box, shape: GridSize, colours: Sequence[Colour], choices: Array
) -> None:
    """Draw a grid of flat discs, each in its choice of the colours."""
    radius = screen.pixels(0.86 * min(field.h / shape[0], field.w / shape[1])) / 2
    centres = cell_centres(field, shape, len(choices))
    screen.stamp([Dot(radius, colour) for colour in colours], choices, centres)
