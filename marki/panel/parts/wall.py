"""A wall of small dials: in modules of eight with their motors, or laid out as a picture is."""

import math
from bisect import bisect_right
from functools import lru_cache
from itertools import pairwise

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
from marki.panel.theme import ALARM, DARK, GLASS, GREEN, LAMP_WHITE, SALMON, mix
from marki.report.names import unit_names

_SMALLEST_DIAL = 3  # pixels in its radius; below this a knob is a coloured cell
_LARGEST_DIAL = 36
_MOST_DIALS = 1100  # more would not be painted in the time of a frame
_MOST_CROSSES = 600
_IN_A_MODULE = 8  # dials, in two rows (reported)
_GREY, _DEAD_POINTER, _MODULE, _MOTOR = (150, 154, 158), (62, 64, 66), (30, 34, 38), (100, 105, 110)

# A dial has few looks, so that each is painted once: a notch for its pointer, and a state.
_NOTCH = 5  # degrees
_STATES = 4
_SILENT, _HALF_LIT, _FIRING, _DEAD = range(_STATES)
_RINGS = {_HALF_LIT: mix(_DEAD_POINTER, LAMP_WHITE, 0.4), _FIRING: LAMP_WHITE}


def draw(screen: Screen, box: Box, context: Context, *, with_close_up: bool) -> list[float]:
    """Draw the wall. Returns the height of the middle of each response unit's knobs.

    Knobs too many for dials are coloured cells, under the dials of one response unit if those fit.
    """
    problem, picked = context.scene.problem, context.manual.picked
    centres, field = _dials(screen, box, context, range(problem.knobs)), box
    if centres is None:
        unit = bisect_right(problem.bounds, context.manual.followed) - 1
        own = range(*problem.bounds[unit : unit + 2])
        name, top, rest = box.rows(28, None, max(0.2 * box.h, screen.finger), gap=4)
        if context.scene.wiring and _dials(screen, top, context, own) is not None:
            words = _("The knobs of {unit}. Below: all {units} sets.")
            words = words.format(unit=unit_names(problem)[unit], units=problem.units)
            screen.text(words, name, 22, DARK.dim)
            field = rest
        centres = _cells(screen, field, context)
        _marks_and_touch(screen, field, context, range(problem.knobs), centres, 5)
    if with_close_up and context.hands_on and picked is not None:
        close_up.draw(screen, box, context, picked, centres[picked, 1])
    return [centres[start:end, 1].mean() for start, end in pairwise(problem.bounds)]


def _dials(screen: Screen, box: Box, context: Context, knobs: range) -> Array | None:
    """Draw some knobs as dials and return their middles, unless they are too many or too small."""
    scene, own = context.scene, slice(knobs.start, knobs.stop)
    if len(knobs) > _MOST_DIALS:
        return None
    if picture := context.layout.knob_picture:
        centres, radius, modules = _as_picture(
            box, picture, biased=bool(scene.problem.rig.bias_input)
        )
    else:
        centres, radius, modules = _in_modules(box, len(knobs))
    if (pixels := int(radius * screen.scale + 0.4)) < _SMALLEST_DIAL:
        return None
    if modules:
        running = np.zeros(len(knobs), int)
        if scene.turn and scene.powered:
            running[scene.turn.counts[own] != 0] = 1
        _modules(screen, modules, centres, radius, running)
    else:
        screen.fill(box, GLASS)
    lit = context.instruments.glow.firing[own] * bool(scene.wiring)
    if scene.problem.rig.hidden:
        lit = wires.signals(scene)[own] > 0
    states = np.where(scene.dead[own], _DEAD, np.rint(_FIRING * lit))
    notches = np.rint(scene.weights[own] / context.instruments.knob_scale * SWEEP / _NOTCH)
    looks, choices = np.unique((notches * _STATES + states).astype(int), return_inverse=True)
    screen.stamp(
        [_dial(pixels, *divmod(look, _STATES)) for look in looks.tolist()], choices, centres
    )
    _marks_and_touch(screen, box, context, knobs, centres, max(radius, 5))
    return centres


def _marks_and_touch(
    screen: Screen, box: Box, context: Context, knobs: range, centres: Array, radius: float
) -> None:
    """Crosses on faulty knobs, a ring round the followed one, and the hotspot that picks one."""
    scene, manual, scale = context.scene, context.manual, context.instruments.knob_scale
    dead = np.flatnonzero(scene.dead[knobs.start : knobs.stop])
    jammed = [knobs.index(knob) for knob in scene.problem.scenario.hardware.jammed if knob in knobs]
    for faulty, colour in ((dead, SALMON), (jammed, LAMP_WHITE)):
        cross = TickOrCross(screen.pixels(0.8 * radius), False, colour)
        screen.copies(cross, centres[faulty[:_MOST_CROSSES]])
    followed = manual.followed if scene.wiring else manual.picked
    if followed is not None and followed in knobs and not context.comparing:
        screen.ring(tuple(centres[knobs.index(followed)]), radius + 5, GREEN, 3)

    def press(point: Point) -> None:
        manual.pick(knobs[nearest(centres, point)])

    def drag(point: Point) -> None:
        if (knob := manual.followed) in knobs:
            manual.turn_to(knob, scale * share_of_scale(centres[knobs.index(knob)], point))

    if context.hands_on:
        screen.hotspots.append(Hotspot(box, press, drag, manual.nudge, "dials"))


def _modules(
    screen: Screen, modules: list[Box], dials: Array, radius: float, running: Array
) -> None:
    """The modules, and a motor under each dial. Those that run for this record are red."""
    busy = np.maximum.reduceat(running, np.arange(0, len(running), _IN_A_MODULE))
    size, corner = screen.size_of(modules[0]), screen.pixels(4)
    faces = [
        RoundedBox(size, corner, _MODULE, DARK.raised),
        RoundedBox(size, corner, mix(_MODULE, ALARM, 0.14), mix(ALARM, SALMON, 0.25)),
    ]
    screen.stamp(faces, busy, np.array([module.centre for module in modules]))
    size = screen.pixels(1.1 * radius), screen.pixels(0.9 * radius)
    motors = [RoundedBox(size, size[1] // 4 or 1, colour, colour) for colour in (_MOTOR, SALMON)]
    screen.stamp(motors, running, dials + np.array([0, 1.6 * radius]))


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
    return np.asarray(cell_centres(box, shape)[slots])


@lru_cache(4)
def _in_modules(box: Box, knobs: int) -> tuple[Array, float, list[Box]]:
    """The dials' middles and radius, and the modules."""
    count = math.ceil(knobs / _IN_A_MODULE)

    def radius_with(columns: int) -> float:
        return min(box.w / columns / 9.4, box.h / math.ceil(count / columns) / 8, _LARGEST_DIAL)

    def merit(columns: int) -> float:  # a full last row is worth smaller dials
        return radius_with(columns) * (1.3 if count % columns == 0 else 1)

    columns = max(range(1, count + 1), key=merit)
    rows, radius = math.ceil(count / columns), radius_with(columns)
    field = box.at_most(12 * radius * columns, 11 * radius * rows)
    modules = field.grid(rows, columns, 0.4 * radius)[:count]
    insides = (module.inset(0.1 * radius, 0).lowered(-0.5 * radius) for module in modules)
    centres = np.vstack([cell_centres(inside, (2, _IN_A_MODULE // 2)) for inside in insides])
    return centres[:knobs], radius, modules


def _as_picture(box: Box, picture: GridSize, *, biased: bool) -> tuple[Array, float, list[Box]]:
    """Likewise, with no modules. A bias knob stands apart, in a column of its own."""
    rows, columns = picture
    slots = np.arange(rows * columns)
    if biased:
        columns += 2
        cells = np.arange(rows * columns).reshape(rows, -1)
        slots = np.append(cells[rows // 2, 0], cells[:, 2:])
    field = box.inset(6).fitting(columns / rows)
    radius = min(field.w / columns / 2, _LARGEST_DIAL)
    return cell_centres(field, (rows, columns))[slots], radius, []


def _dial(radius: int, notch: int, state: int) -> Dial:
    pointer = DARK.signed(notch) if notch else _GREY
    return Dial(
        radius, _NOTCH * notch, _DEAD_POINTER if state == _DEAD else pointer, _RINGS.get(state)
    )
