"""One exercise with the run that answers it, and how hard a teacher may ask for it to be."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from marki.classroom.by_hand import is_tie
from marki.exact.numerals import Number, count
from marki.results.run import Run
from marki.runs.setup import set_up
from marki.runs.step import Step
from marki.scenario.problem import Problem
from marki.scenario.scenario import Scenario
from marki.scenario.writing import storable, to_toml

KINDS = ("run", "step", "stop")
RECORDS = 4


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

    def outcomes(self, kind: str) -> list["Difficulty"]:
        """Itself, or where chance is to decide if an exercise settles or cycles, one for each."""
        is_long_enough = self.corrections is None or self.corrections > 2
        if kind == "stop" and self.cycles is None and is_long_enough:
            return [replace(self, cycles=False), replace(self, cycles=True)]
        return [self]

    def __str__(self) -> str:
        wishes = []
        if self.corrections is not None:
            wishes.append(count(self.corrections, "correction"))
        if self.tie is not None:
            wishes.append("a tie" if self.tie else "no tie")
        if self.cycles is not None:
            wishes.append("a cycle" if self.cycles else "a clean epoch")
        return ", ".join(wishes)


class Workload(NamedTuple):
    """The work that an exercise takes. A tie is a sum that lands on the threshold."""

    steps: int
    corrections: int
    tie: bool

    def __str__(self) -> str:
        tie = "a tie" if self.tie else "no tie"
        return f"{count(self.steps, 'step')}, {count(self.corrections, 'correction')} and {tie}"


@dataclass(frozen=True, eq=False)
class Exercise:
    """A question of one of the `KINDS`, with the run that answers it."""

    kind: str
    run: Run

    @classmethod
    def solved(cls, kind: str, scenario: Scenario | Path) -> "Exercise":
        """The exercise of a scenario or of its file. Raises `InputError` for a bad one."""
        return cls(kind, Run(set_up(scenario, may_prepare=False), "numeric"))

    @property
    def problem(self) -> Problem:
        """Its records and its settings."""
        return self.run.problem

    @property
    def start(self) -> list[Number]:
        """The weights to begin with."""
        return self.run.setup.state.knobs.numbers()

    @cached_property
    def steps(self) -> list[Step]:
        """Those of the right run."""
        return list(self.run.steps)

    @property
    def blank_rows(self) -> int:
        """How many its table has: the same for all of a kind, so that it gives nothing away."""
        return self.run.setup.state.last_step

    @property
    def workload(self) -> Workload:
        """The work that it takes."""
        has_tie = any(is_tie(self.problem.scenario.unit, step.sums[0]) for step in self.steps)
        return Workload(len(self.steps), self.run.corrections, has_tie)

    def scenario_file(self) -> str:
        """The exercise as TOML, with no answers."""
        return to_toml(storable(self.problem.scenario.written))

    def key_file(self) -> str:
        """The exercise as TOML, with its answers in `[expect]`."""
        run = self.run
        expect = {name: getattr(run, name) for name in ("verdict", "epochs", "corrections")}
        expect["weights"] = run.weights[0]
        expect["trail"] = [step.weights[0] for step in self.steps]
        tables = storable(run.problem.scenario.written | {"expect": expect})
        return f"# For the teacher: [expect] holds the answers.\n{to_toml(tables)}"
