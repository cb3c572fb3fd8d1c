"""Which pixels a canvas call can change when pygame paints it, and which it is sure to cover."""

import math
from collections.abc import Sequence
from typing import Any

import pygame

from marki.desktop import fonts, sprites
from marki.desktop.canvas import boxes_of
from marki.panel.box import Point
from marki.panel.calls import CanvasCall
from marki.panel.canvas import Plate, Wires


def extent_of(call: CanvasCall, whole: pygame.Rect) -> pygame.Rect:
    """A rectangle that holds every pixel that a call can change."""
    method, clip, arguments, _kinds = call
    spelt_out: list[Any] = [method, *arguments]
    match spelt_out:
        case "fill" | "picture", rect, _, _:
            extent = pygame.Rect(rect)
        case "text", text, (x, y), face, size, ink:
            extent = fonts.lettering(text, face, size, ink).get_rect(midleft=(x, y))
        case "polygon", corners, _:
            extent = _around(corners, 0)
        case "line" | "stroke", start, end, _, width:
            extent = _around((start, end), width)
        case "polyline", points, _, width:
            extent = _around(points, width)
        case "ring", centre, radius, _, _:
            extent = _around([centre], radius)
        case "arc", (x, y), radius, angles, colour, width:
            picture, corner = sprites.band(radius, width, *angles, colour)
            extent = pygame.Rect(corner, picture.size).move(round(x), round(y))
        case "sprite", sprite, centre:
            extent = sprites.painted(sprite).get_rect(center=centre).inflate(4, 4)
        case "stamp", looks, _, xs, ys:
            boxes = boxes_of(xs, ys, sprites.painted(looks[0]).size)
            extent = boxes[0].unionall(boxes)
        case _:
            extent = whole
    return extent.clip(clip or whole)


def passes_by(call: CanvasCall, patch: pygame.Rect) -> bool:
    """Whether a call is a slanting line that misses a patch, though its extent does not."""
    if call[0] != "line":
        return False
    start, end, _colour, width = call[2]
    margin = 2 * width + 8
    return not patch.inflate(margin, margin).clipline(start, end)


def hides(call: CanvasCall, patch: pygame.Rect) -> bool:
    """Whether a call whose extent holds a patch leaves nothing of what was painted there before."""
    method, _clip, arguments, kind = call
    if method == "fill":
        rect, _colour, radius = arguments
        box, corner = pygame.Rect(rect), math.ceil(0.3 * radius) + 1  # clear of the round corners
        within = box.inflate(-2 * radius, 0), box.inflate(-2 * corner, -2 * corner)
        return any(solid.contains(patch) for solid in within)
    if kind is Plate or (kind is Wires and arguments[0].ground):
        plate, centre = arguments
        box = pygame.Rect((0, 0), plate.size).move_to(center=centre)
        return box.inflate(-4, -4).contains(patch)
    return method == "picture"


def _around(points: Sequence[Point], margin: float) -> pygame.Rect:
    xs, ys = zip(*points, strict=True)
    margin += 2  # for smoothed edges
    left, top = math.floor(min(xs) - margin), math.floor(min(ys) - margin)
    right, bottom = math.ceil(max(xs) + margin), math.ceil(max(ys) + margin)
    return pygame.Rect(left, top, right - left, bottom - top)
