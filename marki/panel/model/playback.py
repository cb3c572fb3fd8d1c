"""Working a transport as a `Pacing` has planned: each excerpt at its speed, and a cut between."""

import math

from marki.panel.model.excerpts import Cut
from marki.panel.model.pacing import Pacing
from marki.panel.model.transport import Transport

# Shares of a cut: the record before it stays to be read, and then the notice stands on the old
# picture and on the new.
_NOTICE_FROM, _SKIP_FROM = 0.25, 0.6
_SKIPPING_BUDGET = 0.015  # seconds of a frame: behind the notice nothing needs to move smoothly
_LEAP = 1500  # steps: fewer are run on the machine


class Playback:
    """One showing of a plan, on a transport whose machines are at their start."""

    def __init__(self, pacing: Pacing, transport: Transport) -> None:
        self._parts, self._cut_seconds = pacing.parts, pacing.cut_seconds
        self._transport, self._usual_budget = transport, transport.budget
        self._part = 0
        self._elapsed = self._in_cut = 0.0  # seconds
        self.finished = False

    def steer(self, seconds: float) -> bool:
        """Set the transport for a tick of so many seconds. False once the run has been shown."""
        transport = self._transport
        excerpt, _begins, speed = self._parts[self._part]
        if transport.timeline.position < excerpt.after:
            transport.seek(excerpt.after)
        if transport.timeline.position < excerpt.last:
            self._run_to(excerpt.last, speed)
        elif self._part + 1 == len(self._parts):
            transport.pause()
            self.finished = True
            return False
        elif not self._cut_goes_on(seconds):
            self.release()
            self._part, self._in_cut = self._part + 1, 0
            return self.steer(seconds)
        self._elapsed += seconds
        return True

    def release(self) -> None:
        """Hand the transport back at teaching speed, with no goal and no notice of a cut."""
        transport = self._transport
        transport.speed, transport.budget = 1, self._usual_budget
        transport.stop_at = transport.cut = None

    def _cut_goes_on(self, seconds: float) -> bool:
        """Take the machine to the next part. False once it is there, and that part is due."""
        shown, coming = self._parts[self._part : self._part + 2]
        goal = coming.excerpt.after
        skipped, arrived = goal - shown.excerpt.last, self._transport.timeline.position >= goal
        may_skip = self._in_cut >= _SKIP_FROM * self._cut_seconds
        due = may_skip and self._elapsed + seconds / 2 >= coming.begins
        if arrived and (due or not skipped):
            return False
        if self._in_cut >= _NOTICE_FROM * self._cut_seconds:
            self._transport.cut = Cut(skipped, coming.excerpt.highlight)
        if may_skip and not arrived:
            self._skip_to(goal)
        self._in_cut += seconds
        return True

    def _skip_to(self, step: int) -> None:
        """Leap where the numeric rule can stand in. Otherwise run flat out, over several frames."""
        transport = self._transport
        far = step - transport.timeline.position > _LEAP
        if transport.budget == math.inf or (transport.ideal and far):
            transport.seek(step)
        else:
            transport.budget = _SKIPPING_BUDGET
            self._run_to(step, math.inf)

    def _run_to(self, step: int, speed: float) -> None:
        transport = self._transport
        transport.speed, transport.stop_at, transport.running = speed, step, True
