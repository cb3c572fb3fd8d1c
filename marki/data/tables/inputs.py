"""A table's input columns as numbers, words and gaps."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from marki.data.labels import Label, places_of
from marki.data.rows import Rows
from marki.data.tables.amounts import read_amounts
from marki.data.tables.columns import Column
from marki.data.tables.grid import Table
from marki.data.tables.values import split_amount
from marki.errors import Choice, InputError, quote
from marki.exact.numerals import plain
from marki.exact.scaled import Array, Scaled, widened

_SWITCHES = (("f", "t"), ("n", "y"), ("off", "on"))


class StrayWordsError(InputError):
    """A column of numbers has words in it."""


def has_stray_words(column: Column) -> bool:
    """Whether it has words, though it is no column of words."""
    return column.has_words_or_gaps and bool(column.words.any()) and not _is_categorical(column)


def _is_categorical(column: Column) -> bool:
    """Whether it holds words, or a few grades such as 1, 2 and `more`. A slip does not recur."""
    words = column.different_words
    if not words or (len(words) > 1 and column.holds_words and column.has_units):
        return False
    if (column.words | column.gaps).all():
        return True
    is_graded = column.has_at_most() and not column.has_fractions
    return is_graded and all(column.recurs(x) for x in column.values if isinstance(x.value, str))


def input_rows(
    table: Table,
    inputs: Sequence[int],
    *,
    low: int,
    exact: bool,
    fills_gaps: bool,
    words: Sequence[Sequence[str]] | None,
) -> Rows:
    """These columns as unlabelled rows, with their words and gaps still to be filled in.

    No and false become `low`. The numbers are floats unless they must be `exact`. `words` gives a
    trained machine's words for each column, or is None for a table to train on. Raises
    `InputError` for a word among numbers, and for a gap unless it `fills_gaps`.
    """
    word_cells, gaps, switches = {}, {}, {}
    for place, index in enumerate(inputs):
        takes_words = bool(words and words[place])
        if index not in table.with_words and not takes_words:
            continue
        column = Column(table, index)
        if not takes_words and (highs := _switches(column)) is not None:
            switches[place] = highs
        elif takes_words or (words is None and _is_categorical(column)):
            word_cells[place] = column.labels
        elif column.words.any():
            raise StrayWordsError(_about_stray_words(column))
        if column.gaps.any() and not fills_gaps:
            row = int(column.gaps.argmax())
            fill = Choice("prepare the table as a data set, which fills gaps", {"prepare": True})
            raise InputError(
                f"{table.place(row, index)}: the input is missing. Fill it in, or remove that "
                f"{table.row_name} (row {row + 1} of the records).",
                [fill] if words is None else [],
            )
        if column.gaps.any():
            gaps[place] = column.gaps
    cells = table.cells.take(inputs, axis=1)
    values = _exact(table, cells, low) if exact else _floats(table, cells, low)
    if switches and not values.continuous:
        values = Scaled(widened(values.counts, max(values.largest, values.per)), values.per)
    for place, highs in switches.items():
        values.counts[:, place] = low * values.per
        values.counts[highs, place] = values.per
    return Rows(
        values=values,
        labels=(),
        column_names=tuple(table.names[index] for index in inputs) if any(table.names) else (),
        yes_no=tuple(sorted({*switches, *_yes_no_columns(table, cells)} - set(word_cells))),
        percentages=tuple(p for p, index in enumerate(inputs) if index in table.percentages),
        word_cells=word_cells,
        gaps=gaps,
    )


def _about_stray_words(column: Column) -> str:
    table, row = column.table, int(column.words.argmax())
    text = table.texts[column.cells[row]]
    if split_amount(text):
        try:
            read_amounts(column)
        except InputError as error:
            return str(error)
    cell = f"{table.place(row, column.index)}: {quote(text)}"
    if column.holds_words and column.has_units:
        return f"{cell} is not a number. Take the unit off this column's numbers."
    if not column.numbers.size and any(isinstance(x.value, bool) for x in column.values):
        return f"{cell} is neither yes nor no, as the rest of its column is. Correct it."
    return f"{cell} is not a number. Correct it."


def _yes_no_columns(table: Table, cells: Array) -> list[int]:
    """The columns of `cells` that have yes, no, true or false, and no number."""
    is_truth = np.zeros(len(table.values), bool)
    is_truth[[cell for cell, value in table.values.others.items() if type(value) is bool]] = True
    no_number = is_truth | table.values.is_word
    likely = np.flatnonzero(no_number[cells[0]])  # which spares a look at the columns of numbers
    own = cells[:, likely]
    return list(likely[no_number[own].all(axis=0) & is_truth[own].any(axis=0)].tolist())


def _switches(column: Column) -> Array | None:
    """Which rows are high, in a column of T and F, Y and N, or on and off. Otherwise None."""
    if not column.words.any() or column.variety > 2:
        return None
    found = {label.value for label in column.values}
    for low, high in _SWITCHES:
        if found <= {low, high}:
            return np.asarray(places_of(column.labels, {Label(high, high): 0}) == 0)
    return None


def _exact(table: Table, cells: Array, low: int) -> Scaled:
    used = np.zeros(len(table.values), bool)
    used[cells] = True
    numerals, places = table.values.numerals(used), np.cumsum(used, dtype=np.int32) - 1
    for cell, value in table.values.others.items():
        if used[cell]:
            number = value if isinstance(value, Fraction) else Fraction(0)
            if isinstance(value, bool):
                number = Fraction(1 if value else low)
            numerals[places[cell]] = plain(number)
    if (numbers := Scaled.of_decimals(numerals)) is None:  # there is a third, say
        numbers = Scaled.of(list(map(Fraction, numerals)))
    return numbers[places[cells]]


def _floats(table: Table, cells: Array, low: int) -> Scaled:
    floats = np.where(np.isnan(table.values.floats), 0.0, table.values.floats)
    for cell, value in table.values.others.items():
        if isinstance(value, bool):
            floats[cell] = 1 if value else low
    all_whole = (floats == np.rint(floats)).all()
    if all_whole and abs(floats).max() < 2**15:  # pixels then take a quarter of the room
        return Scaled(floats.astype(np.int16)[cells])
    return Scaled(floats[cells])
