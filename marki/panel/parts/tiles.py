"""Smaller knobs on tiles, in rows that each have a bus and a correction line under them."""

import math
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from marki.panel.box import Box, Point, polar
from marki.panel.parts import knobs, motors, wires
from marki.panel.parts.context import Context
from marki.panel.parts.equations import signed
from marki.panel.replay import remembered
from marki.panel.screen import Screen
from marki.panel.theme import BRASS, Colour, Theme, mix

_LINE = 26  # the least height of a line of figures
_MOST_LINES = 4


class _Tile(NamedTuple):
    """Where one knob and its wires lie."""

    box: Box
    row: int
    centre: Point
    radius: float
    lines: tuple[Box, ...]  # for its figures
    inlet: float  # the y from which its input comes down
    bus: float  # the y of its row's bus
    correction: float  # and of its correction line

    @property
    def value(self) -> Box:
        """The line for its weight: the first, unless there is room for its name above."""
        return self.lines[1] if len(self.lines) == _MOST_LINES else self.lines[0]


def inlets(box: Box, context: Context) -> list[float]:
    """The x of each knob of the first row."""
    return [tile.centre[0] for tile in _tiles_of(box, context) if tile.row == 0]


def draw(screen: Screen, box: Box, context: Context) -> wires.Terminals:
    """Draw a row for each response unit, or one unit's knobs in rows, as any picture has them."""
    terminals = _wired_tiles(screen, box, context)
    for knob, tile in enumerate(_tiles_of(box, context)):
        turned = round(-1.5 * knobs.degrees_of(context, knob)) * 2
        _gear(screen, tile.centre, tile.radius, turned % motors.TOOTH)
        knobs.draw(screen, tile.centre, tile.radius, context, knob)
        knobs.write_value(screen, tile.value, context, knob, size=36)
    return terminals


@remembered
def _gear(screen: Screen, knob: Point, radius: float, degrees: int) -> None:
    motors.gear(screen, polar(knob, 1.22 * radius, 228), 0.3 * radius, degrees, BRASS)


def _wired_tiles(screen: Screen, box: Box, context: Context) -> wires.Terminals:
    """All but the knobs and their values."""
    scene, units, tiles = context.scene, context.scene.problem.units, _tiles_of(box, context)
    powered = [scene.powered and bool(turns) for turns in scene.turns_of_units()]
    inputs = wires.signals(scene).tolist()
    for knob, tile in enumerate(tiles):
        colours = (
            wires.signal_colour(screen, inputs[knob]),
            wires.product_colour(screen, scene, knob),
        )
        _ground_and_wires(screen, tile, *colours, live=powered[tile.row % units])
    for knob, tile in enumerate(tiles):
        _figures(screen, tile, context, knob)

    firsts = [next(row) for _number, row in groupby(tiles, key=lambda tile: tile.row)]
    right, last = max(tile.box.right for tile in tiles), tiles[-1]
    for tile in firsts:
        y = tile.correction
        corners = [(tile.box.x + 14, y), (right + 8, y), (right + 8, last.correction)]
        wires.correction(screen, corners, live=powered[tile.row % units], width=4)
        corners = [(tile.box.right - 20, tile.bus), (right + 19, tile.bus)]
        if units == 1:
            corners.append((right + 19, last.bus))
        wires.bus(screen, corners, scene, min(tile.correction - tile.bus - 2, 9))
    buses = [(right + 19, tile.bus) for tile in firsts]
    return wires.Terminals(buses[-units:], (right + 8, last.correction))


def _tiles_of(box: Box, context: Context) -> list[_Tile]:
    problem, picture = context.scene.problem, context.layout.knob_picture
    if problem.units > 1:
        return _laid_out(box, problem.knobs, problem.units, crossbar=True)
    if picture:
        return _laid_out(box, problem.knobs, picture[0], bias_apart=bool(problem.rig.bias_input))
    rows = max(round((problem.knobs * box.h / box.w) ** 0.5), 1)
    return _laid_out(box, problem.knobs, math.ceil(problem.knobs / math.ceil(problem.knobs / rows)))


@lru_cache(4)
def _laid_out(
    box: Box, count: int, rows: int, *, crossbar: bool = False, bias_apart: bool = False
) -> list[_Tile]:
    """On a crossbar, one input's wire runs down through the knobs of every row."""
    tiles: list[_Tile] = []
    columns = math.ceil(count / rows)
    inside = Box(box.x + 20, box.y + 22, box.w - 52, box.h - 40)
    for row, line in enumerate(inside.grid(rows, 1, 0)):
        foot = min(0.17 * line.h, 40)
        cells = line._replace(h=line.h - foot).grid(1, columns, 5)
        for cell in cells[1:] if bias_apart and row else cells:
            if cell.w > max(1.15 * cell.h, 140):
                dial, words = cell.columns(min(cell.h, 0.46 * cell.w), None, gap=0)
            else:
                dial, words = cell.rows(
                    None, _LINE * min(max(int(cell.h / 52), 1), _MOST_LINES), gap=0
                )
            figures = min(max(int(words.h / _LINE), 1), _MOST_LINES)
            block = Box.around(words.centre, words.w - 6, min(words.h, 40 * figures))
            inlet = cell.y + 3
            if crossbar:
                inlet = tiles[-columns].centre[1] if row else box.y
            tile = _Tile(
                box=cell,
                row=row,
                centre=dial.centre,
                radius=0.37 * min(dial.w, dial.h),
                lines=tuple(block.grid(figures, 1, 0)),
                inlet=inlet,
                bus=cell.bottom + 0.3 * foot,
                correction=cell.bottom + 0.68 * foot,
            )
            tiles.append(tile)
    return tiles[:count]


def _ground(theme: Theme) -> Colour:
    return mix(theme.bay[1], theme.well, 0.55)


@remembered
def _ground_and_wires(
    screen: Screen, tile: _Tile, coming: Colour, going: Colour, *, live: bool
) -> None:
    box = tile.box
    screen.fill(box, _ground(screen.theme))
    wires.wire(screen, [(tile.centre[0], tile.inlet), tile.centre], coming, 6)
    wires.wire(screen, [(box.right - 14, box.bottom), (box.right - 14, tile.bus)], going, 6)
    feed = [(box.x + 14, box.bottom), (box.x + 14, tile.correction)]
    wires.correction(screen, feed, live=live, width=4)


def _figures(screen: Screen, tile: _Tile, context: Context, knob: int) -> None:
    """As many as there is room for of a knob's name, its product and its turn."""
    scene, theme, lines = context.scene, screen.theme, list(tile.lines)
    if scene.problem.units > 1 and lines[0].y > tile.centre[1]:  # the input passes behind them
        screen.fill(lines[0]._replace(h=lines[-1].bottom - lines[0].y), _ground(theme), 0)
    if len(lines) == _MOST_LINES:
        screen.text(knobs.name(context, knob), lines.pop(0), 24, theme.dim)
    lines.remove(tile.value)
    turn, faulty = motors.turn_of(scene, knob), scene.is_faulty(knob)
    if len(lines) > 1 and (words := motors.weight_before(scene, knob)):
        _was(screen, lines.pop(0), words)
    elif len(lines) > 1 or (lines and not turn and not faulty):
        knobs.product(screen, lines.pop(0), scene, knob, size=22)
    if lines and turn:
        _turn(screen, lines[0], motors.arrow(turn), signed(turn), theme.signed(float(turn)))
    elif lines and faulty:
        screen.text(motors.at_rest(scene, knob), lines[0], 22, theme.dim)


@remembered
def _was(screen: Screen, box: Box, words: str) -> None:
    """The weight before the turn, in place of its product, which no longer holds."""
    if screen.fits(words, box, 22):
        screen.text(words, box, 22, screen.theme.dim)


@remembered
def _turn(screen: Screen, box: Box, arrow: str, figure: str, colour: Colour) -> None:
    labels = (f"{arrow} {figure}", f"{arrow}{figure.lstrip('+−')}")
    label = next((each for each in labels if screen.fits(each, box, 24, "bold")), arrow)
    screen.text(label, box, 24, colour, face="bold")
