"""What given weights answer, with nothing learnt. Every class that is named is decided here."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import groupby, pairwise

import numpy as np

from marki.chance import Stream
from marki.exact.numerals import Number
from marki.exact.scaled import Array, Scaled, Signs, exact_float, product, widened
from marki.machine.faults import dead_knobs, mirror, misreadings, worn_wiring
from marki.numeric.inputs import input_vectors
from marki.numeric.ties import (
    TieLimits,
    against_rivals,
    against_threshold,
    nearest_value,
    tie_limits,
)
from marki.scenario.problem import Problem, Records

_ROWS_AT_ONCE = 4096  # keeps the float copies small
_VECTORS_AT_ONCE, _ENTRIES_AT_ONCE = 1024, 2**18
_ANSWERS_AT_ONCE = 2**24
_ENTRIES_KEPT = 2**20  # of x, in floats from one call to the next


def compare(problem: Problem, sums: Scaled, limits: TieLimits | None = None) -> Signs:
    """The answers to sums, both records × response units. `Classes.names` turns them into words.

    Where each class has a unit, the largest sum answers. That holds even for units that learn
    apart, whose lamps may all be lit. `limits` replace the scenario's threshold and band.
    """
    if limits is None:
        per = None if sums.continuous or problem.classes.values else sums.per
        float_inputs = problem.records.inputs.continuous
        limits = tie_limits(problem.scenario.unit, per, float_inputs=float_inputs)
    if problem.classes.values:
        return nearest_value(limits, problem.classes.midpoints, sums.floats())
    if problem.classes.scheme != "each":
        return np.asarray(against_threshold(limits, sums.counts), np.int8)
    counts = sums.counts if sums.continuous else widened(sums.counts, sums.largest + limits.band)
    answers = np.empty(counts.shape, np.int8)
    against_rivals(limits, counts.T, answers.T)
    return answers


def answer(problem: Problem, sums: Sequence[Number]) -> list[int]:
    """`compare` for one record's sums, as `Step.sums` gives them. `Classes.name` names it."""
    if any(isinstance(a, float) for a in sums):
        vector = Scaled(np.array(sums, float))
    else:
        per = math.lcm(*(Fraction(a).denominator for a in sums))
        vector = Scaled(np.array([int(a * per) for a in sums], object), per)
    signs: list[int] = compare(problem, vector[np.newaxis])[0].tolist()
    return signs


class Scorer:
    """Tries any weights on a fixed set of records.

    Pulled wires count, and so do the units that are dead after `steps_done` steps. Photocell noise
    counts only if `noisy` asks for it. `x` spares it working out the records' input vectors.
    """

    def __init__(
        self,
        problem: Problem,
        records: Records,
        steps_done: int = 0,
        *,
        noisy: bool = False,
        x: Scaled | None = None,
    ) -> None:
        levels = records.inputs
        if noisy and problem.scenario.hardware.photocell_noise:
            levels = _misread(problem, levels)
        self.problem, self.targets = problem, records.targets
        self.x = input_vectors(levels, problem.rig, worn_wiring(problem)) if x is None else x
        self.alive = ~dead_knobs(problem, steps_done)  # for each knob
        self._in_floats: dict[type, Array] = {}

    def sums(self, knobs: Scaled) -> Scaled:
        """The sums, records × response units."""
        w = self.weight_matrix(knobs)
        blocks = [self._sums(rows, w) for rows in self._blocks()]
        return Scaled(np.vstack([block.counts for block in blocks]), blocks[0].per)

    def outputs(self, knobs: Scaled) -> Signs:
        """The answers as signs, records × response units."""
        return self.outputs_of_batch(knobs[np.newaxis])[:, 0]

    def batches(self, stacks: Iterable[Scaled]) -> Iterator[Scaled]:
        """Stacks of weight vectors, in their order, joined or cut to be quick to score."""
        entries = max(min(len(self.x), _ROWS_AT_ONCE), self.problem.rig.x_width)
        in_memory = _ANSWERS_AT_ONCE // (max(len(self.x), 1) * self.problem.units)
        size = min(_ENTRIES_AT_ONCE // (entries * self.problem.units), in_memory) + 1
        size = min(size, _VECTORS_AT_ONCE)
        for (per, _), alike in groupby(stacks, lambda w: (w.per, w.continuous)):
            rest = None
            for stack in alike:
                rest = stack.counts if rest is None else np.concatenate([rest, stack.counts])
                while len(rest) >= size:
                    yield Scaled(rest[:size], per)
                    rest = rest[size:]
            if rest is not None and len(rest):
                yield Scaled(rest, per)

    def outputs_of_batch(self, batch: Scaled) -> Signs:
        """The answers of a stack of weight vectors: records × vectors × response units."""
        w = self.weight_matrix(batch)
        sums = (self._sums(rows, w) for rows in self._blocks())
        blocks = [
            compare(self.problem, Scaled(a.counts.reshape(-1, self.problem.units), a.per))
            for a in sums
        ]
        return np.concatenate(blocks).reshape(len(self.x), len(batch), self.problem.units)

    def wrong(self, outputs: Signs) -> Array:
        """For each record, whether any response unit misses its target."""
        return np.asarray(np.any(outputs != self.targets, axis=1))

    def wrong_count(self, knobs: Scaled) -> int:
        """The number of records that these weights get wrong."""
        return int(self.wrong_counts(knobs[np.newaxis])[0])

    def wrong_counts(self, batch: Scaled) -> Array:
        """The number of records that each of a stack of weight vectors gets wrong.

        With no teacher nothing says which class is high, so the better way round counts.
        """
        outputs, targets = self.outputs_of_batch(batch), self.targets[:, np.newaxis]
        wrong: Array = (outputs != targets).any(axis=2).sum(axis=0)
        if not self.problem.scenario.training.rule.taught:
            wrong = np.minimum(wrong, (outputs != -targets).any(axis=2).sum(axis=0))
        return wrong

    def upside_down(self, knobs: Scaled) -> bool:
        """Whether high and low swap: with no teacher, they take the names that suit the records."""
        if self.problem.scenario.training.rule.taught:
            return False
        return bool(self.wrong(self.outputs(knobs)).sum() > self.wrong_count(knobs))

    def weight_matrix(self, knobs: Scaled) -> Scaled:
        """Entries of x × response units, with 0 where a unit has no live knob.

        For a stack of weight vectors, their matrices stand side by side.
        """
        rig = self.problem.rig
        live = (knobs.counts * self.alive).reshape(-1, rig.knobs)
        if rig.shares_x or rig.response_units == 1:  # each unit has a knob on every entry
            return Scaled(live.reshape(-1, rig.x_width).T, knobs.per)
        w = np.zeros((rig.x_width, len(live), rig.response_units), live.dtype)
        for unit, (first, end) in enumerate(pairwise(rig.bounds)):
            w[rig.stretches[unit], :, unit] = live[:, first:end].T
        return Scaled(w.reshape(rig.x_width, -1), knobs.per)

    def _blocks(self) -> list[slice]:
        firsts = range(0, max(len(self.x), 1), _ROWS_AT_ONCE)
        return [slice(first, first + _ROWS_AT_ONCE) for first in firsts]

    def _reach(self, w: Scaled) -> int:
        """No sum of whole counts is larger."""
        return max(w.largest, 1) * max(self.x.largest, 1) * len(w)

    def _sums(self, rows: slice | Array, w: Scaled) -> Scaled:
        x = self.x[rows]
        if w.continuous or x.continuous:
            return Scaled(x.floats() @ w.floats())
        reach, counts = self._reach(w), x.counts
        if (kind := exact_float(reach)) and self.x.counts.size <= _ENTRIES_KEPT:
            counts = self._counts_as(kind)[rows]
        return Scaled(product(counts, w.counts, reach), x.per * w.per)

    def _counts_as(self, kind: type) -> Array:
        if kind not in self._in_floats:
            self._in_floats[kind] = self.x.counts.astype(kind)
        return self._in_floats[kind]


def _misread(problem: Problem, levels: Scaled) -> Scaled:
    """The levels as noisy photocells report them."""
    wrong = misreadings(problem, Stream.TEST_NOISE, 0, levels.counts.shape)
    trained_per = problem.records.inputs.per
    levels = levels.refined(math.lcm(levels.per, trained_per))
    across = np.multiply(mirror(problem), levels.per // trained_per)
    return Scaled(np.where(wrong, across - levels.counts, levels.counts), levels.per)
