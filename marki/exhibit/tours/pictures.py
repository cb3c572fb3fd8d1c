"""A tour's picture, from the user's file to one that every host can show. This needs Pillow."""

import io
import warnings
from pathlib import Path

from PIL import Image, ImageOps

from marki import limits
from marki.data.pictures.images import opened
from marki.decoding import read_bytes

_LONGEST_SIDE = 2560  # pixels: a larger picture is scaled down


def read_picture(path: Path) -> bytes:
    """The picture as an upright PNG or JPEG, on white, without the camera's notes.

    Raises InputError if the file is missing, damaged, too large or of another format.
    """
    file = io.BytesIO(read_bytes(path, limits.FILE_BYTES))
    with warnings.catch_warnings(action="ignore"), opened(path, file) as image:
        return _encoded(image)


def _encoded(image: Image.Image) -> bytes:
    kind = "JPEG" if image.format in ("JPEG", "MPO") else "PNG"
    image.draft("RGB", (_LONGEST_SIDE, _LONGEST_SIDE))
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith("I"):  # Pillow would clip these greys, not scale them
        image = image.convert("I").point(lambda grey: grey / 257)
    image = image.convert("RGBA")
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE), Image.Resampling.LANCZOS)
    plain, content = Image.new("RGB", image.size, "white"), io.BytesIO()
    plain.paste(image, mask=image)
    plain.save(content, kind, quality=90)
    return content.getvalue()
