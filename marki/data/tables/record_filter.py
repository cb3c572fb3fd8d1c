"""Telling a table's records from the titles, comments and notes among them."""

import re
from collections.abc import Iterable, Iterator
from itertools import compress

from marki.data.labels import says_unknown
from marki.data.tables.layout import (
    FileRow,
    TableLayout,
    extent,
    filled_cells,
    has_hash,
    may_be_record,
    second_table,
)
from marki.data.tables.values import is_datum, is_datum_or_amount

_NOTE_ROWS = 1000
_TOTALS = ("total", "totals", "grand total", "sum", "mean", "average")
_STATISTICS = ("max", "min", "median", "count", "std", "sd")  # Max may also be a name


class RecordFilter:
    """Parts a table's records from its titles, comments and notes.

    `skipped_lines` gathers those that were left out although they have the shape of a record.
    With `keep_rows`, a row that could be either is a record.
    """

    def __init__(self, source: str, layout: TableLayout, *, keep_rows: bool) -> None:
        self._source, self._layout, self._keep_rows = source, layout, keep_rows
        self._first_cells: set[str] = set()
        self._last_cells: set[str] = set()
        self.skipped_lines: list[int] = []

    def among(self, rows: Iterable[FileRow]) -> Iterator[FileRow]:
        """The records. What looks like a note is held back, and is one only if none follows it.

        Raises `InputError` where records follow a blank line and words, as in a second table.
        """
        layout = self._layout
        held: list[FileRow] = []
        previous = None
        for line, cells in rows:
            is_heading = line < layout.first_line or cells in layout.headings
            if is_heading or ("#" in cells[0] and self._is_comment(cells)):
                is_doubtful = self._is_full(cells) or self._may_be_short_header(line, cells)
                if is_doubtful and line not in layout.heading_lines:
                    self.skipped_lines.append(line)
                continue
            apart = bool(held) or (previous is not None and line > previous + 1)
            if len(held) < _NOTE_ROWS and self._is_note(cells, apart=apart):
                held.append((line, cells))
                continue
            if held and previous is not None and held[0][0] > previous + 1:
                raise second_table(self._source, held[0][0])
            self._first_cells.add(cells[0])
            self._last_cells.add(cells[min(len(cells), layout.width) - 1])
            yield from held
            yield line, cells
            held, previous = [], line
        for line, cells in held:
            # Under a column of names, it may be a record whose inputs were never filled in.
            touches = previous is not None and line == previous + 1 and not layout.numeric[0]
            if touches or self._is_full(cells):
                self.skipped_lines.append(line)

    def may_be_note(self, cells: list[str]) -> bool:
        """Whether a row could be left out as a note if it were the last, going by those so far."""
        return self._is_note(cells, apart=True)

    def _is_full(self, cells: list[str]) -> bool:
        return extent(cells) == self._layout.width > 1

    def _may_be_short_header(self, line: int, cells: list[str]) -> bool:
        """Whether a title just above a table with no header has a word for all columns but one."""
        layout = self._layout
        touches = line == layout.first_line - 1 and not layout.heading_lines
        return touches and not has_hash(cells) and len(cells[0].split()) == layout.width - 1 > 1

    def _has_a_class(self, cells: list[str]) -> bool:
        """Whether a row under a column of names ends in a word that ends some record too."""
        last = cells[-1] if len(cells) == self._layout.width > 1 else ""
        is_word = any(map(str.isalpha, last)) and not says_unknown(last)
        return is_word and last in self._last_cells and not self._layout.numeric[0]

    def _is_comment(self, cells: list[str]) -> bool:
        """`#ff0000` and `#101` can begin a record, but `#1.5` among numbers is one struck out."""
        layout, first = self._layout, cells[0].strip()
        if not has_hash(cells):
            return False
        if not may_be_record(cells) or len(cells) < layout.width or extent(cells) > layout.width:
            return True
        is_id = layout.names[0].casefold().endswith("id")
        if self._keep_rows or is_id:
            return False
        return layout.numeric[0] or first[1:] in layout.first_cells

    def _is_note(self, cells: list[str], *, apart: bool) -> bool:
        """Whether a row under the table is prose. In doubt it is a record, and so gets checked."""
        numeric, width = self._layout.numeric, self._layout.width
        if cells[0] and cells[0] in self._first_cells:
            return False
        name = cells[0].strip(" :").casefold()
        if name in _TOTALS or (apart and name in _STATISTICS):
            return not self._has_a_class(cells)
        if any(map(is_datum_or_amount, compress(cells, numeric))):
            return numeric[0] and ": " in cells[0]  # as in `Source: survey, 2024`
        if any(cell.strip() and says_unknown(cell) for cell in cells):
            return False
        if self._keep_rows and not apart and len(cells) >= width and not numeric[0]:
            return False
        text = " ".join(cells)
        words = re.findall(r"[^\s,;|]+", text)
        if not any(map(str.isalpha, text)) or 2 * sum(map(is_datum, words)) >= len(words):
            return False
        filled = filled_cells(cells)
        if extent(cells) == width:
            wordy = apart or len(words) > width + 1
            return wordy and any(numeric) and cells[width - 1] not in self._last_cells
        return apart or len(words) > max(filled, 2) or (filled == 1 and numeric[0])
