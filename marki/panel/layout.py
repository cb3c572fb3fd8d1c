"""Where each part goes, in each form of window."""

from marki.language import _
from marki.panel.box import Box
from marki.panel.canvas import Canvas
from marki.panel.model.panel import Panel
from marki.panel.parts import (
    answer_plate,
    bay,
    cabinet,
    circuit,
    controls,
    cut,
    deck,
    dialogs,
    name_strip,
    sentences,
    status,
    tabs,
    unit,
)
from marki.panel.parts.context import Context, calmed
from marki.panel.rigs import rig_layout
from marki.panel.screen import Screen
from marki.panel.views.view import draw_view
from marki.report.names import scenario_about, scenario_title

_GAP = 8
_PHONES = "phone", "sideways"
# The heights of the name strip and of the sentences, and the rows of controls under them
_BANDS = {
    "wide": (56, 98, 1),
    "square": (58, 124, 1),
    "upright": (92, 150, 2),
    "phone": (72, 150, 2),
    "sideways": (48, 100, 0),
}
_COLUMN = 330  # the width of the controls, where they stand beside the machine
_COUNTERS = 36  # the height of the counters, where they stand in for the controls


def show(canvas: Canvas, panel: Panel) -> Screen:
    """Bring the panel's instruments up to date and draw it. A host calls this for each frame."""
    if not (panel.overlay and panel.overlay.covers):
        panel.refresh()
    screen = draw(canvas, panel)
    panel.machines.instruments[0].column_widths.update(screen.column_widths)
    return screen


def draw(canvas: Canvas, panel: Panel) -> Screen:
    """Draw the panel as it was at its last refresh, and change nothing in it."""
    # An overlay sizes its own buttons, and leaves too little height for a column of controls.
    screen = Screen(canvas, panel.theme, by_finger=panel.host.by_finger and not panel.overlay)
    screen.fill(screen.box, screen.theme.ground, 0)
    whole = panel.overlay.draw(screen) if panel.overlay else screen.box
    if panel.overlay and panel.overlay.covers:
        controls.pointer(screen, panel)
        return screen
    contexts = [
        Context(
            calmed(each.scene),
            each,
            rig_layout(each.scene.problem),
            panel.manual,
            panel.viewing,
            panel.say,
            panel.machines.comparing,
            panel.mode.captioned,
        )
        for each in panel.machines.instruments
    ]
    first, described = contexts[0], panel.machines.described
    strip_height, words_height, control_rows = _BANDS[screen.form]
    room = whole.inset(8) if screen.form in _PHONES else whole.inset(16, 12)
    if not (panel.mode.captioned and panel.viewing.alone):
        strip, room = room.rows(strip_height, None, gap=_GAP)
        title = panel.mode.title or scenario_title(described)
        name_strip.draw(screen, strip, first, title, scenario_about(described))
        if panel.mode.captioned:
            room, foot = room.rows(None, _COUNTERS, gap=_GAP)
            if foot.w > 830 and not panel.machines.comparing:
                foot = status.agreement_lamp(screen, foot, first)
            status.counters(screen, foot.inset(4, 0), first)
        else:
            if control_rows:
                room, foot = room.rows(None, control_rows * (screen.finger + 6) - 6, gap=_GAP)
            else:  # height is scarce, so the controls stand under a thumb
                room, column = room.columns(None, _COLUMN)
                switch, foot = column.rows(2 * screen.finger + 10, None)
                tabs.machine_or_view(screen, switch, first)
            controls.draw(screen, foot, first, panel)
    stage, words = room.rows(None, words_height, gap=_GAP)
    if panel.machines.comparing:
        for half, context in zip(stage.cells(2, gap=16), contexts, strict=True):
            _one_of_two(screen, half, context)
    else:
        _stage(screen, stage, first)
    sentences.draw(screen, words, first, panel)
    if panel.transport.cut:
        cut.draw(screen, whole, panel.transport.cut)
    if panel.dialogs.shown:
        dialogs.draw(screen, panel, panel.dialogs.shown)
    controls.pointer(screen, panel)
    return screen


def _stage(screen: Screen, box: Box, context: Context) -> None:
    if screen.form == "phone" and not context.captioned:  # the machine and the view take turns
        box, switch = box.rows(None, screen.finger, gap=_GAP)
        tabs.machine_or_view(screen, switch, context)
    if context.viewing.alone and screen.form in _PHONES:
        draw_view(screen, box, context, context.view)
    elif context.viewing.alone:
        tabs.chosen_view(screen, box, context)
    elif context.layout.cabinet:
        _with_cabinet(screen, box, context)
    else:
        _with_circuit(screen, box, context)


def _with_circuit(screen: Screen, box: Box, context: Context) -> None:
    if screen.form in _PHONES:
        circuit.draw(screen, box, context)
        return
    machine, beside = _machine_and_view(screen, box)
    shallow = context.layout.knobs == "large" and not context.scene.problem.rig.hidden
    if screen.form == "square" and shallow:  # its response goes under it, to widen the view
        machine, beside = box.columns(min(0.57 * box.w, circuit.WIDEST_STACK), None, gap=_GAP)
    circuit.draw(screen, machine, context)
    if context.view != "table":
        if screen.form == "upright":
            beside, rows = beside.columns(0.58 * beside.w, None, gap=_GAP)
        else:
            beside, rows = beside.rows(None, 170, gap=_GAP)
        draw_view(screen, rows, context, "table")
    tabs.chosen_view(screen, beside, context)


def _with_cabinet(screen: Screen, box: Box, context: Context) -> None:
    """The learning curve lies under the cabinet. Any other view needs a large box beside it."""
    if screen.form in _PHONES:
        if screen.form == "phone":
            box, below = box.rows(None, 136, gap=_GAP)
            (deck if context.manual.picked is None else unit).draw(screen, below, context)
        cabinet.draw(screen, box, context, cramped=True)
        return
    curve_only = context.view == "error"
    if screen.form == "upright":
        machine, middle, cards = box.rows(None, 0.3 * box.h, 150, gap=_GAP)
        followed, chart = middle.split(0.42, _GAP)
    elif curve_only:
        machine, below = box.rows(None, 0.24 * box.h, gap=_GAP)
        followed, chart, cards = below.columns(0.38 * below.w, None, 0.31 * below.w, gap=_GAP)
    else:
        left, chart = _machine_and_view(screen, box)
        machine, below = left.rows(None, 0.24 * box.h, gap=_GAP)
        followed, cards = below.split(0.56, _GAP)
    (tabs.curve if curve_only else tabs.chosen_view)(screen, chart, context)
    cabinet.draw(screen, machine, context, cramped=False)
    unit.draw(screen, followed, context)
    deck.draw(screen, cards, context)


def _machine_and_view(screen: Screen, box: Box) -> list[Box]:
    if screen.form == "upright":
        return box.rows(None, 0.4 * box.h, gap=_GAP)
    return box.columns(None, (0.335 if screen.form == "wide" else 0.29) * box.w, gap=_GAP)


def _one_of_two(screen: Screen, box: Box, context: Context) -> None:
    top, middle, figures = box.rows(42, None, screen.finger, gap=4)
    label, answer = top.inset(4, 0).columns(None, 0.36 * top.w)
    screen.text(_(context.instruments.label), label, 30, align="left", face="bold")
    screen.text(answer_plate.in_words(context), answer, 26, align="right", face="bold")
    if context.viewing.alone:
        draw_view(screen, middle, context, context.view)
    elif screen.form == "sideways":
        bay.draw(screen, middle, context)
    else:
        knobs, chart = middle.cells(2, 1.4, _GAP)
        bay.draw(screen, knobs, context)
        draw_view(screen, chart, context, context.view)
    news, figures = status.agreement_lamp(screen, figures.inset(4, 0), context).grid(2, 1, 0)
    screen.text(name_strip.news_of(context)[0], news, 24, align="left", face="bold")
    status.counters(screen, figures, context)
