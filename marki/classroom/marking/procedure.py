"""What the rule does at any step of a run from any weights, such as a student's own."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from marki import limits
from marki.classroom.by_hand import (
    corrects_each_mistake,
    is_plain_delta,
    require_ideal_teaching_rig,
)
from marki.classroom.marking.mistakes import HandStep, Working
from marki.errors import naming
from marki.exact.numerals import Number
from marki.exact.scaled import Scaled
from marki.numeric.engine import Numeric
from marki.results.run import Run
from marki.runs.order import epoch_order
from marki.runs.setup import Setup
from marki.runs.state import State
from marki.runs.step import Step

Weights = tuple[Number, ...]


class RuleStep(NamedTuple):
    """One step as the rule works it, or a whole epoch, which then has no `record`."""

    done: int  # the steps of this run so far, with this one
    epoch: int
    record: int | None
    before: Weights
    after: Weights
    working: Working
    mistake: bool = False  # the output missed the target

    @property
    def moves(self) -> bool:
        """Whether it is a correction."""
        return self.before != self.after


class Procedure:
    """A set-up's rule, to be worked a step at a time.

    Raises `InputError` if the scenario is not one to work by hand.
    """

    def __init__(self, setup: Setup) -> None:
        self.setup, self.problem = setup, (problem := setup.problem)
        require_ideal_teaching_rig(problem.scenario)
        with naming(problem.scenario.source):
            limits.refuse_over(limits.WORKED_KNOBS, problem.knobs, "knobs to work by hand")
            records = len(problem.records)
            limits.refuse_over(limits.WORKED_RECORDS, records, "records to work by hand")
        self._state = setup.state.in_clicks(problem, continuous=problem.continuous)
        self.start: Weights = tuple(self._state.knobs.numbers())
        self.clicks = self._state.knobs.per  # in a weight of 1
        self.smooth = self._state.knobs.continuous
        self._known: dict[tuple[int, Weights], tuple[Weights, Working, bool]] = {}
        self._orders: dict[int, list[int]] = {}

    @cached_property
    def run(self) -> Run:
        """The right run, from the scenario's own start."""
        return Run(self.setup, "numeric")

    @cached_property
    def length(self) -> int | None:
        """The steps of the right run. None for a smooth rule with no length, which never ends."""
        scenario = self.problem.scenario
        if scenario.training.rule.smooth and not scenario.names_a_length:
            return None
        return len(self.run.steps)

    @cached_property
    def is_textbook(self) -> bool:
        """Whether `HandStep` can work it: one unit, two classes, and a textbook's rule."""
        problem, training = self.problem, self.problem.scenario.training
        exact = corrects_each_mistake(training) and not self.smooth
        rule_fits = exact or (is_plain_delta(training) and not training.batch)
        return rule_fits and problem.units == 1 and not problem.classes.values

    def place(self, done: int) -> tuple[int, int]:
        """The epoch and the place in it, both from 0, of the step that follows `done` others."""
        epochs, place = divmod(self._state.place + done, self.problem.epoch_length)
        return self._state.epoch + epochs, place

    def step(self, done: int, weights: Weights) -> RuleStep:
        """The step that follows `done` others, from these weights."""
        epoch, place = self.place(done)
        scenario = self.problem.scenario
        if not self.is_textbook or scenario.training.order == "mistakes" or scenario.unit.feedback:
            step = self.engine_step(done, weights)
            after = tuple(step.knobs.numbers())
            working = _working(step)
            return RuleStep(done + 1, epoch + 1, step.record, weights, after, working, step.mistake)
        # The engine takes ten times as long over a single step.
        record = self._order(epoch)[place]
        if not (known := self._known.get((record, weights))):
            x, t = self.records[record]
            working = HandStep(scenario.unit, scenario.training, weights, weights, x, t).row()
            working |= {"x": x, "o": working["output"]}
            known = tuple(working["w"]), working, working["output"] != [t]
            self._known[record, weights] = known
        return RuleStep(done + 1, epoch + 1, self.problem.record_numbers[record], weights, *known)

    def epoch(self, done: int, weights: Weights) -> RuleStep:
        """The rest of the epoch after `done` steps, from these weights, as if it were one step."""
        step = self.step(done, weights)
        while self.place(step.done)[1]:
            step = self.step(step.done, step.after)
        change = [new - old for new, old in zip(step.after, weights, strict=True)]
        working: Working = {"Δw": change, "w": step.after}
        return RuleStep(step.done, step.epoch, None, weights, step.after, working)

    def engine_step(self, done: int, weights: Sequence[Number]) -> Step:
        """The same as `step`, as the numeric engine gives it."""
        _, place = self.place(done)
        ends_batch = self.problem.scenario.training.batch and place + 1 == self.problem.epoch_length
        earlier = min(place, done) if ends_batch else 0  # steps whose changes this one applies
        state = replace(self.state(done - earlier, weights), last_step=self._state.step + done + 1)
        return next(Numeric(self.problem, state, compiled=False).steps(earlier))

    def state(self, done: int, weights: Sequence[Number]) -> State:
        """The state after `done` steps, but with these weights, and no changes held for a batch."""
        epoch, place = self.place(done)
        stored = self._state.stored
        if done:
            stored = Scaled(np.zeros_like(stored.counts), stored.per)
        return replace(
            self._state,
            knobs=as_knobs(weights),
            stored=stored,
            step=self._state.step + done,
            epoch=epoch,
            place=place,
            verdict="stopped",
            seen=(),
        )

    def _order(self, epoch: int) -> list[int]:
        if self.problem.scenario.training.order != "shuffle":
            epoch = 0
        if epoch not in self._orders:
            self._orders[epoch] = epoch_order(self.problem, epoch).tolist()
        return self._orders[epoch]

    @cached_property
    def records(self) -> list[tuple[list[Number], Number]]:
        """Each record's x, with any bias input first, and its target."""
        records, unit = self.problem.records, self.problem.scenario.unit
        bias: list[Number] = [Fraction(unit.bias_input)] if unit.bias_input else []
        return [
            ([*bias, *records.inputs[record].numbers()], unit.level(sign))
            for record, (sign,) in enumerate(records.targets.tolist())
        ]


def as_knobs(weights: Sequence[Number]) -> Scaled:
    """Weights as an engine holds them: exact, unless one of them is a float."""
    exact = [weight for weight in weights if isinstance(weight, Fraction)]
    return Scaled.of(exact) if len(exact) == len(weights) else Scaled(np.array(weights, float))


def _working(step: Step) -> Working:
    squashes = step.problem.scenario.training.rule.squashes
    return {
        "x": step.x,
        "t": step.targets,
        "sum": step.sums,
        "o": step.activations if squashes else step.outputs,
        "output": step.outputs,
        "Δw": step.turn.numbers(),
        "w": step.knobs.numbers(),
    }
