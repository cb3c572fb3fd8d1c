"""The plane of two knobs: the half of it that each record rules out, or the loss over it."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np

from marki.charts import polygons
from marki.charts.error import loss_equation
from marki.charts.moment import Moment
from marki.charts.polygons import Frame
from marki.charts.sample import Sample
from marki.charts.shapes import Annotation, Area, Arrow, Axis, Chart, Ink, Markers, Polyline, Shape
from marki.charts.trail import Waypoint
from marki.exact.scaled import Floats
from marki.language import _
from marki.report.wording import knob_names
from marki.results.progress import record_losses

_MOST_LINES = 8  # records that each get a line
_MOST_ARROWS = 24
_CONE_SHADE = 0.36
_WIDE_CONE = 0.14  # of the square of the frame's height: a cone this large has room for its name
_BANDS = 10  # of the error surface, of which the two highest are red


class KnobPlane:
    """The plane of two knobs, through the weights as they stand.

    Its frame holds their path and a landmark. It is rounded outwards, so that it seldom moves.
    """

    def __init__(self, moment: Moment, aspect: float, landmark: Floats | float = 0) -> None:
        self._moment, problem = moment, moment.problem
        self.knobs = moment.axis_choice.pair(problem.knobs, first=problem.rig.bias_entries)
        points = np.insert(moment.reach, 0, landmark, axis=0)[:, self.knobs]
        spread = np.ptp(points, axis=0).max() or float(problem.training.rate)
        step = polygons.round_step(spread / 11)
        room = np.vstack([points - spread / 4, points + spread / 4 + step]) // step * step
        self.frame = Frame.around(room, 0).widened(aspect)

    def chart(self, title: str, shapes: list[Shape], caption: str, equation: str = "") -> Chart:
        """Some shapes in this plane. After any equation, it says where the other knobs stand."""
        moment, names = self._moment, knob_names(self._moment.problem)
        others = [knob for knob in range(len(names)) if knob not in self.knobs]
        across, up = (Axis(names[knob], choice=bool(others)) for knob in self.knobs)
        cut = _("Cut through the other knobs")
        if len(others) <= 2:
            values = ", ".join(f"{names[k]} = {moment.number(moment.weights[k])}" for k in others)
            cut = values and _("Cut at {values}").format(values=values)
        equation = ". ".join(filter(None, (equation, cut)))
        return Chart(
            title,
            self.frame,
            shapes,
            across,
            up,
            equation,
            caption,
            undistorted=True,
            gridded=False,
            needs_equation=bool(others),  # a cut must say that it is one
        )

    def sums(self, sample: Sample) -> Floats:
        """Records × (constant, slopes): each record's sum over the plane."""
        held = self._moment.weights.copy()
        held.put(self.knobs, 0)
        return np.column_stack([sample.signals @ held, sample.signals[:, self.knobs]])

    def path(self, *, arrows: bool) -> Iterator[Shape]:
        """The way that the weights have come, with an arrow for each turn if they are few."""
        points = self._moment.path[:, self.knobs]
        if arrows and len(points) <= _MOST_ARROWS and self._moment.every_turn_kept:
            yield from (Arrow(tail, tip, "change") for tail, tip in pairwise(points))
        else:
            yield Polyline(points, "change" if arrows else "negative", 2.5)
        yield Markers(points[:1], "text", 6)
        yield Annotation(points[0] - (0, 0.055 * self.frame.height), _("start"), "dim")
        yield Markers(points[-1:], "text", 9)


def weight_space(moment: Moment, aspect: float) -> Chart:
    """Each record's line, the cone in which all are right, and the path of the weights."""
    sample, plane = moment.scored, KnobPlane(moment, aspect)
    frame, halves = plane.frame, _right_halves(sample, plane.sums(sample))
    cone, few = polygons.common_part(halves, frame.corners), len(halves) <= _MOST_LINES
    size = polygons.area(cone) / frame.height**2 if len(cone) else 0
    has_cone, is_cut = size > 1e-9, moment.problem.knobs > 2
    caption = _("Each record rules out a half. The rest is the cone.")
    shapes: list[Shape] = []
    if not moment.hurried:
        for piece in polygons.pieces(halves, frame) if few else ():
            right = np.mean(halves @ (1, *piece.mean(axis=0)) > 0)
            shapes.append(Area(piece, "good", float(0.16 * right**2)))
        if has_cone:
            shapes.append(Area(cone, "good", _CONE_SHADE))
        else:
            caption = _("Each record rules out a half. Here nothing is left.")
    if size > _WIDE_CONE and not is_cut:  # at its open end; a cut's would not hold still
        middle = np.average(cone, 0, np.hypot(*cone.T))
        shapes.append(Annotation(middle, _("every record right"), "good"))
    elif has_cone or is_cut:  # only for the key
        shapes.append(Area(np.zeros((0, 2)), "good", _CONE_SHADE, _("every record right")))
    if has_cone and (moment.hurried or not few):
        shapes.append(Polyline(polygons.closed(cone), "good", 2))
    shapes += plane.path(arrows=True)
    shapes += _record_lines(moment, halves, frame)
    if len(sample) < sample.in_all:
        caption = _("The cone of {drawn:,} of the {all:,} records.")
        caption = caption.format(drawn=len(sample), all=sample.in_all)
    return plane.chart(_("Weight space"), shapes, caption)


def _right_halves(sample: Sample, sums: Floats) -> Floats:
    """For each record, the half plane in which its sum gives the right answer."""
    unit, sides = sample.problem.unit, sample.records.targets[:, :1]
    sums[:, 0] -= float(unit.threshold)
    halves: Floats = sums * sides
    # The hair decides for a record that these two knobs cannot move, and that rests on a tie.
    halves[:, :1] += np.where(sides == unit.tie_sign, 1, -1) * (float(unit.band) + 1e-300)
    return halves


def _record_lines(moment: Moment, halves: Floats, frame: Frame) -> Iterator[Shape]:
    """A numbered line for each of a few records, or of many only for the one on show."""
    places, inset = moment.scored.places, 0.07 * frame.height
    taken: list[Floats] = []
    for row in np.flatnonzero((places == moment.record) | (len(halves) <= _MOST_LINES)):
        on_show, normal = places[row] == moment.record, halves[row, 1:]
        ink: Ink = "text" if on_show else "dim"
        for ends in polygons.crossings(halves[[row]], frame):
            yield Polyline(ends, ink, 3 if on_show else 1.5)
            # The number stands on the record's right side, where no other does.
            lower, upper = ends[ends[:, 1].argsort()]
            along = inset * (upper - lower) / np.hypot(*upper - lower)
            spot = lower + 1.3 * along + 0.55 * inset * normal / np.hypot(*normal)
            while any(np.hypot(*spot - other) < 0.8 * inset for other in taken):
                spot += along
            taken.append(spot)
            yield Annotation(spot, str(moment.problem.record_numbers[places[row]]), ink)


def error_surface(moment: Moment, aspect: float) -> Chart:
    """The loss over the plane of two knobs, with the path of the weights on it."""
    problem, caption = moment.problem, ""
    descent = (
        _steepest_descent(moment.scored, moment.trail.start) if problem.rule.fits_sums else None
    )
    plane = KnobPlane(moment, aspect, 0 if descent is None else descent[-1])
    shapes = [*_bands(moment, plane), *plane.path(arrows=not problem.rule.smooth)]
    if descent is not None:
        points = descent[:, plane.knobs]
        if not problem.training.batch:
            shapes.append(Polyline(points, "text", name=_("steepest descent")))
        shapes.append(Markers(points[-1:], "text", 10, "cross", name=_("least loss")))
        if problem.knobs > 2:
            caption = _("The least loss needs the other knobs too, so it may lie off this cut.")
    return plane.chart(_("Error surface"), shapes, caption, loss_equation(moment))


@lru_cache(2)
def _steepest_descent(sample: Sample, start: Waypoint) -> Floats:
    """The way straight down the bowl of ½Σ(t − a)², from a start to its bottom."""
    aims = [sample.problem.aims[t] for t in sample.records.targets.ravel().tolist()]
    x = sample.signals
    whole_way = np.linalg.lstsq(x, aims - x @ start.weights)[0]
    curvatures, axes = np.linalg.eigh(x.T @ x)
    times = np.geomspace(1e-3, 1e4, 80) / (curvatures.max() or 1)
    done = -np.expm1(-np.outer(times, curvatures)) * (whole_way @ axes)
    return start.weights + np.vstack([done @ axes.T, whole_way])


def _bands(moment: Moment, plane: KnobPlane) -> Iterator[Shape]:
    """Bands of the loss at the squares of even steps, so that those of a bowl are evenly spaced."""
    problem, grid = moment.problem, plane.frame.grid(moment.detail.grid_side // 3)
    # Only the shape is drawn, for which fewer records do.
    most = max(moment.detail.grid_cells // 6 // len(grid), 100)
    sample = moment.sample(problem.records, most, moment.now.step)
    sums = plane.sums(sample)
    losses = record_losses(problem, sums[:, :1] + sums[:, 1:] @ grid.T, sample.records.targets)
    prior = float(problem.training.prior) * np.square(grid).sum(axis=1) / 2
    heights = sample.in_all * losses.mean(axis=0) + prior
    if not 0 < np.ptp(heights) < np.inf:
        return
    tracer = polygons.contours(grid, heights)
    levels = heights.min() + np.ptp(heights) * np.linspace(0, 1.001, _BANDS + 1)[:0:-1] ** 2
    if not moment.hurried or problem.rule.smooth or problem.knobs == 2:  # or else it would flash
        for depth, level in enumerate(levels, -2):
            ink: Ink = "change" if depth < 0 else "positive"
            for outline in polygons.outlines(tracer, -np.inf, level):
                yield Area(outline, ink, 0.053 * abs(depth + (depth >= 0)))
    yield from (Polyline(line, "dim", 1, 0.55) for level in levels for line in tracer.lines(level))
