"""The rule that finds a table's target, and the question that it asks where it cannot."""

from itertools import takewhile
from typing import Any

import numpy as np

from marki import limits
from marki.data.classes import MOST_GRADES
from marki.data.labels import in_order
from marki.data.tables import headings
from marki.data.tables.column_names import choice_of, listed
from marki.data.tables.table import Column
from marki.errors import Choice, InputError, cut_short, first_of, quote

_FEWEST_PIXELS = 4


def find_targets(columns: list[Column]) -> list[Column]:
    """The targets among `columns`, which are in the table's order.

    Raises `InputError`, with every candidate among its choices, where that is not certain.
    """
    *others, last = columns
    if named := _named(columns):
        if len(named) == 1 and _could_be_classes(named[0]) and not _is_outranked(named[0], last):
            return named
        raise _which(columns, also=named)
    if several := _several_at_the_end(columns):
        return several
    if (last.variety == 2 or _is_candidate(last)) and not _has_rival(columns):
        return [last]
    possible = [*filter(_is_candidate, others), *filter(_may_be_meant, [last])]
    if len(possible) == 1 and (_is_candidate(possible[0]) or 1 < last.variety <= MOST_GRADES):
        return possible
    raise _which(columns, also=[])


def _named(columns: list[Column]) -> list[Column]:
    """Those with a target's name, or else the one that is not called x1, x2 and so on."""
    for rank in headings.TARGET_RANKS:
        if named := [column for column in columns if rank.fullmatch(column.name)]:
            return named
    others = [column for column in columns if not headings.INPUT.fullmatch(column.name)]
    return others if len(others) == 1 < len(columns) and others[0].name in ("y", "t", "d") else []


def _is_outranked(named: Column, last: Column) -> bool:
    """As with a pupil's or a passenger's `class`, in a table that ends in yes and no."""
    is_sure = named is last or headings.TARGET_RANKS[0].fullmatch(named.name)
    both_words = named.holds_words and last.holds_words  # as with a species, and then a sex
    return not (is_sure or both_words) and named.variety > 2 and _is_pair(last)


def _is_candidate(column: Column) -> bool:
    """Whether it holds a bit, or words that recur, or a few whole numbers that mostly recur."""
    if not _could_be_classes(column) or column.has_fractions:
        return False
    if column.holds_words:
        return column.variety == 2 or not column.all_differ
    if column.variety == 2 and abs(column.numbers).max(initial=0) <= 2:
        return True
    return (
        column.variety <= MOST_GRADES
        and 2 * sum(map(column.recurs, column.values)) > column.variety
    )


def _could_be_classes(column: Column) -> bool:
    """Whether a run could take its values as classes."""
    return column.variety == 2 or (
        2 < column.variety <= limits.CLASSES and not column.has_fractions
    )


def _may_be_meant(end: Column) -> bool:
    """Whether the first or last column may be the target, even if it is no candidate.

    It may have many classes, or one for each row, or it may be ticked or still blank.
    """
    if not _could_be_classes(end):
        return end.variety <= 1 and bool(end.gaps.any())
    counts_up = np.array_equal(end.numbers, np.arange(end.variety) + (0 not in end.numbers))
    if end.holds_words or end.variety == 2 or counts_up or _is_candidate(end):
        return True
    return end.index > 0 and end.filled_rows >= 2 * end.variety


def _has_rival(columns: list[Column]) -> bool:
    """Whether another column has as good a claim as the last, which is a candidate."""
    *others, last = columns
    if len(others) < 2:
        return False
    if last.variety > 2 and any(map(_is_pair, others)):
        return True
    # Few people fill in the words at the end of a survey.
    is_blank = last.holds_words and last.filled_rows < last.table.different_rows(last.gaps)
    if is_blank and any(map(_is_candidate, others)):
        return True
    first, *between = others
    if not _may_be_meant(first) or any(column.is_like(first) for column in between):
        return False
    is_pixel = len(between) + 1 >= _FEWEST_PIXELS and all(
        column.variety <= last.variety and column.values <= last.values for column in between
    )
    is_grade = last.variety > 2 and not last.holds_words and _is_candidate(first)
    return is_pixel or is_grade or first.is_like(last)


def _is_pair(column: Column) -> bool:
    return column.variety == 2 and _is_candidate(column)


def _several_at_the_end(columns: list[Column]) -> list[Column]:
    """Columns called `t1`, `t2` and so on, or columns of which just one is high in each row."""
    pairs = list(takewhile(lambda column: column.variety == 2, columns[:0:-1][: limits.CLASSES]))
    named = list(takewhile(lambda column: headings.ONE_OF_TARGETS.fullmatch(column.name), pairs))
    if len(named) > 1:
        return named[::-1]
    one_hot = _one_hot(pairs)
    if not one_hot or not any(map(_is_pair, columns[: -len(one_hot)])):
        return one_hot
    if len(columns) == 3 and columns[0].is_like(columns[-1]):
        return []  # a truth table whose target is "not" its last input
    raise _which(columns, [], choice_of(listed(one_hot), target=one_hot))


def _one_hot(from_last: list[Column]) -> list[Column]:
    """The fewest last columns that have one high in every labelled row, in the table's order."""
    highs: Any = 0
    for size, column in enumerate(from_last, 1):
        if column.words or not column.is_like(from_last[0]):
            break
        highs += column.rows_of(in_order(column.values)[1])
        if np.all((highs == 1) | from_last[0].gaps):
            return from_last[:size][::-1]
    return []


def _which(columns: list[Column], also: list[Column], *first: Choice) -> InputError:
    """The question that offers every candidate, after the `first` choices, and those `also`."""
    table, last = columns[0].table, columns[-1]
    for column in also:
        if column.gaps.all():
            return InputError(
                f"{table.source}: {column.title} is empty. Give each record a target."
            )
    ends = list(filter(_may_be_meant, (columns[0], last)))
    offered = [c for c in columns if c in also or c in ends or _is_candidate(c)]
    message = f"{table.source}: which column is the target?"
    has_classes = also or last in ends or any(map(_is_candidate, offered))
    if not has_classes:
        message = (
            f"{table.source} has no column of classes: its values look like measurements. "
            "Give each record a target, such as -1 or 1, or one of a few words."
        )
    elif last in ends and last.variety == 1:
        (tick,) = last.values
        message += (
            f" The last, {last.title}, holds only {quote(tick.text)} and gaps. "
            "A gap is no class, so write the other class in each gap that is meant as one."
        )
    if last not in offered and (not has_classes or last.variety == 1):
        offered.append(last)
    return InputError(message, [*first, *filter(None, map(_offer, offered))])


def _offer(column: Column) -> Choice | None:
    """The choice of one column as the target, with whatever else that needs, if it can be one."""
    name, target = listed([column]), choice_of("", target=[column])
    if column.variety > 1 and not _could_be_classes(column):
        return Choice(f"{name}, fitted as amounts", target | {"rule": "delta"})
    values = [label.text for label in in_order(column.values)]
    if len(values) < 2 and column.gaps.any():
        gap = column.labels[int(column.gaps.argmax())]  # NA can be a class beside EU
        if not (gap and values):
            return None
        target["records.classes"] = values = sorted([*values, gap.text])
    shown = first_of([cut_short(value, 20) for value in values], 4)
    return Choice(f"{name} ({shown})", target)
