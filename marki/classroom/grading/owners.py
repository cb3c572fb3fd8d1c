"""Whose a file is, from the name that a course system gave it, its own name, or the id inside."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from marki.classroom.setting.student import Register, Student, letters, only, tidy

# How course systems name what an account uploads. `alias` is their number or login for it.
_ACCOUNTS = (
    # Moodle: Full Name_123456_assignsubmission_file, as a folder or before the file's own name
    r"(?:.*/)?(?P<name>[^/]*?)_(?P<alias>\d+)_assignsubmission_[a-z]+_?(?P<rest>.*)",
    # Blackboard: Week 3_login_attempt_2026-10-02-09-00-00_name.xlsx. With no name it is a receipt.
    r"(?:.*/)?(?P<name>)[^_/]*_(?P<alias>[^/]+?)_attempt_\d{4}(?:-\d\d){5}(?:\.txt|_)(?P<rest>.*)",
    # Canvas: lastfirst_LATE_123_456_name.xlsx, with the student's number and then the file's
    r"(?:.*/)?(?:LATE_)?(?P<name>anon_[^\W_]+)(?P<alias>)_\d+_(?P<rest>[^/]+)",
    r"(?:.*/)?(?P<name>\d*[^\d_\s./-][^\s./-]*?)_(?:LATE_)?(?P<alias>\d+)_"
    r"(?:\d+_|(?=(?:text|link)\.html$))(?P<rest>[^/]+)",
)
_COPY_NUMBER = re.compile(r"(?<=.)(?: ?\(\d{1,2}\)|-\d{1,2})$")  # as a browser or Canvas adds
_WORD = re.compile(r"[^\W_]+")
_ID_LINE = re.compile(
    r"(?<![^\W_])(?:student[ _-]?(?:id|number|no\b\.?)|id(?: number)?)(?![^\W_])"
    r"""[\s"*:=|,;#]*(?=(?P<value>[^\t]*))""",
    re.IGNORECASE,
)
_SURE_DIGITS = 5  # a shorter number in a file's name may be a week, a year or a version
_SURE_CHARACTERS = 3
_LONGEST_PATH = 600  # characters that are searched for an id
_LONGEST_LINE = 300


class PathClues(NamedTuple):
    """What a file's path says of its owner. Students are given by their files' stems."""

    account: str  # the name and number that a course system put on it, or else empty
    uploaders: set[str]  # the student with that account, or the namesakes who may have it
    named: str | None  # the one student whose id is surely in the rest of the path
    folder: str | None  # the one whose id is a folder's name, which `2` might be by chance
    mentioned: set[str]  # all whose ids are in it, though perhaps by chance
    is_receipt: bool  # the course system wrote it


class Owners:
    """Finds the students of a quiz, who are keyed by their files' stems, and returns those keys."""

    def __init__(self, students: Mapping[str, Student]) -> None:
        self._students, self._register = students, Register(students)

    def inside(self, lines: Iterable[Sequence[str]]) -> str | None:
        """The student whose id follows a label such as `Student id:` in these rows of cells."""
        for cells in lines:
            for found in _ID_LINE.finditer("\t".join(cells)[:_LONGEST_LINE]):
                value = tidy(found["value"])
                unescaped = re.sub(r"\\(?=\W|_)", "", value).strip('"*|,; ')
                for guess in (value, unescaped, *re.split(r'[\s,;|"]+', unescaped)[:1]):
                    if stem := self._register.with_id(guess):
                        return stem
        return None

    def clues(self, path: PurePosixPath) -> PathClues:
        """What this path says. The numbers that a course system adds are never taken for ids."""
        rest, account, uploaders = str(path)[-_LONGEST_PATH:], "", set()
        found = next(filter(None, (re.fullmatch(pattern, rest) for pattern in _ACCOUNTS)), None)
        # An id such as ab_12_3_c looks like Canvas's name for a file.
        if found and ("/" in found["rest"] or not self._whole(path.stem)):
            name, alias, rest = found.group("name", "alias", "rest")
            account, uploaders = f"{name} {alias}".strip(), self._uploaders(name, alias)
        *folders, name = rest.split("/")
        name = PurePosixPath(name).stem
        named, folder, mentioned = None, None, set()
        for text in (*folders, name):
            whole = self._whole(text)
            here = {whole} if whole else self._mentioned(text)
            named = named or only(stem for stem in here if self._is_sure(stem, text))
            folder = whole or folder
            mentioned |= here
        return PathClues(account, uploaders, named or whole, folder, mentioned, not rest)

    def _uploaders(self, name: str, alias: str) -> set[str]:
        """The name leads, since Moodle's numbers are new for every assignment."""
        namesakes, stem = self._register.with_name(name), self._register.with_alias(alias)
        while alias and not (name or stem):  # a login, perhaps after the rest of a title with _
            stem, alias = self._register.find(alias), alias.partition("_")[2]
        return {stem} if stem and (stem in namesakes or not namesakes) else namesakes

    def _whole(self, text: str) -> str | None:
        """The student whose id or stem is all of `text`, but for the number of a copy."""
        return self._with_stem_or_id(text) or self._with_stem_or_id(_COPY_NUMBER.sub("", text))

    def _with_stem_or_id(self, text: str) -> str | None:
        return text if text in self._students else self._register.with_id(text)

    def _mentioned(self, text: str) -> set[str]:
        """Those whose ids are whole words of `text`. An id within a longer one does not count."""
        words = list(_WORD.finditer(text))
        found, covered = set(), 0
        for place, first in enumerate(words):
            for last in reversed(words[place : place + 12]):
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
        names = {letters(word) for word in _WORD.findall(student.name) if len(word) > 2}
        return is_long or bool(names & set(map(letters, _WORD.findall(text))))
