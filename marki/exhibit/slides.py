"""A tour's picture as pixels, at the size at which it is shown."""

import io
from collections.abc import Callable

import numpy as np

from marki.exact.scaled import Array
from marki.exhibit.tours.tour import PictureFile

Decoder = Callable[[PictureFile], Array]  # gives rows × columns × RGB bytes


def decoded_by_pillow(picture: PictureFile) -> Array:
    """A `Decoder` for any host but a page, where the browser decodes. What is clear turns white."""
    from PIL import Image

    with Image.open(io.BytesIO(picture.content)) as image:
        white = Image.new("RGBA", image.size, "white")
        return np.asarray(Image.alpha_composite(white, image.convert("RGBA")).convert("RGB"))


class Slide:
    """A picture's pixels. It keeps the last size that was asked for."""

    def __init__(self, pixels: Array) -> None:
        self._pixels = self._resized = pixels
        self.aspect = pixels.shape[1] / pixels.shape[0]

    def at(self, size: tuple[int, int]) -> Array:
        """The pixels, smoothly brought to this width and height."""
        if self._resized.shape[1::-1] != size:
            turned = _with_rows(self._pixels, size[1]).swapaxes(0, 1)
            self._resized = np.ascontiguousarray(_with_rows(turned, size[0]).swapaxes(0, 1))
        return self._resized


def _with_rows(pixels: Array, rows: int) -> Array:
    """Each new row is a mean of the old ones near it, weighted by their nearness."""
    pitch = len(pixels) / rows
    reach, middles = max(pitch, 1), (np.arange(rows) + 0.5) * pitch - 0.5
    near = np.ceil(middles - reach) + np.arange(int(2 * reach) + 1)[:, None]
    weights = (1 - abs(near - middles) / reach).clip(min=0)
    shares = np.rint(255 * (weights / weights.sum(axis=0)).cumsum(axis=0))
    total = np.zeros((rows, *pixels.shape[1:]), np.uint16)  # whole numbers halve the memory
    for old, share in zip(near, np.diff(shares, axis=0, prepend=0), strict=True):
        places = old.clip(0, len(pixels) - 1).astype(np.intp)
        total += pixels[places] * share.astype(np.uint16)[:, None, None]
    return (total // 255).astype(np.uint8)
