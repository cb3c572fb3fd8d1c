"""What a submission comes to: its score, its mistakes and its feedback."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from marki import limits
from marki.classroom.marking import diagnosis, feedback, referral
from marki.classroom.marking.answers import Answers, mark_answers
from marki.classroom.marking.conventions import convention_line, other_conventions
from marki.classroom.marking.marked_table import MOST_NAMED, MarkedTable
from marki.classroom.marking.notation import mark_columns
from marki.classroom.marking.procedure import Procedure, Settings
from marki.classroom.marking.score import score
from marki.classroom.reading.cells import AnyNumber
from marki.classroom.reading.conclusion import read_conclusion
from marki.classroom.reading.find_table import find_table, section
from marki.classroom.reading.layouts import Layout, TableReading, read_layouts, with_minus_signs
from marki.classroom.reading.student_rows import StudentRow
from marki.classroom.reading.submission import Line, Submission, read_submission
from marki.decoding import read_bytes
from marki.errors import InputError, quote
from marki.report.document import Block, Lines, render
from marki.runs.setup import Setup

_MOST_LINES_NAMED = 5


@dataclass(frozen=True, eq=False)
class Marks:
    """The marks of the submission called `name`. As a string it is the feedback."""

    name: str
    marking: MarkedTable
    readings: list[TableReading]  # all that the table allowed, of which the marking has one
    answers: Answers
    not_marked: tuple[str, ...]
    habits: tuple[str, ...]  # of notation, whose cells the marking takes as right
    doubts_of_words: list[str]  # why lines that are no rows may change the score

    @property
    def right(self) -> bool:
        """Whether the table and every answer below it are known to be right."""
        return self.marking.right and self.answers.right and not (self.habits or self.to_judge)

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
        """The name of each mistake, once. None is taken from rows that may have been misread."""
        if self._doubts_of_rows:
            return ()
        marking, answers = self.marking, self.answers
        if not marking.mistakes_throughout and self._conventions:
            names = [diagnosis.OTHER_CONVENTION]
        else:
            names = [diagnosis.row_mistake(marking, entry) for entry in marking.faults[:MOST_NAMED]]
        is_silent = answers.stops is None and not answers.not_understood
        found = {
            diagnosis.ending_mistake(marking): marking.steps_short or not marking.done,
            diagnosis.WRONG_FINAL_WEIGHTS: answers.given.weights and not answers.weights_right,
            diagnosis.NO_FINAL_WEIGHTS: not (answers.given.weights or answers.weights_right),
            diagnosis.WRONG_ABOUT_STOPPING: answers.stops is not None and not answers.stop_right,
            diagnosis.SILENT_ON_STOPPING: is_silent and not answers.stop_right,
        }
        names += self.habits
        if not self.doubts_of_words:
            names += [name for name, made in found.items() if made]
        return tuple(dict.fromkeys(names))

    @cached_property
    def to_judge(self) -> list[str]:
        """Why a person must decide, in sentences. Empty if all lost marks are explained."""
        reasons = self._doubts_of_rows + self.doubts_of_words
        if words := self.answers.not_understood:
            truth = "yes" if self.marking.procedure.stops else "no"
            reasons.append(
                f"Please judge {feedback.quoted(words)}: if it means {truth} to “Does it stop?”, "
                f"the score is {feedback.percentage(self.score_if(stop_right=True))}."
            )
        return reasons

    @property
    def summary(self) -> str:
        """For the teacher: the mistakes and anything to judge, or the word for having neither."""
        text = "; ".join(self.mistakes)
        named = [f"{text[0].upper()}{text[1:]}."] if text else []
        return " ".join(named + self.to_judge) or "Right."

    def feedback(self, *, with_options: bool = False) -> list[Block]:
        """What the student is told. `with_options` is for one who has marki's command line."""
        conventions = [
            convention_line(settings, with_options=with_options) for settings in self._conventions
        ]
        blocks = list(
            feedback.document(
                self.name, self.marking, self.answers, habits=self.habits, conventions=conventions
            )
        )
        lines = [f"Score: {feedback.percentage(self.score)}."]
        if self.to_judge:
            lines = [f"To judge: {reason}" for reason in self.to_judge]
            lines.append(f"Provisional score: {feedback.percentage(self.score)}.")
        if self._doubts_of_rows:  # the rest would explain faults that may not be there
            blocks = [Lines([f"? {self.name} was not understood, so a teacher must mark it."])]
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

    @cached_property
    def _doubts_of_rows(self) -> list[str]:
        doubts = list(referral.doubts_of_rows(self.marking))
        return [] if doubts and self._conventions else doubts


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
    lines = section(submission.lines, title)
    table = find_table(lines)
    above = [line for line in lines if line.number < table.last]
    below = [line for line in lines if line.number > table.last]
    conclusion = read_conclusion(above, below, problem.knobs)
    readings = read_layouts(submission.name, table, problem.rig)
    if not readings and procedure.length == 1 and conclusion.weights:
        # The question asked only for the weights after one step.
        row = StudentRow("the final weights", {"w": list(conclusion.weights)})
        readings, conclusion = [TableReading(Layout(), [row])], replace(conclusion, weights=())
    if not readings:
        raise InputError(
            f"{submission.name} has no rows. Give the weights after each step, one step a line."
        )
    marking, habits, not_marked = mark_columns(procedure, readings)
    layout, rows = marking.reading
    if layout.accounting:
        conclusion = read_conclusion(above, list(map(with_minus_signs, below)), problem.knobs)
    answers = mark_answers(
        marking,
        conclusion,
        bias_last=layout.bias_column_last or layout.bias_last,
        must_say_if_stops=must_say_if_stops,
    )
    not_marked += [
        f"the words given for {field}"
        for field in rows[-1].numbers
        if any(isinstance(cell, AnyNumber) for row in rows for cell in row.numbers.get(field, ()))
    ]
    not_marked += [*answers.not_marked, *_unread(conclusion.unread)]
    doubts = list(referral.doubts_of_words(marking, answers, table.passed_over(lines), below))
    return Marks(submission.name, marking, readings, answers, tuple(not_marked), habits, doubts)


def _unread(lines: list[Line]) -> list[str]:
    named = [f"line {line.number}, {quote(line.text)}" for line in lines[:_MOST_LINES_NAMED]]
    if len(lines) > _MOST_LINES_NAMED:
        named.append(f"the other lines as far as line {lines[-1].number}")
    return named
