"""The teaching rig as a circuit: sensors on top, knobs under them, and the response beside."""

from marki.panel.box import Box
from marki.panel.parts import bay, response, sensors
from marki.panel.parts.context import Context
from marki.panel.screen import Screen

WIDEST_STACK = 800  # in a box no wider, the response lies under the knobs


def draw(screen: Screen, box: Box, context: Context) -> None:
    """Draw the three cabinets and the wires between them. In a narrow box they are stacked."""
    if box.w <= WIDEST_STACK:
        left, right = box.rows(None, 184, gap=6)
    else:
        width = 340 if box.w > 1150 else 264
        if context.scene.problem.units > 1:
            width += 30
        left, right = box.columns(None, width, gap=6)
    top, below = left.rows(sensors.height(left, context), None, gap=6)
    terminals = bay.draw(screen, below, context)
    feedback = sensors.draw(screen, top, context, bay.inlets(below, context))
    response.draw(screen, right, context, terminals, feedback)
