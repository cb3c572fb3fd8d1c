"""An input of yes and no in one table may be one of 1 and 0 in another, as pandas often has it."""

from dataclasses import replace

import numpy as np

from marki.data.rows import Rows
from marki.errors import InputError, quote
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


def check_coding(rows: Rows, trained: Rows) -> None:
    """Raise `InputError` if new rows have only 0 and 1 where training had only −1 and 1.

    Both hold only numbers. Such a 0 may mean −1, or else lie halfway between the two.
    """
    if trained.shape:
        return
    of_numbers = [
        trained.first_input(column)
        for column in range(trained.columns)
        if column not in trained.yes_no and not (trained.words and trained.words[column])
    ]
    counts, one = trained.values.counts, trained.values.per
    lowest = counts.min(axis=0, initial=one)
    bipolar = [i for i in of_numbers if lowest[i] == -one and (abs(counts[:, i]) == one).all()]
    new = rows.values[:, bipolar].floats()
    if (new == 0).any() and np.isin(new, (0, 1)).all():
        place = bipolar[int((new == 0).any(axis=0).argmax())]
        name = trained.input_names[place] if trained.input_names else ""
        raise InputError(
            f"input {quote(name) if name else place + 1} was only ever −1 or 1 in training, and "
            "the new records have 0 but no −1. Write −1 for each 0. If 0 is meant to lie halfway, "
            "add a record that has −1."
        )
