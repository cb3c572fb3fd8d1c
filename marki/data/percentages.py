"""A percentage may be written 28%, 0.28 or 28. New records must not be out by a hundredfold."""

from marki.data.rows import Rows
from marki.errors import InputError, quote
from marki.exact.numerals import pretty

_MOST_TIMES = 10  # a bare number this far beyond all those of the training has lost its % sign


def check_percentages(rows: Rows, trained: Rows) -> None:
    """Raise `InputError` if a column of new rows may be on another scale than in training."""
    if rows.columns != trained.columns:
        return
    for column in sorted(set(rows.percentages) ^ set(trained.percentages)):
        name = trained.column_names[column] if trained.column_names else ""
        title = f"input {quote(name) if name else column + 1}"
        if column in rows.percentages:
            raise InputError(
                f"The new records give {title} with a % sign, which it did not have in training. "
                "Write it as it was written then, which for 28% may be 28 or 0.28."
            )
        largest = _largest(rows, column)
        if largest > _MOST_TIMES * _largest(trained, column):
            raise InputError(
                f"The machine learnt {title} as a percentage, where 28% is 0.28, and the new "
                f"records go as far as {pretty(largest)}. Write them with their % signs."
            )


def _largest(rows: Rows, column: int) -> float:
    return float(abs(rows.values[:, rows.first_input(column)].floats()).max(initial=0))
