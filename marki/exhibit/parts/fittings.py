"""What several parts of the visitor's screens share."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from marki.exact.scaled import Array
from marki.exhibit.drawings import Drawing
from marki.language import Languages, _
from marki.panel.box import Box
from marki.panel.canvas import Dot, Face
from marki.panel.screen import Screen
from marki.panel.theme import DARK, INK, PAPER, Colour, mix, rgb

LANGUAGE = "language"  # how the name of a language's hotspot begins
WHITE = rgb(0xFCFBF6)
DARK_BUTTON = DARK.raised, PAPER  # its face and its label, on white in either theme
_FINGER = 45  # points of the screen
_THIN = 3.5  # pixels: a line no wider than this needs no round joints


class Caption(NamedTuple):
    """The words of a tour's stop, translated. Any may be empty."""

    title: str
    text: str
    invitation: str


def finger(screen: Screen) -> float:
    """The least width and height of anything to touch, in panel units."""
    return max(screen.finger, _FINGER * screen.density / screen.scale)


def room_of(screen: Screen) -> Box:
    """The screen inside its margin."""
    return screen.box.inset(8) if screen.form == "phone" else screen.box.inset(20, 16)


def gap_of(screen: Screen) -> float:
    """The space between two parts of the game."""
    return 8 if screen.form == "phone" else 16


def words(
    screen: Screen,
    text: str,
    box: Box,
    size: float,
    colour: Colour | None = None,
    face: Face = "sans",
) -> None:
    """Write text on one centred line if it fits there, and otherwise on several."""
    if screen.fits(text, box, min(size, box.h), face):
        screen.text(text, box, size, colour, face=face)
    else:
        screen.paragraph(text, box, min(0.75 * size, 0.41 * box.h), colour, face=face)


def height_for(screen: Screen, text: str, width: float, size: float = 0) -> float:
    """A height at which all of a caption is sure to fit in this size of type, or else the least."""
    size = max(size, screen.least_type) + 1
    lengths = (screen.width_of(line, size) for line in text.split("\n"))
    return 1.3 * size * sum(1 + 1.2 * length // width for length in lengths)  # lines end short


def button(
    screen: Screen,
    label: str,
    box: Box,
    action: Callable[[], object],
    name: str,
    colours: tuple[Colour, Colour] | None = None,
) -> None:
    """Draw a large button, whose label may take two lines. `name` is the same in any language."""
    face, ink = colours or (screen.theme.raised, screen.theme.text)
    screen.button("", box, action, colours=(face, ink), name=name)
    words(screen, label, box.inset(max(0.05 * box.w, 5), 4), min(max(0.36 * box.h, 26), 38), ink)


def ink_line(screen: Screen, points: Array, colour: Colour, width: float) -> None:
    """Draw a pen's stroke through points × (x, y), with round ends. One point is a dot."""
    if width * screen.scale <= _THIN and len(points) > 1:
        screen.polyline(points, colour, width)
        return
    places = [(x, y) for x, y in points.tolist()]
    if len(places) == 1:
        places.append(places[0])
    for start, end in pairwise(places):
        screen.stroke(start, end, colour, width)


def figure(screen: Screen, drawing: Drawing, box: Box, colour: Colour) -> None:
    """Draw a drawing as large as fits in the middle of a box."""
    side = 0.92 * min(box.w, box.h)
    width = 0.075 * side
    strokes = [stroke * side + box.centre for stroke in drawing.centred]
    if drawing.dotted:
        dot = Dot(max(round(0.07 * side * screen.scale) / 2, 0.5), colour)
        screen.stamp([dot], np.zeros(len(strokes[0]), int), strokes[0])
        return
    every = 1 + sum(map(len, strokes)) // 80  # a small picture needs few of a scribble's points
    for stroke in strokes:
        ink_line(screen, np.vstack([stroke[:-1:every], stroke[-1:]]), colour, width)


def name_plate(screen: Screen, box: Box, title: str, languages: Languages | None) -> None:
    """Draw the strip with the machine's name, or a title, and any choice of languages."""
    if languages:
        half = Box(box.x + 0.48 * box.w, box.y, 0.52 * box.w, box.h)
        if (left := language_buttons(screen, half, languages)) < box.right:
            box = box._replace(w=left - box.x - 8)
    screen.framed(box, PAPER, mix(PAPER, screen.theme.text, 0.25), 1.5)
    name = box.inset(12 if screen.form == "phone" else 26, 4)
    if languages and languages.current.model_translated:
        name, note = name.rows(None, 24, gap=0)
        screen.text(_("Translated by a model"), note, 19, mix(INK, PAPER, 0.3), "left")
    if title:
        screen.text(title, name, 40, INK, "left", "bold")
    else:
        screen.heading(_("Mark I Perceptron"), name, INK, 38 if name.w > 400 else 24, "left")


def language_buttons(screen: Screen, box: Box, languages: Languages) -> float:
    """Draw a button for each language at the right of a box, and return where they begin.

    The chosen one is lit. If there is no room for all, one button goes through them.
    """
    offered, gap = languages.offered, 6
    if len(offered) < 2:
        return box.right
    width = min((box.w + gap) / len(offered) - gap, max(150, finger(screen)))
    if width < finger(screen):
        place = box.columns(None, min(box.w, 240), gap=0)[1]
        label = f"{languages.current.name} ▸"
        screen.button(label, place, languages.choose_next, lit=True, name=LANGUAGE)
        return place.x
    _rest, *places = box.columns(None, *[width] * len(offered), gap=gap)
    named = all(screen.fits(each.name, places[0].inset(8), 26) for each in offered)
    for language, place in zip(offered, places, strict=True):
        screen.button(
            language.name if named else language.code[:2].upper(),
            place,
            partial(languages.choose, language.code),
            size=26,
            lit=language is languages.current,
            name=f"{LANGUAGE} {language.code}",
        )
    return places[0].x
