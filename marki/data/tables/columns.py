"""What one column of a table holds, and how users name columns."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from marki import limits
from marki.data.labels import IndexedLabels, Label, folded, says_unknown, spelt_apart
from marki.data.tables.grid import Table
from marki.errors import InputError, quote, suggest

_RANGE = re.compile(r"([0-9]{1,9}) ?- ?([0-9]{1,9})")
_WITH_UNIT = re.compile(r"[-−+]?([$€£¥]?) ?[-−+]?\d[\d.,]*+ ?(\D*)")
_FIRST_ROWS = 1000
_FEW_NUMBERS = 20  # with no more, it matters which of them are spelt alike


class Column:
    """Facts about one column, each worked out when it is first asked for."""

    def __init__(self, table: Table, index: int) -> None:
        self.table, self.index = table, index
        self.title = table.title(index)
        self.rows = len(table.cells)
        self.has_words_or_gaps = index in table.with_words

    @cached_property
    def name(self) -> str:
        """Its heading, as `plain_name` gives it."""
        return plain_name(self.table.names[self.index])

    @cached_property
    def labels(self) -> IndexedLabels:
        """Each row's cell as a label, or None where it is empty."""
        cells = self.table.cells[:, self.index]
        return IndexedLabels.by_key(cells, lambda row: self._labels_by_cell[cells.item(row)])

    @cached_property
    def sizes(self) -> Counter[Label]:
        """How many rows hold each value. Gaps do not count, and `Dog` is `dog`."""
        known = {
            cell: label
            for cell, label in self._labels_by_cell.items()
            if label and not says_unknown(label.text)
        }
        sizes: Counter[Label] = Counter()
        for cell, label in zip(known, spelt_apart(list(known.values())), strict=True):
            if label:
                sizes[label] += self._sizes_by_cell[cell]
        return sizes

    @cached_property
    def variety(self) -> int:
        """The number of distinct values. It is quick even where they are too many for `sizes`."""
        only_numbers = len(self.numbers) > _FEW_NUMBERS and not np.isnan(self._floats).any()
        if only_numbers or len(self.numbers) > 2 * limits.CLASSES:
            return len(self.numbers)
        return len(self.sizes)

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """The distinct numbers, in rising order."""
        return np.unique(self._floats[~np.isnan(self._floats)])

    @cached_property
    def gaps(self) -> NDArray[np.bool_]:
        """For each row, whether its cell is empty or says `?`, `NA` or the like."""
        cells = self.table.cells[:, self.index]
        words = np.unique(cells[self.table.values.is_word[cells]]).tolist()
        return np.isin(cells, [cell for cell in words if says_unknown(self.table.texts[cell])])

    @cached_property
    def words(self) -> NDArray[np.bool_]:
        """For each row, whether its cell is a word, and not a number, yes, no or a gap."""
        return self.table.values.is_word[self.table.cells[:, self.index]] & ~self.gaps

    @cached_property
    def holds_words(self) -> bool:
        """Whether most of its cells, gaps aside, are words."""
        return bool(2 * self.words.sum() > self.rows - self.gaps.sum())

    @cached_property
    def has_units(self) -> bool:
        """Whether its words are numbers that were typed with a unit, such as `12 cm` or `$5`."""
        found = [_WITH_UNIT.fullmatch(x.text) for x in self.sizes if isinstance(x.value, str)]
        units = {match.groups() for match in found if match}
        return len(units) == 1 and 2 * sum(map(bool, found)) > len(found)

    @cached_property
    def holds_whole_numbers(self) -> bool:
        """Whether it holds whole numbers, and nothing else but gaps."""
        whole = np.count_nonzero(self._floats == np.rint(self._floats))
        return bool(0 < whole == self.rows - self.gaps.sum())

    @cached_property
    def counts_from(self) -> int | None:
        """The first row's number, if each row holds the next whole number. Otherwise None."""
        rises = self.holds_whole_numbers and not self.gaps[0] and (np.diff(self._floats) == 1).all()
        return int(self._floats[0]) if rises else None

    def plainly_exceeds(self, variety: int) -> bool:
        """Whether its first rows alone hold more distinct numbers than this, which is quick."""
        first = self.table.values.floats[self.table.cells[:_FIRST_ROWS, self.index]]
        return len(np.unique(first[~np.isnan(first)])) > variety

    def is_like(self, other: "Column") -> bool:
        """Whether the two hold the same set of values, as the pixels of a pattern do."""
        return self.variety == other.variety and self.sizes.keys() == other.sizes.keys()

    @cached_property
    def _floats(self) -> NDArray[np.float64]:
        return self.table.values.floats[self.table.cells[:, self.index]]

    @cached_property
    def _sizes_by_cell(self) -> dict[int, int]:
        cells, sizes = np.unique(self.table.cells[:, self.index], return_counts=True)
        return dict(zip(cells.tolist(), sizes.tolist(), strict=True))

    @cached_property
    def _labels_by_cell(self) -> dict[int, Label | None]:
        # Cells that were read in bulk may repeat a text, and each text is read only once.
        texts = {cell: self.table.texts[cell] for cell in self._sizes_by_cell}
        one_cell_each = {text: cell for cell, text in texts.items()}
        labels = {text: Label.read(self.table.values[c], text) for text, c in one_cell_each.items()}
        return {cell: labels[text] for cell, text in texts.items()}


def plain_name(heading: str) -> str:
    """In lower case, with `PatientID` and `patient_id` both as `patient id`."""
    return folded(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", heading))


def columns_of(table: Table) -> list[Column]:
    """The table's columns, from left to right."""
    return [Column(table, index) for index in range(len(table.names))]


def find_columns(table: Table, wanted: Iterable[str | int]) -> list[int]:
    """The indices of columns that a user gave by name, by number or as a range such as `3-10`.

    Raises `InputError` for one that is not there, or for a name that two columns share.
    """
    found: list[int] = []
    for name in wanted:
        named = columns_called(table.names, name) if isinstance(name, str) else []
        if len(named) > 1:
            raise InputError(f"{table.source} has two columns called {quote(name)}. Give a number.")
        found += named or _numbered(table, str(name).strip())
    return found


def columns_called(names: Sequence[str], wanted: str) -> list[int]:
    """The columns with just this name, or failing that with this name in another case."""
    exact = [index for index, name in enumerate(names) if name == wanted]
    return exact or [index for index, name in enumerate(names) if folded(name) == folded(wanted)]


def as_option(table: Table, indices: Sequence[int]) -> str:
    """The columns as the value of --target or --columns, ready for a shell."""
    names = [table.names[index] for index in indices]
    numbers = [table.numbers[index] for index in indices]
    nameable = all(
        re.fullmatch(r"\w[\w .-]*", name) and len(columns_called(table.names, name)) == 1
        for name in names[:4]
    )
    if nameable and len(names) <= 4:
        return shlex.quote(",".join(names))
    if any(name.isdigit() for name in table.names):  # in a list, a number is never a name
        return shlex.quote(str(numbers))
    return ",".join(spans(numbers, "-"))


def spans(numbers: Sequence[int], dash: str) -> list[str]:
    """1, 3, 4, 5 as `1` and `3-5`, with the given `dash`."""
    parts: list[str] = []
    for _, pairs in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        parts += [f"{run[0]}{dash}{run[-1]}"] if len(run) > 2 else map(str, run)
    return parts


def _numbered(table: Table, text: str) -> list[int]:
    first = last = 0
    if span := _RANGE.fullmatch(text):
        first, last = int(span[1]), int(span[2])
    elif re.fullmatch("[0-9]{1,9}", text):
        first = last = int(text)
    found = [index for index, number in enumerate(table.numbers) if first <= number <= last]
    if found and first >= 1 and last <= table.numbers[-1]:
        return found
    hint = f"Give {table.numbers[0]} to {table.numbers[-1]}."
    if any(table.names):
        hint = suggest(text, [folded(name) for name in table.names if name])
    raise InputError(f"{table.source} has no column {quote(text)}. {hint}")
