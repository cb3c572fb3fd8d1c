"""Which Boolean functions the teaching rig can learn."""

from itertools import product

import numpy as np

from marki.errors import naming
from marki.exact.scaled import Scaled
from marki.numeric.inputs import input_vectors
from marki.numeric.side_by_side import endings
from marki.scenario import checks
from marki.scenario.resolving import resolve
from marki.scenario.scenario import Scenario

_MOST_INPUTS = 4  # five have 2³² functions


def verdicts(inputs: int) -> list[str]:
    """The verdict on each function of so many inputs, in the order that `marki.census` gives."""
    with naming("The number of inputs", colon=False):
        inputs = checks.whole(1, _MOST_INPUTS)(inputs)
    rows = np.array(list(product((-1, 1), repeat=inputs)))
    functions, row_numbers = np.arange(2 ** len(rows)), np.arange(len(rows))
    bits = (functions >> row_numbers[:, None]) & 1  # rows × functions
    targets = (2 * bits - 1).astype(np.int8)
    one = resolve(Scenario(rows, targets[:, 0]))
    x = input_vectors(one.records.inputs, one.rig)[np.newaxis]
    starts = Scaled(np.zeros((len(functions), one.knobs), np.int64))
    return list(endings(one, x, targets, starts).verdicts)
