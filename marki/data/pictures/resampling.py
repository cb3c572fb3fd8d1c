"""Fitting a pattern of any size to the retina."""

import numpy as np
from numpy.typing import NDArray

from marki.data.pictures.morphology import dilated

Size = int | tuple[int, int]  # cells a side, or rows and columns


def shape_of(size: Size) -> tuple[int, int]:
    """Rows and columns."""
    return (size, size) if isinstance(size, int) else size


def resample(card: NDArray[np.bool_], size: Size) -> NDArray[np.bool_]:
    """The card on a grid of this size, with its thin strokes kept.

    On a square grid it is centred and keeps its aspect. It fills any other grid, such as the
    3×2 sensors of a machine that was trained on patterns of that size.
    """
    rows, columns = shape_of(size)
    if card.shape == (rows, columns):
        return card
    height, width = (max(card.shape),) * 2 if rows == columns else card.shape
    down, across = _overlaps(card.shape[0], height, rows), _overlaps(card.shape[1], width, columns)
    # Whole numbers throughout, so every platform agrees. A full cell holds height × width.
    cover = down @ card @ across.T
    # A thin stroke fills little of any cell, so a cell is judged against its fullest neighbour.
    fullest = dilated(cover, 3)
    hairline = height * min(columns, width)  # one pixel wide, right down a cell
    lit: NDArray[np.bool_] = (5 * cover > 2 * fullest) & (3 * cover >= hairline)
    return lit


def _overlaps(length: int, span: int, cells: int) -> NDArray[np.float64]:
    """Cells × pixels: the length they share, when a cell is `span` long and a pixel `cells`."""
    cell_starts = np.arange(cells, dtype=float)[:, None] * span
    pixel_starts = (np.arange(length) + (span - length) // 2) * cells
    ends = np.minimum(cell_starts + span, pixel_starts + cells)
    return np.asarray((ends - np.maximum(cell_starts, pixel_starts)).clip(min=0))
