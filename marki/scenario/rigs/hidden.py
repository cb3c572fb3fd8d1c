"""The hidden rig, a teaching device: a layer of fixed threshold units before the knobs."""

from functools import cached_property
from typing import Any

from marki import limits
from marki.exact.numerals import count
from marki.scenario.rigs.hidden_layer import HiddenLayer
from marki.scenario.rigs.rig import Rig
from marki.scenario.scenario import Scenario
from marki.scenario.settings import Hidden


class HiddenRig(Rig):
    """x is the bias input, if there is one, and then the level of each hidden unit."""

    name = "hidden rig"

    @classmethod
    def uses_chance(cls, scenario: Scenario) -> bool:
        return not _hidden(scenario).weights

    @cached_property
    def hidden(self) -> HiddenLayer:
        scenario, low = self.scenario, self.scenario.unit.low
        if listed := _hidden(scenario).weights:
            return HiddenLayer.listed(listed, self.columns, low)
        return HiddenLayer.drawn(
            _hidden(scenario).size, self.built_for, scenario.training.seed, low
        )

    @property
    def x_width(self) -> int:
        return _hidden(self.scenario).size + self.bias_entries

    def check(self, records: int) -> None:
        units = _hidden(self.scenario).size
        limits.refuse_over(limits.CELLS, records * units, "records × hidden units")
        limits.refuse_over(limits.HIDDEN_WEIGHTS, self.columns * units, "inputs × hidden units")
        _ = self.hidden  # building the layer checks any weights that the scenario lists

    @property
    def description(self) -> str:
        units = count(_hidden(self.scenario).size, "fixed unit")
        seed = self.scenario.training.seed
        how = f"drawn from seed {seed}" if self.uses_chance(self.scenario) else "as listed"
        return f"Hidden rig: {units}, {how}. The knobs weigh their outputs, and x holds those."

    def saved_settings(self) -> dict[str, dict[str, Any]]:
        """The weights themselves, so that other records or another seed leave them as they are."""
        return {"hidden": {"weights": self.hidden.rows()}}


def _hidden(scenario: Scenario) -> Hidden:
    assert scenario.hidden is not None
    return scenario.hidden
