"""Where a machine gives each answer, in the plane of two of its inputs."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from marki.charts.contours import Contours
from marki.charts.moment import LIVE, Detail
from marki.charts.polygons import Frame, area, closed, common_part, crossing, pieces
from marki.charts.sample import class_signs, sample_of
from marki.exact.scaled import Array, Floats, Scaled
from marki.results.readout import Classifier
from marki.results.scoring import Scorer
from marki.scenario.problem import Problem
from marki.scenario.settings import Unit

MOST_EXACT_UNITS = 8  # hidden units whose pieces of the plane are worked out one by one
_MOST_FITTED = 2000  # records
_LEAST_SIDE = 24  # of a grid
_HAIR = 1e-300  # decides only a sum that is a tie all over the plane
_NUDGE = 0.002  # of the frame: how far to either side of an edge the answer is tried


@dataclass(frozen=True)
class Regions:
    """Each class's number with a polygon, to be painted in this order, and the lines between."""

    areas: list[tuple[int | None, Floats]]  # None where no class is named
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


def levels_map(problem: Problem, inputs: tuple[int, ...]) -> Floats:
    """The matrix that takes (1, these inputs' values) to the level of each input's sensor."""
    to_levels = _values_map(problem, inputs).copy()
    if ranges := problem.ranges:
        to_levels[0] -= ranges.middles
        to_levels *= ranges.gains
    return to_levels


def edge_of(unit: Unit) -> tuple[float, float]:
    """The sum at which the answer changes, and how far to either side of it none is given."""
    return float(unit.threshold - unit.tie_sign * unit.band), 0 if unit.tie_sign else float(
        unit.band
    )


def sum_planes(scorer: Scorer, to_x: Floats, weights: Floats) -> Floats:
    """Response units × (constant, slopes): each sum less its `edge_of`, as a half plane.

    `to_x` takes (1, the coordinates) to the entries of x after the bias input.
    """
    problem = scorer.problem
    w = scorer.weight_matrix(Scaled(weights)).counts
    planes: Floats = (to_x @ w[-to_x.shape[1] :]).T
    planes[:, 0] += w[0] * problem.rig.bias_input - edge_of(problem.scenario.unit)[0]
    return planes


def half_planes(problem: Problem, planes: Floats) -> Iterator[Floats]:
    """From `sum_planes`: for each class, the half planes in all of which it is the answer."""
    constant = np.eye(planes.shape[1])[0]
    return _conditions(problem, planes, constant, _HAIR * constant)


def straight_regions(problem: Problem, planes: Floats, frame: Frame) -> Regions:
    """The regions of response units whose sums are these half planes."""
    polygons = enumerate(common_part(halves, frame) for halves in half_planes(problem, planes))
    areas: list[tuple[int | None, Floats]] = [pair for pair in polygons if len(pair[1]) > 2]
    if problem.classes.scheme == "each":
        return Regions(areas, _inner_sides([polygon for _, polygon in areas], frame))
    band = edge_of(problem.scenario.unit)[1]
    lines = (crossing(plane - (by, 0, 0), frame) for plane in planes for by in {-band, band})
    return Regions(areas, [ends for ends in lines if len(ends) == 2])


class InputPlane:
    """A frame in the plane of two inputs, which the others follow.

    It keeps what the fixed units make of the plane, so that any weights are quick to draw.
    """

    def __init__(
        self, problem: Problem, inputs: tuple[int, int], frame: Frame, detail: Detail, wear: int
    ) -> None:
        self._problem, self._inputs, self._frame = problem, inputs, frame
        self._detail, self._wear = detail, wear

    @cached_property
    def unit_planes(self) -> Floats:
        """The half plane in which each hidden unit is high. There may be none."""
        if not (hidden := self._problem.rig.hidden):
            return np.zeros((0, 3))
        weights = hidden.weights.floats()
        planes = weights[:, 1:] @ self._to_levels.T
        planes[:, 0] += weights[:, 0]
        return planes

    def planes(self, weights: Floats) -> Floats:
        """`sum_planes`, for a rig whose knobs weigh the inputs themselves."""
        return self._planes(weights.tobytes())

    @lru_cache(4)  # noqa: B019 (planes are kept in a cache in any case)
    def _planes(self, weights: bytes) -> Floats:
        return sum_planes(self._any_scorer, self._to_levels, np.frombuffer(weights))

    @cached_property
    def _to_levels(self) -> Floats:
        return levels_map(self._problem, self._inputs)

    def regions(self, weights: Floats, *, rough: bool = False, filled: bool = True) -> Regions:
        """Where these weights give each answer.

        `rough` ones, for a moving line, are quicker. So are those that need not be `filled`.
        """
        return self._regions(weights.tobytes(), rough, filled)

    @lru_cache(2)  # noqa: B019
    def _regions(self, packed: bytes, rough: bool, filled: bool) -> Regions:
        weights = np.frombuffer(packed)
        straight = not self._problem.saturates  # a line bends where a sensor stops
        if straight and self._problem.rig.weighs_columns:
            return straight_regions(self._problem, self.planes(weights), self._frame)
        if straight and 0 < len(self.unit_planes) <= MOST_EXACT_UNITS:
            return self._piece_by_piece(weights)
        fine, coarse = self._grids
        return self._from_grid(self._leads(coarse if rough else fine, weights), filled=filled)

    @lru_cache(2)  # noqa: B019
    def by_vote(self, readout: Classifier) -> Regions:
        """Where a voted read-out gives each answer."""
        grid = self._frame.grid(self._side(len(readout.committee.votes) // 20))
        tally = readout.tally(self._scorer_at(grid)).T.astype(float)
        conditions = _conditions(self._problem, tally, 0, 0.5)  # votes are whole, and have no band
        return self._from_grid(np.array([each.min(axis=0) for each in conditions]))

    def _side(self, least_work: int = 0) -> int:
        work = max(self._problem.rig.x_width, self._problem.records.rows.width, least_work)
        side = math.isqrt(self._detail.grid_cells // work)
        return min(max(side, _LEAST_SIDE), self._detail.grid_side)

    def _scorer_at(self, points: Floats) -> Scorer:
        problem = self._problem
        to_values = _values_map(problem, self._inputs)
        values = to_values[0] + points @ to_values[1:]
        rows = replace(problem.records.rows, values=Scaled(values), labels=(), names=())
        return Scorer(problem, problem.present(rows), self._wear)

    @cached_property
    def _any_scorer(self) -> Scorer:
        return self._scorer_at(np.zeros((1, 2)))

    @cached_property
    def _grids(self) -> tuple[Array, Array]:
        """The entries of x at the points of a fine grid, and of a coarse one for a live chart."""

        def x_on_grid(side: int) -> Array:
            return self._scorer_at(self._frame.grid(side)).x.floats().astype(np.float32)

        side = self._side()
        fine = x_on_grid(side)
        if self._detail != LIVE:
            return fine, fine
        return fine, x_on_grid(max(round(0.7 * side), _LEAST_SIDE))

    def _leads(self, x: Array, weights: Floats) -> Floats:
        """Classes × points: above 0 where the class is the answer."""
        w = self._any_scorer.weight_matrix(Scaled(weights)).counts
        scale = abs(w).max() or 1
        sums = (x @ (w / scale).astype(x.dtype)).T.astype(float)
        sums -= edge_of(self._problem.scenario.unit)[0] / scale
        rounding = 4 * float(np.finfo(x.dtype).eps) * max(abs(w).sum(axis=0).max() / scale, 1)
        conditions = _conditions(self._problem, sums, 1 / scale, rounding)
        return np.array([each.min(axis=0) for each in conditions])

    def _from_grid(self, leads: Floats, *, filled: bool = True) -> Regions:
        best = leads.max(axis=0)
        two = len(leads) == 2 and best.min() > 0  # classes, which then share one boundary
        numbers = [0] if two else np.flatnonzero(leads.max(axis=1) > 0).tolist()
        traced = {number: Contours(leads[number], self._frame) for number in numbers}
        edges = [line for contours in traced.values() for line in contours.lines(0)]
        if not filled:
            return Regions([], edges)
        areas: list[tuple[int | None, Floats]] = []
        for number, contours in traced.items():
            areas += [(number, outline) for outline in contours.between(0, np.inf)]
        if two:
            areas += [(1, outline) for outline in traced[0].between(-np.inf, 0)]
        elif best.min() <= 0:  # a tie, or a code that names no class
            areas += [
                (None, outline) for outline in Contours(best, self._frame).between(-np.inf, 0)
            ]
        # An outline has no holes, so what lies inside it must be painted later.
        areas.sort(key=lambda each: -area(each[1]))
        if two:  # the rest cover all that the first does not, and a box is quick to paint
            areas[0] = areas[0][0], self._frame.corners
        return Regions(areas, edges)

    @cached_property
    def _pieces(self) -> tuple[list[Floats], list[Floats], Floats]:
        """The pieces, their inner sides, and x in each piece and then on both sides of each."""
        polygons = pieces(self.unit_planes, self._frame)
        sides = _inner_sides(polygons, self._frame)
        probes = [polygon.mean(axis=0) for polygon in polygons]
        spans = np.array([self._frame.width, self._frame.height])
        for side in sides:
            dx, dy = (side[1] - side[0]) / spans
            nudge = _NUDGE * spans * (-dy, dx) / math.hypot(dx, dy)
            probes += [side.mean(axis=0) + nudge, side.mean(axis=0) - nudge]
        return polygons, sides, self._scorer_at(np.array(probes)).x.floats()

    def _piece_by_piece(self, weights: Floats) -> Regions:
        polygons, sides, x = self._pieces
        leads = self._leads(x, weights)
        numbers = [int(lead.argmax()) if lead.max() > 0 else None for lead in leads.T]
        lefts, rights = numbers[len(polygons) :: 2], numbers[len(polygons) + 1 :: 2]
        edges = [side for side, a, b in zip(sides, lefts, rights, strict=True) if a != b]
        return Regions(list(zip(numbers, polygons, strict=False)), edges)


input_plane = lru_cache(4)(InputPlane)


def _conditions(
    problem: Problem, sums: Floats, one: Floats | float, rounding: Floats | float
) -> Iterator[Floats]:
    """From a row of sums for each unit: for each class, rows that are all above 0 where it wins.

    The sums count from their `edge_of`, and `one` is a sum of 1. One within `rounding` of a tie is
    a tie.
    """
    unit = problem.scenario.unit
    if problem.classes.scheme == "each":
        lead = float(unit.band) * one + rounding
        return (own - np.delete(sums, place, axis=0) - lead for place, own in enumerate(sums))
    band = edge_of(unit)[1] * one
    return (
        signs * sums[: len(signs)] - band + np.where(signs == unit.tie_sign, 1, -1) * rounding
        for signs in class_signs(problem)[:, :, None]
    )


def _inner_sides(polygons: list[Floats], frame: Frame) -> list[Floats]:
    """The sides that do not lie along the frame. One that two polygons share is given once."""
    sides: dict[frozenset[tuple[float, ...]], Floats] = {}
    for polygon in map(closed, polygons):
        shares = ((polygon - (frame.left, frame.bottom)) / (frame.width, frame.height)).round(9)
        for place, (start, end) in enumerate(pairwise(map(tuple, shares.tolist()))):
            if start != end and not any(
                a == b and a in (0, 1) for a, b in zip(start, end, strict=True)
            ):
                sides[frozenset((start, end))] = polygon[place : place + 2]
    return list(sides.values())
