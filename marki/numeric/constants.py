"""A problem's settings, turned into the plain numbers that the rule takes."""

from typing import Any, NamedTuple, Self

import numpy as np

from marki.exact.scaled import Array, Scaled
from marki.numeric.ties import TieLimits, tie_limits
from marki.rules import Factor, When
from marki.scenario.problem import Problem

_SIGNS = (0, 1, -1)  # in the order in which they index an array


class Constants(NamedTuple):
    """The settings of a rule. Its gains, ties and margin are in the units of w and the sums."""

    all_rivals: bool  # besides the strongest, every rival that ties or wins is turned down
    batch: bool
    most_turns: int  # corrections for one record
    epoch_length: int
    in_order: bool  # floats must be added from left to right, as on the machine
    ties: TieLimits
    gains: Array  # η times a threshold rule's factor, by [t, y]
    margin_squared: tuple[Any, Any]  # as a fraction
    decay: float
    # For a smooth rule
    factor: int
    rate: float
    aims: Array  # the number to aim at, by [t]
    threshold: float  # which it takes off the sum
    prior: float  # one record's share

    @classmethod
    def of(cls, problem: Problem, w: Scaled) -> Self:
        """The constants for weights like `w`, which count clicks or are floats."""
        training, unit, x = problem.training, problem.unit, problem.records.inputs
        rule, per = training.rule, None if w.continuous else w.per * x.per
        margin = training.margin if rule.when == When.MARGIN else 0
        top, bottom = ((margin * x.per if per else margin) ** 2).as_integer_ratio()
        low_aim, *other_aims = problem.aims.values()
        return cls(
            all_rivals=unit.compete == "all",
            batch=training.batch,
            most_turns=training.most_turns,
            epoch_length=problem.epoch_length,
            # Only the estimator has inputs in floats, so no machine need round their sums alike.
            # A smooth rule feeds a sum back into w, though, where a last bit can grow large.
            in_order=rule.smooth or not x.continuous,
            ties=tie_limits(unit, per, float_inputs=x.continuous),
            gains=_gains(problem, w),
            margin_squared=(top, bottom) if per else (float(top), float(bottom)),
            decay=float(training.decay),
            factor=int(rule.factor),
            rate=float(training.rate),
            aims=np.array([*other_aims, low_aim]),
            threshold=float(unit.threshold) if rule.squashes else 0.0,
            prior=float(training.prior) and float(training.prior / max(problem.epoch_length, 1)),
        )


def _gains(problem: Problem, w: Scaled) -> Array:
    """What multiplies x in Δw, as Python's numbers. A smooth rule has no use for them."""
    training = problem.training
    if training.rule.smooth:
        return np.zeros((len(_SIGNS), len(_SIGNS)))
    # Counting in halves keeps to whole numbers, which are many times quicker than fractions.
    low = 2 * problem.unit.low
    levels = {-1: low, 0: (low + 2) // 2, 1: 2}
    factor = Factor.SIDE if problem.rivalrous else training.rule.factor
    halves = np.array([[_halves(factor, levels, t, y) for y in _SIGNS] for t in _SIGNS], object)
    top, bottom = training.rate.as_integer_ratio()
    if w.continuous:
        return np.asarray(halves * top / (2 * bottom))
    return np.asarray(halves * (top * w.per) // (2 * bottom * problem.records.inputs.per))


def _halves(factor: Factor, levels: dict[int, int], t: int, y: int) -> int:
    """A threshold rule's factor, in halves. `levels` has the coding's for each sign, likewise."""
    match factor:
        case Factor.TARGET:
            return levels[t]
        case Factor.DIFFERENCE:
            return levels[t] - levels[y]
        case Factor.SIDE:
            return 2 * t
        case Factor.RESPONSE:
            return 2 * y
    raise NotImplementedError(f"The numeric engine has no gain for the factor {factor!r}.")
