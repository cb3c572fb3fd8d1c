"""Working on the boundary by hand: the pens, and points that are placed, moved and erased."""

import math
from functools import partial

import numpy as np

from marki.charts.boundary import inputs_on_show
from marki.charts.markers import class_markers
from marki.charts.moment import Moment
from marki.charts.sample import class_signs
from marki.language import _
from marki.panel.box import Box, Point, nearest
from marki.panel.hotspots import Hotspot
from marki.panel.model.manual import ERASER
from marki.panel.parts.context import Context
from marki.panel.screen import Screen
from marki.panel.views.painter import PlotArea, draw_markers

_MOST_PENS = 3
_REACH = 22  # panel units from a point within which a press takes it


def draw(screen: Screen, box: Box, context: Context) -> None:
    """Draw a pen for each of the first classes, and the eraser, down a box or along it."""
    problem = context.scene.problem
    classes, manual = problem.classes, context.manual
    count = min(len(classes.codes), _MOST_PENS) if classes.labels else 1
    side = screen.finger
    count = max(min(count, int((max(box.w, box.h) + 5) / (side + 5)) - 1), min(count, 2))
    if box.w > box.h:
        *places, eraser = box.rows(None, side, gap=0)[1].grid(1, count + 1, 5)
    else:
        *places, eraser = box.columns(None, side, gap=0)[1].rows(*[side] * (count + 1), gap=5)

    def choose(pen: int) -> None:
        manual.choose_pen(pen)
        if pen == ERASER:
            context.say(_("Press a point to remove it."))
        else:
            context.say(_("Press the plot to add a point. Drag a point to move it."))

    for pen, place in enumerate(places):
        screen.button("", place, partial(choose, pen), lit=manual.pen == pen, name=f"pen {pen}")
        centre = np.array([place.centre])
        # With several target columns, a pen gives every one the same label.
        number = pen * (len(class_signs(problem)) - 1) if len(classes.labels) > 1 else pen
        draw_markers(
            screen, class_markers(centre, number, 14, signed=problem.units == 1), centre, 1
        )
    screen.button("⌫", eraser, partial(choose, ERASER), lit=manual.pen == ERASER, size=26)


def hotspot(field: PlotArea, moment: Moment, context: Context) -> Hotspot:
    """A press takes a point or erases it, or adds one with a pen. A drag then moves it."""
    manual, inputs = context.manual, inputs_on_show(moment)
    held: int | None = None

    def press(point: Point) -> None:
        nonlocal held
        held = None
        places = field.places(moment.drawn.values[:, inputs])
        row = nearest(places, point)
        distance, record = math.dist(places[row], point), int(moment.drawn.places[row])
        # Among many points there would be no room to add one, so a pen needs a nearer press.
        crowded = len(places) > 40 and manual.pen not in (None, ERASER)
        on_a_point = distance < field.zoom * (_REACH / 4 if crowded else _REACH)
        if on_a_point and manual.pen == ERASER:
            manual.remove(record)
        elif on_a_point:
            held = record
        elif manual.pen in (None, ERASER):
            context.explain("boundary")
        else:
            held = len(manual.problem.records)
            drag(point)

    def drag(point: Point) -> None:
        if held is not None:
            manual.place(held, field.value(point), (field.frame.width, field.frame.height), inputs)

    return Hotspot(field.box, press, drag, name="plot")
