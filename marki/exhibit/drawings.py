"""A visitor's drawings, and the photocells that one lights."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from marki.exact.scaled import Array
from marki.scenario.settings import RETINA_SIDE

_SAMPLES = 25  # points of ink along a stroke as long as the drawing is wide
_MOST_INK = 1500  # points
_MOST_STRETCH = 2  # so that a line stays a line
_REACH = 8  # cells from the retina's middle to the figure's edge
_PEN = 1.4  # cells from the ink within which a photocell lights
_SPREAD_TO_EDGE = 1.55  # the half width of a usual outline, in standard deviations of its ink


@dataclass(frozen=True, eq=False)
class Drawing:
    """One or more strokes, each an array of points × (x, y), in any unit and at any place.

    A figure that a camera saw is `dotted`: its one stroke is a heap of separate points.
    """

    strokes: Sequence[Array]
    dotted: bool = False

    @classmethod
    def of_figure(cls, figure: Array) -> "Drawing":
        """The inked pixels among rows × columns of bools, of which there must be some."""
        points = np.argwhere(figure)[:, ::-1]
        grain = 1 + int(np.ptp(points, axis=0).max()) // 32
        return cls([np.unique(points // grain, axis=0).astype(float)], dotted=True)

    @cached_property
    def centred(self) -> list[Array]:
        """The strokes about the drawing's middle, with its longer side brought to a length of 1."""
        points = np.vstack(self.strokes)
        least, most = points.min(axis=0), points.max(axis=0)
        size = (most - least).max() or 1
        return [(stroke - (least + most) / 2) / size for stroke in self.strokes]

    @cached_property
    def cells(self) -> Array:
        """Rows × columns of photocells, True where the drawing lights one."""
        return self.tilted(0)

    def tilted(self, degrees: float) -> Array:
        """As `cells`, with the card turned a little."""
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        places = _framed(self._ink @ np.array([[cos, sin], [-sin, cos]]))
        middles = np.arange(RETINA_SIDE) + 0.5 - RETINA_SIDE / 2
        across, down = (places.T[..., None] - middles) ** 2
        return np.asarray((down[:, :, None] + across[:, None]).min(axis=0) <= _PEN**2)

    @cached_property
    def _ink(self) -> Array:
        """Points at even steps along the strokes, however fast the pen went."""
        strokes = self.centred if self.dotted else [evenly(each)[0] for each in self.centred]
        ink = np.vstack(strokes)
        return ink[:: 1 + len(ink) // _MOST_INK]


def evenly(stroke: Array, points: int | None = None) -> tuple[Array, Array]:
    """Points at even steps along a stroke, and how far the pen has gone at each.

    Unless their number is given, a longer stroke gets more.
    """
    gone = np.append(0, np.linalg.norm(np.diff(stroke, axis=0), axis=1).cumsum())
    steps = np.linspace(0, gone[-1], points or 2 + int(gone[-1] * _SAMPLES))
    return np.column_stack([np.interp(steps, gone, axis) for axis in stroke.T]), steps


def _framed(ink: Array) -> Array:
    """The ink in cells from the retina's middle, as an operator would aim the camera at it.

    A squashed or leaning figure is evened out, until its ink is spread alike in all directions.
    """
    ink = ink - ink.mean(axis=0)
    variances, axes = np.linalg.eigh(ink.T @ ink / len(ink))
    if variances.max() < 1e-12:  # a dot
        return np.zeros(ink.shape)
    spreads = np.sqrt(np.maximum(variances, variances.max() / _MOST_STRETCH**2))
    ink = ink @ (axes / spreads) @ axes.T
    # The outline goes astray with one long tail, and the spread with one part gone over twice.
    # So the middle and the size lie half way between what the two suggest.
    least, most = ink.min(axis=0), ink.max(axis=0)
    halves = (_SPREAD_TO_EDGE * ink.std(axis=0) + (most - least) / 2) / 2
    halves = np.maximum(halves, halves.max() / 1.1)
    return np.asarray((ink - (least + most) / 4) / halves * _REACH)


_ROUND = np.radians(np.linspace(0, 360, 41))
TRIANGLE = Drawing([np.array([(0, -0.9), (1, 0.9), (-1, 0.9), (0, -0.9)])])
CIRCLE = Drawing([np.column_stack([-np.sin(_ROUND), -np.cos(_ROUND)])])
CROSS = Drawing([np.array([(-1.0, -1), (1, 1)]), np.array([(1.0, -1), (-1, 1)])])
PLUS = Drawing([np.array([(-1, 0), (1, 0)]), np.array([(0, -1), (0, 1)])])
