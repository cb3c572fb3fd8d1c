"""Setting a class's quiz: beginning one, or adding students to one that has been handed out."""

import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from marki.classroom.setting.course import conventions_of, course_start
from marki.classroom.setting.equal_exercises import EqualExercises, Workload
from marki.classroom.setting.exercise import Difficulty, Exercise
from marki.classroom.setting.folder import SHEET_SUFFIXES, ClassQuiz
from marki.classroom.setting.own_sheet import Sheet, printed, web_page
from marki.classroom.setting.questions import answer
from marki.classroom.setting.student import Register, Student
from marki.classroom.setting.workbook import workbook
from marki.errors import InputError, quote
from marki.report.document import Lines
from marki.report.page import FORMATS, page
from marki.scenario.scenario import Scenario


class QuizOptions(NamedTuple):
    """What a quiz is to be like."""

    course: Scenario
    title: str
    kind: str
    difficulty: Difficulty

    def recipe(self) -> dict[str, str]:
        """Each convention and option by its name, as text that is equal where they are."""
        recipe = {
            f"{table}.{key}": value
            for table, values in conventions_of(self.course).items()
            for key, value in values.items()
        }
        start = course_start(self.course)
        if start is not None and not isinstance(start, str):
            start = ",".join(map(str, self.course.training.start))
        recipe |= {"training.start": start, "--title": self.title, "--kind": self.kind}
        recipe |= {f"--{name}": value for name, value in vars(self.difficulty).items()}
        return {name: str(value) for name, value in recipe.items() if value is not None}


class QuizSetter:
    """The files that give each student an exercise in `folder`. It writes nothing itself.

    A quiz that is there is kept and added to, unless it is begun `afresh`. Raises `InputError` if
    one that is kept was made in another way. `earlier`, `new` and `renamed` are the stems of the
    students who had an exercise, who get one, and whose names the roster corrects.
    """

    def __init__(self, options: QuizOptions, folder: Path, *, afresh: bool) -> None:
        self.quiz = ClassQuiz(folder, options.title, options.kind, options.recipe())
        if not afresh and ClassQuiz.index_path(folder).exists():
            self.quiz = ClassQuiz.read(folder)
            _require_same(self.quiz, options.recipe())
        self.earlier = list(self.quiz.students)
        self.new: list[str] = []
        self.renamed: list[str] = []
        self.done = 0  # students whose files have been made
        self._options = options
        self._exercises = {stem: self.quiz.exercise(stem) for stem in self.earlier}

    @property
    def workload(self) -> Workload:
        """The work that each exercise takes. It is known once `files` has been read."""
        return Workload.of(next(iter(self._exercises.values())))

    def enrol(self, students: Sequence[Student]) -> None:
        """Add those who are new, and take the roster's word on the others."""
        enrolled, ids = self.quiz.students, {student.id for student in students}
        register = Register(enrolled)
        for student in students:
            stem = register.with_id(student.id) or ""
            old = enrolled.get(stem)
            # A spreadsheet may since have dropped an id's zeros.
            if old and (old.id == student.id or (old.id not in ids and old.name == student.name)):
                enrolled[stem] = Student(
                    old.id, student.name or old.name, student.aliases or old.aliases
                )
                if enrolled[stem].name != old.name:
                    self.renamed.append(stem)
            else:
                self.new.append(self.quiz.enrol(student))

    def files(self, style: str | None) -> Iterator[tuple[Path, bytes]]:
        """The path and the content of each file to write, with sheets in `style` too if given.

        An earlier student's files are made only where they are lacking, or have the wrong name.
        """
        quiz, key_style = self.quiz, style or "markdown"
        if self.new:
            source = self._equal_exercises()
            for stem in self.new:
                self._exercises[stem] = source.draw(f"Exercise of {quiz.students[stem].id}")
                yield quiz.scenario_path(stem), self._exercises[stem].scenario_file().encode()
        for stem, exercise in self._exercises.items():
            sheet = Sheet.of(quiz.title, quiz.students[stem], exercise)
            for form, suffix in SHEET_SUFFIXES.items():
                path = quiz.sheet_path(stem, suffix)
                is_due = form in ("workbook", style) and (stem in self.new or _is_lacking(path))
                if is_due or (stem in self.renamed and path.exists()):
                    yield path, _sheet_file(sheet, exercise, stem, form)
            path = quiz.key_path(stem, FORMATS[key_style].suffix)
            if stem in self.new or _is_lacking(path):
                key = [[Lines(sheet.rules)], answer(exercise, picture=None)]
                yield path, page(f"{quiz.title}: key", key, key_style).encode()
            self.done += 1
        yield quiz.index_path(quiz.folder), quiz.index_file()

    def _equal_exercises(self) -> EqualExercises:
        course, _, kind, difficulty = self._options
        # With a fixed seed by default, next week's quiz would repeat this week's.
        is_seeded = "seed" in course.written.get("training", {})
        seed = course.training.seed if is_seeded else secrets.randbits(64)
        earlier = list(self._exercises.values())
        return EqualExercises(course, kind, difficulty, seed=seed, earlier=earlier)


def _require_same(quiz: ClassQuiz, recipe: dict[str, str]) -> None:
    for name in quiz.recipe | recipe:
        if (was := quiz.recipe.get(name)) != (now := recipe.get(name)):
            raise InputError(
                f"{quiz.folder} holds a quiz that may have been handed out. Its {name} was "
                f"{quote(was) if was else 'not given'}, and now is "
                f"{quote(now) if now else 'not given'}. To add students, give the same course and "
                "options as then. For a new quiz, choose another folder with --output, or replace "
                "this one with --force."
            )


def _is_lacking(path: Path) -> bool:
    return not (path.exists() and path.stat().st_size)


def _sheet_file(sheet: Sheet, exercise: Exercise, stem: str, form: str) -> bytes:
    if form == "workbook":
        return workbook(sheet)
    return (web_page(sheet, stem) if form == "html" else printed(sheet, exercise, form)).encode()
