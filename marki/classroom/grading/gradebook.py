"""A class's grades, and how they are shown to the teacher and to each student."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from statistics import fmean, median
from typing import Any

from marki.classroom.marking.feedback import percentage
from marki.classroom.marking.marks import Marks
from marki.exact.numerals import count
from marki.report import escaping
from marki.report.data import csv_lines
from marki.report.document import Block, Grid, Heading, Lines, render
from marki.report.page import FORMATS, page

MARKED, TO_JUDGE, MISSING, UNREADABLE = "marked", "to judge", "missing", "unreadable"
OTHER_VARIANT = "someone else's variant"
STATUSES = (MARKED, TO_JUDGE, MISSING, UNREADABLE, OTHER_VARIANT)
COLUMNS = ("id", "name", "score", "status", "comment")
_COMMONEST = 10
# The teacher's comment may name another student, so a student is told these in its place.
_NO_SCORE = {
    TO_JUDGE: "marki could not settle a score for {file}, so your teacher will look at it.",
    MISSING: "No file of yours was found.",
    UNREADABLE: "No table could be read in {file}. Hand in your sheet as a workbook or a CSV file.",
    OTHER_VARIANT: "{file} seems to work another exercise than the one that you were set.",
}
_NOT_SURELY_YOURS = "No file could be shown to be yours, though there is one that may be."


@dataclass(frozen=True)
class Grade:
    """One student's row of the gradebook.

    `status` is one of `STATUSES`. `file` is the one that counted, and `result` is its marking, if
    the status is "marked". `to_judge` has the reasons for that status. `stem` names the student's
    files in the quiz.
    """

    id: str
    name: str
    stem: str
    status: str
    comment: str
    file: str | None = None
    result: Marks | None = field(default=None, repr=False, compare=False)
    to_judge: Sequence[str] = ()

    @property
    def score(self) -> float | None:
        """From 0 to 1, or None unless the status is "marked"."""
        return self.result.score if self.result else None

    @property
    def mistakes(self) -> tuple[str, ...]:
        """The names of the mistakes that they made."""
        return self.result.mistakes if self.result else ()

    def feedback(self) -> list[Block]:
        """What the student is told."""
        who = Lines([f"{self.name} ({self.id})" if self.name else self.id])
        if self.result:
            return [who, *self.result.feedback()]
        reason = _NO_SCORE[self.status].format(file=PurePosixPath(self.file or "").name)
        if self.status == MISSING and self.comment:
            reason = _NOT_SURELY_YOURS
        return [who, Lines([reason, "You have no score yet. Please ask your teacher."])]


@dataclass(frozen=True)
class Gradebook:
    """A `Grade` for each student, in the roster's order.

    `unclaimed` has the path of each file that is nobody's, with what is known of it.
    """

    title: str
    grades: list[Grade]
    unclaimed: dict[str, str]

    @property
    def mistakes(self) -> dict[str, int]:
        """How many students made each mistake, with the commonest first."""
        return dict(Counter(name for grade in self.grades for name in grade.mistakes).most_common())

    def as_json(self) -> dict[str, Any]:
        """All that it holds but the feedback, as `--format json` prints it."""
        keys = (*COLUMNS, "file", "mistakes", "to_judge")
        return {
            "title": self.title,
            "students": [{key: getattr(grade, key) for key in keys} for grade in self.grades],
            "mistakes": self.mistakes,
            "unclaimed": self.unclaimed,
        }


def report(book: Gradebook, style: str) -> Iterable[str]:
    """The gradebook's lines: as "csv", "json" or "table", or as a page in one of `FORMATS`."""
    blocks = [*_scores(book), *overview(book)]
    if style == "csv":
        return csv_lines([COLUMNS, *map(_csv_row, book.grades)])
    if style == "json":
        return [json.dumps(book.as_json(), indent=1)]
    if style in FORMATS:
        return [page(book.title, [blocks], style, flows=True).removesuffix("\n")]
    return render(blocks, style)


def overview(book: Gradebook) -> Iterator[Block]:
    """The files of nobody, the commonest mistakes, the totals, and who waits to be judged."""
    if book.unclaimed:
        yield Heading("Files of nobody")
        yield Lines([f"{file}: {comment}" for file, comment in book.unclaimed.items()])
    if mistakes := list(book.mistakes.items())[:_COMMONEST]:
        yield Heading("Commonest mistakes")
        yield Lines([f"{count(students, 'student')}: {name}" for name, students in mistakes])
    statuses = Counter(grade.status for grade in book.grades)
    totals = ", ".join(f"{statuses[status]:,} {status}" for status in STATUSES if statuses[status])
    lines = [f"{count(len(book.grades), 'student')}: {totals}."]
    if scores := [grade.score for grade in book.grades if grade.score is not None]:
        mean, middle = percentage(fmean(scores)), percentage(median(scores))
        lines.append(f"Of those marked: mean {mean}, median {middle}, {scores.count(1):,} at 100%.")
    if waiting := [grade.id for grade in book.grades if grade.to_judge]:
        lines.append(f"Waiting for you to judge: {', '.join(waiting)}.")
    yield Lines(lines)


def _csv_row(grade: Grade) -> list[str]:
    score = "" if grade.score is None else f"{grade.score:g}"
    cells = grade.id, grade.name, score, grade.status, grade.comment
    return list(map(escaping.spreadsheet, cells))


def _scores(book: Gradebook) -> Iterator[Block]:
    """The scores as a table, and below it the comments, which are too long for a column."""
    rows = [
        [grade.id, grade.name, "" if grade.score is None else percentage(grade.score), grade.status]
        for grade in book.grades
    ]
    yield Grid(COLUMNS[:-1], rows)
    if comments := [f"{grade.id}: {grade.comment}" for grade in book.grades if _stands_out(grade)]:
        yield Heading("Comments")
        yield Lines(comments)


def _stands_out(grade: Grade) -> bool:
    """Whether the comment says more than that all is right."""
    if grade.result and grade.result.right:
        return grade.comment != grade.result.summary
    return bool(grade.comment)
