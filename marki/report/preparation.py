"""Sentences on how the records were prepared, or why they were not."""

from marki.data.pictures.lighting import AS_TYPED, CardRows
from marki.data.rows import Rows
from marki.errors import first_of
from marki.exact.numerals import count, short
from marki.report.wording import input_names
from marki.scenario.preparation import LARGEST_EXERCISE, conventions_in
from marki.scenario.problem import Problem

_MOST_LISTED = 8
_METHODS = {
    "framed": "Each figure is framed: centred, and brought to one size",
    "whole": "Each figure keeps its place and size",
    "brightness": "Each picture lights the cells that are brighter than its mean",
}
_METHOD_NAMES = {"framed": "framing", "whole": "finding a figure", "brightness": "brightness"}


def account(problem: Problem) -> list[str]:
    """Whether the records are a data set or an exercise, with the option for the other."""
    lines = [_kind(problem), _saturation(problem), _lighting(problem.records.rows)]
    return [line for line in (*lines, _words(problem), _split(problem)) if line]


def _kind(problem: Problem) -> str:
    scenario, training = problem.scenario, problem.training
    if scenario.prepared:
        steps = []
        if problem.ranges:
            steps.append("each input's range is mapped onto −1…+1")
        if training.order == "shuffle":
            steps.append("the records are shuffled")
        if training.readout == "averaged":
            steps.append("the averaged weights answer")
        done = f": {'; '.join(steps)}" if steps else ""
        return f"Prepared as a data set{done}. --as-typed leaves the records as they are."
    if problem.records.rows.reading is None and not scenario.records.images:
        return ""
    why = ""
    if scenario.prepare.when == "large" and (given := conventions_in(scenario.written)):
        why = f", since {given[0]} is given"
    elif scenario.prepare.when != "never":
        why = f", since it has {LARGEST_EXERCISE} records or fewer"
    return f"Used as typed, like an exercise{why}. --prepare treats it as a data set."


def _saturation(problem: Problem) -> str:
    if not (ranges := problem.ranges) or not ranges.saturating:
        return ""
    names = input_names(problem.records.rows)
    cut = [
        f"{names[place]} ({short(ranges.least[place])} to {short(ranges.most[place])})"
        for place in ranges.saturating
    ]
    return (
        f"Far outliers saturate {count(len(cut), 'sensor')}: {first_of(cut, _MOST_LISTED)}. "
        "A value beyond such a range counts as its nearer end, in the boundary too."
    )


def _lighting(rows: Rows) -> str:
    if not isinstance(rows, CardRows) or (rows.lighting == AS_TYPED and not rows.outscored):
        return ""
    sentences = []
    if rows.cards_found:
        pictures = count(len(rows), "training picture")
        sentences.append(f"A card was found and cut out in {rows.cards_found:,} of {pictures}.")
    why = ""
    if rows.outscored and rows.outscored.method != rows.lighting.method:
        why = f", since {_METHOD_NAMES[rows.outscored.method]} scored worse in training"
    sentences.append(f"{_METHODS[rows.lighting.method]}{why}.")
    if not rows.lighting.finds_card and rows.lighting.method != "brightness":
        sentences.append("No card is sought.")
    return " ".join(sentences)


def _words(problem: Problem) -> str:
    rows = problem.records.rows
    if not (columns := sum(map(bool, rows.words))):
        return ""
    inputs = count(sum(map(len, rows.words)), "input")
    return f"Each word has an input of its own: {inputs} for {count(columns, 'column')} of words."


def _split(problem: Problem) -> str:
    if not (held_out := len(problem.held_out_rows)):
        return ""
    seed = problem.training.seed
    how = "at random" if problem.classes.are_amounts else "by class"
    return f"Held out to test on: {count(held_out, 'record')}, chosen {how} with seed {seed}."
