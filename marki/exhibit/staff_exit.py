"""The way out of an exhibit by touch, which no visitor is to find by chance."""

from marki.panel.box import Box, Point
from marki.panel.model.events import Event, Move, Press, Release
from marki.panel.screen import Screen

_HOLD, _LAPSE = 5, 10  # seconds: on the first corner, and then for the other three


class StaffExit:
    """Hold the top left corner, and then touch the other three, clockwise and in good time.

    `done` is True once someone has. Any other touch puts it back to the start.
    """

    def __init__(self) -> None:
        self.done = False
        self._seconds: float | None = None  # since the first corner was pressed
        self._next = 1  # the corner to touch, counted clockwise from 0

    @property
    def begun(self) -> bool:
        """Its time is running."""
        return self._seconds is not None

    @property
    def armed(self) -> bool:
        """The hold is complete, and the other corners are awaited."""
        return self._seconds is not None and self._seconds >= _HOLD

    def tick(self, seconds: float) -> bool:
        """Let time pass. Returns whether the picture has changed."""
        if self._seconds is None:
            return False
        was_armed = self.armed
        self._seconds += seconds
        if self._seconds > _HOLD + _LAPSE:
            self._seconds = None
        return self.armed != was_armed

    def notice(self, event: Event, screen: Screen) -> bool:
        """See an event. Returns True if it touched an awaited corner, and is to do nothing else."""
        match event:
            case Press(point) if self.armed and _corner(point, screen.box) == self._next:
                self._next += 1
                if self._next == 4:
                    self.done, self._seconds = True, None
                return True
            case Press(point):
                self._seconds, self._next = 0 if _corner(point, screen.box) == 0 else None, 1
            case Move(point, pressed=True) if not self.armed and _corner(point, screen.box) != 0:
                self._seconds = None
            case Release() if not self.armed:
                self._seconds = None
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
