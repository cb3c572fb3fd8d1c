"""Seeded exercises: small problems drawn at random, and kept if they are as hard as was asked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from marki.chance import Stream, generator
from marki.classroom.by_hand import (
    corrects_each_mistake,
    is_plain_delta,
    is_tie,
    require_ideal_teaching_rig,
)
from marki.errors import InputError
from marki.exact.numerals import count
from marki.exact.scaled import Array
from marki.results.run import Run
from marki.runs.setup import set_up
from marki.runs.step import Step
from marki.scenario.scenario import Scenario
from marki.scenario.writing import storable, to_toml

KINDS = ("run", "step", "stop")
RECORDS = 4
_USUAL_CORRECTIONS = range(2, 9)
_ATTEMPTS = 4000  # for each exercise
LARGEST_INPUT = 3
_LARGEST_START = 2


@dataclass(frozen=True)
class Difficulty:
    """What an exercise's run must have. None leaves that part to chance."""

    corrections: int | None = None
    tie: bool | None = None
    cycles: bool | None = None

    @property
    def epochs(self) -> int:
        """The longest that a run may be. Seven epochs fill a page."""
        return min(max(4, (self.corrections or 0) // 2 + 2), 7)

    def ends_either_way(self, kind: str) -> bool:
        """Whether chance is to decide if an exercise of this kind cycles or settles."""
        is_long_enough = self.corrections is None or self.corrections > 2
        return kind == "stop" and self.cycles is None and is_long_enough

    def __str__(self) -> str:
        wishes = []
        if self.corrections is not None:
            wishes.append(count(self.corrections, "correction"))
        if self.tie is not None:
            wishes.append("a tie" if self.tie else "no tie")
        if self.cycles is not None:
            wishes.append("a cycle" if self.cycles else "a clean epoch")
        return ", ".join(wishes)


class Exercise(NamedTuple):
    """A question of one of the `KINDS`, with the run that answers it."""

    kind: str
    run: Run
    steps: list[Step]
    blank_rows: int  # the same for all of a kind, so that the blank table gives nothing away

    @classmethod
    def of(cls, kind: str, run: Run) -> "Exercise":
        """The exercise that this run answers."""
        return cls(kind, run, list(run.steps), blank_rows=run.setup.state.last_step)

    @property
    def has_tie(self) -> bool:
        """Whether a sum lands on the threshold."""
        return any(is_tie(self.run.problem.scenario.unit, step.sums[0]) for step in self.steps)

    @property
    def question(self) -> str:
        """The records and the start, as text that is equal where they are."""
        records, start = self.run.problem.records, self.run.setup.state.knobs.numbers()
        return str([records.inputs.counts.tolist(), records.targets.tolist(), start])

    def scenario_file(self) -> str:
        """The exercise as TOML, with no answers."""
        return to_toml(storable(self.run.problem.scenario.written))

    def key_file(self) -> str:
        """The exercise as TOML, with its answers in `[expect]`."""
        run = self.run
        expect = {name: getattr(run, name) for name in ("verdict", "epochs", "corrections")}
        expect["weights"] = run.weights[0]
        expect["trail"] = [step.weights[0] for step in self.steps]
        tables = storable(run.problem.scenario.written | {"expect": expect})
        return f"# For the teacher: [expect] holds the answers.\n{to_toml(tables)}"


class Problems(NamedTuple):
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
            problem = one_problem(course, rng, crossed=bool(wanted.cycles))
            scenario = problem.scenario(0, course, f"Exercise {number}", length)
            exercise = _solved(scenario, kind, wanted)
            if exercise and exercise.question not in seen:
                seen.add(exercise.question)
                yield exercise
                break
        else:
            raise InputError(
                f"None of {_ATTEMPTS:,} small problems gave exercise {number} what it needs under "
                f"these conventions: {wanted or 'a single step'}, within {wanted.epochs} epochs. "
                "Loosen --corrections, --tie or --cycles, or change the conventions."
            )


def check_course(course: Scenario, kinds: Sequence[str], difficulty: Difficulty) -> None:
    """Raise `InputError` if exercises of these kinds and this difficulty cannot be set."""
    require_ideal_teaching_rig(course)
    training, delta = course.training, is_plain_delta(course.training)
    if not (delta or corrects_each_mistake(training)) or training.order not in ("table", "reverse"):
        raise InputError(
            f"{course.source}: exercises need the hebbian or difference rule, one correction at "
            "a time, or delta at a steady rate; and table or reverse order. Change [training]."
        )
    if course.unit.feedback:
        raise InputError(f"{course.source}: exercises have no feedback. Remove unit.feedback.")
    if delta and (
        "stop" in kinds or difficulty.cycles is not None or difficulty.corrections is not None
    ):
        raise InputError(
            "The delta rule corrects at every record and never stops. "
            "Use --kind run or step, with no --corrections or --cycles."
        )
    if training.batch and "step" in kinds:
        raise InputError("In a batch, a single step moves nothing. Use --kind run.")
    if set(kinds) == {"step"} and (difficulty.cycles or (difficulty.corrections or 0) > 1):
        raise InputError("A single step cannot cycle, or make two corrections. Use --kind run.")


def random_problems(
    course: Scenario, rng: np.random.Generator, tries: int, *, largest: int, crossed: bool = False
) -> Problems:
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
    return Problems(points[shuffled][kept], targets, starts)


def one_problem(course: Scenario, rng: np.random.Generator, *, crossed: bool = False) -> Problems:
    """A single random problem. Its inputs are often smaller than they may be."""
    while True:
        largest = int(rng.integers(1, LARGEST_INPUT + 1))
        problems = random_problems(course, rng, 1, largest=largest, crossed=crossed)
        if len(problems.inputs):
            return problems


def course_start(course: Scenario) -> Any:
    """The start that the course names for every exercise, as written, or None if each draws one."""
    if course.training.start == "random":
        return None
    return course.written.get("training", {}).get("start")


def length_of(course: Scenario, kind: str, difficulty: Difficulty) -> dict[str, int]:
    """The key of `[training]` that says how long an exercise may be, with its value."""
    if kind == "step":
        return {"steps": 1}
    return {"epochs": 1} if course.training.rule.fits_sums else {"max_epochs": difficulty.epochs}


def conventions_of(course: Scenario) -> dict[str, dict[str, Any]]:
    """The `unit` and `training` tables that exercises take from the course, with no defaults."""
    unit, training = vars(course.unit), course.training
    rule = {"rule": training.rule.name, "rate": training.rate, "order": training.order}
    if training.batch:
        rule["batch"] = True
    levels = {name: value for name, value in unit.items() if name not in ("compete", "feedback")}
    return {"unit": levels, "training": rule}


def _solved(scenario: Scenario, kind: str, wanted: Difficulty) -> Exercise | None:
    """The exercise with its answer, or None if it is not as hard as was asked."""
    run = Run(set_up(scenario), "numeric")
    usual = (0, 1) if kind == "step" else _USUAL_CORRECTIONS
    if not run.log.judges:
        usual = range(1, RECORDS + 1)
    if run.corrections not in (usual if wanted.corrections is None else [wanted.corrections]):
        return None
    if (
        kind != "step"
        and run.log.judges
        and run.verdict != ("cycling" if wanted.cycles else "settled")
    ):
        return None
    exercise = Exercise.of(kind, run)
    return exercise if wanted.tie in (None, exercise.has_tie) else None
