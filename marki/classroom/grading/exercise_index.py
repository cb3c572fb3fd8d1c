"""Which of a class's exercises a table seems to work, told from its numbers alone.

Marking each wrong table against every exercise would take minutes. So a table's records, weights
and changes of weight are looked up among those of the keys, and only the few exercises that they
point to are marked. A slip spoils all the weights after it, but not the records or the changes.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from marki.classroom.marking.marks import Marks
from marki.classroom.reading.student_rows import StudentRow
from marki.classroom.setting.exercise import RECORDS, Exercise
from marki.exact.numerals import Number

Vector = tuple[float, ...]
Clue = tuple[str, Vector]  # "x", "record", "w" or "Δw", and its numbers

_INPUTS = 2  # of each record, without the bias input
_ENOUGH_CLUES = 3  # fewer are often there by chance
_LIKELIEST = 3
_LARGEST = 10**9  # no exercise has such a number, and a float may not hold one
_MOST_ROWS = 100  # far more than an exercise's table takes


class ExerciseIndex:
    """The numbers of each exercise's right table. An exercise is given by its file's stem."""

    def __init__(self, exercises: Mapping[str, Exercise]) -> None:
        self._clues = {
            stem: _clues(
                [(_rounded(step.x), _rounded(step.targets)) for step in exercise.steps],
                map(_rounded, [exercise.start, *(step.weights[0] for step in exercise.steps)]),
            )
            for stem, exercise in exercises.items()
        }

    def likeliest(self, marks: Marks, owner: str | None) -> dict[str, bool]:
        """The few exercises of which a table has more numbers than of its `owner`'s.

        With each is whether the table has all its records, and at most half of the owner's inputs.
        With more of those, a slip in copying one might give another's records by chance.
        """
        written = max(
            (_table_clues(reading.rows[:_MOST_ROWS]) for reading in marks.readings),
            key=lambda found: max(len(found & clues) for clues in self._clues.values()),
        )
        shared = {
            stem: Counter(kind for kind, _ in clues & written)
            for stem, clues in self._clues.items()
        }
        own = shared.get(owner or "", Counter())
        least = max(_ENOUGH_CLUES, own.total() + 1)
        stems = sorted(shared, key=lambda stem: shared[stem].total(), reverse=True)
        return {
            stem: shared[stem]["record"] == RECORDS >= 2 * own["x"]
            for stem in stems[:_LIKELIEST]
            if shared[stem].total() >= least
        }


def weights_trail(rows: Sequence[StudentRow]) -> tuple[Vector, ...]:
    """The weights of each row that gives any."""
    return tuple(filter(None, (_written(row, "w") or _written(row, "before") for row in rows)))


def _table_clues(rows: Sequence[StudentRow]) -> set[Clue]:
    return _clues([(_written(row, "x"), _written(row, "t")) for row in rows], weights_trail(rows))


def _clues(records: Iterable[tuple[Vector, Vector]], weights: Iterable[Vector]) -> set[Clue]:
    """A record is its inputs, and whether its target is high."""
    trail = list(weights)
    clues = {("w", w) for w in trail}
    for x, t in records:
        clues |= {("x", x[-_INPUTS:]), ("record", (*x[-_INPUTS:], *(level > 0 for level in t)))}
    for old, new in pairwise(trail):
        if old != new:
            clues.add(("Δw", _rounded(b - a for a, b in zip(old, new, strict=False))))
    return clues


def _written(row: StudentRow, field: str) -> Vector:
    """The numbers that the row gives for a field. Empty if any cannot be read."""
    cells = [cell for cell in row.numbers.get(field, ()) if cell]
    if not all(cell.readable and -_LARGEST < cell.value < _LARGEST for cell in cells):
        return ()
    return _rounded(cell.value for cell in cells)


def _rounded(vector: Iterable[Number]) -> Vector:
    return tuple(round(float(number), 2) for number in vector)
