"""The look of a `Card` sprite, which each host paints in its own way."""

import numpy as np

from marki.exact.scaled import Array
from marki.panel.theme import INK, PAPER, mix

EDGE = mix(PAPER, INK, 0.45)  # so that a card shows on a light ground
_FIGURE = 0.86  # of a card's side


def inked(shape: tuple[int, int], cells: bytes) -> Array:
    """A card's cells as rows × columns × RGB bytes."""
    lit = np.frombuffer(cells, np.uint8).reshape(*shape, 1)
    return np.where(lit, INK, PAPER).astype(np.uint8)


def zoom(card: tuple[int, int], figure: tuple[int, int]) -> float:
    """How many times a figure of one width and height is enlarged, on a card of another."""
    return _FIGURE * min(card[0] / figure[0], card[1] / figure[1])
