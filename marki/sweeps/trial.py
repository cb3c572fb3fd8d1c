"""One run of a sweep: what a worker is sent, and what it sends back."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from marki.analysis.separability import all_separable, unit_groups
from marki.errors import InputError
from marki.exact.numerals import Number
from marki.exact.scaled import Scaled
from marki.results.engines import quickest
from marki.results.run import Run
from marki.runs.setup import Setup
from marki.runs.state import State
from marki.scenario.problem import Problem
from marki.scenario.resolving import refit
from marki.scenario.scenario import Scenario

ERRORS = ("rms_error", "test_rms_error")  # the measures of amounts, in the target's own units
MEASURES = ("epochs", "corrections", "accuracy", "test_accuracy", *ERRORS, "separable")
SHARES = ("accuracy", "test_accuracy", "separable")  # the measures that are shown as percentages
FAILED = "failed"
_KEPT_COMBINATIONS = 1000

Dimensions = tuple[int, ...]


def dimensions(problem: Problem) -> Dimensions:
    """The sizes in which two seeds' problems may differ, though their settings are the same."""
    sizes = [problem.units, problem.knobs, problem.epoch_length]
    for records in filter(None, (problem.records, problem.test)):
        sizes += [len(records), records.inputs.per]
    return tuple(sizes)


@dataclass(frozen=True, eq=False)
class Template:
    """A set-up whose files have been read, for all the runs that would read them alike."""

    setup: Setup
    resumes: bool  # a saved machine goes on from where it stands
    _scenarios: dict[int, Scenario] = field(default_factory=dict)  # by combination
    _starts: dict[tuple[int, Dimensions], State] = field(default_factory=dict)

    def fitted(self, settings: Mapping[str, Any]) -> Setup:
        """What `set_up` would give with these settings, without opening a file."""
        scenario = self.setup.problem.scenario.with_settings(settings)
        return self._for_problem(refit(self.setup.problem, scenario))

    def for_trial(self, trial: "Trial") -> Setup:
        """As `fitted`, with a trial's settings and seed. Its combination is checked only once."""
        if (scenario := self._scenarios.get(trial.combination)) is None:
            scenario = self.setup.problem.scenario.with_settings(trial.settings)
            if len(self._scenarios) < _KEPT_COMBINATIONS:
                self._scenarios[trial.combination] = scenario
        problem = refit(self.setup.problem, scenario.with_seed(trial.seed))
        if self.resumes or scenario.training.start == "random":
            return self._for_problem(problem)
        # Seeds that give problems of the same dimensions all begin in the same state.
        key = trial.combination, dimensions(problem)
        if (start := self._starts.get(key)) is None:
            start = State.begin(problem).in_clicks(problem, continuous=problem.continuous)
            if len(self._starts) < _KEPT_COMBINATIONS:
                self._starts[key] = start
        return Setup(problem, start)

    def _for_problem(self, problem: Problem) -> Setup:
        if self.resumes:
            return replace(self.setup, problem=problem, state=self.setup.state.disturbed())
        return Setup.fresh(problem)


@dataclass(frozen=True)
class Trial:
    """One run that is still to be made."""

    combination: int  # its place among the sweep's combinations
    settings: Mapping[str, Any]  # those that vary
    seed: int
    proves: bool  # it also finds out whether its records are separable


@dataclass(frozen=True)
class TrialOutcome(Trial):
    """A trial's figures, named as on the result of `marki.run`. One that failed has none."""

    verdict: str
    epochs: int | None = None
    corrections: int | None = None
    accuracy: float | None = None
    test_accuracy: float | None = None
    rms_error: float | None = None
    test_rms_error: float | None = None
    separable: bool | None = None  # as `marki analyze` proves it, or None if nothing was proved
    error: str | None = None
    knobs: tuple[Scaled, ...] = field(default=(), repr=False, compare=False)

    @property
    def weights(self) -> list[list[Number]]:
        """The final weights, as one list for each response unit."""
        # Fractions are slow to make, so they are made only on demand.
        return [unit.numbers() for unit in self.knobs]


def perform(trial: Trial, setup: Setup) -> TrialOutcome:
    """Run one trial to its end. An `InputError` on the way gives a failed outcome."""
    problem = setup.problem
    try:
        run = Run(setup, quickest(problem))
        return TrialOutcome(
            **vars(trial),
            verdict=run.verdict,
            epochs=run.epochs,
            corrections=run.corrections,
            accuracy=run.accuracy,
            test_accuracy=run.test_accuracy,
            rms_error=run.rms_error,
            test_rms_error=run.test_rms_error,
            separable=proof(trial, problem),
            knobs=tuple(run.state.knobs[first:end] for first, end in pairwise(problem.bounds)),
        )
    except InputError as error:
        return failed(trial, error)


def proof(trial: Trial, problem: Problem) -> bool | None:
    """Whether the records are separable, or None if that is not asked or cannot be proved."""
    if not trial.proves or not problem.classes.labels:
        return None
    return all_separable(unit_groups(problem))


def failed(trial: Trial, error: InputError) -> TrialOutcome:
    """The outcome of a trial that this error stopped."""
    return TrialOutcome(**vars(trial), verdict=FAILED, error=str(error))
