"""The width of a line of text, worked out from a table, so that no frame waits for the browser."""

import math
import unicodedata
from collections.abc import Mapping

from marki.panel.canvas import FONT_OF, NARROWING, Face

Advances = Mapping[str, Mapping[str, int]]  # for each face and character, in 2048ths of the size
_EM = 2048


def text_width(advances: Advances, text: str, face: Face, size: int) -> int:
    """As `Canvas.text_width`, for the faces that the painter has.

    A character that they lack comes from a font of the system's, and is taken to be of a usual
    width. The painter narrows a line that proves wider.
    """
    known = advances[FONT_OF[face]]
    total = sum(known[letter] if letter in known else _usual(letter) for letter in text)
    if face != FONT_OF[face]:
        total = round(total * NARROWING)
    return math.ceil(total * size / _EM)


def _usual(letter: str) -> int:
    if unicodedata.category(letter) in ("Mn", "Me", "Cf"):  # accents and joiners
        return 0
    return _EM if unicodedata.east_asian_width(letter) in "WF" else _EM * 5 // 8
