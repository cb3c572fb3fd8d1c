"""The numbers that a student wrote in each row, by what they stand for."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from operator import itemgetter

from marki.classroom.reading.cells import (
    AnyNumber,
    WrittenNumber,
    is_ditto,
    named_weights,
    read_numbers,
    says_no_change,
    unreadable,
    why_unreadable,
)
from marki.classroom.reading.find_table import StudentTable
from marki.classroom.reading.headings import ERRORS, LABELS, VECTOR_FIELDS, Columns
from marki.errors import quote
from marki.exact.numerals import count
from marki.scenario.rigs import Rig

# None stands for a weight that did not change, or for working that was left out.
WrittenNumbers = list[WrittenNumber | None]

_START = re.compile(r"start|init", re.IGNORECASE)
_EPOCH = re.compile(r"(?:after |end of )?(?:epoch|pass) ?(\d{1,6})\W*", re.IGNORECASE)
_LABEL = re.compile(r"[^\d]{0,12}(\d{1,6})\W*")
_SIGNS = {"low": -1, "undecided": 0, "high": 1}


@dataclass(frozen=True, eq=False)
class StudentRow:
    """One row of a student's table."""

    place: str  # where it stands in the file, such as "line 4"
    numbers: dict[str, WrittenNumbers]  # by field, bias first; and by name for an unknown column
    epoch: int | None = None  # this and the next, as the student numbered them
    record: int | None = None
    labelled_start: bool = False  # in words
    is_numbered_zero: bool = False  # as an epoch or a step
    is_repeated: bool = False  # it shows working, and is the same as a row beside it
    apart: Collection[str] = ()  # fields that are not to be judged with the rest

    def shows(self, *fields: str) -> bool:
        """Whether anything is written for any of these fields."""
        return any(any(self.numbers.get(field, ())) for field in fields)

    def has_residue(self, *fields: str) -> bool:
        """Whether a number in any of these fields shows that it was worked out in floats."""
        return any(cell.has_residue for f in fields for cell in self.numbers.get(f, ()) if cell)

    @cached_property
    def shows_working(self) -> bool:
        """Whether it has a target, a sum or an output, as a row for the start would not."""
        return self.shows("t", "sum", "o", "output")

    @property
    def shows_step(self) -> bool:
        """Whether it names a record or shows any working, and so is more than a row of weights."""
        return self.shows_working or self.shows("x") or bool(self.record)

    @property
    def weights(self) -> WrittenNumbers:
        """Those after its step, or those before it in a table that gives no others."""
        return self.numbers.get("w") or self.numbers.get("before", [])


class RowReader:
    """Reads a table's rows under one meaning of its columns, and notes what it could not read."""

    def __init__(self, table: StudentTable, columns: Columns, rig: Rig) -> None:
        self._table, self.columns, self._rig = table, columns, rig
        self._by_field: dict[str, Columns] = {}
        for place, meaning in columns.items():
            self._by_field.setdefault(meaning.field, {})[place] = meaning
        self.order_is_open = False  # some vector's heading does not say where its bias is
        self.faults: dict[str, str] = {}  # by place: why that row's weights cannot be read
        self.rows = self.read(bias_last=False)

    def read(self, *, bias_last: bool) -> list[StudentRow]:
        """Every row but those left unused, which hold no more than the question gives."""
        expects_working = self._by_field.keys() & {"sum", "output", "Δw"}
        given = ("x", "t", *LABELS)
        to_work = {place for place, column in self.columns.items() if column.field not in given}
        rows: list[StudentRow] = []
        for number, cells, column in self._table.rows:
            is_worked = any(cell and place in to_work for place, cell in enumerate(cells))
            if all(map(says_no_change, cells)):
                is_worked = bool(rows)  # else it is a rule under the headings
            if is_worked or not expects_working:
                place = f"column {column}" if column else f"line {number}"
                rows.append(row := self._row(place, cells, bias_last=bias_last))
                if rows[1:] and row.shows("x", "sum") and row.numbers == rows[-2].numbers:
                    rows[-2:] = [replace(each, is_repeated=True) for each in rows[-2:]]
        return rows

    def _row(self, place: str, cells: list[str], *, bias_last: bool) -> StudentRow:
        headings = self._table.headings
        if len(cells) <= max(self.columns) and not says_no_change(cells[-1]):
            self.faults[place] = (
                f"this row has {count(len(cells), 'cell')}, but the table has "
                f"{count(len(headings), 'column')}. If it is a note, start it with #."
            )
        cells = cells + [""] * (len(headings) - len(cells))
        numbers: dict[str, WrittenNumbers] = {}
        vector = None  # the place of one that takes in the cells after it that have no heading
        for at, (heading, cell) in enumerate(zip(headings, cells, strict=True)):
            if at in self.columns:
                vector = at if self.columns[at].is_vector else None
            elif heading:
                vector, numbers[f"the column {quote(heading)}"] = None, list(read_numbers(cell, 1))
            elif vector is not None and len(read_numbers(cell, 1)) == 1:
                cells[vector] += f"; {cell}"
        labels: dict[str, int] = {}
        for field, columns in self._by_field.items():
            if field not in LABELS:
                numbers[field] = self._field(cells, field, bias_last=bias_last)
            elif label := _LABEL.fullmatch(cells[min(columns)]):
                labels[field] = int(label[1])
            if field in ("before", "w"):
                numbers[field] = self._checked_weights(place, numbers[field])
        if caption := _EPOCH.fullmatch(cells[0]):
            labels["epoch"] = int(caption[1])
        return StudentRow(
            place,
            numbers,
            epoch=labels.get("epoch", labels.get("iteration")),
            record=labels.pop("record", None),
            labelled_start=any(map(_START.match, cells[:3])),
            is_numbered_zero=0 in labels.values(),
        )

    def _field(self, cells: list[str], field: str, *, bias_last: bool) -> WrittenNumbers:
        """One field's numbers, gathered from its columns and put in the order of the knobs."""
        rig, columns = self._rig, self._by_field[field]
        named = tuple(position for column in columns.values() for position in column.positions)
        filled = [place for place in columns if cells[place]]
        least = rig.columns if field == "x" else len(named)  # x may lack its bias input
        if named and len(filled) == 1 and len(read_numbers(cells[filled[0]], 1)) >= max(least, 2):
            columns = {place: columns[place]._replace(positions=named) for place in filled}
        found: list[tuple[tuple[int, int], WrittenNumber | None]] = []
        for place, column in columns.items():
            size = len(column.positions) or rig.response_units
            if column.is_vector:
                size = (rig.x_width if field == "x" else rig.knobs) - len(columns) + 1
            numbers = self._cell(cells[place], field, size)
            if len(column.positions) == len(numbers):
                found += zip(column.positions, numbers, strict=True)
            else:
                found += (((0, 0), number) for number in numbers)
        numbers = [number for _, number in sorted(found, key=itemgetter(0))]
        names_bias = any(subscript <= 0 for _, subscript in named)
        if field in VECTOR_FIELDS and len(numbers) == rig.knobs and not names_bias:
            self.order_is_open = True
            if bias_last:
                return numbers[-1:] + numbers[:-1]
        return numbers

    def _cell(self, text: str, field: str, size: int) -> WrittenNumbers:
        """The numbers in one cell. A mark for "no change" stands for `size` of them."""
        if field == "Δw" and not is_ditto(text) and (text == "0" or says_no_change(text)):
            return [WrittenNumber(text, Fraction(0))] * size
        if says_no_change(text):
            return [None] * size
        if text.casefold() in _SIGNS:
            return [WrittenNumber(text, self._rig.scenario.unit.level(_SIGNS[text.casefold()]))]
        if size > 1 and len(named := named_weights(text)) == size:
            return list(named)
        numbers = read_numbers(text, size)
        if field == "x" and len(numbers) > size:
            numbers = read_numbers(text, size - 1)  # without the bias input
        if numbers and (len(numbers) <= size or (field in ("before", "w") and size > 1)):
            return list(numbers)
        is_word = field in ("x", "t", "output", *ERRORS) and not numbers and text[0].isalpha()
        return [AnyNumber(text, math.nan) if is_word else unreadable(text)] * size

    def _checked_weights(self, place: str, weights: WrittenNumbers) -> WrittenNumbers:
        """A bias too few or too many is a mistake to mark. Any other count cannot be read."""
        rig, inputs = self._rig, self._rig.columns
        if bad := next((each for each in weights if each and not each.readable), None):
            self.faults.setdefault(place, f"w {why_unreadable(bad)}")
        if len(weights) in (rig.knobs, inputs, inputs + 1):
            return weights
        self.faults[place] = (
            f"this row has {count(len(weights), 'weight')}, but {rig.scenario.source} has "
            f"{rig.knobs}. Give all the weights after each step."
        )
        return [unreadable(", ".join(each.text for each in weights if each))] * rig.knobs
