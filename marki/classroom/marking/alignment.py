"""Which step each row of a table is: the reading of it that needs the fewest faults.

This is a search for the cheapest path. A wrong row, a missing row and an extra row each cost about
one fault. The small amounts beside them only choose between readings that are otherwise as good.
"""

import heapq
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, pairwise
from typing import NamedTuple

from marki.classroom.marking.judging import (
    Kind,
    MarkedRow,
    agrees,
    as_written,
    judged,
    weights_meant,
    wrong_cells,
)
from marki.classroom.marking.marked_table import Marking
from marki.classroom.marking.procedure import Procedure, RuleStep, Weights
from marki.classroom.reading.student_rows import StudentRow, TableReading

_WRONG, _UNFINISHED = 1.0, 0.95
_MISSING, _NEXT_MISSING = 1.02, 0.5  # the first of a run of missing rows, and each of the others
_REPEATED, _EXTRA = 0.9, 1.6  # an extra row that is the same as the one above, and any other
_OTHER_RECORD = 0.5  # more for a wrong row whose inputs are not even the step's
_OTHER_LABEL = 0.03  # its record's number is not the step's
_NOT_CARRIED = 0.01  # the student went on from the right weights, and not from those written
_LESS_PLAIN = 0.001  # for each reading that comes before

_ONE_FAULT = 1.9  # the most that one costs
_PATHS_A_ROW = 4  # that go on from one row of one reading
_BEHIND = 2.2  # faults by which a path may trail the best at its row
_HOPELESS = 40  # faults, after which rows are no longer realigned, so that the time stays linear


class _Path(NamedTuple):
    """A table marked as far as one row: the `last` entry, and the path that led to it."""

    cost: float
    rows: int  # used so far
    done: int  # steps so far
    weights: Weights
    rounded: Weights  # the same as the student wrote them, under a smooth rule
    last: MarkedRow | None = None
    earlier: "_Path | None" = None

    def then(self, entry: MarkedRow, cost: float = 0, *, rows: int = 0) -> "_Path":
        """This path with one more entry, which uses up `rows` rows."""
        done = entry.step.done if entry.step else self.done
        rounded = self.rounded if entry.after == self.weights else entry.after
        return _Path(self.cost + cost, self.rows + rows, done, entry.after, rounded, entry, self)

    def entries(self) -> list[MarkedRow]:
        """All of them, from the first."""
        entries, path = [], self
        while path.last and path.earlier:
            entries.append(path.last)
            path = path.earlier
        return entries[::-1]


def best_marking(procedure: Procedure, readings: Sequence[TableReading]) -> Marking:
    """The table marked in the reading, and with the alignment, that is fairest to its writer."""
    readings = [each for each in readings if _is_possible(procedure, each)]
    for reading in readings:
        if marking := faultless_marking(procedure, reading):
            return marking
    if marking := _cheapest(procedure, readings, most=_ONE_FAULT):
        return marking
    # A habit makes many rows wrong, but it is a simpler account than any few accidents.
    for reading in readings:
        if reading.layout.each_row == "step" and len(reading.rows) <= _HOPELESS:
            marking = row_by_row(procedure, reading)
            if marking.mistakes_throughout:
                return marking
    return _cheapest(procedure, readings) or row_by_row(procedure, readings[0])


def faultless_marking(procedure: Procedure, reading: TableReading) -> Marking | None:
    """The table marked in this reading, if that makes it wholly right."""
    aligner = _Aligner(procedure, reading)
    path: _Path | None = aligner.start
    while path and path.rows < len(reading.rows):
        onward = aligner.onward(path, realign=False)
        path = next((each for each in onward if each.cost - path.cost < _NEXT_MISSING), None)
    marking = path and aligner.marking(path)
    return marking if marking and marking.right else None


def row_by_row(procedure: Procedure, reading: TableReading) -> Marking:
    """The table marked with each row as the next step, whatever it holds."""
    aligner = _Aligner(procedure, reading)
    path = aligner.start
    while path.rows < len(reading.rows):
        path = next(aligner.onward(path, realign=False))
    return Marking(procedure, reading, path.entries())


def _is_possible(procedure: Procedure, reading: TableReading) -> bool:
    """Whether a table could be meant as one that leaves steps out, if this reading has it so."""
    if reading.layout.each_row == "step":
        return True
    length, epoch_length = procedure.length, procedure.problem.epoch_length
    if reading.layout.each_row == "epoch":
        return epoch_length > 1 and length != 1 and len(reading.rows) * epoch_length <= 20_000
    if length is None or procedure.smooth:
        return False
    if _rows_at_rest(reading.rows[:-epoch_length]) > 1:
        return False
    corrections = procedure.run.corrections
    return 0 < corrections < length and len(reading.rows) <= 3 * corrections + epoch_length + 2


def _rows_at_rest(rows: Sequence[StudentRow]) -> int:
    """How many rows leave the weights as the row above has them."""
    weights = [row.numbers.get("w") or row.numbers["before"] for row in rows]
    return sum(new == old or not any(new) for old, new in pairwise(weights))


def _cheapest(
    procedure: Procedure, readings: Sequence[TableReading], most: float = math.inf
) -> Marking | None:
    """The marking that costs least, if any is found that costs no more than `most`."""
    aligners = [_Aligner(procedure, reading) for reading in readings]
    ticket = count()  # so that equal costs keep their order
    heap: list[tuple[float, int, _Aligner, _Path | Marking]] = []

    def push(aligner: _Aligner, cost: float, item: _Path | Marking) -> None:
        if cost <= most:
            heapq.heappush(heap, (cost, next(ticket), aligner, item))

    for number, aligner in enumerate(aligners):
        first = aligner.start._replace(cost=number * _LESS_PLAIN)
        if aligner.layout.against_heading:
            first = first._replace(cost=first.cost + _WRONG)
        push(aligner, first.cost, first)
    best: dict[int, float] = {}  # by row: the cost of the first path to get there
    taken: Counter[tuple[_Aligner, int]] = Counter()
    seen: set[tuple[_Aligner, int, int, Weights]] = set()
    while heap:
        cost, _, aligner, path = heapq.heappop(heap)
        if isinstance(path, Marking):
            return path
        hopeless = cost > _HOPELESS
        if (hopeless and path.rows in best) or cost > best.setdefault(path.rows, cost) + _BEHIND:
            continue
        state = aligner, path.rows, path.done, path.weights
        if state in seen or taken[aligner, path.rows] >= _PATHS_A_ROW:
            continue
        seen.add(state)
        taken[aligner, path.rows] += 1
        if path.rows < len(aligner.rows):
            for onward in aligner.onward(path, realign=not hopeless):
                push(aligner, onward.cost, onward)
        elif marking := aligner.marking(path):
            push(aligner, cost + _UNFINISHED if marking.steps_short else cost, marking)
    return None


class _Aligner:
    """The ways in which a path through one reading can go on."""

    def __init__(self, procedure: Procedure, reading: TableReading) -> None:
        self._procedure, self._reading = procedure, reading
        self.layout, self.rows = reading
        self._step = procedure.epoch if self.layout.each_row == "epoch" else procedure.step
        self._epoch_length = procedure.problem.epoch_length
        self.start = _Path(0, 0, 0, procedure.start, procedure.start)

    def onward(self, path: _Path, *, realign: bool) -> Iterator[_Path]:
        """Each longer path, the plainest first. Only `realign` lets rows be missing or extra."""
        row = self.rows[path.rows]
        if (path.rows == 0 and self.layout.has_start) or self._closes_corrections(path.rows):
            yield self._weights_row(path, row)
            return
        for checked in self._weights_before(path, row):
            if self._gives_last_weights(path.rows):
                yield checked.then(MarkedRow(Kind.WEIGHTS, row, None, checked.weights), rows=1)
            elif self.layout.each_row == "correction":
                yield from self._next_correction(checked, row, realign=realign)
            else:
                yield from self._as_step(checked, row, self._step(path.done, checked.weights))
        if realign:
            repeated = path.rows > 0 and row.numbers == self.rows[path.rows - 1].numbers
            cost = _REPEATED if repeated and row.shows("x", "sum") else _EXTRA
            yield path.then(MarkedRow(Kind.EXTRA, row, None, path.weights), cost, rows=1)
            if self.layout.each_row == "correction":
                *_, (path, step) = self._past_right_records(path)
            else:
                step = self._step(path.done, path.weights)
            follows_gap = path.last is not None and path.last.kind == Kind.MISSING
            missing = MarkedRow(Kind.MISSING, None, step, step.after)
            yield path.then(missing, _NEXT_MISSING if follows_gap else _MISSING)

    def marking(self, path: _Path) -> Marking | None:
        """The marking of a path that has used every row. None if the layout does not allow it.

        A table of corrections may end with the whole clean epoch. But if that leaves out a single
        step in all, it is a table of every step with a row missing.
        """
        if self.layout.each_row != "correction":
            return Marking(self._procedure, self._reading, path.entries())
        entries = path.entries()
        passed = sum(entry.kind == Kind.PASSED for entry in entries)
        clean = sum(_is_clean_row(entry) for entry in entries)
        if clean and (clean != self._epoch_length or passed < 2):
            return None
        *_, (path, step) = self._past_right_records(path)
        return Marking(self._procedure, self._reading, path.entries(), at_rest=not step.moves)

    def _gives_last_weights(self, place: int) -> bool:
        """Whether this row only closes a table of weights before, by giving the last ones."""
        row = self.rows[place]
        if not self.layout.weights_before or not 0 < place == len(self.rows) - 1:
            return False
        others_work = self.rows[0].shows_working or self.layout.each_row == "correction"
        return others_work and not (row.shows_working or row.shows("x") or row.record)

    def _closes_corrections(self, place: int) -> bool:
        """Whether this row ends a table of corrections by naming no record, as the others do."""
        if self.layout.each_row != "correction" or self.layout.weights_before:
            return False
        row, above = self.rows[place], self.rows[place - 1]
        is_bare = not (row.record or row.shows_working or row.shows("x"))
        return 0 < place == len(self.rows) - 1 and is_bare and bool(above.record)

    def _weights_row(self, path: _Path, row: StudentRow) -> _Path:
        """The row as one that only states the weights as they stand."""
        field = "w" if row.shows("w") or "before" not in row.numbers else "before"
        start = path.weights
        wrong_cell = next(wrong_cells(row, {field: start}, start), None)
        after = weights_meant(self._procedure, row.numbers[field], start, start)
        entry = MarkedRow(Kind.WEIGHTS, row, None, after, wrong_cell)
        return path.then(entry, _WRONG if wrong_cell else 0, rows=1)

    def _weights_before(self, path: _Path, row: StudentRow) -> Iterator[_Path]:
        """The path once the row's own weights before its step are marked, if it gives any.

        Where the row above gave no weights after its step, a slip in these was made there.
        """
        procedure, weights = self._procedure, path.weights
        if "before" not in row.numbers:
            yield path
            return
        written = row.numbers["before"]
        wrong_cell = next(wrong_cells(row, {"before": weights}, weights), None)
        if wrong_cell and procedure.smooth and agrees(row, {"before": path.rounded}, weights):
            wrong_cell = None
        above = path.last
        if above and above.row and above.wrong_cell and above.row.numbers.get("w") == written:
            wrong_cell = None  # the slip has been charged there
        if not wrong_cell:
            yield path._replace(rounded=as_written(written, weights)) if procedure.smooth else path
            return
        meant = weights_meant(procedure, written, weights, weights)
        if above and above.row and above.step and path.earlier and "w" not in above.row.numbers:
            whole = replace(above.row, numbers=above.row.numbers | {"w": written})
            entry, base = judged(procedure, whole, above.step), path.earlier
            cost = path.cost + (0 if above.wrong_cell else _WRONG)
        else:
            entry, base = MarkedRow(Kind.WEIGHTS, row, None, meant, wrong_cell), path
            cost = path.cost + _WRONG
        for after, more in ((meant, 0), (weights, _NOT_CARRIED)):
            yield base.then(entry._replace(after=after))._replace(cost=cost + more, rows=path.rows)

    def _as_step(self, path: _Path, row: StudentRow, step: RuleStep) -> Iterator[_Path]:
        """The row as this step. After a slip the student may go on from either set of weights."""
        procedure = self._procedure
        entry = judged(procedure, row, step)
        if procedure.smooth and path.rounded != path.weights and not self._fits(entry, path.rows):
            # Rounding adds up if the student works on from the weights as they were written.
            other = judged(procedure, row, self._step(path.done, path.rounded))
            entry = other if self._fits(other, path.rows) else entry
        cost = _OTHER_LABEL if row.record not in (None, step.record) else 0
        if entry.wrong_cell:
            cost += _WRONG + (_OTHER_RECORD if entry.wrong_cell.field == "x" else 0)
        onward = path.then(entry, cost, rows=1)
        if procedure.smooth and "w" in row.numbers:
            onward = onward._replace(rounded=as_written(row.numbers["w"], path.rounded))
        yield onward
        if entry.wrong_cell and entry.after != step.after and onward.rows < len(self.rows):
            yield path.then(entry._replace(after=step.after), cost + _NOT_CARRIED, rows=1)

    def _fits(self, entry: MarkedRow, place: int) -> bool:
        """Whether a row is right, with the weights after it that only the next row may give."""
        if entry.wrong_cell or not self.layout.weights_before or place + 1 == len(self.rows):
            return not entry.wrong_cell
        return agrees(self.rows[place + 1], {"before": entry.after}, entry.after)

    def _next_correction(self, path: _Path, row: StudentRow, *, realign: bool) -> Iterator[_Path]:
        """The row as the next correction, or as a step on the way whose record it names."""
        *passed, (path, step) = self._past_right_records(path)
        if step.moves:
            yield from self._as_step(path, row, step)
        elif not realign:
            yield path.then(MarkedRow(Kind.EXTRA, row, None, path.weights), _EXTRA, rows=1)
        for earlier, right_record in passed:
            if _names_record(row, right_record):
                for onward in self._as_step(earlier, row, right_record):
                    assert onward.last
                    if not _is_clean_row(onward.last) or self._in_clean_epoch(right_record):
                        yield onward
        if realign and step.moves:
            unchanged = StudentRow(f"before {row.place}", {"w": [None] * len(step.before)})
            yield path.then(judged(self._procedure, unchanged, step), _WRONG + _OTHER_LABEL)

    def _past_right_records(self, path: _Path) -> Iterator[tuple[_Path, RuleStep]]:
        """Each coming step and the path to it, as far as a correction or two epochs without one."""
        for _ in range(2 * self._epoch_length + 1):
            yield path, (step := self._step(path.done, path.weights))
            if step.moves:
                return
            path = path.then(MarkedRow(Kind.PASSED, None, step, step.after))

    def _in_clean_epoch(self, step: RuleStep) -> bool:
        run = self._procedure.run
        return run.verdict == "settled" and step.epoch == run.epochs


def _names_record(row: StudentRow, step: RuleStep) -> bool:
    if row.shows("x"):
        return agrees(row, {"x": step.working["x"]}, step.before)
    return row.record == step.record


def _is_clean_row(entry: MarkedRow) -> bool:
    """Whether it is a right row for a record that needed no correction."""
    step = entry.step
    is_right_row = entry.kind == Kind.STEP and not entry.wrong_cell
    return is_right_row and step is not None and not (step.moves or step.mistake)
