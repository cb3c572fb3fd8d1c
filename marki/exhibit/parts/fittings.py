"""What several parts of the visitor's screens share."""

from functools import partial
from itertools import pairwise

import numpy as np

from marki.exact.scaled import Array
from marki.exhibit.drawings import Drawing
from marki.language import Languages, _
from marki.panel.box import Box
from marki.panel.canvas import Dot, Face
from marki.panel.screen import Screen
from marki.panel.theme import INK, PAPER, Colour, mix, rgb
from marki.panel.widgets import Option, buttons

LANGUAGE = "language"  # how the name of a language's hotspot begins
WHITE = rgb(0xFCFBF6)
_FINGER = 45  # points of the screen
_THIN = 3.5  # pixels: a line no wider than this needs no round joints


def finger(screen: Screen) -> float:
    """The least width and height of anything to touch, in panel units."""
    return max(screen.finger, _FINGER * screen.density / screen.scale)


def height_for(screen: Screen, text: str, width: float, size: float = 0) -> float:
    """A height at which all of a caption is sure to fit in this size of type, or else the least."""
    size = max(size, screen.least_type) + 1
    lengths = (screen.width_of(line, size) for line in text.split("\n"))
    return 1.3 * size * sum(1 + 1.2 * length // width for length in lengths)  # lines end short


def paper(screen: Screen, box: Box, radius: float) -> None:
    """Draw a white sheet, whose edge shows it off from a light ground."""
    screen.framed(box, WHITE, mix(WHITE, screen.theme.text, 0.3), 1.5, radius)


def ink_line(screen: Screen, points: Array, colour: Colour, width: float) -> None:
    """Draw a pen's stroke through points × (x, y), with round ends. One point is a dot."""
    if width * screen.scale <= _THIN and len(points) > 1:
        screen.polyline(points, colour, width)
        return
    for start, end in pairwise([*points.tolist(), points[-1].tolist()]):
        screen.stroke(start, end, colour, width)


def figure(screen: Screen, drawing: Drawing, box: Box, colour: Colour) -> None:
    """Draw a drawing as large as fits in the middle of a box."""
    side = 0.92 * min(box.w, box.h)
    strokes = [stroke * side + box.centre for stroke in drawing.centred]
    every = 1 + sum(map(len, strokes)) // 80  # a small picture needs few of a scribble's points
    for stroke in strokes:
        if drawing.dotted:
            screen.copies(Dot(screen.pixels(0.07 * side) / 2, colour), stroke)
        else:
            ink_line(screen, np.vstack([stroke[:-1:every], stroke[-1:]]), colour, 0.075 * side)


def named_sign(
    screen: Screen, box: Box, sign: Drawing | None, name: str, ink: Colour, face: Face = "sans"
) -> None:
    """Draw a class's name beside its picture or under it, or alone if it has none."""
    if sign:
        if box.w > 2 * box.h:
            place, box = box.columns(min(0.8 * box.h, 0.3 * box.w), None, gap=0.06 * box.h)
        else:
            place, box = box.rows(None, 0.3 * box.h, gap=0.04 * box.h)
        figure(screen, sign, place.inset(0.04 * place.h), ink)
    fitting = 100 * box.w / max(screen.width_of(name, 100, face), 1)
    screen.words(name, box, min(fitting, 0.9 * box.h, 0.22 * box.w), ink, face)


def name_plate(screen: Screen, box: Box, title: str, languages: Languages | None) -> None:
    """Draw the strip with the machine's name, or a title, and any choice of languages."""
    if languages:
        box = language_buttons(screen, box, languages, 0.52)
    paper(screen, box, 8)
    name = above_note(screen, box.inset(20, 4), languages, mix(INK, PAPER, 0.3), 0.34)
    if title:
        screen.text(title, name, 40, INK, "left", "bold")
    else:
        screen.heading(_("Mark I Perceptron"), name, INK, 38 if name.w > 400 else 24, "left")


def above_note(
    screen: Screen, box: Box, languages: Languages | None, ink: Colour, share: float
) -> Box:
    """Say in a share of a box, at its foot, if a model translated the words. Returns the rest."""
    if languages and languages.current.model_translated:
        box, note = box.rows(None, share * box.h, gap=0)
        screen.paragraph(_("Translated by a model"), note, screen.least_type, ink)
    return box


def language_buttons(screen: Screen, box: Box, languages: Languages, share: float) -> Box:
    """Draw a button for each language in a share of a box, at its right. Returns the rest.

    The chosen one is lit. If there is no room for all, one button goes through them.
    """
    offered, current = languages.offered, languages.current
    if len(offered) < 2:
        return box
    width = min(share * box.w / len(offered) - 6, max(150, finger(screen)))
    named = all(screen.fits(each.name, box._replace(w=width - 16), 26) for each in offered)
    options = [
        Option(
            each.name if named else each.code[:2].upper(),
            partial(languages.choose, each.code),
            each is current,
            f"{LANGUAGE} {each.code}",
        )
        for each in offered
    ]
    if width < finger(screen):
        options, width = [Option(f"{current.name} ▸", languages.choose_next, True, LANGUAGE)], 220
    rest, *places = box.columns(None, *[width] * len(options), gap=6)
    buttons(screen, places, options, 26)
    return rest
