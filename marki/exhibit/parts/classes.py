"""The buttons of the game's classes, each over the cards that it has been taught."""

import math
from functools import partial

from marki.exhibit.game import Game
from marki.exhibit.learner import MOST_CLASSES
from marki.exhibit.parts.fittings import WHITE, figure, finger, gap_of, words
from marki.language import _
from marki.panel.box import Box
from marki.panel.screen import Screen
from marki.panel.theme import INK, mix

_NARROWEST_CLASS = 135  # a button with less would cut a name short


def draw(screen: Screen, box: Box, game: Game) -> list[Box]:
    """Draw a button for each class over its cards, and one for a new class. Returns the buttons."""
    theme, gap = screen.theme, gap_of(screen)
    count = min(len(game.classes) + 1, MOST_CLASSES)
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
        if place == len(game.classes):
            screen.button("", face, partial(game.open, "naming"), name="new")
            screen.text("+", sign, sign.h, theme.dim)
            screen.text(_("new"), name, 36, theme.dim)
            continue
        lit = game.learner.learning and place == game.on_wall
        ink = theme.ground if lit else theme.text
        screen.button("", face, partial(game.teach, place), lit=lit, name=f"class {place + 1}")
        if drawing := game.sign_of(place):
            figure(screen, drawing, sign, ink)
        text = game.classes[place].shown
        if drawing and screen.fits(text, name, min(36, name.h)):
            screen.text(text, name, 36, ink)
        else:
            words(screen, text, name if drawing else face.inset(6), 36, ink)
        if cards_height > 12:
            _cards(screen, cards, game, place)
    return buttons


def _cards(screen: Screen, box: Box, game: Game, label: int) -> None:
    """The latest cards of a class, as many as fit."""
    fitting = max(round(box.w / (box.h + 4)), 1)
    places = box.grid(1, fitting, 4)
    for card, place in zip(game.cards_of(label)[-fitting:], places, strict=False):
        screen.framed(place, WHITE, mix(WHITE, screen.theme.text, 0.3), 1, 4)
        figure(screen, card.drawing, place.inset(0.12 * place.h), INK)
