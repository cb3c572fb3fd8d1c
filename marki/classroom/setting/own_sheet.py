"""A student's own sheet to fill in: what it holds, and that as a web page, Markdown or LaTeX."""

from collections.abc import Iterable, Iterator
from importlib.resources import files
from string import Template
from typing import NamedTuple
from unicodedata import normalize

from marki.classroom.reading.conclusion import DOES_IT_STOP, FINAL_WEIGHTS
from marki.classroom.setting import questions
from marki.classroom.setting.exercise import Exercise
from marki.classroom.setting.student import Student
from marki.report import escaping, wording
from marki.report.document import Block, Grid, Lines
from marki.report.page import page

_HINT = "Write one row for each step, with the weights after it."
_SPARE_HINT = "You may not need every row."
_NO_FORMULAS = (
    "Formulas are not worked out here, so end each cell with its value, as in 2·3 − 1 = 5."
)
_LEAST_ROWS = 20  # an epoch more than the usual longest run, for a student who slips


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
        weights = [normalize("NFKC", name) for name in wording.knob_names(exercise.problem)]
        owner = [("Student id", student.id), ("Name", student.name)]
        is_open_ended = exercise.kind != "step" and exercise.run.log.judges
        hint = f"{_HINT} {_SPARE_HINT}" if is_open_ended else _HINT
        return cls(
            title=escaping.terminal(title),
            owner=owner if student.name else owner[:1],
            rules=questions.rules(exercise),
            records=questions.records_grid(exercise),
            task=questions.task(exercise),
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
    blocks: list[Block] = [Lines([f"{label}: {value}" for label, value in sheet.owner])]
    blocks += [Lines(sheet.rules), Lines([sheet.task]), sheet.records, Lines([sheet.hint])]
    blocks.append(questions.blank_table(exercise, sheet.rows))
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
