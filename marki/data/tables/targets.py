"""Which of a table's columns hold the classes, going by their names and then by their values."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from marki import limits
from marki.data.classes import MOST_GRADES
from marki.data.tables.columns import Column

_SURE_NAME = re.compile(
    r"(class )?labels?|targets?|target class|desired( output)?|survived|churn|标签"
)
_LIKELY_NAME = re.compile(
    r"(class|label|category)( id| name)?|classes|kind|species|outcome|diagnosis|output|result"
    r"|klasse|classe|clase|класс|类别"
)
_NUMBERED_NAME = re.compile(r"(t|y|target|label|out|output|class) ?\d+")
_MOST_USUAL_CLASSES = 30
_MANY_ROWS = 10  # with this many, columns are not one-hot by chance


class Choice(NamedTuple):
    """The target columns, and others that could be. With no `targets`, the user must choose."""

    targets: Sequence[Column]
    others: Sequence[Sequence[Column]] = ()


def choose_targets(columns: Sequence[Column]) -> Choice:
    """The targets among `columns`, which are in the table's order. None is ever constant."""
    if not columns:
        return Choice([])
    return _by_name(columns) or _several_at_the_end(columns) or _by_values(columns)


def is_named_as_target(column: Column) -> bool:
    """Whether its heading is a word such as `label` or `class`."""
    return bool(_SURE_NAME.fullmatch(column.name) or _LIKELY_NAME.fullmatch(column.name))


def could_be_classes(column: Column) -> bool:
    """Whether a run could take it as the target: two values, words, or whole numbers."""
    if not 2 <= column.variety <= limits.CLASSES:
        return False
    return column.variety == 2 or bool((column.numbers % 1 == 0).all())


def has_few_values(column: Column) -> bool:
    """Whether its values are few enough to be grades, and not amounts."""
    return column.variety <= MOST_GRADES


def _by_name(columns: Sequence[Column]) -> Choice | None:
    last = columns[-1]
    sure = [column for column in columns if _SURE_NAME.fullmatch(column.name)]
    named = sure or [column for column in columns if _LIKELY_NAME.fullmatch(column.name)]
    if not named and _is_y_or_t(columns[0], columns):
        named = [columns[0]]
    if not named:
        return None
    if last in named:
        named = [last]
    if len(named) > 1 or not could_be_classes(named[0]):
        return _ask([*named, last])
    if sure or named == [last] or not _looks_like_classes(last) or _like_its_neighbour(columns):
        return Choice(named)
    if named[0].holds_words and not last.holds_words and last.numbers.size:
        return Choice(named, [[last]])
    return _ask([*named, last])  # as with `class`, `age` and `survived`


def _is_y_or_t(first: Column, columns: Sequence[Column]) -> bool:
    """As in `y, x1, x2`. Beside other names, y may be a height and t a time."""
    rest_are_x = all(re.fullmatch(r"x ?\d+", column.name) for column in columns[1:])
    return first.name in ("y", "t") and rest_are_x


def _several_at_the_end(columns: Sequence[Column]) -> Choice | None:
    """Columns called `t1`, `t2` and so on, or columns of which just one is high in each row."""
    from_last = list(takewhile(lambda column: column.variety == 2, reversed(columns)))
    named = list(takewhile(lambda column: _NUMBERED_NAME.fullmatch(column.name), from_last))
    if 1 < len(named) < len(columns):
        return Choice(named[::-1])

    one_hot = _one_hot(from_last[: limits.CLASSES])
    if not one_hot or len(one_hot) == len(columns):
        return None
    last = columns[-1]
    stands_apart = not columns[-len(one_hot) - 1].is_like(last)
    if len(one_hot) > 2 and (stands_apart or last.rows >= _MANY_ROWS):
        return Choice(one_hot)
    if len(one_hot) == 2 and not stands_apart and last.rows < _MANY_ROWS:
        return None  # a truth table whose target is "not" its last input
    return Choice([], [one_hot, [last]])


def _one_hot(from_last: list[Column]) -> list[Column]:
    """The fewest last columns that have one high in every labelled row, in the table's order."""
    if len(from_last) < 2:
        return []
    waiting = {row for row, label in enumerate(from_last[0].labels) if label in from_last[0].sizes}
    for size, column in enumerate(from_last, 1):
        if column.words.any() or not column.is_like(from_last[0]):
            break
        high = max(column.sizes, key=lambda label: label.value)
        rows = {row for row, label in enumerate(column.labels) if label == high}
        if not rows <= waiting:
            break
        waiting -= rows
        if not waiting:
            return from_last[:size][::-1]
    return []


def _by_values(columns: Sequence[Column]) -> Choice:
    first, last = columns[0], columns[-1]
    if len(columns) > 2 and _is_mostly_blank(last) and _looks_like_classes(columns[-2]):
        return _ask([columns[-2], last])  # as a survey ends with a question that few answer
    if _looks_like_classes(last):
        if first is last or not _is_other_end(first, columns[1]):
            return Choice([last])
        if len(columns) > 4 and all(column.is_like(last) for column in columns[1:]):
            return _ask([first, last])  # a label and then pixels, it may be
        if first.numbers.size and not last.numbers.size:
            return Choice([last])
        return Choice([last], [[first]])

    clear = [column for column in columns if _looks_like_classes(column) and _is_even(column)]
    if _may_be_classes(last):
        rivals = clear if len(clear) == 1 else []
        if len(clear) > 1 and clear[0] is first and not first.is_like(clear[1]):
            rivals = [first]
        return _ask([*rivals, last]) if rivals else Choice([last])
    worded = [column for column in clear if not column.numbers.size]
    if len(worded) == 1:
        return Choice(worded)
    if len(clear) == 1 and (last.variety > 1 or (clear == [first] and len(columns) > 3)):
        return Choice(clear)
    # A constant last column may be the target of a table that has only one class.
    return _ask([*clear, last])


def _is_mostly_blank(column: Column) -> bool:
    """Words in under half of many rows."""
    if column.rows < _MANY_ROWS or not column.has_words_or_gaps:
        return False
    return column.holds_words and bool(2 * column.gaps.sum() > column.rows)


def _is_other_end(first: Column, second: Column) -> bool:
    """The first column looks like classes too, and not like one more input."""
    return _looks_like_classes(first) and not first.is_like(second)


def _ask(candidates: Sequence[Column]) -> Choice:
    usable = [c for c in dict.fromkeys(candidates) if could_be_classes(c) or c.variety == 1]
    return Choice([], [[column] for column in usable])


def _looks_like_classes(column: Column) -> bool:
    """Two values, words that recur, or a few numbers that recur and count up from 0 or 1."""
    if not could_be_classes(column):
        return False
    numbers, recurs = column.numbers.tolist(), column.variety < column.sizes.total()
    if column.variety == 2:
        return numbers in ([], [0, 1], [-1, 1], [1, 2]) or _is_even(column)
    if not numbers or column.holds_words:
        return recurs
    counts_up = numbers[0] in (-1, 0, 1) and _are_consecutive(column)
    return recurs and counts_up and len(numbers) <= _MOST_USUAL_CLASSES and _is_even(column)


def _may_be_classes(column: Column) -> bool:
    """Such as 10, 20 and 30, or one row for each letter or digit."""
    if not could_be_classes(column):
        return False
    if column.variety == 2 or column.holds_words:
        return True
    if _are_consecutive(column) and column.numbers[0] in (0, 1):
        return True
    return has_few_values(column) and 2 * column.variety <= column.sizes.total()


def _are_consecutive(column: Column) -> bool:
    numbers = column.numbers.tolist()
    return bool(numbers) and numbers[-1] - numbers[0] == len(numbers) - 1


def _is_even(column: Column) -> bool:
    """No value fills nine rows in ten, as 0 does in a pixel at a picture's edge."""
    return 10 * max(column.sizes.values()) < 9 * column.sizes.total()


def _like_its_neighbour(columns: Sequence[Column]) -> bool:
    """The last column holds the same numbers as the input before it."""
    return len(columns) > 2 and columns[-1].numbers.size > 0 and columns[-1].is_like(columns[-2])
