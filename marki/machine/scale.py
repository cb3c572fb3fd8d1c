"""The numbers that the parts work in: whole counts where they can be exact, and else floats."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from marki.exact.numerals import Number
from marki.exact.scaled import ROOM, Array, Scaled
from marki.runs.state import State
from marki.scenario.problem import Problem


def needs_floats(problem: Problem) -> bool:
    """Whether this machine can have a knob between two clicks, or a signal between two counts."""
    hardware = problem.hardware
    drifts = hardware.motor_tolerance or hardware.leakage or hardware.turns_late
    half_lit = hardware.photocell_lag and not problem.rig.has_retina
    return bool(problem.continuous or drifts or half_lit)


class Scale:
    """Converts between a scenario's numbers and the parts', for a state that is `in_clicks`."""

    def __init__(self, problem: Problem, state: State) -> None:
        training, inputs = problem.training, problem.records.inputs
        self.continuous = state.knobs.continuous
        self.per_weight = state.knobs.per
        self.per_signal = 1 if self.continuous else inputs.per
        self._rate = training.rate / self.per_signal
        self.per_sum = self.per_weight * self.per_signal

        # The bounds that keep whole counts from overflowing
        self.strongest_signal = max(inputs.largest, inputs.per)
        self.longest_turn = 0
        self.kind_of_travel: type = np.float64
        if not self.continuous:
            records = problem.epoch_length if training.batch else 1
            one_record = 2 * self.clicks(self._rate) * self.strongest_signal
            self.longest_turn = state.stored.largest + records * one_record
            fits = max(self.longest_turn, state.knobs.largest) < ROOM
            self.kind_of_travel = np.int64 if fits else object

    def clicks(self, size: Fraction) -> Any:
        """A weight, or a change in one, as the potentiometers count it."""
        return (
            float(size) if self.continuous else size.numerator * self.per_weight // size.denominator
        )

    def travel(self, volts: Fraction) -> Any:
        """How far a motor is driven by this voltage, for each count of its signal."""
        return self.clicks(volts * self._rate)

    def weights(self, clicks: Array) -> Array:
        """Positions or travel of the knobs, as floats."""
        return Scaled(clicks, self.per_weight).floats()

    def signals(self, counts: Array) -> Array:
        """The signals at the knobs, as floats."""
        return Scaled(counts, self.per_signal).floats()

    def sums(self, counts: Sequence[Any]) -> Array:
        """The bus's sums, as floats."""
        return np.array([count / self.per_sum for count in counts], float)

    def exact_sums(self, counts: Sequence[Any]) -> list[Number]:
        """The bus's sums between two turns, as fractions wherever the machine is exact."""
        return [count if self.continuous else Fraction(count, self.per_sum) for count in counts]
