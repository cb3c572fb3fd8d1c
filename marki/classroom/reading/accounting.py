"""A spreadsheet's accounting format, which writes −1 as `(1)`, and may write 0 as `-`.

A student may as well put brackets round a plain number. So a table that has such cells is read both
ways, and marking keeps the reading with the fewest faults.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from marki.classroom.reading.find_table import StudentTable
from marki.classroom.reading.submission import Line

_BRACKETED = re.compile(r"\( ?(\d[\d.,/]*) ?\)")
_MINUS = re.compile(r"[-−–] ?[\d.]")


def as_accounts(table: StudentTable) -> Iterator[StudentTable]:
    """The table with minus signs for its brackets, and that again with zeros for its dashes.

    A column that has a minus sign of its own is left as it is. Gives nothing if no cell changes.
    """
    cells = (pair for row in table.rows for pair in enumerate(row.cells))
    signed = {place for place, cell in cells if _MINUS.search(cell)}
    rows = [with_minus_signs(row, but=signed) for row in table.rows]
    if rows != table.rows:
        yield replace(table, rows=rows)
        zeroed = [Line(number, ["0" if c == "-" else c for c in cells]) for number, cells in rows]
        if zeroed != rows:
            yield replace(table, rows=zeroed)


def with_minus_signs(line: Line, but: Collection[int] = ()) -> Line:
    """The line with each cell such as `(1)` made `-1`, `but` for those in these places."""
    cells = list(line.cells)
    for place, cell in enumerate(cells):
        if place not in but and (number := _BRACKETED.fullmatch(cell)):
            cells[place] = f"-{number[1]}"
    return Line(line.number, cells)
