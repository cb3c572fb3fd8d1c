"""The one step that gives each column of a table its role: target, input, or left out."""

from typing import NamedTuple

from marki.data.tables import left_out
from marki.data.tables.column_names import choice_of, listed
from marki.data.tables.headings import names_a_target
from marki.data.tables.table import Column, Table
from marki.data.tables.targets import find_targets
from marki.errors import InputError


class Roles(NamedTuple):
    """Any column that is neither a target nor an input is left out."""

    targets: list[Column]
    inputs: list[Column]
    reasons: dict[Column, str]  # for those that marki left out


def assign_roles(
    table: Table, targets: list[Column], inputs: list[Column], *, taught: bool
) -> Roles:
    """The roles of a training table's columns. `targets` and `inputs` are the user's, if any.

    A rule that is not `taught` does without a target. Where the table can be read in several ways,
    this raises `InputError` with a choice for each.
    """
    columns = table.columns
    reasons = {} if table.sparse else left_out.certain_reasons(columns)
    free = [c for c in columns if c not in inputs and _may_be_target(c, reasons.get(c))]
    if free and len(columns) > 1 and not targets:
        targets = find_targets(free) if taught else _labels(free)
    if taught and not targets:
        raise InputError(f"{table.source} needs a column of targets beside its inputs.")
    if inputs:
        return Roles(targets, inputs, {})

    others = [column for column in columns if column not in targets]
    reasons = {column: reasons[column] for column in others if column in reasons}
    worded = [column for column, reason in reasons.items() if reason == left_out.ALL_DIFFER]
    if len(others) in (1, len(worded)):  # there is nothing else to learn from
        return Roles(targets, others, {})
    doubts = {}
    if worded not in (columns[:1], columns[-1:]):  # where names would stand
        doubts = {column: f"{reasons.pop(column)}, so it may only name them" for column in worded}
    kept = [column for column in others if column not in reasons]
    if kept[1:] and kept[0] is columns[0] and left_out.may_number_rows(kept[0]):
        doubts[kept[0]] = "may only number the rows"
    for column in kept if kept[1:] and len(targets) == 1 else ():
        if left_out.repeats_target(column, targets[0]):
            reasons[column] = "repeats the target"
        elif left_out.may_repeat_target(column, targets[0], kept):
            doubts[column] = "has one value for each class, so it may repeat the target"
    inputs = [column for column in kept if column not in reasons]
    if not doubts:
        return Roles(targets, inputs, reasons)

    # The choices are to keep the doubtful columns, or to leave out one or all.
    facts = "; ".join(f"{column.title} {doubt}" for column, doubt in doubts.items())
    choices = []
    for out in dict.fromkeys([(), *((column,) for column in doubts), tuple(doubts)]):
        label = f"leave out {listed(out)}" if out else f"keep {listed(list(doubts))}"
        if rest := [column for column in inputs if column not in out]:
            choices.append(choice_of(label, target=targets, columns=rest))
    raise InputError(f"{table.source}: {facts}. Which columns are the inputs?", choices)


def _may_be_target(column: Column, reason: str | None) -> bool:
    is_at_an_end = column.index in (0, len(column.table.names) - 1)
    if is_at_an_end and reason in (left_out.ALL_DIFFER, left_out.ONE_WORD, left_out.EMPTY):
        return True
    return not reason or (names_a_target(column.name) and reason != left_out.BESIDE)


def _labels(columns: list[Column]) -> list[Column]:
    """With no teacher, a column is one more input unless it clearly holds classes."""
    try:
        target, *more = find_targets(columns)
    except InputError:
        return []
    is_last_pair = target is columns[-1] and target.variety == 2
    is_clear = is_last_pair or not target.numbers.size or names_a_target(target.name)
    return [target] if is_clear and not more else []
