"""One chart in a box: its title, its field with axes and ticks, its key, equation and caption."""

import math
import re
from collections.abc import Callable
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from marki.exact.numerals import pretty, short
from marki.geometry.polygons import Frame, round_step
from marki.geometry.shapes import Area, Axis, Chart, Markers, Polyline
from marki.language.lines import cells
from marki.panel.box import Box, Point
from marki.panel.replay import remembered
from marki.panel.screen import Screen
from marki.panel.theme import mix
from marki.panel.views.painter import PlotArea, colour_of, draw_markers, is_clear

_SMALLEST_TYPE, _LARGEST_TYPE = 22, 32
_LOW_BOX = 340  # below this height there is no room for a title or a caption
_LEAST_FIELD = 290  # the height that a field keeps at the cost of its caption
_NUMBER = re.compile(r"[\d.]{1,5}(?=[· ])")
_TERM = re.compile("(?= [+−] |   )(?<! )")
_SHORT_NAME = 3  # letters, which fit among the ticks
_MOST_KEY_ROWS = 2

Ticks = tuple[tuple[float, str], ...]
KeyRow = list[tuple[int, float]]  # each entry's place in the key, with its width


class ChartLayout(NamedTuple):
    """Where the pieces of a chart go. A piece that is left out has a box of no height."""

    size: float  # of the type
    title: Box
    room: Box  # for the field
    tools: Box  # beside the field, or under everything in a tall box
    key: list[tuple[KeyRow, Box]]
    equation: list[tuple[slice, Box]]  # the terms on each line
    caption: Box
    low: bool  # there is no title or caption, and the axes' names have no lines of their own


class _Outline(NamedTuple):
    """What a chart's plan depends on. It outlasts the chart, whose shapes and figures change."""

    title: str
    frame: Frame
    across: Axis
    up: Axis
    key: tuple[str, ...]
    terms: tuple[str, ...]  # of the equation, with its numbers at their longest
    caption: str


class _Axes(NamedTuple):
    """A chart's axes round the box of its field, for type of this size."""

    room: Box
    frame: Frame
    across: Axis
    up: Axis
    undistorted: bool
    size: float


class Drawn(NamedTuple):
    """A chart as it was drawn, with the boxes of its axes' names."""

    chart: Chart
    plan: ChartLayout
    field: PlotArea
    across_name: Box
    up_name: Box


def draw_chart(
    screen: Screen, box: Box, make: Callable[[float], Chart], kind: object, *, spare: float = 0
) -> Drawn:
    """Draw the chart that `make` gives for the shape of its field, with `spare` room for tools.

    `kind` is the same for charts that are likely to be laid out alike.
    """
    guess = _last_aspect(kind, box, spare)
    chart = make(guess[0])
    plan = _plan(screen, box, _outline(chart), spare)
    if (aspect := round(plan.room.w / plan.room.h, 2)) != guess[0]:
        guess[0] = aspect
        chart = make(aspect)
        plan = _plan(screen, box, _outline(chart), spare)
    frame = chart.frame
    room = plan.room.fitting(frame.width / frame.height) if chart.undistorted else plan.room
    axes = _Axes(room, frame, chart.across, chart.up, chart.undistorted, plan.size)
    field = PlotArea(screen, room, frame, plan.size)
    grounds = list(takewhile(lambda shape: isinstance(shape, Area), chart.shapes))
    with screen.clipped(room):
        screen.fill(room, screen.theme.well, 0)
        for shape in grounds:
            field.paint(shape)
        if chart.gridded:
            _grid(screen, axes)
        for shape in chart.shapes[len(grounds) :]:
            field.paint(shape)
    names = _axis_names(screen, axes, low=plan.low)
    field.write_labels(list(names))
    _tick_labels(screen, axes, names, left=box.x)
    _words(screen, chart, plan)
    return Drawn(chart, plan, field, *names)


def _ticks_of(axes: _Axes) -> tuple[Ticks, Ticks]:
    """Across and up."""
    room, frame, size = axes.room, axes.frame, axes.size
    most = room.w / (_letters(frame.left, frame.right) * size)
    across = ticks(axes.across, frame.left, frame.right, most)
    most = max(room.h / (2.6 * size), 5)
    if axes.undistorted and len(across) > 1:  # a grid of squares
        most = frame.height / (across[1][0] - across[0][0])
    return across, ticks(axes.up, frame.bottom, frame.top, most)


def ticks(axis: Axis, low: float, high: float, most: float) -> Ticks:
    """An axis's own ticks, or else about `most` round numbers between its ends."""
    if axis.ticks is not None:
        return axis.ticks
    step = round_step((high - low) / max(most, 2.2))
    step = max(step, 1) if axis.whole else step
    values = (n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1))
    return tuple((value, _figure(value)) for value in values)


def _letters(low: float, high: float) -> float:
    """The room that a figure of the level axis needs, in sizes of type."""
    return 3 if 1 < high - low < 1000 and max(-low, high) < 1000 else 4.2


def _figure(value: float) -> str:
    """A tick's number in few letters: 0.25, 2000, 15k, 3M, 2e−5."""
    for size, suffix in ((1e6, "M"), (1e3, "k")):
        if max(size, 1e4) <= abs(value) < 1e9 and len(text := pretty(value / size)) <= 5:
            return text + suffix
    return pretty(value) if 1e-3 <= abs(value) < 1e6 else short(value)


@lru_cache(30)
def _last_aspect(kind: object, box: Box, spare: float) -> list[float]:
    """A place to keep a field's shape, which saves making its chart twice in the next frame."""
    return [1.0]


def _is_long(axis: Axis) -> bool:
    return cells(axis.name) > _SHORT_NAME


def _terms(equation: str) -> list[str]:
    """An equation in pieces, each of which begins with a sign or after a gap."""
    return list(filter(None, _TERM.split(equation)))


def _outline(chart: Chart) -> _Outline:
    # With the numbers at their longest, the field holds still while they change.
    terms = tuple(_NUMBER.sub("0.00", term + " ")[:-1] for term in _terms(chart.equation))
    key = tuple(shape.name for shape in chart.key)
    return _Outline(chart.title, chart.frame, chart.across, chart.up, key, terms, chart.caption)


@remembered
def _plan(screen: Screen, box: Box, chart: _Outline, spare: float) -> ChartLayout:
    growth = min(box.w / 620, box.h / 560) ** 0.7
    size = round(min(max(_SMALLEST_TYPE * growth, _SMALLEST_TYPE), _LARGEST_TYPE))
    line, low, tall = 1.3 * size, box.h < _LOW_BOX, box.h > 1.15 * box.w
    key_rows = _key_rows(screen, chart.key, box.w, size)
    key_rows = key_rows[-1:] if low else key_rows[:_MOST_KEY_ROWS]  # the last shapes lie on top
    equation_lines = [] if low and key_rows else _broken(screen, chart.terms, box.w, size)

    def rows(wanted: object, number: float = 1) -> float:
        return line * number if wanted else 0

    heights = [
        rows(
            not low, 1.3 if screen.fits(chart.title, _title_room(box, size), size, "bold") else 2.1
        ),
        rows(_is_long(chart.up) and not low),
        None,
        rows(chart.across.ticks != (), 1.05),
        rows(_is_long(chart.across) and not low, 0.95),
        line * len(key_rows),
        line * len(equation_lines),
        rows(chart.caption and not low, 1 if _fits(screen, chart.caption, box.w, size) else 2),
        spare if tall else 0,
    ]
    if box.h - sum(filter(None, heights)) < _LEAST_FIELD:
        heights[-2] = 0  # the caption is missed least
    title, _up, middle, _ticks, _across, key, equation, caption, under = box.rows(*heights, gap=0)
    gutter = _gutter_of(screen, chart, size)
    _gutter, room, beside = middle.columns(gutter, None, 0 if tall else spare, gap=0)
    return ChartLayout(
        size=size,
        title=title,
        room=room._replace(w=max(room.w, 20), h=max(room.h, 20)),
        tools=under if tall else beside,
        key=list(zip(key_rows, key.grid(len(key_rows) or 1, 1, 0), strict=False)),
        equation=list(
            zip(equation_lines, equation.grid(len(equation_lines) or 1, 1, 0), strict=False)
        ),
        caption=caption,
        low=low,
    )


def _title_room(box: Box, size: float) -> Box:
    """What is left beside the button that turns to the next chart."""
    return Box(box.x, box.y, box.w - 3.5 * size, box.h - 2)


def _fits(screen: Screen, text: str, room: float, size: float) -> bool:
    return screen.width_of(text, size) <= room


def _broken(screen: Screen, terms: tuple[str, ...], room: float, size: float) -> list[slice]:
    """The terms on each line of an equation."""
    lines: list[slice] = []
    for end in range(1, len(terms) + 1):
        if lines and _fits(screen, "".join(terms[lines[-1].start : end]).strip(), room, size):
            lines[-1] = slice(lines[-1].start, end)
        else:
            lines.append(slice(end - 1, end))
    return lines


def _gutter_of(screen: Screen, chart: _Outline, size: float) -> float:
    """The room for the ticks on the left. It holds still while their figures change."""
    frame, own = chart.frame, chart.up.ticks
    if own is not None:
        widths = [screen.width_of(text, size) + 12 for _, text in own]
        return max(widths, default=0)
    far_out = abs(frame.top + frame.bottom) / 2 > 50 * frame.height
    return size * (3.9 if far_out or min(frame.width, frame.height) < 0.3 else 2.7)


@remembered
def _grid(screen: Screen, axes: _Axes) -> None:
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
def _axis_names(screen: Screen, axes: _Axes, *, low: bool) -> tuple[Box, Box]:
    """Write each name, with a pointer if it can be changed, and return the boxes that they take."""
    room, size, line, theme = axes.room, axes.size, 1.3 * axes.size, screen.theme
    across, up = (f"{a.name} ▸" if a.choice else a.name for a in (axes.across, axes.up))
    under = Box(room.x, room.bottom + 0.05 * line, room.w, line)
    beside = Box(room.x - 2.7 * size - 6, room.y, 2.7 * size, line)
    # In a low box the name goes among the ticks, and into the field only if it would oust them.
    among_ticks = low and axes.across.ticks != () and _fits(screen, across, room.w / 3, size)
    if _is_long(axes.across) and not among_ticks:
        under = under._replace(y=room.bottom - line if low else under.y + 0.95 * line)
    if _is_long(axes.up):
        beside = Box(room.x, room.y if low else room.y - line, room.w, line)
    centred = _is_long(axes.across) and not low
    colours = [theme.text if axis.choice else theme.dim for axis in (axes.across, axes.up)]
    return (
        screen.text(across, under.inset(4, 0), size, colours[0], "centre" if centred else "right"),
        screen.text(up, beside, size, colours[1], "left" if _is_long(axes.up) else "right"),
    )


@remembered
def _tick_labels(screen: Screen, axes: _Axes, names: tuple[Box, Box], *, left: float) -> None:
    """Write the ticks' figures, but for those that would run into a name or into each other."""
    room, size, (across, up) = axes.room, axes.size, _ticks_of(axes)
    field, line = PlotArea(screen, room, axes.frame, size), 1.25 * size
    taken = [name.inset(-4, -2) for name in names if name.w > 2]

    def write(text: str, anchor: Point, share_to_left: float) -> None:
        width = screen.width_of(text, size) + 4
        place = Box(anchor[0] - share_to_left * width, anchor[1] - line / 2, width, line)
        within = place.x >= left - 14 and place.right < room.right + 14
        if within and is_clear(place, taken):
            taken.append(screen.text(text, place, size, screen.theme.dim))

    for value, text in across:
        write(text, (field.place((value, 0))[0], room.bottom + 0.62 * line), 0.5)
    for value, text in up:
        write(text, (room.x - 5, field.place((0, value))[1]), 1)


def _key_rows(screen: Screen, names: tuple[str, ...], room: float, size: float) -> list[KeyRow]:
    rows: list[KeyRow] = []
    for place, name in enumerate(names):
        width = min(screen.width_of(name, size) + 2.1 * size, room)
        if not rows or sum(taken for _, taken in rows[-1]) + width > room:
            rows.append([])
        rows[-1].append((place, width))
    return rows


def _words(screen: Screen, chart: Chart, plan: ChartLayout) -> None:
    theme, size = screen.theme, plan.size
    if not plan.low:
        screen.paragraph(chart.title, _title_room(plan.title, size), 1.08 * size, face="bold")
    for terms, line in plan.equation:
        screen.text("".join(_terms(chart.equation)[terms]).strip(), line, size)
    if plan.caption.h:
        screen.paragraph(chart.caption, plan.caption, size, theme.dim)
    for row, line in plan.key:
        x = line.centre[0] - sum(width for _, width in row) / 2
        for place, width in row:
            shape = chart.key[place]
            _swatch(screen, shape, Box(x + 0.3 * size, line.y, size, line.h))
            name = Box(x + 1.6 * size, line.y, width - 1.6 * size, line.h)
            screen.text(shape.name, name, size, align="left")
            x += width


def _swatch(screen: Screen, shape: Area | Polyline | Markers, box: Box) -> None:
    colour, (_x, y) = colour_of(screen.theme, shape.ink), box.centre
    match shape:
        case Area(_corners, ink, shade):
            screen.fill(box.inset(2, 5), colour_of(screen.theme, ink, shade + 0.1), 0)
        case Polyline(dashed=True):
            for piece in box.grid(1, 2, 6):
                screen.line((piece.x, y), (piece.right, y), colour, 3)
        case Polyline():
            screen.line((box.x, y), (box.right, y), colour, 4)
        case Markers():
            small = shape._replace(radius=4 if shape.symbol == "wrong" else 8, shade=1)
            draw_markers(screen, small, np.array([box.centre]), box.w / _SMALLEST_TYPE)
