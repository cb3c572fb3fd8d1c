"""The rule with one record's numbers in it. It is shown only where it gives the turn made."""

import re
from fractions import Fraction

from marki.exact.numerals import Number, short
from marki.panel.model.scene import Scene
from marki.report.wording import rule_formula
from marki.rules import Factor, smooth_gain, squash


def factor(scene: Scene) -> Number:
    """What multiplies η·x for the first response unit, whose lamp must be lit."""
    return _gain_and_shrink(scene)[0]


def gives(scene: Scene, knobs: slice, *, shrinking: bool) -> bool:
    """Whether η·factor·x is how far some knobs turn, less what is `shrinking` them if that counts.

    It is not in a batch, nor after repeated turns, nor on worn or slow parts.
    """
    if scene.x is None or scene.weighed_with is None or scene.turn is None or not scene.lamps:
        return False
    gain, shrink = (float(scene.rate * each) for each in _gain_and_shrink(scene))
    x, w, turn = (each[knobs].floats() for each in (scene.x, scene.weighed_with, scene.turn))
    loss = shrink + float(scene.problem.scenario.training.decay) if shrinking else 0
    return bool((abs(gain * x - loss * w - turn) <= 1e-9 * abs(turn) + 1e-14 * abs(w).max()).all())


def filled_in(scene: Scene) -> str:
    """The rule's formula for the first response unit, with a number for all but x and w."""
    problem, values = scene.problem, _values(scene)
    signed = "ty" if problem.scenario.unit.coding == "bipolar" else ""

    def number(symbol: re.Match[str]) -> str:
        text = short(values[symbol[0]], signed=symbol[0] in signed)
        bare = text[0].isdigit() or symbol.string[: symbol.start()].endswith("(")
        return text if bare else f"({text})"

    return re.sub(f"[{''.join(values)}]", number, rule_formula(problem.scenario))


def _values(scene: Scene) -> dict[str, Number]:
    assert scene.sums
    assert scene.lamps
    problem, scenario = scene.problem, scene.problem.scenario
    return {
        "η": scene.rate,
        "t": problem.level(scene.wanted[0] if scene.wanted else 0),
        "y": problem.level(scene.lamps[0]),
        "a": scene.sums[0],
        "o": squash(float(scene.sums[0] - scenario.unit.threshold)),
        "λ": scenario.training.prior,
        "N": Fraction(max(problem.epoch_length, 1)),
    }


def _gain_and_shrink(scene: Scene) -> tuple[Number, Number]:
    """At a rate of 1, as `marki.rules` defines them."""
    assert scene.lamps
    problem, values = scene.problem, _values(scene)
    rule, target = problem.scenario.training.rule, scene.wanted[0] if scene.wanted else 0
    if rule.smooth:
        a = values["a"] - problem.scenario.unit.threshold if rule.squashes else values["a"]
        prior = values["λ"] / values["N"]
        return smooth_gain(rule.factor, float(a), problem.aims[target], float(prior))
    gains = {
        Factor.TARGET: values["t"],
        Factor.DIFFERENCE: values["t"] - values["y"],
        Factor.SIDE: Fraction(target),
        Factor.RESPONSE: Fraction(scene.lamps[0]),
    }
    return gains[rule.factor], Fraction(0)
