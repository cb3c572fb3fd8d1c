"""A class's students, from a table as Moodle, Canvas or a person saves it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from marki import limits
from marki.classroom.setting.student import Student, bare_id, tidy
from marki.data.tables.delimited import delimited_rows, text_lines
from marki.data.tables.formats import is_workbook
from marki.data.tables.layout import FileRow
from marki.decoding import decode, read_bytes
from marki.errors import InputError, quote, warn

# Patterns for headings, in lower case with only their letters. The ids come from the first of
# `_IDS` that the table has, and failing those from a login or an address.
_IDS = (
    "sisuserid",  # before `id`, which in Canvas's table is its own number for the student
    "id",
    "idnumber|student(id|idnumber|number|no|nr)|matriculationnumber|matrikel(nummer|nr)",
    "userid|sisid",
)
_LOGINS = ("sisloginid|loginid|login|username", "email|emailaddress")
_FULL_NAME = "name|fullname|student|studentname"
_FIRST_NAME = "firstname|givenname|forename|first|vorname"
_LAST_NAME = "lastname|surname|familyname|last|nachname"
_NOT_STUDENTS = ("points possible", "student, test", "test student")  # rows that Canvas adds
_TOTALS = ("total", "totals", "count")
_TITLE_LINES = 50
_MOST_NOTICES = 10
_NAME_CHARACTERS = 200
_ROUNDED = re.compile(r"\d([.,]\d+)?e\+\d+", re.IGNORECASE)


def read_roster(path: Path, encoding: str | None = None) -> list[Student]:
    """The students of a text table or a workbook, in its order and each once.

    `encoding` gives a text file's code page, in place of the guess. Gives an `InputWarning` for
    each row that it leaves out or mends. Raises `InputError`, naming the line, if there is no
    column of ids, a student has none, or two students share one.
    """
    source = str(path)
    rows = _from_header(source, _rows(path, encoding))
    _, header = next(rows)
    columns = _RosterColumns(header)
    found: dict[str, tuple[int, Student]] = {}
    notices = []
    for line, cells in rows:
        limits.refuse_over(limits.ROSTER_LINES, line, f"lines in {source}")
        place = f"{source}, line {line}"
        student = columns.student(cells)
        if cells == header or student.name.casefold() in _NOT_STUDENTS or not any(student):
            continue
        if columns.is_note(cells):
            notices.append(f"{place}: left out {quote(_joined(cells))}, which is no student.")
            continue
        _check_id(place, student)
        first_line, first = found.setdefault(student.id, (line, student))
        if first.name.casefold() != student.name.casefold():
            raise InputError(
                f"{place}: {quote(student.name)} has the id {quote(student.id)}, and so has "
                f"{quote(first.name)} on line {first_line}. Give each student an id of their own."
            )
        if first_line != line:
            notices.append(f"{place}: left out {quote(student.id)}, who is on line {first_line}.")
        limits.refuse_over(limits.STUDENTS, len(found), f"students in {source}")
    if not found:
        raise InputError(f"{source} has no students below its headings. Add a row for each.")
    if len(notices) > _MOST_NOTICES:
        notices[_MOST_NOTICES:] = [f"{source}: left out {len(notices):,} rows in all."]
    if borrowed := columns.borrowed_ids:
        notices.append(
            f"{source}: where the id is empty, the login or address stands for it, as with "
            f"{quote(borrowed[0])}."
        )
    warn(notices)
    return [student for _, student in found.values()]


class _RosterColumns:
    """Which of a roster's columns hold what. `borrowed_ids` gathers those that stood in for one."""

    def __init__(self, header: list[str]) -> None:
        self._headings = list(map(_heading, header))
        self._width = sum(map(bool, header))
        # Canvas's own number might be another student's id, so only a login stands in for one.
        self._ids = self._places(*_IDS, *_LOGINS)[:1] + self._places(*_LOGINS)
        self._names = self._places(_FIRST_NAME)[:1] + self._places(_LAST_NAME)[:1]
        if len(self._names) < 2:
            self._names = sorted({*self._names, *self._places(_FULL_NAME)[:1]})
        self._canvas = self._places("id") if self._places("sisuserid|sisloginid") else []
        self._moodle = self._places("identifier")
        self.borrowed_ids: list[str] = []

    def student(self, cells: list[str]) -> Student:
        """The student of a row. What the row lacks is empty."""
        ids, name = self._cells(cells, self._ids), _joined(self._cells(cells, self._names))
        own = bare_id(next(filter(None, ids), ""))
        if own and not ids[0]:
            self.borrowed_ids.append(own)
        return Student(
            id=own,
            name=name[:_NAME_CHARACTERS],
            canvas_number=bare_id(_joined(self._cells(cells, self._canvas[:1]))),
            moodle_number=re.sub(r"\D", "", _joined(self._cells(cells, self._moodle[:1]))),
        )

    def is_note(self, cells: list[str]) -> bool:
        """Whether a row is a total, or a remark in its first cell."""
        first, *others = filter(None, cells)
        if first.casefold().rstrip(":") in _TOTALS and not any(map(str.isalpha, "".join(others))):
            return True
        is_prose = first.startswith("# ") or ": " in first
        if self._ids[0] == cells.index(first):
            has_words = bool(re.search(r"[^\W\d]{2} |^\d+ [^\W\d]{2}", first))
            is_prose |= has_words and (self._width > 1 or len(first.split()) > 4)
        return is_prose and not others

    def _places(self, *patterns: str) -> list[int]:
        return [
            place
            for pattern in patterns
            for place, heading in enumerate(self._headings)
            if re.fullmatch(pattern, heading)
        ]

    @staticmethod
    def _cells(cells: list[str], places: list[int]) -> list[str]:
        return [cells[place] if place < len(cells) else "" for place in places]


def _check_id(place: str, student: Student) -> None:
    if not student.id:
        raise InputError(f"{place}: {quote(student.name)} has no id. Add one, or delete the row.")
    if _ROUNDED.fullmatch(student.id):
        raise InputError(
            f"{place}: a spreadsheet has rounded the id {quote(student.id)}. "
            "Export the roster again, or format its ids as text and type them again."
        )
    limits.refuse_over(limits.ID_CHARACTERS, len(student.id), f"characters in the id at {place}")


def _rows(path: Path, encoding: str | None) -> Iterable[FileRow]:
    """A table of names has too few numbers for the usual reader to tell its separator by.

    Here the separator is the one that sets an id's heading apart.
    """
    source, data = str(path), read_bytes(path, limits.ROSTER_BYTES)
    if is_workbook(path, data):
        from marki.data.tables.workbook import read_sheet

        return read_sheet(source, data).rows
    lines = text_lines(source, decode(source, data, encoding).text)
    splits = (
        (_header_rank([cell.strip('" ') for cell in line.split(separator)]), place, separator)
        for place, line in enumerate(lines[:_TITLE_LINES])
        for separator in ",\t;|"  # a table of one column splits alike with any, so commas lead
    )
    _, header, separator = max(splits, key=lambda split: split[0])
    lines[:header] = [""] * header  # a title may have a quote that is never closed
    return _split(source, lines, separator)


def _split(source: str, lines: list[str], separator: str) -> Iterator[FileRow]:
    width = 0
    for line, cells in delimited_rows(source, lines, separator):
        width = width or len(cells)
        # That reader tells the rows between two stray quotes by numbers, which these may lack.
        if any("\n" in cell and cell.count(separator) >= width - 1 for cell in cells):
            raise InputError(f'{source}, line {line}: a cell runs on too far. Close its quote (").')
        if not re.fullmatch(r"[-:=` ]*", "".join(cells)):  # Markdown's rule or fence
            yield line, cells


def _from_header(source: str, rows: Iterable[FileRow]) -> Iterator[FileRow]:
    """The header and the rows below it, with their cells tidied."""
    tidied = ((line, list(map(tidy, cells))) for line, cells in rows)
    top = list(islice(tidied, _TITLE_LINES))
    ranks = [_header_rank(cells) for _, cells in top]
    if not any(ranks):
        raise InputError(
            f"{source} has no column of ids. Head one of its columns `id`. "
            "`ID number`, `SIS User ID`, `Student ID`, `Username` and `Email` will do too."
        )
    yield from top[ranks.index(max(ranks)) :]
    yield from tidied


def _header_rank(cells: list[str]) -> int:
    """How many of the cells are known headings, or 0 if none heads a column of ids."""
    headings = [_heading(cell) for cell in cells if len(cell) < _NAME_CHARACTERS]
    ids = sum(bool(re.fullmatch("|".join(_IDS + _LOGINS), heading)) for heading in headings)
    names = "|".join((_FULL_NAME, _FIRST_NAME, _LAST_NAME))
    return ids + sum(bool(re.fullmatch(names, heading)) for heading in headings) if ids else 0


def _heading(cell: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", cell).casefold())


def _joined(cells: list[str]) -> str:
    return " ".join(filter(None, cells))
