"""Every combination of the varied settings, checked before any of them is run."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from marki import limits
from marki.errors import InputError, naming
from marki.runs.setup import Named, for_comparison, saved_file, set_up
from marki.scenario import checks
from marki.scenario.changes import LENGTHS, full_name, normalised, overlaid
from marki.scenario.preparation import conventions_in
from marki.scenario.rigs import rig_type
from marki.scenario.scenario import Scenario
from marki.scenario.settings import TABLES
from marki.sweeps.capacity import covers_share
from marki.sweeps.trial import Template, Trial

USUAL_SEEDS = 20
# Settings that change how a file is read, how its rows reach the sensors, or a data set's rate
_READING_SETTINGS = (
    "records.",
    "test.",
    "prepare",
    "as_typed",
    "unit.coding",
    "unit.feedback",
    "training.rule",
    "association.retina",
    "association.units",
    "hidden.units",
)
_FAULTS_WITHOUT_CHANCE = {"end_stop", "jammed", "backlash", "leakage", "dead"}
_FAULTS_WITHOUT_CHANCE |= {"photocell_lag", "relay_delay", "motor_inertia"}


class Combination(NamedTuple):
    """One value for each varied setting, and the set-up from which its runs are made."""

    settings: dict[str, Any]
    template: Template
    first_seed: int
    cover: float | None  # the separable share by Cover's formula, where that applies


class Plan:
    """The trials of a sweep: each combination of the values in `vary`, on each of `seeds` seeds.

    `fixed` holds the settings that they all share. Making a plan reads the scenario's files, and
    raises `InputError` if any combination is invalid or if there are too many. If it `proves`, as
    it always does for random labels, each trial also finds out whether its records are separable.
    A varied rate, or another of a book's conventions, does not switch a table's preparation off.
    """

    def __init__(
        self,
        named: Named,
        vary: Mapping[str, Any],
        seeds: int | None,
        fixed: Mapping[str, Any],
        *,
        proves: bool = False,
    ) -> None:
        self.vary = {name: _choices(name, choices) for name, choices in vary.items()}
        _refuse_clashes(list(vary))
        with naming("seeds", colon=False):
            seeds = None if seeds is None else checks.whole(1, limits.RUNS)(seeds)
        size = math.prod(map(len, self.vary.values()))
        limits.refuse_over(limits.RUNS, size * (seeds or 1), "runs")

        self._named, self._fixed = named, normalised(fixed)
        self._saved = saved_file(named) is not None
        self.templates: dict[tuple[int | None, ...], Template] = {}
        self.combinations: list[Combination] = []
        self.uses_chance, self.proves = False, proves
        self.repeats_need_prepare = False  # alone, some run's settings would leave it as typed
        knobs = 0
        for places in product(*(range(len(choices)) for choices in self.vary.values())):
            settings = {
                name: self.vary[name][place] for name, place in zip(vary, places, strict=True)
            }
            template = self._template(settings, places)
            problem = template.fitted(settings).problem
            self.uses_chance |= _uses_chance(problem.scenario)
            self.proves |= problem.scenario.records.points == "random"
            knobs += problem.knobs
            self.combinations.append(
                Combination(
                    settings, template, problem.scenario.training.seed, covers_share(problem)
                )
            )

        varies_seed = "training.seed" in map(full_name, vary)
        if varies_seed and seeds:
            raise InputError("Vary the seed or give a number of seeds, not both.")
        self.seeds = seeds or (USUAL_SEEDS if self.uses_chance and not varies_seed else 1)
        limits.refuse_over(limits.RUNS, len(self), "runs")
        limits.refuse_over(limits.CELLS, knobs * self.seeds, "runs × knobs")
        self.problem = self.combinations[0].template.setup.problem
        # The scenario's own title is about one run.
        self.title = str(self._fixed.get("title", self.problem.scenario.disturbed().title))

    def __len__(self) -> int:
        return len(self.combinations) * self.seeds

    def trial(self, number: int) -> tuple[Template, Trial]:
        """The trial at this place, counted from 0, with its template.

        They go seed by seed, so that a sweep cut short has covered the combinations evenly.
        """
        offset, place = divmod(number, len(self.combinations))
        settings, template, first_seed, _ = self.combinations[place]
        return template, Trial(place, settings, first_seed + offset, self.proves)

    def _template(self, settings: Mapping[str, Any], places: Sequence[int]) -> Template:
        """Combinations share a template unless they differ in how the files are read."""
        key = tuple(
            place if self._saved or _needs_reading(name, value) else None
            for (name, value), place in zip(settings.items(), places, strict=True)
        )
        if key not in self.templates:
            replaced = set(map(full_name, settings))  # even by None, the scenario's own value
            fixed = {name: value for name, value in self._fixed.items() if name not in replaced}
            if "unit.feedback" not in self.vary:  # which needs the records as typed
                settings = for_comparison(self._named, self._fixed, settings)
            given = overlaid(fixed, settings)
            resumes = self._saved and "training.start" not in given
            setup = set_up(self._named, given)
            self.templates[key] = Template(setup, resumes)
            if given.get("prepare.when") == "by-size" and conventions_in(given):
                self.repeats_need_prepare |= setup.problem.scenario.prepared
        return self.templates[key]


def _needs_reading(name: str, value: Any) -> bool:
    """A whole table, or None for the scenario's own value, cannot be laid over another choice."""
    return full_name(name).startswith(_READING_SETTINGS) or name in TABLES or value is None


def _choices(name: str, choices: Any) -> Sequence[Any]:
    if isinstance(choices, str | Mapping) or not isinstance(choices, Iterable):
        raise InputError(f"To vary {name}, give a list of its values.")
    if not (listed := choices if isinstance(choices, range) else list(choices)):
        raise InputError(f"To vary {name}, give at least one value.")
    return listed


def _refuse_clashes(names: Sequence[str]) -> None:
    lengths = dict.fromkeys(LENGTHS, "the run's length")
    meanings = [lengths.get(full, full) for full in map(full_name, names)]
    if twice := [meaning for meaning in meanings if meanings.count(meaning) > 1]:
        raise InputError(f"Vary {twice[0]} only once.")


def _uses_chance(scenario: Scenario) -> bool:
    """Whether another seed could give another run."""
    training = scenario.training
    return bool(
        rig_type(scenario).uses_chance(scenario)
        or scenario.records.drawn
        or (scenario.test and scenario.test.split)
        or (scenario.test and scenario.test.drawn)
        or set(scenario.hardware.faults) - _FAULTS_WITHOUT_CHANCE
        or training.start == "random"
        or training.order_is_random
    )
