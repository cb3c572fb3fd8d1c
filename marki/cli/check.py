"""`marki check`: mark a table that was worked by hand."""

import json
import sys
from pathlib import Path
from typing import Any

import click

from marki.classroom.marking.marks import mark_file
from marki.cli.options import FILE, format_option, read, scenario_options
from marki.cli.output import emit


@click.command("check")
@click.argument("scenario")
@click.argument("table", type=FILE)
@format_option("table", "json")
@scenario_options
def command(scenario: str, table: Path, style: str, settings: dict[str, Any]) -> None:
    """Mark a table that was worked by hand.

    TABLE is text, CSV, Markdown, HTML, LaTeX, a workbook, a document, a notebook or a PDF. It has a
    row for each step, correction or epoch, with at least the weights: one column such as
    (0.5, -1, 0), or a column each, headed w0, w1, w2. Any x, t, sum, output and Δw are marked too,
    and so are the final weights and whether it stops. Faults that marki cannot explain are left for
    you to judge. Exits 0 if all is right, and 1 if not.
    """
    result = mark_file(read(scenario, settings, may_prepare=False), table)
    emit([json.dumps(result.as_json()) if style == "json" else str(result)])
    sys.exit(0 if result.right else 1)
