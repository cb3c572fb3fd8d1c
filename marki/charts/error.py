"""How wrong the knobs are: curves over time of the records wrong, and of the loss."""

from collections.abc import Callable
from functools import lru_cache
from itertools import groupby
from weakref import WeakKeyDictionary

import numpy as np

from marki.charts.curves import axis_end, bar_outline, resting_between, tipped
from marki.charts.moment import Moment
from marki.charts.polygons import Frame
from marki.charts.sample import Sample, wear_at
from marki.charts.shapes import Area, Axis, Chart, Polyline, Shape
from marki.charts.trail import Waypoint
from marki.exact.scaled import Floats
from marki.language import _
from marki.report.wording import percent
from marki.results.accuracy import baseline
from marki.results.progress import loss
from marki.rules import When
from marki.scenario.problem import Records

Metric = Callable[[Sample, list[Waypoint]], list[float]]  # a figure for each waypoint

_EPOCHS_IN_DETAIL = 12  # after which a curve has one point an epoch
_PERCENTS = tuple((share, f"{share}%") for share in range(0, 101, 25))


def error_curve(moment: Moment, aspect: float) -> Chart:
    """The share of the training and test records that is wrong, over each epoch's corrections."""
    problem, records = moment.problem, len(moment.problem.records)
    shapes: list[Shape] = []
    ends = _epoch_ends(moment)
    if len(ends) > 1 and problem.rule.when != When.ALWAYS:
        edges, steps, turns = np.transpose([(e.epochs, e.step, e.corrections) for e in ends])
        bars = bar_outline(edges, 100 * np.diff(turns) / np.diff(steps))
        shapes.append(Area(bars, "dim", 0.26, _("corrections")))
    if problem.test and not problem.unit.feedback:  # those would have to run free
        points = _curve(moment, _percent_wrong, problem.test)
        guess = baseline(problem, problem.test.targets)
        name = _("test: {share} wrong, baseline {baseline}").format(
            share=percent(points[-1, 1] / 100), baseline=percent(1 - guess.accuracy)
        )
        shapes += tipped(Polyline(points, "good", name=name), "triangle")
    points = _curve(moment, _percent_wrong, problem.records)
    name = _("{wrong:,} of {records:,} wrong")
    if records > moment.most_scored:
        name = _("about {wrong:,} of {records:,} wrong")
    name = name.format(wrong=round(points[-1, 1] / 100 * records), records=records)
    shapes += tipped(Polyline(points, "change", 3.5, name=name))
    title = _("Records that the knobs get wrong") if moment.readout_name else _("Records wrong")
    return _over_epochs(moment, title, 100, shapes, Axis(ticks=_PERCENTS))


def loss_curve(moment: Moment, aspect: float) -> Chart:
    """What the rule descends, over time."""
    points = _curve(moment, _loss, moment.problem.records)
    shapes, top = tipped(Polyline(points, "negative", 3.5)), points[:, 1].max() or 1
    return _over_epochs(moment, _("Loss"), top, shapes, Axis(), loss_equation(moment))


def loss_equation(moment: Moment) -> str:
    """The loss's formula or name, and its value for the knobs as they stand."""
    sample = moment.scored
    formulas = {"delta": "½Σ(t − a)²", "sigmoid": "½Σ(t − o)²", "logistic": _("log loss")}
    formula = formulas.get(moment.problem.rule.name, _("perceptron criterion"))
    (value,) = _loss(sample, [moment.now])
    return f"{formula} {'=' if len(sample) == sample.in_all else '≈'} {moment.number(value)}"


def _percent_wrong(sample: Sample, waypoints: list[Waypoint]) -> list[float]:
    batches = sample.scorer.batches(point.knobs[None] for point in waypoints)
    counts = (count for batch in batches for count in sample.scorer.wrong_counts(batch))
    return [100 * count / len(sample) for count in counts]


def _loss(sample: Sample, waypoints: list[Waypoint]) -> list[float]:
    """Over all the records. It is never beyond the floats for weights that can be drawn."""
    scale = sample.in_all / len(sample)
    return [scale * (loss(sample.scorer, point.knobs) or 0) for point in waypoints]


@lru_cache(12)
def _known(_sample: Sample, _metric: Metric) -> WeakKeyDictionary[Waypoint, float]:
    """The figures that have been worked out so far, kept for as long as their waypoints are."""
    return WeakKeyDictionary()


def _epoch_ends(moment: Moment) -> list[Waypoint]:
    return [moment.trail.start, *moment.trail.ends.up_to(moment.now.step)]


def _curve(moment: Moment, metric: Metric, records: Records) -> Floats:
    """Points × (epochs, figure): after each correction in a short run, or else each epoch."""
    problem, now = moment.problem, moment.now
    in_detail = now.epochs - moment.trail.start.epochs <= _EPOCHS_IN_DETAIL
    past = moment.waypoints[:-1] if in_detail else _epoch_ends(moment)
    # As the counter does, the share that is wrong waits for a turn's end.
    last = moment.at_rest if moment.at_rest and metric is _percent_wrong else now
    rows = []
    for wear, (*waypoints,) in groupby([*past, last], lambda each: wear_at(problem, each.step)):
        sample = moment.sample(records, moment.most_scored, wear)
        known = _known(sample, metric)
        new = [point for point in waypoints if point not in known]
        known.update(zip(new, metric(sample, new), strict=True))
        rows += [(point.epochs, known[point]) for point in waypoints]
    points = np.array(rows)
    points[-1, 0] = now.epochs
    if in_detail and moment.every_turn_kept and not problem.rule.smooth:
        return resting_between(points, 1 / problem.epoch_length)
    return points


def _over_epochs(
    moment: Moment, title: str, top: float, shapes: list[Shape], up: Axis, equation: str = ""
) -> Chart:
    """A chart of figures from 0 to `top`, over the epochs so far."""
    first = moment.trail.start.epochs
    last = axis_end(first, moment.now.epochs, min(2, 200 / moment.problem.epoch_length))
    frame = Frame(first, last, -0.03 * top, 1.03 * top)
    return Chart(title, frame, shapes, Axis(_("epochs"), whole=last - first >= 2), up, equation)
