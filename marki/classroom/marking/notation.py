"""Columns of working that are known by their numbers.

The weights show which step each row is. A column of errors, one whose heading is unknown, and one
that does not hold what marki would put there, are then judged apart: each as the quantity that fits
most of its rows. Some of those are habits, which are charged once, since the weights show that the
rule was followed and the column could have been left out at no cost.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from marki.classroom.marking.alignment import best_marking
from marki.classroom.marking.diagnosis import NO_VALUE
from marki.classroom.marking.judging import MarkedRow, WrongCell
from marki.classroom.marking.marked_table import MarkedTable
from marki.classroom.marking.procedure import Procedure, RuleStep, Working
from marki.classroom.reading.headings import ERRORS, FIELDS
from marki.classroom.reading.layouts import TableReading
from marki.classroom.reading.student_rows import StudentRow
from marki.exact.numerals import Number, pretty

_WORKING = ("x", "t", "sum", "o", "output", "Δw")
_MOST_TRIED = 40  # rows of a column, and unknown columns of a table
_BOOKS_ERRORS: list[Callable[[Number, Working], Number]] = [  # for e = t − y
    lambda e, _: e / 2,
    lambda e, _: -e,
    lambda e, _: (e > 0) - (e < 0),
    lambda e, _: e != 0,
    lambda e, _: e == 0,
    lambda e, _: max(e, -e),
    lambda e, _: e * e,
    lambda e, _: e * e / 2,
]


class _Notation(NamedTuple):
    """A way to fill the column of a `field`, which is to `write` each right number."""

    field: str
    write: Callable[[Number, Working], Number] = lambda number, _: number
    habit: str = ""
    less: str = ""  # for an error, the field that is taken from the target


def mark_columns(
    procedure: Procedure, readings: Sequence[TableReading]
) -> tuple[MarkedTable, tuple[str, ...], list[str]]:
    """A table's best marking, the names of its habits, and the columns that nothing fits."""
    marking = best_marking(procedure, readings)
    notations = list(_notations(procedure))
    found: dict[str, _Notation] = {}
    fields = {entry.wrong_cell.field for entry in marking.wrong if entry.wrong_cell}
    # A real mistake, such as leaving out η, shows in the working and in the weights too.
    if fields & {*_WORKING} and (marking.weights_follow_rule or not marking.mistakes_throughout):
        by_weights = best_marking(procedure, _setting_apart(readings, _WORKING))
        for notation in notations:
            if (field := notation.field) in _WORKING and field not in found:
                rows = _rows(by_weights, field)
                plain = _misses(rows, field, _Notation(field))
                # It must account for most of the wrong cells, and a habit must show twice.
                if plain > bool(notation.habit) and 2 * _misses(rows, field, notation) < plain:
                    found[field] = notation
        if found:
            marking = best_marking(procedure, _setting_apart(readings, found))
    habits = tuple(dict.fromkeys(each.habit for each in found.values() if each.habit))
    others = [key for key in marking.reading.rows[-1].numbers if key not in FIELDS]
    for key in others[:_MOST_TRIED]:
        rows = _rows(marking, key)
        own = [each for each in notations if each.field == key and each.habit in ("", *habits)]
        if rows and notations:
            best = min(own or notations, key=partial(_misses, rows, key))
            # Under an unknown heading, it must fit much better than one number in every row would.
            alike = max(Counter(str(row.numbers[key]) for row, _ in rows).values())
            if own or 2 * _misses(rows, key, best) < max(len(rows) - alike, 1):
                found[key] = best
    entries = [_judged_apart(entry, found) for entry in marking.entries]
    left = (key for key in others if key not in found)
    not_marked = [f"the column {key!r}" if key in ERRORS else key for key in left]
    return replace(marking, entries=entries), habits, not_marked


def _setting_apart(readings: Sequence[TableReading], fields: Collection[str]) -> list[TableReading]:
    return [
        TableReading(layout, [replace(row, apart=fields) for row in rows])
        for layout, rows in readings
    ]


def _rows(marking: MarkedTable, key: str) -> list[tuple[StudentRow, RuleStep]]:
    """The first steps that are otherwise right, and have something in this column."""
    return [
        (row, step)
        for _, _, row, step, wrong_cell in marking.entries[:_MOST_TRIED]
        if row and step and step.record and row.shows(key) and not wrong_cell
    ]


def _misses(rows: list[tuple[StudentRow, RuleStep]], key: str, notation: _Notation) -> int:
    return sum(any(_wrong_cells(row, step, key, notation)) for row, step in rows)


def _judged_apart(entry: MarkedRow, found: dict[str, _Notation]) -> MarkedRow:
    _, _, row, step, wrong_cell = entry
    if row and step and step.record and not wrong_cell:
        cells = (cell for pair in found.items() for cell in _wrong_cells(row, step, *pair))
        return entry._replace(wrong_cell=next(cells, None))
    return entry


def _wrong_cells(
    row: StudentRow, step: RuleStep, key: str, notation: _Notation
) -> Iterator[WrongCell]:
    if notation.less:
        numbers: Sequence[Number] = [step.working["t"][0] - step.working[notation.less][0]]
    else:
        numbers = step.working[notation.field]
    pairs = zip(reversed(row.numbers.get(key, ())), reversed(numbers), strict=False)
    for from_end, (cell, number) in enumerate(pairs, 1):
        right = notation.write(number, step.working)
        is_excused = notation.habit == NO_VALUE and cell and cell.lacks_value
        if cell and not (is_excused or cell.stands_for(right)):
            yield WrongCell(key, from_end, written=cell, right=right, apart=True)


def _notations(procedure: Procedure) -> Iterator[_Notation]:
    """All that these conventions leave room for, the likeliest for each field first."""
    unit, training = procedure.unit, procedure.training
    if procedure.problem.units > 1 or not training.rule.taught:
        return
    other_low = 0 if unit.low else -1
    levels = f"writing {pretty(other_low)} for the low level, which is {pretty(unit.low)} here"
    for less in ("sum" if training.rule.fits_sums else "o", "output"):
        for field in ERRORS:
            yield _Notation(field, less=less)
            yield _Notation(field, lambda e, _: e / 2 if unit.low else e * 2, levels, less)
        yield from (_Notation("error", write, less=less) for write in _BOOKS_ERRORS)
    yield _Notation("sum", lambda a, _: a - unit.threshold)
    for field in ("t", "o", "output"):
        yield _Notation(field, lambda y, _: other_low if y == unit.low else y, levels)
    yield _Notation("output", habit="writing the error t − y as the output", less="output")
    yield _Notation("Δw", lambda dw, _: dw / training.rate, "writing Δw before multiplying by η")
    yield _Notation("Δw", lambda dw, _: -dw, "writing Δw as the amount to subtract")
    without_bias = "leaving out the bias in the column of sums"
    yield _Notation("sum", lambda a, row: a - row["before"][0] * unit.bias_input, without_bias)
    turned = "turning the signs round for a low target"
    for field in ("x", "sum"):
        yield _Notation(field, lambda a, row: a if row["t"][0] > 0 else -a, turned)
    yield from (_Notation(field, habit=NO_VALUE) for field in _WORKING)
