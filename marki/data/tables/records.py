"""A table's rows as records, once its columns have their roles, with an account of the reading."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from marki import limits
from marki.data.classes import MOST_GRADES
from marki.data.rows import Reading, Rows
from marki.data.tables.column_names import choice_of, find_columns, listed, shortened, spans
from marki.data.tables.matching import match_roles
from marki.data.tables.roles import Roles, assign_roles
from marki.data.tables.table import Table
from marki.errors import InputError, InputWarning
from marki.exact.numerals import count

_GATE = re.compile(r"\b(n?and|n?or|xn?or)\b", re.IGNORECASE)


def find_roles(
    table: Table,
    target: Sequence[str | int],
    columns: Sequence[str | int],
    *,
    taught: bool,
    trained: Rows | None,
) -> Roles:
    """The roles of the table's columns. `target` and `columns` are the user's, and may be empty.

    `trained` gives a machine's training rows, when these are new ones for it.
    """
    targets, inputs = find_columns(table, target), find_columns(table, columns)
    for column in table.columns:
        if column in targets and column in inputs:
            raise InputError(f"{column.title} of {table.source} is both input and target.")
    if trained is None:
        roles = assign_roles(table, targets, inputs, taught=taught)
    else:
        roles = match_roles(table, trained, targets, inputs)
    if not roles.inputs:
        raise InputError(f"{table.source} needs a column of inputs beside its targets.")
    limits.refuse_over(limits.INPUTS, len(roles.inputs), f"inputs in {table.source}")
    if trained is not None and len(roles.inputs) != trained.columns:
        wanted = count(trained.columns, "input")
        raise InputError(f"the machine takes rows of {wanted}, not {len(roles.inputs)}.")
    return roles


def as_records(rows: Rows, table: Table, roles: Roles, *, are_new: bool, has_bias: bool) -> Rows:
    """The `rows` of a table's inputs, with their labels and with all that there is to tell.

    `has_bias` says that the machine has a bias input of its own.
    """
    targets, inputs, reasons = roles
    layout = dict.fromkeys(table.columns, 0)
    layout |= {column: number for number, column in enumerate(inputs, 1)}
    layout |= {column: -number for number, column in enumerate(targets, 1)}
    left_out = [column for column, role in layout.items() if not role]
    summary = f"Read {count(len(rows), 'row')} from {table.source}. "
    summary += f"Target: {listed(targets)}. " if targets else ""
    summary += f"Inputs: {listed(inputs)}."
    if unexplained := [column for column in left_out if column not in reasons]:
        summary += f" Not used: {listed(unexplained)}."
    reading = Reading(
        targets=[column.number for column in targets],
        inputs=[column.number for column in inputs],
        left_out=[column.number for column in left_out],
        skipped_lines=table.skipped_lines,
        summary=summary,
        lines_between=_lines_between(table) if are_new else (),
    )
    if not are_new and all(column.variety <= MOST_GRADES for column in targets):
        # A class that is called 5% keeps its sign.
        targets = [replace(c, text=c.with_signs) if c.with_signs else c for c in targets]
    return replace(
        rows,
        labels=tuple(column.labels for column in targets),
        target_names=tuple(column.heading for column in targets),
        layout=tuple(layout.values()),
        reading=reading,
        notices=tuple(_notices(table, roles, has_bias=has_bias and not are_new)),
    )


def _lines_between(table: Table) -> list[int]:
    if any("\n" in column.text for column in table.columns):
        return []  # a cell's line break may account for them
    return sorted(set(range(table.lines[0], table.lines[-1])).difference(table.lines))


def _notices(table: Table, roles: Roles, *, has_bias: bool) -> Iterator[InputWarning]:
    """What marki dropped or guessed, and how to have it otherwise."""
    targets, inputs, reasons = roles
    for column in filter(reasons.get, table.columns):
        yield InputWarning(f"Left out of {table.source}: {column.title}, which {reasons[column]}.")
    plain = [column for column in inputs if not _GATE.search(column.heading)]
    if any(_GATE.search(column.heading) for column in targets) and 1 < len(plain) < len(inputs):
        without = choice_of("learn without them", columns=plain)
        yield InputWarning("Other gates' outputs are among the inputs.", [without])
    if skipped := table.skipped_lines:
        lines = shortened(spans(skipped, " to "))
        what = f"line {lines}, as a note" if len(skipped) == 1 else f"lines {lines}, as notes"
        yield InputWarning(f"Left out of {table.source}: {what}.")
    yield from table.notices

    # Several such inputs are a pattern's margin.
    constant = [c for c in inputs if abs(c.floats[0]) == 1 and (c.floats == c.floats[0]).all()]
    if has_bias and len(constant) == 1:
        yield InputWarning(
            f"In {table.source}, {constant[0].title} is constant, so its knob is a second bias. "
            "A book's bias input is the setting unit.bias_input: make that 0 to use only this "
            "column."
        )
