"""The layouts that a student's table may have, and its rows as they read in each."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import islice, product, zip_longest
from typing import NamedTuple

from marki import limits
from marki.classroom.reading.cells import read_numbers, why_unreadable
from marki.classroom.reading.find_table import StudentTable
from marki.classroom.reading.headings import VECTOR_FIELDS, ColumnMeaning, Columns, column_readings
from marki.classroom.reading.named_values import NO_LINE
from marki.classroom.reading.student_rows import StudentRow, read_rows
from marki.classroom.reading.submission import Line
from marki.errors import InputError
from marki.scenario.rigs import Rig

_BRACKETED = re.compile(r"^\( ?(\d[\d.,/]*) ?\)$")
_MINUS = re.compile(r"[-−–] ?[\d.]")
_MOST_GUESSES = 8  # at which columns hold the weights


class Layout(NamedTuple):
    """How a table is laid out. The defaults are the layout that marki itself prints."""

    each_row: str = "step"  # or "correction", or "epoch"
    has_start: bool = False  # the first row gives the start, and no step
    weights_before: bool = False  # a row was written with only the weights from before its step
    bias_last: bool = False  # in vectors whose headings do not give their order
    accounting: bool = False  # a number in brackets is negative
    named_values: bool = False  # the rows were picked out of running text
    bias_column_last: bool = False  # the headings put the bias after the other weights


class TableReading(NamedTuple):
    """A table's rows, as they are if it has this layout."""

    layout: Layout
    rows: list[StudentRow]


def read_layouts(name: str, table: StudentTable, rig: Rig) -> list[TableReading]:
    """Each way to read a table from the file called `name`, for the knobs of `rig`, plainest first.

    A blank table has none. Raises `InputError` if no columns can hold the weights, or, naming the
    first, if the weights of half the rows cannot be read.
    """
    limits.refuse_over(limits.WORKED_ROWS, len(table.rows), f"rows in {name}")
    if not table.rows:
        return []
    width = max(len(table.headings), *(len(row.cells) for row in table.rows))
    limits.refuse_over(
        limits.WORKED_CELLS, width * len(table.rows), f"cells in the table of {name}"
    )
    headings = table.headings or [f"#{at + 1}" for at in range(width)]
    table = table._replace(headings=headings + [""] * (width - len(headings)))
    choices = column_readings(table.headings, theta_is_bias=rig.scenario.unit.bias_input == -1)
    if not table.has_weights:
        guesses = islice(_possible_weights(table, choices[0], rig.knobs), _MOST_GUESSES)
        choices = [choices[0] | weights for weights in guesses]
    readings: list[TableReading] = []
    fault = f"{name} has no column of weights. Head it w, or w0, w1, w2."
    for each, columns in product([table, *_as_accounts(table)], choices):
        rows = read_rows(each, columns, rig)
        unread = {row.place: c for row in rows for c in row.weights if c and not c.readable}
        if not any(row.shows("before", "w", "Δw", "sum", "output") for row in rows):
            fault = ""
        elif 2 * len(unread) < len(rows):
            layout = Layout(accounting=each is not table, named_values=table.first == NO_LINE)
            readings += _readings(rows, columns, layout)
            if turned := _with_bias_last(rows, columns, rig):
                readings += _readings(turned, columns, layout._replace(bias_last=True))
        elif columns is choices[0]:
            place = next(iter(unread))
            fault = f"{name}, {place}: w {why_unreadable(unread[place])}"
    if fault and not readings:
        raise InputError(fault)
    return readings


def _with_bias_last(rows: list[StudentRow], columns: Columns, rig: Rig) -> list[StudentRow]:
    """The rows if each vector ends with its bias, but for those whose headings place it."""
    fields = {each.field for each in columns.values()} & {*VECTOR_FIELDS}
    fields -= {each.field for each in columns.values() if any(n <= 0 for _, n in each.positions)}
    if not (fields and rig.scenario.unit.bias_input and rig.response_units == 1):
        return []
    return [
        replace(
            row,
            numbers={
                f: n[-1:] + n[:-1] if f in fields and len(n) == rig.knobs else n
                for f, n in row.numbers.items()
            },
        )
        for row in rows
    ]


def with_minus_signs(line: Line, but: Collection[int] = ()) -> Line:
    """The line with each cell such as `(1)` made `-1`, `but` for those in these places."""
    cells = [c if at in but else _BRACKETED.sub(r"-\1", c) for at, c in enumerate(line.cells)]
    return line._replace(cells=cells)


def _as_accounts(table: StudentTable) -> Iterator[StudentTable]:
    """The table in a spreadsheet's accounting format, which writes −1 as `(1)`, and maybe 0 as `-`.

    A column that has a minus sign of its own is left as it is. Gives nothing if no cell changes.
    """
    signed = {at for row in table.rows for at, cell in enumerate(row.cells) if _MINUS.search(cell)}
    rows = [with_minus_signs(row, but=signed) for row in table.rows]
    if rows != table.rows:
        yield table._replace(rows=rows)
        zeroed = [row._replace(cells=["0" if c == "-" else c for c in row.cells]) for row in rows]
        yield table._replace(rows=zeroed)


def _possible_weights(table: StudentTable, known: Columns, knobs: int) -> Iterator[Columns]:
    """Each unknown column of vectors, and each run of one for every knob. The last come first."""
    sizes = [
        0 if place in known else max(len(read_numbers(cell, 1)) for cell in cells)
        for place, cells in enumerate(zip_longest(*(row.cells for row in table.rows), fillvalue=""))
    ]
    for end in range(len(sizes), 0, -1):
        if sizes[end - 1] > 1:
            yield {end - 1: ColumnMeaning("w")}
        elif sizes[:end][-knobs:] == [1] * knobs:
            yield {end - knobs + at: ColumnMeaning("w", ((0, at + 1),)) for at in range(knobs)}


def _readings(rows: list[StudentRow], columns: Columns, layout: Layout) -> Iterator[TableReading]:
    """The layouts that the headings and the first rows leave open."""
    weights = [each for each in columns.values() if each.field in ("before", "w")]
    layout = layout._replace(bias_column_last=weights[-1].is_bias)
    first, *later = rows
    plain = []
    if "before" in first.numbers:
        only_before = "w" not in first.numbers
        plain.append((layout._replace(has_start=True, weights_before=only_before), _after(rows)))
    else:
        may_be_start = bool(later) and not first.shows_working
        is_start = first.labelled_start or (may_be_start and later[0].shows_working)
        if not is_start:
            plain.append((layout, rows))
        if is_start or may_be_start:
            plain.append((layout._replace(has_start=True), rows))
        may_be_step = first.shows_step or not (is_start or first.epoch == 0)
        if later and may_be_step and not any(each.says_after for each in weights):
            plain.append((layout._replace(has_start=True, weights_before=True), _after(rows)))
    kinds = ["step", "correction"]
    epochs = [row.epoch for row in later or rows]
    if not any(row.shows_step for row in rows) and len(set(epochs) - {None}) == len(epochs):
        kinds.append("epoch")
    for kind in kinds:
        yield from (TableReading(layout._replace(each_row=kind), rows) for layout, rows in plain)


def _after(rows: list[StudentRow]) -> list[StudentRow]:
    """Rows that give the weights before each step, as the start and the weights after each step.

    Where they give both, those before are left to be marked only if they differ from the row above.
    """
    has_both = {"before", "w"} <= rows[0].numbers.keys()
    first = rows[0].numbers["before"] if rows[0].shows("before") else rows[0].weights
    steps = [StudentRow(rows[0].place, {"w": first})]
    for row, following in zip_longest(rows, rows[1:]):
        numbers = dict(row.numbers)
        if not has_both or numbers["before"] == steps[-1].weights:
            del numbers["before" if "before" in numbers else "w"]
        if following and not has_both:
            numbers["w"] = following.weights
        steps.append(replace(row, numbers=numbers))
    # A table of steps may open or close with a row that gives only weights.
    shows_steps = any(row.shows_step for row in rows)
    if shows_steps and not rows[-1].shows_step and not has_both:
        del steps[-1]
    if rows[0].labelled_start or (shows_steps and not rows[0].shows_step):
        del steps[1:2]
    return steps
