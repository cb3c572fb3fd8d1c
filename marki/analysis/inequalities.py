"""Linear inequalities in whole numbers: a solution, or multipliers that show there is none.

Both come from one least-squares problem (Lawson and Hanson's least distance programming). Floats
only guess which inequalities matter. Every answer is worked out and checked exactly.
"""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain

import numpy as np

from marki.exact import equations
from marki.exact.scaled import Array, Scaled, magnitude, widened

EFFORT = 2 * 10**11  # arithmetic operations, roughly. Not seconds, so that results repeat.
_ROUNDS = 50
_LEAST_BATCH = 200
_SCALES = [first * 10**power for power in (*range(20), 50, 200, 800) for first in (1, 2, 4, 5)]


class TooHardError(Exception):
    """The effort ran out."""


@dataclass(frozen=True, eq=False)
class Inequalities:
    """A system of inequalities in the weights wᵤ of some response units.

    Inequality i is Σᵤ signs[i, u]·(wᵤ·x[records[i]]) > 0, or ≥ 0 where it is not strict.
    As a matrix they are C·w ≥ h, since w can be scaled up until every strict one reaches 1.
    """

    x: Array
    records: Array
    signs: Array
    h: Array  # 1 where strict, else 0

    @cached_property
    def largest(self) -> int:
        """The largest magnitude in x, and at least 1."""
        return max(magnitude(self.x), 1)

    def rows(self, chosen: Array) -> Array:
        """The chosen rows of C. It is never held whole: with many units it is mostly zeros."""
        rows = self.signs[chosen, :, None] * self.x[self.records[chosen], None, :]
        return np.asarray(rows).reshape(len(chosen), self.signs.shape[1] * self.x.shape[1])

    def times(self, w: Array) -> Array:
        """The product C·w, with no overflow."""
        x = self.x
        if x.dtype.kind != "f":
            w = widened(w, magnitude(w) * self.largest * len(w))
        sums = x @ w.reshape(self.signs.shape[1], -1).T
        return np.asarray((sums[self.records] * self.signs).sum(axis=1))

    def gram(self, chosen: Array) -> Array:
        """The matrix C·Cᵀ + h·hᵀ of the chosen inequalities."""
        x = widened(self.x[self.records[chosen]], 4 * self.largest**2 * self.x.shape[1])
        signs, h = self.signs[chosen].astype(np.int64), self.h[chosen]
        return np.asarray((x @ x.T) * (signs @ signs.T) + np.outer(h, h))

    def combined(self, chosen: Array, multipliers: Array) -> Array:
        """The chosen rows of C, each times its multiplier y, added up: Cᵀ·y."""
        weighted = self.signs[chosen].T * multipliers
        return np.asarray(weighted @ self.x[self.records[chosen]]).ravel()

    def rounded_solution(self, w: Array, one: int) -> Array | None:
        """The coarsest rounding of w/one that is a solution, in whole numbers, or else None."""
        rounded = ((2 * scale * w + one) // (2 * one) for scale in _SCALES)
        for candidate in chain(rounded, [w]):
            if (self.times(candidate) >= self.h).all():
                return np.asarray(candidate // max(math.gcd(*candidate), 1))
        return None


Multipliers = dict[int, int]  # how many times to take each inequality, for a total of 0 > 0


class Search:
    """Solves one system. Once `EFFORT` is spent, it raises `TooHardError` rather than go on."""

    def __init__(self, system: Inequalities) -> None:
        self._system, self._effort = system, EFFORT

    def decide(self, keep_round: int | None = None) -> Array | Multipliers:
        """A solution in small whole numbers, or else multipliers that show there is none.

        The solution is rounded relative to the unknown at the place `keep_round`, or else relative
        to its largest.
        """
        system = self._system

        def rounded(w: Array) -> Array | None:
            one = magnitude(w) if keep_round is None else w[keep_round]
            return system.rounded_solution(w, max(one, 1))

        # Floats do best with columns of one size, which changes the margin but not the answer.
        sizes = [max(magnitude(column), 1) for column in system.x.T]
        support, w = self._guess_in_floats(np.array(sizes, object))
        if w is not None and (solution := rounded(w)) is not None:
            return solution
        found = self._solve_exactly(support)
        if isinstance(found, dict):
            return found
        solution = rounded(found.counts)
        assert solution is not None
        return solution

    def shortest(self) -> Fraction:
        """The least ‖w‖² of any solution of C·w ≥ h, given that there is one."""
        support, _ = self._guess_in_floats(
            np.full(self._system.x.shape[1], self._system.largest, object)
        )
        w = self._solve_exactly(support)
        assert isinstance(w, Scaled)
        return Fraction(int(w.counts @ w.counts), w.per**2)

    def _guess_in_floats(self, sizes: Array) -> tuple[Array, Array | None]:
        """The support (the inequalities that matter), and a solution if there seems to be one.

        Each column of x is first divided by its entry in `sizes`.
        """
        from scipy.linalg import lstsq
        from scipy.optimize import nnls

        x, h = self._system.x, self._system.h
        system = replace(self._system, x=(x / sizes.astype(x.dtype)).astype(float, copy=False))
        width = x.shape[1] * system.signs.shape[1]
        batch = min(max(2 * width, _LEAST_BATCH), len(h))
        # Few inequalities matter, so work on a batch at a time: those nearest to failing.
        working = support = np.linspace(0, len(h) - 1, batch).astype(np.intp)
        for _ in range(_ROUNDS):
            self._spend(2 * width * len(working) * min(width, len(working)))
            matrix = np.vstack([system.rows(working).T, h[working]])
            y, residual = np.zeros(len(working)), 0.0
            with suppress(RuntimeError):  # it went round in circles: leave it to exact arithmetic
                y, residual = nnls(matrix, np.append(np.zeros(width), 1), maxiter=30 * len(y))
            support = working[y > 0]
            if residual < 1e-13:
                return support, None
            w = lstsq(system.rows(support), h[support], lapack_driver="gelsy")[0]
            slack = system.times(w) - h
            if np.isin(np.flatnonzero(slack < -1e-9), working).all():
                break
            working = np.union1d(support, np.argsort(slack)[:batch])
        # Back to whole numbers, with the division by `sizes` undone.
        fine = np.array([int(value * 2**60) for value in w], object)
        return support, fine * np.resize(2**60 * self._system.largest // sizes, width)

    def _solve_exactly(self, support: Array) -> Scaled | Multipliers:
        """Lawson and Hanson's steps in exact arithmetic. After a good guess none is needed."""
        system = self._system
        while not ((y := self._fit(support)).counts > 0).all():
            support = support[y.counts > 0]
        while True:
            w, strict = system.combined(support, y.counts), y.counts @ system.h[support]
            if strict > 0 and not w.any():
                whole = y.counts // math.gcd(*y.counts)
                return dict(sorted(zip(support.tolist(), whole, strict=True)))
            self._spend(y.per.bit_length() * system.x.size * system.signs.shape[1])
            per = y.per - int(strict)
            slack = system.times(w) - system.h.astype(object) * per
            if per > 0 and slack.min() >= 0:
                return Scaled(w, per)
            support, y = self._admit(np.append(support, slack.argmin()), [*y.numbers(), 0])

    def _admit(self, support: Array, start: list[Fraction | float]) -> tuple[Array, Scaled]:
        """Move from `start` towards the best fit, dropping each multiplier that reaches 0."""
        old = np.array(start, object)
        while not ((y := self._fit(support)).counts > 0).all():
            new = np.array(y.numbers(), object)
            share = min(a / (a - b) if a else 0 for a, b in zip(old, new, strict=True) if b <= 0)
            old += share * (new - old)
            support, old = support[old > 0], old[old > 0]
        return support, y

    def _fit(self, support: Array) -> Scaled:
        """The multipliers of the least-squares fit on these inequalities alone."""
        gram = self._system.gram(support)
        bits = equations.answer_size(gram).bit_length()
        self._spend(10**6 + (len(gram) + 100) * bits**2 // 4)
        return equations.solve(gram, self._system.h[support])

    def _spend(self, effort: int) -> None:
        self._effort -= effort
        if self._effort < 0:
            raise TooHardError
