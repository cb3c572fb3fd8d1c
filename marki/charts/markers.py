"""Records as markers: a symbol and a colour for each class, and a badge on those that are wrong."""

from collections.abc import Callable

import numpy as np

from marki.charts.moment import Moment
from marki.charts.sample import MOST_COLUMNS_TOLD_APART, Sample, class_signs
from marki.charts.shapes import LARGE_MARKER, Markers, Symbol
from marki.exact.scaled import Array, Floats
from marki.language import _
from marki.report.names import class_name
from marki.report.wording import level

_SYMBOLS: tuple[Symbol, ...] = ("square", "disc", "triangle", "diamond")
_RADII = ((8, 19), (40, 10), (300, 6), (1200, 4.5), (np.inf, 2.5))  # for up to so many records
_MOST_NAMED = 12  # classes in a key


def class_markers(points: Floats, number: int, radius: float, *, signed: bool) -> Markers:
    """The markers of one class. Large ones of two `signed` classes bear a minus or a plus."""
    sign = 2 * number - 1 if signed and radius >= LARGE_MARKER else 0
    return Markers(points, number, _SYMBOLS[number % len(_SYMBOLS)], radius, sign)


def record_markers(
    moment: Moment,
    places: Callable[[Sample], Floats],
    behind: Callable[[Sample], Array] | None = None,
) -> list[Markers]:
    """The test and training records at their `places`, and a ring round the one on show.

    Those that lie `behind` something are paler.
    """
    training, tests = moment.drawn, moment.drawn_tests
    radius = next(size for most, size in _RADII if len(training) + len(tests or ()) <= most)
    markers: list[Markers] = []
    badges: list[Markers] = []
    for sample in filter(None, (tests, training)):
        points, testing = places(sample), sample is tests
        layers: list[tuple[float, Array | slice]] = [(1, slice(None))]
        if behind:
            pale = behind(sample)
            layers = [(0.62, pale), (1, ~pale)]
        for shade, chosen in layers:
            for each in _by_class(moment, points[chosen], sample.classes[chosen], radius):
                name = "" if testing else each.name
                markers.append(each._replace(shade=shade, hollow=testing, name=name))
        if not moment.hurried and (wrong := moment.wrong(sample)).any():
            name = _("wrong") if radius < LARGE_MARKER else ""
            badges.append(Markers(points[wrong], "change", "wrong", radius, name=name))
    if tests:  # only for the key
        markers.append(
            Markers(np.zeros((0, 2)), "dim", "disc", radius, hollow=True, name=_("test"))
        )
    if moment.shown:
        markers.append(Markers(places(moment.shown), "text", "ring", 1.4 * radius + 8))
    return markers + badges


def caption(moment: Moment, *notes: str, in_own_units: bool = True) -> str:
    """Some sentences for a chart of records, and more if they are sampled or moved to the edge."""
    drawn, in_all, sentences = len(moment.drawn), moment.drawn.in_all, [*notes]
    if drawn < in_all:
        sentences.append(
            _("{drawn:,} of {all:,} records are drawn.").format(drawn=drawn, all=in_all)
        )
    if in_own_units and moment.problem.saturates:
        sentences.append(_("Far outliers are drawn at the edge."))
    return " ".join(sentences)


def _by_class(moment: Moment, points: Floats, classes: Array, radius: float) -> list[Markers]:
    problem = moment.problem
    if not problem.classes.labels:
        return [Markers(points, "dim", "disc", radius)]
    signs, signed = class_signs(problem), problem.units == 1
    signs_say_it = signed and not problem.classes.named(problem.unit.low)
    too_many = len(signs) > _MOST_NAMED or len(problem.classes.labels) > MOST_COLUMNS_TOLD_APART
    markers = []
    for number in np.flatnonzero(np.bincount(classes)).tolist():
        each = class_markers(points[classes == number], number, radius, signed=signed)
        if signs_say_it and not each.sign:
            each = each._replace(name=level(problem.unit, 2 * number - 1))
        elif not signs_say_it and not too_many:
            each = each._replace(name=class_name(problem, signs[number].astype(int).tolist()))
        markers.append(each)
    return markers
