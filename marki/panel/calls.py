"""A frame as a list of canvas calls, which a host can compare with the last or send elsewhere."""

from collections.abc import Iterable
from typing import Any

from marki.panel.box import Point
from marki.panel.canvas import Canvas, Face, Measure, Rect, Sprite
from marki.panel.theme import Colour

# A method's name, the clip in force, the method's arguments, and the types of any sprites in them.
# Sprites are tuples, so without their types two kinds with like fields would count as equal.
CanvasCall = tuple[str, Rect | None, tuple[Any, ...], object]


def paint_on(canvas: Canvas, calls: Iterable[CanvasCall], clip: Rect | None) -> None:
    """Make some listed calls on a canvas, whose clip is `clip` before and after."""
    now = clip
    for method, wanted, arguments, _kinds in calls:
        if wanted != now:
            canvas.clip(now := wanted)
        getattr(canvas, method)(*arguments)
    if now != clip:
        canvas.clip(clip)


class CallList:
    """A `Canvas` that paints nothing, and lists its `calls`. Its host measures the text."""

    def __init__(self, size: tuple[int, int], text_width: Measure, density: float = 1) -> None:
        self.size, self.text_width, self.density = size, text_width, density
        self.calls: list[CanvasCall] = []
        self._clip: Rect | None = None

    def _note(self, method: str, *arguments: object, kinds: object = None) -> None:
        self.calls.append((method, self._clip, arguments, kinds))

    def clip(self, rect: Rect | None) -> None:
        self._clip = rect

    def text(self, text: str, start: tuple[int, int], face: Face, size: int, ink: Colour) -> None:
        self._note("text", text, start, face, size, ink)

    def fill(self, rect: Rect, colour: Colour, radius: int) -> None:
        self._note("fill", rect, colour, radius)

    def tint(self, colour: Colour) -> None:
        self._note("tint", colour)

    def polygon(self, corners: tuple[Point, ...], colour: Colour) -> None:
        self._note("polygon", corners, colour)

    def line(self, start: Point, end: Point, colour: Colour, width: float) -> None:
        self._note("line", start, end, colour, width)

    def stroke(self, start: Point, end: Point, colour: Colour, width: float) -> None:
        self._note("stroke", start, end, colour, width)

    def polyline(self, points: tuple[Point, ...], colour: Colour, width: float) -> None:
        self._note("polyline", points, colour, width)

    def ring(self, centre: Point, radius: int, colour: Colour, width: int) -> None:
        self._note("ring", centre, radius, colour, width)

    def arc(
        self, centre: Point, radius: float, angles: Point, colour: Colour, width: float
    ) -> None:
        self._note("arc", centre, radius, angles, colour, width)

    def picture(self, rect: Rect, size: tuple[int, int], rgb: bytes) -> None:
        self._note("picture", rect, size, rgb)

    def sprite(self, sprite: Sprite, centre: Point) -> None:
        self._note("sprite", sprite, centre, kinds=type(sprite))

    def stamp(
        self,
        looks: tuple[Sprite, ...],
        choices: tuple[int, ...],
        xs: tuple[int, ...],
        ys: tuple[int, ...],
    ) -> None:
        self._note("stamp", looks, choices, xs, ys, kinds=tuple(map(type, looks)))
