"""Records that were typed as lists, or that come as arrays."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from numbers import Number
from typing import TYPE_CHECKING, Any

import numpy as np

from marki import limits
from marki.data.labels import Label, LabelColumn, says_unknown
from marki.errors import InputError, naming, quote
from marki.exact.numerals import count, plain
from marki.exact.scaled import Array, Scaled, narrowed
from marki.scenario import checks

if TYPE_CHECKING:
    from marki.data.tables.grid import Table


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
    """Records × inputs, with false as `low`, or None if there is a word or a gap among them.

    They may be floats unless they must be `exact`.
    """
    if isinstance(inputs, np.ndarray) and inputs.dtype.kind in "biuf" and inputs.ndim == 2:
        return _array_numbers(inputs, low, exact=exact)
    kinds = {type(cell) for row in inputs for cell in row}
    with suppress(OverflowError):
        if kinds == {int}:
            return Scaled(narrowed(np.array(inputs, np.int64)))
        if not exact and kinds <= {int, float, Decimal}:
            return _array_numbers(np.array(inputs, np.float64), low, exact=False)
    if kinds <= {int, float, Decimal}:
        quick = Scaled.of_decimals([str(cell) for row in inputs for cell in row])
        if quick is not None:
            return Scaled(quick.counts.reshape(len(inputs), -1), quick.per)
    numbers: list[Fraction] = []
    read: dict[tuple[type, str], Fraction | None] = {}  # big tables repeat a few values
    for number, row in enumerate(inputs, 1):
        with naming(f"record {number}"):
            for cell in row:
                if (spelling := (type(cell), str(cell))) not in read:
                    read[spelling] = _typed_number(cell, low)
                if (value := read[spelling]) is None:
                    return None
                numbers.append(value)
    flat = Scaled.of(numbers)
    return Scaled(flat.counts.reshape(len(inputs), -1), flat.per)


def yes_no_columns(inputs: Any) -> tuple[int, ...]:
    """The columns of these rows in which every cell is true, false, yes or no."""

    def is_yes_or_no(cell: object) -> bool:
        label = read_label(cell) if isinstance(cell, str | bool | np.bool_) else None
        return label is not None and isinstance(label.value, bool)

    if isinstance(inputs, np.ndarray) and inputs.dtype.kind == "b":
        return tuple(range(inputs.shape[1]))
    likely = [column for column, cell in enumerate(inputs[0]) if is_yes_or_no(cell)]
    spellings = {c: {(type(row[c]), row[c]) for row in inputs} for c in likely}  # as 1 == True
    return tuple(c for c in likely if all(is_yes_or_no(cell) for _, cell in spellings[c]))


def typed_table(inputs: Any, names: Sequence[str]) -> "Table":
    """Typed rows as a table, whose reader knows what to do with words and gaps."""
    from marki.data.tables.grid import fill_table

    rows = (["?" if cell is None else str(cell).strip() or "?" for cell in row] for row in inputs)
    table = fill_table("inputs", list(names or [""] * len(inputs[0])), enumerate(rows, 1), ",")
    return replace(table, row_name="record")


def _typed_number(cell: object, low: int) -> Fraction | None:
    if checks.is_list(cell):
        raise InputError(f"the input {quote(cell)} is not a number, a word, true or false.")
    if not isinstance(cell, str | Number | np.generic):  # such as a date, or a range of ages
        return None
    label = read_label(cell)
    if label is None or isinstance(label.value, str):
        return None
    if isinstance(label.value, bool):
        return Fraction(1 if label.value else low)
    return label.value


def _array_numbers(inputs: Array, low: int, *, exact: bool) -> Scaled | None:
    if inputs.dtype.kind == "b":
        return Scaled(np.where(inputs, 1, low).astype(np.int8))
    if inputs.dtype.kind != "f":
        return Scaled(narrowed(inputs))
    if np.isnan(inputs).any():
        return None
    if not exact and float(abs(inputs).max()) < 10.0**limits.EXPONENT:
        return Scaled(inputs.astype(np.float64))
    distinct, cells = np.unique(inputs, return_inverse=True)
    if (quick := Scaled.of_decimals(list(map(str, distinct)))) is not None:
        return quick[cells.reshape(inputs.shape)]
    with naming("an input", colon=False):
        return Scaled.of([checks.number(value) for value in distinct])[cells.reshape(inputs.shape)]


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
