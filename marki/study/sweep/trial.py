"""One run of a sweep: what a worker is sent, and what it sends back."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np

from marki import limits
from marki.errors import InputError, naming
from marki.numerals import Number
from marki.scenario.problem import _check_sizes
from marki.scenario.scaled import Scaled
from marki.scenario.sources import read_rows
from marki.scenario.wiring import Wiring
from marki.study.run import Run
from marki.training.setup import Setup

MEASURES = ("epochs", "corrections", "accuracy", "test_accuracy")
FAILED = "failed"

# Once glibc has freed a block this large, it keeps smaller ones for use again. Otherwise each
# trial faults its arrays in afresh, which takes a quarter of the time of a sweep of `bars`.
np.empty(16 << 20, np.int8)


@dataclass(frozen=True, eq=False)
class Template:
    """A set-up whose files have been read, for all the runs that would read them alike."""

    setup: Setup
    resumes: bool  # a saved machine goes on from where it stands

    def fitted(self, settings: Mapping[str, Any]) -> Setup:
        """What `set_up` would give with these settings, without opening a file."""
        problem = self.setup.problem
        scenario = problem.scenario.with_settings(settings)
        wiring, records, test = None, problem.records, problem.test
        with naming(scenario.source):
            if rig := scenario.association:
                size = max(len(records), rig.retina**2) * rig.units
                limits.refuse_over(limits.CELLS, size, "records or photocells × association units")
                wiring = Wiring.plug(rig, scenario.training.seed)
            if scenario.records.stimuli:
                records = problem.present(read_rows(scenario.records, scenario))
            if scenario.test and scenario.test.stimuli:
                test = problem.present(read_rows(scenario.test, scenario, like=records.rows))
            problem = replace(problem, scenario=scenario, records=records, wiring=wiring, test=test)
            _check_sizes(problem)
        if self.resumes:
            return replace(self.setup, problem=problem, state=self.setup.state.disturbed())
        return Setup.fresh(problem)


@dataclass(frozen=True)
class Trial:
    combination: int  # its place among the sweep's combinations
    settings: Mapping[str, Any]  # those that vary
    seed: int


@dataclass(frozen=True)
class Outcome(Trial):
    """A trial's figures, named as on the result of `marki.run`. One that failed has none."""

    verdict: str
    epochs: int | None = None
    corrections: int | None = None
    accuracy: float | None = None
    test_accuracy: float | None = None
    error: str | None = None
    knobs: tuple[Scaled, ...] = field(default=(), repr=False, compare=False)

    @property
    def weights(self) -> list[list[Number]]:
        """One list for each response unit. Fractions are slow to make, so they wait until now."""
        return [unit.numbers() for unit in self.knobs]


def perform(template: Template, trial: Trial) -> Outcome:
    try:
        setup = template.fitted({**trial.settings, "training.seed": trial.seed})
        run = Run(setup, "machine" if setup.problem.scenario.hardware.faults else "numeric")
        figures = {name: getattr(run, name) for name in ("verdict", *MEASURES)}
    except InputError as error:
        return Outcome(**vars(trial), verdict=FAILED, error=str(error))
    knobs = tuple(run.state.knobs[first:end] for first, end in pairwise(run.problem.bounds))
    return Outcome(**vars(trial), **figures, knobs=knobs)
