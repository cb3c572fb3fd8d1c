"""The strip at the top: the machine's name, the title and the rule, or the news."""

from functools import partial

from marki.charts.shapes import Align
from marki.language import _
from marki.panel.box import Box
from marki.panel.narration import announcement
from marki.panel.parts.context import Context
from marki.panel.rigs import RigLayout
from marki.panel.screen import Screen
from marki.panel.theme import ALARM, DARK, INK, INK_GREEN, PAPER, Colour, mix
from marki.panel.widgets import fullest

_VERDICT_MARKS = {"settled": "✓", "cycling": "↻", "stuck": "■", "stopped": "■"}


def draw(screen: Screen, box: Box, context: Context, title: str, about: str) -> None:
    """Draw the machine's name, a title and the rule. A press says what the run is `about`.

    The verdict, or any news, takes the place of the name or of the rule.
    """
    news, news_face = ("", PAPER) if context.comparing else news_of(context)
    face, ink = screen.theme.text, INK if screen.theme is DARK else PAPER
    screen.fill(box, face)
    if about:
        screen.touch(box, partial(context.say, about), "title")
    inside = box.inset(20, 3)
    if box.h > 70:
        top, banner = inside.grid(2, 1, 0)
        name, middle = top.columns(380 if box.w > 800 else 0, None, gap=0)
        rule = None if news else banner
    else:
        corner = max(0.3 * inside.w, 570 if context.layout.note else 0)
        name, middle, rule = inside.columns(0.25 * inside.w, None, corner, gap=14)
        banner = middle
        if news and banner.w < 560:
            rule, banner = None, banner._replace(w=inside.right - banner.x)
    if news and banner.y == middle.y:
        screen.paragraph(title, name.inset(0, -3), 26, ink)
    else:
        if name.w:
            screen.heading(_("Mark I Perceptron"), name, ink, 32, "left")
        screen.text(title, middle, 30, ink)
    if rule:
        _rule(
            screen, rule, context.layout, mix(ink, face, 0.2), "centre" if box.h > 70 else "right"
        )
    if news:
        screen.fill(banner.inset(-8, 1), news_face, 6)
        screen.text(news, banner, 28, PAPER, face="bold")


def _rule(screen: Screen, box: Box, layout: RigLayout, ink: Colour, align: Align) -> None:
    """The rule, its rate and any note: on one line, or else on two if there is height for them."""
    rule, rate, note = layout.rule, layout.rate, layout.note
    named = rate and _("learning rate η = {rate}").format(rate=rate)
    brief = rate and f"η = {rate}"
    wordings = [(rule, named, note), (rule, brief, note), (rule, named), (rule, brief)]
    lines = ["    ".join(filter(None, parts)) for parts in wordings]
    if box.h > 40 and (note or (rate and not screen.fits(lines[0], box, 22))):
        box, below = box.grid(2, 1, 0)
        screen.text(note or named, below, 19, ink, align)
        lines = lines[2:] if note else [rule]
    screen.text(fullest(screen, lines, box, 22), box, 24, ink, align)


def news_of(context: Context) -> tuple[str, Colour]:
    """An event or else the run's verdict, if there is either, and the colour behind it."""
    instruments = context.instruments
    if event := announcement(context.scene, instruments.timeline.position):
        return event, ALARM
    if not (banner := instruments.banner):
        return "", INK
    words = f"{_VERDICT_MARKS[banner.verdict]}  {banner.text}"
    return words, INK_GREEN if banner.verdict == "settled" else mix(INK, PAPER, 0.22)
