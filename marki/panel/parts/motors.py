"""A knob's motor and gears."""

from marki.panel.box import Box, Point, polar
from marki.panel.canvas import Cylinder, Gear
from marki.panel.replay import remembered
from marki.panel.screen import Screen
from marki.panel.theme import BRASS, INK, STEEL, Colour, mix

_TOOTH = 30  # degrees
_GEARING = 2  # turns of the gears for one of the knob
_MESH = 60  # degrees from the top at which the second gear lies, seen from the first


def gear(screen: Screen, centre: Point, radius: float, degrees: float, colour: Colour) -> None:
    """Draw a gear that has turned so far, to the nearest two degrees."""
    screen.sprite(Gear(screen.pixels(radius), round(degrees / 2) * 2 % _TOOTH, colour), centre)


@remembered
def draw(screen: Screen, box: Box, shaft: float) -> Point:
    """Draw a motor and two gears, in a box 2.4 times as wide as high. Returns its terminal.

    The gears stand as the knob's `shaft` does, which is wherever the simulation has it.
    """
    h, degrees = box.h, _GEARING * shaft
    first = box.x + 1.5 * h, box.y + 0.66 * h
    body = Box(box.x + 0.07 * h, first[1] - 0.33 * h, h, 0.66 * h)
    for part, colour in (
        (Box(body.right - 4, first[1] - 0.06 * h, 0.45 * h, 0.12 * h), STEEL),
        (Box(box.x, first[1] - 0.26 * h, 0.2 * h, 0.52 * h), mix(STEEL, INK, 0.55)),
        (body, (206, 206, 198)),
    ):
        screen.sprite(Cylinder(screen.size_of(part), colour), part.centre)
    gear(screen, polar(first, 0.6 * h, _MESH), 0.35 * h, degrees + _TOOTH / 2, STEEL)
    gear(screen, first, 0.32 * h, -degrees, BRASS)
    return body.x + 0.25 * h, body.bottom + 2
