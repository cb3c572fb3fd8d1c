"""The pad that a visitor draws on."""

import math
from collections.abc import Sequence

import numpy as np

from marki.exhibit.drawings import Drawing
from marki.panel.box import Point

_SHORTEST_STEP = 0.008
_MOST_POINTS = 550  # beyond this the oldest ink goes, so that no scribble slows the screen


class Pad:
    """`strokes` of points, measured from the pad's middle in lengths of its shorter side.

    `drawing` is what they make, if there are any. It is the same object until the pad changes.
    """

    def __init__(self) -> None:
        self.show([])

    def show(self, strokes: Sequence[list[Point]]) -> None:
        """Put these strokes in the place of all that is on the pad."""
        if sum(map(len, strokes)) > _MOST_POINTS:
            strokes = [strokes[0][1:], *strokes[1:]]
        self.strokes = list(filter(None, strokes))
        self.drawing = Drawing(list(map(np.array, self.strokes))) if strokes else None

    def press(self, point: Point) -> None:
        """Begin a stroke."""
        self.show([*self.strokes, [point]])

    def drag(self, point: Point) -> None:
        """Go on with the last stroke, or begin one if the pad has been cleared meanwhile."""
        *earlier, last = self.strokes or [[]]
        if not last or math.dist(last[-1], point) >= _SHORTEST_STEP:
            self.show([*earlier, [*last, point]])

    def take_back(self) -> None:
        """Wipe off the last stroke, if there is one."""
        self.show(self.strokes[:-1])
