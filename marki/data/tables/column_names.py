"""Columns as users name them, and as marki names them back."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from marki.data.labels import folded
from marki.data.tables.table import Column, Table
from marki.errors import Choice, InputError, quote, suggest

_RANGE = re.compile(r"([0-9]{1,9})(?: ?- ?([0-9]{1,9}))?")
_MOST_NAMED = 4  # in a setting, past which numbers and ranges are shorter
_MOST_LISTED = 8


def find_columns(table: Table, wanted: Iterable[str | int]) -> list[Column]:
    """The columns that a user gave by name, by number or as a range such as `3-10`.

    Raises `InputError` for one that is not there, or for a name that two columns share.
    """
    found = []
    for name in wanted:
        named = places_called(table.names, name)
        if len(named) > 1:
            raise InputError(f"{table.source} has two columns called {quote(name)}. Give a number.")
        found += [table.columns[named[0]]] if named else _numbered(table, str(name).strip())
    return found


def places_called(names: Sequence[str], wanted: str | int) -> list[int]:
    """Where just this name stands, or failing that the same in another case. A number is none."""
    exact = [place for place, name in enumerate(names) if name == wanted]
    if exact or isinstance(wanted, int):
        return exact
    return [place for place, name in enumerate(names) if folded(name) == folded(wanted)]


def choice_of(label: str, **roles: Sequence[Column]) -> Choice:
    """The choice that gives these columns as the `target`, or as the `columns` of inputs."""
    return Choice(label, {key: _as_setting(found) for key, found in roles.items() if found})


def listed(columns: Sequence[Column]) -> str:
    """For a sentence: by name, or by number where they have none."""
    if any(column.heading for column in columns):
        return shortened([column.heading or column.title for column in columns])
    numbers = shortened(spans([column.number for column in columns], " to "))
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


def _as_setting(columns: Sequence[Column]) -> object:
    """A value that `find_columns` turns back into these columns, even from a command line."""
    every = columns[0].table.names
    names, numbers = [column.heading for column in columns], [column.number for column in columns]
    if len(names) <= _MOST_NAMED and all(
        re.fullmatch(r"\w[\w .-]*", name) and every.count(name) == 1 for name in names
    ):
        return names if len(names) > 1 else names[0]
    if any(map(_RANGE.fullmatch, every)):  # only in a list is a number never a name
        return numbers
    return spans(numbers, "-") if len(numbers) > 1 else numbers[0]


def _numbered(table: Table, text: str) -> list[Column]:
    span, most = _RANGE.fullmatch(text), table.columns[-1].number
    first, last = (int(span[1]), int(span[2] or span[1])) if span else (0, 0)
    found = [column for column in table.columns if first <= column.number <= last]
    if found and first >= 1 and last <= most:
        return found
    names = [folded(name) for name in table.names if name]
    hint = suggest(text, names) if names else f"Give {table.columns[0].number} to {most}."
    raise InputError(f"{table.source} has no column {quote(text)}. {hint}")
