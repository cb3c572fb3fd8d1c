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
from marki.panel.views.painter import PlotArea, paint

_MOST_PENS = 3
_REACH = 22  # panel units from a point within which a press takes it


def draw(screen: Screen, box: Box, context: Context) -> None:
    """Draw a pen for each of the first classes, and the eraser, down a box or along it."""
    problem, manual, side = context.scene.problem, context.manual, screen.finger
    classes = problem.classes
    room = max(int((max(box[2:]) + 5) / (side + 5)) - 1, 2)
    count = min(len(classes.codes), _MOST_PENS, room) if classes.labels else 1
    if box.is_tall:
        *places, eraser = box.columns(None, side)[1].rows(*[side] * (count + 1), gap=5)
    else:
        *places, eraser = box.rows(None, side)[1].grid(1, count + 1, 5)

    def choose(pen: int) -> None:
        manual.choose_pen(pen)
        if pen == ERASER:
            context.say(_("Press a point to remove it."))
        else:
            context.say(_("Press the plot to add a point. Drag a point to move it."))

    for pen, place in enumerate(places):
        screen.button("", place, partial(choose, pen), lit=manual.pen == pen, name=f"pen {pen}")
        # With several target columns, a pen gives every one the same label.
        number = pen * (len(class_signs(problem)) - 1) if len(classes.labels) > 1 else pen
        paint(screen, PlotArea(place), [class_markers(problem, np.zeros((1, 2)), number, 20)])
    screen.button("⌫", eraser, partial(choose, ERASER), lit=manual.pen == ERASER, size=26)


def hotspot(field: PlotArea, moment: Moment, context: Context) -> Hotspot:
    """A press takes a point or erases it, or adds one with a pen. A drag then moves it."""
    manual, inputs = context.manual, inputs_on_show(moment)
    held: int | None = None

    def press(point: Point) -> None:
        nonlocal held
        held, has_pen = None, manual.pen not in (None, ERASER)
        places = field.places(moment.drawn.values[:, inputs])
        row = nearest(places, point)
        # Among many points there would be no room to add one, so a pen needs a nearer press.
        reach = _REACH / 4 if has_pen and len(places) > 40 else _REACH
        if math.dist(places[row], point) < field.zoom * reach:
            held = int(moment.drawn.places[row])
            if manual.pen == ERASER:
                manual.remove(held)
                held = None
        elif has_pen:
            held = len(manual.problem.records)
            drag(point)
        else:
            context.explain("boundary")

    def drag(point: Point) -> None:
        if held is not None:
            manual.place(held, field.value(point), (field.frame.width, field.frame.height), inputs)

    return Hotspot(field.box, press, drag, name="plot")
