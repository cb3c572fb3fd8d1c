"""The teaching rig: the textbook's perceptron, with each sensor wired straight to the knobs."""

from marki.scenario.rigs.rig import Rig


class TeachingRig(Rig):
    """Each response unit has a knob for the bias input, if there is one, and for every column."""

    name = "teaching rig"
    weighs_columns = True

    @property
    def x_width(self) -> int:
        return self.columns + self.bias_entries
