"""A whole run of the numeric rule, worked in chunks of steps and entered in the logbook."""

from collections.abc import Iterator

import numpy as np

from marki.errors import InputError
from marki.exact.scaled import Array, Scaled
from marki.numeric.arithmetic import Arithmetic
from marki.numeric.rule import Outcome
from marki.numeric.stopwatch import Stopwatch
from marki.numeric.ties import nearest_value, tie_limits
from marki.runs.logbook import Logbook, require_finite
from marki.runs.order import coming_records, search_order
from marki.runs.passage import Passage
from marki.runs.state import State
from marki.runs.step import Step
from marki.scenario.problem import Problem

_STEPS_AHEAD = 96  # steps worked out ahead of the reader
_WEIGHTS_AHEAD = 16_000  # and fewer on a large machine, or a frame of the panel would wait
_LONGEST_CHUNK = 2**17  # steps
_MOST_ENTRIES = 2_000_000  # in the arrays of one chunk


class Numeric:
    """Runs a problem on from a state. It gives the same steps and times as the ideal machine.

    `compiled` forces Numba on or off, and None chooses by the amount of work. Raises InputError if
    the scenario has worn hardware, or later if the weights stop being finite.
    """

    def __init__(self, problem: Problem, state: State, *, compiled: bool | None = None) -> None:
        if faults := problem.scenario.hardware.faults:
            raise InputError(
                f"The numeric engine is ideal and has no hardware.{faults[0]}. "
                "Use the machine engine, or remove [hardware]."
            )
        state = state.in_clicks(problem, continuous=problem.continuous)
        self.problem, self.log = problem, Logbook(problem, state)
        self._start, self._floats = state, state.knobs.continuous
        self._arithmetic = Arithmetic(problem, state, compiled=compiled)
        self._stopwatch = Stopwatch(problem, state)
        # The coming records from the start of one epoch, which chunks share where they can
        self._order, self._order_epoch = np.empty(0, np.int32), 0

    def steps(self, skip: int = 0, *, endless: bool = False) -> Iterator[Step]:
        """Run to the end, giving each step but the first `skip`.

        `endless` goes on past any verdict or limit.
        """
        problem, log, arithmetic = self.problem, self.log, self._arithmetic
        self.run_on(skip)
        ahead = 8
        arithmetic.expect(0 if log.open_ended else self._steps_left)
        while endless or not log.finished:
            ahead = min(2 * ahead, _STEPS_AHEAD, _WEIGHTS_AHEAD // problem.knobs + 8)
            before = arithmetic.scaled(arithmetic.w).counts
            wanted = ahead if endless else min(ahead, self._steps_left)
            order, outcome = self._chunk(wanted, every_step=True)
            after = arithmetic.scaled(outcome.weights).counts
            sums, outputs = outcome.sums.tolist(), self._outputs(outcome).tolist()
            called, moved = outcome.any_called.tolist(), outcome.any_moved.tolist()
            for i, record in enumerate(order[: len(after)].tolist()):
                if self._floats:
                    require_finite(self.problem, after[i])
                step = Step(
                    problem=problem,
                    per=arithmetic.per,
                    number=log.step + 1,
                    epoch=log.epoch + 1,
                    shown=record,
                    signal=arithmetic.x[record],
                    readings=sums[i],
                    answers=outputs[i],
                    wanted=arithmetic.targets[record].tolist(),
                    before=before,
                    after=after[i],
                    called=called[i],
                    moved=moved[i],
                )
                if log.enter(1, moved[i], called[i], moved[i]):
                    log.close_epoch(after[i])
                before = step.after
                if log.finished and not endless:
                    self._end_at(before)
                    self._time(outcome, i + 1)
                    yield step
                    return
                yield step
            self._time(outcome, len(after))

    def passages(self, *, trail: bool) -> Iterator[Passage]:
        """Run to the end, giving the weights on the way. `trail` asks for all, not only epochs'."""
        scaled = self._arithmetic.scaled
        for order, outcome, epochs in self._chunks(trail=trail):
            steps, moved = len(order), outcome.any_moved[: len(order)]
            vectors, lasted = outcome.trail, np.zeros(0, np.int64)
            if trail:
                changes = np.flatnonzero(moved)
                lasted = np.diff(changes, prepend=0, append=steps)
                first = 0 if lasted[0] else 1  # the very first step changed the weights
                vectors, lasted = vectors[first : len(lasted)], lasted[first:]
            yield Passage(scaled(outcome.weights[:epochs]), scaled(vectors), lasted, order, moved)

    def epoch_ends(self) -> Iterator[Scaled]:
        """Run to the end, giving the weights after each epoch."""
        for ends, *_ in self.passages(trail=False):
            yield from (ends[epoch] for epoch in range(len(ends)))

    def finish(self) -> State:
        """Run to the end, and return the state there."""
        for _ in self._chunks():
            pass
        return self.state()

    def state(self) -> State:
        """The state at the end of the run. Do not ask earlier: the weights run ahead of the log."""
        arithmetic = self._arithmetic
        return self.log.state(
            knobs=arithmetic.scaled(arithmetic.w),
            stored=arithmetic.scaled(arithmetic.stored),
            clock=self._stopwatch.now,
        )

    @property
    def inputs(self) -> Scaled:
        """The training records' input vectors x."""
        return self._arithmetic.inputs

    @property
    def readings(self) -> int:
        """How often the machine would have read its lamps so far."""
        return self._stopwatch.readings

    @property
    def _steps_left(self) -> int:
        return self.log.last_step - self.log.step

    def run_on(self, steps: int) -> None:
        """Run this many more steps at full speed, or to the end if that comes first."""
        last_step = self.log.last_step
        self.log.last_step = min(self.log.step + steps, last_step)
        for _ in self._chunks():
            pass
        self.log.last_step = last_step

    def _outputs(self, outcome: Outcome) -> Array:
        if not (midpoints := self.problem.classes.midpoints):
            return outcome.outputs
        return nearest_value(tie_limits(self.problem.scenario.unit, None), midpoints, outcome.sums)

    def _time(self, outcome: Outcome, steps: int) -> None:
        self._stopwatch.count(outcome.any_called[:steps], outcome.repeats[:steps])

    def _chunks(self, *, trail: bool = False) -> Iterator[tuple[Array, Outcome, int]]:
        """Run to the end. Give the records shown in each chunk, its outcome, and its epoch ends."""
        log, length = self.log, self.problem.epoch_length
        open_ended = log.open_ended
        self._arithmetic.expect(min(length, self._steps_left) if open_ended else self._steps_left)
        entries = self.problem.units + self.problem.knobs // max(length, 1)
        most = min(_MOST_ENTRIES // entries + 1, _LONGEST_CHUNK)
        ahead = min(length, most) if open_ended else most
        while not log.finished:
            first = log.step
            order, outcome = self._chunk(min(ahead, self._steps_left), trail=trail)
            epochs = self._enter(outcome)
            self._time(outcome, steps := log.step - first)
            if self._floats:
                require_finite(self.problem, self._arithmetic.w)
            yield order[:steps], outcome, epochs
            # Work past a verdict is wasted, and so is the order of a chunk that stops early.
            ahead = min(ahead + ahead // 2 + 1, 2 * steps + _STEPS_AHEAD, most)

    def _chunk(
        self, steps: int, *, every_step: bool = False, trail: bool = False
    ) -> tuple[Array, Outcome]:
        """Work out up to `steps` more steps. Returns their records and their outcome."""
        problem, place = self.problem, self.log.place
        if ramp := self._start.ramp:
            if self.log.epoch <= ramp[1]:  # a chunk has one rate
                steps = min(steps, problem.epoch_length - place)
            rate = self._start.rate(problem.scenario.training, self.log.epoch)
            self._arithmetic.set_rate(float(rate))
        epoch = self.log.epoch if problem.scenario.training.order == "shuffle" else 0
        if epoch != self._order_epoch or len(self._order) < place + steps:
            self._order = coming_records(problem, epoch, 0, problem.epoch_length + steps)
            self._order_epoch = epoch
        order = self._order[place : place + steps]
        if problem.scenario.training.order == "mistakes":
            wrong = self._arithmetic.first_wrong(search_order(problem, self.log.step))
            order = wrong.astype(order.dtype) if len(wrong) else order
        return order, self._arithmetic.run(order, place, every_step=every_step, trail=trail)

    def _enter(self, outcome: Outcome) -> int:
        """Write a chunk into the logbook, up to any verdict. Returns the epochs closed."""
        log = self.log
        called, moved = outcome.any_called, outcome.any_moved
        if not log.judges:
            corrections = int(np.count_nonzero(moved))
            if log.enter(len(moved), corrections, called=False, changed=False):
                log.close_epoch(self._arithmetic.w)
            return len(outcome.weights)
        first = closed = 0
        while first < len(moved) and not log.finished:
            end = min(first + log.epoch_length - log.place, len(moved))
            corrections = int(np.count_nonzero(moved[first:end]))
            calls = corrections or int(np.count_nonzero(called[first:end]))
            if log.enter(end - first, corrections, calls > 0, corrections > 0):
                log.close_epoch(outcome.weights[closed])
                closed += 1
            first = end
        if first < len(moved):
            self._end_at(outcome.weights[closed - 1])
        return closed

    def _end_at(self, weights: Array) -> None:
        """Take back the work done ahead of a verdict."""
        self._arithmetic.w = weights
        if self.log.place == 0:
            self._arithmetic.stored = np.zeros_like(weights)
