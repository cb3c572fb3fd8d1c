"""What counts as a tie, and the outputs for whole arrays of sums: high, low or undecided."""

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from marki.exact.scaled import Array, Signs
from marki.runs.state import TIE
from marki.scenario.settings import Unit


class TieLimits(NamedTuple):
    """What counts as a tie, in the units of the sums."""

    lower: Any  # a sum from lower to upper ties with the threshold
    upper: Any
    band: Any  # a sum this near the largest ties with it
    output: int  # the sign that a tie with the threshold gives


@lru_cache(maxsize=16)
def tie_limits(unit: Unit, per: int | None, *, float_inputs: bool = False) -> TieLimits:
    """The limits for sums that count 1/`per`, or for sums in floats if `per` is None.

    Float sums get a little room for rounding, unless the inputs were floats themselves. Those come
    only through scikit-learn, whose users expect them taken as they are.
    """
    if per is not None:
        return TieLimits(
            lower=math.ceil((unit.threshold - unit.band) * per),
            upper=math.floor((unit.threshold + unit.band) * per),
            band=math.floor(unit.band * per),
            output=unit.tie_sign,
        )
    threshold, band = float(unit.threshold), float(unit.band) + (0 if float_inputs else TIE)
    return TieLimits(threshold - band, threshold + band, band, unit.tie_sign)


def against_threshold(limits: TieLimits, a: Array) -> Signs:
    """+1 for each sum above the threshold, −1 for one below it, and the tie's output between."""
    return np.where(a > limits.upper, 1, np.where(a < limits.lower, -1, np.int8(limits.output)))


def nearest_value(limits: TieLimits, midpoints: list[float], a: Array) -> Array:
    """The rank, from 1, of the value nearest to each sum. A tie that is left undecided gives 0."""
    lower = np.searchsorted(midpoints, a - limits.band, "left") + 1
    upper = np.searchsorted(midpoints, a + limits.band, "right") + 1
    if limits.output:
        return np.asarray(upper if limits.output > 0 else lower)
    return np.where(lower == upper, lower, 0)


def against_rivals(limits: TieLimits, a: Array) -> Signs:
    """For sums of records × units: +1 for the one largest, 0 for those that tie for it, else −1."""
    behind = a < a.max(axis=1, keepdims=True) - limits.band
    alone = behind.sum(axis=1, keepdims=True) == a.shape[1] - 1
    return np.where(behind, np.int8(-1), alone)


def extent(limits: TieLimits) -> Any:
    """The largest size of any limit."""
    return max(abs(limits.lower), abs(limits.upper), limits.band)
