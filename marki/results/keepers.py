"""What each read-out keeps of the weights that a run passes through."""

import math

import numpy as np

from marki import limits
from marki.errors import Choice, InputError
from marki.exact.scaled import Array, Scaled, narrowed, product
from marki.results.scoring import Scorer
from marki.runs.chunk import Chunk
from marki.runs.committee import Committee
from marki.runs.setup import Setup
from marki.runs.state import State

_MOST_UNSCORED = 4_000_000  # weights


class Keeper:
    """Takes a run's chunks in order, from either engine, and gives a read-out's committee.

    This one keeps nothing, as `last` and `bayesian` need. Each goes on from what a saved machine
    kept for the same read-out. `scorer` is that of the training records.
    """

    needs_trail = False

    def __init__(self, readout: str, setup: Setup, scorer: Scorer) -> None:
        self._readout, self._setup, self._scorer = readout, setup, scorer
        earlier = setup.earlier if setup.earlier.readout == readout else Committee()
        self._stacks, self._votes = list(earlier.stacks), list(earlier.votes)
        self._begin()

    def take(self, chunk: Chunk) -> None:
        """Note the next chunk."""

    def committee(self, end: State) -> Committee:
        """The committee of a run that has reached its `end`."""
        return Committee(self._readout, tuple(self._stacks), tuple(self._votes))

    def _begin(self) -> None:
        """Get ready for the first chunk."""


class Pocket(Keeper):
    """Keeps the first weights with the fewest records wrong, of all that the knobs have had.

    Scoring is put off as long as memory allows, since a run that settles may need none.
    """

    needs_trail = True
    _unscored = 0

    def _begin(self) -> None:
        self._stacks.append(self._setup.state.knobs[np.newaxis])

    def take(self, chunk: Chunk) -> None:
        candidates = chunk.trail if self.needs_trail else chunk.epoch_ends
        self._stacks.append(candidates)
        self._unscored += candidates.counts.size
        if self._unscored > _MOST_UNSCORED:
            self._stacks, self._unscored = self._best_of(self._stacks), 0

    def committee(self, end: State) -> Committee:
        return Committee(self._readout, tuple(self._best_of(self._stacks)), (1,))

    def _best_of(self, stacks: list[Scaled]) -> list[Scaled]:
        best, fewest = [], math.inf
        for batch in self._scorer.batches(stacks):
            wrong = self._scorer.wrong_counts(batch)
            if wrong.min() < fewest:
                best, fewest = [batch[[wrong.argmin()]]], wrong.min()
        return best


class Best(Pocket):
    """As `Pocket`, but of the weights at each epoch's end.

    If the run ends within an epoch on better knobs, those join as a second member, which answers.
    A run that goes on from there drops it, and so ends as if it had never stopped.
    """

    needs_trail = False

    def _begin(self) -> None:
        del self._stacks[1:]

    def committee(self, end: State) -> Committee:
        if end.step == self._setup.state.step and self._setup.earlier.readout == "best":
            return self._setup.earlier
        best, wrong = self._best_of(self._stacks), self._scorer.wrong_count
        if end.place and best and wrong(end.knobs) < wrong(best[0][0]):
            best.append(end.knobs[np.newaxis])
        return Committee("best", tuple(best), (1,) * len(best))


class Averaged(Keeper):
    """Works out the mean of the weights after each step, exactly unless they are floats."""

    needs_trail = True

    def _begin(self) -> None:
        self._steps = sum(self._votes)
        mean = (
            self._stacks[0][0] if self._stacks else Scaled(np.zeros(self._setup.problem.knobs, int))
        )
        self._total = Scaled(
            mean.counts.astype(float if mean.continuous else object) * self._steps, mean.per
        )

    def take(self, chunk: Chunk) -> None:
        total, trail, lasted = self._total, chunk.trail, chunk.lasted
        self._steps += int(lasted.sum())
        if trail.continuous or total.continuous:
            self._total = Scaled(_added_in_turn(total.floats(), trail.floats(), lasted))
            return
        per = math.lcm(total.per, trail.per)
        more = product(lasted[np.newaxis], trail.counts)[0].astype(object)
        self._total = Scaled(total.counts * (per // total.per) + more * (per // trail.per), per)

    def committee(self, end: State) -> Committee:
        total, steps = self._total[np.newaxis], self._steps
        if not steps:
            return Committee("averaged")
        mean = (
            Scaled(total.counts / steps)
            if total.continuous
            else Scaled(total.counts, total.per * steps)
        )
        return Committee("averaged", (mean,), (steps,))


def _added_in_turn(total: Array, vectors: Array, lasted: Array) -> Array:
    """Adds floats one step at a time, so that where the chunks part does not change the sum."""
    steps = np.repeat(np.arange(len(lasted)), lasted)
    at_once = 2**16 // len(total) + 1
    for first in range(0, len(steps), at_once):
        terms = vectors[steps[first : first + at_once]]
        terms[0] += total
        total = np.add.accumulate(terms, out=terms)[-1]
    return total


class Voted(Keeper):
    """Keeps every weight vector of the run, with a vote for each step that it lasted.

    Raises InputError as soon as they are too many to hold.
    """

    needs_trail = True

    def take(self, chunk: Chunk) -> None:
        trail, votes = chunk.trail, chunk.lasted.tolist()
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


KEEPERS = {"best": Best, "pocket": Pocket, "averaged": Averaged, "voted": Voted}
