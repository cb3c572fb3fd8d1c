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
from marki.scenario.resolving import refit
from marki.scenario.scenario import Scenario

ERRORS = ("rms_error", "test_rms_error")  # the measures of amounts, in the target's own units
MEASURES = ("epochs", "corrections", "accuracy", "test_accuracy", *ERRORS, "separable")
SHARES = ("accuracy", "test_accuracy", "separable")  # the measures that are shown as percentages
FAILED = "failed"
_KEPT_COMBINATIONS = 1000


@dataclass(frozen=True, eq=False)
class Template:
    """A set-up whose files have been read, for all the runs that would read them alike."""

    setup: Setup
    resumes: bool  # a saved machine goes on from where it stands
    _scenarios: dict[int, Scenario] = field(default_factory=dict)  # by combination

    def fitted(self, settings: Mapping[str, Any]) -> Setup:
        """What `set_up` would give with these settings, without opening a file."""
        return self._for_scenario(self.setup.problem.scenario.with_settings(settings))

    def for_trial(self, trial: "Trial") -> Setup:
        """As `fitted`, with a trial's settings and seed. Its combination is checked only once."""
        if (scenario := self._scenarios.get(trial.combination)) is None:
            scenario = self.setup.problem.scenario.with_settings(trial.settings)
            if len(self._scenarios) < _KEPT_COMBINATIONS:
                self._scenarios[trial.combination] = scenario
        return self._for_scenario(scenario.with_seed(trial.seed))

    def _for_scenario(self, scenario: Scenario) -> Setup:
        problem = refit(self.setup.problem, scenario)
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


def perform(template: Template, trial: Trial) -> TrialOutcome:
    """Run one trial to its end. An `InputError` on the way gives a failed outcome."""
    try:
        setup = template.for_trial(trial)
        problem = setup.problem
        run = Run(setup, quickest(problem))
        provable = trial.proves and problem.classes.labels
        return TrialOutcome(
            **vars(trial),
            verdict=run.verdict,
            epochs=run.epochs,
            corrections=run.corrections,
            accuracy=run.accuracy,
            test_accuracy=run.test_accuracy,
            rms_error=run.rms_error,
            test_rms_error=run.test_rms_error,
            separable=all_separable(unit_groups(problem)) if provable else None,
            knobs=tuple(run.state.knobs[first:end] for first, end in pairwise(problem.bounds)),
        )
    except InputError as error:
        return TrialOutcome(**vars(trial), verdict=FAILED, error=str(error))
