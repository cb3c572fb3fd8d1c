"""Signed numbers and short equations, written as fully as their room allows."""

from collections.abc import Sequence
from functools import lru_cache, partial

from marki.exact.numerals import Number, short
from marki.panel.box import Box
from marki.panel.screen import Screen
from marki.panel.theme import mix

# Most figures come up again in the next frame.
signed = lru_cache(500, typed=True)(partial(short, signed=True))


def product_forms(first: str, sign: str, *factors: Number) -> list[str]:
    """A product written out in full, such as `0.5 × (+1)`, and then ever more briefly."""
    full = [f"({signed(factor)})" for factor in factors]
    brief = [f"({short(factor)})" if factor < 0 else short(factor) for factor in factors]
    tight = sign.strip()
    return [
        sign.join([first, *full]),
        tight.join([first, *full]),
        tight.join([first.removeprefix("+"), *brief]),
    ]


def equation(
    screen: Screen,
    box: Box,
    forms: Sequence[str],
    value: Number,
    size: float,
    *,
    faded: bool = False,
) -> None:
    """Write `form = value`, with the value in its colour, in the first form that fits, or none."""
    theme, figure, least = screen.theme, signed(value), screen.least_type

    def width(left: str, size: float) -> float:
        return screen.width_of(left, size) + screen.width_of(figure, size, "bold")

    lefts = (form + sign for form in forms for sign in (" = ", "="))
    left = next((left for left in lefts if width(left, least) <= box.w - 4), "")
    size = min(size, least * max(0.97 * (box.w - 4) / width(left, least), 1))
    box = box.columns(max(box.w - width(left, size), 0) / 2, None, gap=0)[1]
    taken = screen.text(left, box, size, theme.dim if faded else theme.text, "left")
    ink = mix(theme.signed(float(value)), theme.dim, 0.45 * faded)
    screen.text(
        figure,
        Box(taken.right + 1 / screen.scale, box.y, box.w - taken.w + 2, box.h),
        size,
        ink,
        "left",
        "bold",
    )
