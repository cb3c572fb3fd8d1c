"""The committees of the read-outs best, pocket, averaged and voted, gathered as a run goes by."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

import numpy as np

from marki import limits
from marki.errors import Choice, InputError
from marki.exact.scaled import Array, Scaled, narrowed, product
from marki.results.scoring import Scorer
from marki.runs.committee import Committee
from marki.runs.passage import Passage

_MOST_UNSCORED = 4_000_000  # weights


class Gatherer(ABC):
    """Takes a run's passages in order, from either engine, and gives a read-out's committee."""

    needs_trail: ClassVar[bool] = True

    @abstractmethod
    def take(self, passage: Passage) -> None:
        """Note the next passage."""

    @abstractmethod
    def committee(self) -> Committee:
        """The committee of all that has been noted."""


def gatherer(
    readout: str, earlier: Committee, start: Scaled, scorer: Callable[[], Scorer]
) -> Gatherer | None:
    """The gatherer for a read-out, or None if that needs only the final weights.

    `earlier` is the committee of the saved machine that the run goes on from, and `start` the first
    weights. `scorer` gives a scorer of the training records, and is called only when needed.
    """
    if earlier.readout != readout:
        earlier = Committee(readout)
    match readout:
        case "best":
            finished = tuple(stack[:1] for stack in earlier.stacks[:1])  # the rest is under way
            return Best(replace(earlier, stacks=finished), scorer)
        case "pocket":
            return Pocket(replace(earlier, stacks=(*earlier.stacks, start[np.newaxis])), scorer)
        case "averaged":
            return Averaged(earlier)
        case "voted":
            return Voted(earlier)
    return None


class Best(Gatherer):
    """Keeps the first epoch's end with the fewest records wrong.

    Scoring is put off as long as memory allows, since a run that settles needs none.
    """

    needs_trail = False

    def __init__(self, earlier: Committee, scorer: Callable[[], Scorer]) -> None:
        self._make_scorer, self._stacks, self._unscored = scorer, list(earlier.stacks), 0
        self._readout = earlier.readout

    def take(self, passage: Passage) -> None:
        if len(candidates := passage.trail if self.needs_trail else passage.epoch_ends):
            self._stacks.append(candidates)
            self._unscored += candidates.counts.size
        if self._unscored > _MOST_UNSCORED:
            self._keep_the_best()

    def committee(self) -> Committee:
        self._keep_the_best()
        return Committee(self._readout, tuple(self._stacks), (1,) * len(self._stacks))

    @cached_property
    def _scorer(self) -> Scorer:
        return self._make_scorer()

    def _keep_the_best(self) -> None:
        scorer, fewest = self._scorer, math.inf
        stacks, self._stacks, self._unscored = self._stacks, [], 0
        for batch in scorer.batches(stacks):
            wrong = scorer.wrong_counts(batch)
            if wrong.min() < fewest:
                self._stacks, fewest = [batch[[wrong.argmin()]]], wrong.min()


def with_unfinished_epoch(best: Committee, knobs: Scaled, scorer: Scorer) -> Committee:
    """The committee of `best` for a run that ends within an epoch, with these `knobs`.

    If they beat every epoch's end, they join as a second member, which is the one that answers.
    A run that goes on from there drops it, and so ends as if it had never stopped.
    """
    if not best.stacks or scorer.wrong_count(knobs) >= scorer.wrong_count(best.members[0]):
        return best
    return replace(best, stacks=(*best.stacks, knobs[np.newaxis]), votes=(*best.votes, 1))


class Pocket(Best):
    """Keeps the first weights with the fewest records wrong, of all that the knobs have had."""

    needs_trail = True


class Averaged(Gatherer):
    """Works out the mean of the weights after each step, exactly unless they are floats."""

    def __init__(self, earlier: Committee) -> None:
        self._total: Scaled | None = None  # 1 × knobs
        self._steps = 0
        if earlier.stacks:
            self._add(earlier.stacks[0][:1], np.array([sum(earlier.votes)]), at_once=True)

    def take(self, passage: Passage) -> None:
        if len(passage.trail):
            self._add(passage.trail, passage.lasted)

    def committee(self) -> Committee:
        total, steps = self._total, self._steps
        if total is None:
            return Committee("averaged")
        if total.continuous:
            return Committee("averaged", (Scaled(total.counts / steps),), (steps,))
        return Committee("averaged", (Scaled(total.counts, total.per * steps),), (steps,))

    def _add(self, vectors: Scaled, lasted: Array, *, at_once: bool = False) -> None:
        total = self._total
        self._steps += int(lasted.sum())
        if vectors.continuous or (total is not None and total.continuous):
            if at_once:
                self._total = Scaled(vectors.floats() * lasted[0])
                return
            sums = np.zeros(vectors.counts.shape[1]) if total is None else total.floats()[0]
            self._total = Scaled(_added_in_turn(sums, vectors.floats(), lasted)[np.newaxis])
            return
        more = Scaled(product(lasted[np.newaxis], vectors.counts).astype(object), vectors.per)
        if total is not None:
            per = math.lcm(total.per, more.per)
            terms = (part.refined(per).counts.astype(object) for part in (total, more))
            more = Scaled(np.add(*terms), per)
        self._total = more


def _added_in_turn(total: Array, vectors: Array, lasted: Array) -> Array:
    """Adds floats one step at a time, so that where the passages part does not change the sum."""
    steps = np.repeat(np.arange(len(lasted)), lasted)
    at_once = 2**16 // len(total) + 1
    for first in range(0, len(steps), at_once):
        terms = vectors[steps[first : first + at_once]]
        terms[0] += total
        total = np.add.accumulate(terms, out=terms)[-1]
    return total


class Voted(Gatherer):
    """Keeps every weight vector of the run, with a vote for each step that it lasted.

    Raises InputError as soon as they are too many to hold.
    """

    def __init__(self, earlier: Committee) -> None:
        self._stacks, self._votes = list(earlier.stacks), list(earlier.votes)

    def take(self, passage: Passage) -> None:
        trail, votes = passage.trail, passage.lasted.tolist()
        if votes and self._stacks and self._stacks[-1][-1].numbers() == trail[0].numbers():
            self._votes[-1] += votes.pop(0)
            trail = trail[1:]
        if not votes:
            return
        self._votes += votes
        if len(self._votes) * trail.counts.shape[1] > limits.VOTED_WEIGHTS:
            raise InputError(
                f"The voted read-out would keep over {limits.VOTED_WEIGHTS:,} weights. "
                "Run fewer epochs, or use another read-out.",
                [Choice("The averaged weights answer much alike", {"readout": "averaged"})],
            )
        compact = trail.counts.copy() if trail.continuous else narrowed(trail.counts)
        self._stacks.append(Scaled(compact, trail.per))

    def committee(self) -> Committee:
        return Committee("voted", tuple(self._stacks), tuple(self._votes))
