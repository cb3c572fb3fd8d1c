"""The plugboard: every wire from its photocell's socket, on the left, to its unit's."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from marki.exact.scaled import Array
from marki.language import _, ngettext
from marki.panel.box import Box, Point, bezier, nearest, shape_for
from marki.panel.canvas import Dot, TickOrCross, Wires
from marki.panel.hotspots import Hotspot
from marki.panel.parts.context import Context
from marki.panel.parts.fittings import cabinet_front, cell_centres
from marki.panel.screen import Screen
from marki.panel.theme import DARK, GLASS, GREEN, INK, LAMP_HIGH, LAMP_LOW, LAMP_WHITE, SALMON, mix
from marki.scenario.rigs.wiring import Wiring

_MOST_WIRES = 12_000  # more would take too long to paint, and look the same
_MOST_SOCKETS, _MOST_FOLLOWED = 2_500, 40
_GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly, so that no two wires hang alike
_GREYS = ((34, 38, 42), (48, 52, 56), (26, 29, 32), (78, 82, 86), (122, 114, 84), (132, 136, 136))
_PULLED = mix(SALMON, GLASS, 0.35)
_UNLIT = (mix(LAMP_LOW, GLASS, 0.4), _PULLED, mix(LAMP_HIGH, GLASS, 0.4))  # for −, pulled and +


class _Board(NamedTuple):
    """Sockets and wires, in pixels from the board's corner."""

    photocells: Array
    units: Array
    curves: Array  # wires × four points × x and y
    all_wires: Wires


def draw(screen: Screen, box: Box, context: Context) -> None:
    """Draw the board, with the wires of the followed unit or the picked photocell on top."""
    scene, manual, wiring = context.scene, context.manual, context.scene.wiring
    assert wiring
    field, note = cabinet_front(screen, box, _("plugboard")).rows(None, 32, gap=2)
    context.explains(screen, box, "plugboard")
    photocells, units, curves, tangle = _board(wiring, screen.size_of(field))
    photocells, units = (places / screen.scale + field[:2] for places in (photocells, units))
    screen.sprite(tangle, field.centre)
    _sockets(screen, photocells, units, context)

    if manual.photocell is None:
        unit, each = int(scene.problem.rig.knob_inputs[manual.followed]), wiring.cells.shape[1]
        followed, end = np.arange(each) + unit * each, units[unit]
    else:
        followed = np.flatnonzero(wiring.cells == manual.photocell)
        end = photocells[manual.photocell]
    screen.text(_note(screen, note, context, wiring, len(followed)), note, 21, INK)
    # They are blue where they excite and orange where they inhibit, and bright while lit.
    followed = followed[:_MOST_FOLLOWED]
    curves, signs = curves[followed], wiring.signs.flat[followed]
    unlit = Wires(tangle.size, _packed(signs + 1, curves), _UNLIT, screen.pixels(2), None)
    screen.sprite(unlit, field.centre)
    if not (scene.averaged or context.comparing):
        lit = (context.instruments.glow.levels[wiring.cells.flat[followed]] > 0.5) & (signs != 0)
        for path, sign in zip(bezier(curves[lit], 18), signs[lit], strict=True):
            screen.polyline(path / screen.scale + field[:2], DARK.signed(sign), 4)
    screen.ring(tuple(end), 11, GREEN, 3)

    def press(point: Point) -> None:
        if point[0] < field.centre[0]:
            row, column = divmod(nearest(photocells, point), wiring.side)
            manual.pick_photocell((column, row))
        else:
            manual.pick(nearest(units, point))  # the first response unit's knob on it

    if context.hands_on:
        screen.hotspots.append(Hotspot(field, press, press, name="sockets"))


def _note(screen: Screen, box: Box, context: Context, wiring: Wiring, followed: int) -> str:
    wires, pulled = wiring.cells.size, int((wiring.signs == 0).sum())
    if context.manual.photocell is not None:
        words = ngettext("{number:,} wire from it", "{number:,} wires from it", followed)
        return words.format(number=followed)
    if pulled:
        return _("{pulled:,} of {wires:,} pulled").format(pulled=pulled, wires=wires)
    association = context.scene.problem.scenario.association
    at_random = _("{wires:,} wires, plugged at random").format(wires=wires)
    if association and association.wires is None and screen.fits(at_random, box, 21):
        return at_random
    return _("{wires:,} wires").format(wires=wires)


def _sockets(screen: Screen, photocells: Array, units: Array, context: Context) -> None:
    """A socket glows while its photocell is lit or its unit fires. A dead unit's has a cross."""
    scene, glow = context.scene, context.instruments.glow
    radius = screen.pixels(4.4) / 2
    looks = [Dot(radius, (20, 22, 24)), Dot(radius, LAMP_WHITE)]
    inputs, count = scene.problem.rig.knob_inputs, len(units)
    firing = np.bincount(inputs, glow.firing > 0.5, count) > 0
    for places, lit in ((photocells, glow.levels > 0.5), (units, firing)):
        if len(places) <= _MOST_SOCKETS:
            screen.stamp(looks, np.where(scene.averaged, 0, lit), places)
    dead = np.flatnonzero(np.bincount(inputs, ~scene.dead, count) == 0)[:_MOST_SOCKETS]
    screen.copies(TickOrCross(screen.pixels(4), False, SALMON), units[dead])


@lru_cache(4)
def _board(wiring: Wiring, size: tuple[int, int]) -> _Board:
    (width, height), count = size, len(wiring.cells)
    left = Box(0.02 * width, 0.03 * height, 0.28 * width, 0.86 * height)
    photocells = cell_centres(left, (wiring.side, wiring.side))
    right = Box(0.76 * width, 0.03 * height, 0.22 * width, 0.88 * height)
    units = cell_centres(right, shape_for(count, Box(0, 0, 1, 3.5)), count)

    starts, pulled = photocells[wiring.cells.ravel()], wiring.signs.ravel() == 0
    ends = units.repeat(wiring.cells.shape[1], axis=0)
    slack = np.outer(np.arange(len(starts)) * _GOLDEN, (7, 1, 13, 3, 89)) % 1
    # Each leaves its two sockets in a loop of its own.
    out = (slack[:, :2] * (0.4, 0.34) + (0.05, -0.06)) * size
    back = (slack[:, 2:4] * (-0.4, 0.34) - (0.05, 0.04)) * size
    curves = np.stack([starts, starts + out, ends + back, ends], axis=1)
    # A pulled wire hangs loose from its photocell's socket.
    loose = np.array([[0, 0], [0.07, -0.02], [0.1, 0.06], [0.09, 0.26]]) * size
    curves[pulled] = starts[pulled, None] + loose * (0.5 + slack[pulled, 1, None, None])
    curves = np.clip(curves, 2, (width - 3, height - 3))

    # In no order of units, or the last unit's wires would all lie on top.
    order = slack[:, 4].argsort()[:_MOST_WIRES]
    depth = np.linspace(0, 1, len(order)) ** 9  # those on top catch the light
    shades = np.where(pulled[order], len(_GREYS), np.arange(len(order)) % 3 + np.rint(3 * depth))
    packed = _packed(shades, curves[order])
    colours = (*_GREYS, mix(_PULLED, GLASS, 0.35))
    return _Board(photocells, units, curves, Wires(size, packed, colours, 1, GLASS))


def _packed(shades: Array, curves: Array) -> bytes:
    return np.column_stack([shades, curves.reshape(-1, 8).round()]).astype("<i2").tobytes()
