"""Different exercises that take the same work, so that a class can be marked on one scale.

Few random problems take exactly the same work, and setting one up takes a millisecond. So the
numeric rule works thousands side by side, and only those that fit become exercises.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from marki.chance import Stream, generator
from marki.classroom.setting.course import check_course, length_of
from marki.classroom.setting.exercise import Difficulty, Exercise
from marki.classroom.setting.random_exercises import LARGEST_INPUT, DrawnProblems, random_problems
from marki.errors import InputError
from marki.exact.numerals import count
from marki.exact.scaled import Array, Scaled
from marki.numeric.inputs import input_vectors
from marki.numeric.side_by_side import endings, joined
from marki.runs.setup import Setup, set_up
from marki.scenario.problem import Problem
from marki.scenario.scenario import Scenario

# Problems are tried in rounds. The small ones come first, so a usual class never waits for Numba.
_SMALL_ROUND, _LARGE_ROUND = 2000, 40_000
_ROUNDS = [_SMALL_ROUND] * 8 + [_LARGE_ROUND] * 100
_ROUNDS_FOR_WORKLOAD = 14  # the most that are spent on finding the commonest one
_COMMON_ENOUGH = 20  # problems with one workload, which end that search early
_MOST_REPEATS = 500  # problems in a row that are no new exercise
_USUAL_CORRECTIONS = (4, 5, 6)


class Workload(NamedTuple):
    """The work that an exercise takes."""

    steps: int
    corrections: int
    tie: bool

    @classmethod
    def of(cls, exercise: Exercise) -> "Workload":
        """The work that this exercise takes."""
        return cls(len(exercise.steps), exercise.run.corrections, exercise.has_tie)

    def __str__(self) -> str:
        tie = "a tie" if self.tie else "no tie"
        return f"{count(self.steps, 'step')}, {count(self.corrections, 'correction')} and {tie}"


class EqualExercises:
    """Draws exercises of one kind under a course's conventions, all with one `workload`.

    That is the workload of the `earlier` exercises, none of which is drawn again. With none, it is
    the commonest that `difficulty` allows. Raises `InputError` if the course's rule is not one to
    set, or no problem is as hard as was asked.
    """

    def __init__(
        self,
        course: Scenario,
        kind: str,
        difficulty: Difficulty,
        *,
        seed: int,
        earlier: Sequence[Exercise] = (),
    ) -> None:
        check_course(course, [kind], difficulty)
        self._course, self._kind, self._difficulty = course, kind, difficulty
        self._length = length_of(course, kind, difficulty)
        self._rng = generator(seed, Stream.RECORDS, len(earlier))
        self._tries = iter(_ROUNDS)
        self._seen = set(map(_identity, earlier))
        self._outcomes = [bool(difficulty.cycles)]  # whether the run cycles
        if difficulty.ends_either_way(kind):
            self._outcomes = [False, True]
        self.workload = Workload.of(earlier[0]) if earlier else self._commonest_workload()
        self._candidates = {cycles: self._fitting(cycles) for cycles in self._outcomes}

    def draw(self, title: str) -> Exercise:
        """A new exercise. Raises `InputError` if these conventions allow no more."""
        cycles = self._outcomes[self._rng.integers(len(self._outcomes))]
        for problems, place in islice(self._candidates[cycles], _MOST_REPEATS):
            scenario = problems.scenario(place, self._course, title, self._length)
            exercise = Exercise.solved(self._kind, scenario)
            # The delta rule is worked in floats, where `endings` takes a near miss for a tie.
            if Workload.of(exercise) == self.workload and _identity(exercise) not in self._seen:
                self._seen.add(_identity(exercise))
                return exercise
        raise InputError(
            f"These conventions gave only {count(len(self._seen), 'different exercise')} with "
            f"{self.workload}. Loosen --corrections, --tie or --cycles, or change the conventions."
        )

    def _commonest_workload(self) -> Workload:
        """Where the run may end either way, it is the commonest for the rarer of the two."""
        difficulty = self._difficulty
        corrections: Sequence[int] = _USUAL_CORRECTIONS
        if difficulty.corrections is not None:
            corrections = [difficulty.corrections]
        elif self._kind == "step" or self._course.training.batch:
            corrections = [1]
        tallies: dict[bool, Counter[Workload]] = {cycles: Counter() for cycles in self._outcomes}
        for _, work, usable in islice(self._rounds(), _ROUNDS_FOR_WORKLOAD):
            for cycles, tally in tallies.items():
                tally.update(
                    Workload(steps, made, bool(tie))
                    for steps, made, tie in work[usable[cycles]].tolist()
                    if made in corrections and difficulty.tie in (None, bool(tie))
                )
            shared = tallies[self._outcomes[0]] & tallies[self._outcomes[-1]]
            if max(shared.values(), default=0) >= _COMMON_ENOUGH:
                break
        if not shared:
            raise InputError(
                "No small problem has what the exercises need under these conventions: "
                f"{str(difficulty) or 'the same work for all'}, within {difficulty.epochs} epochs. "
                "Loosen --corrections, --tie or --cycles, or change the conventions."
            )
        return shared.most_common(1)[0][0]

    def _fitting(self, cycles: bool) -> Iterator[tuple[DrawnProblems, int]]:
        """Each problem that takes the right work, as its round's problems and its place there."""
        for problems, work, usable in self._rounds():
            for place in np.flatnonzero(usable[cycles] & (work == self.workload).all(axis=1)):
                yield problems, int(place)

    def _rounds(self) -> Iterator[tuple[DrawnProblems, Array, dict[bool, Array]]]:
        """Random problems, a row of workload for each, and which are usable to cycle or to settle.

        One that is corrected back to its start is not usable: the sheet would show its answer.
        """
        course = self._course
        for tries in self._tries:
            problems = random_problems(course, self._rng, tries, largest=LARGEST_INPUT)
            like = set_up(problems.scenario(0, course, "", self._length)).problem
            machine = _side_by_side(like, problems)
            ends = endings(machine, finds_ties=True, compiled=tries == _LARGE_ROUND)
            starts = machine.state.knobs.floats().reshape(len(ends.steps), -1)
            hides_answer = (ends.weights.floats() != starts).any(axis=1) | (ends.corrections == 0)
            usable = {False: hides_answer, True: hides_answer}
            if "max_epochs" in self._length:
                usable[False] = hides_answer & (ends.verdicts == "settled")
                usable[True] = hides_answer & (ends.verdicts == "cycling")
            yield problems, np.column_stack([ends.steps, ends.corrections, ends.has_tie]), usable


def _side_by_side(like: Problem, problems: DrawnProblems) -> Setup:
    """One machine with a response unit for each problem."""
    amount, records, width = problems.inputs.shape
    x = input_vectors(Scaled(problems.inputs.swapaxes(0, 1).reshape(-1, width)), like.rig).counts
    if problems.starts is None:
        starts = Scaled(np.tile(like.start().counts, amount), like.start().per)
    else:
        starts = Scaled(problems.starts)
    return joined(like, x.reshape(records, amount, -1), problems.targets.T, starts)


def _identity(exercise: Exercise) -> str:
    """What no two exercises may share: the answer, or where there are too few, the question."""
    if exercise.run.corrections > 2:
        return str([step.weights for step in exercise.steps])
    return exercise.question
