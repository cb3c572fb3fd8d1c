"""The errors and warnings that users are meant to see, and help in wording their messages."""

import signal
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any


class Choice(dict[str, Any]):
    """One answer to a question, as the settings that give it. `label` says it in a few words."""

    def __init__(self, label: str, settings: Mapping[str, Any]) -> None:
        super().__init__(settings)
        self.label = label


class _WithChoices(Exception):  # noqa: N818
    """A `message` that names no option, with the `choices` that would have things otherwise.

    Each interface words them in its own way: the command as options, and Python as keywords.
    """

    def __init__(self, message: str, choices: Iterable[Choice] = ()) -> None:
        self.message, self.choices = message, list(choices)
        super().__init__(message, self.choices)  # SimPy and pickle rebuild an error from its args

    def __str__(self) -> str:
        """With the choices as Python's keywords."""
        lines = [f"  {dict(choice)}: {choice.label}" for choice in self.choices]
        return "\n".join([self.message, *lines])


class InputError(_WithChoices, ValueError):
    """Bad input. The `message` names the file, the place and the mend.

    Where the input can be read in several ways, the message asks which, and each of the `choices`
    settles it.
    """


class InputWarning(_WithChoices, UserWarning):
    """A notice that something in the input was left out or guessed.

    The label of each of its `choices` completes "To …", as "read the second sheet" does.
    """


class Terminated(KeyboardInterrupt):
    """The `marki` command was sent SIGTERM or SIGHUP, whose number is `signal_number`.

    It is a kind of `KeyboardInterrupt`, so whatever tidies up after Ctrl-C does so after these.
    """

    def __init__(self, signal_number: int) -> None:
        super().__init__(signal_number)
        self.signal_number = signal_number


def exit_status(interruption: KeyboardInterrupt) -> int:
    """The status that a shell gives to a command ended by this signal: 130 for Ctrl-C."""
    if isinstance(interruption, Terminated):
        return 128 + interruption.signal_number
    return 128 + signal.SIGINT


def warn(notices: Iterable[InputWarning]) -> None:
    """Give each notice as a warning, from the line that called marki."""
    for notice in notices:
        warnings.warn(notice, stacklevel=4)


@contextmanager
def naming(place: str, *, colon: bool = True) -> Iterator[None]:
    """Put `place` before the message of any `InputError` that does not start with it."""
    try:
        yield
    except InputError as error:
        if error.message.startswith(place):
            raise
        separator = ": " if colon else " "
        raise InputError(f"{place}{separator}{error.message}", error.choices) from None


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or lists them when none is near."""
    choices = list(known)
    if nearest := get_close_matches(word.casefold(), choices, n=1):
        return f"Did you mean {nearest[0]!r}?"
    return f"Choose from: {first_of(choices, 20)}."


def first_of(items: Sequence[str], most: int) -> str:
    """The first few items with commas between, and an ellipsis if there are more."""
    return ", ".join([*items[:most], "…"] if len(items) > most else items)


def quote(value: object) -> str:
    """A user's value, short and with its control characters spelt out, for use in a message."""
    return repr(cut_short(str(value), 40))


def cut_short(text: str, most: int) -> str:
    """The text in at most so many characters, with an ellipsis if any are lost."""
    return text if len(text) <= most else text[: most - 1] + "…"


def missing_extra(feature: str, extra: str) -> InputError:
    """The error to raise when `feature` needs an optional extra that is not installed."""
    return InputError(
        f"{feature} needs the {extra!r} extra. "
        f'In marki\'s source folder, run: pip install ".[{extra}]"'
    )
