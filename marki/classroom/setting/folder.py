"""A class's quiz as a folder: `students` to hand out, and `teacher` to mark from."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from marki import limits
from marki.classroom.setting.exercise import KINDS, Exercise
from marki.classroom.setting.student import Student
from marki.decoding import read_text
from marki.errors import InputError
from marki.report.page import FORMATS

STUDENTS_FOLDER, TEACHER_FOLDER = "students", "teacher"
SHEET_SUFFIXES = {"workbook": ".xlsx"} | {style: form.suffix for style, form in FORMATS.items()}
_INDEX = "quiz.json"
_FORMAT, _VERSION = "marki quiz", 2
_STEM_CHARACTERS = 60  # of up to four bytes each, within a file name's 255
_STEM = re.compile(r"\w[\w.@+~-]*")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])(\..*)?", re.IGNORECASE)


@dataclass
class ClassQuiz:
    """A quiz with an exercise for each student, which is kept in `folder`.

    `recipe` has the course's conventions and the options that it was made with, as text.
    `students` is keyed by the stem of each one's files: the id, where that is fit for a name.
    """

    folder: Path
    title: str
    kind: str
    recipe: dict[str, str]
    students: dict[str, Student] = field(default_factory=dict)

    @staticmethod
    def index_path(folder: Path) -> Path:
        """The file that lists the students of the quiz in this folder."""
        return folder / TEACHER_FOLDER / _INDEX

    @classmethod
    def read(cls, folder: Path) -> "ClassQuiz":
        """The quiz in this folder, or the one whose `teacher` folder this is.

        Raises `InputError` if there is none, or if its list of students is damaged.
        """
        if folder.name == TEACHER_FOLDER and (folder / _INDEX).exists():
            folder = folder.parent
        if not (path := cls.index_path(folder)).exists():
            raise InputError(
                f"{folder} is not a class's quiz: it has no {Path(TEACHER_FOLDER, _INDEX)}. "
                "Give the folder that `marki quiz --roster` wrote."
            )
        text = read_text(path, limits.SCENARIO_BYTES)
        try:
            index = json.loads(text)
            students = {stem: _student(**fields) for stem, fields in index["students"].items()}
            quiz = cls(folder, index["title"], index["kind"], dict(index["recipe"]), students)
            texts = [text for own, name, more in students.values() for text in (own, name, *more)]
            is_sound = (
                index["format"] == _FORMAT
                and index["version"] in (1, _VERSION)
                and quiz.kind in KINDS
                and 0 < len(students) <= limits.STUDENTS
                and all(map(_STEM.fullmatch, students))
                and all(isinstance(text, str) for text in (quiz.title, *texts))
            )
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            is_sound = False
        if not is_sound:
            raise InputError(f"{path} is damaged, or from a later marki. Restore it from a copy.")
        return quiz

    def enrol(self, student: Student) -> str:
        """Add a student, and return the stem of their files.

        It is safe on every system, and differs from the others in more than case.
        """
        limits.refuse_over(limits.STUDENTS, len(self.students) + 1, f"students in {self.folder}")
        safe = re.sub(r"[^\w.@+-]|^\W|\.$", "_", student.id[:_STEM_CHARACTERS])
        if _WINDOWS_DEVICE.fullmatch(safe):
            safe = f"_{safe}"
        taken = set(map(str.casefold, self.students))
        stem, number = safe, 1
        while stem.casefold() in taken:
            number += 1
            stem = f"{safe}~{number}"
        self.students[stem] = student
        return stem

    def index_file(self) -> bytes:
        """The content of the file at `index_path`."""
        index = {
            "format": _FORMAT,
            "version": _VERSION,
            "title": self.title,
            "kind": self.kind,
            "recipe": self.recipe,
            "students": {stem: student._asdict() for stem, student in self.students.items()},
        }
        return f"{json.dumps(index, ensure_ascii=False, indent=1)}\n".encode(errors="replace")

    def scenario_path(self, stem: str) -> Path:
        """The file that holds a student's exercise."""
        return self.folder / TEACHER_FOLDER / f"{stem}.toml"

    def exercises(self) -> dict[str, Exercise]:
        """Each student's, from its file. Raises `InputError` if one is lost or damaged."""
        for path in map(self.scenario_path, self.students):
            if not path.is_file():
                raise InputError(f"The quiz has lost the exercise {path}. Restore it from a copy.")
        return {
            stem: Exercise.solved(self.kind, self.scenario_path(stem)) for stem in self.students
        }

    def paths(self) -> Iterator[Path]:
        """Every file that the quiz may have, in any format."""
        yield self.index_path(self.folder)
        for stem in self.students:
            yield self.scenario_path(stem)
            yield from (self.sheet_path(stem, suffix) for suffix in SHEET_SUFFIXES.values())
            yield from (self.key_path(stem, form.suffix) for form in FORMATS.values())

    def sheet_path(self, stem: str, suffix: str) -> Path:
        """The file that is handed to a student."""
        return self.folder / STUDENTS_FOLDER / f"{stem}{suffix}"

    def key_path(self, stem: str, suffix: str) -> Path:
        """The file that holds a student's worked table."""
        return self.folder / TEACHER_FOLDER / "keys" / f"{stem}{suffix}"


def _student(id: str, name: str, aliases: Sequence[str] = (), **numbers: str) -> Student:
    """An entry of the index. Version 1 had a `canvas_number` and a `moodle_number` for aliases."""
    return Student(id, name, [*aliases, *filter(None, numbers.values())])
