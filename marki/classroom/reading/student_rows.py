"""The numbers that a student wrote in each row, by what they stand for, in each likely layout."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from marki import limits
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
from marki.classroom.reading.headings import (
    FIELDS,
    LABELS,
    WEIGHT_FIELDS,
    ColumnMeaning,
    Columns,
    column_readings,
)
from marki.errors import InputError, quote
from marki.exact.numerals import count
from marki.scenario.rigs import Rig

# None stands for a weight that did not change, or for working that was left out.
WrittenNumbers = list[WrittenNumber | None]

_START = re.compile(r"start|init", re.IGNORECASE)
_EPOCH = re.compile(r"(?:after |end of )?(?:epoch|pass) ?(\d{1,6})\W*", re.IGNORECASE)
_LABEL = re.compile(r"[^\d]{0,12}(\d{1,6})\W*")
_SIGNS = {"low": -1, "undecided": 0, "high": 1}
_WORKING = ("t", "sum", "o", "output")


@dataclass(frozen=True, eq=False)
class StudentRow:
    """One row of a student's table."""

    place: str  # where it stands in the file, such as "line 4"
    numbers: dict[str, WrittenNumbers]  # by field, bias first
    epoch: int | None = None  # this and the next two, as the student numbered them
    record: int | None = None
    step: int | None = None
    labelled_start: bool = False

    def shows(self, *fields: str) -> bool:
        """Whether anything is written for any of these fields."""
        return any(any(self.numbers.get(field, ())) for field in fields)

    @cached_property
    def shows_working(self) -> bool:
        """Whether it has a target, a sum or an output, as a row for the start would not."""
        return self.shows(*_WORKING)


class Layout(NamedTuple):
    """How a table is laid out. The defaults are the layout that marki itself prints."""

    each_row: str = "step"  # or "correction", or "epoch"
    has_start: bool = False  # the first row gives the start, and no step
    weights_before: bool = False  # a row gives only the weights from before its step
    bias_last: bool = False  # in vectors whose headings do not give their order
    against_heading: bool = False  # they are the weights before, but headed as those after


class TableReading(NamedTuple):
    """A table's rows, as they are if it has this layout."""

    layout: Layout
    rows: list[StudentRow]


class Written(NamedTuple):
    """Each way to read a table, plainest first, and what in it no reading marks."""

    readings: list[TableReading]
    not_marked: list[str]
    bias_column_last: bool = False  # the headings put the bias after the other weights


def read_rows(name: str, table: StudentTable, rig: Rig) -> Written:
    """The rows of a table from the file called `name`, worked for the knobs of `rig`.

    A blank table has no readings. Raises `InputError`, naming the first, if the weights of half
    the rows cannot be read.
    """
    limits.refuse_over(limits.WORKED_ROWS, len(table.rows), f"rows in {name}")
    width = len(table.headings) or max(len(row.cells) for row in table.rows)
    limits.refuse_over(
        limits.WORKED_CELLS, width * len(table.rows), f"cells in the table of {name}"
    )
    bias_input = rig.scenario.unit.bias_input
    if table.headings:
        alternatives = column_readings(table.headings, theta_is_bias=bias_input == -1)
    else:
        alternatives = [_columns_without_header(table, rig.knobs)]
    readings: list[TableReading] = []
    for columns in alternatives:
        reader = _RowReader(table, columns, rig)
        rows = reader.rows(bias_last=False)
        reader.require_weights(name, len(rows))
        if not any(row.shows("before", "w", "Δw", "sum", "output") for row in rows):
            return Written([], [])
        readings += _readings(rows, columns, Layout())
        if bias_input and rig.response_units == 1 and reader.order_is_open:
            readings += _readings(reader.rows(bias_last=True), columns, Layout(bias_last=True))
    unknown = [
        heading
        for place, heading in enumerate(table.headings)
        if heading and place not in columns and reader.is_filled(place)
    ]
    not_marked = [f"the column {quote(heading)}" for heading in unknown]
    not_marked += [f"the words given for {field}" for field in sorted(reader.worded)]
    order = [m.positions for m in columns.values() if m.field == reader.main_field]
    return Written(
        readings, not_marked, bias_column_last=order != sorted(order) or () in order[:-1]
    )


def _readings(rows: list[StudentRow], columns: Columns, layout: Layout) -> Iterator[TableReading]:
    """The layouts that the headings and the first rows leave open."""
    fields = {meaning.field for meaning in columns.values()}
    if rows[0].labelled_start:
        starts = [True]
    elif rows[0].shows_working or len(rows) == 1 or "w" not in fields:
        starts = [False]
    else:
        starts = [True] if rows[1].shows_working else [False, True]
    layout = layout._replace(weights_before="w" not in fields)
    own = _with_dittos_filled(rows) if layout.weights_before else rows
    plain = [TableReading(layout._replace(has_start=start), own) for start in starts]
    if "before" not in fields and len(rows) > 1 and _may_begin_with_a_step(rows):
        headed_after = any(meaning.says_after for meaning in columns.values())
        layout = layout._replace(weights_before=True, against_heading=headed_after)
        plain.append(TableReading(layout, _with_dittos_filled(list(map(_as_before, rows)))))
    yield from plain
    kinds = ["correction"]
    epochs = [row.epoch for row in rows[1:] or rows]
    one_step = any(row.shows_working or row.shows("x") or row.record for row in rows)
    if not one_step and None not in epochs and len(set(epochs)) == len(epochs):
        kinds.append("epoch")
    for kind in kinds:
        yield from (TableReading(layout._replace(each_row=kind), rows) for layout, rows in plain)


def _may_begin_with_a_step(rows: list[StudentRow]) -> bool:
    """Whether the first row shows as much as the next, and so is not plainly the start."""
    first, second = rows[:2]
    if first.shows_working or first.shows("x") or first.record:
        return True
    return not (first.labelled_start or first.step == 0 or first.epoch == 0 or second.shows_working)


def _as_before(row: StudentRow) -> StudentRow:
    numbers = {"before" if field == "w" else field: each for field, each in row.numbers.items()}
    return replace(row, numbers=numbers)


def _with_dittos_filled(rows: list[StudentRow]) -> list[StudentRow]:
    """Weights before a step that are left out are those of the row above."""
    filled = rows[:1]
    for row in rows[1:]:
        pairs = zip(row.numbers["before"], filled[-1].numbers["before"], strict=False)
        if None in row.numbers["before"]:
            row = replace(row, numbers=row.numbers | {"before": [new or old for new, old in pairs]})
        filled.append(row)
    return filled


def _columns_without_header(table: StudentTable, knobs: int) -> Columns:
    """With no header the weights come last, as one vector or as a column each."""
    width = max(max(at for at, cell in enumerate(row.cells, 1) if cell) for row in table.rows)
    lasts = [row.cells[width - 1] for row in table.rows if len(row.cells) >= width]
    if any(len(read_numbers(cell, 1)) > 1 for cell in lasts):
        return {width - 1: ColumnMeaning("w")}
    places = range(width)[-knobs:]
    return {place: ColumnMeaning("w", ((0, number),)) for number, place in enumerate(places, 1)}


class _RowReader:
    """Reads a table's rows under one meaning of its columns, and notes what it could not read."""

    def __init__(self, table: StudentTable, columns: Columns, rig: Rig) -> None:
        self._table, self._columns, self._rig = table, columns, rig
        self._by_field = {
            field: own
            for field in FIELDS
            if (own := {place: each for place, each in columns.items() if each.field == field})
        }
        self._labels = {meaning.field: place for place, meaning in columns.items()}
        self.main_field = "w" if "w" in self._by_field else "before"
        self.order_is_open = False  # some vector's heading does not say where its bias is
        self.worded: set[str] = set()  # fields that held names in place of numbers
        self._faults: dict[str, str] = {}  # by place: why that row's weights cannot be read

    def is_filled(self, place: int) -> bool:
        """Whether any row has something in this column."""
        return any(any(row.cells[place : place + 1]) for row in self._table.rows)

    def rows(self, *, bias_last: bool) -> list[StudentRow]:
        """Every row but those left unused, which hold no more than the question gives."""
        unit = "column" if self._table.transposed else "line"
        expects_working = self._by_field.keys() & {"sum", "output", "Δw"}
        rows: list[StudentRow] = []
        for number, cells in self._table.rows:
            own = [
                cell
                for place, cell in enumerate(cells)
                if place in self._columns
                and self._columns[place].field in ("sum", "o", "output", *WEIGHT_FIELDS)
            ]
            only_dashes = all(map(says_no_change, cells))
            if expects_working and only_dashes and not rows:
                continue  # a rule under the headings
            if any(own) or not expects_working or only_dashes:
                rows.append(self._row(f"{unit} {number}", cells, bias_last=bias_last))
        return rows

    def require_weights(self, name: str, rows: int) -> None:
        """Raise `InputError` if the weights of half of the `rows` could not be read."""
        if self._faults and 2 * len(self._faults) >= rows:
            place, fault = next(iter(self._faults.items()))
            raise InputError(f"{name}, {place}: {fault}")

    def _row(self, place: str, cells: list[str], *, bias_last: bool) -> StudentRow:
        cells = self._fitted(place, cells)
        numbers = {}
        for field, columns in self._by_field.items():
            found = self._field(cells, columns, bias_last=bias_last)
            if field in ("before", "w"):
                found = self._checked(place, found)
            numbers[field] = found
        epoch, record, step = (_label(cells, self._labels.get(label)) for label in LABELS)
        if caption := _EPOCH.fullmatch(cells[0]):
            epoch = int(caption[1])
        elif "epoch" not in self._labels and step is not None:
            heading = self._table.headings[self._labels["step"]]
            epoch = step if "iter" in heading.casefold() else None  # some books' word for an epoch
        labelled_start = any(_START.match(cell) for cell in cells[:3])
        return StudentRow(
            place, numbers, epoch=epoch, record=record, step=step, labelled_start=labelled_start
        )

    def _fitted(self, place: str, cells: list[str]) -> list[str]:
        """A cell for each column. A vector takes in the cells after it that have no heading."""
        headings, last = self._table.headings, max(self._columns)
        width = len(headings) or last + 1
        if len(cells) <= last and not says_no_change(cells[-1]):
            self._faults[place] = (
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
        spread = self._spread(cells, columns)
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
        if column.field in ("x", *WEIGHT_FIELDS) and len(found) == rig.knobs and not names_bias:
            self.order_is_open = True
            if bias_last:
                return found[-1:] + found[:-1]
        return found

    def _spread(self, cells: list[str], columns: Columns) -> dict[int, WrittenNumbers]:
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
            self.worded.add(field)
            return [None] * size
        return [unreadable(text)] * size

    def _checked(self, place: str, weights: WrittenNumbers) -> WrittenNumbers:
        """A bias too few or too many is a mistake to mark. Any other count cannot be read."""
        rig, inputs = self._rig, self._rig.columns
        if bad := next((each for each in weights if each and not each.readable), None):
            self._faults[place] = f"w {why_unreadable(bad)}"
        counts = (rig.knobs,) if rig.response_units > 1 else (rig.knobs, inputs, inputs + 1)
        if len(weights) in counts:
            return weights
        self._faults[place] = (
            f"this row has {count(len(weights), 'weight')}, but {rig.scenario.source} has "
            f"{rig.knobs}. Give all the weights after each step."
        )
        return [unreadable(", ".join(each.text for each in weights if each))] * rig.knobs


def _label(cells: list[str], place: int | None) -> int | None:
    """The number in a label such as `3`, `x3` or `P3`."""
    match = None if place is None else _LABEL.fullmatch(cells[place])
    return int(match[1]) if match else None
