"""What the theorems say about a scenario, beside what its run did."""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from marki.analysis.separability import all_separable, unit_groups
from marki.errors import Choice, InputError
from marki.exact.numerals import Number
from marki.exact.scaled import Scaled, magnitude, widened
from marki.results.engines import quickest
from marki.results.run import Run
from marki.runs.setup import Setup
from marki.scenario.problem import Problem

_CRITERION_EPOCHS = 1000
_FAST_STEPS, _SLOW_STEPS = 10_000_000, 100_000  # a few seconds' worth
_LONG_INPUT = 2**24  # counts past this soon take the sums beyond 64 bits


class EpochScore(NamedTuple):
    """How the weights at the end of an epoch do."""

    epoch: int
    criterion: Number
    wrong: int


class Analysis:
    """A set-up's separability, margin and mistake bound, beside its `run`.

    Each figure is worked out when it is first asked for. Records with no targets raise
    `InputError`.
    """

    def __init__(self, setup: Setup) -> None:
        self.problem = problem = setup.problem
        if not problem.classes.labels:
            raise InputError(
                f"{problem.scenario.source}: the records have no targets, so there is nothing to "
                "separate. Give them two classes or more."
            )
        if problem.classes.values:
            raise InputError(
                f"{problem.scenario.source}: the delta rule takes these targets as values, so "
                "there are no classes to separate.",
                [Choice("Take them as classes", {"rule": "hebbian"})],
            )
        self.groups = list(unit_groups(problem))
        self.run = Run(_shortened(setup), quickest(problem))
        self._whole_length = setup.state.last_step

    @cached_property
    def separable(self) -> bool | None:
        """Whether any weights get every record right, or None if neither could be proved."""
        return all_separable(self.groups)

    @property
    def separating_weights(self) -> list[list[Fraction]] | None:
        """Such weights, if there are any: a list for each response unit, as `start` takes them."""
        found = [weights for group in self.groups for weights in group.proof.weights or ()]
        return found if self.separable else None

    @property
    def radius(self) -> float:
        """R, the length of the longest x."""
        return square_root(max(group.radius_squared for group in self.groups))

    @property
    def margin(self) -> float | None:
        """γ, the widest margin, or None. Of response units that learn apart, the narrowest γ."""
        squares = [g.margin_squared for g in self.groups if g.margin_squared is not None]
        return square_root(min(squares)) if len(squares) == len(self.groups) else None

    @property
    def mistake_bound(self) -> Fraction | None:
        """Novikoff's (R/γ)², added up over response units that learn apart, if it applies."""
        if self.no_bound_because:
            return None
        return sum((group.bound for group in self.groups if group.bound), Fraction(0))

    @cached_property
    def no_bound_because(self) -> str | None:
        """The first reason why the mistake bound does not apply, or None if it does."""
        scenario, start = self.problem.scenario, self.run.setup.state
        unit, training, rivals = scenario.unit, scenario.training, self.problem.rivalrous
        squares = [group.margin_squared for group in self.groups]
        reasons = {
            "the records are not separable": self.separable is False,
            "the margin could not be worked out exactly": None in squares,
            "the theorem needs a margin above 0": 0 in squares,
            "the theorem needs ±1 targets": unit.coding == "binary" and not rivals,
            "the theorem needs the hebbian rule": training.rule.name != "hebbian" and not rivals,
            "the theorem needs the alpha system": training.system != "alpha",
            "the theorem needs a correction after each record, not a batch": training.batch,
            "the theorem needs a start of zeros": start.step or start.knobs.counts.any(),
            "the theorem needs a threshold of 0": unit.threshold and not rivals,
            "the theorem needs a band of 0": unit.band,
            "the theorem needs ideal hardware": scenario.hardware.faults,
        }
        return next((reason for reason, found in reasons.items() if found), None)

    @property
    def corrections(self) -> int:
        """How many the run made."""
        return self.run.corrections

    @property
    def cut_short(self) -> bool:
        """Whether the run would have been long, so that only its beginning was followed."""
        return self.run.verdict == "stopped" and self.run.state.step < self._whole_length

    @cached_property
    def obstacles(self) -> list[str]:
        """Each thing that alone stops the learning: "no bias", "0/1 inputs" or "0/1 targets"."""
        problem, scenario = self.problem, self.problem.scenario
        if self.separable:
            zero_gain = scenario.training.rule.name == "hebbian" and not scenario.unit.low
            stuck = self.run.verdict == "stuck" and not scenario.hardware.faults
            return ["0/1 targets"] if zero_gain and stuck else []
        if self.separable is None or not problem.rig.weighs_columns or scenario.unit.bias_input:
            return []  # a bias knob makes up for any coding
        biased = scenario.with_settings({"unit.bias_input": 1})
        mended = {"no bias": replace(problem, scenario=biased)}
        if self.input_low == 0:
            bipolar = replace(problem.records, inputs=Scaled(2 * problem.records.inputs.counts - 1))
            mended["0/1 inputs"] = replace(problem, records=bipolar)
        return [name for name, other in mended.items() if all_separable(unit_groups(other))]

    @cached_property
    def by_epoch(self) -> list[EpochScore]:
        """The perceptron criterion after each of the first thousand epochs."""
        run = self.run
        ends = enumerate(islice(run.epoch_ends(), _CRITERION_EPOCHS), run.setup.state.epoch + 1)
        return [EpochScore(n, self._criterion(w), run.scorer.wrong_count(w)) for n, w in ends]

    @property
    def input_low(self) -> int | None:
        """The inputs' low level, −1 or 0, if the knobs weigh them and all are at that or at 1."""
        inputs = self.problem.records.inputs
        if not self.problem.rig.weighs_columns or inputs.per > 1 or inputs.largest > 1:
            return None
        lows = (self.problem.unit.low, -1, 0)
        return next((low for low in lows if np.isin(inputs.counts, (low, 1)).all()), None)

    @property
    def as_threshold(self) -> list[tuple[Number, list[Number]]]:
        """The run's final weights with no bias knob: each unit's threshold and other weights."""
        threshold = 0 if self.problem.competing else self.problem.unit.threshold
        return [(threshold - bias, rest) for bias, rest in self._biases()]

    @property
    def other_coding(self) -> list[list[Number]] | None:
        """The run's final weights for 0/1 inputs in place of ±1, or the reverse, with x₀ = 1.

        It is None if the inputs are of neither kind.
        """
        if self.input_low is None:
            return None
        # ±1 inputs are 2x − 1 of 0/1 ones, and those are (x + 1)/2 of these.
        times, shift = (Fraction(2), -1) if self.input_low else (Fraction(1, 2), Fraction(1, 2))
        return [
            [bias + shift * sum(rest), *(times * w for w in rest)] for bias, rest in self._biases()
        ]

    def _biases(self) -> list[tuple[Number, list[Number]]]:
        """For each response unit, the constant term of its final sum, and its other weights."""
        x0 = self.problem.rig.bias_input
        return [(w[0] * x0, w[1:] if x0 else w) for w in self.run.weights]

    def _criterion(self, weights: Scaled) -> Number:
        """−Σ t·a where that is positive, with a counted from the threshold or the top sum."""
        sums, t = self.run.scorer.sums(weights), self.problem.records.targets
        theta, a = self.problem.unit.threshold * sums.per, sums.counts
        numerator, denominator = (float(theta), 1) if sums.continuous else theta.as_integer_ratio()
        if not sums.continuous:
            a = widened(a, 2 * (max(magnitude(a), 1) * denominator + abs(int(numerator))) * a.size)
        if self.problem.competing:
            total = (a.max(axis=1) - a[t > 0]).sum() * denominator
        else:
            total = np.maximum(t * (numerator - a * denominator), 0).sum()
        return float(total) if sums.continuous else Fraction(int(total), sums.per * denominator)


def square_root(square: Fraction) -> float:
    """The root of a fraction, which may itself be beyond the range of floats."""
    return float((Decimal(square.numerator) / square.denominator).sqrt())


def _shortened(setup: Setup) -> Setup:
    """Inseparable records run to the limit. Unless the user set it, keep that to seconds."""
    problem, state = setup.problem, setup.state
    if problem.scenario.names_a_length:
        return setup
    epochs = max(_affordable_steps(problem) // problem.epoch_length, 1)
    last = state.step + epochs * problem.epoch_length - state.place
    return replace(setup, state=replace(state, last_step=min(state.last_step, last)))


def _affordable_steps(problem: Problem) -> int:
    long_numbers = problem.records.inputs.largest > _LONG_INPUT and not problem.continuous
    slow = problem.hardware.faults or long_numbers
    steps = _SLOW_STEPS // problem.units if slow else _FAST_STEPS
    return steps // (1 + problem.knobs // 1000)
