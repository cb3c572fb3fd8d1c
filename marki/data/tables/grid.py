"""Rows of cells to a rectangular table."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np

from marki import limits
from marki.data.tables.layout import FileRow, no_rows
from marki.data.tables.table import Column, Table
from marki.data.tables.values import JOINT, is_decimal, marks_shown, ungrouped
from marki.errors import InputError
from marki.exact.numerals import count

_FEWEST_SUMMED = 4
_ROWS_AT_ONCE = 200  # so few that their cells are still in the processor's cache


def fill_table(
    source: str, names: Sequence[str], records: Iterable[FileRow], separator: str
) -> Table:
    """A table of just these records, without any column that is wholly empty.

    Raises `InputError` for too many, for one that lacks a cell or has one over, and for a number
    such as `1,234` that is in doubt.
    """
    width = len(names)
    records = islice(records, min(limits.RECORDS, limits.CELLS // width) + 1)
    lines: list[int] = []
    pieces = []
    while batch := dict(islice(records, _ROWS_AT_ONCE)):
        for line, cells in batch.items():
            if len(cells) != width and (len(cells) < width or "".join(cells[width:]).strip()):
                raise InputError(
                    f"{source}, line {line}: this row has {count(len(cells), 'cell')}, but the "
                    f"table has {count(width, 'column')}. Give it one cell for each column, and "
                    "quote any cell that holds the separator. If it is a note, start it with # and "
                    "a space."
                )
        lines += batch
        by_column = islice(zip(*batch.values(), strict=False), width)
        pieces.append([JOINT.join(map(str.strip, cells)) for cells in by_column])
    if not lines:
        raise no_rows(source)
    limits.refuse_over(limits.RECORDS, len(lines), f"records in {source} by line {lines[-1]}")
    limits.refuse_over(limits.CELLS, len(lines) * width, f"cells in {source} by line {lines[-1]}")

    texts = list(map(JOINT.join, zip(*pieces, strict=True)))
    may_have_commas = separator == ";" or any("," in text for text in texts)
    shown = marks_shown(texts, separator) if may_have_commas else set()
    doubtful = [mark for mark in ".," if not is_decimal(mark, shown, separator)]
    table = Table(source, separator, lines, shown)
    for number, (name, text) in enumerate(zip(names, texts, strict=True), 1):
        column = Column(table, len(table.columns), number, name, text)
        if text.count(JOINT) >= len(lines):
            raise InputError(f"{source} is not text: {column.title} holds a null character.")
        if any(mark in text for mark in doubtful):
            cells = column.each(partial(ungrouped, shown=shown, separator=separator))
            column = replace(column, text=JOINT.join(cells))
        if name or text.strip(JOINT):
            table.columns.append(column)
    return table


def drop_sums(table: Table) -> None:
    """Take off the table's last row, if that only adds up the columns above it."""
    parts = [(column.floats[:-1], column.floats[-1]) for column in table.columns]
    if (
        len(table.lines) > _FEWEST_SUMMED
        and all(np.isclose(above.sum(), last, rtol=1e-9) for above, last in parts)
        # In a truth table, a last row of 1s can be such a sum by chance.
        and sum(last > above.max() for above, last in parts) >= 2
    ):
        table.skipped_lines.append(table.lines.pop())
        table.columns = [
            replace(
                c, text=c.text.rpartition(JOINT)[0], with_signs=c.with_signs.rpartition(JOINT)[0]
            )
            for c in table.columns
        ]
