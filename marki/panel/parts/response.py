"""The response cabinet: the buses end at its meters, and the correction line starts from it."""

from functools import partial

import numpy as np

from marki.exact.numerals import short
from marki.language import _
from marki.panel.box import Box, Point
from marki.panel.model.scene import Scene
from marki.panel.parts import answer_plate, meter, wires
from marki.panel.parts.context import Context
from marki.panel.parts.explanations import explain_on_press
from marki.panel.parts.fittings import cabinet_front, lamp, signed_lamp
from marki.panel.parts.wires import Terminals
from marki.panel.screen import Screen
from marki.panel.theme import ALARM, CABINET, INK, INK_GREEN, LAMP_HIGH, LAMP_LOW, LAMP_WHITE
from marki.report.names import class_name, unit_names
from marki.report.wording import level
from marki.scenario.problem import Problem

_MOST_METERS = 10
_LEAST_ROW = 30  # the height of one response unit's
_GUTTER = 18  # the room that the buses take, besides the cabinet's margin
_LAMP_COLOURS = {-1: LAMP_LOW, 0: LAMP_WHITE, 1: LAMP_HIGH}
_BITS = {-1: "0", 0: "?", 1: "1"}


def draw(
    screen: Screen, box: Box, context: Context, terminals: Terminals, feedback: Point | None
) -> None:
    """Draw the cabinet, wired to a bay that lies on its left or above it.

    `feedback` is where a wire is to take the answer, if anywhere.
    """
    if terminals.correction[1] < box.y:
        lamps = _under_the_bay(screen, box, context, terminals)
    else:
        lamps = _beside_the_bay(screen, box, context, terminals)
    if feedback:
        _feedback_wire(screen, context, box, lamps, feedback)


def _beside_the_bay(screen: Screen, box: Box, context: Context, terminals: Terminals) -> Box:
    """Returns the room of the answer's lamps."""
    scene, large = context.scene, context.layout.association_units
    inside = cabinet_front(screen, box, _("response")).inset(6, 0)
    explain_on_press(screen, box, context, "lamps")
    x, y = terminals.correction
    if large:
        units, plate = inside.rows(None, min(0.24 * inside.h, 140), gap=10)
        corners = [(x, y), (plate.centre[0], y)]
    else:
        units, plate, _line = inside._replace(h=y - inside.y).rows(None, 74, 10, gap=10)
        corners = [(x, y), (plate.centre[0], y), plate.centre]
    wires.correction(screen, corners, live=wires.is_powered(scene))
    if scene.problem.units > 1 or terminals.buses[0][1] > plate.y - 8:
        plate = plate.columns(_GUTTER, None, gap=0)[1]
    answer_plate.draw(screen, plate, context)
    if scene.problem.units > 1:
        _changes_target(screen, plate, context)
        _units_in_rows(screen, units, context, terminals.buses)
        return units

    stacked = units.h > 480
    lamps_height = min(0.5 * units.h, 290) if stacked else min(0.4 * units.h, 112)
    face, reading, lamps = units.rows(None, min(max(0.13 * units.h, 28), 64), lamps_height, gap=0)
    face = face._replace(h=min(face.h, 0.85 * face.w))
    reading = reading._replace(y=face.bottom + 4)
    lamps = Box(lamps.x + 14, reading.bottom, lamps.w - 14, lamps.bottom - reading.bottom)
    (x, y), riser = terminals.buses[0], face.x + 7
    wires.bus(screen, [(x, y), (riser, y), (riser, face.centre[1])], scene, 13)
    _one_meter(screen, face, reading.inset(18, 0), context)
    return _answer_and_target(screen, lamps, context, stacked=stacked)


def _under_the_bay(screen: Screen, box: Box, context: Context, terminals: Terminals) -> Box:
    """Returns the room of the answer's lamps."""
    scene = context.scene
    screen.plate(box, CABINET)
    explain_on_press(screen, box, context, "lamps")
    inside = box.inset(26, 12)
    left, right = inside.columns(None, (0.35 if scene.problem.units == 1 else 0.62) * inside.w)
    plate, lamps = left.rows(52 if scene.problem.units == 1 else left.h, None, gap=2)
    (x, y), middle = terminals.correction, plate.centre[0]
    corners = [(x, y), (middle, y), plate.centre]
    wires.correction(screen, corners, live=wires.is_powered(scene))
    answer_plate.draw(screen, plate, context)
    if scene.problem.units > 1:
        _changes_target(screen, plate, context)
        # They run down side by side, in three tracks.
        x, last = terminals.buses[-1][0], len(terminals.buses) - 1
        ends = [(x + 4 + 3 * ((last - n) % 3), y) for n, (_x, y) in enumerate(terminals.buses)]
        for start, end in zip(terminals.buses, ends, strict=True):
            wires.bus(screen, [start, end], scene, 4)
        _units_in_rows(screen, right, context, ends, from_the_right=True)
        return right
    face, reading = right.rows(None, 38, gap=2)
    (x, y), riser = terminals.buses[0], box.right - 18
    corners = [(x, y), (riser, y), (riser, face.centre[1]), face.centre]
    wires.bus(screen, corners, scene, 11)
    _one_meter(screen, face, reading, context)
    return _answer_and_target(screen, lamps, context, stacked=False)


def _answer_and_target(screen: Screen, box: Box, context: Context, *, stacked: bool) -> Box:
    """Returns the room of the answer's lamps."""
    answer, target = box.grid(2, 1, 0) if stacked else box.columns(None, 0.3 * box.w, gap=0)
    _answer_lamps(screen, answer, context)
    _target_lamp(screen, target, context)
    return answer


def _feedback_wire(screen: Screen, context: Context, box: Box, lamps: Box, end: Point) -> None:
    """The wire that takes the response as a record ends, and holds it for the next."""
    colour = wires.colour_on_cabinet(0 if context.scene.averaged else context.scene.feedback or 0)
    row = _label_and_lamps(lamps)[1]
    if end[1] > box.y:
        corners = [(row.x + 6, row.centre[1]), (box.x + 9, row.centre[1])]
    else:  # round the foot of a cabinet that lies under the bay
        corners = [(row.x + 30, box.bottom - 6), (box.right - 4, box.bottom - 6)]
    wires.wire(screen, [*corners, (corners[-1][0], end[1]), (end[0] + 14, end[1])], colour, 6)
    screen.polygon([end, (end[0] + 20, end[1] - 12), (end[0] + 20, end[1] + 12)], colour)


def _one_meter(screen: Screen, face: Box, reading: Box, context: Context) -> None:
    scene = context.scene
    meter.draw(screen, face, context, 0)
    if scene.sums is not None and not scene.averaged:
        words = _("sum was {sum}") if any(scene.turns_of_units()) else _("sum = {sum}")
        screen.text(words.format(sum=short(scene.sums[0])), reading, 35, INK, face="digits")


def _label_and_lamps(box: Box) -> list[Box]:
    return Box.around(box.centre, box.w, min(box.h, 124)).rows(min(0.3 * box.h, 36), None, gap=0)


def _answer_lamps(screen: Screen, box: Box, context: Context) -> None:
    unit = context.scene.problem.scenario.unit
    label, row = _label_and_lamps(box)
    screen.text(_("answer y"), label, 25, INK)
    if context.scene.problem.classes.values:
        _value_lamp(screen, row, context.scene, context.scene.answer)
        return
    glows = dict(zip((-1, 0, 1), context.instruments.glow.lamps[0], strict=True))
    signs = (-1, 0, 1) if unit.tie == "undecided" else (-1, 1)
    below = Box(row.x + 6, row.bottom - 2, row.w - 12, 26)
    row = Box.around(row.centre, min(row.w, 96 * len(signs)), row.h)
    if context.scene.names_classes and box.bottom - row.bottom >= 10:
        _class_names(screen, below, context.scene.problem, reach=(row.w - row.w / len(signs)) / 2)
    for sign, socket in zip(signs, row.grid(1, len(signs), 0), strict=True):
        radius, colour = 0.43 * min(socket.w, socket.h), _LAMP_COLOURS[sign]
        lamp(
            screen, socket.centre, radius, colour=colour, glow=glows[sign], legend=level(unit, sign)
        )


def _class_names(screen: Screen, box: Box, problem: Problem, reach: float) -> None:
    """The two names, as nearly as they can be under lamps `reach` to either side of the middle."""
    names = [class_name(problem, [sign]) for sign in (-1, 1)]
    halves = box.grid(1, 2, 16)
    if not all(screen.fits(name, halves[0], 21) for name in names):
        return
    for side, name, half in zip((-1, 1), names, halves, strict=True):
        width = min(screen.width_of(name, max(21, screen.least_type)) + 4, half.w)
        left = min(max(box.centre[0] + side * reach - width / 2, half.x), half.right - width)
        screen.text(name, half._replace(x=left, w=width), 21, INK)


def _target_lamp(screen: Screen, box: Box, context: Context) -> None:
    scene, problem = context.scene, context.scene.problem
    if not problem.classes.labels:
        return
    label, socket = _label_and_lamps(box)
    screen.text(_("target t") if label.w > 95 else "t", label, 25, INK)
    wanted = None if scene.averaged else scene.wanted
    radius = 0.45 * min(socket.w, socket.h)
    if problem.classes.values:
        _value_lamp(screen, socket, scene, wanted)
    else:
        legend = level(problem.scenario.unit, wanted[0]) if wanted else ""
        signed_lamp(screen, socket.centre, radius, context.instruments.glow.wanted[0], legend)
    _changes_target(screen, Box.around(socket.centre, 2 * radius, 2 * radius), context)


def _value_lamp(screen: Screen, socket: Box, scene: Scene, ranks: list[int] | None) -> None:
    """Where the sum aims at one of several numbers, a single lamp reads that number."""
    legend = ""
    if ranks and ranks[0] and not scene.averaged:
        legend = short(scene.problem.level(ranks[0]), signed=True)
    radius = 0.45 * min(socket.w, socket.h)
    lamp(screen, socket.centre, radius, colour=LAMP_WHITE, glow=1 if legend else 0, legend=legend)


def _changes_target(screen: Screen, box: Box, context: Context) -> None:
    if context.hands_on and (record := context.scene.record) is not None:
        change = partial(context.manual.next_target, record)
        screen.touch(box.at_least(screen.finger), change, "target")


def _units_in_rows(
    screen: Screen, box: Box, context: Context, buses: list[Point], *, from_the_right: bool = False
) -> None:
    """A meter and a lamp for each response unit, or for those with the largest sums."""
    scene, sums = context.scene, context.instruments.glow.needles
    most = max(min(int(box.h / _LEAST_ROW), _MOST_METERS), 1)
    shown = sorted(np.argsort(-sums, kind="stable")[:most].tolist())
    if scene.averaged:  # meters that changed places would flash
        shown = list(range(len(shown)))
    if not from_the_right:
        box = box.columns(_GUTTER, None, gap=0)[1]
    rows, names = box.grid(len(shown), 1, min(6, box.h / 60)), unit_names(scene.problem)
    short_names = all(len(name) < 4 for name in names)
    for place, (unit, row) in enumerate(zip(shown, rows, strict=True)):
        row = Box.around(row.centre, row.w, min(row.h, 140))
        face = _unit_row(screen, row, context, unit, names[unit], short_names=short_names)
        (x, y), level_y = buses[unit], face.centre[1]
        if from_the_right:
            corners = [(x, y), (x, level_y), (row.right + 4, level_y)]
        else:
            # Those that climb turn in one order and those that fall in the other, or they cross.
            order = place if level_y < y else len(shown) - 1 - place
            bend = box.x - 38 + 36 * (order + 0.5) / len(shown)
            corners = [(x, y), (bend, y), (bend, level_y), (face.x - 2, level_y)]
        wires.bus(screen, corners, scene, 4 if from_the_right else min(22 / len(shown), 7))


def _unit_row(
    screen: Screen, row: Box, context: Context, unit: int, name: str, *, short_names: bool
) -> Box:
    """One unit's name, meter, lamp and mark. Returns the meter's box."""
    scene, problem = context.scene, context.scene.problem
    sums = None if scene.averaged else scene.sums
    if row.h > 104:
        heading, row = row.rows(32, None, gap=0)
        label, figure = heading.columns(None, 0.45 * row.w, gap=4)
        if sums:
            screen.text(short(sums[unit]), figure, 26, INK, "right", "digits")
        face, socket, tick = row.columns(0.52 * row.w, None, 40, gap=4)
    else:
        widths = (
            min(1.7 * row.h, (0.38 if short_names else 0.28) * row.w),
            min(row.h, 0.2 * row.w),
        )
        face, label, socket, tick = row.columns(widths[0], None, widths[1], 0.13 * row.w, gap=4)
    screen.text(name, label, 26, INK, "centre" if short_names else "left", "bold")
    meter.draw(screen, face, context, unit)
    legend = ""
    if scene.lamps and sums:
        sign, bits = scene.lamps[unit], context.layout.lamps_show_bits
        legend = _BITS[sign] if bits else level(problem.scenario.unit, sign)
        if scene.mistake is not None and scene.wanted:
            mark, ink = ("✓", INK_GREEN) if sign == scene.wanted[unit] else ("✗", ALARM)
            screen.text(mark, tick, 36, ink, face="bold")
    low, _undecided, high = context.instruments.glow.lamps[unit]
    signed_lamp(screen, socket.centre, min(0.44 * min(socket.w, socket.h), 34), high - low, legend)
    return face
