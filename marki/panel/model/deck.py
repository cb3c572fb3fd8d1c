"""Which cards are answered rightly: the training cards as it learns, and the test cards after."""

import math
from typing import NamedTuple

import numpy as np

from marki.charts.sample import Sample
from marki.exact.scaled import Array
from marki.panel.model.latest import Latest
from marki.results.accuracy import ScoresOnTest, scores_on_test
from marki.results.readout import Classifier
from marki.runs.committee import Committee
from marki.runs.state import State
from marki.scenario.problem import Problem, Records

_MOST_CARDS = 60


class Deck(NamedTuple):
    """An even sample of some records, with whether the knobs get each of the sample right."""

    records: Records
    places: range  # of the sample among the records
    right: Array | None  # None where there is no target or no teacher
    scores: ScoresOnTest | None = None  # for test records: of them all
    readout: str = ""  # the read-out that answered them, if it is not the knobs themselves


class DeckScorer:
    """Keeps one machine's deck, and scores it again only when the knobs or the records change."""

    def __init__(self) -> None:
        self.sample: Sample | None = None  # the training cards that were last scored
        self._samples = Latest[Sample]()
        self._scored: tuple[object, Array, Deck] | None = None

    def deck(
        self, problem: Problem, state: State, readout: Classifier | None, *, trained: bool
    ) -> Deck | None:
        """The test records of a `trained` machine that has some, and else the training cards.

        The `readout` answers the test records, or without one the knobs do. Returns None for a rig
        without a retina, until there are test records to show.
        """
        scorable = problem.classes.labels and not problem.classes.are_amounts  # as right or wrong
        test = problem.test if trained and scorable else None
        if not test and not problem.rig.has_retina:
            return None
        key = problem, state.step >= problem.scenario.hardware.damage_step, test, readout
        counts = state.knobs.counts
        if not self._scored or self._scored[0] != key or self._scored[1] is not counts:
            if test:
                deck = _tested(readout or Classifier(problem, state, Committee()), test)
            else:
                deck = self._in_training(problem, state, key)
            self._scored = key, counts, deck
        return self._scored[2]

    def _in_training(self, problem: Problem, state: State, key: object) -> Deck:
        records, places = problem.records, _sample(problem.records)
        if not (places and problem.classes.labels and problem.scenario.training.rule.taught):
            return Deck(records, places, None)
        self.sample = self._samples.get(
            key, lambda: Sample(problem, records, np.array(places), state.step)
        )
        return Deck(records, places, ~self.sample.wrong(state.knobs))


def named_readout(classifier: Classifier) -> str:
    """The name of its read-out, or "" where the knobs themselves answer."""
    return classifier.committee.readout if classifier.committee.stacks else ""


def _tested(classifier: Classifier, test: Records) -> Deck:
    outputs, name = classifier.outputs(test, noisy=True), named_readout(classifier)
    right, places = (outputs == test.targets).all(axis=1), _sample(test)
    return Deck(
        test, places, right[:: places.step], scores_on_test(classifier.problem, outputs), name
    )


def _sample(records: Records) -> range:
    stride = math.ceil(len(records) / _MOST_CARDS)
    if stride % 2 == 0:  # it would meet only one of two classes that take turns
        stride += 1
    return range(0, len(records), stride)
