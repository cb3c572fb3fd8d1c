"""Framing a figure, so that neither its place nor its size matters."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from marki.data.pictures.morphology import dilated

_FILL = 0.8  # the share of the frame that the figure's longer side takes
_BLUR = 0.8  # cells: the finest pen line comes out about two cells wide
_LIT_SHARE = 0.45  # of the fullest cell nearby


class FigureFrame(NamedTuple):
    """A square on a picture, in pixels from its top left corner. It may overhang the picture."""

    top: float
    left: float
    side: float


def frame_of(figure: NDArray[np.bool_]) -> FigureFrame:
    """The square that is centred on a figure's centre of mass, and holds it with a margin.

    The figure must have a lit pixel.
    """
    places = np.argwhere(figure) + 0.5
    centre = places.mean(axis=0)
    longer_side = np.ptp(places, axis=0).max() + 1
    side = max(longer_side / _FILL, 2 * abs(places - centre).max() + 1)
    return FigureFrame(centre[0] - side / 2, centre[1] - side / 2, side)


def framed(figure: NDArray[np.bool_], shape: tuple[int, int]) -> NDArray[np.bool_]:
    """What lies in the figure's frame, on a grid of this shape and with bold strokes."""
    if not figure.any():
        return np.zeros(shape, bool)
    frame = frame_of(figure)
    down = _shares(figure.shape[0], frame.top, frame.side, shape[0])
    across = _shares(figure.shape[1], frame.left, frame.side, shape[1])
    # Rounding keeps the last digits of a platform's arithmetic from deciding a cell.
    cover = (down @ figure @ across.T).round(9)
    # A thin stroke fills little of any cell, so a cell is judged against its fullest neighbour.
    fullest = dilated(cover, 5)
    return np.asarray((cover > _LIT_SHARE * fullest) & (cover > cover.max() / 100))


def _shares(pixels: int, start: float, length: float, cells: int) -> NDArray[np.float64]:
    """Cells × pixels along one side: how much of each pixel's light falls on each cell."""
    pitch = length / cells
    centres = start + (np.arange(cells) + 0.5) * pitch
    spread = np.hypot(_BLUR * pitch, 0.4)  # enough to hide the pixels of a tiny figure
    return np.asarray(np.exp(-(((np.arange(pixels) + 0.5 - centres[:, None]) / spread) ** 2) / 2))
