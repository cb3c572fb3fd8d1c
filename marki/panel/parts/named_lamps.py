"""A row of lamps for inputs or hidden units, with their names beside them or above them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from marki.panel.box import Box, Point
from marki.panel.parts.fittings import signed_lamp
from marki.panel.screen import Screen
from marki.panel.theme import INK
from marki.panel.widgets import fullest


class NamedLamp(NamedTuple):
    """One lamp of a row."""

    name: str
    value: float
    legend: str  # on its glass
    note: str = ""  # after its name, where there is room
    press: tuple[Callable[[], object], str] | None = None  # an action, and its hotspot's name


def draw(screen: Screen, row: Box, xs: Sequence[float], lamps: Sequence[NamedLamp]) -> Point:
    """Draw the lamps level, each at its x. Returns the middle of the last one's right edge."""
    pitch = xs[1] - xs[0] if len(xs) > 1 else row.w
    radius, y = min(0.34 * row.h, 0.3 * pitch, 44), row.centre[1]
    half = min(pitch / 2, xs[0] - row.x)  # the first name must stay on the cabinet
    side, above = Box(0, y - 20, half - radius - 10, 40), Box(0, row.y + 4, pitch - 6, 24)
    lines = 0
    if not all(len(name) <= 6 and screen.fits(name, side, 24) for name, *_rest in lamps):
        broken = any(" " in name and not screen.fits(name, above, 23) for name, *_rest in lamps)
        lines = 2 if broken and row.h > 110 else 1
        radius, y = min(radius, row.h / 2 - 8 - 12 * lines), y + 13 * lines
    for x, (name, value, legend, note, press) in zip(xs, lamps, strict=True):
        if lines:
            place = above._replace(x=x - above.w / 2).at_most(2 * (x - row.x))
            name = fullest(screen, [f"{name} {note}".strip(), name], place, 23)
            for up, line in enumerate(reversed(name.rsplit(" ", lines - 1)), 1):
                screen.text(line, place.lowered(24 * (lines - up)), 23, INK)
        else:
            screen.text(name, side._replace(x=x - half), 34 if len(name) <= 2 else 24, INK, "right")
            if not screen.fits(legend, side._replace(w=1.75 * radius), 20, "bold"):
                note = note or legend  # the glass has room only for its sign
            if note and side.w > 70:
                screen.text(note, side._replace(x=x + radius + 10), 22, INK, "left")
        signed_lamp(screen, (x, y), radius, value, legend)
        if press:
            screen.touch(
                Box.around((x, y), 0, 0).at_least(max(2.4 * radius, screen.finger)), *press
            )
    return xs[-1] + radius, y
