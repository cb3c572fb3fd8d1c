"""The visitor's screen: where each part of the drawing game goes, with the pad and the classes."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from marki.language import Languages, _
from marki.panel.box import Box, Point
from marki.panel.hotspots import Hotspot
from marki.panel.screen import Screen
from marki.panel.theme import GLASS, INK, INK_GREEN, PAPER, mix
from marki.panel.visitor.demonstration import Demonstration, Hand
from marki.panel.visitor.game import Game
from marki.panel.visitor.learner import MOST_CLASSES
from marki.panel.visitor.parts import band, dialogs, machine
from marki.panel.visitor.parts.fittings import (
    DARK_BUTTON,
    WHITE,
    Caption,
    button,
    figure,
    finger,
    height_for,
    ink_line,
    name_plate,
    room_of,
    words,
)

_PEN = 0.03  # of the pad's shorter side
_NARROWEST_CLASS = 135  # a button with less would cut a name short
_NARROWEST_ACTION = 180  # and one with less, the longest labels of the foot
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


class _Plan(NamedTuple):
    """Where the parts go. The pad's place follows from the screen alone."""

    plate: Box
    prompt: Box
    pad: Box
    cabinet: Box
    question: Box
    classes: Box
    motors: Box
    foot: Box


def draw(
    screen: Screen,
    game: Game,
    languages: Languages,
    warning: str = "",
    *,
    leave: Callable[[], object] | None = None,
    resume: Callable[[], object] | None = None,
) -> None:
    """Draw a visitor's game. A `warning` takes the prompt's place, and a way out gets a button."""
    plan = _plan(screen, max(finger(screen), 76 if screen.form == "phone" else 104))
    name_plate(screen, plan.plate, "", languages)
    if warning:
        words(screen, warning, plan.prompt, 48, screen.theme.good, "bold")
    else:
        words(screen, _(game.prompt), plan.prompt.inset(10, 0), 52)
    _parts(screen, plan, game)
    if game.pad.strokes:
        _clear_button(screen, plan.pad, game)
    _foot(screen, plan.foot, game, leave, resume)
    dialogs.draw(screen, game)


def draw_demonstration(
    screen: Screen, demonstration: Demonstration, caption: Caption, languages: Languages | None
) -> Box:
    """Draw the game as it plays itself, with a stop's words. Returns a box with no room."""
    needed = height_for(screen, caption.text, _plan(screen, 0).foot.w - 12)
    plan, game = _plan(screen, max(needed, 116) if caption.text else 0), demonstration.game
    name_plate(screen, plan.plate, "", languages)
    words(screen, caption.title or _("Draw something. Teach the machine."), plan.prompt, 52)
    buttons = _parts(screen, plan, game)
    if caption.text:
        band.stop_words(screen, plan.foot.inset(6, 0), caption._replace(title=""))
    if caption.invitation:
        pad = plan.pad
        pill = Box.around((pad.centre[0], pad.bottom - 56), min(0.8 * pad.w, 480), 76)
        screen.fill(pill, INK_GREEN, 38)
        words(screen, caption.invitation, pill.inset(26, 4), 38, WHITE, "bold")
    _hand(screen, demonstration.hand, plan.pad, buttons)
    return Box(0, 0, 0, 0)


def _gap(screen: Screen) -> float:
    return 8 if screen.form == "phone" else 16


def _plan(screen: Screen, foot: float) -> _Plan:
    room, gap = room_of(screen), _gap(screen)
    plate, room = room.rows(max(finger(screen) + 8, 84), None, gap=gap)
    if screen.form == "phone":
        prompt, pad, cabinet, rest = room.rows(60, 0.345 * room.h, 0.16 * room.h, None, gap=gap)
        question, classes = 40.0, max(0.155 * room.h, 2 * finger(screen) + 48)
    elif screen.form == "upright":
        prompt, top, rest = room.rows(84, min(0.78 * room.w, 0.45 * room.h - 60), None, gap=gap)
        pad, cabinet = top.columns(None, 0.31 * top.w, gap=gap)
        question, classes = 0.04 * room.h, 0.15 * room.h
    else:
        left, right = room.columns(0.45 * room.w, None, gap=gap)
        prompt, pad = left.rows(76, None, gap=gap)
        cabinet, rest = right.rows(0.34 * room.h, None, gap=gap)
        question, classes = 48, max(0.2 * room.h, finger(screen) + 50)
    return _Plan(plate, prompt, pad, cabinet, *rest.rows(question, classes, None, foot, gap=gap))


def _parts(screen: Screen, plan: _Plan, game: Game) -> list[Box]:
    """Draw all that a visitor's game and the demonstration share. Returns the classes' buttons."""
    _pad(screen, plan.pad, game)
    machine.cabinet(screen, plan.cabinet, game)
    colour = screen.theme.text if game.drawing else screen.theme.dim
    words(screen, _("What is it really?"), plan.question, 46, colour)
    if plan.motors.h > 70:  # a long caption may have taken their room
        machine.motors(screen, plan.motors, game)
    return _classes(screen, plan.classes, game)


def _pad(screen: Screen, box: Box, game: Game) -> None:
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


def _clear_button(screen: Screen, pad: Box, game: Game) -> None:
    """It lies on the pad. So a touch that slides off it was a stroke, and the ink comes back."""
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


def _foot(
    screen: Screen,
    box: Box,
    game: Game,
    leave: Callable[[], object] | None,
    resume: Callable[[], object] | None,
) -> None:
    """The row of buttons. Where it is crowded, two of them show a sign in place of words."""
    count = 3 + sum(each is not None for each in (game.camera, resume))
    crowded = box.w / count < _NARROWEST_ACTION
    explain = "?" if crowded else _("How does it work?")
    actions: list[tuple[str, Callable[[], object], str]] = [
        (_("Undo") if crowded else "↶ " + _("Undo"), game.undo, "undo"),
        (explain, partial(game.open, "explanation"), "explain"),
        (_("Start again"), game.start_again, "start again"),
    ]
    if game.camera:
        label = _("Camera off") if game.camera_on else _("Camera")
        actions.insert(1, (label, game.switch_camera, "camera"))
    if resume:
        label = _("Tour") if screen.form == "phone" else _("Back to the tour")
        actions.append((label, resume, band.RESUME))
    if leave:
        actions.append(("×", leave, "leave"))
    widths = [finger(screen) if len(label) == 1 else None for label, _action, _name in actions]
    for (label, action, name), place in zip(
        actions, box.columns(*widths, gap=_gap(screen)), strict=True
    ):
        button(screen, label, place, action, name)


def _classes(screen: Screen, box: Box, game: Game) -> list[Box]:
    """Draw a button for each class over its cards, and one for a new class. Returns the buttons."""
    theme, gap = screen.theme, _gap(screen)
    count = min(len(game.shapes) + 1, MOST_CLASSES)
    rows = 1 if (box.w + gap) / count - gap >= _NARROWEST_CLASS else 2
    cards_height = min(0.22 * box.h / rows, 60, box.h / rows - gap - finger(screen))
    buttons = []
    for place, cell in enumerate(box.grid(rows, math.ceil(count / rows), gap)[:count]):
        face, cards = cell.rows(None, max(cards_height, 0), gap=gap / 2)
        buttons.append(face)
        if rows == 1:
            sign, name = face.inset(6, 0.09 * face.h).rows(None, 0.24 * face.h, gap=0.04 * face.h)
        else:
            sign, name = face.inset(8).columns(0.5 * face.h, None, gap=4)
        if place == len(game.shapes):
            screen.button("", face, partial(game.open, "naming"), name="new")
            screen.text("+", sign, sign.h, theme.dim)
            screen.text(_("new"), name, 36, theme.dim)
            continue
        lit = game.learner.learning and place == game.attended
        ink = theme.ground if lit else theme.text
        screen.button("", face, partial(game.teach, place), lit=lit, name=f"class {place + 1}")
        if drawing := game.sign_of(place):
            figure(screen, drawing, sign, ink)
        text = game.shapes[place].shown
        if drawing and screen.fits(text, name, min(36, name.h)):
            screen.text(text, name, 36, ink)
        else:
            words(screen, text, name if drawing else face.inset(6), 36, ink)
        if cards_height > 12:
            _cards(screen, cards, game, place)
    return buttons


def _cards(screen: Screen, box: Box, game: Game, shape: int) -> None:
    """The latest cards of a class, as many as fit."""
    fitting = max(round(box.w / (box.h + 4)), 1)
    places = box.grid(1, fitting, 4)
    for card, place in zip(game.cards_of(shape)[-fitting:], places, strict=False):
        screen.framed(place, WHITE, mix(WHITE, screen.theme.text, 0.3), 1, 4)
        figure(screen, card.drawing, place.inset(0.12 * place.h), INK)


def _hand(screen: Screen, hand: Hand, pad: Box, buttons: list[Box]) -> None:
    on_pad = np.array(hand.point) * min(pad.w, pad.h) + pad.centre
    x, y = on_pad + (buttons[hand.shape].centre - on_pad) * hand.share
    zoom = min(pad.w, pad.h) / 800 * (1 if hand.down else 1.08)
    for colour, rim in ((INK, 8), (mix(WHITE, INK, 0.04), 0)):
        for x0, y0, x1, y1, width in _HAND:
            start, end = (x + zoom * x0, y + zoom * y0), (x + zoom * x1, y + zoom * y1)
            screen.stroke(start, end, colour, zoom * (width + rim))
