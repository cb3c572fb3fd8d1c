"""Where a machine gives each answer, in the plane of two of its inputs.

Straight boundaries cut the plane into polygons, and so do a few hidden units. Any other boundary
is traced on a grid.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from marki.charts import polygons
from marki.charts.moment import Detail
from marki.charts.polygons import Frame, Point
from marki.charts.sample import Sample, class_signs
from marki.exact.scaled import Floats, Scaled
from marki.results.readout import Classifier
from marki.results.scoring import Scorer
from marki.scenario.problem import Problem

_MOST_EXACT_UNITS = 8  # hidden units whose pieces of the plane are worked out one by one
_LEAST_SIDE = 24  # of a grid
_HAIR = 1e-300  # decides only a sum that is a tie all over the plane

Coloured = list[tuple[int | None, Floats]]  # polygons with their classes; None where none is named


class Regions(NamedTuple):
    """Each class's number with a polygon, to be painted in this order, and the lines between."""

    areas: Coloured
    edges: list[Floats]


@lru_cache(4)
def _values_map(sample: Sample, inputs: tuple[int, ...]) -> Floats:
    """The matrix that takes (1, these inputs' values) to a whole record, in the user's units.

    Each other input follows them by its least-squares fit. So the plane that is drawn passes
    through the thick of the records, where one that held the others still might miss them all.
    """
    means = sample.values.mean(axis=0)
    centred = sample.values - means
    slopes = np.linalg.lstsq(centred[:, inputs], centred)[0]
    slopes[:, inputs] = np.eye(len(inputs))
    return np.vstack([means - means.take(inputs) @ slopes, slopes])


def _levels_map(sample: Sample, inputs: tuple[int, ...]) -> Floats:
    """The matrix that takes (1, these inputs' values) to the level of each input's sensor."""
    to_levels = _values_map(sample, inputs).copy()
    if ranges := sample.problem.ranges:
        to_levels[0] -= ranges.middles
        to_levels *= ranges.gains
    return to_levels


def edge_of(problem: Problem) -> tuple[float, float]:
    """The sum at which the answer changes, and how far to either side of it none is given."""
    unit, band = problem.unit, float(problem.unit.band)
    return float(unit.threshold - unit.tie_sign * unit.band), 0 if unit.tie_sign else band


def sum_planes(sample: Sample, to_x: Floats, weights: Floats) -> Floats:
    """Response units × (constant, slopes): each sum less its `edge_of`, as a half plane.

    `to_x` takes (1, the coordinates) to the entries of x after the bias input.
    """
    problem, w = sample.problem, sample.by_unit(weights)
    planes = w[:, problem.rig.bias_entries :] @ to_x.T
    planes[:, 0] += w[:, 0] * problem.rig.bias_input - edge_of(problem)[0]
    return planes


def input_planes(sample: Sample, inputs: tuple[int, ...], weights: Floats) -> Floats:
    """`sum_planes` over some inputs, for a rig whose knobs weigh the inputs themselves."""
    return sum_planes(sample, _levels_map(sample, inputs), weights)


def straight_areas(problem: Problem, planes: Floats, polygon: Floats) -> Coloured:
    """The parts of a convex polygon that each class has, where the sums are these half planes."""
    constant = np.eye(planes.shape[1])[0]
    conditions = _conditions(problem, planes, constant, _HAIR * constant)
    parts = (polygons.common_part(halves, polygon) for halves in conditions)
    return [(number, part) for number, part in enumerate(parts) if len(part) > 2]


def straight_regions(problem: Problem, planes: Floats, frame: Frame) -> Regions:
    """The regions of response units whose sums are these half planes."""
    areas = straight_areas(problem, planes, frame.corners)
    if problem.classes.scheme == "each":
        return Regions(areas, _borders(areas, frame))
    band = edge_of(problem)[1]
    edges = np.vstack([planes + np.array([by, 0, 0]) for by in {-band, band}])
    return Regions(areas, polygons.crossings(edges, frame))


@dataclass(eq=False)
class InputPlane:
    """A frame in the plane of two inputs, which the others follow as they do in a sample.

    It keeps what the fixed units make of the plane, so that any weights are quick to draw.
    """

    sample: Sample
    inputs: tuple[int, int]
    frame: Frame
    detail: Detail

    @cached_property
    def unit_planes(self) -> Floats:
        """The half plane in which each hidden unit is high. Of very many, there are none."""
        hidden = self.sample.problem.rig.hidden
        if not hidden or len(hidden) > _MOST_EXACT_UNITS:
            return np.zeros((0, 3))
        weights = hidden.weights.floats()
        planes = weights[:, 1:] @ _levels_map(self.sample, self.inputs).T
        planes[:, 0] += weights[:, 0]
        return planes

    def regions(self, weights: Floats) -> Regions:
        """Where these weights give each answer."""
        sample, problem = self.sample, self.sample.problem
        if problem.rig.weighs_columns and not problem.saturates:  # there a line would bend
            return straight_regions(problem, input_planes(sample, self.inputs, weights), self.frame)
        sums = sample.by_unit(weights) @ self._x.T - edge_of(problem)[0]
        leads = _leads(problem, sums, 1, 1e-12 * abs(weights).sum() + _HAIR)
        if not self._pieces:
            return self._traced(self._grid(), leads)
        numbers = [int(lead.argmax()) if lead.max() > 0 else None for lead in leads.T]
        areas = list(zip(numbers, self._pieces, strict=True))
        return Regions(areas, _borders(areas, self.frame))

    def by_vote(self, readout: Classifier) -> Regions:
        """Where a voted read-out gives each answer."""
        grid = self._grid(len(readout.committee.votes) // 20)
        tally = readout.tally(self._scorer_at(grid)).T  # votes are whole, and have no band
        return self._traced(grid, _leads(readout.problem, tally, 0, 0.5))

    @cached_property
    def _pieces(self) -> list[Floats]:
        """The polygons in each of which x is the same all over, if there are such."""
        exact = len(self.unit_planes) and not self.sample.problem.saturates
        return polygons.pieces(self.unit_planes, self.frame) if exact else []

    @cached_property
    def _x(self) -> Floats:
        """x in each of the pieces, or else at each point of the grid."""
        middles = [piece.mean(axis=0) for piece in self._pieces]
        return self._scorer_at(np.array(middles or self._grid())).x.floats()

    def _grid(self, least_work: int = 0) -> Floats:
        """As fine a grid as can be afforded, if each point takes at least so much work."""
        work = max(self.sample.x.shape[1], self.sample.values.shape[1], least_work)
        side = math.isqrt(self.detail.grid_cells // work)
        return self.frame.grid(min(max(side, _LEAST_SIDE), self.detail.grid_side))

    def _scorer_at(self, points: Floats) -> Scorer:
        sample, to_values = self.sample, _values_map(self.sample, self.inputs)
        values = Scaled(to_values[0] + points @ to_values[1:])
        rows = replace(sample.records.rows, values=values, labels=(), names=())
        return replace(sample.scorer, records=sample.problem.present(rows))

    def _traced(self, grid: Floats, leads: Floats) -> Regions:
        """The regions in which each class's lead, on a grid over the frame, is above 0."""
        areas: Coloured = []
        edges = []
        # The last is for a tie, or a code that names no class.
        for number, lead in (*enumerate(leads), (None, -leads.max(axis=0))):
            if lead.max() > 0:
                tracer = polygons.contours(grid, lead)
                areas += [(number, each) for each in polygons.outlines(tracer, 0, np.inf)]
                edges += tracer.lines(0)
        # An outline has no holes, so what lies inside it must be painted later.
        areas.sort(key=lambda each: -polygons.area(each[1]))
        areas[0] = areas[0][0], self.frame.corners  # the rest cover all that the first does not
        return Regions(areas, edges)


input_plane = lru_cache(4)(InputPlane)


def _leads(problem: Problem, sums: Floats, one: float, rounding: float) -> Floats:
    """Classes × points: above 0 where the class is the answer. See `_conditions`."""
    return np.array([rows.min(axis=0) for rows in _conditions(problem, sums, one, rounding)])


def _conditions(
    problem: Problem, sums: Floats, one: Floats | float, rounding: Floats | float
) -> Iterator[Floats]:
    """From a row of sums for each unit: for each class, rows that are all above 0 where it wins.

    The sums count from their `edge_of`, and `one` is a sum of 1. One within `rounding` of a tie is
    a tie.
    """
    unit, band = problem.unit, edge_of(problem)[1] * one
    for number, signs in enumerate(class_signs(problem)[:, :, None]):
        if problem.classes.scheme == "each":
            rivals = np.delete(sums, number, axis=0)
            yield sums[number] - rivals - float(unit.band) * one - rounding
        else:
            tie = np.where(signs == unit.tie_sign, rounding, -rounding)
            yield signs * sums[: len(signs)] - band + tie


def _borders(areas: Coloured, frame: Frame) -> list[Floats]:
    """The polygons' sides, once each, but for those along the frame or inside one class."""
    sides: dict[Point, Floats] = {}  # by their middles, as shares of the frame
    classes: dict[Point, int | None] = {}
    for number, polygon in areas:
        for ends in np.array([*pairwise(polygons.closed(polygon))]):
            shares = (ends.mean(axis=0) - frame[::2]) / (frame.width, frame.height)
            middle = tuple(shares.round(9))
            if middle in sides and classes[middle] == number:
                del sides[middle]
            elif min(middle) > 0 and max(middle) < 1:
                sides[middle], classes[middle] = ends, number
    return list(sides.values())
