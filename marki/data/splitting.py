"""Holding a share of the records out of training, to test on."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from marki.data.labels import LabelColumn
from marki.errors import InputError


def held_out(
    labels: Sequence[LabelColumn], rows: Sequence[int], share: Fraction, rng: np.random.Generator
) -> list[int]:
    """That `share` of `rows`, at random and in rising order, with each class in proportion.

    Every class keeps a row to train on. Raises `InputError` if that leaves none to hold out.
    With no `labels`, all the rows are one class.
    """
    by_class: dict[object, list[int]] = {}
    for row in rows:
        by_class.setdefault(tuple(column[row] for column in labels), []).append(row)
    chosen: list[int] = []
    seen = 0
    for members in by_class.values():
        # Rounding the running total keeps the whole as near to the share as it can be.
        seen += len(members)
        size = min(round(share * seen) - len(chosen), len(members) - 1)
        chosen += rng.permutation(members)[: max(size, 0)].tolist()
    if not chosen:
        raise InputError("there are too few records to hold any out. Raise the split, or add some.")
    return sorted(chosen)
