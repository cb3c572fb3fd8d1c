"""The answers below a table, marked. One that follows from the student's own slip is right."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from marki.classroom.marking.judging import RowKind
from marki.classroom.marking.marked_table import MarkedTable
from marki.classroom.reading.cells import WrittenNumber
from marki.classroom.reading.conclusion import Conclusion
from marki.exact.numerals import Number


class Answers(NamedTuple):
    """The answers given, and whether each keeps its marks, as one that was not needed does."""

    given: Conclusion
    weights_right: bool
    stops: bool | None  # None if that was not marked
    stop_right: bool
    not_marked: tuple[str, ...]


def mark_answers(
    marking: MarkedTable, conclusion: Conclusion, *, bias_last: bool, must_say_if_stops: bool
) -> Answers:
    """Mark a conclusion. With `bias_last`, its weights may be in that order, as the table's are."""
    procedure, not_marked = marking.procedure, []
    if stated := conclusion.weights:
        orders = [stated, stated[-1:] + stated[:-1]] if bias_last else [stated]
        weights_right = any(
            _stand_for(order, weights) for order in orders for weights in _final_weights(marking)
        )
    else:
        weights_right = not _lacks_last_weights(marking)
        # A cycle shows without them, and a rule with no length has no last step.
        goes_on = procedure.length is None or procedure.stops is False
        if not weights_right and goes_on:
            weights_right = True
            not_marked.append("the weights after the last step, which are not given")

    stops = conclusion.stops
    if procedure.stops is None:
        if stops is not None:
            not_marked.append("whether it stops, which this run does not settle")
        stops, stop_right = None, True
    elif stops is None:
        stop_right = not must_say_if_stops
    else:
        follows = bool(marking.wrong and marking.proof and marking.proof.stops == stops)
        stop_right = stops == procedure.stops or follows
        if re.search(r"(?i)\d (?:epoch|step|correction|update)", conclusion.stop_words):
            not_marked.append("the counts in the answer")
    return Answers(conclusion, weights_right, stops, stop_right, tuple(not_marked))


def _final_weights(marking: MarkedTable) -> list[Sequence[Number]]:
    """The run's last weights, and the table's own unless it only ran on past a set length."""
    procedure = marking.procedure
    if procedure.length is None:
        return [marking.last_weights]
    right = procedure.last_weights
    ran_on = marking.done > procedure.length and procedure.training.fixed_length
    return [right] if ran_on and marking.right else [right, marking.last_weights]


def _stand_for(written: Sequence[WrittenNumber], weights: Sequence[Number]) -> bool:
    return len(written) == len(weights) and all(map(WrittenNumber.stands_for, written, weights))


def _lacks_last_weights(marking: MarkedTable) -> bool:
    """Whether a table of weights before each step ends on a correction that it never shows."""
    last = next((entry for entry in reversed(marking.entries) if entry.row), None)
    if not (last and last.row and last.step and last.kind == RowKind.STEP and last.step.moves):
        return False
    is_needed = marking.at_rest or marking.procedure.length in (None, last.step.done)
    return is_needed and "w" not in last.row.numbers and not last.row.shows("Δw")
