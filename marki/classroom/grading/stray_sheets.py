"""Telling a sheet of another quiz, such as last week's, by the question that is printed on it."""

import re
from collections.abc import Iterable

from marki.classroom.reading.submission import Submission
from marki.classroom.setting import questions
from marki.classroom.setting.exercise import Exercise

_OUR_WORDS = "Each record is one step"  # on every sheet, and in no student's own account
# The rate, the start and the records. A code page may have turned each η and − into a ?.
_NUMBERS = re.compile(
    r"the rate \S+ is (\d[\d./]*)|Start with w = \(([^)]*)\)|record x.{1,9} t((?: \W?\d){16})"
)


def printed_question(submission: Submission) -> set[str]:
    """What is left of the question in a file that began as one of marki's sheets."""
    text = " ".join(line.text for line in submission.lines)
    return _numbers([text]) if _OUR_WORDS in text else set()


def question_of(exercise: Exercise) -> set[str]:
    """All of `printed_question` that this exercise's sheet gives."""
    grid = questions.records_grid(exercise)
    table = " ".join(cell for row in (grid.header, *grid.rows) for cell in row)
    return _numbers([*questions.rules(exercise), questions.task(exercise), table])


def _numbers(texts: Iterable[str]) -> set[str]:
    """Only their digits and minus signs, which every way of saving a sheet keeps."""
    found = ("".join(groups) for text in texts for groups in _NUMBERS.findall(text))
    return {re.sub(r"[^\d-]", "", re.sub("[−?]", "-", numbers)) for numbers in found}
