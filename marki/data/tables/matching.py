"""Which columns of new records are a trained machine's inputs and targets.

`marki predict`, `[test]` and `Result.predict` all come here, with files and data frames alike.
"""

from collections import Counter
from collections.abc import Sequence

from marki import limits
from marki.data.labels import Label, distinct
from marki.data.rows import Rows
from marki.data.tables.column_names import choice_of, columns_called, listed
from marki.data.tables.columns import Column, columns_of
from marki.data.tables.grid import Table
from marki.data.tables.headings import names_a_target
from marki.data.tables.left_out import Reason, why_left_out
from marki.data.tables.roles import Roles
from marki.errors import InputError, first_of, quote
from marki.exact.numerals import count

_COUNTER = None  # in a layout: a first column that the training table did not have
_LETTERS_OF_TARGETS = ("y", "t", "d")

# For each column: input n, target −n, 0 for neither, or `_COUNTER`
_ColumnRoles = Sequence[int | None]


def match_names(source: str, names: Sequence[str], trained: Sequence[str]) -> list[int] | None:
    """The index among `names` of each input that the machine was `trained` on.

    None where either side has no names, so that only their places can match them. Raises
    `InputError` if an input is missing, or if two columns could be it.
    """
    if not any(names) or not any(trained):
        return None
    if list(names) == list(trained):
        return list(range(len(names)))
    places: dict[str, list[int]] = {}
    for index, name in enumerate(names):
        places.setdefault(name, []).append(index)
    found: list[int] = []
    wanted, taken = Counter(trained), Counter[str]()  # a name may be there twice on both sides
    for name in trained:
        called = places.get(name) or columns_called(names, name)
        if len(called) > wanted[name]:
            raise InputError(f"{source} has two columns called {quote(name)}. Rename one.")
        if len(called) <= taken[name] or called[taken[name]] in found:
            raise InputError(
                f"{source} has no column {quote(name) if name else 'without a name'}. "
                f"The machine's inputs are: {first_of([n or '(no name)' for n in trained], 20)}."
            )
        found.append(called[taken[name]])
        taken[name] += 1
    return found


def match_roles(
    table: Table, trained: Rows, targets: Sequence[int], inputs: Sequence[int]
) -> Roles:
    """The roles of a new table's columns. `targets` and `inputs` are the user's, if any.

    Columns match by name where both tables have a header, and otherwise by place. The result
    has no targets where none can be told. Raises `InputError` where the inputs cannot be.
    """
    columns = columns_of(table)
    inputs = inputs or match_names(table.source, table.names, trained.column_names) or []
    if not inputs:
        free = [column for column in columns if column.index not in targets]
        return _match_places(table, free, trained, targets)
    taken = set(inputs)
    spare = [column for column in columns if column.index not in taken]
    return Roles(targets or _targets_among(spare, trained), inputs)


def _targets_among(spare: list[Column], trained: Rows) -> list[int]:
    names = [column.table.names[column.index] for column in spare]
    by_name = [index for n in trained.target_names if n for index in columns_called(names, n)]
    if len(by_name) == len(trained.labels):
        return [spare[index].index for index in by_name]
    known = _known_labels(trained)
    spare = [column for column in spare if _may_be_renamed_target(column, trained, known)]
    for found in (
        [column for column in spare if _holds_only(column, known)],
        [column for column in spare if names_a_target(column.heading)],
    ):
        if len(found) == len(trained.labels):
            return [column.index for column in found]
    if len(spare) == len(trained.labels) and all(_may_be_labels(c, known) for c in spare):
        return [column.index for column in spare]
    return []


def _may_be_renamed_target(column: Column, trained: Rows, known: set[Label]) -> bool:
    """0 and 1, or yes and no, are in too many columns to prove anything. A class's word is not."""
    has_words = any(isinstance(label.value, str) for label in known)
    if names_a_target(column.heading) or column.name in _LETTERS_OF_TARGETS:
        return True
    if has_words and column.has_words_or_gaps and not known.isdisjoint(column.values):
        return True
    if not any(column.table.names):
        return True
    is_index = column.index == 0 and not column.name
    return not is_index and not (column.name and any(trained.target_names))


def _may_be_labels(column: Column, known: set[Label]) -> bool:
    """Whether it may hold the `known` labels with a slip among them, or in other words."""
    if column.variety > limits.CLASSES:
        return False
    if not known.isdisjoint(column.values):
        return True
    is_kept = why_left_out(column) in (None, Reason.ONE_WORD)
    return is_kept and column.variety <= len(known)


def _match_places(
    table: Table, columns: list[Column], trained: Rows, targets: Sequence[int]
) -> Roles:
    fitting = [layout for layout in _layouts(trained) if len(layout) == len(columns)]
    if targets:
        fitting = [layout for layout in fitting if all((role or 0) >= 0 for role in layout)]
    likely = [layout for layout in fitting if _is_likely(layout, columns, trained)]
    readings = {}
    for layout in reversed(likely):  # of two with the same inputs, the likelier stays
        roles = _roles(layout, columns)
        readings[tuple(roles.inputs)] = roles
    if len(readings) == 1:
        (roles,) = readings.values()
        return Roles(targets or roles.targets, roles.inputs, roles.reasons)

    offers = readings or dict.fromkeys(tuple(_roles(x, columns).inputs) for x in fitting)
    message = f"{table.source} has {count(len(columns), 'column')}, "
    message += f"but the machine has {count(trained.columns, 'input')}."
    choices = [choice_of(listed(table, inputs), table, columns=inputs) for inputs in offers]
    raise InputError(f"{message} Which are they?" if choices else message, choices)


def _layouts(trained: Rows) -> list[_ColumnRoles]:
    """The ways in which a table with no header may be laid out, the likeliest first."""
    bare = list(range(1, trained.columns + 1))
    labelled = [*bare, *range(-1, -len(trained.labels) - 1, -1)]
    as_trained = list(trained.layout or labelled)
    unlabelled = [role for role in as_trained if role >= 0]
    without_ids = [role for role in as_trained if role]
    layouts: list[_ColumnRoles] = [as_trained, without_ids, bare]
    if len(unlabelled) > len(bare):
        layouts.append(unlabelled)
    return [*layouts, *([_COUNTER, *layout] for layout in (without_ids, bare))]


def _is_likely(layout: _ColumnRoles, columns: list[Column], trained: Rows) -> bool:
    """Whether each column holds what this layout expects of it."""
    known = _known_labels(trained)
    for role, column in zip(layout, columns, strict=True):
        if role is _COUNTER:
            fits = column.counts_rows or bool(why_left_out(column))
        elif role < 0:
            fits = not column.numbers.size or _holds_only(column, known)
        elif role == 0 or len(layout) == trained.columns:
            fits = True
        elif column is columns[0] or column is columns[-1]:  # layouts differ only at the ends
            takes_words = bool(trained.words and trained.words[role - 1])
            fits = takes_words or (column.variety > 0 and not column.holds_words)
        else:
            fits = True
        if not fits:
            return False
    return True


def _roles(layout: _ColumnRoles, columns: list[Column]) -> Roles:
    by_role = {role: column.index for role, column in zip(layout, columns, strict=True) if role}
    return Roles(
        targets=[by_role[role] for role in sorted(by_role, reverse=True) if role < 0],
        inputs=[by_role[role] for role in sorted(by_role) if role > 0],
        reasons={columns[0].index: Reason.NUMBERS_ROWS} if layout[0] is _COUNTER else {},
    )


def _holds_only(column: Column, labels: set[Label]) -> bool:
    return 0 < column.variety <= len(labels) and column.values <= labels


def _known_labels(trained: Rows) -> set[Label]:
    return {label for column in trained.labels for label in distinct(column)}
