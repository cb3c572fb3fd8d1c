"""What one column of a table holds.

Only `counts_rows` depends on the order of the rows, or on how often a whole row is repeated.
"""

import re
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from marki import limits
from marki.data.classes import MOST_GRADES
from marki.data.labels import IndexedLabels, Label, places_of, says_unknown, spelt_apart
from marki.data.tables.grid import Table
from marki.data.tables.headings import plain_name

_WITH_UNIT = re.compile(r"[-−+]?([$€£¥]?) ?[-−+]?\d[\d.,]*+ ?(\D*)")
_FIRST_ROWS = 1000


class Column:
    """Facts about one column, each worked out when it is first asked for."""

    def __init__(self, table: Table, index: int) -> None:
        self.table, self.index = table, index
        self.heading, self.title = table.names[index], table.title(index)
        self.cells = table.cells[:, index]
        self.has_words_or_gaps = index in table.with_words

    @cached_property
    def name(self) -> str:
        """Its heading, as `plain_name` gives it."""
        return plain_name(self.heading)

    @cached_property
    def labels(self) -> IndexedLabels:
        """Each row's cell as a label, or None where it is empty."""
        return IndexedLabels.by_key(self.cells, lambda row: self._by_cell[self.cells.item(row)])

    @cached_property
    def values(self) -> frozenset[Label]:
        """Its different values. Gaps do not count, and `Dog` is `dog`."""
        known = [x for x in self._by_cell.values() if x and not says_unknown(x.text)]
        return frozenset(filter(None, spelt_apart(known)))

    @cached_property
    def variety(self) -> int:
        """The number of different values. Where they are many, spellings count, which is quick."""
        spellings = len(self.numbers) + len(self.different_words)
        are_many = len(self.numbers) > MOST_GRADES or spellings > 2 * limits.CLASSES
        return spellings if are_many else len(self.values)

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """Its different numbers, in rising order."""
        return np.unique(self._floats[~np.isnan(self._floats)])

    @cached_property
    def different_words(self) -> list[str]:
        """The different spellings in its cells that are not a number, yes, no or a gap."""
        if not self.has_words_or_gaps:
            return []
        cells = np.unique(self.cells[self.words]).tolist()
        return [self.table.texts[cell] for cell in cells]

    @cached_property
    def gaps(self) -> NDArray[np.bool_]:
        """For each row, whether its cell is empty or says `?`, `NA` or the like."""
        words = np.unique(self.cells[self.table.values.is_word[self.cells]]).tolist()
        texts = {cell: self.table.texts[cell] for cell in words}
        return np.isin(self.cells, [c for c, x in texts.items() if says_unknown(x) or self._dot(x)])

    @cached_property
    def words(self) -> NDArray[np.bool_]:
        """For each row, whether its cell is a word, and not a number, yes, no or a gap."""
        return self.table.values.is_word[self.cells] & ~self.gaps

    @property
    def holds_words(self) -> bool:
        """Whether most of its different values are words."""
        return self.has_words_or_gaps and 2 * len(self.different_words) > self.variety

    @cached_property
    def has_units(self) -> bool:
        """Whether its words are numbers that were typed with a unit, such as `12 cm` or `$5`."""
        found = list(map(_WITH_UNIT.fullmatch, self.different_words))
        units = {match.groups() for match in found if match}
        return len(units) == 1 and 2 * sum(map(bool, found)) > len(found)

    @property
    def has_fractions(self) -> bool:
        """Whether any of its numbers is not whole."""
        return bool((self._floats % 1 > 0).any())

    @property
    def holds_whole_numbers(self) -> bool:
        """Whether it holds whole numbers, and nothing else but gaps."""
        return bool(np.array_equal(self._floats % 1 != 0, self.gaps) and not self.gaps.all())

    @property
    def counts_up(self) -> bool:
        """Whether its values are the numbers from 0 or 1 upwards, with none left out."""
        return np.array_equal(self.numbers, np.arange(self.variety) + (0 not in self.numbers))

    @property
    def counts_rows(self) -> bool:
        """Whether each row holds the next whole number. Two values are a bit, and no count."""
        rises = self.holds_whole_numbers and (np.diff(self._floats) == 1).all()
        return bool(rises and self.variety > 2)

    def recurs(self, value: Label) -> bool:
        """Whether two different rows have this value."""
        rows = np.flatnonzero(places_of(self.labels, {value: 0}) == 0)
        return self.table.different_rows(rows, enough=2) > 1

    @cached_property
    def all_differ(self) -> bool:
        """Whether nine rows in ten have a value of their own, as with names and ids."""
        return not self.fills(self.variety / 0.9)

    def fills(self, rows: float) -> bool:
        """Whether it has a value in at least so many different rows."""
        filled = np.flatnonzero(~self.gaps)
        return len(filled) >= rows and self.table.different_rows(filled, enough=rows) >= rows

    def has_at_most(self, variety: int = MOST_GRADES) -> bool:
        """Whether it has so few values. A column of measurements is known by its first rows."""
        first = self.table.values.floats[self.cells[:_FIRST_ROWS]]
        return len(np.unique(first[~np.isnan(first)])) <= variety and self.variety <= variety

    def is_like(self, other: "Column") -> bool:
        """Whether it holds just the few values of another, as the pixels of a pattern do."""
        return self.has_at_most(other.variety) and self.values == other.values

    def _dot(self, text: str) -> bool:
        """SAS and Stata write a gap among numbers as a dot. Among words it may be a pixel."""
        return text == "." and self.numbers.size > 0

    @cached_property
    def _floats(self) -> NDArray[np.float64]:
        return self.table.values.floats[self.cells]

    @cached_property
    def _by_cell(self) -> dict[int, Label | None]:
        # Cells that were read in bulk may repeat a text, and each text is read only once.
        texts = {cell: self.table.texts[cell] for cell in np.unique(self.cells).tolist()}
        one_cell_each = {text: cell for cell, text in texts.items() if not self._dot(text)}
        labels = {text: Label.read(self.table.values[c], text) for text, c in one_cell_each.items()}
        return {cell: labels.get(text) for cell, text in texts.items()}


def columns_of(table: Table) -> list[Column]:
    """The table's columns, from left to right."""
    return [Column(table, index) for index in range(len(table.names))]
