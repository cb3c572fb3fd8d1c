"""Records that were typed as lists, or that come as arrays."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from marki import limits
from marki.data.labels import Label, LabelColumn, says_unknown
from marki.errors import InputError, naming, quote
from marki.exact.numerals import count, plain, read_number
from marki.exact.scaled import Array, Scaled, narrowed
from marki.scenario import checks

if TYPE_CHECKING:
    from marki.data.tables.table import Table

_ENDLESS = ("inf", "-inf", "Infinity", "-Infinity")  # as floats and TOML's decimals print


def read_label(written: object) -> Label | None:
    """A number, a word, true or false as a label. None for a gap, such as `?` or NaN."""
    if isinstance(written, bool | np.bool_):
        return Label(bool(written), str(written).lower())
    if isinstance(written, str):
        from marki.data.tables.values import read_value  # its patterns are slow to compile

        return Label.read(read_value(written), written.strip())
    if written is None or says_unknown(str(written)):
        return None
    number = checks.number(written)
    return Label(number, plain(number), str(written))


def check_shape(inputs: Any) -> None:
    """Raise `InputError`, naming the record, unless `inputs` are rows of one length."""
    if len(inputs) == 0:
        raise InputError("inputs is empty. Give a list for each record, such as [[0, 1], [1, 1]].")
    if isinstance(inputs, np.ndarray) and inputs.ndim == 2 and inputs.size:
        return
    for number, row in enumerate(inputs, 1):
        if not checks.is_list(row) or len(row) == 0:
            raise InputError(f"record {number} of inputs must be a list, such as [0, 1].")
        if len(row) != len(inputs[0]):
            sizes = f"{count(len(row), 'input')}, but record 1 has {len(inputs[0])}"
            raise InputError(f"record {number} has {sizes}.")


def typed_numbers(inputs: Any, low: int, *, exact: bool) -> Scaled | None:
    """Records × inputs, or None if they need the reader of tables, as words and gaps do.

    They may be floats unless they must be `exact`. In an array of true and false, false is `low`.
    """
    if isinstance(inputs, np.ndarray) and inputs.dtype.kind in "biuf" and inputs.ndim == 2:
        return _array_numbers(inputs, low, exact=exact)
    kinds = {type(cell) for row in inputs for cell in row}
    with suppress(OverflowError):
        if kinds == {int} or (not exact and kinds <= {int, float, Decimal}):
            array = np.array(inputs, np.int64 if kinds == {int} else np.float64)
            return _array_numbers(array, low, exact=exact)
    flat = _exactly([cell for row in inputs for cell in row], kinds <= {int, float, Decimal})
    return flat and Scaled(flat.counts.reshape(len(inputs), -1), flat.per)


def _array_numbers(inputs: Array, low: int, *, exact: bool) -> Scaled | None:
    if inputs.dtype.kind == "b":
        return Scaled(np.where(inputs, 1, low).astype(np.int8))
    if inputs.dtype.kind != "f":
        return Scaled(narrowed(inputs))
    if not exact and float(abs(inputs).max()) < 10.0**limits.EXPONENT:
        return Scaled(inputs.astype(np.float64))
    distinct, cells = np.unique(inputs, return_inverse=True)
    numbers = _exactly(distinct, are_decimals=True)
    return numbers and numbers[cells.reshape(inputs.shape)]


def _exactly(cells: Any, are_decimals: bool) -> Scaled | None:
    """The numbers that the cells spell, or None if one spells no number."""
    if are_decimals and (decimals := Scaled.of_decimals(list(map(str, cells)))):
        return decimals
    numbers = []
    for cell in cells:
        if checks.is_list(cell) or str(cell) in _ENDLESS:
            raise InputError(f"the input {quote(cell)} is not a number, a word, true or false.")
        number = cell if isinstance(cell, Fraction) else read_number(str(cell))
        if number is None:
            return None
        numbers.append(number)
    return Scaled.of(numbers)


def typed_table(inputs: Any, names: Sequence[str]) -> "Table":
    """Typed rows as a table, whose reader knows what to do with words, yes and no, and gaps."""
    from marki.data.tables.grid import fill_table

    rows = (["?" if cell is None else str(cell).strip() or "?" for cell in row] for row in inputs)
    table = fill_table("inputs", list(names or [""] * len(inputs[0])), enumerate(rows, 1), ",")
    table.row_name = "record"
    return table


def typed_targets(targets: Any, records: int) -> tuple[LabelColumn, ...]:
    """A column of labels for each target that a record has. Empty where `targets` is None."""
    if targets is None:
        return ()
    if len(targets) != records:
        raise InputError(
            f"there are {count(records, 'record')} but {count(len(targets), 'target')}."
        )
    rows = [list(row) if checks.is_list(row) else [row] for row in targets]
    if len({len(row) for row in rows}) > 1 or [] in rows:
        raise InputError("every record needs the same number of targets.")
    read = lru_cache(None, typed=True)(read_label)
    with naming("targets"):
        columns = [
            [read(x) if isinstance(x, Hashable) else read_label(x) for x in column]
            for column in zip(*rows, strict=True)
        ]
    return tuple(columns) or ([],)
