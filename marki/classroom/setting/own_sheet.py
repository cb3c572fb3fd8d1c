"""A student's own sheet to fill in: a workbook, a web page, Markdown or LaTeX."""

from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from io import BytesIO
from string import Template
from typing import Any, NamedTuple
from unicodedata import normalize

from marki.classroom.reading.conclusion import DOES_IT_STOP, FINAL_WEIGHTS
from marki.classroom.setting import one_sheet
from marki.classroom.setting.exercises import Exercise
from marki.classroom.setting.roster import Student
from marki.report import escaping, wording
from marki.report.document import Block, Grid, Lines
from marki.report.page import page

ID_LABEL = "Student id"
_HINT = "Write one row for each step, with the weights after it."
_SPARE_HINT = "You may not need every row."
_NO_FORMULAS = (
    "Formulas are not worked out here, so end each cell with its value, as in 2·3 − 1 = 5."
)
_LEAST_ROWS = 20  # an epoch more than the usual longest run, for a student who slips
_INK, _RULE, _TO_FILL = "#1F3A4D", "#B8C4CC", "#FFFBEB"
_LINE_CHARACTERS = 110  # that surely fit across the workbook's table


class Sheet(NamedTuple):
    """All that a student is shown. Nothing in it depends on the answer."""

    title: str
    owner: list[tuple[str, str]]  # labels and their values
    rules: list[str]
    records: Grid
    task: str
    hint: str
    columns: list[list[str]]  # the blank table's headings, in groups that belong together
    rows: int
    questions: list[str]

    @classmethod
    def of(cls, title: str, student: Student, exercise: Exercise) -> "Sheet":
        """The sheet that sets this student this exercise."""
        # With plain digits, as a spreadsheet's own CSV format turns subscripts into `?`.
        weights = [normalize("NFKC", name) for name in wording.knob_names(exercise.run.problem)]
        owner = [(ID_LABEL, student.id), ("Name", student.name)]
        is_open_ended = exercise.kind != "step" and exercise.run.log.judges
        hint = f"{_HINT} {_SPARE_HINT}" if is_open_ended else _HINT
        return cls(
            title=escaping.terminal(title),
            owner=owner if student.name else owner[:1],
            rules=one_sheet.rules(exercise),
            records=one_sheet.records_grid(exercise),
            task=one_sheet.task(exercise),
            hint=f"{hint} {_NO_FORMULAS}",
            columns=[
                ["epoch", "record"],
                [*(name.replace("w", "x") for name in weights), "t"],
                ["sum", "output"],
                [f"Δ{name}" for name in weights],
                [f"{name} after" for name in weights],
            ],
            rows=max(exercise.blank_rows, _LEAST_ROWS) if is_open_ended else exercise.blank_rows,
            questions=[FINAL_WEIGHTS, DOES_IT_STOP] if exercise.kind == "stop" else [FINAL_WEIGHTS],
        )

    @property
    def headings(self) -> list[str]:
        """The blank table's headings, from left to right."""
        return [heading for group in self.columns for heading in group]


def printed(sheet: Sheet, exercise: Exercise, style: str) -> str:
    """The sheet as Markdown or LaTeX, where a vector takes one column so that the table fits."""
    _heading, *question, table = one_sheet.question(exercise._replace(blank_rows=sheet.rows))
    blocks: list[Block] = [Lines([f"{label}: {value}" for label, value in sheet.owner])]
    blocks += [Lines(sheet.rules), *question, Lines([sheet.hint]), table]
    blocks += [Lines([text]) for text in sheet.questions]
    return page(sheet.title, [blocks], style)


def web_page(sheet: Sheet, file_stem: str) -> str:
    """The sheet as a page whose button saves it, filled in, as the CSV file `file_stem`.csv."""

    def row(tag: str, cells: Iterable[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{cell}</{tag}>' for cell in cells)}</tr>"

    def field(label: str) -> str:
        return f'<input aria-label="{escaping.html(label)}" autocapitalize="off">'

    def labelled(pairs: Iterable[tuple[str, str]]) -> str:
        return "\n".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in pairs)

    def blank_rows() -> Iterator[str]:
        for number in range(1, sheet.rows + 1):
            yield row("td", (field(f"Row {number}, {heading}") for heading in sheet.headings))

    template = files("marki.classroom.setting").joinpath("own_sheet.html").read_text("utf-8")
    records = [row("th", sheet.records.header), *(row("td", each) for each in sheet.records.rows)]
    return Template(template).substitute(
        title=escaping.html(sheet.title),
        file=escaping.html(f"{file_stem}.csv"),
        owner=labelled((label, escaping.html(value)) for label, value in sheet.owner),
        rules="\n".join(f"<p>{escaping.html(line)}</p>" for line in sheet.rules),
        records="\n".join(records),
        task=escaping.html(sheet.task),
        hint=sheet.hint,
        groups="".join(f'<colgroup span="{len(group)}"></colgroup>' for group in sheet.columns),
        table="\n".join([row("th", sheet.headings), *blank_rows()]),
        questions=labelled((text, field(text)) for text in sheet.questions),
    )


def workbook(sheet: Sheet) -> bytes:
    """The sheet as an .xlsx file that prints on one page."""
    from xlsxwriter import Workbook

    file = BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        grid = _Worksheet(book, width=len(sheet.headings))
        grid.prose(sheet.title, height=34, font_size=18, bold=True, font_color=_INK)
        for label, value in sheet.owner:
            grid.labelled(label, value, bold=True)
        grid.skip()
        for line in sheet.rules:
            grid.prose(line)
        grid.skip()
        grid.table([sheet.records.header], sheet.records.rows)
        grid.skip()
        grid.prose(sheet.task, bold=True)
        grid.prose(sheet.hint, italic=True, font_color="#55636E")
        grid.select_below()
        grid.table(sheet.columns, [[""] * len(sheet.headings)] * sheet.rows, bg_color=_TO_FILL)
        grid.skip()
        for text in sheet.questions:
            grid.labelled(text, "", span=4, bg_color=_TO_FILL, border=1, border_color=_RULE)
    return file.getvalue()


class _Worksheet:
    """Writes a worksheet from the top down.

    Every cell is text, or else a spreadsheet would turn 1/2 into a date and drop an id's zeros.
    """

    def __init__(self, book: Any, width: int) -> None:
        self._book, self._width, self._row = book, width, 0
        self._sheet = sheet = book.add_worksheet("Exercise")
        sheet.set_column(0, width - 1, 8.5)
        sheet.hide_gridlines(2)
        sheet.ignore_errors({"number_stored_as_text": "A1:Z200"})
        sheet.set_paper(9)  # A4
        sheet.fit_to_pages(1, 1)

    def skip(self) -> None:
        """Leave a row empty."""
        self._row += 1

    def select_below(self) -> None:
        """Have the workbook open with its cursor under the headings that come next."""
        self._sheet.set_selection(self._row + 1, 0, self._row + 1, 0)

    def prose(self, text: str, height: int = 17, **look: Any) -> None:
        """A line across the whole width."""
        self._merged(0, self._width, text, text_wrap=True, **look)
        self._end_row(height * (1 + len(text) // _LINE_CHARACTERS))

    def labelled(self, label: str, value: str, span: int | None = None, **look: Any) -> None:
        """A label, and beside it a value over `span` columns, or else over all the rest."""
        self._merged(0, 2, label, font_color=_INK)
        self._merged(2, span or self._width - 2, value, **look)
        self._end_row(20)

    def table(
        self, groups: Sequence[Sequence[str]], rows: Iterable[Sequence[str]], **look: Any
    ) -> None:
        """A ruled table, with a darker rule before each group of headings."""
        ruled = {"align": "center", "border": 1, "border_color": _RULE}
        heading = self._format(**ruled, bold=True, font_color="white", bg_color=_INK)
        inner, first = self._format(**ruled, **look), self._format(**ruled, **look)
        first.set_left_color(_INK)
        formats = [inner if place else first for group in groups for place in range(len(group))]
        for column, text in enumerate(text for group in groups for text in group):
            self._sheet.write_string(self._row, column, text, heading)
        self._end_row(22)
        for cells in rows:
            for column, (text, form) in enumerate(zip(cells, formats, strict=True)):
                self._write(column, text, form)
            self._end_row(19)

    def _merged(self, column: int, span: int, text: str, **look: Any) -> None:
        form = self._format(align="left", **look)
        self._sheet.merge_range(self._row, column, self._row, column + span - 1, "", form)
        self._write(column, text, form)

    def _write(self, column: int, text: str, form: Any) -> None:
        write = self._sheet.write_string if text else self._sheet.write_blank
        write(self._row, column, text, form)

    def _format(self, **look: Any) -> Any:
        return self._book.add_format({"num_format": "@", "valign": "vcenter", **look})

    def _end_row(self, height: int) -> None:
        self._sheet.set_row(self._row, height)
        self._row += 1
