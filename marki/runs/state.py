"""All that a run is, between one record and the next, as a plain value."""

import math
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple, Self

import numpy as np

from marki.exact.scaled import Scaled
from marki.runs.in_flight import InFlight
from marki.scenario.problem import Problem
from marki.scenario.settings import Training

TIE = 1e-9  # on continuous potentiometers, a sum this near the threshold is a tie


class EpochStart(NamedTuple):
    """A fingerprint of the machine, and the first epoch (from 0) that began with it."""

    fingerprint: str
    epoch: int


@dataclass(frozen=True, eq=False)
class State:
    """A run between two records. Nothing mutates it, so any number of engines may start from it."""

    knobs: Scaled
    stored: Scaled  # a batch's changes, which wait for the end of the epoch
    slack: Scaled  # where each motor stands in its gear's backlash
    last_step: int = 0  # the run's length
    step: int = 0
    epoch: int = 0  # epochs finished
    place: int = 0  # records shown in this epoch
    corrections: int = 0
    clock: int = 0  # machine time, in microseconds
    called: bool = False  # this epoch has called for a correction
    changed: bool = False  # something has moved in this epoch
    verdict: str = "stopped"
    period: int | None = None
    seen: tuple[EpochStart, ...] = ()  # an epoch that begins like one of these proves a cycle
    in_flight: InFlight = field(default_factory=InFlight)
    first_clean: int | None = None  # the first epoch, from 1, that called for no correction
    ramp: tuple[int, int] | None = None  # the epochs, from 0, of the first and the final rate

    @classmethod
    def begin(cls, problem: Problem, knobs: Scaled | None = None) -> Self:
        """The state before the first record, with the scenario's start or else these knobs."""
        nothing = Scaled(np.zeros(problem.knobs, np.int64))
        start = problem.start() if knobs is None else knobs
        return cls(start, nothing, nothing).extended(problem)

    @property
    def epochs(self) -> int:
        """Epochs begun."""
        return self.epoch + (self.place > 0)

    def extended(self, problem: Problem) -> Self:
        """With the scenario's length still to run. An epoch under way counts as the first."""
        training = problem.training
        if (steps := training.steps) is None:
            epochs = training.max_epochs if training.epochs is None else training.epochs
            steps = max(epochs * problem.epoch_length - self.place, 0)
        ramp = self.ramp
        if training.final_rate is None:
            ramp = None
        elif ramp is None and steps:
            last = self.epoch + (self.place + steps - 1) // max(problem.epoch_length, 1)
            ramp = self.epoch, last
        return replace(self, last_step=self.step + steps, ramp=ramp)

    def rate(self, training: Training, epoch: int) -> Fraction:
        """η in an epoch, counted from 0. It moves along the `ramp`, and then stays at its end."""
        if self.ramp is None or training.final_rate is None or epoch <= self.ramp[0]:
            return training.rate
        first, last = self.ramp
        share = 1 if epoch >= last else Fraction(epoch - first, last - first)
        return training.rate + (training.final_rate - training.rate) * share

    def disturbed(self, *, new_epoch: bool = False) -> Self:
        """After a change from outside, nothing that went before can prove a verdict."""
        state = replace(self, epoch=self.epochs, place=0) if new_epoch else self
        midway = state.place > 0
        state = replace(state, called=midway, changed=midway, first_clean=None)
        return replace(state, verdict="stopped", period=None, seen=())

    def in_clicks(self, problem: Problem, *, continuous: bool) -> Self:
        """The state as an engine for this problem takes it up.

        Its click is small enough to divide every position, step and limit, unless it is in floats.
        """
        state = self._without_lost_delays(problem)
        parts = (state.knobs, state.stored, state.slack)
        if continuous or self.knobs.continuous:
            knobs, stored, slack = (Scaled(part.floats()) for part in parts)
        else:
            scenario = problem.scenario
            sizes = [
                scenario.training.rate / (problem.records.inputs.per * _parts_of_a_level(problem))
            ]
            if scenario.hardware.faults:
                sizes += [scenario.hardware.end_stop or Fraction(1), scenario.hardware.backlash / 2]
            per = math.lcm(*(part.per for part in parts), *(size.denominator for size in sizes))
            if all(part.per == per for part in parts):
                return state
            knobs, stored, slack = (part.refined(per) for part in parts)
        return replace(state, knobs=knobs, stored=stored, slack=slack)

    def _without_lost_delays(self, problem: Problem) -> Self:
        """If a delay has been taken out of the hardware, what it had in flight arrives at once."""
        hardware, state = problem.hardware, self
        afterglow, to_go = self.in_flight.afterglow, self.in_flight.to_go
        if to_go is not None and not hardware.turns_late:
            knobs = Scaled(self.knobs.floats() + to_go)
            state = replace(state, knobs=knobs, in_flight=InFlight(afterglow))
        sensors = problem.records.inputs.counts.shape[1]
        if afterglow is not None and not (hardware.photocell_lag and len(afterglow) == sensors):
            state = replace(state, in_flight=replace(state.in_flight, afterglow=None))
        return state


def _parts_of_a_level(problem: Problem) -> int:
    """An undecided output in binary coding is half a level from either target."""
    unit = problem.unit
    halves = unit.coding == "binary" and (unit.tie == "undecided" or problem.competing)
    return 2 if halves else 1
