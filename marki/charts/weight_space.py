"""Weight space: the plane of two knobs, in which each record rules out a half."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from marki.charts.moment import Moment
from marki.charts.polygons import Frame, area, closed, common_part, crossing, pieces
from marki.charts.sample import Sample
from marki.charts.shapes import Annotation, Area, Arrow, Axis, Chart, Markers, Polyline, Shape
from marki.exact.scaled import Floats
from marki.language import _
from marki.report.wording import knob_names

_MOST_LINES = 8  # records that each get a line
_MOST_ARROWS = 24
_CONE_SHADE = 0.36
_WIDE_CONE = 0.14  # of the square of the frame's height: a cone this large has room for its name


class KnobPlane:
    """The plane of two knobs, through the weights as they stand. Its frame holds their path."""

    def __init__(self, moment: Moment, aspect: float, landmark: Floats) -> None:
        self._moment, knobs = moment, moment.problem.knobs
        self.knobs = moment.axis_choice.pair(knobs, first=moment.problem.rig.bias_entries)
        points = np.vstack([moment.reach, landmark])[:, self.knobs]
        least = float(np.ptp(points, axis=0).max()) or float(moment.problem.training.rate)
        room = np.vstack([points + least / 4, points - least / 4])
        self.frame = Frame.around(room, 0).steadied().widened(aspect)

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
            across,
            up,
            shapes,
            equation,
            caption,
            undistorted=True,
            gridded=False,
        )

    def sums(self, sample: Sample) -> Floats:
        """Records × (constant, slopes): each record's sum over the plane."""
        held = self._moment.weights.copy()
        held[list(self.knobs)] = 0
        return np.column_stack([sample.signals @ held, sample.signals[:, self.knobs]])

    def path(self, *, arrows: bool) -> Iterator[Shape]:
        """The way that the weights have come, with an arrow for each turn if they are few."""
        moment = self._moment
        points = moment.path[:, self.knobs]
        if arrows and len(points) <= _MOST_ARROWS and moment.every_turn_kept:
            yield from (Arrow(tail, tip, "change") for tail, tip in pairwise(points))
        else:
            yield Polyline(points, "change" if arrows else "negative", 2.5)
        yield Markers(points[:1], "text", "disc", 6)
        yield Annotation(points[0] - (0, 0.055 * self.frame.height), _("start"), "dim")
        yield Markers(points[-1:], "text", "disc", 9)


def weight_space(moment: Moment, aspect: float) -> Chart:
    """Each record's line, the cone in which all are right, and the path of the weights."""
    sample = moment.scored
    plane = KnobPlane(moment, aspect, landmark=np.zeros(moment.problem.knobs))
    frame, halves = plane.frame, _right_halves(sample, plane.sums(sample))
    cone = common_part(halves, frame)
    size = area(cone) / frame.height**2 if len(cone) > 2 else 0
    has_cone = size > 1e-9
    shapes: list[Shape] = []
    if len(halves) <= _MOST_LINES and not moment.hurried:
        for piece in pieces(halves, frame):
            right = float((halves[:, 0] + halves[:, 1:] @ piece.mean(axis=0) > 0).mean())
            shapes.append(Area(piece, "good", round(0.16 * right**2, 2)))
    if has_cone and not moment.hurried:
        shapes.append(Area(cone, "good", _CONE_SHADE))
    if has_cone and (moment.hurried or len(halves) > _MOST_LINES):
        shapes.append(Polyline(closed(cone), "good", 2))
    name, is_cut = _("every record right"), moment.problem.knobs > 2
    if size > _WIDE_CONE and not is_cut:  # at its open end; a cut's would not hold still
        shapes.append(Annotation(np.average(cone, 0, np.hypot(*cone.T)), name, "good"))
    elif has_cone or is_cut:  # only for the key
        shapes.append(Area(np.zeros((0, 2)), "good", _CONE_SHADE, name))
    shapes += _record_lines(moment, halves, frame, moment.path[0, plane.knobs])
    shapes += plane.path(arrows=True)

    caption = _("Each record rules out a half. The rest is the cone.")
    if not has_cone and not moment.hurried:
        caption = _("Each record rules out a half. Here nothing is left.")
    if len(sample) < sample.in_all:
        caption = _("The cone of {drawn:,} of the {all:,} records.")
        caption = caption.format(drawn=len(sample), all=sample.in_all)
    chart = plane.chart(_("Weight space"), shapes, caption)
    return replace(chart, needs_equation=is_cut)  # a cut must say that it is one


def _right_halves(sample: Sample, sums: Floats) -> Floats:
    """For each record, the half plane in which its sum gives the right answer."""
    unit, sides = sample.problem.unit, sample.records.targets[:, 0]
    halves = (sums - (float(unit.threshold), 0, 0)) * sides[:, None]
    tie_is_right = sides == unit.tie_sign
    halves[:, 0] += np.where(tie_is_right, float(unit.band), -float(unit.band))
    # A record that these two knobs cannot move may rest on a tie that is right.
    halves[tie_is_right & ~halves.any(axis=1), 0] = 1
    return np.asarray(halves)


def _record_lines(moment: Moment, halves: Floats, frame: Frame, start: Floats) -> Iterator[Shape]:
    """A numbered line for each of a few records, or of many only for the one on show."""
    places = moment.scored.places
    on_show = np.flatnonzero(places == moment.record).tolist()
    inset = 0.07 * frame.height
    taken = [start + inset * np.array([across, -0.8]) for across in (-0.7, 0, 0.7)]  # its label
    for row in range(len(halves)) if len(halves) <= _MOST_LINES else on_show:
        if len(ends := crossing(halves[row], frame)) != 2:
            continue
        yield Polyline(ends, "text", 3) if row in on_show else Polyline(ends, "dim", 1.5)
        # The number stands on the record's right side, where no other does.
        normal = halves[row, 1:] / np.hypot(*halves[row, 1:])
        lower, upper = sorted(ends, key=lambda end: end[1])
        along = (upper - lower) / (np.hypot(*(upper - lower)) or 1)
        spot = lower + inset * (1.3 * along + 0.55 * normal)
        while any(np.hypot(*(spot - other)) < 0.8 * inset for other in taken):
            spot = spot + inset * along
        taken.append(spot)
        number = moment.problem.record_numbers[places[row]]
        yield Annotation(spot, str(number), "text" if row in on_show else "dim")
