"""The buttons that choose a view, with the chosen view under them."""

from functools import partial

from marki.language import _
from marki.panel.box import Box
from marki.panel.model.viewing import offered
from marki.panel.parts.context import Context
from marki.panel.screen import Screen
from marki.panel.views.stage import TAB_NAMES, draw_view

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
    machine, views = box.columns(0.3 * box.w, None, gap=12)
    machine_and_stepper(screen, machine, views, context)


def machine_and_stepper(screen: Screen, machine: Box, views: Box, context: Context) -> None:
    """Draw the two halves of that switch, each in its own box."""
    viewing = context.viewing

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
    places = box.columns(*(width + spare for width in widths), gap=_GAP)
    size = screen.least_type * min(1 + spare / max(widths), 1.25)
    for view, name, place in zip(views, names, places, strict=True):
        lit, choose = view == context.view, partial(viewing.choose, view)
        screen.button(name, place, choose, lit=lit, size=size, name=f"view {view}")


def _stepper(screen: Screen, box: Box, context: Context, *, fills_window: bool) -> None:
    viewing, problem = context.viewing, context.scene.problem

    def go(by: int) -> None:
        viewing.choose_next(problem, by)
        if fills_window:
            viewing.alone = True

    back, middle, on = box.columns(screen.finger, None, screen.finger, gap=_GAP)
    view, lit = context.view, viewing.alone or not fills_window
    screen.button("‹", back, partial(go, -1), size=32, name="previous view")
    screen.button(_(TAB_NAMES[view]), middle, partial(go, 0), lit=lit, name=f"view {view}")
    screen.button("›", on, partial(go, 1), size=32, name="next view")
