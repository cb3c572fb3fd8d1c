"""The buttons with which the trainer forces the right answer. They appear with a record in hand."""

from collections.abc import Callable
from functools import partial

from marki.language import _
from marki.panel.box import Box
from marki.panel.parts.context import Context
from marki.panel.screen import Screen
from marki.panel.widgets import Option, buttons
from marki.report.names import label_name
from marki.report.wording import level

_WIDEST = 190  # of a button


def is_wanted(context: Context) -> bool:
    """A record is held up by hand, or there is none at all, and there are answers to give."""
    problem = context.scene.problem
    waiting = context.manual.held is not None or not len(problem.records)
    return context.hands_on and waiting and bool(problem.classes.labels)


def draw(screen: Screen, box: Box, context: Context, ask: Callable[[], object]) -> None:
    """Draw a button for each answer, or where there are many, one that calls `ask`."""
    problem, manual = context.scene.problem, context.manual
    drawing, (labels, *other_columns) = problem.takes_drawings, problem.classes.labels
    names = [label_name(problem, label.text) for label in labels]
    if drawing:
        names = [_("It is {label}").format(label=name) if len(name) < 3 else name for name in names]
    elif len(labels) <= 2 and not problem.classes.named(problem.scenario.unit.low):
        names = [level(problem.scenario.unit, sign) for sign in (-1, 1)]
    options = [Option(name, partial(manual.teach, (n,)), True) for n, name in enumerate(names)]
    if other_columns or len(labels) > box.w / _WIDEST:
        options = [Option(_("Teach as…"), ask, True)]
    elif drawing:
        options.append(Option("…", ask, True))
    if drawing:
        options.append(Option(_("Clear"), manual.clear))
    row = box._replace(w=min(box.w, _WIDEST * len(options)))
    buttons(screen, row.grid(1, len(options), 6), options, 26)
