"""What any screen is made of: buttons, dialogs, and words in the fullest form that fits."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from marki.panel.box import Box
from marki.panel.canvas import Face
from marki.panel.screen import Screen


class Option(NamedTuple):
    """One of several buttons."""

    label: str
    action: Callable[[], object]
    lit: bool = False
    name: str = ""  # of its hotspot, if that is not its label


def fullest(
    screen: Screen, wordings: Sequence[str], box: Box, size: float, face: Face = "sans"
) -> str:
    """The first of some wordings that fits a box on one line, or else the last."""
    return next((text for text in wordings if screen.fits(text, box, size, face)), wordings[-1])


def buttons(
    screen: Screen, places: Sequence[Box], options: Sequence[Option], size: float = 24
) -> None:
    """Draw a button in each place. Places may be left over."""
    for (label, action, lit, name), place in zip(options, places, strict=False):
        screen.button(label, place, action, lit=lit, size=size, name=name)


def stepper(screen: Screen, box: Box, go: Callable[[Literal[-1, 1]], object], name: str) -> Box:
    """Draw buttons at the ends of a box that `go` by −1 and +1. Returns the room between them."""
    back, middle, on = box.columns(screen.finger, None, screen.finger, gap=4)
    screen.button("‹", back, partial(go, -1), size=32, name=f"previous {name}")
    screen.button("›", on, partial(go, 1), size=32, name=f"next {name}")
    return middle


def dialog(screen: Screen, width: float, height: float, close: Callable[[], object]) -> Box:
    """Draw an empty dialog over all else, no larger than this. Returns the room inside.

    A press beside it calls `close`.
    """
    screen.veil()
    screen.touch(screen.box, close)
    room = screen.box.inset(8)
    box = room.at_most(width, height)
    screen.framed(box, screen.theme.pane, screen.theme.raised, radius=14)
    screen.touch(box, lambda: None)
    return box.inset(0.02 * min(room.w, room.h) + 2)
