"""The answers below a table, marked. One that follows from the student's own slip is right."""

import re
from typing import NamedTuple

from marki.classroom.marking.feedback import quoted
from marki.classroom.marking.marked_table import MarkedTable
from marki.classroom.reading.cells import WrittenNumber
from marki.classroom.reading.conclusion import Conclusion
from marki.report.wording import vector

SILENT_ON_STOPPING = "not saying whether it stops"


class Answer(NamedTuple):
    """What the student is told of one answer. Any part may be empty."""

    feedback: str = ""
    mistake: str = ""  # its name, if the answer loses marks
    not_marked: str = ""


def mark_final_weights(marking: MarkedTable, given: Conclusion) -> Answer:
    """They may be the run's last weights, or the table's own unless it ran on past a set length."""
    procedure, reading, stated = marking.procedure, marking.reading, given.weights
    if not stated:
        return _without_final_weights(marking)
    own = right = marking.last_weights
    if procedure.length is not None:
        right = procedure.last_weights
        if marking.right and procedure.training.fixed_length and marking.done > procedure.length:
            own = right
    orders = [stated]
    if reading.bias_last or reading.bias_column_last:
        orders.append(stated[-1:] + stated[:-1])
    shown = vector([number.value for number in stated])
    if len(stated) != len(own) or not any(
        all(map(WrittenNumber.stands_for, order, weights))
        for order in orders
        for weights in (right, own)
    ):
        return Answer(
            f"✗ You give the final weights as {shown}, but the table leads to "
            f"{vector(right if marking.right else own)}. You wrote {quoted(given.weights_words)}",
            "final weights that are not the table's",
        )
    if marking.right:
        return Answer(f"✓ The final weights, {shown}, are right.")
    return Answer(f"Nothing more is taken off for your final weights, {shown}.")


def _without_final_weights(marking: MarkedTable) -> Answer:
    """Only a table of weights before each step needs them, if it ends on a correction."""
    procedure = marking.procedure
    for _, step, _, row, _ in marking.of_kind("step")[-1:]:
        is_last = row is marking.reading.rows[-1]
        is_needed = step.moves and (marking.at_rest or procedure.length in (None, step.done))
        if is_last and is_needed and "w" not in row.numbers and not row.written("Δw"):
            # A cycle shows without them, and a rule with no length has no last step.
            if procedure.length is None or procedure.stops is False:
                return Answer(not_marked="the weights after the last step, which are not given")
            return Answer(
                "✗ The weights after the last step are not given.", "not giving the last weights"
            )
    return Answer()


def mark_stopping(marking: MarkedTable, given: Conclusion, *, required: bool) -> Answer:
    """The answer to "Does it stop?", which costs marks if it is `required` and left out."""
    procedure, stops = marking.procedure, given.stops
    if stops is None:
        if required and procedure.stops is not None:
            line = "✗ There is no answer to “Does it stop?”. Write yes or no below the table."
            return Answer(line, SILENT_ON_STOPPING)
        return Answer()
    if procedure.stops is None:
        return Answer(not_marked="whether it stops, which this run does not settle")
    said = f"{quoted(given.stop_words)} says that it {'stops' if stops else 'never stops'}"
    if stops == procedure.stops:
        answer = Answer(f"✓ {said}, which is right.")
    elif marking.wrong and marking.proof and marking.proof.stops == stops:
        answer = Answer(f"{said}. That follows from your table, so nothing more is taken off.")
    else:
        answer = Answer(
            f"✗ {said}, but it {'never does' if stops else 'does'}. {procedure.headline}.",
            "the wrong answer to whether it stops",
        )
    has_counts = re.search(r"(?i)\d (?:epoch|step|correction|update)", given.stop_words)
    return answer._replace(not_marked="the counts in the answer") if has_counts else answer
