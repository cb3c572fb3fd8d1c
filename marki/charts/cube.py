"""The boundary of three inputs: a plane in a box that can be turned."""

from collections.abc import Iterator

import numpy as np

from marki.charts.boundary import equation, knobs_line
from marki.charts.markers import caption, record_markers
from marki.charts.moment import Moment
from marki.charts.polygons import Frame, closed, common_part
from marki.charts.regions import input_planes, straight_areas
from marki.charts.sample import Sample
from marki.charts.shapes import Align, Annotation, Area, Arrow, Chart, Polyline, Shape
from marki.exact.numerals import short
from marki.exact.scaled import Floats
from marki.language import _
from marki.report.wording import column_names

_SQUARE = Frame(-1, 1, -1, 1).corners
# The box's corners are at ±1. It is what these six half spaces have in common.
_INSIDE = np.insert(np.vstack([np.eye(3), -np.eye(3)]), 0, 1 + 1e-12, axis=1)
_LETTER = 0.13  # about how wide one is, on a small chart


def cube(moment: Moment, aspect: float) -> Chart:
    """The records in a box that spans their ranges, and the plane that cuts it."""
    problem, first, knobs = moment.problem, moment.first_problem, moment.weights
    moment, name = moment.by_readout()
    names, values = column_names(problem), first.as_sensed(first.records)
    least, spread = values.min(axis=0), np.ptp(values, axis=0)
    middles, halves = least + spread / 2, np.where(spread, spread / 2, 1)

    # The third input stands upright.
    yaw, pitch = np.radians([moment.axis_choice.yaw, moment.axis_choice.pitch])
    right = np.cos(yaw), np.sin(yaw), 0
    towards_viewer = np.cos(pitch) * np.array([np.sin(yaw), -np.cos(yaw), np.tan(pitch)])
    page = np.column_stack([right, np.cross(towards_viewer, right)])

    def in_the_box(half: Floats) -> Floats:
        return np.append(half[0] + half[1:] @ middles, half[1:] * halves)

    def places(sample: Sample) -> Floats:
        return np.asarray((sample.values - middles) / halves)

    def shades(sample: Sample) -> Floats:
        behind = (plane[0] + places(sample) @ normal) * (normal @ towards_viewer) < 0
        return np.where(behind & (not moment.hurried), 0.62, 1)

    own, answering = (input_planes(moment.drawn, (0, 1, 2), w)[0] for w in (knobs, moment.weights))
    plane = in_the_box(answering)
    normal, polygon = plane[1:], section(plane)
    shapes: list[Shape] = []
    if not moment.hurried:
        for axis, shade in enumerate((0.17, 0.22, 0.27)):
            far_wall = _face(axis, np.copysign(1, -towards_viewer[axis]))
            for number, part in straight_areas(problem, plane[None], far_wall):
                shapes.append(Area(part @ page, int(number != moment.upside_down), shade))
        shapes.append(Area(polygon @ page, "text", 0.24))
    for axis, ends in enumerate(zip(middles - halves, middles + halves, strict=True)):
        shapes += _edges(axis, page, f"{names[axis]}\n{' → '.join(map(short, ends))}")
    if len(polygon):
        foot = polygon.mean(axis=0)
        tip = foot + 0.6 * normal / np.linalg.norm(normal)
        shapes.append(Polyline(closed(polygon) @ page, "text", 3.5, name=name))
        shapes.append(Arrow(foot @ page, tip @ page, "text"))
    if name and moment.readout and len(outline := section(in_the_box(own))):
        shapes.append(knobs_line(closed(outline) @ page))
    shapes += record_markers(moment, lambda sample: places(sample) @ page, shades)
    # The box at any tilt with its markers, and room under it and on its left for the names
    frame = Frame(-2.06 - _LETTER * len(names[2][3:16]), 2.24, -2.37, 2.06)
    return Chart(
        _("Decision plane"),
        frame.widened(aspect),
        shapes,
        equation=equation(moment, answering, names),
        caption=caption(moment, _("Paler records lie behind the plane.")),
        undistorted=True,
    )


def section(plane: Floats) -> Floats:
    """The corners, in order, of the polygon in which a plane cuts the box. There may be none."""
    normal = plane[1:]
    if not normal.any():
        return np.zeros((0, 3))
    nearest = -plane[0] * normal / (normal @ normal)
    along = np.linalg.svd([normal])[2][1:]
    return common_part(_INSIDE, nearest + 2 * _SQUARE @ along).reshape(-1, 3)


def _face(axis: int, side: float) -> Floats:
    return np.insert(_SQUARE, axis, side, axis=1)


def _edges(axis: int, page: Floats, label: str) -> Iterator[Shape]:
    """The four edges that run along an axis. An outer one is an arrow, and bears the label."""
    edges = np.stack([_face(axis, -1), _face(axis, 1)], axis=1) @ page
    yield from (Polyline(edge, "dim", 1.5, 0.6) for edge in edges)
    outwards = page[axis, ::-1] * (1, -1) / (np.hypot(*page[axis]) or 1)
    if outwards @ (0.2, 1) > 0:  # it must be below the box, or to its left
        outwards *= -1
    tail, tip = max(edges, key=lambda edge: edge[0] @ outwards)
    yield Arrow(tail, tip, "dim")
    align: Align = "left" if outwards[0] > 0.3 else "right" if outwards[0] < -0.3 else "centre"
    yield Annotation((tail + tip + outwards) / 2, label, "text", align)
