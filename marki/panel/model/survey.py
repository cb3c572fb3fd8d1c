"""A run done beforehand, to learn where its corrections fall and how long its steps take."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from marki import limits
from marki.errors import InputError
from marki.exact.scaled import Array
from marki.machine.machine import Machine
from marki.numeric.engine import Numeric
from marki.results.engines import quickest, started
from marki.runs.setup import Setup


class Survey:
    """A set-up run on the quickest engine to its end, or to step `until` if that comes first.

    `last` is the step at which it stopped, and `cycle` the steps in the cycle that ended it, or 0.
    `ended` is False if `until` cut it short.

    Raises InputError if the run is too long to draw, or if the weights overflow.
    """

    def __init__(self, setup: Setup, until: int | None = None) -> None:
        self._problem, self._start = setup.problem, setup.state
        self._state, first = setup.state, setup.state.step
        self._moved: list[Array] = [np.zeros(0, bool)]
        self._clocks = {first: setup.state.clock}
        goal = min(setup.state.last_step, limits.STEPS + first if until is None else until)
        too_far = first + limits.FILMED_STEPS + 1
        engine = self._engine_to(min(goal, too_far))
        if goal >= too_far and not engine.log.open_ended:
            raise _too_long()  # no verdict could end it sooner
        self._run(engine)
        if self._state.step == too_far:
            raise _too_long()
        self.last, self.cycle = self._state.step, 0
        self.ended = self._state.verdict != "stopped" or self.last == setup.state.last_step
        if self._state.period and not self._problem.scenario.training.fixed_length:
            self.cycle = self._state.period * self._problem.epoch_length

    def corrections(self, last: int) -> Array:
        """The steps up to `last` that turn a knob. The machine runs on past its end if need be."""
        self._reach(last)
        steps = np.flatnonzero(np.concatenate(self._moved)) + self._start.step + 1
        return steps[steps <= last]

    def seconds_at(self, steps: Iterable[int]) -> dict[int, float]:
        """The machine's time at the end of each of these steps."""
        wanted = sorted(set(steps))
        self._reach(wanted[-1])
        if unknown := [step for step in wanted if step not in self._clocks]:
            rule = Numeric(self._problem, replace(self._start, last_step=unknown[-1]))
            rule.log.until_verdict = False
            for step in unknown:
                rule.run_on(step - rule.log.step)
                self._clocks[step] = rule.state().clock
        return {step: self._clocks[step] / 1e6 for step in wanted}

    def _reach(self, step: int) -> None:
        if step > self._state.step:
            engine = self._engine_to(step)
            engine.log.until_verdict = False
            self._run(engine)

    def _engine_to(self, step: int) -> Machine | Numeric:
        """An engine that goes on from where the last one ended, and no further than this step."""
        state = replace(self._state, last_step=step)
        return started(quickest(self._problem), self._problem, state)

    def _run(self, engine: Machine | Numeric) -> None:
        if isinstance(engine, Numeric):
            self._moved += [passage.moved.copy() for passage in engine.passages(trail=False)]
        else:
            moved = []
            for step in engine.steps():
                moved.append(step.moved)
                self._clocks[step.number] = int(engine.env.now)
            self._moved.append(np.array(moved, bool))
        self._state = engine.finish()
        self._clocks[self._state.step] = self._state.clock


def _too_long() -> InputError:
    limit = f"The limit is {limits.FILMED_STEPS:,} steps"
    return InputError(f"The run is too long to draw. {limit}: shorten it with --epochs.")
