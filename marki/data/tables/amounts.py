"""Columns of money and of percentages, which a spreadsheet saves as text just as it shows them."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from marki.data.labels import distinct
from marki.data.rows import Rows
from marki.data.tables.columns import Column
from marki.data.tables.grid import Table
from marki.data.tables.values import CellValues, read_values, split_amount
from marki.errors import InputError, quote
from marki.exact.numerals import plain
from marki.exact.scaled import Array

_WRITTEN_WITH_A_POINT = ("$", "US$", "£", "¥", "₹", "₩")


class Amounts(NamedTuple):
    """What the words of one column stand for."""

    sign: str
    numbers: list[Fraction]  # one for each distinct word
    places: Array  # for each row with a word, its place among the numbers


def with_amounts(table: Table, trained: Rows | None) -> Table:
    """The table with each column of amounts as plain numbers: `$1,200` as 1200, and `28%` as 0.28.

    A column stays as it is if `read_amounts` refuses it, or if it has a text that was a word or a
    label among the `trained` rows.
    """
    words = [value for value in table.values.others.values() if isinstance(value, str)]
    if not any(map(split_amount, words)):
        return table
    known, found = _texts_of(trained), {}
    for column in (Column(table, index) for index in sorted(table.with_words)):
        if column.words.any() and not (known and known & {label.text for label in column.values}):
            with suppress(InputError):
                found[column] = read_amounts(column)
    if not found:
        return table

    # The numbers get new cells, since another column may hold the same text as a word.
    cells, texts, floats = table.cells.copy(), list(table.texts), [table.values.floats]
    for column, amounts in found.items():
        cells[column.words, column.index] = len(texts) + amounts.places
        texts += map(plain, amounts.numbers)
        floats.append(np.array(amounts.numbers, np.float64))
    old = table.values
    return replace(
        table,
        cells=cells,
        texts=texts,
        values=CellValues(texts, np.concatenate(floats), old.others, old.decimal_mark),
        amount_cells={column.index: column.cells for column in found},
        percentages=tuple(column.index for column, each in found.items() if each.sign == "%"),
    )


def read_amounts(column: Column) -> Amounts:
    """The words of a column that has some. Raises `InputError` unless all are like amounts."""
    table, rows = column.table, np.flatnonzero(column.words)
    cells, first, places = np.unique(column.cells[rows], return_index=True, return_inverse=True)

    def place(word: int) -> str:
        return table.place(int(rows[first[word]]), column.index)

    texts = [table.texts[cell] for cell in cells.tolist()]
    sign, numerals = "", []
    for word, text in enumerate(texts):
        if not (amount := split_amount(text)):
            raise InputError(f"{place(word)}: {quote(text)} is not a number. Correct it.")
        if sign not in ("", amount[0]):
            raise InputError(
                f"{place(word)}: {quote(text)} stands among amounts in {sign}. Use one unit."
            )
        sign = amount[0]
        numerals.append(amount[1])
    if sign == "%" and column.numbers.any():
        raise InputError(
            f"{table.source}: only some numbers in {column.title} have a % sign, so a bare 5 "
            "could be 5% or 500%. Give the sign to all of them."
        )

    values = read_values([*numerals, *_numeral_with_the_mark(table, sign)], table.separator, place)
    numbers = []
    for word, text in enumerate(texts):
        if not isinstance(number := values[word], Fraction):
            raise InputError(f"{place(word)}: {quote(text)} is not a number. Correct it.")
        numbers.append(number / 100 if sign == "%" else number)
    return Amounts(sign, numbers, places)


def _numeral_with_the_mark(table: Table, sign: str) -> list[str]:
    """One that shows the decimal mark, if that is known, and so settles such numerals as 1,200."""
    if table.values.decimal_mark:
        return [f"0{table.values.decimal_mark}5"]
    return ["0.5"] if sign in _WRITTEN_WITH_A_POINT and table.separator != ";" else []


def _texts_of(trained: Rows | None) -> set[str]:
    if trained is None:
        return set()
    labels = {label.text for column in trained.labels for label in distinct(column)}
    return labels.union(*trained.words)
