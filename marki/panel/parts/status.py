"""The words round the machine: its name strip, the sentence, the counters and the caption."""

from functools import partial

from marki.language import _, pgettext
from marki.panel.box import Box
from marki.panel.canvas import TickOrCross
from marki.panel.model.instruments import Instruments
from marki.panel.narration import announcement, narrate
from marki.panel.parts import trainer
from marki.panel.parts.context import Context, steady
from marki.panel.parts.explanations import explain_on_press
from marki.panel.rigs import RigLayout
from marki.panel.screen import Screen
from marki.panel.theme import ALARM, DARK, INK, INK_GREEN, PAPER, Colour, mix
from marki.report.names import READOUT, scenario_about, scenario_title

LAMP_WIDTH = 260  # of the agreement lamp with its words
_VERDICT_MARKS = {"settled": "✓", "cycling": "↻", "stuck": "■", "stopped": "■"}


def name_strip(screen: Screen, box: Box, context: Context) -> None:
    """Draw the machine's name, the scenario's title and the rule; and the verdict or any news."""
    news = ("", PAPER) if context.panel.comparing else _news(screen, context)
    version = context.panel, context.panel.title, context.scene.problem, news
    screen.unless_changed((name_strip, box), version, partial(_strip, screen, box, context, *news))


def _strip(screen: Screen, box: Box, context: Context, news: str, news_face: Colour) -> None:
    scenario, theme, layout = context.scene.problem.scenario, screen.theme, context.layout
    named = context.panel.title or scenario_title(scenario)
    face, ink = (PAPER, INK) if theme is DARK else (INK, PAPER)
    screen.fill(box, face)
    if scenario_about(scenario):
        screen.touch(box, partial(context.panel.say, scenario_about(scenario)), "title")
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
        corner = 0.34 if layout.note else 0.3
        name, banner, rule = inside.columns(left * inside.w, None, corner * inside.w, gap=14)
        if news and screen.fits(named, name, 26):
            screen.text(named, name, 26, ink, "left")
        elif news:
            screen.paragraph(named, name.inset(0, -3), 22, ink)
        else:
            screen.heading(_("Mark I Perceptron"), name, ink, 32, "left")
            screen.text(named, banner, 30, ink)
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


def _news(screen: Screen, context: Context) -> tuple[str, Colour]:
    """An event or else the run's verdict, if there is either, and the colour behind it."""
    instruments = context.instruments
    if event := announcement(context.scene, instruments.timeline.position):
        return event, ALARM
    if not (banner := instruments.banner):
        return "", INK
    words = f"{_VERDICT_MARKS[banner.verdict]}  {banner.text}"
    return words, INK_GREEN if banner.verdict == "settled" else mix(INK, PAPER, 0.22)


@steady()
def sentences(screen: Screen, box: Box, context: Context) -> None:
    """Draw the sentence on the record on show, and a dimmer line or the trainer's buttons below.

    A remark takes the sentence's place for a while.
    """
    panel, theme, box = context.panel, screen.theme, box.inset(4, 0)
    asking = trainer.is_wanted(context)
    lower = screen.finger if asking else 0.46 * box.h + (8 if screen.form == "wide" else 0)
    first, second = box.rows(None, lower, gap=0)
    if asking:
        trainer.draw(screen, second, context)
    if panel.remark:
        screen.paragraph(panel.remark, first if asking else box, 29, theme.good)
        return
    narration = narrate(context.scene, context.layout, running=panel.transport.running)
    if panel.captioned and context.scene.averaged:  # nobody can pause a film
        narration = _("Time-lapse: many records pass in each second.")
    aside = "" if asking else _aside(context)
    if screen.form == "phone" and not (asking or aside):  # it needs the room, to stay large
        screen.paragraph(narration, box, 27, top=True)
        return
    if context.instruments.banner and not screen.holds(aside, second):  # a long caption
        lines = 1 if screen.fits(narration, first, 27) else 2
        first, second = box.rows(1.24 * lines * screen.least_type, None, gap=0)
        if screen.form == "phone" and not screen.holds(aside, second):
            screen.paragraph(aside, box, 23, theme.dim, top=True)
            return
    screen.paragraph(narration, first, 27 if screen.form == "phone" else 30)
    if aside:
        screen.paragraph(aside, second, 23, theme.dim, top=True)


def _aside(context: Context) -> str:
    """With a verdict, the test's score and the caption. Before one, the last correction."""
    instruments, deck = context.instruments, context.instruments.deck
    if instruments.banner:
        score = ""
        if deck and deck.test_score is not None:
            score = _("The knobs get {right:,} of {total:,} test records right.")
            if deck.readout:
                score = _("The {name} read-out gets {right:,} of {total:,} test records right.")
            score = score.format(
                name=pgettext(READOUT, str(deck.readout)),
                right=deck.test_score,
                total=len(deck.records),
            )
        return f"{score} {scenario_about(context.scene.problem.scenario)}"
    if not (earlier := instruments.last_correction):
        return ""
    sentence = narrate(earlier, context.layout, running=False)
    return _("Before · {sentence}").format(sentence=sentence)


def figures_of_one(screen: Screen, box: Box, context: Context) -> None:
    """Draw the verdict, the counters and the agreement lamp of one of two machines."""
    words, lamp = box.inset(4, 0).columns(None, LAMP_WIDTH if box.w > 800 else screen.finger)
    news, figures = words.grid(2, 1, 0)
    screen.text(_news(screen, context)[0], news, 24, align="left", face="bold")
    screen.text(counters(context.instruments), figures, 22, screen.theme.dim, "left")
    agreement_lamp(screen, lamp, context)


def agreement_lamp(screen: Screen, box: Box, context: Context) -> None:
    """Draw the lamp that tells whether the machine still equals the numeric rule."""
    theme, disagreement = screen.theme, context.instruments.timeline.disagreement
    if disagreement:
        label, colour = _("has left the rule"), theme.negative
    else:
        label, colour = _("motors obey the rule"), theme.dim
    centre = box.centre
    if box.w > 2 * box.h:
        words = screen.text(label, box.columns(30, None)[1], 23, colour, "right")
        centre = words.x - 22, box.centre[1]
    screen.dot(centre, 13, colour)
    if disagreement:
        screen.sprite(TickOrCross(screen.pixels(9), False, theme.ground), centre)
    else:  # an equals sign, since a tick would seem to praise the answer
        for dy in (-3.5, 3.5):
            screen.fill(Box.around(centre, 14, 3).moved(0, dy), theme.ground, 0)
    explain_on_press(screen, box, context, "agreement")
    if disagreement:
        remark = _("The machine left the rule at {step_and_reason}")
        say = partial(context.panel.say, remark.format(step_and_reason=disagreement))
        screen.touch(box, say, "agreement")


def counters(instruments: Instruments) -> str:
    """The epoch, the corrections so far and the records wrong now, on one line."""
    timeline, state = instruments.timeline, instruments.timeline.state()
    epoch = state.epochs if timeline.resting else state.epoch + 1
    figures = [
        _("epoch {number:,}").format(number=epoch),
        _("corrections {number:,}").format(number=state.corrections),
    ]
    if instruments.wrong_now is not None:
        figures.append(_("wrong now {number}").format(number=wrong_figure(instruments)))
    return " · ".join(figures)


def wrong_figure(instruments: Instruments) -> str:
    """The number of records wrong now, marked ≈ if it comes from a sample."""
    figure = _("{number:,}").format(number=instruments.wrong_now)
    return f"≈{figure}" if instruments.sampled else figure


@steady()
def caption(screen: Screen, box: Box, context: Context) -> None:
    """Draw the counters, which a film or a tour has in place of the controls."""
    box = box.inset(4, 0)
    if box.w > 800:
        box, lamp = box.columns(None, LAMP_WIDTH)
        if not context.panel.comparing:
            agreement_lamp(screen, lamp, context)
    screen.text(counters(context.instruments), box, 23, screen.theme.dim, "left")
