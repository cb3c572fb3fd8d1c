"""One row of a student's against one step of the rule."""

from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

from marki.classroom.marking.procedure import Procedure, RuleStep, Weights, Working
from marki.classroom.reading.cells import WrittenNumber
from marki.classroom.reading.headings import FIELDS
from marki.classroom.reading.student_rows import StudentRow, WrittenNumbers
from marki.exact.numerals import Number


class RowKind(Enum):
    """What a row, or a step that has none, turned out to be."""

    WEIGHTS = auto()  # a row that gives weights and no step, such as the start
    STEP = auto()
    EXTRA = auto()  # a row that is no step of the procedure
    MISSING = auto()  # a step that has no row, and should have
    PASSED = auto()  # a step with no correction, in a table that lists only corrections


class WrongCell(NamedTuple):
    """A number that the student got wrong."""

    field: str
    from_end: int  # 1 is the field's last number: a student may have left out the bias
    written: WrittenNumber | None  # None: the weight was left as it was
    right: Number
    apart: bool = False  # its column was judged apart, and says nothing of the rule used


class MarkedRow(NamedTuple):
    """A student's row, beside what the rule does from the student's own weights before it."""

    kind: RowKind
    after: Weights  # those that the student went on from, with any rounding undone
    row: StudentRow | None = None
    step: RuleStep | None = None
    wrong_cell: WrongCell | None = None  # the row's first

    @property
    def is_fault(self) -> bool:
        """Whether it loses marks."""
        return bool(self.wrong_cell) or self.kind in (RowKind.EXTRA, RowKind.MISSING)


def marked_as_step(procedure: Procedure, row: StudentRow, step: RuleStep) -> MarkedRow:
    """The row marked as this step. A row that gives no weights after it is taken to have them."""
    wrong_cell = first_wrong_cell(row, step.working)
    after = step.after
    if wrong_cell and "w" in row.numbers:
        after = weights_meant(procedure, row.numbers["w"], step.before, step.after)
    return MarkedRow(RowKind.STEP, after, row=row, step=step, wrong_cell=wrong_cell)


def agrees(row: StudentRow, working: Working) -> bool:
    """Whether a row has no cell that differs from this working."""
    return first_wrong_cell(row, working) is None


def first_wrong_cell(row: StudentRow, right: Working) -> WrongCell | None:
    """The first cell that differs from the `right` working, in the order in which a row is worked.

    Each field's numbers are lined up at their ends. An empty weight stands for the old one.
    """
    for field in FIELDS:
        if field not in right or field not in row.numbers or field in row.apart:
            continue
        written, numbers = row.numbers[field], right[field]
        if field in ("before", "w") and len(written) != len(numbers):
            written = _for_each_knob(written, len(numbers))
            numbers = [Fraction(0), *numbers]  # a bias that the machine lacks amounts to 0
        for from_end in range(min(len(written), len(numbers)), 0, -1):
            cell, number = written[-from_end], numbers[-from_end]
            if cell is None:
                is_wrong = field == "w" and [0, *right["before"]][-from_end] != number
            else:
                is_wrong = not cell.stands_for(number)
            if is_wrong:
                return WrongCell(field, from_end, written=cell, right=number)
    return None


def weights_meant(
    procedure: Procedure, written: WrittenNumbers, before: Weights, right: Weights
) -> Weights:
    """Written weights with their rounding undone. One that cannot be read is taken as right.

    Even a wrong 1.33 means 4/3 where the knobs move in thirds.
    """

    def meant(cell: WrittenNumber | None, old: Number, new: Number) -> Number:
        if cell is None:
            return old
        if not cell.readable or cell.stands_for(new):
            return new
        if procedure.smooth:
            return float(cell.value)
        if isinstance(cell.value, Fraction) and procedure.clicks % cell.value.denominator == 0:
            return cell.value
        nearest_click = Fraction(round(cell.value * procedure.clicks), procedure.clicks)
        return nearest_click if cell.stands_for(nearest_click) else cell.value

    return tuple(map(meant, _for_each_knob(written, len(before))[-len(before) :], before, right))


def as_written(written: WrittenNumbers, before: Weights) -> Weights:
    """Written weights as floats, rounding and all."""
    pairs = zip(_for_each_knob(written, len(before))[-len(before) :], before, strict=True)
    return tuple(float(cell.value) if cell and cell.readable else old for cell, old in pairs)


def _for_each_knob(written: WrittenNumbers, knobs: int) -> WrittenNumbers:
    """A bias that has no column never moves."""
    return [*[None] * (knobs - len(written)), *written]
