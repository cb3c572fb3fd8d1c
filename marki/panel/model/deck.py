"""Which cards are answered rightly: the training cards as it learns, and the test cards after."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from marki.charts.sample import Sample, wear_at
from marki.exact.scaled import Array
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


def deck_of(
    problem: Problem, state: State, readout: Classifier | None, *, trained: bool
) -> Deck | None:
    """The test records of a `trained` machine that has some, and else the training cards.

    The `readout` answers the test records, or without one the knobs do. Returns None for a rig
    without a retina, until there are test records to show.
    """
    classes, records = problem.classes, problem.records
    if trained and problem.test and classes.labels and not classes.are_amounts:
        return _tested(readout or Classifier(problem, state, Committee()), problem.test)
    if not problem.rig.has_retina:
        return None
    places = _sample(records)
    if not (places and classes.labels and problem.scenario.training.rule.taught):
        return Deck(records, places, None)
    cards = sample_at(problem, places, wear_at(problem, state.step))
    return Deck(records, places, ~cards.scorer.wrong(cards.scorer.outputs(state.knobs)))


@lru_cache(4)
def sample_at(problem: Problem, places: range | tuple[int, ...], wear: int) -> Sample:
    """The records at these places, on the hardware as it is after the step `wear`."""
    return Sample(problem, problem.records, np.array(places), wear)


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
