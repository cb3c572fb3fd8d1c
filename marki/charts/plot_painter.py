"""Paints a chart on matplotlib's axes, in colours that suit white paper."""

import math
import textwrap
from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis as MatplotlibAxis
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy

from marki.charts.shapes import (
    LARGE_MARKER,
    Annotation,
    Area,
    Arrow,
    Axis,
    Chart,
    Heatmap,
    Ink,
    Markers,
    Named,
    Place,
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
_MARKERS = {"square": "s", "disc": "o", "triangle": "^", "diamond": "D", "cross": "x", "ring": "o"}
_POINTS = 0.5  # in one of a chart's pixels
_SIGNED = LinearSegmentedColormap.from_list("signed", [COLOURS[0], "#F4F2EC", COLOURS[1]])
_SMALL = 8.5  # points: the size of the type in and under a chart
_UNDER_AXIS, _LINE = 3.8, 1.6  # in sizes of that type
_TYPED_WIDTH = 0.602  # of a typed letter, likewise
_LETTERS = 64  # in a line under a chart


def paint(axes: Axes, chart: Chart) -> None:
    """Draw a chart with its title and axes. Its equation, caption and key go underneath."""
    axes.set(xlim=chart.frame[:2], ylim=chart.frame[2:])
    handles: dict[str, Artist] = {}
    for shape in chart.shapes:
        for artist in _artists(axes, shape):
            artist.set_zorder(1)  # so that they lie in the order of painting
            if isinstance(shape, Named) and shape.name:
                artist.set_label(literal(shape.name))
                handles.setdefault(literal(shape.name), artist)
    axes.set_title(literal(chart.title), fontweight="bold", fontsize="medium")
    axes.set_aspect("equal" if chart.undistorted else "auto")
    _scale(axes.xaxis, chart.across)
    _scale(axes.yaxis, chart.up)
    if chart.gridded:
        axes.grid(color="black", alpha=0.07, lw=0.6)
    has_axes = chart.across.ticks != ()
    axes.spines[:].set(color=_colour("dim", 0.5), visible=has_axes)
    key = axes.legend(
        handles.values(),
        handles.keys(),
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
        handle.set_markersize(min(handle.get_markersize(), 7))


def foot_depth(chart: Chart) -> float:
    """The inches under its axes that a chart needs."""
    lines = len(_foot_lines(chart)) + math.ceil(len(chart.key) / _key_columns(chart))
    return _SMALL * (_UNDER_AXIS + _LINE * (lines + 1)) / 72


def _colour(ink: Ink, shade: float = 1) -> tuple[float, float, float]:
    code = COLOURS[ink % len(COLOURS)] if isinstance(ink, int) else _INKS[ink]
    red, green, blue = (1 + (part - 1) * shade for part in to_rgb(code))
    return red, green, blue


def _scale(axis: MatplotlibAxis, wanted: Axis) -> None:
    axis.set_label_text(literal(wanted.name))
    axis.set_tick_params(labelsize="small", color=_colour("dim", 0.5))
    if wanted.ticks is None:
        axis.set_major_locator(MaxNLocator(6, integer=wanted.whole, steps=[1, 2, 5, 10]))
    else:
        axis.set_ticks([at for at, _ in wanted.ticks], [literal(text) for _, text in wanted.ticks])


def _foot_lines(chart: Chart) -> list[str]:
    texts = chart.equation, chart.caption
    return [literal(line) for text in texts for line in textwrap.wrap(text, _LETTERS)]


def _key_columns(chart: Chart) -> int:
    return max(_LETTERS // (max((len(shape.name) for shape in chart.key), default=0) + 8), 1)


def _artists(axes: Axes, shape: Shape) -> Sequence[Artist]:
    """Paint a shape, and give what was painted, but for words, which lie on top of all else."""
    match shape:
        case Area(corners, ink, shade):
            # An edge of the same colour closes the seams that viewers show between polygons.
            return axes.fill(*corners.T, color=_colour(ink, shade), lw=0.3)
        case Polyline(points, ink, width, shade, dashed):
            style = "--" if dashed else "-"
            return axes.plot(*points.T, style, color=_colour(ink, shade), lw=_POINTS * width)
        case Arrow(tail, tip, ink) if math.dist(tail, tip):
            look = {
                "arrowstyle": "-|>",
                "color": _colour(ink),
                "lw": 1.6,
                "shrinkA": 0,
                "shrinkB": 0,
            }
            return [axes.annotate("", _pair(tip), _pair(tail), arrowprops=look, size=16)]
        case Markers():
            return _markers(axes, shape)
        case Heatmap(values, frame):
            return [
                axes.imshow(values, _SIGNED, vmin=-1, vmax=1, extent=frame, interpolation="none")
            ]
        case Annotation(point, text, ink, align, typed):
            label = axes.annotate(
                "\n".join(map(literal, text.split("\n"))), _pair(point), size=_SMALL
            )
            label.set(ha="center" if align == "centre" else align, va="center", color=_colour(ink))
            if typed:
                unit = 72 * axes.bbox.width / axes.figure.dpi / np.ptp(axes.get_xlim())
                label.set(family="monospace", size=unit / _TYPED_WIDTH)
    return []


def _pair(place: Place) -> tuple[float, float]:
    return place[0], place[1]


def _markers(axes: Axes, markers: Markers) -> Sequence[Artist]:
    plot = partial(axes.plot, *markers.points.T, ls="", color=_colour(markers.ink, markers.shade))
    symbol, size = markers.symbol, 2 * _POINTS * markers.radius
    if symbol == "wrong" and markers.radius >= LARGE_MARKER:
        figure = axes.get_figure(root=True)
        corner = offset_copy(axes.transData, figure, 0.45 * size, 0.45 * size, units="points")
        badge = partial(plot, transform=corner)
        return badge(marker="o", ms=0.55 * size) + badge(marker="x", ms=0.25 * size, color="white")
    if symbol == "wrong":
        return plot(marker="o", ms=1.75 * size, mfc="none", mew=size / 5)
    if symbol in ("square", "diamond"):
        size *= 0.85
    hollow = markers.hollow or symbol == "ring"
    artists = plot(marker=_MARKERS[symbol], ms=size, fillstyle="none" if hollow else "full")
    if markers.sign and not hollow:
        sign = "+" if markers.sign > 0 else "_"
        artists += plot(marker=sign, ms=0.5 * size, color="white", mew=size / 10)
    return artists
