"""Sprites and other shaded things as pygame surfaces: made once, at their size in pixels."""

from collections.abc import Callable
from functools import cache, lru_cache

import pygame

from marki.desktop import pictures
from marki.panel import shading
from marki.panel.box import Point
from marki.panel.canvas import Card, Dial, Knob, Plate, Sprite, Wires
from marki.panel.theme import Colour

Placed = tuple[pygame.Surface, tuple[int, int]]  # a picture, and where its top left corner goes

_FINENESS = 16  # places in a pixel at which a line may end
_KEPT: dict[type, int] = {Wires: 8, Knob: 12, Plate: 16, Dial: 600}  # of others, 200


def painted(sprite: Sprite) -> pygame.Surface:
    """The picture of a sprite. It is shared, so do not draw on it."""
    kind: type = type(sprite)
    return _painter(kind)(sprite)


@lru_cache(300)
def rounded(size: tuple[int, int], radius: int, colour: Colour) -> pygame.Surface:
    """A rectangle with round corners."""
    return _surface(shading.rounded(size, radius, colour))


@lru_cache(200)
def band(radius: float, width: float, start: float, end: float, colour: Colour) -> Placed:
    """Part of a ring round (0, 0), between two angles from the top."""
    picture, corner = shading.band(radius, width, start, end, colour)
    return _surface(picture), corner


def capsule(a: Point, b: Point, radius: float, colour: Colour) -> Placed:
    """A line with round ends. Lines that differ only by whole pixels share one picture."""
    x, y = round(a[0]), round(a[1])
    ends = [round(_FINENESS * end) for end in (a[0] - x, a[1] - y, b[0] - x, b[1] - y)]
    picture, (left, top) = _capsule(tuple(ends), radius, colour)
    return picture, (x + left, y + top)


@lru_cache(400)
def _capsule(ends: tuple[int, ...], radius: float, colour: Colour) -> Placed:
    x0, y0, x1, y1 = (end / _FINENESS for end in ends)
    picture, corner = shading.capsule((x0, y0), (x1, y1), radius, colour)
    return _surface(picture), corner


@cache
def _painter(kind: type) -> Callable[[Sprite], pygame.Surface]:
    """Paints one kind of sprite, and keeps as many as suits their size."""
    return lru_cache(_KEPT.get(kind, 200))(_paint)


def _paint(sprite: Sprite) -> pygame.Surface:
    if isinstance(sprite, Wires):
        return pictures.wires(*sprite)
    if isinstance(sprite, Card) and sprite.photograph:
        blank = painted(Card(sprite.size, (1, 1), b"\0"))
        if card := pictures.with_photograph(blank, sprite.photograph):
            return card
    # These are large and have no clear pixel, so they are worth copying without blending.
    opaque = isinstance(sprite, Plate | Card)
    return _surface(shading.shaded(sprite), 0 if opaque else pygame.SRCALPHA)


def _surface(picture: shading.Pixels, flags: int = pygame.SRCALPHA) -> pygame.Surface:
    """In the order of colours that SDL blends fastest."""
    rows, columns, _ = picture.shape
    surface = pygame.image.frombuffer(picture.data, (columns, rows), "RGBA")
    return surface.convert(pygame.Surface((1, 1), flags, 32))
