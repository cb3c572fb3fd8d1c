"""An exercise under a course's conventions, marked cell by cell as it is worked."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from marki.classroom.marking import feedback, mistakes
from marki.classroom.marking.alignment import row_by_row
from marki.classroom.marking.judging import MarkedRow
from marki.classroom.marking.marked_table import MarkedTable
from marki.classroom.marking.procedure import Procedure, RuleStep
from marki.classroom.marking.score import score
from marki.classroom.reading.cells import AnyNumber, WrittenNumber, read_numbers
from marki.classroom.reading.layouts import Reading
from marki.classroom.reading.student_rows import StudentRow
from marki.classroom.setting import questions
from marki.classroom.setting.exercise import Exercise
from marki.exact.numerals import pretty
from marki.report import wording
from marki.runs.setup import Setup, set_up

_TITLE = "Practice"  # on the panel
_WORKING = ("sum", "output")  # the columns that come before the weights
_MOST_EPOCHS = 12  # far more than any exercise takes, so that the last row gives no ending away


class PracticeRow(NamedTuple):
    """A step to work, from the student's own weights, with what has been typed for it."""

    step: RuleStep
    cells: list[str]
    right_cells: int  # before the first that is wrong or empty, after which none is judged
    slip: str = ""  # what is wrong with that one, as the rest of a sentence that names it

    @property
    def is_right(self) -> bool:
        """Whether every cell is filled in, and right."""
        return self.right_cells == len(self.cells)

    @property
    def is_wrong(self) -> bool:
        """Whether the first cell that is not right has something in it."""
        return not self.is_right and bool(self.cells[self.right_cells])

    @property
    def open_weights(self) -> list[int]:
        """The columns of the weights that are empty, or are marked wrong, or follow such a one."""
        has_wrong_weight = self.is_wrong and self.right_cells >= len(_WORKING)
        return [
            column
            for column in range(len(_WORKING), len(self.cells))
            if not self.cells[column] or (has_wrong_weight and column >= self.right_cells)
        ]


class Practice:
    """An exercise, and the student's work on it. Rows and columns count from 0."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise, self.asks_if_stops = exercise, exercise.kind == "stop"
        settings: dict[str, object] = {"title": _TITLE}
        if self.asks_if_stops:
            settings["training.max_epochs"] = _MOST_EPOCHS
        self._procedure = Procedure(set_up(exercise.problem.scenario, settings))
        self._most_rows = self._procedure.setup.state.last_step
        self.columns = [*_WORKING, *wording.knob_names(self._procedure.problem)]
        self.resume([], None)

    def resume(self, typed: Sequence[Sequence[str]], says_stops: bool | None) -> None:
        """Mark this work, in place of any other. Raises `ValueError` if it is of another table."""
        rows = [[str(cell).strip() for cell in cells] for cells in typed]
        if len(rows) > self._most_rows or any(len(row) != len(self.columns) for row in rows):
            raise ValueError("another table")
        while rows and not any(rows[-1]):
            rows.pop()
        self.typed, self.says_stops = rows, says_stops
        self._finished = self._marked(list(takewhile(all, rows)))  # as far as the first gap
        if len(rows) < self._most_rows and all(all(cells) for cells in rows[-1:]):
            rows = [*rows, [""] * len(self.columns)]
        marking = self._marked(rows)
        pairs = zip(marking.entries, rows, strict=True)
        self._rows = [self._row(marking, entry, cells) for entry, cells in pairs]

    def enter(self, row: int, texts: dict[int, str]) -> None:
        """Put texts in a row, by column. A change withdraws the answer. Solved work stays as is."""
        typed = [list(each.cells) for each in self._rows]
        for column, text in texts.items():
            typed[row][column] = text.strip()
        if typed[row] != self._rows[row].cells and not self.solved:
            self.resume(typed, None)

    def keep_weights(self, row: int) -> None:
        """Fill in a row's `open_weights` as they were before its step."""
        start = [*_WORKING, *map(pretty, self._procedure.start)]
        above = self.typed[row - 1] if row else start
        self.enter(row, {column: above[column] for column in self.rows[row].open_weights})

    @property
    def rows(self) -> list[PracticeRow]:
        """Those begun, and a spare one once the last is full, so that no ending is given away.

        Solved work keeps only the rows that solved it.
        """
        return self._rows[: self._finished.done] if self.solved else self._rows

    @property
    def solved(self) -> bool:
        """Whether the finished rows are all right and are enough, and any answer is right."""
        answered = not self.asks_if_stops or self.says_stops == self._procedure.stops
        return self._finished.right and answered

    @property
    def row_to_work(self) -> PracticeRow | None:
        """The first that is not right, unless the table needs nothing more."""
        rows = (row for row in self._rows if not row.is_right)
        return None if self._finished.right else next(rows, None)

    def outcome(self) -> str:
        """A few sentences on the answer, or on a full table that needs none. Otherwise empty.

        An answer is judged only by what the student's own table proves, so trying both gives
        nothing away.
        """
        marking, proof = self._finished, self._finished.proof
        if not self.asks_if_stops:
            if marking.done < self._most_rows:
                return ""
        elif self.says_stops is None:
            return ""
        elif not proof:
            return f"Your table does not prove an answer yet. {self._what_to_do()}"
        if self.solved:
            return f"All right. {self._procedure.headline}." if proof else "All right."
        if marking.right:
            return "The table is right, but it proves the other answer. Look at its last epoch."
        follows = not proof or proof.stops == self.says_stops
        earned = score(marking, wrong_stop=not follows)
        text = f"Score: {feedback.percentage(earned)}. {self._what_to_do()}"
        return text if follows else f"{text} Also, your table points to the other answer."

    def _what_to_do(self) -> str:
        row = self.row_to_work
        if row is None or row.step.done > len(self.typed):
            return "Work some more steps."
        cell = f"{self.columns[row.right_cells]} in step {row.step.done}"
        if not row.is_wrong:
            return f"Fill in the {cell}."
        if (wrong := sum(each.is_wrong for each in self._rows)) > 1:
            return f"Mend the {wrong} marked cells, beginning with the {cell}."
        return f"Mend the {cell}."

    def before_step(self, row: int) -> tuple[Setup, int]:
        """A set-up, and how many steps it runs to stand as the student's table does at this row."""
        setup, step = self._procedure.setup, self._rows[row].step
        if row < len(self.exercise.steps) and all(each.is_right for each in self._rows[:row]):
            return setup, row
        return replace(setup, state=self._procedure.state(row, step.before)), 0

    def _marked(self, typed: list[list[str]]) -> MarkedTable:
        rows = [_student_row(number, cells) for number, cells in enumerate(typed, 1)]
        return row_by_row(self._procedure, Reading(rows))

    def _row(self, marking: MarkedTable, entry: MarkedRow, cells: list[str]) -> PracticeRow:
        filled = len(list(takewhile(bool, cells)))
        if cell := entry.wrong_cell:
            column = len(cells) - cell.from_end if cell.field == "w" else _WORKING.index(cell.field)
        if not cell or filled < column:
            return PracticeRow(entry.step, cells, filled)
        if cell.written and cell.written.readable:
            mistake = marking.mistake_in(entry)
            hint = f"It looks like {mistake}."
            skipped = mistake.startswith(mistakes.SKIPPED)
            if skipped or mistake in mistakes.SLIPS.values():
                hint = self._how_to_work(entry.step, column, skipped=skipped)
            slip = f"is wrong. {hint}"
        elif cell.lacks_value:
            slip = "has no worked-out value. Write the number that it comes to."
        else:
            slip = "is not a number. Write one such as −2, 0.5 or 1/3."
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
    """An empty cell may yet be anything."""
    numbers = read_numbers(text, 1)
    if len(numbers) == 1:
        return numbers[0]
    return WrittenNumber(text) if text else AnyNumber(text)
