"""Working a transport as a `Plan` says: each part at the plan's speed, and a cut between."""

import math
from collections.abc import Iterator
from itertools import zip_longest

from marki.exhibit.pacing.plan import Plan
from marki.panel.model.transport import Cut, Transport

# Shares of a cut: the record before it stays to be read, and then the notice stands on the old
# picture and on the new.
_NOTICE_FROM, _SKIP_FROM = 0.25, 0.6
_SKIPPING_BUDGET = 0.015  # seconds of a frame: behind the notice nothing needs to move smoothly
_LEAP = 1500  # steps: fewer are run on the machine


class Playback:
    """One showing of a plan, on a transport whose machines are at their start.

    If it is `filmed`, the machines may take as long over a frame as they need.
    """

    def __init__(self, plan: Plan, transport: Transport, *, filmed: bool) -> None:
        if filmed:
            transport.budget = math.inf
        self._transport, self._usual_budget = transport, transport.budget
        self._script = self._play(plan)
        self._elapsed = self._now = 0.0  # seconds, at the end and in the middle of this tick

    def steer(self, seconds: float) -> bool:
        """Set the transport for a tick of so many seconds. False once the run has been shown."""
        self._now, self._elapsed = self._elapsed + seconds / 2, self._elapsed + seconds
        return next(self._script, False)

    def release(self) -> None:
        """Hand the transport back at teaching speed, with no goal and no notice of a cut."""
        transport = self._transport
        transport.speed, transport.budget = 1, self._usual_budget
        transport.stop_at = transport.cut = None

    def _play(self, plan: Plan) -> Iterator[bool]:
        """Yields True before each tick."""
        transport, due = self._transport, 0.0
        transport.seek(plan.parts[0].steps.start)
        for part, coming in zip_longest(plan.parts, plan.parts[1:]):
            yield from self._run_to(part.steps.stop, plan.speed)
            if coming:
                began, goal = self._now, coming.steps.start
                due += part.seconds + plan.cut_seconds
                yield from self._wait(began + _NOTICE_FROM * plan.cut_seconds)
                transport.cut = Cut(goal - part.steps.stop, coming.highlight)
                yield from self._wait(began + _SKIP_FROM * plan.cut_seconds)
                # Leap where the numeric rule can stand in. Else run flat out, over several frames.
                if transport.ideal and goal - part.steps.stop > _LEAP:
                    transport.seek(goal)
                transport.budget = max(self._usual_budget, _SKIPPING_BUDGET)
                yield from self._run_to(goal, math.inf)
                yield from self._wait(due)
            self.release()

    def _run_to(self, step: int, speed: float) -> Iterator[bool]:
        transport = self._transport
        while transport.timeline.position < step:
            transport.speed, transport.stop_at, transport.running = speed, step, True
            yield True

    def _wait(self, until: float) -> Iterator[bool]:
        while self._now < until:
            yield True
