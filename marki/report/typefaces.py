"""Fonts for the scripts that DejaVu lacks, found among the system's own."""

import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from marki.errors import InputWarning, warn

_INVISIBLE = ("Cf", "Cc", "Zs")  # Unicode's categories of joiners, controls and spaces
_chosen: list[Path] = []  # so that the letters of one script all come from one font
_reported: set[str] = set()  # characters that no font has


def dejavu(name: str = "DejaVuSans") -> Path:
    """The file of a face of DejaVu, which has every sign that marki itself writes."""
    # matplotlib carries these fonts. It is slow to import, so it is only found.
    package = find_spec("matplotlib")
    assert package
    assert package.origin
    return Path(package.origin).parent / f"mpl-data/fonts/ttf/{name}.ttf"


def fonts_for(text: str) -> list[Path]:
    """The system's fonts that a text needs besides DejaVu Sans.

    Gives an `InputWarning` the first time that it meets a character which none has.
    """
    found = _fonts_by_character(text)
    missing = [each for each, font in found.items() if font is None and each not in _reported]
    if missing:
        _reported.update(missing)
        name = f"{missing[0]} (U+{ord(missing[0]):04X})"
        advice = "Install one that has it, such as Noto."
        message = f"No font on this computer has {name}, so it is drawn as a box. {advice}"
        warn([InputWarning(message)])
    return [font for font in dict.fromkeys(found.values()) if font and font != dejavu()]


def lacking(text: str) -> str:
    """The characters of a text that no font on this computer has."""
    return "".join(character for character, font in _fonts_by_character(text).items() if not font)


@contextmanager
def quiet_about_glyphs() -> Iterator[None]:
    """Keep matplotlib from warning of missing glyphs, which `fonts_for` does in plainer words."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


@cache
def system_fonts() -> list[Path]:
    """Every installed font, with upright sans-serif faces of normal weight first."""
    from matplotlib.font_manager import findSystemFonts

    def rank(path: Path) -> tuple[bool, bool, bool, str]:
        name = path.stem.casefold()
        styled = any(word in name for word in ("bold", "italic", "oblique", "light", "thin"))
        return styled, "sans" not in name, "noto" not in name, name

    paths = map(Path, findSystemFonts())
    # That font has a box for every character.
    return sorted((path for path in paths if "lastresort" not in path.stem.casefold()), key=rank)


def _fonts_by_character(text: str) -> dict[str, Path | None]:
    return {
        character: _font_with(character)
        for character in text
        if not character.isascii() and unicodedata.category(character) not in _INVISIBLE
    }


@cache
def _font_with(character: str) -> Path | None:
    if _has(dejavu(), character):
        return dejavu()
    font = next((path for path in (*_chosen, *system_fonts()) if _has(path, character)), None)
    if font and font not in _chosen:
        _chosen.append(font)
    return font


def _has(path: Path, character: str) -> bool:
    from matplotlib.ft2font import FT2Font

    with suppress(OSError, RuntimeError):  # a font that cannot be read has nothing
        font = FT2Font(str(path))
        # A font of coloured pictures, such as emoji, has no outlines to draw.
        return bool(
            font.scalable and not font.num_fixed_sizes and font.get_char_index(ord(character))
        )
    return False
