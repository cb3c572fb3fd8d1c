"""A run as a document to read: the conventions, the worked table and the verdict."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain, pairwise
from typing import Any

import numpy as np

from marki.data.classes import amounts, could_be_amounts
from marki.data.labels import Label
from marki.errors import cut_short, quote
from marki.exact.numerals import count, short
from marki.exact.scaled import Scaled
from marki.report import preparation, verdicts, wording
from marki.report.confusion import confusion_table
from marki.report.document import Block, Grid, Heading, Lines
from marki.report.options import with_options
from marki.report.worked import WIDEST, WorkedTable
from marki.results.accuracy import Score, baseline
from marki.results.progress import loss
from marki.results.readout import rms_error
from marki.results.run import Run
from marki.runs.step import by_unit
from marki.scenario.problem import Problem, Records

_SHOWN_AT_EACH_END = 20
_MOST_PRINTED_KNOBS = 100
_LONGEST_ANSWER = 40  # characters, within a sentence
_READOUTS = {
    "last": "the knobs as they stand",
    "best": "the weights of the epoch with the fewest records wrong",
    "pocket": "the weights with the fewest records wrong after any correction",
    "averaged": "the mean of the weights over all steps",
    "voted": "a vote among all the weights that the run passed through",
    "bayesian": "the predictive probability around the fitted weights",
}


def document(
    run: Run, *, steps: bool, elide: bool = False, vectors: bool = False
) -> Iterator[Block]:
    """The whole report, with the worked table if `steps` asks for it.

    `elide` drops the middle of a long table. `vectors` prints x and w however long they are.
    """
    problem = run.problem
    yield Heading(problem.scenario.title)
    if read := [*map(with_options, problem.what_was_read()), *preparation.account(problem)]:
        yield Lines(read)
    yield Lines([*wording.conventions(problem), *labels(run), *_start(run)])
    if steps and run.steps:
        table = WorkedTable(problem, brief=problem.knobs > WIDEST and not vectors)
        rows = map(table.row, run.steps)
        if elide and (hidden := len(run.steps) - 2 * _SHOWN_AT_EACH_END) > _SHOWN_AT_EACH_END:
            ends = run.steps[:_SHOWN_AT_EACH_END], run.steps[-_SHOWN_AT_EACH_END:]
            head, tail = (map(table.row, end) for end in ends)
            yield Grid(table.header, chain(head, [table.gap(hidden)], tail))
        else:
            yield Grid(table.header, rows)
    yield Lines([*verdicts.verdict(problem, run.state), *_outcome(run), *_squared_error(run)])
    yield from new_records(run)


def shows_steps(run: Run) -> bool:
    """Whether the worked table is printed unasked. A data set's is too long to read."""
    scenario = run.problem.scenario
    return not scenario.prepared or scenario.training.steps is not None


def labels(run: Run) -> list[str]:
    """How the labels map, and a word about any class so rare that it may be a slip."""
    problem = run.problem
    lines = [problem.classes.mapping(problem.unit.low)]
    if problem.classes.scheme in ("each", "code"):
        sizes = Counter(problem.classes.names(problem.records.targets))
        lone = [name for name, size in sizes.items() if size == 1]
        if _look_like_amounts(problem.classes.labels[0]):
            lines.append(
                f"Each of these {len(sizes):,} numbers is a class. "
                "To fit them as amounts, give --rule delta --prepare."
            )
        elif 0 < len(lone) < len(sizes) / 2:
            lines.append(f"Only one record has the label {quote(lone[0])}. Check its spelling.")
    return [line for line in lines if line]


def _look_like_amounts(classes: Sequence[Label]) -> bool:
    """Evenly spaced numbers are more likely to be the codes of classes."""
    numbers = sorted(label.value for label in classes if isinstance(label.value, Fraction))
    is_uneven = len({after - before for before, after in pairwise(numbers)}) > 1
    return is_uneven and could_be_amounts([classes])


def readout_line(run: Run) -> str:
    """A sentence on what answers new records."""
    return f"Read-out {run.readout}: new records are answered by {_READOUTS[run.readout]}."


def _readout_matters(run: Run) -> bool:
    """One that nobody asked for is passed over, if it answers nothing and scores no better."""
    problem, score = run.problem, run.readout_score
    if run.readout == "last":
        return False
    asked_for = problem.training.readout is not None
    answers = problem.test is not None or problem.unlabelled is not None
    return asked_for or answers or (score is not None and score.wrong != run.wrong_now)


def new_records(run: Run) -> Iterator[Block]:
    """Any read-out that matters, with its score, and the answers on test and unlabelled records."""
    problem = run.problem
    if problem.classes.are_amounts:
        yield Lines(list(_errors_of_amounts(run)))
    else:
        yield from _scores_of_classes(run)
    if problem.test is None and problem.scenario.prepared and problem.classes.labels:
        yield Lines(["A training score flatters. For one on held-out records, give --split 0.2."])
    if problem.unlabelled is not None:
        how_many = count(len(problem.unlabelled), "row")
        yield Lines([f"{how_many} had no label and took no part in training. The machine answers:"])
        yield answer_grid(answer_columns(run, problem.unlabelled, problem.unlabelled_rows))


def _errors_of_amounts(run: Run) -> Iterator[str]:
    """The read-out's errors, each beside that of a machine which has learnt only the mean."""
    problem = run.problem
    mean = float(amounts(problem.records.rows.labels[0]).mean())

    def figures(error: float | None, records: Records) -> str:
        ours, plain = ("∞" if e is None else short(e) for e in (error, rms_error(mean, records)))
        return f"root mean square error {ours}, against {plain} for always answering {short(mean)}"

    if run.readout != "last":
        yield readout_line(run)
    yield (
        f"Training, on {count(len(problem.records), 'record')}: "
        f"{figures(run.rms_error, problem.records)}, their mean."
    )
    if problem.test is not None:
        records = _test_records(problem)
        yield f"Test, on {records}: {figures(run.test_rms_error, problem.test)}."
        yield from repeats(problem)


def _scores_of_classes(run: Run) -> Iterator[Block]:
    lines = [readout_line(run)] if _readout_matters(run) else []
    if lines := [*lines, *_training_score(run)]:
        yield Lines(lines)
    if confusion := run.confusion:
        yield Lines(list(_test_scores(run)))
        yield from confusion_table(confusion)


def _training_score(run: Run) -> Iterator[str]:
    """The read-out's score, unless the knobs' stands for it, and the baseline if there is no test.

    An exercise that is all right needs no baseline.
    """
    problem, score = run.problem, run.readout_score
    if score is None:
        return
    if _readout_matters(run) or score.wrong != run.wrong_now:
        who = "Running free, the machine" if problem.unit.feedback else "That"
        which = "the" if score.records == len(problem.records) else "a sample of"
        yield (
            f"{who} gets {score.wrong:,} of {which} {count(score.records, 'training record')} "
            f"wrong ({wording.percent(score.accuracy)} right)."
        )
    if problem.test is None and (score.wrong or problem.scenario.prepared):
        yield _beside_baseline(problem, score, baseline(problem, problem.records.targets))


def _test_scores(run: Run) -> Iterator[str]:
    problem, scores = run.problem, run.test_scores
    assert scores is not None
    yield (
        f"Test: {wording.percent(scores.score.accuracy)} of {_test_records(problem)} right. "
        + _beside_baseline(problem, scores.score, scores.baseline)
    )
    yield from repeats(problem)
    if scores.repeats and (unseen := scores.unseen).records:
        yield (
            f"Without those: {wording.percent(unseen.accuracy)} of "
            f"{count(unseen.records, 'unseen record')} right. "
            + _beside_baseline(problem, unseen, scores.unseen_baseline)
        )


def _beside_baseline(problem: Problem, score: Score, baseline: Score) -> str:
    answer = cut_short(problem.classes.name(problem.commonest.tolist()), _LONGEST_ANSWER)
    share = wording.percent(baseline.accuracy)
    if score.accuracy > baseline.accuracy:
        return f"Always answering {answer} gets {share}."
    return f"That is no better than always answering {answer}, which gets {share}."


def _test_records(problem: Problem) -> str:
    """Their number. They are called unseen only if every one is."""
    return count(len(problem.unseen), "unseen record" if problem.unseen.all() else "record")


def repeats(problem: Problem) -> Iterator[str]:
    """A sentence on the test records that have a training record's inputs, if there are any."""
    records, repeated = len(problem.unseen), int((~problem.unseen).sum())
    if repeated == records:
        yield "Each of them repeats the inputs of a training record."
    elif repeated:
        verb = "repeats" if repeated == 1 else "repeat"
        yield f"{repeated:,} of the {records:,} {verb} the inputs of a training record."


def answer_columns(run: Run, records: Records, places: Sequence[int | str]) -> dict[str, list[Any]]:
    """Each record's row or file and its answer, with the probabilities where the rule has them."""
    columns: dict[str, list[Any]] = {
        "file" if records.rows.names else "row": list(places),
        "answer": run.answers(records),
    }
    if (chances := run.classifier.probabilities(records)) is not None:
        names = run.problem.classes.unit_names()
        columns |= {f"P({name})": p for name, p in zip(names, chances.T.tolist(), strict=True)}
    return columns


def answer_grid(columns: dict[str, list[Any]]) -> Grid:
    """The columns of `answer_columns` as a table."""
    rows = zip(*columns.values(), strict=True)
    return Grid(
        list(columns),
        ([f"{c:.3f}" if isinstance(c, float) else str(c) for c in row] for row in rows),
    )


def _start(run: Run) -> list[str]:
    state, problem = run.setup.state, run.problem
    if problem.knobs > WIDEST:
        return [f"Continuing after step {state.step:,}."] if state.step else []
    weights = " ".join(map(wording.vector, by_unit(problem, state.knobs)))
    when = f"Continuing after step {state.step:,}" if state.step else "Start"
    return [f"{when}: w = {weights}."]


def _outcome(run: Run) -> Iterator[str]:
    """The weights, their boundary and the counts. A data set's read-out stands for its knobs."""
    problem = run.problem
    by_readout = problem.scenario.prepared and run.readout not in ("last", "voted")
    weights = Scaled(run.classifier.weights.floats()) if by_readout else run.state.knobs
    if problem.knobs <= _MOST_PRINTED_KNOBS:
        heading = "Read-out's weights" if by_readout else "Weights"
        for name, own in zip(problem.classes.unit_names(), by_unit(problem, weights), strict=True):
            whose = f" of {name}" if problem.units > 1 else ""
            yield f"{heading}{whose}: {wording.vector(own)}"
    if equation := wording.boundary(problem, weights):
        yield f"Boundary: {equation}"
        yield from wording.levels_of_words(problem)
    figures = [count(run.epochs, "epoch"), count(run.corrections, "correction")]
    if not by_readout and (score := run.readout_score) and not problem.classes.are_amounts:
        when = "now" if run.readout == "last" else "with the final weights"
        wrong = f"{run.wrong_now:,} of {count(len(problem.records), 'record')} wrong {when}"
        # The only accuracy is the read-out's.
        share = f" ({wording.percent(score.accuracy)} right)"
        figures.append(wrong + share if score == (run.wrong_now, len(problem.records)) else wrong)
    yield f"{', '.join(figures)}, {wording.duration(run.machine_time)} of machine time."


def _squared_error(run: Run) -> Iterator[str]:
    """What the delta rule descends, with a word if too high a rate has made it climb."""
    if not run.problem.rule.fits_sums:
        return
    zeros = Scaled(np.zeros(run.problem.knobs))
    first, last, untrained = (
        loss(run.scorer, knobs) for knobs in (run.setup.state.knobs, run.state.knobs, zeros)
    )
    if first is not None and last is not None:
        yield f"Loss ½Σ(t − a)²: {short(first)} at the start, and {short(last)} at the end."
    if last is None or last > 10 * max(first or 0, untrained or 0):
        yield "The loss has grown, so the steps overshoot. Lower --rate, or scale the inputs down."
