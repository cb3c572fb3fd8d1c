"""One motor-driven potentiometer: its knob, its scale and its value."""

import math
from functools import partial

from marki.exact.numerals import MINUS, short, subscript
from marki.panel.box import Box, Point, polar
from marki.panel.canvas import Grip, Knob
from marki.panel.hotspots import Hotspot
from marki.panel.model.scene import Scene
from marki.panel.parts.context import Context
from marki.panel.parts.equations import equation, product_forms, signed
from marki.panel.parts.explanations import explain
from marki.panel.parts.fittings import SWEEP, share_of_scale
from marki.panel.replay import remembered
from marki.panel.screen import Screen
from marki.panel.theme import PAPER, mix

FIGURES = 26  # the height of the figures under a large knob


def degrees_of(context: Context, knob: int) -> float:
    """The angle at which a knob's shaft stands, clockwise from the top."""
    return SWEEP * float(context.scene.weights[knob]) / context.instruments.knob_scale


def draw(screen: Screen, centre: Point, radius: float, context: Context, knob: int) -> None:
    """Draw a knob in its ring, with a dotted pointer where it stood before its turn."""
    scene, scale, manual = context.scene, context.instruments.knob_scale, context.manual
    before = None
    if scene.turned_from is not None and not scene.averaged and radius > 30:
        before = max(-SWEEP, min(SWEEP, SWEEP * float(scene.turned_from[knob]) / scale))
    _body(screen, centre, radius, before, picked=knob == manual.picked)
    steps = min(radius / 40, 3)  # in a degree: the tip then moves by about half a pixel
    _position(screen, centre, radius, round(degrees_of(context, knob) * steps) / steps)
    if context.hands_on:
        side = max(2.3 * radius, screen.finger)
        screen.hotspots.append(_hotspot(Box.around(centre, side, side), context, knob, scale))


def _hotspot(area: Box, context: Context, knob: int, scale: float) -> Hotspot:
    manual = context.manual

    def press(_point: Point) -> None:
        manual.pick(knob)
        explain(context.say, "knobs")

    def drag(point: Point) -> None:
        manual.turn_to(knob, scale * share_of_scale(area.centre, point))

    return Hotspot(area, press, drag, partial(manual.nudge, knob=knob), f"knob {knob}")


@remembered
def _body(
    screen: Screen, centre: Point, radius: float, before: float | None, *, picked: bool
) -> None:
    theme = screen.theme
    track = theme.good if picked else mix(theme.raised, theme.dim, 0.14)
    screen.sprite(Knob(screen.pixels(radius)), centre)
    screen.arc(centre, 1.13 * radius, (-SWEEP, SWEEP), track, 0.1 * radius)
    if before is not None:
        for along in (0.3, 0.42, 0.54, 0.66, 0.78):
            place = polar(centre, along * radius, before)
            screen.dot(place, max(0.028 * radius, 1.5), (160, 164, 167))


@remembered
def _position(screen: Screen, centre: Point, radius: float, degrees: float) -> None:
    centre = screen.snapped(centre)  # so that like knobs share the pictures of their pointers
    if abs(degrees) > 0.3:
        screen.arc(centre, 1.13 * radius, (0, degrees), screen.theme.signed(degrees), 0.1 * radius)
    if radius > 45:
        screen.sprite(Grip(screen.pixels(radius), round(degrees) % 12), centre)
    start, end = (polar(centre, along * radius, degrees) for along in (0.24, 0.88))
    screen.stroke(start, end, PAPER, max(0.09 * radius, 4))


@remembered
def scale_marks(screen: Screen, centre: Point, radius: float, end: float) -> None:
    """Draw the ticks round a large knob, and under it the figures at the two ends of its scale.

    Its input wire stands in for the tick at zero.
    """
    for degrees in (-135, -90, -45, 45, 90, 135):
        inner, outer = (polar(centre, along * radius, degrees) for along in (1.22, 1.3))
        screen.stroke(inner, outer, screen.theme.dim, 2)
    # Measured in one place, or rounding to pixels would let some of the figures in and not others
    if not screen.fits(signed(end), Box(0, 0, 0.9 * radius, FIGURES), 19):
        return
    for side in (-1, 1):
        middle = centre[0] + side * 0.92 * radius, centre[1] + 0.92 * radius + FIGURES / 2
        figure, place = signed(side * end), Box.around(middle, 0.9 * radius, FIGURES)
        screen.text(figure, place, 19, screen.theme.dim)


def name(context: Context, knob: int) -> str:
    """A knob's w, with the subscript of its input."""
    rig = context.scene.problem.rig
    return f"w{subscript(rig.x_numbers[rig.knob_inputs[knob]])}"


def has_turned(scene: Scene, knob: int) -> bool:
    """Whether a knob has left the weight that its product on show was made with."""
    return scene.turn is not None and bool(scene.products) and bool(scene.turn.counts[knob])


def product(screen: Screen, box: Box, scene: Scene, knob: int, *, size: float) -> None:
    """Draw a knob's w × x: in symbols until the sum begins, and faded once the knob turns."""
    theme = screen.theme
    screen.framed(box, theme.well, mix(theme.well, theme.raised, 0.7), 1.5)
    if scene.products:
        w, x, value = scene.products[knob]
        forms = (*product_forms(signed(w), " × ", x), "w×x")
        equation(screen, box.inset(3, 0), forms, value, size, faded=has_turned(scene, knob))
    else:
        screen.text("w × x", box, size, mix(theme.dim, theme.well, 0.25))


def write_value(screen: Screen, box: Box, context: Context, knob: int, *, size: float) -> None:
    """Write a knob's exact value, or in mid-turn its position to a steady number of places."""
    scene, scale = context.scene, context.instruments.knob_scale
    weight, places = float(scene.weights[knob]), max(0, 2 - math.floor(math.log10(scale)))
    if not scene.moving[knob]:
        figure = signed(scene.resting_value(knob))
    elif places > 4 or scale >= 1e5:
        figure = short(weight, signed=True)
    elif weight := round(weight, places):
        figure = f"{weight:+.{places}f}".replace("-", MINUS)
    else:  # it is passing zero, which has no sign
        figure = f"{0:.{places}f}"
    screen.text(figure, box, size, screen.theme.signed(weight), face="digits")
