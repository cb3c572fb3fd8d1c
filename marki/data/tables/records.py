"""A table's rows as records, once its columns have their roles, with an account of the reading."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from marki import limits
from marki.data.rows import Reading, Rows
from marki.data.tables.column_names import choice_of, find_columns, listed, shortened, spans
from marki.data.tables.columns import Column
from marki.data.tables.grid import Table
from marki.data.tables.inputs import StrayWordsError, has_stray_words
from marki.data.tables.matching import match_roles
from marki.data.tables.roles import Roles, assign_roles
from marki.errors import Choice, InputError, InputWarning, quote
from marki.exact.numerals import count

_GATE = re.compile(r"\b(n?and|n?or|xn?or)\b", re.IGNORECASE)


def table_rows(
    table: Table,
    target: Sequence[str | int],
    columns: Sequence[str | int],
    *,
    taught: bool,
    has_bias: bool,
    trained: Rows | None,
    read_inputs: Callable[[Table, Sequence[int], int], Rows],
) -> Rows:
    """The records of `table`. `target` and `columns` are the user's choices, and may be empty.

    `has_bias` says that the machine has a bias input of its own. `trained` gives its training rows,
    when these are new ones for it. `read_inputs` takes the table, its input columns and the number
    of labelled rows, on which their treatment depends.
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
    if trained is None and table.amount_cells and all(map(Column.has_at_most, answers)):
        answers = [Column(table.as_written(), column) for column in roles.targets]  # a class, 5%
    labels = tuple(column.labels for column in answers)
    unlabelled = answers[0].gaps.sum() if answers else 0
    try:
        rows = read_inputs(table, roles.inputs, len(table.cells) - int(unlabelled))
    except StrayWordsError as error:
        choices = _without_stray_words(table, roles) if trained is None else []
        guesses = [notice.message for notice in _encoding_notices(table)]
        raise InputError(" ".join([error.message, *guesses]), choices) from None
    reading = _reading(table, roles, layout)
    notices = _notices(table, roles)
    if trained is not None:
        reading = replace(reading, lines_between=_lines_between(table))
    elif has_bias:
        notices += _about_a_bias_column(table, roles.inputs)
    return replace(
        rows,
        labels=labels,
        target_names=tuple(table.names[column] for column in roles.targets),
        layout=tuple(layout),
        reading=reading,
        notices=tuple(notices),
    )


def _without_stray_words(table: Table, roles: Roles) -> list[Choice]:
    stray = [index for index in roles.inputs if has_stray_words(Column(table, index))]
    inputs = [index for index in roles.inputs if index not in stray]
    label = f"leave out {listed(table, stray)}"
    return [choice_of(label, table, target=roles.targets, columns=inputs)] if inputs else []


def _reading(table: Table, roles: Roles, layout: list[int]) -> Reading:
    left_out = [column for column, role in enumerate(layout) if not role]
    summary = f"Inputs: {listed(table, roles.inputs)}."
    if roles.targets:
        summary = f"Target: {listed(table, roles.targets)}. {summary}"
    if unexplained := [column for column in left_out if column not in roles.reasons]:
        summary += f" Not used: {listed(table, unexplained)}."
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


def _notices(table: Table, roles: Roles) -> list[InputWarning]:
    """What marki dropped or guessed, and how to have it otherwise."""
    notices = [
        InputWarning(f"Left out of {table.source}: {table.title(column)}, which {reason}.")
        for column, reason in sorted(roles.reasons.items())
    ]
    plain = [column for column in roles.inputs if not _GATE.search(table.names[column])]
    learns_a_gate = any(_GATE.search(table.names[column]) for column in roles.targets)
    if learns_a_gate and 1 < len(plain) < len(roles.inputs):
        without = choice_of("learn without them", table, columns=plain)
        notices.append(InputWarning("Other gates' outputs are among the inputs.", [without]))
    if skipped := table.skipped_lines:
        lines = shortened(spans(skipped, " to "))
        what = f"line {lines}, as a note" if len(skipped) == 1 else f"lines {lines}, as notes"
        notices.append(InputWarning(f"Left out of {table.source}: {what}."))
    if others := table.other_sheets:
        what = f"the numbers on {shortened(list(map(quote, others)))}"
        first = Choice(f"read {quote(others[0])}", {"sheet": others[0]})
        notices.append(InputWarning(f"Left out of {table.source}: {what}.", [first]))
    return [*notices, *_encoding_notices(table)]


def _about_a_bias_column(table: Table, inputs: Sequence[int]) -> list[InputWarning]:
    """A notice if just one input is always +1, or always −1. Several are a pattern's margin."""
    first, last = table.values.floats[table.cells[[0, -1]][:, inputs]]
    likely = np.compress((abs(first) == 1) & (first == last), inputs).tolist()
    constant = [i for i in likely if (table.cells[:, i] == table.cells[0, i]).all()]
    if len(constant) != 1:
        return []
    message = (
        f"In {table.source}, {table.title(constant[0])} is constant, so its knob is a second bias. "
        "A book's bias input is the setting unit.bias_input: make that 0 to use only this column."
    )
    return [InputWarning(message)]


def _encoding_notices(table: Table) -> list[InputWarning]:
    if not (guess := table.guessed_encoding):
        return []
    message = f"{table.source} is not Unicode, so its code page was guessed: {guess}."
    usual = "cp1250" if guess == "cp1252" else "cp1252"
    other = Choice("try another if its words look wrong", {"encoding": usual})
    return [InputWarning(message, [other])]
