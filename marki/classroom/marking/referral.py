"""When marki has not understood a submission, so that a person must decide its score.

A table that was misread looks much like a wrong one. So a score stands only if every lost mark is
explained, by a named mistake or by a few separate slips.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from marki.classroom.marking.answers import Answers
from marki.classroom.marking.diagnosis import SLIPS
from marki.classroom.marking.feedback import fault, quoted
from marki.classroom.marking.judging import MarkedRow, agrees
from marki.classroom.marking.marked_table import MarkedTable
from marki.classroom.reading.cells import read_numbers
from marki.classroom.reading.submission import Line
from marki.exact.numerals import count

_MOST_SLIPS = 3
_RECORD = ("x", "t")
_ROUNDING = 0.02  # how far rounded weights may lie from the exact ones
_LABEL = re.compile(r"^(?:[^\W\d]+:? ){1,3}")  # in any language
# More words or numbers than a caption or a bare answer has
_SUBSTANCE = re.compile(r"(?:\b[^\W\d_]{2,}+[\W\d_]++){7}|(?:(?<![\w.,/])\d\S*+ \W*+){5}")


def doubts_of_rows(marking: MarkedTable) -> Iterator[str]:
    """Why the table's faults may be marki's own misreading."""
    slips = [entry for entry in marking.faults if not _is_explained(marking, entry)]
    if odd := next((entry for entry in slips if not _is_understood(entry)), None):
        yield f"marki may have misread {fault(marking, odd)}"
    elif slips and not _are_few_and_separate(marking, slips):
        weights = "The weights follow the rule, but no" if marking.weights_follow_rule else "No"
        yield (
            f"{weights} known mistake explains {count(len(slips), 'row')}, "
            f"beginning with {fault(marking, slips[0])}"
        )


def doubts_of_words(marking: MarkedTable, answers: Answers, others: list[Line]) -> Iterator[str]:
    """Why the answers, or the lines among and below the rows, may change the score."""
    given, own = answers.given, sorted(marking.last_weights)
    lacks_steps = marking.steps_short or not all(entry.row for entry in marking.faults)
    if lacks_steps or not (given.weights or answers.weights_right):
        for line in others:
            if (line in given.unread and line.text.count(" ") > 1) or _SUBSTANCE.search(line.text):
                yield f"Steps are missing, but this may give them: {quoted(line.text)}"
                break
    with_numbers = [line for line in given.unread if re.search(r"\d", line.text)]
    if not answers.weights_right and len(with_numbers) > len(marking.reading.rows):
        yield f"Most of the working was not understood, such as {quoted(with_numbers[0].text)}"
    stated = sorted(number.value for number in given.weights)
    if not answers.weights_right and stated and (stated == own or len(stated) != len(own)):
        yield f"These may be the right weights, listed another way: {quoted(given.weights_words)}"
    for line in () if stated else given.unread:
        last = sorted(cell.value for cell in read_numbers(_LABEL.sub("", line.text), len(own)))
        if len(last) == len(own) and math.dist(last, own) > _ROUNDING:
            yield f"These may be wrong final weights: {quoted(line.text)}"


def _is_explained(marking: MarkedTable, entry: MarkedRow) -> bool:
    """Whether a mistake that is made again and again gives this row.

    A value that was not found in running text may still be there, so its absence proves nothing.
    """
    cell = entry.wrong_cell
    if not cell or cell.apart or (marking.reading.layout.named_values and not cell.written):
        return False
    return bool(marking.explanations(entry, marking.recurring))


def _is_understood(entry: MarkedRow) -> bool:
    """Whether it is a row left out, a row written twice, or a wrong value in a known column."""
    if cell := entry.wrong_cell:
        is_value = cell.written is None or cell.written.readable or cell.written.lacks_value
        return is_value and cell.field in SLIPS and not _is_copy_without_effect(entry)
    return not entry.row or entry.row.is_repeated


def _is_copy_without_effect(entry: MarkedRow) -> bool:
    """A record that was copied wrongly spoils its row. If not, the cell may be something else."""
    if not (entry.row and entry.step and entry.wrong_cell and entry.wrong_cell.field in _RECORD):
        return False
    return agrees(replace(entry.row, apart=(*entry.row.apart, *_RECORD)), entry.step.working)


def _are_few_and_separate(marking: MarkedTable, slips: list[MarkedRow]) -> bool:
    """Slips that spoil most corrections in one column may be a notation that marki lacks."""
    if marking.steps_short or marking.reading.layout.named_values:
        return False
    if marking.procedure.length == 1:
        return True
    columns = Counter(e.wrong_cell and e.wrong_cell.field for e in slips if e.step and e.step.moves)
    corrections = sum(step.moves for step in marking.steps)
    most = min(_MOST_SLIPS, len(marking.reading.rows) // 2)
    return len(slips) <= most and 2 * max(columns.values(), default=0) <= max(corrections, 2)
