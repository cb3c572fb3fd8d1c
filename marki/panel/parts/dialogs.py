"""What opens over the panel: the menu, and the dialogs that it or a button leads to."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import chain, islice, product
from typing import Any

from marki.exact.numerals import short
from marki.language import N_, _, pgettext
from marki.panel.box import Box
from marki.panel.model.actions import rules_in_mid_run
from marki.panel.model.commands import COMMANDS, KNOB_GROUP, Command, help_lines, menu_groups
from marki.panel.model.dialogs import Dialog
from marki.panel.model.files import open_named
from marki.panel.model.panel import Panel
from marki.panel.screen import Screen
from marki.panel.widgets import Option, buttons, dialog, stepper
from marki.report.names import ORDER, RULE, label_name, scenario_title
from marki.report.wording import knob_names
from marki.scenario.catalogue import DEMOS, TOPICS, load
from marki.scenario.settings import ORDERS

_KEY_SIGNS = {"up": "↑", "down": "↓"}
_MOST_ANSWERS = 256
_ANSWER = 280, 48  # the least width and height of one among the answers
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


def draw(screen: Screen, panel: Panel, name: Dialog) -> None:
    """Draw a dialog over all else. A press outside it closes it."""
    title, height, body = _DIALOGS[name]
    if name == "help" and not panel.mode.shows_keys:
        height /= 2
    if screen.box.is_tall:
        height *= 1.75
    top, inside = dialog(screen, 1600, height, panel.dialogs.close).rows(
        screen.finger, None, gap=12
    )
    heading, close = top.columns(None, 130)
    screen.heading(_(title), heading, screen.theme.text, 32, "left")
    body(screen, inside, panel)
    screen.button(_(COMMANDS["close"].label), close, panel.dialogs.close, size=24)


def _sections(screen: Screen, box: Box, sections: Mapping[str, int], width: float) -> list[Box]:
    """Draw the titles of some groups of so many buttons, and return the places of all the buttons.

    These are at least so wide, unless they would then be too low for a finger.
    """
    above, beside = (30, 0) if box.w < 900 else (0, 180)
    counts, room = sections.values(), box.h - (above + 8) * len(sections) + 8
    for across in range(min(int((box.w - beside) / width), max(counts)), max(counts) + 1):
        depths = [math.ceil(count / across) for count in counts]
        if (pitch := room / sum(depths)) >= screen.finger + 4:
            break
    places = []
    bands = box.rows(*(above + depth * pitch for depth in depths), gap=8)
    for title, count, depth, band in zip(sections, counts, depths, bands, strict=True):
        label, field = band.rows(above, None, gap=0) if above else band.columns(beside, None)
        screen.text(title, label._replace(h=above or pitch), 26, screen.theme.dim, "left")
        places += field.grid(depth, across, 4)[:count]
    return places


def _down_columns(box: Box, rows: int, columns: int) -> list[Box]:
    return [cell for column in box.grid(1, columns, 16) for cell in column.grid(rows, 1, 0)]


def _menu(screen: Screen, box: Box, panel: Panel) -> None:
    """Every command that has a label and no button on show, with its key."""
    items = [
        (group, COMMANDS[name])
        for group, names in menu_groups().items()
        for name in names
        if COMMANDS[name].available(panel)
    ]
    places = _sections(screen, box, Counter(_group_title(group, panel) for group, _c in items), 280)

    def run(group: str, command: Command) -> None:
        if group != KNOB_GROUP:  # a knob is picked and then turned, perhaps several times
            panel.dialogs.close()
        command.run(panel)

    theme, keyed = screen.theme, panel.mode.shows_keys and not panel.host.by_finger
    for (group, command), place in zip(items, places, strict=True):
        lit, label = command.lit(panel), _(command.label)
        screen.button("", place, partial(run, group, command), lit=lit, name=label)
        words, key = place.inset(12, 0).columns(None, 50 if keyed else 0, gap=0)
        screen.text(label, words, 26, theme.ground if lit else theme.text, "left")
        if keyed:
            name = _KEY_SIGNS.get(command.keys[0], command.keys[0].title().replace("Shift+", "⇧"))
            screen.text(name, key, 22, theme.ground if lit else theme.dim, "right")


def _group_title(title: str, panel: Panel) -> str:
    if title != KNOB_GROUP or panel.manual.picked is None:
        return _(title)
    return _("Knob {name}").format(name=knob_names(panel.problem)[panel.manual.picked])


_bundled = cache(load)


def _scenarios(screen: Screen, box: Box, panel: Panel) -> None:
    """The topics, and the open one's scenarios. In a low box the topics are pages."""
    theme, topics = screen.theme, list(TOPICS)
    if box.h < 8 * screen.finger:
        top, listing = box.rows(screen.finger, None)
        _pager(
            screen,
            top,
            _(topics[panel.dialogs.topic]),
            panel.dialogs.topic,
            len(topics),
            panel.dialogs.open_topic,
        )
    else:
        side, listing = (
            box.rows(0.47 * box.h, None) if box.is_tall else box.columns(360, None, gap=28)
        )
        options = [
            Option(
                _(topic), partial(panel.dialogs.open_topic, number), number == panel.dialogs.topic
            )
            for number, topic in enumerate(topics)
        ]
        buttons(screen, side.cells(len(topics), 5, 4), options)
        if not (panel.mode.locked or box.is_tall):
            listing, hint = listing.rows(None, 56)
            words = _(
                "Or drop a scenario, a table, a picture or a folder of pictures on the window."
            )
            screen.paragraph(words, hint, 23, theme.dim)
    names = TOPICS[topics[panel.dialogs.topic]]
    for name, cell in zip(names, listing.cells(max(len(names), 10), 2.6), strict=False):
        screen.framed(cell, theme.well, theme.raised)
        title, foot = cell.inset(14, 6).rows(None, 28, gap=0)
        screen.paragraph(scenario_title(_bundled(name)), title, 28)
        screen.text(name, foot, 21, theme.dim, "left")
        if name in DEMOS:
            screen.text(str(DEMOS.index(name) + 1), foot, 22, theme.positive, "right", "bold")
        screen.touch(cell, partial(open_named, panel, name), name)


def _pager(
    screen: Screen, box: Box, title: str, page: int, pages: int, turn_to: Callable[[int], object]
) -> None:
    middle = stepper(screen, box, lambda by: turn_to((page + by) % pages), "page")
    screen.text(f"{title}  {page + 1}/{pages}".strip(), middle, 30)


def _help(screen: Screen, box: Box, panel: Panel) -> None:
    text = _(
        "Drag a knob to turn it. Press a sensor to flip it, or draw on the retina, and then say "
        "what the answer should be. Press the target to change it. Drag the points of the "
        "boundary plot, or add some with its pens. Press any other part to read what it does."
    )
    if not panel.mode.shows_keys or box.h < 8 * screen.finger:
        screen.paragraph(text, box, 40)
        return
    keys, below = box.rows(None, 0.15 * box.h)
    lines = help_lines(locked=panel.mode.locked, can_quit=panel.host.can_quit)
    columns = 1 if box.is_tall else 2
    cells = _down_columns(keys, math.ceil(len(lines) / columns), columns)
    for line, cell in zip(lines, cells, strict=False):
        left, right = cell.columns(0.41 * cell.w, None, gap=14)
        screen.text(_(line.keys), left, 26, screen.theme.positive, "right")
        screen.text(_(line.meaning), right, 26, align="left")
    screen.paragraph(text, below, 26, screen.theme.dim)


def _setup(screen: Screen, box: Box, panel: Panel) -> None:
    training, hardware = panel.problem.scenario.training, panel.problem.scenario.hardware

    def choose(key: str, value: object) -> None:
        if panel.machines.comparing:
            panel.machines.stop_comparing()
        panel.manual.change(key, value)

    def row(
        key: str, values: Sequence[Any], now: object, show: Callable[[Any], str]
    ) -> list[Option]:
        return [Option(show(value), partial(choose, key, value), value == now) for value in values]

    rates, rules = sorted({*_RATES, training.rate}), rules_in_mid_run(panel.problem)
    dead, noise = hardware.dead_units, hardware.photocell_noise
    rows = {
        _("Rate η"): row("training.rate", rates, training.rate, short),
        _("Rule"): row("training.rule", rules, training.rule.name, partial(pgettext, RULE)),
        _("Order"): row("training.order", ORDERS, training.order, partial(pgettext, ORDER)),
        _("Dead units"): row("hardware.dead_units", _SHARES, dead, _percent),
        _("Sensor noise"): row("hardware.photocell_noise", _SHARES, noise, _percent),
    }
    box, note = box.rows(None, 56 if box.is_tall else 28, gap=4)
    places = _sections(screen, box, {title: len(options) for title, options in rows.items()}, 135)
    buttons(screen, places, list(chain(*rows.values())), 30)
    hint = _("Changes act from the next record on. Reset starts the knobs again.")
    screen.paragraph(panel.remark or hint, note, 24, screen.theme.dim)


def _percent(share: Fraction) -> str:
    return f"{share * 100}%" if share else pgettext("share", "none")


def _compare(screen: Screen, box: Box, panel: Panel) -> None:
    scenario = panel.problem.scenario
    order = scenario.training.order if isinstance(scenario.training.order, str) else "chosen"
    other_start = "zeros" if scenario.training.start == "random" else "random"
    other_order = "table" if scenario.training.order == "reverse" else "reverse"

    def option(label: str, settings: dict[str, Any], this: str, that: str) -> Option:
        """`this` and `that` name the two machines, and are translated whenever they are drawn."""
        return Option(label, partial(panel.machines.compare_with, settings, (this, that)))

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
    options.append(
        Option(_("One machine"), panel.machines.stop_comparing, lit=not panel.machines.comparing)
    )
    note, room = box.rows(60, None)
    words = _("Run a second machine beside this one, on the same records, with:")
    screen.paragraph(words, note, 28, screen.theme.dim)
    buttons(screen, room.cells(len(options), 2), options, 34)


def _teach(screen: Screen, box: Box, panel: Panel) -> None:
    columns = panel.problem.classes.labels

    def teach(numbers: tuple[int, ...]) -> None:
        panel.dialogs.close()
        panel.manual.teach(numbers)

    options = []
    for numbers in islice(product(*(range(len(column)) for column in columns)), _MOST_ANSWERS):
        labels = [column[number] for column, number in zip(columns, numbers, strict=True)]
        names = [label_name(panel.problem, label.text) for label in labels]
        options.append(Option(", ".join(names), partial(teach, numbers)))
    if panel.machines.can_add_class:
        options.append(Option(_("A new class"), panel.machines.add_class))
    buttons(screen, box.cells(len(options), 1.2, 6), options, 34)


def _language(screen: Screen, box: Box, panel: Panel) -> None:
    """Each language on offer under its own name, with a note below any that a model translated."""
    languages = panel.languages

    def choose(code: str) -> None:
        languages.choose(code)
        panel.say("")  # it is in the last language
        panel.dialogs.close()

    for language, place in zip(
        languages.offered, box.cells(len(languages.offered), 2), strict=True
    ):
        button, note = place.rows(None, min(34, 0.4 * place.h), gap=0)
        lit = language is languages.current
        screen.button(language.name, button, partial(choose, language.code), lit=lit, size=34)
        if language.model_translated:
            screen.text(_("Translated by a model"), note, 22, screen.theme.dim)


def _answers(screen: Screen, box: Box, panel: Panel) -> None:
    """As many as fit of the answers for rows with no target, and buttons that turn to others."""
    if not (answers := panel.machines.instruments[0].answers):
        return
    field, foot = box.rows(None, screen.finger)
    cells = _down_columns(field, int(field.h / _ANSWER[1]), int(field.w / _ANSWER[0]))
    pages = math.ceil(len(answers.rows) / len(cells))
    page = panel.dialogs.answers_page % pages
    for place, cell in zip(range(page * len(cells), len(answers.rows)), cells, strict=False):
        row, answer = cell.columns(0.42 * cell.w, None)
        number = _("row {row}").format(row=answers.rows[place])
        screen.text(number, row, 24, screen.theme.dim, "right")
        screen.text(answers.text(panel.problem, place), answer, 26, align="left", face="bold")
    if pages > 1:
        _pager(screen, foot, "", page, pages, panel.dialogs.turn_answers)


# Each dialog's title, height and body
_DIALOGS: dict[Dialog, tuple[str, float, Callable[[Screen, Box, Panel], None]]] = {
    "menu": (N_("Menu"), 740, _menu),
    "scenarios": (N_("Scenarios"), 1030, _scenarios),
    "help": (N_("Help"), 860, _help),
    "setup": (N_("Set-up"), 620, _setup),
    "compare": (N_("Compare"), 310, _compare),
    "teach": (N_("The right answer is"), 560, _teach),
    "language": (N_("Language"), 310, _language),
    "answers": (N_("Answers"), 740, _answers),
}
