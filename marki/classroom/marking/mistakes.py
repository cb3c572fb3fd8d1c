"""The ways in which students go wrong.

Each mistake is a function that takes one step, and gives every row that a student with that
mistake might write for it. The letters are the textbook's: weights w, inputs x, target t, sum a
and output y.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from marki.classroom.by_hand import corrects_each_mistake, is_plain_delta, is_tie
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
        gain = self.training.rate * error
        if not gain:
            return working | {"Δw": [gain] * len(self.x), "w": onto or self.w}
        change = [gain * x for x in self.x]
        if bias_moves != 1:
            change[0] *= bias_moves
        after = [w + dw for w, dw in zip(onto or self.w, change, strict=False)]
        return working | {"Δw": change, "w": after}


def _zero_sum_as_correct(step: HandStep) -> Iterator[Working]:
    if is_tie(step.unit, step.a):
        yield step.row(error=0)
        yield step.row(error=0, output=step.t)
    else:
        yield step.row()


def _skipping_correction(step: HandStep) -> Iterator[Working]:
    yield step.row(error=0)


def _correcting_when_right(step: HandStep) -> Iterator[Working]:
    yield step.row(error=step.t) if step.y(step.a) == step.t else step.row()


def _without_bias(step: HandStep) -> Iterator[Working]:
    """It is left out of the sum, the correction, or both."""
    if step.unit.bias_input:
        a = sum(step.terms(step.w)[1:])
        yield step.row(a)
        yield step.row(bias_moves=0)
        yield step.row(a, bias_moves=0)


def _bias_for_each_input(step: HandStep) -> Iterator[Working]:
    if step.unit.bias_input:
        yield step.row(bias_moves=len(step.x) - 1)


def _first_weights_throughout(step: HandStep) -> Iterator[Working]:
    a = sum(step.terms(step.w_at_epoch_start))
    yield step.row(a)
    yield step.row(a, onto=step.w_at_epoch_start)


def _sign_slip(step: HandStep) -> Iterator[Working]:
    """One term, or the total, has the wrong sign."""
    for term in (*step.terms(step.w), step.a):
        if term:
            yield step.row(step.a - 2 * term)


def _doubled_step(step: HandStep) -> Iterator[Working]:
    """The two rows differ on an undecided output, which is only one level from the target."""
    if step.unit.coding == "bipolar":
        yield step.row(error=step.t - step.y(step.a))
        yield step.row(error=2 * step.error(step.a))


def _zero_one_targets(step: HandStep) -> Iterator[Working]:
    """A low target counts as 0. The row may show it so, and a low output too."""
    t, y = max(step.t, 0), step.y(step.a)
    error = 0 if y == step.t else t
    yield step.row(error=error)
    yield step.row(error=error, t=t, output=y)
    yield step.row(error=error, t=t, output=max(y, 0))


def _output_for_sum(step: HandStep) -> Iterator[Working]:
    yield step.row(error=step.t - step.y(step.a))


def _skipping_when_right(step: HandStep) -> Iterator[Working]:
    yield step.row(error=0) if step.y(step.a) == step.t else step.row()


def _error_reversed(step: HandStep) -> Iterator[Working]:
    yield step.row(error=-step.error(step.a))


def _without_rate(step: HandStep) -> Iterator[Working]:
    if step.training.rate != 1:
        yield step.row(error=step.error(step.a) / step.training.rate)


def _without_inputs(step: HandStep) -> Iterator[Working]:
    """Every weight moves by the same amount."""
    change = [step.training.rate * step.error(step.a)] * len(step.w)
    after = [w + dw for w, dw in zip(step.w, change, strict=True)]
    yield step.row() | {"Δw": change, "w": after}


def _change_for_weights(step: HandStep) -> Iterator[Working]:
    row = step.row()
    yield row | {"w": row["Δw"]} if any(row["Δw"]) else row


def _tie_other_way(step: HandStep) -> Iterator[Working]:
    if not is_tie(step.unit, step.a):
        yield step.row()
        return
    for tie in ("low", "high"):
        if tie != step.unit.tie:
            yield replace(step, unit=replace(step.unit, tie=tie)).row()


Mistake = Callable[[HandStep], Iterator[Working]]
FIRST_WEIGHTS = "using the epoch's first weights throughout"
SKIPPED = "skipping a correction"
_CORRECTING: dict[str, Mistake] = {
    "counting a zero sum as correct": _zero_sum_as_correct,
    "giving a tie the other output": _tie_other_way,
    SKIPPED: _skipping_correction,
    "correcting the wrong way, with (y − t) for (t − y)": _error_reversed,
    "correcting after a correct record": _correcting_when_right,
    "leaving out the bias": _without_bias,
    "moving the bias once for each input": _bias_for_each_input,
    FIRST_WEIGHTS: _first_weights_throughout,
    "the doubled step of difference, η·(t − y)·x": _doubled_step,
    "0/1 targets under hebbian, where a target of 0 moves nothing": _zero_one_targets,
    "leaving out the rate η": _without_rate,
    "leaving x out of the correction": _without_inputs,
    "writing Δw as the new weights": _change_for_weights,
    "a sign slip in the sum": _sign_slip,
}
_IN_ANY_RULE = (
    *(_skipping_correction, _without_bias, _bias_for_each_input, _first_weights_throughout),
    *(_without_rate, _without_inputs, _change_for_weights, _sign_slip),
)
_DELTA: dict[str, Mistake] = {
    "taking the error from the output, t − y, and not from the sum": _output_for_sum,
    "leaving the weights alone when the output is right": _skipping_when_right,
    "taking the error the wrong way round, as a − t": _error_reversed,
    **{name: mistake for name, mistake in _CORRECTING.items() if mistake in _IN_ANY_RULE},
}
MISTAKES = _CORRECTING | _DELTA

# The names of what goes wrong in other ways than by a step's own rule
NO_WORK = "leaving the table blank"
WRONG_START = "starting from other weights"
OTHER_CONVENTION = "working under another course's conventions"
BEFORE_FOR_AFTER = "giving the weights before each step as those after it"
ROW_LEFT_OUT = "leaving out a row"
EXTRA_ROW = "a row too many"
NO_CLEAN_EPOCH = "stopping without a clean epoch"
UNFINISHED = "leaving the table unfinished"
WRONG_FINAL_WEIGHTS = "final weights that are not the table's"
NO_FINAL_WEIGHTS = "not giving the last weights"
WRONG_ABOUT_STOPPING = "the wrong answer to whether it stops"
SILENT_ON_STOPPING = "not saying whether it stops"
NO_VALUE = "leaving a formula with no worked-out value"
SLIPS = {  # by the field of the first wrong cell
    "before": "a slip in copying the weights",
    "x": "a slip in copying the record",
    "t": "a slip in copying the record",
    "sum": "a slip in the sum",
    "o": "a wrong output for the sum",
    "output": "a wrong output for the sum",
    "Δw": "a slip in the correction",
    "w": "a slip in the new weights",
}


def usual_mistakes(training: Training) -> list[str]:
    """The names of those of `MISTAKES` that can be told in this way of training."""
    if corrects_each_mistake(training):
        return list(_CORRECTING)
    return list(_DELTA) if is_plain_delta(training) and not training.batch else []
