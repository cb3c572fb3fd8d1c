"""The layouts that a student's table may have, and its rows as they read in each."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from marki import limits
from marki.classroom.reading.accounting import as_accounts
from marki.classroom.reading.cells import read_numbers
from marki.classroom.reading.find_table import StudentTable
from marki.classroom.reading.headings import ColumnMeaning, Columns, column_readings
from marki.classroom.reading.student_rows import RowReader, StudentRow
from marki.errors import quote
from marki.scenario.rigs import Rig


class Layout(NamedTuple):
    """How a table is laid out. The defaults are the layout that marki itself prints."""

    each_row: str = "step"  # or "correction", or "epoch"
    has_start: bool = False  # the first row gives the start, and no step
    weights_before: bool = False  # a row gives only the weights from before its step
    bias_last: bool = False  # in vectors whose headings do not give their order
    against_heading: bool = False  # they are the weights before, but headed as those after
    accounting: bool = False  # a number in brackets is negative


class TableReading(NamedTuple):
    """A table's rows, as they are if it has this layout."""

    layout: Layout
    rows: list[StudentRow]


class ReadTable(NamedTuple):
    """Each way to read a table, plainest first, and what in it no reading marks."""

    readings: list[TableReading]
    not_marked: list[str]
    bias_column_last: bool = False  # the headings put the bias after the other weights
    error_heading: str = ""  # of the column of errors, if there is one


def read_layouts(name: str, table: StudentTable, rig: Rig) -> ReadTable:
    """The rows of a table from the file called `name`, worked for the knobs of `rig`.

    A blank table has no readings. Raises `InputError`, naming the first, if the weights of half
    the rows cannot be read.
    """
    limits.refuse_over(limits.WORKED_ROWS, len(table.rows), f"rows in {name}")
    width = len(table.headings) or max(len(row.cells) for row in table.rows)
    limits.refuse_over(
        limits.WORKED_CELLS, width * len(table.rows), f"cells in the table of {name}"
    )
    read = _read_table(name, table, rig, Layout())
    for other in as_accounts(table):
        read.readings.extend(_read_table(name, other, rig, Layout(accounting=True)).readings)
    return read


def _read_table(name: str, table: StudentTable, rig: Rig, layout: Layout) -> ReadTable:
    bias_input = rig.scenario.unit.bias_input
    if table.headings:
        alternatives = column_readings(table.headings, theta_is_bias=bias_input == -1)
    else:
        alternatives = [_columns_without_header(table, rig.knobs)]
    readings: list[TableReading] = []
    for columns in alternatives:
        reader = RowReader(table, columns, rig)
        rows = reader.rows(bias_last=False)
        reader.require_weights(name, len(rows))
        if not any(row.shows("before", "w", "Δw", "sum", "output") for row in rows):
            return ReadTable([], [])
        readings += _readings(rows, columns, layout)
        if bias_input and rig.response_units == 1 and reader.order_is_open:
            rows = reader.rows(bias_last=True)
            readings += _readings(rows, columns, layout._replace(bias_last=True))
    unknown = [
        heading
        for place, heading in enumerate(table.headings)
        if heading and place not in (*columns, reader.error_place) and reader.is_filled(place)
    ]
    not_marked = [f"the column {quote(heading)}" for heading in unknown]
    not_marked += [f"the words given for {field}" for field in sorted(reader.fields_with_words)]
    error_heading = "" if reader.error_place is None else table.headings[reader.error_place]
    return ReadTable(readings, not_marked, reader.has_bias_column_last, error_heading)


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
    shows_steps = any(row.shows_step for row in rows)
    if not shows_steps and None not in epochs and len(set(epochs)) == len(epochs):
        kinds.append("epoch")
    for kind in kinds:
        yield from (TableReading(layout._replace(each_row=kind), rows) for layout, rows in plain)


def _may_begin_with_a_step(rows: list[StudentRow]) -> bool:
    """Whether the first row shows as much as the next, and so is not plainly the start."""
    first, second = rows[:2]
    if first.shows_step:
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
