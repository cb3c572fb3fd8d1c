"""Draws one chart in a box: its title, then its field and axes, its key, equation and caption."""

import math
import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from marki.charts.shapes import Area, Chart, Markers, Named, Polyline
from marki.panel.box import Box
from marki.panel.screen import Screen
from marki.panel.views.axes import draw_axes, has_long_name
from marki.panel.views.painter import UNIT_SQUARE, PlotArea, annotate, paint

_SMALLEST_TYPE, _LARGEST_TYPE = 22, 32
_LOW_BOX = 340  # below this height there is no room for a title or a caption
_LEAST_FIELD = 290  # the height that a field keeps at the cost of its caption
_MOST_KEY_ROWS = 2
_NUMBER = re.compile(r"[\d.]{1,5}(?=[· ]|$)")
_KeyRows = list[list[tuple[Named, float, float]]]  # each entry with its left edge and its width
# Where each kind of shape lies in its sample in a key
_SAMPLES = {Area: 0.8 * UNIT_SQUARE.corners, Polyline: [(-1, 0), (1, 0)], Markers: [(0, 0)]}

# The shape that each kind of chart's field had last. While it holds, a chart is made only once.
_aspects: dict[object, float] = {}


class Drawn(NamedTuple):
    """The places on a chart that may be touched. One that is left out has a box of no height."""

    field: PlotArea
    corner: Box  # beside the title
    tools: Box  # beside the field, or under everything in a tall box
    names: list[Box]  # of the axes, if other columns or knobs could take their place


def draw_chart(
    screen: Screen, box: Box, make: Callable[[float], Chart], kind: object, spare: float = 0
) -> Drawn:
    """Draw the chart that `make` gives for the shape of its field, with `spare` room for tools.

    `kind` is the same for charts that are likely to be laid out alike.
    """
    growth = max(min(box.w / 620, box.h / 560), 1) ** 0.7
    size, theme = round(min(_SMALLEST_TYPE * growth, _LARGEST_TYPE)), screen.theme
    for _attempt in range(2):
        chart = make(aspect := _aspects.get((kind, box), 1))
        key = _key_rows(screen, box, chart, size)
        top, room, foot, *key_lines, equation, caption, tools = _lay_out(
            screen, box, chart, size, len(key), spare
        )
        _aspects[kind, box] = round(room.w / room.h, 2)
        if _aspects[kind, box] == aspect:
            break
    if chart.undistorted:
        room = room.fitting(chart.frame.width / chart.frame.height)
    field = PlotArea(room, chart.frame)
    with screen.clipped(room):
        screen.fill(room, theme.well, 0)
        paint(screen, field, (shape for shape in chart.shapes if isinstance(shape, Area)))
    names = draw_axes(screen, field, chart.across, chart.up, size, foot, gridded=chart.gridded)
    with screen.clipped(room):
        paint(screen, field, (shape for shape in chart.shapes if not isinstance(shape, Area)))
    annotate(screen, field, chart.shapes, size)
    title, corner = top.columns(None, 3.5 * size, gap=0)
    if title.h:
        screen.paragraph(chart.title, title, 1.08 * size, face="bold")
    for text, place, ink in (
        (chart.equation, equation, theme.text),
        (chart.caption, caption, theme.dim),
    ):
        if place.h:
            screen.paragraph(text, place, size, ink, top=True)
    for row, line in zip(key, key_lines, strict=True):
        for shape, left, width in row:
            sample, name = Box(left, line.y, width, line.h).columns(size, None, gap=0.3 * size)
            screen.text(shape.name, name, size, align="left")
            if isinstance(shape, Markers):
                shape = shape._replace(radius=size / 2, shade=1)
            elif isinstance(shape, Polyline):
                shape = shape._replace(width=5)
            shape = shape._replace(points=np.array(_SAMPLES[type(shape)]))
            paint(screen, PlotArea(sample.fitting()), [shape])
    return Drawn(field, corner, tools, names if chart.across.choice else [])


def _lay_out(
    screen: Screen, box: Box, chart: Chart, size: float, key_rows: int, spare: float
) -> list[Box]:
    """The title, the field, its foot, each row of the key, the equation, the caption and tools."""
    line, low, tall = 1.3 * size, box.h < _LOW_BOX, box.h > 1.15 * box.w

    def lines_for(text: str) -> int:
        widths = screen.width_of(text, size) / box.w if text else 0
        return math.ceil(widths if widths <= 1 else widths + 0.2)  # lines break short

    name_fits = low and screen.width_of(chart.across.name, size) <= box.w / 3
    title_fits = screen.fits(chart.title, box.inset(1.75 * size), size, "bold")
    lines = [
        0 if low else 1.3 if title_fits else 2.1,
        has_long_name(chart.up),
        None,
        1.05 * (chart.across.ticks != ()) + (has_long_name(chart.across) and not name_fits),
        *[1] * key_rows,
        # With the numbers at their longest, the field holds still while they change.
        0 if low and key_rows else lines_for(_NUMBER.sub("0.00", chart.equation)),
        min(lines_for(chart.caption), 2),
        tall * spare / line,
    ]
    if low or box.h - line * sum(filter(None, lines)) < _LEAST_FIELD:
        lines[-2] = 0  # the caption is missed least
    top, _up, middle, *rest, under = box.rows(*(n and n * line for n in lines), gap=0)

    # The room for the figures on the left holds still while they change.
    frame, own_ticks = chart.frame, chart.up.ticks
    many_digits = abs(frame.top) > 50 * frame.height or min(frame.width, frame.height) < 0.3
    gutter = size * (3.9 if many_digits else 2.7)
    if own_ticks is not None:
        gutter = max((screen.width_of(text, size) + 12 for _, text in own_ticks), default=0)
    _ticks, room, beside = middle.columns(gutter, None, 0 if tall else spare, gap=0)
    return [top, room.at_least(20), *rest, under if tall else beside]


def _key_rows(screen: Screen, box: Box, chart: Chart, size: float) -> _KeyRows:
    """The rows of the key that there is room for."""
    rows: _KeyRows = []
    left = math.inf
    for shape in chart.key:
        width = min(screen.width_of(shape.name, size) + 2.1 * size, box.w)
        if left + width > box.right:
            rows.append([])
            left = box.x
        rows[-1].append((shape, left, width))
        left += width
    if box.h < _LOW_BOX:  # the last shapes lie on top
        return [] if chart.needs_equation else rows[-1:]
    return rows[:_MOST_KEY_ROWS]
