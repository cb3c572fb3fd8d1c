"""Hidden space: where the fixed units put the records, and the straight line that parts them."""

from collections import Counter
from functools import lru_cache

import numpy as np

from marki.charts.boundary import by_readout, equation, line_before, shaded_regions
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
    moment, name = by_readout(moment)
    if len(moment.problem.rig.hidden or ()) == 2:
        return _two_units(moment, name, aspect)
    return _edge_on(moment, name)


def _two_sides(moment: Moment, planes: Floats, frame: Frame, name: str) -> list[Shape]:
    """The regions on either side of a straight boundary, and its line."""
    regions = straight_regions(moment.problem, planes, frame)
    lines = (Polyline(edge, "text", 4, name=name) for edge in regions.edges)
    return [*shaded_regions(moment, regions), *lines]


def _two_units(moment: Moment, name: str, aspect: float) -> Chart:
    unit = moment.problem.unit
    frame = Frame.around(np.array([(unit.low, unit.low), (1, 1)], float), 0.5).widened(aspect)
    scorer, to_x = moment.drawn.scorer, np.eye(3)[:, 1:]
    planes = sum_planes(scorer, to_x, moment.weights)
    shapes = _two_sides(moment, planes, frame, name)
    if moment.before is not None:
        shapes += line_before(sum_planes(scorer, to_x, moment.before)[0], frame)
    shapes += record_markers(moment, lambda sample: _fanned(sample, 1 - unit.low))
    levels = (unit.low, level(unit, -1)), (1, level(unit, 1))
    return Chart(
        _("Hidden space"),
        frame,
        Axis("h₁", levels),
        Axis("h₂", levels),
        shapes,
        equation=equation(moment, planes[0], ["h₁", "h₂"]),
        caption=_("The units move the points. Can a line part them?"),
        undistorted=True,
    )


@lru_cache(4)
def _fanned(sample: Sample, gap: float) -> Floats:
    """The two units' outputs, with records that share a corner fanned out a little round it."""
    points, seen, ranks = sample.x[:, -2:], Counter[tuple[float, ...]](), []
    for corner in map(tuple, points.tolist()):
        ranks.append(seen[corner])
        seen[corner] += 1
    radii = gap * min(0.085, 0.17 / max(*ranks, 1) ** 0.5) * np.sqrt(ranks)
    angles = _GOLDEN_ANGLE * np.array(ranks) - 1.6
    return np.asarray(points + radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)]))


def _edge_on(moment: Moment, name: str) -> Chart:
    problem, drawn = moment.problem, moment.drawn
    threshold, widest = edge_of(problem.unit)[0], _widest_direction(drawn)

    def places(sample: Sample) -> Floats:
        return np.column_stack([sample.signals @ moment.weights, sample.signals @ widest])

    points = np.vstack([places(sample) for sample in (drawn, moment.drawn_tests) if sample])
    reach = 1.1 * axis_end(0, float(abs(points[:, 0] - threshold).max()) or 1, 0)
    frame = Frame(threshold - reach, threshold + reach, *Frame.around(points, 0.15)[2:])
    shapes = _two_sides(moment, np.array([[-threshold, 1, 0]]), frame, name)
    shapes += record_markers(moment, places)
    units = problem.rig.x_width - problem.rig.bias_entries
    note = _("Behind {number:,} units the boundary is flat.").format(number=units)
    return Chart(
        _("Hidden space, seen edge on"),
        frame,
        Axis(_("sum w·x")),
        Axis(_("how the records differ most")),
        shapes,
        caption=caption(moment, note, in_own_units=False),
    )


@lru_cache(2)
def _widest_direction(sample: Sample) -> Floats:
    """The first principal component of the signals within each class, by power iteration."""
    centred = sample.signals.copy()
    for number in np.unique(sample.classes):
        centred[sample.classes == number] -= centred[sample.classes == number].mean(axis=0)
    if not centred.any():
        centred = sample.signals
    direction = centred[np.einsum("ri,ri->r", centred, centred).argmax()]
    for _round in range(_POWER_STEPS):
        direction = centred.T @ (centred @ direction)
        direction /= np.linalg.norm(direction) or 1
    return np.asarray(direction)
