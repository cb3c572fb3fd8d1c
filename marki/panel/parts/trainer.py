"""The buttons with which the trainer forces the right answer. They appear with a record in hand."""

from collections.abc import Callable
from functools import partial

from marki.language import _
from marki.panel.box import Box
from marki.panel.model.panel import Panel
from marki.panel.parts.context import Context
from marki.panel.screen import Screen
from marki.report.names import label_name
from marki.report.wording import level

_WIDEST = 190  # of a button


def is_wanted(context: Context) -> bool:
    """A record is held up by hand, or there is none at all, and there are answers to give."""
    problem = context.scene.problem
    waiting = context.manual.held is not None or not len(problem.records)
    return context.hands_on and waiting and bool(problem.classes.labels)


def draw(screen: Screen, box: Box, context: Context, panel: Panel) -> None:
    """Draw a button for each answer, or one that asks where there are many."""
    problem, manual = context.scene.problem, context.manual
    drawing, (labels, *other_columns) = problem.takes_drawings, problem.classes.labels
    ask = partial(panel.toggle_dialog, "teach")
    names = [label_name(problem, label.text) for label in labels]
    if not (drawing or len(labels) > 2 or problem.classes.named(problem.scenario.unit.low)):
        names = [level(problem.scenario.unit, -1), level(problem.scenario.unit, 1)]
    buttons: list[tuple[str, Callable[[], object]]] = [(_("Teach as…"), ask)]
    if not other_columns and len(labels) <= box.w / _WIDEST:
        if drawing:
            names = [
                _("It is {label}").format(label=name) if len(name) < 3 else name for name in names
            ]
        buttons = [(name, partial(manual.teach, (number,))) for number, name in enumerate(names)]
        if drawing:
            buttons.append(("…", ask))
    lit = len(buttons)
    if drawing:
        buttons.append((_("Clear"), manual.clear))
    row = box._replace(w=min(box.w, _WIDEST * len(buttons)))
    places = row.grid(1, len(buttons), 6)
    for number, ((label, action), place) in enumerate(zip(buttons, places, strict=True)):
        screen.button(label, place, action, lit=number < lit, size=26)
