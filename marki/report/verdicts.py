"""How a run ended, in words: the verdict, its reason, and what to try."""

import math
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from marki.exact.numerals import short
from marki.exact.scaled import Array, Scaled
from marki.language import _, ngettext
from marki.report.wording import sensor_names
from marki.results.scoring import Scorer
from marki.rules import Factor, When
from marki.runs.state import State
from marki.scenario.problem import Problem

_FAR_FROM_ONE = 30
_ANALYZE = "`marki analyze` tells whether any weights would do."


class Diagnosis(NamedTuple):
    """Why a machine is stuck, as a clause, and a sentence on what to try."""

    reason: str
    advice: str


def headline(problem: Problem, state: State) -> str:
    """The verdict in one line, with no full stop."""
    match state.verdict:
        case "settled":
            return ngettext(
                "Settled after {number:,} correction",
                "Settled after {number:,} corrections",
                state.corrections,
            ).format(number=state.corrections)
        case "cycling":
            return ngettext(
                "Cycling: the knobs are back where they were {number:,} epoch ago",
                "Cycling: the knobs are back where they were {number:,} epochs ago",
                state.period or 0,
            ).format(number=state.period or 0)
        case "stuck":
            return _("Stuck: {reason}").format(reason=why_stuck(problem, state).reason)
    if state.place == 0:
        return ngettext(
            "Stopped after {number:,} epoch", "Stopped after {number:,} epochs", state.epoch
        ).format(number=state.epoch)
    return ngettext(
        "Stopped after {number:,} step", "Stopped after {number:,} steps", state.step
    ).format(number=state.step)


def verdict(problem: Problem, state: State) -> list[str]:
    """A sentence with the verdict and its reason, and then a line of advice if there is any."""
    training, first = problem.training, headline(problem, state)
    match state.verdict:
        case "settled" if training.fixed_length and state.first_clean not in (None, state.epoch):
            return [f"{first}: epoch {state.first_clean} was the first to call for none."]
        case "settled":
            return [f"{first}: epoch {state.epoch} called for none."]
        case "cycling":
            return [f"{first}, so the run repeats for ever.", _ANALYZE]
        case "stuck":
            return [f"{first}.", why_stuck(problem, state).advice]
    if training.rule.when == When.ALWAYS:
        return [f"{first}: this rule acts on every record, so it runs its length."]
    if problem.leaves_records_out:
        return [f"{first}. The order leaves records out, so there is no verdict."]
    if state.first_clean:
        clean = f"Epoch {state.first_clean} called for no correction"
        return [f"{first}. {clean}, but that did not settle the machine."]
    if problem.scenario.prepared:
        return [f"{first}. A data set runs a fixed length, which --epochs sets."]
    if training.fixed_length:
        return [f"{first}, the length asked for. Run for longer to reach a verdict."]
    advice = f"Try --set training.max_epochs={10 * training.max_epochs}."
    if problem.rig.weighs_columns:
        advice = _scaling_hint(problem) or advice
    return [
        f"{first}: the limit came first, which says nothing about separability.",
        f"{advice} {_ANALYZE}",
    ]


def why_stuck(problem: Problem, state: State) -> Diagnosis:
    """Why no knob moves in a state whose verdict is `stuck`."""
    scenario = problem.scenario
    training, hardware = scenario.training, scenario.hardware
    scorer = Scorer(problem, problem.records, state.step)
    targets = problem.records.targets
    missed = scorer.outputs(state.knobs) != targets
    zero_turns_nothing = (
        scenario.unit.coding == "binary"
        and training.rule.factor == Factor.TARGET
        and not problem.rivalrous
    )
    if zero_turns_nothing and (targets[missed] < 0).all():
        return Diagnosis(
            _("a target of 0 can never turn a knob"), "Try --rule difference, or bipolar coding."
        )

    # With every answer right, as under a margin, any record may be the one that calls.
    driven = _knobs_with_signal(scorer, missed if missed.any() else ~missed)
    jammed = np.isin(np.arange(problem.knobs), hardware.jammed)
    if hardware.end_stop and (driven & ~jammed & _at_stop(state.knobs, hardware.end_stop)).any():
        return Diagnosis(
            _("the knobs that should turn are at their end stops"), "Try a wider hardware.end_stop."
        )
    if (driven & jammed).any():
        return Diagnosis(
            _("the motors that should turn are jammed"), "Free them: --set 'hardware.jammed=[]'."
        )
    if driven.any() and training.batch:
        return Diagnosis(
            _("the epoch's changes add up to nothing"), "Try --set training.batch=false."
        )
    if driven.any() and training.system == "gamma":
        return Diagnosis(
            _("all the units of a source set fire, so gamma has none to take from"),
            "Try a higher association.threshold.",
        )

    if problem.rig.has_retina and not problem.records.inputs.counts.any(axis=1).all():
        return Diagnosis(
            _("a card leaves the retina dark"), "Remove it, or give its figure more contrast."
        )
    cure = problem.rig.cure_for_no_signal if scorer.alive.all() else "fewer dead units"
    return Diagnosis(_("the wrong records send no signal to any knob"), f"Try {cure}.")


def _knobs_with_signal(scorer: Scorer, chosen: Array) -> Array:
    """For each knob, whether it gets a signal from a record chosen for its response unit."""
    rig = scorer.problem.rig
    reached = np.zeros(rig.knobs, bool)
    for unit, (first, end) in enumerate(pairwise(rig.bounds)):
        x = scorer.x.counts[chosen[:, unit], rig.stretches[unit]]
        reached[first:end] = (x != 0).any(axis=0)
    return reached & scorer.alive


def _at_stop(knobs: Scaled, end_stop: Fraction) -> Array:
    """For each knob, whether it is at an end stop. In floats that is the stop's nearest float."""
    stop = float(end_stop) if knobs.continuous else math.ceil(end_stop * knobs.per)
    return np.asarray(abs(knobs.counts) >= stop)


def _scaling_hint(problem: Problem) -> str | None:
    """Names the largest column if it is far above 1, or else the smallest if it is far below.

    The bias moves by steps of η, so such inputs can make learning endless.
    """
    records = problem.records
    counts = records.inputs.counts
    reach = Scaled(np.maximum(counts.max(axis=0), -counts.min(axis=0)), records.inputs.per)
    sizes = reach.numbers()
    size = max(sizes)
    if size < _FAR_FROM_ONE:
        size = min(filter(None, sizes), default=Fraction(1))
        if size * _FAR_FROM_ONE > 1:
            return None
    name = sensor_names(problem)[sizes.index(size)]
    return (
        f"Inputs far from 1 in size learn very slowly, and {name} reaches {short(size)}. "
        "Give --prepare, which maps each column onto −1…+1."
    )
