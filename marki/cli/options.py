"""The options that every command with a scenario shares."""

import warnings
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

from marki.cli.output import notice, progress
from marki.errors import InputError, InputWarning, quote
from marki.report.options import with_options
from marki.runs.setup import Setup, set_up
from marki.scenario.catalogue import own_path, parse_toml

Callback = Callable[..., Any]
FILE = click.Path(path_type=Path)

_SHORT_FORMS = {
    "rate": ("NUMBER", "The learning rate η, such as 0.1 or 1/3."),
    "start": ("W,W,…", "Start weights, bias first, or random."),
    "order": ("ORDER", "table, reverse, shuffle, mistakes, or record numbers such as 1,3,3,2."),
    "rule": ("NAME", "hebbian, difference, forced, margin, delta, logistic, oja, …"),
    "epochs": ("N", "Run exactly this many epochs."),
    "steps": ("N", "Run exactly this many records."),
    "seed": ("N", "Seeds the wiring, shuffles and faults."),
    "readout": ("NAME", "How new records are answered: last, best, pocket, averaged, voted, …"),
    "target": ("COLUMN", "A table's target columns, by name or number."),
    "columns": ("A,B,…", "A table's input columns, by name, number or range."),
    "encoding": ("NAME", "A text table's code page, such as cp1252, in place of the guess."),
    "sheet": ("NAME", "A workbook's sheet, by name or number."),
    "test": ("FILE_OR_FOLDER", "Score the machine on these unseen records."),
    "split": ("SHARE", "Hold out this share of the records, such as 0.2, and score on them."),
}
_FLAGS = {
    "prepare": "Treat the records as a data set: scale, fill gaps, shuffle and average.",
    "as_typed": "Use the numbers, order and rig of the textbook, with no preparation.",
}
_LISTS = ("start", "order", "target", "columns")


def read_option(text: str) -> Any:
    """A TOML value, or else the bare word."""
    try:
        return parse_toml(f"value = {text}")["value"]
    except InputError:
        return text


def read_assignment(text: str, option: str) -> tuple[str, str]:
    """The two sides of `table.key=VALUE`. `option` names where it stood, for the error."""
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(
            f"{option} takes table.key=VALUE, such as unit.tie=low, not {quote(text)}."
        )
    return name.strip(), value.strip()


def read_assignments(texts: Sequence[str], option: str) -> dict[str, Any]:
    """Several of `table.key=VALUE` as settings, with their values read as TOML."""
    pairs = (read_assignment(text, option) for text in texts)
    return {name: read_option(value) for name, value in pairs}


def scenario_options(command: Callback) -> Callback:
    """Adds --set and the short forms, and hands them to the command as one `settings`."""

    @wraps(command)
    def gathered(assignments: tuple[str, ...], **arguments: Any) -> Any:
        settings = read_assignments(assignments, "--set")
        for name in _SHORT_FORMS:
            if (text := arguments.pop(name)) is not None:
                settings[name] = read_short_form(name, text)
        settings |= {name: True for name in _FLAGS if arguments.pop(name)}
        if "test" in settings and "split" in settings:
            raise InputError("Give --test or --split, not both.")
        if all(name in settings for name in _FLAGS):
            raise InputError("Give --prepare or --as-typed, not both.")
        return command(settings=settings, **arguments)

    for name, text in reversed(_FLAGS.items()):
        gathered = click.option(f"--{name.replace('_', '-')}", is_flag=True, help=text)(gathered)
    for name, (metavar, text) in reversed(_SHORT_FORMS.items()):
        gathered = click.option(f"--{name}", metavar=metavar, help=text)(gathered)
    text = "Change any setting of the scenario. Repeatable."
    return click.option(
        "--set", "assignments", multiple=True, metavar="TABLE.KEY=VALUE", help=text
    )(gathered)


def read(
    scenario: str,
    settings: dict[str, Any],
    *,
    deck: bool = True,
    quiet: bool = False,
    may_prepare: bool = True,
) -> Setup:
    """`set_up`, with a progress bar for a large file or folder.

    What was read goes to stderr, unless the command is `quiet` because its own heading says so.
    """
    with progress("Reading"), warnings.catch_warnings(action="ignore", category=InputWarning):
        setup = set_up(scenario, settings, deck=deck, may_prepare=may_prepare)
    if not quiet:
        notice(*map(with_options, setup.problem.what_was_read()))
    return setup


def input_paths(scenario: str, *setups: Setup) -> list[Path]:
    """The files and folders that a scenario's set-ups came from, which no output may replace."""
    return [*own_path(scenario), *(path for setup in setups for path in setup.problem.files)]


def format_option(*formats: str) -> Callable[[Callback], Callback]:
    """The --format option, whose default is the first of `formats`."""
    choice = click.Choice(formats, case_sensitive=False)
    return click.option("--format", "style", type=choice, default=formats[0], show_default=True)


def read_short_form(name: str, text: str) -> Any:
    """The value of an option such as --start, where commas part the items of a list."""
    if name not in _LISTS:
        return text
    if text.startswith("["):
        return read_option(text)
    if name in ("start", "order"):
        text = text.strip("()")
    items = [item.strip() for item in text.split(",")]
    return items if len(items) > 1 else items[0]
