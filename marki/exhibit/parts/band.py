"""The band that the exhibit puts under the panel or under a picture."""

from collections.abc import Sequence
from typing import NamedTuple

from marki.exhibit.parts.fittings import (
    above_note,
    finger,
    height_for,
    language_buttons,
    name_plate,
)
from marki.exhibit.slides import Slide
from marki.language import Languages
from marki.language.lines import LINE_BREAK
from marki.panel.box import Box
from marki.panel.screen import Screen
from marki.panel.widgets import Option, buttons

_MARGIN, _TITLE_HEIGHT, _BAR_WIDTH = 8, 52, 640
_CAPTION_TYPE = 32


class Caption(NamedTuple):
    """The words of a tour's stop, translated. Any may be empty."""

    title: str = ""
    text: str = ""
    invitation: str = ""


def draw(
    screen: Screen,
    caption: Caption,
    languages: Languages | None,
    offers: Sequence[Option] = (),
    share: float = 0.12,
) -> Box:
    """Draw a stop's words, and a bar of what a visitor can do. Returns the room above.

    The words may take a `share` of the screen's height before their type shrinks.
    """
    worded = bool(caption.title or caption.text)
    beside = worded and screen.form == "wide"
    rows = 2 if beside or screen.form == "phone" else 1
    bar_height = rows * (finger(screen) + _MARGIN) if languages or caption.invitation else 0
    inside = screen.box.inset(16, 0)
    text, bar = inside.columns(None, _BAR_WIDTH) if beside and bar_height else (inside, inside)
    least = _TITLE_HEIGHT + height_for(screen, caption.text, text.w)
    wanted = _TITLE_HEIGHT + height_for(screen, caption.text, text.w, _CAPTION_TYPE)
    text_height = worded * (max(least, min(wanted, share * screen.box.h)) + _MARGIN)
    if not (height := max(text_height, bar_height) if beside else text_height + bar_height):
        return screen.box
    room, ground = screen.box.rows(None, height + _MARGIN, gap=0)
    screen.fill(ground, screen.theme.pane, 0)
    if worded:
        stop_words(screen, text._replace(y=ground.y + _MARGIN, h=text_height - _MARGIN), caption)
    if bar_height:
        bar = bar._replace(y=ground.bottom - bar_height, h=bar_height - _MARGIN)
        _bar(screen, bar.grid(rows, 1, _MARGIN), caption.invitation, languages, offers)
    return room


def stop_words(screen: Screen, box: Box, caption: Caption) -> None:
    """Write a stop's title over its caption."""
    if caption.title:
        title, box = box.rows(_TITLE_HEIGHT if caption.text else box.h, None, gap=0)
        size = 38 if screen.fits(caption.title, title, 38, "bold") else 0.41 * title.h  # two lines
        screen.paragraph(caption.title, title, size, face="bold")
    if caption.text:
        text = caption.text.replace("\n", LINE_BREAK)
        screen.paragraph(text, box, _CAPTION_TYPE, top=bool(caption.title))


def picture(screen: Screen, room: Box, slide: Slide, title: str) -> None:
    """Draw a picture as large as fits, under the tour's title."""
    plate, wall = room.inset(16, 12).rows(72, None, gap=12)
    name_plate(screen, plate, title, None)
    box = wall.fitting(slide.aspect)
    box = Box(*screen.snapped(box[:2]), *screen.snapped(box[2:]))
    screen.picture(box, slide.at(screen.size_of(box)))


def _bar(
    screen: Screen,
    rows: Sequence[Box],
    invitation: str,
    languages: Languages | None,
    offers: Sequence[Option],
) -> None:
    """The languages end the last of one or two rows, and all else has the first."""
    first = rows[0]
    if languages and len(rows) > 1:
        language_buttons(screen, rows[1], languages, 1)
    elif languages:
        first = language_buttons(screen, first, languages, 0.42)
    width = min(first.w / (len(offers) + 1), 340)
    *places, rest = first.columns(*[width] * len(offers), None)
    buttons(screen, places, offers, 26)
    rest = above_note(screen, rest, languages, screen.theme.dim, 0.42 if invitation else 1)
    screen.words(invitation, rest, 34, screen.theme.good, "bold")
