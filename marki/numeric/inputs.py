"""The vectors x that the rule works on."""

from itertools import pairwise

import numpy as np

from marki.scenario.problem import Problem
from marki.scenario.scaled import Array, Scaled, narrowed, widened
from marki.scenario.wiring import Wiring

_ROWS_AT_ONCE = 4096  # keeps the float copies small


def input_vectors(inputs: Scaled, bias_input: int, wiring: Wiring | None) -> Scaled:
    """One row for each record: x0 and the inputs, or the association units' 0s and 1s."""
    counts = inputs.counts
    if wiring:
        net, x = wiring.matrix(), np.empty((len(counts), len(wiring.cells)), np.int8)
        for first in range(0, len(x), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            x[rows] = counts[rows].astype(np.float32) @ net >= wiring.threshold
        return Scaled(x)
    if not bias_input:
        return inputs
    x0 = narrowed(widened(np.array([bias_input]), inputs.per) * inputs.per)
    return Scaled(np.hstack([np.broadcast_to(x0, (len(counts), 1)), counts]), inputs.per)


def first_inputs(problem: Problem) -> Array:
    """Where each response unit's inputs begin in x."""
    return np.array(problem.bounds[:-1]) if problem.wiring else np.zeros(problem.units, np.intp)


def directions(problem: Problem, x: Array) -> Array:
    """The vectors along which w changes: x itself under alpha (Rosenblatt 1958, Table 1)."""
    system = problem.scenario.training.system
    if system == "alpha":
        return x
    sets = []
    for first, end in pairwise(problem.bounds):
        active = x[:, first:end]
        n, na = end - first, active.sum(axis=1, keepdims=True)
        if system == "beta":
            sets.append(active / np.maximum(na, 1))
        else:
            sets.append(np.where(active, 1.0, -na / np.maximum(n - na, 1)) * (na < n))
    return np.hstack(sets)
