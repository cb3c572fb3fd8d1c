"""One motor-driven potentiometer: its knob, its value, and what it does with a record."""

import math
from functools import partial
from typing import NamedTuple

from marki.exact.numerals import MINUS, Number, subscript
from marki.language import _
from marki.panel.box import Box, Point, polar
from marki.panel.canvas import Grip, Knob
from marki.panel.hotspots import Hotspot
from marki.panel.model.scene import Product, Scene, entry
from marki.panel.parts.context import Context
from marki.panel.parts.equations import equation, product_forms, signed
from marki.panel.parts.fittings import SWEEP, share_of_scale
from marki.panel.replay import remembered
from marki.panel.screen import Screen
from marki.panel.theme import PAPER, STEEL, mix


class Work(NamedTuple):
    """What one knob does with the record on show."""

    name: str  # w, with the subscript of its input
    signal: float
    product: Product | None
    turn: Number
    fault: str  # the words for what is wrong with it, if anything

    @property
    def output(self) -> float:
        """What it passes on to the bus."""
        return float(self.product.value) if self.product else 0

    @property
    def arrow(self) -> str:
        """The sign for its turn, if it has one."""
        if not self.turn:
            return ""
        return "↻" if self.turn > 0 else "↺"

    @property
    def was(self) -> str:
        """The words on its weight before its turn, if it has one."""
        if not (self.turn and self.product):
            return ""
        return _("was {weight}").format(weight=signed(self.product.w))


def work_of(scene: Scene, knob: int, *, with_product: bool = True) -> Work:
    """What a knob does in a scene. A faulty one is not shown to turn.

    One product needs all the others to check it, which takes too long on a wall.
    """
    rig, fault = scene.problem.rig, _("✗ dead") if scene.dead[knob] else ""
    if knob in scene.problem.scenario.hardware.jammed:
        fault = _("✗ jammed")
    return Work(
        name=f"w{subscript(rig.x_numbers[rig.knob_inputs[knob]])}",
        signal=float(entry(scene.x, knob)) if scene.x else 0,
        product=scene.products[knob] if with_product and scene.products else None,
        turn=entry(scene.turn, knob) if scene.turn and not fault else 0,
        fault=fault,
    )


def draw(screen: Screen, centre: Point, radius: float, context: Context, knob: int) -> float:
    """Draw a knob in its ring, with a dotted pointer where it stood before its turn.

    Returns the angle of its shaft, clockwise from the top.
    """
    scene, scale, manual = context.scene, context.instruments.knob_scale, context.manual
    steps = min(radius / 40, 3)  # in a degree: the tip then moves by about half a pixel
    degrees, before = round(SWEEP * scene.weights[knob] / scale * steps) / steps, None
    if scene.turned_from is not None and radius > 30:
        before = SWEEP * max(-1, min(1, scene.turned_from[knob] / scale))
    _knob(screen, screen.snapped(centre), radius, degrees, before, picked=knob == manual.picked)

    def press(_point: Point) -> None:
        manual.pick(knob)
        context.explain("knobs")

    def drag(point: Point) -> None:
        manual.turn_to(knob, scale * share_of_scale(centre, point))

    if context.hands_on:
        area = Box.around(centre, 2.3 * radius, 2.3 * radius).at_least(screen.finger)
        wheel = partial(manual.nudge, knob=knob)
        screen.hotspots.append(Hotspot(area, press, drag, wheel, f"knob {knob}"))
    return float(degrees)


@remembered
def _knob(
    screen: Screen,
    centre: Point,
    radius: float,
    degrees: float,
    before: float | None,
    *,
    picked: bool,
) -> None:
    theme, pixels = screen.theme, screen.pixels(radius)
    track = theme.good if picked else mix(theme.raised, theme.dim, 0.14)
    screen.sprite(Knob(pixels), centre)
    screen.arc(centre, 1.13 * radius, (-SWEEP, SWEEP), track, 0.1 * radius)
    if degrees:
        screen.arc(centre, 1.13 * radius, (0, degrees), theme.signed(degrees), 0.1 * radius)
    if radius > 45:
        screen.sprite(Grip(pixels, round(degrees) % 12), centre)
    if before is not None:
        for along in (0.3, 0.42, 0.54, 0.66, 0.78):
            screen.dot(polar(centre, along * radius, before), max(0.028 * radius, 1.5), STEEL)
    start, end = (polar(centre, along * radius, degrees) for along in (0.24, 0.88))
    screen.stroke(start, end, PAPER, max(0.09 * radius, 4))


@remembered
def product(screen: Screen, box: Box, work: Work, size: float) -> None:
    """Draw a knob's w × x: in symbols until the sum begins, and faded once the knob turns."""
    theme = screen.theme
    screen.framed(box, theme.well, mix(theme.well, theme.raised, 0.7), 1.5)
    if work.product:
        w, x, value = work.product
        forms = [*product_forms(signed(w), " × ", x), "w×x"]
        equation(screen, box.inset(3, 0), forms, value, size, faded=bool(work.turn))
    else:
        screen.text("w × x", box, size, mix(theme.dim, theme.well, 0.25))


def write_value(screen: Screen, box: Box, context: Context, knob: int, size: float) -> None:
    """Write a knob's exact value, or in mid-turn its position to a steady number of places."""
    scene, scale = context.scene, context.instruments.knob_scale
    weight, places = float(scene.weights[knob]), max(0, 2 - math.floor(math.log10(scale)))
    if not scene.moving[knob]:
        figure = signed(scene.resting_value(knob))
    elif places > 4 or scale >= 1e5:
        figure = signed(weight)
    elif weight := round(weight, places):
        figure = f"{weight:+.{places}f}".replace("-", MINUS)
    else:  # it is passing zero, which has no sign
        figure = f"{0:.{places}f}"
    screen.text(figure, box, size, screen.theme.signed(weight), face="digits")
