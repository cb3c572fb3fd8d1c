"""Non-negative least squares. SciPy has this too, but the panel also runs where SciPy cannot."""

import numpy as np

from marki.exact.scaled import Floats

_FLAT = 1e-13  # a slope this small is rounding


def non_negative_fit(matrix: Floats, target: Floats) -> Floats:
    """The y ≥ 0 for which matrix·y is nearest to the target, by Lawson and Hanson's method.

    The columns and the target should be of about unit length.
    """
    y = np.zeros(matrix.shape[1])
    for _ in range(10 * min(matrix.shape) + 50):
        slopes = np.where(y > 0, 0, (target - matrix @ y) @ matrix)
        if slopes[steepest := slopes.argmax()] <= _FLAT:
            break
        used = np.append(np.flatnonzero(y), steepest)
        if (fit := _fit(matrix[:, used], target))[-1] <= 0:  # it was rounding after all
            break
        # Go towards the free fit until a share reaches zero, drop that one, and fit again.
        while (falling := fit <= 0).any():
            ways = y[used][falling] / (y[used] - fit)[falling]
            y[used] = np.maximum(y[used] + ways.min() * (fit - y[used]), 0)
            y[used[falling][ways.argmin()]] = 0
            used = np.flatnonzero(y)
            fit = _fit(matrix[:, used], target)
        y[used] = fit
    return y


def _fit(columns: Floats, target: Floats) -> Floats:
    """By the normal equations, for speed. A trace of ridge keeps them from being singular."""
    gram = columns.T @ columns + _FLAT * np.eye(columns.shape[1])
    return np.asarray(np.linalg.solve(gram, target @ columns))
