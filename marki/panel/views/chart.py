"""Draws one chart in a box: its title, then its field and axes, its key, equation and caption."""

import math
import re
from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from marki.charts.shapes import Area, Chart, Markers, Named, Polyline
from marki.panel.box import Box
from marki.panel.screen import Screen
from marki.panel.views.axes import draw_grid, has_long_name, write_axes
from marki.panel.views.painter import PlotArea, annotate, colour_of, draw_markers, paint

_SMALLEST_TYPE, _LARGEST_TYPE = 22, 32
_LOW_BOX = 340  # below this height there is no room for a title or a caption
_LEAST_FIELD = 290  # the height that a field keeps at the cost of its caption
_MOST_KEY_ROWS = 2
_NUMBER = re.compile(r"[\d.]{1,5}(?=[· ]|$)")
_KeyRow = list[tuple[Named, float, float]]  # each entry, with its left edge and its width

# The shape that each kind of chart's field had last. While it holds, a chart is made only once.
_aspects: dict[object, float] = {}


class Layout(NamedTuple):
    """Where the pieces of a chart go. A piece that is left out has a box of no height."""

    field: PlotArea
    aspect: float  # of the room for the field
    name_among_ticks: bool  # the level axis's name has no line of its own
    title: Box
    key: list[tuple[Named, Box]]
    equation: Box
    caption: Box
    tools: Box  # beside the field, or under everything in a tall box


def draw_chart(
    screen: Screen, box: Box, make: Callable[[float], Chart], kind: object, spare: float = 0
) -> tuple[Layout, list[Box]]:
    """Draw the chart that `make` gives for the shape of its field, with `spare` room for tools.

    `kind` is the same for charts that are likely to be laid out alike. Returns the layout, and the
    boxes of the axes' names if other columns or knobs could take their place.
    """
    aspect = _aspects.get((kind, box), 1)
    layout = _lay_out(screen, box, chart := make(aspect), spare)
    if layout.aspect != aspect:
        _aspects[kind, box] = layout.aspect
        layout = _lay_out(screen, box, chart := make(layout.aspect), spare)
    field, size, theme = layout.field, layout.field.size, screen.theme
    grounds = list(takewhile(lambda shape: isinstance(shape, Area), chart.shapes))
    with screen.clipped(field.box):
        screen.fill(field.box, theme.well, 0)
        paint(screen, field, grounds)
        if chart.gridded:
            draw_grid(screen, field, chart.across, chart.up)
        paint(screen, field, chart.shapes[len(grounds) :])
    names = write_axes(
        screen, field, chart.across, chart.up, name_among_ticks=layout.name_among_ticks
    )
    annotate(screen, field, chart.shapes)
    if layout.title.h:
        screen.paragraph(chart.title, layout.title, 1.08 * size, face="bold")
    if layout.equation.h:
        screen.paragraph(chart.equation, layout.equation, size, top=True)
    if layout.caption.h:
        screen.paragraph(chart.caption, layout.caption, size, theme.dim)
    for shape, place in layout.key:
        swatch, name = place.columns(size, None, gap=0.3 * size)
        _draw_swatch(screen, shape, swatch)
        screen.text(shape.name, name, size, align="left")
    return layout, names if chart.across.choice else []


def _lay_out(screen: Screen, box: Box, chart: Chart, spare: float) -> Layout:
    growth = min(box.w / 620, box.h / 560) ** 0.7
    size = round(min(_SMALLEST_TYPE * max(growth, 1), _LARGEST_TYPE))
    line, low, tall = 1.3 * size, box.h < _LOW_BOX, box.h > 1.15 * box.w
    title_width = box.w - 3.5 * size  # beside the button that turns to the next chart

    def lines_for(text: str) -> int:
        widths = screen.width_of(text, size) / box.w if text else 0
        return math.ceil(widths if widths <= 1 else widths + 0.2)  # lines break short

    rows = _key_rows(screen, [] if low and chart.needs_equation else chart.key, box, size)
    rows = rows[-1:] if low else rows[:_MOST_KEY_ROWS]  # the last shapes lie on top
    name_fits = low and screen.width_of(chart.across.name, size) <= box.w / 3
    name_among_ticks = name_fits or not has_long_name(chart.across)
    title_fits = screen.fits(chart.title, box._replace(w=title_width), size, "bold")
    lines = [
        0 if low else 1.3 if title_fits else 2.1,
        has_long_name(chart.up),
        None,
        1.05 * (chart.across.ticks != ()) + (not name_among_ticks),
        len(rows),
        # With the numbers at their longest, the field holds still while they change.
        0 if low and rows else lines_for(_NUMBER.sub("0.00", chart.equation)),
        min(lines_for(chart.caption), 2),
        tall * spare / line,
    ]
    if low or box.h - line * sum(filter(None, lines)) < _LEAST_FIELD:
        lines[-2] = 0  # the caption is missed least
    heights = (count and count * line for count in lines)
    title, _up, middle, _across, key, equation, caption, under = box.rows(*heights, gap=0)
    _ticks, room, beside = middle.columns(
        _gutter(screen, chart, size), None, 0 if tall else spare, gap=0
    )
    room, frame = room.at_least(20), chart.frame
    field = room.fitting(frame.width / frame.height) if chart.undistorted else room
    entries = [
        (shape, Box(x, key.y + number * line, width, line))
        for number, row in enumerate(rows)
        for shape, x, width in row
    ]
    return Layout(
        PlotArea(field, frame, size),
        round(room.w / room.h, 2),
        name_among_ticks,
        title._replace(w=title_width),
        entries,
        equation,
        caption,
        under if tall else beside,
    )


def _gutter(screen: Screen, chart: Chart, size: float) -> float:
    """The room for the ticks on the left. It holds still while their figures change."""
    frame, own = chart.frame, chart.up.ticks
    if own is not None:
        return max((screen.width_of(text, size) + 12 for _, text in own), default=0)
    far_out = abs(frame.top + frame.bottom) / 2 > 50 * frame.height
    return size * (3.9 if far_out or min(frame.width, frame.height) < 0.3 else 2.7)


def _key_rows(screen: Screen, key: list[Named], box: Box, size: float) -> list[_KeyRow]:
    """The entries of a key in rows across a box."""
    rows: list[_KeyRow] = []
    x = math.inf
    for shape in key:
        width = min(screen.width_of(shape.name, size) + 2.1 * size, box.w)
        if x + width > box.right:
            rows.append([])
            x = box.x
        rows[-1].append((shape, x, width))
        x += width
    return rows


def _draw_swatch(screen: Screen, shape: Named, box: Box) -> None:
    colour, (_x, y) = colour_of(screen.theme, shape.ink), box.centre
    match shape:
        case Area(_corners, ink, shade):
            screen.fill(box.inset(2, 5), colour_of(screen.theme, ink, shade + 0.1), 0)
        case Polyline():
            for piece in box.grid(1, 1 + shape.dashed, 6):
                screen.line((piece.x, y), (piece.right, y), colour, 4)
        case Markers():
            small = shape._replace(radius=4 if shape.symbol == "wrong" else 8, shade=1)
            draw_markers(screen, small, np.array([box.centre]), box.w / _SMALLEST_TYPE)
