"""Habits of notation: a column of working that is written another way in row after row.

The weights show that such a student has followed the rule, and the column could have been left
out at no cost. So a habit is charged once, and the table is marked as if those cells were right.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from marki.classroom.marking.alignment import best_marking, row_by_row
from marki.classroom.marking.diagnosis import NO_VALUE
from marki.classroom.marking.hand_step import Working
from marki.classroom.marking.judging import agrees
from marki.classroom.marking.marked_table import MarkedTable
from marki.classroom.marking.procedure import Procedure, RuleStep
from marki.classroom.reading.cells import ANY_NUMBER
from marki.classroom.reading.layouts import TableReading
from marki.classroom.reading.student_rows import StudentRow
from marki.exact.numerals import Number, pretty

_FIELDS = ("x", "t", "sum", "o", "output", "Δw")
_LEAST_ROWS = 2  # one is a slip
_MOST_ROWS = 200  # of a table in which habits are looked for


class _Habit(NamedTuple):
    """A way to write one field. `numbers` gives them from a right row; None leaves no value."""

    name: str
    field: str
    numbers: Callable[[RuleStep], Sequence[Number]] | None = None

    def fits(self, row: StudentRow, step: RuleStep) -> bool:
        """Whether the row has this field as the habit would write it."""
        if self.numbers is None:
            return any(cell and cell.lacks_value for cell in row.numbers[self.field])
        return agrees(row, {self.field: self.numbers(step)}, step.before)


def without_habits(
    marking: MarkedTable, readings: Sequence[TableReading]
) -> tuple[MarkedTable, tuple[str, ...]]:
    """The table marked again with its habits excused, and their names. It may have none."""
    wrong = [entry.wrong_cell.field for entry in marking.wrong if entry.wrong_cell]
    procedure = marking.procedure
    if sum(field in _FIELDS for field in wrong) < _LEAST_ROWS or not procedure.is_textbook:
        return marking, ()
    if len(marking.reading.rows) > _MOST_ROWS:
        return marking, ()
    # A real mistake, such as leaving out η, shows in the working and in the weights too.
    weights_go_wrong = any(
        entry.step and entry.after != entry.step.after for entry in marking.wrong
    )
    if weights_go_wrong and marking.mistakes_throughout:
        return marking, ()
    # So many wrong rows may have hidden the true layout.
    others = (row_by_row(procedure, each) for each in readings if each.layout.each_row == "step")
    for candidate in (marking, *others):
        names, cells = _found(candidate)
        if names:
            excused = [
                TableReading(layout, [_excused(row, cells) for row in rows])
                for layout, rows in readings
            ]
            again = best_marking(procedure, excused)
            if 2 * len(again.faults) < len(marking.faults):
                return again, names
    return marking, ()


def _found(marking: MarkedTable) -> tuple[tuple[str, ...], set[tuple[str, str]]]:
    """The habits that no row goes against, and the row's place and the field of each such cell."""
    steps = [(each.row, each.step) for each in marking.entries if each.row and each.step]
    names = []
    cells: set[tuple[str, str]] = set()
    habits = list(_habits(marking.procedure))
    for field in _FIELDS:
        right: list[tuple[StudentRow, RuleStep]] = []
        wrong: list[tuple[StudentRow, RuleStep]] = []
        for row, step in steps:
            if row.shows(field):
                is_right = agrees(row, {field: step.working[field]}, step.before)
                (right if is_right else wrong).append((row, step))
        for habit in habits:
            if habit.field != field or len(wrong) < _LEAST_ROWS:
                continue
            if habit.numbers and not all(habit.fits(row, step) for row, step in right):
                continue
            places = [row.place for row, step in wrong if habit.fits(row, step)]
            if len(places) >= _LEAST_ROWS:
                names.append(habit.name)
                cells |= {(place, field) for place in places}
                break
    return tuple(dict.fromkeys(names)), cells


def _excused(row: StudentRow, cells: set[tuple[str, str]]) -> StudentRow:
    numbers = dict(row.numbers)
    for field, written in row.numbers.items():
        if (row.place, field) in cells:
            numbers[field] = [ANY_NUMBER] * len(written)
    return replace(row, numbers=numbers)


def _habits(procedure: Procedure) -> Iterator[_Habit]:
    """Those that these conventions leave room for, the likeliest for each field first."""
    unit, rate = procedure.unit, procedure.training.rate
    other_low = 0 if unit.low else -1

    def with_other_low(field: str) -> Callable[[RuleStep], list[Number]]:
        return lambda step: [other_low if y == unit.low else y for y in step.working[field]]

    def times(
        field: str, factor: Callable[[Working], Number]
    ) -> Callable[[RuleStep], list[Number]]:
        return lambda step: [factor(step.working) * number for number in step.working[field]]

    def sign(row: Working) -> int:
        return 1 if row["t"][0] > 0 else -1

    def error(step: RuleStep) -> list[Number]:
        return [step.working["t"][0] - step.working["output"][0]]

    def without_bias(step: RuleStep) -> list[Number]:
        return [step.working["sum"][0] - step.before[0] * unit.bias_input]

    levels = f"writing {pretty(other_low)} for the low level, which is {pretty(unit.low)} here"
    for field in ("t", "o", "output"):
        yield _Habit(levels, field, with_other_low(field))
    yield _Habit("writing the error t − y as the output", "output", error)
    yield _Habit("writing Δw before multiplying by η", "Δw", times("Δw", lambda _: 1 / rate))
    yield _Habit("writing Δw as the amount to subtract", "Δw", times("Δw", lambda _: -1))
    yield _Habit("leaving out the bias in the column of sums", "sum", without_bias)
    for field in ("x", "sum"):
        yield _Habit("turning the signs round for a low target", field, times(field, sign))
    yield from (_Habit(NO_VALUE, field) for field in _FIELDS)
