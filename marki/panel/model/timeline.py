"""A machine in an operator's hands: it runs, takes actions, and goes back and forth in time.

Going back is a replay from a snapshot. Snapshots thin out with their distance from the present,
so memory stays flat however long the machine runs.

This file and `scene.py` are the only ones in the panel that read the machine.
"""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from marki.errors import InputError
from marki.exact.scaled import Array, Scaled
from marki.machine.machine import Machine
from marki.machine.timer import Beat
from marki.numeric.engine import Numeric
from marki.panel.model.actions import Action, RawRecord, SetRecord, ShowRecord, apply, on_its_own
from marki.results.lockstep import difference, ideal_twin
from marki.runs.setup import Setup
from marki.runs.state import State
from marki.runs.step import Step
from marki.scenario.problem import Problem
from marki.scenario.settings import Timetable

_SNAPSHOT_EVERY = 128  # steps
_NEAR_SNAPSHOTS = 16  # at each spacing
_FAR_SNAPSHOTS = 128  # over the whole run, at most


class Snapshot(NamedTuple):
    """All that a machine can be built again from, between two records."""

    problem: Problem
    state: State
    by_hand: Problem | None = None  # one record, to be shown before the problem's next


class Timeline:
    """One machine's run, which can be moved to any step and changed there by actions.

    `first` and `furthest` are the steps at which it began and that it has reached, `actions` has
    each action with its step, and `recent` has the last steps up to the present.
    """

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.first = self.furthest = setup.state.step
        self.actions: list[tuple[int, Action]] = []
        self.recent: deque[Step] = deque(maxlen=48 if setup.problem.knobs <= 64 else 8)
        self._snapshots = {self.first: Snapshot(setup.problem, setup.state)}
        self._acted: dict[int, Snapshot] = {}  # what the actions at each step came to
        # Where and how the machine left the rule, by the step of the last action before that
        self._disagreements: dict[int, tuple[int, str]] = {}
        self._twin: Iterator[Step] | None  # the numeric rule, kept for steps not run before
        self.last_levels: Array  # what the sensors gave for the last of the recent steps
        self._restore(self.first)

    @property
    def position(self) -> int:
        """Steps done."""
        return self.machine.log.step

    @property
    def now(self) -> int:
        """The machine's time, in microseconds."""
        return int(self.machine.env.now)

    @property
    def beat(self) -> Beat:
        """The beat that the record on the sensors is in."""
        return self.machine.beat

    @property
    def beat_began(self) -> int:
        """The machine time at which this beat began."""
        return self.machine.began

    @property
    def beat_ends(self) -> int:
        """The machine time at which this beat ends."""
        return self.machine.ends

    @property
    def timetable(self) -> Timetable:
        """The lengths of the beats in the present epoch."""
        return self.machine.timetable

    @property
    def resting(self) -> bool:
        """The machine is between two records."""
        return self.beat == Beat.REST

    @property
    def between_epochs(self) -> bool:
        """No record of this epoch has ended yet."""
        return self.machine.log.place == 0

    @property
    def motors_running(self) -> bool:
        """A relay is closed, so that the motors have power."""
        return any(self.machine.circuit.relays.contacts())

    @property
    def moved_this_epoch(self) -> bool:
        """Something has turned since this epoch began."""
        return self.machine.log.changed

    @property
    def ended(self) -> bool:
        """The run is over. A cycling one never is: it is there to be watched going round."""
        log = self.machine.log
        return log.finished and log.verdict != "cycling"

    @property
    def broken(self) -> bool:
        """The machine has stopped with an error, and runs again only after a `seek`."""
        return self.machine.broken

    @property
    def idle(self) -> bool:
        """There is nothing to show the machine."""
        return not len(self.machine.problem.records)

    @property
    def just_acted(self) -> bool:
        """The operator has acted, and no record has begun since."""
        return self.resting and self.position in self._acted

    @property
    def by_hand(self) -> bool:
        """The record under way, or about to be, is one shown by hand."""
        return self._origin.by_hand is not None

    @property
    def problem(self) -> Problem:
        """With the changes of the actions up to the present."""
        return self._origin.problem

    @property
    def latest_problem(self) -> Problem:
        """With every action's changes, even those that lie ahead of the present."""
        return self._acted[max(self._acted)].problem if self._acted else self.setup.problem

    @property
    def edits_ahead(self) -> bool:
        """An action now would drop later changes to the records."""
        return any(at > self.position and isinstance(a, SetRecord) for at, a in self.actions)

    @property
    def disagreement(self) -> str | None:
        """Where the machine has left the numeric rule, since the last action."""
        step, finding = self._disagreements.get(self._acted_at, (0, None))
        return finding if step <= self.position else None

    def state(self) -> State:
        """As at the end of the last record."""
        return self._origin.state if self.by_hand else self.machine.state()

    @property
    def left_by_hand(self) -> Scaled | None:
        """The knobs as the operator left them, if the last action has come since the last step."""
        acted = self._acted.get(self.position)
        return acted.state.knobs if acted else None

    def rate_for(self, step: Step | None) -> Fraction:
        """η for a recent step, or with None for the record under way."""
        problem, epoch = (
            (step.problem, step.epoch - 1) if step else (self.problem, self.machine.log.epoch)
        )
        return self._origin.state.rate(problem.scenario.training, epoch)

    @property
    def unbroken_since(self) -> int:
        """The step from which the machine has run to the present with nothing done by hand."""
        acted = self._acted.get(self._acted_at)
        shown_by_hand = acted is not None and acted.by_hand is not None and not self.by_hand
        return max(self._acted_at + 1 if shown_by_hand else self._acted_at, self.first)

    def as_at(self, step: int) -> tuple[Problem, State]:
        """What the machine was to run, and its state, at the end of a step up to the present."""
        past = copy(self)
        past.recent, past._snapshots = deque(maxlen=0), dict(self._snapshots)
        past._restore(max(at for at in (*self._snapshots, *self._acted) if at <= step))
        past.seek(step)
        return past.machine.problem, past.machine.state()

    def shown_by_hand(self, after: int) -> RawRecord | None:
        """The record that was given by hand just after a step, if one was."""
        actions = (action for step, action in self.actions if step == after)
        return next((each.raw for each in actions if isinstance(each, ShowRecord)), None)

    def replayed(self) -> Iterator[Step]:
        """Every step from the start to the run's end, or to `furthest` if that is later."""
        again, actions = Timeline(self.setup), deque(self.actions)
        while True:
            while actions and actions[0][0] == again.position:
                again.act(actions.popleft()[1])
            over = again.machine.log.finished and not again.by_hand
            if (over and again.position >= self.furthest) or not (step := again.advance()):
                return
            yield step

    def advance(self, until: float = math.inf) -> Step | None:
        """To a machine time or the end of the record. Returns the step if the record has ended."""
        if self.idle:
            return None
        at_furthest = self.resting and self.position == self.furthest
        if at_furthest and self._twin is None and not self.disagreement:
            twin = ideal_twin(self.machine.problem, self.machine.state(), compiled=False)
            self._twin = twin.steps(endless=True)
        if (step := self.machine.advance(until)) is None:
            return None
        if step.number > self.furthest:
            self.furthest = step.number
            if self._twin and (finding := _disagreement(step, self._twin)):
                self._disagreements[self._acted_at], self._twin = (step.number, finding), None
        self.last_levels = self.machine.circuit.sensors.outputs()
        if self.by_hand:
            step.shown = None
            self._resume()
        self.recent.append(step)
        if step.number in self._acted:
            self._restore(step.number)
        elif step.number % _SNAPSHOT_EVERY == 0:
            self._take_snapshot()
        return step

    def begin_next_beat(self) -> None:
        """Advance to the first microsecond after this beat."""
        self.advance(self.beat_ends + 1)

    def seek(self, position: int) -> None:
        """Go to the end of a step."""
        position = max(position, self.first)
        # Start early enough to fill `recent` again.
        early = max(position - (self.recent.maxlen or 0), self.first)
        start = max(step for step in (*self._snapshots, *self._acted) if step <= early)
        begun = self.position if self.resting else self.position + 1
        if self.position < start or begun > position or self.broken:
            self.recent.clear()
            self._restore(start)
        while self.position < position and self.advance():
            pass

    def leap(self, stops: Sequence[int]) -> Iterator[State]:
        """Go on to each of some later steps by the numeric rule, and give the state there.

        The machine must be ideal, at rest at the furthest step, and not showing a record by hand.
        It goes no further than the run's end.
        """
        problem = self.problem
        rule = Numeric(problem, self.state())
        for stop in sorted({*stops, *_lasting_snapshots(self.position, stops[-1])}):
            rule.run_on(stop - rule.log.step)
            if rule.log.finished:  # stay short of the end, so that the machine shows how it came
                break
            self.furthest, self._snapshots[stop] = stop, Snapshot(problem, state := rule.state())
            if stop in stops:
                yield state
        if self.furthest > self.position:
            self.recent.clear()
            self._restore(self.furthest)

    def act(self, action: Action) -> None:
        """Finish any record under way, then act. What had come after this step is dropped."""
        if not self.resting:
            self.advance()
        now = self.position
        problem, state = apply(action, self.problem, self.state())
        by_hand = on_its_own(action.raw, problem) if isinstance(action, ShowRecord) else None
        # A record that was waiting to be shown belongs to the future too.
        self.actions = [
            (at, old)
            for at, old in self.actions
            if at < now or (at == now and not isinstance(old, ShowRecord))
        ]
        self.actions.append((now, action))
        self._snapshots = {at: kept for at, kept in self._snapshots.items() if at <= now}
        earlier = {at: kept for at, kept in self._acted.items() if at < now}
        # In one assignment, so that a signal that ends the program never finds the edits missing.
        self._acted = earlier | {now: Snapshot(problem, state, by_hand)}
        self._disagreements = {at: kept for at, kept in self._disagreements.items() if at < now}
        self.furthest = now
        self._restore(now)

    def follow(self, leader: "Timeline") -> None:
        """Keep to the same record, beat and part of the beat as another timeline."""
        if self.position != leader.position or self.beat > leader.beat:
            self.seek(leader.position)
        while self.beat < leader.beat and not self.idle:
            self.begin_next_beat()
        if not leader.resting:
            began, ends = self.beat_began, self.beat_ends
            moment = began + round(leader.machine.phase * (ends - began))
            # Short of the turn's very end, or the record would end before the leader's.
            self.advance(min(moment, ends - 1 if self.beat == Beat.TURN else ends))

    def _restore(self, step: int) -> None:
        self._acted_at = max((at for at in self._acted if at <= step), default=-1)
        self._begin(self._acted.get(step) or self._snapshots[step])
        if not self.recent:
            self.last_levels = self.machine.circuit.sensors.outputs()

    def _begin(self, snapshot: Snapshot) -> None:
        problem, state, by_hand = self._origin = snapshot
        if by_hand:
            self.machine = Machine(by_hand, replace(state, place=0, seen=()))
        else:
            self.machine = Machine(problem, state)
        self._twin = None

    def _resume(self) -> None:
        """Back to the records, at the place where the record shown by hand broke in."""
        problem, before, _ = self._origin
        state = replace(self.machine.state(), epoch=before.epoch, place=before.place)
        self._begin(Snapshot(problem, state.disturbed().extended(problem)))

    def _take_snapshot(self) -> None:
        now = self.position
        self._snapshots[now] = Snapshot(self.problem, self.machine.state())
        # A coarse grid over the whole run stays too, so that no seek is a long replay.
        widest = _power_of_two_above(self.furthest // _FAR_SNAPSHOTS)
        for step in list(self._snapshots):
            spacing = _power_of_two_above(abs(now - step) // _NEAR_SNAPSHOTS)
            if step % min(spacing, widest) != 0 and step != self.first:
                del self._snapshots[step]


def _lasting_snapshots(first: int, last: int) -> set[int]:
    """Steps between these two whose snapshots outlive the thinning, closer together near `last`."""
    spacing = max(_power_of_two_above(last // _FAR_SNAPSHOTS), _SNAPSHOT_EVERY)
    steps = set(range(spacing, last, spacing))
    while (spacing := spacing // 2) >= _SNAPSHOT_EVERY:
        steps |= set(range(spacing, last, spacing)[-_NEAR_SNAPSHOTS // 2 :])
    return {step for step in steps if step > first}


def _power_of_two_above(number: int) -> int:
    return 1 << number.bit_length()


def _disagreement(step: Step, twin: Iterator[Step]) -> str | None:
    try:
        return difference(step, next(twin))
    except InputError:
        return f"step {step.number}: the rule's weights overflow, and the machine's do not."
