"""A problem written out again, with its records in place of the files that they came from."""

import re
from collections.abc import Mapping
from decimal import MAX_PREC, Context, Decimal
from fractions import Fraction
from pathlib import PurePath
from typing import Any

import numpy as np

from marki.data.labels import Label
from marki.data.pictures.lighting import AS_TYPED, lighting_of
from marki.data.rows import Rows
from marki.exact.numerals import decimal, plain
from marki.exact.scaled import ROOM
from marki.limits import DIGITS
from marki.scenario.notes import notes_on
from marki.scenario.problem import Problem

_NUMBER_A_LINE = re.compile(r'\[\n((?: +"?[-\d./E+]+"?,\n)+) *\]')
_EXACTLY = Context(prec=MAX_PREC)


def self_contained(problem: Problem) -> dict[str, Any]:
    """The tables of a scenario file that needs no other file, and resolves to the same problem."""
    title = problem.scenario.own_title
    written: dict[str, Any] = ({"title": title} if title else {}) | problem.scenario.written
    for table in ("expect", "test", "prepare"):
        written.pop(table, None)
    if problem.scenario.prepared:
        written["prepare"] = dict(problem.scenario.written["prepare"])
    lighting = lighting_of(problem.records.rows)
    if lighting != AS_TYPED or (problem.scenario.prepared and problem.scenario.records.images):
        prepare = written.setdefault("prepare", {"when": "never"})
        prepare |= {"lighting": lighting.method, "card": lighting.finds_card}
    if problem.ranges:
        written["prepare"]["ranges"] = np.column_stack([problem.ranges.least, problem.ranges.most])
        if saturating := problem.ranges.saturating:
            written["prepare"]["saturate"] = [place + 1 for place in saturating]
    written["records"] = records_table(problem.records.rows)
    if problem.unlabelled is not None:
        _add_unlabelled(written["records"], problem.unlabelled.rows, problem)
    if len(problem.classes.labels) == 1:
        written["records"]["classes"] = [_label(label) for label in problem.classes.labels[0]]
    if problem.test is not None:
        written["test"] = records_table(problem.test.rows)
    return {name: storable(value) for name, value in written.items()}


def records_table(rows: Rows) -> dict[str, Any]:
    """The rows as a `[records]` table that holds them itself: typed inputs, or text art."""
    table: dict[str, Any]
    if rows.shape:
        from marki.data.pictures.text_art import write_art

        cards = rows.values.counts.reshape(-1, *rows.shape) > 0
        table = {"patterns": [write_art(card) for card in cards]}
    else:
        table = {"names": list(rows.column_names)} if rows.column_names else {}
        table |= notes_on(rows)
        whole = rows.values.continuous or (rows.values.per == 1 and rows.values.largest < ROOM)
        table["inputs"] = (
            rows.values.counts.tolist()
            if whole
            else [rows.values[row].numbers() for row in range(len(rows))]
        )
    if rows.labels:
        targets = [[_label(label) for label in row] for row in zip(*rows.labels, strict=True)]
        table["targets"] = targets if len(rows.labels) > 1 else [row[0] for row in targets]
    return table


def _add_unlabelled(table: dict[str, Any], rows: Rows, problem: Problem) -> None:
    """Each goes back into its own row, so that the records keep their numbers."""
    key, columns = "patterns" if rows.shape else "inputs", len(problem.classes.labels)
    no_label = ["?"] * columns if columns > 1 else "?"
    for name, waiting in ((key, records_table(rows)[key]), ("targets", [no_label] * len(rows))):
        column = dict(zip(problem.record_numbers, table[name], strict=True))
        column |= dict(zip(problem.unlabelled_rows, waiting, strict=True))
        table[name] = [column[row] for row in sorted(column)]


def storable(value: Any) -> Any:
    """The value as plain lists, tables, numbers and text, with no digit lost."""
    if type(value) in (int, str, bool):
        return value
    if isinstance(value, Mapping):
        return {key: storable(item) for key, item in value.items()}
    if isinstance(value, list) and set(map(type, value)) in ({int}, {float}):
        return value
    if isinstance(value, list | tuple | range | np.ndarray):
        return [storable(item) for item in value]
    if isinstance(value, Fraction):
        if value.denominator == 1 and abs(value) < ROOM:
            return int(value)
        digits = _EXACTLY.normalize(Decimal(decimal(value) or "nan"))
        return (
            digits if digits.is_finite() and len(digits.as_tuple().digits) <= DIGITS else str(value)
        )
    if isinstance(value, float | np.floating):
        return Decimal(str(value))
    if isinstance(value, PurePath):
        return str(value)
    return value.item() if isinstance(value, np.generic) else value


def to_toml(tables: Mapping[str, Any]) -> str:
    """The text of a scenario file, with each list of numbers on one line."""
    import tomli_w

    text = tomli_w.dumps(tables, multiline_strings=True, indent=2)
    return _NUMBER_A_LINE.sub(lambda found: f"[{' '.join(found[1].split())[:-1]}]", text)


def _label(label: Label | None) -> Fraction | str:
    if label is None:
        return "?"
    return (
        label.value
        if isinstance(label.value, Fraction) and label.text == plain(label.value)
        else label.text
    )
