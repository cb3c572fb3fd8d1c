"""Seeded exercises: small problems drawn at random, and kept if they are as hard as was asked.

Few random problems take exactly the same work, and setting one up takes a millisecond. So the
numeric rule works thousands side by side, and only those that fit become exercises.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import cycle, islice
from typing import Any, NamedTuple

import numpy as np

from marki.chance import Stream, generator
from marki.classroom.setting.course import check_course, conventions_of, course_start
from marki.classroom.setting.exercise import RECORDS, Difficulty, Exercise, Workload
from marki.errors import InputError
from marki.exact.numerals import count
from marki.exact.scaled import Array, Scaled
from marki.numeric.inputs import input_vectors
from marki.numeric.side_by_side import endings
from marki.runs.setup import set_up
from marki.scenario.scenario import Scenario

_LARGEST_INPUT, _LARGEST_START = 3, 2
# Problems are tried in rounds. The small ones come first, so a usual quiz never waits for Numba.
_ROUNDS = [2000] * 8 + [40_000] * 100
_ROUNDS_WITHOUT_ANY = 14  # after which the search ends
_SAMPLE = 300  # problems, whose commonest workload a class gets
_MOST_REPEATS = 500  # problems in a row that are no new exercise


class _Candidate(NamedTuple):
    """A problem that is hard enough, as the work that it takes and its scenario's tables."""

    workload: Workload
    tables: dict[str, Any]
    tried: int  # problems so far, with this one


def exercises(
    course: Scenario, amount: int, kinds: Sequence[str], difficulty: Difficulty
) -> Iterator[Exercise]:
    """`amount` different exercises under the conventions of `course`, drawn with its seed.

    The kinds take turns. A longer quiz begins with the exercises of a shorter one. Raises
    `InputError` if the course's rule is not one to set, or no exercise is as hard as was asked.
    """
    check_course(course, kinds, difficulty)
    rng, seen = generator(course.training.seed, Stream.RECORDS, 0), set[str]()

    @cache
    def candidates(kind: str, wanted: Difficulty) -> Iterator[_Candidate]:
        corrections = range(2) if kind == "step" else range(2, 9)
        return _candidates(course, kind, wanted, corrections, rng, for_class=False)

    for number, kind in enumerate(islice(cycle(kinds), amount), 1):
        is_among_runs = kind == "step" and len(set(kinds)) > 1
        outcomes = (Difficulty(tie=difficulty.tie) if is_among_runs else difficulty).outcomes(kind)
        wanted = outcomes[rng.integers(len(outcomes))]
        if not (exercise := _new(candidates(kind, wanted), kind, f"Exercise {number}", seen)):
            raise _too_few(len(seen), wanted)
        yield exercise


def equal_exercises(
    course: Scenario,
    titles: Sequence[str],
    kind: str,
    difficulty: Difficulty,
    *,
    seed: int,
    earlier: Sequence[Exercise],
) -> Iterator[Exercise]:
    """An exercise for each title, all different and of one workload, to mark a class on one scale.

    That is the workload of the `earlier` exercises, none of which is drawn again. With none, it is
    the commonest that `difficulty` allows. Raises `InputError` as `exercises` does.
    """
    check_course(course, [kind], difficulty)
    rng, seen = generator(seed, Stream.RECORDS, len(earlier)), set(map(_identity, earlier))
    corrections = range(1, 2) if kind == "step" else range(4, 7)
    streams = [
        _candidates(course, kind, wanted, corrections, rng, for_class=True)
        for wanted in difficulty.outcomes(kind)
    ]
    if earlier:
        workload = earlier[0].workload
    else:  # where the run may end either way, it is the commonest for the rarer of the two
        shares = list(map(_shares, streams))
        if not (shared := shares[0].keys() & shares[-1].keys()):
            raise _too_few(0, difficulty)
        workload = max(sorted(shared), key=lambda work: min(each[work] for each in shares))
    for title in titles:
        stream = streams[rng.integers(len(streams))]
        fitting = (each for each in stream if each.workload == workload)
        if not (exercise := _new(fitting, kind, title, seen)):
            raise _too_few(len(seen), workload)
        yield exercise


def _shares(candidates: Iterator[_Candidate]) -> dict[Workload, float]:
    """The share of all random problems that are candidates with each workload, from a sample."""
    sample = list(islice(candidates, _SAMPLE))
    tally = Counter(each.workload for each in sample)
    return {workload: found / sample[-1].tried for workload, found in tally.items()}


def _new(
    candidates: Iterator[_Candidate], kind: str, title: str, seen: set[str]
) -> Exercise | None:
    """The next that is not among those `seen`, to which it is added."""
    for workload, tables, _ in islice(candidates, _MOST_REPEATS):
        exercise = Exercise.solved(kind, Scenario(title=title, **tables))
        # The delta rule is worked in floats, where `endings` takes a near miss for a tie.
        if exercise.workload == workload and _identity(exercise) not in seen:
            seen.add(_identity(exercise))
            return exercise
    return None


def _identity(exercise: Exercise) -> str:
    """What no two exercises may share: the answer, or where there are too few, the question."""
    if exercise.run.corrections > 2:
        return str([step.weights for step in exercise.steps])
    records = exercise.problem.records
    return str([records.inputs.counts, records.targets, exercise.start])


def _too_few(found: int, wanted: Difficulty | Workload) -> InputError:
    return InputError(
        f"No {'other ' if found else ''}small problem has {str(wanted) or 'what a quiz needs'} "
        f"under these conventions, with {count(found, 'exercise')} drawn. "
        "Loosen --corrections, --tie or --cycles, or change the conventions."
    )


def _candidates(
    course: Scenario,
    kind: str,
    wanted: Difficulty,
    usual_corrections: range,
    rng: np.random.Generator,
    *,
    for_class: bool,
) -> Iterator[_Candidate]:
    """Random problems that are as hard as is `wanted`.

    Their inputs are often smaller than they may be, but not `for_class`, where they would be too
    alike. Nor is one of those corrected back to its start, as the sheet would show its answer.
    """
    length = {"steps": 1} if kind == "step" else {"max_epochs": wanted.epochs}
    if kind != "step" and course.training.rule.fits_sums:
        length, usual_corrections = {"epochs": 1}, range(1, RECORDS + 1)
    corrections = usual_corrections if wanted.corrections is None else [wanted.corrections]
    conventions, start = conventions_of(course), course_start(course)

    def tables(place: int) -> dict[str, Any]:
        levels = np.where(targets[place] > 0, 1, course.unit.low)
        own = {"start": starts[place].tolist() if start is None else start}
        return {
            "source": course.source,
            "records": {"inputs": inputs[place].tolist(), "targets": levels.tolist()},
            "unit": conventions["unit"],
            "training": conventions["training"] | own | length,
        }

    found = tried = 0
    for number, tries in enumerate(_ROUNDS, 1):
        inputs, targets = _random_records(rng, tries, often_small=not for_class)
        shape = len(inputs), 3 if course.unit.bias_input else 2
        starts = rng.integers(-_LARGEST_START, _LARGEST_START + 1, shape)
        like = set_up(Scenario(**tables(0))).problem
        knobs = Scaled(starts)
        if start is not None:
            knobs = Scaled(np.broadcast_to(like.start().counts, shape), like.start().per)
        x = input_vectors(Scaled(inputs.reshape(-1, 2)), like.rig).counts
        x = x.reshape(len(inputs), RECORDS, -1)
        ends = endings(like, Scaled(x), targets.T, knobs, finds_ties=True)
        fits = np.isin(ends.corrections, corrections)
        if for_class:
            fits &= (ends.weights.floats() != knobs.floats()).any(axis=1) | (ends.corrections == 0)
        if wanted.tie is not None:
            fits &= ends.has_tie == wanted.tie
        if "max_epochs" in length:
            fits &= ends.verdicts == ("cycling" if wanted.cycles else "settled")
        for place in np.flatnonzero(fits).tolist():
            work = (each[place].item() for each in (ends.steps, ends.corrections, ends.has_tie))
            yield _Candidate(Workload(*work), tables(place), tried + place + 1)
            found += 1
        tried += len(inputs)
        if number == _ROUNDS_WITHOUT_ANY and not found:
            return


def _random_records(
    rng: np.random.Generator, tries: int, *, often_small: bool
) -> tuple[Array, Array]:
    """The inputs and the ±1 targets of those `tries` that have distinct points of two classes."""
    largest = rng.integers(1 if often_small else _LARGEST_INPUT, _LARGEST_INPUT + 1, (tries, 1, 1))
    points = rng.integers(-largest, largest + 1, (tries, RECORDS, 2))
    targets = rng.choice(np.array([-1, 1], np.int8), (tries, RECORDS))
    places = np.sort(points @ [2 * _LARGEST_INPUT + 1, 1])  # a number for each point of the grid
    kept = np.diff(places).all(axis=1) & np.diff(targets).any(axis=1)
    return points[kept], targets[kept]
