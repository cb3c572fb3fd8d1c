"""Columns of working that are known by their numbers.

The weights show which step each row is. A column of errors, one whose heading is unknown, and one
that does not hold what marki would put there, are then judged apart: each as the quantity that fits
most of its rows. Some of those are habits, which are charged once, since the weights show that the
rule was followed and the column could have been left out at no cost.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from marki.classroom.marking.alignment import best_marking
from marki.classroom.marking.judging import MarkedRow, WrongCell, wrong_cells
from marki.classroom.marking.marked_table import MarkedTable
from marki.classroom.marking.mistakes import NO_VALUE
from marki.classroom.marking.procedure import Procedure, Working
from marki.classroom.reading.cells import AnyNumber
from marki.classroom.reading.headings import ERRORS, FIELDS
from marki.classroom.reading.layouts import Reading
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

    def wrong_cells(self, entry: MarkedRow, key: str) -> Iterator[WrongCell]:
        """Those of a row's column `key`, if that is written in this way."""
        working = entry.step.working
        numbers = [working["t"][0] - working[self.less][0]] if self.less else working[self.field]
        for cell in wrong_cells(entry.row, {key: [self.write(n, working) for n in numbers]}):
            if not (self.habit == NO_VALUE and cell.lacks_value):
                yield cell._replace(apart=True)


def mark_columns(
    procedure: Procedure, readings: list[Reading]
) -> tuple[MarkedTable, list[str], list[str]]:
    """A table's best marking, the names of its habits, and what is not marked in its columns."""

    def setting_apart(fields: Collection[str]) -> MarkedTable:
        apart = [replace(r, rows=[row._replace(apart=fields) for row in r.rows]) for r in readings]
        return best_marking(procedure, apart)

    marking = best_marking(procedure, readings)
    notations = list(_notations(procedure))
    found: dict[str, _Notation] = {}
    is_in_working = any(entry.wrong_field in _WORKING for entry in marking.wrong)
    # A real mistake, such as leaving out η, shows in the working and in the weights too.
    if is_in_working and (marking.weights_follow_rule or not marking.mistakes_throughout):
        by_weights = setting_apart(_WORKING)
        for notation in notations:
            if (field := notation.field) in _WORKING and field not in found:
                misses = partial(_misses, _right_rows(by_weights, field), field)
                # It must account for most of the wrong cells, and a habit must show twice.
                if misses(_Notation(field)) > max(2 * misses(notation), bool(notation.habit)):
                    found[field] = notation
        if found:
            marking = setting_apart([*found])
    habits = list(dict.fromkeys(each.habit for each in found.values() if each.habit))
    rows = marking.reading.rows
    others = [key for key in rows[-1].numbers if key not in FIELDS]
    for key in others[:_MOST_TRIED]:
        if notations and (entries := _right_rows(marking, key)):
            misses = partial(_misses, entries, key)
            own = [each for each in notations if each.field == key and each.habit in ("", *habits)]
            best = min(own or notations, key=misses)
            # Under an unknown heading, it must fit much better than one number in every row would.
            alike = max(Counter(str(entry.row.numbers[key]) for entry in entries).values())
            if own or 2 * misses(best) < max(len(entries) - alike, 1):
                found[key] = best
    not_marked = [f"the column {k!r}" if k in ERRORS else k for k in others if k not in found]
    not_marked += [
        f"the words given for {field}"
        for field in rows[-1].numbers
        if any(isinstance(cell, AnyNumber) for row in rows for cell in row.written(field))
    ]
    entries = [_judged_apart(entry, found) for entry in marking.entries]
    return replace(marking, entries=entries), habits, not_marked


def _right_rows(marking: MarkedTable, key: str) -> list[MarkedRow]:
    """The first steps that are otherwise right, and have something in this column."""
    entries = marking.entries[:_MOST_TRIED]
    return [e for e in entries if e.step.record and e.row.written(key) and not e.wrong_cell]


def _misses(entries: list[MarkedRow], key: str, notation: _Notation) -> int:
    return sum(any(notation.wrong_cells(entry, key)) for entry in entries)


def _judged_apart(entry: MarkedRow, found: dict[str, _Notation]) -> MarkedRow:
    if entry.wrong_cell or not entry.step.record:
        return entry
    cells = (cell for key in found for cell in found[key].wrong_cells(entry, key))
    return entry._replace(wrong_cell=next(cells, None))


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
