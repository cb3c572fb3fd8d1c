"""The records that a chart draws or scores: all of them, or a fixed sample of very many."""

from collections.abc import Hashable
from functools import cached_property, lru_cache

import numpy as np

from marki.chance import Stream, generator
from marki.exact.scaled import Array, Floats, Scaled
from marki.results.scoring import Scorer
from marki.scenario.problem import Problem, Records

MOST_COLUMNS_TOLD_APART = 3  # of targets


class Sample:
    """The records at some rising `places`, on the hardware as it is after `steps_done` steps."""

    def __init__(self, problem: Problem, records: Records, places: Array, steps_done: int) -> None:
        self.problem, self.in_all, self.places = problem, len(records), places
        self.records = records if len(places) == len(records) else records.pick(places.tolist())
        self._steps_done = steps_done

    def __len__(self) -> int:
        return len(self.places)

    @cached_property
    def scorer(self) -> Scorer:
        """Tries any weights on these records."""
        return Scorer(self.problem, self.records, self._steps_done)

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
        return np.asarray(self.x[:, self.problem.rig.knob_inputs] * self.scorer.alive)

    @cached_property
    def classes(self) -> Array:
        """Each record's row of `class_signs`."""
        signs = class_signs(self.problem)
        return np.asarray((self.records.targets[:, : signs.shape[1]] @ signs.T).argmax(axis=1))

    def wrong(self, knobs: Scaled) -> Array:
        """For each record, whether these weights get it wrong. With no teacher, none is."""
        if not self.problem.rule.taught:
            return np.zeros(len(self), bool)
        return self.scorer.wrong(self.scorer.outputs(knobs))


def contents(values: Array) -> Hashable:
    """A vector as a value that can be hashed and compared."""
    return tuple(values.tolist()) if values.dtype == object else (values.dtype, values.tobytes())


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
        places = np.sort(rng.choice(len(records), most, replace=False))
    return Sample(problem, records, places, steps_done)


@lru_cache(4)
def class_signs(problem: Problem) -> Floats:
    """For each class, the signs of the response units that name it.

    With several target columns, each combination of the first few counts as a class.
    """
    if problem.classes.scheme != "pairs":
        return problem.classes.codes.astype(float)
    columns = min(problem.units, MOST_COLUMNS_TOLD_APART)
    bits = np.arange(2**columns)[:, None] >> np.arange(columns) & 1
    return np.asarray(2.0 * bits - 1)
