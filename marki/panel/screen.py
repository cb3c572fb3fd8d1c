"""One frame: drawing in panel units on a host's canvas, and noting what can be touched."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

import numpy as np

from marki.charts.shapes import Align
from marki.exact.scaled import Array
from marki.language import current
from marki.panel.box import Box, Point
from marki.panel.canvas import Canvas, Dot, Face, Plate, PushButton, Rect, Sprite
from marki.panel.forms import LEAST_SIZES, form_of
from marki.panel.hotspots import Hotspot
from marki.panel.replay import ReplayingScreen, remembered
from marki.panel.theme import Colour, Theme
from marki.panel.typesetting import LINE_PITCH, broken_into_lines, fitted, most_lines, wrapped
from marki.report.escaping import terminal

_MOST_DASHES = 30
_SMALLEST = 0.62  # of its size, before text is cut short instead


class Screen(ReplayingScreen):
    """A canvas measured in panel units, which are its pixels when it is 1920×1080.

    Its `form` follows the canvas's shape. No text is smaller than `least_type`, and nothing that
    is to be touched should be smaller than `finger`. The worked table leaves its `column_widths`
    here, for the next frame.
    """

    def __init__(self, canvas: Canvas, theme: Theme, *, by_finger: bool = False) -> None:
        width, height = canvas.size
        self.theme, self.density = theme, canvas.density
        points = round(width / canvas.density), round(height / canvas.density)
        self.form = form_of(*points, by_finger=by_finger)
        super().__init__(canvas, look=(canvas.size, self.form, canvas.text_width, theme, current()))
        least = LEAST_SIZES[self.form]
        self.scale = min(width / least.width, height / least.height)  # pixels in a panel unit
        self.least_type, self.finger = least.type, least.finger
        self._least_points = self.pixels(least.type)
        self.box = Box(0, 0, width / self.scale, height / self.scale)
        self.column_widths: dict[str, int] = {}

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
        self._canvas.clip = self._rect(box)
        yield
        self._canvas.clip = None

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

    def ring(self, centre: Point, radius: float, colour: Colour, width: float) -> None:
        """Draw a circle's outline, whose width lies inside the radius."""
        self.arc(centre, radius - width / 2, (-360, 360), colour, width)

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

    def polyline(self, points: Array, colour: Colour, width: float) -> None:
        """Draw a line through the rows of an array of points. One point draws nothing."""
        if len(points) > 1:
            self._canvas.polyline(self._points(points), colour, width * self.scale)

    def _points(self, points: Array) -> tuple[Point, ...]:
        xs, ys = (points * self.scale).T.tolist()
        return tuple(zip(xs, ys, strict=True))

    def dashed(self, points: Array, colour: Colour, width: float, dash: float) -> None:
        """Draw a broken line through some points, which begins and ends with a dash.

        Its dashes are about `dash` long, or longer if there would be very many.
        """
        distances = np.append(0, np.hypot(*np.diff(points, axis=0).T).cumsum())
        gaps = min(int(distances[-1] / dash / 2), _MOST_DASHES)
        along = np.linspace(0, distances[-1], 2 * gaps + 2)
        xs, ys = (np.interp(along, distances, column).tolist() for column in points.T)
        ends = list(zip(xs, ys, strict=True))
        for start, end in zip(ends[::2], ends[1::2], strict=True):
            self.line(start, end, colour, width)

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
            xs, ys = np.rint(np.asarray(centres) * self.scale).astype(int).T.tolist()
            self._canvas.stamp(tuple(sprites), tuple(choices.tolist()), tuple(xs), tuple(ys))

    def copies(self, sprite: Sprite, centres: Array) -> None:
        """Draw one sprite at each of these centres."""
        self.stamp([sprite], np.zeros(len(centres), int), centres)

    def size_of(self, box: Box) -> tuple[int, int]:
        """A box's width and height in pixels, for a sprite that is to fill it."""
        return self.pixels(box.w), self.pixels(box.h)

    def plate(self, box: Box, paint: tuple[Colour, Colour]) -> None:
        """Draw a cabinet's front, shaded from the first colour down to the second."""
        left, top, width, height = self._rect(box)
        plate = Plate((width, height), *paint, ground=self.theme.ground, scale=self.scale)
        self._canvas.sprite(plate, (left + width / 2, top + height / 2))

    # Words

    def width_of(self, text: str, size: float, face: Face = "sans") -> float:
        """How wide a line would be, if it were not made to fit a box."""
        return self._canvas.text_width(text, face, self.pixels(size)) / self.scale

    @remembered
    def fits(self, text: str, box: Box, size: float, face: Face = "sans") -> bool:
        """Whether `text` would write all of this line, at this size or shrunk, but not narrowed."""
        sizes, room = self._sizes(self.pixels(size)), self._rect(box)[2]
        return self._canvas.text_width(terminal(text[:400]), face, sizes[1]) <= room

    @remembered
    def holds(self, text: str, box: Box) -> bool:
        """Whether `paragraph` would write all of this text without narrowing it."""
        _, _, width, height = self._rect(box)
        least = self._least_points
        lines = broken_into_lines(self._canvas.text_width, text, "sans", least, width)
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

    def words(
        self, text: str, box: Box, size: float, colour: Colour | None = None, face: Face = "sans"
    ) -> None:
        """Write one centred line. If it is too long, and the box is high enough, write several."""
        if box.h < 2 * LINE_PITCH * self.least_type or self.fits(text, box, min(size, box.h), face):
            self.text(text, box, size, colour, face=face)
        else:
            self.paragraph(text, box, min(0.75 * size, 0.41 * box.h), colour, face=face)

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
        self.words(label, box.inset(6, 2), size, ink)


@lru_cache(1000)  # most boxes are the same in every frame
def _in_pixels(box: Box, scale: float) -> Rect:
    left, top = round(box.x * scale), round(box.y * scale)
    right, bottom = round(box.right * scale), round(box.bottom * scale)
    return left, top, max(right - left, 1), max(bottom - top, 1)
