"""Smaller knobs on tiles, in rows that each have a bus and a correction line under them."""

import math

from marki.panel.box import Box, polar, shape_for
from marki.panel.parts import knobs, motors, wires
from marki.panel.parts.context import Context
from marki.panel.parts.equations import signed
from marki.panel.replay import remembered
from marki.panel.screen import Screen
from marki.panel.theme import BRASS, mix
from marki.panel.widgets import fullest

_LINE = 26  # the least height of a line of figures
_MOST_LINES = 4


def inlets(box: Box, context: Context) -> list[float]:
    """The x of each knob of the first row."""
    rows, _foot = _rows(box, context)
    return [_knob_and_figures(tile)[0].centre[0] for tile in rows[0]]


def draw(screen: Screen, box: Box, context: Context) -> wires.Terminals:
    """Draw a row for each response unit, or one unit's knobs in rows, as any picture has them."""
    scene, units, (rows, foot) = context.scene, context.scene.problem.units, _rows(box, context)
    right, bottom = rows[0][-1].right, rows[-1][0].bottom
    knob, buses, turns = 0, [], scene.turns_of_units()
    for number, row in enumerate(rows):
        first, live = row[0], scene.powered and bool(turns[number % units])
        # With several units, one input's wire runs down through the knobs of every row.
        inlet = box.y if units > 1 and not number else first.y + 3 * (units == 1)
        for tile in row:
            work = knobs.work_of(scene, knob)
            dial, value = _tile(
                screen, tile, work, inlet, foot, onward=number < units - 1, live=live
            )
            radius = 0.37 * min(dial.w, dial.h)
            degrees = knobs.draw(screen, dial.centre, radius, context, knob)
            motors.gear(
                screen, polar(dial.centre, 1.3 * radius, 222), 0.3 * radius, -3 * degrees, BRASS
            )
            knobs.write_value(screen, value, context, knob, 36)
            knob += 1
        y, terminal = first.bottom + 0.68 * foot, (right + 8, bottom + 0.68 * foot)
        wires.correction(screen, [(first.x + 14, y), (right + 8, y), terminal], live=live, width=4)
        y = first.bottom + 0.3 * foot
        buses.append((right + 19, y if units > 1 else bottom + 0.3 * foot))
        corners = [(first.right - 20, y), (right + 19, y), buses[-1]]
        wires.bus(screen, corners, scene, min(0.38 * foot - 2, 9))
    return wires.Terminals(buses[-units:], terminal)


def _rows(box: Box, context: Context) -> tuple[list[list[Box]], float]:
    """The tiles, and the height under each row of them for its wires."""
    problem, picture = context.scene.problem, context.layout.knob_picture
    count, apart = problem.units, 0
    if count == 1:
        count = (picture or shape_for(problem.knobs, box))[0]
        apart = problem.rig.bias_entries if picture else 0  # the bias has a column to itself
    lines = Box(box.x + 20, box.y + 22, box.w - 52, box.h - 40).grid(count, 1, 0)
    foot, left, rows = min(0.17 * lines[0].h, 40), problem.knobs, list[list[Box]]()
    for line in lines:
        tiles = line._replace(h=line.h - foot).grid(1, math.ceil(problem.knobs / count), 5)
        rows.append(tiles[apart if rows else 0 :][:left])
        left -= len(rows[-1])
    return rows, foot


def _knob_and_figures(tile: Box) -> list[Box]:
    if tile.w > max(1.15 * tile.h, 140):
        return tile.columns(min(tile.h, 0.46 * tile.w), None, gap=0)
    return tile.rows(None, _LINE * min(max(int(tile.h / 52), 1), _MOST_LINES), gap=0)


@remembered
def _tile(
    screen: Screen,
    tile: Box,
    work: knobs.Work,
    inlet: float,
    foot: float,
    *,
    onward: bool,
    live: bool,
) -> tuple[Box, Box]:
    """Its wires, and as many as fit of its name, product and turn.

    Returns the room for its knob and for its value.
    """
    theme, (dial, words) = screen.theme, _knob_and_figures(tile)
    (x, y), ground = dial.centre, mix(theme.bay[1], theme.well, 0.55)
    screen.fill(tile, ground)
    ends = [(x, inlet), (x, tile.bottom + foot if onward else y)]
    wires.wire(screen, ends, wires.signal_colour(screen, work.signal), 6)
    x, y = tile.right - 14, tile.bottom
    wires.wire(screen, [(x, y), (x, y + 0.3 * foot)], wires.signal_colour(screen, work.output), 6)
    x = tile.x + 14
    wires.correction(screen, [(x, y), (x, y + 0.68 * foot)], live=live, width=4)

    count = min(max(int(words.h / _LINE), 1), _MOST_LINES)
    words = words.inset(3, 0).at_most(h=40 * count)
    screen.fill(words, ground)  # the input may pass behind them
    lines = words.grid(count, 1, 0)
    if count == _MOST_LINES:
        screen.text(work.name, lines.pop(0), 24, theme.dim)
    value = lines.pop(0)
    if lines and work.turn:
        line, figure = lines.pop(), signed(work.turn)
        wordings = f"{work.arrow} {figure}", work.arrow + figure.lstrip("+−"), work.arrow
        label = fullest(screen, wordings, line, 24, "bold")
        screen.text(label, line, 24, theme.signed(float(work.turn)), face="bold")
    elif lines and work.fault:
        screen.text(work.fault, lines.pop(), 22, theme.dim)
    if lines and not work.turn:
        knobs.product(screen, lines[0], work, 22)
    elif lines and screen.fits(work.was, lines[0], 22):  # its product no longer holds
        screen.text(work.was, lines[0], 22, theme.dim)
    return dial, value
