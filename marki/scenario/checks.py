"""Checks for the value of one setting. Each returns it tidied, or says what it must be."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from math import inf
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

from marki.errors import InputError, quote, suggest
from marki.exact.numerals import Number, plain, read_number

T = TypeVar("T")
Check = Callable[[Any], T]


@dataclass(frozen=True)
class Allowed(Generic[T]):
    """A check that also says what it lets through, for code which offers or documents a setting."""

    read: Check[T]
    choices: tuple[object, ...] = ()  # its words, or true and false
    bounds: tuple[Number, Number] | None = None  # of its numbers. It may refuse an end itself.
    many: bool = False  # it takes a list

    def __call__(self, value: object) -> T:
        """The value tidied. Raises `InputError` with a clause such as "must be above 0, not 0"."""
        return self.read(value)


def refusal(wanted: str, value: object) -> InputError:
    """The error for a `value` that is not what was `wanted`."""
    return InputError(f"must be {wanted}, not {quote(value)}.")


@Allowed
def number(value: object) -> Fraction:
    """An exact number. A Python float 0.1 is one tenth, and `true` is no number."""
    if isinstance(value, Fraction):
        return value
    numeric = isinstance(value, int | float | Decimal | str | np.number)
    if not numeric or (exact := read_number(str(value))) is None:
        raise refusal('a number, such as 0.5 or "1/3"', value)
    return exact


def within(
    least: Number, most: Number, wanted: str, also: Callable[[Fraction], bool] = lambda _: True
) -> Allowed[Fraction]:
    """A number from `least` to `most`, of which `also` is true. `wanted` describes it."""

    def read(value: object) -> Fraction:
        if not (least <= (exact := number(value)) <= most and also(exact)):
            raise refusal(wanted, plain(exact))
        return exact

    return Allowed(read, bounds=(least, most))


positive = within(0, inf, "above 0", lambda value: value > 0)
not_negative = within(0, inf, "0 or more")
share = within(0, 1, "between 0 and 1")


def whole(least: int, most: int) -> Allowed[int]:
    """A whole number from `least` to `most`."""
    wanted = f"a whole number from {least:,} to {most:,}"
    check = within(least, most, wanted, lambda value: value.denominator == 1)

    def read(value: object) -> int:
        # A long vote has a million of these, and reading each as a fraction would take seconds.
        return value if type(value) is int and least <= value <= most else int(check(value))

    return Allowed(read, bounds=check.bounds)


def in_microseconds(seconds: Allowed[Fraction]) -> Allowed[int]:
    """A time that is written in `seconds`, and held in whole microseconds."""
    return Allowed(lambda value: round(seconds(value) * 1_000_000), bounds=seconds.bounds)


@Allowed
def text(value: object) -> str:
    """Any text."""
    if not isinstance(value, str):
        raise refusal("text in quotes", value)
    return value


@Allowed
def path(value: object) -> Path:
    """The name of a file or a folder, which need not exist."""
    if not isinstance(value, str | Path) or "\0" in str(value):
        raise refusal("a path in quotes", value)
    return Path(value)


def _true_or_false(value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise refusal("true or false", value)
    return bool(value)


switch = Allowed(_true_or_false, (True, False))


def word(choices: Iterable[str]) -> Allowed[str]:
    """One of the `choices`, in any case."""
    known = tuple(choices)

    def read(value: object) -> str:
        if (choice := str(value).casefold()) not in known:
            raise InputError(f"cannot be {quote(value)}. {suggest(choice, known)}")
        return choice

    return Allowed(read, known)


def word_or(choices: tuple[str, ...], other: Allowed[Any]) -> Allowed[Any]:
    """One of the `choices`, or else what the `other` check takes."""

    def read(value: object) -> Any:
        return word(choices)(value) if str(value).isalpha() else other(value)

    return replace(other, read=read, choices=choices)


def is_list(value: object) -> bool:
    """Whether it is a list, a tuple, a range, an array or a data frame."""
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0


@Allowed
def sequence(value: Any) -> Any:
    """A list or an array whose items are checked later, where their places can be named."""
    if not is_list(value):
        raise refusal("a list in square brackets", value)
    return value if isinstance(value, list | tuple | range) else np.asarray(value)


def several(check: Allowed[Any]) -> Allowed[Any]:
    """A list of such values, as a tuple. One alone may leave out the brackets."""

    def read(value: Any) -> tuple[Any, ...]:
        return tuple(map(check, value if is_list(value) else [value]))

    return replace(check, read=read, many=True)


_lists_of_numbers = several(several(number))
# One list of numbers, or one for each response unit, as knobs in a row
weights = Allowed(lambda value: tuple(chain(*_lists_of_numbers(value))), many=True)


@Allowed
def weight_lists(value: object) -> Any:
    """A list of numbers for each unit."""
    if not all(map(is_list, lists := sequence(value))):
        raise refusal("a list for each unit, such as [[1, 1, 1], [1, -1, -1]]", value)
    return _lists_of_numbers(lists)


@Allowed
def column(value: object) -> str | int:
    """A column's name, or its number from 1."""
    return value if isinstance(value, str) else whole(1, 1_000_000)(value)
