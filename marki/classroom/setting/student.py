"""A student, and finding one by an id that a spreadsheet may have changed."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple


class Student(NamedTuple):
    """A row of the roster. The last two are the numbers that name a student's files in a zip."""

    id: str
    name: str = ""
    canvas_number: str = ""
    moodle_number: str = ""


class StudentIds:
    """Finds a quiz's students by their ids. They are keyed by the stems of their files."""

    def __init__(self, students: Mapping[str, Student]) -> None:
        self._exact = {student.id: stem for stem, student in students.items()}
        self._loose = unique_keys((_loosely(own), stem) for own, stem in self._exact.items())

    def find(self, text: str) -> str | None:
        """The stem for this id. Case and leading zeros count only where they tell two ids apart."""
        return self._exact.get(text) or self._loose.get(_loosely(text))


def tidy(cell: str) -> str:
    """A cell's text with single spaces, one spelling for each accent, and nothing invisible."""
    text = unicodedata.normalize("NFC", " ".join(cell.split()))
    return "".join(filter(str.isprintable, text)).strip()


def bare_id(cell: str) -> str:
    """An id without what keeps it text in a spreadsheet, or the .0 that a program gave it."""
    match = re.fullmatch(r"""="(.*)"|'(\d+)|(\d+)\.0+""", cell)
    return match[match.lastindex or 0] if match else cell


def unique_keys(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Each key that belongs to exactly one student, with that student."""
    stems = defaultdict(set)
    for key, stem in pairs:
        stems[key].add(stem)
    return {key: found.pop() for key, found in stems.items() if key and len(found) == 1}


def _loosely(text: str) -> str:
    """An id without its leading zeros, or its case."""
    if text.isdigit():
        return text.lstrip("0") or "0"
    return text.casefold()
