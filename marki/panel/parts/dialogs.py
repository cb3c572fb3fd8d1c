"""What opens over the panel: the menu, and the dialogs that it or a button leads to."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import islice, product
from typing import Any, NamedTuple

from marki.exact.numerals import short
from marki.language import N_, _, pgettext
from marki.panel.box import Box
from marki.panel.model.actions import rules_in_mid_run
from marki.panel.model.commands import COMMANDS, KNOB_GROUP, Command, help_lines, menu_groups
from marki.panel.model.panel import Dialog, Panel
from marki.panel.parts import answers
from marki.panel.parts.fittings import command_button, pager
from marki.panel.screen import Screen
from marki.report.names import ORDER, RULE, label_name, scenario_title
from marki.report.wording import knob_names
from marki.scenario.catalogue import DEMOS, TOPICS, load
from marki.scenario.settings import ORDERS

_KEY_SIGNS = {"up": "↑", "down": "↓"}
_MOST_ANSWERS = 256
_SIDEWAYS_ROWS = 5  # of buttons, which is all that a sideways phone has room for
_RATES = tuple(map(Fraction, ("0.01", "0.1", "0.25", "0.5", "1", "2")))
_SHARES = tuple(Fraction(percent, 100) for percent in (0, 2, 10, 25, 50))
_WORN = {"motor_tolerance": "0.2", "backlash": "0.1", "photocell_noise": "0.02"}

_STARTED = {"zeros": N_("Start: zeros"), "random": N_("Start: random")}
_ORDERED = {
    "table": N_("Order: table"),
    "reverse": N_("Order: reverse"),
    "shuffle": N_("Order: shuffle"),
    "mistakes": N_("Order: mistakes"),
    "chosen": N_("Order: chosen"),
}


class _Option(NamedTuple):
    """One of a dialog's buttons."""

    label: str
    action: Callable[[], object]
    lit: bool = False


def draw(screen: Screen, panel: Panel, dialog: Dialog) -> None:
    """Draw a dialog over all else. A press outside it closes it."""
    title, height, body = _DIALOGS[dialog]
    screen.veil()
    screen.touch(screen.box, panel.close_dialog)
    room = screen.box.inset(8)
    if dialog == "help" and not panel.shows_keys:
        height /= 2
    if screen.is_tall:
        height *= 1.75
    box = Box.around(room.centre, min(1600, room.w), min(height, room.h))
    screen.framed(box, screen.theme.pane, screen.theme.raised, radius=14)
    screen.touch(box, lambda: None)
    margin = (14, 12) if screen.is_phone else (30, 24)
    top, inside = box.inset(*margin).rows(screen.finger, None, gap=margin[1])
    name, close = top.columns(None, 130)
    screen.heading(_(title), name, screen.theme.text, 32, "left")
    body(screen, inside, panel)
    command_button(screen, close, panel, "close")


def _menu(screen: Screen, box: Box, panel: Panel) -> None:
    """Every command that has a label and no button on show, with its key."""
    groups = {
        title: [name for name in names if COMMANDS[name].available(panel)]
        for title, names in menu_groups().items()
    }
    groups = {title: names for title, names in groups.items() if names}
    abreast = [2 if screen.is_tall else 1] * len(groups)
    if screen.form == "sideways":
        abreast = [math.ceil(len(names) / _SIDEWAYS_ROWS) for names in groups.values()]
    lines = [math.ceil(len(names) / n) for names, n in zip(groups.values(), abreast, strict=True)]
    if screen.is_tall:
        pitch = (box.h - 30 * len(groups)) / sum(lines)
        places = box.rows(*(30 + pitch * count for count in lines), gap=0)
    else:
        pitch, width = (box.h - 40) / max(lines), (box.w - 20 * (len(groups) - 1)) / sum(abreast)
        places = box.columns(*(across * width for across in abreast), gap=20)
    for (title, names), count, across, place in zip(
        groups.items(), lines, abreast, places, strict=True
    ):
        heading, below = place.rows(30 if screen.is_tall else 40, count * pitch - 4, gap=0)
        screen.text(_group_title(title, panel), heading, 24, screen.theme.dim, "left")
        for name, cell in zip(names, below.grid(count, across, 5), strict=False):
            _menu_item(screen, cell, panel, COMMANDS[name], stays_open=title == KNOB_GROUP)


def _group_title(title: str, panel: Panel) -> str:
    if title != KNOB_GROUP or panel.manual.picked is None:
        return _(title)
    return _("Knob {name}").format(name=knob_names(panel.problem)[panel.manual.picked])


def _menu_item(
    screen: Screen, box: Box, panel: Panel, command: Command, *, stays_open: bool
) -> None:
    def run() -> None:
        if not stays_open:
            panel.close_dialog()
        command.run(panel)

    theme, lit, label = screen.theme, command.lit(panel), _(command.label)
    screen.button("", box, run, lit=lit, name=label)
    keyed = panel.shows_keys and not screen.is_phone
    words, key = box.inset(14, 0).columns(None, 76 if keyed else 0, gap=0)
    screen.text(label, words, 26, theme.ground if lit else theme.text, "left")
    if key.w:
        name = _KEY_SIGNS.get(command.keys[0], command.keys[0].title().replace("Shift+", "⇧"))
        screen.text(name, key, 22, theme.ground if lit else theme.dim, "right")


_bundled = cache(load)


def _scenarios(screen: Screen, box: Box, panel: Panel) -> None:
    """The topics, and the open one's scenarios two abreast, so that pairs lie side by side."""
    theme, topics, abreast = screen.theme, list(TOPICS), 2
    tabs: list[Box] = []
    if screen.form == "sideways":
        side, listing = box.rows(screen.finger, None, gap=12)
        topic = _(topics[panel.topic])
        pager(screen, side, topic, page=panel.topic, pages=len(topics), turn_to=panel.open_topic)
        abreast = 4
    elif screen.is_tall:
        rows = math.ceil(len(topics) / 2)
        side, listing = box.rows(rows * (screen.finger + 6), None, gap=20)
        tabs = side.grid(rows, 2, 5)
    else:
        across = math.ceil(len(topics) / (box.h // (screen.finger + 4)))
        side, listing = box.columns(80 + 280 * across, None, gap=30)
        tabs = side.grid(math.ceil(len(topics) / across), across, 4)
        if not panel.locked:
            listing, hint = listing.rows(None, 56)
            words = _(
                "Or drop a scenario, a table, a picture or a folder of pictures on the window."
            )
            screen.paragraph(words, hint, 23, theme.dim)
    names = TOPICS[topics[panel.topic]]
    rows = max(math.ceil(len(names) / abreast), math.ceil(10 / abreast))
    for name, cell in zip(names, listing.grid(rows, abreast, 8), strict=False):
        screen.framed(cell, theme.well, theme.raised)
        title, foot = cell.inset(14, 6).rows(None, 28, gap=0)
        screen.paragraph(scenario_title(_bundled(name)), title, 28)
        command, key = foot.columns(None, 30)
        screen.text(name, command, 21, theme.dim, "left")
        if name in DEMOS:
            screen.text(str(DEMOS.index(name) + 1), key, 22, theme.positive, "right", "bold")
        screen.touch(cell, partial(panel.open, name), name)
    for number, (topic, tab) in enumerate(zip(topics, tabs, strict=False)):
        choose = partial(panel.open_topic, number)
        screen.button(_(topic), tab, choose, lit=number == panel.topic, size=25)


def _help(screen: Screen, box: Box, panel: Panel) -> None:
    text = _(
        "Drag a knob to turn it. Press a sensor to flip it, or draw on the retina, and then say "
        "what the answer should be. Press the target to change it. Drag the points of the "
        "boundary plot, or add some with its pens. Press any other part to read what it does."
    )
    if not panel.shows_keys or screen.form == "sideways":
        screen.paragraph(text, box, 40)
        return
    keys, below = box.rows(None, 170 if screen.is_tall else 120, gap=10)
    columns = keys.grid(1, 1 if screen.is_tall else 2, 20)
    rows = math.ceil(len(help_lines(locked=False)) / len(columns))
    cells = [cell for column in columns for cell in column.grid(rows, 1, 0)]
    lines = help_lines(locked=panel.locked, can_quit=panel.can_quit)
    for line, cell in zip(lines, cells, strict=False):
        left, right = cell.columns(0.41 * cell.w, None, gap=14)
        screen.text(_(line.keys), left, 26, screen.theme.positive, "right")
        screen.text(_(line.meaning), right, 26, align="left")
    screen.paragraph(text, below, 26, screen.theme.dim)


def _setup(screen: Screen, box: Box, panel: Panel) -> None:
    training, hardware = panel.problem.scenario.training, panel.problem.scenario.hardware

    def choose(key: str, value: object) -> None:
        if panel.comparing:
            panel.stop_comparing()
        panel.manual.change(key, value)

    def options(
        key: str, values: Sequence[Any], present: object, show: Callable[[Any], str]
    ) -> list[_Option]:
        return [_Option(show(v), partial(choose, key, v), lit=v == present) for v in values]

    rates = sorted({*_RATES, training.rate})
    rules = rules_in_mid_run(panel.problem)
    dead, noise = hardware.dead_units, hardware.photocell_noise
    rows = [
        (_("Rate η"), options("training.rate", rates, training.rate, short)),
        (_("Rule"), options("training.rule", rules, training.rule.name, partial(pgettext, RULE))),
        (_("Order"), options("training.order", ORDERS, training.order, partial(pgettext, ORDER))),
        (_("Dead units"), options("hardware.dead_units", _SHARES, dead, _percent)),
        (_("Sensor noise"), options("hardware.photocell_noise", _SHARES, noise, _percent)),
    ]
    tall = screen.is_tall
    across = 5 if tall else 8
    depths = [math.ceil(len(row) / across) for _name, row in rows]
    foot = 26 if screen.form == "sideways" else 56
    pitch = (box.h - foot - (40 if tall else 8) * len(rows)) / sum(depths)
    *lines, note = box.rows(*(pitch * depth + (32 if tall else 0) for depth in depths), foot, gap=8)
    for (name, row), depth, line in zip(rows, depths, lines, strict=True):
        label, room = line.rows(32, None, gap=0) if tall else line.columns(190, None)
        screen.text(name, label, 28, screen.theme.dim, "left")
        _buttons(screen, room, row, rows=depth, columns=math.ceil(len(row) / depth))
    hint = _("Changes act from the next record on. Reset starts the knobs again.")
    screen.paragraph(panel.remark or hint, note, 24, screen.theme.dim)


def _percent(share: Fraction) -> str:
    return f"{share * 100}%" if share else pgettext("share", "none")


def _compare(screen: Screen, box: Box, panel: Panel) -> None:
    scenario = panel.problem.scenario
    order = scenario.training.order if isinstance(scenario.training.order, str) else "chosen"
    other_start = "zeros" if scenario.training.start == "random" else "random"
    other_order = "table" if scenario.training.order == "reverse" else "reverse"

    def option(label: str, settings: dict[str, Any], this: str, that: str) -> _Option:
        """`this` and `that` name the two machines, and are translated whenever they are drawn."""
        return _Option(label, partial(panel.compare_with, settings, (this, that)))

    started, orders = _STARTED[other_start], (_ORDERED[order], _ORDERED[other_order])
    options = [
        option(_("Another start"), {"start": other_start}, N_("This start"), started),
        option(_("Another order"), {"order": other_order}, *orders),
    ]
    if scenario.hardware.faults:
        options.append(option(_("Ideal hardware"), {}, N_("Worn hardware"), N_("Ideal hardware")))
    else:
        worn = N_("Worn: uneven motors, backlash, noise")
        options.append(option(_("Worn hardware"), {"hardware": _WORN}, N_("As it is"), worn))
    options.append(_Option(_("One machine"), panel.stop_comparing, lit=not panel.comparing))
    note, room = box.rows(60, None)
    words = _("Run a second machine beside this one, on the same records, with:")
    screen.paragraph(words, note, 28, screen.theme.dim)
    across = 2 if screen.is_tall else 4
    _buttons(screen, room, options, rows=4 // across, columns=across)


def _teach(screen: Screen, box: Box, panel: Panel) -> None:
    columns = panel.problem.classes.labels

    def teach(numbers: tuple[int, ...]) -> None:
        panel.close_dialog()
        panel.manual.teach(numbers)

    options = []
    for numbers in islice(product(*(range(len(column)) for column in columns)), _MOST_ANSWERS):
        labels = [column[number] for column, number in zip(columns, numbers, strict=True)]
        names = [label_name(panel.problem, label.text) for label in labels]
        options.append(_Option(", ".join(names), partial(teach, numbers)))
    if panel.can_add_class:
        options.append(_Option(_("A new class"), panel.add_class))
    rows = math.ceil((len(options) * box.h / box.w) ** 0.5)
    _buttons(screen, box, options, rows=rows, columns=math.ceil(len(options) / rows))


def _language(screen: Screen, box: Box, panel: Panel) -> None:
    """Each language on offer under its own name, with a note below any that a model translated."""
    languages = panel.languages

    def choose(code: str) -> None:
        languages.choose(code)
        panel.remark = ""  # it is in the last language
        panel.close_dialog()

    across = min(len(languages.offered), 2 if screen.is_tall else 4)
    places = box.grid(math.ceil(len(languages.offered) / across), across, 6)
    for language, place in zip(languages.offered, places, strict=False):
        button, note = place.rows(None, min(34, 0.4 * place.h), gap=0)
        lit = language is languages.current
        screen.button(language.name, button, partial(choose, language.code), lit=lit, size=34)
        if language.model_translated:
            screen.text(_("Translated by a model"), note, 22, screen.theme.dim)


def _buttons(
    screen: Screen, box: Box, options: Sequence[_Option], *, rows: int, columns: int
) -> None:
    for option, place in zip(options, box.grid(rows, columns, 6), strict=False):
        size = min(0.42 * place.h, 34)
        screen.button(option.label, place, option.action, lit=option.lit, size=size)


# Each dialog's title, height and body
_DIALOGS: dict[Dialog, tuple[str, float, Callable[[Screen, Box, Panel], None]]] = {
    "menu": (N_("Menu"), 740, _menu),
    "scenarios": (N_("Scenarios"), 1030, _scenarios),
    "help": (N_("Help"), 860, _help),
    "setup": (N_("Set-up"), 620, _setup),
    "compare": (N_("Compare"), 310, _compare),
    "teach": (N_("The right answer is"), 560, _teach),
    "language": (N_("Language"), 310, _language),
    "answers": (N_("Answers"), 740, answers.listing),
}
