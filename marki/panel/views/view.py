"""A view in its box: as many of its charts as there is room for, and what can be touched there."""

from functools import partial

import numpy as np

from marki.charts.boundary import boundary
from marki.charts.catalogue import Maker, makers
from marki.charts.cube import cube
from marki.charts.moment import Moment
from marki.language import N_, _
from marki.panel.box import Box, Point
from marki.panel.hotspots import Hotspot
from marki.panel.model.viewing import Viewing
from marki.panel.parts.context import Context
from marki.panel.parts.explanations import EXPLANATIONS
from marki.panel.replay import remembered
from marki.panel.screen import Screen
from marki.panel.views import pens, table
from marki.panel.views.chart import Drawn, draw_chart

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
    inside, data = box.inset(16, 10), context.instruments.view_data
    if view == "scope" and data.oscillogram:
        until = np.inf if context.scene.averaged else context.instruments.timeline.now / 1e6
        draw_chart(screen, inside, partial(data.oscillogram.chart, until=until), view)
    elif view == "scope":
        screen.text(_("The scope waits for a record."), inside, 22, screen.theme.dim)
    elif data.moment.too_large:
        screen.paragraph(_("The weights are too large to draw"), inside, 24, face="bold")
    else:
        _charts(screen, inside, context, view)


def _charts(screen: Screen, box: Box, context: Context, view: str) -> None:
    """Draw those of a view's charts that fit, and a button that brings on the others."""
    charts = makers(view, context.scene.problem)
    places = _places(box, len(charts))
    if view == "hidden" and len(places) == 2:  # from the inputs to what the units make of them
        charts.reverse()
    paged = len(places) < len(charts) and view == context.view
    first = context.viewing.page % len(charts) if paged else 0
    for place, maker in zip(places, charts[first:] + charts, strict=False):
        corner = _chart(screen, place, context, maker)
    if paged and corner.h and not context.captioned:
        button = corner.at_most(h=0.4 * corner.w)
        screen.fill(button, screen.theme.raised, 6)
        screen.text(f"{first + 1}/{len(charts)} ▸", button, 0.7 * button.h)
        screen.touch(button.at_least(screen.finger), context.viewing.next_page, "next chart")


def _places(box: Box, charts: int) -> list[Box]:
    """A box for each chart that there is room for. The first is the largest."""
    width, height = _LEAST_CHART
    if charts > 1 and box.w >= max(2 * width, box.h) and box.h >= height:
        if charts > 2 and box.h >= 2 * height:
            chief, others = box.columns(0.56 * box.w, None, gap=_GAP)
            return [chief, *others.grid(2, 1, _GAP / 2)]
        return box.grid(1, 2, _GAP)
    if (rows := min(int(box.h / (1.2 * height)), charts)) > 1:
        return box.rows(box.h / 2, *[None] * (rows - 1), gap=_GAP / 2)
    return [box]


@remembered
def _chart_at(screen: Screen, box: Box, maker: Maker, moment: Moment, spare: float) -> Drawn:
    with np.errstate(all="ignore"):
        return draw_chart(screen, box, partial(maker, moment), maker, spare)


def _chart(screen: Screen, box: Box, context: Context, maker: Maker) -> Box:
    """Draw one chart, and note what a press on it does. Returns the corner beside its title."""
    moment, viewing = context.instruments.view_data.moment, context.viewing
    editable = maker is boundary and context.hands_on
    spare = screen.finger + 8 if editable else 0
    field, corner, tools, names = _chart_at(screen, box, maker, moment, spare)
    if editable:
        screen.hotspots.append(pens.hotspot(field, moment, context))
        pens.draw(screen, tools, context)
    elif maker is cube:
        screen.hotspots.append(_turning(field.box, viewing))
    if names and not context.captioned:
        across, up = (name.at_least(screen.finger) for name in names)
        screen.touch(across, partial(viewing.next_across, 1), "across")
        screen.touch(up, partial(viewing.next_up, 1), "up")
    return corner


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
