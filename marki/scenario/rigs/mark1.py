"""The 1960 rig: a retina, a plugboard, and association units with one knob each."""

from functools import cached_property
from typing import Any

import numpy as np

from marki import limits
from marki.data.rows import Rows
from marki.errors import InputError
from marki.exact.numerals import count
from marki.exact.scaled import Array, Scaled
from marki.scenario.rigs.rig import Rig
from marki.scenario.rigs.wiring import Wiring
from marki.scenario.scenario import Scenario
from marki.scenario.settings import Association


class Mark1Rig(Rig):
    """x is the association units' 0s and 1s. Each response unit has its own source set of them."""

    name = "1960 rig"
    codes_classes = True
    shares_x = False
    cure_for_no_signal = "more association units"

    @classmethod
    def retina_side(cls, scenario: Scenario) -> int:
        return _association(scenario).retina

    @classmethod
    def uses_chance(cls, scenario: Scenario) -> bool:
        return True

    @classmethod
    def sensor_levels(cls, scenario: Scenario, rows: Rows, trained_on: Rows) -> Scaled:
        """A card lights the retina as it is, and a table's row lights a bar for each column."""
        if rows.shape:
            return rows.values
        side = cls.retina_side(scenario)
        limits.refuse_over(limits.CELLS, len(rows) * side**2, "records × photocells")
        return Scaled(light_bars(rows.values, trained_on.values, side))

    @cached_property
    def wiring(self) -> Wiring:
        return Wiring.plug(_association(self.scenario), self.scenario.training.seed, self.columns)

    @property
    def x_width(self) -> int:
        return _association(self.scenario).units

    @property
    def x_numbers(self) -> range:
        """Association units count from 0, as `hardware.dead` and `hardware.jammed` count them."""
        return range(self.x_width)

    def check(self, records: int) -> None:
        size = max(records, self.retina_side(self.scenario) ** 2) * self.x_width
        limits.refuse_over(limits.CELLS, size, "records or photocells × association units")
        _ = self.wiring  # plugging the wires in checks any that the scenario lists
        if self.knobs < self.response_units:
            raise InputError(
                f"the classes need {self.response_units} response units. Raise association.units."
            )

    @property
    def description(self) -> str:
        training = self.scenario.training
        return (
            f"1960 rig: {self._units_in_words}, "
            f"{count(self.response_units, 'response unit')}, "
            f"{training.system} system, seed {training.seed}."
        )

    @property
    def _units_in_words(self) -> str:
        association = _association(self.scenario)
        units = count(self.x_width, "association unit")
        if association.patch:
            return f"{units} wired within patches of {association.patch}×{association.patch}"
        if association.reads:
            return f"{units} with wires to {count(association.reads, 'input')} at most"
        return units

    def saved_settings(self) -> dict[str, dict[str, Any]]:
        """The wires themselves, since a later NumPy may draw others from the same seed."""
        return {"association": {"wires": self.wiring.cells.tolist()}}


def _association(scenario: Scenario) -> Association:
    assert scenario.association is not None
    return scenario.association


def light_bars(values: Scaled, trained_on: Scaled, side: int) -> Array:
    """Rows × photocells: how a table lights the retina (assumed: the real one saw pictures).

    Each column owns a band of photocells and lights a bar half as long. The bar slides along the
    band as the value rises, so a two-level column lights one half of the band or the other, and no
    row leaves the retina dark. With more than half as many columns as photocells, a column has one
    cell, lit above the middle of its range. Raises InputError if a column would have no cell.
    """
    rows, columns = values.counts.shape
    band = side * side // columns
    if band == 0:
        raise InputError(
            f"{columns} inputs do not fit a {side}×{side} retina. Raise association.retina."
        )
    known = trained_on.floats()
    least, span = known.min(axis=0), np.ptp(known, axis=0)
    height = np.clip((values.floats() - least) / np.where(span > 0, span, 1), 0, 1)[:, :, None]
    if band == 1:
        lit = height > 0.5
    else:
        bar, cell = band // 2, np.arange(band)
        start = np.rint(height * (band - bar))
        lit = (start <= cell) & (cell < start + bar)
    cells = np.zeros((rows, side * side), np.int8)
    cells[:, : columns * band] = lit.reshape(rows, columns * band)
    return cells
