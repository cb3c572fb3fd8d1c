"""The ways in which a trained machine can answer: last, best, pocket, averaged, voted, bayesian."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from marki.chance import Stream, generator
from marki.data.classes import amounts
from marki.exact.scaled import Scaled, Signs
from marki.numeric.ties import TieLimits
from marki.results.accuracy import Score
from marki.results.scoring import Scorer, compare
from marki.results.sequences import running_free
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


def rms_error(answers: NDArray[np.float64] | float, records: Records) -> float | None:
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

    def outputs(self, records: Records, *, noisy: bool = False) -> Signs:
        """The answers as signs, records × response units. `noisy` lets the photocells misread.

        With feedback the records are one sequence, through which the machine runs free.
        """
        return self._outputs(self._as_sensed(records, noisy=noisy), noisy=noisy)

    def amounts(self, records: Records, *, noisy: bool = False) -> NDArray[np.float64]:
        """The answers where the targets are amounts: the sum for each record."""
        scorer = Scorer(self.problem, records, self.state.step, noisy=noisy)
        with np.errstate(all="ignore"):
            return scorer.sums(self.weights).floats()[:, 0]

    def _as_sensed(self, records: Records, *, noisy: bool = False) -> Records:
        return running_free(self.problem, records, partial(self._outputs, noisy=noisy))

    def _outputs(self, records: Records, *, noisy: bool = False) -> Signs:
        scorer = Scorer(self.problem, records, self.state.step, noisy=noisy)
        if self.committee.readout == "voted" and self.committee.stacks:
            tie = self.problem.scenario.unit.tie_sign
            even_vote = TieLimits(lower=0, upper=0, band=0, output=tie)
            outputs = compare(self.problem, Scaled(self.tally(scorer)), even_vote)
        else:
            outputs = scorer.outputs(self.weights)
        return -outputs if self._upside_down() else outputs

    def training_score(self) -> Score:
        """The score of `outputs` on the training records, which must have labels.

        A long vote on every record would cost more than all the training, so it takes a sample.
        """
        records = self.problem.records
        votes_each = max(len(self.committee.votes), 1) * self.problem.units
        affordable = max(_MOST_VOTES_SCORED // votes_each, _SMALLEST_SAMPLE)
        is_sequence = self.problem.scenario.unit.feedback  # which a sample would break
        if self.committee.readout == "voted" and affordable < len(records) and not is_sequence:
            rng = generator(self.problem.scenario.training.seed, Stream.SAMPLE)
            sample = rng.choice(len(records), affordable, replace=False)
            records = records.pick(sorted(sample.tolist()))
        return Score.of(self.outputs(records), records.targets)

    def tally(self, scorer: Scorer) -> NDArray[np.int64]:
        """Σ cᵢ·sign(wᵢ·x) for each record and response unit."""
        tally = np.zeros(scorer.targets.shape, np.int64)
        votes, counted = np.array(self.committee.votes, np.int64), 0
        for batch in scorer.batches(self.committee.stacks):
            own_votes = votes[counted : counted + len(batch)]
            tally += np.einsum("rmu,m->ru", scorer.outputs_of_batch(batch), own_votes)
            counted += len(batch)
        return tally

    def probabilities(self, records: Records) -> NDArray[np.float64] | None:
        """Each response unit's chance of high, where the rule gives one."""
        training, threshold = self.problem.scenario.training, self.problem.scenario.unit.threshold
        if not training.rule.squashes or self.committee.readout == "voted":
            return None
        scorer = Scorer(self.problem, self._as_sensed(records), self.state.step)
        a = scorer.sums(self.weights).floats() - float(threshold)
        if self.committee.readout == "bayesian":
            # The probit approximation to the logistic of a Gaussian
            a = a / np.sqrt(1 + math.pi / 8 * self._variances(scorer))
        return _logistic(a)

    def _variances(self, new: Scorer) -> NDArray[np.float64]:
        """xᵀH⁻¹x, where H is the curvature of the loss at the knobs: Laplace's approximation."""
        problem, columns = self.problem, []
        known = Scorer(problem, problem.records, self.state.step)
        o = _logistic(known.sums(self.weights).floats() - float(problem.scenario.unit.threshold))
        for unit, own in enumerate(problem.rig.stretches):
            x, z = known.x.floats()[:, own], new.x.floats()[:, own]
            curvature = (x.T * (o[:, unit] * (1 - o[:, unit]))) @ x
            curvature += float(problem.scenario.training.prior) * np.eye(len(curvature))
            columns.append(np.einsum("ri,ir->r", z, np.linalg.solve(curvature, z.T)))
        return np.column_stack(columns)

    def _upside_down(self) -> bool:
        problem = self.problem
        if problem.scenario.training.rule.taught or not problem.classes.labels:
            return False
        return Scorer(problem, problem.records, self.state.step).upside_down(self.weights)


def _logistic(a: NDArray[np.float64]) -> NDArray[np.float64]:
    from scipy.special import expit  # slow to import, and only smooth rules need it

    return np.asarray(expit(a))
