"""The input vectors x that the rule works on, for all the records at once."""

import numpy as np

from marki.exact.scaled import Array, Scaled, exact_float, narrowed, widened
from marki.scenario.rigs import Rig
from marki.scenario.rigs.hidden_layer import HiddenLayer
from marki.scenario.rigs.wiring import Wiring

_SUMS_AT_ONCE = 1_000_000


def input_vectors(levels: Scaled, rig: Rig, worn: Wiring | None = None) -> Scaled:
    """Records × entries of x, from the sensors' levels. `worn` replaces the rig's own wiring."""
    x = levels
    if wiring := worn or rig.wiring:
        x = _association_units(levels.counts, wiring)
    elif rig.hidden:
        x = _hidden_units(levels, rig.hidden)
    if not rig.bias_input:
        return x
    x0 = narrowed(widened(np.array([rig.bias_input]), x.per) * x.per)
    return Scaled(np.hstack([np.broadcast_to(x0, (len(x), 1)), x.counts]), x.per)


def _association_units(levels: Array, wiring: Wiring) -> Scaled:
    """Records × units: 1 where a unit fires, else 0."""
    # With a row for each photocell, one wire of every unit is added for all records at once.
    photocells = np.zeros((levels.shape[1] + 1, len(levels)), np.int8)
    photocells[:-1] = levels.T
    rows = np.where(wiring.signs, wiring.cells, -1)  # a pulled wire leads to the dark last row
    kind = np.min_scalar_type(-wiring.cells.shape[1] - 1)
    net = np.zeros((len(wiring.cells), len(levels)), kind)
    for wire in rows.T[: wiring.excitatory]:
        net += photocells.take(wire, axis=0)
    for wire in rows.T[wiring.excitatory :]:
        net -= photocells.take(wire, axis=0)
    return Scaled((net >= wiring.threshold).T.view(np.int8))


def _hidden_units(levels: Scaled, layer: HiddenLayer) -> Scaled:
    """Records × units: the high level where a unit's sum is above 0, and else the low one.

    They count the same 1/per as the sensors' levels, as x does on every rig.
    """
    weights, per = layer.weights, levels.per
    largest = 0 if levels.continuous else max(levels.largest, per) * max(weights.largest, 1)
    # Floats multiply many times faster than integers.
    kind = float if exact_float(largest * weights.counts.shape[1]) else object
    w = weights.counts.astype(kind).T
    low, high = narrowed(widened(np.array([layer.low, 1]), per) * per).reshape(2, 1)
    x = np.empty((len(levels), len(layer)), high.dtype)
    rows = max(_SUMS_AT_ONCE // len(layer), 1)
    for first in range(0, len(levels), rows):
        sums = levels.counts[first : first + rows].astype(kind) @ w[1:] + w[0] * per
        x[first : first + rows] = np.where(sums > 0, high, low)
    return Scaled(x, per)


def directions(x: Array, rig: Rig, system: str) -> Array:
    """The vectors along which w changes under beta or gamma (Rosenblatt 1958, Table 1)."""
    along = np.zeros(x.shape)
    for stretch in rig.stretches:
        firing = x[:, stretch]
        active = firing.sum(axis=1, keepdims=True)
        idle = firing.shape[1] - active
        if system == "beta":
            along[:, stretch] = firing / np.maximum(active, 1)
        else:
            along[:, stretch] = np.where(firing, 1.0, -active / np.maximum(idle, 1)) * (idle > 0)
    return along
