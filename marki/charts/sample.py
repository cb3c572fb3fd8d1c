"""The records that a chart draws or scores: all of them, or a fixed sample of very many."""

from functools import cached_property, lru_cache

import numpy as np

from marki.chance import Stream, generator
from marki.exact.scaled import Array, Floats, Scaled
from marki.results.scoring import Scorer
from marki.scenario.problem import Problem, Records

MOST_COLUMNS_TOLD_APART = 3  # of targets


class Sample:
    """The records at some rising `places`, on the hardware as it is after `steps_done` steps.

    Its `scorer` tries any weights on them.
    """

    def __init__(self, problem: Problem, records: Records, places: Array, steps_done: int) -> None:
        self.problem, self.in_all, self.places = problem, len(records), places
        self.records = records if len(places) == len(records) else records.pick(places.tolist())
        self.scorer = Scorer(problem, self.records, steps_done)

    def __len__(self) -> int:
        return len(self.places)

    @cached_property
    def values(self) -> Floats:
        """Records × inputs, in the user's own units. A far outlier is where its sensor stops."""
        return self.problem.as_sensed(self.records)

    @cached_property
    def x(self) -> Floats:
        """Records × entries of x."""
        return self.scorer.x.floats()

    @cached_property
    def signals(self) -> Floats:
        """Records × knobs: what reaches each knob. Nothing reaches a dead one."""
        return np.where(self.scorer.alive, self.x[:, self.problem.rig.knob_inputs], 0)

    @cached_property
    def classes(self) -> Array:
        """Each record's row of `class_signs`."""
        signs = class_signs(self.problem).T
        return np.asarray((self.records.targets[:, : len(signs)] @ signs).argmax(axis=1))

    def by_unit(self, weights: Floats) -> Floats:
        """Some weights as response units × entries of x, with 0 where a unit has no live knob."""
        return self.scorer.weight_matrix(Scaled(weights)).counts.T


def wear_at(problem: Problem, step: int) -> int:
    """The first step after which the hardware is as it is after this one.

    It changes only when damage strikes, so it suits the key of a cache.
    """
    damage_step = problem.hardware.damage_step
    return damage_step if step >= damage_step else 0


@lru_cache(16)
def sample_of(problem: Problem, records: Records, most: int, steps_done: int) -> Sample:
    """All of some records, or else `most` of them, chosen by the scenario's seed."""
    places = np.arange(len(records))
    if len(records) > most:
        rng = generator(problem.training.seed, Stream.SAMPLE)
        places = np.sort(rng.choice(places, most, replace=False))
    return Sample(problem, records, places, steps_done)


def class_signs(problem: Problem) -> Array:
    """For each class, the signs of the response units that name it.

    With several target columns, each combination of the first few counts as a class.
    """
    if problem.classes.scheme != "pairs":
        return problem.classes.codes.astype(int)
    columns = min(problem.units, MOST_COLUMNS_TOLD_APART)
    bits = np.arange(2**columns)[:, None] >> np.arange(columns) & 1
    return np.where(bits, 1, -1)
