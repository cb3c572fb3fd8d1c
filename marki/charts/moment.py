"""A run at one instant, with all that its views are worked out from."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from marki.charts.sample import Sample, sample_of, wear_at
from marki.charts.trail import Trail, Waypoint
from marki.exact.numerals import pretty
from marki.exact.scaled import Array, Floats
from marki.results.readout import Classifier
from marki.scenario.problem import Problem, Records


class Detail(NamedTuple):
    """How much work a chart may take."""

    markers: int  # records drawn
    scored_cells: int  # records × entries of x
    grid_cells: int  # points of a grid × the numbers worked out for each
    grid_side: int  # points along the side of a grid
    waypoints: int  # in each series of the trail
    curves: int  # of weights over time
    digits: int  # of a number in an equation


LIVE = Detail(
    markers=500,
    scored_cells=6_000,
    grid_cells=1_000_000,
    grid_side=110,
    waypoints=200,
    curves=6,
    digits=3,
)
PRINT = Detail(
    markers=3_000,
    scored_cells=10**9,
    grid_cells=20_000_000,
    grid_side=360,
    waypoints=2_000,
    curves=20,
    digits=4,
)


class AxisChoice(NamedTuple):
    """The operator's choice of axes. `across` and `up` count presses, to suit any machine."""

    across: int = 0
    up: int = 0
    yaw: float = 28  # degrees by which a box of three inputs is turned
    pitch: float = 18

    def pair(self, choices: int, first: int = 0) -> tuple[int, int]:
        """The columns or knobs for the two axes, which at the start are `first` and the next."""
        if choices == 2:
            return 0, 1
        across = (first + self.across) % choices
        return across, (across + 1 + self.up % (choices - 1)) % choices


@dataclass(frozen=True, eq=False)
class Moment:
    """One machine after `now.step` steps, and perhaps part of the next.

    `now.knobs` are where the dials stand: exact, unless they are on the move.
    """

    problem: Problem
    now: Waypoint
    trail: Trail
    first_problem: Problem  # before any edits: frames fit this, and so hold still under a drag
    detail: Detail = PRINT
    axis_choice: AxisChoice = field(default_factory=AxisChoice)
    foreseen: Floats | None = None  # weights that the run will reach, which frames make room for
    record: int | None = None  # the one on show
    shown: Sample | None = None  # that record, or one held up by hand
    before: Floats | None = None  # the weights before its correction
    turn: Floats | None = None  # that correction
    turned: float = 0  # how much of the turn under way is done, from 0 to 1
    hurried: bool = False  # records pass so fast that whatever could flash is left out
    finished: bool = True  # training is over, so the test records are shown
    readout: Classifier | None = None
    by_hand: bool = False  # the operator has changed the knobs, records or settings
    at_rest: Waypoint | None = None  # where the knobs last were, while they are on the move
    edited: Sample | None = None  # the records to draw, where some of many were edited

    @property
    def weights(self) -> Floats:
        """Where the dials stand."""
        return self.now.weights

    @cached_property
    def upside_down(self) -> bool:
        """High and low swap their names, as they may with no teacher."""
        return bool(self.problem.classes.labels) and self.scored.scorer.upside_down(self.now.knobs)

    @cached_property
    def too_large(self) -> bool:
        """The weights, or those on the way to them, are too near overflow to be drawn truly."""
        return any(point.too_large for point in self.waypoints)

    def wrong(self, sample: Sample) -> Array:
        """For each of some records, whether the read-out gets it wrong, or with none the knobs."""
        if self.readout and self.problem.rule.taught:
            return sample.scorer.wrong(self.readout.outputs(sample.records))
        return sample.wrong(self.now.knobs)

    @property
    def drawn(self) -> Sample:
        """The training records that are drawn as markers."""
        return self.edited or self.sample(self.detail.markers)

    def sample(self, most: int) -> Sample:
        """Up to so many of the training records."""
        return self._sample(self.problem.records, most, self.now.step)

    @property
    def drawn_tests(self) -> Sample | None:
        """The test records that are drawn as markers."""
        if not self.problem.test or not self.finished:
            return None
        return self._sample(self.problem.test, self.detail.markers, self.now.step)

    @property
    def scored(self) -> Sample:
        """The training records that figures are worked out from."""
        return self.scored_at(self.problem.records, self.now.step)

    def scored_at(self, records: Records, step: int) -> Sample:
        """As many of some records as can be scored, on the hardware as it was after a step."""
        most = max(self.detail.scored_cells // self.problem.rig.x_width, self.detail.markers)
        return self._sample(records, most, step)

    @cached_property
    def waypoints(self) -> list[Waypoint]:
        """The start, the trail up to this step, and the present."""
        trail, step = self.trail, self.now.step
        by_step = {point.step: point for point in trail.turns.up_to(step)}
        if not by_step or self.problem.hardware.faults:  # knobs can drift between turns
            by_step |= {point.step: point for point in trail.ends.up_to(step)}
        between = [*by_step.values(), *(point for point in trail.handled if point.step <= step)]
        return [trail.start, *sorted(between, key=attrgetter("step")), self.now]

    @cached_property
    def path(self) -> Floats:
        """Waypoints × knobs."""
        return np.array([point.weights for point in self.waypoints])

    @property
    def reach(self) -> Floats:
        """The weights that a frame should have room for: the path, and any that are foreseen."""
        return self.path if self.foreseen is None else np.vstack([self.path, self.foreseen])

    @property
    def every_turn_kept(self) -> bool:
        """The trail has each correction, so that the weights rest between its waypoints."""
        turns = len(self.trail.turns.up_to(self.now.step))
        return turns == self.now.corrections - self.trail.start.corrections

    def number(self, value: float) -> str:
        """A number with as many digits as can be read: more if exact, fewer on the move."""
        if self.turned or self.hurried:
            return pretty(float(f"{value:.2g}"))
        digits = self.detail.digits
        exact = float(f"{value:.{digits + 2}g}")
        if math.isclose(exact, value, rel_tol=1e-12):
            return pretty(exact)
        return pretty(float(f"{value:.{digits}g}"))

    def _sample(self, records: Records, most: int, step: int) -> Sample:
        return sample_of(
            self.problem, records, min(most, len(records)), wear_at(self.problem, step)
        )
