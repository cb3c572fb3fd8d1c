"""The strip at the top: the machine's name, the title and the rule, or the news."""

from functools import partial

from marki.language import _
from marki.panel.box import Box
from marki.panel.model.panel import Panel
from marki.panel.narration import announcement
from marki.panel.parts.context import Context
from marki.panel.rigs import RigLayout
from marki.panel.screen import Screen
from marki.panel.theme import ALARM, DARK, INK, INK_GREEN, PAPER, Colour, mix
from marki.report.names import scenario_about, scenario_title

_VERDICT_MARKS = {"settled": "✓", "cycling": "↻", "stuck": "■", "stopped": "■"}


def draw(screen: Screen, box: Box, context: Context, panel: Panel) -> None:
    """Draw the machine's name, the scenario's title and the rule; and the verdict or any news."""
    news, news_face = ("", PAPER) if context.comparing else news_of(context)
    scenario, theme, layout = panel.described, screen.theme, context.layout
    named = panel.title or scenario_title(scenario)
    face, ink = (PAPER, INK) if theme is DARK else (INK, PAPER)
    screen.fill(box, face)
    if scenario_about(scenario):
        screen.touch(box, partial(context.say, scenario_about(scenario)), "title")
    inside, faint = box.inset(20, 3), mix(ink, face, 0.2)
    if box.h > 70:  # two lines, of which the second gives way to the news
        title, rule = inside.grid(2, 1, 0)
        banner = rule.inset(-16, 1)
        if screen.form == "upright":
            name, title = title.columns(380, None, gap=20)
            screen.heading(_("Mark I Perceptron"), name, ink, 30, "left")
        screen.text(named, title, 29, ink, "right" if screen.form == "upright" else "centre")
        if not news:
            line = _rule_line(screen, rule, layout, layout.note)
            # On a phone the note may have to wait for the caption.
            if screen.form == "phone" and not screen.fits(line, rule, 22):
                line = _rule_line(screen, rule, layout)
            screen.text(line, rule, 22, faint)
    else:
        left = 0.23 if news and screen.form == "square" else 0.27
        narrowed = 0.8 * screen.width_of(f"{layout.rule}    η = {layout.rate}", screen.least_type)
        corner = min(max(narrowed / inside.w, 0.34), 0.46) if layout.note else 0.3
        name, banner, rule = inside.columns(left * inside.w, None, corner * inside.w, gap=14)
        crowded = news and screen.form == "sideways"  # then the rule gives way to the news
        if crowded:
            name, banner = inside.columns(left * inside.w, None, gap=14)
        if news and screen.fits(named, name, 26):
            screen.text(named, name, 26, ink, "left")
        elif news:
            screen.paragraph(named, name.inset(0, -3), 22, ink)
        else:
            screen.heading(_("Mark I Perceptron"), name, ink, 32, "left")
            screen.text(named, banner, 30, ink)
        if not crowded:
            _rule_in_corner(screen, rule, layout, faint)
    if news:
        screen.fill(banner.inset(0, 1), news_face, 6)
        screen.text(news, banner.inset(10, 0), 28, PAPER, face="bold")


def _named_rate(layout: RigLayout) -> str:
    return _("learning rate η = {rate}").format(rate=layout.rate) if layout.rate else ""


def _rule_line(screen: Screen, box: Box, layout: RigLayout, note: str = "") -> str:
    """The rule, its rate and a note on one line. The rate is named if there is room."""
    for rate in (_named_rate(layout), f"η = {layout.rate}" if layout.rate else ""):
        line = "    ".join(filter(None, (layout.rule, rate, note)))
        if screen.fits(line, box, 22):
            break
    return line


def _rule_in_corner(screen: Screen, box: Box, layout: RigLayout, ink: Colour) -> None:
    """The rule, with any note under it. A rate whose name does not fit beside it goes there."""
    first, second, rate = _rule_line(screen, box, layout), layout.note, _named_rate(layout)
    if not second and rate not in first:
        first, second = layout.rule, rate
    if second:
        box, below = box.grid(2, 1, 0)
        screen.text(second, below, 19, ink, "right")
    screen.text(first, box, 24, ink, "right")


def news_of(context: Context) -> tuple[str, Colour]:
    """An event or else the run's verdict, if there is either, and the colour behind it."""
    instruments = context.instruments
    if event := announcement(context.scene, instruments.timeline.position):
        return event, ALARM
    if not (banner := instruments.banner):
        return "", INK
    words = f"{_VERDICT_MARKS[banner.verdict]}  {banner.text}"
    return words, INK_GREEN if banner.verdict == "settled" else mix(INK, PAPER, 0.22)
