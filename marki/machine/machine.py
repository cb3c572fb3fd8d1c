"""A machine at work: the operator goes through the records, and the logbook is kept."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from marki.exact.scaled import Array, Scaled
from marki.machine import faults
from marki.machine.circuit import Circuit
from marki.machine.comparator import HIGH
from marki.machine.operator import Operator
from marki.machine.ports import Clock
from marki.machine.scale import needs_floats
from marki.machine.signals import Signals
from marki.machine.timer import Beat
from marki.runs.in_flight import InFlight
from marki.runs.logbook import Logbook, require_finite
from marki.runs.order import epoch_order, search_order
from marki.runs.state import State
from marki.runs.step import Step
from marki.scenario.problem import Problem, Records
from marki.scenario.settings import Timetable

_KEPT_CARDS = 4096


def _deck(records: Records, width: int) -> Callable[[int], tuple[Array, list[int]]]:
    """A function that gives a record's card and targets, and keeps the latest at hand.

    A card has `width` inputs. Any feedback is not on it, since that comes down its wire.
    """

    @lru_cache(_KEPT_CARDS)
    def take(record: int) -> tuple[Array, list[int]]:
        return records.inputs.counts[record, :width], records.targets[record].tolist()

    return take


class Machine:
    """The hardware for a problem, started from a state. How its time is sliced changes nothing.

    Running it raises `InputError` if the weights stop being finite, and it is then `broken`.
    """

    def __init__(self, problem: Problem, state: State) -> None:
        scenario = problem.scenario
        state = state.in_clicks(problem, continuous=needs_floats(problem))
        self.problem = problem
        self.env = Clock(state.clock)
        self.log = Logbook(problem, state)
        self.circuit = Circuit(self.env, problem, state, self.log)
        self.timer = self.circuit.timer
        self.record = 0  # the one on show, by its place in the problem's arrays

        timetable = scenario.timing.timetable(state.epoch)
        self._operator = Operator(self.circuit, timetable, scenario.training.most_turns)
        self._take_card = _deck(problem.records, len(self.circuit.controls.card.value))
        self._order: list[int] = epoch_order(problem, state.epoch).tolist()
        self._trainer_errs = scenario.hardware.trainer_errors > 0
        self._speeds_up = scenario.timing.speed_up > 1
        self._damage_step = scenario.hardware.damage_step
        self._continuous = state.knobs.continuous
        self._epoch, self._before = state.epoch, self.circuit.pots.knobs  # as a record began
        self._start, self._picks_mistakes = state, scenario.training.order == "mistakes"
        self._spare: Machine | None = None  # to try the cards on, in the order of mistakes
        self._all_right: Array | None = None  # knobs with which it has found none wrong
        if state.ramp:
            self._set_rate()
        if self.circuit.feedback and state.place:
            _, forced = self._take_card(state.place - 1)
            if self._trainer_errs:
                forced = faults.as_taught(problem, forced, state.step - 1)
            self.circuit.feedback.is_high = forced == [HIGH]

    # Running

    def advance(self, until: float = math.inf) -> Step | None:
        """Run to a machine time, or to the end of the record if that comes first.

        Returns the step if the record has ended. A beat that ends just at `until` stays on show,
        unless it is a turn.
        """
        env, operator = self.env, self._operator
        if until == math.inf:
            self._finish_record()
            return self._last_step()
        if not operator.busy and until > env.now:
            self._begin_record()
        while operator.busy and env.peek() <= until and not self._stays_on_show(until):
            self._next_event()
            if not operator.busy:
                return self._last_step()
        if until > env.now:
            env.run(until=int(until))
        return None

    def next_beat(self) -> Step | None:
        """Run to the start of the next beat. Returns the step if the record has ended."""
        beat = self.timer.beat
        if beat == Beat.REST:
            self._begin_record()
        while self.timer.beat == beat:
            self._next_event()
        return None if self._operator.busy else self._last_step()

    def steps(self, skip: int = 0) -> Iterator[Step]:
        """Run to the end, giving each step but the first `skip`."""
        log, first = self.log, self.log.step + skip
        while not log.finished:
            self._finish_record()
            if log.step > first:
                yield self._last_step()

    def finish(self) -> State:
        """Run to the end, and give the state there."""
        while not self.log.finished:
            self._finish_record()
        return self.state()

    # Looking

    @property
    def broken(self) -> bool:
        """Whether a weight has overflowed, so that the machine can run no further."""
        return self._continuous and not np.isfinite(self.circuit.pots.knobs).all()

    @property
    def beat(self) -> Beat:
        """The present beat."""
        return self.timer.beat

    @property
    def began(self) -> int:
        """The machine time at which the present beat began."""
        return self.timer.began

    @property
    def ends(self) -> int:
        """The machine time at which the present beat ends."""
        return self.timer.ends

    @property
    def phase(self) -> float:
        """The share of the present beat that has passed."""
        return self.timer.phase()

    @property
    def timetable(self) -> Timetable:
        """The lengths of the beats in the present epoch."""
        return self._operator.timetable

    @np.errstate(all="ignore")
    def signals(self) -> Signals:
        """Every signal at this instant."""
        return Signals.of(self.circuit, self.env.now)

    def state(self) -> State:
        """The state, from which another machine would go on alike if this is between records."""
        pots, per = self.circuit.pots, self.circuit.scale.per_weight
        with np.errstate(all="ignore"):
            in_flight = self.circuit.in_flight()
        return self.log.state(
            clock=self.env.now,
            knobs=Scaled(pots.knobs, per),
            slack=Scaled(pots.slack, per),
            stored=Scaled(self.circuit.store.stored, per),
            in_flight=in_flight,
        )

    def hold_up(self, card: Records) -> "Machine":
        """A copy of this machine at rest, with one record held still before it and read.

        The card goes through the same parts, for long enough that no lag or noise shows, and
        nothing is learnt. Look at the copy's `signals` or `circuit`, and do not run it.
        """
        copy = self._steady_copy(card)
        if copy.circuit.feedback and self.circuit.feedback:
            copy.circuit.feedback.is_high = self.circuit.feedback.is_high
        copy._read(*copy._take_card(0))
        return copy

    def run_free(self, cards: Records) -> list[list[int]]:
        """The lamps for each of a sequence of records, with no trainer and nothing learnt.

        They are held up to a copy of this machine at rest, whose feedback starts low.
        """
        copy, lamps = self._steady_copy(cards), []
        for record in range(len(cards)):
            lamps.append(copy._read(copy._take_card(record)[0], [0] * self.problem.units))
            copy.circuit.controls.settle.set(None)
            copy.log.place += 1
        return lamps

    def next_record(self) -> int:
        """The record that a machine at rest is to be shown next, from 0."""
        if self._picks_mistakes and (record := self._find_mistake()) is not None:
            return record
        return self._order[self.log.place]

    def _steady_copy(self, cards: Records) -> "Machine":
        """The knobs as they stand, behind sensors with no lag or noise."""
        steady = {"hardware": {"photocell_lag": 0, "photocell_noise": 0}}
        scenario = self.problem.scenario
        if scenario.hardware.photocell_lag or scenario.hardware.photocell_noise:
            scenario = scenario.with_settings(steady)
        problem = replace(self.problem, scenario=scenario, records=cards)
        return Machine(problem, replace(self.state(), place=0, in_flight=InFlight()))

    def _read(self, card: Array, targets: list[int]) -> list[int]:
        """Put a card through the parts at once, and give the lamps."""
        controls = self.circuit.controls
        controls.card.set(card)
        controls.switches.set(targets)
        controls.hold.set(None)
        with np.errstate(all="ignore"):
            controls.read.set(None)
        return self.circuit.comparator.answers

    def _find_mistake(self) -> int | None:
        """The first card answered wrongly, in a random search that takes no machine time."""
        knobs = self.circuit.pots.knobs
        if knobs is self._all_right:
            return None
        spare = self._spare = self._spare or self._steady_copy(self.problem.records)
        spare.circuit.pots.knobs = knobs
        for record in search_order(self.problem, self.log.step).tolist():
            card, targets = self._take_card(record)
            if spare._read(card, targets) != targets:
                return int(record)
        self._all_right = knobs
        return None

    # One record

    def _begin_record(self) -> None:
        log = self.log
        self.record, self._epoch = self._order[log.place], log.epoch
        if self._picks_mistakes:
            self.record = self.next_record()
        self._before = self.circuit.pots.knobs
        card, targets = self._take_card(self.record)
        if self._trainer_errs:
            targets = faults.as_taught(self.problem, targets, log.step)
        self._operator.present(card, targets)

    def _stays_on_show(self, until: float) -> bool:
        timer = self.timer
        return self.env.peek() == until == timer.ends and timer.beat != Beat.TURN

    def _next_event(self) -> None:
        if self._continuous:
            with np.errstate(all="ignore"):  # weights that overflow get a better message
                self.env.step()
        else:
            self.env.step()
        if not self._operator.busy:
            self._enter_record()

    def _finish_record(self) -> None:
        operator, next_event = self._operator, self.env.step
        if not operator.busy:
            self._begin_record()
        if self._continuous:
            with np.errstate(all="ignore"):
                while operator.busy:
                    next_event()
        else:  # whole clicks need no guard, and it would cost a tenth of the time
            while operator.busy:
                next_event()
        self._enter_record()

    def _enter_record(self) -> None:
        log, notes = self.log, self._operator
        if self._continuous:
            require_finite(self.problem, self.circuit.pots.knobs)
        if log.enter(1, notes.moved, notes.called, notes.changed):
            self._close_epoch()
        if log.step == self._damage_step:
            self.circuit.plugboard.cut_off(faults.dead_knobs(self.problem, log.step))
            self._spare = self._all_right = None

    def _last_step(self) -> Step:
        notes, circuit = self._operator, self.circuit
        return Step(
            problem=self.problem,
            per=circuit.scale.per_weight,
            number=self.log.step,
            epoch=self._epoch + 1,
            shown=self.record,
            signal=notes.x,
            readings=notes.sums,
            answers=notes.answers,
            wanted=circuit.controls.switches.value,
            before=self._before,
            after=circuit.pots.knobs,
            called=notes.called,
            moved=notes.moved,
        )

    def _close_epoch(self) -> None:
        scenario, sensors, pots = self.problem.scenario, self.circuit.sensors, self.circuit.pots
        forgets = sensors.forgets_within(self._operator.timetable.present)
        self.log.close_epoch(pots.knobs, pots.slack, None if forgets else sensors.levels())
        if scenario.training.order == "shuffle":
            self._order = epoch_order(self.problem, self.log.epoch).tolist()
        if self._speeds_up:
            self._operator.timetable = scenario.timing.timetable(self.log.epoch)
        if self._start.ramp:
            self._set_rate()

    def _set_rate(self) -> None:
        rate = self._start.rate(self.problem.scenario.training, self.log.epoch)
        self.circuit.reinforcement.rate = float(rate)
