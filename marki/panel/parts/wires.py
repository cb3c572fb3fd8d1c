"""The wires between the parts. Each is lit only while the simulation has a signal on it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from marki.exact.scaled import Array
from marki.panel.box import Box, Point
from marki.panel.model.scene import Scene
from marki.panel.replay import remembered
from marki.panel.screen import Screen
from marki.panel.theme import ALARM, COPPER, DEAD_WIRE, LIGHT, PAPER, Colour, mix

LIVE_RED = mix(ALARM, (255, 70, 55), 0.55)
_MOST_STRANDS = 25


class Terminals(NamedTuple):
    """Where the wires of a bay of knobs end, on its right."""

    buses: list[Point]  # for each response unit
    correction: Point


def signals(scene: Scene) -> Array:
    """The signal at each knob as its wire shows it: none while it would flash."""
    if scene.x is None or scene.averaged:
        return np.zeros(scene.problem.knobs)
    return scene.x.floats()


def is_powered(scene: Scene) -> bool:
    """Whether the correction line is shown live. It is not while it would flash."""
    return scene.powered and not scene.averaged


def wire(screen: Screen, corners: Sequence[Point], colour: Colour, width: float) -> None:
    """Draw a wire that runs across or down from each corner to the next."""
    _wire(screen, tuple(corners), colour, width)


@remembered
def _wire(screen: Screen, corners: tuple[Point, ...], colour: Colour, width: float) -> None:
    for (x0, y0), (x1, y1) in pairwise(corners):
        run = Box(min(x0, x1), min(y0, y1), abs(x1 - x0), abs(y1 - y0))
        # The round ends of a thin wire would not show, and cost more than all the rest of it.
        screen.fill(run.inset(-width / 2), colour, width / 2 if width > 5 else 0)


def signal_colour(screen: Screen, value: float) -> Colour:
    """The colour of a wire that carries this value. One that carries nothing is grey."""
    return screen.theme.signed(value) if value else DEAD_WIRE


def colour_on_cabinet(value: float) -> Colour:
    """As `signal_colour`, for a wire on a cabinet's front, which is light in either theme."""
    return LIGHT.signed(value) if value else DEAD_WIRE


def product_colour(screen: Screen, scene: Scene, knob: int) -> Colour:
    """The colour of the wire from a knob to the bus."""
    return signal_colour(screen, float(scene.products[knob].value) if scene.products else 0)


@remembered
def arrow(screen: Screen, tip: Point, colour: Colour) -> None:
    """Draw an arrowhead that points down a wire."""
    size = 11
    for side in (-size, size):
        screen.stroke((tip[0] + side, tip[1] - 1.2 * size), tip, colour, 0.45 * size)


def bus(screen: Screen, corners: Sequence[Point], scene: Scene, width: float) -> None:
    """Draw a copper bar that adds up products. It shines while it carries their sum."""
    if scene.sums is None:
        wire(screen, corners, mix(COPPER, DEAD_WIRE, 0.62), width)
        return
    wire(screen, corners, COPPER, width)
    if width >= 8:
        shine = [(x - width / 6, y - width / 6) for x, y in corners]
        shine[0] = shine[0][0] - width / 5, shine[0][1]  # over the end of any bar that it joins
        wire(screen, shine, mix(COPPER, PAPER, 0.55), width / 4)


def joint(screen: Screen, centre: Point, scene: Scene) -> None:
    """Draw the blob of solder where a product joins the bus."""
    lit = scene.sums is not None
    screen.dot(centre, 12, mix(COPPER, PAPER, 0.5) if lit else mix(COPPER, DEAD_WIRE, 0.45))


def correction(screen: Screen, corners: Sequence[Point], *, live: bool, width: float = 6) -> None:
    """Draw the line that powers the motors. It is red, and thicker, while it does."""
    if live:
        wire(screen, corners, LIVE_RED, width + 1)
    else:
        wire(screen, corners, mix(ALARM, DEAD_WIRE, 0.7), width - 2)


def ribbon(screen: Screen, box: Box, values: Array) -> None:
    """Draw a flat cable down through a box, with a strand for each value or for an even sample."""
    strands = np.sign(values[:: 1 + len(values) // _MOST_STRANDS]).tolist()
    pitch = min(box.w / len(strands), 14)
    for number, value in enumerate(strands):
        x = box.centre[0] + (number - (len(strands) - 1) / 2) * pitch
        wire(screen, [(x, box.y), (x, box.bottom)], signal_colour(screen, value), 0.5 * pitch)
