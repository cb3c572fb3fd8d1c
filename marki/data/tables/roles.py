"""The one step that gives each column of a table its role: target, input, or left out."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from marki.data.tables.columns import Column, as_option, columns_of
from marki.data.tables.grid import Table
from marki.data.tables.inputs import has_stray_words
from marki.data.tables.left_out import (
    BESIDE,
    COUNTS_ROWS,
    EMPTY,
    NAMES_ROWS,
    NUMBERS_ROWS,
    ONE_WORD,
    REMARKS,
    UNSURE,
    WORD_AND_GAPS,
    beside_the_table,
    repeats_target,
    why_left_out,
)
from marki.data.tables.targets import Choice, choose_targets, could_be_classes, is_named_as_target
from marki.errors import InputError, quote
from marki.exact.numerals import to_json

_MOST_OFFERED = 4
_MOST_COMPARED = 100
_TICKS = ("x", "✓", "✔", "y", True)  # True stands for yes and 1 too


@dataclass(frozen=True)
class Roles:
    """Columns by their indices. Any that is neither target nor input is left out."""

    targets: Sequence[int]
    inputs: Sequence[int]
    reasons: Mapping[int, str] = field(default_factory=dict)  # for those that marki left out
    other_targets: Sequence[int] = ()  # what else could have been the target


def assign_roles(
    table: Table, targets: Sequence[int], inputs: Sequence[int], *, taught: bool
) -> Roles:
    """The roles of a training table's columns. `targets` and `inputs` are the user's, if any.

    A rule that is not `taught` does without a target. Where the table can be read in two ways,
    this raises `InputError` with the options that choose each.
    """
    columns = columns_of(table)
    reasons = _reasons(table, columns)
    given = {*targets, *inputs}
    choice = Choice([columns[index] for index in targets])
    if not targets:
        free = [column for column in columns if column.index not in given]
        choice = _choose(free, reasons, taught=taught)
        if taught and free and reasons.get(free[-1].index) not in (REMARKS, BESIDE):
            _refuse_ticks(free[-1], choice)
    if taught and not choice.targets:
        raise _which_target(table, choice, inputs, reasons)

    chosen = [column.index for column in choice.targets]
    other_targets = [column.index for other in choice.others[:1] for column in other]
    if inputs:
        return Roles(chosen, inputs, other_targets=other_targets)
    reasons = {index: reason for index, reason in reasons.items() if index not in chosen}
    inputs = _inputs(table, chosen, reasons)
    if len(chosen) == 1 and len(inputs) > 1:
        reasons |= dict.fromkeys(
            _copies_of_target(columns, inputs, chosen[0]), "repeats the target"
        )
        inputs = _inputs(table, chosen, reasons)
    if not inputs and reasons.get(0) in (UNSURE, NUMBERS_ROWS, COUNTS_ROWS):
        inputs = [0]  # there is nothing else to learn from
        del reasons[0]
    if reasons.get(0) == UNSURE:
        raise InputError(
            f"{table.source}: {table.title(0)} counts up row by row, so it may be an input or "
            f"only number the rows. Keep it with {as_options(table, chosen, [0, *inputs])}, or "
            f"leave it out with {as_options(table, chosen, inputs)}."
        )
    return Roles(chosen, inputs, reasons, other_targets)


def as_options(table: Table, targets: Sequence[int], inputs: Sequence[int]) -> str:
    """The options that choose just these targets, and those of these inputs that can be read."""
    usable = _readable(table, inputs)
    parts = [f"--target {as_option(table, targets)}"] if targets else []
    if usable:
        parts.append(f"--columns {as_option(table, usable)}")
    return " ".join(parts)


def _readable(table: Table, inputs: Sequence[int]) -> list[int]:
    return [index for index in inputs if not has_stray_words(Column(table, index))]


def _reasons(table: Table, columns: list[Column]) -> dict[int, str]:
    if table.sparse:
        return {}
    reasons = {column.index: why_left_out(column, columns) for column in columns}
    reasons |= {column.index: BESIDE for column in beside_the_table(columns)}
    return {index: reason for index, reason in reasons.items() if reason}


def _copies_of_target(columns: list[Column], inputs: Sequence[int], target: int) -> list[int]:
    """The inputs that repeat the target, among those that are named, worded or next to it."""
    likely = [
        i for i in inputs if columns[i].name or columns[i].has_words_or_gaps or abs(i - target) == 1
    ]
    return [i for i in likely[:_MOST_COMPARED] if repeats_target(columns[i], columns[target])]


def _inputs(table: Table, targets: Sequence[int], reasons: Mapping[int, str]) -> list[int]:
    return [i for i in range(len(table.names)) if i not in targets and i not in reasons]


def _choose(free: list[Column], reasons: Mapping[int, str], *, taught: bool) -> Choice:
    """The targets among the columns that the user has not named. Some have `reasons` to go."""
    kept = [c for c in free if c.index not in reasons or _may_still_be_target(c, reasons)]
    choice = choose_targets(kept)
    is_sure = any(column.holds_words or is_named_as_target(column) for column in choice.targets)
    last = free[-1] if free else None
    if (
        last
        and not is_sure
        and reasons.get(last.index) in (NAMES_ROWS, ONE_WORD, WORD_AND_GAPS, EMPTY)
    ):
        # A word for each row, or one for all, may be the labels of a small table.
        found = choice.targets
        is_pixel = any(c not in found and c.is_like(target) for c in kept for target in found)
        if found and not is_pixel and last.variety == last.rows:
            is_doubtful = could_be_classes(last) and last.name != "name"
            choice = Choice([], [found, [last]]) if is_doubtful else choice
        elif last not in kept:
            kept.append(last)
            choice = choose_targets(kept)
    if taught:
        return choice
    # With no teacher, a column of numbers is one more input unless it clearly holds two classes.
    if len(choice.targets) != 1 or len(free[0].table.names) == 1:
        return Choice([])
    (target,) = choice.targets
    is_last_pair = target is kept[-1] and target.variety == 2
    is_labels = is_last_pair or not target.numbers.size or is_named_as_target(target)
    return Choice([target] if is_labels else [])


def _refuse_ticks(last: Column, choice: Choice) -> None:
    """Raise `InputError` if the `last` column, with one value and gaps, may be two classes.

    It is taken for a remark if the target has a target's name, or if it follows the target and
    its value is no tick.
    """
    if not (last.has_words_or_gaps and last.variety == 1 and last.gaps.any()):
        return
    table, (tick,) = last.table, last.sizes
    follows = any(column.index == last.index - 1 for column in choice.targets)
    if any(map(is_named_as_target, choice.targets)) or (follows and tick.value not in _TICKS):
        return
    cure = "write the other class in each gap"
    if gap := last.labels[int(last.gaps.argmax())]:  # such as NA, which can be a class
        classes = shlex.quote(f"records.classes={to_json(sorted([tick.text, gap.text]))}")
        cure = f"give {as_options(table, [last.index], ())} --set {classes}"
    message = f"{table.source}: {last.title} holds only {quote(tick.text)} and gaps, "
    message += f"and a gap is no class. To learn it, {cure}."
    for other in filter(None, [choice.targets, *choice.others]):
        if last not in other:
            message += f" Or give {as_options(table, [column.index for column in other], ())}."
            break
    raise InputError(message)


def _may_still_be_target(column: Column, reasons: Mapping[int, str]) -> bool:
    return is_named_as_target(column) and reasons[column.index] != BESIDE


def _which_target(
    table: Table, choice: Choice, inputs: Sequence[int], reasons: Mapping[int, str]
) -> InputError:
    offers = []
    for group in choice.others[:_MOST_OFFERED]:
        targets = [column.index for column in group]
        rest = inputs or _inputs(table, targets, reasons)
        # Name the inputs too where the target alone would only lead to another question.
        in_doubt = UNSURE in reasons.values() or len(_readable(table, rest)) < len(rest)
        offer = as_options(table, targets, rest if in_doubt and not inputs else ())
        if rest:
            offers.append(offer if group[0].variety > 1 else f"{offer} (all one class)")
    empty = [c for c in columns_of(table) if is_named_as_target(c) and not c.variety]
    if empty:
        return InputError(f"{table.source}: {empty[0].title} is empty. Give each record a target.")
    if not offers:
        return InputError(
            f"{table.source} has no column of classes beside its inputs: its values look like "
            "measurements. Give each record a target, such as -1 or 1, or one of a few words. "
            "To fit a column of numbers, give --rule delta and name it with --target."
        )
    return InputError(f"{table.source}: which column is the target? Give {', or '.join(offers)}.")
