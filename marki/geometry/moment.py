"""A run at one instant, with all that its views are worked out from."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from marki.exact.numerals import pretty
from marki.geometry.polygons import Floats
from marki.geometry.sample import Sample, sample_of, wear_at
from marki.geometry.trail import Trail, Waypoint
from marki.results.readout import Classifier
from marki.scenario.problem import Problem, Records


class Detail(NamedTuple):
    """How much work a chart may take."""

    markers: int  # records drawn
    scored_cells: int  # records × entries of x
    grid_cells: int  # points of a grid × the numbers worked out for each
    grid_side: int
    waypoints: int
    curves: int  # of weights over time
    digits: int


LIVE = Detail(500, 6_000, 1_000_000, 110, 200, 6, 3)
PRINT = Detail(3_000, 10**9, 20_000_000, 360, 2_000, 20, 4)


class AxisChoice(NamedTuple):
    """The operator's choice of axes. Each counts presses, so it holds for any machine."""

    across: int = 0
    up: int = 0
    yaw: float = 28  # degrees by which a box of three inputs is turned
    pitch: float = 18

    def pair(self, choices: int, first: int = 0) -> tuple[int, int]:
        """Two different places among some choices: at the start, `first` and the next."""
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
    turn: Floats | None = None
    turned: float = 0  # the share that is done of a correction not yet counted
    hurried: bool = False  # the charts change too fast for anything that could flash
    finished: bool = True  # training is over, so the test records are shown
    readout: Classifier | None = None
    by_hand: bool = False  # the operator has changed the knobs, records or settings
    at_rest: Waypoint | None = None  # where the knobs last were, while they are on the move
    edited: Sample | None = None  # the records to draw, where some of many were edited

    @property
    def weights(self) -> Floats:
        """Where the dials stand."""
        return self.now.weights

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

    @property
    def wear(self) -> int:
        """A step at which the hardware is as it is now. It seldom changes, so it suits caches."""
        return wear_at(self.problem, self.now.step)

    @cached_property
    def waypoints(self) -> list[Waypoint]:
        """The start, the trail up to this step, and the present."""
        trail, step = self.trail, self.now.step
        by_step = {point.step: point for point in trail.turns.up_to(step)}
        if not by_step or self.problem.scenario.hardware.faults:  # knobs can drift between turns
            by_step |= {point.step: point for point in trail.ends.up_to(step)}
        return [trail.start, *(by_step[at] for at in sorted(by_step)), self.now]

    @cached_property
    def path(self) -> Floats:
        """Waypoints × knobs."""
        return np.array([point.weights for point in self.waypoints])

    @property
    def every_turn_kept(self) -> bool:
        """The trail has each correction, so that the weights rest between its waypoints."""
        turns = len(self.trail.turns.up_to(self.now.step))
        return turns == self.now.corrections - self.trail.start.corrections

    def number(self, value: float) -> str:
        """A number with as many digits as can be read: more if exact, fewer on the move."""
        digits = 2 if self.turned or self.hurried else self.detail.digits
        exact = float(f"{value:.{digits + 2}g}")
        if not self.turned and not self.hurried and math.isclose(exact, value, rel_tol=1e-12):
            return pretty(exact)
        return pretty(float(f"{value:.{digits}g}"))

    def _sample(self, records: Records, most: int, step: int) -> Sample:
        return sample_of(
            self.problem, records, min(most, len(records)), wear_at(self.problem, step)
        )
