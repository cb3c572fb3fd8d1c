"""The boundary in the plane of two inputs, with the records on it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from marki.charts.markers import record_markers, sampling_note, saturation_note
from marki.charts.moment import Moment
from marki.charts.polygons import Frame, Point, crossing
from marki.charts.regions import MOST_EXACT_UNITS, InputPlane, Regions, edge_of, input_plane
from marki.charts.sample import wear_at
from marki.charts.shapes import Area, Arrow, Axis, Chart, Polyline, Shape
from marki.exact.scaled import Floats
from marki.language import _, pgettext
from marki.report.names import READOUT
from marki.report.wording import column_names, linear_sum
from marki.scenario.problem import Problem

_SHADE = 0.2  # of a region
_CROWD = 40  # records
_FEW = 8  # records, whose large markers need more room


def inputs_on_show(moment: Moment) -> tuple[int, int]:
    """The inputs along the two axes."""
    return moment.axis_choice.pair(moment.problem.records.rows.width)


def boundary(moment: Moment, aspect: float) -> Chart:
    """The regions of whatever answers. If that is a read-out, the knobs' boundary is there too."""
    problem, inputs = moment.problem, inputs_on_show(moment)
    frame = _frame(moment.first_problem, inputs)
    if undistorted := frame.nearly_square:
        frame = frame.widened(aspect)
    plane = input_plane(problem, inputs, frame, moment.detail, wear_at(problem, moment.now.step))
    moving = moment.hurried or 0 < moment.turned < 1
    regions = plane.regions(moment.weights, rough=moving, filled=not moment.hurried)
    names = [column_names(problem)[i] for i in inputs]
    one_line = problem.rig.weighs_columns and problem.units == 1
    lines: list[Shape] = [Polyline(edge, "text", 4 if one_line else 2.5) for edge in regions.edges]
    if moment.readout and (name := readout_name(moment)):
        lines = [knobs_line(edge) for edge in regions.edges]
        if moment.readout.committee.readout == "voted":
            regions, one_line = plane.by_vote(moment.readout), False
        else:
            moment = by_readout(moment)[0]
            regions = plane.regions(moment.weights)
        lines = [Polyline(edge, "good", 3.5, name=name) for edge in regions.edges] + lines

    shapes = [*shaded_regions(moment, regions), *_unit_lines(plane, frame)]
    if one_line and moment.before is not None and not moment.hurried:
        shapes += line_before(plane.planes(moment.before)[0], frame)
    markers = record_markers(moment, lambda sample: sample.values[:, inputs])
    # A crowd of markers would hide the lines.
    shapes += [*lines, *markers] if len(moment.drawn) <= _CROWD else [*markers, *lines]
    if one_line and not moment.hurried:  # last, or a marker could hide an arrow's head
        shapes += _arrows(moment, plane, frame, aspect)

    wide = problem.records.rows.width > 2
    notes = [
        _("The other inputs follow these two by best fit.") if wide else "",
        sampling_note(moment),
        saturation_note(moment),
    ]
    if problem.rig.weighs_columns:
        title = _("Decision boundary")
    else:
        title = _("Fixed units bend the boundary")
        notes.insert(0, _("Only the last layer learns."))
    return Chart(
        title,
        frame,
        Axis(names[0], choice=wide),
        Axis(names[1], choice=wide),
        shapes,
        equation=equation(moment, plane.planes(moment.weights)[0], names) if one_line else "",
        caption=" ".join(filter(None, notes)),
        undistorted=undistorted,
    )


def shaded_regions(moment: Moment, regions: Regions) -> list[Shape]:
    """The regions in their classes' colours. There are none while they would flash."""
    if moment.hurried:
        return []
    swapped = moment.upside_down
    return [
        Area(polygon, "dim", 0) if number is None else Area(polygon, number ^ swapped, _SHADE)
        for number, polygon in regions.areas
    ]


def by_readout(moment: Moment) -> tuple[Moment, str]:
    """The moment with the weights that answer in the knobs' place, and their name for a key.

    They need none while there is no other read-out. A vote has no one plane, so the knobs stay.
    """
    if not (moment.readout and (name := readout_name(moment))):
        return moment, ""
    if moment.readout.committee.readout == "voted":
        return replace(moment, readout=None), _("knobs")
    now = replace(moment.now, knobs=moment.readout.weights)
    return replace(moment, now=now, before=None, turn=None), name


def knobs_line(points: Floats) -> Polyline:
    """The knobs' own boundary, beside that of a read-out."""
    return Polyline(points, "dim", 2, dashed=len(points) == 2, name=_("knobs"))


def line_before(plane: Floats, frame: Frame) -> list[Shape]:
    """A dashed line where the boundary was before the correction, if that is in the frame."""
    ends = crossing(plane, frame)
    return [Polyline(ends, "dim", 2, dashed=True)] if len(ends) == 2 else []


def readout_name(moment: Moment) -> str:
    """The read-out's entry in a key. It is empty if the read-out is the knobs themselves."""
    readout = moment.readout
    if readout is None or not readout.committee.stacks:
        return ""
    name = readout.committee.readout
    if name != "voted" and np.array_equal(readout.weights.floats(), moment.weights):
        return ""
    return _("{name} read-out").format(name=pgettext(READOUT, name))


def equation(moment: Moment, plane: Floats, names: Sequence[str]) -> str:
    """The equation of a half plane's edge, with its `edge_of` on the right."""
    threshold, band = edge_of(moment.problem.scenario.unit)
    if not plane[1:].any():
        return _("No line: these weights are 0")
    constant = plane[0] + threshold
    if abs(constant) <= 1e-12 * abs(threshold):  # what is left is rounding
        constant = 0
    left = linear_sum(constant, plane[1:].tolist(), names, moment.number)
    return f"{left} = {moment.number(threshold)}" + (f" ± {moment.number(band)}" if band else "")


@lru_cache(4)
def _frame(problem: Problem, inputs: tuple[int, int]) -> Frame:
    tables = filter(None, (problem.records, problem.test))
    points = np.vstack([problem.as_sensed(records, inputs) for records in tables])
    return Frame.around(points, 0.5 if len(points) <= _FEW else 0.1)


def _unit_lines(plane: InputPlane, frame: Frame) -> list[Shape]:
    if len(plane.unit_planes) > MOST_EXACT_UNITS:
        return []
    lines = (crossing(half, frame) for half in plane.unit_planes)
    return [Polyline(ends, "dim", 1.5, shade=0.7) for ends in lines if len(ends) == 2]


def _arrows(moment: Moment, plane: InputPlane, frame: Frame, aspect: float) -> Iterator[Arrow]:
    """w and its correction from the origin, or else an arrow to the line's high side."""
    half = plane.planes(moment.weights)[0]
    true_angles = math.isclose(frame.width, aspect * frame.height) and not moment.problem.ranges
    room = min(-frame.left, frame.right, -frame.bottom, frame.top)
    if true_angles and room > frame.height / 6 and len(moment.drawn) <= _CROWD:
        yield from _weight_arrows(moment, plane, room)
    elif len(ends := crossing(half, frame)) == 2:
        page = np.array([frame.width / aspect, frame.height])  # data units in the chart's height
        normal = half[1:] * page
        foot = ends.mean(axis=0)
        yield Arrow(_point(foot), _point(foot + 0.13 * page * normal / np.hypot(*normal)), "text")


def _weight_arrows(moment: Moment, plane: InputPlane, room: float) -> Iterator[Arrow]:
    """The arrows of w and Δw, at the axes' own scale if they fit, or else by a power of 2."""
    ahead = moment.path if moment.foreseen is None else np.vstack([moment.path, moment.foreseen])
    knobs = np.add(inputs_on_show(moment), moment.problem.rig.bias_entries)
    reach = float(abs(ahead[:, knobs]).max()) or room
    scale = 1.0 if room / 4 <= reach <= room else 2.0 ** math.floor(math.log2(room / reach))

    def tip(weights: Floats) -> Point:
        return _point(scale * plane.planes(weights)[0, 1:])

    side = 1
    if moment.before is not None and moment.turn is not None:
        old, new = tip(moment.before), tip(moment.before + moment.turn)
        side = 1 if old[0] * new[1] >= old[1] * new[0] else -1  # labels go outside the triangle
        yield Arrow((0, 0), old, "dim")
        yield Arrow(old, new, "change", "Δw", -side)
    yield Arrow((0, 0), tip(moment.weights), "text", "w", side)


def _point(pair: Floats) -> Point:
    return float(pair[0]), float(pair[1])
