"""Rows of cells to a rectangular table that holds each distinct text once."""

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, islice

import numpy as np
from numpy.typing import NDArray

from marki import limits
from marki.data.tables.layout import SAMPLE_ROWS, FileRow, TableLayout, no_rows
from marki.data.tables.record_filter import RecordFilter
from marki.data.tables.values import CellValues, read_values
from marki.errors import InputError, quote
from marki.exact.numerals import count

_FEWEST_SUMMED = 4
_CELLS_AT_ONCE = 10_000


@dataclass(frozen=True)
class Table:
    """A file's records as a grid, before any column has a role. Empty columns are dropped."""

    source: str  # the path as the user gave it
    names: tuple[str, ...]  # one for each column; "" where it has none
    numbers: tuple[int, ...]  # each column's place in the file, from 1
    lines: NDArray[np.integer]  # each row's line in the file, from 1
    cells: NDArray[np.int32]  # rows × columns: indices into `texts` and `values`
    texts: Sequence[str]  # each distinct cell, stripped, as the user spelt it
    values: CellValues
    separator: str
    # By column, the cells as they were before `with_amounts` took off their signs
    amount_cells: Mapping[int, NDArray[np.int32]] = field(default_factory=dict)
    percentages: tuple[int, ...] = ()  # those of these columns whose sign was %
    skipped_lines: tuple[int, ...] = ()  # rows that were left out, though they could be records
    other_sheets: tuple[str, ...] = ()  # of a workbook: they hold numbers too, but were not read
    guessed_encoding: str | None = None
    sparse: bool = False  # the format itself says that all but the first column are inputs
    row_name: str = "line"  # what `lines` count

    @cached_property
    def with_words(self) -> frozenset[int]:
        """The columns that have a word or a gap: a quick way past the thousands with none."""
        return frozenset(np.flatnonzero(self.values.is_word[self.cells].any(axis=0)).tolist())

    def as_written(self) -> "Table":
        """The table with its amounts as words again."""
        cells = self.cells.copy()
        for column, written in self.amount_cells.items():
            cells[:, column] = written[: len(cells)]  # a last row of sums may have gone
        return replace(self, cells=cells, amount_cells={}, percentages=())

    def different_rows(self, rows: NDArray[np.intp], enough: float) -> int:
        """How many of these rows differ. The count may stop once it has reached `enough`."""
        seen: set[bytes] = set()
        batch = max(_CELLS_AT_ONCE // len(self.names), 1)
        for start in range(0, len(rows), batch):
            if len(seen) >= enough:
                break
            cells = self.cells[rows[start : start + batch]]
            # Equal numbers that were read in bulk are different cells.
            floats = self.values.floats[cells]
            seen.update(map(bytes, np.hstack([floats, np.where(np.isnan(floats), cells, 0)])))
        return len(seen)

    def title(self, column: int) -> str:
        """`column 'width'`, or `column 2` where it has no name. `column` counts from 0."""
        return f"column {quote(self.names[column]) if self.names[column] else self.numbers[column]}"

    def place(self, row: int, column: int) -> str:
        """`pets.csv, line 3, column 'width'`, from indices that count from 0."""
        return f"{self.source}, {self.row_name} {self.lines[row]}, {self.title(column)}"


class TextIndices(dict[str, int]):
    """Gives a cell the index of its stripped text among `texts`, which it joins if it is new.

    A repeated cell costs one look-up. `known` are the first texts, which must all differ.
    """

    def __init__(self, known: Sequence[str] = ()) -> None:
        self.texts = {text: index for index, text in enumerate(known)}

    def __missing__(self, cell: str) -> int:
        self[cell] = index = self.texts.setdefault(cell.strip(), len(self.texts))
        return index


def sample_rows(source: str, rows: Iterator[FileRow]) -> tuple[list[FileRow], Iterator[FileRow]]:
    """A file's first rows, which are enough to find its layout, and the rest. None is blank."""
    rows = (row for row in rows if any(map(str.strip, row[1])))
    sample: list[FileRow] = []
    wanted = SAMPLE_ROWS
    while wanted and (more := list(islice(rows, wanted))):
        sample += more
        wanted = sum(cells[0].lstrip().startswith("# ") for _, cells in more)  # comments are extra
    widest = max((len(cells) for _, cells in sample), default=0)
    limits.refuse_over(limits.COLUMNS, widest, f"columns in {source}")
    return sample, rows


def build_table(
    source: str, layout: TableLayout, rows: Iterator[FileRow], separator: str, *, keep_rows: bool
) -> Table:
    """The table among a file's rows, without its titles, comments and notes.

    With `keep_rows`, a row that could be either a record or a note is a record.
    """
    records = RecordFilter(source, layout, keep_rows=keep_rows)
    table = fill_table(source, layout.names, records.among(rows), separator)
    return replace(table, skipped_lines=tuple(sorted(records.skipped_lines)))


def without_sums(table: Table) -> Table:
    """The table without its last row, if that only adds up the columns above it."""
    if len(table.cells) < _FEWEST_SUMMED + 1:
        return table
    last = table.values.floats[table.cells[-1]]
    some_above = table.values.floats[table.cells[-SAMPLE_ROWS:-1]]
    if np.count_nonzero(last > some_above.max(axis=0)) < 2:  # which spares a look at them all
        return table
    above = table.values.floats[table.cells[:-1]]
    # In a truth table, a last row of 1s can be such a sum by chance.
    stands_out = np.count_nonzero(last > above.max(axis=0)) >= 2
    if not stands_out or not np.allclose(above.sum(axis=0), last, rtol=1e-9):
        return table
    skipped = (*table.skipped_lines, int(table.lines[-1]))
    return replace(table, lines=table.lines[:-1], cells=table.cells[:-1], skipped_lines=skipped)


def fill_table(source: str, names: list[str], records: Iterable[FileRow], separator: str) -> Table:
    """A table of just these records. Raises `InputError` for one that lacks or has a cell over."""
    width = len(names)
    indices, lines, flat = TextIndices(), array("i"), array("I")  # unsigned fills a third faster
    for line, cells in records:
        if len(cells) < width or "".join(cells[width:]).strip():
            raise InputError(
                f"{source}, line {line}: this row has {count(len(cells), 'cell')}, but the table "
                f"has {count(width, 'column')}. Give it one cell for each column, and quote any "
                "cell that holds the separator. If it is a note, start it with # and a space."
            )
        del cells[width:]
        lines.append(line)
        flat.fromlist(list(map(indices.__getitem__, cells)))
        if len(lines) > limits.RECORDS or len(flat) > limits.CELLS:
            limits.refuse_over(limits.RECORDS, len(lines), f"records in {source} by line {line}")
            limits.refuse_over(limits.CELLS, len(flat), f"cells in {source} by line {line}")
    if not lines:
        raise no_rows(source)

    grid = np.frombuffer(flat, np.int32).reshape(-1, width)
    return assemble_table(source, names, lines, grid, indices, separator)


def assemble_table(
    source: str,
    names: list[str],
    lines: Sequence[int],
    cells: NDArray[np.int32],
    indices: TextIndices,
    separator: str,
) -> Table:
    """The table of these `cells`, which came from `indices`, with their values read.

    Raises `InputError` for a number that is too long, too large or in doubt.
    """
    keep = np.ones(len(names), bool)
    if "" in indices.texts:
        keep = (cells != indices.texts[""]).any(axis=0) | [bool(name) for name in names]
        cells = cells.compress(keep, axis=1)
    table = Table(
        source=source,
        names=tuple(compress(names, keep)),
        numbers=tuple(compress(range(1, len(names) + 1), keep)),
        lines=np.asarray(lines),
        cells=cells,
        texts=list(indices.texts),
        values=CellValues((), np.empty(0), {}, None),
        separator=separator,
    )

    def first_place(index: int) -> str:
        return table.place(*divmod(int((cells == index).argmax()), cells.shape[1]))

    return replace(table, values=read_values(table.texts, separator, first_place))
