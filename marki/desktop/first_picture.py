"""What a page will open on, as a picture, which it shows while its Python loads."""

import io

import pygame
from PIL import Image

from marki.desktop.film import photograph
from marki.desktop.host import DesktopHost
from marki.exhibit.exhibit import Exhibit
from marki.exhibit.tours.tour import Tour
from marki.language import ENGLISH, Language, Languages
from marki.panel.model.panel import Panel
from marki.report.typefaces import lacking
from marki.runs.setup import Setup


def first_picture(
    setup: Setup, tour: Tour | None, language: Language, size: tuple[int, int]
) -> bytes:
    """A WebP file of a set-up's panel, or of a tour's start. It is in English if a font lacks."""
    languages = Languages(ENGLISH if lacking(language.letters) else language)
    panel = Panel(setup, DesktopHost(), languages=languages)
    if tour:
        Exhibit(panel, tour, filmed=True)
    picture = Image.frombytes("RGB", size, pygame.image.tobytes(photograph(panel, size), "RGB"))
    picture.save(file := io.BytesIO(), "webp", quality=85)
    return file.getvalue()
