"""Which step each row of a table is: the reading of it that needs the fewest faults.

This is a search for the cheapest path through the table. A wrong row, a missing row and an extra
row each cost about one fault. The small amounts beside them only choose between readings that are
otherwise as good.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count, pairwise
from typing import NamedTuple

from marki.classroom.marking.judging import (
    NO_ROW,
    Kind,
    MarkedRow,
    as_written,
    first_wrong_cell,
    marked,
)
from marki.classroom.marking.marked_table import MarkedTable
from marki.classroom.marking.procedure import Procedure, RuleStep, Weights, standing_still
from marki.classroom.reading.layouts import Reading
from marki.classroom.reading.student_rows import StudentRow

_WRONG = 1
_MISSING, _NEXT_MISSING = 1.02, 0.5  # the first of a run of missing rows, and each of the others
_REPEATED, _EXTRA = 0.9, 1.6  # an extra row that is the same as the one above, and any other
_UNFINISHED = 0.95  # a table that ends too soon
_OTHER_RECORD = 0.5  # more for a wrong row whose inputs are not even the step's
_OTHER_LABEL = 0.03  # its record's number is not the step's
_NOT_CARRIED = 0.01  # the student went on from the right weights, and not from those written
_LESS_PLAIN = 0.001  # each reading that comes before
_ONE_FAULT = 1.9  # the most that one costs

_PATHS_A_ROW = 4  # that go on from one row of one reading
_MOST_BEHIND = 2.2  # faults by which a path may trail the best at its row
_MOST_FAULTS = 40  # after which rows are no longer realigned, so that the time stays linear
_MOST_STEPS = 20_000  # that a table of epochs may stand for


def best_marking(procedure: Procedure, readings: list[Reading]) -> MarkedTable:
    """The table marked in the reading, and with the alignment, that is fairest to its writer."""
    readings = [each for each in readings if _is_possible(procedure, each)]
    for reading in readings:
        if (marking := row_by_row(procedure, reading, to_first_fault=True)).right:
            return marking
    if one_fault := _cheapest(procedure, readings, most=_ONE_FAULT):
        return one_fault
    # One mistake made in many rows is likelier than a few unrelated faults.
    for reading in readings:
        is_short = reading.each_row == "step" and len(reading.rows) <= _MOST_FAULTS
        if is_short and (marking := row_by_row(procedure, reading)).mistakes_throughout:
            return marking
    return _cheapest(procedure, readings) or row_by_row(procedure, readings[0])


def row_by_row(
    procedure: Procedure, reading: Reading, *, to_first_fault: bool = False
) -> MarkedTable:
    """The table marked with no row taken to be missing or extra, whatever each holds."""
    path = _begin(procedure, reading)
    while path.rows < len(reading.rows) and not (to_first_fault and path.last.is_fault):
        path = min(path.onward(realign=False), key=lambda each: each.last.is_fault)
    return path.marking()


def _is_possible(procedure: Procedure, reading: Reading) -> bool:
    """Whether a table could be meant as one that leaves steps out, if this reading has it so."""
    if reading.each_row == "step":
        return True
    rows, length, epoch_length = reading.rows, procedure.length, procedure.epoch_length
    if reading.each_row == "epoch":
        return epoch_length > 1 and length != 1 and len(rows) * epoch_length <= _MOST_STEPS
    weights = (row.weights for row in rows[:-epoch_length])
    unchanged = sum(new == old or not any(new) for old, new in pairwise(weights))
    if length is None or procedure.smooth or unchanged > 1:
        return False
    corrections = procedure.run.corrections
    return 0 < corrections < length and len(rows) <= 3 * corrections + epoch_length + 2


def _cheapest(
    procedure: Procedure, readings: list[Reading], most: float = math.inf
) -> MarkedTable | None:
    """The marking that costs least, if any is found that costs no more than `most`."""
    ticket = count()  # so that equal costs keep their order
    heap: list[tuple[float, int, _Path | MarkedTable]] = []
    for number, reading in enumerate(readings):
        start = _begin(procedure, reading, number * _LESS_PLAIN)
        heap.append((start.cost, next(ticket), start))
    best: dict[int, float] = {}  # by row: the cost of the first path to get there
    # By reading and row: the step and the weights of each path that went on
    taken: dict[object, set[object]] = defaultdict(set)
    while heap:
        cost, _, path = heappop(heap)
        if cost > most:
            break
        if isinstance(path, MarkedTable):
            return path
        realign = cost <= _MOST_FAULTS
        if path.rows in best and (not realign or cost > best[path.rows] + _MOST_BEHIND):
            continue
        best.setdefault(path.rows, cost)
        state, states = (path.last.step.done, path.last.after), taken[path.reading, path.rows]
        if state in states or len(states) >= _PATHS_A_ROW:
            continue
        states.add(state)
        if path.rows < len(path.reading.rows):
            for onward in path.onward(realign=realign):
                heappush(heap, (onward.cost, next(ticket), onward))
        elif (marking := path.marking()).fits_layout:
            heappush(heap, (cost + _UNFINISHED * bool(marking.steps_short), next(ticket), marking))
    return None


def _begin(procedure: Procedure, reading: Reading, cost: float = 0) -> "_Path":
    start = MarkedRow("weights", standing_still(0, procedure.start), procedure.start)
    return _Path(procedure, reading, start, cost)


class _Path(NamedTuple):
    """A reading marked as far as one row: the `last` entry, and the path that led to it."""

    procedure: Procedure
    reading: Reading
    last: MarkedRow
    cost: float
    rows: int = 0  # used so far
    earlier: "_Path | None" = None

    def onward(self, *, realign: bool) -> Iterator["_Path"]:
        """Each longer path, the plainest first. Only `realign` lets rows be missing or extra."""
        rows, still = self.reading.rows, standing_still(self.last.step.done, self.last.after)
        row, only_corrections = rows[self.rows], self.reading.each_row == "correction"
        # A table of corrections may close with its last weights, in a row that names no record.
        closes = only_corrections and 0 < self.rows == len(rows) - 1 and rows[-2].record
        if (self.reading.has_start and not self.rows) or (closes and not row.shows_step):
            entry = marked(self.procedure, row, still, "weights")
            yield from self._then(entry, _WRONG * entry.is_fault)._and_with_gap(realign)
            return

        *on_the_way, due = self._coming_steps()
        step = due._next_step()
        has_next = step.moves or not only_corrections
        paths = [*due._as_step(row)] if has_next else []
        for earlier in on_the_way:
            paths += earlier._as_step_on_the_way(row)
        for path in paths:
            yield from path._and_with_gap(realign)
        if realign and only_corrections and has_next:  # the student saw no need to correct
            unchanged = StudentRow(f"before {row.place}", {"w": [None]})
            skipped = due._then(marked(self.procedure, unchanged, step), _WRONG + _OTHER_LABEL)
            yield skipped._replace(rows=self.rows)
        if realign or not has_next:
            extra = MarkedRow("extra", still, still.after, row)
            yield self._then(extra, _REPEATED if realign and row.is_repeated else _EXTRA)
        if realign:
            yield due._past("missing", _NEXT_MISSING if due.last.kind == "missing" else _MISSING)

    def marking(self) -> MarkedTable:
        """The table as this path marks it. One of corrections covers the steps up to the next."""
        *on_the_way, path = self._coming_steps()
        at_rest = bool(on_the_way) and not path._next_step().moves
        entries = []
        while path.earlier:
            entries.append(path.last)
            path = path.earlier
        return MarkedTable(self.procedure, self.reading, entries[::-1], at_rest)

    def _then(self, entry: MarkedRow, cost: float) -> "_Path":
        rows = self.rows + (entry.row is not NO_ROW)
        return _Path(self.procedure, self.reading, entry, self.cost + cost, rows, self)

    def _next_step(self, weights: Weights = ()) -> RuleStep:
        """From these weights, or else from the student's own."""
        work = self.procedure.epoch if self.reading.each_row == "epoch" else self.procedure.step
        return work(self.last.step.done, weights or self.last.after)

    def _past(self, kind: Kind, cost: float = 0) -> "_Path":
        """The path past the next step, which has no row."""
        step = self._next_step()
        return self._then(MarkedRow(kind, step, step.after), cost)

    def _coming_steps(self) -> list["_Path"]:
        """The path to each coming step, as far as one that needs a row, or for two epochs."""
        paths = [self]
        if self.reading.each_row == "correction":
            while (
                len(paths) <= 2 * self.procedure.epoch_length and not paths[-1]._next_step().moves
            ):
                paths.append(paths[-1]._past("passed"))
        return paths

    def _as_step(self, row: StudentRow) -> Iterator["_Path"]:
        """The row as the next step. After a slip the student may go on from either weights."""
        procedure, step = self.procedure, self._next_step()
        entry = marked(procedure, row, step)
        if entry.wrong_cell and procedure.smooth and self.rows:
            # Rounding adds up if the student works on from the weights as they were written.
            rounded = as_written(self.reading.rows[self.rows - 1], step.before)
            other = marked(procedure, row, self._next_step(rounded))
            entry = entry if other.wrong_cell else other
        cost = _OTHER_LABEL * (row.record not in (None, step.record or None))
        cost += _WRONG * entry.is_fault + _OTHER_RECORD * (entry.wrong_field == "x")
        yield self._then(entry, cost)
        if entry.is_fault and entry.after != step.after and row is not self.reading.rows[-1]:
            yield self._then(entry._replace(after=step.after), cost + _NOT_CARRIED)

    def _as_step_on_the_way(self, row: StudentRow) -> Iterator["_Path"]:
        """The row as a step that needs no correction, if it names that step's record.

        In a table of corrections, only the clean epoch may have right rows of that sort.
        """
        procedure, step = self.procedure, self._next_step()
        names_record = row.record == step.record
        if row.written("x"):
            names_record = not first_wrong_cell(row, {"x": step.working["x"]})
        in_clean_epoch = procedure.stops and step.epoch == procedure.run.epochs
        if names_record:
            yield from (p for p in self._as_step(row) if in_clean_epoch or not p.last.is_clean)

    def _and_with_gap(self, realign: bool) -> Iterator["_Path"]:
        """This path, and one where its wrong weights, from the next row, follow a row left out."""
        yield self
        entry = self.last
        if realign and self.reading.weights_before and self.earlier and entry.wrong_field == "w":
            path = self.earlier._then(entry._replace(after=entry.step.after, wrong_cell=None), 0)
            gap = path._next_step()
            if not first_wrong_cell(entry.row, {"before": gap.before, "w": gap.after}):
                yield path._past("missing", _MISSING)
