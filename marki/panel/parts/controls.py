"""The five controls at the foot of the panel, and its menu. `model/commands.py` has their work."""

import math
from collections.abc import Callable
from functools import partial

from marki.language import _
from marki.panel.box import Box, Point
from marki.panel.hotspots import Hotspot, hotspot_at
from marki.panel.model.commands import COMMANDS
from marki.panel.model.panel import Panel
from marki.panel.parts import status
from marki.panel.parts.context import Context
from marki.panel.parts.wires import wire
from marki.panel.screen import Screen
from marki.panel.theme import GREEN, INK
from marki.panel.widgets import fullest

_GAP = 6


def draw(screen: Screen, box: Box, context: Context, panel: Panel) -> None:
    """Draw back, run, step, the speed, the timeline with its counters, and the menu's button.

    They take one row, two or three, as the box has height for.
    """
    finger, transport = screen.finger, panel.transport
    speed_width, menu_width = 2 * finger + 54, 128 if box.w > 800 else finger
    if box.h < 2 * finger:
        keys, speed, progress, menu = box.columns(400, speed_width, None, menu_width, gap=14)
    elif box.h < 3 * finger:
        progress, row = box.grid(2, 1, _GAP)
        keys, speed, menu = row.columns(None, speed_width, menu_width, gap=_GAP)
    else:
        progress, row, keys = box.rows(None, finger, 1.15 * finger)
        speed, menu = row.columns(None, menu_width)

    def button(name: str, place: Box, sign: str = "", words: str = "") -> None:
        """That of a command, with its sign alone if its words would not fit."""
        command = COMMANDS[name]
        words = words or _(command.label)
        label = fullest(screen, [words, sign or words], place.inset(6, 2), 24)
        screen.button(label, place, partial(command.run, panel), lit=command.lit(panel), size=24)

    back, run, step = keys.columns(None, 0.35 * keys.w, None, gap=_GAP)
    button("previous record", back, "❚◀")
    if transport.moving:
        button("run", run, "❚❚", _("❚❚ Pause"))
    else:
        button("run", run, "▶")
    button("next record", step, "▶❚")
    slower, dial, faster = speed.columns(finger, None, finger, gap=0)
    button("slower", slower)
    screen.text(_("max") if transport.speed == math.inf else f"{transport.speed:.3g}×", dial, 24)
    button("faster", faster)
    _progress(screen, progress, context, transport.seek)
    button("menu", menu, "☰", "" if menu.w > finger else "☰")


def pointer(screen: Screen, panel: Panel) -> None:
    """Draw the keyboard's pointer: a frame round its hotspot, and a ring where it can drag."""
    point = panel.pointer.point
    if point is None:
        return
    spot = hotspot_at(screen.hotspots, point)
    if spot and spot.name:
        wire(screen, spot.box.inset(-2).outline, screen.theme.good, 4)
    if not spot or spot.drag or not spot.name:
        screen.ring(point, 15, INK, 8)
        screen.ring(point, 13, GREEN, 4)


def _progress(screen: Screen, box: Box, context: Context, go_to: Callable[[int], object]) -> None:
    """The timeline, with the counters beside or above it, and the agreement lamp."""
    middle = box.centre[1]
    if not context.comparing:  # or each machine has its own figures
        box = status.agreement_lamp(screen, box, context)
        if box.w > 800:
            box, figures = box.columns(None, 440, gap=8)
        else:
            figures, middle = box.inset(14, 0)._replace(h=box.h - 34), box.bottom - 17
        status.counters(screen, figures, context)
    _timeline(screen, box, middle, context, go_to)


def _timeline(
    screen: Screen, area: Box, middle: float, context: Context, go_to: Callable[[int], object]
) -> None:
    timeline, theme, box = context.instruments.timeline, screen.theme, area.inset(16, 0)
    # The track grows by whole stretches, so that its ticks do not creep at every step.
    stretch = max(min(2 * timeline.problem.epoch_length, 64), 1)
    steps = max(math.ceil((timeline.furthest - timeline.first) / stretch), 1) * stretch

    def x(step: int) -> float:
        return box.x + box.w * (step - timeline.first) / steps

    screen.fill(Box(box.x, middle - 3, box.w, 6), theme.raised, 3)
    screen.fill(Box(box.x, middle - 3, x(timeline.position) - box.x, 6), theme.dim, 3)
    if steps <= box.w / 5:
        for step in sorted(context.instruments.corrections):
            screen.fill(Box(x(step) - 1, middle - 10, 2, 20), theme.text, 0)
    screen.dot((x(timeline.position), middle), 13, theme.text)

    def seek(point: Point) -> None:
        share = max(0, min(1, (point[0] - box.x) / box.w))
        go_to(timeline.first + round(share * steps))

    screen.hotspots.append(Hotspot(area, press=seek, drag=seek, name="timeline"))
