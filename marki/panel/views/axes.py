"""A chart's axes on the panel: the grid, the ticks' figures and the names."""

import math
from collections.abc import Iterator

from marki.charts.polygons import round_step
from marki.charts.shapes import Align, Axis
from marki.exact.numerals import pretty, short
from marki.language.lines import cells
from marki.panel.box import Box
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
def draw_grid(screen: Screen, field: PlotArea, across: Axis, up: Axis) -> None:
    """Draw a faint line from each tick, and a plainer one from 0."""
    box, theme = field.box, screen.theme
    faint, plain = mix(theme.well, theme.dim, 0.27), mix(theme.well, theme.dim, 0.42)
    for value, x, _text in _ticks(field, across, 0):
        screen.line((x, box.y), (x, box.bottom), faint if value else plain, 1)
    for value, y, _text in _ticks(field, up, 1):
        screen.line((box.x, y), (box.right, y), faint if value else plain, 1)


@remembered
def write_axes(
    screen: Screen, field: PlotArea, across: Axis, up: Axis, *, name_among_ticks: bool
) -> list[Box]:
    """Write the two names, and those figures that keep clear of them and of each other.

    A name that can be changed has a pointer. Returns the boxes that the names take.
    """
    box, size, theme = field.box, field.size, screen.theme
    line = 1.3 * size

    def name(axis: Axis, place: Box, align: Align) -> Box:
        if axis.choice:
            return screen.text(f"{axis.name} ▸", place, size, theme.text, align)
        return screen.text(axis.name, place, size, theme.dim, align)

    under = Box(box.x + 4, box.bottom, box.w - 8, line)
    names = [
        name(across, under, "right")
        if name_among_ticks
        else name(across, under.lowered(line), "centre"),
        name(up, Box(box.x, box.y - line, box.w, line), "left")
        if has_long_name(up)
        else name(up, Box(box.x - 2.7 * size - 6, box.y, 2.7 * size, line), "right"),
    ]
    # A figure close beside another, or beside a name, would be read with it, as in "2 x₁".
    taken = [each.inset(-0.6 * size, -2) for each in names if each.w > 2]

    def figure(text: str, x: float, y: float, share_to_left: float) -> None:
        width = screen.width_of(text, size) + 4
        place = Box(x - share_to_left * width, y - line / 2, width, line)
        if place.right < box.right + 14 and is_clear(place, taken):
            taken.append(screen.text(text, place, size, theme.dim).inset(-0.4 * size, 0))

    for _value, x, text in _ticks(field, across, 0):
        figure(text, x, box.bottom + 0.6 * line, 0.5)
    for _value, y, text in _ticks(field, up, 1):
        figure(text, box.x - 5, y, 1)
    return names


def _ticks(field: PlotArea, axis: Axis, upright: int) -> Iterator[tuple[float, float, str]]:
    """The value, the x or y on the screen, and the figure of an axis's own ticks or round ones."""
    ticks = axis.ticks
    if ticks is None:
        low, high = field.frame[2:] if upright else field.frame[:2]
        most = max(field.box[2 + upright] / (_TICK_PITCH * field.size), _LEAST_TICKS)
        step = max(round_step((high - low) / most), axis.whole)
        values = (n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1))
        ticks = tuple((value, _figure(value)) for value in values)
    for value, text in ticks:
        yield value, field.places((value, value)).item(upright), text


def _figure(value: float) -> str:
    """A tick's number in few letters: 0.25, 2000, 15k, 3M, 2e−5."""
    for size, suffix in ((1e6, "M"), (1e3, "k")):
        if max(size, 1e4) <= abs(value) < 1e9 and len(text := pretty(value / size)) <= 5:
            return text + suffix
    return pretty(value) if 1e-3 <= abs(value) < 1e6 else short(value)
