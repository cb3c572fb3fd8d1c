"""When marki has not understood a submission, so that a person must decide its score.

A table that was misread looks much like a wrong one. So a score stands only if every lost mark is
explained, by a named mistake or by a few separate slips.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator

from marki.classroom.marking.answers import Answer
from marki.classroom.marking.feedback import fault, quoted
from marki.classroom.marking.judging import MarkedRow, first_wrong_cell
from marki.classroom.marking.marked_table import MarkedTable
from marki.classroom.marking.mistakes import SLIPS
from marki.classroom.reading.cells import read_numbers
from marki.classroom.reading.conclusion import Conclusion
from marki.classroom.reading.find_table import StudentTable
from marki.classroom.reading.student_rows import column_name
from marki.classroom.reading.submission import Line
from marki.exact.numerals import count

_MOST_SLIPS = 3
_RECORD = "x", "t"
_ROUNDING = 0.02  # how far rounded weights may lie from the exact ones
_LABEL = re.compile(r"^(?:[^\W\d]+:? ){1,3}")  # in any language
# More words or numbers than a caption or a bare answer has
_SUBSTANCE = re.compile(r"(?:\b[^\W\d_]{2,}+[\W\d_]++){7}|(?:(?<![\w.,/])\d\S*+ \W*+){5}")


def doubt_of_rows(marking: MarkedTable) -> str:
    """Why the table's faults may be marki's own misreading, or else empty."""
    slips = [entry for entry in marking.faults if not _is_explained(marking, entry)]
    for entry in slips:
        if not _is_understood(entry):
            return f"marki may have misread {fault(marking, entry)}"
    if not slips or _are_few_and_separate(marking, slips):
        return ""
    no = "The weights follow the rule, but no" if marking.weights_follow_rule else "No"
    return (
        f"{no} known mistake explains {count(len(slips), 'row')}, "
        f"beginning with {fault(marking, slips[0])}"
    )


def doubts_of_words(
    marking: MarkedTable, given: Conclusion, weights: Answer, others: list[Line]
) -> Iterator[str]:
    """Why the final `weights`, or the other lines among and below the rows, may change a score."""
    own, stated = sorted(marking.last_weights), sorted(number.value for number in given.weights)
    if marking.steps_short or marking.of_kind("missing") or (weights.mistake and not stated):
        for line in others:
            if (line in given.unread and line.text.count(" ") > 1) or _SUBSTANCE.search(line.text):
                yield f"Steps are missing, but this may give them: {quoted(line.text)}"
                break
    with_numbers = [line.text for line in given.unread if re.search(r"\d", line.text)]
    if weights.mistake and len(with_numbers) > len(marking.reading.rows):
        yield f"Most of the working was not understood, such as {quoted(with_numbers[0])}"
    if weights.mistake and stated and (stated == own or len(stated) != len(own)):
        yield f"These may be the right weights, listed another way: {quoted(given.weights_words)}"
    for text in () if stated else with_numbers:
        last = sorted(cell.value for cell in read_numbers(_LABEL.sub("", text), len(own)))
        if len(last) == len(own) and math.dist(last, own) > _ROUNDING:
            yield f"These may be wrong final weights: {quoted(text)}"


def doubts_of_table(
    marking: MarkedTable, table: StudentTable, lines: list[Line], not_marked: list[str]
) -> Iterator[str]:
    """Why a wrong `table` may have been misread from the `lines`, whatever would explain it."""
    if marking.ends_right and 2 * _numbers_in(table.rows) < _numbers_in(lines):
        yield "The table ends on the right weights, and most of the numbers were not read."
    for heading in table.headings:
        if table.headings.count(heading) > 1 and column_name(heading) in not_marked:
            yield f"Tables may stand side by side, since two columns are headed {quoted(heading)}"
            break


def _numbers_in(lines: list[Line]) -> int:
    return sum(len(re.findall(r"\d[\d./]*", line.text)) for line in lines)


def _is_explained(marking: MarkedTable, entry: MarkedRow) -> bool:
    """Whether a mistake that is made again and again gives this row.

    A value that was not found in running text may still be there, so its absence proves nothing.
    """
    cell = entry.wrong_cell
    if not cell or cell.apart or (marking.reading.from_prose and not cell.written):
        return False
    return bool(marking.explanations(entry, marking.recurring))


def _is_understood(entry: MarkedRow) -> bool:
    """Whether it is a row left out, a row written twice, or a wrong value in a known column."""
    kind, step, _, row, cell = entry
    if not cell:
        return kind == "missing" or row.is_repeated
    # A record that was copied wrongly spoils its row. If not, the cell may be something else.
    rest = row._replace(apart=(*row.apart, *_RECORD))
    if cell.field in _RECORD and not first_wrong_cell(rest, step.working):
        return False
    return cell.field in SLIPS and (not cell.written or cell.written.readable or cell.lacks_value)


def _are_few_and_separate(marking: MarkedTable, slips: list[MarkedRow]) -> bool:
    """Slips that spoil most corrections in one column may be a notation that marki lacks."""
    if marking.steps_short or marking.reading.from_prose:
        return False
    if marking.procedure.length == 1:
        return True
    columns = Counter(entry.wrong_field for entry in slips if entry.step.moves)
    corrections = sum(entry.step.moves for entry in marking.steps)
    most = min(_MOST_SLIPS, len(marking.reading.rows) // 2)
    return len(slips) <= most and 2 * max(columns.values(), default=0) <= max(corrections, 2)
