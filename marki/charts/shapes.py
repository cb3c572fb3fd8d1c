"""What a chart is made of. Places are in the chart's own units, and colours go by their role.

Sizes and widths are in pixels of a chart about 500 pixels high. A shape with a `name` has an entry
in the chart's key. Areas come first. Later shapes are painted over earlier ones, and none lets
another show through.
"""

from typing import Literal, NamedTuple

from marki.charts.polygons import Frame, Point
from marki.exact.scaled import Floats

# A number stands for the colour of that class or curve.
Ink = Literal["text", "dim", "positive", "negative", "good", "change", "bus"] | int
# A badge sits on the shoulder of a marker of the same radius.
Symbol = Literal["square", "disc", "triangle", "diamond", "cross", "badge"]
Place = Point | Floats
Align = Literal["left", "centre", "right"]


class Area(NamedTuple):
    """A filled polygon. `shade` runs from the ground's colour at 0 to the ink's at 1."""

    points: Floats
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
    """One marker at each point."""

    points: Floats
    ink: Ink
    radius: float
    symbol: Symbol = "disc"
    legend: str = ""  # "plus", "minus" or "cross", on its face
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


class Chart(NamedTuple):
    """One plot. If it is `undistorted`, a unit is as long on one axis as on the other."""

    title: str
    frame: Frame
    shapes: list[Shape]
    across: Axis = NO_AXIS
    up: Axis = NO_AXIS
    equation: str = ""
    caption: str = ""
    undistorted: bool = False
    gridded: bool = True  # faint lines run from the ticks
    needs_equation: bool = False  # where only one fits, the key gives way to it

    @property
    def key(self) -> list[Named]:
        """One shape of each name."""
        named = {each.name: each for each in self.shapes if isinstance(each, Named) and each.name}
        return list(named.values())
