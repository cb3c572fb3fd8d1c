"""An error's choices at the command line: as a question in a terminal, and otherwise as options."""

import shlex
import sys
from collections.abc import Sequence

import click

from marki.cli.output import notice
from marki.errors import Choice, InputError
from marki.report.options import as_options


def can_ask() -> bool:
    """Whether someone is there to see a question and to answer it."""
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def ask(error: InputError) -> list[str]:
    """The options of the choice that the user picks. Raises `KeyboardInterrupt` if they give up."""
    notice(error.message)
    notice(*(f"  {number}. {choice.label}" for number, choice in enumerate(error.choices, 1)))
    numbers = click.IntRange(1, len(error.choices))
    try:
        number = click.prompt("Type a number, or Ctrl-C to stop", type=numbers, err=True)
    except click.Abort:
        notice("")
        raise KeyboardInterrupt from None
    options = as_options(error.choices[number - 1])
    notice(f"To skip this question, give {shlex.join(options)}", "")
    return options


def offers(choices: Sequence[Choice]) -> list[str]:
    """A line for each choice, with its options ready for a shell."""
    return [f"  {shlex.join(as_options(choice))}  # {choice.label}" for choice in choices]
