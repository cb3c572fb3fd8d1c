"""A table with a row for each student, as a roster is, and a course system's export."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

from marki import limits
from marki.classroom.setting.student import bare_id, tidy
from marki.data.tables.delimited import delimited_rows, text_lines
from marki.data.tables.formats import is_workbook
from marki.data.tables.layout import FileRow
from marki.decoding import decode, read_bytes
from marki.errors import Choice, InputError, cut_short, quote

# Patterns for headings, in lower case with only their letters. Any other heading is asked about.
SCHOOL_ID = "sisuserid"  # Canvas has it beside `id`, which is its own number for the student
IDS = (
    "id|idnumber|student(id|idnumber|number|no|nr)|matriculationnumber|matrikel(nummer|nr)"
    "|userid|sisid"
)
LOGINS = ("sisloginid|loginid|login|username", "email|emailaddress")
_TITLE_LINES = 50
_HEADER_CHARACTERS = 2000  # that are enough to tell the separator by


class ClassList:
    """A workbook or a text table. Columns count from 0.

    `rows` has the tidied cells below the `header`, by their first line, with none shorter than it.
    A workbook has no `separator` or `text`. `encoding` is a code page that was given or guessed.
    """

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        """Raises `InputError` if the file cannot be read, or has nothing below its headings."""
        self.source, self.data = str(path), read_bytes(path, limits.ROSTER_BYTES)
        self.separator = self.text = ""
        if is_workbook(path, self.data):
            from marki.data.tables.workbook import read_sheet

            found: Iterable[FileRow] = read_sheet(self.source, self.data).rows
        else:
            self.text, guess = decode(self.source, self.data, encoding)
            self.encoding = encoding or guess
            found = self._split()
        rows = {}
        for line, cells in found:
            limits.refuse_over(limits.ROSTER_LINES, line, f"lines in {path}")
            if not re.fullmatch(r"[-:=`\s]*", "".join(cells)):  # Markdown's rule or fence
                rows[line] = list(map(tidy, cells))
        top = max(list(rows)[:_TITLE_LINES], key=lambda line: _rank(rows[line]), default=0)
        self.header = rows.get(top, [])
        self.rows = {
            line: cells + [""] * (len(self.header) - len(cells))
            for line, cells in rows.items()
            if line > top and cells != self.header
        }
        if not self.rows:
            raise InputError(f"{path} has no students below its headings. Add a row for each.")
        self.columns = range(len(self.header))

    def cells(self, column: int) -> dict[int, str]:
        """The cells of a column that are not empty, by their lines, each as a bare id."""
        return {line: bare_id(cells[column]) for line, cells in self.rows.items() if cells[column]}

    def headed(self, *patterns: str) -> list[int]:
        """The columns whose headings fit the first of these patterns, and then the next."""
        return _headed(self.header, patterns)

    def column(self, name: str, key: str) -> int:
        """The column with this heading or number. A remark in brackets may be left off a heading.

        Raises `InputError`, with choices for the setting `key`, unless there is exactly one.
        """
        pattern = re.compile(rf"{re.escape(tidy(name))}( ?[(\[<].*)?", re.IGNORECASE)
        found = (
            [c for c in self.columns if self.header[c] == name]
            or [c for c in self.columns if pattern.fullmatch(self.header[c])]
            or [c for c in self.columns if str(c + 1) == name]
        )
        if len(found) != 1:
            raise self.question(f"do you mean by {quote(name)}", key, found or self.columns)
        return found[0]

    def question(self, purpose: str, key: str, columns: Iterable[int]) -> InputError:
        """The error that asks which of these columns serves a purpose."""
        choices = [self.choice(key, column) for column in columns]
        return InputError(f"Which column of {self.source} {purpose}?", choices)

    def choice(self, key: str, *columns: int) -> Choice:
        """Columns as one answer: by their headings, or by number where those would not do."""
        headings = [self.header[column] for column in columns]
        names = [
            name if self.header.count(name) == 1 and re.fullmatch(r"\w[^,]*", name) else str(c + 1)
            for c, name in zip(columns, headings, strict=True)
        ]
        middle = list(self.rows.values())[len(self.rows) // 2]  # the ends may be no students
        shown = cut_short(" ".join(middle[c] for c in columns), 30)
        return Choice(f"{' and '.join(headings)}: {shown or 'empty'}", {key: ",".join(names)})

    def _split(self) -> Iterable[FileRow]:
        """Names have too few numbers to tell the separator by, so the headings tell it."""
        lines = text_lines(self.source, self.text)
        splits = (
            (next(csv.reader([line[:_HEADER_CHARACTERS]], delimiter=separator)), top, separator)
            for top, line in enumerate(lines[:_TITLE_LINES])
            for separator in ",\t;|"  # a table of one column splits alike with any, so commas lead
        )
        header, top, self.separator = max(splits, key=lambda split: _rank(split[0]))
        lines[:top] = [""] * top  # a title may have a quote that is never closed
        separators = len(header) - 1
        for line, cells in delimited_rows(self.source, lines, self.separator):
            # That reader tells the rows between two stray quotes by numbers, which these may lack.
            if any("\n" in cell and cell.count(self.separator) >= separators for cell in cells):
                raise InputError(
                    f'{self.source}, line {line}: a cell runs on too far. Close its quote (").'
                )
            yield line, cells


def _rank(cells: Sequence[str]) -> tuple[bool, int]:
    """The header is the fullest row that has a heading for ids, or else the fullest of all."""
    return bool(_headed(cells, (SCHOOL_ID, IDS, *LOGINS))), len(cells) - cells.count("")


def _headed(cells: Sequence[str], patterns: Sequence[str]) -> list[int]:
    words = [re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", cell).casefold()) for cell in cells]
    return [
        column
        for pattern in patterns
        for column, word in enumerate(words)
        if re.fullmatch(pattern, word)
    ]
