"""The five forms of window, each of which has a layout of its own."""

from typing import Literal, NamedTuple

Form = Literal["wide", "square", "upright", "phone", "sideways"]

_WIDEST_PHONE, _HIGHEST_SIDEWAYS = 600, 480  # pixels


class LeastSizes(NamedTuple):
    """What a form of window has at least, in panel units."""

    width: int
    height: int
    type: int
    finger: int


# Type comes to 16 px at 1024×768, and a finger to 44 px there, at 1600×900, and in what
# the page's bar leaves of 390×844 and of 667×375.
LEAST_SIZES: dict[Form, LeastSizes] = {
    "wide": LeastSizes(1920, 1080, type=19, finger=54),
    "square": LeastSizes(1408, 1056, type=22, finger=62),
    "upright": LeastSizes(1080, 1600, type=19, finger=62),
    "phone": LeastSizes(600, 1298, type=19, finger=72),
    "sideways": LeastSizes(1280, 640, type=19, finger=86),
}


def form_of(width: int, height: int, *, by_finger: bool = False) -> Form:
    """Which layout suits a window of so many pixels.

    Only one that is worked `by_finger` is a sideways phone. A small film or window stays wide.
    """
    if width >= 1.55 * height:
        return "sideways" if by_finger and height <= _HIGHEST_SIDEWAYS else "wide"
    if width >= 0.9 * height:
        return "square"
    return "phone" if width < max(_WIDEST_PHONE, 0.52 * height) else "upright"
