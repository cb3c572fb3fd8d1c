"""`marki run`: train without a window, and print, save or plot the result."""

import sys
from pathlib import Path
from typing import Any

import click

from marki.api import Result
from marki.cli.options import FILE, format_option, input_paths, read, scenario_options
from marki.cli.output import check_file, check_plot, emit, notice, progress
from marki.errors import InputError
from marki.files import SAVED_MACHINE, TRACE, check_distinct
from marki.report import data, preparation, printed
from marki.report.document import render
from marki.results.engines import ENGINES
from marki.runs.setup import Setup


@click.command("run")
@click.argument("scenario")
@format_option("table", "json", "csv", "markdown", "latex")
@click.option(
    "--summary/--no-summary",
    default=None,
    help="Leave out the steps, or print them.  [default: print them, but for a data set]",
)
@click.option(
    "--engine",
    type=click.Choice(ENGINES),
    default="auto",
    show_default=True,
    help="auto is the machine, unless ideal hardware would keep you waiting.",
)
@click.option(
    "--save", type=FILE, help="Write the trained machine, with its records, to this file."
)
@click.option("--plot", type=FILE, help="Draw the run as .png, .svg or .pdf.")
@click.option(
    "--view", "views", multiple=True, metavar="NAME", help="A view for --plot to draw. Repeatable."
)
@click.option("--trace", type=FILE, help="Write every signal in machine time, as a .vcd file.")
@click.option("--trace-knobs", metavar="0,5,…", help="The knobs to trace, counted from 0.")
@click.option("--force", is_flag=True, help="Let an output replace a file of another kind.")
@scenario_options
def command(
    scenario: str,
    settings: dict[str, Any],
    style: str,
    summary: bool | None,
    engine: str,
    save: Path | None,
    plot: Path | None,
    views: tuple[str, ...],
    trace: Path | None,
    trace_knobs: str | None,
    force: bool,
) -> None:
    """Run a scenario without a window, and print its table and verdict.

    SCENARIO is a bundled name, a .toml file, a table, a folder of images or a saved machine.
    """
    setup = read(scenario, settings, quiet=style not in ("json", "csv"))
    inputs = input_paths(scenario, setup)
    if save:
        check_file(save, SAVED_MACHINE, inputs, force=force)
    if plot:
        from marki.charts.plots import check_views

        check_plot(plot, inputs, force=force)
        check_views(views, setup.problem)
    elif views:
        raise InputError("--view needs --plot FILE.")
    if trace:
        check_file(trace, TRACE, inputs, force=force)
    elif trace_knobs is not None:
        raise InputError("--trace-knobs needs --trace FILE.vcd.")
    check_distinct([path for path in (save, plot, trace) if path])
    signals = None
    if trace:
        from marki.results.trace import Trace

        signals = Trace(setup, None if trace_knobs is None else trace_knobs.split(","))
    engine = "machine" if trace and engine == "auto" else engine
    result = train(setup, engine, follow=style == "json")
    # Files first: a closed pipe must not cost the training.
    if save:
        try:
            result.save(save, force=force)
        except InputError:  # the result is all that is left of the training
            report(result, style, steps=False)
            raise
        notice(f"Saved the machine as {save}. The file holds the records too.")
        if result.readout != "last":
            notice(printed.readout_line(result))
    if plot:
        from marki.report import plots

        try:
            plots.write(result.plot(*views), plot)
        except InputError:  # the report tells why, if the weights were too large to draw
            report(result, style, steps=False)
            raise
    if trace and signals:
        from marki.report.vcd import write_vcd

        with progress("Tracing"):
            write_vcd(signals, trace)
    if summary is None:
        summary = not printed.shows_steps(result)
    report(result, style, steps=not summary)


def train(setup: Setup, engine: str, *, follow: bool = False) -> Result:
    """Run to the end, with a progress bar if it proves long. `follow` is as for `Run`."""
    result = Result(setup, engine, follow=follow)
    with progress("Steps", lambda: (result.log.step, setup.state.last_step)):
        _ = result.state
    return result


def report(result: Result, style: str, *, steps: bool) -> None:
    """Print the result in a `--format`, with or without its table of steps."""
    if style in ("json", "csv"):
        notice(*preparation.account(result.problem), *printed.labels(result))
        if style == "json":
            emit(data.as_json(result, steps=steps))
        else:
            emit(data.as_csv(result, steps=steps))
            notice(*render(printed.new_records(result), "table"))
        return
    elide = style == "table" and sys.stdout.isatty()
    document = printed.document(result, steps=steps, elide=elide, vectors=style == "markdown")
    emit(render(document, style))
