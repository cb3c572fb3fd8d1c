"""Telling a sheet of another quiz, such as last week's, by the question that is printed on it."""

import re
from collections.abc import Iterable

from marki.classroom.reading.submission import Submission
from marki.classroom.setting import questions
from marki.classroom.setting.exercise import Exercise

_OUR_WORDS = "Each record is one step"  # on every sheet, and in no student's own account
# The rate, the start and the records. A code page may have turned each η and − into a ?.
_NUMBERS = re.compile(
    r"(?<=the rate . is )[\d./]+|(?<=Start with w = )\([^)]*|(?<=record x. x. t)(?: \W?\d){16}"
)


def is_stray(submission: Submission, exercises: Iterable[Exercise]) -> bool:
    """Whether a file began as one of marki's sheets, but sets none of these exercises."""
    text = " ".join(line.text for line in submission.lines)
    printed = _numbers(text)
    return _OUR_WORDS in text and not any(printed <= _question(each) for each in exercises)


def _question(exercise: Exercise) -> set[str]:
    grid = questions.records_grid(exercise)
    table = map(" ".join, (grid.header, *grid.rows))
    return _numbers(" ".join([*questions.rules(exercise), questions.task(exercise), *table]))


def _numbers(text: str) -> set[str]:
    """Only their digits and minus signs, which every way of saving a sheet keeps."""
    return {re.sub(r"[^\d-]", "", re.sub("[−?]", "-", each)) for each in _NUMBERS.findall(text)}
