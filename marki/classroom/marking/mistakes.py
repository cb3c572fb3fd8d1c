"""The ways in which students go wrong.

Each mistake is a function that takes one step, and gives every row that a student with that
mistake might write for it. The letters are the textbook's: weights w,
inputs x, target t and output y.
"""

from collections.abc import Callable, Iterator, Sequence

from marki.classroom.by_hand import corrects_each_mistake, is_plain_delta, is_tie
from marki.classroom.marking.procedure import Procedure, RuleStep, Weights, Working
from marki.classroom.reading.headings import SPELT_ERROR
from marki.exact.numerals import Number

Rows = Iterator[Working]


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
        self.done = step.done - 1

    def worked_from(self, w: Sequence[Number]) -> Working:
        """The rule's working for this record, had the weights been these."""
        return self.procedure.step(self.done, tuple(w)).working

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
        after = [w + dw for w, dw in zip(self.w, change, strict=True)]
        return working | {"before": self.w, "o": working["output"], "Δw": change, "w": after}


def _zero_sum_as_correct(step: HandStep) -> Rows:
    if step.is_tie:
        yield step.row(times=0)
        yield step.row(times=0, output=step.t)
    else:
        yield step.right


def _tie_other_way(step: HandStep) -> Rows:
    if step.is_tie:
        for tie in {"low", "high"} - {step.unit.tie}:
            yield step.procedure.under({"unit.tie": tie}).step(step.done, step.w).working
    else:
        yield step.right


def _tie_missed_by_floats(step: HandStep) -> Rows:
    """Rounding may leave the sum on the threshold, or put it on either side."""
    if step.in_floats:
        yield step.right
        yield from _tie_other_way(step)


def _skipping_correction(step: HandStep) -> Rows:
    yield step.row(times=0)


def _correcting_when_right(step: HandStep) -> Rows:
    yield step.row(error=step.t) if step.y == step.t else step.right


def _without_bias(step: HandStep) -> Rows:
    """It is left out of the correction, the sum, or both."""
    if step.unit.bias_input:
        yield step.row(bias_moves=0)
        working = step.worked_from([0 * step.w[0], *step.w[1:]])
        yield step.row(working)
        yield step.row(working, bias_moves=0)


def _bias_for_each_input(step: HandStep) -> Rows:
    if step.unit.bias_input:
        yield step.row(bias_moves=len(step.x) - 1)


def _first_weights_throughout(step: HandStep) -> Rows:
    """They give the sum, and perhaps take the correction too."""
    working = step.worked_from(step.w_at_epoch_start)
    yield step.row(working)
    yield working | {"before": step.w}


def _sign_slip_in_sum(step: HandStep) -> Rows:
    """One term, or the total, has the wrong sign."""
    for w in (*_with_one_negated(step.w), [-w for w in step.w]):
        yield step.row(step.worked_from(w))


def _sign_slip_in_weights(step: HandStep) -> Rows:
    """One weight has the wrong sign, or every minus is dropped."""
    right = step.right["w"]
    for w in (*_with_one_negated(right), [max(w, -w) for w in right]):
        yield step.right | {"w": w}


def _with_one_negated(weights: Sequence[Number]) -> list[list[Number]]:
    return [[*weights[:at], -w, *weights[at + 1 :]] for at, w in enumerate(weights) if w]


def _doubled_step(step: HandStep) -> Rows:
    """The two rows differ on an undecided output, which is only one level from the target."""
    if step.unit.coding == "bipolar":
        yield step.row(error=step.t - step.y)
        yield step.row(times=2)


def _zero_one_targets(step: HandStep) -> Rows:
    """A low target counts as 0. The row may show it so, and a low output too."""
    t = max(step.t, 0)
    error = 0 if step.y == step.t else t
    yield step.row(error=error)
    yield step.row(error=error, t=t)
    yield step.row(error=error, t=t, output=max(step.y, 0))


def _output_for_sum(step: HandStep) -> Rows:
    yield step.row(error=step.t - step.y)


def _skipping_when_right(step: HandStep) -> Rows:
    yield step.row(times=0) if step.y == step.t else step.right


def _error_reversed(step: HandStep) -> Rows:
    yield step.row(times=-1)


def _without_rate(step: HandStep) -> Rows:
    yield step.row(times=1 / step.rate)


def _without_inputs(step: HandStep) -> Rows:
    """Every weight moves by the same amount."""
    gain = next((dw / x for dw, x in zip(step.right["Δw"], step.x, strict=True) if x), 0)
    yield step.row(step.right | {"Δw": [gain] * len(step.w)})


def _change_for_weights(step: HandStep) -> Rows:
    change = step.right["Δw"]
    yield step.right | {"w": change} if any(change) else step.right


Mistake = Callable[[HandStep], Rows]
SKIPPED = "skipping a correction"
SIGN_IN_WEIGHTS = "a sign slip in the new weights"
FLOAT_TIE = "a tie that floating-point rounding decided"
NO_VALUE = "leaving a formula with no worked-out value"
NO_CLEAN_EPOCH = "stopping without a clean epoch"
SLIPS = {  # the name of a fault that no mistake explains, by the field of its first wrong cell
    "before": "a slip in copying the weights",
    "x": "a slip in copying the record",
    "t": "a slip in copying the record",
    "sum": "a slip in the sum",
    "o": "a wrong output for the sum",
    "output": "a wrong output for the sum",
    "error": "a slip in the error",
    SPELT_ERROR: "a slip in the error",
    "Δw": "a slip in the correction",
    "w": "a slip in the new weights",
}
SIGN_SLIPS = {SIGN_IN_WEIGHTS: _sign_slip_in_weights, "a sign slip in the sum": _sign_slip_in_sum}
LAPSES = (SKIPPED, *SIGN_SLIPS)  # these are made now and then, and the others at every chance
_IN_ANY_RULE = {
    SKIPPED: _skipping_correction,
    "leaving out the bias": _without_bias,
    "moving the bias once for each input": _bias_for_each_input,
    "using the epoch's first weights throughout": _first_weights_throughout,
    "leaving out the rate η": _without_rate,
    "leaving x out of the correction": _without_inputs,
    "writing Δw as the new weights": _change_for_weights,
    **SIGN_SLIPS,
}
_CORRECTING: dict[str, Mistake] = {
    FLOAT_TIE: _tie_missed_by_floats,
    "counting a zero sum as correct": _zero_sum_as_correct,
    "giving a tie the other output": _tie_other_way,
    **_IN_ANY_RULE,
    "correcting the wrong way, with (y − t) for (t − y)": _error_reversed,
    "correcting after a correct record": _correcting_when_right,
    "the doubled step of difference, η·(t − y)·x": _doubled_step,
    "0/1 targets under hebbian, where a target of 0 moves nothing": _zero_one_targets,
}
_DELTA: dict[str, Mistake] = {
    "taking the error from the output, t − y, and not from the sum": _output_for_sum,
    "leaving the weights alone when the output is right": _skipping_when_right,
    "taking the error the wrong way round, as a − t": _error_reversed,
    **_IN_ANY_RULE,
}


def usual_mistakes(procedure: Procedure) -> dict[str, Mistake]:
    """The mistakes that students make, by name. None with many units or an unusual rule."""
    problem, training = procedure.problem, procedure.training
    if problem.units > 1 or problem.classes.values or training.batch:
        return {}
    if is_plain_delta(training):
        return _DELTA
    return _CORRECTING if corrects_each_mistake(training) and not procedure.smooth else {}
