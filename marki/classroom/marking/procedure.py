"""What the rule does at any step of a run from any weights, such as a student's own."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from operator import sub
from typing import Any, NamedTuple

import numpy as np

from marki import limits
from marki.classroom.by_hand import require_ideal_teaching_rig
from marki.errors import naming
from marki.exact.numerals import Number
from marki.exact.scaled import Scaled
from marki.numeric.engine import Numeric
from marki.report import verdicts
from marki.results.run import Run
from marki.runs.setup import Setup, set_up
from marki.runs.state import State
from marki.runs.step import Step

Weights = tuple[Number, ...]
# The numbers of one row, by the names in `headings.FIELDS`.
Working = dict[str, Sequence[Number]]


class RuleStep(NamedTuple):
    """One step as the rule works it, from any weights.

    A whole epoch has no `record` or `source`. Standing still has no `epoch` either.
    """

    done: int  # the steps of this run so far, with this one
    before: Weights
    after: Weights
    working: Working
    epoch: int = 0
    record: int = 0
    mistake: bool = False  # the output missed the target
    source: Step | None = None  # as the numeric engine gave it

    @property
    def moves(self) -> bool:
        """Whether it is a correction."""
        return self.before != self.after


def standing_still(done: int, weights: Weights) -> RuleStep:
    """What a row is marked against if it only states the weights after `done` steps."""
    return RuleStep(done, weights, weights, {"before": weights, "w": weights})


class Procedure:
    """A set-up's rule, to be worked a step at a time.

    Raises `InputError` if the scenario is not one to work by hand.
    """

    def __init__(self, setup: Setup) -> None:
        self.setup, self.problem = setup, (problem := setup.problem)
        self.unit, self.training = problem.unit, problem.training
        self.epoch_length = problem.epoch_length
        require_ideal_teaching_rig(problem.scenario)
        with naming(problem.scenario.source):
            limits.refuse_over(limits.WORKED_KNOBS, problem.knobs, "knobs to work by hand")
            records = len(problem.records)
            limits.refuse_over(limits.WORKED_RECORDS, records, "records to work by hand")
        self._state = setup.state.in_clicks(problem, continuous=problem.continuous)
        self.start: Weights = tuple(self._state.knobs.numbers())
        self.clicks = self._state.knobs.per  # in a weight of 1
        self.smooth = self._state.knobs.continuous
        self._steps: dict[tuple[int, Weights], RuleStep] = {}
        self._variants: dict[str, Procedure] = {}

    def under(self, settings: dict[str, Any]) -> "Procedure":
        """The same exercise with these settings. Raises `InputError` if they do not go together."""
        if (key := str(settings)) not in self._variants:
            self._variants[key] = Procedure(set_up(self.problem.scenario, settings))
        return self._variants[key]

    @cached_property
    def run(self) -> Run:
        """The right run, from the scenario's own start."""
        return Run(self.setup, "numeric")

    @cached_property
    def length(self) -> int | None:
        """The steps of the right run. None for a smooth rule with no length, which never ends."""
        if self.training.rule.smooth and not self.problem.scenario.names_a_length:
            return None
        return len(self.run.steps)

    @property
    def ends_on_verdict(self) -> bool:
        """Whether the right run goes on until it settles or cycles, and has no set length."""
        return self.length is not None and self.run.log.until_verdict

    @property
    def stops(self) -> bool | None:
        """The answer to "Does it stop?", or None if the right run proves neither."""
        return {"settled": True, "cycling": False}.get(self.run.verdict) if self.length else None

    @property
    def last_weights(self) -> Weights:
        """Those that the right run ends with."""
        return tuple(self.run.state.knobs.numbers())

    @property
    def headline(self) -> str:
        """How the right run ends, as a sentence without its full stop."""
        return verdicts.headline(self.problem, self.run.state)

    def _place(self, done: int) -> tuple[int, int]:
        """The epoch and the place in it, both from 0, of the step that follows `done` others."""
        epochs, place = divmod(self._state.place + done, self.epoch_length)
        return self._state.epoch + epochs, place

    def ends_epoch(self, done: int) -> bool:
        """Whether an epoch is complete after `done` steps."""
        return self._place(done)[1] == 0

    def step(self, done: int, weights: Weights) -> RuleStep:
        """The step that follows `done` others, from these weights."""
        if known := self._steps.get((done, weights)):
            return known
        ends_batch = self.training.batch and self.ends_epoch(done + 1)
        earlier = min(self.epoch_length - 1, done) if ends_batch else 0  # whose changes it applies
        state = replace(self.state(done - earlier, weights), last_step=self._state.step + done + 1)
        step = next(Numeric(self.problem, state, compiled=False).steps(earlier))
        after = tuple(step.knobs.numbers())
        working: Working = {
            "before": weights,
            "x": step.x,
            "t": step.targets,
            "sum": step.sums,
            "o": step.activations if self.training.rule.squashes else step.outputs,
            "output": step.outputs,
            "Δw": step.turn.numbers(),
            "w": after,
        }
        self._steps[done, weights] = worked = RuleStep(
            done + 1, weights, after, working, step.epoch, step.record, step.mistake, step
        )
        return worked

    def epoch(self, done: int, weights: Weights) -> RuleStep:
        """The rest of the epoch after `done` steps, from these weights, as if it were one step."""
        step = self.step(done, weights)
        while not self.ends_epoch(step.done):
            step = self.step(step.done, step.after)
        working: Working = {
            "before": weights,
            "Δw": list(map(sub, step.after, weights)),
            "w": step.after,
        }
        return RuleStep(step.done, weights, step.after, working, step.epoch)

    def state(self, done: int, weights: Sequence[Number]) -> State:
        """The state after `done` steps, but with these weights, and no changes held for a batch."""
        epoch, place = self._place(done)
        stored = self._state.stored
        if done:
            stored = Scaled(0 * stored.counts, stored.per)
        step, knobs = self._state.step + done, as_knobs(weights)
        state = replace(
            self._state, knobs=knobs, stored=stored, step=step, epoch=epoch, place=place
        )
        return state.disturbed()


def as_knobs(weights: Sequence[Number]) -> Scaled:
    """Weights as an engine holds them: exact, unless one of them is a float."""
    exact = [weight for weight in weights if isinstance(weight, Fraction)]
    return Scaled.of(exact) if len(exact) == len(weights) else Scaled(np.array(weights, float))
