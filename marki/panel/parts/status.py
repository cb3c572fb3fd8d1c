"""The counters, and the lamp that tells whether the machine agrees with the rule."""

from functools import partial

from marki.language import _
from marki.language.lines import LINE_BREAK
from marki.panel.box import Box
from marki.panel.canvas import TickOrCross
from marki.panel.model.instruments import Instruments
from marki.panel.parts.context import Context
from marki.panel.parts.explanations import EXPLANATIONS
from marki.panel.screen import Screen


def agreement_lamp(screen: Screen, box: Box, context: Context) -> Box:
    """Draw the lamp at the right of a box, with words if that is wide. Returns the room left."""
    theme, disagreement = screen.theme, context.instruments.timeline.disagreement
    label, colour, remark = _("motors obey the rule"), theme.dim, _(EXPLANATIONS["agreement"])
    if disagreement:
        label, colour = _("has left the rule"), theme.negative
        remark = _("The machine left the rule at {step_and_reason}")
        remark = remark.format(step_and_reason=disagreement)
    worded = box.w > 830
    rest, box = box.columns(None, 260 if worded else screen.finger)
    centre = box.centre
    if worded:
        words = screen.text(label, box.columns(30, None)[1], 23, colour, "right")
        centre = words.x - 22, box.centre[1]
    screen.dot(centre, 13, colour)
    if disagreement:
        screen.sprite(TickOrCross(screen.pixels(9), False, theme.ground), centre)
    else:  # an equals sign, since a tick would seem to praise the answer
        for dy in (-3.5, 3.5):
            screen.fill(Box.around(centre, 14, 3).lowered(dy), theme.ground, 0)
    screen.touch(box, partial(context.say, remark), "agreement")
    return rest


def counters(screen: Screen, box: Box, context: Context) -> None:
    """Draw the epoch, the corrections so far and the records wrong now, in a line or a list."""
    instruments = context.instruments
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
    if box.h > 80:
        screen.paragraph(LINE_BREAK.join(figures), box, 22, screen.theme.dim)
    else:
        screen.text(" · ".join(figures), box, 22, screen.theme.dim, "left")


def wrong_figure(instruments: Instruments) -> str:
    """The number of records wrong now, marked ≈ if it comes from a sample."""
    figure = _("{number:,}").format(number=instruments.wrong_now)
    return f"≈{figure}" if instruments.sampled else figure
