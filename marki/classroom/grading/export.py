"""A course system's own export, with one column filled in and every other byte as it was."""

import re
from collections import defaultdict
from collections.abc import Mapping

from marki.classroom.setting.class_list import ClassList
from marki.classroom.setting.student import Register, Student, only
from marki.errors import Choice, InputError, first_of, quote

_NUMBER = re.compile(r"\d+([.,]\d+)?")
_LINE_END = re.compile(r"\r\n?|\n")


class Export:
    """The `column` of `table` that is to take the scores. `lines` has each student's row, by stem.

    Raises `InputError` for a workbook, and with choices if a column is not certain.
    """

    def __init__(
        self,
        table: ClassList,
        students: Mapping[str, Student],
        column: str | None,
        id_column: str | None,
    ) -> None:
        if not table.separator:
            raise InputError(f"{table.source} is a workbook. Export the grades as CSV or text.")
        self.table, self._students = table, students
        register = Register(students)
        found = {c: _lines_of_students(table.cells(c), register) for c in table.columns}
        if not column:
            free = [c for c in table.columns if 2 * len(found[c]) <= len(table.cells(c))]
            raise table.question("is to take the scores", "column", free)
        self.column = table.column(column, "column")
        del found[self.column]
        self.ids = table.column(id_column, "id_column") if id_column else _id_column(table, found)
        self.lines = found.get(self.ids, {})
        if not self.lines:
            raise InputError(f"{table.source} has no student of this quiz. Check the file.")

    @property
    def full_marks(self) -> float | None:
        """What the export seems to say that the column is out of.

        Canvas says it in a row of its own, and Moodle's worksheet beside every grade.
        """
        rows, column = self.table.rows.values(), self.column
        stated = {cells[column] for cells in rows if cells[0] == "Points Possible"}
        cell = only(stated or {"".join(cells[column + 1 : column + 2]) for cells in rows}) or ""
        return _value(cell) if re.fullmatch(r"\d+[.,]\d\d", cell) else None

    def filled(self, scores: Mapping[str, float], out_of: float, existing: str | None) -> bytes:
        """The file with these students' scores, each from 0 to 1, as marks.

        `existing` says whether to "keep" or "replace" another grade that is in a cell. With None,
        such a grade raises `InputError` with those choices.
        """
        table = self.table
        cells = (cell for cells in table.rows.values() for cell in cells)
        point = "," if any(re.fullmatch(r"\d+,\d\d", cell) for cell in cells) else "."
        marks, clashes = {}, []
        for stem in filter(scores.__contains__, self.lines):
            line, mark = self.lines[stem], f"{scores[stem] * out_of:.2f}"
            old = table.rows[line][self.column]
            if re.search(r"\w", old) and _value(old) != float(mark):
                clashes.append(f"{self._students[stem].id} has {quote(old)} for {mark}")
                if existing != "replace":
                    continue
            marks[line] = mark.replace(".", point)
        if clashes and not existing:
            raise InputError(
                f"{table.source} already has other grades: {first_of(clashes, 3)}. Which count?",
                [
                    Choice("Those in the file", {"existing": "keep"}),
                    Choice("The new ones", {"existing": "replace"}),
                ],
            )
        return _with_cells(table, self.column, marks)


def _lines_of_students(cells: Mapping[int, str], register: Register) -> dict[str, int]:
    """The line of each student whom just one of these cells stands for."""
    lines = defaultdict(list)
    for line, cell in cells.items():
        lines[register.find(cell)].append(line)
    return {stem: line for stem, (line, *more) in lines.items() if stem and not more}


def _id_column(table: ClassList, found: Mapping[int, dict[str, int]]) -> int:
    """The one that finds most students, unless another finds many and puts one on another line."""
    best = max(found, key=lambda column: len(found[column]), default=0)
    rivals = [column for column in found if 2 * len(found[column]) > len(found[best])]
    if any(found[best].get(stem, line) != line for c in rivals for stem, line in found[c].items()):
        raise table.question("says whose each row is", "id_column", rivals)
    return best


def _value(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def _with_cells(table: ClassList, column: int, cells: Mapping[int, str]) -> bytes:
    """The table's file with new cells in a column, by their lines. A cell in quotes keeps them."""
    encoding = next(
        name
        for name in (table.encoding or "utf-8", "utf-16-le", "utf-16-be", "utf-32")
        if table.data.decode(name, "replace").replace("\ufeff", "") == table.text
    )
    text, separator = table.data.decode(encoding), table.separator
    starts = [0, *(end.end() for end in _LINE_END.finditer(text))]
    field = rf'(?: *"(?:[^"]|"")*+")?+[^{separator}\r\n]*+'
    row = re.compile(rf"((?:{field}[{separator}]){{0,{column}}})({field})")
    for line in sorted(cells, reverse=True):
        found = row.match(text, starts[line - 1])
        assert found  # it fits an empty line too
        before, old = found.groups()
        if lacking := column - len(re.findall(f"{field}[{separator}]", before)):
            before, old = before + old + separator * lacking, ""
        new = f'"{cells[line]}"' if '"' in old or separator in cells[line] else cells[line]
        text = text[: found.start()] + before + new + text[found.end() :]
    return text.encode(encoding)
