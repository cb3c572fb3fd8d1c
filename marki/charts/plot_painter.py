"""Paints a chart on matplotlib's axes, in colours that suit white paper."""

import math
import textwrap
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from matplotlib.patches import FancyArrowPatch
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy

from marki.charts.shapes import (
    Annotation,
    Area,
    Arrow,
    Chart,
    Heatmap,
    Ink,
    Markers,
    Polyline,
    Shape,
)
from marki.report.plots import COLOURS, literal

_INKS = {
    "text": "#14171A",
    "dim": "#565C61",
    "positive": COLOURS[1],
    "negative": COLOURS[0],
    "good": COLOURS[2],
    "change": "#C4352A",
    "bus": "#8A5A2B",
}
_MARKERS = {"square": "s", "triangle": "^", "diamond": "D", "cross": "x", "plus": "+", "minus": "_"}
_SIGNED = LinearSegmentedColormap.from_list("signed", [COLOURS[0], "#F4F2EC", COLOURS[1]])
_SMALL = 8.5  # points: the size of the type in and under a chart
_UNDER_AXIS, _LINE = 3.8, 1.6  # in sizes of that type
_TYPED_WIDTH = 0.602  # of a typed letter, likewise
_LETTERS = 64  # in a line under a chart


def paint(axes: Axes, chart: Chart) -> None:
    """Draw a chart with its title and axes. Its equation, caption and key go underneath."""
    axes.set(xlim=chart.frame[:2], ylim=chart.frame[2:])
    for shape in chart.shapes:
        _paint(axes, shape)
    axes.set_title(literal(chart.title), fontweight="bold", fontsize="medium")
    axes.set_aspect(1 if chart.undistorted else "auto")
    for axis, wanted in (axes.xaxis, chart.across), (axes.yaxis, chart.up):
        axis.set_label_text(literal(wanted.name))
        if wanted.ticks is None:
            axis.set_major_locator(MaxNLocator(6, integer=wanted.whole, steps=[1, 2, 5]))
        else:
            axis.set_ticks([*dict(wanted.ticks)], [literal(text) for _, text in wanted.ticks])
    if chart.gridded:
        axes.grid(color="black", alpha=0.07)
    has_axes = chart.across.ticks != ()
    axes.tick_params(labelsize="small", color="darkgrey")
    axes.spines[:].set(color="darkgrey", visible=has_axes)
    handles, names = axes.get_legend_handles_labels()
    named = dict(zip(names, handles, strict=True))
    key = axes.legend(
        named.values(),
        named,
        title="\n".join(_foot_lines(chart)),
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        borderaxespad=_UNDER_AXIS * has_axes,
        ncols=_key_columns(chart),
        fontsize=_SMALL,
        frameon=False,
    )
    key.get_title().set(size=_SMALL, ma="center", linespacing=_LINE)
    for handle in key.get_lines():
        handle.set_markersize(7)


def foot_depth(chart: Chart) -> float:
    """The inches under its axes that a chart needs."""
    lines = len(_foot_lines(chart)) + math.ceil(len(chart.key) / _key_columns(chart))
    return _SMALL * (_UNDER_AXIS + _LINE * (lines + 1)) / 72


def _foot_lines(chart: Chart) -> list[str]:
    texts = chart.equation, chart.caption
    return [literal(line) for text in texts for line in textwrap.wrap(text, _LETTERS)]


def _key_columns(chart: Chart) -> int:
    return _LETTERS // (max((len(shape.name) for shape in chart.key), default=0) + 8) or 1


def _colour(ink: Ink, shade: float = 1) -> Any:
    code = COLOURS[ink % len(COLOURS)] if isinstance(ink, int) else _INKS[ink]
    return 1 + np.subtract(to_rgb(code), 1) * shade


def _paint(axes: Axes, shape: Shape) -> None:
    """One of a chart's pixels is half a point."""
    match shape:
        case Area(points, ink, shade, name):
            # An edge of the same colour closes the seams that viewers show between polygons.
            axes.fill(*points.T, color=_colour(ink, shade), lw=0.3, label=literal(name))
        case Polyline(points, ink, width, shade, dashed, name):
            style = "--" if dashed else "-"
            axes.plot(*points.T, style, c=_colour(ink, shade), lw=width / 2, label=literal(name))
        case Arrow(tail, tip, ink) if math.dist(tail, tip):
            arrow = FancyArrowPatch((tail[0], tail[1]), (tip[0], tip[1]), shrinkA=0, shrinkB=0)
            arrow.set(arrowstyle="-|>", mutation_scale=16, color=_colour(ink), lw=1.6, zorder=2)
            axes.add_patch(arrow)
        case Markers(points, ink, size, symbol, legend, hollow, shade, name):
            plot = partial(axes.plot, *points.T)
            if symbol == "badge":
                shoulder = offset_copy(
                    axes.transData, axes.get_figure(root=True), 0.45 * size, 0.45 * size, "points"
                )
                plot, size = partial(plot, transform=shoulder), 0.55 * size
            plot(
                _MARKERS.get(symbol, "o"),
                c=_colour(ink, shade),
                ms=0.85 * size if symbol in ("square", "diamond") else size,
                fillstyle="none" if hollow else "full",
                label=literal(name),
            )
            if legend:
                plot(_MARKERS[legend], c="white", ms=size / 2, mew=size / 10)
        case Heatmap(values, frame):
            axes.imshow(values, _SIGNED, vmin=-1, vmax=1, extent=frame, interpolation="none")
        case Annotation(point, text, ink, align, typed):
            label = axes.annotate(
                "\n".join(map(literal, text.split("\n"))), (point[0], point[1]), size=_SMALL
            )
            label.set(ha=align.replace("centre", "center"), va="center", color=_colour(ink))
            if typed:
                unit = 72 * axes.bbox.width / axes.figure.dpi / np.ptp(axes.get_xlim())
                label.set(family="monospace", size=unit / _TYPED_WIDTH)
