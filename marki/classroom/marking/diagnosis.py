"""The name of what went wrong in a row, or at the end of a table."""

from marki.classroom.marking.judging import MarkedRow
from marki.classroom.marking.marked_table import MarkedTable

# `mistakes.py` names the wrong ways to work a step. These name all else.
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
WRONG_ERROR = "a slip in the error"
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


def likeliest_mistake(marking: MarkedTable, entry: MarkedRow) -> str:
    """The name of the first usual mistake that gives a wrong row, or else of a slip in its cell."""
    assert entry.wrong_cell
    if entry.wrong_cell.written and entry.wrong_cell.written.lacks_value:
        return NO_VALUE
    if entry.step is None:
        is_start = entry is marking.entries[0]
        return WRONG_START if is_start else SLIPS["before"]
    return next(iter(marking.explanations(entry)), SLIPS[entry.wrong_cell.field])


def ending_mistake(marking: MarkedTable) -> str:
    """The name of the mistake of a table that ends too soon."""
    if not marking.done:
        return NO_WORK
    procedure = marking.procedure
    settles = procedure.ends_on_verdict and procedure.stops
    in_last_epochs = marking.steps_short < 2 * procedure.epoch_length
    return NO_CLEAN_EPOCH if settles and in_last_epochs else UNFINISHED
