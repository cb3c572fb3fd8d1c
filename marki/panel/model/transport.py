"""Run, pause, step and rewind: turns the time between frames into machine time."""

import math
import time
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from marki.machine.timer import Beat
from marki.panel.model.instruments import Instruments
from marki.runs.step import Step

SPEEDS = (0.1, 0.25, 0.5, 1, 2, 4, 16, 64, 256, math.inf)  # times teaching speed
_BUDGET = 0.002  # seconds of a frame that the machine may take
_FLASHES = 3  # a second, at most

Highlight = Literal["correction", "last correction", "damage", "end", "later"]


class Cut(NamedTuple):
    """How many records a film or a tour is leaving out, and what they give way to."""

    records: int
    towards: Highlight


class Transport:
    """Moves machines through time, as a tape recorder's keys move its tape.

    The first machine leads, and any other keeps to the same record and beat. A method either
    jumps at once, or sets a goal that the next calls of `tick` play towards.
    """

    def __init__(self, instruments: Sequence[Instruments], speed: float = 1) -> None:
        self._machines = instruments
        self.leader, *self._followers = instruments
        self.timeline = self.leader.timeline
        self.speed, self.budget = speed, _BUDGET
        self.running = False
        self.stop_at: int | None = None  # a step
        self.cut: Cut | None = None  # while a film or a tour leaves records out
        self._playing_record = False
        self._beat_ends: int | None = None  # the machine time at which to pause
        self._hurry_to: Callable[[Step], bool] | None = None  # says whether to pause after a step
        self._carry = 0.0  # microseconds too few to have been run yet

    @property
    def moving(self) -> bool:
        """The next tick will move the machine."""
        has_goal = self._stepping or self._hurry_to is not None
        return (self.running or has_goal) and not self.timeline.idle

    @property
    def outruns_the_eye(self) -> bool:
        """Records pass so quickly that lamps which followed them would flash."""
        timing = self.timeline.timetable
        record = (timing.present + timing.sum + 2 * timing.compare) / 1e6
        return self._hurry_to is not None or (self.running and self.speed / record > _FLASHES)

    @property
    def ended(self) -> bool:
        """Every machine's run is over."""
        if not self.timeline.ended or self.timeline.by_hand:
            return False
        return all(follower.timeline.ended for follower in self._followers)

    @property
    def ideal(self) -> bool:
        """No machine has a fault, so the numeric rule can stand in for each."""
        return not any(each.timeline.problem.scenario.hardware.faults for each in self._machines)

    @property
    def _stepping(self) -> bool:
        return self._playing_record or self._beat_ends is not None

    def tick(self, seconds: float) -> None:
        """Play this many seconds, or as much of them as `budget` seconds of work allow.

        Raises InputError if the weights overflow.
        """
        if not self.moving:
            return
        timeline, deadline = self.timeline, time.perf_counter() + self.budget
        flat_out = self._hurry_to is not None or self.speed == math.inf
        left = math.inf if flat_out else seconds * self.speed * 1e6 + self._carry
        while self.moving and left >= 1:
            now, had_ended = timeline.now, self.ended
            until = min(math.inf if flat_out else now + int(left), self._beat_ends or math.inf)
            step = timeline.advance(until)
            left -= timeline.now - now
            if step:
                self._after(step)
                if self.ended and not had_ended and not self._playing_record:
                    self.pause()
                if time.perf_counter() > deadline or (self._playing_record and flat_out):
                    left = 0
            elif until == self._beat_ends:
                self.pause()
        self._carry = left if left < 1 else 0
        self._bring_followers_along()

    def pause(self) -> None:
        """Stop where the machine is, and drop any goal."""
        self.running = self._playing_record = False
        self._beat_ends = self._hurry_to = None

    def run(self) -> None:
        """Play until the run ends. A run that has ended plays on for ever."""
        self.pause()
        self.running = True

    def toggle(self) -> None:
        """Pause a moving machine, or run a still one."""
        if self.moving:
            self.pause()
        else:
            self.run()

    def change_speed(self, notches: int) -> None:
        """Go this many places up or down among `SPEEDS`."""
        notch = sum(speed < self.speed for speed in SPEEDS) + notches
        self.speed = SPEEDS[min(max(notch, 0), len(SPEEDS) - 1)]

    def next_record(self) -> None:
        """Play one record. If one is already being played so, end it at once."""
        if self._playing_record:
            self.finish_record()
        self.pause()
        self._playing_record = True

    def next_beat(self) -> None:
        """Play one beat. If one is already being played so, end it at once."""
        timeline = self.timeline
        if self._beat_ends is not None and (step := timeline.advance(self._beat_ends)):
            self._after(step)
        self.pause()
        if timeline.now == timeline.beat_ends:
            timeline.begin_next_beat()
        self._beat_ends = None if timeline.idle else timeline.beat_ends

    def next_correction(self) -> None:
        """Hurry to the next record that turns a knob and play it. Give up after two epochs."""
        give_up_at = self.timeline.position + 2 * self.timeline.problem.epoch_length

        def should_pause(step: Step) -> bool:
            if step.moved:
                self.seek(step.number - 1)
                self._playing_record = True
                return False
            return step.number >= give_up_at

        self.pause()
        self._hurry_to = should_pause

    def end_of_epoch(self) -> None:
        """Hurry to the end of this epoch."""
        self.pause()
        self._hurry_to = lambda _: self.timeline.between_epochs

    def finish_record(self) -> None:
        """Jump to the end of any record under way, and pause."""
        if not self.timeline.resting and (step := self.timeline.advance()):
            self._after(step)
        self.pause()

    def previous_record(self) -> None:
        """Jump back to the start of the record under way, or else of the last one."""
        position = self.timeline.position
        self.seek(position - 1 if self.timeline.resting else position)

    def previous_beat(self) -> None:
        """Jump back to the end of the beat before."""
        timeline = self.timeline
        moment, resting = timeline.beat_began, timeline.resting
        if resting and timeline.position == timeline.first:
            self.pause()
            return
        self.previous_record()
        if resting:
            while timeline.beat < Beat.COMPARE:
                timeline.begin_next_beat()
            moment = timeline.beat_ends
        if moment > timeline.beat_ends or not timeline.resting:
            timeline.advance(moment)
        self._bring_followers_along()

    def seek(self, position: int) -> None:
        """Jump to the end of a step, and pause."""
        self.pause()
        self.timeline.seek(min(position, self.timeline.furthest))
        leapt = False
        while self.timeline.position < position and (step := self.timeline.advance()):
            self._after(step)
            if leapt or not self.ideal:
                continue
            if leapt := all(each.is_far_from(position) for each in self._machines):
                for each in self._machines:
                    each.leap_towards(position)
        self._bring_followers_along()

    def _after(self, step: Step) -> None:
        """Note a step that has ended, and pause if it was the goal."""
        self.leader.note(step)
        for follower in self._followers:
            follower.timeline.seek(step.number)
            follower.note(follower.timeline.recent[-1])
        arrived = self._stepping or step.number == self.stop_at
        if arrived or (self._hurry_to and self._hurry_to(step)):
            self.pause()

    def _bring_followers_along(self) -> None:
        for follower in self._followers:
            follower.timeline.follow(self.timeline)
