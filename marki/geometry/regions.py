"""Where a machine gives each answer, in the plane of two of its inputs."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from marki.exact.scaled import Array, Floats, Scaled
from marki.geometry.contours import Contours
from marki.geometry.moment import LIVE, Detail
from marki.geometry.polygons import Frame, area, common_part, crossing, pieces
from marki.geometry.sample import class_signs, sample_of
from marki.geometry.trail import drawable
from marki.results.readout import Classifier
from marki.results.scoring import Scorer
from marki.scenario.problem import Problem

MOST_EXACT_UNITS = 8  # hidden units whose pieces of the plane are worked out one by one
_MOST_FITTED = 2000  # records
_LEAST_SIDE = 24  # of a grid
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


def sum_planes(scorer: Scorer, to_x: Floats, weights: Floats) -> Floats:
    """Response units × (constant, slopes): each sum less the threshold, as a half plane.

    `to_x` takes (1, the coordinates) to the entries of x after the bias input.
    """
    problem = scorer.problem
    w = scorer.weight_matrix(Scaled(weights)).counts
    planes: Floats = (to_x @ w[-to_x.shape[1] :]).T
    planes[:, 0] += w[0] * problem.rig.bias_input - float(problem.scenario.unit.threshold)
    return planes


def straight_regions(problem: Problem, planes: Floats, frame: Frame) -> Regions:
    """The regions of response units whose sums are these half planes."""
    polygons = enumerate(
        common_part(conditions, frame) for conditions in _conditions(problem, planes)
    )
    areas: list[tuple[int | None, Floats]] = [pair for pair in polygons if len(pair[1]) > 2]
    if problem.classes.scheme != "each":
        edges = [ends for plane in planes if len(ends := crossing(plane, frame)) == 2]
        return Regions(areas, edges)
    sides = [side for _, polygon in areas for side in _inner_sides(polygon, frame)]
    return Regions(areas, sides)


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

    def regions(self, weights: Floats, *, rough: bool = False) -> Regions:
        """Where these weights give each answer. `rough` ones, for a moving line, are quicker."""
        return self._regions(weights.tobytes(), rough)

    @lru_cache(2)  # noqa: B019
    def _regions(self, packed: bytes, rough: bool) -> Regions:
        weights = np.frombuffer(packed)
        straight = not self._problem.saturates  # a line bends where a sensor stops
        if straight and self._problem.rig.weighs_columns:
            return straight_regions(self._problem, self.planes(weights), self._frame)
        if straight and 0 < len(self.unit_planes) <= MOST_EXACT_UNITS:
            return self._piece_by_piece(weights)
        fine, coarse = self._grids
        return self._from_grid(self._sums(coarse if rough else fine, weights))

    @lru_cache(2)  # noqa: B019
    def readout_edges(self, readout: Classifier) -> list[Floats]:
        """The boundary of a read-out."""
        if readout.committee.readout != "voted":
            return self.regions(drawable(readout.weights)).edges
        grid = self._frame.grid(self._side(len(readout.committee.votes) // 20))
        return self._from_grid(readout.tally(self._scorer_at(grid)).T.astype(float)).edges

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

    def _sums(self, x: Array, weights: Floats) -> Floats:
        """Response units × points: each sum less the threshold, on some scale."""
        w = self._any_scorer.weight_matrix(Scaled(weights)).counts
        scale = abs(w).max() or 1
        sums = (x @ (w / scale).astype(x.dtype)).T.astype(float)
        return np.asarray(sums - float(self._problem.scenario.unit.threshold) / scale)

    def _from_grid(self, sums: Floats) -> Regions:
        leads = np.array(
            [conditions.min(axis=0) for conditions in _conditions(self._problem, sums)]
        )
        areas: list[tuple[int | None, Floats]] = []
        edges: list[Floats] = []
        two = len(leads) == 2
        for number, lead in enumerate(leads):
            if lead.max() > 0 and not (two and edges):  # two classes share one boundary
                contours = Contours(lead, self._frame)
                edges += contours.lines(0)
                areas += [(number, outline) for outline in contours.between(0, np.inf)]
                if two:
                    areas += [(1 - number, outline) for outline in contours.between(-np.inf, 0)]
        if self._problem.classes.scheme == "code":  # some codes name no class
            nameless = Contours(leads.max(axis=0), self._frame).between(-np.inf, 0)
            areas += [(None, outline) for outline in nameless]
        # An outline has no holes, so what lies inside it must be painted later.
        areas.sort(key=lambda each: -area(each[1]))
        if two and areas:  # the rest cover all that the first does not, and a box is quick to paint
            areas[0] = areas[0][0], self._frame.corners
        return Regions(areas, edges)

    @cached_property
    def _pieces(self) -> tuple[list[Floats], list[Floats], Floats]:
        """The pieces, their inner sides, and x in each piece and then on both sides of each."""
        polygons = pieces(self.unit_planes, self._frame)
        sides = [side for polygon in polygons for side in _inner_sides(polygon, self._frame)]
        probes = [polygon.mean(axis=0) for polygon in polygons]
        spans = np.array([self._frame.width, self._frame.height])
        for side in sides:
            dx, dy = (side[1] - side[0]) / spans
            nudge = _NUDGE * spans * (-dy, dx) / math.hypot(dx, dy)
            probes += [side.mean(axis=0) + nudge, side.mean(axis=0) - nudge]
        return polygons, sides, self._scorer_at(np.array(probes)).x.floats()

    def _piece_by_piece(self, weights: Floats) -> Regions:
        polygons, sides, x = self._pieces
        conditions = _conditions(self._problem, self._sums(x, weights))
        leads = np.array([each.min(axis=0) for each in conditions])
        numbers = [int(lead.argmax()) if lead.max() > 1e-9 else None for lead in leads.T]
        lefts, rights = numbers[len(polygons) :: 2], numbers[len(polygons) + 1 :: 2]
        edges = [side for side, a, b in zip(sides, lefts, rights, strict=True) if a != b]
        return Regions(list(zip(numbers, polygons, strict=False)), edges)


input_plane = lru_cache(4)(InputPlane)


def _conditions(problem: Problem, sums: Floats) -> Iterator[Floats]:
    """From a row of sums for each unit: for each class, rows that are all above 0 where it wins."""
    if problem.classes.scheme == "each":
        return (own - np.delete(sums, unit, axis=0) for unit, own in enumerate(sums))
    return (signs[:, None] * sums[: len(signs)] for signs in class_signs(problem))


def _inner_sides(polygon: Floats, frame: Frame) -> Iterator[Floats]:
    """The sides that do not lie along the frame. Of two polygons that share one, one gives it."""
    corners = [(x, y) for x, y in polygon.tolist()]
    for start, end in zip(corners, [*corners[1:], corners[0]], strict=True):
        upright = start[0] == end[0] and start[0] in (frame.left, frame.right)
        level = start[1] == end[1] and start[1] in (frame.bottom, frame.top)
        if start < end and not upright and not level:
            yield np.array([start, end])
