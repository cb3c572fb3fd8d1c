"""A run as JSON or CSV, for other programs. Steps are streamed, never held."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from typing import Any

from marki.exact.numerals import plain, to_json
from marki.report.worked import csv_row
from marki.results.run import Run
from marki.runs.step import Step, worked_columns

_FIGURES = ("verdict", "epochs", "corrections", "wrong_now", "period")
_SCORES = ("test_accuracy", "accuracy", "machine_time", "readout")
_YARDSTICKS = ("baseline_accuracy", "test_repeats", "unseen_accuracy")
_HISTORY = ("first_clean_epoch", "by_epoch", "corrections_by_record")
_ERRORS = ("rms_error", "test_rms_error")  # only for amounts


def summary(run: Run) -> dict[str, Any]:
    """The keys of the JSON report, all but `steps`."""
    names = (*_FIGURES, "weights", *_SCORES, "classes", *_YARDSTICKS, "engine")
    figures = {name: getattr(run, name) for name in names}
    score = run.readout_score
    figures["readout_score"] = score and {**score._asdict(), "accuracy": score.accuracy}
    errors = _ERRORS if run.problem.classes.are_amounts else ()
    figures |= {name: getattr(run, name) for name in (*errors, *_HISTORY)}
    figures |= {name: value for name in ("reading", "confusion") if (value := getattr(run, name))}
    if run.problem.unlabelled is not None:
        figures["predictions"] = [{"row": r, "answer": a} for r, a in run.predictions.items()]
    return figures


def as_json(run: Run, *, steps: bool) -> Iterator[str]:
    """The lines of one JSON object: the summary, and a line for each step if `steps` asks."""
    figures = to_json(summary(run))
    if not steps:
        yield figures
        return
    yield figures[:-1] + ', "steps": ['
    last = run.state.step
    for step in run.steps:
        comma = "," if step.number < last else ""
        yield to_json(_entry(step)) + comma
    yield "]}"


def as_csv(run: Run, *, steps: bool) -> Iterator[str]:
    """A header and a line for each step, or without `steps` one line for the whole run."""
    header = worked_columns(run.problem)
    if steps:
        yield ",".join(header)
        yield from (",".join(csv_row(step)) for step in run.steps)
        return
    names = (*_FIGURES, *_SCORES)
    values = [*(getattr(run, name) for name in names), *map(plain, run.state.knobs.numbers())]
    yield from csv_lines([[*names, *header[-run.problem.knobs :]], values])


def csv_lines(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Each row as a line of CSV, quoted where it must be, with no line ending."""
    line = StringIO()
    writer = csv.writer(line, lineterminator="")
    for row in rows:
        line.seek(0)
        writer.writerow(row)
        line.truncate()
        yield line.getvalue()


def _entry(step: Step) -> dict[str, Any]:
    entry: dict[str, Any] = {"epoch": step.epoch, "record": step.record, "sums": step.sums}
    if step.problem.rule.squashes:
        entry["activations"] = step.activations
    return entry | {"outputs": step.outputs, "targets": step.targets, "weights": step.weights}
