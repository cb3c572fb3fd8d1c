"""The boundary of three inputs: a plane in a box that can be turned."""

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

import numpy as np

from marki.charts.boundary import by_readout, equation, knobs_line
from marki.charts.markers import caption, record_markers
from marki.charts.moment import AxisChoice, Moment
from marki.charts.polygons import Frame, closed, cut
from marki.charts.regions import half_planes, levels_map, sum_planes
from marki.charts.sample import Sample
from marki.charts.shapes import NO_AXIS, Align, Annotation, Area, Arrow, Chart, Polyline, Shape
from marki.exact.numerals import short
from marki.exact.scaled import Array, Floats
from marki.language import _
from marki.report.wording import column_names
from marki.scenario.problem import Problem

_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], float)
_REACH = 1.72  # from the middle of the box, whose corners are at ±1, to the edge of the frame
_LETTER = 0.13  # about how wide one is, on a small chart


def cube(moment: Moment, aspect: float) -> Chart:
    """The records in a box that spans their ranges, and the plane that cuts it."""
    problem, knobs = moment.problem, moment.weights
    moment, name = by_readout(moment)
    middles, halves = _ranges(moment.first_problem)
    camera = _camera(moment.axis_choice)
    page, towards_viewer = camera[:, :2], camera[:, 2]
    names = column_names(problem)

    def in_user_units(weights: Floats) -> Floats:
        return sum_planes(moment.drawn.scorer, levels_map(problem, (0, 1, 2)), weights).ravel()

    def in_the_box(weights: Floats) -> Floats:
        plane = in_user_units(weights)
        return np.append(plane[0] + plane[1:] @ middles, plane[1:] * halves)

    def places(sample: Sample) -> Floats:
        return np.asarray((sample.values - middles) / halves)

    plane = in_the_box(moment.weights)
    normal, polygon = plane[1:], section(plane)

    def behind(sample: Sample) -> Array:
        return np.asarray((plane[0] + places(sample) @ normal) * (normal @ towards_viewer) < 0)

    shapes = [] if moment.hurried else list(_walls(moment, plane, camera))
    if len(polygon) and not moment.hurried:
        shapes.append(Area(polygon @ page, "text", 0.24))
    shapes += _edges(camera, names, middles, halves)
    if len(polygon):
        shapes.append(Polyline(closed(polygon) @ page, "text", 3.5, name=name))
        foot = polygon.mean(axis=0)
        tip = foot + 0.6 * normal / np.linalg.norm(normal)
        shapes.append(Arrow(foot @ page, tip @ page, "text"))
    if name and moment.readout and len(outline := section(in_the_box(knobs))):
        shapes.append(knobs_line(closed(outline) @ page))
    shapes += record_markers(
        moment, lambda sample: places(sample) @ page, None if moment.hurried else behind
    )
    return Chart(
        _("Decision plane"),
        _frame(names).widened(aspect),
        NO_AXIS,
        NO_AXIS,
        shapes,
        equation=equation(moment, in_user_units(moment.weights), names),
        caption=caption(moment, _("Paler records lie behind the plane.")),
        undistorted=True,
    )


def _frame(names: list[str]) -> Frame:
    """The box at any tilt with its markers, and room under it and on its left for the names."""
    left = 1.2 * _REACH + _LETTER * max(min(len(names[2]), 16) - 3, 0)
    return Frame(-left, 1.3 * _REACH, -1.38 * _REACH, 1.2 * _REACH)


def section(plane: Floats) -> Floats:
    """The corners, in order, of the polygon in which a plane cuts the box. There may be none."""
    ends = np.vstack(
        [cut(_face(axis, side), plane)[1] for axis, side in product(range(3), (-1, 1))]
    )
    corners = np.unique(ends.round(9), axis=0)
    if len(corners) < 3:
        return corners[:0]
    flat = np.delete(corners - corners.mean(axis=0), abs(plane[1:]).argmax(), axis=1)
    return np.asarray(corners[np.argsort(np.arctan2(flat[:, 1], flat[:, 0]))])


@lru_cache(2)
def _ranges(problem: Problem) -> tuple[Floats, Floats]:
    """The middle of each input's range, and half of its length."""
    values = problem.as_sensed(problem.records)
    least, most = values.min(axis=0), values.max(axis=0)
    return (least + most) / 2, np.where(most > least, (most - least) / 2, 1)


def _camera(axis_choice: AxisChoice) -> Floats:
    """Inputs × (right, up, towards the viewer). The third input stands upright."""
    yaw, pitch = math.radians(axis_choice.yaw), math.radians(axis_choice.pitch)
    right = np.array([math.cos(yaw), math.sin(yaw), 0])
    towards = np.array([math.sin(yaw), -math.cos(yaw), math.tan(pitch)]) * math.cos(pitch)
    return np.column_stack([right, np.cross(towards, right), towards])


def _face(axis: int, side: float) -> Floats:
    return np.insert(_SQUARE, axis, side, axis=1)


def _walls(moment: Moment, plane: Floats, camera: Floats) -> Iterator[Shape]:
    """The three far walls, each part in the colour of its answer."""
    halves = list(half_planes(moment.problem, plane[np.newaxis]))
    for axis, shade in enumerate((0.17, 0.22, 0.27)):
        wall = _face(axis, -1 if camera[axis, 2] > 0 else 1)
        for number, (half,) in enumerate(halves):
            if len(part := cut(wall, half)[0]) > 2:
                yield Area(part @ camera[:, :2], number ^ moment.upside_down, shade)


def _edges(camera: Floats, names: list[str], middles: Floats, halves: Floats) -> Iterator[Shape]:
    """The twelve edges. For each input, an outer edge bears its name and the ends of its range."""
    for axis, name in enumerate(names):
        edges = np.stack([_face(axis, -1), _face(axis, 1)], axis=1) @ camera[:, :2]
        for edge in edges:
            yield Polyline(edge, "dim", 1.5, shade=0.6)
        centres = edges.mean(axis=1)
        along = edges[0, 1] - edges[0, 0]
        outwards = np.array([along[1], -along[0]]) / (np.hypot(*along) or 1)
        if outwards @ (0.2, 1) > 0:  # below the box, or to its left
            outwards = -outwards
        outer = int((centres @ outwards).argmax())
        yield Arrow(edges[outer, 0], edges[outer, 1], "dim")
        align: Align = "centre"
        if abs(outwards[0]) > 0.3:
            align = "left" if outwards[0] > 0 else "right"
        least, most = (short(float(middles[axis] + side * halves[axis])) for side in (-1, 1))
        yield Annotation(
            centres[outer] + 0.5 * outwards, f"{name}\n{least} → {most}", "text", align
        )
