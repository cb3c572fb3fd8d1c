"""One frame: drawing in panel units on a host's canvas, and noting what can be touched."""

import math
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial, wraps
from typing import Any, Concatenate, Literal, NamedTuple, ParamSpec, TypeVar

import numpy as np

from marki.exact.scaled import Array
from marki.geometry.shapes import Align
from marki.language import current
from marki.panel.box import Box, Point
from marki.panel.calls import CallList, CanvasCall, paint_on
from marki.panel.canvas import Canvas, Dot, Face, Plate, PushButton, Rect, Sprite
from marki.panel.theme import Colour, Theme
from marki.panel.typesetting import LINE_PITCH, broken_into_lines, fitted, most_lines, wrapped
from marki.report.escaping import terminal

Form = Literal["wide", "square", "upright", "phone"]

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")

_MOST_REMEMBERED = 3000  # drawings
_SMALLEST = 0.62  # of its size, before text is cut short instead
_WIDEST_PHONE = 600  # pixels


class _Measures(NamedTuple):
    """What a form of window has at least, in panel units."""

    width: int
    height: int
    type: int
    finger: int


# Type comes to 16 px at 1024×768, and a finger to 44 px there, at 1600×900 and at 390×844.
_FORMS: dict[Form, _Measures] = {
    "wide": _Measures(1920, 1080, type=19, finger=54),
    "square": _Measures(1408, 1056, type=22, finger=62),
    "upright": _Measures(1080, 1600, type=19, finger=62),
    "phone": _Measures(600, 1298, type=19, finger=69),
}


def form_of(width: int, height: int) -> Form:
    """Which of the four layouts suits a window of so many pixels."""
    if width >= 1.55 * height:
        return "wide"
    if width >= 0.9 * height:
        return "square"
    return "phone" if width < max(_WIDEST_PHONE, 0.52 * height) else "upright"


class Hotspot(NamedTuple):
    """A box that can be touched, with what a press, a drag or the wheel does there."""

    box: Box
    press: Callable[[Point], object]
    drag: Callable[[Point], object] | None = None
    wheel: Callable[[int], object] | None = None
    name: str = ""


def hotspot_at(hotspots: Sequence[Hotspot], point: Point) -> Hotspot | None:
    """The topmost hotspot at a point, if any. The last lies on top."""
    return next((spot for spot in reversed(hotspots) if spot.box.holds(point)), None)


class _Recording(NamedTuple):
    """All that came of drawing something, so that it can be played back."""

    version: object
    calls: list[CanvasCall]
    written: list[tuple[str, Box]]
    hotspots: list[Hotspot]
    result: Any


def remembered(
    draw: Callable[Concatenate["Screen", Arguments], Returned],
) -> Callable[Concatenate["Screen", Arguments], Returned]:
    """Have a drawing worked out once for each set of arguments, and played back after that.

    It must depend on nothing but its arguments, which must be hashable, and the screen's size,
    theme and language.
    """

    @wraps(draw)
    def play(screen: "Screen", /, *args: Arguments.args, **named: Arguments.kwargs) -> Returned:
        key = draw, screen._clip, args, *named.items()
        if (drawing := screen._memory.get(key)) is None:
            drawing = screen._record(key, None, partial(draw, screen, *args, **named))
        result: Returned = screen._play(drawing)
        return result

    return play


@lru_cache(2)
def _memory_for(*_look: object) -> OrderedDict[object, _Recording]:
    """The drawings that the screens which look alike have kept, from the oldest on."""
    return OrderedDict()


class Screen:
    """A canvas measured in panel units, which are its pixels when it is 1920×1080.

    Its `form` follows the canvas's shape. No text is smaller than `least_type`, and nothing that
    is to be touched should be smaller than `finger`.

    Once the frame is drawn, the screen tells what came of it: `hotspots`, the last of which lies
    on top; `written`, each line of text with its box; and the worked table's `column_widths`.
    """

    def __init__(self, canvas: Canvas, theme: Theme) -> None:
        width, height = canvas.size
        self._canvas, self.theme, self.density = canvas, theme, canvas.density
        self.form = form_of(round(width / canvas.density), round(height / canvas.density))
        least = _FORMS[self.form]
        self.scale = min(width / least.width, height / least.height)  # pixels in a panel unit
        self.least_type, self.finger = least.type, least.finger
        self._least_points = self.pixels(least.type)
        self.box = Box(0, 0, width / self.scale, height / self.scale)
        self._memory = _memory_for(canvas.size, self.form, canvas.text_width, theme, current())
        self._clip: Rect | None = None
        self.hotspots: list[Hotspot] = []
        self.written: list[tuple[str, Box]] = []
        self.column_widths: dict[str, int] = {}

    def unless_changed(
        self, key: Hashable, version: object, draw: Callable[[], Returned]
    ) -> Returned:
        """Call `draw`, or play back the last drawing of this key if that was of an equal version.

        This suits what seldom looks the same twice, once it has changed. See also `remembered`.
        """
        drawing = self._memory.get(key)
        if drawing is None or drawing.version != version:
            drawing = self._record(key, version, draw)
        result: Returned = self._play(drawing)
        return result

    def _record(self, key: Hashable, version: object, draw: Callable[[], object]) -> _Recording:
        canvas, written, hotspots = self._canvas, self.written, self.hotspots
        tape = CallList(canvas.size, canvas.text_width, canvas.density)
        tape.clip(self._clip)
        self._canvas, self.written, self.hotspots = tape, [], []
        result = draw()
        drawing = _Recording(version, tape.calls, self.written, self.hotspots, result)
        self._canvas, self.written, self.hotspots = canvas, written, hotspots
        self._memory[key] = drawing
        if len(self._memory) > _MOST_REMEMBERED:  # one at a time, or a frame would start from cold
            self._memory.popitem(last=False)
        return drawing

    def _play(self, drawing: _Recording) -> Any:
        _version, calls, written, hotspots, result = drawing
        if type(canvas := self._canvas) is CallList:
            canvas.calls += calls  # the very same objects, by which a host knows them at a glance
        else:
            paint_on(canvas, calls, self._clip)
        self.written += written
        self.hotspots += hotspots
        return result

    def pixels(self, length: float) -> int:
        """A length in whole pixels, and at least one."""
        return max(1, round(length * self.scale))

    def snapped(self, point: Point) -> Point:
        """The nearest corner of a pixel. Like things that stand on such points look alike."""
        return round(point[0] * self.scale) / self.scale, round(point[1] * self.scale) / self.scale

    def at(self, point: Point) -> Point:
        """A point in the canvas's pixels."""
        return point[0] * self.scale, point[1] * self.scale

    def _rect(self, box: Box) -> Rect:
        return _in_pixels(box, self.scale)

    @contextmanager
    def clipped(self, box: Box) -> Iterator[None]:
        """Keep all that is drawn in the block inside a box."""
        self._clip = self._rect(box)
        self._canvas.clip(self._clip)
        yield
        self._clip = None
        self._canvas.clip(None)

    def veil(self) -> None:
        """Darken all that has been drawn, and put it out of reach."""
        self._canvas.tint((110, 110, 110))
        self.hotspots.clear()
        self.written.clear()

    # Shapes

    def fill(self, box: Box, colour: Colour, radius: float = 8) -> None:
        """Fill a box, with round corners unless the radius is 0."""
        rect = _, _, width, height = self._rect(box)
        self._canvas.fill(rect, colour, min(round(radius * self.scale), width // 2, height // 2))

    @remembered
    def framed(
        self, box: Box, colour: Colour, edge: Colour, width: float = 2, radius: float = 8
    ) -> None:
        """Fill a box, with an edge of another colour."""
        if edge != colour:
            self.fill(box, edge, radius)
        self.fill(box.inset(self.pixels(width) / self.scale), colour, max(radius - width, 0))

    def dot(self, centre: Point, radius: float, colour: Colour) -> None:
        """Fill a disc."""
        self.sprite(Dot(round(radius * self.scale * 2) / 2 or 0.5, colour), centre)

    def ring(self, centre: Point, radius: float, colour: Colour, width: float = 2) -> None:
        """Draw a circle's outline."""
        self._canvas.ring(self.at(centre), self.pixels(radius), colour, self.pixels(width))

    def polygon(self, corners: Sequence[Point] | Array, colour: Colour) -> None:
        """Fill a polygon. Fewer than three corners draw nothing."""
        if len(corners) > 2:
            self._canvas.polygon(self._points(np.asarray(corners)), colour)

    def line(self, start: Point, end: Point, colour: Colour, width: float = 2) -> None:
        """Draw a straight line. One that runs across or down keeps to whole pixels."""
        (x0, y0), (x1, y1) = ends = self.at(start), self.at(end)
        thick = self.pixels(width)
        if x0 == x1:
            rect = round(x0 - thick / 2), round(min(y0, y1)), thick, round(abs(y1 - y0))
        elif y0 == y1:
            rect = round(min(x0, x1)), round(y0 - thick / 2), round(abs(x1 - x0)), thick
        else:
            self._canvas.line(*ends, colour, width * self.scale)
            return
        self._canvas.fill(rect, colour, 0)

    def stroke(self, start: Point, end: Point, colour: Colour, width: float) -> None:
        """Draw a needle or a pointer: a short line with round ends, which turns smoothly."""
        self._canvas.stroke(self.at(start), self.at(end), colour, width * self.scale)

    def polyline(self, points: Array, colour: Colour, width: float = 3) -> None:
        """Draw a line through the rows of an array of points. One point draws nothing."""
        if len(points) > 1:
            self._canvas.polyline(self._points(points), colour, width * self.scale)

    def _points(self, points: Array) -> tuple[Point, ...]:
        xs, ys = (points * self.scale).T.tolist()
        return tuple(zip(xs, ys, strict=True))

    @remembered
    def dashed(self, start: Point, end: Point, colour: Colour, dash: float = 9) -> None:
        """Draw a broken line that begins and ends with a dash."""
        pieces = 2 * min(int(math.dist(start, end) / dash / 2), 100) + 1
        across, down = end[0] - start[0], end[1] - start[1]
        points = [
            (start[0] + across * i / pieces, start[1] + down * i / pieces)
            for i in range(pieces + 1)
        ]
        for first, last in zip(points[::2], points[1::2], strict=True):
            self.line(first, last, colour)

    def arc(
        self, centre: Point, radius: float, angles: Point, colour: Colour, width: float
    ) -> None:
        """Draw the part of a circle between two angles, to the nearest half degree."""
        start, end = sorted(round(degrees * 2) / 2 for degrees in angles)
        scale = self.scale
        self._canvas.arc(self.at(centre), radius * scale, (start, end), colour, width * scale)

    def picture(self, box: Box, colours: Array) -> None:
        """Draw rows × columns × RGB bytes as square-edged cells."""
        rows, columns, _ = colours.shape
        self._canvas.picture(self._rect(box), (columns, rows), colours.tobytes())

    # Sprites

    def sprite(self, sprite: Sprite, centre: Point) -> None:
        """Draw a sprite, whose own measures are in pixels, with its middle at a point."""
        self._canvas.sprite(sprite, self.at(centre))

    def stamp(self, sprites: Sequence[Sprite], choices: Array, centres: Array) -> None:
        """Draw many copies of a few sprites of one size: `sprites[choice]` at each centre."""
        if len(centres):
            xs, ys = _whole_pixels(np.asarray(centres, float).tobytes(), self.scale)
            self._canvas.stamp(tuple(sprites), tuple(choices.tolist()), xs, ys)

    def size_of(self, box: Box) -> tuple[int, int]:
        """A box's width and height in pixels, for a sprite that is to fill it."""
        return self.pixels(box.w), self.pixels(box.h)

    def plate(self, box: Box, paint: tuple[Colour, Colour]) -> None:
        """Draw a cabinet's front, shaded from the first colour down to the second."""
        left, top, width, height = self._rect(box)
        plate = Plate((width, height), *paint, ground=self.theme.ground, scale=self.scale)
        self._canvas.sprite(plate, (left + width / 2, top + height / 2))

    # Words

    def text_width(self, text: str, size: float, face: Face) -> int:
        """The pixels that a line would take."""
        return self._canvas.text_width(text, face, self.pixels(size))

    @remembered
    def fits(self, text: str, box: Box, size: float, face: Face = "sans") -> bool:
        """Whether `text` would write all of this line, at this size or shrunk, but not narrowed."""
        sizes, room = self._sizes(self.pixels(size)), self._rect(box)[2]
        return self._canvas.text_width(terminal(text[:400]), face, sizes[1]) <= room

    @remembered
    def holds(self, text: str, box: Box, face: Face = "sans") -> bool:
        """Whether `paragraph` would write all of this text without narrowing it."""
        _, _, width, height = self._rect(box)
        least = self._least_points
        lines = broken_into_lines(self._canvas.text_width, text, face, least, width)
        return len(lines) <= most_lines(height, least)

    def _sizes(self, points: int) -> tuple[int, int]:
        """The largest and the least size of type, in pixels, for text that asks for this."""
        return max(points, self._least_points), max(round(points * _SMALLEST), self._least_points)

    @remembered
    def text(
        self,
        text: str,
        box: Box,
        size: float,
        colour: Colour | None = None,
        align: Align = "centre",
        face: Face = "sans",
    ) -> Box:
        """Write one line, shrunk, narrowed and at last cut short. Returns the box it takes."""
        left, top, room, height = self._rect(box)
        canvas, scale = self._canvas, self.scale
        sizes = self._sizes(min(self.pixels(size), height))
        text, face, points, width = fitted(canvas.text_width, text, face, sizes, room)
        if align == "centre":
            left += room // 2 - width // 2
        elif align == "right":
            left += room - width
        middle = top + height // 2
        if text:
            canvas.text(text, (left, middle), face, points, colour or self.theme.text)
        centre = (left + width / 2) / scale, middle / scale
        taken = Box.around(centre, width / scale, 0.8 * points / scale)
        self.written.append((text, taken))
        return taken

    @remembered
    def paragraph(
        self,
        text: str,
        box: Box,
        size: float,
        colour: Colour | None = None,
        *,
        top: bool = False,
        face: Face = "sans",
    ) -> None:
        """Write text as large as fits, on as many lines as that takes, from the top or centred."""
        _, _, width, height = self._rect(box)
        sizes = self._sizes(self.pixels(size))
        lines, face, points = wrapped(self._canvas.text_width, text, face, sizes, (width, height))
        pitch = LINE_PITCH * points / self.scale
        y = box.y if top else box.centre[1] - pitch * len(lines) / 2
        for number, line in enumerate(lines):
            place = Box(box.x, y + number * pitch, box.w, pitch)
            self.text(line, place, points / self.scale, colour, "left", face)

    @remembered
    def heading(
        self, text: str, box: Box, colour: Colour, size: float = 22, align: Align = "centre"
    ) -> None:
        """Write a name in spaced capitals, as if engraved."""
        spaced = "\u200a".join(text.upper())
        fitting = spaced if self.fits(spaced, box, size, "bold") else text.upper()
        if not self.fits(fitting, box, size, "bold"):  # small letters are narrower
            fitting = text
        self.text(fitting, box, size, colour, align, "bold")

    # Touch

    def touch(self, box: Box, action: Callable[[], object], name: str = "") -> None:
        """Have a press anywhere in a box call an action."""
        self.hotspots.append(Hotspot(box, lambda _: action(), name=name))

    def button(
        self,
        label: str,
        box: Box,
        action: Callable[[], object],
        *,
        lit: bool = False,
        size: float = 22,
        colours: tuple[Colour, Colour] | None = None,
        name: str = "",
    ) -> None:
        """Draw a button that calls an action. `colours` are those of its face and its label.

        Its hotspot is named after the label, unless it is given a name.
        """
        theme = self.theme
        if colours is None:
            colours = (theme.text, theme.ground) if lit else (theme.raised, theme.text)
        self._button_face(label, box, size, *colours)
        self.touch(box, action, name or label)

    @remembered
    def _button_face(self, label: str, box: Box, size: float, face: Colour, ink: Colour) -> None:
        left, top, width, height = self._rect(box)
        centre = left + width / 2, top + height / 2
        self._canvas.sprite(PushButton((width, height), self.pixels(7), face), centre)
        self.text(label, box.inset(6, 2), size, ink)


@lru_cache(1000)  # most boxes are the same in every frame
def _in_pixels(box: Box, scale: float) -> Rect:
    left, top = round(box.x * scale), round(box.y * scale)
    right, bottom = round(box.right * scale), round(box.bottom * scale)
    return left, top, max(right - left, 1), max(bottom - top, 1)


@lru_cache(40)  # most lamps and dials stand still
def _whole_pixels(centres: bytes, scale: float) -> tuple[tuple[int, ...], tuple[int, ...]]:
    xs, ys = np.rint(np.frombuffer(centres).reshape(-1, 2) * scale).astype(int).T.tolist()
    return tuple(xs), tuple(ys)
