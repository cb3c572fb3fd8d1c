"""A response unit's meter, whose needle shows the sum."""

from itertools import cycle, pairwise

from marki.exact.numerals import short
from marki.panel.box import Box, Point, polar
from marki.panel.parts.context import Context
from marki.panel.parts.explanations import explain_on_press
from marki.panel.replay import remembered
from marki.panel.screen import Screen
from marki.panel.theme import CREAM, DEAD_WIRE, INK, INK_HIGH, INK_LOW, PAPER
from marki.scenario.problem import Problem

_MOST_BANDS = 12
_SWING = 50  # degrees from zero to either end


def draw(screen: Screen, box: Box, context: Context, unit: int) -> None:
    """Draw a meter. Its band changes colour with the answer, and a large one has figures."""
    large, scale = box.h > 160 and box.w > 190, context.instruments.meter_scale
    if not large and context.layout.association_units:
        scale *= 0.4  # with no figures, it may pin on a rare large sum and swing on the usual
    if min(box.w, box.h) >= screen.finger:
        explain_on_press(screen, box, context, "meter")
    pivot, radius = _face(screen, box, context.scene.problem, scale, large=large)
    degrees = _degrees(float(context.instruments.glow.needles[unit]), scale)
    steps = max(radius, 1) / 30  # in a degree: the tip then moves by about half a pixel
    hub = 10 if large else min(5, box.h / 12)
    _needle(screen, pivot, radius, round(degrees * steps) / steps, hub, large=large)


def _degrees(value: float, scale: float) -> float:
    return _SWING * max(-1.06, min(1.06, value / scale))


@remembered
def _face(
    screen: Screen, box: Box, problem: Problem, scale: float, *, large: bool
) -> tuple[Point, float]:
    """Returns the needle's pivot and the band's radius."""
    if large:
        screen.framed(box, CREAM, INK, width=6, radius=10)
        radius, drop, band = min(box.h * 0.58, box.w * 0.45), 0.64, 7
    else:
        screen.framed(box, CREAM, INK, width=3, radius=6)
        radius, drop, band = min(box.h * 0.62, box.w * 0.5), 0.53, 4
    pivot = screen.snapped((box.centre[0], box.centre[1] + radius * drop))
    changes = problem.classes.midpoints or [float(problem.scenario.unit.threshold)]
    ends = [-_SWING, *(_degrees(change, scale) for change in changes[:_MOST_BANDS]), _SWING]
    # Where the largest sum lights its lamp, no place on one meter means low or high.
    colours = [DEAD_WIRE] if problem.competing else [INK_LOW, INK_HIGH]
    for angles, colour in zip(pairwise(ends), cycle(colours)):
        screen.arc(pivot, radius, angles, colour, band)
    for value in problem.classes.values[:_MOST_BANDS]:
        screen.dot(polar(pivot, radius - 2 * band, _degrees(float(value), scale)), band / 2, INK)
    if large:
        _scale(screen, pivot, radius, end=scale, room=box.w)
    return pivot, radius


@remembered
def _needle(
    screen: Screen, pivot: Point, radius: float, degrees: float, hub: float, *, large: bool
) -> None:
    screen.stroke(pivot, polar(pivot, radius * 1.08, degrees), INK, 4 if large else 3)
    screen.dot(pivot, hub, INK)
    if large:
        screen.dot(pivot, 3, PAPER)


def _scale(screen: Screen, pivot: Point, radius: float, *, end: float, room: float) -> None:
    """The ticks of a large meter, and those figures that fit a width of `room`."""
    for tick in range(-4, 5):
        angle, major = tick * _SWING / 4, tick % 2 == 0
        outer = radius + (15 if major else 10)
        screen.stroke(polar(pivot, radius + 3, angle), polar(pivot, outer, angle), INK, 2)
        if major and (tick % 4 == 0 or (len(short(end / 2)) < 4 and radius > 115)):
            x, y = polar(pivot, radius + 31, angle * 0.86)
            width = min(radius * 0.75, 2 * (room / 2 - 7 - abs(x - pivot[0])))
            figure, place = short(end * tick / 4, signed=True), Box.around((x, y), width, 26)
            # A long figure would touch the end of the band, so it goes under that.
            if abs(tick) == 4 and (len(figure) > 2 or radius < 115):
                x, y = polar(pivot, radius, angle)
                place = Box.around((pivot[0] + 0.88 * (x - pivot[0]), y + 30), 0.7 * radius, 26)
            if screen.fits(figure, place, 21):
                screen.text(figure, place, 21, INK)
