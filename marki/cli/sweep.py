"""`marki sweep`: run many seeds and settings, and print or plot their means."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from marki import limits
from marki.cli.options import (
    FILE,
    format_option,
    input_paths,
    read_assignment,
    read_option,
    scenario_options,
)
from marki.cli.output import check_plot, emit, notice, progress
from marki.errors import InputError, exit_status, naming, quote
from marki.report.document import render
from marki.report.preparation import account
from marki.sweeps import report
from marki.sweeps.plan import USUAL_SEEDS, Plan
from marki.sweeps.result import SweepResult
from marki.sweeps.trial import MEASURES

_RANGE = re.compile(r"(-?\d{1,19})\.\.(-?\d{1,19})(?:\.\.([1-9]\d{0,18}))?", re.ASCII)
_STRING_OR_PUNCTUATION = re.compile(r""""(?:\\.|[^"\\])*"|'[^']*'|[][{},]""")


@click.command("sweep")
@click.argument("scenario")
@click.option(
    "--vary",
    multiple=True,
    metavar="TABLE.KEY=V1,V2,…",
    help="A setting or short form, with its values. 1..5 and 0..100..20 are ranges. Repeatable.",
)
@click.option(
    "--seeds",
    type=int,
    metavar="N",
    help=f"Runs of each combination.  [default: {USUAL_SEEDS}, or 1 where chance plays no part]",
)
@click.option(
    "--measure",
    "measures",
    multiple=True,
    metavar="NAME",
    help=f"Print and plot only this: {', '.join(MEASURES)}. Repeatable.",
)
@format_option("table", "csv", "json", "markdown")
@click.option("--runs", is_flag=True, help="Print each run in place of the means.")
@click.option("--plot", type=FILE, help="Draw the means and their spread as .png, .svg or .pdf.")
@click.option("--force", is_flag=True, help="Let --plot replace a file of another kind.")
@click.option(
    "--jobs", type=int, metavar="N", help="Workers.  [default: all cores, if the sweep proves long]"
)
@click.option("--dask", metavar="ADDRESS", help="Run on the cluster of this Dask scheduler.")
@scenario_options
def command(
    scenario: str,
    settings: dict[str, Any],
    vary: tuple[str, ...],
    seeds: int | None,
    measures: tuple[str, ...],
    style: str,
    runs: bool,
    plot: Path | None,
    force: bool,
    jobs: int | None,
    dask: str | None,
) -> None:
    """Run a scenario over many seeds and settings, and print the means with their spread.

    For example: marki sweep bars --vary association.units=50,100,200 --plot units.png
    """
    proves = "separable" in map(str.casefold, measures)
    plan = Plan(scenario, _read_variations(vary), seeds, settings, proves=proves)
    sweep = SweepResult(plan)
    sweep.measures(measures)  # refuses any that the scenario lacks, before the work
    if plot:
        setups = (template.setup for template in plan.templates.values())
        check_plot(plot, input_paths(scenario, *setups), force=force)
    if reading := plan.problem.records.rows.reading:
        notice(reading.summary, *account(plan.problem))
    with progress("Runs", lambda: (len(sweep.runs), len(plan))):
        sweep.carry_out(jobs, dask)
    try:
        if plot and sweep.runs:
            from marki.report import plots

            plots.write(sweep.plot(*measures), plot)
    finally:  # a plot that cannot be written must not cost the table
        if style == "json":
            emit(report.as_json(sweep, measures))
        elif style == "csv":
            emit(report.as_csv(sweep, measures, runs=runs))
        else:
            emit(render(report.document(sweep, measures, runs=runs), style))
        notice(*report.notices(sweep))
    if sweep.interruption:
        sys.exit(exit_status(sweep.interruption))
    if sweep.cut_short:
        sys.exit(2)


def _read_variations(assignments: tuple[str, ...]) -> dict[str, list[Any]]:
    variations = {}
    for assignment in assignments:
        name, text = read_assignment(assignment, "--vary")
        if name in variations:
            raise InputError(f"Vary {name} only once, with commas between its values.")
        with naming(f"--vary {name}"):
            variations[name] = [value for item in _items(text) for value in _values(item)]
    return variations


def _items(text: str) -> Iterator[str]:
    """Split at the commas that stand outside brackets and quotes."""
    depth = start = 0
    for mark in _STRING_OR_PUNCTUATION.finditer(text):
        if mark[0] in ("[", "{"):
            depth += 1
        elif mark[0] in ("]", "}"):
            depth -= 1
        elif mark[0] == "," and not depth:
            yield text[start : mark.start()].strip()
            start = mark.end()
    yield text[start:].strip()


def _values(item: str) -> list[Any]:
    """The whole numbers of a range such as 1..5, or else the one value."""
    if not item:
        raise InputError("a value is missing. Give values such as 1,2,4 or 1..5.")
    if not (match := _RANGE.fullmatch(item)):
        return [read_option(item)]
    first, last, step = map(int, match.groups(default="1"))
    if last < first:
        raise InputError(f"the range {quote(item)} is empty. Put the smaller number first.")
    limits.refuse_over(limits.RUNS, (last - first) // step + 1, "values")
    return list(range(first, last + 1, step))
