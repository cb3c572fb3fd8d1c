"""The wires between the parts. Each is lit only while the simulation has a signal on it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from marki.exact.scaled import Array
from marki.panel.box import Box, Point, polar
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
    """The signal at each knob, which is 0 until there is one."""
    return scene.x.floats() if scene.x else np.zeros(scene.problem.knobs)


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


def arrow(screen: Screen, tip: Point, degrees: float, colour: Colour) -> None:
    """Draw an arrowhead on a wire, which points this way."""
    for side in (-140, 140):
        screen.stroke(polar(tip, 17, degrees + side), tip, colour, 5)


def bus(
    screen: Screen,
    corners: Sequence[Point],
    scene: Scene,
    width: float,
    joints: Sequence[Point] = (),
) -> None:
    """Draw a copper bar that adds up products, with a blob of solder where each one joins it.

    It shines while it carries their sum.
    """
    lit = scene.sums or scene.averaged
    shine = mix(COPPER, PAPER if lit else DEAD_WIRE, 0.5)
    wire(screen, corners, COPPER if lit else mix(COPPER, DEAD_WIRE, 0.62), width)
    if lit and width >= 8:
        (x, y), *rest = ((x - width / 6, y - width / 6) for x, y in corners)
        # It begins over the end of any bar that it joins.
        wire(screen, [(x - width / 5, y), *rest], shine, width / 4)
    for joint in joints:
        screen.dot(joint, 12, shine)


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
