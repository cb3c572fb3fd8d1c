"""The numbers that a student wrote in each row, by what they stand for."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from marki.classroom.reading.cells import (
    WrittenNumber,
    is_ditto,
    named_weights,
    read_numbers,
    says_no_change,
    unreadable,
    why_unreadable,
)
from marki.classroom.reading.find_table import StudentTable
from marki.classroom.reading.headings import FIELDS, LABELS, VECTOR_FIELDS, Columns, error_column
from marki.errors import InputError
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
    numbers: dict[str, WrittenNumbers]  # by field, bias first
    epoch: int | None = None  # this and the next two, as the student numbered them
    record: int | None = None
    step: int | None = None
    labelled_start: bool = False
    error: WrittenNumber | None = None  # the number in its column of errors

    def shows(self, *fields: str) -> bool:
        """Whether anything is written for any of these fields."""
        return any(any(self.numbers.get(field, ())) for field in fields)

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
        return self.numbers.get("w") or self.numbers["before"]


class RowReader:
    """Reads a table's rows under one meaning of its columns, and notes what it could not read."""

    def __init__(self, table: StudentTable, columns: Columns, rig: Rig) -> None:
        self._table, self._columns, self._rig = table, columns, rig
        self._by_field = {
            field: own
            for field in FIELDS
            if (own := {place: each for place, each in columns.items() if each.field == field})
        }
        self.error_place = error_column(table.headings)
        self._labels = {meaning.field: place for place, meaning in columns.items()}
        self.order_is_open = False  # some vector's heading does not say where its bias is
        self.fields_with_words: set[str] = set()  # where numbers should be
        self._unreadable: dict[str, str] = {}  # by place: why that row's weights cannot be read

    def is_filled(self, place: int) -> bool:
        """Whether any row has something in this column."""
        return any(any(row.cells[place : place + 1]) for row in self._table.rows)

    def rows(self, *, bias_last: bool) -> list[StudentRow]:
        """Every row but those left unused, which hold no more than the question gives."""
        line = "column" if self._table.transposed else "line"
        expects_working = self._by_field.keys() & {"sum", "output", "Δw"}
        given = ("x", "t", *LABELS)
        to_work = {place for place, column in self._columns.items() if column.field not in given}
        rows: list[StudentRow] = []
        for number, cells in self._table.rows:
            is_worked = any(cell and place in to_work for place, cell in enumerate(cells))
            only_dashes = all(map(says_no_change, cells))
            if expects_working and only_dashes and not rows:
                continue  # a rule under the headings
            if is_worked or not expects_working or only_dashes:
                rows.append(self._row(f"{line} {number}", cells, bias_last=bias_last))
        return rows

    @property
    def has_bias_column_last(self) -> bool:
        """Whether the headings put the bias after the other weights."""
        weights = self._by_field.get("w") or self._by_field.get("before", {})
        order = [column.positions for column in weights.values()]
        return order != sorted(order) or () in order[:-1]

    def require_weights(self, name: str, rows: int) -> None:
        """Raise `InputError` if the weights of half of the `rows` could not be read."""
        if self._unreadable and 2 * len(self._unreadable) >= rows:
            place, fault = next(iter(self._unreadable.items()))
            raise InputError(f"{name}, {place}: {fault}")

    def _row(self, place: str, cells: list[str], *, bias_last: bool) -> StudentRow:
        cells = self._a_cell_a_column(place, cells)
        numbers = {}
        for field, columns in self._by_field.items():
            found = self._field(cells, columns, bias_last=bias_last)
            if field in ("before", "w"):
                found = self._checked_weights(place, found)
            numbers[field] = found
        epoch, record, step = (_label(cells, self._labels.get(label)) for label in LABELS)
        if caption := _EPOCH.fullmatch(cells[0]):
            epoch = int(caption[1])
        elif "epoch" not in self._labels and step is not None:
            heading = self._table.headings[self._labels["step"]]
            epoch = step if "iter" in heading.casefold() else None  # some books' word for an epoch
        labelled_start = any(_START.match(cell) for cell in cells[:3])
        return StudentRow(
            place,
            numbers,
            epoch=epoch,
            record=record,
            step=step,
            labelled_start=labelled_start,
            error=self._error(cells),
        )

    def _error(self, cells: list[str]) -> WrittenNumber | None:
        if self.error_place is None or says_no_change(text := cells[self.error_place]):
            return None
        if len(numbers := read_numbers(text, 1)) == 1:
            return numbers[0]
        self.fields_with_words.add("error")
        return None

    def _a_cell_a_column(self, place: str, cells: list[str]) -> list[str]:
        """A cell for each column. A vector takes in the cells after it that have no heading."""
        headings, last = self._table.headings, max(self._columns)
        width = len(headings) or last + 1
        if len(cells) <= last and not says_no_change(cells[-1]):
            self._unreadable[place] = (
                f"this row has {count(len(cells), 'cell')}, but the table has "
                f"{count(width, 'column')}. If it is a note, start it with #."
            )
        cells = cells + [""] * (width - len(cells))
        vector = None
        for at, cell in enumerate(cells):
            if at in self._columns or any(headings[at : at + 1]):
                vector = at if at in self._columns and self._columns[at].is_vector else None
            elif vector is not None and len(read_numbers(cell, 1)) == 1:
                cells[vector] += f"; {cell}"
        return cells

    def _field(self, cells: list[str], columns: Columns, *, bias_last: bool) -> WrittenNumbers:
        """One field's numbers, gathered from its columns and put in the order of the knobs."""
        rig = self._rig
        found: WrittenNumbers = []
        positions: list[tuple[int, int]] = []
        spread = self._vector_in_one_column(cells, columns)
        for place, column in columns.items():
            size = len(column.positions) or rig.response_units
            if column.is_vector:
                size = (rig.x_width if column.field == "x" else rig.knobs) - len(columns) + 1
            numbers = spread.get(place) or self._cell(cells[place], column.field, size)
            found += numbers
            named = len(column.positions) == len(numbers)
            positions += column.positions if named else [(0, 0)] * len(numbers)
        found = [found[index] for index in sorted(range(len(found)), key=positions.__getitem__)]
        names_bias = any(at[1] <= 0 for column in columns.values() for at in column.positions)
        if column.field in VECTOR_FIELDS and len(found) == rig.knobs and not names_bias:
            self.order_is_open = True
            if bias_last:
                return found[-1:] + found[:-1]
        return found

    def _vector_in_one_column(
        self, cells: list[str], columns: Columns
    ) -> dict[int, WrittenNumbers]:
        """By column, the numbers of a whole vector that was typed in just one of its columns."""
        filled = [cells[place] for place in columns if cells[place]]
        if len(filled) != 1 or len(columns) == 1:
            return {}
        if any(len(column.positions) != 1 for column in columns.values()):
            return {}
        numbers: WrittenNumbers = list(read_numbers(filled[0], len(columns)))
        is_input = all(column.field == "x" for column in columns.values())
        if is_input and 1 < len(numbers) == self._rig.columns == len(columns) - 1:
            order = sorted(columns, key=lambda place: columns[place].positions)
            numbers.insert(list(columns).index(order[0]), None)  # for the bias input
        if len(numbers) != len(columns):
            return {}
        return {place: [number] for place, number in zip(columns, numbers, strict=True)}

    def _cell(self, text: str, field: str, size: int) -> WrittenNumbers:
        """The numbers in one cell. A mark for "no change" stands for `size` of them."""
        if field == "Δw" and not is_ditto(text) and (text == "0" or says_no_change(text)):
            return [WrittenNumber(text, Fraction(0))] * size
        if says_no_change(text):
            return [None] * size
        if field in ("t", "output") and size == 1 and text.casefold() in _SIGNS:
            return [WrittenNumber(text, self._rig.scenario.unit.level(_SIGNS[text.casefold()]))]
        numbers = read_numbers(text, size)
        if size > 1 and field in ("before", "w") and len(named := named_weights(text)) == size:
            return list(named)
        if field == "x" and len(numbers) > size:
            numbers = read_numbers(text, size - 1)  # without the bias input
        if numbers and (len(numbers) <= size or (field in ("before", "w") and size > 1)):
            return list(numbers)
        if field in ("x", "t", "output") and not numbers and text[0].isalpha():
            self.fields_with_words.add(field)
            return [None] * size
        return [unreadable(text)] * size

    def _checked_weights(self, place: str, weights: WrittenNumbers) -> WrittenNumbers:
        """A bias too few or too many is a mistake to mark. Any other count cannot be read."""
        rig, inputs = self._rig, self._rig.columns
        if bad := next((each for each in weights if each and not each.readable), None):
            self._unreadable[place] = f"w {why_unreadable(bad)}"
        counts = (rig.knobs,) if rig.response_units > 1 else (rig.knobs, inputs, inputs + 1)
        if len(weights) in counts:
            return weights
        self._unreadable[place] = (
            f"this row has {count(len(weights), 'weight')}, but {rig.scenario.source} has "
            f"{rig.knobs}. Give all the weights after each step."
        )
        return [unreadable(", ".join(each.text for each in weights if each))] * rig.knobs


def _label(cells: list[str], place: int | None) -> int | None:
    """The number in a label such as `3`, `x3` or `P3`."""
    match = None if place is None else _LABEL.fullmatch(cells[place])
    return int(match[1]) if match else None
