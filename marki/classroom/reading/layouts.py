"""The layouts that a student's table may have, and its rows as they read in each."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice, product, zip_longest

from marki import limits
from marki.classroom.reading.cells import read_numbers
from marki.classroom.reading.find_table import StudentTable
from marki.classroom.reading.headings import VECTOR_FIELDS, ColumnMeaning, Columns, column_readings
from marki.classroom.reading.student_rows import StudentRow, read_rows
from marki.classroom.reading.submission import Line
from marki.errors import InputError
from marki.scenario.rigs import Rig

_BRACKETED = re.compile(r"^\( ?(\d[\d.,/]*) ?\)$")
_MINUS = re.compile(r"[-−–] ?[\d.]")
_MOST_GUESSES = 8  # at which columns hold the weights


@dataclass(frozen=True, eq=False)
class Reading:
    """A table's rows, as they are in one layout. The defaults are the layout that marki prints."""

    rows: list[StudentRow]
    each_row: str = "step"  # or "correction", or "epoch"
    has_start: bool = False  # the first row gives the start, and no step
    weights_before: bool = False  # a row was written with only the weights from before its step
    bias_last: bool = False  # in vectors whose headings do not give their order
    accounting: bool = False  # a number in brackets is negative
    from_prose: bool = False  # the rows were picked out of running text
    bias_column_last: bool = False  # the headings put the bias after the other weights

    @property
    def layout(self) -> list[str]:
        """How it differs from the layout that marki prints, in words."""
        words = {
            f"a row for each {self.each_row}": self.each_row != "step",
            "the weights before each step": self.weights_before,
            "the bias last": self.bias_last,
            "brackets for minus signs": self.accounting,
        }
        return [phrase for phrase, holds in words.items() if holds]


def read_layouts(name: str, table: StudentTable, rig: Rig) -> list[Reading]:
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
    for cells in (headings, *(row.cells for row in table.rows)):
        cells += [""] * (width - len(cells))
    choices = column_readings(headings, theta_is_bias=rig.scenario.unit.bias_input == -1)
    if not any(each.is_weights for each in choices[0].values()):
        guesses = islice(_possible_weights(table.rows, choices[0], rig.knobs), _MOST_GUESSES)
        choices = [choices[0] | weights for weights in guesses]
    readings: list[Reading] = []
    fault = f"{name} has no column of weights. Head it w, or w0, w1, w2."
    for lines, columns in product([table.rows, *_as_accounts(table.rows)], choices):
        rows = read_rows(lines, headings, columns, rig)
        unread = {row.place: c for row in rows for c in row.weights if c and not c.readable}
        if not any(row.written("before", "w", "Δw", "sum", "output") for row in rows):
            fault = ""
        elif 2 * len(unread) < len(rows):
            plain = Reading(rows, accounting=lines is not table.rows, from_prose=table.from_prose)
            for each in (plain, *_with_bias_last(plain, columns, rig)):
                readings += _layouts(each, columns)
        elif columns is choices[0]:
            place = next(iter(unread))
            fault = f"{name}, {place}: w {unread[place].why_unreadable}"
    if fault and not readings:
        raise InputError(fault)
    return readings


def _possible_weights(lines: list[Line], known: Columns, knobs: int) -> Iterator[Columns]:
    """Each unknown column of vectors, and each run of one for every knob. The last come first."""
    sizes = [
        0 if place in known else max(len(read_numbers(line.cells[place], 1)) for line in lines)
        for place in range(len(lines[0].cells))
    ]
    for end in range(len(sizes), 0, -1):
        if sizes[end - 1] > 1:
            yield {end - 1: ColumnMeaning("w")}
        elif sizes[:end][-knobs:] == [1] * knobs:
            yield {end - knobs + at: ColumnMeaning("w", ((0, at + 1),)) for at in range(knobs)}


def with_minus_signs(line: Line, but: Collection[int] = ()) -> Line:
    """The line with each cell such as `(1)` made `-1`, `but` for those in these places."""
    cells = [c if at in but else _BRACKETED.sub(r"-\1", c) for at, c in enumerate(line.cells)]
    return line._replace(cells=cells)


def _as_accounts(lines: list[Line]) -> Iterator[list[Line]]:
    """The rows in a spreadsheet's accounting format, which writes −1 as `(1)`, and maybe 0 as `-`.

    A column that has a minus sign of its own is left as it is. Gives nothing if no cell changes.
    """
    signed = {at for line in lines for at, cell in enumerate(line.cells) if _MINUS.search(cell)}
    rows = [with_minus_signs(line, but=signed) for line in lines]
    if rows != lines:
        yield rows
        yield [row._replace(cells=["0" if c == "-" else c for c in row.cells]) for row in rows]


def _with_bias_last(plain: Reading, columns: Columns, rig: Rig) -> Iterator[Reading]:
    """The reading if each vector ends with its bias, but for those whose headings place it."""
    fields = {each.field for each in columns.values()} & {*VECTOR_FIELDS}
    fields -= {each.field for each in columns.values() if any(n <= 0 for _, n in each.positions)}

    def turned(row: StudentRow) -> StudentRow:
        numbers = {
            field: cells[-1:] + cells[:-1] if field in fields and len(cells) == rig.knobs else cells
            for field, cells in row.numbers.items()
        }
        return row._replace(numbers=numbers)

    if fields and rig.scenario.unit.bias_input and rig.response_units == 1:
        yield replace(plain, rows=list(map(turned, plain.rows)), bias_last=True)


def _layouts(plain: Reading, columns: Columns) -> Iterator[Reading]:
    """What the first row and each later one may be, as far as the headings leave that open."""
    weights = [each for each in columns.values() if each.is_weights]
    plain = replace(plain, bias_column_last=weights[-1].is_bias)
    first, *later = rows = plain.rows
    may_be_start = later and not first.shows_working
    is_start = first.labelled_start or (may_be_start and later[0].shows_working)
    may_be_step = first.shows_step or not (is_start or first.epoch == 0)
    readings = [] if is_start else [plain]
    if is_start or may_be_start:
        readings.append(replace(plain, has_start=True))
    if "before" in first.numbers:
        readings = [_from_weights_before(plain)]
    elif later and may_be_step and not any(each.says_after for each in weights):
        readings.append(_from_weights_before(plain))
    kinds = ["step", "correction"]
    epochs = [row.epoch for row in later or rows]
    if not any(row.shows_step for row in rows) and len(set(epochs) - {None}) == len(epochs):
        kinds.append("epoch")
    return (replace(reading, each_row=kind) for kind in kinds for reading in readings)


def _from_weights_before(plain: Reading) -> Reading:
    """Rows that give the weights before each step, as the start and the weights after each step.

    Where they give both, those before are left to be marked only if they differ from the row above.
    """
    first, *later = rows = plain.rows
    has_both = {"before", "w"} <= first.numbers.keys()
    start = first.numbers["before"] if first.written("before") else first.weights
    steps = [StudentRow(first.place, {"w": start})]
    for row, following in zip_longest(rows, later):
        numbers = dict(row.numbers)
        if not has_both or numbers["before"] == steps[-1].weights:
            del numbers["before" if "before" in numbers else "w"]
        if following and not has_both:
            numbers["w"] = following.weights
        steps.append(row._replace(numbers=numbers))
    # A table of steps may open or close with a row that gives only weights.
    shows_steps = any(row.shows_step for row in rows)
    if shows_steps and not rows[-1].shows_step and not has_both:
        del steps[-1]
    if first.labelled_start or (shows_steps and not first.shows_step):
        del steps[1:2]
    return replace(plain, rows=steps, has_start=True, weights_before=not has_both)
