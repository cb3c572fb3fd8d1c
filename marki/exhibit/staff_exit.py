"""The way out of an exhibit, which no visitor is to find by chance."""

import math
from collections.abc import Callable

from marki.panel.box import Box, Point
from marki.panel.model.events import Event, Key, Move, Press, Release
from marki.panel.screen import Screen

_HOLD, _LAPSE = 5, 10  # seconds: on the first corner, and then for the other three


class StaffExit:
    """Hold the top left corner, and then touch the other three, clockwise and in good time.

    That calls `leave`, and so does Ctrl+Shift+Q. Any other touch puts it back to the start.
    """

    def __init__(self, leave: Callable[[], object]) -> None:
        self._leave = leave
        self._seconds = math.inf  # since the first corner was pressed
        self._next = 1  # the corner to touch, counted clockwise from 0

    @property
    def begun(self) -> bool:
        """Its time is running."""
        return self._seconds <= _HOLD + _LAPSE

    @property
    def armed(self) -> bool:
        """The hold is complete, and the other corners are awaited."""
        return self.begun and self._seconds >= _HOLD

    def tick(self, seconds: float) -> None:
        """Let time pass."""
        self._seconds += seconds

    def notice(self, event: Event, screen: Screen) -> bool:
        """See an event. Returns True if it was a step on the way out, and nothing else."""
        match event:
            case Key("q", shift=True, control=True):
                self._leave()
                return True
            case Press(point) if self.armed and _corner(point, screen.box) == self._next:
                self._next += 1
                if self._next == 4:
                    self._seconds = math.inf
                    self._leave()
                return True
            case Press(point):
                self._seconds, self._next = 0 if _corner(point, screen.box) == 0 else math.inf, 1
            case Move(point, pressed=True) if not self.armed and _corner(point, screen.box) != 0:
                self._seconds = math.inf
            case Release() if not self.armed:
                self._seconds = math.inf
        return False

    def draw(self, screen: Screen) -> None:
        """Once it is armed, draw a line along the top edge. It tells a visitor nothing."""
        if self.armed:
            screen.fill(screen.box._replace(h=6), screen.theme.good, 0)


def _corner(point: Point, box: Box) -> int | None:
    """The corner that a point is in, counted clockwise from the top left."""
    (x, y), side = point, min(box.w, box.h) / 10
    corners = (0, 0), (box.w, 0), (box.w, box.h), (0, box.h)
    near = (n for n, (a, b) in enumerate(corners) if max(abs(x - a), abs(y - b)) < side)
    return next(near, None)
