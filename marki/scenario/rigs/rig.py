"""What every rig provides.

A record sets the sensors' levels. The input vector x is the bias input, if there is one, followed
by the outputs of the rig's association or hidden units, or else by the sensors' own levels.
Each response unit reads one stretch of x, and has one knob for each entry of that stretch.

A rig only describes this. The machine and the numeric rule each work out x in their own way.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from marki.data.rows import Rows
from marki.exact.scaled import Scaled
from marki.scenario.rigs.hidden_layer import HiddenLayer
from marki.scenario.rigs.wiring import Wiring
from marki.scenario.scenario import Scenario


@dataclass(frozen=True, eq=False)
class Rig(ABC):
    """What lies between the sensors and the knobs, for records of one width and their classes.

    The class methods need only the scenario, so they serve while the records are being read.
    """

    scenario: Scenario
    columns: int  # the inputs of a table's row, or the cells of a card; and any feedback
    response_units: int
    built_for: Scaled  # the sensors' levels of the records that the machine was first given

    name: ClassVar[str]  # as a sentence has it: "the 1960 rig"
    # The knobs weigh the records' own columns, with nothing between.
    weighs_columns: ClassVar[bool] = False
    # Three or more classes are numbered in binary, rather than given a response unit each.
    codes_classes: ClassVar[bool] = False
    # Every response unit reads all of x. If not, no two read the same entry.
    shares_x: ClassVar[bool] = True
    # What to try when a record sends no signal to any knob, as the object of "Try"
    cure_for_no_signal: ClassVar[str] = "a bias knob: unit.bias_input = 1"

    # From rows to sensors and targets

    @classmethod
    def retina_side(cls, scenario: Scenario) -> int | None:
        """The photocells along a side of the retina, which every record lights as 0s and 1s.

        None means that there is no retina: each column or cell has a sensor of its own.
        """
        return None

    @classmethod
    def uses_chance(cls, scenario: Scenario) -> bool:
        """Whether another seed could build another rig."""
        return False

    @classmethod
    def sensor_levels(cls, scenario: Scenario, rows: Rows, trained_on: Rows) -> Scaled:
        """Rows × sensors. A table's values pass unchanged, and a card's cells are low or high."""
        if rows.shape and scenario.unit.low:
            return Scaled(2 * rows.values.counts - 1)
        return rows.values

    # From sensors to x

    @property
    def has_retina(self) -> bool:
        """Whether the sensors are a square of photocells, each dark (0) or lit (1)."""
        return self.retina_side(self.scenario) is not None

    @property
    def bias_input(self) -> int:
        """The constant x₀ that comes first in x, or 0 if there is none."""
        return self.scenario.unit.bias_input

    @property
    def bias_entries(self) -> int:
        """How many entries at the start of x are the bias input: 1 or 0."""
        return 1 if self.bias_input else 0

    @property
    def wiring(self) -> Wiring | None:
        """The association units and their wires, before any wear. None if there are none."""
        return None

    @property
    def hidden(self) -> HiddenLayer | None:
        """The hidden units and their weights. None if there are none."""
        return None

    @property
    def fixed_parts(self) -> list[object]:
        """All that decides x from the sensors' levels, as plain values that can be compared."""
        parts: list[object] = [self.bias_input]
        if wiring := self.wiring:
            parts += [wiring.cells.tolist(), wiring.signs.tolist(), wiring.threshold]
        if hidden := self.hidden:
            parts += [hidden.weights.floats().tolist(), hidden.low]
        return parts

    @property
    @abstractmethod
    def x_width(self) -> int:
        """The number of entries in x, the bias input included."""

    @property
    def x_numbers(self) -> range:
        """The subscripts of the entries of x, which the knobs on them bear too."""
        first = 1 - self.bias_entries
        return range(first, first + self.x_width)

    # From x to the knobs

    @cached_property
    def bounds(self) -> tuple[int, ...]:
        """Response unit u has the knobs from bounds[u] up to, but not including, bounds[u + 1].

        If the units do not share x, it is cut among them as evenly as can be.
        """
        if self.shares_x:
            size, spare = self.x_width, 0
        else:
            size, spare = divmod(self.x_width, self.response_units)
        return tuple(unit * size + min(unit, spare) for unit in range(self.response_units + 1))

    @cached_property
    def stretches(self) -> tuple[slice, ...]:
        """The part of x that each response unit reads."""
        if self.shares_x:
            return (slice(0, self.x_width),) * self.response_units
        return tuple(slice(first, end) for first, end in pairwise(self.bounds))

    @property
    def knobs(self) -> int:
        """The number of knobs of all the response units together."""
        return self.bounds[-1]

    @cached_property
    def knob_inputs(self) -> NDArray[np.intp]:
        """For each knob, the place in x of the entry that it weighs."""
        return np.concatenate([np.arange(part.start, part.stop) for part in self.stretches])

    # Checking, describing and saving

    def check(self, records: int) -> None:  # noqa: B027
        """Raise InputError if the rig cannot be built for this many records."""

    @property
    def description(self) -> str:
        """A sentence for the heading of a report. It is empty if the conventions say it all."""
        return ""

    def saved_settings(self) -> dict[str, dict[str, Any]]:
        """The keys, by table, that a saved machine needs to get this very rig back."""
        return {}
