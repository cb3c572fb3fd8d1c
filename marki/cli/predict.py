"""`marki predict`: a saved machine's answers to new records."""

from pathlib import Path
from typing import Any

import click

from marki.api import load
from marki.cli.options import FILE, format_option, short_forms
from marki.cli.output import emit, notice
from marki.exact.numerals import to_json
from marki.report import escaping, printed
from marki.report.data import csv_lines
from marki.report.document import render
from marki.results.prediction import new_records


@click.command("predict")
@click.argument("saved", type=FILE)
@click.argument("source", metavar="INPUT", type=FILE)
@format_option("table", "json", "csv", "markdown")
@short_forms("sheet", "encoding", "columns", "readout")
def command(saved: Path, source: Path, style: str, readout: str | None, **reading: Any) -> None:
    """Classify new rows or images with a saved machine.

    INPUT is a table, an image or a folder of images. --columns names the table's inputs in the
    machine's order, and --readout may be last or bayesian in place of the saved one.
    """
    machine = load(saved, readout=readout)
    records = new_records(machine.problem, source, **reading)
    if records.rows.reading:
        notice(records.rows.reading.summary)
    if machine.readout != "last":
        notice(printed.readout_line(machine))
    places = records.rows.names or range(1, len(records) + 1)
    answers = printed.answer_columns(machine, records, places)
    if style == "json":
        rows = zip(*answers.values(), strict=True)
        emit([to_json([dict(zip(answers, row, strict=True)) for row in rows])])
        return
    grid = printed.answer_grid(answers)
    if style == "csv":
        emit(csv_lines([*map(escaping.spreadsheet, row)] for row in (grid.header, *grid.rows)))
    else:
        emit(render([grid], style))
