"""The weights over time, side by side, and traced back to the sensors as pictures."""

import math

import numpy as np

from marki.charts.curves import axis_end, bar_outline, resting_between, tipped
from marki.charts.moment import Moment
from marki.charts.polygons import Frame
from marki.charts.shapes import NO_AXIS, Annotation, Area, Axis, Chart, Heatmap, Polyline, Shape
from marki.data.rows import Rows
from marki.exact.scaled import Floats, Scaled
from marki.language import _
from marki.machine.faults import worn_wiring
from marki.report.names import unit_names
from marki.report.wording import knob_names
from marki.scenario.problem import Problem
from marki.scenario.rigs.wiring import Wiring

_MOST_PICTURES = 12
_MOST_BARS = 256
_LEAST_STEPS = 8  # along the axis


def history(moment: Moment, aspect: float) -> Chart:
    """Each weight over time. Of more weights than can be told apart, only the present ones."""
    problem = moment.problem
    if problem.knobs > moment.detail.curves:
        return _bars(moment)
    steps = np.array([point.step for point in moment.waypoints], float)
    steps[-1] += moment.turned
    weights = moment.path
    if moment.every_turn_kept:
        steps, weights = resting_between(steps, weights)
    reach = _reach(weights)
    frame = Frame(steps[0], axis_end(steps[0], steps[-1], _LEAST_STEPS), -reach, reach)
    shapes: list[Shape] = []
    for knob, name in enumerate(knob_names(problem)):
        # Each is thinner than the one under it, or equal weights would hide one another.
        width = 2.5 + 5 * (1 - (knob + 1) / problem.knobs)
        points = np.column_stack([steps, weights[:, knob]])
        shapes += tipped(Polyline(points, knob, width, dashed=knob // 6 % 2 == 1, name=name))
    return Chart(_("Weights over time"), frame, Axis(_("step"), whole=True), Axis("w"), shapes)


def sensor_grid(rows: Rows) -> tuple[int, int] | None:
    """The rows and columns of records that are pictures, or that have 9, 16, 25, … columns."""
    if rows.columns != rows.width:  # words with an input each make a square only by chance
        return None
    side = math.isqrt(rows.width)
    return rows.shape or ((side, side) if side > 2 and side * side == rows.width else None)


def picture_shape(problem: Problem) -> tuple[int, int] | None:
    """The rows and columns of the picture that the weights trace back to, if there is one."""
    rig = problem.rig
    if rig.wiring:
        return rig.wiring.side, rig.wiring.side
    return sensor_grid(problem.records.rows) if rig.weighs_columns else None


def pictures(moment: Moment, aspect: float) -> Chart:
    """Each response unit's weights, traced back to the sensors."""
    problem, scorer = moment.problem, moment.drawn.scorer
    shape, wiring = picture_shape(problem), worn_wiring(problem)
    assert shape
    units = scorer.weight_matrix(Scaled(moment.weights)).counts.T[:_MOST_PICTURES]
    tall = shape[0] / shape[1]
    pitch = tall + (0.3 if problem.units > 1 else 0.06)
    across = max(
        range(1, len(units) + 1),
        key=lambda n: min(aspect / (1.1 * n), 1 / (pitch * math.ceil(len(units) / n))),
    )
    shapes: list[Shape] = []
    for place, (weights, name) in enumerate(zip(units, unit_names(problem), strict=False)):
        cells = _traced_back(wiring, weights) if wiring else weights[problem.rig.bias_entries :]
        values = cells[: math.prod(shape)].reshape(shape)  # a feedback knob has no cell
        left, top = 1.1 * (place % across), -pitch * (place // across)
        strength = 0.8 * abs(values).max() or 1
        shapes.append(Heatmap(values / strength, Frame(left, left + 1, top - tall, top)))
        if problem.units > 1:
            shapes.append(Annotation((left + 0.5, top - tall - 0.14), name, "text"))
    frame = Frame(-0.05, 1.1 * across - 0.05, -pitch * math.ceil(len(units) / across), 0.06)
    title = _("What the response unit looks for")
    if problem.units > 1:
        title = _("What each response unit looks for")
    caption = _("Blue cells argue for high, and orange ones for low.")
    return Chart(
        title, frame.widened(aspect), NO_AXIS, NO_AXIS, shapes, caption=caption, undistorted=True
    )


def _bars(moment: Moment) -> Chart:
    """A bar for each knob, or for the highest and the lowest of each few."""
    weights = moment.weights
    starts = np.arange(0, len(weights), math.ceil(len(weights) / _MOST_BARS))
    edges = np.append(starts, len(weights)) - 0.5
    highs = np.maximum.reduceat(weights, starts).clip(min=0)
    lows = np.minimum.reduceat(weights, starts).clip(max=0)
    shapes: list[Shape] = [
        Area(bar_outline(edges, highs), "positive", 1),
        Area(bar_outline(edges, lows), "negative", 1),
        Polyline(np.array([(edges[0], 0), (edges[-1], 0)]), "dim", 1.5),
    ]
    reach = _reach(weights)
    frame = Frame(edges[0], edges[-1], -reach, reach)
    title = _("Weights at the end") if moment.finished else _("The weights now")
    return Chart(title, frame, Axis(_("knob"), whole=True), Axis("w"), shapes)


def _reach(weights: Floats) -> float:
    return 1.06 * axis_end(0, float(abs(weights).max()) or 1, 0)


def _traced_back(wiring: Wiring, weights: Floats) -> Floats:
    """Each photocell's share in a response unit: the weights of the units that it is wired to."""
    votes = (wiring.signs * weights[-len(wiring.signs) :, None]).ravel()
    return np.bincount(wiring.cells.ravel(), votes, wiring.side**2).astype(float)
