"""Turn a user's choice of languages into the offer that a panel makes."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from marki.errors import InputError, naming, quote
from marki.language import ENGLISH, Language, Languages, language_code

BUNDLED = ("en", "de", "ru", "zh")
FOLDER = Path(__file__).parent


def offer(
    choices: Sequence[str] = (),
    lacking: Callable[[str], str] = lambda letters: "",
    captioned: Sequence[str] = (),
) -> Languages:
    """The languages for these choices, each a code or the path of a .po file.

    The panel starts in the first choice, or else in English. Several choices are all that is
    offered. One or none is offered beside the codes that a tour is `captioned` in, if those are
    several, and otherwise beside the bundled languages. `lacking` gives those of some letters that
    no font has, and a bundled language that needs any is left out.

    Raises InputError for an unknown code, a faulty file, or a choice that cannot be drawn.
    """
    chosen = _by_code([_chosen(choice, captioned) for choice in choices])
    if len(choices) > 1:
        asked_for = chosen
    else:
        asked_for = _by_code([_for_captions(code) for code in captioned]) | chosen
    for language in asked_for.values():
        with naming(f"The language {quote(language.code)}"):
            require_font(language.letters, lacking)
    asked_for = asked_for or {ENGLISH.code: ENGLISH}
    first = next(iter(chosen.values()), None) or asked_for.get(ENGLISH.code)

    def all_offered() -> list[Language]:
        if len(choices) > 1 or len(captioned) > 1:
            return list(asked_for.values())
        together = _by_code([bundled(code) for code in BUNDLED]) | asked_for
        return [each for each in together.values() if not lacking(each.letters)]

    return Languages(first or next(iter(asked_for.values())), all_offered)


def require_font(letters: str, lacking: Callable[[str], str]) -> None:
    """Raise InputError if `lacking` finds a letter that no font has."""
    if missing := lacking(letters):
        raise InputError(
            f"no font on this computer has {missing[0]} (U+{ord(missing[0]):04X}). Install one "
            "that has it, such as Noto Sans (on Debian and Ubuntu, fonts-noto-cjk or "
            "fonts-noto-core)."
        )


@cache
def bundled(code: str) -> Language:
    """The language with one of the `BUNDLED` codes."""
    return ENGLISH if code == ENGLISH.code else _read(FOLDER / f"{code}.po")


def _by_code(languages: Sequence[Language]) -> dict[str, Language]:
    return {language.code.casefold(): language for language in languages}


def _chosen(choice: str, captioned: Sequence[str]) -> Language:
    code = language_code(choice)
    if code in (*BUNDLED, *captioned):
        return _for_captions(code)
    if Path(choice).suffix.casefold() != ".po":
        known = ", ".join(dict.fromkeys((*BUNDLED, *captioned)))
        raise InputError(
            f"There is no language {quote(choice)}. Choose from {known}, or name a .po file of "
            "your own, which `marki translate` starts."
        )
    return _read(Path(choice))


def _for_captions(code: str) -> Language:
    """The bundled language with this code, or else one in which the panel keeps to English."""
    if code in BUNDLED:
        return bundled(code)
    from marki.language.po_file import own_name

    return Language(code, own_name(code))


def _read(path: Path) -> Language:
    from marki.language.po_file import read_language  # English does without Babel

    return read_language(path)
