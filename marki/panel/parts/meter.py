"""A response unit's meter, whose needle shows the sum."""

from itertools import cycle, pairwise
from typing import SupportsFloat

from marki.panel.box import Box, Point, polar
from marki.panel.parts.context import Context
from marki.panel.parts.equations import signed
from marki.panel.replay import remembered
from marki.panel.screen import Screen
from marki.panel.theme import CREAM, DEAD_WIRE, INK, INK_HIGH, INK_LOW
from marki.scenario.problem import Problem

_MOST_BANDS = 12
_SWING = 50  # degrees from zero to either end


def draw(screen: Screen, box: Box, context: Context, unit: int) -> None:
    """Draw a meter. Its band changes colour with the answer, and a large one has figures."""
    large, scale = box.h > 160 and box.w > 190, context.instruments.meter_scale
    if not large and context.scene.wiring:
        scale *= 0.4  # with no figures, it may pin on a rare large sum and swing on the usual
    if min(box.w, box.h) >= screen.finger:
        context.explains(screen, box, "meter")
    pivot, radius = _face(screen, box, context.scene.problem, scale, large=large)
    degrees = round(3 * _degrees(context.instruments.glow.needles[unit], scale)) / 3
    screen.stroke(pivot, polar(pivot, radius * 1.08, degrees), INK, 4 if large else 3)
    screen.dot(pivot, min(box.h / 14, 10), INK)


def _degrees(value: SupportsFloat, scale: float) -> float:
    return _SWING * max(-1.06, min(1.06, float(value) / scale))


@remembered
def _face(
    screen: Screen, box: Box, problem: Problem, scale: float, *, large: bool
) -> tuple[Point, float]:
    """Returns the needle's pivot and the band's radius."""
    radius, band = min(box.h * 0.58, box.w * 0.45), 7 if large else 4
    screen.framed(box, CREAM, INK, band - 1, band + 3)
    pivot = screen.snapped(polar(box.centre, 0.6 * radius, 180))
    changes = problem.classes.midpoints or [float(problem.scenario.unit.threshold)]
    ends = [-_SWING, *(_degrees(change, scale) for change in changes[:_MOST_BANDS]), _SWING]
    # Where the largest sum lights its lamp, no place on one meter means low or high.
    colours = [DEAD_WIRE] if problem.competing else [INK_LOW, INK_HIGH]
    for angles, colour in zip(pairwise(ends), cycle(colours)):
        screen.arc(pivot, radius, angles, colour, band)
    for value in problem.classes.values[:_MOST_BANDS]:
        screen.dot(polar(pivot, radius - 2 * band, _degrees(value, scale)), band / 2, INK)
    for tick in range(-4, 5) if large else ():
        angle, figure = tick * _SWING / 4, signed(scale * tick / 4)
        outer = radius + (10 if tick % 2 else 15)
        screen.stroke(polar(pivot, radius + 3, angle), polar(pivot, outer, angle), INK, 2)
        place = Box.around(polar(pivot, radius + 30, 0.9 * angle), 0.42 * radius, 26)
        if abs(tick) == 4:  # beyond the end of the band there is no room, so it goes under that
            place = Box.around(polar(pivot, 0.88 * radius, angle), 0.7 * radius, 26).lowered(22)
        if tick % (2 if radius > 115 else 4) == 0 and screen.fits(figure, place, 21):
            screen.text(figure, place, 21, INK)
    return pivot, radius
