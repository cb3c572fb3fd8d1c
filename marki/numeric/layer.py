"""The arrays that the rule works on, and the notes that it leaves in them."""

from typing import NamedTuple

import numpy as np

from marki.exact.scaled import Array


class Layer(NamedTuple):
    """The response units, their records, and some steps for them to take.

    Every unit has as many weights as the widest, and those to spare stay 0. Exact rules work on
    whole numbers: w counts clicks, and x some fraction of an input.
    """

    w: Array  # units × weights
    corrected: Array  # what a correction is added to: w itself, or the store of a batch
    x: Array  # tables × records × weights: one table for all the units, or one for each
    reads: Array  # for each unit, its table
    directions: Array  # along which w changes: x itself, except in the beta and gamma systems
    t: Array  # records × units: −1 or +1, or the rank of a value
    order: Array  # for each step, its record
    called: Array  # units × steps: how often the rule called for a correction
    moved: Array  # and how often a weight changed
    history: Array  # units × steps × weights: w after each correction; no weights if unwanted


def unit_of(layer: Layer, u: int) -> tuple[Array, Array, Array]:
    """Unit u's weights w, its table of inputs x, and its targets t."""
    return layer.w[u], layer.x[layer.reads[u]], layer.t[:, u]


class Outcome(NamedTuple):
    """What some steps came to."""

    layer: Layer
    called: Array  # for each step, whether any unit called for a correction
    moved: Array  # and whether any weight changed
    epoch_ends: Array  # epochs × units × weights
    repeats: Array  # steps × (readings, turns of the motors); empty if no record is shown again

    def weights_after(self, steps: Array) -> Array:
        """Steps × units × weights, from the history. Step −1 gives the weights at the start.

        The steps must rise, and leave out none that moved a weight.
        """
        moved = self.layer.moved.T[steps]
        last_moves = np.maximum.accumulate(np.where(moved, steps[:, np.newaxis], -1))
        return np.asarray(self.layer.history[np.arange(moved.shape[1]), last_moves])
