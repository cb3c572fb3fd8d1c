"""The pad that a visitor draws on."""

import math

import numpy as np

from marki.exhibit.drawings import Drawing
from marki.panel.box import Point

_SHORTEST_STEP = 0.008
_MOST_POINTS = 550  # beyond this the oldest ink goes, so that no scribble slows the screen


class Pad:
    """`strokes` of points, measured from the pad's middle in lengths of its shorter side."""

    def __init__(self) -> None:
        self.strokes: list[list[Point]] = []
        self._drawing: Drawing | None = None

    @property
    def drawing(self) -> Drawing | None:
        """What is on the pad, if anything. It is the same object until the pad changes."""
        if self.strokes and not self._drawing:
            self._drawing = Drawing([np.array(stroke) for stroke in self.strokes])
        return self._drawing

    def press(self, point: Point) -> None:
        """Begin a stroke."""
        self.strokes.append([])
        self._add(point)

    def drag(self, point: Point) -> None:
        """Go on with the last stroke, or begin one if the pad has been cleared meanwhile."""
        if not self.strokes:
            self.press(point)
        elif math.dist(self.strokes[-1][-1], point) >= _SHORTEST_STEP:
            self._add(point)

    def take_back(self) -> None:
        """Wipe off the last stroke, if there is one."""
        self.strokes, self._drawing = self.strokes[:-1], None

    def take_back_dot(self) -> None:
        """Wipe off the last stroke if the pen never moved in it."""
        if self.strokes and len(self.strokes[-1]) == 1:
            self.take_back()

    def clear(self) -> None:
        """Wipe off every stroke."""
        self.strokes, self._drawing = [], None

    def _add(self, point: Point) -> None:
        self.strokes[-1].append(point)
        self._drawing = None
        if sum(map(len, self.strokes)) > _MOST_POINTS:
            del self.strokes[0][0]
            self.strokes = [stroke for stroke in self.strokes if stroke]
