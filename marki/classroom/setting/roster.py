"""A class's students, from a list as a course system or a person saves it."""

import re
from collections.abc import Mapping
from itertools import pairwise

from marki import limits
from marki.classroom.setting.class_list import IDS, LOGINS, SCHOOL_ID, ClassList
from marki.classroom.setting.student import Register, Student, bare_id
from marki.errors import Choice, InputError, InputWarning, quote, warn

_FULL_NAME = "name|fullname|student|studentname"
_FIRST_NAME = "firstname|givenname|forename|first|vorname"
_LAST_NAME = "lastname|surname|familyname|last|nachname"
_CANVAS_ROWS = ("points possible", "student, test", "test student")
_NO_NAMES = "none"
_TOTAL = re.compile(r"(totals?|count)[\W\d]*", re.IGNORECASE)
_REMARK = re.compile(r"# |.*: ")
_WORDS = re.compile(r".*[^\W\d]{2} |\d+ [^\W\d]{2}")
_ROUNDED = re.compile(r"\d([.,]\d+)?e\+\d+", re.IGNORECASE)
# Most cells of a column fit one of these, and differ, if it may hold such things.
_LONG_NUMBER, _NAME, _ALIAS = r"\d{5,}", r"[^\d@]+", r"\S{1,100}|\D{1,30}\d{1,20}"
_MOST_ALIASES = 6
_MOST_NOTICES = 10
_NAME_CHARACTERS = 200


def read_roster(
    table: ClassList,
    enrolled: Mapping[str, Student],
    id_column: str | None = None,
    name_column: str | None = None,
) -> list[Student]:
    """The students of a list, some of whom may be `enrolled` in the quiz already.

    A column is given by its heading or number, and those of a name have commas between them. Gives
    an `InputWarning` that names the columns, and one for each row that it leaves out or mends.
    Raises `InputError`: with choices if a column is not certain, and naming the line if a student
    has no id or two share one.
    """
    source = table.source
    ids = table.column(id_column, "id_column") if id_column else _id_column(table, enrolled)
    if re.search(r"@|\d{3}", table.header[ids]):
        raise InputError(f"{source} has no headings. Add a first row, such as `id,name`.")
    names = _name_columns(table, ids, name_column)
    others = [c for c in _columns_of(_ALIAS, table) if c not in (ids, *names)][:_MOST_ALIASES]
    # Canvas's own number might be another student's id, so only a login stands in for one.
    stand_ins = [ids, *table.headed(*LOGINS)]
    found: dict[str, tuple[int, Student]] = {}
    notices = []
    for line, cells in table.rows.items():
        place = f"{source}, line {line}"
        own = bare_id(next((cells[c] for c in stand_ins if cells[c]), ""))
        name = " ".join(cells[c] for c in names if cells[c])[:_NAME_CHARACTERS]
        if name.casefold() in _CANVAS_ROWS or not (own or name):
            continue
        if note := _note(cells, own):
            notices.append(f"{place}: left out {quote(note)}, which is no student.")
            continue
        student = Student(own, name, [bare_id(cells[c]) for c in others if cells[c]])
        _check_id(place, student)
        first_line, first = found.setdefault(own, (line, student))
        if first.name.casefold() != name.casefold():
            raise InputError(
                f"{place}: {quote(name)} has the id {quote(own)}, and so has "
                f"{quote(first.name)} on line {first_line}. Give each student an id of their own."
            )
        if first_line != line:
            notices.append(f"{place}: left out {quote(own)}, who is on line {first_line}.")
        elif not cells[ids]:
            notices.append(f"{place}: the id is empty, so {quote(own)} stands for it.")
        limits.refuse_over(limits.STUDENTS, len(found), f"students in {source}")
    if not found:
        raise InputError(f"{source} has no students below its headings. Add a row for each.")
    if len(notices) > _MOST_NOTICES:
        notices[_MOST_NOTICES:] = [f"{source}: {len(notices):,} rows were left out or mended."]
    named = " and ".join(quote(table.header[c]) for c in names) or "no column"
    reading = f"{source}: the ids are from {quote(table.header[ids])}, and the names from {named}."
    warn([InputWarning(notice) for notice in (reading, *notices)])
    return [student for _, student in found.values()]


def _id_column(table: ClassList, enrolled: Mapping[str, Student]) -> int:
    """The one that has the quiz's ids, or else the only one that the headings leave."""
    register = Register(enrolled)
    known = [
        column
        for column in table.columns
        if 2 * len(set(map(register.with_id, table.cells(column).values())) - {None})
        > len(enrolled)
    ]
    headed = table.headed(SCHOOL_ID) or table.headed(IDS)
    likely = headed or table.headed(*LOGINS)[:1]
    if len(known) == 1:
        return known[0]
    names = _headed_names(table)
    # A login is no id if the school's numbers stand beside it, and in a language that we do not
    # know, `ID` may head anything.
    has_rival = not headed and _columns_of(_LONG_NUMBER, table) not in ([], likely)
    is_foreign = not names and set(_columns_of(_NAME, table)) - set(likely)
    if len(likely) != 1 or has_rival or is_foreign:
        columns = sorted({*likely, *_columns_of(_ALIAS, table)} - {*names}) or table.columns
        raise table.question("has the students' ids", "id_column", columns)
    return likely[0]


def _name_columns(table: ClassList, ids: int, given: str | None) -> list[int]:
    if given:
        parts = [given] if given in table.header else given.split(",")
        return [table.column(part, "name_column") for part in parts if part != _NO_NAMES]
    possible = [c for c in _columns_of(_NAME, table) if c not in (ids, *table.headed(*LOGINS))]
    if (headed := _headed_names(table)) or not possible:
        return headed
    joined = [*zip(possible), *pairwise(possible)]
    choices = [table.choice("name_column", *columns) for columns in joined]
    choices.append(Choice("Leave the names out", {"name_column": _NO_NAMES}))
    raise InputError(f"Which columns of {table.source} have the students' names?", choices)


def _headed_names(table: ClassList) -> list[int]:
    parts = table.headed(_FIRST_NAME)[:1] + table.headed(_LAST_NAME)[:1]
    return parts if len(parts) == 2 else sorted(parts + table.headed(_FULL_NAME)[:1])


def _columns_of(pattern: str, table: ClassList) -> list[int]:
    """The columns in which most of the filled cells fit a pattern, and differ from each other."""

    def fits(cells: list[str]) -> bool:
        return 2 * len({cell for cell in cells if re.fullmatch(pattern, cell)}) > len(cells)

    return [column for column in table.columns if fits(list(table.cells(column).values()))]


def _note(cells: list[str], own: str) -> str | None:
    """The text of a row that is a total, or a remark in one cell. `own` would be its id."""
    first, *others = filter(None, cells)
    text = " ".join([first, *others])
    is_prose = _WORDS.match(own) and (len(cells) > 1 or own.count(" ") > 3)
    is_note = _TOTAL.fullmatch(text) or (not others and (is_prose or _REMARK.match(text)))
    return text if is_note else None


def _check_id(place: str, student: Student) -> None:
    if not student.id:
        raise InputError(f"{place}: {quote(student.name)} has no id. Add one, or delete the row.")
    if _ROUNDED.fullmatch(student.id):
        raise InputError(
            f"{place}: a spreadsheet has rounded the id {quote(student.id)}. "
            "Export the roster again, or format its ids as text and type them again."
        )
    limits.refuse_over(limits.ID_CHARACTERS, len(student.id), f"characters in the id at {place}")
