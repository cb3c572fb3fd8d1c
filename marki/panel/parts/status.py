"""The counters, and the lamp that tells whether the machine agrees with the rule."""

from functools import partial

from marki.language import _
from marki.panel.box import Box
from marki.panel.canvas import TickOrCross
from marki.panel.model.instruments import Instruments
from marki.panel.parts.context import Context
from marki.panel.parts.explanations import explain_on_press
from marki.panel.parts.name_strip import news_of
from marki.panel.screen import Screen

LAMP_WIDTH = 260  # of the agreement lamp with its words


def figures_of_one(screen: Screen, box: Box, context: Context) -> None:
    """Draw the verdict, the counters and the agreement lamp of one of two machines."""
    words, lamp = box.inset(4, 0).columns(None, LAMP_WIDTH if box.w > 800 else screen.finger)
    news, figures = words.grid(2, 1, 0)
    screen.text(news_of(context)[0], news, 24, align="left", face="bold")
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
            screen.fill(Box.around(centre, 14, 3).lowered(dy), theme.ground, 0)
    explain_on_press(screen, box, context, "agreement")
    if disagreement:
        remark = _("The machine left the rule at {step_and_reason}")
        say = partial(context.say, remark.format(step_and_reason=disagreement))
        screen.touch(box, say, "agreement")


def counters(instruments: Instruments, between: str = " · ") -> str:
    """The epoch, the corrections so far and the records wrong now."""
    timeline, state = instruments.timeline, instruments.timeline.state()
    epoch = state.epochs if timeline.resting else state.epoch + 1
    figures = [
        _("epoch {number:,}").format(number=epoch),
        _("corrections {number:,}").format(number=state.corrections),
    ]
    if instruments.wrong_now is not None:
        knobs_answer = timeline.problem.scenario.training.readout in (None, "last")
        words = _("wrong now {number}") if knobs_answer else _("knobs get {number} wrong")
        figures.append(words.format(number=wrong_figure(instruments)))
    return between.join(figures)


def wrong_figure(instruments: Instruments) -> str:
    """The number of records wrong now, marked ≈ if it comes from a sample."""
    figure = _("{number:,}").format(number=instruments.wrong_now)
    return f"≈{figure}" if instruments.sampled else figure


def without_controls(screen: Screen, box: Box, context: Context) -> None:
    """Draw the counters, which a film or a tour has in place of the controls."""
    box = box.inset(4, 0)
    if box.w > 800:
        box, lamp = box.columns(None, LAMP_WIDTH)
        if not context.comparing:
            agreement_lamp(screen, lamp, context)
    screen.text(counters(context.instruments), box, 23, screen.theme.dim, "left")
