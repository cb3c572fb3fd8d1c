"""A run done beforehand, to learn where it ends, where its corrections fall, and its times."""

from dataclasses import replace

from marki import limits
from marki.errors import InputError
from marki.machine.machine import Machine
from marki.numeric.engine import Numeric
from marki.results.engines import quickest, started
from marki.runs.setup import Setup


class Rehearsal:
    """A set-up run on the quickest engine to its end, or for so many `steps` if they are fewer.

    `last` is the step at which it stopped, and `cycle` the steps in the cycle that ended it, or 0.
    `ended` is False if `steps` cut it short. `corrections` are the steps, counted from 0, that
    turned a knob.

    Raises InputError if the run is too long to draw, or if the weights overflow.
    """

    def __init__(self, setup: Setup, steps: int | None = None) -> None:
        self._problem = setup.problem
        self._state = start = setup.state
        self.corrections: list[int] = []
        self._states = {start.step: start}
        self._clocks = {start.step: start.clock}
        too_far = start.step + limits.FILMED_STEPS + 1
        goal = min(start.last_step, start.step + steps if steps else too_far)
        engine = self._engine_to(goal)
        endless = goal == too_far and not engine.log.open_ended  # no verdict could end it sooner
        if not endless:
            self._run(engine)
        if endless or self._state.step == too_far:
            raise InputError(
                f"The run is too long to draw. The limit is {limits.FILMED_STEPS:,} steps: "
                "shorten it with --epochs."
            )
        self.last, self.cycle = self._state.step, 0
        self.ended = self._state.verdict != "stopped" or self.last == start.last_step
        if engine.log.until_verdict:
            self.cycle = (self._state.period or 0) * self._problem.epoch_length

    def run_on(self, last: int) -> None:
        """Go on past the run's end to a step, so that its corrections and times are known too."""
        if last > self._state.step:
            engine = self._engine_to(last)
            engine.log.until_verdict = False
            self._run(engine)

    def seconds(self, steps: range) -> float:
        """How long some steps take at teaching speed."""
        self.run_on(steps.stop)
        return (self._clock(steps.stop) - self._clock(steps.start)) / 1e6

    def _clock(self, step: int) -> int:
        """The machine has noted every step's time. The rule works in chunks, and so runs again."""
        if step not in self._clocks:
            earlier = self._states[max(known for known in self._states if known < step)]
            rule = Numeric(self._problem, replace(earlier, last_step=step))
            rule.log.until_verdict = False
            self._states[step] = state = rule.finish()
            self._clocks[step] = state.clock
        return self._clocks[step]

    def _engine_to(self, step: int) -> Machine | Numeric:
        """An engine that goes on from where the last one ended, and no further than this step."""
        return started(quickest(self._problem), self._problem, replace(self._state, last_step=step))

    def _run(self, engine: Machine | Numeric) -> None:
        for step in engine.steps():
            if step.moved:
                self.corrections.append(step.number - 1)
            if isinstance(engine, Machine):
                self._clocks[step.number] = int(engine.env.now)
        self._state = engine.finish()
        self._clocks[self._state.step] = self._state.clock
