"""Each column's range mapped onto −1…+1, in exact steps."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from marki.exact.scaled import Floats, Scaled, narrowed

STEPS = 1000  # from 0 to 1
_FURTHEST = 1_000_000  # the sensors' own stops, in ranges beyond the training rows
_CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True, eq=False)
class Ranges:
    """The least and the greatest value of each input among the training rows."""

    least: Floats
    most: Floats

    @classmethod
    def of(cls, values: Scaled) -> Self:
        """The ranges of rows × inputs."""
        ends = (Scaled(end(values.counts, axis=0), values.per) for end in (np.min, np.max))
        return cls(*(end.floats() for end in ends))

    @property
    def middles(self) -> Floats:
        """The values that map onto 0."""
        return (self.least + self.most) / 2

    @property
    def gains(self) -> Floats:
        """How far each level moves for one of the user's units. It is 0 for a constant input."""
        spans = self.most - self.least
        return np.divide(2, spans, out=np.zeros_like(spans), where=spans > 0)

    def levels(self, values: Scaled) -> Scaled:
        """The sensors' levels for rows × inputs. A value outside its range goes beyond ±1."""
        rows = max(_CELLS_AT_ONCE // len(self.least), 1)
        blocks = []
        for first in range(0, max(len(values), 1), rows):
            levels = (values[first : first + rows].floats() - self.middles) * self.gains
            steps = np.rint(levels.clip(-_FURTHEST, _FURTHEST) * STEPS)
            blocks.append(narrowed(steps.astype(np.int64)))
        return Scaled(np.vstack(blocks), STEPS)

    def in_user_units(self, constant: float, weights: Floats) -> tuple[float, Floats]:
        """The plane constant + weights·levels, as a constant and weights for the user's values."""
        own = weights * self.gains
        return constant - float(own @ self.middles), own
