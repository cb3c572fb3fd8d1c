"""Seeded exercises: small problems drawn at random, and kept if they are as hard as was asked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle
from typing import NamedTuple

import numpy as np

from marki.chance import Stream, generator
from marki.classroom.setting.course import check_course, conventions_of, course_start, length_of
from marki.classroom.setting.exercise import RECORDS, Difficulty, Exercise
from marki.errors import InputError
from marki.exact.scaled import Array
from marki.scenario.scenario import Scenario

_USUAL_CORRECTIONS = range(2, 9)
_ATTEMPTS = 4000  # for each exercise
LARGEST_INPUT = 3
_LARGEST_START = 2


class DrawnProblems(NamedTuple):
    """The numbers of small problems. Each array has an entry for each problem."""

    inputs: Array  # records × 2
    targets: Array  # −1 for low and +1 for high
    starts: Array | None  # None where the course names the start

    def scenario(
        self, place: int, course: Scenario, title: str, length: dict[str, int]
    ) -> Scenario:
        """The problem at `place` under the course's conventions, with a `length_of` its kind."""
        conventions = conventions_of(course)
        targets = np.where(self.targets[place] > 0, 1, course.unit.low)
        start = course_start(course) if self.starts is None else self.starts[place].tolist()
        return Scenario(
            source=course.source,
            title=title,
            records={"inputs": self.inputs[place].tolist(), "targets": targets.tolist()},
            unit=conventions["unit"],
            training=conventions["training"] | {"start": start} | length,
        )


def exercises(
    course: Scenario, amount: int, kinds: Sequence[str], difficulty: Difficulty
) -> Iterator[Exercise]:
    """`amount` different exercises under the conventions of `course`, drawn with its seed.

    The kinds take turns. A longer quiz begins with the exercises of a shorter one. Raises
    `InputError` if the course's rule is not one to set, or no exercise is as hard as was asked.
    """
    check_course(course, kinds, difficulty)
    seen: set[str] = set()
    for number, kind in zip(range(1, amount + 1), cycle(kinds), strict=False):
        rng = generator(course.training.seed, Stream.RECORDS, number)
        wanted = difficulty
        if course.training.rule.fits_sums or (kind == "step" and len(set(kinds)) > 1):
            wanted = Difficulty(tie=difficulty.tie)
        elif kind != "step" and wanted.cycles is None:
            wanted = replace(wanted, cycles=wanted.ends_either_way(kind) and bool(rng.integers(2)))
        length = length_of(course, kind, wanted)
        for _ in range(_ATTEMPTS):
            problem = _one_problem(course, rng, crossed=bool(wanted.cycles))
            scenario = problem.scenario(0, course, f"Exercise {number}", length)
            exercise = Exercise.solved(kind, scenario)
            if _is_as_hard(exercise, wanted) and exercise.question not in seen:
                seen.add(exercise.question)
                yield exercise
                break
        else:
            raise InputError(
                f"None of {_ATTEMPTS:,} small problems gave exercise {number} what it needs under "
                f"these conventions: {wanted or 'a single step'}, within {wanted.epochs} epochs. "
                "Loosen --corrections, --tie or --cycles, or change the conventions."
            )


def random_problems(
    course: Scenario, rng: np.random.Generator, tries: int, *, largest: int, crossed: bool = False
) -> DrawnProblems:
    """Those of so many `tries` that have distinct points of two classes. There may be none.

    No input is larger than `largest`, unless the points are `crossed`. That lays them out as XOR's
    are, on a parallelogram, so that the rule soon cycles.
    """
    points = rng.integers(-largest, largest + 1, (tries, RECORDS, 2))
    high = rng.integers(2, size=(tries, RECORDS))
    if crossed:
        points[:, 3] = points[:, 1] + points[:, 2] - points[:, 0]
        high = high[:, :1] ^ np.array([0, 1, 1, 0])
    order = rng.permuted(np.tile(np.arange(RECORDS), (tries, 1)), axis=1)
    shuffled = np.arange(tries)[:, None], order
    places = np.sort(points @ [2 * LARGEST_INPUT + 1, 1])  # a number for each point of the grid
    small = abs(points).max(axis=(1, 2)) <= LARGEST_INPUT
    kept = small & np.diff(places).all(axis=1) & np.diff(high).any(axis=1)
    starts = None
    if course_start(course) is None:
        knobs = 3 if course.unit.bias_input else 2
        starts = rng.integers(-_LARGEST_START, _LARGEST_START + 1, (kept.sum(), knobs))
    targets = np.where(high[shuffled][kept], 1, -1).astype(np.int8)
    return DrawnProblems(points[shuffled][kept], targets, starts)


def _one_problem(
    course: Scenario, rng: np.random.Generator, *, crossed: bool = False
) -> DrawnProblems:
    """A single random problem. Its inputs are often smaller than they may be."""
    while True:
        largest = int(rng.integers(1, LARGEST_INPUT + 1))
        problems = random_problems(course, rng, 1, largest=largest, crossed=crossed)
        if len(problems.inputs):
            return problems


def _is_as_hard(exercise: Exercise, wanted: Difficulty) -> bool:
    run = exercise.run
    corrections: Sequence[int] = _USUAL_CORRECTIONS
    if wanted.corrections is not None:
        corrections = [wanted.corrections]
    elif not run.log.judges:
        corrections = range(1, RECORDS + 1)
    elif exercise.kind == "step":
        corrections = [0, 1]
    has_verdict = run.log.judges and exercise.kind != "step"
    if has_verdict and run.verdict != ("cycling" if wanted.cycles else "settled"):
        return False
    return run.corrections in corrections and wanted.tie in (None, exercise.has_tie)
