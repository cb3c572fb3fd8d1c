"""Takes a rule through its steps an epoch at a time. Like the rules, Numba can compile it."""

from collections.abc import Callable

from marki.exact.scaled import Array
from marki.numeric.constants import Constants
from marki.numeric.layer import Layer
from marki.numeric.vectors import add, copy

Loop = Callable[[Constants, Layer, range], None]  # one of those in rule.py


def training_by(learn: Loop) -> Callable[..., None]:
    """A function that takes all of a layer's steps by this rule, from `place` in an epoch.

    It fills in `epoch_ends` and `repeats`, which are those of `Outcome`.
    """

    def train(rule: Constants, layer: Layer, place: int, epoch_ends: Array, repeats: Array) -> None:
        for epoch, start in enumerate(range(-place, len(layer.order), rule.epoch_length)):
            last = start + rule.epoch_length - 1
            steps = range(max(start, 0), min(last + 1, len(layer.order)))
            if rule.most_turns == 1:
                learn(rule, layer, steps)
            else:
                for step in steps:
                    repeats[step, 0], repeats[step, 1] = until_right(learn, rule, layer, step)
            if rule.batch:
                layer.moved[:, steps.start : steps.stop] = 0  # the corrections were only stored
            if last < len(layer.order):
                for u, w in enumerate(layer.w):
                    if rule.batch:
                        layer.moved[u, last] = add(w, 1, layer.corrected[u], 0.0, w)
                        layer.corrected[u] = 0
                        copy(layer.history[u, last], w)
                    copy(epoch_ends[epoch, u], w)

    return train


def until_right(learn: Loop, rule: Constants, layer: Layer, step: int) -> tuple[int, int]:
    """Show a record until nothing moves. Returns how often it was read, and the motors turned."""
    called, moved = layer.called[:, step], layer.moved[:, step]
    for turns in range(rule.most_turns):
        calls, moves = called.sum(), moved.sum()
        learn(rule, layer, range(step, step + 1))
        if moved.sum() == moves:
            return turns + 1, turns + int(called.sum() > calls)
    return rule.most_turns, rule.most_turns
