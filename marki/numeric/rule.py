"""The learning rules, as a textbook writes them.

For record r, response unit u has the weights w, the inputs x[r] and the target t[r]. Its sum is a,
and its output y. These loops run as they stand, and Numba compiles them for large jobs.
"""

from typing import Any

import numpy as np

from marki.numeric.constants import Constants
from marki.numeric.layer import Layer, unit_of
from marki.numeric.ties import TieLimits
from marki.numeric.vectors import add, copy, dot
from marki.rules import smooth_gain


def perceptron(rule: Constants, layer: Layer, steps: range) -> None:
    """Rosenblatt's rule: show a unit each record, and correct it if its output is wrong."""
    for u in range(len(layer.w)):
        w, x, t = unit_of(layer, u)
        for step in steps:
            r = layer.order[step]
            a = dot(w, x[r], rule.in_order)
            y = output(a, rule.ties)
            if y != t[r]:
                correct(layer, u, step, rule.gains[t[r], y])  # w += η·t·x


def output(a: Any, ties: TieLimits) -> int:
    """+1 for a sum above the threshold, −1 for one below it, and what a tie gives between."""
    side = int(a > ties.upper) - int(a < ties.lower)  # no branch, which would be mispredicted
    return side if side else ties.output


def correct(layer: Layer, u: int, step: int, gain: Any, shrink: float = 0.0) -> None:
    """Do w += gain·x − shrink·w for unit u, and make a note of it."""
    w, x = layer.w[u], layer.directions[layer.reads[u], layer.order[step]]
    moved = add(layer.corrected[u], gain, x, shrink, w)
    copy(layer.history[u, step], w)
    layer.called[u, step] += 1
    layer.moved[u, step] += moved


def competing(rule: Constants, layer: Layer, steps: range) -> None:
    """A unit for each class. Unless the right one wins alone, turn it up and its rival down."""
    w, x, t = layer.w, layer.x, layer.t
    a = np.empty(len(w), rule.gains.dtype)
    for step in steps:
        r, right, rival = layer.order[step], 0, -1
        for u in range(len(w)):
            a[u] = dot(w[u], x[layer.reads[u], r], rule.in_order)
            if t[r, u] > 0:
                right = u
            elif rival < 0 or a[u] > a[rival]:
                rival = u
        too_near = a[right] - rule.ties.band
        if a[rival] >= too_near:
            for u in range(len(w)):
                if u in (right, rival) or (rule.all_rivals and a[u] >= too_near):
                    correct(layer, u, step, rule.gains[t[r, u], 0])  # w += η·t·x


def smooth(rule: Constants, layer: Layer, steps: range) -> None:
    """The delta rule and its kin: every record changes w, in proportion to the error."""
    for u in range(len(layer.w)):
        w, x, t = unit_of(layer, u)
        for step in steps:
            r = layer.order[step]
            a = dot(w, x[r], rule.in_order) - rule.threshold
            gain, shrink = smooth_gain(rule.factor, a, rule.aims[t[r]], rule.prior)
            correct(layer, u, step, rule.rate * gain, rule.rate * shrink + rule.decay)


def with_margin(rule: Constants, layer: Layer, steps: range) -> None:
    """Correct a unit unless t·a/‖w‖ ≥ margin. Squares are compared, so as to stay exact."""
    top, bottom = rule.margin_squared
    for u in range(len(layer.w)):
        w, x, t = unit_of(layer, u)
        for step in steps:
            r = layer.order[step]
            a = dot(w, x[r], rule.in_order)
            if int(t[r]) * a <= 0 or a * a * bottom < top * dot(w, w, True):
                correct(layer, u, step, rule.gains[t[r], 0])


def every_record(rule: Constants, layer: Layer, steps: range) -> None:
    """Forced and spontaneous learning: reinforce the target, or the output, right or wrong."""
    for u in range(len(layer.w)):
        w, x, t = unit_of(layer, u)
        for step in steps:
            r = layer.order[step]
            y = output(dot(w, x[r], rule.in_order), rule.ties)
            correct(layer, u, step, rule.gains[t[r], y], rule.decay)
