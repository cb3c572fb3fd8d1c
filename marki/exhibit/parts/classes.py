"""The buttons of the game's classes, each over the cards that it has been taught."""

import math
from functools import partial

from marki.exhibit.drawings import PLUS
from marki.exhibit.game import Game
from marki.exhibit.learner import MOST_CLASSES
from marki.exhibit.parts.fittings import figure, finger, named_sign, paper
from marki.language import _
from marki.panel.box import Box
from marki.panel.screen import Screen
from marki.panel.theme import INK

_NARROWEST = 143  # a button with less would cut a name short


def draw(screen: Screen, box: Box, game: Game) -> list[Box]:
    """Draw a button for each class over its cards, and one for a new class. Returns the buttons."""
    theme, count = screen.theme, min(len(game.classes) + 1, MOST_CLASSES)
    rows = 1 if box.w / count >= _NARROWEST else 2
    faces = []
    for place, cell in enumerate(box.grid(rows, math.ceil(count / rows))[:count]):
        face, cards = cell.rows(max(0.74 * cell.h, finger(screen)), None, gap=6)
        faces.append(face)
        inside = face.inset(6, 0.08 * face.h)
        if place == len(game.classes):
            screen.button("", face, partial(game.open, "naming"), name="new")
            named_sign(screen, inside, PLUS, _("new"), theme.dim)
            continue
        lit = game.learner.learning and place == game.on_wall
        screen.button("", face, partial(game.teach, place), lit=lit, name=f"class {place + 1}")
        ink = theme.ground if lit else theme.text
        named_sign(screen, inside, game.sign_of(place), game.classes[place].shown, ink)
        if cards.h > 12:
            slots = cards.grid(1, round(cards.w / (cards.h + 4)), 4)
            for card, slot in zip(game.cards_of(place)[-len(slots) :], slots, strict=False):
                paper(screen, slot, 4)
                figure(screen, card.drawing, slot.inset(0.12 * slot.h), INK)
    return faces
