"""The visitor's screen: where each part of the drawing game goes, and its row of buttons."""

from collections.abc import Sequence
from functools import partial

from marki.exhibit.demonstration import Demonstration
from marki.exhibit.game import DRAW, Game
from marki.exhibit.parts import band, classes, dialogs, machine, pad
from marki.exhibit.parts.fittings import WHITE, finger, height_for, name_plate
from marki.language import Languages, _
from marki.panel.box import Box
from marki.panel.screen import Screen
from marki.panel.theme import INK_GREEN
from marki.panel.widgets import Option, buttons

_NARROWEST_ACTION = 180  # a button with less would cut the longest labels of the foot short


def draw(
    screen: Screen, game: Game, languages: Languages, warning: str, way_out: Sequence[Option]
) -> None:
    """Draw a visitor's game. A `warning` takes the prompt's place. A `way_out` ends the foot."""
    prompt, paper, rest = _layout(screen, languages)
    if warning:
        screen.words(warning, prompt, 48, screen.theme.good, "bold")
    else:
        screen.words(_(game.prompt), prompt.inset(10, 0), 52)
    rest, foot = rest.rows(None, max(finger(screen), 0.1 * rest.w))
    pad.draw(screen, paper, game)
    _machine(screen, rest, game)
    if game.pad.strokes:
        pad.clear_button(screen, paper, game)
    _foot(screen, foot, game, way_out)
    if game.dialog:
        dialogs.draw(screen, game)


def draw_demonstration(
    screen: Screen, demonstration: Demonstration, caption: band.Caption, languages: Languages | None
) -> None:
    """Draw the game as it plays itself, with a stop's words."""
    prompt, paper, rest = _layout(screen, languages)
    screen.words(caption.title or _(DRAW), prompt, 52)
    if caption.text:
        rest, foot = rest.rows(None, max(height_for(screen, caption.text, rest.w), 116))
        band.stop_words(screen, foot, band.Caption(text=caption.text))
    pad.draw(screen, paper, demonstration.game)
    faces = _machine(screen, rest, demonstration.game)
    if caption.invitation:
        pill = paper.inset(18).rows(None, 76)[1].at_most(480)
        screen.fill(pill, INK_GREEN, 38)
        screen.words(caption.invitation, pill.inset(26, 4), 38, WHITE, "bold")
    pad.pointing_hand(screen, demonstration, paper, faces[demonstration.label])


def _layout(screen: Screen, languages: Languages | None) -> list[Box]:
    """Draw the name plate. Returns the places of the prompt, the pad and all the rest."""
    plate, room = screen.box.inset(14, 12).rows(max(finger(screen), 80), None)
    name_plate(screen, plate, "", languages)
    if room.h > 1.05 * room.w:
        return room.rows(64, min(0.42 * room.h, 0.72 * room.w), None)
    left, rest = room.columns(0.45 * room.w, None, gap=16)
    return [*left.rows(76, None), rest]


def _machine(screen: Screen, box: Box, game: Game) -> list[Box]:
    """Draw what the machine makes of the pad, and the classes. Returns their buttons."""
    buttons_height = max(0.25 * box.h, 2 * finger(screen) + 50)  # two rows, with cards
    cabinet, question, choice, motors = box.rows(0.35 * box.h, 44, buttons_height, None)
    machine.cabinet(screen, cabinet, game)
    colour = screen.theme.text if game.drawing else screen.theme.dim
    screen.text(_("What is it really?"), question, 46, colour)
    if motors.h > 90:  # a long caption may have taken their room
        machine.motors(screen, motors, game)
    return classes.draw(screen, choice, game)


def _foot(screen: Screen, box: Box, game: Game, way_out: Sequence[Option]) -> None:
    """The row of buttons. Where it is crowded, two of them have shorter labels."""
    crowded = box.w / (3 + bool(game.camera) + len(way_out)) < _NARROWEST_ACTION
    options = [Option(_("Undo") if crowded else "↶ " + _("Undo"), game.undo, name="undo")]
    if game.camera:
        label = _("Camera off") if game.camera_on else _("Camera")
        options.append(Option(label, game.switch_camera, name="camera"))
    explain = "?" if crowded else _("How does it work?")
    options += [
        Option(explain, partial(game.open, "explanation"), name="explain"),
        Option(_("Start again"), game.start_again, name="start again"),
        *way_out,
    ]
    widths = [finger(screen) if len(each.label) == 1 else None for each in options]
    buttons(screen, box.columns(*widths), options, min(0.36 * box.h, 38))
