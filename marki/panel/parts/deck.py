"""The deck of cards, each with a tick or a cross for whether the knobs now get it right."""

import math
from functools import lru_cache

import numpy as np

from marki.language import _
from marki.panel.box import Box
from marki.panel.canvas import Card, TickOrCross
from marki.panel.model.deck import Deck
from marki.panel.parts.context import Context
from marki.panel.parts.explanations import explain_on_press
from marki.panel.parts.fittings import cell_centres
from marki.panel.rigs import GridSize
from marki.panel.screen import Screen
from marki.scenario.problem import Records

_TALL = 1.5  # a card with its mark, over its width
_LARGEST = 84


def draw(screen: Screen, box: Box, context: Context) -> None:
    """Draw the training cards with a frame round the one on show, or after training the test's."""
    scene, theme, deck = context.scene, screen.theme, context.instruments.deck
    screen.fill(box, theme.pane)
    explain_on_press(screen, box, context, "deck")
    if deck is None or context.layout.picture is None:
        return
    title, field = box.inset(14, 6).rows(32, None, gap=2)
    screen.text(_title(deck), title, 22, theme.dim, "left")
    if not (count := len(deck.places)):
        return

    def pitch_with(rows: int) -> float:
        return min(field.w / math.ceil(count / rows), field.h / rows / _TALL, _LARGEST)

    rows = max(range(1, 7), key=pitch_with)
    pitch, columns = pitch_with(rows), math.ceil(count / rows)
    field = Box.around(field.centre, pitch * columns, pitch * _TALL * rows)
    cells = cell_centres(field, (rows, columns), np.arange(count))
    centres = cells - np.array([0, 0.22 * pitch])
    record = None if scene.averaged or deck.scores else scene.record
    if record is not None and record in deck.places:
        here = tuple(centres[deck.places.index(record)])
        screen.fill(Box.around(here, 1.08 * pitch, 1.16 * pitch), theme.good, 4)
    size = screen.pixels(0.88 * pitch), screen.pixels(pitch)
    screen.stamp(
        _cards(deck.records, deck.places, size, context.layout.picture), np.arange(count), centres
    )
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


@lru_cache(2)
def _cards(records: Records, places: range, size: tuple[int, int], shape: GridSize) -> list[Card]:
    return [Card(size, shape, (records.inputs.counts[place] > 0).tobytes()) for place in places]
