"""The boundary in the plane of two inputs, with the records on it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from marki.charts.markers import caption, record_markers
from marki.charts.moment import Moment
from marki.charts.polygons import Frame, crossing
from marki.charts.regions import InputPlane, Regions, edge_of, input_plane
from marki.charts.sample import wear_at
from marki.charts.shapes import Annotation, Area, Arrow, Axis, Chart, Ink, Polyline, Shape
from marki.exact.scaled import Floats
from marki.language import _, pgettext
from marki.report.names import READOUT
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
    problem, inputs = moment.problem, inputs_on_show(moment)
    frame = _frame(moment.first_problem, inputs)
    if undistorted := 1 / _LIKE_SIZES < frame.width / frame.height < _LIKE_SIZES:
        frame = frame.widened(aspect)
    detail = moment.detail
    if moment.hurried:  # the line is traced anew in each frame, and too fast to be studied
        detail = detail._replace(grid_cells=detail.grid_cells // 2)
    plane = input_plane(problem, inputs, frame, detail, wear_at(problem, moment.now.step))
    regions = plane.regions(moment.weights)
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

    shapes = shaded_regions(moment, regions)
    unit_lines = (crossing(half, frame) for half in plane.unit_planes)
    shapes += [Polyline(ends, "dim", 1.5, shade=0.7) for ends in unit_lines if len(ends) == 2]
    if one_line and moment.before is not None:
        shapes += line_before(plane.planes(moment.before)[0], frame)
    markers = record_markers(moment, lambda sample: sample.values[:, inputs])
    # A crowd of markers would hide the lines.
    shapes += [*lines, *markers] if len(moment.drawn) <= _CROWD else [*markers, *lines]
    if one_line and not moment.hurried:  # last, or a marker could hide an arrow's head
        shapes += _arrows(moment, plane, aspect)

    wide = problem.records.rows.width > 2
    title, notes = _("Decision boundary"), []
    if not problem.rig.weighs_columns:
        title, notes = _("Fixed units bend the boundary"), [_("Only the last layer learns.")]
    if wide:
        notes.append(_("The other inputs follow these two by best fit."))
    return Chart(
        title,
        frame,
        Axis(names[0], choice=wide),
        Axis(names[1], choice=wide),
        shapes,
        equation=equation(moment, plane.planes(moment.weights)[0], names) if one_line else "",
        caption=caption(moment, *notes),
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
    threshold, band = edge_of(moment.problem.unit)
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


def _arrows(moment: Moment, plane: InputPlane, aspect: float) -> Iterator[Shape]:
    """w and its correction from the origin, or else an arrow to the line's high side."""
    half, frame = plane.planes(moment.weights)[0], plane.frame
    true_angles = math.isclose(frame.width, aspect * frame.height) and not moment.problem.ranges
    room = min(-frame.left, frame.right, -frame.bottom, frame.top)
    if true_angles and room > frame.height / 6 and len(moment.drawn) <= _CROWD:
        yield from _weight_arrows(moment, plane, room)
    elif len(ends := crossing(half, frame)) == 2:
        page = np.array([frame.width / aspect, frame.height])  # data units in the chart's height
        normal = half[1:] * page
        foot = ends.mean(axis=0)
        yield Arrow(foot, foot + 0.13 * page * normal / np.hypot(*normal), "text")


def _weight_arrows(moment: Moment, plane: InputPlane, room: float) -> Iterator[Shape]:
    """The arrows of w and Δw, at the axes' own scale if they fit, or else by a power of 2."""
    knobs = np.add(plane.inputs, moment.problem.rig.bias_entries)
    reach = float(abs(moment.reach[:, knobs]).max()) or room
    scale = 1.0 if room / 4 <= reach <= room else 2.0 ** math.floor(math.log2(room / reach))
    gap = _LABEL_GAP * math.sqrt(plane.frame.width * plane.frame.height)

    def tip(weights: Floats) -> Floats:
        return scale * plane.planes(weights)[0, 1:]

    def labelled(tail: Floats, tip: Floats, ink: Ink, label: str, side: int) -> Iterator[Shape]:
        yield Arrow(tail, tip, ink)
        if (length := math.dist(tail, tip)) > gap:
            aside = (tip - tail)[::-1] * (-side, side) * gap * len(label) ** 0.5 / length
            yield Annotation((tail + tip) / 2 + aside, label, ink)

    side = 1  # on which w has its label: 1 is its left
    if moment.before is not None and moment.turn is not None:
        old, new = tip(moment.before), tip(moment.before + moment.turn)
        side = 1 if old[0] * new[1] >= old[1] * new[0] else -1  # labels go outside the triangle
        yield Arrow((0, 0), old, "dim")
        yield from labelled(old, new, "change", "Δw", -side)
    yield from labelled(np.zeros(2), tip(moment.weights), "text", "w", side)
