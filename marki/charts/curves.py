"""What the charts of a quantity over time share."""

import math

import numpy as np

from marki.charts.polygons import round_step
from marki.charts.shapes import Markers, Polyline, Shape, Symbol
from marki.exact.scaled import Floats


def tipped(curve: Polyline, symbol: Symbol = "disc") -> list[Shape]:
    """A curve, and a marker where it has got to."""
    return [curve, Markers(curve.points[-1:], curve.ink, curve.width + 3, symbol)]


def resting_between(points: Floats, ramp: float = 1) -> Floats:
    """A curve of (time, value), with points added so that it stays level between changes.

    Each change then takes only the `ramp` of time before its end.
    """
    times, doubled = points[:, 0], points.repeat(2, axis=0)[:-1]
    doubled[1::2, 0] = np.maximum(np.ceil(times[1:] / ramp - 1e-6) * ramp - ramp, times[:-1])
    return doubled


def axis_end(first: float, last: float, least: float = 0) -> float:
    """Where an axis ends that must reach `last`, and be `least` long.

    The end moves in round steps, so that a growing curve is seldom rescaled.
    """
    span = max(last - first, least)
    stretch = round_step(span / 4)
    return first + 1.02 * math.ceil(span / stretch) * stretch


def bar_outline(edges: Floats, heights: Floats) -> Floats:
    """One polygon for bars that stand side by side on 0, between these edges."""
    return np.column_stack([edges.repeat(2), np.pad(heights.repeat(2), 1)])
