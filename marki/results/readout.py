"""The ways in which a trained machine can answer: last, best, pocket, averaged, voted, bayesian."""

import math
from dataclasses import dataclass

import numpy as np

from marki.chance import Stream, generator
from marki.data.classes import amounts
from marki.exact.scaled import Array, Floats, Scaled, Signs
from marki.numeric.ties import TieLimits
from marki.results.accuracy import Score
from marki.results.scoring import Scorer, compare
from marki.rules import When
from marki.runs.committee import Committee
from marki.runs.state import State
from marki.scenario.problem import Problem, Records
from marki.scenario.settings import Training

_MOST_VOTES_SCORED = 10**8  # members × records × units: about a second's work
_SMALLEST_SAMPLE = 100


def readout_name(training: Training, verdict: str) -> str:
    """The read-out that is named, or else `best` for a run that might have settled and has not."""
    unsettled = training.rule.when != When.ALWAYS and verdict != "settled"
    return training.readout or ("best" if unsettled else "last")


def rms_error(answers: Floats | float, records: Records) -> float | None:
    """The root mean square error of answers to records of amounts. None if beyond all floats."""
    with np.errstate(all="ignore"):
        errors = answers - amounts(records.rows.labels[0])
    error = math.hypot(*errors.tolist()) / math.sqrt(len(records))
    # The last digits of a long sum differ from one system to the next.
    return float(f"{error:.12g}") if math.isfinite(error) else None


@dataclass(frozen=True, eq=False)
class Classifier:
    """A trained machine, which answers records by its read-out and learns no more."""

    problem: Problem
    state: State
    committee: Committee

    @property
    def weights(self) -> Scaled:
        """Those that answer, for every read-out but `voted`."""
        return self.committee.stacks[-1][-1] if self.committee.stacks else self.state.knobs

    def scorer(self, records: Records, *, noisy: bool = False) -> Scorer:
        """Tries weights on these records. `noisy` lets the photocells misread."""
        return Scorer(self.problem, records, self.state.step, noisy)

    def outputs(self, records: Records, *, noisy: bool = False) -> Signs:
        """The answers as signs, records × response units."""
        return self.answers(self.scorer(records, noisy=noisy))

    def answers(self, scorer: Scorer) -> Signs:
        """`outputs` for a scorer's records. With feedback, the machine runs free through them."""
        outputs = self._one_by_one(scorer.running_free(self._one_by_one))
        return -outputs if self.scorer(self.problem.records).upside_down(self.weights) else outputs

    def amounts(self, records: Records, *, noisy: bool = False) -> Floats:
        """The answers where the targets are amounts: the sum for each record."""
        with np.errstate(all="ignore"):
            return self.scorer(records, noisy=noisy).sums(self.weights).floats()[:, 0]

    def _one_by_one(self, scorer: Scorer) -> Signs:
        if self.committee.readout == "voted" and self.committee.stacks:
            even_vote = TieLimits(lower=0, upper=0, band=0, output=self.problem.unit.tie_sign)
            return compare(self.problem, Scaled(self.tally(scorer)), even_vote)
        return scorer.outputs(self.weights)

    def training_score(self) -> Score:
        """The score of `outputs` on the training records, which must have labels.

        A long vote on every record would cost more than all the training, so it takes a sample.
        """
        records = self.problem.records
        votes_each = max(len(self.committee.votes), 1) * self.problem.units
        affordable = max(_MOST_VOTES_SCORED // votes_each, _SMALLEST_SAMPLE)
        is_sequence = self.problem.unit.feedback  # which a sample would break
        if self.committee.readout == "voted" and affordable < len(records) and not is_sequence:
            rng = generator(self.problem.training.seed, Stream.SAMPLE)
            sample = rng.choice(len(records), affordable, replace=False)
            records = records.pick(sorted(sample.tolist()))
        return Score.of(self.outputs(records), records.targets)

    def tally(self, scorer: Scorer) -> Array:
        """Σ cᵢ·sign(wᵢ·x) for each record and response unit."""
        tally = np.zeros(scorer.records.targets.shape, np.int64)
        votes, counted = np.array(self.committee.votes, np.int64), 0
        for batch in scorer.batches(self.committee.stacks):
            own_votes = votes[counted : counted + len(batch)]
            tally += np.einsum("rmu,m->ru", scorer.outputs_of_batch(batch), own_votes)
            counted += len(batch)
        return tally

    def probabilities(self, records: Records) -> Floats | None:
        """Each response unit's chance of high, where the rule gives one."""
        if not self.problem.rule.squashes or self.committee.readout == "voted":
            return None
        scorer = self.scorer(records).running_free(self._one_by_one)
        a = self._excess(scorer)
        if self.committee.readout == "bayesian":
            # The probit approximation to the logistic of a Gaussian
            a = a / np.sqrt(1 + math.pi / 8 * self._variances(scorer))
        return _logistic(a)

    def _excess(self, scorer: Scorer) -> Floats:
        """How far each sum is above the threshold."""
        return scorer.sums(self.weights).floats() - float(self.problem.unit.threshold)

    def _variances(self, new: Scorer) -> Floats:
        """xᵀH⁻¹x, where H is the curvature of the loss at the knobs: Laplace's approximation."""
        known, columns = self.scorer(self.problem.records), []
        o = _logistic(self._excess(known))
        for unit, own in enumerate(self.problem.rig.stretches):
            x, z = known.x.floats()[:, own], new.x.floats()[:, own]
            curvature = (x.T * (o[:, unit] * (1 - o[:, unit]))) @ x
            curvature += float(self.problem.training.prior) * np.eye(len(curvature))
            columns.append(np.einsum("ri,ir->r", z, np.linalg.solve(curvature, z.T)))
        return np.column_stack(columns)


def _logistic(a: Floats) -> Floats:
    from scipy.special import expit  # slow to import, and only smooth rules need it

    return np.asarray(expit(a))
