"""Choosing the columns of a data frame, or of typed rows, as those of a file are chosen."""

from collections.abc import Sequence
from numbers import Number
from typing import Any, NamedTuple

import numpy as np

from marki.data.rows import Rows
from marki.data.tables.columns import columns_of
from marki.data.tables.left_out import UNSURE, is_id_name, why_left_out
from marki.data.tables.matching import match_names, match_roles
from marki.scenario.typed import typed_table


class Chosen(NamedTuple):
    """The rows with only their inputs, the names of those, and a notice for each other column."""

    inputs: Any
    names: tuple[str, ...]
    notices: tuple[str, ...] = ()


def matched_columns(inputs: Any, names: Sequence[str], trained: Rows) -> Chosen:
    """The inputs of a `trained` machine among new rows. Raises `InputError` if one is missing."""
    if (chosen := match_names("the data", names, trained.column_names)) is not None:
        return Chosen(_only(inputs, chosen), trained.column_names)
    places = [str(place) for place in range(len(inputs[0]))]
    if sorted(names) == sorted(places):  # pandas' own numbers, perhaps in another order
        inputs = _only(inputs, [names.index(place) for place in places])
    if len(places) == len(trained.layout) != trained.columns:  # laid out as the training table
        inputs = _only(inputs, match_roles(typed_table(inputs, ()), trained, (), ()).inputs)
    return Chosen(inputs, trained.column_names)


def frame_inputs(inputs: Any, names: Sequence[str], *, prepared: bool) -> Chosen:
    """A data frame without its names, dates and free text; if `prepared`, without its ids too."""
    suspects = {c for c, cell in enumerate(inputs[0]) if not isinstance(cell, Number | np.bool_)}
    if prepared:
        suspects |= {0, *(column for column, name in enumerate(names) if is_id_name(name))}
    if not suspects or len(names) < 2:
        return Chosen(inputs, tuple(names))
    # Looking at every column would be slow. A first column is judged beside two others.
    looked_at = sorted(suspects | {0, 1})
    table = typed_table(_only(inputs, [*looked_at, 1]), [*(names[c] for c in looked_at), "?"])
    columns = columns_of(table)
    reasons = {}
    for column, place in zip(columns, looked_at, strict=False):
        reason = why_left_out(column, columns)
        if place in suspects and reason and reason != UNSURE:
            reasons[place] = reason
    kept = [column for column in range(len(names)) if column not in reasons]
    if not reasons or not kept:
        return Chosen(inputs, tuple(names))
    notices = [f"Left out: column {names[c]!r}, which {reason}." for c, reason in reasons.items()]
    return Chosen(_only(inputs, kept), tuple(names[column] for column in kept), tuple(notices))


def _only(rows: Any, chosen: Sequence[int]) -> Any:
    if isinstance(rows, np.ndarray) and rows.ndim == 2:
        return rows[:, chosen]
    return [[row[column] for column in chosen] for row in rows]
