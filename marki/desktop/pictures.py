"""The sprites that are painted from data: cards, with any photograph, and the plugboard's wires."""

from contextlib import suppress
from functools import lru_cache

import numpy as np
import pygame
from PIL import Image, ImageOps

from marki.panel import cards
from marki.panel.box import bezier
from marki.panel.theme import INK, PAPER, Colour


@lru_cache(200)
def card(
    size: tuple[int, int], shape: tuple[int, int], cells: bytes, photograph: str
) -> pygame.Surface:
    """A white card with the photograph on it, or with its cells if there is none to be read."""
    surface = pygame.Surface(size)
    surface.fill(cards.EDGE)
    surface.fill(PAPER, surface.get_rect().inflate(-2, -2))
    picture = _photograph(photograph, max(size)) if photograph else None
    if picture is None:
        picture = pygame.Surface(shape[::-1], depth=32)
        pygame.surfarray.blit_array(picture, cards.inked(shape, cells).swapaxes(0, 1))
        # Enlarged with square edges first, so that smoothing does not blur the cells.
        picture = pygame.transform.scale_by(picture, max(size) // max(shape) + 1)
    picture = pygame.transform.smoothscale_by(picture, cards.zoom(size, picture.size))
    surface.blit(picture, picture.get_rect(center=surface.get_rect().center))
    return surface


def _photograph(path: str, side: int) -> pygame.Surface | None:
    with suppress(OSError, ValueError), Image.open(path) as image:  # it may have gone since
        image.thumbnail((side, side))
        upright = ImageOps.exif_transpose(image).convert("RGBA")
        return pygame.image.frombytes(upright.tobytes(), upright.size, "RGBA")
    return None


@lru_cache(8)
def wires(
    size: tuple[int, int],
    curves: bytes,
    colours: tuple[Colour, ...],
    width: int,
    ground: Colour | None,
) -> pygame.Surface:
    """Wires that hang in curves, one over another, on a ground or on nothing."""
    rows = np.frombuffer(curves, "<i2").reshape(-1, 9)
    inks, controls = [colours[place] for place in rows[:, 0]], rows[:, 1:].reshape(-1, 4, 2)
    surface = pygame.Surface(size, 0 if ground else pygame.SRCALPHA, 32)
    if ground:
        surface.fill(ground)
    if width == 1:
        for ink, path in zip(inks, bezier(controls, 14), strict=True):
            pygame.draw.aalines(surface, ink, False, path.tolist())
        return surface
    twice = pygame.Surface((2 * size[0], 2 * size[1]), pygame.SRCALPHA)  # smoothed by halving
    for ink, path in zip(inks, (2 * bezier(controls, 32)).tolist(), strict=True):
        pygame.draw.lines(twice, INK, False, path, 2 * width + 6)
        pygame.draw.lines(twice, ink, False, path, 2 * width)
    surface.blit(pygame.transform.smoothscale(twice, size))
    return surface
