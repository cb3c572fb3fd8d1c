"""The operator's procedure: show a record, read the meters and lamps, and correct the machine.

The operator keeps to the timetable and never waits for a part, so a slow part is read as it
stands. After a wrong answer the trainer forces the right one with a control (documented).
"""

from collections.abc import Callable, Generator

import simpy

from marki.machine import faults
from marki.machine.circuit import Circuit
from marki.machine.timer import Beat
from marki.runs.logbook import Logbook, require_finite
from marki.runs.order import epoch_order
from marki.runs.state import State
from marki.runs.step import Step
from marki.scenario.problem import Problem

Process = Generator[simpy.Event, None, None]
REST, PRESENT, SUM, COMPARE, TURN = Beat


class Operator:
    """Works a circuit's controls from a state on, and keeps the logbook.

    While `watched`, the operator writes each record up as `step`, rests after it, and goes on past
    the end of the run. `find_mistake` gives a record that the machine now gets wrong, if any.
    """

    step: Step

    def __init__(
        self,
        circuit: Circuit,
        problem: Problem,
        start: State,
        log: Logbook,
        find_mistake: Callable[[], int | None],
    ) -> None:
        self._circuit, self._problem, self._start, self._log = circuit, problem, start, log
        self._find_mistake = find_mistake if problem.training.order == "mistakes" else None
        self._errs = problem.hardware.trainer_errors > 0
        self._damage_step = problem.hardware.damage_step
        self.watched = False
        self.record = 0  # the one on show, by its place in the problem's arrays
        self._begin_epoch()

    def work(self) -> Process:
        """The SimPy process that trains the machine.

        While an answer stays wrong and a turn does something, it corrects up to `most_turns` times.
        """
        circuit, problem, log = self._circuit, self._problem, self._log
        controls, begin = circuit.controls, circuit.timer.begin
        most_turns = problem.training.most_turns
        while self.watched or not log.finished:
            timetable, before = self.timetable, circuit.pots.knobs
            self.record = self.next_record()
            controls.card.set(circuit.cards[self.record])
            controls.switches.set(self.as_taught(self.record, log.step))
            yield begin(PRESENT, timetable.present)

            moved = changed = False
            for turn in range(1, most_turns + 1):
                controls.hold.set(None)
                yield begin(SUM, timetable.sum)

                controls.read.set(None)
                controls.judge.set(None)
                if turn == 1:
                    x, sums = circuit.bus.held, circuit.comparator.reading
                    answers, called = circuit.comparator.answers, circuit.store.called
                    changed = circuit.still_moving()
                yield begin(COMPARE, timetable.compare)

                duration, is_last = timetable.compare, True  # with no motor to run, it is short
                if drive := circuit.store.drive:
                    moves_a_knob, moves_anything = circuit.effect_of(drive)
                    moved, changed = moved or moves_a_knob, changed or moves_anything
                    duration, is_last = timetable.turn, turn == most_turns or not moves_anything
                    controls.correct.set((drive, duration))
                if is_last:
                    controls.leak.set(duration)
                yield begin(TURN, duration)

                controls.settle.set(None)
                if is_last:
                    break

            if self.watched:
                self.step = Step(
                    problem=problem,
                    per=circuit.scale.per_weight,
                    number=log.step + 1,
                    epoch=log.epoch + 1,
                    shown=self.record,
                    signal=x,
                    readings=sums,
                    answers=answers,
                    wanted=controls.switches.value,
                    before=before,
                    after=circuit.pots.knobs,
                    called=called,
                    moved=moved,
                )
            self._enter(moved, called, changed)
            if self.watched or log.finished:
                yield begin(REST, 0)

    def next_record(self) -> int:
        """The record that is to be shown next, from 0."""
        mistake = self._find_mistake() if self._find_mistake else None
        return self._order[self._log.place] if mistake is None else mistake

    def as_taught(self, record: int, steps_done: int) -> list[int]:
        """How the trainer sets the switches for a record."""
        targets: list[int] = self._problem.records.targets[record].tolist()
        return faults.as_taught(self._problem, targets, steps_done) if self._errs else targets

    def _enter(self, moved: bool, called: bool, changed: bool) -> None:
        circuit, log = self._circuit, self._log
        if circuit.scale.continuous:
            require_finite(self._problem, circuit.pots.knobs)
        if log.enter(1, moved, called, changed):
            forgets = circuit.sensors.forgets_within(self.timetable.present)
            afterglow = None if forgets else circuit.sensors.levels()
            log.close_epoch(circuit.pots.knobs, circuit.pots.slack, afterglow)
            self._begin_epoch()
        if log.step == self._damage_step:
            circuit.plugboard.cut_off(faults.dead_knobs(self._problem, log.step))

    def _begin_epoch(self) -> None:
        problem, epoch = self._problem, self._log.epoch
        self._order: list[int] = epoch_order(problem, epoch).tolist()
        self.timetable = problem.scenario.timing.timetable(epoch)
        self._circuit.reinforcement.rate = float(self._start.rate(problem.training, epoch))
