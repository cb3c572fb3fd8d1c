"""A right step, and the ways to bend it that the mistakes are made of.

The letters are the textbook's: weights w, inputs x, target t and output y.
"""

from collections.abc import Sequence

from marki.classroom.by_hand import is_tie
from marki.classroom.marking.procedure import Procedure, RuleStep, Weights, Working
from marki.exact.numerals import Number


class HandStep:
    """One step of one response unit, for a student whose table may show that it is `in_floats`."""

    def __init__(
        self, procedure: Procedure, step: RuleStep, w_at_epoch_start: Weights, in_floats: bool
    ) -> None:
        self.procedure, self.unit, self.rate = procedure, procedure.unit, procedure.training.rate
        self.right, self.w, self.x = step.working, step.before, step.working["x"]
        (self.t,), (self.y,) = self.right["t"], self.right["output"]
        self.w_at_epoch_start, self.in_floats = w_at_epoch_start, in_floats
        self.is_tie = is_tie(self.unit, self.right["sum"][0])
        self._done = step.done - 1

    def worked_from(self, w: Sequence[Number]) -> Working:
        """The rule's working for this record, had the weights been these."""
        return self.procedure.step(self._done, tuple(w)).working

    def with_tie(self, tie: str) -> Working:
        """The rule's working for this step, in a course where a tie gives this output."""
        return self.procedure.under({"unit.tie": tie}).step(self._done, self.w).working

    def row(
        self,
        working: Working | None = None,
        *,
        error: Number | None = None,
        times: Number = 1,
        bias_moves: int = 1,
        **cells: Number,
    ) -> Working:
        """The row that adds the correction of this `working`, or the right one, to the weights.

        With an `error`, the correction is η·error·x. It is made `times` over, and the bias's
        `bias_moves` times more. `cells` show another number than the one used.
        """
        working = working or self.right
        change = [times * dw for dw in working["Δw"]]
        if error is not None:
            change = [self.rate * error * x for x in self.x]
        change[0] *= bias_moves
        working = working | {name: [value] for name, value in cells.items()}
        return self.changing(change, working | {"o": working["output"]})

    def changing(self, change: Sequence[Number], working: Working) -> Working:
        """The working, with this as its correction."""
        after = [w + dw for w, dw in zip(self.w, change, strict=True)]
        return working | {"before": self.w, "Δw": change, "w": after}
