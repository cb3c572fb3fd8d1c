"""A lamp for one input or hidden unit, with its name beside it or above it."""

from marki.panel.box import Box, Point
from marki.panel.parts.fittings import signed_lamp
from marki.panel.replay import remembered
from marki.panel.screen import Screen
from marki.panel.theme import INK


def _radius(place: Box) -> float:
    return min(0.34 * place.h, 0.3 * place.w, 44)


def touchable(screen: Screen, place: Box) -> Box:
    """The box in which a press reaches the lamp of a place."""
    side = max(2.4 * _radius(place), screen.finger)
    return Box.around(place.centre, side, side)


@remembered
def lines_above(screen: Screen, names: tuple[str, ...], places: tuple[Box, ...]) -> int:
    """The lines that a row's names need above their lamps, or 0 if each fits beside its own."""
    pairs = list(zip(names, places, strict=False))
    if all(len(name) <= 6 and screen.fits(name, *_beside(name, place)) for name, place in pairs):
        return 0
    return max(len(_above(screen, name, place)[0]) for name, place in pairs)


def _beside(name: str, place: Box) -> tuple[Box, int]:
    """The box and the size of type for a name on a lamp's left."""
    box = Box(place.x, place.centre[1] - 20, place.w / 2 - _radius(place) - 10, 40)
    return box, 34 if len(name) <= 2 else 24


def _above(screen: Screen, name: str, place: Box) -> tuple[list[str], Box]:
    """The lines of a name above a lamp, and the box of the first."""
    box = Box(place.x + 3, place.y + 4, place.w - 6, 24)
    return name.rsplit(" ", 1) if place.h > 110 and not screen.fits(name, box, 23) else [name], box


def draw(
    screen: Screen,
    place: Box,
    *,
    name: str,
    value: float,
    legend: str,
    note: str = "",
    lines: int | None = None,
) -> Point:
    """Draw a lamp in the middle of a place, and return the middle of its right edge.

    The name has so many `lines` above it, or with 0 stands on its left. None is whichever fits.
    """
    (x, y), radius = place.centre, _radius(place)
    if lines is None:
        lines = lines_above(screen, (name,), (place,))
    if not lines:
        left, size = _beside(name, place)
        screen.text(name, left, size, INK, "right")
        right = left._replace(x=x + radius + 10)
        if not note and not screen.fits(legend, Box(0, 0, 1.75 * radius, 40), 20, "bold"):
            note = legend  # the glass has room only for its sign
        if note and right.w > 70:
            screen.text(note, right, 22, INK, "left")
    else:
        if note and screen.width_of(noted := f"{name} {note}", 23) <= place.w - 24:
            name = noted
        written, above = _above(screen, name, place)
        for number, line in enumerate(written, lines - len(written)):
            screen.text(line, above.lowered(24 * number), 23, INK)
        radius = min(radius, place.h / 2 - 8 - 12 * lines)
        y += 13 * lines
    signed_lamp(screen, (x, y), radius, value, legend)
    return x + radius, y
