"""What a chart is made of. Places are in the chart's own units, and colours go by their role.

Sizes and widths are in pixels of a chart about 500 pixels high. A shape with a `name` has an entry
in the chart's key. Later shapes are painted over earlier ones, and none lets another show through.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from marki.charts.polygons import Frame, Point
from marki.exact.scaled import Floats

# A number stands for the colour of that class or curve.
Ink = Literal["text", "dim", "positive", "negative", "good", "change", "bus"] | int
Symbol = Literal["square", "disc", "triangle", "diamond", "cross", "ring", "wrong"]
Place = Point | Floats
Align = Literal["left", "centre", "right"]

LARGE_MARKER = 9  # the least radius of a marker that has room for a sign or a badge


class Area(NamedTuple):
    """A filled polygon. `shade` runs from the ground's colour at 0 to the ink's at 1."""

    corners: Floats
    ink: Ink
    shade: float
    name: str = ""


class Polyline(NamedTuple):
    """A line through two or more points."""

    points: Floats
    ink: Ink
    width: float = 3
    shade: float = 1
    dashed: bool = False
    name: str = ""


class Arrow(NamedTuple):
    """An arrow."""

    tail: Place
    tip: Place
    ink: Ink


class Markers(NamedTuple):
    """One marker at each point. The symbol "wrong" badges or rings a marker of the same radius."""

    points: Floats
    ink: Ink
    symbol: Symbol
    radius: float
    sign: int = 0  # a plus or a minus on its face
    hollow: bool = False
    shade: float = 1
    name: str = ""


class Annotation(NamedTuple):
    """Text that starts, is centred or ends at a point. Its lines are shown all or none."""

    point: Place
    text: str
    ink: Ink
    align: Align = "centre"
    typed: bool = False  # in a plot, each letter is one unit wide


class Heatmap(NamedTuple):
    """Rows of square cells, from the top, that fill a frame. Values run from −1 to +1."""

    values: Floats
    frame: Frame


Named = Area | Polyline | Markers  # what can stand in a key
Shape = Named | Arrow | Annotation | Heatmap


class Axis(NamedTuple):
    """An axis's name. Without `ticks` of its own, a painter picks round numbers."""

    name: str = ""
    ticks: tuple[tuple[float, str], ...] | None = None
    whole: bool = False  # only whole numbers make sense
    choice: bool = False  # another column or knob could take its place


NO_AXIS = Axis(ticks=())


@dataclass(frozen=True, eq=False)
class Chart:
    """One plot. If it is `undistorted`, a unit is as long on one axis as on the other."""

    title: str
    frame: Frame
    across: Axis
    up: Axis
    shapes: list[Shape]
    equation: str = ""
    caption: str = ""
    undistorted: bool = False
    gridded: bool = True  # faint lines run from the ticks
    wide: bool = False  # it is best given more room than a square
    needs_equation: bool = False  # where only one fits, the key gives way to it

    @cached_property
    def key(self) -> list[Named]:
        """The first shape of each name."""
        named: dict[str, Named] = {}
        for shape in self.shapes:
            if isinstance(shape, Named) and shape.name:
                named.setdefault(shape.name, shape)
        return list(named.values())
