"""The response cabinet: the buses end at its meters, and the correction line starts from it."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from marki.exact.numerals import short
from marki.language import _
from marki.panel.box import Box, Point
from marki.panel.parts import answer_plate, meter, wires
from marki.panel.parts.context import Context
from marki.panel.parts.equations import signed
from marki.panel.parts.fittings import cabinet_front, lamp, signed_lamp
from marki.panel.screen import Screen
from marki.panel.theme import (
    ALARM,
    CABINET,
    INK,
    INK_GREEN,
    LAMP_HIGH,
    LAMP_LOW,
    LAMP_WHITE,
    Colour,
)
from marki.panel.widgets import fullest
from marki.report.names import class_name, unit_names
from marki.report.wording import level

_MOST_METERS = 10
_LEAST_ROW = 30  # the height of one response unit's
_LAMP_COLOURS = {-1: LAMP_LOW, 0: LAMP_WHITE, 1: LAMP_HIGH}
_BITS = {-1: "0", 0: "?", 1: "1"}


def draw(
    screen: Screen,
    box: Box,
    context: Context,
    terminals: wires.Terminals,
    feedback: Point | None = None,
) -> None:
    """Draw the cabinet, wired to a bay that lies on its left or above it.

    `feedback` is where a wire is to take the answer, if anywhere.
    """
    scene, (x, y) = context.scene, terminals.correction
    single, under = scene.problem.units == 1, y < box.y
    if under:
        screen.plate(box, CABINET)
        left, meters = box.inset(26, 12).split(0.63 if single else 0.36)
        plate, lamps = left.rows(52 if single else left.h, None, gap=2)
        lanes = meters.right, box.right - 6  # between which the buses run up or down
    else:
        inside = cabinet_front(screen, box, _("response")).inset(6, 0)
        inside = inside._replace(h=y - 18 - inside.y)
        if not single:
            inside = inside.columns(16, None, gap=0)[1]
        meters, plate = inside.rows(None, min(0.23 * inside.h, 62 + 0.05 * inside.h))
        lanes = box.x + 2, box.x + 36
        if single:
            height = 0.48 * meters.h if meters.h > 480 else min(max(0.4 * meters.h, 64), 124)
            meters, lamps = meters.rows(None, height, gap=0)
    context.explains(screen, box, "lamps")
    wires.correction(screen, [(x, y), (plate.centre[0], y), plate.centre], live=scene.powered)
    answer_plate.draw(screen, plate, context)
    if not single:
        _changes_target(screen, plate, context)
        _units_in_rows(screen, meters, context, terminals.buses, lanes)
        lamps = meters
    else:
        face, reading = meters.rows(None, min(0.24 * meters.h, 60), gap=2)
        _bus(screen, context, terminals.buses[0], lanes[0] + 10, face, 12)
        meter.draw(screen, face, context, 0)
        if scene.sums:
            words = _("sum was {sum}") if any(scene.turns_of_units()) else _("sum = {sum}")
            words = words.format(sum=short(scene.sums[0]))
            screen.text(words, reading.inset(10, 0), 35, INK, face="digits")
        lamps = _answer_and_target(screen, lamps, context)
    if feedback:  # it takes the response as a record ends, and holds it for the next
        colour = wires.colour_on_cabinet(scene.feedback or 0)
        x, y = (box.right - 4, box.bottom - 6) if under else (box.x + 6, lamps.centre[1] + 18)
        wires.wire(screen, [(lamps.x + 20, y), (x, y), (x, feedback[1]), feedback], colour, 6)
        wires.arrow(screen, feedback, 270, colour)


def _bus(
    screen: Screen, context: Context, start: Point, lane: float, to: Box, width: float
) -> None:
    """A bus across to its lane, along that, and on to the nearer side of a box."""
    y = to.centre[1]
    end = min(max(lane, to.x), to.right), y
    wires.bus(screen, [start, (lane, start[1]), (lane, y), end], context.scene, width)


def _answer_and_target(screen: Screen, box: Box, context: Context) -> Box:
    """Returns the room of the answer's lamps."""
    scene, problem, glow = context.scene, context.scene.problem, context.instruments.glow
    unit = problem.scenario.unit
    left, right = box.grid(2, 1, 0) if box.h > 200 else box.split(0.7, 0)

    def legend(signs: list[int] | None) -> str:
        if not (signs and signs[0]):
            return ""
        return signed(problem.level(signs[0])) if problem.classes.values else level(unit, signs[0])

    wanted = legend(scene.wanted)
    signs = (-1, 0, 1) if unit.tie == "undecided" else (-1, 1)
    answers = [(_LAMP_COLOURS[sign], glow.lamps[0][sign + 1], level(unit, sign)) for sign in signs]
    target = LAMP_HIGH if glow.wanted[0] > 0 else LAMP_LOW, abs(glow.wanted[0]), wanted
    if problem.classes.values:  # the sum aims at one of several numbers, which one lamp reads
        answer = legend(scene.answer)
        answers, target = [(LAMP_WHITE, bool(answer), answer)], (LAMP_WHITE, bool(wanted), wanted)
    sockets = _lamps(screen, left, answers, _("answer y"))
    if scene.names_classes and len(sockets) > 1 and left.bottom - sockets[0].bottom >= 8:
        for sign, socket in ((-1, sockets[0]), (1, sockets[-1])):
            place = Box(socket.x, socket.bottom - 4, socket.w, 24).inset(16 - 8 * len(signs), 0)
            if screen.fits(name := class_name(problem, [sign]), place, 21):
                screen.text(name, place, 21, INK)
    if problem.classes.labels:
        _changes_target(screen, _lamps(screen, right, [target], _("target t"), "t")[0], context)
    return left


def _lamps(
    screen: Screen, box: Box, looks: Sequence[tuple[Colour, float, str]], *labels: str
) -> list[Box]:
    """A lamp for each colour, glow and legend, under the fullest label. Returns their places."""
    top, row = box.at_most(h=124).rows(min(0.3 * box.h, 36), None, gap=0)
    screen.text(fullest(screen, labels, top, 25), top, 25, INK)
    sockets = row.at_most(96 * len(looks)).grid(1, len(looks), 0)
    for socket, look in zip(sockets, looks, strict=True):
        lamp(screen, socket.centre, 0.43 * min(socket.w, socket.h), *look)
    return sockets


def _changes_target(screen: Screen, box: Box, context: Context) -> None:
    if context.hands_on and (record := context.scene.record) is not None:
        change = partial(context.manual.next_target, record)
        screen.touch(box.at_least(screen.finger), change, "target")


def _units_in_rows(
    screen: Screen, box: Box, context: Context, buses: list[Point], lanes: Point
) -> None:
    """A meter and a lamp for each response unit, or for those with the largest sums."""
    count = max(min(int(box.h / _LEAST_ROW), _MOST_METERS, len(buses)), 1)
    shown = sorted(np.argsort(-context.instruments.glow.needles, kind="stable")[:count].tolist())
    if context.scene.averaged:  # meters that changed places would flash
        shown = list(range(count))
    names, (first, last) = unit_names(context.scene.problem), lanes
    for place, row in enumerate(box.grid(count, 1, min(6, box.h / 60))):
        unit = shown[place]
        # Those that climb turn in one order and those that fall in the other, or they cross.
        order = place if row.centre[1] < buses[unit][1] else count - 1 - place
        lane = first + (last - first) * (order + 0.5) / count
        _bus(screen, context, buses[unit], lane, row, min(0.6 * (last - first) / count, 7))
        _unit_row(screen, row.at_most(h=140), context, unit, names)


def _unit_row(screen: Screen, row: Box, context: Context, unit: int, names: Sequence[str]) -> None:
    """One unit's meter, name, lamp and mark, and in a high row its sum."""
    scene, brief = context.scene, max(map(len, names)) < 4
    if row.h > 104:
        heading, row = row.rows(32, None, gap=0)
        label, figure = heading.split(0.54, 4)
        if scene.sums:
            screen.text(short(scene.sums[unit]), figure, 26, INK, "right", "digits")
        face, socket, tick = row.columns(0.52 * row.w, None, 40, gap=4)
    else:
        width = min(1.7 * row.h, (0.38 if brief else 0.28) * row.w)
        face, label, socket, tick = row.columns(
            width, None, min(row.h, 0.2 * row.w), 0.13 * row.w, gap=4
        )
    screen.text(names[unit], label, 26, INK, "centre" if brief else "left", "bold")
    meter.draw(screen, face, context, unit)
    legend = ""
    if scene.lamps:
        sign, bits = scene.lamps[unit], context.layout.lamps_show_bits
        legend = _BITS[sign] if bits else level(scene.problem.scenario.unit, sign)
        if scene.mistake is not None and scene.wanted:
            mark, ink = ("✓", INK_GREEN) if sign == scene.wanted[unit] else ("✗", ALARM)
            screen.text(mark, tick, 36, ink, face="bold")
    low, _undecided, high = context.instruments.glow.lamps[unit]
    signed_lamp(screen, socket.centre, 0.44 * min(socket.w, socket.h, 77), high - low, legend)
