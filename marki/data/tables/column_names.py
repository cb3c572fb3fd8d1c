"""Columns as users name them, and as marki names them back."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from marki.data.labels import folded
from marki.data.tables.grid import Table
from marki.errors import Choice, InputError, quote, suggest

_RANGE = re.compile(r"([0-9]{1,9})(?: ?- ?([0-9]{1,9}))?")
_MOST_NAMED = 4  # in a setting, past which numbers and ranges are shorter
_MOST_LISTED = 8


def find_columns(table: Table, wanted: Iterable[str | int]) -> list[int]:
    """The indices of columns that a user gave by name, by number or as a range such as `3-10`.

    Raises `InputError` for one that is not there, or for a name that two columns share.
    """
    found: list[int] = []
    for name in wanted:
        named = columns_called(table.names, name) if isinstance(name, str) else []
        if len(named) > 1:
            raise InputError(f"{table.source} has two columns called {quote(name)}. Give a number.")
        found += named or _numbered(table, str(name).strip())
    return found


def columns_called(names: Sequence[str], wanted: str) -> list[int]:
    """The columns with just this name, or failing that with this name in another case."""
    exact = [index for index, name in enumerate(names) if name == wanted]
    return exact or [index for index, name in enumerate(names) if folded(name) == folded(wanted)]


def choice_of(label: str, table: Table, **roles: Sequence[int]) -> Choice:
    """The choice that gives these columns as the `target`, or as the `columns` of inputs."""
    return Choice(label, {key: _as_setting(table, found) for key, found in roles.items() if found})


def listed(table: Table, columns: Sequence[int]) -> str:
    """For a sentence: by name, or by number where they have none."""
    if any(table.names[column] for column in columns):
        return shortened([table.names[column] or table.title(column) for column in columns])
    numbers = shortened(spans([table.numbers[column] for column in columns], " to "))
    return f"column {numbers}" if len(columns) == 1 else f"columns {numbers}"


def shortened(items: Sequence[str]) -> str:
    """With commas between, and without the middle of a long list."""
    if len(items) <= _MOST_LISTED:
        return ", ".join(items)
    return f"{', '.join(items[:3])}, …, {items[-1]} ({len(items):,} in all)"


def spans(numbers: Sequence[int], dash: str) -> list[str]:
    """1, 3, 4, 5 as `1` and `3-5`, with the given `dash`."""
    parts: list[str] = []
    for _, pairs in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        parts += [f"{run[0]}{dash}{run[-1]}"] if len(run) > 2 else map(str, run)
    return parts


def _as_setting(table: Table, indices: Sequence[int]) -> str | int | list[str] | list[int]:
    """A value that `find_columns` turns back into these columns, even from a command line."""
    names = [table.names[index] for index in indices]
    numbers = [table.numbers[index] for index in indices]
    if len(names) <= _MOST_NAMED and all(
        re.fullmatch(r"\w[\w .-]*", name) and table.names.count(name) == 1 for name in names
    ):
        return names if len(names) > 1 else names[0]
    if any(map(_RANGE.fullmatch, table.names)):  # only in a list is a number never a name
        return numbers
    return spans(numbers, "-") if len(numbers) > 1 else numbers[0]


def _numbered(table: Table, text: str) -> list[int]:
    span = _RANGE.fullmatch(text)
    first, last = (int(span[1]), int(span[2] or span[1])) if span else (0, 0)
    found = [index for index, number in enumerate(table.numbers) if first <= number <= last]
    if found and first >= 1 and last <= table.numbers[-1]:
        return found
    hint = f"Give {table.numbers[0]} to {table.numbers[-1]}."
    if any(table.names):
        hint = suggest(text, [folded(name) for name in table.names if name])
    raise InputError(f"{table.source} has no column {quote(text)}. {hint}")
