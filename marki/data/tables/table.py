"""A table's columns, and what each of them holds.

A column keeps its cells as one string, since a million small ones are slow to make and to hold.
Only `counts_rows` depends on the order of the rows, or on how often a whole row is repeated.
"""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import compress
from typing import TypeVar

import numpy as np

from marki import limits
from marki.data.classes import MOST_GRADES
from marki.data.labels import Label, distinct, places_of, says_unknown, spelt_apart
from marki.data.tables.headings import plain_name
from marki.data.tables.values import JOINT, Value, read_cell, read_float, read_floats
from marki.errors import InputError, InputWarning, quote
from marki.exact.scaled import Array, Floats

T = TypeVar("T")

_WITH_UNIT = re.compile(r"[-−+]?([$€£¥]?) ?[-−+]?\d[\d.,]*+ ?(\D*)")


@dataclass(eq=False)
class Table:
    """A file's records, before any column has a role."""

    source: str  # the path as the user gave it
    separator: str
    lines: list[int]  # each row's line in the file, from 1
    decimal_marks: set[str]  # those that its numbers show
    columns: list["Column"] = field(default_factory=list)  # without the empty ones
    skipped_lines: list[int] = field(default_factory=list)  # left out, though like records
    notices: list[InputWarning] = field(default_factory=list)  # about its sheet or its code page
    sparse: bool = False  # the format itself says that all but the first column are inputs
    row_name: str = "line"  # what `lines` count

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The heading of each column."""
        return tuple(column.heading for column in self.columns)

    def different_rows(self, rows: Array) -> int:
        """How many of the flagged rows differ from each other."""
        return len(set(self._fingerprints[rows].tolist()))

    @cached_property
    def _fingerprints(self) -> Array:
        rows = zip(*(column.cells for column in self.columns), strict=True)
        return np.fromiter(map(hash, rows), np.int64)


@dataclass(frozen=True, eq=False)
class Column:
    """One column, with facts about it that are worked out when they are first asked for."""

    table: Table
    index: int  # among the table's columns, from 0
    number: int  # in the file, from 1
    heading: str  # empty if it has none
    text: str  # its cells, stripped, with `JOINT` between
    with_signs: str = ""  # the same before the signs were taken off, if it holds amounts

    @cached_property
    def name(self) -> str:
        """Its heading, as `plain_name` gives it."""
        return plain_name(self.heading)

    @property
    def title(self) -> str:
        """`column 'width'`, or `column 2` where it has no heading."""
        return f"column {quote(self.heading) if self.heading else self.number}"

    def place(self, row: int) -> str:
        """`pets.csv, line 3, column 'width'`, for a row that counts from 0."""
        table = self.table
        return f"{table.source}, {table.row_name} {table.lines[row]}, {self.title}"

    def refusal(self, cell: str, complaint: str = "is not a number. Correct it.") -> InputError:
        """The error about the first cell with this text."""
        return InputError(f"{self.place(self.cells.index(cell))}: {quote(cell)} {complaint}")

    @property
    def cells(self) -> list[str]:
        """Each row's text."""
        return self.text.split(JOINT)

    def each(self, read: Callable[[str], T]) -> list[T]:
        """`read` of each row's text, with one call for all that are alike. Errors get a place."""
        found: list[T] = []
        try:
            found.extend(map(cache(read), self.cells))  # which keeps those before an error
        except InputError as error:
            raise InputError(f"{self.place(len(found))}: {error}") from None
        return found

    def rows_with(self, texts: Collection[str]) -> Array:
        """For each row, whether its text is one of these."""
        if not texts:
            return np.zeros(len(self.floats), bool)
        return np.fromiter(map(set(texts).__contains__, self.cells), bool)

    @cached_property
    def floats(self) -> Floats:
        """Each row's number, or NaN. Raises `InputError` for one that is past the limits."""
        with suppress(ValueError):
            return read_floats(self.text)
        return np.array(self.each(read_float))

    @cached_property
    def numbers(self) -> Floats:
        """Its different numbers, in rising order."""
        return np.unique(self.floats[~np.isnan(self.floats)])

    @cached_property
    def non_numbers(self) -> dict[str, Value]:
        """The different texts of its other cells, each with what it means."""
        rows = np.isnan(self.floats)
        texts = compress(self.cells, rows.tolist()) if rows.any() else ()
        return {text: read_cell(text) for text in dict.fromkeys(texts)}

    @cached_property
    def words(self) -> list[str]:
        """The different texts that are not a number, yes, no or a gap."""
        found = self.non_numbers.items()
        return [text for text, value in found if isinstance(value, str) and not self._is_gap(text)]

    @cached_property
    def gaps(self) -> Array:
        """For each row, whether its cell is empty or says `?`, `NA` or the like."""
        return self.rows_with(list(filter(self._is_gap, self.non_numbers.keys() - self.words)))

    @cached_property
    def labels(self) -> list[Label | None]:
        """Each row's cell as a label, or None where it is empty."""
        return self.each(self._label)

    @cached_property
    def values(self) -> frozenset[Label]:
        """Its different values. Gaps do not count, and `Dog` is `dog`."""
        known = [self._label(text) for text in dict.fromkeys(self.cells) if not self._is_gap(text)]
        return frozenset(distinct(spelt_apart(known)))

    @cached_property
    def variety(self) -> int:
        """The number of different values. Where they are many, spellings count, which is quick."""
        spellings = len(self.numbers) + len(self.words)
        are_many = len(self.numbers) > MOST_GRADES or spellings > 2 * limits.CLASSES
        are_numbers = spellings > 1 and not self.non_numbers
        return spellings if are_many or are_numbers else len(self.values)

    @property
    def holds_words(self) -> bool:
        """Whether most of its different values are words."""
        return 2 * len(self.words) > self.variety

    @cached_property
    def has_units(self) -> bool:
        """Whether its words are numbers that were typed with a unit, such as `12 cm` or `$5`."""
        units = [match.groups() for match in map(_WITH_UNIT.fullmatch, self.words) if match]
        return len(set(units)) == 1 and 2 * len(units) > len(self.words)

    @property
    def has_fractions(self) -> bool:
        """Whether any of its numbers is not whole."""
        return bool((self.numbers != self.numbers.round()).any())

    @property
    def holds_whole_numbers(self) -> bool:
        """Whether it holds whole numbers, and nothing else but gaps."""
        has_others = not all(map(self._is_gap, self.non_numbers))
        return self.numbers.size > 0 and not (has_others or self.has_fractions)

    @property
    def counts_rows(self) -> bool:
        """Whether each row holds the next whole number. Two values are a bit, and no count."""
        return self.variety > 2 and not self.has_fractions and all(np.diff(self.floats) == 1)

    @cached_property
    def all_differ(self) -> bool:
        """Whether nine rows in ten have a value of their own, as with names and ids."""
        return self.filled_rows < self.variety / 0.9

    @cached_property
    def filled_rows(self) -> int:
        """The number of different rows in which it has a value."""
        return self.table.different_rows(~self.gaps)

    def rows_of(self, value: Label) -> Array:
        """For each row, whether it has this value."""
        return np.equal(places_of(self.labels, [value]), 0)

    def recurs(self, value: Label) -> bool:
        """Whether two different rows have this value."""
        return self.table.different_rows(self.rows_of(value)) > 1

    def is_like(self, other: "Column") -> bool:
        """Whether it holds just the few values of another, as the pixels of a pattern do."""
        return self.variety == other.variety and self.values == other.values

    def _is_gap(self, text: str) -> bool:
        return says_unknown(text) or self._is_dot(text)

    def _is_dot(self, text: str) -> bool:
        """SAS and Stata write a gap among numbers as a dot. Among words it may be a pixel."""
        return text == "." and self.numbers.size > 0

    def _label(self, text: str) -> Label | None:
        return None if self._is_dot(text) else Label.read(read_cell(text), text)
