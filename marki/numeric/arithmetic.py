"""Runs the rule over a chunk of steps, in the fastest arithmetic that provably cannot overflow."""

import math
from functools import cache
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple

import numpy as np

from marki.exact.scaled import ROOM, Array, Scaled, magnitude, product, widened
from marki.numeric.call import Call, Learn, sum_type
from marki.numeric.constants import constants_of, gains_of, variant_of
from marki.numeric.inputs import directions, input_vectors
from marki.numeric.long_numbers import Limbs, rounded
from marki.numeric.rule import MARGIN, Outcome, TrainingSet, Variant
from marki.numeric.ties import MOST_BITS, against_rivals, against_threshold, extent
from marki.runs.state import State
from marki.scenario.problem import Problem

_WORTH_COMPILING = 80_000  # unit-steps: they take plain Python about as long as loading Numba
_STEPS_AFTER_DOUBT = 128  # worked in Python's integers: ties tend to come together
_CACHE_LINE = 64  # bytes
_WORTH_ALIGNING = 10**6  # weights × steps
_FIRST_SEARCHED = 32  # records, among which there is most often a wrong one
_WORTH_WIDENING = 2**21  # entries of x


class _Width(NamedTuple):
    """A type of integer for the weights."""

    dtype: type
    largest: int
    largest_sum: int  # that its dot product holds
    fewest_steps: int  # between checks of the headroom, for it still to beat the next type


_INT64 = _Width(np.int64, largest=ROOM, largest_sum=ROOM, fewest_steps=16)
_COMPILED_WIDTHS = (
    _Width(np.int16, largest=2**15 - 1, largest_sum=2**31 - 1, fewest_steps=8192),
    _Width(np.int32, largest=2**31 - 1, largest_sum=ROOM, fewest_steps=8192),
    _INT64,
)


class Arithmetic:
    """The weights and records of a run as bare arrays, and the choice of how to work on them.

    `state` must be in clicks. `compiled` forces Numba on or off, and None chooses by the amount of
    work. Where Numba cannot be imported the plain rule runs, with the same results.
    """

    plain_work: ClassVar[int] = 0  # in this process, so that many small jobs add up to a large one

    def __init__(self, problem: Problem, state: State, *, compiled: bool | None = None) -> None:
        rig = problem.rig
        self.w, self.stored, self.per = state.knobs.counts, state.stored.counts, state.knobs.per
        self._floats, self._compiled = state.knobs.continuous, compiled
        self._variant = variant_of(problem)
        self._constants = constants_of(problem, state.knobs)
        self._gains = gains_of(problem, state.knobs)
        self._aims = np.array(list(problem.aims.values()))

        self.inputs = x = input_vectors(problem.records.inputs, rig)
        self.x = np.ascontiguousarray(x.floats() if self._floats else x.counts)
        self.targets = np.ascontiguousarray(problem.records.targets)
        self._directions = directions(self.x, rig, problem.scenario.training.system)
        self._largest_x = 1 if self._floats else max(x.largest, 1)
        self._bounds = np.array(rig.bounds)
        self._firsts = np.array(rig.first_inputs)
        self._largest_gain = max(abs(gain) for row in self._gains for gain in row)
        self._in_limbs: tuple[Limbs, TrainingSet] | None = None
        self._in_doubt = False
        self._wide_x = self.x
        self._work_a_step = (3 if self._floats else 1) + rig.bounds[1] // 500

    def expect(self, steps: int) -> None:
        """Turn to Numba if this many more steps would pay for loading it."""
        work = steps * self._work_a_step * self.targets.shape[1]
        if self._compiled is None and Arithmetic.plain_work + work >= _WORTH_COMPILING:
            Arithmetic.plain_work, self._compiled = _WORTH_COMPILING, True

    @classmethod
    def foresee(cls, work: int) -> None:
        """Turn to Numba from the next job on, if this much more plain work is coming."""
        if cls.plain_work + work >= _WORTH_COMPILING:
            cls.plain_work = _WORTH_COMPILING

    def set_rate(self, rate: float) -> None:
        """Go on at another η. Only a smooth rule heeds it."""
        self._constants = self._constants._replace(rate=rate)

    def first_wrong(self, search: Array) -> Array:
        """The first of these records that the weights now get wrong, as an array of one or none."""
        first, size = 0, _FIRST_SEARCHED
        while first < len(search):
            records = search[first : first + size]
            if (wrong := self._wrong(records)).any():
                return np.asarray(records[wrong][:1])
            first, size = first + size, 4 * size
        return search[:0]

    def _wrong(self, records: Array) -> Array:
        """For each of the records, whether some unit's output misses its target."""
        x, w, ties = self.x[records], self.scaled(self.w).counts, self._constants.ties
        reach = (
            0 if self._floats else max(magnitude(w), 1) * self._largest_x * len(w) + extent(ties)
        )
        a = []
        for first, (start, end) in zip(self._firsts, pairwise(self._bounds), strict=True):
            own = x[:, first : first + end - start], w[start:end]
            a.append(np.matmul(*own) if self._floats else widened(product(*own, reach), reach))
        sums = np.array(a)
        y = np.asarray(against_threshold(ties, sums))
        if self._variant.competing:
            against_rivals(ties, sums, y)
        return np.asarray((y != self.targets[records].T).any(axis=0))

    def keep_units(self, kept: Array) -> None:
        """Go on with only the response units that are flagged. All must have as many knobs."""
        units = len(self._firsts)
        self.w = self.w.reshape(units, -1).compress(kept, axis=0).ravel()
        self.stored = self.stored.reshape(units, -1).compress(kept, axis=0).ravel()
        self.targets = self.targets.compress(kept, axis=1)
        self._firsts, self._in_limbs = self._firsts[kept], None
        self._bounds = self._bounds[: len(self._firsts) + 1]

    def run(
        self, order: Array, place: int, *, every_step: bool = False, trail: bool = False
    ) -> Outcome:
        """Show the records of `order`, from `place` in an epoch.

        It may stop early, as when the weights might outgrow their type. The number of steps done
        is the length of the outcome's `called`, and is at least 1.
        """
        self.expect(0)
        variant = self._variant._replace(every_step=every_step, keeps_trail=trail)
        compiled = _compiled_rule() if self._compiled else None
        dtype, safe = self._choose_type(len(order), _COMPILED_WIDTHS if compiled else (_INT64,))
        steps = safe if every_step else len(order)
        self.w, self.stored = self.w.astype(dtype), self.stored.astype(dtype)
        if compiled and dtype is not object and self.w.size * len(order) > _WORTH_ALIGNING:
            self.w = _aligned(self.w)
        if dtype is object and compiled and not every_step:
            if not self._in_doubt and (outcome := self._run_limbs(compiled, variant, order, place)):
                return outcome
            if self._in_doubt:
                steps, self._in_doubt = min(steps, _STEPS_AFTER_DOUBT), False
        if dtype is object:
            compiled = None
        records = self._records(dtype) if compiled else self._plain_records(dtype)
        call = Call(variant, self._constants, records, self.w, self.stored, safe)
        outcome, _ = call.carry_out(compiled, order[:steps], place)
        if self._compiled is None:
            Arithmetic.plain_work += outcome.called.size * self._work_a_step
        return outcome

    def run_whole(self, order: Array, *, every_step: bool) -> list[Outcome]:
        """As `run` from the start of an epoch, as often as it takes to show all of `order`."""
        outcomes, place = [], 0
        while place < len(order):
            outcomes.append(self.run(order[place:], place, every_step=every_step))
            place += len(outcomes[-1].called)
        return outcomes

    def _records(self, dtype: Any) -> TrainingSet:
        return TrainingSet(
            x=self.x,
            directions=self._directions,
            t=self.targets,
            bounds=self._bounds,
            firsts=self._firsts,
            gains=np.array(self._gains, sum_type(dtype)),
            aims=self._aims,
        )

    def _plain_records(self, dtype: Any) -> TrainingSet:
        """Whole inputs get the type of the weights: Python's integers need it, and it is faster."""
        records = self._records(dtype)
        if self._floats or (dtype is not object and self.x.size > _WORTH_WIDENING):
            return records
        if self._wide_x.dtype != dtype:
            self._wide_x = self.x.astype(dtype)
        return records._replace(x=self._wide_x, directions=self._wide_x)

    def _run_limbs(
        self, learn: Learn, variant: Variant, order: Array, place: int
    ) -> Outcome | None:
        """Run long numbers up to the first step in doubt. None if no step can be done so."""
        gain = self._largest_gain * variant.turns
        largest_w = magnitude(self.w) + magnitude(self.stored)
        limbs, exact = Limbs.fitting(self.x, self._largest_x, largest_w, gain), self._constants
        largest_constant = max(extent(exact.ties), exact.margin_top // exact.margin_bottom)
        if limbs is None or largest_constant.bit_length() > MOST_BITS:
            return None
        if not self._in_limbs or self._in_limbs[0] != limbs:
            self._in_limbs = limbs, limbs.training_set(self._records(object))
        steps = min(len(order), limbs.safe_steps(gain))
        largest_w += steps * gain * self._largest_x
        rounding = limbs.rounding(exact, int(self._bounds[1]), self._largest_x, largest_w)
        while steps:
            w, stored = limbs.split(self.w), limbs.split(self.stored)
            call = Call(variant, rounded(exact), self._in_limbs[1], w, stored, steps, rounding)
            outcome, doubtful = call.carry_out(learn, order[:steps], place)
            if not doubtful:
                self.w, self.stored = limbs.joined(w), limbs.joined(stored)
                return outcome._replace(
                    weights=limbs.joined(outcome.weights), trail=limbs.joined(outcome.trail)
                )
            # The step in doubt may have left its marks, so those before it are run again.
            steps, self._in_doubt = len(outcome.called), True
        return None

    def scaled(self, counts: Array) -> Scaled:
        """A copy of some weights, in a type wide enough for plain NumPy."""
        dtype = np.int64 if counts.dtype.kind == "i" else counts.dtype
        return Scaled(counts.astype(dtype), self.per)

    def _choose_type(self, wanted: int, widths: tuple[_Width, ...]) -> tuple[Any, int]:
        """A type for the weights, and how many corrections, of those wanted, cannot overflow it."""
        if self._floats:
            return np.float64, wanted
        constants = self._constants
        if self.x.dtype == object or extent(constants.ties) >= ROOM:
            return object, wanted
        longest_step = max(self._largest_gain * self._largest_x * self._variant.turns, 1)
        largest_now = magnitude(self.w) + magnitude(self.stored)
        terms = int(self._bounds[1])  # no unit has more knobs than the first
        for width in widths:
            largest_sum = width.largest_sum
            if self._variant.when == MARGIN:  # the sum is squared and multiplied
                multiplier = max(constants.margin_top, constants.margin_bottom)
                largest_sum = math.isqrt(largest_sum // multiplier)
            largest_safe = min(width.largest, largest_sum // (terms * self._largest_x))
            steps = min((largest_safe - largest_now) // longest_step, wanted)
            if steps >= min(wanted, width.fewest_steps):
                return width.dtype, steps
        return object, wanted


def _aligned(w: Array) -> Array:
    """A copy that starts on a cache line, so that no vector of weights straddles two."""
    room = np.empty(len(w) + _CACHE_LINE // w.itemsize, w.dtype)
    first = -room.ctypes.data % _CACHE_LINE // w.itemsize
    aligned = room[first : first + len(w)]
    aligned[:] = w
    return aligned


@cache
def _compiled_rule() -> Learn | None:
    """`rule.learn` through Numba, or None where Numba is absent or does not load."""
    try:
        import numba  # noqa: F401
    except (ImportError, OSError):  # llvmlite raises OSError when its library does not load
        return None
    from marki.numeric.compiled import learn

    return learn
