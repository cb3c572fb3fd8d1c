"""A table's rows as records, once its columns have their roles, with an account of the reading."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from marki import limits
from marki.data.rows import Reading, Rows
from marki.data.tables.columns import Column, as_option, find_columns, spans
from marki.data.tables.grid import Table
from marki.data.tables.inputs import StrayWordsError
from marki.data.tables.left_out import COUNTS_ROWS, INDEX
from marki.data.tables.matching import match_roles
from marki.data.tables.roles import Roles, as_options, assign_roles
from marki.data.tables.targets import has_few_values
from marki.errors import InputError, quote
from marki.exact.numerals import count

_MOST_LISTED = 8
_GATE = re.compile(r"\b(n?and|n?or|xn?or)\b", re.IGNORECASE)


def table_rows(
    table: Table,
    target: Sequence[str | int],
    columns: Sequence[str | int],
    *,
    taught: bool,
    trained: Rows | None,
    read_inputs: Callable[[Table, Sequence[int], int], Rows],
) -> Rows:
    """The records of `table`. `target` and `columns` are the user's choices, and may be empty.

    `trained` gives a machine's training rows, when these are new ones for it. `read_inputs` takes
    the table, its input columns and the number of labelled rows, on which their treatment depends.
    """
    targets, inputs = find_columns(table, target), find_columns(table, columns)
    if both := set(inputs) & set(targets):
        raise InputError(f"{table.title(min(both))} of {table.source} is both input and target.")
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

    layout = [0] * len(table.names)
    for number, column in enumerate(roles.inputs, 1):
        layout[column] = number
    for number, column in enumerate(roles.targets, 1):
        layout[column] = -number
    answers = [Column(table, column) for column in roles.targets]
    if trained is None and table.amount_cells and all(map(has_few_values, answers)):
        answers = [Column(table.as_written(), column) for column in roles.targets]  # a class, 5%
    labels = tuple(column.labels for column in answers)
    unlabelled = answers[0].gaps.sum() if answers else 0
    try:
        rows = read_inputs(table, roles.inputs, len(table.cells) - int(unlabelled))
    except StrayWordsError as error:
        without = as_options(table, roles.targets, roles.inputs)
        can_leave_out = trained is None and "--columns" in without
        advice = [f"Or leave such columns out, with {without}."] if can_leave_out else []
        raise InputError(" ".join([str(error), *advice, *_encoding_notices(table)])) from None
    reading = _reading(table, roles, layout)
    if trained is not None:
        reading = replace(reading, lines_between=_lines_between(table))
    return replace(
        rows,
        labels=labels,
        target_names=tuple(table.names[column] for column in roles.targets),
        layout=tuple(layout),
        reading=reading,
        notices=tuple(_notices(table, roles)),
    )


def _reading(table: Table, roles: Roles, layout: list[int]) -> Reading:
    left_out = [column for column, role in enumerate(layout) if not role]
    summary = f"Inputs: {_listed(table, roles.inputs)}."
    if roles.targets:
        summary = f"Target: {_listed(table, roles.targets)}. {summary}"
    if unexplained := [column for column in left_out if column not in roles.reasons]:
        summary += f" Not used: {_listed(table, unexplained)}."
    return Reading(
        targets=[table.numbers[column] for column in roles.targets],
        inputs=[table.numbers[column] for column in roles.inputs],
        left_out=[table.numbers[column] for column in left_out],
        skipped_lines=list(table.skipped_lines),
        summary=f"Read {count(len(table.cells), 'row')} from {table.source}. {summary}",
    )


def _lines_between(table: Table) -> list[int]:
    first, last = int(table.lines[0]), int(table.lines[-1])
    if last - first < len(table.lines) or any("\n" in text for text in table.texts):
        return []  # there are none, or a cell's line break may account for them
    return list(np.setdiff1d(np.arange(first, last), table.lines).tolist())


def _notices(table: Table, roles: Roles) -> list[str]:
    """What marki dropped or guessed, and how to have it otherwise."""
    notices = []
    if roles.other_targets:
        other = f"--target {as_option(table, roles.other_targets)}"
        notices.append(
            f"The machine learns {_listed(table, roles.targets)}. "
            f"To learn {_listed(table, roles.other_targets)} instead, give {other}."
        )
    for column, reason in sorted(roles.reasons.items()):
        notice = f"Left out of {table.source}: {table.title(column)}, which {reason}."
        if reason in (COUNTS_ROWS, INDEX):
            notice += f" To keep it, give --columns {as_option(table, [column, *roles.inputs])}."
        notices.append(notice)
    plain = [column for column in roles.inputs if not _GATE.search(table.names[column])]
    learns_a_gate = any(_GATE.search(table.names[column]) for column in roles.targets)
    if learns_a_gate and 1 < len(plain) < len(roles.inputs):
        notices.append(
            "Other gates' outputs are among the inputs. "
            f"To learn without them, give --columns {as_option(table, plain)}."
        )
    if skipped := table.skipped_lines:
        lines = _shortened(spans(skipped, " to "))
        what = f"line {lines}, as a note" if len(skipped) == 1 else f"lines {lines}, as notes"
        notices.append(f"Left out of {table.source}: {what}.")
    if others := table.other_sheets:
        notices.append(
            f"Left out of {table.source}: the numbers on {_shortened(list(map(quote, others)))}. "
            "Only the first sheet with numbers is read."
        )
    return [*notices, *_encoding_notices(table)]


def _encoding_notices(table: Table) -> list[str]:
    if not table.guessed_encoding:
        return []
    return [
        f"{table.source} is not Unicode, so its code page was guessed: {table.guessed_encoding}. "
        "If its words look wrong, give another, such as --encoding cp1252."
    ]


def _listed(table: Table, columns: Sequence[int]) -> str:
    """By name, or by number where they have none."""
    if any(table.names[column] for column in columns):
        return _shortened([table.names[column] or table.title(column) for column in columns])
    numbers = _shortened(spans([table.numbers[column] for column in columns], " to "))
    return f"column {numbers}" if len(columns) == 1 else f"columns {numbers}"


def _shortened(items: Sequence[str]) -> str:
    if len(items) <= _MOST_LISTED:
        return ", ".join(items)
    return f"{', '.join(items[:3])}, …, {items[-1]} ({len(items):,} in all)"
