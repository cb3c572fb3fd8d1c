"""The three operations on vectors that the rule is built from, in NumPy.

`compiled.py` gives Numba a loop for each of them.
"""

from typing import Any

import numpy as np

from marki.exact.scaled import Array


def dot(w: Array, x: Array, in_order: bool) -> Any:
    """w·x. Floats are added from left to right. Numba keeps to that only if `in_order`."""
    if w.dtype.kind != "f":
        return int(w.dot(x))
    return float(np.add.accumulate(w * x)[-1])


def add(into: Array, gain: Any, x: Array, shrink: float, w: Array) -> bool:
    """Do into += gain·x − shrink·w, and return whether anything changed. Only floats shrink."""
    if into.dtype.kind != "f":
        into += gain * x
        return bool(gain and np.count_nonzero(x))
    old, change = into.copy(), np.float64(gain) * x  # in float64, even where x is float32
    into += change - shrink * w if shrink else change
    return bool(np.count_nonzero(into != old))


def copy(into: Array, w: Array) -> None:
    """Overwrite `into` with `w`, unless `into` is empty."""
    if len(into):
        into[:] = w
