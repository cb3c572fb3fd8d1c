"""A frame's canvas calls as plain values for `script/painter.js`, which keeps what it has seen."""

from collections.abc import Iterator
from typing import Any

from marki.panel import cards
from marki.panel.calls import CanvasCall
from marki.panel.canvas import Card, Measure, Sprite, Wires
from marki.panel.shading import shaded
from marki.panel.theme import INK, PAPER

_KEPT_PIXELS = 24_000_000  # of sprites, before those out of use are dropped
_LEAST_PIXELS = 10_000  # that a sprite counts as, since even a small one costs the browser a canvas


class Encoder:
    """Encodes one painter's frames in turn, sending each sprite and each lasting call only once."""

    def __init__(self, text_width: Measure) -> None:
        self._text_width = text_width
        self._places: dict[CanvasCall, int] = {}  # in the last frame
        self._sprites: dict[tuple[type, Sprite], tuple[int, int]] = {}  # a number, and pixels
        self._numbered = self._pixels = 0
        self._new: dict[int, list[Any]] = {}

    def encode(self, calls: list[CanvasCall]) -> dict[str, Any]:
        """The `calls`, the new `sprites` by number, and the numbers of those `dropped`.

        A call is its place in the last frame, or a list: its method, its clip and its arguments.
        A line of text is followed by its width.
        """
        places, self._new = self._places, {}
        listed = [
            self._listed(call) if (place := places.get(call)) is None else place for call in calls
        ]
        self._places = {call: place for place, call in enumerate(calls)}
        dropped = self._drop_unused(calls) if self._pixels > _KEPT_PIXELS else []
        return {"calls": listed, "sprites": self._new, "dropped": dropped}

    def _listed(self, call: CanvasCall) -> list[Any]:
        method, clip, arguments, _kinds = call
        if method == "sprite":
            arguments = self._number(arguments[0]), *arguments[1:]
        elif method == "stamp":
            arguments = [self._number(look) for look in arguments[0]], *arguments[1:]
        elif method == "text":
            text, _start, face, size, _ink = arguments
            arguments = *arguments, self._text_width(text, face, size)
        return [method, clip, *arguments]

    def _number(self, sprite: Sprite) -> int:
        key = type(sprite), sprite
        if key not in self._sprites:
            self._numbered += 1
            _kind, (width, height), *_rest = self._new[self._numbered] = described(sprite)
            self._sprites[key] = self._numbered, max(width * height, _LEAST_PIXELS)
            self._pixels += self._sprites[key][1]
        return self._sprites[key][0]

    def _drop_unused(self, calls: list[CanvasCall]) -> list[int]:
        used = {(type(sprite), sprite) for sprite in _sprites_in(calls)}
        dropped = [self._sprites.pop(key) for key in self._sprites.keys() - used]
        self._pixels -= sum(pixels for _number, pixels in dropped)
        return [number for number, _pixels in dropped]


def described(sprite: Sprite) -> list[Any]:
    """How the painter makes a sprite: the name of its maker there, its size, and the rest."""
    if isinstance(sprite, Wires):
        return ["wires", *sprite, INK]
    if isinstance(sprite, Card):
        grid, cells = sprite.shape[::-1], cards.inked(sprite.shape, sprite.cells).tobytes()
        return ["card", sprite.size, grid, cells, cards.zoom(sprite.size, grid), PAPER, cards.EDGE]
    picture = shaded(sprite)
    return ["pixels", picture.shape[1::-1], picture.tobytes()]


def _sprites_in(calls: list[CanvasCall]) -> Iterator[Sprite]:
    for method, _clip, arguments, _kinds in calls:
        if method == "sprite":
            yield arguments[0]
        elif method == "stamp":
            yield from arguments[0]
