"""The user's own picture files, decoded and turned into cards."""

import os
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from math import ceil, prod
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from marki import limits
from marki.data.pictures import Cards
from marki.data.pictures.folders import browsing, pictures_by_class, pictures_under
from marki.data.pictures.lighting import AS_TYPED, Lighting, LightingTrial
from marki.data.pictures.resampling import Size, shape_of
from marki.data.pictures.sight import Sight
from marki.errors import InputError

# Pillow has Ghostscript run an EPS file, and an IPTC file can hold one.
_RUN_BY_ANOTHER_PROGRAM = ("EPS", "IPTC")
_THREADS = min(os.cpu_count() or 1, 4)  # each may hold a whole decoded picture
_LONGEST_SIDE = 1000  # pixels: enough to keep a pen stroke


def read_image(path: Path, size: Size, lighting: Lighting = AS_TYPED) -> NDArray[np.bool_]:
    """The picture as a card of this size.

    Raises `InputError` if the file is missing, damaged, too large or of another format.
    """
    return _sight(path, size).cells(lighting)


def read_classes(folder: Path, size: Size, lightings: Sequence[Lighting] = (AS_TYPED,)) -> Cards:
    """Cards from a folder that has a subfolder of pictures for each class, named after it.

    With several `lightings`, the cells are under the first and the trial has them all. Raises
    `InputError` rather than leave any picture out.
    """
    return _read_cards(folder, pictures_by_class(folder), size, lightings)


def read_unlabelled(path: Path, size: Size, lighting: Lighting = AS_TYPED) -> Cards:
    """Cards with no class, from one picture or from every picture under a folder."""
    with browsing(path):
        folder, paths = (path, pictures_under(path)) if path.is_dir() else (path.parent, [path])
    return _read_cards(folder, [(path, "") for path in paths], size, [lighting])


@contextmanager
def opened(path: Path, file: BinaryIO) -> Iterator[Image.Image]:
    """The picture in `file`, which holds the content of `path`. Decode it inside the block.

    Raises `InputError` if it is damaged, too large or of another format.
    """
    try:
        # Given a path, Pillow maps the file into memory, and then garbles a turned TIFF.
        with Image.open(file) as image:
            if image.format in _RUN_BY_ANOTHER_PROGRAM:
                raise UnidentifiedImageError
            if image.width * image.height > limits.IMAGE_PIXELS:
                raise Image.DecompressionBombError
            yield image
    except Image.DecompressionBombError:
        raise InputError(
            f"{path} has more than {limits.IMAGE_PIXELS:,} pixels. Save a smaller copy."
        ) from None
    except Exception:  # a damaged file can make a decoder raise nearly anything
        raise InputError(
            f"Cannot read {path}: it is damaged, or not a PNG, JPEG or other known picture. "
            "Save it again as PNG or JPEG, or remove it."
        ) from None


def _sight(path: Path, size: Size) -> Sight:
    with browsing(path), path.open("rb") as file, opened(path, file) as image:
        picture = _decode(image)
    return Sight(picture, shape_of(size))


def _decode(image: Image.Image) -> Image.Image:
    """Upright, in RGBA, and no larger than we need."""
    factor = ceil(max(image.size) / _LONGEST_SIDE)
    image.draft(None, (ceil(image.width / factor), ceil(image.height / factor)))
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith(("I", "F")):  # Pillow would clip these deep greys at 255
        image = image.convert("F")
        image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE), Image.Resampling.BOX)
        levels = np.nan_to_num(np.asarray(image)).clip(min=0)
        image = Image.fromarray(levels / (levels.max() or 1) * 255)
    if image.mode not in ("L", "RGB", "RGBA") or "transparency" in image.info:
        image = image.convert("RGBA")
    return image.reduce(ceil(max(image.size) / _LONGEST_SIDE)).convert("RGBA")


def _read_cards(
    folder: Path, found: list[tuple[Path, str]], size: Size, lightings: Sequence[Lighting]
) -> Cards:
    limits.refuse_over(limits.RECORDS, len(found), f"pictures in {folder}")
    limits.refuse_over(
        limits.CELLS, len(found) * prod(shape_of(size)), f"cells on the cards from {folder}"
    )
    paths = [path for path, _ in found]
    labels = [label for _, label in found]
    names = [path.relative_to(folder).as_posix() for path in paths]
    # Pillow warns of odd metadata, and of sizes that are within our limit.
    with warnings.catch_warnings(action="ignore"), ThreadPoolExecutor(_THREADS) as pool:
        if len(lightings) == 1:
            cells = pool.map(partial(read_image, size=size, lighting=lightings[0]), paths)
            return Cards(np.array(list(cells)), labels, names)
        seen = pool.map(partial(_try_lightings, size=size, lightings=lightings), paths)
        each, on_card, plain = map(np.array, zip(*seen, strict=True))
    trial = LightingTrial(dict(zip(lightings, each.swapaxes(0, 1), strict=True)), on_card, plain)
    return Cards(each[:, 0], labels, names, trial)


def _try_lightings(
    path: Path, size: Size, lightings: Sequence[Lighting]
) -> tuple[list[NDArray[np.bool_]], bool, bool]:
    """One picture's entries in a `LightingTrial`."""
    sight = _sight(path, size)
    on_card = any(lighting.finds_card for lighting in lightings) and sight.on_card
    return sight.cells_under_each(lightings), on_card, on_card or sight.has_plain_ground
