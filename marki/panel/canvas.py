"""What a host must be able to paint: shapes, text and named sprites, as a list of calls.

Everything here is in pixels, from the top left. Angles are in degrees, clockwise from the top.
Every argument is a number, a string, bytes, or a tuple of these, so that a host can send
the calls elsewhere to be painted. Parts reach a canvas through a `Screen`.
"""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from marki.panel.box import Point
from marki.panel.theme import Colour

Rect = tuple[int, int, int, int]  # left, top, width, height
Font = Literal["sans", "bold", "mono", "digits"]
Face = Font | Literal["sans narrow", "bold narrow", "mono narrow", "digits narrow"]
Measure = Callable[[str, Face, int], int]  # the width of a line in a face and a size
FONTS: dict[Font, str] = {
    "sans": "DejaVuSans",
    "bold": "DejaVuSans-Bold",
    "mono": "DejaVuSansMono",
    "digits": "DejaVuSansMono-Bold",
}
# A narrow face is its font squeezed, for words that would not fit even in the least type.
NARROWING = 0.75
NARROW: dict[Font, Face] = {
    "sans": "sans narrow",
    "bold": "bold narrow",
    "mono": "mono narrow",
    "digits": "digits narrow",
}
FONT_OF: dict[Face, Font] = {face: font for font in FONTS for face in (font, NARROW[font])}


class Plate(NamedTuple):
    """A painted steel plate, shaded from top to bottom and screwed on at its corners."""

    size: tuple[int, int]
    top: Colour
    bottom: Colour
    ground: Colour  # what shows behind its round corners
    scale: float  # pixels in a panel unit, for the size of the screws


class PushButton(NamedTuple):
    """A button's face, with corners of this radius and a darker lower edge."""

    size: tuple[int, int]
    radius: int
    colour: Colour


class Lamp(NamedTuple):
    """A glass dome in a steel bezel, with a halo when it glows."""

    radius: int
    colour: Colour
    glowing: bool


class Knob(NamedTuple):
    """A bakelite knob in a steel ring, with its shadow and without its pointer."""

    radius: int


class Dial(NamedTuple):
    """One of a wall of small knobs, with its pointer, and a lit ring if its unit fires."""

    radius: int
    degrees: int
    pointer: Colour
    ring: Colour | None


class Gear(NamedTuple):
    """A wheel of twelve teeth, one of which points this way."""

    radius: int
    degrees: int
    colour: Colour


class Grip(NamedTuple):
    """The thirty ribs round a knob of this radius, one of which points this way."""

    radius: int
    degrees: int


class Cylinder(NamedTuple):
    """A metal cylinder that lies on its side, such as a motor or a lens."""

    size: tuple[int, int]
    colour: Colour


class RoundedBox(NamedTuple):
    """A flat rectangle with round corners and a thin edge."""

    size: tuple[int, int]
    radius: int
    colour: Colour
    edge: Colour


class TickOrCross(NamedTuple):
    """A tick or a cross."""

    radius: int
    tick: bool
    colour: Colour


class Card(NamedTuple):
    """A white card with a figure in ink, or with the photograph that the figure was found in."""

    size: tuple[int, int]
    shape: tuple[int, int]  # rows and columns
    cells: bytes  # one for each cell, row by row: 1 is inked
    photograph: str = ""  # a file; a host that cannot read it paints the cells


class Wires(NamedTuple):
    """Many wires, each a cubic Bézier curve. Those wider than a pixel have a dark outline.

    `curves` has nine little-endian 16-bit numbers for each: its place in `colours`, and then the x
    and y of its four points.
    """

    size: tuple[int, int]
    curves: bytes
    colours: tuple[Colour, ...]
    width: int
    ground: Colour | None  # None lets what lies below show through


class Dot(NamedTuple):
    """A flat disc."""

    radius: float
    colour: Colour


class Marker(NamedTuple):
    """A record on a plot: a square, disc, triangle, diamond or cross that fits this radius."""

    radius: float
    symbol: str
    colour: Colour
    edge: float  # the width of its outline if it is hollow, and else 0
    legend: str  # "plus", "minus", "cross" or nothing
    ink: Colour  # of the legend


# A sprite's type is its name, and its fields settle its look, so a host may paint each one once.
Sprite = (
    Plate
    | PushButton
    | Lamp
    | Knob
    | Grip
    | Dial
    | Gear
    | Cylinder
    | Dot
    | RoundedBox
    | TickOrCross
    | Marker
    | Card
    | Wires
)


class Call(NamedTuple):
    """One call of a canvas's method, with the clip in force."""

    method: str
    clip: Rect | None
    arguments: tuple[Any, ...]
    kind: object  # of its sprites, since as tuples two kinds with like fields would count as equal


class Canvas:
    """Lists the `calls` of one frame, for a host to paint. Later ones paint over earlier ones.

    The host gives the `size`, a `text_width` whose answers hold from frame to frame, and the
    `density`: the pixels in a point of the screen, by which a phone is told from a large screen.
    """

    def __init__(self, size: tuple[int, int], text_width: Measure, density: float = 1) -> None:
        self.size, self.text_width, self.density = size, text_width, density
        self.calls: list[Call] = []
        self.clip: Rect | None = None  # calls paint only inside this

    def _list(self, method: str, *arguments: object, kind: object = None) -> None:
        self.calls.append(Call(method, self.clip, arguments, kind))

    def text(self, text: str, start: tuple[int, int], face: Face, size: int, ink: Colour) -> None:
        """Paint one line, with the middle of its left edge at `start`."""
        self._list("text", text, start, face, size, ink)

    def fill(self, rect: Rect, colour: Colour, radius: int) -> None:
        """Fill a rectangle. Its corners' radius is at most half of its shorter side."""
        self._list("fill", rect, colour, radius)

    def tint(self, colour: Colour) -> None:
        """Multiply all that has been painted by a colour."""
        self._list("tint", colour)

    def polygon(self, corners: tuple[Point, ...], colour: Colour) -> None:
        """Fill a polygon."""
        self._list("polygon", corners, colour)

    def line(self, start: Point, end: Point, colour: Colour, width: float) -> None:
        """Paint a straight line with flat ends."""
        self._list("line", start, end, colour, width)

    def stroke(self, start: Point, end: Point, colour: Colour, width: float) -> None:
        """Paint a short line with round ends, true to a fraction of a pixel."""
        self._list("stroke", start, end, colour, width)

    def polyline(self, points: tuple[Point, ...], colour: Colour, width: float) -> None:
        """Paint a line through two or more points."""
        self._list("polyline", points, colour, width)

    def arc(
        self, centre: Point, radius: float, angles: Point, colour: Colour, width: float
    ) -> None:
        """Paint a circle from the smaller angle to the larger, with half its width on each side."""
        self._list("arc", centre, radius, angles, colour, width)

    def picture(self, rect: Rect, size: tuple[int, int], rgb: bytes) -> None:
        """Stretch `size` columns and rows of cells over a rectangle, with no smoothing.

        `rgb` has three bytes for each cell, row by row.
        """
        self._list("picture", rect, size, rgb)

    def sprite(self, sprite: Sprite, centre: Point) -> None:
        """Paint a sprite with its middle at a point."""
        self._list("sprite", sprite, centre, kind=type(sprite))

    def stamp(
        self,
        looks: tuple[Sprite, ...],
        choices: tuple[int, ...],
        xs: tuple[int, ...],
        ys: tuple[int, ...],
    ) -> None:
        """Paint copies of a few sprites of one size: `looks[choice]` with its middle at x and y."""
        self._list("stamp", looks, choices, xs, ys, kind=tuple(map(type, looks)))
