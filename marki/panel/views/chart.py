"""Draws one chart in a box: its field and axes, and its title, key, equation and caption."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from marki.charts.shapes import Area, Chart, Markers, Polyline
from marki.panel.box import Box
from marki.panel.screen import Screen
from marki.panel.views.axes import ChartAxes, draw_grid, write_names, write_ticks
from marki.panel.views.chart_layout import SMALLEST_TYPE, ChartLayout, lay_out, terms_of, title_room
from marki.panel.views.painter import PlotArea, colour_of, draw_markers


class DrawnChart(NamedTuple):
    """A chart as it was drawn, with the boxes of its axes' names."""

    chart: Chart
    layout: ChartLayout
    field: PlotArea
    across_name: Box
    up_name: Box


@dataclass
class _Guess:
    """The shape that a field had last time. While it holds, a chart is made once and not twice."""

    aspect: float = 1


def draw_chart(
    screen: Screen, box: Box, make: Callable[[float], Chart], kind: object, *, spare: float = 0
) -> DrawnChart:
    """Draw the chart that `make` gives for the shape of its field, with `spare` room for tools.

    `kind` is the same for charts that are likely to be laid out alike.
    """
    guess = _guess_for(kind, box, spare)
    chart = make(guess.aspect)
    layout = lay_out(screen, box, chart, spare)
    if (aspect := round(layout.room.w / layout.room.h, 2)) != guess.aspect:
        guess.aspect = aspect
        chart = make(aspect)
        layout = lay_out(screen, box, chart, spare)
    frame = chart.frame
    room = layout.room.fitting(frame.width / frame.height) if chart.undistorted else layout.room
    axes = ChartAxes(
        room,
        frame,
        chart.across,
        chart.up,
        undistorted=chart.undistorted,
        size=layout.size,
        name_among_ticks=layout.name_among_ticks,
    )
    field = PlotArea(screen, room, frame, layout.size)
    grounds = list(takewhile(lambda shape: isinstance(shape, Area), chart.shapes))
    with screen.clipped(room):
        screen.fill(room, screen.theme.well, 0)
        for shape in grounds:
            field.paint(shape)
        if chart.gridded:
            draw_grid(screen, axes)
        for shape in chart.shapes[len(grounds) :]:
            field.paint(shape)
    names = write_names(screen, axes)
    field.write_labels()
    write_ticks(screen, axes, names, left=box.x)
    _words(screen, chart, layout)
    return DrawnChart(chart, layout, field, *names)


@lru_cache(30)
def _guess_for(*_chart_and_place: object) -> _Guess:
    return _Guess()


def _words(screen: Screen, chart: Chart, layout: ChartLayout) -> None:
    theme, size = screen.theme, layout.size
    if not layout.low:
        screen.paragraph(chart.title, title_room(layout.title, size), 1.08 * size, face="bold")
    for terms, line in layout.equation:
        screen.text("".join(terms_of(chart.equation)[terms]).strip(), line, size)
    if layout.caption.h:
        screen.paragraph(chart.caption, layout.caption, size, theme.dim)
    for row, line in layout.key:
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
            draw_markers(screen, small, np.array([box.centre]), box.w / SMALLEST_TYPE)
