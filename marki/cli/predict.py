"""`marki predict`: a saved machine's answers to new records."""

from pathlib import Path

import click

from marki.api import load
from marki.cli.options import FILE, format_option, read_short_form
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
@click.option(
    "--readout", metavar="NAME", help="Answer by last or bayesian instead of the saved one."
)
@click.option("--columns", metavar="A,B,…", help="The table's inputs, in the machine's order.")
@click.option("--encoding", metavar="NAME", help="The table's code page, in place of the guess.")
@click.option("--sheet", metavar="NAME", help="A workbook's sheet, by name or number.")
def command(
    saved: Path,
    source: Path,
    style: str,
    readout: str | None,
    columns: str | None,
    encoding: str | None,
    sheet: str | None,
) -> None:
    """Classify new rows or images with a saved machine.

    INPUT is a table, an image or a folder of images.
    """
    machine = load(saved, readout=readout)
    chosen = read_short_form("columns", columns) if columns else ()
    records = new_records(machine.problem, source, columns=chosen, encoding=encoding, sheet=sheet)
    if reading := records.rows.reading:
        notice(reading.summary)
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
