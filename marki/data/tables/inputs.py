"""A table's input columns as numbers, words and gaps."""

import re
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from marki.data.classes import MOST_GRADES
from marki.data.labels import folded
from marki.data.rows import Rows
from marki.data.tables.amounts import as_amounts
from marki.data.tables.column_names import choice_of, listed
from marki.data.tables.table import Column
from marki.data.tables.values import read_cell, split_amount
from marki.errors import Choice, InputError
from marki.exact.numerals import plain
from marki.exact.scaled import Scaled, narrowed

_SWITCHES = (("f", "t"), ("n", "y"), ("off", "on"))
_DECIMAL = re.compile(r"-?[0-9]{1,20}([.,][0-9]{1,20})?([eE][-+]?[0-9]{1,2})?")


def input_rows(
    inputs: Sequence[Column],
    targets: Sequence[Column],
    *,
    low: int,
    exact: bool,
    fills_gaps: bool,
    trained: Rows | None,
) -> Rows:
    """These `inputs` as unlabelled rows, with their words and gaps still to be filled in.

    No and false become `low`. The numbers are floats unless they must be `exact`. `trained` is None
    for a table to train on. Raises `InputError` for a word among numbers, and for a gap unless it
    `fills_gaps`.
    """
    table, word_cells, gaps, yes_no = inputs[0].table, {}, {}, []
    levels: dict[str, int] = {}
    for place, column in enumerate(inputs):
        truths = _truths(column)
        has_words = not truths.keys() >= set(column.words)
        if trained is None:
            takes_words = has_words and _is_categorical(column)
        else:
            takes_words = bool(trained.words_of(place))
        if takes_words:
            word_cells[place] = column.labels
        elif has_words:
            guesses = [n.message for n in table.notices if "encoding" in n.choices[0]]
            message = " ".join([_about_stray_words(column).message, *guesses])
            has_choice = trained is None and table.row_name == "line"
            raise InputError(message, _without_stray_words(inputs, targets) if has_choice else [])
        elif truths and not column.numbers.size:
            yes_no.append(place)
        levels |= {text: 1 if truth else low for text, truth in truths.items()}
        if column.gaps.any():
            gaps[place], row = column.gaps, int(column.gaps.argmax())
            if not fills_gaps:
                fill = Choice(
                    "prepare the table as a data set, which fills gaps", {"prepare": True}
                )
                raise InputError(
                    f"{column.place(row)}: the input is missing. Fill it in, or remove that "
                    f"{table.row_name} (row {row + 1} of the records).",
                    [fill] if trained is None else [],
                )
    return Rows(
        _numbers(inputs, levels, exact=exact),
        labels=(),
        column_names=tuple(column.heading for column in inputs) if any(table.names) else (),
        yes_no=tuple(yes_no),
        percentages=tuple(place for place, column in enumerate(inputs) if "%" in column.with_signs),
        word_cells=word_cells,
        gaps=gaps,
    )


def _truths(column: Column) -> dict[str, bool]:
    """Its texts for true and false. T and F and the like count where it holds nothing else."""
    for pair in _SWITCHES:
        if column.words and column.variety <= 2 and all(x.value in pair for x in column.values):
            return {word: folded(word) == pair[1] for word in column.words}
    return {text: value for text, value in column.non_numbers.items() if isinstance(value, bool)}


def _is_categorical(column: Column) -> bool:
    """Whether its words are all it holds, or grades such as 1, 2 and `more`. No slip recurs."""
    if len(column.words) > 1 and column.holds_words and column.has_units:
        return False
    if (column.rows_with(column.words) | column.gaps).all():
        return True
    is_graded = column.variety <= MOST_GRADES and not column.has_fractions
    return is_graded and all(column.recurs(x) for x in column.values if isinstance(x.value, str))


def _about_stray_words(column: Column) -> InputError:
    word = column.words[0]
    if split_amount(word):
        try:
            as_amounts(column)
        except InputError as error:
            return error
    if column.holds_words and column.has_units:
        return column.refusal(word, "is not a number. Take the unit off this column's numbers.")
    if _truths(column) and not column.numbers.size:
        return column.refusal(
            word, "is neither yes nor no, as the rest of its column is. Correct it."
        )
    return column.refusal(word)


def _without_stray_words(inputs: Sequence[Column], targets: Sequence[Column]) -> list[Choice]:
    stray = [column for column in inputs if column.words and not _is_categorical(column)]
    kept = [column for column in inputs if column not in stray]
    return [choice_of(f"leave out {listed(stray)}", target=targets, columns=kept)] if kept else []


def _numbers(inputs: Sequence[Column], levels: dict[str, int], *, exact: bool) -> Scaled:
    """Rows × inputs. A cell that is no number has its level, or else 0."""
    # Small whole numbers, as pixels are, take little room and are exact even by way of floats.
    are_small = all(
        not column.has_fractions and abs(column.numbers).max(initial=0) < 2**15
        for column in inputs[0].table.columns
    )
    if exact and (not are_small or any(re.search("[.,eE]", column.text) for column in inputs)):
        return _exact_numbers(inputs, levels)
    numbers = np.empty((len(inputs), len(inputs[0].floats)), np.int16 if are_small else np.float64)
    for own, column in zip(numbers, inputs, strict=True):
        own[:] = np.where(np.isnan(column.floats), 0, column.floats)
        for text in column.non_numbers.keys() & levels:
            own[column.rows_with([text])] = levels[text]
    return Scaled(np.ascontiguousarray(narrowed(numbers.T) if are_small else numbers.T))


def _exact_numbers(inputs: Sequence[Column], levels: dict[str, int]) -> Scaled:
    def numeral(text: str) -> str:
        if _DECIMAL.fullmatch(text):  # which spares making a fraction
            return text.replace(",", ".")
        value = read_cell(text)
        return plain(value) if isinstance(value, Fraction) else str(levels.get(text, 0))

    numerals = [text for column in inputs for text in column.each(numeral)]
    flat = Scaled.of_decimals(numerals) or Scaled.of(list(map(Fraction, numerals)))
    return Scaled(flat.counts.reshape(len(inputs), -1).T.copy(), flat.per)
