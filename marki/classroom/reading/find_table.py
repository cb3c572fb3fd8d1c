"""The worked table in a submission, which may hold prose, the question and other exercises too."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile, zip_longest
from typing import NamedTuple

from marki import limits
from marki.classroom.reading.cells import read_numbers, says_no_change
from marki.classroom.reading.conclusion import is_labelled_answer
from marki.classroom.reading.headings import FIELDS, read_heading
from marki.classroom.reading.named_values import as_table
from marki.classroom.reading.submission import Line

_WORD = re.compile(r"[^\W\d_]{3}")
_NOTE = re.compile(r"#(?!N/A|[A-Z/0]+[!?])")  # and not a spreadsheet's error, such as #REF!
_ROW_LABEL = re.compile(r"(?i)start|init|epoch|pass|step|iter|after")


class StudentTable(NamedTuple):
    """Rows under their headings, if there are any, which begin at the line numbered `first`."""

    first: int
    headings: list[str]
    rows: list[Line]
    others: list[Line]  # the lines among and below them that are neither rows nor headings
    from_prose: bool = False  # the rows were picked out of running text

    @property
    def last(self) -> int:
        """The number of its last line."""
        return self.rows[-1].number if self.rows else self.first


def section(lines: list[Line], title: str) -> list[Line]:
    """From the title to the next that differs only in its number, or all if it is not there."""

    def is_like_title(line: Line) -> bool:
        return line.text.startswith("#") and re.sub(r"\d+", "", line.text).strip("# ") == stem

    stem = re.sub(r"\d+", "", title).strip()
    for place, line in reversed(list(enumerate(lines))):
        if line.text.startswith("#") and line.text.strip("# ") == title:
            return list(takewhile(lambda later: not is_like_title(later), lines[place + 1 :]))
    return lines


def find_table(lines: list[Line]) -> StudentTable:
    """The longest table whose headings name weights, or else of all. It may be empty."""
    tables = _tables(lines) + _tables(list(_transposed(lines)))
    most = max(map(_size, tables))
    in_prose = (table._replace(from_prose=True) for table in _tables(as_table(lines)))
    tables += [table for table in in_prose if _size(table) > most]
    return max(tables, key=_rank)


def _rank(table: StudentTable) -> tuple[bool, int, int]:
    """No heading over a question's records names weights."""
    has_weights = any(_field(heading) in ("before", "w") for heading in table.headings)
    return has_weights, len(table.rows), len(table.headings)


def _size(table: StudentTable) -> int:
    return sum(bool(cell) for row in table.rows for cell in row.cells)


def _tables(lines: list[Line]) -> list[StudentTable]:
    """Tables with the same headings are one, since students begin another for each epoch."""
    table = StudentTable(0, [], [], [])
    tables: dict[tuple[object, ...], StudentTable] = {(): table}
    above: list[str] = []  # the line before, if it was headings
    is_open = True
    for line in lines:
        if _is_header(line.cells):
            above = _stacked(above, line.cells)
            table = StudentTable(line.number, above, [], [])
            table, is_open = tables.setdefault(tuple(map(read_heading, above)), table), True
            continue
        above = []
        if is_labelled_answer(line.text):
            is_open = not (table.rows or table.headings)
        is_row = is_open and _is_row(line.cells, table.headings)
        (table.rows if is_row else table.others).append(line)
    return list(tables.values())


def _field(heading: str) -> str:
    return meaning.field if (meaning := read_heading(heading)) else ""


def _is_header(cells: list[str]) -> bool:
    """It names columns and holds no number, but for the 1 that books put over the bias input."""
    names = [cell for cell in cells if cell]
    if len(cells) > limits.WORKED_COLUMNS:
        return False
    known = [field for name in names if (field := _field(name))]
    marked = [field for field in known if field in FIELDS]
    if not marked or names[0].startswith("# "):
        return False
    if numbers := [name for name in names if read_numbers(name)]:
        return len(known) > 3 and len(numbers) == 1 and bool(_field(numbers[0]))
    return len(known) > 1 or (marked[0] in ("before", "w") and not is_labelled_answer(names[0]))


def _stacked(upper: list[str], lower: list[str]) -> list[str]:
    """Two rows of headings as one: `Initial weights` over `w1` and `w2` holds for both."""
    headings, group = [], ""
    for over, under in zip_longest(upper, lower, fillvalue=""):
        group = over or (group if re.search(r"\d|^b$|^$", under) else "")
        names = (f"{group} {under}".strip(), under, over) if under else (over,)
        headings.append(next(filter(read_heading, names), under or over))
    return headings


def _is_row(cells: list[str], headings: list[str]) -> bool:
    """Whether a line under these headings is a step, and no caption, note or sentence."""
    filled = [cell for cell in cells if cell]
    if all(map(says_no_change, filled)):
        return True
    is_short = any(_field(name) in FIELDS for name in headings[len(cells) :])
    if _NOTE.match(filled[0]) or (is_short and not says_no_change(cells[-1])):
        return False
    if "=" in cells[0] and _field("".join(headings[:1])) not in FIELDS:
        return False
    working = [cell for cell, name in zip(cells, headings, strict=False) if _field(name) in FIELDS]
    values = sum(bool(read_numbers(cell)) for cell in working or filled)
    words = sum(map(_is_words, filled))
    if _is_words(filled[0]) and not _ROW_LABEL.match(filled[0]):
        return values > words and 2 * len(filled) > len(headings) > 0
    is_blank = bool(working) and not (words or "=" in "".join(filled))
    return words <= max(values - 1, 2) if values else is_blank


def _is_words(cell: str) -> bool:
    return bool(_WORD.search(cell)) and not (read_numbers(cell) or says_no_change(cell))


def _transposed(lines: list[Line]) -> Iterator[Line]:
    """The columns of each paragraph whose lines begin with a heading and go on with numbers."""
    series = [line for line in lines if _is_series(line)]
    for _, group in groupby(enumerate(series), key=lambda pair: pair[1].number - pair[0]):
        numbers, rows, _ = zip(*(line for _, line in group), strict=True)
        if len(rows) * max(map(len, rows)) <= limits.WORKED_CELLS:
            for column, cells in enumerate(zip_longest(*rows, fillvalue=""), 1):
                if any(cells):
                    yield Line(numbers[-1], list(cells), column)


def _is_series(line: Line) -> bool:
    first, *rest = filter(None, line.cells)
    is_name = not read_numbers(first) and (_field(first) or len(rest) > 2)
    return bool(is_name and rest) and not (is_labelled_answer(line.text) or _is_header(line.cells))
