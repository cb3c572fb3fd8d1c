"""Signed numbers and short equations, written as fully as their room allows."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, partial

from marki.exact.numerals import Number, short
from marki.panel.box import Box
from marki.panel.replay import remembered
from marki.panel.screen import Screen
from marki.panel.theme import Colour, mix


def signed(value: Number) -> str:
    """A number with its sign, short enough for the panel."""
    if isinstance(value, Fraction):
        return _signed_ratio(*value.as_integer_ratio())
    return _signed_float(value)


_signed_float = lru_cache(500, typed=True)(partial(short, signed=True))


@lru_cache(1000)  # most figures come up again, and whole numbers are quicker to look up
def _signed_ratio(numerator: int, denominator: int) -> str:
    return short(Fraction(numerator, denominator), signed=True)


@lru_cache(200, typed=True)
def product_forms(first: str, sign: str, *factors: Number) -> tuple[str, ...]:
    """A product written out in full, such as `0.5 × (+1)`, and then ever more briefly."""
    full = [f"({short(factor, signed=True)})" for factor in factors]
    brief = [f"({short(factor)})" if factor < 0 else short(factor) for factor in factors]
    tight = sign.strip()
    return (
        sign.join([first, *full]),
        tight.join([first, *full]),
        tight.join([first.removeprefix("+"), *brief]),
    )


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
    theme = screen.theme
    inks = theme.text, theme.signed(float(value))
    if faded:
        inks = theme.dim, mix(inks[1], theme.dim, 0.45)
    _equation(screen, box, tuple(forms), signed(value), size, inks)


@remembered
def _equation(
    screen: Screen,
    box: Box,
    forms: tuple[str, ...],
    figure: str,
    size: float,
    inks: tuple[Colour, Colour],
) -> None:
    least = screen.least_type
    for left in (*(f"{form}{sign}" for form in forms for sign in (" = ", "=")), ""):
        width = screen.width_of(left, least) + screen.width_of(figure, least, "bold")
        if (room := (box.w - 4) / width) >= 1:
            break
    size = min(size, least * max(0.97 * room, 1))
    before = screen.width_of(left, size)
    after = screen.width_of(figure, size, "bold")
    x = max(box.centre[0] - (before + after) / 2, box.x)
    if left:
        x = screen.text(left, Box(x, box.y, before + 3, box.h), size, inks[0], "left").right
    rest = Box(x + 1 / screen.scale, box.y, box.right - x + 2, box.h)
    screen.text(figure, rest, size, inks[1], "left", "bold")
