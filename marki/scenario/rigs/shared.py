"""The shared rig, beyond the Mark I: every response unit weighs every association unit."""

from marki.exact.numerals import count
from marki.scenario.rigs.mark1 import Mark1Rig


class SharedRig(Mark1Rig):
    """The 1960 rig's retina and plugboard, with the teaching rig's response units behind them."""

    name = "shared rig"
    codes_classes = False
    shares_x = True

    @property
    def description(self) -> str:
        training = self.scenario.training
        return (
            f"Shared rig: {count(self.x_width, 'association unit')}, "
            f"{count(self.response_units, 'response unit')} with a knob on every one, "
            f"{training.system} system, seed {training.seed}. This goes beyond the Mark I."
        )
