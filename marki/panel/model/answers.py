"""What a trained machine answers for the rows of a table that have no target."""

from typing import NamedTuple

from marki.exact.scaled import Signs
from marki.panel.model.deck import named_readout
from marki.results.readout import Classifier


class Answers(NamedTuple):
    """The answers that `marki run` prints at its end."""

    rows: tuple[int, ...]  # their places in the table, from 1
    outputs: Signs  # rows × response units
    readout: str  # the read-out that gave them, if it is not the knobs themselves

    @classmethod
    def of(cls, classifier: Classifier) -> "Answers":
        """For a machine whose problem has unlabelled rows."""
        problem, readout = classifier.problem, named_readout(classifier)
        assert problem.unlabelled
        return cls(problem.unlabelled_rows, classifier.outputs(problem.unlabelled), readout)
