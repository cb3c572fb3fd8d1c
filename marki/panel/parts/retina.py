"""The photocells, which can be drawn on, and the camera that shows them a card."""

from itertools import pairwise

import numpy as np

from marki.data.pictures.framing import frame_of
from marki.data.pictures.lighting import lighting_of
from marki.exact.numerals import short
from marki.language import _, ngettext
from marki.panel.box import Box, Point
from marki.panel.canvas import Card, Cylinder
from marki.panel.hotspots import Hotspot
from marki.panel.model.scene import Scene
from marki.panel.parts.context import Context
from marki.panel.parts.fittings import cabinet_front, cell_centres, small_lamps
from marki.panel.replay import remembered
from marki.panel.rigs import GridSize
from marki.panel.screen import Screen
from marki.panel.theme import CABINET, GLASS, GREEN, INK, LAMP_HIGH, LAMP_WHITE, PAPER, STEEL, mix

_SMALLEST_PHOTOCELL = 4  # pixels; smaller ones are drawn as square cells
_SHADES = [mix((38, 43, 47), LAMP_WHITE, shade / 8) for shade in range(9)]
_BLACK = (36, 39, 42)


def with_camera(screen: Screen, box: Box, context: Context, shape: GridSize) -> None:
    """Draw the cabinet of photocells, with the camera below them or, in a low box, beside them."""
    inside = cabinet_front(screen, box, _("photocells"))
    context.explains(screen, box, "retina")
    if inside.w > 1.1 * inside.h:
        left, rest = inside.columns(min(inside.h - 30, 0.7 * inside.w), None)
    else:
        left, rest = inside.rows(min(inside.w + 34, inside.h), None, gap=0)
    cells, note = left.rows(None, 32, gap=2)
    draw(screen, cells, context, shape)
    screen.text(_count(context.scene), note, 22, INK)
    can_draw = context.hands_on and context.scene.problem.takes_drawings
    if can_draw and rest.h > screen.finger:
        rest, button = rest.rows(None, screen.finger, gap=6)
        button = button.inset(12, 0).at_least(screen.finger)
        screen.button(_("Draw"), button, context.manual.clear, colours=(_BLACK, PAPER))
    if rest.h > 50:
        place = _camera(
            screen, rest.inset(2).fitting(1.75), lit=bool(context.instruments.glow.levels.any())
        )
        screen.sprite(_card(context.scene, screen.size_of(place), shape), place.centre)


def draw(screen: Screen, box: Box, context: Context, shape: GridSize) -> None:
    """Draw the photocells. A drag draws on them, and a press lights a photocell's wires."""
    (rows, columns), scene, manual = shape, context.scene, context.manual
    problem = scene.problem
    from_zero = problem.rig.has_retina or not (scene.levels or scene.averaged)
    dark = 0 if from_zero else problem.scenario.unit.low
    lit = np.clip((context.instruments.glow.levels - dark) / (1 - dark), 0, 1)
    held, drawn = manual.held, None
    if (
        held
        and held.drawn
        and any(held.values)
        and lighting_of(problem.records.rows).method == "framed"
    ):
        drawn = np.array(held.values, bool).reshape(shape)
        lit = drawn.ravel()  # as the machine sees it, framed, it would move about under the pen
    shades = np.rint((len(_SHADES) - 1) * lit).astype(int)
    glass = box.fitting(columns / rows)
    screen.fill(glass, GLASS)
    field = glass.inset(7)
    pitch = field.w / columns
    if pitch * screen.scale < _SMALLEST_PHOTOCELL:
        screen.picture(field, np.array(_SHADES, np.uint8)[shades.reshape(shape)])
    else:
        small_lamps(screen, field, shape, _SHADES, shades)
    if drawn is not None:
        top, left, side = (length * pitch for length in frame_of(drawn))
        with screen.clipped(field):
            for ends in pairwise(Box(field.x + left, field.y + top, side, side).outline):
                screen.dashed(np.array(ends), LAMP_HIGH, 2, dash=9)
    if manual.photocell is not None:
        screen.ring(tuple(cell_centres(field, shape)[manual.photocell]), pitch / 2 + 5, GREEN, 3)
    pen_down: list[Point] = []  # where the press was, until a drag makes a stroke of it

    def cell_at(point: Point) -> Point:
        return (point[0] - field.x) / pitch, (point[1] - field.y) / field.h * rows

    def press(point: Point) -> None:
        pen_down.clear()
        drawing = manual.held or not scene.wiring or not len(problem.records)
        if drawing and problem.records.rows.shape:
            manual.start_stroke(cell_at(point))
        else:
            manual.pick_photocell(cell_at(point))
            pen_down.append(point)

    def drag(point: Point) -> None:
        if pen_down and problem.records.rows.shape:
            manual.photocell = None
            manual.start_stroke(cell_at(pen_down.pop()))
        manual.stroke(cell_at(point))

    if context.hands_on:
        screen.hotspots.append(Hotspot(glass, press, drag, name="draw"))


def _count(scene: Scene) -> str:
    if scene.levels is None:
        return ""
    rows, lit = scene.problem.records.rows, int(scene.levels.counts.sum())
    if not rows.shape and rows.width <= 4 and scene.record is not None:
        return f"x = ({', '.join(map(short, rows.values[scene.record].numbers()))})"
    words = ngettext("{number:,} of {cells:,} lit", "{number:,} of {cells:,} lit", lit)
    return words.format(number=lit, cells=len(scene.levels))


@remembered
def _camera(screen: Screen, box: Box, *, lit: bool) -> Box:
    """The card's stand, the light from it, and the camera on its tripod. Returns the card's box."""
    h = box.h

    def at(across: float, down: float) -> Point:
        return box.x + across * h, box.y + down * h

    def part(across: float, down: float, wide: float, high: float) -> Box:
        return Box(*at(across, down), wide * h, high * h)

    beam = mix(CABINET[1], LAMP_WHITE, 0.75 if lit else 0.2)
    screen.polygon([at(0.68, 0.04), at(1.02, 0.31), at(1.02, 0.45), at(0.68, 0.72)], beam)
    for top, foot in ((0.25, 0.13), (0.45, 0.57), (1.44, 1.22), (1.44, 1.44), (1.44, 1.66)):
        screen.stroke(at(top, 0.6), at(foot, 0.99), _BLACK, 0.03 * h)
    screen.fill(part(1.36, 0.56, 0.16, 0.09), _BLACK, 3)
    screen.fill(part(1.3, 0.09, 0.26, 0.1), _BLACK, 3)
    screen.fill(part(1.16, 0.16, 0.56, 0.43), _BLACK, 0.04 * h)
    screen.fill(part(1.24, 0.24, 0.4, 0.025), mix(_BLACK, STEEL, 0.3), 0)
    screen.dot(at(1.58, 0.45), 0.05 * h, mix(_BLACK, STEEL, 0.6))
    for lens, colour in (
        (part(1.03, 0.29, 0.16, 0.18), STEEL),
        (part(0.98, 0.26, 0.08, 0.24), (90, 94, 98)),
    ):
        screen.sprite(Cylinder(screen.size_of(lens), colour), lens.centre)
    place = part(0.01, 0.04, 0.68, 0.68)
    screen.fill(place.inset(-2), _BLACK, 2)
    return place


def _card(scene: Scene, size: tuple[int, int], shape: GridSize) -> Card:
    """The card as it was held up, before any misreading. It is blank while cards would flash."""
    problem, record = scene.problem, scene.record
    if scene.levels is None:
        return Card(size, (1, 1), b"\0")
    if record is None or record >= len(problem.records):
        return Card(size, shape, (scene.levels.counts > 0).tobytes())
    folder, names = problem.scenario.records.images, problem.records.rows.names
    photograph = str(folder / names[record]) if folder and names else ""
    return Card(size, shape, (problem.records.inputs.counts[record] > 0).tobytes(), photograph)
