"""What given weights answer, with nothing learnt. Every class that is named is decided here."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import chain, groupby, islice, pairwise

import numpy as np

from marki.chance import Stream
from marki.exact.numerals import Number
from marki.exact.scaled import ROOM, Array, Scaled, Signs, product, widened
from marki.machine.faults import dead_knobs, mirror, misreadings, worn_wiring
from marki.numeric.inputs import input_vectors
from marki.numeric.ties import (
    TieLimits,
    against_rivals,
    against_threshold,
    nearest_value,
    tie_limits,
)
from marki.runs.state import TIE
from marki.scenario.problem import Problem, Records, with_feedback

_ROWS_AT_ONCE = 4096  # keeps the float copies small
_VECTORS_AT_ONCE, _SUMS_AT_ONCE = 1024, 2**22


def compare(problem: Problem, sums: Scaled, limits: TieLimits | None = None) -> Signs:
    """The answers to sums, both records × response units. `Classes.names` turns them into words.

    Where each class has a unit, the largest sum answers. That holds even for units that learn
    apart, whose lamps may all be lit. `limits` replace the scenario's threshold and band.
    """
    if limits is None:
        per = None if sums.continuous or problem.classes.values else sums.per
        float_inputs = problem.records.inputs.continuous
        limits = tie_limits(problem.unit, per, float_inputs=float_inputs)
    if problem.classes.values:
        return nearest_value(limits, problem.classes.midpoints, sums.floats())
    if problem.classes.scheme != "each":
        return against_threshold(limits, sums.counts)
    counts = sums.counts if sums.continuous else widened(sums.counts, sums.largest + limits.band)
    return against_rivals(limits, counts)


def answer(problem: Problem, sums: Sequence[Number]) -> list[int]:
    """`compare` for one record's sums, as `Step.sums` gives them. `Classes.name` names it."""
    if any(isinstance(a, float) for a in sums):
        vector = Scaled(np.array(sums, float))
    else:
        per = math.lcm(*(Fraction(a).denominator for a in sums))
        vector = Scaled(np.array([int(a * per) for a in sums], object), per)
    signs: list[int] = compare(problem, vector[np.newaxis])[0].tolist()
    return signs


@dataclass(frozen=True, eq=False)
class Scorer:
    """Tries any weights on a fixed set of records.

    Pulled wires count, and so do the units that are dead after `steps_done` steps. Photocell noise
    counts only if `noisy` asks for it.
    """

    problem: Problem
    records: Records
    steps_done: int = 0
    noisy: bool = False
    known_x: Scaled | None = None  # spares it working out `x`

    @cached_property
    def x(self) -> Scaled:
        """The records' input vectors."""
        problem, levels = self.problem, self.records.inputs
        if self.noisy and problem.hardware.photocell_noise:
            levels = _misread(problem, levels)
        return self.known_x or input_vectors(levels, problem.rig, worn_wiring(problem))

    @cached_property
    def alive(self) -> Array:
        """For each knob, whether it gets any signal."""
        return ~dead_knobs(self.problem, self.steps_done)

    def weight_matrix(self, knobs: Scaled) -> Scaled:
        """Entries of x × response units, with 0 where a unit has no live knob.

        For a stack of weight vectors, their matrices stand side by side.
        """
        rig = self.problem.rig
        live = (knobs.counts * self.alive).reshape(-1, rig.knobs)
        w = np.zeros((len(live), rig.response_units, rig.x_width), live.dtype)
        for unit, (first, end) in enumerate(pairwise(rig.bounds)):
            w[:, unit, rig.stretches[unit]] = live[:, first:end]
        return Scaled(w.reshape(-1, rig.x_width).T, knobs.per)

    def sums(self, knobs: Scaled) -> Scaled:
        """The sums, records × response units."""
        blocks = list(self._sums_in_blocks(knobs))
        return Scaled(np.vstack([block.counts for block in blocks]), blocks[0].per)

    def outputs(self, knobs: Scaled) -> Signs:
        """The answers as signs, records × response units."""
        return np.vstack([compare(self.problem, sums) for sums in self._sums_in_blocks(knobs)])

    def _sums_in_blocks(self, knobs: Scaled) -> Iterator[Scaled]:
        """For a stack of weight vectors, each record has a row for each of them."""
        w, shape = self.weight_matrix(knobs), (-1, self.problem.units)
        for first in range(0, len(self.x) or 1, _ROWS_AT_ONCE):
            x = self.x[first : first + _ROWS_AT_ONCE]
            if w.continuous or x.continuous:
                yield Scaled((x.floats() @ w.floats()).reshape(shape))
            else:
                largest = max(w.largest, 1) * max(self.x.largest, 1) * len(w)
                yield Scaled(product(x.counts, w.counts, largest).reshape(shape), x.per * w.per)

    def wrong(self, outputs: Signs) -> Array:
        """For each record, whether any response unit misses its target."""
        return np.asarray(np.any(outputs != self.records.targets, axis=1))

    def wrong_count(self, knobs: Scaled) -> int:
        """The number of records that these weights get wrong."""
        return int(self.wrong_counts(knobs[np.newaxis])[0])

    def batches(self, stacks: Iterable[Scaled]) -> Iterator[Scaled]:
        """Stacks of weight vectors, in their order, joined or cut to be quick to score."""
        sums_each = max(self.x.counts.shape) * self.problem.units
        size = min(_SUMS_AT_ONCE // sums_each + 1, _VECTORS_AT_ONCE)
        for (per, _), alike in groupby(stacks, lambda w: (w.per, w.continuous)):
            vectors = chain.from_iterable(stack.counts for stack in alike)
            while batch := list(islice(vectors, size)):
                yield Scaled(np.array(batch), per)

    def outputs_of_batch(self, batch: Scaled) -> Signs:
        """The answers of a stack of weight vectors: records × vectors × response units.

        Sums beyond 64 bits, as from inputs of 17 digits, are ten times as slow to work out exactly.
        So they are tried in floats, and only a vector that comes near a tie is worked out again.
        """
        problem, x, shape = self.problem, self.x, (len(self.x), len(batch), self.problem.units)
        are_whole = not (batch.continuous or x.continuous or problem.classes.values)
        if not are_whole or (largest := batch.largest * x.largest * problem.knobs) < ROOM:
            return self.outputs(batch).reshape(shape)
        threshold, band = float(problem.unit.threshold), float(problem.unit.band)
        band += TIE * (largest / (batch.per * x.per) + abs(threshold) + band)  # beyond any rounding
        near_a_tie = TieLimits(threshold - band, threshold + band, band, output=0)
        outputs = compare(problem, self.sums(Scaled(batch.floats())), near_a_tie).reshape(shape)
        for vector in np.flatnonzero((outputs == 0).any(axis=(0, 2))):
            outputs[:, vector] = self.outputs(batch[vector])
        return outputs

    def wrong_counts(self, batch: Scaled) -> Array:
        """The number of records that each of a stack of weight vectors gets wrong.

        With no teacher nothing says which class is high, so the better way round counts.
        """
        outputs, targets = self.outputs_of_batch(batch), self.records.targets[:, np.newaxis]
        ways = (targets,) if self.problem.rule.taught else (targets, -targets)
        return np.asarray(
            np.min([(outputs != way).any(axis=2).sum(axis=0) for way in ways], axis=0)
        )

    def upside_down(self, knobs: Scaled) -> bool:
        """Whether high and low swap: with no teacher, they take the names that suit the records."""
        if self.problem.rule.taught or not self.problem.classes.labels:
            return False
        return bool(self.wrong(self.outputs(knobs)).sum() > self.wrong_count(knobs))

    def running_free(self, answer: Callable[["Scorer"], Signs]) -> "Scorer":
        """A scorer of the same records, whose last sensor is as the machine itself sets it.

        `answer` gives its response to each record on its own. With no feedback, nothing changes.
        """
        records, unit = self.records, self.problem.unit
        if not unit.feedback:
            return self

        def sensing(was_high: list[bool]) -> Scorer:
            inputs = with_feedback(records.inputs[:, :-1], np.array(was_high), unit.low)
            return replace(self, records=replace(records, inputs=inputs), known_x=None)

        # The state is one bit, so each record is answered both ways at once, and the path picked.
        both_ways = (answer(sensing([state] * len(records)))[:, 0] > 0 for state in (False, True))
        states = [False]
        for if_low, if_high in zip(*both_ways, strict=True):
            states.append(if_high if states[-1] else if_low)
        return sensing(states[:-1])


def _misread(problem: Problem, levels: Scaled) -> Scaled:
    """The levels as noisy photocells report them."""
    wrong = misreadings(problem, Stream.TEST_NOISE, 0, levels.counts.shape)
    trained_per = problem.records.inputs.per
    levels = levels.refined(math.lcm(levels.per, trained_per))
    across = np.multiply(mirror(problem), levels.per // trained_per)
    return Scaled(np.where(wrong, across - levels.counts, levels.counts), levels.per)
