"""What a submission comes to: its score, its mistakes and its feedback."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from marki import limits
from marki.classroom.marking import diagnosis, feedback
from marki.classroom.marking.alignment import best_marking
from marki.classroom.marking.answers import Answers, mark_answers
from marki.classroom.marking.conventions import Settings, convention_line, other_conventions
from marki.classroom.marking.error_column import with_errors_marked
from marki.classroom.marking.habits import without_habits
from marki.classroom.marking.judging import RowKind
from marki.classroom.marking.marked_table import MarkedTable
from marki.classroom.marking.procedure import Procedure
from marki.classroom.marking.score import score
from marki.classroom.reading.accounting import with_minus_signs
from marki.classroom.reading.conclusion import read_conclusion
from marki.classroom.reading.find_table import find_table, no_rows
from marki.classroom.reading.layouts import Layout, TableReading, read_layouts
from marki.classroom.reading.student_rows import StudentRow
from marki.classroom.reading.submission import Line, Submission, read_submission
from marki.decoding import read_bytes
from marki.errors import quote
from marki.report.document import Block, Lines, render
from marki.runs.setup import Setup

_MOST_ROWS_EXPLAINED = 20
_MOST_LINES_NAMED = 5


@dataclass(frozen=True, eq=False)
class Marks:
    """The marks of the submission called `name`. As a string it is the feedback."""

    name: str
    marking: MarkedTable
    readings: list[TableReading]  # all that the table allowed, of which the marking has one
    answers: Answers
    not_marked: tuple[str, ...]
    habits: tuple[str, ...] = ()  # of notation, whose cells the marking takes as right

    @property
    def right(self) -> bool:
        """Whether the table and every answer below it are right, which alone earns a score of 1."""
        return self.marking.right and self.answers.right and not self.habits

    @cached_property
    def score(self) -> float:
        """From 0 to 1. It is only provisional if there is anything `to_judge`."""
        return self.score_if(stop_right=self.answers.stop_right)

    def score_if(self, *, stop_right: bool) -> float:
        """The score, were the answer to "Does it stop?" judged so."""
        return score(
            self.marking,
            weights_right=self.answers.weights_right,
            stop_right=stop_right,
            habits=len(self.habits),
        )

    @cached_property
    def mistakes(self) -> tuple[str, ...]:
        """The name of each mistake, once. Of several that would give a row, the likeliest."""
        marking, answers = self.marking, self.answers
        names = [*self._row_mistakes(), *self.habits]
        is_silent = answers.stops is None and not answers.not_understood
        kinds = {entry.kind for entry in marking.faults}
        fields = {entry.wrong_cell.field for entry in marking.faults if entry.wrong_cell}
        found = {
            diagnosis.WRONG_ERROR: "error" in fields,
            diagnosis.ROW_LEFT_OUT: RowKind.MISSING in kinds,
            diagnosis.EXTRA_ROW: RowKind.EXTRA in kinds,
            diagnosis.BEFORE_FOR_AFTER: marking.reading.layout.against_heading,
            diagnosis.ending_mistake(marking): marking.steps_short or not marking.done,
            diagnosis.WRONG_FINAL_WEIGHTS: answers.given.weights and not answers.weights_right,
            diagnosis.NO_FINAL_WEIGHTS: not (answers.given.weights or answers.weights_right),
            diagnosis.WRONG_ABOUT_STOPPING: answers.stops is not None and not answers.stop_right,
            diagnosis.SILENT_ON_STOPPING: is_silent and not answers.stop_right,
        }
        names += [name for name, made in found.items() if made]
        return tuple(dict.fromkeys(names))

    @property
    def summary(self) -> str:
        """For the teacher: the mistakes or the word for having none, and any answer to judge."""
        if not self.mistakes and self.to_judge:
            return " ".join(self.to_judge)
        text = "; ".join(self.mistakes) or "right"
        return " ".join([f"{text[0].upper()}{text[1:]}.", *self.to_judge])

    @cached_property
    def to_judge(self) -> list[str]:
        """Why a person must decide, in sentences. Empty if all lost marks are explained."""
        if not (words := self.answers.not_understood):
            return []
        truth = "yes" if self.marking.procedure.stops else "no"
        return [
            f"Please judge {feedback.quoted(words)}: if it means {truth} to “Does it stop?”, "
            f"the score is {feedback.percentage(self.score_if(stop_right=True))}."
        ]

    def feedback(self, *, with_options: bool = False) -> list[Block]:
        """What the student is told. `with_options` is for one who has marki's command line."""
        conventions = [
            convention_line(settings, with_options=with_options) for settings in self._conventions
        ]
        blocks = feedback.document(
            self.name, self.marking, self.answers, habits=self.habits, conventions=conventions
        )
        lines = [f"Score: {feedback.percentage(self.score)}."]
        if self.to_judge:
            lines = [f"To judge: {reason}" for reason in self.to_judge]
            lines.append(f"Provisional score: {feedback.percentage(self.score)}.")
        if self.not_marked:
            lines.append(f"Not marked: {'; '.join(self.not_marked)}.")
        return [*blocks, Lines(lines)]

    def as_json(self) -> dict[str, object]:
        """What `marki check --format json` prints."""
        return {
            "file": self.name,
            "score": self.score,
            "right": self.right,
            "mistakes": list(self.mistakes),
            "to_judge": self.to_judge,
            "not_marked": list(self.not_marked),
            "layout": feedback.layout_words(self.marking.reading.layout),
            "feedback": str(self),
        }

    def __str__(self) -> str:
        return "\n".join(render(self.feedback(with_options=True), "table"))

    def __repr__(self) -> str:
        return f"<Marks of {self.name}: {self.score:g}. {self.summary}>"

    @cached_property
    def _conventions(self) -> list[Settings]:
        return other_conventions(self.marking, self.readings[0])

    def _row_mistakes(self) -> list[str]:
        marking = self.marking
        if marking.mistakes_throughout:
            return marking.mistakes_throughout[:1]
        if self._conventions:
            return [diagnosis.OTHER_CONVENTION]
        return [
            diagnosis.likeliest_mistake(marking, entry)
            for entry in marking.wrong[:_MOST_ROWS_EXPLAINED]
        ]


def mark_file(setup: Setup, path: Path) -> Marks:
    """`mark_submission` for the file at `path`. Also raises `InputError` as `Procedure` does."""
    submission = read_submission(str(path), read_bytes(path, limits.WORKED_BYTES))
    return mark_submission(Procedure(setup), submission)


def mark_submission(
    procedure: Procedure, submission: Submission, *, must_say_if_stops: bool = False
) -> Marks:
    """Mark a submission's table, and the answers below it, against the right run.

    With `must_say_if_stops`, leaving that question unanswered costs marks. Raises `InputError` if
    there is no table, or only a blank one.
    """
    problem = procedure.problem
    title = problem.scenario.lapsed.get("title", problem.scenario.title)  # as the sheet has it
    table, above, below, other_tables = find_table(submission, title)
    read = read_layouts(submission.name, table, problem.rig)
    conclusion = read_conclusion(above, below, problem.knobs)
    readings = read.readings
    if not readings and procedure.length == 1 and conclusion.weights:
        # The question asked only for the weights after one step.
        row = StudentRow("the final weights", {"w": list(conclusion.weights)})
        readings, conclusion = [TableReading(Layout(), [row])], replace(conclusion, weights=())
    if not readings:
        raise no_rows(submission.name)
    marking, habits = without_habits(best_marking(procedure, readings), readings)
    if marking.reading.layout.accounting:
        conclusion = read_conclusion(above, list(map(with_minus_signs, below)), problem.knobs)
    not_marked = [f"the table at line {number}" for number in other_tables[:_MOST_LINES_NAMED]]
    if read.error_heading:
        if with_errors := with_errors_marked(marking, read.error_heading, has_habit=bool(habits)):
            marking = with_errors
        else:
            not_marked.append(f"the column {quote(read.error_heading)}")
    answers = mark_answers(
        marking,
        conclusion,
        bias_last=read.bias_column_last or marking.reading.layout.bias_last,
        must_say_if_stops=must_say_if_stops,
    )
    not_marked += [*read.not_marked, *answers.not_marked, *_unread(conclusion.unread)]
    return Marks(submission.name, marking, readings, answers, tuple(not_marked), habits)


def _unread(lines: list[Line]) -> list[str]:
    named = [f"line {line.number}, {quote(line.text)}" for line in lines[:_MOST_LINES_NAMED]]
    if len(lines) > _MOST_LINES_NAMED:
        named.append(f"the other lines as far as line {lines[-1].number}")
    return named
