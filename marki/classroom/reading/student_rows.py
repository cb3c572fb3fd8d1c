"""The numbers that a student wrote in each row, by what they stand for."""

import re
from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import repeat
from typing import NamedTuple

from marki.classroom.reading.cells import (
    AnyNumber,
    WrittenNumber,
    is_ditto,
    named_weights,
    read_numbers,
    says_no_change,
)
from marki.classroom.reading.headings import ERRORS, LABELS, Columns
from marki.classroom.reading.submission import Line
from marki.errors import quote
from marki.scenario.rigs import Rig

# None stands for a weight that did not change, or for working that was left out.
WrittenNumbers = list[WrittenNumber | None]

_START = re.compile(r"(?i)start|init")
_EPOCH = re.compile(r"(?i)(?:after |end of )?(?:epoch|pass) ?(\d{1,6})\W*")
_LABEL = re.compile(r"[^\d]{0,12}(\d{1,6})\W*")
_SIGNS = {"low": -1, "undecided": 0, "high": 1}


class StudentRow(NamedTuple):
    """One row of a student's table."""

    place: str  # where it stands in the file, such as "line 4"
    numbers: dict[str, WrittenNumbers]  # by field, bias first; and by name for an unknown column
    epoch: int | None = None  # this and the next, as the student numbered them
    record: int | None = None
    labelled_start: bool = False  # in words, as `start`
    is_repeated: bool = False  # it shows working, and is the same as a row beside it
    apart: Collection[str] = ()  # fields that are not to be judged with the rest

    def written(self, *fields: str) -> list[WrittenNumber]:
        """All that is written for these fields."""
        return [cell for field in fields for cell in self.numbers.get(field, ()) if cell]

    @property
    def shows_working(self) -> bool:
        """Whether it has a target, a sum or an output, as a row for the start would not."""
        return any(self.written("t", "sum", "o", "output"))

    @property
    def shows_step(self) -> bool:
        """Whether it names a record or shows any working, and so is more than a row of weights."""
        return bool(self.shows_working or self.written("x") or self.record)

    @property
    def weights(self) -> WrittenNumbers:
        """Those after its step, or those before it in a table that gives no others."""
        return self.numbers.get("w") or self.numbers.get("before", [])


def column_name(heading: str) -> str:
    """What a column that stands for no field is called, in a row's numbers and in feedback."""
    return f"the column {quote(heading)}"


def read_rows(
    lines: list[Line], headings: list[str], columns: Columns, rig: Rig
) -> list[StudentRow]:
    """Every row but those left unused, which hold no more than the question gives."""
    by_field: dict[str, Columns] = {}
    for at, meaning in columns.items():
        by_field.setdefault(meaning.field, {})[at] = meaning
    to_work = [at for at, meaning in columns.items() if meaning.field not in ("x", "t", *LABELS)]
    rows: list[StudentRow] = []
    for number, [*cells], column in lines:
        is_worked = any(cells[at] for at in to_work)
        if all(map(says_no_change, cells)):
            is_worked = bool(rows)  # else it is a rule under the headings
        if not is_worked and by_field.keys() & {"sum", "output", "Δw"}:
            continue
        numbers: dict[str, WrittenNumbers] = {}
        vector = None  # the place of one that takes in the cells after it that have no heading
        for at, heading in enumerate(headings):
            if at in columns:
                vector = at if columns[at].is_vector else None
            elif heading:
                vector = None
                numbers[column_name(heading)] = [*read_numbers(cells[at], 1)]
            elif vector is not None and len(read_numbers(cells[at], 1)) == 1:
                cells[vector] += f"; {cells[at]}"
        labels = {}
        for field, own in by_field.items():
            if field not in LABELS:
                numbers[field] = _field(cells, field, own, rig)
            elif label := _LABEL.fullmatch(cells[min(own)]):
                labels[field] = int(label[1])
        caption = _EPOCH.fullmatch(cells[0])
        row = StudentRow(
            f"column {column}" if column else f"line {number}",
            numbers,
            int(caption[1]) if caption else labels.get("epoch", labels.get("iteration")),
            labels.get("record"),
            labelled_start=any(map(_START.match, cells[:3])),
        )
        if rows and row.written("x", "sum") and numbers == rows[-1].numbers:
            rows[-1], row = rows[-1]._replace(is_repeated=True), row._replace(is_repeated=True)
        rows.append(row)
    return rows


def _field(cells: list[str], field: str, columns: Columns, rig: Rig) -> WrittenNumbers:
    """One field's numbers, gathered from its columns and put in the order of the knobs.

    Weights with a bias too few or too many are a mistake to mark. Any other count cannot be read.
    """
    named = tuple(position for column in columns.values() for position in column.positions)
    filled = [at for at in columns if cells[at]]
    least = rig.columns if field == "x" else len(named)  # x may lack its bias input
    if named and len(filled) == 1 and len(read_numbers(cells[filled[0]], 1)) >= max(least, 2):
        columns = {at: columns[at]._replace(positions=named) for at in filled}
    found: list[tuple[tuple[int, int], WrittenNumber | None]] = []
    for at, column in columns.items():
        size = len(column.positions) or rig.response_units
        if column.is_vector:
            size = (rig.x_width if field == "x" else rig.knobs) - len(columns) + 1
        numbers = _cell(cells[at], field, size, rig)
        positions = column.positions if len(column.positions) == len(numbers) else repeat((0, 0))
        found += zip(positions, numbers, strict=False)
    if field in ("before", "w") and len(found) not in (rig.knobs, rig.columns, rig.columns + 1):
        return [WrittenNumber(", ".join(cells[at] for at in filled))] * rig.knobs
    return [number for _, number in sorted(found, key=lambda pair: pair[0])]


def _cell(text: str, field: str, size: int, rig: Rig) -> Sequence[WrittenNumber | None]:
    """The numbers in one cell. A mark for "no change" stands for `size` of them."""
    if field == "Δw" and not is_ditto(text) and (text == "0" or says_no_change(text)):
        return [WrittenNumber(text, Fraction(0))] * size
    if says_no_change(text):
        return [None] * size
    if text.casefold() in _SIGNS:
        return [WrittenNumber(text, rig.scenario.unit.level(_SIGNS[text.casefold()]))]
    if size > 1 and len(named := named_weights(text)) == size:
        return named
    numbers = read_numbers(text, size)
    if field == "x" and len(numbers) > size:
        numbers = read_numbers(text, size - 1)  # without the bias input
    if numbers and (len(numbers) <= size or (field in ("before", "w") and size > 1)):
        return numbers
    is_word = field in ("x", "t", "output", *ERRORS) and not numbers and text[0].isalpha()
    return [AnyNumber(text) if is_word else WrittenNumber(text)] * size
