"""The one error that users are meant to see, and help in wording it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the file, the place and the mend."""


@contextmanager
def naming(place: str, *, colon: bool = True) -> Iterator[None]:
    """Put `place` before the message of any `InputError` that does not start with it."""
    try:
        yield
    except InputError as error:
        if str(error).startswith(place):
            raise
        raise InputError(f"{place}{':' * colon} {error}") from None


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or lists them when none is near."""
    choices = list(known)
    if nearest := get_close_matches(word.casefold(), choices, n=1):
        return f"Did you mean {nearest[0]!r}?"
    more = ", …" if len(choices) > 20 else ""
    return f"Choose from: {', '.join(choices[:20])}{more}."


def quote(value: object) -> str:
    """A user's value, short and with its control characters spelt out, for use in a message."""
    text = str(value)
    return repr(text if len(text) <= 40 else text[:39] + "…")


def missing_extra(feature: str, extra: str) -> InputError:
    return InputError(
        f"{feature} needs the {extra!r} extra. "
        f'In marki\'s source folder, run: pip install ".[{extra}]"'
    )
