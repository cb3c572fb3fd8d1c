"""A chart's axes: their ticks and names, and the grid."""

import math
from typing import NamedTuple

from marki.charts.polygons import Frame, round_step
from marki.charts.shapes import Align, Axis
from marki.exact.numerals import pretty, short
from marki.language.lines import cells
from marki.panel.box import Box, Point
from marki.panel.replay import remembered
from marki.panel.screen import Screen
from marki.panel.theme import mix
from marki.panel.views.painter import PlotArea, is_clear

_TICKS_BESIDE_A_NAME = 6  # so many that two are left, though a long name hides the last
_SHORT_NAME = 3  # letters

Ticks = tuple[tuple[float, str], ...]


class ChartAxes(NamedTuple):
    """A chart's axes round the box of its field, for type of this size."""

    room: Box
    frame: Frame
    across: Axis
    up: Axis
    undistorted: bool
    size: float
    name_among_ticks: bool  # the level axis's name has no line of its own


@remembered
def draw_grid(screen: Screen, axes: ChartAxes) -> None:
    """Draw a faint line from each tick, and a plainer one from 0."""
    box, theme, (across, up) = axes.room, screen.theme, _ticks_of(axes)
    field = PlotArea(screen, box, axes.frame, axes.size)
    faint, plain = mix(theme.well, theme.dim, 0.27), mix(theme.well, theme.dim, 0.42)
    for value, _text in across:
        x, _y = field.place((value, 0))
        screen.line((x, box.y), (x, box.bottom), faint if value else plain, 1)
    for value, _text in up:
        _x, y = field.place((0, value))
        screen.line((box.x, y), (box.right, y), faint if value else plain, 1)


@remembered
def write_names(screen: Screen, axes: ChartAxes) -> tuple[Box, Box]:
    """Write each name, with a pointer if it can be changed, and return the boxes that they take."""
    room, size, line, theme = axes.room, axes.size, 1.3 * axes.size, screen.theme
    across, up = (f"{a.name} ▸" if a.choice else a.name for a in (axes.across, axes.up))
    under = Box(room.x, room.bottom + 0.05 * line, room.w, line)
    beside = Box(room.x - 2.7 * size - 6, room.y, 2.7 * size, line)
    if not axes.name_among_ticks:
        under = under.lowered(0.95 * line)
    if has_long_name(axes.up):
        beside = Box(room.x, room.y - line, room.w, line)
    align: Align = "right" if axes.name_among_ticks else "centre"
    colours = [theme.text if axis.choice else theme.dim for axis in (axes.across, axes.up)]
    return (
        screen.text(across, under.inset(4, 0), size, colours[0], align),
        screen.text(up, beside, size, colours[1], "left" if has_long_name(axes.up) else "right"),
    )


@remembered
def write_ticks(screen: Screen, axes: ChartAxes, names: tuple[Box, Box], *, left: float) -> None:
    """Write the ticks' figures, but for those that would run into a name or into each other."""
    room, size, (across, up) = axes.room, axes.size, _ticks_of(axes)
    field, line = PlotArea(screen, room, axes.frame, size), 1.25 * size
    # A figure close beside another, or beside a name, would be read with it, as in "2 x₁".
    taken = [name.inset(-0.6 * size, -2) for name in names if name.w > 2]

    def write(text: str, anchor: Point, share_to_left: float) -> None:
        width = screen.width_of(text, size) + 4
        place = Box(anchor[0] - share_to_left * width, anchor[1] - line / 2, width, line)
        within = place.x >= left - 14 and place.right < room.right + 14
        if within and is_clear(place, taken):
            taken.append(screen.text(text, place, size, screen.theme.dim).inset(-0.4 * size, 0))

    for value, text in across:
        write(text, (field.place((value, 0))[0], room.bottom + 0.62 * line), 0.5)
    for value, text in up:
        write(text, (room.x - 5, field.place((0, value))[1]), 1)


def _ticks_of(axes: ChartAxes) -> tuple[Ticks, Ticks]:
    """Across and up."""
    room, frame, size = axes.room, axes.frame, axes.size
    most = room.w / (_figure_width(frame.left, frame.right) * size)
    if axes.name_among_ticks and has_long_name(axes.across):
        most = max(most, _TICKS_BESIDE_A_NAME)
    across = _ticks(axes.across, frame.left, frame.right, most)
    if axes.undistorted and len(across) > 1:  # a grid of squares, if that gives the axis a scale
        most = frame.height / (across[1][0] - across[0][0])
        if len(up := _ticks(axes.up, frame.bottom, frame.top, most)) > 1:
            return across, up
    return across, _ticks(axes.up, frame.bottom, frame.top, max(room.h / (2.6 * size), 5))


def _ticks(axis: Axis, low: float, high: float, most: float) -> Ticks:
    """An axis's own ticks, or else about `most` round numbers between its ends."""
    if axis.ticks is not None:
        return axis.ticks
    step = round_step((high - low) / max(most, 2.2))
    step = max(step, 1) if axis.whole else step
    values = (n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1))
    return tuple((value, _figure(value)) for value in values)


def _figure_width(low: float, high: float) -> float:
    """The room that a figure of the level axis needs, in sizes of type."""
    return 3 if 1 < high - low < 1000 and max(-low, high) < 1000 else 4.2


def _figure(value: float) -> str:
    """A tick's number in few letters: 0.25, 2000, 15k, 3M, 2e−5."""
    for size, suffix in ((1e6, "M"), (1e3, "k")):
        if max(size, 1e4) <= abs(value) < 1e9 and len(text := pretty(value / size)) <= 5:
            return text + suffix
    return pretty(value) if 1e-3 <= abs(value) < 1e6 else short(value)


def has_long_name(axis: Axis) -> bool:
    """Whether an axis's name is long enough to want a line of its own."""
    return cells(axis.name) > _SHORT_NAME
