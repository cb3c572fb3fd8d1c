"""The bay of knobs, wired as a circuit: in to each knob, out to the bus, and back to its motor."""

from marki.language import _
from marki.panel.box import Box, Point
from marki.panel.parts import knobs, motors, tiles, wall, wires
from marki.panel.parts.context import Context
from marki.panel.parts.equations import equation
from marki.panel.parts.explanations import explain_on_press
from marki.panel.parts.wires import Terminals
from marki.panel.replay import remembered
from marki.panel.screen import Screen
from marki.panel.theme import mix
from marki.report.wording import rule_formula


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
    explain_on_press(screen, box, context, "wall" if context.layout.association_units else "knobs")
    match context.layout.knobs:
        case "large":
            return _columns(screen, box, context)
        case "tiles":
            return tiles.draw(screen, box, context)
    inside, foot = box.inset(28, 22).rows(None, 10, gap=8)
    buses = [(inside.right, y) for y in wall.draw(screen, inside, context)]
    line = [(foot.x, foot.y), (foot.right, foot.y)]
    wires.correction(screen, line, live=wires.is_powered(context.scene))
    return Terminals(buses, line[1])


def _inside(box: Box) -> Box:
    return Box(box.x + 14, box.y, box.w - 44, box.h)


def _columns(screen: Screen, box: Box, context: Context) -> Terminals:
    """One response unit, with a column for each knob."""
    scene, inside = context.scene, _inside(box)
    heights = _row_heights(box.h)
    joints: list[float] = []  # the x at which each product meets the bus
    feeds: list[float] = []  # and each motor the correction line
    live = wires.is_powered(scene)
    for knob, column in enumerate(inside.grid(1, scene.problem.knobs, 0)):
        dial, value, gap, product, bus, motor, working, line = column.rows(*heights, gap=0)
        bus_y, line_y = bus.centre[1], line.y + 7
        _column_wires(screen, dial, context, knob, bus_y)
        knobs.draw(screen, *_dial_place(dial), context, knob)
        _round_the_knob(screen, dial, context, knob)
        _value(screen, value, context, knob)
        _product(screen, product, context, knob, gap)
        x, y = _motor(screen, motor, context, knob)
        wires.correction(screen, [(x, y), (x, line_y)], live=live)
        working = Box(x + 8, working.y + 2, column.right - x - 10, working.h - 2)
        _working(screen, working, context, knob)
        joints.append(column.centre[0])
        feeds.append(x)
    terminals = Terminals([(inside.right, bus_y)], (inside.right, line_y))
    wires.correction(screen, [(feeds[0], line_y), terminals.correction], live=live)
    wires.bus(screen, [(joints[0] - 30, bus_y), terminals.buses[0]], scene, 13)
    for x in joints:
        wires.joint(screen, (x, bus_y), scene)
    return terminals


def _row_heights(height: float) -> tuple[float | None, ...]:
    """A column's rows: dial, value, gap, product, bus, motor, working and correction line."""
    k = min(max(height / 680, 0.62), 1.1)  # how roomy the rows are
    if height < 420:  # beside another machine there is no room for the rule in symbols
        gap, working, line = 14 * k, 30.0, 26
    else:
        gap, working, line = max(26 * k, 24), max(64 * k, 54), 42 if height > 520 else 34
    return None, 62 * k, gap, max(46 * k, 32), 40 * k, 76 * k, working, line


def _column_wires(screen: Screen, dial: Box, context: Context, knob: int, bus_y: float) -> None:
    """The input's wire down to a knob, and its product's wire on to the bus."""
    scene = context.scene
    (x, middle), radius = _dial_place(dial)
    colour = wires.signal_colour(screen, wires.signals(scene)[knob])
    wires.wire(screen, [(x, dial.y), (x, middle)], colour, 8)
    if (free := middle - 1.2 * radius - dial.y) > 24:
        wires.arrow(screen, (x, dial.y + 0.55 * free + 6), colour)
    wires.wire(screen, [(x, middle), (x, bus_y)], wires.product_colour(screen, scene, knob), 8)


def _dial_place(box: Box) -> tuple[Point, float]:
    radius = max(min(0.36 * box.w, (box.h - 30) / 2.35, 140), 10)
    return (box.centre[0], box.bottom - max(1.14 * radius, 0.92 * radius + knobs.FIGURES)), radius


def _round_the_knob(screen: Screen, box: Box, context: Context, knob: int) -> None:
    """Its scale, its name, and during its turn the weight that it had."""
    (x, y), radius = _dial_place(box)
    # A name that has no room above the ticks goes outside them. With no room there, it ousts them.
    middle = max(y - 1.24 * radius, box.y + 20)
    above_ticks = middle + 14 < y - 0.92 * radius
    aside = 0.95 * radius if above_ticks else 1.1 * radius + 28
    if aside <= 0.45 * box.w:
        knobs.scale_marks(screen, (x, y), radius, context.instruments.knob_scale)
    name = Box.around((x - min(aside, 0.4 * box.w), middle), 56, 34)
    screen.text(knobs.name(context, knob), name, 32, screen.theme.dim)
    scene = context.scene
    if words := motors.weight_before(scene, knob):
        place = Box(x + 16, y - 1.2 * radius - 28, min(box.w / 2 - 12, 0.6 * box.w - 44), 28)
        if place.y > box.y + 6 and screen.fits(words, place, 21):
            screen.text(words, place, 21, screen.theme.dim, "left")


def _value(screen: Screen, box: Box, context: Context, knob: int) -> None:
    theme = screen.theme
    window = Box.around(box.centre, min(box.w - 14, 210), box.h)
    screen.framed(window, theme.well, theme.raised, 1.5)
    knobs.write_value(screen, window.inset(6, 2), context, knob, size=52)


def _product(screen: Screen, box: Box, context: Context, knob: int, above: Box) -> None:
    knobs.product(screen, box.inset(5, 0), context.scene, knob, size=26)
    if knobs.has_turned(context.scene, knob) and above.h >= 24:
        _tag(screen, above, _("before the turn:"))


@remembered
def _tag(screen: Screen, box: Box, words: str) -> None:
    """A tab on top of a product, whose words say when it held."""
    theme, width = screen.theme, screen.width_of(words, 19)
    width *= max(screen.least_type / 19, 1)
    tab = Box.around(box.centre, min(width + 24, box.w - 10), box.h - 2).lowered(2)
    screen.fill(tab, mix(theme.well, theme.raised, 0.7), 5)
    screen.text(words, tab, 19, theme.text)


def _motor(screen: Screen, box: Box, context: Context, knob: int) -> Point:
    height = min(box.h, (box.w - 12) / 3.1)
    left = box.x + 8 if box.w < 420 else box.centre[0] - 1.65 * height
    place = Box(left, box.bottom - height, 2.4 * height, height)
    turn = motors.turn_of(context.scene, knob)
    sign = Box(place.right, place.y, 0.75 * height, height)
    screen.text(motors.arrow(turn), sign, 0.72 * height, screen.theme.signed(float(turn)))
    return motors.draw(screen, place, context, knob)


def _working(screen: Screen, box: Box, context: Context, knob: int) -> None:
    """How far a motor turns: the rule in symbols, and under it in this knob's numbers."""
    scene = context.scene
    theme, turn = screen.theme, motors.turn_of(scene, knob)
    steps = () if scene.is_faulty(knob) else motors.working(scene, knob)
    if not (turn or steps):
        words = motors.at_rest(scene, knob)
        if not (scene.is_faulty(knob) or screen.fits(words, box, 22)):
            words = "0"
        screen.text(words, box, 22, theme.dim)
        return
    if box.h > 50:
        symbols, box = box.grid(2, 1, 0)
        rule = f"Δw = {rule_formula(scene.problem.scenario)}"
        if steps and screen.fits(rule, symbols, 22):
            screen.text(rule, symbols, 22, theme.dim)
    equation(screen, box, [*steps, "Δw"], turn, 24)
