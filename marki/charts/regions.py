"""Where a machine gives each answer, in the plane of two of its inputs."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from marki.charts.contours import Contours
from marki.charts.moment import Detail
from marki.charts.polygons import Frame, Point, area, closed, common_part, crossing, pieces
from marki.charts.sample import class_signs, sample_of
from marki.exact.scaled import Array, Floats, Scaled
from marki.results.readout import Classifier
from marki.results.scoring import Scorer
from marki.scenario.problem import Problem
from marki.scenario.settings import Unit

_MOST_EXACT_UNITS = 8  # hidden units whose pieces of the plane are worked out one by one
_MOST_FITTED = 2000  # records
_LEAST_SIDE = 24  # of a grid
_HAIR = 1e-300  # decides only a sum that is a tie all over the plane

Coloured = list[tuple[int | None, Floats]]  # polygons with their classes; None where none is named


class Regions(NamedTuple):
    """Each class's number with a polygon, to be painted in this order, and the lines between."""

    areas: Coloured
    edges: list[Floats]


@lru_cache(4)
def _values_map(problem: Problem, inputs: tuple[int, ...]) -> Floats:
    """The matrix that takes (1, these inputs' values) to a whole record, in the user's units.

    Each other input follows them by its least-squares fit. So the plane that is drawn passes
    through the thick of the records, where one that held the others still might miss them all.
    """
    to_values = np.zeros((1 + len(inputs), problem.records.rows.width))
    if to_values.shape[1] > len(inputs):
        values = sample_of(problem, problem.records, _MOST_FITTED, 0).values
        centred, spreads = values - values.mean(axis=0), values[:, inputs].std(axis=0)
        spreads[spreads == 0] = 1
        to_values[1:] = np.linalg.lstsq(centred[:, inputs] / spreads, centred)[0] / spreads[:, None]
        to_values[0] = values.mean(axis=0) - values[:, inputs].mean(axis=0) @ to_values[1:]
    to_values[:, inputs] = np.eye(len(to_values))[:, 1:]
    return to_values


@lru_cache(4)
def levels_map(problem: Problem, inputs: tuple[int, ...]) -> Floats:
    """The matrix that takes (1, these inputs' values) to the level of each input's sensor."""
    to_levels = _values_map(problem, inputs).copy()
    if ranges := problem.ranges:
        to_levels[0] -= ranges.middles
        to_levels *= ranges.gains
    return to_levels


def edge_of(unit: Unit) -> tuple[float, float]:
    """The sum at which the answer changes, and how far to either side of it none is given."""
    band = float(unit.band)
    return float(unit.threshold - unit.tie_sign * unit.band), 0 if unit.tie_sign else band


def sum_planes(scorer: Scorer, to_x: Floats, weights: Floats) -> Floats:
    """Response units × (constant, slopes): each sum less its `edge_of`, as a half plane.

    `to_x` takes (1, the coordinates) to the entries of x after the bias input.
    """
    problem = scorer.problem
    w = scorer.weight_matrix(Scaled(weights)).counts
    planes: Floats = (to_x @ w[-to_x.shape[1] :]).T
    planes[:, 0] += w[0] * problem.rig.bias_input - edge_of(problem.unit)[0]
    return planes


def half_planes(problem: Problem, planes: Floats) -> Iterator[Floats]:
    """From `sum_planes`: for each class, the half planes in all of which it is the answer."""
    constant = np.eye(planes.shape[1])[0]
    return _conditions(problem, planes, constant, _HAIR * constant)


def straight_regions(problem: Problem, planes: Floats, frame: Frame) -> Regions:
    """The regions of response units whose sums are these half planes."""
    polygons = enumerate(common_part(halves, frame) for halves in half_planes(problem, planes))
    areas: Coloured = [pair for pair in polygons if len(pair[1]) > 2]
    if problem.classes.scheme == "each":
        return Regions(areas, _borders(areas, frame))
    band = edge_of(problem.unit)[1]
    lines = (crossing(plane - (by, 0, 0), frame) for plane in planes for by in {-band, band})
    return Regions(areas, [ends for ends in lines if len(ends) == 2])


@dataclass(eq=False)
class InputPlane:
    """A frame in the plane of two inputs, which the others follow.

    It keeps what the fixed units make of the plane, so that any weights are quick to draw.
    """

    problem: Problem
    inputs: tuple[int, int]
    frame: Frame
    detail: Detail
    wear: int  # see `wear_at`

    @cached_property
    def unit_planes(self) -> Floats:
        """The half plane in which each hidden unit is high. Of very many, there are none."""
        hidden = self.problem.rig.hidden
        if not hidden or len(hidden) > _MOST_EXACT_UNITS:
            return np.zeros((0, 3))
        weights = hidden.weights.floats()
        planes = weights[:, 1:] @ levels_map(self.problem, self.inputs).T
        planes[:, 0] += weights[:, 0]
        return planes

    def planes(self, weights: Floats) -> Floats:
        """`sum_planes`, for a rig whose knobs weigh the inputs themselves."""
        return sum_planes(self._any_scorer, levels_map(self.problem, self.inputs), weights)

    def regions(self, weights: Floats) -> Regions:
        """Where these weights give each answer."""
        return self._regions(weights.tobytes())

    @lru_cache(2)  # noqa: B019 (most records move no knob, and a grid takes milliseconds to trace)
    def _regions(self, packed: bytes) -> Regions:
        weights = np.frombuffer(packed)
        straight = not self.problem.saturates  # a line bends where a sensor stops
        if straight and self.problem.rig.weighs_columns:
            return straight_regions(self.problem, self.planes(weights), self.frame)
        if straight and len(self.unit_planes):
            polygons, x = self._pieces
            leads = self._leads(x, weights).T
            numbers = [int(lead.argmax()) if lead.max() > 0 else None for lead in leads]
            areas = list(zip(numbers, polygons, strict=True))
            return Regions(areas, _borders(areas, self.frame))
        return _traced(self._leads(self._x_on_grid, weights), self.frame)

    def by_vote(self, readout: Classifier) -> Regions:
        """Where a voted read-out gives each answer."""
        scorer = self._scorer_at(self._grid(len(readout.committee.votes) // 20))
        tally = readout.tally(scorer).T.astype(float)  # votes are whole, and have no band
        return _traced(_least(_conditions(self.problem, tally, 0, 0.5)), self.frame)

    def _grid(self, least_work: int = 0) -> Floats:
        """As fine a grid as can be afforded, if each point takes at least so much work."""
        work = max(self.problem.rig.x_width, self.problem.records.rows.width, least_work)
        side = math.isqrt(self.detail.grid_cells // work)
        return self.frame.grid(min(max(side, _LEAST_SIDE), self.detail.grid_side))

    def _scorer_at(self, points: Floats) -> Scorer:
        problem = self.problem
        to_values = _values_map(problem, self.inputs)
        values = to_values[0] + points @ to_values[1:]
        rows = replace(problem.records.rows, values=Scaled(values), labels=(), names=())
        return Scorer(problem, problem.present(rows), self.wear)

    @cached_property
    def _any_scorer(self) -> Scorer:
        return self._scorer_at(np.zeros((1, 2)))

    @cached_property
    def _x_on_grid(self) -> Array:
        return self._scorer_at(self._grid()).x.floats().astype(np.float32)

    @cached_property
    def _pieces(self) -> tuple[list[Floats], Floats]:
        """The polygons into which the hidden units cut the frame, and x in each."""
        polygons = pieces(self.unit_planes, self.frame)
        middles = np.array([polygon.mean(axis=0) for polygon in polygons])
        return polygons, self._scorer_at(middles).x.floats()

    def _leads(self, x: Array, weights: Floats) -> Floats:
        """Classes × points: above 0 where the class is the answer."""
        w = self._any_scorer.weight_matrix(Scaled(weights)).counts
        scale = abs(w).max() or 1
        sums = (x @ (w / scale).astype(x.dtype)).T.astype(float)
        sums -= edge_of(self.problem.unit)[0] / scale
        rounding = 4 * float(np.finfo(x.dtype).eps) * max(abs(w).sum(axis=0).max() / scale, 1)
        return _least(_conditions(self.problem, sums, 1 / scale, rounding))


input_plane = lru_cache(4)(InputPlane)


def _traced(leads: Floats, frame: Frame) -> Regions:
    """The regions in which each class's lead, on a grid over the frame, is above 0."""
    best = leads.max(axis=0)
    traced = {n: Contours(lead, frame) for n, lead in enumerate(leads) if lead.max() > 0}
    areas: Coloured = [(n, each) for n in traced for each in traced[n].between(0, np.inf)]
    if best.min() <= 0:  # a tie, or a code that names no class
        areas += [(None, outline) for outline in Contours(best, frame).between(-np.inf, 0)]
    else:  # the last class has no edge but those of the others
        traced.popitem()
    # An outline has no holes, so what lies inside it must be painted later.
    areas.sort(key=lambda each: -area(each[1]))
    areas[0] = areas[0][0], frame.corners  # the rest cover all that the first does not
    return Regions(areas, [line for contours in traced.values() for line in contours.lines(0)])


def _least(conditions: Iterator[Floats]) -> Floats:
    return np.array([each.min(axis=0) for each in conditions])


def _conditions(
    problem: Problem, sums: Floats, one: Floats | float, rounding: Floats | float
) -> Iterator[Floats]:
    """From a row of sums for each unit: for each class, rows that are all above 0 where it wins.

    The sums count from their `edge_of`, and `one` is a sum of 1. One within `rounding` of a tie is
    a tie.
    """
    unit = problem.unit
    if problem.classes.scheme == "each":
        lead = float(unit.band) * one + rounding
        return (own - np.delete(sums, place, axis=0) - lead for place, own in enumerate(sums))
    band = edge_of(unit)[1] * one
    return (
        signs * sums[: len(signs)] - band + np.where(signs == unit.tie_sign, 1, -1) * rounding
        for signs in class_signs(problem)[:, :, None]
    )


def _borders(areas: Coloured, frame: Frame) -> list[Floats]:
    """The polygons' sides, once each, but for those along the frame or inside one class."""
    sides: dict[frozenset[Point], tuple[int | None, Floats]] = {}
    for number, polygon in areas:
        corners = closed(polygon)
        shares = ((corners - frame[::2]) / (frame.width, frame.height)).round(9)
        for place, (start, end) in enumerate(pairwise(map(tuple, shares.tolist()))):
            side = frozenset((start, end))
            along_frame = any(a == b and a in (0, 1) for a, b in zip(start, end, strict=True))
            if side in sides and sides[side][0] == number:
                del sides[side]
            elif start != end and not along_frame:
                sides[side] = number, corners[place : place + 2]
    return [ends for _, ends in sides.values()]
