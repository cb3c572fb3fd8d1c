"""One association unit, followed from its wires on the retina to its motor and its knob."""

import numpy as np

from marki.exact.numerals import MINUS
from marki.language import _
from marki.panel.box import Box
from marki.panel.parts import knobs, motors, wires
from marki.panel.parts.context import Context
from marki.panel.parts.explanations import explain_on_press
from marki.panel.parts.fittings import fault_label
from marki.panel.replay import remembered
from marki.panel.screen import Screen
from marki.panel.theme import DARK, GLASS, PAPER, mix
from marki.scenario.rigs.wiring import Wiring


def draw(screen: Screen, box: Box, context: Context) -> None:
    """Draw the followed unit. In a tall box its knob lies under its wires, and else beside them."""
    knob = context.manual.followed
    unit = int(context.scene.problem.rig.knob_inputs[knob])
    screen.fill(box, screen.theme.pane)
    explain_on_press(screen, box, context, "wires")
    inside = box.inset(14, 10)
    if box.h > 0.6 * box.w:
        top, machinery = inside.grid(2, 1, 10)
    else:
        top, machinery = inside.columns(None, min(0.38 * inside.w, 1.6 * inside.h), gap=4)
    field, words = top.columns(min(top.h, 0.4 * top.w), None, gap=14)
    _sockets(screen, field.fitting(), context, unit)
    _count(screen, Box.around(words.centre, words.w, min(words.h, 160)), context, unit, knob)
    _machinery(screen, machinery, context, knob)


def _sockets(screen: Screen, field: Box, context: Context, unit: int) -> None:
    """The retina, dimly lit, with a sign on each photocell that the unit is plugged into."""
    wiring = context.scene.wiring
    assert wiring
    side = wiring.side
    lit = np.clip(context.instruments.glow.levels, 0, 1).reshape(side, side, 1)
    brightening = np.subtract(mix(GLASS, PAPER, 0.34), GLASS)
    screen.picture(field, (GLASS + brightening * lit).astype(np.uint8))
    _signs(screen, field, wiring, unit)


@remembered
def _signs(screen: Screen, field: Box, wiring: Wiring, unit: int) -> None:
    side = wiring.side
    length, thickness = max(field.w / 14, 7), max(field.w / 50, 2.5)
    for cell, sign in zip(wiring.cells[unit].tolist(), wiring.signs[unit].tolist(), strict=True):
        if sign:  # a pulled wire has none
            down, across = divmod(cell, side)
            x = field.x + (across + 0.5) * field.w / side
            y = field.y + (down + 0.5) * field.h / side
            screen.fill(Box.around((x, y), length, thickness), DARK.signed(sign), 0)
            if sign > 0:
                screen.fill(Box.around((x, y), thickness, length), DARK.signed(sign), 0)


def _count(screen: Screen, box: Box, context: Context, unit: int, knob: int) -> None:
    """How many of the unit's lit wires excite and inhibit, and what comes of that."""
    scene, theme, wiring = context.scene, screen.theme, context.scene.wiring
    assert wiring
    name, excite, inhibit, outcome = box.grid(4, 1, 0)
    screen.text(_("Unit {number}").format(number=unit), name, 24, theme.dim, "left")
    result = ""
    if scene.levels is not None and scene.firing is not None and not scene.averaged:
        lit = wiring.signs[unit] * scene.levels.counts[wiring.cells[unit]]
        exciting = _("{number} excite").format(number=(lit > 0).sum())
        inhibiting = _("− {number} inhibit").format(number=(lit < 0).sum())
        screen.text(exciting, excite, 26, theme.positive, "left")
        screen.text(inhibiting, inhibit, 26, theme.negative, "left")
        result = _("= {net}, so it fires") if scene.firing[knob] else _("= {net}: no signal")
        result = result.format(net=str(int(lit.sum())).replace("-", MINUS))
    screen.text(fault_label(scene, knob) or result, outcome, 26, align="left")


def _machinery(screen: Screen, box: Box, context: Context, knob: int) -> None:
    scene, theme = context.scene, screen.theme
    radius = min(0.23 * box.w, (box.h - 34) / 2.4)
    centre = box.right - 1.25 * radius, box.centre[1] - 13
    height = (centre[0] - 1.05 * radius - box.x) / 2.35
    place = Box(box.x, centre[1] - 0.5 * height, 2.4 * height, height)
    x, y = motors.draw(screen, place, context, knob)
    turn = motors.turn_of(scene, knob)
    wires.correction(screen, [(x, y), (x, y + 22)], live=scene.powered and bool(turn))
    screen.text(motors.arrow(turn), Box(x + 10, y, 1.4 * height, 36), 36, theme.signed(float(turn)))
    knobs.draw(screen, centre, radius, context, knob)
    figure = Box(
        centre[0] - 1.25 * radius - 20, centre[1] + 1.05 * radius + 2, 2.5 * radius + 30, 32
    )
    knobs.write_value(screen, figure, context, knob, size=30)
