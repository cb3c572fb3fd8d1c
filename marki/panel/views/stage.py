"""A view in its box: as many of its charts as there is room for, and what can be touched there."""

import math
from functools import lru_cache, partial

import numpy as np

from marki.charts.boundary import boundary
from marki.charts.charts import Maker, makers
from marki.charts.cube import cube
from marki.charts.moment import Moment
from marki.charts.polygons import Frame
from marki.charts.shapes import NO_AXIS, Chart
from marki.language import N_, _
from marki.panel.box import Box, Point
from marki.panel.hotspots import Hotspot
from marki.panel.model.viewing import Viewing
from marki.panel.parts.context import Context
from marki.panel.parts.explanations import EXPLANATIONS
from marki.panel.replay import remembered
from marki.panel.screen import Screen
from marki.panel.views import points, table
from marki.panel.views.chart import DrawnChart, draw_chart

TAB_NAMES = {
    "boundary": N_("Boundary"),
    "hidden": N_("Hidden"),
    "weights": N_("Weights"),
    "proof": N_("Proof"),
    "error": N_("Error"),
    "table": N_("Table"),
    "scope": N_("Scope"),
}
# What the panel says when a view is pressed
_EXPLANATIONS = {
    "boundary": EXPLANATIONS["boundary"],
    "hidden": N_(
        "The knobs see only what the fixed units make of a record, and draw a line there."
    ),
    "weights": N_("Each correction moves the weights. A flat stretch is a run of right answers."),
    "proof": N_("Each correction adds at least γ to w·u, and at most R² to the square of ‖w‖."),
    "error": N_("How wrong the knobs would be on all the records, as training goes on."),
    "scope": N_("The signals that reach one knob, in machine time. Pick a knob to follow it."),
}
_LEAST_CHART = 470, 360  # the width and height of one among several
_GAP = 36


def draw_view(screen: Screen, box: Box, context: Context, view: str) -> None:
    """Draw a view that suits the machine, with its ground, in a box of any shape."""
    if view == "table":
        table.draw(screen, box, context)
        return
    screen.fill(box, screen.theme.pane)
    screen.touch(box, partial(context.say, _(_EXPLANATIONS[view])), view)
    inside = box.inset(16, 10)
    if view == "scope":
        _scope(screen, inside, context)
        return
    charts = _makers(view, context.scene.problem)
    places = _places(inside, len(charts))
    if view == "hidden" and len(places) == 2:  # from the inputs to what the units make of them
        charts = charts[::-1]
    viewing = context.viewing
    paged = len(places) < len(charts) and view == context.view
    first = viewing.page % len(charts) if paged else 0
    for number, place in enumerate(places):
        drawn = _chart(screen, place, context, charts[(first + number) % len(charts)])
    if paged and not drawn.layout.low and not context.captioned:
        _pager(screen, drawn, context, f"{first + 1}/{len(charts)} ▸")


_makers = lru_cache(4)(makers)


def _made(maker: Maker, moment: Moment, aspect: float) -> Chart:
    if moment.too_large:
        return Chart(
            _("The weights are too large to draw"), Frame(0, 1, 0, 1), NO_AXIS, NO_AXIS, []
        )
    with np.errstate(all="ignore"):
        return maker(moment, aspect)


def _places(box: Box, charts: int) -> list[Box]:
    """A box for each chart that there is room for. The first is the largest."""
    width, height = _LEAST_CHART
    if charts > 1 and box.w >= 2 * width and box.w >= box.h and box.h >= height:
        if charts > 2 and box.h >= 2 * height:
            chief, others = box.columns(0.56 * box.w, None, gap=_GAP)
            return [chief, *others.grid(2, 1, _GAP / 2)]
        return box.grid(1, 2, _GAP)
    if charts > 2 and box.h >= 3.6 * height:
        return box.rows(0.48 * box.h, None, None, gap=_GAP / 2)
    if charts > 1 and box.h >= 2.3 * height:
        return box.rows(0.55 * box.h, None, gap=_GAP / 2)
    return [box]


@remembered
def _chart_at(screen: Screen, box: Box, maker: Maker, moment: Moment, spare: float) -> DrawnChart:
    return draw_chart(screen, box, partial(_made, maker, moment), maker, spare=spare)


def _chart(screen: Screen, box: Box, context: Context, maker: Maker) -> DrawnChart:
    moment, viewing = context.instruments.view_data.moment, context.viewing
    editable = maker is boundary and context.hands_on and not moment.too_large
    spare = screen.finger + 8 if editable else 0
    drawn = _chart_at(screen, box, maker, moment, spare)
    if editable:
        screen.hotspots.append(points.hotspot(drawn.field, moment, context))
        points.pens(screen, drawn.layout.tools, context)
    elif maker is cube:
        screen.hotspots.append(_turning(drawn.field.box, viewing))
    if drawn.chart.across.choice and not context.captioned:
        screen.touch(
            drawn.across_name.at_least(screen.finger), partial(viewing.next_across, 1), "across"
        )
        screen.touch(drawn.up_name.at_least(screen.finger), partial(viewing.next_up, 1), "up")
    return drawn


def _scope(screen: Screen, box: Box, context: Context) -> None:
    if oscillogram := context.instruments.view_data.oscillogram:
        until = math.inf if context.scene.averaged else context.instruments.timeline.now / 1e6
        draw_chart(screen, box, partial(oscillogram.chart, until=until), "scope")
    else:
        screen.text(_("The scope waits for a record."), box, 22, screen.theme.dim)


def _turning(box: Box, viewing: Viewing) -> Hotspot:
    """A drag turns the box of three inputs."""
    last: Point = (0, 0)

    def press(point: Point) -> None:
        nonlocal last
        last = point

    def drag(point: Point) -> None:
        viewing.turn(180 * (last[0] - point[0]) / box.h, 180 * (point[1] - last[1]) / box.h)
        press(point)

    return Hotspot(box, press, drag, name="plot")


def _pager(screen: Screen, drawn: DrawnChart, context: Context, label: str) -> None:
    """The button that brings on a view's other charts."""
    title, size = drawn.layout.title, drawn.layout.size
    place = Box(title.right - 3.4 * size, title.y, 3.4 * size, 1.4 * size)
    screen.fill(place, screen.theme.raised, 6)
    screen.text(label, place, size)
    screen.touch(place.at_least(screen.finger), context.viewing.next_page, "next chart")
