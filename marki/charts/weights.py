"""The weights over time, side by side, and traced back to the sensors as pictures."""

import math

import numpy as np

from marki.charts.curves import axis_end, bar_outline, resting_between, tipped
from marki.charts.moment import Moment
from marki.charts.polygons import Frame
from marki.charts.shapes import Annotation, Area, Axis, Chart, Heatmap, Polyline, Shape
from marki.data.rows import Rows
from marki.exact.scaled import Floats
from marki.language import _
from marki.machine.faults import worn_wiring
from marki.report.names import unit_names
from marki.report.wording import knob_names
from marki.scenario.problem import Problem

_MOST_PICTURES = 12
_MOST_BARS = 256
_LEAST_STEPS = 8  # along the axis


def history(moment: Moment, aspect: float) -> Chart:
    """Each weight over time. Of more weights than can be told apart, only the present ones."""
    problem = moment.problem
    if problem.knobs > moment.detail.curves:
        return _bars(moment)
    steps: list[float] = [point.step for point in moment.waypoints]
    steps[-1] += moment.turned
    shapes: list[Shape] = []
    for knob, name in enumerate(knob_names(problem)):
        points = np.column_stack([steps, moment.path[:, knob]])
        if moment.every_turn_kept:
            points = resting_between(points)
        # Each is thinner than the one under it, or equal weights would hide one another.
        width = 7.5 - 5 * (knob + 1) / problem.knobs
        shapes += tipped(Polyline(points, knob, width, dashed=knob % 12 >= 6, name=name))
    frame = _frame(steps[0], axis_end(steps[0], steps[-1], _LEAST_STEPS), moment.path)
    return Chart(_("Weights over time"), frame, shapes, Axis(_("step"), whole=True), Axis("w"))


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
    problem = moment.problem
    shape, wiring = picture_shape(problem), worn_wiring(problem)
    assert shape
    units = moment.drawn.by_unit(moment.weights)[:_MOST_PICTURES, problem.rig.bias_entries :]
    several, tall = len(units) > 1, shape[0] / shape[1]
    pitch = tall + (0.3 if several else 0.06)
    frames = {
        across: Frame(-0.05, 1.1 * across - 0.05, -pitch * math.ceil(len(units) / across), 0.06)
        for across in range(1, len(units) + 1)
    }
    across = min(frames, key=lambda across: frames[across].widened(aspect).height)
    shapes: list[Shape] = []
    for place, (cells, name) in enumerate(zip(units, unit_names(problem), strict=False)):
        if wiring:  # a photocell has the weights of all the units that it is wired to
            votes = wiring.signs * cells[:, None]
            cells = np.bincount(wiring.cells.ravel(), votes.ravel(), wiring.side**2)
        values = np.resize(cells, shape)  # a feedback knob has no cell
        left, top = 1.1 * (place % across), -pitch * (place // across)
        strength = 0.8 * abs(values).max() or 1
        shapes.append(Heatmap(values / strength, Frame(left, left + 1, top - tall, top)))
        if several:
            shapes.append(Annotation((left + 0.5, top - tall - 0.14), name, "text"))
    return Chart(
        _("What each response unit looks for")
        if several
        else _("What the response unit looks for"),
        frames[across].widened(aspect),
        shapes,
        caption=_("Blue cells argue for high, and orange ones for low."),
        undistorted=True,
    )


def _bars(moment: Moment) -> Chart:
    """A bar for each knob, or for the highest and the lowest of each few."""
    weights = moment.weights
    starts = np.arange(0, len(weights), math.ceil(len(weights) / _MOST_BARS))
    edges = np.append(starts, len(weights)) - 0.5
    shapes: list[Shape] = [
        Area(bar_outline(edges, np.maximum.reduceat(weights, starts).clip(min=0)), "positive", 1),
        Area(bar_outline(edges, np.minimum.reduceat(weights, starts).clip(max=0)), "negative", 1),
        Polyline(np.outer(edges[[0, -1]], (1, 0)), "dim", 1.5),
    ]
    title = _("Weights at the end") if moment.finished else _("The weights now")
    frame = _frame(edges[0], edges[-1], weights)
    return Chart(title, frame, shapes, Axis(_("knob"), whole=True), Axis("w"))


def _frame(left: float, right: float, weights: Floats) -> Frame:
    reach = 1.06 * axis_end(0, abs(weights).max() or 1)
    return Frame(left, right, -reach, reach)
