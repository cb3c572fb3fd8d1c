"""What a trained machine answers for the rows of a table that have no target."""

from typing import NamedTuple

from marki.exact.numerals import pretty
from marki.exact.scaled import Floats, Signs
from marki.panel.model.deck import named_readout
from marki.report.names import class_name
from marki.results.readout import Classifier
from marki.scenario.problem import Problem


class Answers(NamedTuple):
    """The answers that `marki run` prints at its end."""

    rows: tuple[int, ...]  # their places in the table, from 1
    outputs: Signs  # rows × response units
    amounts: Floats | None  # the sums, where the machine has fitted amounts
    readout: str  # the read-out that gave them, if it is not the knobs themselves

    @classmethod
    def of(cls, classifier: Classifier) -> "Answers":
        """For a machine whose problem has unlabelled rows."""
        problem, readout = classifier.problem, named_readout(classifier)
        assert problem.unlabelled
        outputs = classifier.outputs(problem.unlabelled)
        amounts = classifier.amounts(problem.unlabelled) if problem.classes.are_amounts else None
        return cls(problem.unlabelled_rows, outputs, amounts, readout)

    def text(self, problem: Problem, place: int) -> str:
        """One of the answers, counted from 0: a class's name, or an amount."""
        if self.amounts is not None:
            return pretty(float(self.amounts[place]))
        return class_name(problem, self.outputs[place].tolist())
