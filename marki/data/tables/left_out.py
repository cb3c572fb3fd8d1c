"""Why a column is left out: it names or numbers the rows, holds remarks, or repeats the target."""

import re

import numpy as np
from numpy.typing import NDArray

from marki import limits
from marki.data.tables.columns import Column, plain_name
from marki.data.tables.targets import is_named_as_target

_ID_NAME = re.compile(r"(.* )?(id|uuid)|id( .*| ?(no|nr|number))")
_COUNTER_NAME = re.compile(
    r"#|№|n[°º]|no|nr|num|number|index|idx|row|record|sample|pattern|example|case|item|obs"
    r"|unnamed: 0|(s|sl|sr|serial|row|record|sample|lfd)[. ]*(no|nr|number|#)|编号|序号|番号"
)
_PANDAS_INDEX = re.compile(r"|index|level_\d|Unnamed: \d(\.\d)?")
_ROW_NAME = re.compile(r"(.* )?(name|file|filename)")
_REMARK_NAME = re.compile(
    r"((note|remark|comment|description)s?|.* (notes|remarks|comments|suggestions))[?:]?"
    r"|bemerkung(en)?|kommentare?|примечани[ея]|备注"
)
_SERIAL_NAME = re.compile(r".* (number|no|nr)|.+nummer")
_AUTOMATIC_NAME = re.compile(r"(v|var|c|col|column|field|f|feature) ?[01]")
_DATE = re.compile(r"(\d{1,4}([-/.])\d\d?\2\d{1,4}|\d\d?:\d\d)([ T:][\d:.+Z ]+([AP]M)?)?")
_NAMES_OF_INPUTS = (("x", "y"), ("x0", "x1"), ("x1", "x2"), ("a", "b"))

_FEW_ROWS = 5  # with fewer, 1, 2, 3 or a different word in each row may well be an input
_MANY_ROWS = 20  # with this many, no measurement counts the rows by chance
_LEAST_SERIAL = 100_000
_LEAST_ISSUED = 10_000
_MOST_INDICES = 2  # columns of them, as when a frame is saved, read and saved again

UNSURE = "may only number the rows"
NUMBERS_ROWS = "numbers the rows"
COUNTS_ROWS = "counts up row by row"
INDEX = "looks like the index that pandas writes"
NAMES_ROWS = "names the rows"
ONE_WORD = "has the same word in every row"
WORD_AND_GAPS = "holds only one word and gaps"
REMARKS = "holds remarks"
FREE_TEXT = "holds free text"
BESIDE = "stands beside the table"
EMPTY = "is empty"


def why_left_out(column: Column, columns: list[Column]) -> str | None:
    """Why `column` is no input, as the end of a sentence; `UNSURE`; or None if it is one.

    `columns` are all the table's.
    """
    if _ID_NAME.fullmatch(column.name) and _is_id(column):
        return "is an id"
    if _SERIAL_NAME.fullmatch(column.name) and _holds_issued_numbers(column):
        return "is an id"
    if column.has_words_or_gaps and (reason := _why_words_are_left_out(column)):
        return reason
    if _COUNTER_NAME.fullmatch(column.name) and _numbers_the_rows(column):
        return NUMBERS_ROWS
    if column.index == 0 and len(columns) > 2:
        return _why_first_is_left_out(column, columns[1:]) or _why_an_index(column)
    after_an_index = column.index == 1 and len(columns) > 3 and column.rows >= _MANY_ROWS
    return (
        NUMBERS_ROWS if after_an_index and column.counts_from in (0, 1) else _why_an_index(column)
    )


def repeats_target(column: Column, target: Column) -> bool:
    """Whether it is the target over again in other words, as `species id` is beside `species`."""
    is_named_so = bool(target.name) and column.name.startswith(f"{target.name} ")
    if column is target or not (is_named_so or column.rows >= _MANY_ROWS):
        return False
    if column.plainly_exceeds(target.variety):
        return False
    if column.variety != target.variety or not 1 < column.variety < column.rows:
        return False
    # In a long truth table the target may well equal one of the inputs.
    is_bit = column.variety == 2 and not (column.holds_words or target.holds_words)
    if is_bit and not (is_named_so or is_named_as_target(column)):
        return False
    pairs = set(zip(column.labels, target.labels, strict=True))
    return len({pair for pair in pairs if all(pair)}) == column.variety


def beside_the_table(columns: list[Column]) -> list[Column]:
    """The columns past an empty one, if they hold a few jottings or a second such table."""
    numbers = columns[0].table.numbers
    edge = next((i for i in range(2, len(numbers)) if numbers[i] > numbers[i - 1] + 1), None)
    if edge is None or numbers[1] > numbers[0] + 1:
        return []
    beside = columns[edge:]
    is_twin = bool(beside[0].name) and beside[0].name == columns[0].name
    is_short = len(beside) > 1 and all(column.gaps[-1] for column in beside)
    return beside if is_twin or is_short else []


def is_id_name(name: str) -> bool:
    """Whether a heading is one that ids or row numbers often have."""
    return any(pattern.fullmatch(plain_name(name)) for pattern in (_ID_NAME, _COUNTER_NAME))


def _is_id(column: Column) -> bool:
    """Ids may repeat, but a `class id` with a few values is a class."""
    return column.name == "id" or 2 * column.variety > column.rows


def _holds_issued_numbers(column: Column) -> bool:
    """A student number is long, and like its neighbours in size. A Reynolds number is not."""
    if column.rows < _FEW_ROWS or not _numbers_the_rows(column):
        return False
    least, most = column.numbers[[0, -1]]
    return bool(least >= _LEAST_ISSUED and most < 10 * least and not _are_round(column.numbers))


def _are_round(numbers: NDArray[np.float64]) -> bool:
    return bool(2 * np.count_nonzero(numbers % 10 == 0) > len(numbers))


def _numbers_the_rows(column: Column) -> bool:
    return column.holds_whole_numbers and column.variety == column.rows


def _why_an_index(column: Column) -> str | None:
    """Once frames are joined or resampled their index repeats, so its heading must tell."""
    names = column.table.names
    if column.index >= _MOST_INDICES or not all(names[_MOST_INDICES:]) or not all(names[-2:]):
        return None
    if not all(map(_PANDAS_INDEX.fullmatch, names[: column.index + 1])):
        return None
    fewest = _MANY_ROWS if column.name == "index" else 3  # or it may be a grade, or a bit
    return INDEX if column.holds_whole_numbers and column.variety >= fewest else None


def _why_words_are_left_out(column: Column) -> str | None:
    if not column.variety:
        return EMPTY
    if not column.holds_words:
        is_code = 10 * column.words.sum() > column.rows >= _MANY_ROWS  # such as ticket numbers
        different = sum(isinstance(label.value, str) for label in column.sizes) if is_code else 0
        return FREE_TEXT if different > _FEW_ROWS and not column.has_units else None
    if _REMARK_NAME.fullmatch(column.name):
        return REMARKS
    words = [label.text for label in column.sizes if isinstance(label.value, str)]
    if all(map(_DATE.fullmatch, words)):
        return "holds dates or times"
    if column.has_units:
        return None
    if column.variety == 1 and column.rows > 1:
        return WORD_AND_GAPS if column.gaps.any() else ONE_WORD
    is_index = column.index == 0 and not column.name and any(column.table.names)
    is_named = is_index or _COUNTER_NAME.fullmatch(column.name)
    all_differ = column.variety == column.rows and (is_named or column.rows >= _FEW_ROWS)
    filled = column.sizes.total()
    if all_differ or (_ROW_NAME.fullmatch(column.name) and 2 * column.variety > filled):
        return NAMES_ROWS
    seldom_recur = filled >= _MANY_ROWS and 2 * column.variety > filled
    return FREE_TEXT if seldom_recur or column.variety > limits.CLASSES else None


def _why_first_is_left_out(first: Column, others: list[Column]) -> str | None:
    if not first.holds_whole_numbers:
        return None
    if not first.name and any(first.table.names):
        return NUMBERS_ROWS if _numbers_the_rows(first) else None  # as pandas writes it
    if not first.name and _holds_serial_numbers(first, others):
        return "is an id"
    if first.rows >= _MANY_ROWS:  # the rows may have been shuffled, or some removed
        dense = first.numbers[-1] - first.numbers[0] < 2 * first.rows
        return COUNTS_ROWS if dense and _numbers_the_rows(first) else None
    if first.counts_from is None or first.rows < _FEW_ROWS - 1:
        return None
    if not first.name or _AUTOMATIC_NAME.fullmatch(first.name):
        return UNSURE
    if (first.name, others[0].name) in _NAMES_OF_INPUTS:
        return None
    if first.rows < _FEW_ROWS and any(other.variety > 2 for other in others):
        return None
    return COUNTS_ROWS if first.counts_from in (0, 1) else UNSURE


def _holds_serial_numbers(first: Column, others: list[Column]) -> bool:
    """Long numbers that seldom repeat. Prices and incomes are as long, but mostly round."""
    numbers = first.numbers
    middle = np.median(numbers)
    if numbers[0] < 0 or middle < _LEAST_SERIAL or 5 * len(numbers) < 4 * first.rows:
        return False
    beside = abs(others[0].numbers).max(initial=0)
    return bool(not _are_round(numbers) and 10 * beside < middle)
