"""How wrong the knobs are: curves over time of the records wrong, and of the loss."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np

from marki.charts.boundary import readout_name
from marki.charts.curves import axis_end, bar_outline, resting_between
from marki.charts.moment import Moment
from marki.charts.polygons import Frame
from marki.charts.sample import Sample, wear_at
from marki.charts.shapes import Area, Axis, Chart, Markers, Polyline, Shape
from marki.charts.trail import Waypoint
from marki.exact.scaled import Floats, Scaled
from marki.language import _
from marki.report.wording import percent
from marki.results.accuracy import baseline
from marki.results.progress import loss
from marki.rules import When

Metric = Callable[[Sample, list[Scaled]], list[float]]  # a figure for each of some weights

_SCORED_SINGLY = 3  # weight vectors; more are scored together
_HURRIED_PRODUCTS = 3_000_000  # w × x that a curve may cost in one hurried frame
_EPOCHS_IN_DETAIL = 12  # after which a curve has one point an epoch
_PERCENTS = tuple((float(share), f"{share}%") for share in (0, 25, 50, 75, 100))


def error_curve(moment: Moment, aspect: float) -> Chart:
    """The share of the training and test records that is wrong, over each epoch's corrections."""
    problem, sample = moment.problem, moment.scored
    shapes = list(_correction_bars(moment))
    if problem.test and not problem.scenario.unit.feedback:  # those would have to run free
        tests = _curve(moment, _percent_wrong, testing=True)
        guess = baseline(problem, problem.test.targets)
        name = _("test: {share} wrong, baseline {baseline}").format(
            share=percent(tests[-1, 1] / 100), baseline=percent(guess.wrong / guess.records)
        )
        shapes += [Polyline(tests, "good", name=name), Markers(tests[-1:], "good", "triangle", 7)]
    points = _curve(moment, _percent_wrong)
    wrong = round(points[-1, 1] / 100 * sample.in_all)
    name = _("{wrong:,} of {records:,} wrong")
    if len(sample) < sample.in_all:
        name = _("about {wrong:,} of {records:,} wrong")
    name = name.format(wrong=wrong, records=sample.in_all)
    shapes += [
        Polyline(points, "change", 3.5, name=name),
        Markers(points[-1:], "change", "disc", 7),
    ]
    frame = Frame(*_epochs_shown(moment), -3, 103)
    title = _("Records that the knobs get wrong") if readout_name(moment) else _("Records wrong")
    return Chart(title, frame, _epoch_axis(moment), Axis(ticks=_PERCENTS), shapes)


def loss_curve(moment: Moment, aspect: float) -> Chart:
    """What the rule descends, over time."""
    sample = moment.scored
    points = _curve(moment, _loss) * (1, sample.in_all / len(sample))
    shapes: list[Shape] = [
        Polyline(points, "negative", 3.5),
        Markers(points[-1:], "negative", "disc", 7),
    ]
    top = float(points[:, 1].max()) or 1
    frame = Frame(*_epochs_shown(moment), -0.03 * top, 1.06 * top)
    return Chart(_("Loss"), frame, _epoch_axis(moment), Axis(), shapes, loss_equation(moment))


def loss_equation(moment: Moment) -> str:
    """The loss's formula or name, and its value for the knobs as they stand."""
    sample, rule = moment.scored, moment.problem.scenario.training.rule
    formulas = {"delta": "½Σ(t − a)²", "sigmoid": "½Σ(t − o)²", "logistic": _("log loss")}
    formula = formulas.get(rule.name, _("perceptron criterion"))
    value = _measured(sample, _loss, [moment.now])[0] * sample.in_all / len(sample)
    return f"{formula} {'=' if len(sample) == sample.in_all else '≈'} {moment.number(value)}"


def _percent_wrong(sample: Sample, weights: list[Scaled]) -> list[float]:
    if len(weights) <= _SCORED_SINGLY:
        counts = [sample.wrong_count(knobs) for knobs in weights]
    else:
        batches = sample.scorer.batches(knobs[np.newaxis] for knobs in weights)
        counts = [
            count for batch in batches for count in sample.scorer.wrong_counts(batch).tolist()
        ]
    return [100 * count / len(sample) for count in counts]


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


def _affordable(sample: Sample, metric: Metric, waypoints: list[Waypoint]) -> list[Waypoint]:
    """The waypoints, less the oldest unmeasured ones if a frame has no time for them all."""
    known, problem = _known(sample, metric), sample.problem
    since = wear_at(problem, waypoints[-1].step)
    new = [each for each in waypoints[1:] if each.step >= since and each not in known]
    most = 1 + _HURRIED_PRODUCTS // (len(sample) * problem.knobs)
    left_out = set(new[:-most])
    return [waypoint for waypoint in waypoints if waypoint not in left_out]


def _curve(moment: Moment, metric: Metric, *, testing: bool = False) -> Floats:
    """Points × (epochs, figure): after each correction in a short run, or else each epoch."""
    trail, problem = moment.trail, moment.problem
    ends = trail.ends.up_to(moment.now.step)
    in_detail = moment.now.epochs - trail.start.epochs <= _EPOCHS_IN_DETAIL
    waypoints = moment.waypoints if in_detail else [trail.start, *ends, moment.now]
    records = problem.test if testing and problem.test else problem.records
    damage_step = problem.scenario.hardware.damage_step
    sound, worn = (moment.scored_at(records, step) for step in (0, moment.now.step))
    all_turns = in_detail and moment.every_turn_kept
    if moment.hurried:
        affordable = _affordable(worn, metric, waypoints)
        waypoints, all_turns = affordable, all_turns and len(affordable) == len(waypoints)
    epochs = np.array([waypoint.epochs for waypoint in waypoints])
    if moment.at_rest and metric is _percent_wrong:  # as the counter, it waits for the turn's end
        waypoints = [*waypoints[:-1], moment.at_rest]
    first_worn = bisect_left(waypoints, damage_step, key=lambda waypoint: waypoint.step)
    figures = _measured(sound, metric, waypoints[:first_worn])
    values = np.array(figures + _measured(worn, metric, waypoints[first_worn:]))
    if all_turns and not problem.scenario.training.rule.smooth:
        epochs, values = resting_between(epochs, values, 1 / problem.epoch_length)
    return np.column_stack([epochs, values])


def _correction_bars(moment: Moment) -> Iterator[Shape]:
    """For each epoch, the share of its steps that were corrections."""
    trail, problem = moment.trail, moment.problem
    if problem.scenario.training.rule.when == When.ALWAYS:
        return
    if not (ends := trail.ends.up_to(moment.now.step)):
        return
    edges = np.array([trail.start.epochs, *(end.epochs for end in ends)])
    shares = np.array([100 * end.corrections_in_epoch / problem.epoch_length for end in ends])
    bars = [bar_outline(edges, shares)]
    if len(ends) <= 2 * _EPOCHS_IN_DETAIL:
        spans = zip(pairwise(edges.tolist()), shares.tolist(), strict=True)
        bars = [Frame(left + 0.04, right - 0.04, 0, top).corners for (left, right), top in spans]
    yield from (Area(bar, "dim", 0.26, _("corrections")) for bar in bars)


def _epochs_shown(moment: Moment) -> tuple[float, float]:
    first = moment.trail.start.epochs
    least = min(2, 200 / moment.problem.epoch_length)
    return first, axis_end(first, moment.now.epochs, least)


def _epoch_axis(moment: Moment) -> Axis:
    first, last = _epochs_shown(moment)
    return Axis(_("epochs"), whole=last - first >= 2)
