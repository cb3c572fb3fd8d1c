"""The five controls at the foot of the panel, and its menu. `model/commands.py` has their work."""

import math

from marki.language import _
from marki.language.lines import LINE_BREAK
from marki.panel.box import Box, Point
from marki.panel.hotspots import Hotspot, hotspot_at
from marki.panel.model.commands import COMMANDS
from marki.panel.model.panel import Panel
from marki.panel.parts import tabs
from marki.panel.parts.context import Context
from marki.panel.parts.fittings import command_button
from marki.panel.parts.status import LAMP_WIDTH, agreement_lamp, counters
from marki.panel.screen import Screen
from marki.panel.theme import GREEN, INK

_GAP = 6
_COLUMN_GAP = 12


def height(screen: Screen) -> float:
    """How much room the controls need. An upright window has them in two rows."""
    return 2 * screen.finger + _GAP if screen.is_tall else screen.finger


def draw(screen: Screen, box: Box, context: Context, panel: Panel) -> None:
    """Draw back, run, step, the speed, the timeline with its counters, and the menu's button."""
    finger, on_phone = screen.finger, screen.form == "phone"
    if not screen.is_tall:
        buttons, speed, middle, menu = box.columns(400, 2 * finger + 72, None, 128, gap=14)
    else:
        middle, row = box.grid(2, 1, _GAP)
        buttons, speed, menu = row.columns(
            None, 2 * finger + 52, finger if on_phone else 150, gap=6
        )

    _keys(screen, buttons, speed, panel)
    _progress(screen, middle, context, panel)
    command_button(screen, menu, panel, "menu", label="☰" if on_phone else "", size=24)


def in_a_column(screen: Screen, box: Box, context: Context, panel: Panel) -> None:
    """Draw the same controls from the bottom up, under the choice of the machine or a view."""
    finger = screen.finger
    top, views, middle, speed, buttons = box.rows(
        finger, finger, None, finger, 1.15 * finger, gap=_COLUMN_GAP
    )
    machine, menu = top.columns(None, finger, gap=_COLUMN_GAP)
    tabs.machine_and_stepper(screen, machine, views, context)
    command_button(screen, menu, panel, "menu", label="☰", size=24)
    _keys(screen, buttons, speed, panel)
    figures, middle = middle.rows(None, finger, gap=0)
    if not panel.comparing:  # each machine has its own figures
        lines = counters(context.instruments, LINE_BREAK)
        screen.paragraph(lines, figures.inset(14, 0), 20, screen.theme.dim)
        middle, lamp = middle.columns(None, finger, gap=0)
        agreement_lamp(screen, lamp, context)
    _timeline(screen, middle, middle.centre[1], context, panel)


def pointer(screen: Screen, panel: Panel) -> None:
    """Draw the keyboard's pointer: a frame round its hotspot, and a ring where it can drag."""
    point = panel.pointer.point
    if point is None:
        return
    spot = hotspot_at(screen.hotspots, point)
    if spot and spot.name:
        x, y, w, h = spot.box.inset(-4)
        for edge in (
            Box(x, y, w, 4),
            Box(x, y + h - 4, w, 4),
            Box(x, y, 4, h),
            Box(x + w - 4, y, 4, h),
        ):
            screen.fill(edge, screen.theme.good, 2)
    if not spot or spot.drag or not spot.name:
        screen.ring(point, 15, INK, 8)
        screen.ring(point, 13, GREEN, 4)


def _keys(screen: Screen, buttons: Box, speed: Box, panel: Panel) -> None:
    _transport(screen, buttons, panel)
    _speed(screen, speed, panel)


def _transport(screen: Screen, box: Box, panel: Panel) -> None:
    """Back, run or pause, and step. One whose words would be cut shows only its sign."""
    run = (_("❚❚ Pause"), "❚❚") if panel.transport.moving else (_(COMMANDS["run"].label), "▶")
    buttons = {
        "previous record": (_(COMMANDS["previous record"].label), "❚◀"),
        "run": run,
        "next record": (_(COMMANDS["next record"].label), "▶❚"),
    }
    gap = _COLUMN_GAP if screen.form == "sideways" else _GAP
    places = box.columns(None, 0.35 * box.w, None, gap=gap)
    for (name, (words, sign)), place in zip(buttons.items(), places, strict=True):
        label = words if screen.fits(words, place.inset(6, 2), 24) else sign
        command_button(screen, place, panel, name, label=label)


def _speed(screen: Screen, box: Box, panel: Panel) -> None:
    speed = panel.transport.speed
    slower, dial, faster = box.columns(screen.finger, None, screen.finger, gap=0)
    command_button(screen, slower, panel, "slower", size=28)
    screen.text(_("max") if speed == math.inf else f"{speed:.3g}×", dial, 24)
    command_button(screen, faster, panel, "faster", size=28)


def _progress(screen: Screen, box: Box, context: Context, panel: Panel) -> None:
    """The timeline, with the counters beside or above it, and the agreement lamp."""
    theme = screen.theme
    if panel.comparing:  # each machine has its own figures
        _timeline(screen, box, box.centre[1], context, panel)
        return
    box, lamp = box.columns(None, LAMP_WIDTH if box.w > 800 else screen.finger, gap=12)
    agreement_lamp(screen, lamp, context)
    if box.w > 800:
        box, figures = box.columns(None, 440, gap=6)
        middle = box.centre[1]
    else:
        figures, middle = box.inset(14, 0)._replace(h=28), box.bottom - 17
    screen.text(counters(context.instruments), figures, 22, theme.dim, "left")
    _timeline(screen, box, middle, context, panel)


def _timeline(screen: Screen, area: Box, middle: float, context: Context, panel: Panel) -> None:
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
        panel.transport.seek(timeline.first + round(share * steps))

    screen.hotspots.append(Hotspot(area, press=seek, drag=seek, name="timeline"))
