"""One row of a student's against one step of the rule."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Literal, NamedTuple

from marki.classroom.marking.procedure import Procedure, RuleStep, Weights, Working
from marki.classroom.reading.cells import WrittenNumber
from marki.classroom.reading.student_rows import StudentRow, WrittenNumbers
from marki.exact.numerals import Number

Kind = Literal[
    "step",
    "weights",  # a row that gives weights and no step, such as the start
    "extra",  # a row that is no step of the procedure
    "missing",  # a step that has no row, and should have
    "passed",  # a step with no correction, in a table that lists only corrections
]
NO_ROW = StudentRow("", {})


class WrongCell(NamedTuple):
    """A number that the student got wrong."""

    field: str
    from_end: int  # 1 is the field's last number: a student may have left out the bias
    written: WrittenNumber | None  # None: the weight was left as it was
    right: Number
    apart: bool = False  # its column was judged apart, and says nothing of the rule used

    @property
    def lacks_value(self) -> bool:
        """Whether it is a formula or a sum that was never worked out."""
        return bool(self.written and self.written.lacks_value)


class MarkedRow(NamedTuple):
    """A student's row, beside what the rule does from the student's own weights before it.

    For a row that is no step, the rule stands still.
    """

    kind: Kind
    step: RuleStep
    after: Weights  # those that the student went on from, with any rounding undone
    row: StudentRow = NO_ROW
    wrong_cell: WrongCell | None = None  # the row's first

    @property
    def wrong_field(self) -> str:
        """That of its wrong cell, or else empty."""
        return self.wrong_cell.field if self.wrong_cell else ""

    @property
    def is_fault(self) -> bool:
        """Whether it loses marks."""
        return bool(self.wrong_cell) or self.kind in ("extra", "missing")

    @property
    def is_clean(self) -> bool:
        """Whether it is a right row for a record that needed no correction."""
        kind, step, _, _, wrong_cell = self
        return kind == "step" and not (wrong_cell or step.moves or step.mistake)


def marked(procedure: Procedure, row: StudentRow, step: RuleStep, kind: Kind = "step") -> MarkedRow:
    """The row marked as this step. A row that gives no weights after it is taken to have them."""
    wrong_cell, after = first_wrong_cell(row, step.working), step.after
    if wrong_cell and "w" in row.numbers:
        written = _for_each_knob(row.weights, step.before)[1:]
        after = tuple(map(partial(_meant, procedure), written, step.before, after))
    return MarkedRow(kind, step, after, row, wrong_cell)


def first_wrong_cell(row: StudentRow, right: Working) -> WrongCell | None:
    """The first of the `wrong_cells` that is in no column to be judged apart."""
    return next((cell for cell in wrong_cells(row, right) if cell.field not in row.apart), None)


def wrong_cells(row: StudentRow, right: Working) -> Iterator[WrongCell]:
    """The cells that differ from the `right` working, in its order.

    Each field's numbers are lined up at their ends. An empty weight stands for the old one.
    """
    for field, numbers in right.items():
        written = row.numbers.get(field, [])
        if written and field in ("before", "w"):  # a bias that the machine lacks amounts to 0
            written, numbers = _for_each_knob(written, numbers), [Fraction(0), *numbers]
        for from_end in range(min(len(written), len(numbers)), 0, -1):
            cell, number = written[-from_end], numbers[-from_end]
            if cell:
                is_right = cell.stands_for(number)
            else:
                is_right = field != "w" or [0, *right["before"]][-from_end] == number
            if not is_right:
                yield WrongCell(field, from_end, cell, number)


def as_written(row: StudentRow, before: Weights) -> Weights:
    """A row's weights as floats, rounding and all."""
    pairs = zip(_for_each_knob(row.weights, before)[1:], before, strict=True)
    return tuple(float(cell.value) if cell and cell.readable else old for cell, old in pairs)


def _meant(procedure: Procedure, cell: WrittenNumber | None, old: Number, right: Number) -> Number:
    """A written weight with its rounding undone. One that cannot be read is taken as right.

    Even a wrong 1.33 means 4/3 where the knobs move in thirds.
    """
    if cell is None:
        return old
    if not cell.readable or cell.stands_for(right):
        return right
    if procedure.smooth:
        return float(cell.value)
    nearest_click = Fraction(round(cell.value * procedure.clicks), procedure.clicks)
    return nearest_click if cell.stands_for(nearest_click) else cell.value


def _for_each_knob(written: WrittenNumbers, weights: Sequence[Number]) -> WrittenNumbers:
    """A cell for a bias that the machine lacks, and one for each weight.

    A bias that has no column never moves.
    """
    return [*[None] * (len(weights) + 1), *written][-len(weights) - 1 :]
