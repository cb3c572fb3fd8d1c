"""The machine as a visitor is shown it: what it sees, what it says, and its motors."""

import math
from functools import lru_cache

import numpy as np

from marki.exact.scaled import Array
from marki.exhibit.game import Game
from marki.exhibit.parts.fittings import figure, words
from marki.language import _
from marki.panel.box import Box
from marki.panel.canvas import Dial, Dot
from marki.panel.parts.fittings import SWEEP, cell_centres
from marki.panel.screen import Screen
from marki.panel.theme import (
    CABINET,
    DARK,
    GLASS,
    INK,
    LAMP_HIGH,
    LAMP_LOW,
    LAMP_WHITE,
    PAPER,
    Colour,
    mix,
)
from marki.scenario.settings import RETINA_SIDE

_DARK_CELL = mix(GLASS, PAPER, 0.1)
_NOTCH = 9  # degrees: a dial has few looks, so that each is painted once
_HALF_SWEEP = 1  # the weight that turns a dial half way to its end, which none reaches


def cabinet(screen: Screen, box: Box, game: Game) -> None:
    """Draw the retina and the answer on one plate, side by side or one over the other."""
    screen.plate(box, CABINET)
    inside, label = box.inset(16, 12), 30 if screen.form == "phone" else 50
    if box.w > box.h:
        side = min(inside.h - label - 8, 0.45 * inside.w)
        sees, says = inside.inset(14, 0).columns(side, None, gap=20)
    else:
        side = min(inside.w, 0.5 * inside.h - label)
        sees, says, _screws = inside.rows(side + label + 8, None, 10, gap=0)
    for heading, part, draw in ((_("It sees"), sees, _retina), (_("It says"), says, _answer)):
        name, window, _foot = part.rows(label, None, 8, gap=0)
        screen.heading(heading, name.inset(14, 0) if box.w <= box.h else name, INK, 0.52 * label)
        screen.fill(window, GLASS, 6)
        draw(screen, window, game)


def motors(screen: Screen, box: Box, game: Game) -> None:
    """Draw the knobs of one class. Those whose motors run have a bright ring."""
    screen.fill(box, GLASS, 10)
    label = min(max(0.14 * box.h, 28), 48)
    name, wall = box.inset(14, 6).rows(label, None, gap=8)
    if game.cards_of(game.on_wall):
        heading = _("Motors turn these knobs as it learns “{name}”")
        heading = heading.format(name=game.classes[game.on_wall].shown)
    else:
        heading = _("Teach it, and motors will turn these knobs")
    if not screen.fits(heading, name, 28, "bold"):
        heading = _("Motors turn its knobs")
    screen.text(heading, name, 28, DARK.dim, face="bold")
    weights, running = game.learner.motors(game.on_wall)
    centres, radius = _wall(wall, len(weights))
    notches = np.rint(weights / (abs(weights) + _HALF_SWEEP) * SWEEP / _NOTCH).astype(int)
    looks, choices = np.unique(notches, return_inverse=True)
    pixels = max(int(radius * screen.scale + 0.4), 2)
    plain = [Dial(pixels, _NOTCH * notch, _pointer(notch), None) for notch in looks.tolist()]
    ringed = [dial._replace(ring=LAMP_WHITE) for dial in plain]
    screen.stamp(plain + ringed, np.where(running, choices + len(plain), choices), centres)


def _retina(screen: Screen, box: Box, game: Game) -> None:
    field, drawing = box.inset(0.025 * box.h).fitting(), game.on_retina
    cells = np.arange(RETINA_SIDE**2)
    lit = drawing.cells.ravel().astype(int) if drawing else np.zeros_like(cells)
    radius = max(round(0.92 * field.w / RETINA_SIDE * screen.scale) / 2, 0.5)
    lamps = [Dot(radius, _DARK_CELL), Dot(radius, LAMP_WHITE)]
    screen.stamp(lamps, lit, cell_centres(field, (RETINA_SIDE, RETINA_SIDE))[cells])


def _answer(screen: Screen, box: Box, game: Game) -> None:
    inside = box.inset(10, 0.06 * box.h)
    if game.answer is None:
        colour = PAPER if game.drawing else mix(GLASS, PAPER, 0.22)
        screen.text("?", inside, 0.7 * min(inside.h, inside.w), colour, face="bold")
        return
    if inside.w > 1.7 * inside.h:
        sign, name = inside.columns(0.85 * inside.h, None, gap=8)
    else:
        sign, name = inside.rows(None, 0.28 * inside.h, gap=0.04 * inside.h)
    if drawing := game.sign_of(game.answer):
        figure(screen, drawing, sign.inset(0.08 * sign.h), PAPER)
    text = game.classes[game.answer].shown
    size = min(0.8 * name.h, 100)
    size = min(size, size * name.w / max(screen.width_of(text, size, "bold"), 1))
    words(screen, text, name, size, LAMP_WHITE, "bold")


def _pointer(notch: int) -> Colour:
    if notch == 0:
        return DARK.dim
    return LAMP_HIGH if notch > 0 else LAMP_LOW


@lru_cache(4)
def _wall(box: Box, knobs: int) -> tuple[Array, float]:
    """The middles of the largest dials that fit, and their radius."""

    def pitch(rows: int) -> float:
        return min(box.h / rows, box.w / math.ceil(knobs / rows))

    rows = max(range(1, 33), key=pitch)
    shape = rows, math.ceil(knobs / rows)
    field = Box.around(box.centre, min(box.w, 1.25 * pitch(rows) * shape[1]), box.h)
    return cell_centres(field, shape, knobs), 0.48 * pitch(rows)
