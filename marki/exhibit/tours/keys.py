"""The keys of a tour's file, each with the check that turns what is written into its value."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from marki import limits
from marki.errors import InputError, naming, quote, suggest
from marki.exact.numerals import read_number
from marki.exhibit.tours.tour import Words
from marki.language import language_code
from marki.scenario import checks

TWO_BRACKETS = "must be written as [[stop]], with two brackets, above each stop."
_LEAST_SECONDS, _LEAST_IDLE = 2, 10
_CAPTION_LINES = 5
_LANGUAGE = re.compile(r"[a-z]{2,3}(_[a-z0-9]{2,8})?")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def tour_values(written: Mapping[str, Any]) -> dict[str, Any]:
    """The values of the keys at the top of the file. Raises InputError, naming a faulty one."""
    values = _checked(written, title=_words, idle=partial(_seconds, _LEAST_IDLE), stop=_stop_tables)
    if "stop" not in values:
        raise InputError("a tour needs a [[stop]] table for each stop.")
    return values


def stop_values(written: Mapping[str, Any]) -> dict[str, Any]:
    """The values of one stop's keys. Raises InputError, naming a faulty one."""
    if "idle" in written:
        raise InputError("idle is for the whole tour. Move it above the first [[stop]].")
    values = _checked(
        written,
        scenario=_name,
        picture=_name,
        title=_words,
        caption=partial(_words, longest=limits.CAPTION_CHARACTERS, most_lines=_CAPTION_LINES),
        seconds=partial(_seconds, _LEAST_SECONDS),
        view=checks.text,
        alone=checks.switch,
    )
    if ("scenario" in values) == ("picture" in values):
        raise InputError("give either a scenario or a picture.")
    return values


def _checked(written: Mapping[str, Any], **keys: checks.Check[Any]) -> dict[str, Any]:
    values = {}
    for key, value in written.items():
        if key not in keys:
            raise InputError(f"there is no key {quote(key)}. {suggest(key, keys)}")
        with naming(key, colon=False):
            values[key] = keys[key](value)
    return values


def _stop_tables(value: object) -> list[dict[str, Any]]:
    if not (isinstance(value, list) and value and all(isinstance(each, dict) for each in value)):
        raise InputError(TWO_BRACKETS)
    if len(value) > limits.TOUR_STOPS:
        raise InputError(f"comes {len(value):,} times. The limit is {limits.TOUR_STOPS} stops.")
    return value


def _name(value: object) -> str:
    if not isinstance(value, str) or not value.strip() or _UNPRINTABLE.search(value):
        raise checks.refusal("a name in quotes, with / between folders", value)
    return value


def _seconds(least: int, value: object) -> float:
    seconds = read_number(str(value))
    if seconds is None or not least <= seconds <= limits.SHOWN_SECONDS:
        wanted = f"a number from {least} to {limits.SHOWN_SECONDS}, with no quotes or unit"
        raise checks.refusal(wanted, value)
    return float(seconds)


def _words(value: object, longest: int = limits.TITLE_CHARACTERS, most_lines: int = 1) -> Words:
    if not isinstance(value, dict):
        return {"": _text(value, longest, most_lines)}
    words = {}
    for language, text in value.items():
        if not _LANGUAGE.fullmatch(code := language_code(language)):
            raise InputError(f"has {quote(language)}, which is no language code such as en.")
        if meant := _meant_instead(code.partition("_")[0]):
            raise InputError(f"has {quote(language)}, which is no language's code. {meant}")
        if code in words:
            raise InputError(f"has the language {quote(language)} twice.")
        with naming(f"in {language}", colon=False):
            words[code] = _text(text, longest, most_lines)
    return words


def _meant_instead(code: str) -> str:
    """Advice on a code that is not the usual one of a language, such as a country's. Else ""."""
    from babel import Locale
    from babel.core import get_global

    names = Locale("en").languages
    if code in names:
        return ""
    meant = get_global("language_aliases").get(code)
    if not meant and len(code) > 2:  # small languages have three letters, and Babel knows few
        return ""
    meant = (meant or get_global("likely_subtags").get(f"und_{code.upper()}", "")).split("_")[0]
    if meant in names:
        return f"Did you mean {quote(meant)}, for {names[meant]}?"
    return "Write one such as en, de or zh."


def _text(value: object, longest: int, most_lines: int) -> str:
    """Text with its spaces tidied, but for those that must not break. One line has no breaks."""
    lines = [re.sub(r"[ \t\r]+", " ", line).strip() for line in checks.text(value).split("\n")]
    lines = list(filter(None, lines))
    if len(lines) > most_lines > 1:
        raise InputError(f"has {len(lines):,} lines. The limit is {most_lines}.")
    text = "\n".join(lines) if most_lines > 1 else " ".join(lines)
    if not text:
        raise InputError("is empty. Write something, or leave it out.")
    if found := _UNPRINTABLE.search("".join(lines)):
        raise InputError(f"has the control character {quote(found[0])}. Remove it.")
    if len(text) > longest:
        raise InputError(f"has {len(text):,} characters. The limit is {longest}.")
    return text
