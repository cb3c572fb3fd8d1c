"""The fittings that several parts share: buttons, cabinets, lamps, and grids of cells."""

import math
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from marki.charts.polygons import clamped
from marki.exact.numerals import MINUS
from marki.exact.scaled import Array
from marki.language import _
from marki.panel.box import Box, Point
from marki.panel.canvas import Lamp
from marki.panel.model.commands import COMMANDS
from marki.panel.model.panel import Panel
from marki.panel.model.scene import Scene
from marki.panel.replay import remembered
from marki.panel.rigs import GridSize
from marki.panel.screen import Screen
from marki.panel.theme import CABINET, INK, LAMP_HIGH, LAMP_LOW, LAMP_OFF, PAPER, Colour, Theme, mix

CABINET_BUTTON = mix(INK, PAPER, 0.08), PAPER  # its face and its label
_SHADES = 128  # between the ground and either full colour
SWEEP = 135  # degrees from zero to either end of a knob's scale


def command_button(
    screen: Screen, box: Box, panel: Panel, name: str, *, size: float = 24, label: str = ""
) -> None:
    """Draw the button of a command in the table, with its own label unless another is given."""
    command = COMMANDS[name]
    action = partial(command.run, panel)
    label = label or _(command.label)
    screen.button(label, box, action, lit=command.lit(panel), size=size)


@remembered
def cabinet_front(screen: Screen, box: Box, title: str) -> Box:
    """Draw a light cabinet with its name. Returns the room inside."""
    screen.plate(box, CABINET)
    name, inside = box.inset(14, 6).rows(min(0.1 * box.h + 6, 40), None, gap=2)
    screen.heading(title, name.inset(14, 0), INK)
    return inside._replace(h=inside.h - 12)


@remembered
def lamp(
    screen: Screen, centre: Point, radius: float, *, colour: Colour, glow: float, legend: str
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
    lamp(screen, centre, radius, colour=colour, glow=abs(value), legend=legend)


def signed_colours(theme: Theme, values: Array, ground: Colour) -> Array:
    """RGB bytes for values from −1 to +1, which fade to the ground's colour at 0."""
    shades = np.rint(_SHADES * (1 + clamped(values, 1))).astype(np.intp)
    return np.asarray(_palette(theme.negative, ground, theme.positive).take(shades, axis=0))


@lru_cache(4)
def _palette(low: Colour, ground: Colour, high: Colour) -> Array:
    halves = (
        np.linspace(low, ground, _SHADES, endpoint=False),
        np.linspace(ground, high, _SHADES + 1),
    )
    return np.vstack(halves).astype(np.uint8)


def share_of_scale(centre: Point, point: Point) -> float:
    """Where a knob would stand, from −1 to +1, if its pointer were turned towards a point."""
    degrees = math.degrees(math.atan2(point[0] - centre[0], centre[1] - point[1]))
    return max(-1, min(1, degrees / SWEEP))


def fault_label(scene: Scene, knob: int) -> str:
    """The words for what is wrong with a knob. They are empty for a sound one."""
    if knob in scene.problem.scenario.hardware.jammed:
        return _("✗ jammed")
    return _("✗ dead") if scene.dead[knob] else ""


def cell_centres(field: Box, shape: GridSize, cells: Array) -> Array:
    """The middles of some cells of a grid that fills a field. Cells are numbered row by row."""
    return np.asarray(_all_centres(field, shape).take(cells, axis=0))


@lru_cache(12)
def _all_centres(field: Box, shape: GridSize) -> Array:
    rows, columns = shape
    down, across = np.divmod(np.arange(rows * columns), columns)
    pitch = field.w / columns, field.h / rows
    return np.asarray((np.column_stack([across, down]) + 0.5) * pitch + (field.x, field.y))


def pager(
    screen: Screen, box: Box, title: str, *, page: int, pages: int, turn_to: Callable[[int], object]
) -> None:
    """Draw a page's title and number between buttons that turn to its neighbours."""
    back, middle, on = box.columns(2 * screen.finger, None, 2 * screen.finger)
    screen.text(f"{title}  {page + 1}/{pages}".strip(), middle, 30)
    screen.button("‹", back, partial(turn_to, (page - 1) % pages), size=32, name="previous page")
    screen.button("›", on, partial(turn_to, (page + 1) % pages), size=32, name="next page")
