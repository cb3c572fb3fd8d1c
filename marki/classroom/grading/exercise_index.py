"""Which of a class's exercises a table seems to work, told from its numbers alone.

Marking each wrong table against every exercise would take minutes. So a table's inputs, weights
and changes of weight are looked up among those of the keys, and only the few exercises that they
point to are marked. A slip spoils all the weights after it, but not the inputs or the changes.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice, pairwise

from marki.classroom.reading.layouts import TableReading
from marki.classroom.reading.student_rows import StudentRow
from marki.classroom.setting.exercise import RECORDS, Exercise
from marki.exact.numerals import Number

Vector = tuple[float, ...]
Clue = tuple[str, Vector]  # "x", "sum", "w" or "Δw", and its numbers

_INPUTS = 2  # of each record, without the bias input
_ENOUGH_ROWS, _ENOUGH_CLUES, _ENOUGH_EVIDENCE = 3, 3, 4  # less is often there by chance
_LIKELIEST = 3
_LARGEST = 10**9  # no exercise has such a number, and a float may not hold one
_MOST_ROWS = 100  # far more than an exercise's table takes


class ExerciseIndex:
    """The numbers of each exercise's right table. An exercise is given by its file's stem."""

    def __init__(self, exercises: Mapping[str, Exercise]) -> None:
        self._exercises = exercises

    @cached_property
    def _clues(self) -> dict[str, Counter[Clue]]:
        return {stem: _key_clues(exercise) for stem, exercise in self._exercises.items()}

    @cached_property
    def _records(self) -> dict[str, set[tuple[Vector, bool]]]:
        """Each record's inputs, and whether its target is high."""
        return {
            stem: {
                (_rounded(step.x[-_INPUTS:]), step.targets[0] > 0)
                for step in exercise.steps[:RECORDS]
            }
            for stem, exercise in self._exercises.items()
        }

    def with_records(self, readings: Sequence[TableReading], owner: str) -> list[str]:
        """The exercises whose records, with their targets, are all in the table.

        There are none if the table has most of the `owner`'s inputs, since a slip in copying one
        might give another student's records by chance.
        """
        stems: dict[str, None] = {}
        for rows in _row_sets(readings):
            pairs = ((_written(row, "x")[-_INPUTS:], _written(row, "t")) for row in rows)
            written = {(x, t[0] > 0) for x, t in pairs if x and t}
            own = {x for x, _ in written} & {x for x, _ in self._records[owner]}
            if 2 * len(own) > RECORDS:
                return []
            for stem, records in self._records.items():
                if len(records) == RECORDS and records <= written:
                    stems[stem] = None
        return list(stems)[:_LIKELIEST]

    def likeliest(self, readings: Sequence[TableReading], owner: str | None) -> list[str]:
        """The few exercises of which the table has more numbers than of the `owner`'s."""
        written: Counter[Clue] = Counter()
        for rows in _row_sets(readings):
            if len(rows) >= _ENOUGH_ROWS:
                inputs = (_written(row, "x") for row in rows)
                sums = (_written(row, "sum") for row in rows)
                written |= _clues(inputs, filter(None, sums), weights_trail(rows))
        evidence = {stem: _evidence(clues & written) for stem, clues in self._clues.items()}
        least = max(_ENOUGH_EVIDENCE, evidence[owner] + 1 if owner else 0)
        stems = [stem for stem, found in evidence.items() if found >= least]
        return sorted(stems, key=evidence.__getitem__, reverse=True)[:_LIKELIEST]


def weights_trail(rows: Sequence[StudentRow]) -> tuple[Vector, ...]:
    """The weights of each row that gives any."""
    return tuple(filter(None, (_written(row, "w") or _written(row, "before") for row in rows)))


def _clues(
    inputs: Iterable[Vector], sums: Iterable[Vector], weights: Iterable[Vector]
) -> Counter[Clue]:
    """The first sum, each distinct input and set of weights, and every change of weights."""
    trail = list(weights)
    clues = Counter({("x", x[-_INPUTS:]) for x in inputs} | {("w", w) for w in trail})
    clues.update(("sum", total) for total in islice(sums, 1))
    for old, new in pairwise(trail):
        if old != new:
            clues["Δw", _rounded([b - a for a, b in zip(old, new, strict=False)])] += 1
    return clues


def _key_clues(exercise: Exercise) -> Counter[Clue]:
    first_epoch = exercise.steps[:RECORDS]
    inputs, sums = [_rounded(step.x) for step in first_epoch], [_rounded(first_epoch[0].sums)]
    trail = [exercise.start, *(step.weights[0] for step in exercise.steps if step.moved)]
    return _clues(inputs, sums, map(_rounded, trail)) | _corrections(exercise)


def _corrections(exercise: Exercise) -> Counter[Clue]:
    """The change that each record would call for, twice, as a slip alters which ones are made."""
    scenario = exercise.problem.scenario
    unit, training = scenario.unit, scenario.training
    if training.rule.fits_sums:
        return Counter()
    gain = training.rate * (1 - unit.low if training.rule.name == "difference" else 1)
    steps = exercise.steps[:RECORDS]
    changes = ([gain * x if step.targets[0] > 0 else -gain * x for x in step.x] for step in steps)
    return Counter({("Δw", _rounded(change)): 2 for change in changes})


def _evidence(shared: Counter[Clue]) -> int:
    """Weights count twice, as they are the least likely to agree by chance."""
    if shared.total() < _ENOUGH_CLUES:
        return 0
    return shared.total() + sum(kind == "w" for kind, _ in shared)


def _row_sets(readings: Sequence[TableReading]) -> Iterable[list[StudentRow]]:
    """The rows with the bias first, and with it last if the headings allow that."""
    first = {reading.layout.bias_last: reading.rows for reading in reversed(readings)}
    return [rows[:_MOST_ROWS] for rows in first.values()]


def _written(row: StudentRow, field: str) -> Vector:
    """The numbers that the row gives for a field. Empty if any cannot be read."""
    cells = [cell for cell in row.numbers.get(field, ()) if cell]
    if not all(cell.readable and -_LARGEST < cell.value < _LARGEST for cell in cells):
        return ()
    return _rounded([cell.value for cell in cells])


def _rounded(vector: Sequence[Number]) -> Vector:
    return tuple(round(float(number), 2) for number in vector)
