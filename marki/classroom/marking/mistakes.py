"""The ways in which students go wrong.

Each mistake is a function that takes one step, and gives every row that a student with that
mistake might write for it.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from marki.classroom.by_hand import is_tie
from marki.classroom.marking.hand_step import HandStep, Working
from marki.scenario.settings import Training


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
SKIPPED = "skipping a correction"
_CORRECTING: dict[str, Mistake] = {
    "counting a zero sum as correct": _zero_sum_as_correct,
    "giving a tie the other output": _tie_other_way,
    SKIPPED: _skipping_correction,
    "correcting the wrong way, with (y − t) for (t − y)": _error_reversed,
    "correcting after a correct record": _correcting_when_right,
    "leaving out the bias": _without_bias,
    "moving the bias once for each input": _bias_for_each_input,
    "using the epoch's first weights throughout": _first_weights_throughout,
    "the doubled step of difference, η·(t − y)·x": _doubled_step,
    "0/1 targets under hebbian, where a target of 0 moves nothing": _zero_one_targets,
    "leaving out the rate η": _without_rate,
    "leaving x out of the correction": _without_inputs,
    "writing Δw as the new weights": _change_for_weights,
    "a sign slip in the sum": _sign_slip,
}
_IN_ANY_RULE = (
    _skipping_correction,
    _without_bias,
    _bias_for_each_input,
    _first_weights_throughout,
    _without_rate,
    _without_inputs,
    _change_for_weights,
    _sign_slip,
)
_DELTA: dict[str, Mistake] = {
    "taking the error from the output, t − y, and not from the sum": _output_for_sum,
    "leaving the weights alone when the output is right": _skipping_when_right,
    "taking the error the wrong way round, as a − t": _error_reversed,
    **{name: mistake for name, mistake in _CORRECTING.items() if mistake in _IN_ANY_RULE},
}


def usual_mistakes(training: Training) -> dict[str, Mistake]:
    """The mistakes that students make under a textbook's rule, by name, the likeliest first."""
    return _DELTA if training.rule.fits_sums else _CORRECTING
