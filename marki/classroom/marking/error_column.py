"""The column of errors, which books define in several ways. A table must keep to one of them."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from itertools import product

from marki.classroom.marking.judging import MarkedRow, WrongCell
from marki.classroom.marking.marked_table import MarkedTable
from marki.classroom.reading.headings import says_t_minus_y
from marki.exact.numerals import Number

_Definition = Callable[[Number], Number]  # what is written for a difference e, such as t − y

_OTHER_BOOKS: list[_Definition] = [
    lambda e: e * Fraction(1, 2),
    lambda e: -e,
    lambda e: Fraction((e > 0) - (e < 0)),
    lambda e: Fraction(e != 0),  # 1 for a mistake
    lambda e: max(e, -e),
    lambda e: e * e,
    lambda e: e * e / 2,
]


def with_errors_marked(
    marking: MarkedTable, heading: str, *, has_habit: bool
) -> MarkedTable | None:
    """The table with a fault for each wrong error in a row that is otherwise right.

    The error is t − y, or another usual definition if more rows fit that and `heading` allows it.
    Gives None if the rows have no one error each, as with whole epochs or several response units.
    """
    procedure = marking.procedure
    rule = procedure.training.rule
    if marking.reading.layout.each_row == "epoch" or procedure.problem.units > 1 or not rule.taught:
        return None
    subtracted = ["sum", "output"] if rule.fits_sums else ["o", "output"]
    definitions: list[_Definition] = [lambda e: e]
    if has_habit:  # −1 written for a low level of 0 doubles the error, and the reverse halves it
        definitions.append(lambda e: e * Fraction(1, 2) if procedure.unit.low else e * 2)
    if not says_t_minus_y(heading):
        definitions += _OTHER_BOOKS
    markings = (
        replace(marking, entries=[_marked(entry, field, definition) for entry in marking.entries])
        for definition, field in product(definitions, subtracted)
    )
    return min(markings, key=lambda each: len(each.faults))


def _marked(entry: MarkedRow, subtracted: str, definition: _Definition) -> MarkedRow:
    if entry.wrong_cell or not (entry.step and entry.row and entry.row.error):
        return entry
    right = definition(entry.step.working["t"][0] - entry.step.working[subtracted][0])
    if entry.row.error.stands_for(right):
        return entry
    return entry._replace(wrong_cell=WrongCell("error", 1, written=entry.row.error, right=right))
