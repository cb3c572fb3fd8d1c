"""Which step each row of a table is: the reading of it that needs the fewest faults.

This is a search for the cheapest path through the table. `aligners.py` says how a path may go on,
and what that costs.
"""

import heapq
import math
from collections import Counter
from collections.abc import Sequence
from itertools import count, pairwise

from marki.classroom.marking.aligners import LEAST_FAULT, Aligner, SearchPath, aligner_for
from marki.classroom.marking.marked_table import MarkedTable
from marki.classroom.marking.procedure import Procedure, Weights
from marki.classroom.reading.layouts import TableReading

_UNFINISHED = 0.95  # the cost of a table that ends too soon
_LESS_PLAIN = 0.001  # the cost of each reading that comes before
_ONE_FAULT = 1.9  # the most that one costs
_PATHS_A_ROW = 4  # that go on from one row of one reading
_MOST_BEHIND = 2.2  # faults by which a path may trail the best at its row
_MOST_FAULTS = 40  # after which rows are no longer realigned, so that the time stays linear
_MOST_STEPS = 20_000  # that a table of epochs may stand for


def best_marking(procedure: Procedure, readings: Sequence[TableReading]) -> MarkedTable:
    """The table marked in the reading, and with the alignment, that is fairest to its writer."""
    readings = [each for each in readings if _is_possible(procedure, each)]
    for reading in readings:
        if marking := faultless_marking(procedure, reading):
            return marking
    if marking := _cheapest(procedure, readings, most=_ONE_FAULT):
        return marking
    # One mistake made in many rows is likelier than a few unrelated faults.
    for reading in readings:
        if reading.layout.each_row == "step" and len(reading.rows) <= _MOST_FAULTS:
            marking = row_by_row(procedure, reading)
            if marking.mistakes_throughout:
                return marking
    return _cheapest(procedure, readings) or row_by_row(procedure, readings[0])


def faultless_marking(procedure: Procedure, reading: TableReading) -> MarkedTable | None:
    """The table marked in this reading, if that makes it wholly right."""
    aligner = aligner_for(procedure, reading)
    path: SearchPath | None = aligner.start
    while path and path.rows < len(reading.rows):
        onward = aligner.onward(path, realign=False)
        path = next((each for each in onward if each.cost - path.cost < LEAST_FAULT), None)
    marking = path and aligner.marking(path)
    return marking if marking and marking.right else None


def row_by_row(procedure: Procedure, reading: TableReading) -> MarkedTable:
    """The table marked with each row as the next step, whatever it holds."""
    aligner = aligner_for(procedure, reading)
    path = aligner.start
    while path.rows < len(reading.rows):
        path = next(aligner.onward(path, realign=False))
    return MarkedTable(procedure, reading, path.entries())


def _is_possible(procedure: Procedure, reading: TableReading) -> bool:
    """Whether a table could be meant as one that leaves steps out, if this reading has it so."""
    if reading.layout.each_row == "step":
        return True
    length, epoch_length = procedure.length, procedure.epoch_length
    if reading.layout.each_row == "epoch":
        return epoch_length > 1 and length != 1 and len(reading.rows) * epoch_length <= _MOST_STEPS
    weights = (row.weights for row in reading.rows[:-epoch_length])
    unchanged = sum(new == old or not any(new) for old, new in pairwise(weights))
    if length is None or procedure.smooth or unchanged > 1:
        return False
    corrections = procedure.run.corrections
    return 0 < corrections < length and len(reading.rows) <= 3 * corrections + epoch_length + 2


def _cheapest(
    procedure: Procedure, readings: Sequence[TableReading], most: float = math.inf
) -> MarkedTable | None:
    """The marking that costs least, if any is found that costs no more than `most`."""
    aligners = [aligner_for(procedure, reading) for reading in readings]
    ticket = count()  # so that equal costs keep their order
    heap: list[tuple[float, int, Aligner, SearchPath | MarkedTable]] = []

    def push(aligner: Aligner, cost: float, item: SearchPath | MarkedTable) -> None:
        if cost <= most:
            heapq.heappush(heap, (cost, next(ticket), aligner, item))

    for number, aligner in enumerate(aligners):
        cost = number * _LESS_PLAIN
        push(aligner, cost, aligner.start._replace(cost=cost))
    best: dict[int, float] = {}  # by row: the cost of the first path to get there
    taken: Counter[tuple[Aligner, int]] = Counter()
    seen: set[tuple[Aligner, int, int, Weights]] = set()
    while heap:
        cost, _, aligner, path = heapq.heappop(heap)
        if isinstance(path, MarkedTable):
            return path
        gives_up = cost > _MOST_FAULTS
        if gives_up and path.rows in best:
            continue
        if cost > best.setdefault(path.rows, cost) + _MOST_BEHIND:
            continue
        state = aligner, path.rows, path.done, path.weights
        if state in seen or taken[aligner, path.rows] >= _PATHS_A_ROW:
            continue
        seen.add(state)
        taken[aligner, path.rows] += 1
        if path.rows < len(aligner.rows):
            for onward in aligner.onward(path, realign=not gives_up):
                push(aligner, onward.cost, onward)
        elif marking := aligner.marking(path):
            push(aligner, cost + _UNFINISHED if marking.steps_short else cost, marking)
    return None
