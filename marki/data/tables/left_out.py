"""The columns that are certainly no inputs, and those that only may not be.

A reason to leave one out is the end of a sentence: "column 'No.', which numbers the rows".
"""

import re
from itertools import pairwise

import numpy as np

from marki import limits
from marki.data.labels import places_of
from marki.data.tables import headings
from marki.data.tables.table import Column

NUMBERS_ROWS, BESIDE = "numbers the rows", "stands beside the table"
# Such a column is of no use as an input, but it may be what the table is to teach.
ALL_DIFFER, ONE_WORD, EMPTY = (
    "has another word in each of its rows",
    "holds only one word",
    "is empty",
)

_DATE = re.compile(r"(\d{1,4}([-/.])\d\d?\2\d{1,4}|\d\d?:\d\d)([ T:][\d:.+Z ]+([AP]M)?)?")
_LEAST_SERIAL = 100_000
_MOST_SLIPS = 5  # different words in a column of numbers


def certain_reasons(columns: list[Column]) -> dict[Column, str]:
    """Those of a table's columns that are no inputs, whichever is the target, with the reasons."""
    reasons = {column: reason for column in columns if (reason := why_left_out(column))}
    return reasons | dict.fromkeys(_beside_the_table(columns), BESIDE)


def why_left_out(column: Column) -> str | None:
    """Why a column is no input, going by its heading and its own cells. None if it may be one."""
    name, words = column.name, column.words
    if headings.ID.fullmatch(name) and (name == "id" or _seldom_recur(column)):
        return "is an id"
    if _is_pandas_index(column) or (headings.COUNTER.fullmatch(name) and _is_key(column)):
        return NUMBERS_ROWS
    if _holds_serial_numbers(column):
        return "is an id"
    if column.gaps.all():
        return EMPTY
    if not words or column.has_units:
        return None
    if not column.holds_words:
        are_codes = len(words) > max(_MOST_SLIPS, column.variety / 10)  # such as ticket numbers
        return "holds free text" if are_codes else None
    if headings.REMARKS.fullmatch(name):
        return "holds remarks"
    if all(map(_DATE.fullmatch, words)):
        return "holds dates or times"
    if headings.ROW_NAME.fullmatch(name) and _seldom_recur(column):
        return "names the rows"
    if len(words) > limits.CLASSES:
        return "names the rows" if column.all_differ else "holds free text"
    if column.variety == 1:
        return ONE_WORD
    return ALL_DIFFER if _is_key(column) else None


def may_number_rows(first: Column) -> bool:
    """Whether a table's first column counts the rows, which hours of study may also do."""
    letters = (first.name + first.table.names[1].casefold()).strip()
    if headings.INPUT.fullmatch(first.name) or letters in ("xy", "ab"):
        return False
    return first.counts_rows or (first.name == "index" and first.holds_whole_numbers)


def repeats_target(column: Column, target: Column) -> bool:
    """Whether it is the target over again, and named so, as `species id` is beside `species`."""
    is_named_so = column.name.startswith(f"{target.name} ") or headings.names_a_target(column.name)
    return is_named_so and _has_a_value_a_class(column, target)


def may_repeat_target(column: Column, target: Column, inputs: list[Column]) -> bool:
    """Whether it gives the class away. A bit, or one of several pixels, may do so by chance."""
    if not (target.variety > 2 or column.holds_words) or not _has_a_value_a_class(column, target):
        return False
    is_pixel = column.variety == 2 and sum(other.is_like(column) for other in inputs) > 1
    return not is_pixel and all(map(column.recurs, column.values))


def _has_a_value_a_class(column: Column, target: Column) -> bool:
    if not 1 < column.variety == target.variety <= limits.CLASSES:
        return False
    own, classes = (places_of(each.labels, each.values) for each in (column, target))
    pairs = (own * target.variety + classes)[(own >= 0) & (classes >= 0)]
    return len(np.unique(pairs)) == target.variety


def _seldom_recur(column: Column) -> bool:
    """Ids and names may repeat, but a `class id` or a `name` with a few values is a class."""
    return column.filled_rows < 2 * column.variety


def _is_key(column: Column) -> bool:
    return column.variety > 2 and not column.has_fractions and column.all_differ


def _is_pandas_index(column: Column) -> bool:
    """Once frames are joined or resampled their index repeats, so its heading must tell."""
    names = column.table.names
    if not headings.PANDAS_INDEX.fullmatch(column.name) or not all(names[1:]):
        return False
    return column.index < len(names) - 2 and column.holds_whole_numbers and column.variety > 2


def _holds_serial_numbers(column: Column) -> bool:
    """Long numbers that are not round, as prices are, where a heading or the place suggests ids."""
    is_named = headings.SERIAL_NUMBER.fullmatch(column.name)
    if not (is_named or (column.index == 0 and not column.name)) or not column.holds_whole_numbers:
        return False
    numbers = column.numbers
    is_long = numbers[0] >= 0 and np.median(numbers) >= _LEAST_SERIAL
    if is_named:  # a student number is like its neighbours in size, and a Reynolds number is not
        is_long = 10 * numbers[0] > max(numbers[-1], _LEAST_SERIAL)
    return bool(is_long and (numbers % 10 == 0).mean() < 0.5 and _is_key(column))


def _beside_the_table(columns: list[Column]) -> list[Column]:
    """The columns past an empty one, if they hold a few jottings or a second such table."""
    edge = next((b.index for a, b in pairwise(columns) if b.number > a.number + 1), 0)
    if edge < 2:
        return []
    beside = columns[edge:]
    is_twin = beside[0].name == columns[0].name != ""
    is_short = len(beside) > 1 and np.all([column.gaps for column in beside], axis=0).any()
    return beside if is_twin or is_short else []
