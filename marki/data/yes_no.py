"""An input of yes and no in one table may be one of 1 and 0 in another, as pandas often has it."""

from dataclasses import replace

from marki.data.rows import Rows
from marki.exact.scaled import Scaled, widened


def as_trained(rows: Rows, trained: Rows, low: int) -> Rows:
    """New rows, with each no as the number that it was in training. `low` is the coding's.

    A 0 is no where the training column had yes and no. A no is 0 where that had only numbers,
    and none of them below 0.
    """
    differing = set(rows.yes_no) ^ set(trained.yes_no)
    if not differing or not low or rows.columns != trained.columns:
        return rows
    values = rows.values
    counts, no = values.counts.copy(), low * values.per
    if not values.continuous:
        counts = widened(counts, max(values.largest, values.per))
    for column in differing:
        new = counts[:, rows.first_input(column)]
        if column in trained.yes_no:
            new[new == 0] = no
        elif trained.values.counts[:, trained.first_input(column)].min(initial=0) >= 0:
            new[new == no] = 0
    return replace(rows, values=Scaled(counts, values.per))
