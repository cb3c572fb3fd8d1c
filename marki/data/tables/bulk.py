"""A quick way in for a long, tidy text file, through NumPy's own reader.

A table holds each distinct text once, which pays when cells repeat. Measurements do not repeat, so
here they go straight to floats, and their text is looked up again only if it is wanted.
"""

import csv
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import compress, count
from math import isnan, nan
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from marki import limits
from marki.data.tables.aligned import JOINERS
from marki.data.tables.delimited import SplitText
from marki.data.tables.grid import Table, TextIndices, assemble_table
from marki.data.tables.layout import SAMPLE_ROWS, FileRow, TableLayout
from marki.data.tables.record_filter import RecordFilter
from marki.data.tables.values import CellValues, plain_float, within_limits

_FEWEST_ROWS = 500
_ROWS_THAT_SHOW_THE_MARK = 10
_MAY_BE_COMMENT = re.compile(r'^[\s"]*+#', re.MULTILINE)
_LONG_EXPONENT = re.compile(r"[eE]-[0-9]{3}")
_SWAPPED_MARKS = bytes.maketrans(b".,", b",.")


class _RecordLines(NamedTuple):
    """The lines that hold a table's records, one on each."""

    lines: list[str]
    numbers: list[int]  # of those lines in the file
    separator: str

    def cells(self, row: int) -> list[str]:
        """One record's cells, not yet stripped."""
        line = self.lines[row]
        if self.separator == " ":
            return line.split()
        if '"' in line:
            return next(csv.reader([line], delimiter=self.separator))
        return line.split(self.separator)


class _Texts(Sequence[str]):
    """The texts that are held, and then those of the `measured` columns, row by row."""

    def __init__(self, held: Sequence[str], records: _RecordLines, measured: list[int]) -> None:
        self._held, self._records, self._measured = held, records, measured
        self._row, self._cells = -1, [""]

    def __len__(self) -> int:
        return len(self._held) + len(self._records.lines) * len(self._measured)

    def __iter__(self) -> Iterator[str]:
        yield from self._held
        for cells in map(self._records.cells, range(len(self._records.lines))):
            yield from [cells[column].strip() for column in self._measured]

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [self[place] for place in range(len(self))[index]]
        if index < len(self._held):
            return self._held[index]
        row, place = divmod(index - len(self._held), len(self._measured))
        if row != self._row:
            self._row, self._cells = row, self._records.cells(row)
        return self._cells[self._measured[place]].strip()


def read_in_bulk(
    source: str, split: SplitText, sample: list[FileRow], layout: TableLayout, *, keep_rows: bool
) -> Table | None:
    """Just the table that `build_table` would give, or None if the file is short or untidy.

    `sample` holds the file's first rows. It raises `InputError` only for a table that is plainly
    over the limits: `build_table` names any other fault.
    """
    if split.separator not in ",;\t " or len(split.lines) < _FEWEST_ROWS:
        return None
    record_filter = RecordFilter(source, layout, keep_rows=keep_rows)
    first_line, first_cells = next(record_filter.among(sample), (0, []))
    if first_line <= split.last_comment or len(first_cells) < layout.width:
        return None
    records = _records_from(first_line, split)
    text = "\n".join(records.lines)
    if not _is_tidy(records, text) or len(records.cells(0)) != len(first_cells):
        return None
    if any(all(cell.strip() in text for cell in cells) for cells in layout.headings):
        return None  # the header may recur
    after_blanks = np.flatnonzero(np.diff(records.numbers) > 1) + 1
    if any(record_filter.may_be_note(records.cells(row)) for row in [*after_blanks.tolist(), -1]):
        return None
    if len(records.lines) > min(limits.RECORDS, limits.CELLS // len(first_cells)):
        _refuse_too_many(source, records, layout.width)
        return None

    names = layout.names + [""] * (len(first_cells) - layout.width)  # after a last separator
    with suppress(ValueError):
        table = _read(source, names, records, text)
        if table.numbers[-1] <= layout.width:
            return replace(table, skipped_lines=tuple(record_filter.skipped_lines))
    return None


def _refuse_too_many(source: str, records: _RecordLines, width: int) -> None:
    """Refuse by the number of lines, unless some may be blank or a part of one record."""
    blank = f' \t"{records.separator}'
    if all(line.count('"') % 2 == 0 and line.strip(blank) for line in records.lines):
        limits.refuse_over(limits.RECORDS, len(records.lines), f"records in {source}")
        limits.refuse_over(limits.CELLS, len(records.lines) * width, f"cells in {source}")


def _records_from(first_line: int, split: SplitText) -> _RecordLines:
    """That line and all below it, but for those with no cell filled."""
    lines, blank = split.lines[first_line - 1 :], f" \t{split.separator}"
    filled = [line.lstrip(blank) for line in lines]
    numbers = list(compress(count(first_line), filled))
    return _RecordLines(list(compress(lines, filled)), numbers, split.separator)


def _is_tidy(records: _RecordLines, text: str) -> bool:
    """Whether NumPy finds the same cells in these lines as the usual reader, and no comment."""
    if not text or ("#" in text and _MAY_BE_COMMENT.search(text)):
        return False
    if records.separator == " ":
        return not any(joiner in text for joiner in JOINERS)
    if '"' not in text:
        return True
    ends_in_open_quote = records.lines[-1].count('"') % 2 == 1
    too_long = max(map(len, records.lines)) > csv.field_size_limit()
    return not (' "' in text or ends_in_open_quote or too_long)


def _read(source: str, names: list[str], records: _RecordLines, text: str) -> Table:
    """Raises `ValueError` for any fault, and wherever the usual reader might give another table."""
    measured, mark = _measured_columns(records)
    if mark == ".":
        grid, texts = _load(records.lines, records.separator, measured, len(names))
    else:  # NumPy knows only the decimal point
        lines = _swap_marks(text).split("\n")
        grid, texts = _load(lines, _swap_marks(records.separator), measured, len(names))
        texts = list(map(_swap_marks, texts))
    floats = grid.take(measured, axis=1)
    grid[:, measured] = 0
    cells = grid.astype(np.int32, copy=False)

    # A measurement that needs a closer look is held as a text, like any other cell.
    needs_text = ~within_limits(floats)
    needs_text[:_ROWS_THAT_SHOW_THE_MARK] = True
    for row in np.flatnonzero((floats == 0).any(axis=1)).tolist():
        if _LONG_EXPONENT.search(records.lines[row]):  # it may be no true 0
            needs_text[row] = True
    places = np.flatnonzero(needs_text)
    measurements, indices = _Texts((), records, measured), TextIndices(texts)
    held = [indices[measurements[place]] for place in places.tolist()]
    measured_cells = np.arange(floats.size, dtype=np.int32) + len(indices.texts)
    measured_cells[places] = held
    cells[:, measured] = measured_cells.reshape(floats.shape)
    floats[needs_text] = 0

    if "" in indices.texts and (cells == indices.texts[""]).all(axis=1).any():
        raise ValueError("a row is blank")
    table = assemble_table(source, names, records.numbers, cells, indices, records.separator)
    if measured and table.values.decimal_mark != mark and mark in text:
        raise ValueError("the decimal mark is in doubt")
    all_texts = _Texts(table.texts, records, measured)
    all_floats = np.append(table.values.floats, floats)
    values = CellValues(all_texts, all_floats, table.values.others, table.values.decimal_mark)
    return replace(table, texts=all_texts, values=values)


def _measured_columns(records: _RecordLines) -> tuple[list[int], str]:
    """The columns of numbers that hardly repeat, in rows from all over, and their decimal mark."""
    step = max(len(records.lines) // (4 * SAMPLE_ROWS), 1)
    rows = map(records.cells, range(0, len(records.lines), step))
    measured, mark = [], "."
    for column, cells in enumerate(zip(*rows, strict=True)):
        if 2 * len(set(cells)) <= len(cells) or max(map(len, cells)) > limits.DIGITS:
            continue
        some = cells[::8]
        numerals = [cell for cell in some if not isnan(plain_float(cell))]
        if 2 * len(numerals) > len(some):
            measured.append(column)
            if "," in "".join(numerals):
                mark = ","
    return measured, mark


def _load(
    lines: list[str], separator: str, measured: list[int], width: int
) -> tuple[NDArray[Any], list[str]]:
    """A grid and some texts. A measured column has floats or NaN, and any other indexes the texts.

    Raises `ValueError` unless each line is one row of this width.
    """
    indices = TextIndices()
    others = dict.fromkeys(set(range(width)) - set(measured), indices.__getitem__)

    def load(converters: Mapping[Any, Callable[[str], float]]) -> NDArray[Any]:
        return np.loadtxt(
            lines,
            dtype=np.float64 if measured else np.int32,
            comments=None,
            delimiter=None if separator == " " else separator,
            converters=converters,
            ndmin=2,
            quotechar='"',
        )

    try:
        grid = load(others)
    except ValueError:  # there is a gap or a word among the measurements
        grid = load({**others, **dict.fromkeys(measured, _float_or_nan)})
    if grid.shape != (len(lines), width):
        raise ValueError("a cell holds a line break")
    return grid, list(indices.texts)


def _float_or_nan(cell: str) -> float:
    try:
        return float(cell) if "_" not in cell and cell.isascii() else nan
    except ValueError:
        return nan


def _swap_marks(text: str) -> str:
    """Points as commas, and commas as points. Bytes are many times quicker to translate."""
    return text.encode().translate(_SWAPPED_MARKS).decode()
