"""The four forms of window, each of which has a layout of its own."""

from typing import Literal, NamedTuple

Form = Literal["wide", "square", "upright", "phone"]

_WIDEST_PHONE = 600  # pixels


class LeastSizes(NamedTuple):
    """What a form of window has at least, in panel units."""

    width: int
    height: int
    type: int
    finger: int


# Type comes to 16 px at 1024×768, and a finger to 44 px there, at 1600×900 and at 390×844.
LEAST_SIZES: dict[Form, LeastSizes] = {
    "wide": LeastSizes(1920, 1080, type=19, finger=54),
    "square": LeastSizes(1408, 1056, type=22, finger=62),
    "upright": LeastSizes(1080, 1600, type=19, finger=62),
    "phone": LeastSizes(600, 1298, type=19, finger=69),
}


def form_of(width: int, height: int) -> Form:
    """Which of the four layouts suits a window of so many pixels."""
    if width >= 1.55 * height:
        return "wide"
    if width >= 0.9 * height:
        return "square"
    return "phone" if width < max(_WIDEST_PHONE, 0.52 * height) else "upright"
