"""Paints a chart on matplotlib's axes, in colours that suit white paper."""

import math
import textwrap

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis as MatplotlibAxis
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from matplotlib.patheffects import withStroke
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
_UNDER_AXIS, _LINE = 38, 13.5  # points
_LETTERS = 64  # in a line under a chart


def paint(axes: Axes, chart: Chart) -> None:
    """Draw a chart with its title and axes. Its equation, caption and key go underneath."""
    handles: dict[str, Artist] = {}
    for order, shape in enumerate(chart.shapes):
        for artist in _artists(axes, shape):
            artist.set_zorder(3 if isinstance(shape, Annotation) else 1 + order / len(chart.shapes))
            if isinstance(shape, Area | Polyline | Markers) and shape.name:
                handles.setdefault(literal(shape.name), artist)
                artist.set_label(literal(shape.name))
    axes.set_title(literal(chart.title), loc="center", fontweight="bold", fontsize="medium")
    axes.set(xlim=chart.frame[:2], ylim=chart.frame[2:])
    axes.set_aspect("equal" if chart.undistorted else "auto")
    _scale(axes.xaxis, chart.across)
    _scale(axes.yaxis, chart.up)
    if chart.gridded:
        axes.set_axisbelow(False)
        axes.grid(color="black", alpha=0.07, lw=0.6)
    for spine in axes.spines.values():
        spine.set(color=_colour("dim", 0.5), visible=chart.across.ticks != ())
    _foot(axes, chart, handles)


def foot_depth(chart: Chart) -> float:
    """The inches under its axes that a chart needs."""
    lines = len(_foot_lines(chart)) + math.ceil(len(chart.key) / _key_columns(chart))
    return (_UNDER_AXIS + _LINE * (lines + 0.5)) / 72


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


def _foot_lines(chart: Chart) -> list[tuple[str, Ink]]:
    lines: list[tuple[str, Ink]] = [(chart.equation, "text")] if chart.equation else []
    return lines + [(line, "dim") for line in textwrap.wrap(chart.caption, _LETTERS)]


def _key_columns(chart: Chart) -> int:
    return max(_LETTERS // (max((len(shape.name) for shape in chart.key), default=0) + 5), 1)


def _foot(axes: Axes, chart: Chart, handles: dict[str, Artist]) -> None:
    drop = _UNDER_AXIS if chart.across.ticks != () else _LINE
    for text, ink in _foot_lines(chart):
        line = axes.annotate(literal(text), (0.5, 0), (0, -drop), "axes fraction", "offset points")
        line.set(ha="center", va="top", color=_colour(ink))
        line.set_fontsize(8.5 * min(1.1 * _LETTERS / len(text), 1))
        drop += _LINE
    if handles:
        below = offset_copy(axes.transAxes, axes.get_figure(root=True), y=6 - drop, units="points")
        key = axes.legend(
            handles.values(),
            handles.keys(),
            loc="upper center",
            bbox_to_anchor=(0.5, 0),
            bbox_transform=below,
            ncols=_key_columns(chart),
            fontsize="small",
            frameon=False,
            columnspacing=1.2,
            handletextpad=0.5,
            handlelength=1.6,
        )
        for handle in key.get_lines():
            handle.set_markersize(min(handle.get_markersize(), 7))


def _artists(axes: Axes, shape: Shape) -> list[Artist]:
    match shape:
        case Area(corners, ink, shade):
            # An edge of the same colour closes the seams that viewers show between polygons.
            return [*axes.fill(*corners.T, color=_colour(ink, shade), lw=0.3)]
        case Polyline(points, ink, width, shade, dashed):
            style = "--" if dashed else "-"
            return [*axes.plot(*points.T, style, color=_colour(ink, shade), lw=_POINTS * width)]
        case Arrow():
            return _arrow(axes, shape)
        case Markers():
            return _markers(axes, shape)
        case Annotation(point, text, ink, align):
            label = axes.annotate("\n".join(map(literal, text.split("\n"))), point)
            label.set(ha="center" if align == "centre" else align, va="center", color=_colour(ink))
            label.set(fontsize="small", in_layout=False)
            return [label]
        case Heatmap(values, frame):
            return [
                axes.imshow(values, _SIGNED, vmin=-1, vmax=1, extent=frame, interpolation="none")
            ]


def _arrow(axes: Axes, arrow: Arrow) -> list[Artist]:
    if arrow.tail == arrow.tip:
        return []
    colour = _colour(arrow.ink)
    style = {"arrowstyle": "-|>", "color": colour, "lw": 1.6, "shrinkA": 0, "shrinkB": 0}
    artists: list[Artist] = [axes.annotate("", arrow.tip, arrow.tail, arrowprops=style, size=16)]
    if arrow.label:
        (x0, y0), (x1, y1) = arrow.tail, arrow.tip
        angle = math.atan2(y1 - y0, x1 - x0)
        label = axes.annotate(
            arrow.label,
            ((x0 + x1) / 2, (y0 + y1) / 2),
            (-10 * arrow.side * math.sin(angle), 10 * arrow.side * math.cos(angle)),
            textcoords="offset points",
            ha="center",
            va="center",
            color=colour,
            fontweight="bold",
        )
        label.set_path_effects([withStroke(linewidth=2, foreground="white")])
        artists.append(label)
    return artists


def _markers(axes: Axes, markers: Markers) -> list[Artist]:
    x, y = np.transpose(markers.points)
    colour, size = _colour(markers.ink, markers.shade), 2 * _POINTS * markers.radius
    if markers.symbol == "wrong" and markers.radius >= LARGE_MARKER:
        shift, figure = 0.45 * size, axes.get_figure(root=True)
        corner = offset_copy(axes.transData, figure, shift, shift, units="points")
        return [
            *axes.plot(x, y, "o", ms=0.55 * size, color=colour, transform=corner),
            *axes.plot(x, y, "x", ms=0.25 * size, color="white", transform=corner),
        ]
    if markers.symbol == "wrong":
        return [*axes.plot(x, y, "o", ms=1.75 * size, mec=colour, mfc="none", mew=size / 5)]
    hollow = markers.hollow or markers.symbol == "ring"
    if markers.symbol in ("square", "diamond"):
        size *= 0.85
    face = "none" if hollow else colour
    width = 1.6 if markers.symbol == "cross" else 0.9
    marker = _MARKERS[markers.symbol]
    artists: list[Artist] = [*axes.plot(x, y, marker, ms=size, mec=colour, mfc=face, mew=width)]
    if markers.sign and not hollow:
        sign = "+" if markers.sign > 0 else "_"
        artists += axes.plot(x, y, sign, ms=0.5 * size, color="white", mew=size / 10)
    return artists
