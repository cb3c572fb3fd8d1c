"""What the panel makes of a user's events."""

import math
from collections.abc import Callable

from marki.panel.box import Point
from marki.panel.hotspots import Hotspot, hotspot_at
from marki.panel.model import files
from marki.panel.model.commands import REPEATING_KEYS, command_for
from marki.panel.model.events import Drop, Event, Key, Move, Press, Release, Wheel
from marki.panel.model.panel import Panel
from marki.panel.screen import Screen

_SLOP = 8  # panel units that a press may wander before it is a drag
WOBBLE = 24  # panel units that a finger may roll when it taps or rests


class EventHandler:
    """Passes keys to their commands, and the pointer to the hotspot that it holds or is over.

    `redraw` draws the panel as it now is, for a touch that calls up a new screen to draw on.
    """

    def __init__(self, panel: Panel, redraw: Callable[[], Screen] | None = None) -> None:
        self._panel, self._redraw = panel, redraw
        self._held: Hotspot | None = None
        self._pressed_at: Point | None = None  # None once the press has become a drag
        self._awaits_drag = False  # the press acts only if it becomes a drag

    def handle(self, event: Event, screen: Screen) -> bool:
        """Act on an event that met this frame. Returns whether anything may have changed."""
        panel = self._panel
        with panel.guarded():
            noticed = panel.overlay.notice(event, screen) if panel.overlay else "pass"
            if noticed != "pass":
                self._held = None
                if noticed == "new screen" and isinstance(event, Press):
                    self._begin_drag(event)
                return True
            match event:
                case Key():
                    self._held = None
                    panel.pointer.hotspots = screen.hotspots
                    self._key(event)
                case Press(point, primary=True) if under := hotspot_at(screen.hotspots, point):
                    panel.say("")
                    panel.pointer.put_away()
                    self._held, self._pressed_at, self._awaits_drag = under, point, False
                    under.press(point)
                case Move(point) if self._held and self._held.drag:
                    if self._dragging(self._held, point):
                        self._held.drag(point)
                case Release() | Press(primary=True):
                    self._held = None
                case Wheel(point, notches) if (
                    under := hotspot_at(screen.hotspots, point)
                ) and under.wheel:
                    under.wheel(notches)
                case Drop(path) if not panel.mode.locked:
                    self._held = None
                    panel.say("")
                    files.drop(panel, path)
                case _:
                    return False
        return True

    def _begin_drag(self, press: Press) -> None:
        """Let a stroke act on the new screen, but no tap, since the user had not seen it yet."""
        hotspots = self._redraw().hotspots if self._redraw and press.primary else []
        if (under := hotspot_at(hotspots, press.point)) and under.drag:
            self._held, self._pressed_at, self._awaits_drag = under, press.point, True

    def _dragging(self, held: Hotspot, point: Point) -> bool:
        """Whether the press has become a drag. One that waited for that is made as it does so."""
        if self._pressed_at:
            if math.dist(self._pressed_at, point) <= (WOBBLE if self._awaits_drag else _SLOP):
                return False
            if self._awaits_drag:
                held.press(self._pressed_at)
            self._pressed_at = None
        return True

    def _key(self, key: Key) -> None:
        if key.system or (key.repeated and key.name not in REPEATING_KEYS):
            return
        if command := command_for(self._panel, key.name, shift=key.shift):
            if command.needs != "pointer":
                self._panel.say("")
            command.run(self._panel)
