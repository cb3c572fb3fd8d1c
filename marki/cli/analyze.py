"""`marki analyze`: prove whether the records are separable."""

from typing import Any

import click

from marki.analysis.report import AnalysisResult
from marki.cli.options import format_option, read, scenario_options
from marki.cli.output import emit, notice, progress
from marki.exact.numerals import to_json
from marki.report import printed
from marki.report.document import render


@click.command("analyze")
@click.argument("scenario")
@format_option("table", "json", "markdown")
@scenario_options
def command(scenario: str, settings: dict[str, Any], style: str) -> None:
    """Prove whether any weights get every record right.

    Also gives the margin, the mistake bound and the perceptron criterion by epoch.
    """
    analysis = AnalysisResult(read(scenario, settings, may_prepare=False))
    with progress("Analysing"):
        if style == "json":
            notice(*printed.labels(analysis.run))
            lines = [to_json(analysis.summary())]
        else:
            lines = list(render(analysis.document(), style))
    emit(lines)
