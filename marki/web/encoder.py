"""A frame's patches as plain values for `script/painter.js`, which keeps the sprites it has had."""

from typing import Any

from marki.panel.canvas import Call, Canvas, Measure, Sprite, Wires
from marki.panel.patches import FrameComparer
from marki.panel.shading import shaded
from marki.panel.theme import INK

_KEPT_PIXELS = 24_000_000  # of sprites, before the painter forgets them all
_LEAST_PIXELS = 10_000  # that a sprite counts as, since even a small one costs the browser a canvas


class Encoder:
    """Encodes one painter's frames in turn, sending each sprite only once."""

    def __init__(self) -> None:
        self._frames = FrameComparer()
        self._numbers: dict[tuple[type, Sprite], int] = {}
        self._pixels = 0
        self._new: dict[int, list[Any]] = {}

    def encode(self, canvas: Canvas) -> dict[str, Any]:
        """The `patches` to paint, the new `sprites` by number, and whether to `forget` the old.

        A patch is a rectangle and its calls. A call is its method, its clip and its arguments.
        A line of text is followed by its width.
        """
        if forget := self._pixels > _KEPT_PIXELS:
            self._numbers, self._pixels = {}, 0
        self._new = {}
        patches = [
            [rect, [self._listed(call, canvas.text_width) for call in calls]]
            for rect, calls in self._frames.patches(canvas)
        ]
        return {"patches": patches, "sprites": self._new, "forget": forget}

    def _listed(self, call: Call, text_width: Measure) -> list[Any]:
        method, clip, arguments, _kind = call
        if method == "sprite":
            arguments = self._number(arguments[0]), *arguments[1:]
        elif method == "stamp":
            arguments = [self._number(look) for look in arguments[0]], *arguments[1:]
        elif method == "text":
            text, _start, face, size, _ink = arguments
            arguments = *arguments, text_width(text, face, size)
        return [method, clip, *arguments]

    def _number(self, sprite: Sprite) -> int:
        key = type(sprite), sprite
        if key not in self._numbers:
            number = self._numbers[key] = len(self._numbers)
            _maker, (width, height), *_rest = self._new[number] = described(sprite)
            self._pixels += max(width * height, _LEAST_PIXELS)
        return self._numbers[key]


def described(sprite: Sprite) -> list[Any]:
    """How the painter makes a sprite: the name of its maker there, its size, and the rest."""
    if isinstance(sprite, Wires):
        return ["wires", *sprite, INK]
    picture = shaded(sprite)
    return ["pixels", picture.shape[1::-1], picture.tobytes()]
