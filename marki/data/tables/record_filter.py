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
    is_comment,
    second_table,
)
from marki.data.tables.values import is_datum, is_datum_or_amount

_NOTE_ROWS = 1000
_PLAIN_NUMBER = re.compile(r"[-., 0-9]*[0-9]")
_TOTALS = ("total", "totals", "grand total", "sum", "mean", "average")
_STATISTICS = ("max", "min", "median", "count", "std", "sd")  # Max may also be a name


def records_among(
    source: str, rows: Iterable[FileRow], layout: TableLayout, skipped: list[int]
) -> Iterator[FileRow]:
    """The records. What looks like a note is held back, and is one only if no record follows it.

    The lines that are left out, though they have the shape of a record, are added to `skipped`.
    Raises `InputError` where records follow a blank line and words, as in a second table.
    """
    names, numeric, heading_lines, headings, first_line, *_ = layout
    width, previous = len(names), 0
    held: list[FileRow] = []
    first_cells: set[str] = set()  # how the records so far begin, but for numbers
    last_cells: set[str] = set()
    for row in rows:
        line, cells = row
        if not (cells and cells[0].strip()) and not filled_cells(cells):
            continue
        first = cells[0]
        if (
            line < first_line
            or cells in headings
            or ("#" in first and _is_struck_out(cells, layout))
        ):
            # A title with a word for all columns but one may be a header that is a name short.
            is_on_top = line == first_line - 1 and not heading_lines and not has_hash(cells)
            is_short = is_on_top and len(first.split()) == width - 1 > 1
            if (is_short or extent(cells) == width > 1) and line not in heading_lines:
                skipped.append(line)
            continue
        # Most rows begin with a number, or as another did, which spares them a closer look.
        is_number = numeric[0] and _PLAIN_NUMBER.fullmatch(first)
        if not (is_number or (first and first in first_cells)):
            apart = bool(held) or 0 < previous < line - 1
            if len(held) < _NOTE_ROWS and _is_note(cells, layout, last_cells, apart=apart):
                held.append(row)
                continue
            first_cells.add(first)
        if held:
            if 0 < previous < held[0][0] - 1:
                raise second_table(source, held[0][0])
            yield from held
            held = []
        last_cells.add(cells[:width][-1])
        previous = line
        yield row
    for line, cells in held:
        # Under a column of names, it may be a record whose inputs were never filled in.
        if (0 < previous == line - 1 and not numeric[0]) or extent(cells) == width > 1:
            skipped.append(line)


def _is_struck_out(cells: list[str], layout: TableLayout) -> bool:
    """Whether it is a comment. `#ff0000` can begin a record, but `#1.5` among numbers cannot."""
    if not has_hash(cells):
        return False
    if is_comment(cells) or not extent(cells) <= len(layout.names) <= len(cells):
        return True
    if layout.are_new or layout.names[0].casefold().endswith("id"):
        return False
    return layout.numeric[0] or cells[0].strip()[1:] in layout.first_cells


def _is_note(cells: list[str], layout: TableLayout, last_cells: set[str], *, apart: bool) -> bool:
    """Whether a row under the table is prose. In doubt it is a record, and so gets checked.

    `last_cells` are those of the records above it, and `apart` says that it does not touch them.
    """
    numeric, width = layout.numeric, len(layout.names)
    last = cells[:width][-1]
    name = cells[0].strip(" :").casefold()
    if name in _TOTALS or (apart and name in _STATISTICS):
        is_class = last in last_cells and any(map(str.isalpha, last)) and not says_unknown(last)
        return numeric[0] or not (is_class and len(cells) == width > 1)
    if any(map(is_datum_or_amount, compress(cells, numeric))):
        return numeric[0] and ": " in cells[0]  # as in `Source: survey, 2024`
    if any(cell.strip() and says_unknown(cell) for cell in cells):
        return False
    if layout.are_new and not apart and len(cells) >= width and not numeric[0]:
        return False
    text = " ".join(cells)
    words = re.findall(r"[^\s,;|]+", text)
    if not any(map(str.isalpha, text)) or 2 * sum(map(is_datum, words)) >= len(words):
        return False
    if extent(cells) == width:
        return (apart or len(words) > width + 1) and any(numeric) and last not in last_cells
    filled = filled_cells(cells)
    return apart or len(words) > max(filled, 2) or (filled == 1 and numeric[0])
