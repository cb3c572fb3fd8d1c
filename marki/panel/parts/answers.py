"""The answers for rows that have no target: the first few in a sentence, and all in a dialog."""

import math

from marki.language import _, ngettext, pgettext
from marki.panel.box import Box
from marki.panel.model.answers import Answers
from marki.panel.model.panel import Panel
from marki.panel.parts.fittings import pager
from marki.panel.screen import Screen
from marki.report.names import READOUT
from marki.scenario.problem import Problem

MOST_NAMED = 3  # in the sentence
_CELL = 280, 48  # the least width and height of one answer in the dialog


def in_words(problem: Problem, answers: Answers) -> str:
    """How many rows have no target, and what the first of them are taken for."""
    total = len(answers.rows)
    named = [
        _("{answer} for row {row}").format(answer=answers.text(problem, place), row=row)
        for place, row in enumerate(answers.rows[:MOST_NAMED])
    ]
    listed = "; ".join(named)
    if total > MOST_NAMED:
        listed = _("{answers} and so on").format(answers=listed)
    lack = ngettext("{number:,} row has no target.", "{number:,} rows have no target.", total)
    sentence = _("The machine answers {answers}.")
    if answers.readout:
        sentence = _("The {name} read-out answers {answers}.")
    sentence = sentence.format(name=pgettext(READOUT, answers.readout), answers=listed)
    return f"{lack.format(number=total)} {sentence}"


def listing(screen: Screen, box: Box, panel: Panel) -> None:
    """Draw as many answers as fit, in columns, with buttons that turn to any others."""
    if not (answers := panel.instruments[0].answers):
        return
    field, foot = box.rows(None, screen.finger)
    columns, lines = int(field.w // _CELL[0]), int(field.h // _CELL[1])
    each = columns * lines
    pages = math.ceil(len(answers.rows) / each)
    page = panel.answers_page % pages
    cells = [cell for column in field.grid(1, columns, 16) for cell in column.grid(lines, 1, 0)]
    for place, cell in zip(range(page * each, len(answers.rows)), cells, strict=False):
        row, answer = cell.columns(0.42 * cell.w, None)
        number = _("row {row}").format(row=answers.rows[place])
        screen.text(number, row, 24, screen.theme.dim, "right")
        screen.text(answers.text(panel.problem, place), answer, 26, align="left", face="bold")
    if pages > 1:
        pager(screen, foot, "", page=page, pages=pages, turn_to=panel.turn_answers)
