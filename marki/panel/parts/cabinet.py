"""The 1960 rig as its cabinet: photocells, plugboard, motor modules and response units."""

from marki.panel.box import Box
from marki.panel.parts import plugboard, response, retina, trainer, wall
from marki.panel.parts.context import Context
from marki.panel.parts.explanations import explain_on_press
from marki.panel.parts.wires import Terminals
from marki.panel.screen import Screen
from marki.panel.theme import GLASS

_GAP = 4


def draw(screen: Screen, box: Box, context: Context) -> None:
    """Draw the four bays side by side on their plinth, or in a tall box two above two."""
    box, plinth = box.rows(None, 12, gap=0)
    screen.fill(plinth.inset(6, 0), screen.theme.raised, 3)
    board: Box | None
    # A finger needs the plugboard's room to draw in.
    drawing = screen.is_phone and trainer.is_wanted(context)
    if screen.form == "sideways" and drawing:
        eye, modules, answer = box.columns(0.47 * box.w, None, 250, gap=_GAP)
        board = None
    elif box.w > 1.9 * box.h:
        least = 250 if screen.form == "sideways" else 290
        widths = (0.175 * box.w, 0.215 * box.w, None, max(0.21 * box.w, least))
        eye, board, modules, answer = box.columns(*widths, gap=_GAP)
    else:
        share = 0.66 if drawing else min(0.47, 0.43 * box.w / box.h)
        top, below = box.rows(share * box.h, None, gap=_GAP)
        eye, board = (top, None) if drawing else top.columns(0.56 * top.w, None, gap=_GAP)
        modules, answer = below.columns(None, max(0.36 * below.w, 250), gap=_GAP)
    retina.with_camera(screen, eye, context)
    if board:
        plugboard.draw(screen, board, context)
    screen.fill(modules, GLASS)
    explain_on_press(screen, modules, context, "wall")
    inside = modules.inset(6)
    buses = [(inside.right, y) for y in wall.draw(screen, inside, context)]
    terminals = Terminals(buses, (inside.right, inside.bottom - 30))
    response.draw(screen, answer, context, terminals, feedback=None)
