"""Many small problems at once, worked as the response units of one machine.

Setting up a small run costs far more than its steps do, and here that is paid only once.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from marki.exact.scaled import Array, Scaled
from marki.numeric.arithmetic import Arithmetic
from marki.numeric.constants import constants_of
from marki.runs.logbook import Logbook, verdict_of
from marki.runs.order import coming_records
from marki.runs.setup import Setup
from marki.runs.state import State
from marki.scenario.problem import Problem
from marki.scenario.rigs import Rig

# By whether an epoch called for a correction, changed anything, and came back to an earlier start
_VERDICT = np.fromfunction(np.vectorize(verdict_of, [object]), (2, 2, 2), dtype=int)


class Endings(NamedTuple):
    """How each problem's run ends. Every array has an entry for each problem."""

    verdicts: Array
    steps: Array
    corrections: Array
    has_tie: Array  # all False, unless ties were looked for
    weights: Scaled  # problems × knobs


class _SeparateUnits(Rig):
    """The inputs are cut among the response units. Any bias inputs are already among them."""

    name = "rig of separate units"
    weighs_columns = True
    shares_x = False

    @property
    def bias_input(self) -> int:
        return 0

    @property
    def x_width(self) -> int:
        return self.columns


@dataclass(frozen=True, eq=False)
class _Joined(Problem):
    """A problem whose every response unit has records of its own."""

    @cached_property
    def rig(self) -> Rig:
        x = self.records.inputs
        return _SeparateUnits(self.scenario, x.counts.shape[1], self.units, x)


def joined(like: Problem, x: Array, targets: Array, starts: Scaled) -> Setup:
    """One machine with a response unit for each of several problems.

    They differ from `like`, which has one response unit, only in their input vectors `x` (records ×
    problems × entries), their `targets` (records × problems) and their `starts` (problems × knobs).
    """
    inputs = Scaled(x.reshape(len(x), -1), like.records.inputs.per)
    records = replace(like.records, inputs=inputs, targets=targets)
    problem = _Joined(like.scenario, like.classes, records)
    return Setup(problem, State.begin(problem, Scaled(starts.counts.ravel(), starts.per)))


def endings(
    setup: Setup,
    *,
    most_epochs: int | None = None,
    finds_ties: bool = False,
    compiled: bool | None = None,
) -> Endings:
    """How each response unit's run would end if it were alone, or stands after `most_epochs`.

    The machine is fresh and ideal, with a fixed order and a steady rate. Its units do not compete,
    and if its rule has verdicts then it is exact. `compiled` forces Numba on or off, and None
    chooses by the amount of work.
    """
    problem, amount = setup.problem, setup.problem.units
    state = setup.state.in_clicks(problem, continuous=problem.continuous)
    arithmetic, log = Arithmetic(problem, state, compiled=compiled), Logbook(problem, state)
    order = coming_records(problem, 0, 0, log.epoch_length)
    ties = constants_of(problem, state.knobs).ties
    verdicts, has_tie = np.full(amount, "stopped", object), np.zeros(amount, bool)
    steps, corrections = np.zeros(amount, int), np.zeros(amount, int)

    running, weights = np.arange(amount), state.knobs.counts.reshape(amount, -1).copy()
    epoch_starts = weights.T[np.newaxis].copy()  # epochs × knobs × running problems
    for done in range(0, state.last_step, len(order))[:most_epochs]:
        shown = order[: state.last_step - done]
        arithmetic.expect(len(shown))
        outcomes = arithmetic.run_whole(shown, every_step=finds_ties)
        called = np.vstack([outcome.called for outcome in outcomes])
        moved = np.vstack([outcome.moved for outcome in outcomes])
        if finds_ties:
            sums = np.vstack([outcome.sums for outcome in outcomes])
            has_tie[running] |= ((ties.lower <= sums) & (sums <= ties.upper)).any(axis=0)
        steps[running] += len(shown)
        corrections[running] += moved.sum(axis=0)
        now = arithmetic.scaled(arithmetic.w).counts.reshape(len(running), -1)
        weights = weights.astype(np.result_type(weights, now), copy=False)
        weights[running] = now

        if log.judges and len(shown) == len(order):
            repeated = (epoch_starts == now.T).all(axis=1).any(axis=0)
            flags = (called.any(axis=0), moved.any(axis=0), repeated)
            verdicts[running] = _VERDICT[tuple(flag.view(np.int8) for flag in flags)]
        epoch_starts = np.vstack([epoch_starts, now.T[np.newaxis]])
        if log.open_ended:
            going = verdicts[running] == "stopped"
            if not going.any():
                break
            running, epoch_starts = running[going], epoch_starts.compress(going, axis=2)
            arithmetic.keep_units(going)
    return Endings(verdicts, steps, corrections, has_tie, Scaled(weights, state.knobs.per))
