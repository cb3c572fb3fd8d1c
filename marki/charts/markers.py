"""Records as markers: a symbol and a colour for each class, and a badge on those that are wrong."""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from marki.charts.moment import Moment
from marki.charts.sample import MOST_COLUMNS_TOLD_APART, Sample, class_signs
from marki.charts.shapes import Markers, Symbol
from marki.exact.scaled import Floats
from marki.language import _
from marki.report.names import class_name
from marki.report.wording import level
from marki.scenario.problem import Problem

_SYMBOLS: tuple[Symbol, ...] = ("square", "disc", "triangle", "diamond")
_RADII = {8: 19, 40: 10, 300: 6, 1200: 4.5, np.inf: 2.5}  # for up to so many records
_LARGE = 9  # the least radius of a marker that has room for a sign or a badge
_MOST_NAMED = 12  # classes in a key


def class_markers(problem: Problem, points: Floats, number: int, radius: float) -> Markers:
    """The markers of one class. Large ones of two classes bear a minus or a plus."""
    labels, signs = problem.classes.labels, class_signs(problem).tolist()
    if not labels:
        return Markers(points, "dim", radius)
    legend = ("minus", "plus")[number] if len(signs) == 2 and radius >= _LARGE else ""
    name = class_name(problem, signs[number]) if len(labels) <= MOST_COLUMNS_TOLD_APART else ""
    if len(signs) > _MOST_NAMED:
        name = ""
    elif len(signs) == 2 and not problem.classes.named(problem.unit.low):
        name = "" if legend else level(problem.unit, *signs[number])
    return Markers(points, number, radius, _SYMBOLS[number % len(_SYMBOLS)], legend, name=name)


def record_markers(
    moment: Moment,
    places: Callable[[Sample], Floats],
    shades: Callable[[Sample], Floats | float] = lambda _sample: 1,
) -> Iterator[Markers]:
    """The records at their `places` and in their `shades`, and a ring round the one on show."""
    problem, samples = moment.problem, moment.drawn_with_tests
    radius = next(size for most, size in _RADII.items() if sum(map(len, samples)) <= most)
    for sample in samples:
        points, own_shades, is_test = places(sample), shades(sample), sample is not samples[-1]
        for shade, number in product(np.unique(own_shades), np.unique(sample.classes).tolist()):
            chosen = (own_shades == shade) & (sample.classes == number)
            markers = class_markers(problem, points[chosen], number, radius)._replace(shade=shade)
            yield markers._replace(hollow=True, legend="") if is_test else markers
    if len(samples) > 1:  # only for the key
        yield Markers(points[:0], "dim", radius, hollow=True, name=_("test"))
    if moment.shown:
        yield Markers(places(moment.shown), "text", 1.4 * radius + 8, hollow=True)
    if moment.hurried or not problem.rule.taught:
        return
    for sample in samples:
        scorer, readout = sample.scorer, moment.readout
        outputs = readout.outputs(sample.records) if readout else scorer.outputs(moment.now.knobs)
        wrong = places(sample)[scorer.wrong(outputs)]
        if radius >= _LARGE:
            yield Markers(wrong, "change", radius, "badge", "cross")
        elif len(wrong):
            yield Markers(wrong, "change", radius + 4, hollow=True, name=_("wrong"))


def caption(moment: Moment, *notes: str, in_own_units: bool = True) -> str:
    """Some sentences for a chart of records, and more if they are sampled or moved to the edge."""
    drawn, in_all = len(moment.drawn), moment.drawn.in_all
    if drawn < in_all:
        notes += (_("{drawn:,} of {all:,} records are drawn.").format(drawn=drawn, all=in_all),)
    if in_own_units and moment.problem.saturates:
        notes += (_("Far outliers are drawn at the edge."),)
    return " ".join(notes)
