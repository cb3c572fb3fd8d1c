"""Where each part goes: left to right as the signal flows, and the working below."""

from collections.abc import Callable

import pygame

from marki.panel.box import Box
from marki.panel.canvas import Canvas
from marki.panel.desk import Desk
from marki.panel.parts import (
    boundary,
    charts,
    controls,
    dialogs,
    knobs,
    response,
    sensors,
    table,
    wiring,
)
from marki.panel.parts.common import View
from marki.scenario.problem import Problem

Part = Callable[[Canvas, Box, View], None]


def draw(surface: pygame.Surface, desk: Desk) -> Canvas:
    """One frame. The canvas that it returns knows what can be touched."""
    c = Canvas(surface, desk.theme)
    surface.fill(c.theme.ground)
    views = [View(desk, *pair) for pair in zip(desk.machines, desk.scenes(), strict=True)]
    view = views[0]
    strip, stage, sentence, foot = c.box.inset(20, 12).rows(58, None, 54, 104, gap=8)
    controls.name_strip(c, strip, view)
    if desk.comparing:
        for half, each in zip(stage.grid(1, 2, 20), views, strict=True):
            _one_of_two(c, half, each)
    else:
        _machine(c, stage, view)
    controls.narration(c, sentence, view)
    if desk.showcase:
        controls.caption(c, foot, view)
    else:
        transport, tools = foot.rows(54, None, gap=8)
        controls.transport(c, transport, view)
        controls.tools(c, tools, view)
    if desk.dialog:
        dialogs.draw(c, desk)
    return c


def _machine(c: Canvas, box: Box, view: View) -> None:
    problem = view.scene.problem
    panes = _panes(problem)
    if view.desk.big_plot and boundary.suits(problem):
        plot, box = box.columns(860, None)
        boundary.draw(c, plot, view)
        bay, working = box.rows(box.h * 0.68, None)
        knobs.draw(c, bay, view)
        table.draw(c, working, view)
        return
    cabinets, working = box.rows(box.h * 0.68, None)
    pictured = sensors.picture_shape(problem) or problem.records.rows.width > sensors.MOST_SWITCHES
    left, bay, right = cabinets.columns(
        420 if pictured else 310, None, 340 if problem.classes.scheme == "code" else 420, gap=8
    )
    sensors.draw(c, left, view)
    knobs.draw(c, bay, view)
    response.draw(c, right, view)
    for (part, _), pane in zip(panes, working.columns(*(width for _, width in panes)), strict=True):
        part(c, pane, view)


def _panes(problem: Problem) -> list[tuple[Part, float | None]]:
    """The parts below the machine, with their widths."""
    if problem.wiring:
        return [
            (charts.curve, None),
            (wiring.projection, 800 if problem.units > 2 else 480),
            (wiring.wires, 440),
        ]
    panes: list[tuple[Part, float | None]] = [(table.draw, None)]
    if boundary.suits(problem):
        panes.insert(0, (boundary.draw, 440))
    elif problem.classes.labels:
        panes.insert(0, (charts.curve, 440))
    if problem.knobs <= charts.MOST_CURVES:
        panes.append((charts.history, 440))
    elif sensors.picture_shape(problem):
        panes.append((wiring.projection, 440 if problem.units < 3 else 640))
    elif boundary.suits(problem) and problem.classes.labels:
        panes.append((charts.curve, 440))
    return panes


def _one_of_two(c: Canvas, box: Box, view: View) -> None:
    top, bay, figures, working = box.rows(44, box.h * 0.58, 36, None, gap=6)
    label, answer = top.inset(4, 0).columns(None, 280)
    c.text(view.machine.label, label, 30, align="left", face="bold")
    c.text(response.verdict_on_record(view), answer, 26, align="right", face="bold")
    knobs.draw(c, bay, view)
    counters, lamp = figures.inset(4, 0).columns(None, 250)
    c.text(controls.counters(view.machine), counters, 24, c.theme.dim, "left")
    controls.lockstep_lamp(c, lamp, view)
    parts = [
        part for part, _ in _panes(view.scene.problem) if part not in (table.draw, wiring.wires)
    ]
    for part, pane in zip(parts, working.grid(1, len(parts) or 1), strict=False):
        part(c, pane, view)
