"""Columns of money and of percentages, which a spreadsheet saves as text just as it shows them."""

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from marki.data.rows import Rows
from marki.data.tables.table import Column, Table
from marki.data.tables.values import JOINT, marks_shown, read_cell, split_amount, ungrouped
from marki.errors import InputError
from marki.exact.numerals import plain

_WRITTEN_WITH_A_POINT = ("$", "US$", "£", "¥", "₹", "₩")


def take_off_signs(table: Table, trained: Rows | None) -> None:
    """Turn each column of amounts into plain numbers: `$1,200` into 1200, and `28%` into 0.28.

    A column stays as it is if `as_amounts` refuses it, or if it has a text that was a word or a
    label among the `trained` rows.
    """
    known = {label.text for label in trained.classes}.union(*trained.words) if trained else set()
    for column in table.columns:
        if column.words and known.isdisjoint(column.words):
            with suppress(InputError):
                table.columns[column.index] = as_amounts(column)


def as_amounts(column: Column) -> Column:
    """A column that has words, with those as numbers. Raises `InputError` unless it can be."""
    table, sign, numerals = column.table, "", {}
    for word in column.words:
        if not (amount := split_amount(word)):
            raise column.refusal(word)
        if sign not in ("", amount[0]):
            raise column.refusal(word, f"stands among amounts in {sign}. Use one unit.")
        sign, numerals[word] = amount
    if sign == "%" and column.numbers.any():
        raise InputError(
            f"{table.source}: only some numbers in {column.title} have a % sign, so a bare 5 "
            "could be 5% or 500%. Give the sign to all of them."
        )
    shown = marks_shown([JOINT.join(numerals.values())], table.separator)
    if len(table.decimal_marks) == 1:
        shown |= table.decimal_marks
    elif sign in _WRITTEN_WITH_A_POINT and table.separator != ";":
        shown.add(".")

    def numeral(cell: str) -> str:
        text = ungrouped(numerals[cell], shown, table.separator) if cell in numerals else cell
        share = read_cell(text) if sign == "%" else None
        return plain(share / 100) if isinstance(share, Fraction) else text

    return replace(column, text=JOINT.join(column.each(numeral)), with_signs=column.text)
