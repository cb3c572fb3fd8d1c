"""A run to its end on either engine, and what it came to."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from marki.exact.numerals import Number
from marki.exact.scaled import Scaled, Signs
from marki.numeric.engine import Numeric
from marki.results.accuracy import Score, ScoresOnTest, baseline, scores_on_test
from marki.results.engines import chosen, chunks, quickest, started
from marki.results.keepers import KEEPERS, Keeper
from marki.results.progress import EpochFigures, Progress
from marki.results.readout import Classifier, readout_name, rms_error
from marki.results.scoring import Scorer
from marki.results.steps import Steps
from marki.runs.chunk import Chunk
from marki.runs.committee import Committee
from marki.runs.setup import Setup
from marki.runs.state import State
from marki.runs.step import by_unit
from marki.scenario.problem import Records

_DIGITS = 8  # of an amount that answers


class Run:
    """A set-up run to its end on the "machine" or the "numeric" engine, or as "auto" chooses.

    `engine` names the one used. It runs when a result is first asked for, and meanwhile `log`
    shows its progress. Raises InputError for any other engine, or for worn hardware on the numeric.
    The figures by epoch come from a replay, unless `follow` has them counted along the way.
    `scorer` tries any weights on the training records, with the hardware as it is at the end.
    """

    def __init__(self, setup: Setup, engine: str = "auto", *, follow: bool = False) -> None:
        self.setup, self.problem, self.engine = setup, setup.problem, chosen(engine, setup)
        self._engine = started(self.engine, self.problem, setup.state)
        self.log = self._engine.log
        x = self._engine.inputs if isinstance(self._engine, Numeric) else None
        # No verdict comes before any damage, so the hardware ends as it would at the last step.
        self.scorer = Scorer(self.problem, self.problem.records, setup.state.last_step, known_x=x)
        likely = readout_name(self.problem.training, "stopped")
        self._keeper = KEEPERS.get(likely, Keeper)(likely, setup, self.scorer)
        self._followed = Progress(self.problem, setup.state) if follow else None

    @cached_property
    def state(self) -> State:
        """The state at the end."""
        for chunk in chunks(self._engine, trail=self._keeper.needs_trail):
            self._keeper.take(chunk)
            if self._followed:
                self._followed.take(chunk)
        return self._engine.finish()

    def replay(self) -> Iterator[Chunk]:
        """The run once more, on the quicker engine."""
        return chunks(started(quickest(self.problem), self.problem, self.setup.state))

    def epoch_ends(self) -> Iterator[Scaled]:
        """The weights after each epoch, from a replay."""
        for ends, *_ in self.replay():
            yield from (ends[epoch] for epoch in range(len(ends)))

    @cached_property
    def _progress(self) -> Progress:
        if self._followed:
            _ = self.state
            return self._followed
        progress = Progress(self.problem, self.setup.state)
        for chunk in self.replay():
            progress.take(chunk)
        return progress

    @cached_property
    def by_epoch(self) -> list[EpochFigures]:
        """Each epoch's corrections, and the knobs' scores at its end. A long run lists a sample."""
        return self._progress.by_epoch(self.state)

    @property
    def corrections_by_record(self) -> list[int]:
        """How many of this run's corrections each training record made: the dual form's counts."""
        return list(self._progress.corrections_by_record.tolist())

    @property
    def first_clean_epoch(self) -> int | None:
        """The first epoch that called for no correction, if any did."""
        return self.state.first_clean

    @property
    def verdict(self) -> str:
        """settled, stuck, cycling or stopped."""
        return self.state.verdict

    @property
    def epochs(self) -> int:
        """Epochs begun."""
        return self.state.epochs

    @property
    def corrections(self) -> int:
        """Steps in which a knob moved."""
        return self.state.corrections

    @property
    def period(self) -> int | None:
        """The length of the cycle, in epochs."""
        return self.state.period

    @property
    def weights(self) -> list[list[Number]]:
        """One list for each response unit: fractions, or floats under a smooth rule."""
        return by_unit(self.problem, self.state.knobs)

    @property
    def classes(self) -> list[list[str]]:
        """The labels of each target column, low first."""
        return [[label.text for label in column] for column in self.problem.classes.labels]

    @property
    def reading(self) -> dict[str, int | list[int]] | None:
        """What was read from the training table, by column and line. None for other sources."""
        if (reading := self.problem.records.rows.reading) is None:
            return None
        return {
            "records": len(self.problem.records),
            "target": reading.targets,
            "inputs": reading.inputs,
            "left_out": reading.left_out,
            "skipped_lines": reading.skipped_lines,
        }

    @cached_property
    def steps(self) -> Steps:
        """Every step, as a sequence."""
        return Steps(self.setup, self.engine, self.state.step - self.setup.state.step)

    @property
    def machine_time(self) -> float:
        """The seconds that the machine takes over the run, whichever engine worked it out."""
        return self.state.clock / 1e6

    @cached_property
    def wrong_now(self) -> int | None:
        """Records that the final weights get wrong. None where they have no labels."""
        return self.scorer.wrong_count(self.state.knobs) if self.problem.classes.labels else None

    @property
    def readout(self) -> str:
        """The name of the read-out that answers new records."""
        return readout_name(self.problem.training, self.verdict)

    @cached_property
    def classifier(self) -> Classifier:
        """The trained machine, with the committee that was gathered while it ran."""
        kept = Committee() if self.readout == "last" else self._keeper.committee(self.state)
        return Classifier(self.problem, self.state, kept)

    @cached_property
    def readout_score(self) -> Score | None:
        """How the read-out does on the training records. None where they have no labels."""
        if not self.problem.classes.labels:
            return None
        if self.readout == "last" and not self.problem.unit.feedback:  # counted already
            return Score(self.wrong_now or 0, len(self.problem.records))
        return self.classifier.training_score()

    @property
    def accuracy(self) -> float | None:
        """The share of the training records that `predict` gets right. None with no labels."""
        return self.readout_score.accuracy if self.readout_score else None

    @cached_property
    def test_scores(self) -> ScoresOnTest | None:
        """How the read-out does on the `[test]` records. None with no test."""
        if self.problem.test is None:
            return None
        return scores_on_test(self.problem, self._test_outputs)

    @property
    def test_accuracy(self) -> float | None:
        """The share of the `[test]` records that the read-out gets right. None with no test."""
        if (test := self.problem.test) is None:
            return None
        return Score.of(self._test_outputs, test.targets).accuracy

    @property
    def test_repeats(self) -> int | None:
        """How many `[test]` records have a training record's inputs. None with no test."""
        return self.test_scores.repeats if self.test_scores else None

    @property
    def unseen_accuracy(self) -> float | None:
        """As `test_accuracy`, without the `test_repeats`. None if that leaves no record."""
        scores = self.test_scores
        return scores.unseen.accuracy if scores and scores.unseen.records else None

    @property
    def baseline_accuracy(self) -> float | None:
        """What always giving the commonest training class scores: on any test, else in training."""
        problem = self.problem
        if not problem.classes.labels:
            return None
        return baseline(problem, (problem.test or problem.records).targets).accuracy

    @property
    def rms_error(self) -> float | None:
        """The read-out's root mean square error on the training records. None but for amounts."""
        if not self.problem.classes.are_amounts:
            return None
        return rms_error(self.classifier.amounts(self.problem.records), self.problem.records)

    @property
    def test_rms_error(self) -> float | None:
        """As `rms_error`, on the `[test]` records. None with no test."""
        if (test := self.problem.test) is None or not self.problem.classes.are_amounts:
            return None
        return rms_error(self.classifier.amounts(test, noisy=True), test)

    @property
    def confusion(self) -> dict[str, dict[str, int]] | None:
        """For each class of the test records, how often each answer was given."""
        if (test := self.problem.test) is None:
            return None
        classes = self.problem.classes
        pairs = Counter(
            zip(classes.names(test.targets), classes.names(self._test_outputs), strict=True)
        )
        table: dict[str, dict[str, int]] = {}
        for (true, answer), times in sorted(pairs.items()):
            table.setdefault(true, {})[answer] = times
        return table

    @property
    def predictions(self) -> dict[int, str]:
        """The answer for each unlabelled row, by its place among the table's rows."""
        if (unlabelled := self.problem.unlabelled) is None:
            return {}
        return dict(zip(self.problem.unlabelled_rows, self.answers(unlabelled), strict=True))

    def answers(self, records: Records) -> list[str]:
        """The name of the class that the read-out gives each record, or its amount as text."""
        if self.problem.classes.are_amounts:
            return [
                np.format_float_positional(amount, _DIGITS, fractional=False, trim="-")
                for amount in self.classifier.amounts(records)
            ]
        return self.problem.classes.names(self.classifier.outputs(records))

    @cached_property
    def _test_outputs(self) -> Signs:
        assert self.problem.test is not None
        return self.classifier.outputs(self.problem.test, noisy=True)
