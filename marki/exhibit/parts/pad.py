"""The pad as it is drawn: its ink or the camera's picture, its Clear button, and the hand."""

from collections.abc import Callable
from functools import partial

import numpy as np

from marki.exhibit.demonstration import Demonstration
from marki.exhibit.game import Game
from marki.exhibit.parts.fittings import WHITE, finger, ink_line, paper
from marki.language import _
from marki.panel.box import Box, Point
from marki.panel.hotspots import Hotspot
from marki.panel.screen import Screen
from marki.panel.theme import DARK, GLASS, INK, PAPER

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
            screen.words(_("Waiting for the camera…"), box.inset(20), 40, PAPER)
        else:
            screen.picture(box.inset(10).fitting(picture.shape[1] / picture.shape[0]), picture)
        return
    paper(screen, box, 16)
    side = min(box.w, box.h)
    with screen.clipped(box):
        for stroke in game.pad.strokes:
            ink_line(screen, np.array(stroke) * side + box.centre, INK, _PEN * side)
    press, drag = (partial(_on_pad, box, action) for action in (game.press, game.drag))
    screen.hotspots.append(Hotspot(box, press, drag, name="pad"))


def _on_pad(pad: Box, action: Callable[[Point], None], point: Point) -> None:
    """Act at a point as the pad measures it. A pen that runs off stays at the edge."""
    side = min(pad.w, pad.h)
    reach = np.array(pad[2:]) / side / 2 - _PEN / 2
    action(tuple((np.subtract(point, pad.centre) / side).clip(-reach, reach)))


def clear_button(screen: Screen, pad: Box, game: Game) -> None:
    """Draw Clear, on the pad. A touch that slides off it was a stroke, so the ink comes back."""
    height = max(finger(screen), 0.1 * min(pad.w, pad.h))
    box = pad.inset(14).rows(None, height)[1].columns(None, 2.3 * height)[1]
    before, began = game.pad.strokes, box.centre

    def press(point: Point) -> None:
        nonlocal began
        began = point
        game.clear()

    def drag(point: Point) -> None:
        if not (game.pad.strokes or box.inset(-20).holds(point)):
            game.pad.show(before)
            _on_pad(pad, game.press, began)
        if game.pad.strokes:
            _on_pad(pad, game.drag, point)

    screen.button(_("Clear"), box, game.clear, size=30, colours=(DARK.raised, PAPER))
    screen.hotspots[-1] = Hotspot(box, press, drag, name="clear")


def pointing_hand(screen: Screen, hand: Demonstration, pad: Box, button: Box) -> None:
    """Draw the demonstration's hand, on the pad or on its way to a class's button."""
    side = min(pad.w, pad.h)
    on_pad = hand.point * side + pad.centre
    tip = on_pad + (button.centre - on_pad) * hand.share
    zoom = side / 800 * (1 if hand.down else 1.08)
    for colour, rim in ((INK, 8), (WHITE, 0)):
        for *ends, width in zoom * np.array(_HAND):
            screen.stroke(tip + ends[:2], tip + ends[2:], colour, width + zoom * rim)
