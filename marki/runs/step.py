"""One record's trip through the machine, or one row of the worked table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, pairwise
from typing import Any

from marki.exact.numerals import Number
from marki.exact.scaled import Array, Scaled
from marki.rules import Rule, squash
from marki.scenario.problem import Problem


def by_unit(problem: Problem, knobs: Scaled) -> list[list[Number]]:
    """One list of values for each response unit."""
    numbers = knobs.numbers()
    return [numbers[first:end] for first, end in pairwise(problem.bounds)]


def worked_columns(problem: Problem) -> list[str]:
    """The worked table's, with one for each number. Inputs and knobs count from 0 with a bias."""
    inputs = problem.rig.x_numbers
    units = [f"_r{unit + 1}" for unit in range(problem.units)] if problem.units > 1 else [""]
    knobs = [f"{i}{unit}" for unit in (units if problem.rig.shares_x else [""]) for i in inputs]
    each = unit_columns(problem.rule)
    return [
        *("epoch", "record", *(f"x{i}" for i in inputs)),
        *(name + unit for name in each for unit in units),
        *(name + knob for name in ("dw", "w") for knob in knobs),
    ]


def unit_columns(rule: Rule) -> list[str]:
    """The headings of what each response unit has a value for."""
    target = ["t"] if rule.taught else []
    activation = ["o"] if rule.squashes else []
    return [*target, "sum", *activation, "output"]


@dataclass(slots=True, kw_only=True, eq=False)
class Step(Sequence[int | float]):
    """The attributes hold an engine's raw counts. The properties give the numbers that they mean.

    As a sequence it is a named tuple of the worked table's row in floats, for a data frame.
    """

    problem: Problem
    per: int  # clicks in a weight of 1
    number: int  # this and the epoch count from 1
    epoch: int
    shown: int | None  # the record's place in the problem's arrays; None if shown by hand
    signal: Array  # what reached the first unit's knobs, or all of the association units
    readings: list[Any]  # each unit's sum
    answers: list[int]  # signs, or ranks where the targets are values
    wanted: list[int]  # likewise
    before: Array
    after: Array  # the knobs as they stand when the record is over
    called: bool  # the rule called for a correction
    moved: bool  # that correction moves a knob, now or, on slow hardware, later

    @property
    def record(self) -> int:
        """The table's row, from 1; or 0 for a card shown by hand."""
        return 0 if self.shown is None else self.problem.record_numbers[self.shown]

    @property
    def per_signal(self) -> int:
        """How many counts of `signal` make an input of 1."""
        return 1 if self.knobs.continuous else self.problem.records.inputs.per

    @property
    def x(self) -> list[Number]:
        """The inputs, with the bias input first. Association or hidden units replace them."""
        return Scaled(self.signal[: self.problem.rig.x_width], self.per_signal).numbers()

    @property
    def sums(self) -> list[Number]:
        """Each response unit's Σ w·x, before any correction."""
        if self.knobs.continuous:
            return self.readings
        per = self.per * self.problem.records.inputs.per
        return [Fraction(reading, per) for reading in self.readings]

    @property
    def activations(self) -> list[float]:
        """Each response unit's o = 1/(1 + e^−a), where a is its sum less the threshold."""
        threshold = self.problem.unit.threshold
        return [squash(float(a - threshold)) for a in self.sums]

    @property
    def outputs(self) -> list[Number]:
        """Each response unit's answer, at the coding's levels or as the nearest value."""
        if self.problem.classes.values and not self.answers[0]:
            return self.sums  # undecided, so midway between two values
        return [self.problem.level(sign) for sign in self.answers]

    @property
    def targets(self) -> list[Number]:
        """Empty where the records have no labels."""
        return [self.problem.level(sign) for sign in self.wanted if sign]

    @property
    def mistake(self) -> bool:
        """Whether any unit missed its target. A rule with no teacher makes no mistakes."""
        return self.problem.rule.taught and self.answers != self.wanted

    @property
    def knobs(self) -> Scaled:
        """All the weights after the step, in one row."""
        return Scaled(self.after, self.per)

    @property
    def turn(self) -> Scaled:
        """How far each knob moved during the step, in one row."""
        return Scaled(self.after - self.before, self.per)

    @property
    def weights(self) -> list[list[Number]]:
        """The weights after the step, with a list for each response unit."""
        return by_unit(self.problem, self.knobs)

    @property
    def changes(self) -> list[list[Number]]:
        """Δw, with a list for each response unit."""
        return by_unit(self.problem, self.turn)

    def values(self) -> list[Number]:
        """The exact numbers of the row, under all of `worked_columns` but the epoch and record."""
        rule = self.problem.rule
        activations = self.activations if rule.squashes else []
        targets = self.targets if rule.taught else []
        middle = (*targets, *self.sums, *activations, *self.outputs)
        return [*self.x, *middle, *self.turn.numbers(), *self.knobs.numbers()]

    @property
    def _fields(self) -> list[str]:
        return worked_columns(self.problem)

    def __iter__(self) -> Iterator[int | float]:
        return chain((self.epoch, self.record), map(float, self.values()))

    def __getitem__(self, index: Any) -> Any:
        return list(iter(self))[index]

    def __len__(self) -> int:
        return 2 + len(self.values())

    def __bool__(self) -> bool:
        return True  # without working out the length

    def __repr__(self) -> str:
        return f"<Step {self.number}: epoch {self.epoch}, record {self.record}>"
