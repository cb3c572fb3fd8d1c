"""A close-up of the dial that is picked on a wall, where one dial is too small to read or touch."""

from marki.panel.box import Box
from marki.panel.parts import knobs
from marki.panel.parts.context import Context
from marki.panel.screen import Screen
from marki.panel.theme import GREEN
from marki.panel.widgets import stepper

_GAP = 4


def draw(screen: Screen, wall: Box, context: Context, knob: int, dial_y: float) -> None:
    """Draw a knob with its name and value, between buttons that pick its neighbours.

    It lies over the half of the wall that its dial is not in. A wall too small has none.
    """
    theme, manual, finger = screen.theme, context.manual, screen.finger
    width, height = min(wall.w, 3 * finger + 190), 2 * finger + 3 * _GAP
    if width < 4.2 * finger or height > 0.5 * wall.h:
        return
    y = wall.bottom - height if dial_y < wall.centre[1] else wall.y
    box = Box(wall.centre[0] - width / 2, y, width, height)
    screen.framed(box, theme.pane, GREEN)
    screen.touch(box, lambda: None)  # the dials under it are out of reach
    face, rest = box.inset(_GAP).columns(None, max(3 * finger + 2 * _GAP, 0.6 * width), gap=_GAP)
    words, buttons = rest.grid(2, 1, _GAP)
    knobs.draw(screen, face.centre, 0.4 * min(face.w, face.h), context, knob)
    name, value = words.grid(2, 1, 0)
    screen.text(knobs.work_of(context.scene, knob, with_product=False).name, name, 24, theme.dim)
    knobs.write_value(screen, value, context, knob, 28)

    def close() -> None:
        manual.picked = None

    away = stepper(screen, buttons, manual.pick_next, "dial")
    screen.button("✕", away, close, name="close dial")
