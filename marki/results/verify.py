"""The proof that the machine equals the rule: both in lockstep, and the scenario's `[expect]`."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from marki.exact.numerals import Number, count, pretty
from marki.results.lockstep import lockstep
from marki.results.run import Run
from marki.runs.setup import Named, set_up
from marki.runs.state import TIE
from marki.scenario.catalogue import is_bundled, load
from marki.scenario.changes import normalised


@dataclass(frozen=True)
class Verification:
    """What `verify` found. Each of the `differences` is a sentence."""

    name: str
    steps: int  # those that agreed
    differences: tuple[str, ...]
    expectations: int = 0  # values of `[expect]` that were checked
    notice: str = ""

    @property
    def matches(self) -> bool:
        """Whether nothing differs."""
        return not self.differences


def verify(named: Named, settings: Mapping[str, Any] | None = None) -> Verification:
    """Run the machine beside the rule, and then against the scenario's `[expect]`.

    A bundled scenario's own faults are off beside the rule, since they are there to differ from
    it. `[expect]` is skipped if the settings change the run. Raises `InputError` for bad input.
    """
    given = normalised(settings)
    setup = paired = set_up(named, given, deck=False)
    scenario = setup.problem.scenario
    if not len(setup.problem.records):
        notice = "it has no records until some are drawn."
        return Verification(scenario.source, 0, (), notice=notice)
    if is_bundled(named) and scenario.hardware.faults:
        strikes = {"hardware.damage_step": scenario.hardware.damage_step}  # in itself no fault
        paired = set_up(load(named).without("hardware").with_settings(strikes), given)
    steps, parting = lockstep(paired)
    verification = Verification(scenario.source, steps, (parting,) if parting else ())
    if not scenario.claims.get("expect"):
        notice = "an option changes the run, so [expect] is skipped."
        return replace(verification, notice=notice if scenario.lapsed.get("expect") else "")
    checks = list(_expectations(Run(setup, "machine")))
    differences = (*verification.differences, *filter(None, checks))
    return replace(verification, differences=differences, expectations=len(checks))


def _expectations(run: Run) -> Iterator[str]:
    """For each expected value, what is wrong with it, or nothing."""
    expect = run.problem.scenario.expect
    tolerance = expect.tolerance or (Fraction(TIE) if run.state.knobs.continuous else 0)

    def weights(what: str, wanted: Sequence[Fraction], got: Sequence[Number]) -> str:
        if len(wanted) != len(got):
            return f"[expect] gives {len(wanted)} weights {what}, for {count(len(got), 'knob')}."
        for knob, (a, b) in enumerate(zip(wanted, got, strict=True)):
            if not -tolerance <= a - b <= tolerance:
                return f"knob {knob} is {pretty(b)} {what}; [expect] says {pretty(a)}."
        return ""

    steps = run.steps[: len(expect.trail)]
    for step, wanted in zip(steps, expect.trail, strict=False):
        if found := weights(f"after step {step.number}", wanted, step.knobs.numbers()):
            yield found
            break
        yield ""
    if len(steps) < len(expect.trail):
        yield f"the run has {count(len(steps), 'step')}; [expect] trails {len(expect.trail)}."
    for name in ("verdict", "epochs", "corrections", "wrong_now", "period"):
        if (value := getattr(expect, name)) is not None:
            got = getattr(run, name)
            yield "" if got == value else f"{name} is {got}; [expect] says {value}."
    if (share := expect.test_accuracy) is not None:
        got = run.test_accuracy
        near = got is not None and abs(got - share) <= max(tolerance, TIE)
        yield "" if near else f"test_accuracy is {got}; [expect] says {pretty(share)}."
    if expect.weights is not None:
        yield weights("at the end", expect.weights, run.state.knobs.numbers())
