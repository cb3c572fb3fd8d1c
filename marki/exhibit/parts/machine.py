"""The machine as a visitor is shown it: what it sees, what it says, and its motors."""

import numpy as np

from marki.exhibit.game import Game
from marki.exhibit.parts.fittings import named_sign
from marki.language import _
from marki.panel.box import Box, shape_for
from marki.panel.canvas import Dial
from marki.panel.parts.fittings import SWEEP, cell_centres, small_lamps
from marki.panel.screen import Screen
from marki.panel.theme import CABINET, DARK, GLASS, INK, LAMP_HIGH, LAMP_LOW, LAMP_WHITE, PAPER, mix
from marki.panel.widgets import fullest
from marki.scenario.settings import RETINA_SIDE

_CELLS = mix(GLASS, PAPER, 0.1), LAMP_WHITE  # dark and lit
_NOTCH = 9  # degrees: a dial has few looks, so that each is painted once
_HALF_SWEEP = 1  # the weight that turns a dial half way to its end, which none reaches
_POINTERS = {-1: LAMP_LOW, 0: DARK.dim, 1: LAMP_HIGH}  # by the weight's sign


def cabinet(screen: Screen, box: Box, game: Game) -> None:
    """Draw the retina and the answer side by side on one plate."""
    screen.plate(box, CABINET)
    headings, windows = box.inset(30, 14).rows(min(0.15 * box.h, 50), None, gap=0)
    sees, says = windows.columns(min(windows.h, 0.4 * windows.w), None, gap=20)
    for heading, window in ((_("It sees"), sees), (_("It says"), says)):
        screen.heading(heading, window._replace(y=headings.y, h=headings.h), INK, 26)
        screen.fill(window, GLASS, 6)
    drawing, shape = game.on_retina, (RETINA_SIDE, RETINA_SIDE)
    lit = drawing.cells if drawing else np.zeros(shape)
    small_lamps(screen, sees.inset(6).fitting(), shape, _CELLS, lit.ravel().astype(int))
    says = says.inset(12)
    if game.answer is None:
        colour = PAPER if game.drawing else mix(GLASS, PAPER, 0.22)
        screen.text("?", says, 0.7 * says.h, colour, face="bold")
    else:
        name = game.classes[game.answer].shown
        named_sign(screen, says, game.sign_of(game.answer), name, LAMP_WHITE, "bold")


def motors(screen: Screen, box: Box, game: Game) -> None:
    """Draw the knobs of one class. Those whose motors run have a bright ring."""
    screen.fill(box, GLASS, 10)
    name, wall = box.inset(14, 6).rows(36, None, gap=4)
    heading = _("Teach it, and motors will turn these knobs")
    if game.cards_of(game.on_wall):
        heading = _("Motors turn these knobs as it learns “{name}”")
        heading = heading.format(name=game.classes[game.on_wall].shown)
    heading = fullest(screen, (heading, _("Motors turn its knobs")), name, 28, "bold")
    screen.text(heading, name, 28, DARK.dim, face="bold")

    weights, running = game.learner.motors(game.on_wall)
    rows, columns = shape = shape_for(len(weights), wall)
    radius = max(int(0.48 * min(wall.h / rows, wall.w / columns) * screen.scale + 0.4), 2)
    notches = np.rint(weights / (abs(weights) + _HALF_SWEEP) * SWEEP / _NOTCH).astype(int)
    looks, choices = np.unique(notches, return_inverse=True)
    dials = [
        Dial(radius, _NOTCH * notch, _POINTERS[np.sign(notch)], ring)
        for notch in looks.tolist()
        for ring in (None, LAMP_WHITE)
    ]
    screen.stamp(dials, 2 * choices + running, cell_centres(wall, shape, len(weights)))
