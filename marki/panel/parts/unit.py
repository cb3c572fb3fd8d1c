"""One association unit, followed from its wires on the retina to its motor and its knob."""

import numpy as np

from marki.exact.numerals import MINUS
from marki.language import _
from marki.panel.box import Box
from marki.panel.model.scene import Scene
from marki.panel.parts import knobs, motors, wires
from marki.panel.parts.context import Context
from marki.panel.parts.fittings import cell_centres
from marki.panel.replay import remembered
from marki.panel.screen import Screen
from marki.panel.theme import DARK, GLASS, PAPER, mix
from marki.scenario.rigs.wiring import Wiring


def draw(screen: Screen, box: Box, context: Context) -> None:
    """Draw the followed unit. In a tall box its knob lies under its wires, and else beside them."""
    knob = context.manual.followed
    unit = int(context.scene.problem.rig.knob_inputs[knob])
    screen.fill(box, screen.theme.pane)
    context.explains(screen, box, "wires")
    inside = box.inset(14, 10)
    if box.h > 0.6 * box.w:
        top, machinery = inside.grid(2, 1, 10)
    else:
        top, machinery = inside.columns(None, min(0.38 * inside.w, 1.6 * inside.h), gap=4)
    field, words = top.columns(min(top.h, 0.4 * top.w), None, gap=14)
    _sockets(screen, field.fitting(), context, unit)
    work = knobs.work_of(context.scene, knob, with_product=False)
    _count(screen, words.at_most(h=160), context.scene, knob, work.fault)
    _machinery(screen, machinery, context, knob, work)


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
    length, thickness = max(field.w / 14, 7), max(field.w / 50, 2.5)
    centres = cell_centres(field, (wiring.side, wiring.side))[wiring.cells[unit]].tolist()
    for centre, sign in zip(centres, wiring.signs[unit], strict=True):
        if sign:  # a pulled wire has none
            screen.fill(Box.around(centre, length, thickness), DARK.signed(sign), 0)
        if sign > 0:
            screen.fill(Box.around(centre, thickness, length), DARK.signed(sign), 0)


def _count(screen: Screen, box: Box, scene: Scene, knob: int, fault: str) -> None:
    """How many of the unit's lit wires excite and inhibit, and what comes of that."""
    theme, wiring, unit = screen.theme, scene.wiring, scene.problem.rig.knob_inputs[knob]
    assert wiring
    name, excite, inhibit, outcome = box.grid(4, 1, 0)
    screen.text(_("Unit {number}").format(number=unit), name, 24, theme.dim, "left")
    result = ""
    if scene.levels and scene.firing is not None:
        lit = wiring.signs[unit] * scene.levels.counts[wiring.cells[unit]]
        exciting = _("{number} excite").format(number=(lit > 0).sum())
        inhibiting = _("− {number} inhibit").format(number=(lit < 0).sum())
        screen.text(exciting, excite, 26, theme.positive, "left")
        screen.text(inhibiting, inhibit, 26, theme.negative, "left")
        result = _("= {net}, so it fires") if scene.firing[knob] else _("= {net}: no signal")
        result = result.format(net=str(int(lit.sum())).replace("-", MINUS))
    screen.text(fault or result, outcome, 26, align="left")


def _machinery(screen: Screen, box: Box, context: Context, knob: int, work: knobs.Work) -> None:
    radius = min(0.23 * box.w, (box.h - 34) / 2.4)
    motor, column = box.columns(None, 2.5 * radius, gap=-0.25 * radius)
    dial, value = column.at_most(h=2.3 * radius + 32).rows(None, 32, gap=0)
    shaft = knobs.draw(screen, dial.centre, radius, context, knob)
    knobs.write_value(screen, value.inset(-12, 0), context, knob, 30)
    x, y = motors.draw(screen, motor.lowered(-16).fitting(2.4), shaft)
    wires.correction(screen, [(x, y), (x, y + 22)], live=context.scene.powered and bool(work.turn))
    screen.text(work.arrow, Box(x + 10, y, 60, 36), 36, screen.theme.signed(float(work.turn)))
