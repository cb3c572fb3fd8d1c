"""The sentences under the machine, and the line under them."""

from functools import partial

from marki.errors import cut_short
from marki.language import _, pgettext
from marki.panel.box import Box
from marki.panel.model.answers import Answers
from marki.panel.model.panel import Panel
from marki.panel.narration import narrate
from marki.panel.parts import answers, trainer
from marki.panel.parts.context import Context
from marki.panel.screen import Screen
from marki.report.names import READOUT, class_name, scenario_about

_LONGEST_NAME = 20  # letters


def draw(screen: Screen, box: Box, context: Context, panel: Panel) -> None:
    """Draw the sentence on the record on show, and a dimmer line or the trainer's buttons below.

    A remark takes the sentence's place for a while.
    """
    theme, box = screen.theme, box.inset(4, 0)
    asking = trainer.is_wanted(context)
    lower = screen.finger if asking else 0.46 * box.h + (8 if screen.form == "wide" else 0)
    first, second = box.rows(None, lower, gap=0)
    if asking and screen.form == "sideways":
        second, first = box.columns(0.45 * box.w, None)
    if asking:
        trainer.draw(screen, second, context, panel)
    if panel.remark:
        screen.paragraph(panel.remark, first if asking else box, 29, theme.good)
        return
    narration = narrate(context.scene, context.layout, running=panel.transport.running)
    if panel.captioned and context.scene.averaged:  # nobody can pause a film
        narration = _("Time-lapse: many records pass in each second.")
    if context.instruments.answers and not asking:
        _with_answers(screen, box, context, panel, narration, context.instruments.answers)
        return
    aside = "" if asking else _aside(context, panel)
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


def _with_answers(
    screen: Screen, box: Box, context: Context, panel: Panel, narration: str, given: Answers
) -> None:
    """The answers for unlabelled rows take the caption's place, and if need be the sentence's."""
    if len(given.rows) > answers.MOST_NAMED and not context.captioned:
        box, side = box.columns(None, 130)
        place = Box.around(side.centre, side.w, screen.finger)
        screen.button(_("Answers"), place, partial(panel.turn_answers, 0))
    words = f"{answers.in_words(context.scene.problem, given)} {_test_score(context)}".strip()
    first, second = box.rows(0.4 * box.h, None, gap=0)
    if screen.holds(narration, first) and screen.holds(words, second):
        screen.paragraph(narration, first, 27)
        box = second
    screen.paragraph(words, box, 27, screen.theme.good)


def _test_score(context: Context) -> str:
    """The score, then the baseline, and if some test records are repeats the score without them."""
    deck, problem = context.instruments.deck, context.scene.problem
    if not deck or not (scores := deck.scores):
        return ""
    score = _("The knobs get {right:,} of {total:,} test records right.")
    if deck.readout:
        score = _("The {name} read-out gets {right:,} of {total:,} test records right.")
    name = pgettext(READOUT, deck.readout)
    words = [
        score.format(name=name, right=scores.score.right, total=scores.score.records),
        _("Always answering “{answer}” gets {right:,}.").format(
            answer=cut_short(class_name(problem, problem.commonest.tolist()), _LONGEST_NAME),
            right=scores.baseline.right,
        ),
    ]
    if not scores.unseen.records:
        words.append(_("They all repeat training records."))
    elif scores.repeats:
        without = _("Without repeats of training records: {right:,} of {total:,}.")
        words.append(without.format(right=scores.unseen.right, total=scores.unseen.records))
    return " ".join(words)


def _aside(context: Context, panel: Panel) -> str:
    """With a verdict, the test's score and the caption. Before one, the last correction."""
    instruments = context.instruments
    if instruments.banner:
        return f"{_test_score(context)} {scenario_about(panel.described)}"
    if not (earlier := instruments.last_correction):
        return ""
    sentence = narrate(earlier, context.layout, running=False)
    return _("Before · {sentence}").format(sentence=sentence)
