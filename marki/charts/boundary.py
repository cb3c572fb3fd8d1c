"""The boundary in the plane of two inputs, with the records on it."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from marki.charts.markers import caption, record_markers
from marki.charts.moment import Moment
from marki.charts.polygons import Frame, crossings
from marki.charts.regions import Regions, edge_of, input_plane, input_planes
from marki.charts.shapes import Annotation, Area, Arrow, Axis, Chart, Ink, Polyline, Shape
from marki.exact.scaled import Floats
from marki.language import _
from marki.report.wording import column_names, linear_sum
from marki.scenario.problem import Problem

_SHADE = 0.2  # of a region
_LABEL_GAP = 0.045  # of the frame's mean side, between an arrow and its label
_LIKE_SIZES = 4  # the ratio within which two axes share one scale
_CROWD = 40  # records
_FEW = 8  # records, whose large markers need more room


def inputs_on_show(moment: Moment) -> tuple[int, int]:
    """The inputs along the two axes."""
    return moment.axis_choice.pair(moment.problem.records.rows.width)


def boundary(moment: Moment, aspect: float) -> Chart:
    """The regions of whatever answers. If that is a read-out, the knobs' boundary is there too."""
    problem, drawn, inputs = moment.problem, moment.drawn, inputs_on_show(moment)
    frame = _frame(moment.first_problem, inputs)
    if undistorted := 1 / _LIKE_SIZES < frame.width / frame.height < _LIKE_SIZES:
        frame = frame.widened(aspect)
    plane = input_plane(drawn, inputs, frame, moment.detail)
    regions = plane.regions(moment.weights)
    one_line = problem.rig.weighs_columns and problem.units == 1
    lines = [Polyline(edge, "text", 4 if one_line else 2.5) for edge in regions.edges]
    if moment.readout and (name := moment.readout_name):
        knobs = map(knobs_line, regions.edges)
        if moment.readout.committee.readout == "voted":
            regions, one_line = plane.by_vote(moment.readout), False
        else:
            moment = moment.by_readout()[0]
            regions = plane.regions(moment.weights)
        lines = [*(Polyline(edge, "good", 3.5, name=name) for edge in regions.edges), *knobs]

    shapes = shaded_regions(moment, regions)
    shapes += [Polyline(ends, "dim", 1.5, 0.7) for ends in crossings(plane.unit_planes, frame)]
    if one_line and moment.before is not None:
        shapes += line_before(input_planes(drawn, inputs, moment.before), frame)
    markers = record_markers(moment, lambda sample: sample.values[:, inputs])
    # A crowd of markers would hide the lines.
    shapes += [*lines, *markers] if len(drawn) <= _CROWD else [*markers, *lines]
    names, formula = [column_names(problem)[i] for i in inputs], ""
    if one_line:
        half = input_planes(drawn, inputs, moment.weights)[0]
        formula = equation(moment, half, names)
        if not moment.hurried:  # last, or a marker could hide an arrow's head
            true_angles = undistorted and not problem.ranges
            shapes += _arrows(moment, half, frame, aspect, true_angles=true_angles)

    title, notes = _("Decision boundary"), []
    if not problem.rig.weighs_columns:
        title, notes = _("Fixed units bend the boundary"), [_("Only the last layer learns.")]
    if wide := problem.records.rows.width > 2:
        notes.append(_("The other inputs follow these two by best fit."))
    across, up = (Axis(name, choice=wide) for name in names)
    return Chart(title, frame, shapes, across, up, formula, caption(moment, *notes), undistorted)


def shaded_regions(moment: Moment, regions: Regions) -> list[Shape]:
    """The regions in their classes' colours. There are none while they would flash."""
    if moment.hurried:
        return []
    swapped = moment.upside_down
    return [
        Area(polygon, "dim", 0) if number is None else Area(polygon, number ^ swapped, _SHADE)
        for number, polygon in regions.areas
    ]


def knobs_line(points: Floats) -> Polyline:
    """The knobs' own boundary, beside that of a read-out."""
    return Polyline(points, "dim", 2, dashed=len(points) == 2, name=_("knobs"))


def line_before(planes: Floats, frame: Frame) -> list[Shape]:
    """A dashed line where the boundary was before the correction, if that is in the frame."""
    return [Polyline(ends, "dim", 2, dashed=True) for ends in crossings(planes, frame)]


def equation(moment: Moment, plane: Floats, names: list[str]) -> str:
    """The equation of a half plane's edge, with its `edge_of` on the right."""
    threshold, band = edge_of(moment.problem)
    constant, *slopes = plane.tolist()
    if not any(slopes):
        return _("No line: these weights are 0")
    constant = 0 if math.isclose(constant, -threshold) else constant + threshold
    left = linear_sum(constant, slopes, names, moment.number)
    return f"{left} = {moment.number(threshold)}" + (f" ± {moment.number(band)}" if band else "")


@lru_cache(4)
def _frame(problem: Problem, inputs: tuple[int, int]) -> Frame:
    tables = filter(None, (problem.records, problem.test))
    points = np.vstack([problem.as_sensed(records, inputs) for records in tables])
    return Frame.around(points, 0.5 if len(points) <= _FEW else 0.1)


def _arrows(
    moment: Moment, half: Floats, frame: Frame, aspect: float, *, true_angles: bool
) -> Iterator[Shape]:
    """w and its correction from the origin, or else an arrow to the line's high side.

    w is at the axes' own scale if it fits, and otherwise at a power of 2 of it.
    """
    room = min(-frame.left, frame.right, -frame.bottom, frame.top)
    if not true_angles or room <= frame.height / 6 or len(moment.drawn) > _CROWD:
        page = np.array([frame.width / aspect, frame.height])  # data units in the chart's height
        normal = half[1:] * page
        for ends in crossings(half[None], frame):
            foot = ends.mean(axis=0)
            yield Arrow(foot, foot + 0.13 * page * normal / np.hypot(*normal), "text")
        return
    inputs = inputs_on_show(moment)
    reach = abs(moment.reach[:, np.add(inputs, moment.problem.rig.bias_entries)]).max() or room
    scale = 1 if room / 4 <= reach <= room else 2 ** np.floor(np.log2(room / reach))
    gap = _LABEL_GAP * math.sqrt(frame.width * frame.height)

    def labelled(tail: Floats, tip: Floats, ink: Ink, label: str, side: float) -> Iterator[Shape]:
        yield Arrow(tail, tip, ink)
        if (length := math.dist(tail, tip)) > gap:
            aside = (tip - tail)[::-1] * (-side, side) * gap / length
            yield Annotation((tail + tip) / 2 + aside, label, ink)

    side = 1  # on which w has its label: 1 is its left
    if moment.before is not None and moment.turn is not None:
        both = moment.before, moment.before + moment.turn
        old, new = (scale * input_planes(moment.drawn, inputs, w)[0, 1:] for w in both)
        side = -1 if np.linalg.det([old, new]) < 0 else 1  # labels go outside the triangle
        yield Arrow((0, 0), old, "dim")
        yield from labelled(old, new, "change", "Δw", -1.4 * side)
    yield from labelled(np.zeros(2), scale * half[1:], "text", "w", side)
