"""Writing a GIF frame by frame. Pillow's own `save` would hold a whole film in memory."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from PIL import GifImagePlugin, Image

from marki.exact.scaled import Array

_UNCHANGED = 255  # the index that lets the frame before show through
_FIRST_COLOURS, _MORE_COLOURS = 160, 8  # in a fresh palette, and added to it at a time
_SAMPLED = 60_000  # pixels from which a fresh palette is chosen
_FAR, _NOTICED = 28, 12  # levels off, and pixels so far off that call for more colours
_NEAR, _FLAT = 6, 150  # the same for pixels of one colour, where the eye is much harder to please
_MOSTLY_NEW = 0.6  # of a frame's pixels, after which the palette starts afresh
_LONGEST_DELAY = 600_000  # milliseconds: the format counts no further than 655 s


def write_gif(path: Path, frames: Iterable[Array | None], rate: int) -> None:
    """Write a GIF that loops, at `rate` frames a second. Only the pixels that change are written.

    A frame is rows × columns of BGRX in 32 bits, or None for the last one again. The palette grows
    as colours appear, so whatever stands still keeps its very colour.
    """
    before, palette = None, _Palette()
    with path.open("wb") as file:
        for pixels, delay in _with_delays(frames, 1000 // rate):
            changed = pixels != before
            indices = np.full(pixels.shape, _UNCHANGED, np.uint8)
            changed[0, 0] |= not changed.any()  # a frame cannot be empty
            new = _as_rgb(pixels[changed])
            if len(new) < _MOSTLY_NEW * pixels.size and palette.grow(new):
                indices[changed] = palette.nearest(new)
            else:
                indices.flat[:] = palette.afresh(_as_rgb(pixels))
            box = Image.fromarray(indices != _UNCHANGED).getbbox()
            assert box
            image = Image.fromarray(indices).crop(box)
            image.putpalette(palette.colours.tobytes().ljust(3 * 256, b"\0"))
            if before is None:
                info = {"loop": 0, "optimize": False}
                file.writelines(GifImagePlugin.getheader(image.copy(), info=info)[0])
            file.writelines(
                GifImagePlugin.getdata(
                    image,
                    box[:2],
                    duration=delay,
                    transparency=_UNCHANGED,
                    disposal=1,  # the frame stays under the next
                    include_color_table=True,
                )
            )
            before = pixels
        file.write(b";")


def _with_delays(frames: Iterable[Array | None], tick: int) -> Iterator[tuple[Array, int]]:
    """Each different picture, with the milliseconds for which it stands."""
    standing, delay = np.zeros(0), 0
    for pixels in frames:
        picture = standing if pixels is None else pixels
        if delay and (delay >= _LONGEST_DELAY or not np.array_equal(picture, standing)):
            yield standing, delay
            delay = 0
        standing, delay = picture, delay + tick
    yield standing, delay


class _Palette:
    """The `colours` in use, each a row of red, green and blue."""

    colours: Array

    def afresh(self, rgb: Array) -> Array:
        """Choose new colours for a whole frame, and return its pixels' indices."""
        stride = len(rgb) // _SAMPLED | 1  # odd, so that it does not keep to the same columns
        self.colours = _reduced(rgb[::stride], _FIRST_COLOURS)
        self.grow(rgb)
        return self.nearest(rgb)

    def grow(self, rgb: Array) -> bool:
        """Add any colours that these pixels need. False if there is no room for them."""
        while len(more := _missed(rgb, self.colours.take(self.nearest(rgb), axis=0))):
            if len(self.colours) + len(more) > _UNCHANGED:
                return False
            self.colours = np.concatenate([self.colours, more])
        return True

    def nearest(self, rgb: Array) -> Array:
        """The index of each pixel's nearest colour."""
        palette = Image.new("P", (1, 1))
        palette.putpalette(self.colours.tobytes())
        return np.asarray(_row(rgb).quantize(palette=palette, dither=Image.Dither.NONE)).ravel()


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
    return _reduced(far, _MORE_COLOURS)


def _as_rgb(pixels: Array) -> Array:
    return np.ascontiguousarray(pixels.view(np.uint8).reshape(-1, 4)[:, 2::-1])


def _row(rgb: Array) -> Image.Image:
    return Image.fromarray(rgb[np.newaxis])


def _reduced(rgb: Array, most: int) -> Array:
    """Up to so many colours that stand for all of these."""
    image = _row(rgb).quantize(most, Image.Quantize.MAXCOVERAGE, kmeans=1)
    return np.array(image.getpalette(), np.uint8).reshape(-1, 3)[:most]
