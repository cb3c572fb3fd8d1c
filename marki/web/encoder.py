"""A frame's patches as plain values for `script/painter.js`, which keeps the sprites it has had."""

from typing import Any

import numpy as np

from marki.panel.canvas import FONT_OF, Call, Canvas, Sprite, Wires
from marki.panel.patches import FrameComparer
from marki.panel.shading import shaded
from marki.panel.theme import INK

_KEPT_PIXELS = 24_000_000  # of sprites, before the painter forgets them all
_LEAST_PIXELS = 10_000  # that a sprite counts as, since even a small one costs the browser a canvas


class Encoder:
    """Encodes one painter's frames in turn, sending each sprite only once."""

    def __init__(self) -> None:
        self._frames, self._pixels = FrameComparer(), 0
        self._numbers: dict[tuple[type, Sprite], int] = {}

    def encode(self, canvas: Canvas) -> dict[str, Any]:
        """The `patches` to paint, the number of sprites `kept`, and the new `sprites` after those.

        A patch is a rectangle and its calls. A call is its method, its clip and its arguments.
        """
        if self._pixels > _KEPT_PIXELS:
            self._numbers, self._pixels = {}, 0
        kept = len(self._numbers)
        patches = [
            (rect, [(call.method, call.clip, *self._arguments(call, canvas)) for call in calls])
            for rect, calls in self._frames.patches(canvas)
        ]
        sprites = [described(sprite) for _kind, sprite in list(self._numbers)[kept:]]
        for _maker, (width, height), *_rest in sprites:
            self._pixels += max(width * height, _LEAST_PIXELS)
        return {"patches": patches, "kept": kept, "sprites": sprites}

    def _arguments(self, call: Call, canvas: Canvas) -> tuple[Any, ...]:
        """A sprite goes as its number, a text with its font and width, and a picture as RGBA."""
        match call.method, call.arguments:
            case "sprite", (sprite, centre):
                return self._number(sprite), centre
            case "stamp", (looks, *places):
                return list(map(self._number, looks)), *places
            case "text", (text, start, face, size, ink):
                return text, start, FONT_OF[face], size, ink, canvas.text_width(text, face, size)
            case "picture", (rect, size, rgb):
                cells = np.frombuffer(rgb, np.uint8).reshape(-1, 3)
                return rect, size, np.insert(cells, 3, 255, axis=1).tobytes()
        return call.arguments

    def _number(self, sprite: Sprite) -> int:
        return self._numbers.setdefault((type(sprite), sprite), len(self._numbers))


def described(sprite: Sprite) -> list[Any]:
    """How the painter makes a sprite: the name of its maker there, its size, and the rest."""
    if isinstance(sprite, Wires):
        return ["wires", *sprite, INK]
    picture = shaded(sprite)
    return ["pixels", picture.shape[1::-1], picture.tobytes()]
