"""The buttons that choose a view, with the chosen view under them."""

from functools import partial

from marki.language import _
from marki.panel.box import Box
from marki.panel.model.viewing import offered
from marki.panel.parts.context import Context
from marki.panel.screen import Screen
from marki.panel.views.view import TAB_NAMES, draw_view
from marki.panel.widgets import Option, buttons, stepper

_GAP = 3
_PADDING = 13  # a button keeps 6 units clear on each side of its label, and pixels are rounded


def chosen_view(screen: Screen, box: Box, context: Context) -> None:
    """Draw the chosen view, under its tabs unless the panel is captioned."""
    viewing = context.viewing
    if not context.captioned:
        top, box = box.rows(screen.finger + 8, None, gap=0)
        screen.fill(top._replace(h=top.h + 20), screen.theme.pane)  # the view's ground joins it
        row, corner = top.inset(3, 4).lowered(4).columns(None, screen.finger, gap=_GAP)
        _tabs(screen, row, context)
        screen.button("⇲" if viewing.alone else "⇱", corner, viewing.switch_alone, name="alone")
    draw_view(screen, box, context, context.view)


def curve(screen: Screen, box: Box, context: Context) -> None:
    """Draw the error view in a low box, with a button beside it that brings the other views."""
    if not context.captioned:
        screen.fill(box, screen.theme.pane)
        box, side = box.columns(None, screen.finger + 8, gap=0)
        first = partial(context.viewing.choose, offered(context.scene.problem)[0])
        place = Box(side.x, side.y + 8, screen.finger, screen.finger)
        screen.button("⇱", place, first, name="views")
    draw_view(screen, box, context, "error")


def machine_or_view(screen: Screen, box: Box, context: Context) -> None:
    """Draw the switch between the machine and a view, for a window that holds only one."""
    viewing = context.viewing
    machine, views = box.grid(2, 1) if box.h > 2 * screen.finger else box.split(0.3)

    def show_machine() -> None:
        viewing.alone = False

    screen.button(_("Machine"), machine, show_machine, lit=not viewing.alone)
    _stepper(screen, views, context, fills_window=True)


def _tabs(screen: Screen, box: Box, context: Context) -> None:
    """A tab for each view, as wide as its name; or the stepper, if they would not fit."""
    viewing, views = context.viewing, offered(context.scene.problem)
    names = [_(TAB_NAMES[view]) for view in views]
    widths = [screen.width_of(name, screen.least_type) for name in names]
    widths = [max(width + _PADDING, screen.finger) for width in widths]
    spare = (box.w - sum(widths) - _GAP * (len(views) - 1)) / len(views)
    if spare < 0:
        _stepper(screen, box, context, fills_window=False)
        return
    options = [
        Option(name, partial(viewing.choose, view), view == context.view, f"view {view}")
        for view, name in zip(views, names, strict=True)
    ]
    places = box.columns(*(width + spare for width in widths), gap=_GAP)
    buttons(screen, places, options, screen.least_type * min(1 + spare / max(widths), 1.25))


def _stepper(screen: Screen, box: Box, context: Context, *, fills_window: bool) -> None:
    viewing, problem = context.viewing, context.scene.problem

    def go(by: int) -> None:
        viewing.choose_next(problem, by)
        if fills_window:
            viewing.alone = True

    view, lit = context.view, viewing.alone or not fills_window
    middle = stepper(screen, box, go, "view")
    screen.button(_(TAB_NAMES[view]), middle, partial(go, 0), lit=lit, name=f"view {view}")
