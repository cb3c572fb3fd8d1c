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
from marki.scenario.changes import LENGTHS, normalised, overlaid
from marki.scenario.preparation import conventions_in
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
    if not isinstance(named, str | PathLike | Scenario):
        raise InputError(
            f"A scenario is a name, a path or a marki.Scenario, not a {type(named).__name__}. "
            "For arrays or a data frame, use marki.Scenario(inputs, targets)."
        )
    if path := saved_file(named):
        setup = _continued(path, settings)
    else:
        setup = Setup.fresh(resolve(load(named, may_prepare=may_prepare).with_settings(settings)))
    if deck and not len(setup.problem.records):
        raise InputError(f"{setup.problem.scenario.source} has no records yet. Use `marki watch`.")
    for records in filter(None, (setup.problem.records, setup.problem.test)):
        warn(records.rows.notices)
    return setup


def saved_file(named: Named) -> Path | None:
    """The path of the saved machine that is named, if it is one."""
    if isinstance(named, Scenario) or is_bundled(named) or not is_saved(Path(named)):
        return None
    return Path(named)


def for_comparison(
    named: Named, settings: Mapping[str, Any], changes: Mapping[str, Any]
) -> dict[str, Any]:
    """The changes that give a run which differs from that of `settings` only in `changes`.

    Laid over the settings as they are, a new rate would also have a bare table used as typed,
    though a rate that is only being compared is no sign that a book's numbers are expected.
    Changes that name the preparation itself have their way.
    """
    is_named = any(name.startswith("prepare") for name in overlaid(settings, changes))
    if is_named or conventions_in(settings) or saved_file(named):
        return dict(changes)
    scenario = load(named)
    is_bare = scenario.prepare.when == "large" and not conventions_in(scenario.written)
    return {**changes, "prepare.when": "by-size"} if is_bare else dict(changes)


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
    scenario = scenario.with_settings(settings)
    changed = set(settings) - {*LENGTHS, *CAPTIONS, "training.readout"}
    afresh = "training.start" in changed
    if not afresh:
        _require_readout(path, saved, scenario.training.readout, ("pocket", "averaged", "voted"))
    if "test.split" in changed and not afresh and state.step:
        raise InputError(
            f"{path} has seen all its records, so none can be held out. Test it on others."
        )
    if scenario.unit.coding != old.unit.coding and (
        old.records.rows.words or old.records.rows.yes_no
    ):
        raise InputError(
            f"{path} holds its words as numbers of the {old.unit.coding} coding. "
            "For another coding, train afresh from the table."
        )
    if (afresh or "test.split" in changed) and "prepare.ranges" not in changed:
        scenario = _without_found_ranges(scenario, old, changed)
    problem = resolve(scenario) if changed else replace(old, scenario=scenario)
    if afresh:
        return Setup.fresh(problem)
    if changed:
        _require_same_knobs(path, saved, problem)
    return Setup(problem, _state_after(changed, state).extended(problem), saved.committee)


def _state_after(changed: set[str], state: State) -> State:
    """What is left of a state's verdict, epoch and falling rate, once these settings change."""
    if all(name.startswith(("test", "expect")) for name in changed):
        return state
    new_epoch = any(name.startswith(("records", "training.order")) for name in changed)
    return replace(
        state.disturbed(new_epoch=new_epoch),
        first_clean=state.first_clean if changed <= _LEAVE_ANSWERS_ALONE else None,
        ramp=None if changed & {"training.rate", "training.final_rate"} else state.ramp,
    )


def _require_same_knobs(path: Path, saved: Saved, new: Problem) -> None:
    old = saved.problem
    was, now = ([folded(name) for name in p.records.rows.input_names] for p in (old, new))
    if was and now and was != now:
        its_own = Choice("Read those", {"columns": list(old.records.rows.input_names)})
        raise InputError(f"{path} was trained on other columns.", [its_own])
    fits = new.bounds == old.bounds and new.classes == old.classes
    if not fits or (saved.state.step and not _knobs_mean_the_same(old, new)):
        raise InputError(
            f"{path}: these settings change the knobs that it has learnt, or what they mean.",
            [Choice("Train afresh", {"start": "zeros" if new.rule.taught else "random"})],
        )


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
        and old.unit.threshold == new.unit.threshold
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
