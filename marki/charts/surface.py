"""The error surface: the loss over the plane of two knobs, as contours."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from marki.charts.contours import Contours
from marki.charts.error import loss_equation
from marki.charts.moment import Moment
from marki.charts.sample import Sample
from marki.charts.shapes import Area, Chart, Ink, Markers, Polyline, Shape
from marki.charts.trail import Waypoint
from marki.charts.weight_space import KnobPlane
from marki.exact.scaled import Floats
from marki.language import _
from marki.results.progress import record_losses

_BANDS: tuple[tuple[Ink, float], ...] = (  # of the surface, from its bottom up
    *(("positive", shade) for shade in (0.42, 0.36, 0.3, 0.245, 0.19, 0.14, 0.09, 0.05)),
    ("change", 0.06),
    ("change", 0.12),
)


def error_surface(moment: Moment, aspect: float) -> Chart:
    """The loss over the plane of two knobs, with the path of the weights on it."""
    sample, training = moment.scored, moment.problem.training
    descent = _steepest_descent(sample, moment.trail.start) if training.rule.fits_sums else None
    landmark = np.zeros(moment.problem.knobs) if descent is None else descent[-1]
    plane = KnobPlane(moment, aspect, landmark)
    shapes = list(_bands(moment, plane))
    if descent is not None and not training.batch:
        shapes.append(Polyline(descent[:, plane.knobs], "text", 3.5, name=_("steepest descent")))
    shapes += plane.path(arrows=not training.rule.smooth)
    caption = ""
    if descent is not None:
        shapes.append(Markers(descent[-1:, plane.knobs], "text", "cross", 10, name=_("least loss")))
        if moment.problem.knobs > 2:
            caption = _("The least loss needs the other knobs too, so it may lie off this cut.")
    return plane.chart(_("Error surface"), shapes, caption, loss_equation(moment))


def _heights(moment: Moment, plane: KnobPlane, points: Floats) -> Floats:
    """The loss at some points of the plane of two knobs."""
    problem = moment.problem
    # Only the shape is drawn, for which fewer records do.
    sample = moment.sample(max(moment.detail.grid_cells // 6 // len(points), 100))
    sums = plane.sums(sample)
    a = sums[:, :1] + sums[:, 1:] @ points.T
    totals = record_losses(problem, a, sample.records.targets).sum(axis=0)
    others = np.delete(moment.weights, plane.knobs)
    lengths = np.square(points).sum(axis=1) + others @ others
    prior = float(problem.training.prior) * lengths / 2
    return np.asarray(totals * sample.in_all / len(sample) + prior)


@lru_cache(2)
def _steepest_descent(sample: Sample, start: Waypoint) -> Floats:
    """The way straight down the bowl of ½Σ(t − a)², from a start to its bottom."""
    aims = np.array([sample.problem.aims[t] for t in sample.records.targets[:, 0].tolist()])
    x, first = sample.signals, start.weights
    bottom = first + np.linalg.lstsq(x, aims - x @ first)[0]
    curvatures, axes = np.linalg.eigh(x.T @ x)
    times = np.append(0, np.geomspace(0.02, 1e4, 60)) / (curvatures.max() or 1)
    left = np.exp(-np.outer(times, curvatures.clip(min=0))) * ((first - bottom) @ axes)
    return np.vstack([bottom + left @ axes.T, bottom])


def _bands(moment: Moment, plane: KnobPlane) -> Iterator[Shape]:
    """Bands at the squares of even steps, so that those of a bowl are evenly spaced."""
    surface = _heights(moment, plane, plane.frame.grid(moment.detail.grid_side // 3))
    least, most = float(surface.min()), float(surface.max())
    if not least < most < np.inf:
        return
    contours = Contours(surface, plane.frame)
    levels = least + (most - least) * (np.arange(1, len(_BANDS)) / len(_BANDS)) ** 2
    threshold_rule = not moment.problem.rule.smooth
    if not (moment.hurried and threshold_rule and moment.problem.knobs > 2):  # it would flash
        yield Area(plane.frame.corners, *_BANDS[-1])
        for level, band in reversed(list(zip(levels, _BANDS, strict=False))):
            yield from (Area(outline, *band) for outline in contours.between(-np.inf, level))
    for level in levels:
        yield from (Polyline(line, "dim", 1, shade=0.55) for line in contours.lines(level))
