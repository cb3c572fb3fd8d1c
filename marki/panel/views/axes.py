"""A chart's axes on the panel: the grid, the ticks' figures and the names."""

import math
from collections.abc import Iterable

from marki.charts.polygons import round_step
from marki.charts.shapes import Align, Axis
from marki.exact.numerals import pretty, short
from marki.language.lines import cells
from marki.panel.box import Box, Point
from marki.panel.replay import remembered
from marki.panel.screen import Screen
from marki.panel.theme import mix
from marki.panel.views.painter import PlotArea, is_clear

_TICK_PITCH = 3  # the least, in sizes of type
_LEAST_TICKS = 6  # so many are aimed at that two are left, though a long name hides the last
_SHORT_NAME = 3  # letters


def has_long_name(axis: Axis) -> bool:
    """Whether an axis's name is long enough to want a line of its own."""
    return cells(axis.name) > _SHORT_NAME


@remembered
def draw_axes(
    screen: Screen,
    field: PlotArea,
    across: Axis,
    up: Axis,
    size: float,
    foot: Box,
    *,
    gridded: bool,
) -> list[Box]:
    """Draw the two names, the grid, and those figures that keep clear of other words.

    The `foot` has one line, or a second for the name. A name that can be changed has a pointer.
    Returns the boxes that the names take.
    """
    (box, frame), theme, line = field, screen.theme, 1.3 * size

    def name(axis: Axis, x: float, y: float, width: float, align: Align) -> Box:
        text, ink = (f"{axis.name} ▸", theme.text) if axis.choice else (axis.name, theme.dim)
        return screen.text(text, Box(x, y, width, line), size, ink, align)

    own_line = foot.h > 2 * line
    names = [
        name(across, box.x, box.bottom + own_line * line, box.w, "centre" if own_line else "right"),
        name(up, box.x, box.y - line, box.w, "left")
        if has_long_name(up)
        else name(up, box.x - 2.7 * size - 6, box.y, 2.7 * size, "right"),
    ]
    # A figure close beside another, or beside a name, would be read with it, as in "2 x₁".
    taken = [each.inset(-0.2 * size, -2) for each in names if each.w > 2]

    for level, axis, ends, room in (True, across, frame[:2], box.w), (False, up, frame[2:], box.h):
        for value, text in _ticks(axis, ends, room / size):
            x, y = field.places((value, value)).tolist()
            width = screen.width_of(text, size) + 4
            if level:
                start, end, centre = (x, box.y), (x, box.bottom), (x, box.bottom + 0.6 * line)
            else:
                start, end, centre = (box.x, y), (box.right, y), (box.x - 8 - width / 2, y)
            if gridded:  # the line from 0 is plainer
                screen.line(start, end, mix(theme.well, theme.dim, 0.27 if value else 0.42), 1)
            place = Box.around(centre, width, line)
            with_margin = place.inset(-0.4 * size * level, 0)
            if place.right < box.right + 14 and is_clear(with_margin, taken, size):
                taken.append(screen.text(text, place, size, theme.dim))
    return names


def _ticks(axis: Axis, ends: Point, room: float) -> Iterable[tuple[float, str]]:
    """An axis's own ticks, or round ones between its ends. `room` is in sizes of type."""
    if axis.ticks is not None:
        return axis.ticks
    low, high = ends
    step = max(round_step((high - low) / max(room / _TICK_PITCH, _LEAST_TICKS)), axis.whole)
    numbers = range(math.ceil(low / step), math.floor(high / step) + 1)
    return [(n * step, _figure(n * step)) for n in numbers]


def _figure(value: float) -> str:
    """A tick's number in few letters: 0.25, 2000, 15k, 3e6, 2e−5."""
    if 1e4 <= abs(value) < 1e6:
        return pretty(value / 1e3) + "k"
    return pretty(value) if 1e-3 <= abs(value) < 1e6 else short(value)
