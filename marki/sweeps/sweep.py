"""A sweep's runs, and their means and spread for each combination of settings."""

from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import closing
from dataclasses import dataclass
from statistics import mean, stdev
from typing import Any, NamedTuple, Self

from marki import limits
from marki.errors import InputError, naming
from marki.scenario import checks
from marki.scenario.settings import VERDICTS
from marki.sweeps.plan import Plan
from marki.sweeps.trial import FAILED, MEASURES, TrialOutcome
from marki.sweeps.workers import outcomes

ENDINGS = (*VERDICTS, FAILED)


class Spread(NamedTuple):
    """One measure over several runs."""

    mean: float
    sd: float | None  # the sample's standard deviation, or None for a single run
    min: float
    max: float


@dataclass(frozen=True)
class CombinationRuns:
    """The runs of one combination of settings."""

    settings: Mapping[str, Any]
    runs: list[TrialOutcome]
    cover: float | None = None  # the separable share by Cover's formula, where that applies

    @property
    def verdicts(self) -> dict[str, int]:
        """How many runs ended each way. An ending that none had is left out."""
        counts = Counter(run.verdict for run in self.runs)
        return {verdict: counts[verdict] for verdict in ENDINGS if counts[verdict]}

    def spread(self, measure: str) -> Spread | None:
        """The spread of one of `MEASURES` over the runs that have it, or None if none has."""
        name = _known_measure(measure)
        amounts = [amount for run in self.runs if (amount := getattr(run, name)) is not None]
        if not amounts:
            return None
        if name == "separable":
            amounts = list(map(int, amounts))
        sd = stdev(amounts) if len(amounts) > 1 else None
        return Spread(mean=mean(amounts), sd=sd, min=min(amounts), max=max(amounts))


class Sweep:
    """A plan and its runs.

    `runs` fills as they finish, and ends up in the order of combination and then seed. If some
    never finish, `cut_short` says why, and `interruption` holds any signal that was the cause.
    """

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.runs: list[TrialOutcome] = []
        self.cut_short: str | None = None
        self.interruption: KeyboardInterrupt | None = None

    def carry_out(self, jobs: int | None = None, dask: str | None = None) -> Self:
        """Make the runs, on `jobs` workers or on the Dask scheduler at the address `dask`.

        Ctrl-C or the loss of a worker raises nothing: the finished runs are kept.
        """
        if jobs is not None and dask:
            raise InputError("Give jobs or dask, not both: a cluster has its own workers.")
        with naming("jobs", colon=False):
            jobs = None if jobs is None else checks.whole(1, limits.WORKERS)(jobs)
        try:
            with closing(outcomes(self.plan, jobs, dask)) as finishing:
                for outcome in finishing:
                    self.runs.append(outcome)
        except KeyboardInterrupt as interruption:
            self.cut_short = "Interrupted"
            self.interruption = interruption.with_traceback(None)
        except (BrokenExecutor, CancelledError, MemoryError):
            self.cut_short = "A worker was lost, or memory ran out"
        self.runs.sort(key=lambda run: (run.combination, run.seed))
        return self

    @property
    def groups(self) -> list[CombinationRuns]:
        """One for each combination that has a run. The last setting varies fastest."""
        groups = [
            CombinationRuns(combination.settings, [], combination.cover)
            for combination in self.plan.combinations
        ]
        for run in self.runs:
            groups[run.combination].runs.append(run)
        return [group for group in groups if group.runs]

    def measures(self, wanted: Sequence[str] = ()) -> list[str]:
        """The names of the measures wanted, or else of all that the scenario has.

        Raises `InputError` for one that is unknown, or that the scenario cannot give.
        """
        problems = [template.setup.problem for template in self.plan.templates.values()]
        needs = {}
        if not self.plan.proves:
            needs["separable"] = "a sweep with prove=True"
        if not any(problem.classes.labels for problem in problems):
            needs["accuracy"] = needs["separable"] = "labels"
        if all(problem.test is None for problem in problems):
            needs["test_accuracy"] = needs["test_rms_error"] = "[test] records"
        if not any(problem.classes.are_amounts for problem in problems):
            needs["rms_error"] = needs["test_rms_error"] = "amounts as targets, and the delta rule"
        names = list(dict.fromkeys(map(_known_measure, wanted)))
        for name in names:
            if name in needs:
                raise InputError(f"To measure {name}, the scenario needs {needs[name]}.")
        return names or [name for name in MEASURES if name not in needs]

    def measures_to_read(self, wanted: Sequence[str] = ()) -> list[str]:
        """As `measures`, but amounts have no share that is right unless it is asked for."""
        templates = self.plan.templates.values()
        if wanted or not all(each.setup.problem.classes.are_amounts for each in templates):
            return self.measures(wanted)
        return [name for name in self.measures() if name not in ("accuracy", "test_accuracy")]


def _known_measure(name: str) -> str:
    with naming("The measure", colon=False):
        return checks.word(MEASURES)(name)
