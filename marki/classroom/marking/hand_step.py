"""One step as it is worked by hand.

The letters are the textbook's: weights w, inputs x, target t, sum a and output y.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from marki.classroom.by_hand import is_tie
from marki.exact.numerals import Number
from marki.rules import When
from marki.scenario.settings import Training, Unit

Working = dict[str, Sequence[Number]]  # the numbers of one row, by the names in `headings.FIELDS`


@dataclass(frozen=True)
class HandStep:
    """One step of one response unit as it is worked by hand, in parts that a mistake replaces."""

    unit: Unit
    training: Training
    w: Sequence[Number]
    w_at_epoch_start: Sequence[Number]
    x: Sequence[Number]
    t: Number

    def terms(self, w: Sequence[Number]) -> list[Number]:
        """The products wᵢ·xᵢ of these weights, bias first."""
        return [weight * value for weight, value in zip(w, self.x, strict=False)]

    @cached_property
    def a(self) -> Number:
        """The right sum."""
        return sum(self.terms(self.w))

    def y(self, a: Number) -> Number:
        """The output for the sum `a`."""
        if is_tie(self.unit, round(a, 9) if isinstance(a, float) else a):
            return self.unit.level(self.unit.tie_sign)
        return self.unit.level(1 if a > self.unit.threshold else -1)

    def error(self, a: Number) -> Number:
        """What the rule multiplies η·x by, for the sum `a`."""
        if self.training.rule.fits_sums:
            return self.t - a
        if self.training.rule.name == "difference":
            return self.t - self.y(a)
        acts = self.training.rule.when == When.ALWAYS or self.y(a) != self.t
        return self.t if acts else 0

    def row(
        self,
        a: Number | None = None,
        *,
        error: Number | None = None,
        bias_moves: int = 1,
        onto: Sequence[Number] = (),
        **cells: Number,
    ) -> Working:
        """The right row, except for the parts that are given.

        They are the sum, the error, how many times the bias is corrected, the weights that the
        correction is added onto, and any `cells` that show another number than the one used.
        """
        a = self.a if a is None else a
        error = self.error(a) if error is None else error
        cells = {"t": self.t, "sum": a, "output": self.y(a)} | cells
        working: Working = {name: [value] for name, value in cells.items()}
        working |= {"x": self.x, "o": working["output"]}
        gain = self.training.rate * error
        if not gain:
            return working | {"Δw": [gain] * len(self.x), "w": onto or self.w}
        change = [gain * x for x in self.x]
        change[0] *= bias_moves
        after = [w + dw for w, dw in zip(onto or self.w, change, strict=False)]
        return working | {"Δw": change, "w": after}
