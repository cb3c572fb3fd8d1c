"""A run's figures for each epoch, and its corrections for each record."""

from dataclasses import replace
from functools import cache, partial
from typing import TypedDict

import numpy as np

from marki.exact.scaled import Array, Scaled
from marki.results.accuracy import Score
from marki.results.readout import Classifier
from marki.results.scoring import Scorer
from marki.rules import Factor
from marki.runs.chunk import Chunk
from marki.runs.committee import Committee
from marki.runs.state import State
from marki.scenario.problem import Problem

_MOST_EPOCHS, _FEWEST_EPOCHS = 1000, 100  # that are listed, of a run that has more
_MOST_PRODUCTS = 5 * 10**8  # epochs × records × knobs: about a third of a second's scoring
_KNOBS_FOR_A_SUM = 100  # judging a sum takes as long as multiplying so many
_MOST_WEIGHTS = 4_000_000  # epochs × knobs


class EpochFigures(TypedDict):
    """The corrections made in an epoch, and how the knobs do at its end."""

    epoch: int  # from 1
    corrections: int
    wrong: int | None  # training records; None where they have no labels
    loss: float | None  # as `loss` gives it
    test_accuracy: float | None  # None with no test records


class Progress:
    """Takes the chunks of a run that begins at `start`, and counts its corrections.

    Of a long run it keeps every 2nd epoch, or 4th, or 8th, and so on, and always the last.
    """

    def __init__(self, problem: Problem, start: State) -> None:
        self._problem, self._epoch, self._place = problem, start.epoch, start.place
        self.corrections_by_record = np.zeros(len(problem.records), np.int64)
        self._corrections = 0  # in the epoch under way
        self._kept: dict[int, tuple[int, Scaled]] = {}  # corrections and weights, by epoch
        self._every = 1
        records = max(len(problem.records) + len(problem.test or ()), 1)
        products = records * (problem.knobs + _KNOBS_FOR_A_SUM * problem.units)
        affordable = min(_MOST_PRODUCTS // products, _MOST_WEIGHTS // problem.knobs, _MOST_EPOCHS)
        self._room = max(affordable, _FEWEST_EPOCHS)

    def take(self, chunk: Chunk) -> None:
        """Note the next chunk."""
        steps, ends = np.flatnonzero(chunk.moved), chunk.epoch_ends
        np.add.at(self.corrections_by_record, chunk.shown[steps], 1)
        length = self._problem.epoch_length
        counts = np.bincount((steps + self._place) // length, minlength=len(ends) + 1)
        counts[0] += self._corrections
        first = self._epoch + 1
        self._epoch, self._corrections = self._epoch + len(ends), int(counts[-1])
        self._place = (self._place + len(chunk.moved)) % length
        if not len(ends):
            return
        earliest = min(self._kept, default=first)
        while (self._epoch - earliest) // self._every >= self._room:
            self._every *= 2
        self._kept = {at: kept for at, kept in self._kept.items() if at % self._every == 0}
        for epoch in (*range(first + -first % self._every, self._epoch, self._every), self._epoch):
            weights = Scaled(ends.counts[epoch - first].copy(), ends.per)
            self._kept[epoch] = int(counts[epoch - first]), weights

    def by_epoch(self, end: State) -> list[EpochFigures]:
        """The figures of a run that has reached `end`. An unfinished epoch comes last."""
        problem, kept = self._problem, dict(self._kept)
        if end.place:
            kept[end.epochs] = self._corrections, end.knobs
        figures: list[EpochFigures] = []
        scorer = cache(partial(Scorer, problem))
        for epoch, (corrections, weights) in kept.items():
            step = min(end.step, end.step - end.place - (end.epoch - epoch) * problem.epoch_length)
            wear = end.step if step >= problem.hardware.damage_step else 0  # as after any such step
            training, accuracy = scorer(problem.records, wear), None
            if test := problem.test:
                knobs = Classifier(problem, replace(end, knobs=weights, step=wear), Committee())
                outputs = knobs.answers(scorer(test, wear, noisy=True))
                accuracy = Score.of(outputs, test.targets).accuracy
            figures.append(
                EpochFigures(
                    epoch=epoch,
                    corrections=corrections,
                    wrong=training.wrong_count(weights) if problem.classes.labels else None,
                    loss=loss(training, weights),
                    test_accuracy=accuracy,
                )
            )
        return figures


def loss(scorer: Scorer, knobs: Scaled) -> float | None:
    """What the rule descends, added up over the scorer's records and the response units.

    That is ½Σ(t − a)² for delta, ½Σ(t − o)² for sigmoid, the log loss with any prior for logistic,
    and the perceptron criterion for a threshold rule. None with no teacher, or beyond all floats.
    """
    problem, t = scorer.problem, scorer.records.targets
    training = problem.training
    if not training.rule.taught:
        return None
    with np.errstate(all="ignore"):
        a = scorer.sums(knobs).floats()
        if problem.rivalrous:
            total = (a.max(axis=1) - a[t > 0]).sum()
        else:
            total = record_losses(problem, a, t).sum()
        if training.rule.factor == Factor.LOGISTIC:
            total += float(training.prior) * np.square(knobs.floats()).sum() / 2
    # The last digits of exp, log and a long sum differ from one system to the next.
    return float(f"{total:.12g}") + 0.0 if np.isfinite(total) else None


def record_losses(problem: Problem, a: Array, t: Array) -> Array:
    """The loss of each sum `a` against its target `t`, for a unit that has no rivals."""
    over = a - float(problem.unit.threshold)
    match problem.rule.factor:
        case Factor.DELTA:
            losses = np.square(_aims(problem, t) - a) / 2
        case Factor.SIGMOID:
            losses = np.square(_aims(problem, t) - 1 / (1 + np.exp(-over))) / 2
        case Factor.LOGISTIC:
            losses = np.logaddexp(0, -t * over)
        case _:
            losses = np.maximum(-t * over, 0)
    return np.asarray(losses)


def _aims(problem: Problem, targets: Array) -> Array:
    return np.array(list(problem.aims.values())).take(targets + 1)
