"""One line of text as a picture, in any script.

SDL draws what DejaVu has and what runs from left to right, and Chinese and Japanese, whose
characters each fill a square. matplotlib's layout engine, which is much slower, draws the rest: it
joins letters, puts right-to-left words in order, and mixes in the system's fonts.
"""

import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import pygame
import pygame.freetype

from marki.language import current
from marki.language.lines import WIDE
from marki.panel.canvas import FONT_OF, FONTS, NARROWING, Face, Font
from marki.panel.theme import Colour
from marki.report.typefaces import dejavu, fonts_for, quiet_about_glyphs

_LEFT_TO_RIGHT = "\u200e"  # so that a line which begins with a user's word keeps its order
# Noto's collections draw one character differently for each country. Any other code gets SC.
_COUNTRIES = {"ja": "JP", "ko": "KR", "zh_tw": "TC", "zh_hant": "TC", "zh_hk": "HK"}
_SQUARE = re.compile(f"([{WIDE}])")
_HEADROOM = 0.3  # of the size, above and below DejaVu's line, for taller scripts


@lru_cache(1000)
def text_width(text: str, face: Face, size: int) -> int:
    """How wide `lettering` draws a line."""
    font = FONT_OF[face]
    width = _full_width(text, font, size)
    return width if face == font else round(NARROWING * width)


def _full_width(text: str, face: Font, size: int) -> int:
    if _is_plain(text, face):
        return _font(face, size).size(text)[0]
    if runs := _runs(text, face):
        return sum(_run_width(run, face, size) for run in runs)
    return _shaped(text, face, size).width


def lettering(text: str, face: Face, size: int, colour: Colour) -> pygame.Surface:
    """One line of text. Lines of one size have their baselines equally far below their middles."""
    return _lettering(text, face, size, colour, current().code)


@lru_cache(600)
def _lettering(text: str, face: Face, size: int, colour: Colour, language: str) -> pygame.Surface:
    letters = _in_full_width(text, FONT_OF[face], size, colour, language)
    if face == FONT_OF[face] or not letters.width:
        return letters
    return pygame.transform.smoothscale(letters, (text_width(text, face, size), letters.height))


def _in_full_width(
    text: str, face: Font, size: int, colour: Colour, language: str
) -> pygame.Surface:
    if _is_plain(text, face):
        return _font(face, size).render(text, True, colour)
    if runs := _runs(text, face):
        letters = _side_by_side(runs, face, size, language)
    else:
        letters = _shaped(text, face, size).copy()
    letters.fill(colour, special_flags=pygame.BLEND_RGB_ADD)
    return letters


@lru_cache(64)
def _font(face: Font, size: int) -> pygame.Font:
    pygame.font.init()
    # Always a str: pygame would swallow a Ctrl-C that came while it ran a Path's own code.
    return pygame.Font(str(dejavu(FONTS[face])), size)


def _is_plain(text: str, face: Font) -> bool:
    return text.isascii() or all(_is_plain_character(character, face) for character in set(text))


@cache
def _is_plain_character(character: str, face: Font) -> bool:
    if unicodedata.bidirectional(character) in ("R", "AL", "AN"):
        return False
    return _outlines(face).get_metrics(character)[0] is not None


@cache
def _outlines(face: Font) -> pygame.freetype.Font:
    """Unlike `pygame.Font`, this kind tells a missing glyph from the box drawn in its place."""
    pygame.freetype.init()
    return pygame.freetype.Font(str(dejavu(FONTS[face])), 12)


@lru_cache(200)
def _shaped(text: str, face: Font, size: int) -> pygame.Surface:
    """The line in black."""
    from matplotlib.font_manager import get_font

    # Hair spaces set capitals apart, but would break the joins of other scripts.
    text = text.replace("\u200a", "")
    font = get_font([str(path) for path in (dejavu(FONTS[face]), dejavu(), *fonts_for(text))])
    font.set_size(size, 72)
    with quiet_about_glyphs():
        font.set_text(_LEFT_TO_RIGHT + text)
    font.draw_glyphs_to_bitmap()
    cover = np.asarray(font.get_image())
    ink = pygame.Surface(cover.T.shape, pygame.SRCALPHA)
    pygame.surfarray.pixels_alpha(ink)[...] = cover.T
    line, baseline = _empty_line(ink.width, face, size)
    line.blit(ink, (0, baseline + round(font.get_descent() / 64) - ink.height + 2))
    return line


def _empty_line(width: int, face: Font, size: int) -> tuple[pygame.Surface, int]:
    """A clear surface with room for tall scripts, and the height of its baseline."""
    plain, headroom = _font(face, size), round(_HEADROOM * size)
    line = pygame.Surface((width, plain.size(" ")[1] + 2 * headroom), pygame.SRCALPHA)
    return line, headroom + plain.get_ascent()


def _runs(text: str, face: Font) -> list[str]:
    """The line as square characters and plain text between them. Empty if it has anything else."""
    runs = [run for run in _SQUARE.split(text) if run]
    return runs if all(_is_plain(run, face) or _square_font(run) for run in runs) else []


def _run_width(run: str, face: Font, size: int) -> int:
    return size if _square_font(run) else text_width(run, face, size)


def _side_by_side(runs: list[str], face: Font, size: int, language: str) -> pygame.Surface:
    """The line in black, with characters in the forms of the language that has this code."""
    widths = [_run_width(run, face, size) for run in runs]
    line, baseline = _empty_line(sum(widths), face, size)
    plain, bold, left = _font(face, size), FONTS[face].endswith("Bold"), 0
    for run, width in zip(runs, widths, strict=True):
        if path := _square_font(run):
            ink, bounds = _system_face(path, language, bold=bold).render(run, "black", size=size)
            line.blit(ink, (left + bounds.x, baseline - bounds.y))
        elif width:
            line.blit(plain.render(run, True, "black"), (left, baseline - plain.get_ascent()))
        left += width
    return line


@lru_cache(5000)
def _square_font(run: str) -> Path | None:
    """The system's font for a run that is one square character, if it has one."""
    return next(iter(fonts_for(run)), None) if _SQUARE.fullmatch(run) else None


@cache
def _system_face(path: Path, language: str, *, bold: bool) -> pygame.freetype.Font:
    """A system font's face for a language, from its bold file if that is wanted and there."""
    from matplotlib.ft2font import FT2Font

    if bold and (heavier := path.with_name(path.name.replace("Regular", "Bold"))).is_file():
        path = heavier
    code = language.casefold()
    country = next((name for start, name in _COUNTRIES.items() if code.startswith(start)), "SC")
    faces = range(FT2Font(str(path)).num_faces)
    names = [FT2Font(str(path), face_index=index).family_name for index in faces]
    suited = (index for index in faces if names[index].endswith(f" {country}"))
    pygame.freetype.init()
    return pygame.freetype.Font(str(path), font_index=next(suited, 0))
