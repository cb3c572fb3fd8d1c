"""Arrays of exact numbers, held as whole counts of one small unit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from marki import limits
from marki.errors import InputError
from marki.exact.numerals import Number

Array = NDArray[Any]
Floats = NDArray[np.float64]
Signs = NDArray[np.int8]  # −1 low, 0 undecided, +1 high

ROOM = 2**62  # int64 is safe below this; past it, arrays hold Python's own integers
_EXACT_IN_FLOATS = (np.float32, 2**24), (np.float64, 2**53)
_FEW = 1000
_FINEST = 10**200


def magnitude(counts: Array) -> int:
    """The largest size in an array of whole numbers."""
    if not counts.size:
        return 0
    if counts.size <= _FEW:  # finding the places is quicker here, and slower in a large array
        return max(int(counts.item(counts.argmax())), -int(counts.item(counts.argmin())))
    return max(int(np.maximum.reduce(counts, None)), -int(np.minimum.reduce(counts, None)))


def widened(counts: Array, largest: int) -> Array:
    """The same whole numbers, in a type that also holds `largest`."""
    return counts.astype(np.int64 if largest < ROOM else object, copy=False)


def narrowed(counts: Array) -> Array:
    """The same whole numbers, in the smallest type that holds them."""
    largest = magnitude(counts)
    return counts.astype(np.min_scalar_type(-largest - 1) if largest < ROOM else object, copy=False)


def exact_float(largest: int) -> type | None:
    """The smallest type of float that holds every whole number up to `largest`, if any does."""
    for kind, limit in _EXACT_IN_FLOATS:
        if largest < limit:
            return kind
    return None


def product(a: Array, b: Array, largest: int | None = None) -> Array:
    """The matrix product of whole numbers, with no overflow.

    `largest` is a bound on every entry and every sum of products, if the caller knows one.
    """
    if largest is None:
        largest = max(magnitude(a), 1) * max(magnitude(b), 1) * len(b)
    if kind := exact_float(largest):  # floats multiply many times faster than integers
        return np.asarray(a.astype(kind, copy=False) @ b.astype(kind, copy=False)).astype(np.int64)
    return np.asarray(widened(a, largest) @ widened(b, largest))


@dataclass(frozen=True, eq=False)
class Scaled:
    """The numbers `counts / per`. Continuous values are floats, with `per` = 1."""

    counts: Array
    per: int = 1

    @classmethod
    def of(cls, numbers: Sequence[Fraction]) -> Self:
        """A vector over the least common denominator. Raises InputError if that is enormous."""
        return cls._of_ratios([number.as_integer_ratio() for number in numbers])

    @classmethod
    def of_decimals(cls, texts: Sequence[str]) -> Self | None:
        """A vector of numerals such as `-1.5e3`, read many times faster than by `read_number`.

        None if any is not of that kind or is near the limits, so that they need a closer look.
        """
        places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
        if max(map(len, places), default=0) > limits.DIGITS:
            return None
        ratios = []
        try:
            for number in map(Decimal, places):
                if abs(number.adjusted()) > limits.EXPONENT:
                    return None
                ratios.append(number.as_integer_ratio())
        except (ArithmeticError, ValueError):  # no numeral, or not finite
            return None
        distinct = cls._of_ratios(ratios)
        return cls(distinct.counts[list(map(places.__getitem__, texts))], distinct.per)

    @classmethod
    def _of_ratios(cls, ratios: Sequence[tuple[int, int]]) -> Self:
        per, denominators = 1, {denominator for _, denominator in ratios}
        for denominator in denominators:
            if (per := math.lcm(per, denominator)) > _FINEST:
                raise InputError("The fractions have no manageable common denominator. Round them.")
        factors = {denominator: per // denominator for denominator in denominators}
        counts = [numerator * factors[denominator] for numerator, denominator in ratios]
        return cls(narrowed(np.array(counts, dtype=object)), per)

    @property
    def continuous(self) -> bool:
        """Whether the values are floats, and so not exact."""
        return self.counts.dtype.kind == "f"

    @cached_property
    def largest(self) -> int:
        """The largest count, ignoring its sign."""
        return magnitude(self.counts)

    def __getitem__(self, index: Any) -> "Scaled":
        return Scaled(self.counts[index], self.per)

    def __len__(self) -> int:
        return len(self.counts)

    def refined(self, per: int) -> "Scaled":
        """The same numbers in a finer unit: `per` is a multiple of the present one."""
        if (factor := per // self.per) == 1:
            return self
        return Scaled(widened(self.counts, max(self.largest, 1) * factor) * factor, per)

    def floats(self) -> Floats:
        """The values as an array of floats. Floats are returned as they are, not copied."""
        if self.continuous and self.per == 1:
            return self.counts
        counts = self.counts if self.per < ROOM else self.counts.astype(object)
        return np.asarray(counts / self.per, dtype=np.float64)

    def numbers(self) -> list[Number]:
        """The values of a vector: fractions, or floats if it is continuous."""
        values: list[Any] = self.counts.tolist()
        return values if self.continuous else [Fraction(value, self.per) for value in values]
