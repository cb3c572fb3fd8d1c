"""The name of what went wrong in a row, or at the end of a table."""

from marki.classroom.marking.judging import MarkedRow
from marki.classroom.marking.marked_table import MarkedTable
from marki.classroom.marking.mistakes import FLOAT_TIE, LAPSES, SIGN_IN_WEIGHTS
from marki.classroom.reading.headings import SPELT_ERROR

# `mistakes.py` names the wrong ways to work a step. These name all else.
NO_WORK = "leaving the table blank"
WRONG_START = "starting from other weights"
OTHER_CONVENTION = "working under another course's conventions"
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
    "error": "a slip in the error",
    SPELT_ERROR: "a slip in the error",
    "Δw": "a slip in the correction",
    "w": "a slip in the new weights",
}


def row_mistake(marking: MarkedTable, entry: MarkedRow) -> str:
    """The name of any fault: a row that is wrong, left out or extra."""
    if entry.wrong_cell:
        return likeliest_mistake(marking, entry)
    return EXTRA_ROW if entry.row else ROW_LEFT_OUT


def likeliest_mistake(marking: MarkedTable, entry: MarkedRow) -> str:
    """The name of what went wrong in a row. Mistakes that fit equally well are joined by "or".

    With small numbers, one row may fit a mistake by chance. So a mistake is named only if the other
    rows bear it out, or if it is a mere lapse. Otherwise it is a slip in that cell.
    """
    cell = entry.wrong_cell
    assert cell
    assert entry.row
    if cell.written and cell.written.lacks_value:
        return NO_VALUE
    if entry.step is None:
        return WRONG_START if entry is marking.entries[0] else SLIPS["before"]
    if cell.apart:
        return SLIPS.get(cell.field, "a slip in the working")
    if entry.row.has_residue("sum") and marking.explanations(entry, [FLOAT_TIE]):
        return FLOAT_TIE
    names = marking.explanations(entry, marking.recurring)
    if not names or len(marking.wrong) == 1:
        slip = marking.explanations(entry, [SIGN_IN_WEIGHTS])
        names = slip or names or marking.explanations(entry, LAPSES)
    return ", or ".join(names) or SLIPS[cell.field]


def ending_mistake(marking: MarkedTable) -> str:
    """The name of the mistake of a table that ends too soon."""
    if not marking.done:
        return NO_WORK
    procedure = marking.procedure
    settles = procedure.ends_on_verdict and procedure.stops
    in_last_epochs = marking.steps_short < 2 * procedure.epoch_length
    return NO_CLEAN_EPOCH if settles and in_last_epochs else UNFINISHED
