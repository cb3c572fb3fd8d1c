"""A wall of small dials: in modules of eight with their motors, or laid out as a picture is."""

import math
from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from marki.exact.scaled import Array
from marki.language import _
from marki.panel.box import Box, Point, nearest
from marki.panel.canvas import Dial, RoundedBox, TickOrCross
from marki.panel.hotspots import Hotspot
from marki.panel.parts import close_up, wires
from marki.panel.parts.context import Context
from marki.panel.parts.fittings import SWEEP, cell_centres, share_of_scale, signed_colours
from marki.panel.rigs import GridSize
from marki.panel.screen import Screen
from marki.panel.theme import (
    ALARM,
    DARK,
    GLASS,
    GREEN,
    LAMP_HIGH,
    LAMP_LOW,
    LAMP_WHITE,
    SALMON,
    mix,
)
from marki.report.names import unit_names

_SMALLEST_DIAL = 3  # pixels in its radius; below this a knob is a coloured cell
_LARGEST_DIAL = 36
_MOST_DIALS = 1100  # more would not be painted in the time of a frame
_MOST_CROSSES = 600
_ACROSS, _IN_A_MODULE = 4, 8  # reported
_GREY, _DEAD_POINTER, _MODULE, _MOTOR = (150, 154, 158), (62, 64, 66), (30, 34, 38), (100, 105, 110)

# A dial has few looks, so that each is painted once: a notch for its pointer, and a state.
_NOTCH = 5  # degrees
_SILENT, _HALF_LIT, _FIRING, _DEAD = _STATES = range(4)
_RINGS = {_HALF_LIT: mix(_DEAD_POINTER, LAMP_WHITE, 0.4), _FIRING: LAMP_WHITE}


class _DialPlaces(NamedTuple):
    """Where the dials of a wall stand."""

    centres: Array
    radius: float
    modules: list[Box]
    module_centres: Array | None = None


def draw(screen: Screen, box: Box, context: Context) -> list[float]:
    """Draw the wall. Returns the height of the middle of each response unit's knobs.

    Knobs too many for dials are coloured cells, under the dials of one response unit if those fit.
    """
    problem, picture = context.scene.problem, context.layout.knob_picture
    everything = range(problem.knobs)
    if picture:
        places = _as_picture(box, picture, biased=bool(problem.rig.bias_input))
    else:
        places = _in_modules(box, min(problem.knobs, _MOST_DIALS + 1))
    if _is_legible(screen, places):
        centres = _with_dials(screen, box, context, places, everything)
    else:
        if problem.units > 1 and context.layout.association_units:
            box = _one_unit_above(screen, box, context)
        centres = _cells(screen, box, context)
        _marks_and_touch(screen, box, context, _DialPlaces(centres, 3, []), everything)
    totals = np.add.reduceat(centres[:, 1], problem.bounds[:-1])
    return list((totals / np.diff(problem.bounds)).tolist())


def _is_legible(screen: Screen, places: _DialPlaces) -> bool:
    return _in_pixels(screen, places) >= _SMALLEST_DIAL and len(places.centres) <= _MOST_DIALS


def _in_pixels(screen: Screen, places: _DialPlaces) -> int:
    return int(places.radius * screen.scale + 0.4)


def _one_unit_above(screen: Screen, box: Box, context: Context) -> Box:
    """The modules of the followed knob's response unit, if they fit. Returns the room left."""
    problem = context.scene.problem
    unit = bisect_right(problem.bounds, context.manual.followed) - 1
    own = range(problem.bounds[unit], problem.bounds[unit + 1])
    name, modules, rest = box.rows(28, None, max(0.2 * box.h, screen.finger), gap=4)
    places = _in_modules(modules, min(len(own), _MOST_DIALS + 1))
    if not _is_legible(screen, places):
        return box
    words = _("The knobs of {unit}. Below: all {units} sets.")
    words = words.format(unit=unit_names(problem)[unit], units=problem.units)
    screen.text(words, name, 22, DARK.dim)
    _with_dials(screen, modules, context, places, own)
    return rest


def _with_dials(
    screen: Screen, box: Box, context: Context, places: _DialPlaces, knobs: range
) -> Array:
    """Returns the dials' middles."""
    own = slice(knobs.start, knobs.stop)
    if places.modules:
        _modules(screen, places, context, own)
    else:
        screen.fill(box, GLASS)
    _dials(screen, places, context, own)
    _marks_and_touch(screen, box, context, places, knobs)
    return places.centres


def _marks_and_touch(
    screen: Screen, box: Box, context: Context, places: _DialPlaces, knobs: range
) -> None:
    """Crosses on faulty knobs, a ring round the followed one, and the hotspot that picks one."""
    scene, manual, scale = context.scene, context.manual, context.instruments.knob_scale
    centres, size = places.centres, max(places.radius, 5)
    dead = np.flatnonzero(scene.dead[knobs.start : knobs.stop]).tolist()
    jammed = [knobs.index(knob) for knob in scene.problem.scenario.hardware.jammed if knob in knobs]
    for faulty, colour in ((dead, SALMON), (jammed, LAMP_WHITE)):
        cross = TickOrCross(screen.pixels(0.8 * size), False, colour)
        screen.copies(cross, centres[faulty[:_MOST_CROSSES]])
    followed = manual.followed if context.layout.association_units else manual.picked
    if followed is not None and followed in knobs and not context.comparing:
        screen.ring(tuple(centres[knobs.index(followed)]), size + 5, GREEN, 3)

    def press(point: Point) -> None:
        manual.pick(knobs[nearest(centres, point)])

    def drag(point: Point) -> None:
        if (knob := manual.followed) in knobs:
            manual.turn_to(knob, scale * share_of_scale(tuple(centres[knobs.index(knob)]), point))

    if context.hands_on:
        screen.hotspots.append(Hotspot(box, press, drag, manual.nudge, "dials"))
        # The cabinet shows its followed unit below it, but a finger needs help to pick that.
        wanted = not context.layout.association_units or screen.is_phone
        if wanted and (picked := manual.picked) is not None and picked in knobs:
            close_up.draw(screen, box, context, picked, tuple(centres[knobs.index(picked)]))


def _modules(screen: Screen, places: _DialPlaces, context: Context, own: slice) -> None:
    """The modules, and a motor under each dial. Those that run for this record are red."""
    scene = context.scene
    running = np.zeros(len(places.centres), int)
    if scene.turn is not None and wires.is_powered(scene):
        running = (scene.turn.counts[own] != 0).astype(int)
    busy = np.maximum.reduceat(running, np.arange(0, len(running), _IN_A_MODULE))
    assert places.module_centres is not None
    size, corner = screen.size_of(places.modules[0]), screen.pixels(4)
    faces = [
        RoundedBox(size, corner, _MODULE, DARK.raised),
        RoundedBox(size, corner, mix(_MODULE, ALARM, 0.14), mix(ALARM, SALMON, 0.25)),
    ]
    screen.stamp(faces, busy, places.module_centres)
    size = screen.pixels(1.1 * places.radius), screen.pixels(0.9 * places.radius)
    motors = [RoundedBox(size, size[1] // 4 or 1, colour, colour) for colour in (_MOTOR, SALMON)]
    screen.stamp(motors, running, places.centres + np.array([0, 1.6 * places.radius]))


def _dials(screen: Screen, places: _DialPlaces, context: Context, own: slice) -> None:
    scene, radius = context.scene, _in_pixels(screen, places)
    lit: Array = np.zeros(len(places.centres))
    if context.layout.association_units:
        lit = context.instruments.glow.firing[own]
    elif scene.problem.rig.hidden and scene.x is not None and not scene.averaged:
        lit = scene.x.counts[own] > 0
    states = np.where(scene.dead[own], _DEAD, np.rint(_FIRING * lit).astype(int))
    shares = scene.weights[own] / context.instruments.knob_scale
    notches = np.rint(shares * SWEEP / _NOTCH).astype(int)
    codes = notches * len(_STATES) + states
    looks = np.flatnonzero(np.bincount(codes - codes.min())) + codes.min()
    choices = looks.searchsorted(codes)
    sprites = [_dial(radius, *divmod(look, len(_STATES))) for look in looks.tolist()]
    screen.stamp(sprites, choices, places.centres)


def _cells(screen: Screen, box: Box, context: Context) -> Array:
    """Knobs too many for dials, as coloured cells, in a band for each unit. Returns the middles."""
    scene, problem = context.scene, context.scene.problem
    most, turns = math.ceil(problem.knobs / problem.units), scene.turns_of_units()
    rows = max(round((problem.knobs * box.h / box.w) ** 0.5 / problem.units), 1)
    columns = math.ceil(most / rows)
    band = rows + 1 if rows > 2 else rows  # a row is left empty between deep bands
    sizes = np.diff(problem.bounds)
    starts = np.arange(problem.units) * band * columns - problem.bounds[:-1]
    slots, shape = np.arange(problem.knobs) + starts.repeat(sizes), (band * problem.units, columns)
    cells = np.zeros(shape)
    shares = scene.weights / context.instruments.knob_scale  # their roots show the small ones too
    cells.flat[slots] = np.where(scene.dead, 0, np.sign(shares) * abs(shares) ** 0.5)
    screen.picture(box, signed_colours(DARK, cells, DARK.raised))
    for unit, strip in enumerate(box.grid(problem.units, 1, 0) if scene.powered else []):
        if turns[unit] and strip.h > 8:  # its motors run
            frame = strip._replace(h=strip.h * rows / band).inset(1)
            wires.correction(screen, frame.outline, live=True, width=2)
    return cell_centres(box, shape, slots)


@lru_cache(4)
def _in_modules(box: Box, knobs: int) -> _DialPlaces:
    count = math.ceil(knobs / _IN_A_MODULE)

    def radius_with(columns: int) -> float:
        return min(box.w / columns / 9.4, box.h / math.ceil(count / columns) / 8, _LARGEST_DIAL)

    def merit(columns: int) -> float:  # a full last row is worth smaller dials
        return radius_with(columns) * (1.3 if count % columns == 0 else 1)

    columns = max(range(1, min(count, 200) + 1), key=merit)
    rows, radius = math.ceil(count / columns), radius_with(columns)
    field = Box.around(
        box.centre, min(box.w, 12 * radius * columns), min(box.h, 11 * radius * rows)
    )
    modules = field.grid(rows, columns, 0.4 * radius)[:count]
    first = modules[0]
    inside = Box(0.1 * radius, -0.5 * radius, first.w - 0.2 * radius, first.h)
    within = cell_centres(inside, (_IN_A_MODULE // _ACROSS, _ACROSS), np.arange(_IN_A_MODULE))
    corners = np.array([(module.x, module.y) for module in modules])
    centres = (corners[:, None] + within).reshape(-1, 2)[:knobs]
    return _DialPlaces(centres, radius, modules, np.array([module.centre for module in modules]))


@lru_cache(4)
def _as_picture(box: Box, picture: GridSize, *, biased: bool) -> _DialPlaces:
    """A bias knob stands in a column of its own, with an empty one after it."""
    rows, columns = picture
    slots = np.arange(rows * columns)
    if biased:
        columns += 2
        cells = np.arange(rows * columns).reshape(rows, -1)
        slots = np.append(cells[rows // 2, 0], cells[:, 2:])
    field = box.inset(6).fitting(columns / rows)
    radius = min(field.w / columns / 2, _LARGEST_DIAL)
    return _DialPlaces(cell_centres(field, (rows, columns), slots), radius, [])


@lru_cache(1000)
def _dial(radius: int, notch: int, state: int) -> Dial:
    if state == _DEAD:
        pointer = _DEAD_POINTER
    elif notch == 0:
        pointer = _GREY
    else:
        pointer = LAMP_HIGH if notch > 0 else LAMP_LOW
    return Dial(radius, _NOTCH * notch, pointer, _RINGS.get(state))
