"""Runs the rule over some steps, in the quickest type of number that cannot overflow."""

import math
from collections.abc import Callable
from functools import cache, cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from marki.exact.scaled import ROOM, Array, Scaled, magnitude, widened
from marki.numeric.constants import Constants
from marki.numeric.epochs import Loop, training_by
from marki.numeric.layer import Layer, Outcome
from marki.numeric.rule import competing, every_record, perceptron, smooth, with_margin
from marki.numeric.ties import extent
from marki.rules import When
from marki.scenario.problem import Problem

_WORTH_COMPILING = 150_000  # steps of one unit: plain Python takes as long as loading Numba does
_FIRST_SEARCHED = 8  # records, among which there is most often a wrong one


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
    """Weights and records as bare arrays, shaped as in `Layer`, and the way to work on them.

    `w` is in floats, or in clicks that divide every correction. `compiled` forces Numba on or off,
    and None chooses by the amount of work. Where Numba cannot be imported the plain rule runs.
    """

    plain_work: ClassVar[int] = 0  # in this process, so that many small jobs add up to a large one

    def __init__(
        self, problem: Problem, w: Scaled, x: Array, t: Array, *, compiled: bool | None = None
    ) -> None:
        self.rule, kind = Constants.of(problem, w), problem.rule
        self._on_mistakes = competing if problem.competing else perceptron
        self._learn = {
            When.MISTAKE: self._on_mistakes,
            When.MARGIN: with_margin,
            When.ALWAYS: smooth if kind.smooth else every_record,
        }[kind.when]
        self.w, self.stored = w.counts, np.zeros_like(w.counts)
        self.x = self.directions = np.ascontiguousarray(x)
        self.t, self.reads = np.ascontiguousarray(t), np.arange(len(w)) % len(x)
        self._floats, self._compiled = w.continuous, compiled
        self._largest_x = 1 if self._floats else max(magnitude(x), 1)
        self._work_a_step = (3 if self._floats else 1) + x.shape[-1] // 500

    @classmethod
    def foresee(cls, work: int) -> None:
        """Turn to Numba from now on, if this much more plain work would pay for loading it."""
        if cls.plain_work + work >= _WORTH_COMPILING:
            cls.plain_work = _WORTH_COMPILING

    def expect(self, steps: int) -> None:
        """As `foresee`, for this many more steps of this job."""
        if self._compiled is None:
            self.foresee(steps * self._work_a_step * len(self.w))

    def run(self, order: Array, place: int, *, history: bool = False) -> Outcome:
        """Show the records of `order`, from `place` in an epoch, and keep a `history` if asked.

        If the weights might outgrow their type it shows only the first few, but at least one.
        """
        return self._run(self._learn, self.rule, order, place, history=history)

    def first_wrong(self, search: Array) -> Array:
        """The first of these records that the weights now get wrong, as an array of one or none."""
        # With no gain, the perceptron's rule calls for its corrections and changes nothing.
        test = self.rule._replace(gains=0 * self.rule.gains, batch=False)
        first = 0
        while first < len(search):
            tried = self._run(self._on_mistakes, test, search[first : 2 * first + _FIRST_SEARCHED])
            if tried.called.any():
                return np.asarray(tried.layer.order[tried.called][:1])
            first += len(tried.called)
        return search[:0]

    def sums(self, outcome: Outcome) -> Array:
        """The sums before any correction, steps × units, of an outcome that has its history."""
        order = outcome.layer.order
        weights = outcome.weights_after(np.arange(-1, len(order) - 1))
        if not self._floats:
            reach = max(magnitude(weights), 1) * self._largest_x * weights.shape[-1]
            weights = widened(weights, reach + extent(self.rule.ties))
        with np.errstate(all="ignore"):
            terms = weights * self.x[self.reads, order[:, np.newaxis]]
            # They are added from left to right, and adding 0 turns a float's −0 into 0.
            return np.asarray(np.add.accumulate(terms, axis=-1)[..., -1] + 0)

    def keep_units(self, kept: Array) -> None:
        """Go on with only the response units that are flagged."""
        self.w, self.stored, self.reads = self.w[kept], self.stored[kept], self.reads[kept]
        self.t = self.t.compress(kept, axis=1)

    def _run(
        self, learn: Loop, rule: Constants, order: Array, place: int = 0, *, history: bool = False
    ) -> Outcome:
        pays = self._compiled is None and self.plain_work >= _WORTH_COMPILING
        compiled = _compiled_training(learn) if self._compiled or pays else None
        dtype, steps = self._choose_type(len(order), _COMPILED_WIDTHS if compiled else (_INT64,))
        sum_type = np.int64 if np.dtype(dtype).kind == "i" else dtype
        self.w, self.stored = self.w.astype(dtype), self.stored.astype(dtype)
        x, directions = self.x, self.directions
        if dtype is object:
            x, directions, compiled = self._long_x, self._long_x, None
        rule = rule._replace(gains=rule.gains.astype(sum_type))

        units, width = self.w.shape
        layer = Layer(
            w=self.w,
            corrected=self.stored if rule.batch else self.w,
            x=x,
            reads=self.reads,
            directions=directions,
            t=self.t,
            order=order[:steps].astype(np.uint32 if compiled else np.intp),  # unsigned is quicker
            called=np.zeros((units, steps), np.int16),
            moved=np.zeros((units, steps), np.int16),
            history=np.empty((units, steps + 1, width if history else 0), dtype),
        )
        if history:
            layer.history[:, -1] = self.w
        epoch_ends = np.empty(((place + steps) // rule.epoch_length, units, width), dtype)
        repeats = np.zeros((steps if rule.most_turns > 1 else 0, 2), np.int64)
        with np.errstate(all="ignore"):  # the engine reports weights that are not finite
            (compiled or training_by(learn))(rule, layer, place, epoch_ends, repeats)
        if self._compiled is None and not pays:
            Arithmetic.plain_work += units * steps * self._work_a_step
        called, moved = layer.called.max(axis=0) > 0, layer.moved.max(axis=0) > 0
        return Outcome(layer, called, moved, epoch_ends, repeats)

    @cached_property
    def _long_x(self) -> Array:
        return self.x.astype(object)

    def _choose_type(self, wanted: int, widths: tuple[_Width, ...]) -> tuple[Any, int]:
        """A type for the weights, and how many of the steps wanted cannot overflow it.

        Past int64 the type is `object`, which holds Python's own integers.
        """
        rule = self.rule
        if self._floats:
            return np.float64, wanted
        if self.x.dtype == object or extent(rule.ties) >= ROOM:
            return object, wanted
        longest_step = max(magnitude(rule.gains) * self._largest_x * rule.most_turns, 1)
        largest_now = magnitude(self.w) + magnitude(self.stored)
        for width in widths:
            largest_sum = width.largest_sum
            if self._learn is with_margin:  # the sum is squared and multiplied
                largest_sum = math.isqrt(largest_sum // max(rule.margin_squared))
            largest_safe = min(width.largest, largest_sum // (self.w.shape[1] * self._largest_x))
            steps = min((largest_safe - largest_now) // longest_step, wanted)
            if steps >= min(wanted, width.fewest_steps):
                return width.dtype, steps
        return object, wanted


@cache
def _compiled_training(learn: Loop) -> Callable[..., None] | None:
    """`training_by` through Numba, or None where Numba is absent or does not load."""
    try:
        import numba  # noqa: F401
    except (ImportError, OSError):  # llvmlite raises OSError when its library does not load
        return None
    from marki.numeric.compiled import CompiledTraining

    return CompiledTraining(learn)
