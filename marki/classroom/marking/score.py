"""The scheme of partial credit, as docs/marking.md sets it out."""

import math
from fractions import Fraction

from marki.classroom.marking.judging import MarkedRow, RowKind
from marki.classroom.marking.marked_table import MarkedTable

_STEP, _CORRECTION = 1, 2  # points
_WRONG_WEIGHTS, _WRONG_STOP = Fraction(1, 10), Fraction(1, 5)  # shares of the table's score
_HABIT = Fraction(1, 20)  # likewise


def score(marking: MarkedTable, *, weights_right: bool, stop_right: bool, habits: int) -> float:
    """From 0 to 1, rounded down to four decimals, so that only right work has 1."""
    if marking.done == 1 and marking.reading.layout.weights_before and not weights_right:
        return 0.0  # its one row of weights is the question's own
    kept = 1 - habits * _HABIT
    if not weights_right:
        kept -= _WRONG_WEIGHTS
    if not stop_right:
        kept -= _WRONG_STOP
    return math.floor(10_000 * kept * _table_score(marking)) / 10_000


def _table_score(marking: MarkedTable) -> Fraction:
    if marking.right:
        return Fraction(1)
    entries = _counted(marking)
    earning = [e for e in entries if e.step and e.row and e.row.numbers and not e.is_fault]
    corrections = sum(_points(entry) == _CORRECTION for entry in entries)
    right_corrections = sum(_points(entry) == _CORRECTION for entry in earning)
    if not right_corrections and not _moves_weights(marking):
        return Fraction(0)
    earned = Fraction(sum(map(_points, earning)))
    if 2 * right_corrections < corrections:  # "no change" may then be a guess
        sums = sum(bool(e.row and e.row.shows("sum")) for e in earning if _points(e) == _STEP)
        earned = _CORRECTION * right_corrections + Fraction(sums, 2)
    possible = sum(map(_points, entries)) + _points_not_reached(marking, corrections)
    return earned / max(possible, 1)


def _counted(marking: MarkedTable) -> list[MarkedRow]:
    """Every fault, and the right rows of the steps that were needed. Padding earns nothing."""
    needed = marking.procedure.length or marking.done
    if marking.proof:
        needed = marking.proof.done
    elif marking.procedure.ends_on_verdict:
        needed = marking.done
    return [
        entry
        for entry in marking.entries
        if entry.is_fault
        or (entry.kind == RowKind.STEP and entry.step and entry.step.done <= needed)
    ]


def _points(entry: MarkedRow) -> int:
    return _CORRECTION if entry.step and entry.step.moves else _STEP


def _moves_weights(marking: MarkedTable) -> bool:
    """Whether any row changes the weights, rightly or not, as no copy of the question does."""
    return any(
        entry.row and entry.step and entry.after != entry.step.before for entry in marking.entries
    )


def _points_not_reached(marking: MarkedTable, corrections_reached: int) -> int:
    """What the rest of the right run is worth, in the table's own layout."""
    if not (steps := marking.steps_short):
        return 0
    procedure, each_row = marking.procedure, marking.reading.layout.each_row
    if each_row == "epoch":
        return _CORRECTION * math.ceil(steps / procedure.epoch_length)
    corrections = min(max(procedure.run.corrections - corrections_reached, 0), steps)
    if each_row == "correction":
        return _CORRECTION * max(corrections, 1)
    return _CORRECTION * corrections + _STEP * (steps - corrections)
