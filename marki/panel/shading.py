"""How each shaded sprite looks, pixel by pixel, so that every host shows the same machine.

A picture is an array of rows × columns × RGBA bytes. Wires are not here: they are too many to
shade, and each host paints them with its own means.
"""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from marki.exact.scaled import Floats
from marki.panel.box import Point, polar
from marki.panel.canvas import (
    Card,
    Cylinder,
    Dial,
    Dot,
    Gear,
    Grip,
    Knob,
    Lamp,
    Marker,
    Plate,
    PushButton,
    RoundedBox,
    Sprite,
    TickOrCross,
)
from marki.panel.theme import INK, PAPER, Colour, mix

Pixels = NDArray[np.uint8]
PlacedPixels = tuple[Pixels, tuple[int, int]]  # a picture, and where its top left corner goes

FIGURE = 0.86  # of a card's side


def shaded(sprite: Sprite) -> Pixels:
    """The picture of a sprite whose type is in `SHADERS`."""
    return SHADERS[type(sprite)](*sprite)


def rounded(size: tuple[int, int], radius: int, colour: Colour) -> Pixels:
    """A rectangle with round corners."""
    x, y = (np.maximum(abs(np.arange(n) + 0.5 - n / 2) - (n / 2 - radius), 0) for n in size)
    return _tinted(colour, _disc(np.hypot(x, y[:, None]), radius))


def band(radius: float, width: float, start: float, end: float, colour: Colour) -> PlacedPixels:
    """Part of a ring round (0, 0), between two angles from the top."""
    side, (ys, xs), cover, degrees = _ring(radius, width)
    per_degree = radius * math.pi / 180
    on = slice(*degrees.searchsorted((start - 1 / per_degree, end + 1 / per_degree)))
    ys, xs, degrees = ys[on], xs[on], degrees[on]
    if not len(xs):
        return _transparent((1, 1), colour), (0, 0)
    left, top = int(xs.min()), int(ys.min())
    along = np.minimum(degrees - start, end - degrees) * per_degree
    picture = _transparent((ys.max() + 1 - top, xs.max() + 1 - left), colour)
    picture[ys - top, xs - left, 3] = 255 * cover[on] * np.clip(along + 0.5, 0, 1)
    return picture, (left - side // 2, top - side // 2)


def capsule(a: Point, b: Point, radius: float, colour: Colour) -> PlacedPixels:
    """A line with round ends."""
    left, top = (math.floor(min(ends) - radius - 1) for ends in zip(a, b, strict=True))
    right, bottom = (math.ceil(max(ends) + radius + 1) for ends in zip(a, b, strict=True))
    x, y = np.arange(left, right) + (0.5 - a[0]), np.arange(top, bottom)[:, None] + (0.5 - a[1])
    dx, dy = b[0] - a[0], b[1] - a[1]
    square = dx * dx + dy * dy or 1
    along = np.clip(x * (dx / square) + y * (dy / square), 0, 1)
    distance = np.sqrt(np.square(x - along * dx) + np.square(y - along * dy))
    return _tinted(colour, _disc(distance, radius)), (left, top)


def _plate(
    size: tuple[int, int], top: Colour, bottom: Colour, ground: Colour, scale: float
) -> Pixels:
    radius, inset, lip = max(round(9 * scale), 1), 16 * scale, max(round(1.5 * scale), 1)
    column = np.linspace(top, bottom, size[1])
    column[:lip], column[-lip:] = mix(top, (255, 255, 255), 0.14), mix(bottom, (0, 0, 0), 0.25)
    picture = _picture(column[:, None], np.ones((size[1], 1))).repeat(size[0], axis=1)
    mask = _tinted(ground, 1 - _disc(np.hypot(*_square(radius)), radius))
    head = _lamp(max(round(7 * scale), 1), (135, 135, 130), glowing=False)
    for right in (0, 1):
        for low in (0, 1):
            corner = mask[low * radius :, right * radius :][:radius, :radius]
            _lay(picture, corner, (right * (size[0] - radius), low * (size[1] - radius)))
            x, y = round(abs(right * size[0] - inset)), round(abs(low * size[1] - inset))
            _lay(picture, head, (x - len(head) // 2, y - len(head) // 2))
            a, b = (polar((x, y), end * scale, 40 + 74 * right + 37 * low) for end in (-5, 5))
            _lay(picture, *capsule(a, b, 0.8 * scale, (40, 40, 40)))
    return picture


def _card(size: tuple[int, int], shape: tuple[int, int], cells: bytes, _photograph: str) -> Pixels:
    pitch = FIGURE * min(size[0] / shape[1], size[1] / shape[0])

    def shares(pixels: int, count: int) -> Floats:
        """Pixels × cells along one side: how much of each pixel lies in each cell."""
        edges = pixels / 2 + pitch * (np.arange(count + 1) - count / 2)
        return np.diff((edges - np.arange(pixels)[:, None]).clip(0, 1))

    inked = np.frombuffer(cells, np.uint8).reshape(shape)
    cover = shares(size[1], shape[0]) @ inked @ shares(size[0], shape[1]).T
    cover[[0, -1]] = cover[:, [0, -1]] = 0.45  # an edge, so that it shows on a light ground
    return _picture(_over(np.array(PAPER), np.array(INK), cover), np.ones(cover.shape))


def _push_button(size: tuple[int, int], radius: int, colour: Colour) -> Pixels:
    picture = rounded(size, radius, mix(colour, (0, 0, 0), 0.25))
    _lay(picture, rounded((size[0], max(size[1] - radius // 2, 1)), radius, colour), (0, 0))
    return picture


def _lamp(radius: int, colour: Colour, glowing: bool) -> Pixels:
    x, y = _square(math.ceil(radius * 1.3))
    r = np.hypot(x, y)
    shine = np.exp(-((x + 0.3 * radius) ** 2 + (y + 0.4 * radius) ** 2) / (0.2 * radius**2))
    glass = np.multiply.outer(1.04 - 0.2 * (r / radius) ** 2, colour)
    glass += (255 - glass) * (shine * (0.5 if glowing else 0.2))[..., None]
    bezel = (150 - 85 * (x + y) / (1.4 * radius))[..., None]
    body = _over(_over(bezel, 30, _disc(r, 0.9 * radius)), glass, _disc(r, 0.87 * radius))
    halo = np.clip(1 - (r - radius) / (0.3 * radius), 0, 1) ** 2 * (0.55 if glowing else 0.12)
    inside = _disc(r, radius)
    return _picture(_over(np.array(colour), body, inside), np.maximum(inside, halo))


def _knob(radius: int) -> Pixels:
    x, y = _square(math.ceil(radius * 1.2))
    r = np.hypot(x, y)
    steel = 135 - 60 * (x + y) / (1.4 * radius) + 35 * np.cos(2 * np.arctan2(y, x) - math.pi / 2)
    shine = np.exp(-((x + 0.28 * radius) ** 2 + (y + 0.34 * radius) ** 2) / (0.3 * radius**2))
    body = _over(steel[..., None], 13, _disc(r, 0.95 * radius))
    dome = np.multiply.outer(19 + 66 * shine, (0.96, 1, 1.06))
    body = _over(body, dome, _disc(r, 0.79 * radius))
    cap = 150 - 90 * (x + y) / (0.2 * radius)
    body = _over(body, cap[..., None], _disc(r, 0.14 * radius))
    shadow = np.clip((1.12 * radius - np.hypot(x, y - 0.07 * radius)) / (0.2 * radius), 0, 1) ** 2
    inside = _disc(r, radius)
    return _picture(body * inside[..., None], np.maximum(inside, 0.6 * shadow))


def _dial(radius: int, degrees: int, pointer: Colour, ring: Colour | None) -> Pixels:
    x, y = _square(radius)
    r, angle = np.hypot(x, y), math.radians(degrees)
    shine = np.exp(-((x + 0.3 * radius) ** 2 + (y + 0.3 * radius) ** 2) / radius**2)
    body = (26 + 50 * shine)[..., None]
    if ring:
        body = _over(np.array(ring), body, _disc(r, radius - 0.5 - max(1, radius / 9)))
    along = x * math.sin(angle) - y * math.cos(angle)
    across = x * math.cos(angle) + y * math.sin(angle)
    stroke = np.hypot(along - np.clip(along, 0, 0.68 * radius), across)
    body = _over(body, np.array(pointer), _disc(stroke, max(0.9, radius / 7.5)))
    return _picture(body, _disc(r, radius - 0.5))


def _dot(radius: float, colour: Colour) -> Pixels:
    return _tinted(colour, _disc(np.hypot(*_square(math.ceil(radius))), radius))


def _gear(radius: int, degrees: int, colour: Colour) -> Pixels:
    x, y = _square(radius)
    r, angle = np.hypot(x, y), np.arctan2(x, -y) - math.radians(degrees)
    teeth = np.clip(1.9 * np.cos(12 * angle), -1, 1)
    cover = _disc(r, radius * (0.87 + 0.11 * teeth)) - _disc(r, 0.14 * radius)
    recess = _disc(r, 0.6 * radius) - _disc(r, 0.3 * radius)
    light = 1 - (0.2 - 0.4 * recess) * (x + y) / radius - 0.24 * recess
    return _picture(np.multiply.outer(light, colour), cover)


def _grip(radius: int, degrees: int) -> Pixels:
    side, on, cover, angles = _ring(0.87 * radius, 0.1 * radius)
    off_rib = abs((angles - degrees + 6) % 12 - 6) * (0.87 * radius * math.pi / 180)
    picture = _transparent((side, side), (72, 75, 78))
    picture[..., 3][on] = 255 * cover * _disc(off_rib, 0.02 * radius)
    return picture


def _cylinder(size: tuple[int, int], colour: Colour) -> Pixels:
    light = np.interp(
        np.linspace(0, 1, size[1]), (0, 0.28, 0.4, 0.85, 1), (0.5, 1.1, 1, 0.36, 0.44)
    )
    picture = rounded(size, max(min(size) // 8, 1), colour)
    picture[..., :3] = np.clip(np.multiply.outer(light, colour), 0, 255)[:, None]
    return picture


def _rounded_box(size: tuple[int, int], radius: int, colour: Colour, edge: Colour) -> Pixels:
    picture, rim = rounded(size, radius, edge), 1 + min(size) // 60
    inner = max(size[0] - 2 * rim, 1), max(size[1] - 2 * rim, 1)
    _lay(picture, rounded(inner, max(radius - rim, 1), colour), (rim, rim))
    return picture


def _tick_or_cross(radius: int, tick: bool, colour: Colour) -> Pixels:
    picture = _transparent((2 * radius, 2 * radius), colour)
    strokes = [(0.35, 0.35, 1.65, 1.65), (0.35, 1.65, 1.65, 0.35)]
    if tick:
        strokes = [(0.25, 1.1, 0.75, 1.6), (0.75, 1.6, 1.75, 0.4)]
    for x0, y0, x1, y1 in (radius * np.array(strokes)).tolist():
        _lay(picture, *capsule((x0, y0), (x1, y1), max(0.18 * radius, 0.6), colour))
    return picture


def _marker(
    radius: float, symbol: str, colour: Colour, edge: float, legend: str, ink: Colour
) -> Pixels:
    x, y = _square(math.ceil(radius))

    def bars(u: Floats, v: Floats, length: float, width: float) -> Floats:
        return np.maximum(abs(u) - length, abs(v) - width)

    def crossed(u: Floats, v: Floats, length: float, width: float) -> Floats:
        return np.minimum(bars(u, v, length, width), bars(v, u, length, width))

    # How far each pixel lies outside each form
    slant = (x + y) / math.sqrt(2), (x - y) / math.sqrt(2)
    outside = {
        "disc": np.hypot(x, y) - radius,
        "square": bars(x, y, 0.86 * radius, 0.86 * radius),
        "diamond": bars(*slant, 0.72 * radius, 0.72 * radius),
        "triangle": np.maximum(0.866 * abs(x) - 0.5 * y - 0.5 * radius, y - 0.75 * radius),
        "cross": crossed(*slant, radius, max(0.16 * radius, 0.8)),
    }[symbol]
    cover = _disc(outside, 0) - (_disc(outside, -edge) if edge else 0)
    stroke = 0.55 * radius, max(0.11 * radius, 0.7)
    signs = {"minus": bars(x, y, *stroke), "plus": crossed(x, y, *stroke)}
    signs["cross"] = crossed(*slant, *stroke)
    face = np.broadcast_to(np.array(colour, float), (*x.shape, 3))
    return _picture(_over(face, np.array(ink), _disc(signs[legend], 0)) if legend else face, cover)


SHADERS: dict[type[Sprite], Callable[..., Pixels]] = {
    Card: _card,
    Plate: _plate,
    PushButton: _push_button,
    Lamp: _lamp,
    Knob: _knob,
    Dial: _dial,
    Gear: _gear,
    Dot: _dot,
    Grip: _grip,
    Cylinder: _cylinder,
    RoundedBox: _rounded_box,
    TickOrCross: _tick_or_cross,
    Marker: _marker,
}


@lru_cache(12)
def _ring(radius: float, width: float) -> tuple[int, tuple[NDArray[np.intp], ...], Floats, Floats]:
    """Only the pixels of the ring, in the order of their angles, so that any arc is cheap."""
    x, y = _square(math.ceil(radius + width))
    cover = _disc(abs(np.hypot(x, y) - radius), width / 2)
    on = np.nonzero(cover)
    order = np.argsort(np.arctan2(x[on], -y[on]))
    on = on[0][order], on[1][order]
    return len(x), on, cover[on], np.degrees(np.arctan2(x[on], -y[on]))


@lru_cache(12)
def _square(half: int) -> tuple[Floats, Floats]:
    """The x and y of each pixel's middle, in a square round (0, 0)."""
    x, y = np.meshgrid(*[np.arange(-half, half) + 0.5] * 2)
    return x, y


def _disc(distance: Floats, radius: float | Floats) -> Floats:
    """How much of each pixel lies inside: this is what smooths the edge."""
    return np.clip(radius + 0.5 - distance, 0, 1)


def _over(below: Floats, above: Floats | float, cover: Floats) -> Floats:
    """Two layers of colour mixed, as far as the upper one covers each pixel."""
    return below + (above - below) * cover[..., None]


def _transparent(shape: tuple[int, ...], colour: Colour) -> Pixels:
    """A picture of one colour that is wholly transparent."""
    return np.full((*shape, 4), (*colour, 0), np.uint8)


def _picture(colours: Floats, alpha: Floats) -> Pixels:
    picture = np.empty((*alpha.shape, 4), np.uint8)
    picture[..., :3], picture[..., 3] = np.clip(colours, 0, 255), np.clip(alpha, 0, 1) * 255
    return picture


def _tinted(colour: Colour, alpha: Floats) -> Pixels:
    picture = _transparent(alpha.shape, colour)
    picture[..., 3] = alpha * 255
    return picture


def _lay(picture: Pixels, above: Pixels, corner: tuple[int, int]) -> None:
    """Paint one picture on another that is opaque there, or of the same colour."""
    left, top = corner
    above = above[max(-top, 0) :, max(-left, 0) :]
    below = picture[max(top, 0) :, max(left, 0) :][: above.shape[0], : above.shape[1]]
    above = above[: below.shape[0], : below.shape[1]]
    opaque = np.where(np.arange(4) == 3, 255.0, above)
    below[...] = np.rint(_over(below.astype(float), opaque, above[..., 3] / 255))
