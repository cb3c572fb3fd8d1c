"""Rows from each kind of source: a gate, points, typed lists, a table, text art or pictures."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from marki.chance import Stream, generator
from marki.data.generated.gates import truth_table
from marki.data.generated.points import draw_figure, draw_random
from marki.data.labels import Label, as_classes, distinct
from marki.data.percentages import check_percentages
from marki.data.rows import Rows
from marki.data.yes_no import as_trained
from marki.errors import Choice, InputError, InputWarning, naming
from marki.scenario.card_rows import read_cards
from marki.scenario.preparation import is_data_set
from marki.scenario.scenario import Scenario, column_names
from marki.scenario.settings import Source
from marki.scenario.typed import check_shape, read_label, typed_numbers, typed_table, typed_targets

if TYPE_CHECKING:
    from marki.data.tables.table import Column


def read_rows(source: Source, scenario: Scenario, trained: Rows | None = None) -> Rows:
    """The rows of `[records]` or `[test]`, or of any `source` for this scenario's machine.

    `trained` gives the training rows when these are new ones, whose columns must match them.
    Any words and gaps are left for `numbers_only`, and a choice of lighting for `resolve`.
    """
    low = scenario.unit.low
    if source.file:
        prefix = "test." if source is scenario.test else ""
        try:
            rows = _table(source.file, source, scenario, trained)
        except InputError as error:
            _prefix_choices(prefix, error)
            raise
        _prefix_choices(prefix, *rows.notices)
    elif source.gate:
        inputs, targets = (
            np.where(high, 1, low) for high in truth_table(source.gate, source.width)
        )
        rows = _typed(replace(source, inputs=inputs, targets=targets.tolist()), scenario, trained)
    elif source.points:
        rows = _points(source, scenario, Stream.RECORDS if trained is None else Stream.TEST)
    elif source.inputs is not None:
        rows = _typed(source, scenario, trained)
    else:
        rows = read_cards(source, scenario, trained)
    if trained is not None:
        check_percentages(rows, trained)
        rows = as_trained(rows, trained, low)

    # Several typed columns stay as they are: a saved machine lists no classes for them.
    if len(rows.labels) > 1 and not source.file:
        return rows
    known = listed_classes(scenario)
    if not known and trained is not None:
        known = [label for column in trained.labels for label in distinct(column)]
    return replace(rows, labels=tuple(as_classes(column, known) for column in rows.labels))


def numbers_only(rows: Rows, scenario: Scenario, trained: Rows | None = None) -> Rows:
    """The rows with their words and gaps as numbers, going by the `trained` rows if given."""
    if not rows.word_cells and not rows.gaps:
        return rows
    from marki.data.filling import filled

    return filled(rows, scenario.unit.low, trained)


def listed_classes(scenario: Scenario) -> list[Label]:
    """The labels of `records.classes`. If it lists both `A` and `a`, spelling counts."""
    with naming("records.classes"):
        labels = [label for name in scenario.records.classes if (label := read_label(name))]
    as_spelt = [label.as_spelt() for label in labels]
    return as_spelt if len(set(as_spelt)) > len(set(labels)) else labels


def _table(path: Path, source: Source, scenario: Scenario, trained: Rows | None) -> Rows:
    from marki.data.tables.formats import read_table
    from marki.data.tables.records import as_records, find_roles

    table = read_table(
        path,
        header=source.header,
        encoding=source.encoding or scenario.records.encoding,
        sheet=source.sheet,
        trained=trained,
    )
    taught, has_bias = scenario.training.rule.taught, scenario.unit.bias_input != 0
    roles = find_roles(table, source.target, source.columns, taught=taught, trained=trained)
    rows = _input_rows(scenario, trained, roles.inputs, roles.targets)
    return as_records(rows, table, roles, are_new=trained is not None, has_bias=has_bias)


def _prefix_choices(prefix: str, *told: InputError | InputWarning) -> None:
    """The reader of tables offers `sheet`, where the test table's is `test.sheet`."""
    for each in told:
        each.choices = [
            Choice(choice.label, {prefix + key: value for key, value in choice.items()})
            for choice in each.choices
        ]


def _input_rows(
    scenario: Scenario,
    trained: Rows | None,
    inputs: Sequence["Column"],
    targets: Sequence["Column"] = (),
) -> Rows:
    """A table's inputs as this scenario takes them, which may depend on the number of rows."""
    from marki.data.tables.inputs import input_rows

    labelled = (~targets[0].gaps).sum() if targets else len(inputs[0].gaps)
    prepared = is_data_set(scenario, int(labelled)) if trained is None else scenario.prepared
    return input_rows(
        inputs,
        targets,
        low=scenario.unit.low,
        exact=not (prepared and scenario.prepare.scale),  # the sensors round them anyway
        fills_gaps=prepared and scenario.prepare.gaps,
        trained=trained,
    )


def _points(source: Source, scenario: Scenario, stream: Stream) -> Rows:
    """Their labels are the coding's levels."""
    rng, count = generator(scenario.training.seed, stream), source.count
    if source.points == "random":
        values, high = draw_random(count=count, width=source.width or 2, rng=rng)
    else:
        figure = str(source.points)
        values, high = draw_figure(figure, count=count, gap=source.gap, noise=source.noise, rng=rng)
    labels = read_label(scenario.unit.low), read_label(1)
    return Rows(values, ([labels[is_high] for is_high in high.tolist()],))


def _typed(source: Source, scenario: Scenario, trained: Rows | None) -> Rows:
    """Plain numbers are taken as they are. Anything else is read as the cells of a table."""
    check_shape(source.inputs)
    words = source.notes.words
    if source.names and len(source.names) != (columns := len(words or source.inputs[0])):
        raise InputError(f"names needs one name for each of the {columns} inputs.")
    inputs, names, notices = _chosen_columns(source, scenario, trained)
    exact = not (scenario.prepared and scenario.prepare.scale)
    takes_words = trained is not None and trained.words and not words
    values = None if takes_words else typed_numbers(inputs, scenario.unit.low, exact=exact)
    if values is not None:
        are_switches = getattr(inputs, "dtype", None) == np.bool_
        rows = Rows(values, (), yes_no=tuple(range(len(inputs[0]))) if are_switches else ())
    elif words:
        raise InputError("with words given, the inputs must all be numbers.")
    else:
        from marki.data.tables.amounts import take_off_signs

        take_off_signs(table := typed_table(inputs, names), trained)
        rows = _input_rows(scenario, trained, table.columns)
    labels = typed_targets(source.targets, len(rows))
    return source.notes.added_to(replace(rows, labels=labels, column_names=names, notices=notices))


def _chosen_columns(
    source: Source, scenario: Scenario, trained: Rows | None
) -> tuple[Any, tuple[str, ...], tuple[InputWarning, ...]]:
    """The rows with only their inputs, the names of those, and a notice for each other column."""
    inputs, names = source.inputs, source.names
    if source.notes.words:  # a saved machine's rows, which are chosen and spelt out already
        return inputs, names, ()
    if trained is not None and (names or len(inputs[0]) != trained.columns):
        from marki.scenario.frames import matched_columns

        return matched_columns(inputs, names, trained), trained.column_names, ()
    if trained is None and column_names(scenario.written["records"].get("inputs")):
        from marki.scenario.frames import frame_inputs

        return frame_inputs(inputs, names, prepared=scenario.prepared)
    return inputs, names, ()
