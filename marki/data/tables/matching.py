"""Which columns of new records are a trained machine's inputs and targets.

`marki predict`, `[test]` and `Result.predict` all come here, with files and data frames alike.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from marki import limits
from marki.data.labels import Label
from marki.data.rows import Rows
from marki.data.tables.column_names import choice_of, listed, places_called
from marki.data.tables.headings import names_a_target
from marki.data.tables.left_out import NUMBERS_ROWS, ONE_WORD, why_left_out
from marki.data.tables.roles import Roles
from marki.data.tables.table import Column, Table
from marki.errors import InputError, first_of, quote
from marki.exact.numerals import count


def match_names(source: str, names: Sequence[str], trained: Sequence[str]) -> list[int]:
    """The place among `names` of each input that the machine was `trained` on.

    Empty where either side has no names, so that only their places can match them. Raises
    `InputError` if an input is missing, or if two columns could be it.
    """
    if not any(names) or not any(trained):
        return []
    wanted = Counter(trained)  # a name may be there twice on both sides
    found: dict[int, str] = {}
    for name in trained:
        called = places_called(names, name)
        if len(called) > wanted[name]:
            raise InputError(f"{source} has two columns called {quote(name)}. Rename one.")
        if not (free := [place for place in called if place not in found]):
            raise InputError(
                f"{source} has no column {quote(name) if name else 'without a name'}. "
                f"The machine's inputs are: {first_of([n or '(no name)' for n in trained], 20)}."
            )
        found[free[0]] = name
    return list(found)


def match_roles(table: Table, trained: Rows, targets: list[Column], inputs: list[Column]) -> Roles:
    """The roles of a new table's columns. `targets` and `inputs` are the user's, if any.

    Columns match by name where both tables have a header, and otherwise by place. The result
    has no targets where none can be told. Raises `InputError` where the inputs cannot be.
    """
    columns = table.columns
    inputs = inputs or [
        columns[place] for place in match_names(table.source, table.names, trained.column_names)
    ]
    if inputs:
        spare = [column for column in columns if column not in inputs]
        return Roles(targets or _targets_among(spare, trained), inputs, {})

    free = [column for column in columns if column not in targets]
    fitting = [roles for roles in _by_place(free, trained) if not (targets and roles.targets)]
    likely = [roles for roles in reversed(fitting) if _is_likely(roles, free, trained)]
    offers = dict.fromkeys(tuple(roles.inputs) for roles in likely or fitting)
    if likely and len(offers) == 1:
        return likely[-1]._replace(targets=targets or likely[-1].targets)
    message = f"{table.source} has {count(len(free), 'column')}, "
    message += f"but the machine has {count(trained.columns, 'input')}."
    choices = [choice_of(listed(offer), columns=offer) for offer in offers]
    raise InputError(f"{message} Which are they?" if choices else message, choices)


def _targets_among(spare: list[Column], trained: Rows) -> list[Column]:
    """By the old targets' names; or else by holding their labels, or by a target's name."""
    names, known = [column.heading for column in spare], trained.classes
    by_name = [
        spare[p] for name in trained.target_names if name for p in places_called(names, name)
    ]
    spare = [column for column in spare if _may_be_renamed_target(column, trained)]
    for found in (
        by_name,
        [column for column in spare if _holds_only(column, known)],
        [column for column in spare if names_a_target(column.name)],
        spare if all(_may_be_labels(column, known) for column in spare) else [],
    ):
        if len(found) == len(trained.labels):
            return found
    return []


def _may_be_renamed_target(column: Column, trained: Rows) -> bool:
    """0 and 1, or yes and no, are in too many columns to prove anything. A class's word is not."""
    if names_a_target(column.name) or column.name in ("y", "t", "d") or not any(column.table.names):
        return True
    has_words = column.non_numbers and any(isinstance(x.value, str) for x in trained.classes)
    if has_words and column.variety <= limits.CLASSES and column.values & trained.classes:
        return True
    return not any(trained.target_names) if column.name else column.index > 0


def _may_be_labels(column: Column, known: frozenset[Label]) -> bool:
    """Whether it may hold the `known` labels with a slip among them, or in other words."""
    if column.variety <= limits.CLASSES and column.values & known:
        return True
    is_kept = why_left_out(column) in (None, ONE_WORD)
    return is_kept and column.variety <= min(len(known), limits.CLASSES)


def _by_place(columns: list[Column], trained: Rows) -> Iterator[Roles]:
    """The ways to read so many columns that have no names, the likeliest first.

    A layout has for each column its input n, its target −n, or 0. A counter may stand before it.
    """
    bare = list(range(1, trained.columns + 1))
    as_trained = trained.layout or [*bare, *range(-1, -len(trained.labels) - 1, -1)]
    without_ids = [role for role in as_trained if role]
    unlabelled = [role for role in as_trained if role >= 0] if 0 in as_trained else bare
    plain: list[Sequence[int]] = [as_trained, without_ids, bare, unlabelled]
    for counters, layouts in enumerate((plain, plain[1:3])):
        for layout in layouts:
            if counters + len(layout) == len(columns):
                placed = dict(zip(layout, columns[counters:], strict=True))
                yield Roles(
                    targets=[placed[role] for role in sorted(placed, key=abs) if role < 0],
                    inputs=[placed[role] for role in bare],
                    reasons=dict.fromkeys(columns[:counters], NUMBERS_ROWS),
                )


def _is_likely(roles: Roles, columns: list[Column], trained: Rows) -> bool:
    """Whether each column holds what its role calls for. Readings differ only at the ends."""
    return len(roles.inputs) == len(columns) or (
        all(column.counts_rows or why_left_out(column) for column in roles.reasons)
        and all(not c.numbers.size or _holds_only(c, trained.classes) for c in roles.targets)
        and all(
            trained.words_of(place) or (column.variety and not column.holds_words)
            for place, column in enumerate(roles.inputs)
            if column in (columns[0], columns[-1])
        )
    )


def _holds_only(column: Column, labels: frozenset[Label]) -> bool:
    return 0 < column.variety <= len(labels) and column.values <= labels
