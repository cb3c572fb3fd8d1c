"""How the user's labels map onto response units, and their answers back onto labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import pairwise
from typing import Literal, Self

import numpy as np

from marki import limits
from marki.data.labels import Label, LabelColumn, distinct, in_order, places_of
from marki.errors import Choice, InputError, first_of, quote
from marki.exact.numerals import plain, pretty
from marki.exact.scaled import Array, Signs

RESPONSE_UNITS = 8  # the Mark I's, as reported
MOST_GRADES = 12  # more different numbers than this are amounts
_LOW_AND_HIGH = Label("low", "low"), Label("high", "high")


@dataclass(frozen=True)
class Classes:
    """The labels of each target column, low first.

    pairs: one response unit for each column. each: one for each class. code: the class's number
    in binary, high bit first. values: one unit, whose sum aims at the label's own number; in place
    of a sign, its target or output is the label's rank, from 1.
    """

    labels: tuple[tuple[Label, ...], ...]
    scheme: Literal["pairs", "each", "code", "values"]

    @classmethod
    def of(
        cls, columns: Sequence[LabelColumn], *, coded: bool, valued: bool = False, sort: bool = True
    ) -> Self:
        """The classes of these target columns, sorted unless `sort` is false.

        With more than two, they are `coded` in binary or else have a response unit each, unless
        they are numbers and `valued`. Raises `InputError` for too many, and for numbers that look
        like measurements where classes are wanted.
        """
        found = [distinct(column) for column in columns]
        if sort:
            found = [in_order(labels) for labels in found]
        if len(found) != 1 or len(found[0]) <= 2:
            if coded:
                limits.refuse_over(RESPONSE_UNITS, len(found), "target columns for the 1960 rig")
            return cls(tuple(map(_pair, found)), "pairs")
        labels = tuple(found[0])
        if valued and all(isinstance(label.value, Fraction) for label in labels):
            limits.refuse_over(limits.VALUES, len(labels), "different targets")
            return cls((tuple(sorted(labels, key=lambda label: label.value)),), "values")
        if any(isinstance(x.value, Fraction) and x.value.denominator > 1 for x in labels):
            raise InputError(
                f"the targets look like measurements, not classes: {_sample(labels)}. "
                "Make the column that holds the classes the target.",
                [] if valued else [Choice("Fit them as amounts", {"rule": "delta"})],
            )
        what = f"classes for {RESPONSE_UNITS} response units to code" if coded else "classes"
        limits.refuse_over(2**RESPONSE_UNITS if coded else limits.CLASSES, len(labels), what)
        return cls((labels,), "code" if coded else "each")

    @property
    def units(self) -> int:
        """The number of response units."""
        return len(self.codes[0]) * max(len(self.labels), 1)

    @cached_property
    def values(self) -> tuple[Fraction, ...]:
        """The numbers that the sum aims at, rising. Empty unless the scheme is "values"."""
        if self.scheme != "values":
            return ()
        return tuple(Fraction(label.value) for label in self.labels[0])

    @property
    def are_amounts(self) -> bool:
        """Whether the `values` are too many to be grades, so that the sum itself is the answer."""
        return len(self.values) > MOST_GRADES

    @cached_property
    def midpoints(self) -> list[float]:
        """Where the nearest of the `values` changes from one to the next."""
        return [float((low + high) / 2) for low, high in pairwise(self.values)]

    @cached_property
    def codes(self) -> Signs:
        """One row for each label of a column: the targets that stand for it."""
        count = len(self.labels[0]) if self.labels else 2
        if self.scheme == "each":
            return 2 * np.eye(count, dtype=np.int8) - 1
        if self.scheme == "values":
            return np.arange(1, count + 1, dtype=np.min_scalar_type(-count - 2))[:, None]
        bits = np.arange(count)[:, None] >> np.arange((count - 1).bit_length())[::-1]
        return (2 * (bits & 1) - 1).astype(np.int8)

    def targets(self, columns: Sequence[LabelColumn]) -> Signs:
        """Records × response units. Raises `InputError` for a label that is no class.

        An amount may be any number, and takes the rank of the nearest of the `values`.
        """
        if self.are_amounts:
            return self.codes[np.searchsorted(self.midpoints, amounts(columns[0]))]
        pairs = zip(columns, self.labels, strict=True)
        return np.hstack([self.codes[_places(column, labels)] for column, labels in pairs])

    def answer(self, outputs: Sequence[int]) -> list[Label | None]:
        """The label that these outputs name, for each target column."""
        if self.scheme == "values":
            (rank,) = outputs
            return [self.labels[0][rank - 1] if rank else None]
        codes = self.codes.tolist()
        parts = [list(outputs)] if len(self.labels) <= 1 else [[output] for output in outputs]
        return [
            labels[codes.index(part)] if part in codes else None
            for labels, part in zip(self.labels or [_LOW_AND_HIGH], parts, strict=True)
        ]

    @cached_property
    def no_answer(self) -> str:
        """What stands for outputs that name no class: `none`, unless a class is called that."""
        taken = any(label.value == "none" for labels in self.labels for label in labels)
        return "(no answer)" if taken else "none"

    def name(self, outputs: Sequence[int]) -> str:
        """The answer as text, with `no_answer` where the outputs name no class."""
        return ", ".join(label.text if label else self.no_answer for label in self.answer(outputs))

    def natives(self, outputs: Signs) -> list[object]:
        """The answer to each row of `outputs` as a Python value; a tuple for several columns."""
        answer = cache(self.answer)
        rows = (tuple(x and x.native for x in answer(tuple(row))) for row in outputs.tolist())
        return [row if len(row) > 1 else row[0] for row in rows]

    def names(self, outputs: Signs) -> list[str]:
        """The answer to each row of `outputs`, as text."""
        name = cache(self.name)
        return [name(tuple(row)) for row in outputs.tolist()]

    def unit_names(self) -> list[str]:
        """The class that each response unit stands for when high, where it has one to itself."""
        if self.scheme == "values":
            return ["value"]
        if self.scheme == "each" or (self.labels and self.units == 1):
            return [label.text for label in self.labels[0][-self.units :]]
        return [f"R{unit + 1}" for unit in range(self.units)]

    def named(self, low: int) -> bool:
        """Whether the labels are something other than the coding's own two levels."""
        return any([label.text for label in column] != [str(low), "1"] for column in self.labels)

    def mapping(self, low: int) -> str:
        """How the labels map, in words. Empty where they are the coding's own two levels."""
        if self.scheme == "each":
            return f"One response unit for each class: {_sample(self.labels[0])}."
        if self.scheme == "values":
            return f"The targets are taken as values: {_sample(self.labels[0])}."
        if self.scheme == "code":
            labels, bits = self.labels[0], self.units
            codes = [f"{label.text} is {i:0{bits}b}" for i, label in enumerate(labels)]
            shown = codes if len(codes) <= 8 else [*codes[:2], "…", codes[-1]]
            return f"Classes in binary code: {', '.join(shown)}."
        if not self.named(low):
            return ""
        levels = pretty(Fraction(low)), "+1" if low else "1"
        pairs = (f"{a.text} is {levels[0]}, {b.text} is {levels[1]}" for a, b in self.labels)
        return f"Labels: {'; '.join(pairs)}."


def could_be_amounts(columns: Sequence[LabelColumn]) -> bool:
    """Whether these are one column of more different numbers than grades would have."""
    labels = distinct(columns[0]) if len(columns) == 1 else []
    return len(labels) > MOST_GRADES and all(isinstance(x.value, Fraction) for x in labels)


def amounts(column: LabelColumn) -> Array:
    """Each row's label as a float. Raises `InputError` for one that is no number."""
    labels = distinct(column)
    for label in labels:
        if not isinstance(label.value, Fraction):
            raise InputError(f"the targets are amounts, and {quote(label.text)} is no number.")
    return np.array([float(label.value) for label in labels])[_places(column, labels)]


def _places(column: LabelColumn, labels: Sequence[Label]) -> Array:
    """Where each row's label is among `labels`. Raises `InputError` for one that is not."""
    places = places_of(column, labels)
    if (places < 0).any():
        stray = column[int(places.argmin())]
        text = quote(stray.text if stray else "?")
        raise InputError(f"the label {text} is none of: {_sample(labels)}.")
    return places


def _pair(labels: Sequence[Label]) -> tuple[Label, ...]:
    """Low and high. A lone label keeps its level, and the other is named after it."""
    if len(labels) > 2:
        raise InputError(
            f"each of several target columns needs two labels, not: {_sample(labels)}."
        )
    if len(labels) == 2:
        return tuple(labels)
    lone = labels[0]
    if isinstance(lone.value, Fraction):
        value = Fraction(-1 if lone.reads_high else 1)
        other = Label(value, plain(value))
    elif isinstance(lone.value, bool):
        other = Label(not lone.value, str(not lone.value).lower())
    else:
        other = Label.of(f"not {lone.text}", f"not {lone.text}")
    return (other, lone) if lone.reads_high else (lone, other)


def _sample(labels: Sequence[Label]) -> str:
    return first_of([label.text for label in labels], 10)
