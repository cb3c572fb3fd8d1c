"""Where the pieces of a chart go in its box."""

import re
from typing import NamedTuple

from marki.charts.polygons import Frame
from marki.charts.shapes import Axis, Chart
from marki.panel.box import Box
from marki.panel.replay import remembered
from marki.panel.screen import Screen
from marki.panel.views.axes import has_long_name

SMALLEST_TYPE, _LARGEST_TYPE = 22, 32
_LOW_BOX = 340  # below this height there is no room for a title or a caption
_LEAST_FIELD = 290  # the height that a field keeps at the cost of its caption
_NUMBER = re.compile(r"[\d.]{1,5}(?=[· ])")
_TERM = re.compile("(?= [+−] |   )(?<! )")
_MOST_KEY_ROWS = 2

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
    low: bool  # there is no title or caption
    name_among_ticks: bool  # the level axis's name has no line of its own


class _Outline(NamedTuple):
    """What a chart's layout depends on. It outlasts the chart, whose shapes and figures change."""

    title: str
    frame: Frame
    across: Axis
    up: Axis
    key: tuple[str, ...]
    terms: tuple[str, ...]  # of the equation, with its numbers at their longest
    caption: str


def terms_of(equation: str) -> list[str]:
    """An equation in pieces, each of which begins with a sign or after a gap."""
    return list(filter(None, _TERM.split(equation)))


def lay_out(screen: Screen, box: Box, chart: Chart, spare: float) -> ChartLayout:
    """Share a box among a chart's pieces, and keep `spare` width or height for tools."""
    # With the numbers at their longest, the field holds still while they change.
    terms = tuple(_NUMBER.sub("0.00", term + " ")[:-1] for term in terms_of(chart.equation))
    key = tuple(shape.name for shape in chart.key)
    if chart.needs_equation and box.h < _LOW_BOX:
        key = ()
    outline = _Outline(chart.title, chart.frame, chart.across, chart.up, key, terms, chart.caption)
    return _lay_out(screen, box, outline, spare)


@remembered
def _lay_out(screen: Screen, box: Box, chart: _Outline, spare: float) -> ChartLayout:
    growth = min(box.w / 620, box.h / 560) ** 0.7
    size = round(min(max(SMALLEST_TYPE * growth, SMALLEST_TYPE), _LARGEST_TYPE))
    line, low, tall = 1.3 * size, box.h < _LOW_BOX, box.h > 1.15 * box.w
    key_rows = _key_rows(screen, chart.key, box.w, size)
    key_rows = key_rows[-1:] if low else key_rows[:_MOST_KEY_ROWS]  # the last shapes lie on top
    equations = [] if low and key_rows else _equation_lines(screen, chart.terms, box.w, size)

    name_fits = low and screen.width_of(chart.across.name, size) <= box.w / 3
    name_among_ticks = name_fits or not has_long_name(chart.across)
    title_lines = caption_lines = 0.0
    if not low:
        title_lines = 1.3 if screen.fits(chart.title, title_room(box, size), size, "bold") else 2.1
    if chart.caption and not low:
        caption_lines = 1 if screen.width_of(chart.caption, size) <= box.w else 2
    heights = [
        line * title_lines,
        line if has_long_name(chart.up) else 0,
        None,
        line * 1.05 if chart.across.ticks != () else 0,
        0 if name_among_ticks else line * 0.95,
        line * len(key_rows),
        line * len(equations),
        line * caption_lines,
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
        key=list(zip(key_rows, key.grid(len(key_rows), 1, 0), strict=True)),
        equation=list(zip(equations, equation.grid(len(equations), 1, 0), strict=True)),
        caption=caption,
        low=low,
        name_among_ticks=name_among_ticks,
    )


def title_room(box: Box, size: float) -> Box:
    """The room for a title, beside the button that turns to the next chart."""
    return Box(box.x, box.y, box.w - 3.5 * size, box.h - 2)


def _equation_lines(
    screen: Screen, terms: tuple[str, ...], room: float, size: float
) -> list[slice]:
    """The terms on each line of an equation."""
    lines: list[slice] = []
    for end in range(1, len(terms) + 1):
        if lines and screen.width_of("".join(terms[lines[-1].start : end]).strip(), size) <= room:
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


def _key_rows(screen: Screen, names: tuple[str, ...], room: float, size: float) -> list[KeyRow]:
    rows: list[KeyRow] = []
    for place, name in enumerate(names):
        width = min(screen.width_of(name, size) + 2.1 * size, room)
        if not rows or sum(taken for _, taken in rows[-1]) + width > room:
            rows.append([])
        rows[-1].append((place, width))
    return rows
