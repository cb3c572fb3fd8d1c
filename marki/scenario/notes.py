"""What marki notes for itself about a table's columns, when it writes the records into a file.

A saved machine or set-up holds its records as plain numbers. With these notes it still reads a new
table as it read the first. They stand in `[records]` and `[test]`, but they are no settings.
"""

from dataclasses import dataclass, replace
from typing import Any

from marki import limits
from marki.data.rows import Rows
from marki.errors import InputError
from marki.scenario.checks import several, text, whole
from marki.scenario.declaring import setting

_columns, _roles = several(whole(1, limits.INPUTS)), several(whole(-limits.KNOBS, limits.INPUTS))


@dataclass(frozen=True)
class ColumnNotes:
    """How the columns of typed `inputs` were first read. Columns count from 1."""

    words: tuple[tuple[str, ...], ...] = setting(several(several(text)), "Each column's words", ())
    yes_no: tuple[int, ...] = setting(_columns, "The columns that were written as yes and no", ())
    percentages: tuple[int, ...] = setting(_columns, "The columns that had a % sign", ())
    layout: tuple[int, ...] = setting(
        _roles, "Each column of the table: input n, target −n or 0", ()
    )

    def added_to(self, rows: Rows) -> Rows:
        """The rows as they were first read. Raises `InputError` if the notes do not fit them."""
        if self.words and sum(len(words) or 1 for words in self.words) != rows.width:
            raise InputError(
                "inputs needs a number for each of the words, and for each other column."
            )
        columns = len(self.words) or rows.width
        if max(self.yes_no + self.percentages, default=0) > columns:
            raise InputError(f"yes_no and percentages count the columns from 1 to {columns}.")
        placed = sorted(role for role in self.layout if role > 0)
        if self.layout and placed != list(range(1, columns + 1)):
            raise InputError(f"layout needs each input's number once, from 1 to {columns}.")
        return replace(
            rows,
            words=self.words,
            layout=self.layout,
            yes_no=tuple(number - 1 for number in self.yes_no) or rows.yes_no,
            percentages=tuple(number - 1 for number in self.percentages) or rows.percentages,
        )


def notes_on(rows: Rows) -> dict[str, Any]:
    """The keys and values of the notes that these rows need."""
    notes = {
        "words": rows.words,
        "yes_no": [column + 1 for column in rows.yes_no],
        "percentages": [column + 1 for column in rows.percentages],
        "layout": rows.layout,
    }
    return {key: note for key, note in notes.items() if note}
