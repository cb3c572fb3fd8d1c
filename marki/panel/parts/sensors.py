"""The circuit's top cabinet: the sensors, any hidden units, and the lamps that show x."""

import math
from fractions import Fraction
from functools import partial

import numpy as np

from marki.exact.numerals import MINUS, Number, short, subscript
from marki.exact.scaled import Array
from marki.language import _, ngettext
from marki.panel.box import Box, Point
from marki.panel.canvas import Dot
from marki.panel.hotspots import Hotspot
from marki.panel.parts import named_lamp, retina, wires
from marki.panel.parts.context import Context
from marki.panel.parts.explanations import explain_on_press
from marki.panel.parts.fittings import cell_centres, signed_colours, signed_lamp
from marki.panel.rigs import GridSize
from marki.panel.screen import Screen
from marki.panel.theme import CABINET, GLASS, INK, LAMP_HIGH, LAMP_OFF
from marki.report.wording import column_names

_MOST_LAMPS = 100  # on a switchboard; more are drawn as coloured cells
_MOST_LINKS = 30  # wires from the sensors to the hidden units
_MOST_HIDDEN_LAMPS = 400
_MOST_LABELLED = 6  # such wires that can each bear their weight
_MOST_IN_ONE_ROW = 8  # sensors of a switchboard


def height(box: Box, context: Context) -> float:
    """How much of a box the cabinet needs."""
    hidden = min(0.15 * box.h, 124) if context.scene.problem.rig.hidden else 0
    if context.layout.sensors != "switches":
        return 0.27 * box.h + hidden
    worded = any(" " in name for name in column_names(context.scene.problem))
    for_names = 22 if worded and not hidden else 0  # which may take two lines
    return hidden + for_names + (96 if hidden or box.h < 700 else 126)


def draw(screen: Screen, box: Box, context: Context, inlets: list[float] | None) -> Point | None:
    """Draw the cabinet, with a wire down to each inlet of the bay, or with None one cable.

    Returns where the feedback wire is to arrive, if the rig has one.
    """
    problem, switches = context.scene.problem, context.layout.sensors == "switches"
    rig, inside = problem.rig, box.inset(30, 0)
    screen.plate(box, CABINET)
    explain_on_press(
        screen, box, context, "retina" if context.layout.sensors == "retina" else "sensors"
    )
    if inlets is None and switches and not rig.hidden:
        inlets = [cell.centre[0] for cell in inside.grid(1, rig.x_width, 0)]
    _outlets(screen, box, context, inlets)
    if rig.hidden:
        last = _with_hidden_units(screen, inside, context, inlets)
    elif switches and inlets:
        last = _switches(screen, _over_inlets(box, inlets), context, with_bias=True)
    else:
        last = _picture(screen, inside.inset(0, 10), context)
    return last if problem.scenario.unit.feedback else None


def _outlets(screen: Screen, box: Box, context: Context, inlets: list[float] | None) -> None:
    """The wires that take x down to the bay."""
    rig = context.scene.problem.rig
    x = wires.signals(context.scene)[: rig.x_width]
    if inlets is None:
        wires.ribbon(screen, Box(box.x + 30, box.bottom - 16, box.w - 60, 36), x)
        return
    from_lamps = rig.hidden or context.layout.sensors == "switches"
    for inlet, value in zip(inlets, x, strict=True):
        ends = [(inlet, box.bottom - (40 if from_lamps else 4)), (inlet, box.bottom + 8)]
        wires.wire(screen, ends, wires.signal_colour(screen, value), 8)


def _over_inlets(row: Box, inlets: list[float]) -> list[Box]:
    """The room round the lamp over each inlet."""
    places = _places(row, inlets)
    if places[0].x < row.x - 10:  # the first lamp's name would run off the cabinet
        places[0] = Box.around(places[0].centre, 2 * (inlets[0] - row.x - 12), row.h)
    return places


def _bias_lamp(screen: Screen, place: Box, context: Context, *, lines: int | None = None) -> None:
    bias = context.scene.problem.rig.bias_input
    legend = short(Fraction(bias), signed=True)
    named_lamp.draw(
        screen, place, name="x₀", value=bias, legend=legend, note=_("bias"), lines=lines
    )
    explain_on_press(screen, named_lamp.touchable(screen, place), context, "bias")


def _places(row: Box, xs: list[float]) -> list[Box]:
    """The room round each lamp of a row."""
    pitch = xs[1] - xs[0] if len(xs) > 1 else 300
    return [Box.around((x, row.centre[1]), pitch, row.h) for x in xs]


def _switches(
    screen: Screen, places: list[Box], context: Context, *, with_bias: bool = False
) -> Point:
    """A level row of lamps for the last sensors, after any bias. Returns its right edge."""
    scene, problem = context.scene, context.scene.problem
    names = column_names(problem)
    bias = places.pop(0) if with_bias and problem.rig.bias_input else None
    first = problem.rig.columns - len(places)
    shown = (*names, _("last y"))[first : problem.rig.columns]
    if bias:  # one choice for the whole row keeps its lamps level
        lines = named_lamp.lines_above(screen, ("x₀", *shown), (bias, *places))
        _bias_lamp(screen, bias, context, lines=lines)
    else:
        lines = named_lamp.lines_above(screen, shown, tuple(places))
    levels = None if scene.levels is None or scene.averaged else scene.levels[first:].numbers()
    for sensor, place in enumerate(places, first):
        value, legend = context.instruments.glow.levels[sensor], ""
        if levels:
            value = np.sign(value)
            legend = _legend(levels[sensor - first], problem.scenario.unit.low)
        name = shown[sensor - first]
        edge = named_lamp.draw(screen, place, name=name, value=value, legend=legend, lines=lines)
        if sensor >= len(names):
            explain_on_press(screen, named_lamp.touchable(screen, place), context, "feedback")
        elif context.hands_on:
            flip = partial(context.manual.flip, sensor)
            screen.touch(named_lamp.touchable(screen, place), flip, f"sensor {sensor}")
    return edge


def _legend(value: Number, low: int) -> str:
    """A sensor's level, short enough for its lamp."""
    legend = short(value, signed=value == 1 and low < 0)
    return legend if len(legend) <= 5 else short(float(f"{float(value):.1g}"))


def _with_hidden_units(
    screen: Screen, box: Box, context: Context, inlets: list[float] | None
) -> Point:
    """The sensors, their fixed wires and the hidden units. Returns the last sensor's edge."""
    scene, rig = context.scene, context.scene.problem.rig
    assert rig.hidden
    bias, units = rig.bias_entries, len(rig.hidden)
    levels = wires.signals(scene)[bias : bias + units]
    top, row = box.rows(None, min(0.45 * box.h, 96), gap=0)
    explain_on_press(screen, row.at_least(screen.finger), context, "hidden")
    words, field = row.inset(0, 10).lowered(-8).columns(0.24 * row.w, None)
    spread = np.linspace(field.x + 20, field.right - 20, _MOST_LINKS // rig.columns or 1)
    targets = inlets[bias:] if inlets else spread.tolist()
    if context.layout.sensors == "switches":
        top = top._replace(h=min(top.h, 84))
        abreast = inlets is not None and units == rig.columns
        xs = targets if abreast else [cell.centre[0] for cell in top.grid(1, rig.columns)]
        starts, ends = [(x, top.centre[1]) for x in xs], [(x, row.centre[1]) for x in targets]
        _links(screen, starts, ends, context, labelled=bool(inlets))
        last = _switches(screen, _places(top, xs), context)
        if inlets and abreast and bias:
            corner = Box(box.x + 6, top.y + 14, 2 * (inlets[0] - box.x) - 10, top.h - 8)
            screen.paragraph(_("Hidden units: fixed weights"), corner, 22, INK)
    else:
        cable = Box(top.x, top.bottom - 20, top.w, 30)
        glow = context.instruments.glow.levels
        wires.ribbon(screen, cable, np.zeros_like(glow) if scene.averaged else glow)
        last = _picture(screen, top.inset(0, 10), context)
    if not inlets:
        count = ngettext("{number:,} hidden unit", "{number:,} hidden units", units)
        screen.paragraph(count.format(number=units), words, 23, INK)
        _hidden_lamps(screen, field, levels)
        return last
    places = _over_inlets(row, inlets)
    if bias:
        _bias_lamp(screen, places.pop(0), context)
    for unit, place in enumerate(places):
        level, low = levels[unit], scene.problem.scenario.unit.low
        legend = "" if scene.x is None or scene.averaged else _legend(float(level), low)
        named_lamp.draw(screen, place, name=f"h{subscript(unit + 1)}", value=level, legend=legend)
    return last


def _links(
    screen: Screen, starts: list[Point], ends: list[Point], context: Context, *, labelled: bool
) -> None:
    """A wire from each sensor to each hidden unit. A few bear their fixed weights."""
    scene, layer = context.scene, context.scene.problem.rig.hidden
    assert layer
    levels = np.zeros(len(starts)) if scene.averaged else context.instruments.glow.levels
    for start, level in zip(starts, levels, strict=True):
        for end in ends:
            screen.line(start, end, wires.colour_on_cabinet(level), 5 if labelled else 2)
    if not labelled or len(starts) * len(ends) > _MOST_LABELLED:
        return
    for (x1, y1), (bias, *weights) in zip(ends, layer.rows(), strict=True):
        for (x0, y0), weight in zip(starts, weights, strict=True):
            share = 0.5 if x0 == x1 else 0.68
            chip = Box.around((x0 + (x1 - x0) * share, y0 + (y1 - y0) * share), 46, 26)
            screen.fill(chip, GLASS, 6)
            screen.text(short(weight, signed=True), chip, 20, CABINET[0])
        if len(ends) > 1 and (room := (ends[1][0] - ends[0][0]) / 2 - 40) > 85:
            note = _("bias {weight}").format(weight=short(bias, signed=True))
            screen.text(note, Box(x1 + 40, y1 + 4, room, 26), 21, INK, "left")


def _hidden_lamps(screen: Screen, box: Box, levels: Array) -> None:
    """A small lamp for each hidden unit, or for the first of very many. It is lit when high."""
    high = (levels[:_MOST_HIDDEN_LAMPS] > 0).astype(int)
    screen.fill(box, GLASS)
    field = box.inset(8, 5)
    rows = max(round((len(high) * field.h / field.w) ** 0.5), 1)
    shape = rows, math.ceil(len(high) / rows)
    radius = screen.pixels(0.8 * min(field.h / rows, field.w / shape[1])) / 2
    centres = cell_centres(field, shape, np.arange(len(high)))
    screen.stamp([Dot(radius, LAMP_OFF), Dot(radius, LAMP_HIGH)], high, centres)


def _picture(screen: Screen, box: Box, context: Context) -> Point:
    """Many sensors in rows and columns, between the bias and any feedback. Returns their edge."""
    problem = context.scene.problem
    sensors, bias = problem.records.rows.width, problem.rig.bias_input
    rows = math.ceil((sensors / _MOST_IN_ONE_ROW) ** 0.5)
    shape = context.layout.picture or (rows, math.ceil(sensors / rows))
    field = box.inset(0.2 * box.w, 0).fitting(shape[1] / shape[0])
    if context.layout.sensors == "retina":
        retina.draw(screen, field, context, shape)
    else:
        _switchboard(screen, field, context, shape)
    left = Box(box.x, box.centre[1] - 55, field.x - box.x - 16, 110)
    right = left._replace(x=field.right + 16)
    if bias and not problem.rig.hidden:
        named_lamp.draw(
            screen, left, name=_("x₀ bias"), value=bias, legend=short(Fraction(bias), signed=True)
        )
    if problem.scenario.unit.feedback:
        return _switches(screen, [right], context)
    screen.heading(_("sensors"), right, INK)
    return field.right, field.centre[1]


def _switchboard(screen: Screen, field: Box, context: Context, shape: GridSize) -> None:
    (rows, columns), records = shape, context.scene.problem.records
    largest = records.inputs.largest / records.inputs.per or 1
    values = context.instruments.glow.levels[: records.rows.width] / largest
    screen.fill(field.inset(-4), GLASS)
    if len(values) > _MOST_LAMPS:
        padded = np.pad(values, (0, rows * columns - len(values))).reshape(shape)
        screen.picture(field, signed_colours(screen.theme, padded, screen.theme.well))
        return
    cells = field.grid(rows, columns, 0)[: len(values)]
    for cell, value in zip(cells, values, strict=True):
        legend = ""
        if value and not context.scene.averaged and cell.w > 1.4 * screen.least_type:
            legend = "+" if value > 0 else MINUS
        glow = max(value, 0) if records.rows.shape else value  # a picture's low cells are dark
        signed_lamp(screen, cell.centre, 0.44 * cell.w, glow, legend)

    def press(point: Point) -> None:
        nearest = min(cells, key=lambda cell: math.dist(cell.centre, point))
        context.manual.flip(cells.index(nearest))

    if context.hands_on:  # it can be dragged on, so that the keyboard's pointer goes cell by cell
        area = Box.around(field.centre, field.w, max(field.h, screen.finger))
        screen.hotspots.append(Hotspot(area, press, lambda _point: None, name="switchboard"))
