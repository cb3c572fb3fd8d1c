"""The band that the exhibit puts under the panel or under a picture."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from marki.exhibit.parts.fittings import (
    Caption,
    button,
    finger,
    height_for,
    language_buttons,
    name_plate,
    words,
)
from marki.exhibit.slides import Slide
from marki.language import Languages, _
from marki.language.lines import LINE_BREAK
from marki.panel.box import Box
from marki.panel.screen import Screen

TAKE_OVER, RESUME = "take over", "tour"  # the names of those buttons' hotspots
_TEXT_HEIGHTS = {"wide": 128, "square": 150, "upright": 200, "phone": 176}
_MARGIN, _TITLE_HEIGHT, _BAR_WIDTH = 8, 52, 640
_CAPTION_TYPE, _NOTE_WIDTH = 32, 170


class _Offer(NamedTuple):
    """A button of the band, which is left out if it has no action."""

    label: str
    action: Callable[[], object] | None
    name: str


def under_stop(
    screen: Screen,
    caption: Caption,
    languages: Languages | None,
    take_over: Callable[[], object] | None,
    *,
    roomy: bool,
) -> Box:
    """Draw a stop's words, and with `languages` what a visitor can do. Returns the room above.

    A `roomy` band grows to a third of the screen before its caption's type shrinks.
    """
    worded, touch = bool(caption.title or caption.text), finger(screen)
    beside = worded and screen.form == "wide"
    width = screen.box.w - 44 - (_BAR_WIDTH if beside else 0)
    needed = _TITLE_HEIGHT + height_for(screen, caption.text, width)
    if roomy:
        wanted = _TITLE_HEIGHT + height_for(screen, caption.text, width, _CAPTION_TYPE)
        needed = max(needed, min(wanted, screen.box.h / 3))
    text_height = max(_TEXT_HEIGHTS[screen.form], needed) if worded else 0
    bar_rows = 0
    if languages:
        bar_rows = 2 if beside or screen.form == "phone" else 1
    bar_height = bar_rows * (touch + _MARGIN) - _MARGIN
    height = max(text_height, bar_height) if beside else text_height + bar_height + _MARGIN
    if height <= 0:
        return screen.box
    room, inside = _band(screen, height)
    if beside and languages:
        text, bar = inside.columns(None, _BAR_WIDTH, gap=24)
    else:
        text, bar = inside.rows(text_height, None, gap=_MARGIN if worded else 0)
    if worded:
        stop_words(screen, text, caption)
    if languages:
        if beside:
            bar = bar.rows(None, bar_height, gap=0)[1]
        offer = _Offer(_("Work this machine"), take_over, TAKE_OVER)
        _bar(screen, bar, caption.invitation, languages, [offer])
    return room


def under_controls(
    screen: Screen,
    warning: str,
    languages: Languages,
    play: Callable[[], object] | None,
    resume: Callable[[], object] | None,
) -> Box:
    """Draw any warning, the languages and the ways to game and tour. Returns the room above."""
    two_rows = screen.form == "phone" and play and resume
    room, bar = _band(screen, 2 * finger(screen) + _MARGIN if two_rows else finger(screen))
    if warning:
        words(screen, warning, bar, 32, screen.theme.good, "bold")
    else:
        offers = [
            _Offer(_("Draw and teach"), play, TAKE_OVER),
            _Offer(_("Back to the tour"), resume, RESUME),
        ]
        _bar(screen, bar, "", languages, offers)
    return room


def stop_words(screen: Screen, box: Box, caption: Caption) -> None:
    """Write a stop's title over its caption."""
    if caption.title and caption.text:
        title, box = box.rows(min(0.37 * box.h, _TITLE_HEIGHT), None, gap=2)
        size = 38 if screen.fits(caption.title, title, 38, "bold") else 21  # or on two lines
        screen.paragraph(caption.title, title, size, face="bold")
    if caption.text:
        text = caption.text.replace("\n", LINE_BREAK)
        screen.paragraph(text, box, _CAPTION_TYPE, top=bool(caption.title))
    else:
        screen.paragraph(caption.title, box, 46, face="bold")


def picture(screen: Screen, room: Box, slide: Slide, title: str) -> None:
    """Draw a picture as large as fits, under the tour's title."""
    plate, wall = room.inset(16, 12).rows(72, None, gap=12)
    name_plate(screen, plate, title, None)
    size = screen.size_of(wall.fitting(slide.aspect))
    left, top = (round(a - b / 2) for a, b in zip(screen.at(wall.centre), size, strict=True))
    on_pixels = Box(*(length / screen.scale for length in (left, top, *size)))
    screen.picture(on_pixels, slide.at(size))


def _band(screen: Screen, height: float) -> tuple[Box, Box]:
    """Draw the band's ground. Returns the room above it and the room inside it."""
    room, band = screen.box.rows(None, height + 2 * _MARGIN, gap=0)
    screen.fill(band, screen.theme.pane, 0)
    return room, band.inset(12 if screen.form == "phone" else 22, _MARGIN)


def _bar(
    screen: Screen, box: Box, invitation: str, languages: Languages, offers: Sequence[_Offer]
) -> None:
    theme = screen.theme
    if box.h >= 2 * finger(screen):
        offer, choice = box.grid(2, 1, _MARGIN)
    else:
        offer, choice = box.columns(None, 0.52 * box.w if screen.form == "phone" else 0.42 * box.w)
    left = language_buttons(screen, choice, languages)
    if offer.y == choice.y:
        offer = offer._replace(w=left - offer.x - _MARGIN)
    buttons = [(label, action, name) for label, action, name in offers if action]
    width = 0.5 * offer.w if invitation else offer.w
    if len(buttons) > 1:
        width = (offer.w - _NOTE_WIDTH) / len(buttons) - _MARGIN
    for label, action, name in buttons:
        place, offer = offer.columns(min(width, 340), None)
        button(screen, label, place, action, name)
    if languages.current.model_translated and offer.w > 150:
        note = offer
        if invitation:
            offer, note = offer.rows(None, 1.2 * screen.least_type, gap=0)
        words(screen, _("Translated by a model"), note, screen.least_type, theme.dim)
    if invitation:
        words(screen, invitation, offer, 34, theme.good, "bold")
