"""The scheme of partial credit, as docs/marking.md sets it out."""

import math
from fractions import Fraction

from marki.classroom.marking.marked_table import MarkedTable

_CORRECTION = 2  # points, where any other step has 1
_WRONG_WEIGHTS, _WRONG_STOP, _HABIT = 10, 20, 5  # per cent of the table's score


def score(
    marking: MarkedTable, *, wrong_weights: bool = False, wrong_stop: bool = False, habits: int = 0
) -> float:
    """From 0 to 1, rounded down to four decimals, so that only right work has 1."""
    if marking.done == 1 and marking.reading.weights_before and wrong_weights:
        return 0.0  # its one row of weights is the question's own
    kept = 100 - _WRONG_WEIGHTS * wrong_weights - _WRONG_STOP * wrong_stop - _HABIT * habits
    return math.floor(100 * kept * (1 if marking.right else _share_earned(marking))) / 10_000


def _share_earned(marking: MarkedTable) -> Fraction:
    # Padding earns nothing, so right rows count only as far as they were needed.
    procedure, steps = marking.procedure, marking.of_kind("step")
    needed = marking.done if procedure.ends_on_verdict else procedure.length or marking.done
    if marking.proof:
        needed = marking.proof.done
    right = [each for each in steps if not each.is_fault and each.step.done <= needed]
    counted = marking.faults + right
    corrections = sum(each.step.moves for each in counted)
    possible = len(counted) + corrections + _points_not_reached(marking, corrections)

    right_corrections = sum(each.step.moves for each in right if each.row.numbers)
    if not right_corrections and all(each.after == each.step.before for each in steps):
        return Fraction(0)  # any copy of the question would do as well
    unchanged = [each.row for each in right if each.row.numbers and not each.step.moves]
    others = Fraction(len(unchanged))
    if 2 * right_corrections < corrections:  # "no change" may then be a guess
        others = Fraction(sum(any(row.written("sum")) for row in unchanged), 2)
    return (_CORRECTION * right_corrections + others) / max(possible, 1)


def _points_not_reached(marking: MarkedTable, corrections_reached: int) -> int:
    """What the rest of the right run is worth, in the table's own layout."""
    if not (steps := marking.steps_short):
        return 0
    procedure, each_row = marking.procedure, marking.reading.each_row
    if each_row == "epoch":
        return _CORRECTION * math.ceil(steps / procedure.epoch_length)
    corrections = min(max(procedure.run.corrections - corrections_reached, 0), steps)
    return _CORRECTION * max(corrections, 1) if each_row == "correction" else steps + corrections
