"""The 1960 rig as its cabinet: photocells, plugboard, motor modules and response units."""

from marki.panel.box import Box
from marki.panel.parts import plugboard, response, retina, trainer, wall
from marki.panel.parts.context import Context
from marki.panel.parts.wires import Terminals
from marki.panel.screen import Screen
from marki.panel.theme import GLASS

_GAP = 4


def draw(screen: Screen, box: Box, context: Context, *, cramped: bool) -> None:
    """Draw the four bays side by side on their plinth, or in a tall box two above two.

    If it is `cramped`, a finger gets the plugboard's room to draw in, and a close-up of a dial.
    """
    box, plinth = box.rows(None, 12, gap=0)
    screen.fill(plinth.inset(6, 0), screen.theme.raised, 3)
    drawing = cramped and trainer.is_wanted(context)
    if box.w > 1.9 * box.h:
        left, right = box.split(0.47 if drawing else 0.395, _GAP)
        share, response_width = 0.445, max(0.21 * box.w, 250 if cramped else 290)
    else:
        height = 0.66 * box.h if drawing else min(0.47 * box.h, 0.43 * box.w)
        left, right = box.rows(height, None, gap=_GAP)
        share, response_width = 0.56, max(0.36 * box.w, 250)
    modules, answer = right.columns(None, response_width, gap=_GAP)
    if not drawing:
        left, board = left.columns(share * left.w, None, gap=_GAP)
        plugboard.draw(screen, board, context)
    assert context.layout.picture
    retina.with_camera(screen, left, context, context.layout.picture)
    screen.fill(modules, GLASS)
    context.explains(screen, modules, "wall")
    inside = modules.inset(6)
    buses = [(inside.right, y) for y in wall.draw(screen, inside, context, with_close_up=cramped)]
    terminals = Terminals(buses, (inside.right, inside.bottom - 22))
    response.draw(screen, answer, context, terminals)
