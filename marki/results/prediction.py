"""New records for a trained machine to classify."""

from dataclasses import replace
from numbers import Number
from os import PathLike
from pathlib import Path
from typing import Any

from marki.data.pictures.lighting import as_drawn, lighting_of
from marki.data.rows import Rows
from marki.data.yes_no import check_coding
from marki.errors import InputError, InputWarning, naming, warn
from marki.scenario import checks
from marki.scenario.card_rows import card_rows
from marki.scenario.problem import Problem, Records
from marki.scenario.scenario import column_names
from marki.scenario.settings import Source, read_table
from marki.scenario.sources import read_rows


def new_records(problem: Problem, given: Any, **reading: Any) -> Records:
    """One record, with no label, for each row or picture that is `given`, in the same order.

    `given` is the path of a table, a picture or a folder; a data frame; or a list of rows or of
    text art. `reading` has a table's keys of `[records]`. Raises `InputError` for a misfit.
    """
    reading = {key: value for key, value in reading.items() if value is not None}
    if isinstance(given, str | PathLike):
        table = read_table(Source, "records", {"file": Path(given), **reading})
        with naming(str(given)):
            records = problem.present(replace(_read(problem, Path(given), table), labels=()))
    elif any(reading.values()):
        raise InputError("columns, encoding and sheet are for a table in a file.")
    else:
        rows = read_rows(_typed_source(given), problem.scenario, problem.records.rows)
        records = problem.present(as_drawn(rows))
    check_coding(records.rows, problem.records.rows)
    warn(records.rows.notices)
    return records


def _typed_source(given: Any) -> Source:
    with naming("The records to classify", colon=False):
        rows = checks.sequence(given)
    if any(isinstance(cell, Number) for cell in (*rows[:1], *rows[-1:])):
        raise InputError(
            "Each record to classify must be a row of its own. "
            "For a single record, put it in a list: predict([record])."
        )
    if len(rows) and isinstance(rows[0], str):
        return Source(patterns=tuple(rows))
    if len(rows) and all(hasattr(row, "keys") for row in rows):  # dicts, or a data frame's rows
        keys = list(rows[0].keys())
        if any(set(row.keys()) != set(keys) for row in rows):
            raise InputError("The records to classify must all have the same keys.")
        names = () if keys == list(range(len(keys))) else tuple(map(str, keys))
        return Source(inputs=[[row[key] for key in keys] for row in rows], names=names)
    return Source(inputs=rows, names=tuple(column_names(given)))


def _read(problem: Problem, path: Path, table: Source) -> Rows:
    from marki.data.pictures import folders, images

    trained = problem.records.rows
    is_pictures = path.is_dir() or folders.is_picture(path)
    if trained.shape and is_pictures:
        lighting = lighting_of(trained)
        return card_rows(images.read_unlabelled(path, trained.shape, lighting), lighting)
    if trained.shape:
        raise InputError("the machine was trained on pictures, not rows of a table.")
    if is_pictures:
        raise InputError("the machine was trained on rows of a table, not pictures.")
    rows = read_rows(table, problem.scenario, trained)
    if rows.reading and (lines := rows.reading.lines_between):
        where = f"line {lines[0]}" + (f" and {len(lines) - 1:,} more" if lines[1:] else "")
        notice = f"{path} has no record on {where}, so the answers after it move up."
        rows = replace(rows, notices=(*rows.notices, InputWarning(notice)))
    return rows
