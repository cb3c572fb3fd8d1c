"""Whether any weights get every record right, on the scenario's own unit and ideal hardware."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from marki.analysis.inequalities import Inequalities, Multipliers, Search, TooHardError
from marki.exact.scaled import Array, Scaled, Signs, widened
from marki.numeric.inputs import input_vectors
from marki.scenario.problem import Problem
from marki.scenario.settings import Unit


class Requirement(NamedTuple):
    """What it takes to get a record right: side·sum > least, or ≥ if it is not strict.

    Where units compete, it is the unit's sum − the rival's sum > least.
    """

    record: int  # this, the unit and the rival count from 1
    unit: int
    rival: int | None
    side: int
    least: Fraction
    strict: bool


class SeparabilityProof(NamedTuple):
    """Separating weights, or else requirements that contradict each other, or neither."""

    weights: list[list[Fraction]] | None = None
    contradiction: dict[Requirement, int] | None = None  # with the multiplier of each

    @property
    def separable(self) -> bool | None:
        """What was proved, or None if nothing was."""
        if self.weights:
            return True
        return False if self.contradiction else None


@dataclass(frozen=True, eq=False)
class UnitGroup:
    """Response units that learn together: all of them if they compete, or else one alone."""

    units: range  # their places among the machine's response units, from 0
    x: Scaled  # records × the inputs that each of them weighs
    targets: Signs  # records × these units
    settings: Unit
    competing: bool

    @cached_property
    def proof(self) -> SeparabilityProof:
        """Whether any weights suit these units. It is empty if finding out would take too long."""
        try:
            return self._prove()
        except TooHardError:
            return SeparabilityProof()

    @cached_property
    def radius_squared(self) -> Fraction:
        """R², the squared length of the longest x.

        Between rivals a correction moves two units, so x counts twice.
        """
        x = widened(self.x.counts, self.x.largest**2 * self.x.counts.shape[1])
        longest = int(np.einsum("ri,ri->r", x, x).max())
        return Fraction(longest * (2 if self.competing else 1), self.x.per**2)

    @cached_property
    def margin_squared(self) -> Fraction | None:
        """γ², the squared width of the widest margin, or None if none was proved.

        It is 0 where only a tie or the threshold parts the records.
        """
        try:
            if not self.proof.separable:
                return None
            if isinstance(self._decided_at_zero, dict):
                return Fraction(0)
            return 1 / (Search(self._system).shortest() * self.x.per**2)
        except TooHardError:
            return None

    @property
    def bound(self) -> Fraction | None:
        """The mistake bound (R/γ)², or None without a margin above 0."""
        return self.radius_squared / self.margin_squared if self.margin_squared else None

    @cached_property
    def _system(self) -> Inequalities:
        """Every sum strictly on its own side of 0, or above all its rivals."""
        targets = self.targets
        records, signs = np.arange(len(targets)), targets
        if self.competing:
            records, rivals = np.nonzero(targets < 0)
            signs = np.maximum(targets[records], 0)
            signs[np.arange(len(signs)), rivals] = -1
        return Inequalities(self.x.counts, records, signs, np.ones(len(records), np.int64))

    @cached_property
    def _decided_at_zero(self) -> Array | Multipliers:
        """A solution of `_system`, or multipliers that show it has none."""
        return Search(self._system).decide()

    def _prove(self) -> SeparabilityProof:
        found = self._decided_at_zero
        if not isinstance(found, dict):
            # Scaled up, these weights clear any threshold and band.
            unit, least = self.settings, int(self._system.times(found).min())
            clearance = unit.band + (0 if self.competing else abs(unit.threshold))
            return self._proof_by_weights(found * (clearance * self.x.per // least + 1), 1)
        requirements = {self._requirement(i): times for i, times in found.items()}
        total = sum(requirement.least * times for requirement, times in requirements.items())
        if total > 0 or (total == 0 and any(requirement.strict for requirement in requirements)):
            return SeparabilityProof(contradiction=requirements)
        return self._prove_by_threshold()

    def _prove_by_threshold(self) -> SeparabilityProof:
        """Here the threshold or the tie rule may help. The weights are w/s, for a new s > 0."""
        records = len(self.x)
        requirements = [self._requirement(i) for i in range(records)]
        per = math.lcm(*{requirement.least.denominator for requirement in requirements})
        rows = np.zeros((records + 1, self.x.counts.shape[1] + 1), object)
        rows[:-1, :-1] = self.x.counts.astype(object) * self._system.signs * per
        rows[:, -1] = [
            *(int(-requirement.least * per * self.x.per) for requirement in requirements),
            1,
        ]
        strict = np.array([*(requirement.strict for requirement in requirements), True], np.int64)
        every = np.arange(len(rows))
        system = Inequalities(rows, every, np.ones((len(rows), 1), np.int8), strict)
        found = Search(system).decide(keep_round=-1)
        if isinstance(found, dict):
            return SeparabilityProof(
                contradiction={requirements[i]: n for i, n in found.items() if i < records}
            )
        return self._proof_by_weights(found[:-1], found[-1])

    def _proof_by_weights(self, counts: Array, per: int) -> SeparabilityProof:
        rows = counts.reshape(len(self.units), -1)
        return SeparabilityProof([[Fraction(count, per) for count in row] for row in rows])

    def _requirement(self, number: int) -> Requirement:
        unit, signs = self.settings, self._system.signs[number]
        record = int(self._system.records[number]) + 1
        if self.competing:
            right, rival = int(signs.argmax()) + 1, int(signs.argmin()) + 1
            return Requirement(
                record, unit=right, rival=rival, side=1, least=unit.band, strict=True
            )
        side = int(signs[0])
        strict = unit.tie_sign != side
        least = side * unit.threshold + (unit.band if strict else -unit.band)
        return Requirement(
            record, unit=self.units[0] + 1, rival=None, side=side, least=least, strict=strict
        )


def unit_groups(problem: Problem) -> Iterator[UnitGroup]:
    """The problem's response units, in the groups that can be judged apart."""
    rig, targets, settings = problem.rig, problem.records.targets, problem.unit
    x = input_vectors(problem.records.inputs, rig)
    if problem.competing:
        yield UnitGroup(range(problem.units), x, targets, settings, competing=True)
        return
    for unit, stretch in enumerate(rig.stretches):
        alone = range(unit, unit + 1)
        yield UnitGroup(alone, x[:, stretch], targets[:, alone], settings, competing=False)


def all_separable(groups: Iterable[UnitGroup]) -> bool | None:
    """True if every group is proved separable, False if one is proved not to be, or else None."""
    answers = {group.proof.separable for group in groups}
    if False in answers:
        return False
    return None if None in answers else True
