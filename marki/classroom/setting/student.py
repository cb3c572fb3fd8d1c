"""A student, and finding one by what a spreadsheet or a course system has made of their row."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple


class Student(NamedTuple):
    """A row of the roster. `aliases` are its other cells that may stand for the student.

    They are such things as a login, an address and a course system's own number.
    """

    id: str
    name: str = ""
    aliases: Sequence[str] = ()


class Register:
    """Finds a quiz's students, each of whom is given by the stem of their files."""

    def __init__(self, students: Mapping[str, Student]) -> None:
        self._exact = {student.id: stem for stem, student in students.items()}
        self._stems: dict[tuple[str, str], set[str]] = defaultdict(set)  # by the kind of key too
        for stem, (own, name, aliases) in students.items():
            self._stems["id", _loosely(own)].add(stem)
            for alias in aliases:  # Moodle's `Participant 7001` names its files by the 7001 alone
                for form in (alias, re.sub(r"^\D+(?=\d+$)", "", alias)):
                    self._stems["alias", _loosely(form)].add(stem)
            words = name.replace(",", " ").split()
            for first in range(len(words)):  # the surname may lead
                self._stems["name", letters("".join(words[first:] + words[:first]))].add(stem)
        self._stems["name", ""].clear()

    def with_id(self, text: str) -> str | None:
        """The one with this id. Case and leading zeros count only where they tell two ids apart."""
        return self._exact.get(text) or only(self._stems["id", _loosely(text)])

    def with_alias(self, text: str) -> str | None:
        """The one student who has this alias, or the number that it ends with."""
        return only(self._stems["alias", _loosely(text)])

    def with_name(self, text: str) -> set[str]:
        """All who have this name, with the surname first or last."""
        return self._stems["name", letters(text)]

    def find(self, text: str) -> str | None:
        """The one student whose id this is, or else whose alias or name."""
        return self.with_id(text) or self.with_alias(text) or only(self.with_name(text))


def only(stems: Iterable[str]) -> str | None:
    """The student, if there is exactly one."""
    found = list(stems)
    return found[0] if len(found) == 1 else None


def tidy(cell: str) -> str:
    """A cell's text with single spaces, one spelling for each accent, and nothing invisible."""
    text = unicodedata.normalize("NFC", " ".join(cell.split()))
    return "".join(filter(str.isprintable, text)).strip()


def bare_id(cell: str) -> str:
    """An id without what keeps it text in a spreadsheet, or the .0 that a program gave it."""
    match = re.fullmatch(r"""="(.*)"|'(\d+)|#(\S+)|(\d+)\.0+""", cell)
    return match[match.lastindex or 0] if match else cell


def letters(name: str) -> str:
    """Without case, accents, spaces or punctuation, as Canvas and some zips leave a name."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


def _loosely(text: str) -> str:
    """A bare id without its leading zeros, or its case."""
    return re.sub(r"^0+(?=\d+$)", "", bare_id(text)).casefold()
