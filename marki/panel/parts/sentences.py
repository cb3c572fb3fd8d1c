"""The sentences under the machine, and the line under them."""

from marki.language import _, pgettext
from marki.panel.box import Box
from marki.panel.narration import narrate
from marki.panel.parts import trainer
from marki.panel.parts.context import Context, steady
from marki.panel.screen import Screen
from marki.report.names import READOUT, scenario_about


@steady()
def draw(screen: Screen, box: Box, context: Context) -> None:
    """Draw the sentence on the record on show, and a dimmer line or the trainer's buttons below.

    A remark takes the sentence's place for a while.
    """
    panel, theme, box = context.panel, screen.theme, box.inset(4, 0)
    asking = trainer.is_wanted(context)
    lower = screen.finger if asking else 0.46 * box.h + (8 if screen.form == "wide" else 0)
    first, second = box.rows(None, lower, gap=0)
    if asking and screen.form == "sideways":
        second, first = box.columns(0.45 * box.w, None)
    if asking:
        trainer.draw(screen, second, context)
    if panel.remark:
        screen.paragraph(panel.remark, first if asking else box, 29, theme.good)
        return
    narration = narrate(context.scene, context.layout, running=panel.transport.running)
    if panel.captioned and context.scene.averaged:  # nobody can pause a film
        narration = _("Time-lapse: many records pass in each second.")
    aside = "" if asking else _aside(context)
    if screen.is_phone and not (asking or aside):  # it needs the room, to stay large
        screen.paragraph(narration, box, 27, top=True)
        return
    if context.instruments.banner and not screen.holds(aside, second):  # a long caption
        lines = 1 if screen.fits(narration, first, 27) else 2
        first, second = box.rows(1.24 * lines * screen.least_type, None, gap=0)
        if screen.is_phone and not screen.holds(aside, second):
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
        return f"{score} {scenario_about(context.problem.scenario)}"
    if not (earlier := instruments.last_correction):
        return ""
    sentence = narrate(earlier, context.layout, running=False)
    return _("Before · {sentence}").format(sentence=sentence)
