"""Each column's range mapped onto −1…+1, in exact steps."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from marki.exact.scaled import Floats, Scaled, narrowed

STEPS = 1000  # from 0 to 1
_FURTHEST = 1_000_000  # no sensor's level goes beyond this
_FAR = 10  # an outlier is so many widths of its column's bulk away from that
_CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True, eq=False)
class Ranges:
    """The values of each input that map onto −1 and +1, and the sensors that go no further."""

    least: Floats
    most: Floats
    saturating: tuple[int, ...] = ()  # inputs, counted from 0

    @classmethod
    def of(cls, values: Scaled, saturating: Collection[int] | None = None) -> Self:
        """The ranges of rows × inputs, each cut short on any side where it has far outliers.

        The inputs that are cut saturate. If `saturating` is given, those do, and no other is cut.
        """
        ends, cut = [], []
        for place in range(values.counts.shape[1]):
            column = np.sort(values[:, place].floats())
            whole = column[0], column[-1]
            may_cut = saturating is None or place in saturating
            ends.append(_without_outliers(column) if may_cut else whole)
            if ends[-1] != whole:
                cut.append(place)
        least, most = np.array(ends).T
        return cls(least, most, tuple(cut if saturating is None else saturating))

    def are_those_of(self, values: Scaled) -> bool:
        """Whether these rows × inputs have just these ranges, with the same sensors saturating."""
        own = Ranges.of(values, self.saturating)
        return np.array_equal([own.least, own.most], [self.least, self.most])

    @property
    def middles(self) -> Floats:
        """The values that map onto 0."""
        return (self.least + self.most) / 2

    @property
    def gains(self) -> Floats:
        """How far each level moves for one of the user's units. It is 0 for a constant input."""
        spans = self.most - self.least
        return np.divide(2, spans, out=np.zeros_like(spans), where=spans > 0)

    @cached_property
    def stops(self) -> Floats:
        """The least and the greatest value that each sensor tells apart: 2 × inputs."""
        saturates = np.isin(np.arange(len(self.least)), self.saturating)
        return np.where(saturates, [self.least, self.most], [[-np.inf], [np.inf]])

    def levels(self, values: Scaled) -> Scaled:
        """The sensors' levels for rows × inputs. Only one that saturates stops at ±1."""
        rows = max(_CELLS_AT_ONCE // len(self.least), 1)
        blocks = []
        for first in range(0, max(len(values), 1), rows):
            block = values[first : first + rows].floats()
            sensed = block.clip(*self.stops) if self.saturating else block
            levels = (sensed - self.middles) * self.gains
            steps = np.rint(levels.clip(-_FURTHEST, _FURTHEST) * STEPS)
            blocks.append(narrowed(steps.astype(np.int64)))
        return Scaled(np.vstack(blocks), STEPS)

    def in_user_units(self, constant: float, weights: Floats) -> tuple[float, Floats]:
        """The plane constant + weights·levels, as a constant and weights for the user's values.

        It holds between the `stops`.
        """
        own = weights * self.gains
        return constant - float(own @ self.middles), own


def _without_outliers(rows: Floats) -> tuple[float, float]:
    """The ends of a sorted column, or one width beyond its bulk where those are far outliers.

    The bulk holds the middle half of the rows, so that a common value is no outlier, and the middle
    four fifths of the different values, so that a column that is mostly 0 keeps its other values.
    """
    different = rows[np.append(True, rows[1:] > rows[:-1])]
    quarter, tenth = len(rows) // 4, math.ceil((len(different) - 1) / 10)
    low = min(rows[quarter], different[tenth])
    high = max(rows[-1 - quarter], different[-1 - tenth])
    least, most, width = rows[0], rows[-1], high - low
    if 0 < _FAR * width < low - least:
        least = low - width
    if 0 < _FAR * width < most - high:
        most = high + width
    return least, most
