"""The sentence under the machine, and the words or the trainer's buttons under that."""

from functools import partial

from marki.language import _
from marki.panel.box import Box
from marki.panel.model.panel import Panel
from marki.panel.narration import MOST_NAMED, answers_in_words, narrate, score_in_words
from marki.panel.parts import trainer
from marki.panel.parts.context import Context
from marki.panel.screen import Screen
from marki.report.names import scenario_about


def draw(screen: Screen, box: Box, context: Context, panel: Panel) -> None:
    """Draw the sentence on the record on show. A remark takes its place for a while.

    At the end of a run, words on its outcome take the sentence's room too if they need it.
    """
    scene, instruments, theme = context.scene, context.instruments, screen.theme
    box, aside, ink = box.inset(4, 0), "", theme.dim
    if trainer.is_wanted(context):
        if box.h < screen.finger + 30:
            keys, box = box.split(0.45)
        else:
            box, keys = box.rows(None, screen.finger, gap=0)
        trainer.draw(screen, keys, context, partial(panel.dialogs.toggle, "teach"))
    elif instruments.banner:
        score = score_in_words(scene.problem, instruments.deck)
        aside = f"{score} {scenario_about(panel.machines.described)}".strip()
        if answers := instruments.answers:
            aside, ink = f"{answers_in_words(scene.problem, answers)} {score}", theme.good
            if len(answers.rows) > MOST_NAMED and not context.captioned:
                box, side = box.columns(None, 130)
                place = side.at_most(h=screen.finger)
                screen.button(_("Answers"), place, partial(panel.dialogs.turn_answers, 0))
    elif earlier := instruments.last_correction:
        aside = _("Before · {sentence}").format(sentence=narrate(earlier, running=False))
    if panel.remark:
        screen.paragraph(panel.remark, box, 29, theme.good)
        return
    sentence = narrate(scene, running=panel.transport.running)
    if context.captioned and scene.averaged:  # nobody can pause a film
        sentence = _("Time-lapse: many records pass in each second.")
    first, second = box.grid(2, 1, 0) if aside else (box, box)
    if instruments.banner and not screen.holds(aside, second):
        lines = 1 if screen.fits(sentence, first, 27) else 2
        first, second = box.rows(1.24 * lines * screen.least_type, None, gap=0)
        if not screen.holds(aside, second):
            sentence, second = "", box
    screen.paragraph(sentence, first, min(29, first.h / 1.24), top=True)
    screen.paragraph(aside, second, 24, ink, top=True)
