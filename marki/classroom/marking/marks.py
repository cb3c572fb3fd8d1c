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

_MOST_LINES_NAMED = 10


@dataclass(frozen=True, eq=False)
class Marks:
    """The marks of the submission called `name`. As a string it is the feedback."""

    name: str
    marking: MarkedTable
    readings: list[TableReading]  # all that the table allowed, of which the marking has one
    answers: Answers
    not_marked: tuple[str, ...]
    habits: tuple[str, ...]  # of notation, whose cells the marking takes as right
    other_lines: list[Line]  # among the rows and below them

    @property
    def right(self) -> bool:
        """Whether the table and every answer below it are known to be right."""
        return self.score == 1 and not self.to_judge

    @cached_property
    def score(self) -> float:
        """From 0 to 1. It is only provisional if there is anything `to_judge`."""
        return score(
            self.marking,
            weights_right=self.answers.weights_right,
            stop_right=self.answers.stop_right,
            habits=len(self.habits),
        )

    @cached_property
    def mistakes(self) -> tuple[str, ...]:
        """The name of each mistake, once. There are none while anything is `to_judge`."""
        if self.to_judge:
            return ()
        marking, answers = self.marking, self.answers
        if not marking.mistakes_throughout and self._conventions:
            names = [diagnosis.OTHER_CONVENTION]
        else:
            names = [diagnosis.row_mistake(marking, entry) for entry in marking.faults[:MOST_NAMED]]
        found = {
            diagnosis.ending_mistake(marking): marking.steps_short or not marking.done,
            diagnosis.WRONG_FINAL_WEIGHTS: answers.given.weights and not answers.weights_right,
            diagnosis.NO_FINAL_WEIGHTS: not (answers.given.weights or answers.weights_right),
            diagnosis.WRONG_ABOUT_STOPPING: answers.stops is not None and not answers.stop_right,
            diagnosis.SILENT_ON_STOPPING: answers.stops is None and not answers.stop_right,
        }
        names += [*self.habits, *(name for name, made in found.items() if made)]
        return tuple(dict.fromkeys(names))

    @cached_property
    def to_judge(self) -> list[str]:
        """Why a person must decide, in sentences. Empty if all lost marks are explained."""
        marking, answers = self.marking, self.answers
        reasons = list(referral.doubts_of_rows(marking))
        if reasons and self._conventions:
            reasons = []
        reasons += referral.doubts_of_words(marking, answers, self.other_lines)
        if answers.stops is None and not answers.stop_right and (words := answers.given.stop_words):
            truth = "yes" if marking.procedure.stops else "no"
            granted = replace(self, answers=answers._replace(stop_right=True))
            reasons.append(
                f"Please judge {feedback.quoted(words)}: if it means {truth} to “Does it stop?”, "
                f"the score is {feedback.percentage(granted.score)}."
            )
        return reasons

    @property
    def summary(self) -> str:
        """For the teacher: what is to judge, the mistakes, or the word for having neither."""
        text = "; ".join(self.mistakes) or "right"
        return " ".join(self.to_judge) or f"{text[0].upper()}{text[1:]}."

    def feedback(self, *, with_options: bool = False) -> list[Block]:
        """What the student is told. `with_options` is for one who has marki's command line."""
        if self.to_judge:  # to explain its faults would be to guess
            held = f"? {self.name} was not wholly understood. Its score is held back for a teacher."
            blocks: list[Block] = [Lines([held, *self.to_judge])]
        else:
            others = [
                convention_line(each, with_options=with_options) for each in self._conventions
            ]
            blocks = [
                *feedback.document(self.name, self.marking, self.answers, self.habits, others)
            ]
        kind = "Provisional score" if self.to_judge else "Score"
        lines = [f"{kind}: {feedback.percentage(self.score)}."]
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
    conclusion = read_conclusion(lines, table.last, problem.knobs)
    readings = read_layouts(submission.name, table, problem.rig)
    if not readings and procedure.length == 1 and conclusion.weights:
        # The question asked only for the weights after one step.
        row = StudentRow("the final weights", {"w": list(conclusion.weights)})
        readings, conclusion = [TableReading(Layout(), [row])], conclusion._replace(weights=())
    if not readings:
        raise InputError(
            f"{submission.name} has no rows. Give the weights after each step, one step a line."
        )
    marking, habits, not_marked = mark_columns(procedure, readings)
    layout, rows = marking.reading
    if layout.accounting:
        conclusion = read_conclusion(list(map(with_minus_signs, lines)), table.last, problem.knobs)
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
    unread = [f"line {line.number}, {quote(line.text)}" for line in conclusion.unread]
    not_marked += [*answers.not_marked, *unread[:_MOST_LINES_NAMED]]
    return Marks(
        submission.name, marking, readings, answers, tuple(not_marked), habits, table.others
    )
