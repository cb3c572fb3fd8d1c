"""Choosing the columns of a data frame, or of typed rows, as those of a file are chosen."""

from collections.abc import Sequence
from numbers import Number
from typing import Any

import numpy as np

from marki.data.rows import Rows
from marki.data.tables.headings import names_an_id
from marki.data.tables.left_out import why_left_out
from marki.data.tables.matching import match_names, match_roles
from marki.errors import InputError, InputWarning
from marki.exact.numerals import count
from marki.scenario.typed import typed_table


def matched_columns(inputs: Any, names: Sequence[str], trained: Rows) -> Any:
    """The inputs of a `trained` machine among new rows. Raises `InputError` if one is missing."""
    if chosen := match_names("the data", names, trained.column_names):
        return _only(inputs, chosen)
    places = [str(place) for place in range(len(inputs[0]))]
    if sorted(names) == sorted(places):  # pandas' own numbers, perhaps in another order
        inputs = _only(inputs, [names.index(place) for place in places])
    if len(places) == len(trained.layout) != trained.columns:  # laid out as the training table
        roles = match_roles(typed_table(inputs, ()), trained, [], [])
        inputs = _only(inputs, [column.index for column in roles.inputs])
    if len(inputs[0]) != trained.columns:
        given = count(len(inputs[0]), "input")
        raise InputError(f"the machine takes {trained.kind}, not rows of {given}.")
    return inputs


def frame_inputs(
    inputs: Any, names: tuple[str, ...], *, prepared: bool
) -> tuple[Any, tuple[str, ...], tuple[InputWarning, ...]]:
    """A data frame without its names, dates and free text; if `prepared`, without its ids too.

    It comes with the names of the columns that are left, and a notice for each of the others.
    """
    suspects = {c for c, cell in enumerate(inputs[0]) if not isinstance(cell, Number | np.bool_)}
    if prepared:
        suspects |= {c for c, name in enumerate(names) if c == 0 or names_an_id(name)}
    if not suspects or len(names) < 2:
        return inputs, names, ()
    # Looking at every column would be slow, so two that number the rows stand for the others.
    looked_at = sorted(suspects)
    rows = [[*row, number, number] for number, row in enumerate(_only(inputs, looked_at))]
    table = typed_table(rows, [*(names[column] for column in looked_at), "?", "?"])
    found = zip(looked_at, map(why_left_out, table.columns), strict=False)
    reasons = {column: reason for column, reason in found if reason}
    kept = [column for column in range(len(names)) if column not in reasons]
    if not reasons or not kept:
        return inputs, names, ()
    notices = [
        InputWarning(f"Left out: column {names[c]!r}, which {reason}.")
        for c, reason in reasons.items()
    ]
    return _only(inputs, kept), tuple(names[column] for column in kept), tuple(notices)


def _only(rows: Any, chosen: Sequence[int]) -> Any:
    if isinstance(rows, np.ndarray) and rows.ndim == 2:
        return rows[:, chosen]
    return [[row[column] for column in chosen] for row in rows]
