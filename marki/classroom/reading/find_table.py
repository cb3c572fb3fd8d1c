"""The worked table in a submission, which may hold prose, the question and other exercises too."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, takewhile, zip_longest
from typing import NamedTuple

from marki import limits
from marki.classroom.reading.cells import named_weights, read_numbers, says_no_change
from marki.classroom.reading.conclusion import is_labelled_answer
from marki.classroom.reading.headings import FIELDS, ColumnMeaning, read_heading
from marki.classroom.reading.submission import Line, Submission
from marki.errors import InputError

_WORD = re.compile(r"[^\W\d_]{3}")
_NOTE = re.compile(r"#(?!N/A|[A-Z/0]+[!?])")  # and not a spreadsheet's error, such as #REF!
_ROW_LABEL = re.compile(r"(?:start|init|epoch|pass|step|iter|after)", re.IGNORECASE)


@dataclass
class StudentTable:
    """Rows under their headings, if there are any. Those of a transposed table are its columns."""

    headings: list[str]
    rows: list[Line] = field(default_factory=list)
    lines: set[int] = field(default_factory=set)  # its places among the submission's lines
    transposed: bool = False

    @property
    def meanings(self) -> list[ColumnMeaning | None]:
        """What each heading names."""
        return [read_heading(heading) for heading in self.headings]

    @property
    def has_weights(self) -> bool:
        """Whether a heading names weights, as none does over a question's records."""
        return any(meaning and meaning.field in ("before", "w") for meaning in self.meanings)


class FoundTable(NamedTuple):
    """A submission's worked table, and the other lines above and below its last row."""

    table: StudentTable
    above: list[Line]
    below: list[Line]
    other_tables: list[int]  # the first line of each above it that has weights too


def find_table(submission: Submission, title: str) -> FoundTable:
    """The longest table that has weights, or else all the rows of numbers, with no headings.

    If the submission has a section called `title`, only that is read. Raises `InputError` if it
    has neither.
    """
    lines = _section(submission.lines, title)
    tables = [*_headed_tables(lines), *_transposed_tables(lines)]
    if worked := [table for table in tables if table.has_weights]:
        table = max(worked, key=lambda table: (len(table.rows), len(table.headings)))
    elif any(table.rows for table in tables):
        raise InputError(
            f"{submission.name} has no column of weights. Head it w, or w0, w1, w2, "
            "as `marki run --format csv` does."
        )
    elif not (table := _bare_table(lines)).rows:
        raise no_rows(submission.name)
    last = max(table.lines)
    above = [line for place, line in enumerate(lines[:last]) if place not in table.lines]
    others = [each for each in worked if each.rows and not each.lines & table.lines]
    firsts = [lines[min(each.lines)].number for each in others if min(each.lines) < last]
    return FoundTable(table, above, lines[last + 1 :], firsts)


def no_rows(name: str) -> InputError:
    """The error for a submission with no table, or a blank one."""
    return InputError(f"{name} has no rows. Give the weights after each step, one step a line.")


def _section(lines: list[Line], title: str) -> list[Line]:
    """From the title to the next that differs only in its number, as `Exercise 2` does."""

    def is_like_title(line: Line) -> bool:
        return line.text.startswith("#") and re.sub(r"\d+", "", line.text).strip("# ") == stem

    stem = re.sub(r"\d+", "", title).strip()
    for place, line in reversed(list(enumerate(lines))):
        if line.text.startswith("#") and line.text.strip("# ") == title:
            return list(takewhile(lambda later: not is_like_title(later), lines[place + 1 :]))
    return lines


def _headed_tables(lines: list[Line]) -> list[StudentTable]:
    """Tables with the same headings are one, since students begin another for each epoch."""
    tables: dict[tuple[ColumnMeaning | None, ...], StudentTable] = {}
    table, meanings = None, []
    for place, line in enumerate(lines):
        if _is_header(line.cells):
            headings = line.cells
            if table and not table.rows and place - 1 in table.lines:
                headings = _stacked(table.headings, headings)
            meanings = [read_heading(heading) for heading in headings]
            table = tables.setdefault(tuple(meanings), StudentTable(headings))
            table.lines.add(place)
        elif is_labelled_answer(line.text):
            table = None
        elif table and _is_row(line.cells, meanings) and not _states_weights(lines, place):
            table.rows.append(line)
            table.lines.add(place)
    return list(tables.values())


def _is_header(cells: list[str]) -> bool:
    """It names columns and holds no number, but for the 1 that books put over the bias input."""
    names = [cell for cell in cells if cell]
    if len(cells) > limits.WORKED_COLUMNS:
        return False
    known = [meaning for name in names if (meaning := read_heading(name))]
    marked = [meaning for meaning in known if meaning.field in FIELDS]
    if not marked or 3 * len(known) < len(names) or names[0].startswith("# "):
        return False
    numbers = [name for name in names if read_numbers(name)]
    if len(names) == 1:
        return marked[0].field in ("before", "w") and not (numbers or is_labelled_answer(names[0]))
    if numbers:
        return len(known) > 3 and len(numbers) == 1 and bool(read_heading(numbers[0]))
    return len(known) > 1 or marked[0].field == "w"


def _stacked(upper: list[str], lower: list[str]) -> list[str]:
    """Two rows of headings as one: `Initial weights` over `w1` and `w2` holds for both."""
    headings, group = [], ""
    for over, under in zip_longest(upper, lower, fillvalue=""):
        group = over or group
        names = (f"{group} {under}", under, over) if under else (over,)
        headings.append(next(filter(read_heading, names), under or over))
    return headings


def _is_row(cells: list[str], meanings: list[ColumnMeaning | None]) -> bool:
    """Whether a line under these headings is a step, and no caption, note or sentence."""
    filled = [cell for cell in cells if cell]
    if not filled or _NOTE.match(filled[0]):
        return False
    if all(map(says_no_change, filled)):
        return True
    if len(filled) == 1 and len(meanings) > 1 and _WORD.search(filled[0]):
        return False
    columns = zip(cells, meanings, strict=False)
    working = [cell for cell, meaning in columns if cell and meaning and meaning.field in FIELDS]
    values = sum(bool(read_numbers(cell)) or says_no_change(cell) for cell in working)
    if sum(map(_is_words, filled)) > max(values - 1, 2):
        return False
    if _is_words(filled[0]) and not _ROW_LABEL.match(filled[0]):
        return values > 0 and 2 * len(filled) > len(meanings) and 2 * values > len(working)
    return values > 0 or not any(_is_words(cell) or "=" in cell for cell in filled)


def _states_weights(lines: list[Line], place: int) -> bool:
    """Whether a line stands apart and reads as `w1 = 2, b = 1`, cut into cells at its commas."""
    line = lines[place]
    stands_apart = line.number > lines[place - 1].number + 1
    return stands_apart and bool(named_weights(line.cells[0])) and len(named_weights(line.text)) > 1


def _is_words(cell: str) -> bool:
    return bool(_WORD.search(cell)) and not (read_numbers(cell) or says_no_change(cell))


def _transposed_tables(lines: list[Line]) -> list[StudentTable]:
    """Runs of lines that each begin with a heading and go on with numbers, turned upright."""
    tables: dict[tuple[str, ...], StudentTable] = {}
    for has_numbers, group in groupby(enumerate(lines), key=lambda pair: _is_series(pair[1])):
        if not has_numbers:
            continue
        for block in _blocks(list(group)):
            width = max(len(line.cells) for line in block.values())
            if len(block) * width > limits.WORKED_CELLS:
                continue
            margin = min(_margin(line.cells) for line in block.values())
            turned = zip_longest(*(line.cells[margin:] for line in block.values()), fillvalue="")
            headings, *columns = map(list, turned)
            if _is_header(headings) and (len(columns) > 1 or len(headings) > 1):
                table = tables.setdefault(tuple(headings), StudentTable(headings, transposed=True))
                numbered = enumerate(columns, margin + 2)
                table.rows += [Line(number, cells) for number, cells in numbered if any(cells)]
                table.lines |= block.keys()
    return list(tables.values())


def _is_series(line: Line) -> bool:
    first, *rest = line.cells[_margin(line.cells) :]
    named = rest and read_heading(first) and not read_numbers(first)
    if not (named or _is_words(first)) or is_labelled_answer(line.text):
        return False
    if named:
        return not _is_header(line.cells)
    return len(rest) > 2 and all(rest)


def _margin(cells: list[str]) -> int:
    return next(place for place, cell in enumerate(cells) if cell)


def _blocks(run: list[tuple[int, Line]]) -> Iterator[dict[int, Line]]:
    """A heading that comes again after an empty line begins the next table."""
    block: dict[int, Line] = {}
    for place, line in run:
        if block and line.number > block[place - 1].number + 1:
            first = next(iter(block.values()))
            if read_heading(line.cells[0]) == read_heading(first.cells[0]):
                yield block
                block = {}
        block[place] = line
    yield block


def _bare_table(lines: list[Line]) -> StudentTable:
    table = StudentTable([])
    for place, line in enumerate(lines):
        if table.rows and is_labelled_answer(line.text):
            break
        last = next(cell for cell in reversed(line.cells) if cell)
        is_value = (read_numbers(last) and "=" not in last) or says_no_change(last)
        is_prose = _is_words(line.cells[0]) and not _ROW_LABEL.match(line.cells[0])
        if is_value and not is_prose and not line.text.startswith("#"):
            table.rows.append(line)
            table.lines.add(place)
    return table
