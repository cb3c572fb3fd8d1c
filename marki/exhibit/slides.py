"""A tour's picture as pixels, at the size at which it is shown."""

import io
from collections.abc import Callable

import numpy as np

from marki.exact.scaled import Array

Decoder = Callable[[bytes], Array]  # gives a picture file's rows × columns × RGB bytes


def decoded_by_pillow(picture: bytes) -> Array:
    """A `Decoder` for any host but a page, where the browser decodes."""
    from PIL import Image

    return np.asarray(Image.open(io.BytesIO(picture)))


class Slide:
    """A picture's pixels. It keeps the last size that was asked for."""

    def __init__(self, pixels: Array) -> None:
        self._pixels = self._resized = pixels
        self.aspect = pixels.shape[1] / pixels.shape[0]

    def at(self, size: tuple[int, int]) -> Array:
        """The pixels, smoothly brought to this width and height."""
        if self._resized.shape[1::-1] != size:
            self._resized = _turned_with(_turned_with(self._pixels, size[1]), size[0]).copy()
        return self._resized


def _turned_with(pixels: Array, rows: int) -> Array:
    """So many new rows, as columns. Each is a mean of the old ones, weighted by their nearness."""
    pitch = len(pixels) / rows
    reach = max(pitch, 1)
    resized = np.empty((rows, *pixels.shape[1:]), np.uint8)
    for row in range(rows):
        nearness = reach - abs(np.arange(len(pixels)) + 0.5 - (row + 0.5) * pitch)
        near = nearness > 0
        resized[row] = np.average(pixels[near], 0, nearness[near]).round()
    return resized.swapaxes(0, 1)
