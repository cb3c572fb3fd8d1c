"""What pygame paints into sprites: a photograph on a card, and the plugboard's wires."""

from contextlib import suppress

import numpy as np
import pygame
from PIL import Image, ImageOps

from marki.panel.box import bezier
from marki.panel.shading import FIGURE
from marki.panel.theme import INK, Colour


def with_photograph(blank: pygame.Surface, path: str) -> pygame.Surface | None:
    """A copy of a blank card with a photograph on it, or None if that can no longer be read."""
    with suppress(OSError, ValueError), Image.open(path) as image:
        image.thumbnail(blank.size)
        upright = ImageOps.exif_transpose(image).convert("RGBA")
        photograph = pygame.image.frombytes(upright.tobytes(), upright.size, "RGBA")
        zoom = FIGURE * min(blank.width / upright.width, blank.height / upright.height)
        card, photograph = blank.copy(), pygame.transform.smoothscale_by(photograph, zoom)
        card.blit(photograph, photograph.get_rect(center=card.get_rect().center))
        return card
    return None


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
