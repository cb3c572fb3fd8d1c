"""What a trained machine answers for the rows of a table that have no target."""

from functools import lru_cache
from typing import NamedTuple

from marki.exact.numerals import pretty
from marki.exact.scaled import Array
from marki.panel.model.deck import named_readout
from marki.report.names import class_name
from marki.results.readout import Classifier
from marki.scenario.problem import Problem


class Answers(NamedTuple):
    """The answers that `marki run` prints at its end."""

    rows: tuple[int, ...]  # their places in the table, from 1
    given: Array  # for each row, its response units' outputs or else its amount
    readout: str  # the read-out that gave them, if it is not the knobs themselves

    def text(self, problem: Problem, place: int) -> str:
        """One of the answers, counted from 0: a class's name, or an amount."""
        if problem.classes.are_amounts:
            return pretty(float(self.given[place]))
        return class_name(problem, self.given[place].tolist())


@lru_cache(2)  # a read-out stands while its run goes round a cycle
def answers_of(classifier: Classifier) -> Answers:
    """For a machine whose problem has unlabelled rows."""
    problem = classifier.problem
    assert problem.unlabelled
    answer = classifier.amounts if problem.classes.are_amounts else classifier.outputs
    return Answers(problem.unlabelled_rows, answer(problem.unlabelled), named_readout(classifier))
