"""The scales of dials, meters and plots, which are fitted beforehand so that they seldom change."""

import math
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np

from marki.errors import InputError
from marki.exact.scaled import Array
from marki.panel.model.scene import VAST
from marki.results.lockstep import ideal_twin
from marki.runs.setup import Setup

_STEPS_LOOKED_AHEAD = 300
_HEADROOM = 1.2  # a scale's end, over the largest value on it


class Reach(NamedTuple):
    """How far a run goes in its first steps."""

    weights: Array  # a row of each knob's least value, and a row of its greatest
    largest_sum: float  # of any response unit, without its sign


def look_ahead(setup: Setup) -> Reach:
    """The reach of a set-up's run on ideal hardware."""
    problem = setup.problem
    least = most = setup.state.knobs.floats()
    largest_sum = abs(float(problem.scenario.unit.threshold))
    if len(problem.records):
        with suppress(InputError):  # weights that overflow are reported when the machine gets there
            steps = ideal_twin(problem, setup.state, compiled=False).steps()
            for step in islice(steps, _STEPS_LOOKED_AHEAD):
                weights = step.knobs.floats()
                least, most = np.fmin(least, weights), np.fmax(most, weights)
                largest_sum = max(largest_sum, float(max(step.sums)), -float(min(step.sums)))
    return Reach(np.array([least, most]), largest_sum)


def fitted(size: float) -> float:
    """The least scale that is easy to read, and holds this size with some room to spare."""
    size = min(max(_HEADROOM * size, 1 / VAST), 2 * VAST)
    decade = 10.0 ** math.floor(math.log10(size))
    return next(n * decade for n in (1, 1.5, 2, 3, 4, 6, 8, 10, 15) if n * decade >= size)


def widened(scale: float, values: Array) -> float:
    """The same scale, or a larger one if these values have outgrown it."""
    size = abs(values).max()
    return fitted(size) if size > scale * 1.001 else scale
