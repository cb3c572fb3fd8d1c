"""Endless exercises under a course's conventions, marked cell by cell as they are worked."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from marki.classroom.marking import diagnosis, feedback, mistakes
from marki.classroom.marking.alignment import row_by_row
from marki.classroom.marking.answers import mark_answers
from marki.classroom.marking.judging import MarkedRow
from marki.classroom.marking.marked_table import MarkedTable
from marki.classroom.marking.marks import Marks
from marki.classroom.marking.procedure import Procedure, RuleStep
from marki.classroom.reading.cells import ANY_NUMBER, WrittenNumber, read_numbers, unreadable
from marki.classroom.reading.conclusion import Conclusion
from marki.classroom.reading.layouts import Layout, TableReading
from marki.classroom.reading.student_rows import StudentRow
from marki.classroom.setting import questions
from marki.classroom.setting.exercise import Difficulty
from marki.classroom.setting.random_exercises import exercises
from marki.exact.numerals import pretty
from marki.report import wording
from marki.runs.setup import Setup, set_up
from marki.scenario.scenario import Scenario

_TITLE = "Practice"  # on the panel
_WORKING = ("sum", "output")  # the columns that come before the weights
_MOST_EPOCHS = 12  # far more than any exercise takes, so that the last row gives no ending away


class PracticeRow(NamedTuple):
    """A step to work, from the student's own weights, with what has been typed for it."""

    step: RuleStep
    cells: list[str]
    wrong_column: int | None = None  # of the first wrong cell
    slip: str = ""  # what is wrong there, without the right number


class Practice:
    """One exercise, drawn with `seed`, and the student's work on it.

    Raises `InputError` if no exercise can be set under the course's conventions.
    """

    def __init__(self, course: Scenario, seed: int) -> None:
        self.asks_if_stops = not course.training.rule.fits_sums
        kind = "stop" if self.asks_if_stops else "run"
        seeded = course.with_settings({"training.seed": seed})
        self.exercise = next(exercises(seeded, 1, [kind], Difficulty()))
        settings: dict[str, object] = {"title": _TITLE}
        if self.asks_if_stops:
            settings["training.max_epochs"] = _MOST_EPOCHS
        self._procedure = Procedure(set_up(self.exercise.problem.scenario, settings))
        self._most_rows = self._procedure.setup.state.last_step
        self.columns = [*_WORKING, *wording.knob_names(self._procedure.problem)]
        self.typed: list[list[str]] = []  # each row's cells, as far as the last that has any
        self.says_stops: bool | None = None
        self._marking = self._marked([])

    def enter(self, row: int, column: int, text: str) -> None:
        """Put text in a cell, counting from 0. One that is not on offer is ignored."""
        if not (0 <= row < len(self.rows) and 0 <= column < len(self.columns)):
            return
        if row == len(self.typed):
            self.typed.append([""] * len(self.columns))
        if self.typed[row][column] != (text := text.strip()):
            self.typed[row][column], self.says_stops = text, None
        while self.typed and not any(self.typed[-1]):
            self.typed.pop()
        self._marking = self._marked(self.typed)

    def resume(self, typed: Sequence[Sequence[str]], says_stops: bool | None) -> None:
        """Take up earlier work. Raises `ValueError` if it does not fit this exercise's table."""
        rows = [[str(cell) for cell in cells] for cells in typed]
        if len(rows) > self._most_rows or any(len(row) != len(self.columns) for row in rows):
            raise ValueError("another table")
        self.typed, self._marking = rows, self._marked(rows)
        self.says_stops = None if says_stops is None else bool(says_stops)

    def keep_weights(self, row: int) -> None:
        """Fill in a row's weights as they were before its step."""
        if row == 0:
            weights = [pretty(weight) for weight in self._procedure.start]
        else:
            weights = self.typed[row - 1][len(_WORKING) :]
        for column, text in enumerate(weights, len(_WORKING)):
            self.enter(row, column, text)

    @property
    def rows(self) -> list[PracticeRow]:
        """Those begun, and the next once the last is full. Their number gives no ending away."""
        marking = self._marking
        rows = list(map(self._row, marking.entries, self.typed))
        if len(rows) < self._most_rows and (not rows or all(self.typed[-1])):
            step = self._procedure.step(marking.done, marking.last_weights)
            rows.append(PracticeRow(step, [""] * len(self.columns)))
        return rows

    @property
    def result(self) -> Marks | None:
        """The marks, once the question is answered, or a table that needs no answer is full."""
        full = len(list(takewhile(all, self.typed)))  # rows, before the first that has a gap
        if self.asks_if_stops and self.says_stops is None:
            return None
        if not self.asks_if_stops and full < self._most_rows:
            return None
        marking = self._marked(self.typed[:full])
        answers = mark_answers(
            marking, Conclusion(stops=self.says_stops), bias_last=False, must_say_if_stops=False
        )
        return Marks("Your table", marking, [marking.reading], answers, not_marked=())

    def outcome(self) -> str:
        """The `result` in a few sentences. Empty if there is none.

        An answer is judged only by what the student's own table proves, so trying both gives
        nothing away.
        """
        if (result := self.result) is None:
            return ""
        proof = result.marking.proof
        if result.right:
            return f"All right. {feedback.headline(self._procedure)}."
        mend = self._what_to_mend()
        if self.asks_if_stops and not proof:
            return f"Your table does not prove an answer yet. {mend or 'Work some more steps.'}"
        follows = not proof or proof.stops == self.says_stops
        if not (mend or follows):
            return "The table is right, but it proves the other answer. Look at its last epoch."
        text = f"Score: {feedback.percentage(result.score_if(stop_right=follows))}. {mend}"
        return text if follows else f"{text} Also, your table points to the other answer."

    def _what_to_mend(self) -> str:
        wrong = [(row.step.done, row.wrong_column) for row in self.rows]
        cells = [f"{self.columns[at]} in step {step}" for step, at in wrong if at is not None]
        if len(cells) > 1:
            return f"Mend the {len(cells)} marked cells, beginning with the {cells[0]}."
        return f"Mend the {cells[0]}." if cells else ""

    def before_step(self, row: int) -> tuple[Setup, int]:
        """A set-up, and how many steps it runs to stand as the student's table does at this row."""
        setup, step = self._procedure.setup, self.rows[row].step
        right = self.exercise.steps
        if row < len(right) and not any(each.wrong_cell for each in self._marking.entries[:row]):
            return setup, row
        return replace(setup, state=self._procedure.state(row, step.before).disturbed()), 0

    def _marked(self, typed: list[list[str]]) -> MarkedTable:
        rows = [_student_row(number, cells) for number, cells in enumerate(typed, 1)]
        return row_by_row(self._procedure, TableReading(Layout(), rows))

    def _row(self, entry: MarkedRow, cells: list[str]) -> PracticeRow:
        assert entry.step
        if (cell := entry.wrong_cell) is None:
            return PracticeRow(entry.step, cells)
        column = len(cells) - cell.from_end if cell.field == "w" else _WORKING.index(cell.field)
        name = self.columns[column] if cell.field == "w" else f"The {cell.field}"
        if cell.written and cell.written.readable:
            mistake = diagnosis.likeliest_mistake(self._marking, entry)
            hint = f"It looks like {mistake}."
            if mistake == mistakes.SKIPPED or mistake in diagnosis.SLIPS.values():
                hint = self._how_to_work(entry.step, column, skipped=mistake == mistakes.SKIPPED)
            slip = f"{name} is wrong. {hint}"
        elif cell.written and cell.written.lacks_value:
            slip = f"{name} has no worked-out value. Write the number that it comes to."
        else:
            slip = f"{name} is not a number. Write one such as −2, 0.5 or 1/3."
        return PracticeRow(entry.step, cells, column, slip)

    def _how_to_work(self, step: RuleStep, column: int, *, skipped: bool) -> str:
        """How to get a cell, short of its value, for a slip that no usual mistake explains."""
        training, name = self._procedure.training, self.columns[column]
        if name == "sum":
            weights, inputs = wording.vector(step.before), wording.vector(step.working["x"])
            return f"Multiply each weight in {weights} by its input in {inputs}, and add them up."
        if name == "output":
            return questions.output_rule(self._procedure.unit)
        if not step.moves:
            return "This step calls for no change, so the weights stay as they were."
        if skipped and self.asks_if_stops:
            return "The output differs from the target, so this step needs a correction."
        before = pretty(step.before[column - len(_WORKING)])
        if training.batch:
            return f"It was {before}. Add up the changes of the whole epoch."
        change = training.rule.formula.replace("x", name.replace("w", "x"))
        return f"It was {before} before this step. Add {change}, with η = {pretty(training.rate)}."


def _student_row(number: int, cells: list[str]) -> StudentRow:
    total, output, *weights = map(_number, cells)
    return StudentRow(f"row {number}", {"sum": [total], "output": [output], "w": list(weights)})


def _number(text: str) -> WrittenNumber:
    if not text:
        return ANY_NUMBER  # it may yet be anything
    numbers = read_numbers(text, 1)
    return numbers[0] if len(numbers) == 1 else unreadable(text)
