"""The ways in which the marking of a table can go on from one row to the next, and their costs.

A wrong row, a missing row and an extra row each cost about one fault. The small amounts beside
them only choose between readings that are otherwise as good.
"""

from collections.abc import Iterator
from typing import NamedTuple

from marki.classroom.marking.judging import (
    MarkedRow,
    RowKind,
    agrees,
    as_written,
    first_wrong_cell,
    marked_as_step,
    weights_meant,
)
from marki.classroom.marking.marked_table import MarkedTable
from marki.classroom.marking.procedure import Procedure, RuleStep, Weights
from marki.classroom.reading.layouts import TableReading
from marki.classroom.reading.student_rows import StudentRow

WRONG = 1.0
LEAST_FAULT = 0.5  # anything cheaper is no fault
_MISSING, _NEXT_MISSING = 1.02, 0.5  # the first of a run of missing rows, and each of the others
_REPEATED, _EXTRA = 0.9, 1.6  # an extra row that is the same as the one above, and any other
_OTHER_RECORD = 0.5  # more for a wrong row whose inputs are not even the step's
_OTHER_LABEL = 0.03  # its record's number is not the step's
_NOT_CARRIED = 0.01  # the student went on from the right weights, and not from those written


class SearchPath(NamedTuple):
    """A table marked as far as one row: the `last` entry, and the path that led to it."""

    cost: float
    rows: int  # used so far
    done: int  # steps so far
    weights: Weights
    last: MarkedRow | None = None
    earlier: "SearchPath | None" = None

    def then(self, entry: MarkedRow, cost: float = 0, *, rows: int = 0) -> "SearchPath":
        """This path with one more entry, which uses up `rows` rows."""
        done = entry.step.done if entry.step else self.done
        return SearchPath(self.cost + cost, self.rows + rows, done, entry.after, entry, self)

    def entries(self) -> list[MarkedRow]:
        """All of them, from the first."""
        entries, path = [], self
        while path.last and path.earlier:
            entries.append(path.last)
            path = path.earlier
        return entries[::-1]


def aligner_for(procedure: Procedure, reading: TableReading) -> "Aligner":
    """The aligner that suits this reading's layout."""
    if reading.layout.each_row == "correction":
        return _CorrectionsAligner(procedure, reading)
    return Aligner(procedure, reading)


class Aligner:
    """Extends paths through a table that has a row for each step, or for each epoch."""

    def __init__(self, procedure: Procedure, reading: TableReading) -> None:
        self._procedure, self._reading = procedure, reading
        self.layout, self.rows = reading
        self._step = procedure.epoch if self.layout.each_row == "epoch" else procedure.step
        self.start = SearchPath(cost=0, rows=0, done=0, weights=procedure.start)

    def onward(self, path: SearchPath, *, realign: bool) -> Iterator[SearchPath]:
        """Each longer path, the plainest first. Only `realign` lets rows be missing or extra."""
        row = self.rows[path.rows]
        is_step = not self._is_weights_row(path.rows)
        paths = (
            self._as_next_row(path, row, realign=realign)
            if is_step
            else [self._weights_row(path, row)]
        )
        for onward in paths:
            yield onward
            if realign and self.layout.weights_before:
                yield from self._with_gap(onward, row)
        if realign and is_step:
            cost = _REPEATED if row.is_repeated else _EXTRA
            yield path.then(MarkedRow(RowKind.EXTRA, path.weights, row), cost, rows=1)
            path, step = self._next_due(path)
            follows_gap = path.last is not None and path.last.kind == RowKind.MISSING
            missing = MarkedRow(RowKind.MISSING, step.after, step=step)
            yield path.then(missing, _NEXT_MISSING if follows_gap else _MISSING)

    def marking(self, path: SearchPath) -> MarkedTable | None:
        """The table as marked by a path that has used every row. None if the layout forbids it."""
        return MarkedTable(self._procedure, self._reading, path.entries())

    def _next_due(self, path: SearchPath) -> tuple[SearchPath, RuleStep]:
        """The path as far as the next step that should have a row, and that step."""
        return path, self._step(path.done, path.weights)

    def _as_next_row(
        self, path: SearchPath, row: StudentRow, *, realign: bool
    ) -> Iterator[SearchPath]:
        return self._as_step(path, row, self._step(path.done, path.weights))

    def _is_weights_row(self, place: int) -> bool:
        """Whether the layout has this row state the weights, with no step."""
        return place == 0 and self.layout.has_start

    def _with_gap(self, path: SearchPath, row: StudentRow) -> Iterator[SearchPath]:
        """Wrong weights that were written on the next row may be those after a row left out."""
        entry, earlier = path.last, path.earlier
        if entry and earlier and entry.wrong_cell and entry.wrong_cell.field == "w":
            right = entry.step.after if entry.step else earlier.weights
            gap = self._step(path.done, right)
            if agrees(row, {"w": gap.after, "before": right}):
                path = earlier.then(entry._replace(after=right, wrong_cell=None), rows=1)
                yield path.then(MarkedRow(RowKind.MISSING, gap.after, step=gap), _MISSING)

    def _weights_row(self, path: SearchPath, row: StudentRow) -> SearchPath:
        """The row as one that only states the weights as they stand."""
        start = path.weights
        wrong_cell = first_wrong_cell(row, {"w": start, "before": start})
        after = weights_meant(self._procedure, row.weights, start, start)
        entry = MarkedRow(RowKind.WEIGHTS, after, row, wrong_cell=wrong_cell)
        return path.then(entry, WRONG if wrong_cell else 0, rows=1)

    def _as_step(self, path: SearchPath, row: StudentRow, step: RuleStep) -> Iterator[SearchPath]:
        """The row as this step. After a slip the student may go on from either set of weights."""
        procedure = self._procedure
        entry = marked_as_step(procedure, row, step)
        if entry.wrong_cell and procedure.smooth and path.rows:
            # Rounding adds up if the student works on from the weights as they were written.
            rounded = as_written(self.rows[path.rows - 1].weights, path.weights)
            other = marked_as_step(procedure, row, self._step(path.done, rounded))
            entry = entry if other.wrong_cell else other
        cost = _OTHER_LABEL if row.record not in (None, step.record) else 0
        field = entry.wrong_cell and entry.wrong_cell.field
        fault = (WRONG if field else 0) + (_OTHER_RECORD if field == "x" else 0)
        yield path.then(entry, cost + fault, rows=1)
        if field and entry.after != step.after and path.rows + 1 < len(self.rows):
            yield path.then(entry._replace(after=step.after), cost + fault + _NOT_CARRIED, rows=1)


class _CorrectionsAligner(Aligner):
    """Extends paths through a table that leaves out the steps with no correction."""

    def marking(self, path: SearchPath) -> MarkedTable | None:
        """Such a table may end with the whole clean epoch, but not with a part of it.

        If it then leaves out a single step in all, it is a table of every step with a row missing.
        """
        entries = path.entries()
        passed = sum(entry.kind == RowKind.PASSED for entry in entries)
        clean = sum(map(_is_clean_row, entries))
        if clean and (clean != self._procedure.epoch_length or passed < 2):
            return None
        path, step = self._next_due(path)
        return MarkedTable(self._procedure, self._reading, path.entries(), at_rest=not step.moves)

    def _next_due(self, path: SearchPath) -> tuple[SearchPath, RuleStep]:
        return list(self._coming_steps(path))[-1]

    def _is_weights_row(self, place: int) -> bool:
        """The last row is one too, if it names no record and the row above does."""
        closes = 0 < place == len(self.rows) - 1 and self.rows[place - 1].record
        return super()._is_weights_row(place) or bool(closes and not self.rows[place].shows_step)

    def _as_next_row(
        self, path: SearchPath, row: StudentRow, *, realign: bool
    ) -> Iterator[SearchPath]:
        """The row as the next correction, or as a step on the way whose record it names."""
        passed = list(self._coming_steps(path))
        path, step = passed.pop()
        if step.moves:
            yield from self._as_step(path, row, step)
        elif not realign:
            yield path.then(MarkedRow(RowKind.EXTRA, path.weights, row), _EXTRA, rows=1)
        for earlier, clean_step in passed:
            if _names_record(row, clean_step):
                for onward in self._as_step(earlier, row, clean_step):
                    assert onward.last
                    if not _is_clean_row(onward.last) or self._in_clean_epoch(clean_step):
                        yield onward
        if realign and step.moves:
            unchanged = StudentRow(f"before {row.place}", {"w": [None] * len(step.before)})
            yield path.then(marked_as_step(self._procedure, unchanged, step), WRONG + _OTHER_LABEL)

    def _coming_steps(self, path: SearchPath) -> Iterator[tuple[SearchPath, RuleStep]]:
        """Each coming step and the path to it, as far as a correction or two epochs without one."""
        for _ in range(2 * self._procedure.epoch_length + 1):
            yield path, (step := self._step(path.done, path.weights))
            if step.moves:
                return
            path = path.then(MarkedRow(RowKind.PASSED, step.after, step=step))

    def _in_clean_epoch(self, step: RuleStep) -> bool:
        return bool(self._procedure.stops) and step.epoch == self._procedure.run.epochs


def _names_record(row: StudentRow, step: RuleStep) -> bool:
    if row.shows("x"):
        return agrees(row, {"x": step.working["x"]})
    return row.record == step.record


def _is_clean_row(entry: MarkedRow) -> bool:
    """Whether it is a right row for a record that needed no correction."""
    step = entry.step
    is_right_row = entry.kind == RowKind.STEP and not entry.wrong_cell
    return is_right_row and step is not None and not (step.moves or step.mistake)
