"""A machine at work: its circuit, its operator and its logbook, on one clock."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from marki.exact.scaled import Array, Scaled
from marki.machine.circuit import Circuit
from marki.machine.comparator import HIGH
from marki.machine.operator import Operator
from marki.machine.ports import Clock
from marki.machine.scale import needs_floats
from marki.machine.signals import Signals
from marki.machine.timer import Beat
from marki.runs.in_flight import InFlight
from marki.runs.logbook import Logbook
from marki.runs.order import search_order
from marki.runs.state import State
from marki.runs.step import Step
from marki.scenario.problem import Problem, Records
from marki.scenario.settings import Timetable


class Machine:
    """The hardware for a problem, started from a state. `env.run()` trains it.

    How its time is sliced changes nothing. Running it raises `InputError` if the weights stop being
    finite, and it is then `broken`.
    """

    def __init__(self, problem: Problem, state: State) -> None:
        state = state.in_clicks(problem, continuous=needs_floats(problem))
        self.problem = problem
        self.env = Clock(state.clock)
        self.log = Logbook(problem, state)
        self.circuit = Circuit(self.env, problem, state, self.log)
        self.timer = self.circuit.timer
        self.operator = Operator(self.circuit, problem, state, self.log, self._find_mistake)
        self.env.process(self.operator.work())
        self._spare: Machine | None = None  # to try the cards on, in the order of mistakes
        self._all_right: Array | None = None  # knobs with which it has found none wrong
        if self.circuit.feedback and state.place:
            forced = self.operator.as_taught(state.place - 1, state.step - 1)
            self.circuit.feedback.is_high = forced == [HIGH]

    # Running

    @np.errstate(all="ignore")  # weights that overflow get a better message
    def advance(self, until: float = math.inf) -> Step | None:
        """Run to a machine time, or to the end of the record if that comes first.

        Returns the step if the record has ended. A beat that ends just at `until` stays on show,
        unless it is a turn.
        """
        env, steps_done = self.env, self.log.step
        self.operator.watched = True
        while until == math.inf or self._has_event_by(until):
            env.step()
            if self.log.step > steps_done:
                return self.operator.step
        if until > env.now:
            env.run(until=int(until))
        return None

    @np.errstate(all="ignore")
    def next_beat(self) -> Step | None:
        """Run to the start of the next beat. Returns the step if the record has ended."""
        beat = self.timer.beat
        self.operator.watched = True
        while self.timer.beat == beat:
            self.env.step()
        return self.operator.step if self.timer.beat == Beat.REST else None

    def steps(self, skip: int = 0) -> Iterator[Step]:
        """Run to the end, giving each step but the first `skip`."""
        first = self.log.step + skip
        while not self.log.finished:
            if (step := self.advance()) is not None and step.number > first:
                yield step

    @np.errstate(all="ignore")
    def finish(self) -> State:
        """Run to the end, and give the state there."""
        self.operator.watched = False
        while not self.log.finished:
            self.env.step()
        return self.state()

    def _has_event_by(self, time: float) -> bool:
        due, timer = self.env.peek(), self.timer
        stays_on_show = due == timer.ends and timer.beat != Beat.TURN
        return due < time or (due == time and not stays_on_show)

    # Looking

    @property
    def broken(self) -> bool:
        """Whether a weight has overflowed, so that the machine can run no further."""
        return self.circuit.scale.continuous and not np.isfinite(self.circuit.pots.knobs).all()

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
        return self.operator.timetable

    @property
    def record(self) -> int:
        """The record on show, by its place in the problem's arrays."""
        return self.operator.record

    def next_record(self) -> int:
        """The record that a machine at rest is to be shown next, from 0."""
        return self.operator.next_record()

    @np.errstate(all="ignore")
    def signals(self) -> Signals:
        """Every signal at this instant."""
        return Signals.of(self.circuit, self.env.now)

    @np.errstate(all="ignore")
    def state(self) -> State:
        """The state, from which another machine would go on alike if this is between records."""
        pots, per = self.circuit.pots, self.circuit.scale.per_weight
        return self.log.state(
            clock=self.env.now,
            knobs=Scaled(pots.knobs, per),
            slack=Scaled(pots.slack, per),
            stored=Scaled(self.circuit.store.stored, per),
            in_flight=self.circuit.in_flight(),
        )

    # Trying cards, with nothing learnt

    def hold_up(self, card: Records) -> "Machine":
        """A copy of this machine at rest, with one record held still before it and read.

        The card goes through the same parts, for long enough that no lag or noise shows, and
        nothing is learnt. Look at the copy's `signals` or `circuit`, and do not run it.
        """
        copy = self._steady_copy(card)
        if copy.circuit.feedback and self.circuit.feedback:
            copy.circuit.feedback.is_high = self.circuit.feedback.is_high
        copy.circuit.controls.switches.set(card.targets[0].tolist())
        copy._read(0)
        return copy

    def run_free(self, cards: Records) -> list[list[int]]:
        """The lamps for each of a sequence of records, with no trainer and nothing learnt.

        They are held up to a copy of this machine at rest, whose feedback starts low.
        """
        copy, lamps = self._steady_copy(cards), []
        for record in range(len(cards)):
            lamps.append(copy._read(record))
            copy.circuit.controls.settle.set(None)
            copy.log.place += 1
        return lamps

    def _steady_copy(self, cards: Records) -> "Machine":
        """The knobs as they stand, behind sensors with no lag or noise."""
        steady = {"hardware": {"photocell_lag": 0, "photocell_noise": 0}}
        scenario = self.problem.scenario
        if scenario.hardware.photocell_lag or scenario.hardware.photocell_noise:
            scenario = scenario.with_settings(steady)
        problem = replace(self.problem, scenario=scenario, records=cards)
        return Machine(problem, replace(self.state(), place=0, in_flight=InFlight()))

    @np.errstate(all="ignore")
    def _read(self, record: int) -> list[int]:
        """Put a record's card through the parts at once, and give the lamps."""
        controls = self.circuit.controls
        controls.card.set(self.circuit.cards[record])
        controls.hold.set(None)
        controls.read.set(None)
        return self.circuit.comparator.answers

    def _find_mistake(self) -> int | None:
        """The first card answered wrongly, in a random search that takes no machine time."""
        problem, knobs = self.problem, self.circuit.pots.knobs
        if self._spare is None or self.log.step == problem.hardware.damage_step:
            self._spare, self._all_right = self._steady_copy(problem.records), None
        if knobs is not self._all_right:
            self._spare.circuit.pots.knobs = knobs
            for record in search_order(problem, self.log.step).tolist():
                if self._spare._read(record) != problem.records.targets[record].tolist():
                    return int(record)
        self._all_right = knobs
        return None
