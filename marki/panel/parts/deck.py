"""The deck of cards, each with a tick or a cross for whether the knobs now get it right."""

import numpy as np

from marki.language import _
from marki.panel.box import Box, shape_for
from marki.panel.canvas import Card, TickOrCross
from marki.panel.model.deck import Deck
from marki.panel.parts.context import Context
from marki.panel.parts.fittings import cell_centres
from marki.panel.screen import Screen

_TALL = 1.5  # a card with its mark, over its width
_LARGEST = 84


def draw(screen: Screen, box: Box, context: Context) -> None:
    """Draw the training cards with a frame round the one on show, or after training the test's."""
    scene, theme, deck = context.scene, screen.theme, context.instruments.deck
    screen.fill(box, theme.pane)
    context.explains(screen, box, "deck")
    if deck is None or context.layout.picture is None:
        return
    title, field = box.inset(14, 6).rows(32, None, gap=2)
    screen.text(_title(deck), title, 22, theme.dim, "left")
    if not (count := len(deck.places)):
        return

    rows, columns = shape_for(count, field, 1 / _TALL)
    field = field.at_most(_LARGEST * columns).fitting(columns / rows / _TALL)
    pitch, cells = field.w / columns, cell_centres(field, (rows, columns), count)
    centres = cells - np.array([0, 0.22 * pitch])
    if scene.record is not None and scene.record in deck.places and not deck.scores:
        here = centres[deck.places.index(scene.record)]
        screen.fill(Box.around(here, 1.08 * pitch, 1.16 * pitch), theme.good, 4)
    size = screen.pixels(0.88 * pitch), screen.pixels(pitch)
    inks = deck.records.inputs.counts[deck.places] > 0
    cards = [Card(size, context.layout.picture, cells.tobytes()) for cells in inks]
    screen.stamp(cards, np.arange(count), centres)
    if deck.right is not None and not scene.averaged:  # marks that flicker would flash
        radius = screen.pixels(0.2 * pitch)
        marks = [TickOrCross(radius, False, theme.wrong), TickOrCross(radius, True, theme.good)]
        screen.stamp(marks, deck.right.astype(int), cells + np.array([0, 0.52 * pitch]))


def _title(deck: Deck) -> str:
    total = len(deck.records)
    if scores := deck.scores:
        words = _("Test cards: {right:,} of {total:,} right, baseline {baseline:,}")
        return words.format(right=scores.score.right, total=total, baseline=scores.baseline.right)
    if len(deck.places) < total:
        return _("The deck: {shown} of {total:,} cards").format(shown=len(deck.places), total=total)
    return _("The deck")
