"""Many small problems at once, worked as the response units of one layer.

Setting up a small run costs far more than its steps do, and here that is paid only once.
"""

from typing import NamedTuple

import numpy as np

from marki.exact.scaled import Array, Scaled
from marki.numeric.arithmetic import Arithmetic
from marki.runs.logbook import Logbook, verdict_of
from marki.runs.order import epoch_order
from marki.runs.state import State
from marki.scenario.problem import Problem

# By whether an epoch called for a correction, changed anything, and came back to an earlier start
_VERDICT = np.fromfunction(np.vectorize(verdict_of, [object]), (2, 2, 2), dtype=int)


class Endings(NamedTuple):
    """How each problem's run ends. Every array has an entry for each problem."""

    verdicts: Array
    steps: Array
    corrections: Array
    has_tie: Array  # all False, unless ties were looked for
    weights: Scaled  # problems × knobs


def endings(
    like: Problem, x: Scaled, targets: Array, starts: Scaled, *, finds_ties: bool = False
) -> Endings:
    """How the runs of several problems end, which differ from `like` only in these arrays.

    `x` is problems × records × knobs, or has one table for them all. `targets` is records ×
    problems, and `starts` problems × knobs. `like` has one response unit, a fixed order and a
    steady rate, and is exact if its rule has verdicts.
    """
    state = State.begin(like, starts).in_clicks(like, continuous=like.continuous)
    inputs = x.floats() if like.continuous else x.counts
    arithmetic = Arithmetic(like, state.knobs, inputs, targets)
    log, order, ties = Logbook(like, state), epoch_order(like, 0), arithmetic.rule.ties
    verdicts, has_tie = np.full(len(starts), "stopped", object), np.zeros(len(starts), bool)
    steps, corrections = np.zeros((2, len(starts)), int)

    running, weights = np.arange(len(starts)), state.knobs.counts.copy()
    epoch_starts = weights.T[np.newaxis].copy()  # epochs × knobs × running problems
    for done in range(0, state.last_step, len(order)):
        shown, place = order[: state.last_step - done], 0
        called, moved = np.zeros((2, len(running)), bool)
        arithmetic.expect(len(shown))
        while place < len(shown):
            outcome = arithmetic.run(shown[place:], place, history=finds_ties)
            layer = outcome.layer
            place += len(layer.order)
            called |= layer.called.any(axis=1)
            moved |= layer.moved.any(axis=1)
            corrections[running] += np.count_nonzero(layer.moved, axis=1)
            if finds_ties:
                sums = arithmetic.sums(outcome)
                has_tie[running] |= ((ties.lower <= sums) & (sums <= ties.upper)).any(axis=0)
        steps[running] += len(shown)
        now = arithmetic.w
        weights = weights.astype(np.result_type(weights, now), copy=False)
        weights[running] = now

        if log.judges and len(shown) == len(order):
            repeated = (epoch_starts == now.T).all(axis=1).any(axis=0)
            flags = (called, moved, repeated)
            verdicts[running] = _VERDICT[tuple(flag.view(np.int8) for flag in flags)]
        epoch_starts = np.vstack([epoch_starts, now.T[np.newaxis]])
        if log.open_ended:
            going = verdicts[running] == "stopped"
            if not going.any():
                break
            running, epoch_starts = running[going], epoch_starts.compress(going, axis=2)
            arithmetic.keep_units(going)
    return Endings(verdicts, steps, corrections, has_tie, Scaled(weights, state.knobs.per))
