"""A run at one instant, with all that its views are worked out from."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from marki.charts.sample import Sample, sample_of, wear_at
from marki.charts.trail import Trail, Waypoint
from marki.exact.numerals import pretty
from marki.exact.scaled import Floats
from marki.language import _, pgettext
from marki.report.names import READOUT
from marki.results.readout import Classifier
from marki.scenario.problem import Problem, Records


class Detail(NamedTuple):
    """How much work a chart may take. The defaults suit a plot."""

    markers: int = 3_000  # records drawn
    scored_cells: int = 10**9  # records × entries of x
    grid_cells: int = 20_000_000  # points of a grid × the numbers worked out for each
    grid_side: int = 360  # points along the side of a grid
    waypoints: int = 2_000  # in each series of the trail
    curves: int = 20  # of weights over time
    digits: int = 4  # of a number in an equation


PRINT = Detail()
LIVE = Detail(
    markers=500,
    scored_cells=6_000,
    grid_cells=1_000_000,
    grid_side=110,
    waypoints=200,
    curves=6,
    digits=3,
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


FIRST_AXES = AxisChoice()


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
    axis_choice: AxisChoice = FIRST_AXES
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

    @property
    def upside_down(self) -> bool:
        """High and low swap their names, as they may with no teacher."""
        return self.scored.scorer.upside_down(self.now.knobs)

    @cached_property
    def too_large(self) -> bool:
        """The weights, or those on the way to them, are too near overflow to be drawn truly."""
        return any(point.too_large for point in self.waypoints)

    @property
    def readout_name(self) -> str:
        """The read-out's entry in a key. It is empty if the read-out is the knobs themselves."""
        if not (self.readout and self.readout.committee.stacks):
            return ""
        name = self.readout.committee.readout
        if name != "voted" and np.array_equal(self.readout.weights.floats(), self.weights):
            return ""
        return _("{name} read-out").format(name=pgettext(READOUT, name))

    def by_readout(self) -> tuple["Moment", str]:
        """The moment with the weights that answer in the knobs' place, and their name for a key.

        A vote has no one plane, so there the knobs stay.
        """
        if not (self.readout and self.readout_name):
            return self, ""
        if self.readout.committee.readout == "voted":
            return replace(self, readout=None), _("knobs")
        now = replace(self.now, knobs=self.readout.weights)
        return replace(self, now=now, before=None), self.readout_name

    def sample(self, records: Records, most: int, step: int) -> Sample:
        """Up to so many of some records, on the hardware as it was after a step."""
        return sample_of(self.problem, records, most, wear_at(self.problem, step))

    @property
    def drawn(self) -> Sample:
        """The training records that are drawn as markers."""
        return self.edited or self.sample(self.problem.records, self.detail.markers, self.now.step)

    @property
    def drawn_with_tests(self) -> list[Sample]:
        """Any test records that are drawn as markers, and then the training records."""
        if self.problem.test and self.finished:
            return [self.sample(self.problem.test, self.detail.markers, self.now.step), self.drawn]
        return [self.drawn]

    @property
    def most_scored(self) -> int:
        """How many records figures may be worked out from."""
        return max(self.detail.scored_cells // self.problem.rig.x_width, self.detail.markers)

    @property
    def scored(self) -> Sample:
        """The training records that figures are worked out from."""
        return self.sample(self.problem.records, self.most_scored, self.now.step)

    @cached_property
    def waypoints(self) -> list[Waypoint]:
        """The start, the trail up to this step, and the present."""
        trail, step = self.trail, self.now.step
        between = trail.turns.up_to(step)
        if not between or self.problem.hardware.faults:  # knobs can drift between turns
            between += trail.ends.up_to(step)
        between += [point for point in trail.handled if point.step <= step]
        return [trail.start, *sorted(between, key=lambda point: point.step), self.now]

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
        digits = self.detail.digits
        if self.turned or self.hurried:
            digits = 2
        elif math.isclose(float(f"{value:.{digits + 2}g}"), value):
            digits += 2
        return pretty(float(f"{value:.{digits}g}"))
