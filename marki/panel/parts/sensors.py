"""The circuit's top cabinet: the sensors, any hidden units, and the lamps that show x."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import product

import numpy as np

from marki.exact.numerals import MINUS, Number, short, subscript
from marki.language import _, ngettext
from marki.panel.box import Box, Point, nearest, shape_for
from marki.panel.hotspots import Hotspot
from marki.panel.model.scene import entry
from marki.panel.parts import named_lamps, retina, wires
from marki.panel.parts.context import Context
from marki.panel.parts.fittings import cell_centres, signed_colours, signed_lamp, small_lamps
from marki.panel.parts.named_lamps import NamedLamp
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
    layout, problem = context.layout, context.scene.problem
    rig, inside, switches = problem.rig, box.inset(30, 0), layout.sensors == "switches"
    screen.plate(box, CABINET)
    context.explains(screen, box, "retina" if layout.sensors == "retina" else "sensors")
    if inlets is None and switches and not rig.hidden:
        inlets = _spread(inside, rig.x_width)
    values = wires.signals(context.scene)[: rig.x_width]
    if inlets:
        top = box.bottom - (40 if rig.hidden or switches else 4)
        for x, value in zip(inlets, values, strict=True):
            wires.wire(
                screen, [(x, top), (x, box.bottom + 8)], wires.signal_colour(screen, value), 8
            )
    else:
        wires.ribbon(screen, Box(inside.x, box.bottom - 16, inside.w, 36), values)
    if rig.hidden:
        last = _with_hidden_units(screen, inside, context, inlets)
    elif switches and inlets:
        last = named_lamps.draw(
            screen, box.inset(12, 0), inlets, _bias(context) + _sensors(context)
        )
    else:
        last = _picture(screen, inside.inset(0, 10), context)
    return last if problem.scenario.unit.feedback else None


def _spread(box: Box, count: int) -> list[float]:
    return [cell.centre[0] for cell in box.grid(1, count, 0)]


def _bias(context: Context) -> list[NamedLamp]:
    """Its lamp, if there is one."""
    bias = context.scene.problem.rig.bias_input
    press = partial(context.explain, "bias"), "bias"
    return [NamedLamp("x₀", bias, short(bias, signed=True), _("bias"), press)] if bias else []


def _sensors(context: Context, first: int = 0) -> list[NamedLamp]:
    """The lamps of the sensors from this one on. The last is that of any feedback."""
    scene, lamps = context.scene, []
    names = column_names(scene.problem)
    for sensor in range(first, scene.problem.rig.columns):
        value, legend = context.instruments.glow.levels[sensor], ""
        if scene.levels:
            value, legend = np.sign(value), _legend(entry(scene.levels, sensor), context)
        if sensor < len(names):
            flip = partial(context.manual.flip, sensor), f"sensor {sensor}"
            lamps.append(
                NamedLamp(names[sensor], value, legend, press=flip if context.hands_on else None)
            )
        else:
            press = partial(context.explain, "feedback"), "feedback"
            lamps.append(NamedLamp(_("last y"), value, legend, press=press))
    return lamps


def _legend(value: Number, context: Context) -> str:
    """A sensor's level, short enough for its lamp."""
    legend = short(value, signed=value == 1 and context.scene.problem.scenario.unit.low < 0)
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
    context.explains(screen, row.at_least(screen.finger), "hidden")
    words, field = row.inset(0, 10).lowered(-8).columns(0.24 * row.w, None)
    targets = inlets[bias:] if inlets else _spread(field, _MOST_LINKS // rig.columns or 1)
    sensed = context.instruments.glow.levels * (not scene.averaged)
    if context.layout.sensors == "switches":
        top = top._replace(h=min(top.h, 84))
        abreast = inlets and units == rig.columns
        xs = targets if abreast else _spread(top, rig.columns)
        starts, ends = [(x, top.centre[1]) for x in xs], [(x, row.centre[1]) for x in targets]
        for (start, level), end in product(zip(starts, sensed, strict=True), ends):
            screen.line(start, end, wires.colour_on_cabinet(level), 5 if inlets else 2)
        if inlets and len(starts) * len(ends) <= _MOST_LABELLED:
            _fixed_weights(screen, starts, ends, rig.hidden.rows())
        last = named_lamps.draw(screen, top, xs, _sensors(context))
        if inlets and abreast and bias:
            corner = Box(box.x + 6, top.y + 14, 2 * (inlets[0] - box.x) - 10, top.h - 8)
            screen.paragraph(_("Hidden units: fixed weights"), corner, 22, INK)
    else:
        wires.ribbon(screen, Box(top.x, top.bottom - 20, top.w, 30), sensed)
        last = _picture(screen, top.inset(0, 10), context)
    if inlets:
        lamps = [
            NamedLamp(f"h{subscript(unit)}", level, _legend(level, context) if scene.x else "")
            for unit, level in enumerate(levels.tolist(), 1)
        ]
        named_lamps.draw(screen, row.inset(-18, 0), inlets, _bias(context) + lamps)
    else:
        count = ngettext("{number:,} hidden unit", "{number:,} hidden units", units)
        screen.paragraph(count.format(number=units), words, 23, INK)
        screen.fill(field, GLASS)
        high, field = (levels[:_MOST_HIDDEN_LAMPS] > 0).astype(int), field.inset(8, 5)
        small_lamps(screen, field, shape_for(len(high), field), [LAMP_OFF, LAMP_HIGH], high)
    return last


def _fixed_weights(
    screen: Screen, starts: list[Point], ends: list[Point], rows: Sequence[Sequence[Number]]
) -> None:
    """Those on the wires from the sensors to the hidden units, and each unit's bias."""
    for (x1, y1), (bias, *weights) in zip(ends, rows, strict=True):
        for (x0, y0), weight in zip(starts, weights, strict=True):
            share = 0.5 if x0 == x1 else 0.68
            chip = Box.around((x0 + (x1 - x0) * share, y0 + (y1 - y0) * share), 46, 26)
            screen.fill(chip, GLASS, 6)
            screen.text(short(weight, signed=True), chip, 20, CABINET[0])
        if len(ends) > 1 and (room := (ends[1][0] - ends[0][0]) / 2 - 40) > 85:
            note = _("bias {weight}").format(weight=short(bias, signed=True))
            screen.text(note, Box(x1 + 40, y1 + 4, room, 26), 21, INK, "left")


def _picture(screen: Screen, box: Box, context: Context) -> Point:
    """Many sensors in rows and columns, between the bias and any feedback. Returns their edge."""
    problem = context.scene.problem
    sensors = problem.records.rows.width
    rows = math.ceil((sensors / _MOST_IN_ONE_ROW) ** 0.5)
    shape = context.layout.picture or (rows, math.ceil(sensors / rows))
    field = box.inset(0.2 * box.w, 0).fitting(shape[1] / shape[0])
    if context.layout.sensors == "retina":
        retina.draw(screen, field, context, shape)
    else:
        _switchboard(screen, field, context, shape)
    left = Box(box.x, box.centre[1] - 55, field.x - box.x - 16, 110)
    right = left._replace(x=field.right + 16)
    for bias in [] if problem.rig.hidden else _bias(context):
        in_full = bias._replace(name=f"{bias.name} {bias.note}", note="")
        named_lamps.draw(screen, left, [left.centre[0]], [in_full])
    if problem.scenario.unit.feedback:
        return named_lamps.draw(screen, right, [right.centre[0]], _sensors(context, sensors))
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
    centres, pitch = cell_centres(field, shape, len(values)), field.w / columns
    for (x, y), value in zip(centres.tolist(), values, strict=True):
        legend = ""
        if value and not context.scene.averaged and pitch > 1.4 * screen.least_type:
            legend = "+" if value > 0 else MINUS
        glow = max(value, 0) if records.rows.shape else value  # a picture's low cells are dark
        signed_lamp(screen, (x, y), 0.44 * pitch, glow, legend)

    def press(point: Point) -> None:
        context.manual.flip(nearest(centres, point))

    if context.hands_on:  # it can be dragged on, so that the keyboard's pointer goes cell by cell
        area = field.at_least(screen.finger)
        screen.hotspots.append(Hotspot(area, press, lambda _point: None, name="switchboard"))
