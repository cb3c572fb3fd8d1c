"""How many answers are right, and what that is worth: the baseline, and the truly unseen."""

from typing import NamedTuple, Self

import numpy as np

from marki.exact.scaled import Signs
from marki.scenario.problem import Problem


class Score(NamedTuple):
    """How many of some records are answered wrongly."""

    wrong: int
    records: int

    @classmethod
    def of(cls, outputs: Signs, targets: Signs) -> Self:
        """The score of these answers. A record is wrong if any response unit misses its target."""
        return cls(int((outputs != targets).any(axis=1).sum()), len(targets))

    @property
    def right(self) -> int:
        """How many are answered rightly."""
        return self.records - self.wrong

    @property
    def accuracy(self) -> float:
        """The share that is right. There must be some records."""
        return self.right / self.records


class ScoresOnTest(NamedTuple):
    """A machine's scores on the test records, each beside its `baseline`."""

    score: Score
    baseline: Score
    unseen: Score  # on the records that repeat no training record's inputs, which may be none
    unseen_baseline: Score

    @property
    def repeats(self) -> int:
        """How many of the test records have a training record's inputs."""
        return self.score.records - self.unseen.records


def baseline(problem: Problem, targets: Signs) -> Score:
    """What always giving the commonest training class scores on records with these targets."""
    return Score.of(problem.commonest[np.newaxis], targets)


def scores_on_test(problem: Problem, outputs: Signs) -> ScoresOnTest:
    """The scores of these answers to the problem's test records."""
    assert problem.test is not None
    targets, unseen = problem.test.targets, problem.unseen
    return ScoresOnTest(
        score=Score.of(outputs, targets),
        baseline=baseline(problem, targets),
        unseen=Score.of(outputs[unseen], targets[unseen]),
        unseen_baseline=baseline(problem, targets[unseen]),
    )
