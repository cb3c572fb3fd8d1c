"""The visitor's screen: where each part of the drawing game goes, and its row of buttons."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from marki.exhibit.demonstration import Demonstration
from marki.exhibit.game import DRAW, Game
from marki.exhibit.parts import band, classes, dialogs, machine, pad
from marki.exhibit.parts.fittings import (
    WHITE,
    Caption,
    button,
    finger,
    gap_of,
    height_for,
    name_plate,
    room_of,
    words,
)
from marki.language import Languages, _
from marki.panel.box import Box
from marki.panel.screen import Screen
from marki.panel.theme import INK_GREEN

_NARROWEST_ACTION = 180  # a button with less would cut the longest labels of the foot short


class _GameLayout(NamedTuple):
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
    warning: str,
    *,
    leave: Callable[[], object] | None,
    resume: Callable[[], object] | None,
) -> None:
    """Draw a visitor's game. A `warning` takes the prompt's place, and a way out gets a button."""
    layout = _layout(screen, max(finger(screen), 76 if screen.form == "phone" else 104))
    name_plate(screen, layout.plate, "", languages)
    if warning:
        words(screen, warning, layout.prompt, 48, screen.theme.good, "bold")
    else:
        words(screen, _(game.prompt), layout.prompt.inset(10, 0), 52)
    _parts(screen, layout, game)
    if game.pad.strokes:
        pad.clear_button(screen, layout.pad, game)
    _foot(screen, layout.foot, game, leave, resume)
    dialogs.draw(screen, game)


def draw_demonstration(
    screen: Screen, demonstration: Demonstration, caption: Caption, languages: Languages | None
) -> Box:
    """Draw the game as it plays itself, with a stop's words. Returns a box with no room."""
    needed = height_for(screen, caption.text, _layout(screen, 0).foot.w - 12)
    layout, game = _layout(screen, max(needed, 116) if caption.text else 0), demonstration.game
    name_plate(screen, layout.plate, "", languages)
    words(screen, caption.title or _(DRAW), layout.prompt, 52)
    buttons = _parts(screen, layout, game)
    if caption.text:
        band.stop_words(screen, layout.foot.inset(6, 0), caption._replace(title=""))
    if caption.invitation:
        under = layout.pad
        pill = Box.around((under.centre[0], under.bottom - 56), min(0.8 * under.w, 480), 76)
        screen.fill(pill, INK_GREEN, 38)
        words(screen, caption.invitation, pill.inset(26, 4), 38, WHITE, "bold")
    pad.pointing_hand(screen, demonstration.hand, layout.pad, buttons)
    return Box(0, 0, 0, 0)


def _layout(screen: Screen, foot: float) -> _GameLayout:
    room, gap = room_of(screen), gap_of(screen)
    plate, room = room.rows(max(finger(screen) + 8, 84), None, gap=gap)
    if screen.form == "phone":
        prompt, paper, cabinet, rest = room.rows(60, 0.345 * room.h, 0.16 * room.h, None, gap=gap)
        question, buttons = 40.0, max(0.155 * room.h, 2 * finger(screen) + 48)
    elif screen.form == "upright":
        prompt, top, rest = room.rows(84, min(0.78 * room.w, 0.45 * room.h - 60), None, gap=gap)
        paper, cabinet = top.columns(None, 0.31 * top.w, gap=gap)
        question, buttons = 0.04 * room.h, 0.15 * room.h
    else:
        left, right = room.columns(0.45 * room.w, None, gap=gap)
        prompt, paper = left.rows(76, None, gap=gap)
        cabinet, rest = right.rows(0.34 * room.h, None, gap=gap)
        question, buttons = 48, max(0.2 * room.h, finger(screen) + 50)
    return _GameLayout(
        plate, prompt, paper, cabinet, *rest.rows(question, buttons, None, foot, gap=gap)
    )


def _parts(screen: Screen, layout: _GameLayout, game: Game) -> list[Box]:
    """Draw all that a visitor's game and the demonstration share. Returns the classes' buttons."""
    pad.draw(screen, layout.pad, game)
    machine.cabinet(screen, layout.cabinet, game)
    colour = screen.theme.text if game.drawing else screen.theme.dim
    words(screen, _("What is it really?"), layout.question, 46, colour)
    if layout.motors.h > 70:  # a long caption may have taken their room
        machine.motors(screen, layout.motors, game)
    return classes.draw(screen, layout.classes, game)


def _foot(
    screen: Screen,
    box: Box,
    game: Game,
    leave: Callable[[], object] | None,
    resume: Callable[[], object] | None,
) -> None:
    """The row of buttons. Where it is crowded, two of them show a sign in place of words."""
    count = 3 + len([each for each in (game.camera, resume) if each])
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
        actions, box.columns(*widths, gap=gap_of(screen)), strict=True
    ):
        button(screen, label, place, action, name)
