"""The learning rule, written once. It runs as it stands, and Numba compiles it for large jobs.

Exact rules work on whole numbers: x counts 1/per of an input, w counts clicks. So that Numba can
compile it, the code keeps to arrays and numbers, and allocates nothing.
"""

from typing import Any, NamedTuple

from marki.exact.scaled import Array
from marki.numeric.primitives import add, copy, dot, unsigned
from marki.numeric.rounding import Rounding, in_doubt, length_of_limbs, may_cancel
from marki.numeric.ties import TieLimits, against_rivals, against_threshold
from marki.rules import When, smooth_gain

MISTAKE, MARGIN = int(When.MISTAKE), int(When.MARGIN)


class Variant(NamedTuple):
    """What decides the path through `learn`. The defaults are the textbook's perceptron."""

    when: int = MISTAKE
    smooth: bool = False
    one_unit: bool = True  # there is one response unit
    competing: bool = False  # the largest sum gives the high output
    rivalrous: bool = False  # a correction turns the right unit up and its strongest rival down
    all_rivals: bool = False  # and so every other rival whose sum is as large as the right one's
    batch: bool = False
    turns: int = 1  # the most corrections for one record
    every_step: bool = False  # keep each step's sums, outputs and weights
    keeps_trail: bool = False  # keep the weights after each step that changes them


TEXTBOOK = Variant()


class Constants(NamedTuple):
    """The numbers that stay fixed in a run. Those typed Any are in the units of w and the sums."""

    factor: int
    ties: TieLimits
    rate: float
    margin_top: Any  # the margin squared, as a fraction
    margin_bottom: Any
    threshold: float  # that a smooth rule takes off the sum
    prior: float  # one record's share of it
    decay: float
    epoch_length: int
    simd: bool  # sums of floats need not be added in the machine's order


class TrainingSet(NamedTuple):
    """The records, and how the response units read them."""

    x: Array  # records × inputs
    directions: Array  # for each record, the vector along which w changes
    t: Array  # records × units, as signs
    bounds: Array  # unit u has w[bounds[u] : bounds[u + 1]]
    firsts: Array  # and its inputs begin at x[:, firsts[u]]
    gains: Array  # η times a threshold rule's factor, by [t + 1, y + 1]
    aims: Array  # a smooth rule's target, by [t + 1]


class Outcome(NamedTuple):
    """The arrays that `learn` fills in. Those that the variant does not ask for are empty."""

    a: Array  # scratch, for each unit's sum
    y: Array  # and for its output
    sums: Array  # steps × units, with `every_step`
    outputs: Array  # likewise
    called: Array  # steps × units: the rule called for a correction
    moved: Array  # steps × units: a weight changed
    any_called: Array  # for each step, these two for any unit
    any_moved: Array
    weights: Array  # after each step with `every_step`, and else after each epoch
    trail: Array  # with `keeps_trail`: at the start, and after each step that changed them
    repeats: Array  # steps × (readings, turns of the motors), where `turns` is over 1


def strongest_rival(a: Array, y: Array, t: Array, r: int) -> int:
    """The first of the wrong units with the largest sum, or −1 if the right unit won alone."""
    rival = -1
    for u in range(len(a)):
        if y[u] == 1 and t[r, u] == 1:
            return -1
        if t[r, u] < 0 and (rival < 0 or a[u] > a[rival]):
            rival = u
    return rival


def as_large(constants: Constants, a: Array, t: Array, r: int) -> Any:
    """The least sum that is as large as the right unit's, or ties with it."""
    right = 0
    while t[r, right] < 0:
        right += 1
    return a[right] - constants.ties.band


def clears_margin(constants: Constants, a: Any, t: int, w: Array) -> bool:
    """Whether t·a/‖w‖ ≥ margin. Squares are compared, so as to stay exact."""
    right = a > 0 if t > 0 else a < 0
    return bool(
        right and a * a * constants.margin_bottom >= constants.margin_top * dot(w, w, False)
    )


def learn(
    variant: Variant | None,
    rounding: Rounding | None,
    constants: Constants,
    records: TrainingSet,
    w: Array,
    stored: Array,
    order: Array,
    place: int,
    most_corrections: int,
    outcome: Outcome,
) -> tuple[int, bool]:
    """Show the records of `order`, from `place` in an epoch. Change `w`, and fill in `outcome`.

    Returns the number of steps done, and whether the next was in doubt: that one may have left
    its marks. Only weights in limbs, which have a `rounding`, are ever in doubt. It also stops
    early when the trail is full, or once `most_corrections` steps have called for a correction.

    `stored` gathers a batch's changes until the epoch ends. A `variant` of None means TEXTBOOK as
    a constant, so that Numba drops every other path. That, and sparing a lone unit its slices,
    makes the commonest case over twice as fast.
    """
    when, smooth, one_unit, competing, rivalrous, all_rivals, batch, turns = (
        TEXTBOOK if variant is None else variant
    )[:8]
    every_step, keeps_trail = (TEXTBOOK if variant is None else variant)[8:]
    x, directions, t, bounds, firsts, gains, aims = records
    a, y = outcome.a, outcome.y
    units = 1 if one_unit else t.shape[1]
    epochs, left_in_epoch, trail_end = 0, constants.epoch_length - place, 0
    if keeps_trail:
        copy(outcome.trail[0], w)
    for i in range(len(order)):
        r, step_called, step_moved = unsigned(order[i]), False, False
        for turn in range(turns):
            # Respond
            for u in range(units):
                wu = w if one_unit else w[bounds[u] : bounds[u + 1]]
                xu = x[r] if one_unit else x[r, firsts[u] : firsts[u] + len(wu)]
                a[u] = dot(wu, xu, constants.simd)
                if not competing:
                    y[u] = against_threshold(constants.ties, a[u])
            if competing:
                against_rivals(constants.ties, a, y)
            if every_step and turn == 0:
                for u in range(units):
                    outcome.sums[i, u], outcome.outputs[i, u] = a[u], y[u]

            # Correct
            rival = strongest_rival(a, y, t, r) if rivalrous else -1
            if rounding is not None and in_doubt(
                rounding, constants.ties, a, competing, rival, t[r]
            ):
                return i, True
            called = changed = False
            for u in range(units):
                target = t[r, u]
                if rivalrous:
                    if rival < 0:
                        continue
                    if target < 0 and u != rival:
                        if not all_rivals:
                            continue
                        lead = a[u] - as_large(constants, a, t, r)
                        if rounding is not None and abs(lead) <= rounding.doubt:
                            return i, True
                        if lead < 0:
                            continue
                elif when == MISTAKE and y[u] == target:
                    continue
                wu = w if one_unit else w[bounds[u] : bounds[u + 1]]
                if rounding is not None and when == MARGIN:
                    spare = target * a[u] - rounding.margin * length_of_limbs(rounding, wu)
                    if abs(spare) <= rounding.doubt:
                        return i, True
                    if spare > 0:
                        continue
                elif when == MARGIN and clears_margin(constants, a[u], target, wu):
                    continue
                outcome.called[i, u] = called = step_called = True
                into = stored[bounds[u] : bounds[u + 1]] if batch else wu
                first = 0 if one_unit else firsts[u]
                along = directions[r] if one_unit else directions[r, first : first + len(wu)]
                if smooth:
                    gain, shrink = smooth_gain(
                        constants.factor,
                        a[u] - constants.threshold,
                        aims[target + 1],
                        constants.prior,
                    )
                    rate = constants.rate
                    moved = add(into, rate * gain, along, rate * shrink + constants.decay, wu)
                else:
                    fixed_gain = gains[unsigned(target + 1), unsigned(y[u] + 1)]
                    moved = add(into, fixed_gain, along, constants.decay, wu)
                if moved and not batch:
                    outcome.moved[i, u] = changed = step_moved = True
            if turns > 1:
                outcome.repeats[i, 0] += 1
                outcome.repeats[i, 1] += called
            if not changed:
                break

        left_in_epoch -= 1
        epoch_ends = left_in_epoch == 0
        if epoch_ends and batch:
            for u in range(units):
                if rounding is not None and may_cancel(rounding, stored[bounds[u] : bounds[u + 1]]):
                    return i, True
                for k in range(bounds[u], bounds[u + 1]):
                    outcome.moved[i, u] |= w[k] + stored[k] != w[k]
                    w[k] += stored[k]
                    stored[k] = 0
                step_moved |= outcome.moved[i, u]
        if every_step or epoch_ends:
            copy(outcome.weights[i if every_step else epochs], w)
        if epoch_ends:
            epochs, left_in_epoch = epochs + 1, constants.epoch_length
        if step_called and not one_unit:
            outcome.any_called[i] = True
        if step_moved and not one_unit:
            outcome.any_moved[i] = True
        if keeps_trail and step_moved:
            trail_end += 1
            copy(outcome.trail[trail_end], w)
            if trail_end + 1 == len(outcome.trail):
                return i + 1, False
        if step_called:
            most_corrections -= 1
            if most_corrections == 0:
                return i + 1, False
    return len(order), False
