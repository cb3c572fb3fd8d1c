"""Whose a file is, from the name that Moodle or Canvas gave it, its own name, or the id inside."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

from marki.classroom.setting.student import Student, StudentIds, bare_id, tidy, unique_keys

# Full Name_123456_assignsubmission_file, as a folder or before the student's own name for the file
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<number>\d+)_assignsubmission_[a-z]+_?(?P<rest>.*)")
# lastfirst_LATE_123_456_name.xlsx, with the student's number and then the file's
_CANVAS = re.compile(
    r"(?P<name>[^\W\d]\w*?)_(?:LATE_)?(?P<number>\d+)_(?:\d+_|(?=(?:text|link)\.html$))(?P<rest>.+)"
)
_CANVAS_ANONYMOUS = re.compile(r"(?:LATE_)?(?P<name>anon_[^\W_]+)(?P<number>)_\d+_(?P<rest>.+)")
_COPY_NUMBER = re.compile(r"(?<=.)(?: ?\(\d{1,2}\)|-\d{1,2})$")  # as a browser or Canvas adds
_WORD = re.compile(r"[^\W_]+")
_ID_LINE = re.compile(
    r"(?<![^\W_])(?:student[ _-]?(?:id|number|no\b\.?)|id(?: number)?)(?![^\W_])"
    r"""[\s"*:=|,;#]*(?=(?P<value>[^\t]*))""",
    re.IGNORECASE,
)
_SURE_DIGITS = 5  # a shorter number in a file's name may be a week, a year or a version
_SURE_CHARACTERS = 3
_LONGEST_NAME = 255
_LONGEST_LINE = 300  # characters that are searched for an id


class PathClues(NamedTuple):
    """What a file's path says of its owner. Students are given by their files' stems."""

    account: str  # the name and number that Moodle or Canvas put on it, or else empty
    uploader: str | None  # the student with that account
    named: str | None  # the one student whose id is surely in the rest of the path
    folder: str | None  # the one whose id is a folder's name, which `2` might be by chance
    mentioned: set[str]  # all whose ids are in it, though perhaps by chance


class Owners:
    """Finds the students of a quiz, who are keyed by their files' stems, and returns those keys."""

    def __init__(self, students: Mapping[str, Student]) -> None:
        self._students = students
        self._ids = StudentIds(students)
        self._canvas = unique_keys((s.canvas_number, stem) for stem, s in students.items())
        self._moodle = unique_keys((s.moodle_number, stem) for stem, s in students.items())
        self._names = unique_keys(
            (form, stem) for stem, s in students.items() for form in _name_forms(s.name)
        )

    def inside(self, lines: Iterable[Sequence[str]]) -> str | None:
        """The student whose id follows a label such as `Student id:` in these rows of cells."""
        for cells in lines:
            for found in _ID_LINE.finditer("\t".join(cells)[:_LONGEST_LINE]):
                value = tidy(found["value"])
                unescaped = re.sub(r"\\(?=\W|_)", "", value).strip('"*|,; ')
                for guess in (value, unescaped, *re.split(r'[\s,;|"]+', unescaped)[:1]):
                    if stem := self._ids.find(bare_id(guess)):
                        return stem
        return None

    def clues(self, path: PurePosixPath) -> PathClues:
        """What this path says. The numbers that Moodle and Canvas add are never taken for ids."""
        parts = [part[-_LONGEST_NAME:] for part in path.parts[-10:]]
        account, uploader = "", None
        for place, part in enumerate(parts):
            found, numbers = _MOODLE.fullmatch(part), self._moodle
            if not found and place == len(parts) - 1 and not self._whole(_stem(part)):
                found = _CANVAS_ANONYMOUS.fullmatch(part) or _CANVAS.fullmatch(part)
                numbers = self._canvas
            if found:
                account = f"{found['name']} {found['number']}".strip()
                uploader = numbers.get(found["number"])
                # A roster that has the numbers tells a namesake from outside the class by them.
                if not (uploader or numbers):
                    uploader = self._names.get(_letters(found["name"]))
                parts = [found["rest"], *parts[place + 1 :]]
                break
        *folders, name = parts
        named, folder, mentioned = None, None, set()
        for text in (*folders, _stem(name)):
            whole = self._whole(text)
            here = {whole} if whole else self._mentioned(text)
            sure = [stem for stem in here if self._is_sure(stem, text)]
            if len(sure) == 1:
                named = named or sure[0]
            folder = whole or folder
            mentioned |= here
        return PathClues(account, uploader, named or self._whole(_stem(name)), folder, mentioned)

    def _whole(self, text: str) -> str | None:
        """The student whose id or stem is all of `text`, but for the number of a copy."""
        return self._with_stem_or_id(text) or self._with_stem_or_id(_COPY_NUMBER.sub("", text))

    def _with_stem_or_id(self, text: str) -> str | None:
        return text if text in self._students else self._ids.find(text)

    def _mentioned(self, text: str) -> set[str]:
        """Those whose ids are whole words of `text`. An id within a longer one does not count."""
        words = list(_WORD.finditer(text))
        found, covered = set(), 0
        for place, first in enumerate(words):
            for last in reversed(list(islice(words, place, place + 12))):
                span = text[first.start() : last.end()]
                if last.end() > covered and (stem := self._with_stem_or_id(span)):
                    found.add(stem)
                    covered = last.end()
        return found

    def _is_sure(self, stem: str, text: str) -> bool:
        """Whether a student's id cannot be in `text` by chance: it is long, or has their name."""
        student = self._students[stem]
        if student.id.isdigit():
            # `0000002` may be written `2`, and that is as likely to be a version.
            is_long = len(student.id.lstrip("0")) >= _SURE_DIGITS or (
                len(student.id) >= _SURE_DIGITS and student.id in text
            )
        else:
            is_long = len(student.id) >= _SURE_CHARACTERS
        names = {_letters(word) for word in _WORD.findall(student.name) if len(word) > 2}
        return is_long or bool(names & set(map(_letters, _WORD.findall(text))))


def _stem(name: str) -> str:
    return PurePosixPath(name).stem


def _letters(name: str) -> str:
    """Without case, accents, spaces or punctuation, as Canvas and some zips leave a name."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


def _name_forms(name: str) -> set[str]:
    """A name's letters, from each of its words round to the one before: the surname may lead."""
    words = name.replace(",", " ").split()
    return {_letters("".join(words[first:] + words[:first])) for first in range(len(words))}
