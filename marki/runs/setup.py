"""From whatever the user names to a problem and the state that its run begins in."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from marki.data.labels import folded
from marki.data.pictures.lighting import lighting_of
from marki.errors import Choice, InputError, warn
from marki.runs.committee import Committee
from marki.runs.saved import Saved, is_saved, read_saved
from marki.runs.state import State
from marki.scenario.catalogue import is_bundled, load
from marki.scenario.changes import LENGTHS, normalised
from marki.scenario.preparation import prepared_alike
from marki.scenario.problem import Problem
from marki.scenario.resolving import resolve
from marki.scenario.scenario import Scenario
from marki.scenario.settings import CAPTIONS

Named = str | Path | Scenario
_LEAVE_ANSWERS_ALONE = {"training.rate", "training.order", "training.seed"}


@dataclass(frozen=True, eq=False)
class Setup:
    """All that a run starts from."""

    problem: Problem
    state: State
    earlier: Committee = field(default_factory=Committee)  # the read-out of a saved machine

    @classmethod
    def fresh(cls, problem: Problem) -> "Setup":
        """A machine that has seen no record yet."""
        return cls(problem, State.begin(problem))


def set_up(
    named: Named,
    settings: Mapping[str, Any] | None = None,
    *,
    deck: bool = True,
    may_prepare: bool = True,
) -> Setup:
    """The problem and first state of a bundled name, a path or a `Scenario`, with `settings`.

    Without `may_prepare`, even a large table is used as typed unless the settings ask otherwise.
    With `deck` there must be records; the panel, where people draw them, does without. Gives an
    `InputWarning` for whatever was dropped or guessed, and raises `InputError` for bad input.
    """
    settings = normalised(settings)
    if isinstance(named, Scenario):
        setup = Setup.fresh(resolve(named.with_settings(settings)))
    elif not isinstance(named, str | PathLike):
        raise InputError(
            f"A scenario is a name, a path or a marki.Scenario, not a {type(named).__name__}. "
            "For arrays or a data frame, use marki.Scenario(inputs, targets)."
        )
    elif not is_bundled(named) and is_saved(Path(named)):
        setup = _continued(Path(named), settings)
    else:
        setup = Setup.fresh(resolve(load(named, may_prepare=may_prepare).with_settings(settings)))
    if deck and not len(setup.problem.records):
        raise InputError(f"{setup.problem.scenario.source} has no records yet. Use `marki watch`.")
    for records in filter(None, (setup.problem.records, setup.problem.test)):
        warn(records.rows.notices)
    return setup


def for_comparison(
    named: Named, settings: Mapping[str, Any], changes: Mapping[str, Any]
) -> dict[str, Any]:
    """The changes that give a run which differs from that of `settings` only in `changes`.

    Laid over the settings as they are, a new rate would also have a bare table used as typed.
    """
    if isinstance(named, Scenario):
        return prepared_alike(named, settings, changes)
    if not is_bundled(named) and is_saved(Path(named)):  # its preparation is settled
        return dict(changes)
    return prepared_alike(load(named), settings, changes)


def _continued(path: Path, settings: Mapping[str, Any]) -> Setup:
    """A length counts from where the machine stands. With none, it runs on to a verdict.

    A data set seldom has a verdict, and an order that leaves records out never, so they run their
    length once more. A rate that has reached `final_rate` stays there, unless a rate is given.
    """
    saved = read_saved(path)
    old, state = saved.problem, saved.state
    scenario = old.scenario
    if old.has_verdicts and not scenario.prepared:
        scenario = scenario.with_settings({"training.max_epochs": scenario.training.max_epochs})
    changed = set(settings) - {*LENGTHS, *CAPTIONS, "training.readout"}
    scenario = scenario.with_settings(settings)
    if "training.start" not in changed:
        _require_readout(path, saved, scenario.training.readout, ("pocket", "averaged", "voted"))
    if changed & {"training.rate", "training.final_rate"}:
        state = replace(state, ramp=None)
    if not changed:
        problem = replace(old, scenario=scenario)
        return Setup(problem, state.extended(problem), saved.committee)
    if "test.split" in changed and "training.start" not in changed and state.step:
        raise InputError(
            f"{path} has seen all its records, so none can be held out. Test it on others."
        )
    rows = old.records.rows
    if scenario.unit.coding != old.scenario.unit.coding and (rows.words or rows.yes_no):
        raise InputError(
            f"{path} holds its words as numbers of the {old.scenario.unit.coding} coding. "
            "For another coding, train afresh from the table."
        )
    if changed & {"training.start", "test.split"} and "prepare.ranges" not in changed:
        scenario = _without_found_ranges(scenario, old, changed)
    problem = resolve(scenario)
    if "training.start" in changed:
        return Setup.fresh(problem)
    was, now = ([folded(name) for name in p.records.rows.input_names] for p in (old, problem))
    if was and now and was != now:
        its_own = Choice("Read those", {"columns": list(old.records.rows.input_names)})
        raise InputError(f"{path} was trained on other columns.", [its_own])
    fits = problem.bounds == old.bounds and problem.classes == old.classes
    if not fits or (state.step and not _knobs_mean_the_same(old, problem)):
        start = "zeros" if scenario.training.rule.taught else "random"
        raise InputError(
            f"{path}: these settings change the knobs that it has learnt, or what they mean.",
            [Choice("Train afresh", {"start": start})],
        )
    if all(name.startswith(("test", "expect")) for name in changed):
        return Setup(problem, state.extended(problem), saved.committee)
    new_epoch = any(name.startswith(("records", "training.order")) for name in changed)
    state = state.disturbed(new_epoch=new_epoch)
    if changed <= _LEAVE_ANSWERS_ALONE:
        state = replace(state, first_clean=saved.state.first_clean)
    return Setup(problem, state.extended(problem), saved.committee)


def _without_found_ranges(scenario: Scenario, saved: Problem, changed: set[str]) -> Scenario:
    """New training rows find their own ranges, unless the saved ones were the user's choice."""
    if saved.ranges is None or not saved.ranges.are_those_of(saved.records.rows.values):
        return scenario
    found = {"ranges", "saturate"} - {name.removeprefix("prepare.") for name in changed}
    prepare = {key: value for key, value in scenario.written["prepare"].items() if key not in found}
    return Scenario(source=scenario.source, **scenario.written | {"prepare": prepare})


def _knobs_mean_the_same(old: Problem, new: Problem) -> bool:
    """Whether the old records reach the knobs just as they did, and meet the same threshold."""
    rows, new_rows = old.records.rows, new.records.rows
    return (
        (rows.width, rows.shape) == (new_rows.width, new_rows.shape)
        and lighting_of(rows) == lighting_of(new_rows)
        and np.array_equal(old.records.inputs.floats(), new.present(rows).inputs.floats())
        and old.rig.fixed_parts == new.rig.fixed_parts
        and old.scenario.unit.threshold == new.scenario.unit.threshold
    )


def standing(path: Path, readout: str | None) -> Setup:
    """A saved machine with no steps left to run."""
    saved = read_saved(path)
    _require_readout(path, saved, readout, ("best", "pocket", "averaged", "voted"))
    scenario, kept = saved.problem.scenario, saved.committee.readout
    scenario = scenario.with_settings({"readout": kept} | scenario.claims)
    scenario = scenario.with_settings({"readout": readout})
    state = replace(saved.state, last_step=saved.state.step)
    return Setup(replace(saved.problem, scenario=scenario), state, saved.committee)


def _require_readout(
    path: Path, saved: Saved, wanted: str | None, need_history: tuple[str, ...]
) -> None:
    kept = saved.committee.readout
    if wanted in need_history and wanted != kept and saved.state.step:
        raise InputError(
            f"{path} holds the {kept} read-out, and {wanted} needs the whole run. "
            f"Train afresh with that read-out."
        )
