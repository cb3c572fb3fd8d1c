"""Weka's ARFF files: a list of attributes, and then a row for each record."""

import re
from collections.abc import Iterator

from marki import limits
from marki.data.tables.grid import fill_table
from marki.data.tables.layout import FileRow
from marki.data.tables.table import Table
from marki.errors import InputError

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
# Commas and spaces both part the values, and % begins a comment.
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^,\s%]+")


def recognises(lines: list[str]) -> bool:
    """Whether the first line that is no comment declares a relation."""
    first = next((line for _, line in _statements(lines)), "")
    return first.casefold().startswith("@relation")


def read(source: str, lines: list[str]) -> Table:
    """The attributes as named columns. Rows may be dense or sparse."""
    statements = _statements(lines)
    names, defaults = [], []  # a sparse row means the default by leaving an attribute out
    for _, line in statements:
        if line.casefold().startswith("@data"):
            break
        if declared := _ATTRIBUTE.fullmatch(line):
            name, kind = declared.groups()
            choices = _values(kind.strip("{}")) if kind.startswith("{") else []
            names.append(_unquoted(name))
            defaults.append(choices[0] if choices else "0")
    if not names:
        raise InputError(f"{source} has no @attribute lines above its @data.")
    limits.refuse_over(limits.COLUMNS, len(names), f"columns in {source}")
    records = list(statements)  # counted first, as a short sparse row can stand for many cells
    limits.refuse_over(limits.CELLS, len(records) * len(names), f"cells in {source}")
    rows = (_row(source, number, line, defaults) for number, line in records)
    return fill_table(source, names, rows, ",")


def _statements(lines: list[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(map(str.strip, lines), 1):
        if line and not line.startswith("%"):
            yield number, line


def _row(source: str, number: int, line: str, defaults: list[str]) -> FileRow:
    if not line.startswith("{"):
        return number, _values(line)
    cells = defaults.copy()
    pairs = _values(line[1:].rpartition("}")[0])
    places = [int(place) for place in pairs[::2] if re.fullmatch("[0-9]{1,9}", place)]
    if "}" not in line or 2 * len(places) != len(pairs) or max(places, default=0) >= len(cells):
        raise InputError(
            f"{source}, line {number}: a sparse row needs pairs such as {{0 1.5, 3 yes}}, "
            f"each with an attribute's number from 0 to {len(cells) - 1}."
        )
    for place, value in zip(places, pairs[1::2], strict=True):
        cells[place] = value
    return number, cells


def _values(text: str) -> list[str]:
    return [_unquoted(value) for value in _VALUE.findall(text) if not value.startswith("%")]


def _unquoted(value: str) -> str:
    if len(value) > 1 and value[0] in "'\"" and value[-1] == value[0]:
        return re.sub(r"\\(.)", r"\1", value[1:-1])
    return value
