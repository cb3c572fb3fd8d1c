"""Hidden space: where the fixed units put the records, and the straight line that parts them."""

from functools import lru_cache

import numpy as np

from marki.charts.boundary import equation, line_before, shaded_regions
from marki.charts.curves import axis_end
from marki.charts.markers import caption, record_markers
from marki.charts.moment import Moment
from marki.charts.polygons import Frame
from marki.charts.regions import edge_of, straight_regions, sum_planes
from marki.charts.sample import Sample
from marki.charts.shapes import Axis, Chart, Polyline, Shape
from marki.exact.scaled import Floats
from marki.language import _
from marki.report.wording import level

_GOLDEN_ANGLE = 2.39996
_POWER_STEPS = 30


def hidden_space(moment: Moment, aspect: float) -> Chart:
    """The plane of two hidden units. With more units, each record's sum lies along one axis."""
    moment, name = moment.by_readout()
    if len(moment.problem.rig.hidden or ()) != 2:
        return _edge_on(moment, name)
    unit, to_x = moment.problem.unit, np.eye(3, 2, -1)
    frame = Frame.around(np.array([(unit.low, unit.low), (1, 1)]), 0.5).widened(aspect)
    planes = sum_planes(moment.drawn, to_x, moment.weights)
    shapes = _two_sides(moment, planes, frame, name)
    if moment.before is not None:
        shapes += line_before(sum_planes(moment.drawn, to_x, moment.before), frame)
    shapes += record_markers(moment, _fanned)
    levels = (unit.low, level(unit, -1)), (1, level(unit, 1))
    return Chart(
        _("Hidden space"),
        frame,
        shapes,
        Axis("h₁", levels),
        Axis("h₂", levels),
        equation(moment, planes[0], ["h₁", "h₂"]),
        _("The units move the points. Can a line part them?"),
        undistorted=True,
    )


def _two_sides(moment: Moment, planes: Floats, frame: Frame, name: str) -> list[Shape]:
    """The regions on either side of a straight boundary, and its line."""
    regions = straight_regions(moment.problem, planes, frame)
    lines = (Polyline(edge, "text", 4, name=name) for edge in regions.edges)
    return [*shaded_regions(moment, regions), *lines]


@lru_cache(4)
def _fanned(sample: Sample) -> Floats:
    """The two units' outputs, with records that share a corner fanned out a little round it."""
    points = sample.x[:, -2:]
    corners = points @ (1, 2)
    ranks = np.tril(corners[:, None] == corners, -1).sum(axis=1)
    radii = (1 - sample.problem.unit.low) * 0.17 * np.sqrt(ranks / ranks.max(initial=4))
    angles = _GOLDEN_ANGLE * ranks - 1.6
    return np.asarray(points + np.column_stack([radii * np.cos(angles), radii * np.sin(angles)]))


def _edge_on(moment: Moment, name: str) -> Chart:
    problem = moment.problem
    threshold = edge_of(problem)[0]
    directions = np.column_stack([moment.weights, _widest_direction(moment.drawn)])

    def places(sample: Sample) -> Floats:
        return np.asarray(sample.signals @ directions)

    points = np.vstack([*map(places, moment.drawn_with_tests)])
    reach = 1.1 * axis_end(0, abs(points[:, 0] - threshold).max() or 1)
    frame = Frame(threshold - reach, threshold + reach, *Frame.around(points, 0.15)[2:])
    shapes = _two_sides(moment, np.array([[-threshold, 1, 0]]), frame, name)
    shapes += record_markers(moment, places)
    units = problem.rig.x_width - problem.rig.bias_entries
    note = _("Behind {number:,} units the boundary is flat.").format(number=units)
    return Chart(
        _("Hidden space, seen edge on"),
        frame,
        shapes,
        Axis(_("sum w·x")),
        Axis(_("how the records differ most")),
        caption=caption(moment, note, in_own_units=False),
    )


@lru_cache(2)
def _widest_direction(sample: Sample) -> Floats:
    """The first principal component of the signals within each class, by power iteration."""
    centred = sample.signals.copy()
    for number in set(sample.classes):
        own = sample.classes == number
        centred[own] -= centred[own].mean(axis=0)
    direction: Floats = np.cos(np.arange(centred.shape[1]))  # any start will do
    for _step in range(_POWER_STEPS):
        direction = direction + centred @ direction @ centred
        direction /= np.linalg.norm(direction)
    return direction
