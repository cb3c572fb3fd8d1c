"""A whole run of the numeric rule, worked in chunks of steps and entered in the logbook."""

from collections.abc import Iterator

import numpy as np

from marki.errors import InputError
from marki.exact.scaled import Array, Scaled
from marki.numeric.arithmetic import Arithmetic
from marki.numeric.inputs import directions, input_vectors
from marki.numeric.layer import Outcome
from marki.numeric.stopwatch import Stopwatch
from marki.numeric.ties import against_rivals, against_threshold, nearest_value, tie_limits
from marki.runs.chunk import Chunk
from marki.runs.logbook import Logbook, require_finite
from marki.runs.order import coming_records, search_order
from marki.runs.state import State
from marki.runs.step import Step
from marki.scenario.problem import Problem

_STEPS_AHEAD = 96  # steps worked out ahead of the reader
_WEIGHTS_AHEAD = 16_000  # and fewer on a large machine, or a frame of the panel would wait
_LONGEST_CHUNK = 2**17  # steps
_MOST_ENTRIES = 2**20  # in the arrays of one chunk


class Numeric:
    """Runs a problem on from a state. It gives the same steps and times as the ideal machine.

    `inputs` are the training records' vectors x. `compiled` forces Numba on or off, and None
    chooses by the amount of work. Raises InputError if the scenario has worn hardware, or later if
    the weights stop being finite.
    """

    def __init__(self, problem: Problem, state: State, *, compiled: bool | None = None) -> None:
        if faults := problem.hardware.faults:
            raise InputError(
                f"The numeric engine is ideal and has no hardware.{faults[0]}. "
                "Use the machine engine, or remove [hardware]."
            )
        state = state.in_clicks(problem, continuous=problem.continuous)
        self.problem, self.log = problem, Logbook(problem, state)
        self.stopwatch = Stopwatch(problem, state)
        self.inputs = input_vectors(problem.records.inputs, problem.rig)
        self._start, self._per, self._floats = state, state.knobs.per, state.knobs.continuous
        self._x = self.inputs.floats() if self._floats else self.inputs.counts
        sizes = np.diff(problem.bounds)
        self._has_knob = np.arange(sizes[0]) < sizes[:, np.newaxis]  # units × the most weights
        self._order, self._order_step = np.empty(0, np.int32), 0  # the records from that step on

        w, x = Scaled(self._by_unit(state.knobs.counts), self._per), self._tables(self._x)
        self._arithmetic = Arithmetic(problem, w, x, problem.records.targets, compiled=compiled)
        self._arithmetic.stored = self._by_unit(state.stored.counts)
        if (system := problem.training.system) != "alpha":
            self._arithmetic.directions = self._tables(directions(self._x, problem.rig, system))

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
            outcome = self._chunk(ahead if endless else min(ahead, self._steps_left), history=True)
            order, readings = outcome.layer.order.tolist(), arithmetic.sums(outcome)
            weights = self._scaled(outcome.weights_after(np.arange(-1, len(order)))).counts
            sums, outputs = readings.tolist(), self._outputs(readings).tolist()
            called, moved = outcome.called.tolist(), outcome.moved.tolist()
            for i, record in enumerate(order):
                if self._floats:
                    require_finite(problem, weights[i + 1])
                step = Step(
                    problem=problem,
                    per=self._per,
                    number=log.step + 1,
                    epoch=log.epoch + 1,
                    shown=record,
                    signal=self._x[record],
                    readings=sums[i],
                    answers=outputs[i],
                    wanted=arithmetic.t[record].tolist(),
                    before=weights[i],
                    after=weights[i + 1],
                    called=called[i],
                    moved=moved[i],
                )
                if log.enter(1, moved[i], called[i], moved[i]):
                    log.close_epoch(step.after)
                if log.finished and not endless:
                    self._end_at(step.after)
                    self._time(outcome, i + 1)
                    yield step
                    return
                yield step
            self._time(outcome, len(order))

    def chunks(self, *, trail: bool) -> Iterator[Chunk]:
        """Run to the end, giving the weights on the way. `trail` asks for all, not only epochs'."""
        for outcome, steps, epochs in self._outcomes(history=trail):
            order, moved = outcome.layer.order[:steps], outcome.moved[:steps]
            vectors, lasted = outcome.epoch_ends[:0], np.zeros(0, np.int64)
            if trail:
                firsts = np.append(0, np.flatnonzero(moved[1:]) + 1)
                vectors, lasted = outcome.weights_after(firsts), np.diff(firsts, append=steps)
            epoch_ends = self._scaled(outcome.epoch_ends[:epochs])
            yield Chunk(epoch_ends, self._scaled(vectors), lasted, order, moved)

    def run_on(self, steps: int) -> None:
        """Run this many more steps at full speed, or to the end if that comes first."""
        last_step = self.log.last_step
        self.log.last_step = min(self.log.step + steps, last_step)
        for _ in self._outcomes():
            pass
        self.log.last_step = last_step

    def finish(self) -> State:
        """Run to the end, and return the state there."""
        self.run_on(self._steps_left)
        return self.state()

    def state(self) -> State:
        """The state at the end of the run. Do not ask earlier: the weights run ahead of the log."""
        knobs, stored = self._scaled(self._arithmetic.w), self._scaled(self._arithmetic.stored)
        return self.log.state(knobs=knobs, stored=stored, clock=self.stopwatch.now)

    @property
    def _steps_left(self) -> int:
        return self.log.last_step - self.log.step

    def _outcomes(self, *, history: bool = False) -> Iterator[tuple[Outcome, int, int]]:
        """Run to the end. Give each chunk's outcome, and how many of its steps and epochs count."""
        problem, log, length = self.problem, self.log, self.problem.epoch_length
        entries = problem.units + problem.knobs // (1 if history else max(length, 1))
        most = min(_MOST_ENTRIES // entries + 1, _LONGEST_CHUNK)
        ahead = min(length, self._steps_left) if log.open_ended else self._steps_left
        self._arithmetic.expect(ahead)
        while not log.finished:
            first = log.step
            outcome = self._chunk(min(ahead, most, self._steps_left), history=history)
            epochs = self._enter(outcome)
            self._time(outcome, steps := log.step - first)
            if self._floats:
                require_finite(problem, self._arithmetic.w)
            yield outcome, steps, epochs
            ahead = min(ahead + ahead // 2 + 1, most)  # slowly, as work past a verdict is wasted

    def _chunk(self, steps: int, *, history: bool) -> Outcome:
        """Work out up to `steps` more steps."""
        problem, log, arithmetic = self.problem, self.log, self._arithmetic
        training = problem.training
        if ramp := self._start.ramp:
            if log.epoch <= ramp[1]:  # a chunk has one rate
                steps = min(steps, problem.epoch_length - log.place)
            rate = float(self._start.rate(training, log.epoch))
            arithmetic.rule = arithmetic.rule._replace(rate=rate)
        if log.step >= self._order_step + len(self._order):
            to_epoch_end = steps + -(log.place + steps) % problem.epoch_length
            self._order = coming_records(problem, log.epoch, log.place, to_epoch_end)
            self._order_step = log.step
        order = self._order[log.step - self._order_step :][:steps]
        if training.order == "mistakes":
            wrong = arithmetic.first_wrong(search_order(problem, log.step))
            order = wrong if len(wrong) else order
        return arithmetic.run(order, log.place, history=history)

    def _enter(self, outcome: Outcome) -> int:
        """Write a chunk into the logbook, up to any verdict. Returns the epochs closed."""
        log, called, moved = self.log, outcome.called, outcome.moved
        epoch_ends = self._in_one_row(outcome.epoch_ends)
        if not log.judges:
            if log.enter(len(moved), int(np.count_nonzero(moved)), called=False, changed=False):
                log.close_epoch(epoch_ends[-1])
            return len(epoch_ends)
        first = closed = 0
        while first < len(moved) and not log.finished:
            end = min(first + log.epoch_length - log.place, len(moved))
            corrections = int(np.count_nonzero(moved[first:end]))
            calls = corrections or int(np.count_nonzero(called[first:end]))
            if log.enter(end - first, corrections, calls > 0, corrections > 0):
                log.close_epoch(epoch_ends[closed])
                closed += 1
            first = end
        if first < len(moved):
            self._end_at(epoch_ends[closed - 1])
        return closed

    def _end_at(self, knobs: Array) -> None:
        """Take back the work done ahead of a verdict."""
        self._arithmetic.w = self._by_unit(knobs)
        if self.log.place == 0:
            self._arithmetic.stored = np.zeros_like(self._arithmetic.w)

    def _time(self, outcome: Outcome, steps: int) -> None:
        self.stopwatch.count(outcome.called[:steps], outcome.repeats[:steps])

    def _outputs(self, sums: Array) -> Array:
        problem, ties = self.problem, self._arithmetic.rule.ties
        if midpoints := problem.classes.midpoints:
            return nearest_value(tie_limits(problem.unit, None), midpoints, sums)
        return against_rivals(ties, sums) if problem.competing else against_threshold(ties, sums)

    # The rule has a row of weights for each unit, and the rest of marki has all in one row.

    def _by_unit(self, rows: Array) -> Array:
        padded = np.zeros((*rows.shape[:-1], *self._has_knob.shape), rows.dtype)
        padded[..., self._has_knob] = rows
        return padded

    def _tables(self, x: Array) -> Array:
        if self.problem.rig.shares_x or self.problem.units == 1:
            return x[np.newaxis]
        return np.ascontiguousarray(self._by_unit(x).swapaxes(0, 1))

    def _in_one_row(self, weights: Array) -> Array:
        if self._has_knob.size == self.problem.knobs:  # no copy is needed
            return weights.reshape(*weights.shape[:-2], self.problem.knobs)
        return np.asarray(weights[..., self._has_knob])

    def _scaled(self, weights: Array) -> Scaled:
        """In one row, and in a type wide enough for plain NumPy."""
        dtype = np.int64 if weights.dtype.kind == "i" else weights.dtype
        return Scaled(self._in_one_row(weights).astype(dtype, copy=False), self._per)
