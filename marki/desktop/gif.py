"""Writing a GIF frame by frame. Pillow's own `save` would hold a whole film in memory."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pygame
from PIL import GifImagePlugin, Image

from marki.exact.scaled import Array
from marki.panel.sounds import Cue

_UNCHANGED = 255  # the index that lets the frame before show through
_FIRST_COLOURS, _MORE_COLOURS = 160, 8  # in a fresh palette, and added to it at a time
_SAMPLED = 60_000  # pixels from which a fresh palette is chosen
_FAR, _NOTICED = 28, 12  # levels off, and pixels so far off that call for more colours
_NEAR, _FLAT = 6, 150  # the same for pixels of one colour, where the eye is much harder to please
_MOSTLY_NEW = 0.6  # of a frame's pixels, after which the palette starts afresh
_LONGEST_DELAY = 600_000  # milliseconds: the format counts no further than 655 s


class Gif:
    """Takes the frames of a GIF that loops. Only the pixels that change are written.

    The palette grows as colours appear, so whatever stands still keeps its very colour.
    """

    rate = 20  # frames a second

    def __init__(self, file: BinaryIO, size: tuple[int, int]) -> None:
        self._file, (width, height) = file, size
        self._shown = np.zeros((height, width), np.uint32)  # the last frame's pixels
        self._colours = np.zeros((0, 3), np.uint8)
        self._first_colours = self._colours  # the file's own table
        self._waiting: tuple[Image.Image, tuple[int, int], bool] | None = None
        self._delay = 0  # milliseconds for which the waiting frame has stood

    @classmethod
    @contextmanager
    def writing(cls, path: Path, size: tuple[int, int]) -> Iterator["Gif"]:
        """A GIF to add one frame or more to, which is complete when the block ends."""
        with path.open("wb") as file:
            yield (gif := cls(file, size))
            gif._write_waiting()
            file.write(b";")

    def add(self, pixels: Array, changed: Sequence[pygame.Rect], _cue: Cue) -> None:
        """Add a frame: rows × columns of BGRX in 32 bits, which are new only where `changed`."""
        if changed:
            self._add_patch(pixels, changed[0].unionall(changed[1:]))
        if self._delay >= _LONGEST_DELAY:
            self._write_waiting()
            self._waiting = self._indexed(np.full((1, 1), _UNCHANGED, np.uint8)), (0, 0), False
        self._delay += 1000 // self.rate

    def _add_patch(self, pixels: Array, rect: pygame.Rect) -> None:
        place = np.s_[rect.top : rect.bottom, rect.left : rect.right]
        differs = pixels[place] != self._shown[place]
        new = pixels[place][differs]
        if self._waiting and not len(new):
            return
        indices = None
        if self._waiting and len(new) < _MOSTLY_NEW * pixels.size:
            indices = self._matched(_as_rgb(new))
        if indices is None:
            patch, corner = self._fresh(pixels), (0, 0)
        else:
            patch, corner = np.full(differs.shape, _UNCHANGED, np.uint8), rect.topleft
            patch[differs] = indices
        self._shown[place] = pixels[place]
        image = self._indexed(patch)
        if self._waiting:
            self._write_waiting()
        else:
            self._first_colours = self._colours
            info = {"loop": 0, "optimize": False}
            self._file.writelines(GifImagePlugin.getheader(image.copy(), info=info)[0])
        self._waiting = image, corner, self._colours is not self._first_colours

    def _fresh(self, pixels: Array) -> Array:
        """A whole frame's indices in a new palette."""
        rgb = _as_rgb(pixels.ravel())
        stride = len(rgb) // _SAMPLED | 1  # odd, so that it does not keep to the same columns
        self._colours = _palette(rgb[::stride], _FIRST_COLOURS)
        indices = self._matched(rgb)
        return (self._nearest(rgb) if indices is None else indices).reshape(pixels.shape)

    def _matched(self, rgb: Array) -> Array | None:
        """Each colour's index, with more added to the palette if need be. None if it is full."""
        while True:
            indices = self._nearest(rgb)
            if not len(more := _missed(rgb, self._colours.take(indices, axis=0))):
                return indices
            if len(self._colours) + len(more) > _UNCHANGED:
                return None
            self._colours = np.concatenate([self._colours, more])

    def _nearest(self, rgb: Array) -> Array:
        palette = Image.new("P", (1, 1))
        palette.putpalette(self._colours.tobytes())
        return np.asarray(_row(rgb).quantize(palette=palette, dither=Image.Dither.NONE)).ravel()

    def _indexed(self, indices: Array) -> Image.Image:
        image = Image.fromarray(indices)
        image.putpalette(self._colours.tobytes().ljust(3 * 256, b"\0"))
        return image

    def _write_waiting(self) -> None:
        assert self._waiting
        image, corner, own_colours = self._waiting
        self._file.writelines(
            GifImagePlugin.getdata(
                image,
                corner,
                duration=self._delay,
                transparency=_UNCHANGED,
                disposal=1,  # the frame stays under the next
                include_color_table=own_colours,
            )
        )
        self._delay = 0


def _missed(rgb: Array, shown: Array) -> Array:
    """A few colours that would mend the worst of some pixels as they are shown, if any need it."""
    off = np.maximum.reduce(list(abs(shown.astype(np.int16) - rgb).T))
    astray = rgb[off > _NEAR]
    _, firsts, counts = np.unique(
        astray @ [1 << 16, 1 << 8, 1], return_index=True, return_counts=True
    )
    commonest = np.argsort(-counts)[:_MORE_COLOURS]
    flat: Array = astray[firsts[commonest[counts[commonest] >= _FLAT]]]
    far = rgb[off > _FAR]
    if len(flat) or len(far) < max(_NOTICED, len(rgb) // 2000):
        return flat
    return _palette(far, _MORE_COLOURS)


def _as_rgb(pixels: Array) -> Array:
    return np.ascontiguousarray(pixels.view(np.uint8).reshape(-1, 4)[:, 2::-1])


def _row(rgb: Array) -> Image.Image:
    return Image.fromarray(np.ascontiguousarray(rgb)[np.newaxis])


def _palette(rgb: Array, most: int) -> Array:
    """Up to so many colours that stand for all of these."""
    reduced = _row(rgb).quantize(most, Image.Quantize.MAXCOVERAGE, kmeans=1)
    return np.array(reduced.getpalette(), np.uint8).reshape(-1, 3)[:most]
