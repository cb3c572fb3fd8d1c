"""Whether a table works another student's exercise. It is said to only on strong evidence."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from marki.classroom.grading.exercise_index import ExerciseIndex, weights_trail
from marki.classroom.marking.conventions import OTHER_CONVENTION
from marki.classroom.marking.marks import Marks
from marki.errors import InputError

_LEAST_SCORE = 0.7  # of a copy, on the other exercise
_LEAST_LEAD = 0.3  # of that score over the one on its owner's
_LEAST_WEIGHTS = 2  # different rows of weights, in two tables that are taken for one

MarksOn = Callable[[str], Marks]  # marks one submission on the exercise with this stem


def copied_from(owner: str, marks_on: MarksOn, index: ExerciseIndex) -> str | None:
    """The student whose exercise a table works, going by its numbers, if that is not its owner."""
    own = marks_on(owner)
    if own.score + _LEAST_LEAD > 1 or own.marking.mistakes_throughout:
        return None
    # Weights alone, from a start that the class shares, may nearly fit another by chance.
    is_bare = not any(row.written("x", "sum") for row in own.marking.reading.rows)
    for stem, has_its_records in index.likeliest(own, owner).items():
        other = marks_on(stem)
        is_better = other.score >= max(_LEAST_SCORE, own.score + _LEAST_LEAD)
        may_be_chance = is_bare and (_is_one_slip(own) or len(other.marking.faults) > 1)
        if (has_its_records and other.score >= own.score) or (
            is_better and not may_be_chance and OTHER_CONVENTION not in own.mistakes
        ):
            return stem
    return None


def clearly_worked(anyone: str, marks_on: MarksOn, index: ExerciseIndex) -> str | None:
    """The student whose exercise a file with no owner works, if it clearly works one.

    A class's exercises are alike, so that of `anyone` serves to read the table.
    """
    try:
        stems = index.likeliest(marks_on(anyone), owner=None)
    except InputError:
        return None
    return next((stem for stem in stems if marks_on(stem).score >= _LEAST_SCORE), None)


def shared_tables(tables: Sequence[tuple[str, Marks]]) -> dict[Marks, tuple[str, Marks]]:
    """The tables that have a classmate's weights, row for row, and fit that one's exercise better.

    Each of `tables` is its owner, and its marks on their exercise. So is each value, for the
    classmate. This finds a copy with a slip, which may have too few right numbers to be looked up.
    """
    by_weights = defaultdict(list)
    for owner, marks in tables:
        trail = weights_trail(marks.readings[0].rows)
        if len(set(trail)) >= _LEAST_WEIGHTS:
            by_weights[trail].append((owner, marks))
    copies = {}
    for alike in by_weights.values():
        author, best = max(alike, key=lambda table: table[1].score)
        for owner, marks in alike:
            is_explained = _is_one_slip(marks) or marks.marking.mistakes_throughout
            if owner != author and marks.score + _LEAST_LEAD <= best.score and not is_explained:
                copies[marks] = author, best
    return copies


def _is_one_slip(marks: Marks) -> bool:
    return len(marks.marking.faults) + bool(marks.marking.steps_short) <= 1
