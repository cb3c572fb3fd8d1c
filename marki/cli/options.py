"""The options that every command with a scenario shares."""

import re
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
from marki.scenario.changes import SHORT_FORMS
from marki.scenario.settings import SETTINGS

Callback = Callable[..., Any]
FILE = click.Path(path_type=Path)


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


def short_forms(*names: str) -> Callable[[Callback], Callback]:
    """Adds the options of these settings, whose help and values follow their declarations."""

    def decorate(command: Callback) -> Callback:
        for name in names:
            setting = SETTINGS[SHORT_FORMS[name]]
            text = setting.meaning
            if choices := setting.allowed.choices:
                text += f" By name: {', '.join(map(str, choices))}."
            kind = _read_list if setting.allowed.many else str
            command = click.option(f"--{name}", metavar=setting.option, help=text, type=kind)(
                command
            )
        return command

    return decorate


def scenario_options(command: Callback) -> Callback:
    """Adds --set and the short forms, and hands them to the command as one `settings`."""

    @click.option(
        "--set",
        "assignments",
        multiple=True,
        metavar="TABLE.KEY=VALUE",
        help="Change any setting of the scenario. Repeatable.",
    )
    @short_forms(*SHORT_FORMS)
    @click.option(
        "--test", metavar="FILE_OR_FOLDER", help="Score the machine on these unseen records."
    )
    @click.option(
        "--prepare",
        is_flag=True,
        help="Treat the records as a data set: scale, fill gaps, shuffle and average.",
    )
    @click.option(
        "--as-typed",
        is_flag=True,
        help="Use the numbers, order and rig of the textbook, with no preparation.",
    )
    @wraps(command)
    def with_settings(assignments: tuple[str, ...], **arguments: Any) -> Any:
        settings = read_assignments(assignments, "--set")
        for name in (*reversed(SHORT_FORMS), "test", "prepare", "as_typed"):
            if (value := arguments.pop(name)) not in (None, False):
                settings[name] = value
        if "test" in settings and "split" in settings:
            raise InputError("Give --test or --split, not both.")
        if "prepare" in settings and "as_typed" in settings:
            raise InputError("Give --prepare or --as-typed, not both.")
        return command(settings=settings, **arguments)

    return with_settings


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


def _read_list(text: str) -> Any:
    """The value of an option such as --start, where commas part the items."""
    if text.startswith("["):
        return read_option(text)
    if re.fullmatch(r"\([-−+\d.,/e ]*\)", text):  # a vector, as a report prints it
        text = text[1:-1]
    items = [item.strip() for item in text.split(",")]
    return items if len(items) > 1 else items[0]
