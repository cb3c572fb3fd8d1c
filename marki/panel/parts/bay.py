"""The bay of knobs, wired as a circuit: in to each knob, out to the bus, and back to its motor."""

from marki.exact.numerals import short
from marki.language import _
from marki.machine.timer import Beat
from marki.panel.box import Box, Point, polar
from marki.panel.model.scene import Scene, entry
from marki.panel.parts import knobs, motors, tiles, wall, wires
from marki.panel.parts.context import Context
from marki.panel.parts.equations import equation, product_forms, signed
from marki.panel.parts.knobs import Work
from marki.panel.parts.wires import Terminals
from marki.panel.replay import remembered
from marki.panel.screen import Screen
from marki.panel.theme import mix
from marki.panel.widgets import fullest
from marki.panel.working import factor, gives
from marki.report.wording import rule_formula

_LINE = 26  # the height of the figures under a knob


def inlets(box: Box, context: Context) -> list[float] | None:
    """The x at which each entry of x comes down into a bay. None if they come in one cable."""
    problem, layout = context.scene.problem, context.layout
    if layout.knobs == "large":
        return [cell.centre[0] for cell in _inside(box).grid(1, problem.knobs, 0)]
    if layout.knobs == "tiles" and problem.units > 1:
        return tiles.inlets(box, context)
    return None


def draw(screen: Screen, box: Box, context: Context) -> Terminals:
    """Draw the bay, with the knobs that the rig's layout names."""
    screen.plate(box, screen.theme.bay)
    context.explains(screen, box, "wall" if context.scene.wiring else "knobs")
    match context.layout.knobs:
        case "large":
            return _columns(screen, box, context)
        case "tiles":
            return tiles.draw(screen, box, context)
    inside, foot = box.inset(28, 22).rows(None, 10, gap=8)
    buses = [(inside.right, y) for y in wall.draw(screen, inside, context, with_close_up=True)]
    line = [(foot.x, foot.y), (foot.right, foot.y)]
    wires.correction(screen, line, live=context.scene.powered)
    return Terminals(buses, line[1])


def _inside(box: Box) -> Box:
    return Box(box.x + 14, box.y, box.w - 44, box.h)


def _columns(screen: Screen, box: Box, context: Context) -> Terminals:
    """One response unit, with a column for each knob."""
    scene, theme, inside = context.scene, screen.theme, _inside(box)
    joints, heights = [], _row_heights(box.h)
    for knob, column in enumerate(inside.grid(1, scene.problem.knobs, 0)):
        dial, value, tab, product, bus, motor, working, line = column.rows(*heights, gap=0)
        work, line_y = knobs.work_of(scene, knob), line.y + 7
        joints.append(bus.centre)
        centre, radius = _round_the_knob(
            screen, dial, work, context.instruments.knob_scale, bus.centre
        )
        shaft = knobs.draw(screen, centre, radius, context, knob)
        window = value.inset(7, 0).at_most(210)
        screen.framed(window, theme.well, theme.raised, 1.5)
        knobs.write_value(screen, window.inset(6, 2), context, knob, 52)
        knobs.product(screen, product.inset(5, 0), work, 26)
        if work.was and tab.h >= 24:
            tab = tab.inset(5, 1).at_most(230).lowered(2)
            screen.fill(tab, mix(theme.well, theme.raised, 0.7), 5)
            screen.text(_("before the turn:"), tab, 19)
        motor = motor.inset(6, 0).at_most(340)
        height = min(motor.h, motor.w / 3.1)
        motor, sign = motor.at_most(h=height).columns(2.4 * height, 0.75 * height, gap=0)
        screen.text(work.arrow, sign, 0.72 * height, theme.signed(float(work.turn)))
        x, y = motors.draw(screen, motor, shaft)
        wires.correction(screen, [(x, y), (x, line_y), (inside.right, line_y)], live=scene.powered)
        _working(
            screen,
            Box(x + 8, working.y + 2, column.right - x - 10, working.h - 2),
            scene,
            knob,
            work,
        )
    x, y = joints[0]
    wires.bus(screen, [(x - 30, y), (inside.right, y)], scene, 13, joints)
    return Terminals([(inside.right, y)], (inside.right, line_y))


def _row_heights(height: float) -> tuple[float | None, ...]:
    """A column's rows: dial, value, gap, product, bus, motor, working and correction line."""
    k = min(max(height / 680, 0.62), 1.1)  # how roomy the rows are
    if height < 420:  # beside another machine there is no room for the rule in symbols
        gap, working, line = 14 * k, 30.0, 26
    else:
        gap, working, line = max(26 * k, 24), max(64 * k, 54), 42 if height > 520 else 34
    return None, 62 * k, gap, max(46 * k, 32), 40 * k, 76 * k, working, line


@remembered
def _round_the_knob(
    screen: Screen, box: Box, work: Work, scale: float, joint: Point
) -> tuple[Point, float]:
    """Its wires, its scale, its name and the weight that it had. Returns its middle and radius."""
    dim, radius = screen.theme.dim, max(min(0.36 * box.w, (box.h - 30) / 2.35, 140), 10)
    centre = x, y = joint[0], box.bottom - max(1.14 * radius, 0.92 * radius + _LINE)
    top, colour = y - 1.2 * radius, wires.signal_colour(screen, work.signal)
    wires.wire(screen, [(x, box.y), centre], colour, 8)
    if top - box.y > 24:
        wires.arrow(screen, (x, (box.y + top) / 2 + 8), 180, colour)
    wires.wire(screen, [centre, joint], wires.signal_colour(screen, work.output), 8)
    # A name that has no room above the ticks goes outside them. With no room there, it ousts them.
    middle = max(top - 4, box.y + 20)
    aside = 0.95 * radius if middle + 14 < y - 0.92 * radius else 1.1 * radius + 28
    screen.text(work.name, Box.around((x - min(aside, 0.4 * box.w), middle), 56, 34), 32, dim)
    for side in (-1, 1) if aside <= 0.45 * box.w else ():
        for degrees in (45, 90, 135):  # the input's wire stands in for the tick at zero
            inner, outer = (polar(centre, along * radius, side * degrees) for along in (1.22, 1.3))
            screen.stroke(inner, outer, dim, 2)
        # Measured in one place, or rounding to pixels would let only some of the figures in
        place = Box(0, y + 0.92 * radius, 0.9 * radius, _LINE)
        if screen.fits(signed(scale), place, 19):
            place = place._replace(x=x + (0.92 * side - 0.45) * radius)
            screen.text(signed(side * scale), place, 19, dim)
    place = Box(x + 16, top - 28, min(box.w / 2 - 12, 0.6 * box.w - 44), 28)
    if place.y > box.y + 6 and screen.fits(work.was, place, 21):
        screen.text(work.was, place, 21, dim, "left")
    return centre, radius


def _working(screen: Screen, box: Box, scene: Scene, knob: int, work: Work) -> None:
    """How far a motor turns: the rule in symbols, and under it in this knob's numbers.

    These are left out unless they come to the turn, which batches, decay and wear can prevent.
    """
    steps, dim = [], screen.theme.dim
    if scene.x and not work.fault and gives(scene, slice(knob, knob + 1), shrinking=False):
        steps = product_forms(short(scene.rate), "·", factor(scene), entry(scene.x, knob))
    if work.turn or steps:
        if box.h > 50:
            symbols, box = box.grid(2, 1, 0)
            rule = f"Δw = {rule_formula(scene.problem.scenario)}"
            if steps and screen.fits(rule, symbols, 22):
                screen.text(rule, symbols, 22, dim)
        equation(screen, box, [*steps, "Δw"], work.turn, 24)
    elif work.fault or (scene.lamps and (scene.step or scene.beat == Beat.TURN)):
        screen.text(work.fault or fullest(screen, [_("no change"), "0"], box, 22), box, 22, dim)
