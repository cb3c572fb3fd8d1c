"""The pad as it is drawn: its ink or the camera's picture, its Clear button, and the hand."""

import numpy as np

from marki.exhibit.demonstration import Hand
from marki.exhibit.game import Game
from marki.exhibit.parts.fittings import DARK_BUTTON, WHITE, button, finger, ink_line, words
from marki.language import _
from marki.panel.box import Box, Point
from marki.panel.hotspots import Hotspot
from marki.panel.screen import Screen
from marki.panel.theme import GLASS, INK, PAPER, mix

_PEN = 0.03  # of the pad's shorter side
# A pointing hand, as lines with round ends: x and y of both ends, and the width
_HAND = (
    (0, 0, 22, 78, 30),
    (48, 62, 54, 92, 29),
    (74, 62, 80, 92, 28),
    (99, 68, 102, 98, 26),
    (-14, 96, 28, 134, 30),
    (56, 116, 72, 116, 82),
    (70, 140, 78, 170, 68),
)


def draw(screen: Screen, box: Box, game: Game) -> None:
    """Draw the pad with its ink, or the camera's picture in its place."""
    if game.camera and game.camera_on:
        screen.fill(box, GLASS, 16)
        if (picture := game.camera.picture) is None:
            words(screen, _("Waiting for the camera…"), box.inset(20), 40, PAPER)
        else:
            screen.picture(box.inset(10).fitting(picture.shape[1] / picture.shape[0]), picture)
        return
    screen.framed(box, WHITE, mix(WHITE, screen.theme.text, 0.3), 2, 16)
    side, (x, y) = min(box.w, box.h), box.centre
    with screen.clipped(box):
        for stroke in game.pad.strokes:
            ink_line(screen, np.array(stroke) * side + (x, y), INK, _PEN * side)

    def press(point: Point) -> None:
        game.press(_on_pad(point, box))

    def drag(point: Point) -> None:
        game.drag(_on_pad(point, box))

    screen.hotspots.append(Hotspot(box, press, drag, name="pad"))


def _on_pad(point: Point, pad: Box) -> Point:
    """A point of the screen as the pad measures it. A pen that runs off stays at the edge."""
    side, (x, y) = min(pad.w, pad.h), pad.centre
    inside = pad.inset(_PEN * side / 2)
    across = min(max(point[0], inside.x), inside.right) - x
    down = min(max(point[1], inside.y), inside.bottom) - y
    return across / side, down / side


def clear_button(screen: Screen, pad: Box, game: Game) -> None:
    """Draw Clear, on the pad. A touch that slides off it was a stroke, so the ink comes back."""
    height = max(finger(screen), 0.1 * min(pad.w, pad.h))
    box = Box(pad.right - 2.3 * height - 14, pad.bottom - height - 14, 2.3 * height, height)
    before, path = list(game.pad.strokes), list[Point]()

    def press(point: Point) -> None:
        path.append(_on_pad(point, pad))
        game.clear()

    def drag(point: Point) -> None:
        if game.pad.strokes:
            game.drag(_on_pad(point, pad))
            return
        path.append(_on_pad(point, pad))
        if not box.inset(-20).holds(point):
            game.pad.strokes = before
            game.press(path[0])
            for place in path:
                game.drag(place)

    button(screen, _("Clear"), box, game.clear, "", DARK_BUTTON)
    screen.hotspots[-1] = Hotspot(box, press, drag, name="clear")


def pointing_hand(screen: Screen, hand: Hand, pad: Box, buttons: list[Box]) -> None:
    """Draw the demonstration's hand, on the pad or on its way to one of the classes' buttons."""
    on_pad = np.array(hand.point) * min(pad.w, pad.h) + pad.centre
    x, y = on_pad + (buttons[hand.label].centre - on_pad) * hand.share
    zoom = min(pad.w, pad.h) / 800 * (1 if hand.down else 1.08)
    for colour, rim in ((INK, 8), (mix(WHITE, INK, 0.04), 0)):
        for x0, y0, x1, y1, width in _HAND:
            start, end = (x + zoom * x0, y + zoom * y0), (x + zoom * x1, y + zoom * y1)
            screen.stroke(start, end, colour, zoom * (width + rim))
