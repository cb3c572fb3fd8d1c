"""How wrong the knobs are: curves over time of the records wrong, and of the loss."""

from collections.abc import Callable
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from marki.charts.boundary import readout_name
from marki.charts.curves import axis_end, bar_outline, resting_between, tipped
from marki.charts.moment import Moment
from marki.charts.polygons import Frame
from marki.charts.sample import Sample
from marki.charts.shapes import Area, Axis, Chart, Polyline, Shape
from marki.charts.trail import Waypoint
from marki.exact.scaled import Floats, Scaled
from marki.language import _
from marki.report.wording import percent
from marki.results.accuracy import baseline
from marki.results.progress import loss
from marki.rules import When
from marki.scenario.problem import Records

Metric = Callable[[Sample, list[Scaled]], list[float]]  # a figure for each of some weights

_EPOCHS_IN_DETAIL = 12  # after which a curve has one point an epoch
_PERCENTS = tuple((share, f"{share}%") for share in (0, 25, 50, 75, 100))


def error_curve(moment: Moment, aspect: float) -> Chart:
    """The share of the training and test records that is wrong, over each epoch's corrections."""
    problem, sample = moment.problem, moment.scored
    shapes = _correction_bars(moment)
    if problem.test and not problem.unit.feedback:  # those would have to run free
        tests = _curve(moment, _percent_wrong, problem.test)
        guess = baseline(problem, problem.test.targets)
        name = _("test: {share} wrong, baseline {baseline}").format(
            share=percent(tests[-1, 1] / 100), baseline=percent(guess.wrong / guess.records)
        )
        shapes += tipped(Polyline(tests, "good", name=name), "triangle")
    points = _curve(moment, _percent_wrong, problem.records)
    wrong = round(points[-1, 1] / 100 * sample.in_all)
    name = _("{wrong:,} of {records:,} wrong")
    if len(sample) < sample.in_all:
        name = _("about {wrong:,} of {records:,} wrong")
    name = name.format(wrong=wrong, records=sample.in_all)
    shapes += tipped(Polyline(points, "change", 3.5, name=name))
    title = _("Records that the knobs get wrong") if readout_name(moment) else _("Records wrong")
    return _over_epochs(moment, title, 100, Axis(ticks=_PERCENTS), shapes)


def loss_curve(moment: Moment, aspect: float) -> Chart:
    """What the rule descends, over time."""
    sample = moment.scored
    points = _curve(moment, _loss, moment.problem.records) * (1, sample.in_all / len(sample))
    shapes = tipped(Polyline(points, "negative", 3.5))
    top = 1.03 * float(points[:, 1].max()) or 1
    return _over_epochs(moment, _("Loss"), top, Axis(), shapes, loss_equation(moment))


def loss_equation(moment: Moment) -> str:
    """The loss's formula or name, and its value for the knobs as they stand."""
    sample, rule = moment.scored, moment.problem.rule
    formulas = {"delta": "½Σ(t − a)²", "sigmoid": "½Σ(t − o)²", "logistic": _("log loss")}
    formula = formulas.get(rule.name, _("perceptron criterion"))
    value = _measured(sample, _loss, [moment.now])[0] * sample.in_all / len(sample)
    return f"{formula} {'=' if len(sample) == sample.in_all else '≈'} {moment.number(value)}"


def _percent_wrong(sample: Sample, weights: list[Scaled]) -> list[float]:
    batches = sample.scorer.batches(knobs[np.newaxis] for knobs in weights)
    counts = np.concatenate([sample.scorer.wrong_counts(batch) for batch in batches])
    return list(100 * counts / len(sample))


def _loss(sample: Sample, weights: list[Scaled]) -> list[float]:
    """It is never beyond the floats for weights that can be drawn."""
    return [loss(sample.scorer, knobs) or 0.0 for knobs in weights]


@lru_cache(12)
def _known(_sample: Sample, _metric: Metric) -> WeakKeyDictionary[Waypoint, float]:
    """The figures that have been worked out so far, kept for as long as their waypoints are."""
    return WeakKeyDictionary()


def _measured(sample: Sample, metric: Metric, waypoints: list[Waypoint]) -> list[float]:
    """The figure at each waypoint. None is worked out twice."""
    known = _known(sample, metric)
    if new := [waypoint for waypoint in waypoints if waypoint not in known]:
        known.update(zip(new, metric(sample, [each.knobs for each in new]), strict=True))
    return [known[waypoint] for waypoint in waypoints]


def _curve(moment: Moment, metric: Metric, records: Records) -> Floats:
    """Points × (epochs, figure): after each correction in a short run, or else each epoch."""
    trail, problem = moment.trail, moment.problem
    in_detail = moment.now.epochs - trail.start.epochs <= _EPOCHS_IN_DETAIL
    ends = trail.ends.up_to(moment.now.step)
    waypoints = moment.waypoints if in_detail else [trail.start, *ends, moment.now]
    epochs = np.array([waypoint.epochs for waypoint in waypoints])
    if moment.at_rest and metric is _percent_wrong:  # as the counter, it waits for the turn's end
        waypoints = [*waypoints[:-1], moment.at_rest]
    first_worn = sum(waypoint.step < problem.hardware.damage_step for waypoint in waypoints)
    figures = _measured(moment.scored_at(records, 0), metric, waypoints[:first_worn])
    figures += _measured(moment.scored_at(records, moment.now.step), metric, waypoints[first_worn:])
    values = np.array(figures)
    if in_detail and moment.every_turn_kept and not problem.rule.smooth:
        epochs, values = resting_between(epochs, values, 1 / problem.epoch_length)
    return np.column_stack([epochs, values])


def _correction_bars(moment: Moment) -> list[Shape]:
    """The share of the steps that were corrections, from one epoch's end to the next."""
    trail = moment.trail
    ends = [trail.start, *trail.ends.up_to(moment.now.step)]
    if len(ends) == 1 or moment.problem.rule.when == When.ALWAYS:
        return []
    edges, steps, corrections = np.array([(e.epochs, e.step, e.corrections) for e in ends]).T
    shares = 100 * np.diff(corrections) / np.diff(steps)
    return [Area(bar_outline(edges, shares), "dim", 0.26, _("corrections"))]


def _over_epochs(
    moment: Moment, title: str, top: float, up: Axis, shapes: list[Shape], equation: str = ""
) -> Chart:
    """A chart of figures from 0 to `top`, over the epochs so far."""
    first = moment.trail.start.epochs
    last = axis_end(first, moment.now.epochs, least=min(2, 200 / moment.problem.epoch_length))
    frame = Frame(first, last, -0.03 * top, 1.03 * top)
    return Chart(title, frame, Axis(_("epochs"), whole=last - first >= 2), up, shapes, equation)
