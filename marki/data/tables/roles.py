"""The one step that gives each column of a table its role: target, input, or left out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from marki.data.tables.column_names import choice_of, listed
from marki.data.tables.columns import Column, columns_of
from marki.data.tables.grid import Table
from marki.data.tables.headings import names_a_target
from marki.data.tables.left_out import (
    MAY_BE_TARGET,
    Reason,
    left_out,
    may_number_rows,
    may_repeat_target,
    repeats_target,
)
from marki.data.tables.targets import find_targets
from marki.errors import InputError


@dataclass(frozen=True)
class Roles:
    """Columns by their indices. Any that is neither target nor input is left out."""

    targets: Sequence[int]
    inputs: Sequence[int]
    reasons: Mapping[int, Reason] = field(default_factory=dict)  # for those that marki left out


def assign_roles(
    table: Table, targets: Sequence[int], inputs: Sequence[int], *, taught: bool
) -> Roles:
    """The roles of a training table's columns. `targets` and `inputs` are the user's, if any.

    A rule that is not `taught` does without a target. Where the table can be read in several ways,
    this raises `InputError` with a choice for each.
    """
    columns = columns_of(table)
    reasons = {} if table.sparse else left_out(columns)
    given = set(inputs)
    free = [c for c in columns if c.index not in given and _may_be_target(c, reasons)]
    if free and len(columns) > 1 and not targets:
        targets = [column.index for column in (find_targets if taught else _labels)(free)]
    if taught and not targets:
        raise InputError(f"{table.source} needs a column of targets beside its inputs.")
    if inputs:
        return Roles(targets, inputs)

    others = [column for column in columns if column.index not in targets]
    reasons = {index: reason for index, reason in reasons.items() if index not in targets}
    worded = [index for index, reason in reasons.items() if reason == Reason.ALL_DIFFER]
    if len(others) in (1, len(worded)):  # there is nothing else to learn from
        return Roles(targets, [column.index for column in others])
    doubts = {}
    if worded not in ([0], [len(columns) - 1]):  # where names would stand
        doubts = {index: f"{reasons.pop(index)}, so it may only name them" for index in worded}
    kept = [column for column in others if column.index not in reasons]
    if kept[1:] and kept[0].index == 0 and may_number_rows(kept[0]):
        doubts[0] = "may only number the rows"
    if kept[1:] and len(targets) == 1:
        target = columns[targets[0]]
        for column in kept:
            if repeats_target(column, target):
                reasons[column.index] = Reason.REPEATS_TARGET
            elif may_repeat_target(column, target, kept):
                doubts[column.index] = "has one value for each class, so it may repeat the target"
    roles = Roles(targets, [c.index for c in kept if c.index not in reasons], reasons)
    if doubts:
        raise _input_or_not(table, roles, doubts)
    return roles


def _may_be_target(column: Column, reasons: Mapping[int, Reason]) -> bool:
    reason = reasons.get(column.index)
    if reason in MAY_BE_TARGET and column.index in (0, len(column.table.names) - 1):
        return True
    return not reason or (names_a_target(column.heading) and reason != Reason.BESIDE)


def _labels(columns: Sequence[Column]) -> Sequence[Column]:
    """With no teacher, a column is one more input unless it clearly holds classes."""
    try:
        target, *more = find_targets(columns)
    except InputError:
        return []
    is_last_pair = target is columns[-1] and target.variety == 2
    is_clear = is_last_pair or not target.numbers.size or names_a_target(target.heading)
    return [target] if is_clear and not more else []


def _input_or_not(table: Table, roles: Roles, doubts: Mapping[int, str]) -> InputError:
    """The question that offers to keep the doubtful columns, or to leave out one or all."""
    facts = "; ".join(f"{table.title(index)} {doubt}" for index, doubt in doubts.items())
    choices = []
    for out in dict.fromkeys([(), *((index,) for index in doubts), tuple(doubts)]):
        label = f"leave out {listed(table, out)}" if out else f"keep {listed(table, list(doubts))}"
        if inputs := [index for index in roles.inputs if index not in out]:
            choices.append(choice_of(label, table, target=roles.targets, columns=inputs))
    return InputError(f"{table.source}: {facts}. Which columns are the inputs?", choices)
