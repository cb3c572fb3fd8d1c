"""Setting a class's quiz: beginning one, or adding students to one that has been handed out."""

import secrets
from collections.abc import Iterator, Sequence
from pathlib import Path

from marki.classroom.setting.course import conventions_of, course_start
from marki.classroom.setting.exercise import Difficulty
from marki.classroom.setting.folder import SHEET_SUFFIXES, ClassQuiz
from marki.classroom.setting.own_sheet import Sheet, printed, web_page
from marki.classroom.setting.questions import answer
from marki.classroom.setting.random_exercises import equal_exercises
from marki.classroom.setting.student import Register, Student
from marki.classroom.setting.workbook import workbook
from marki.errors import InputError
from marki.report.document import Lines
from marki.report.page import FORMATS, page
from marki.scenario.scenario import Scenario


class QuizSetter:
    """The files that give each student an exercise in `folder`. It writes nothing itself.

    A quiz that is there is kept and added to, unless it is begun `afresh`. Raises `InputError` if
    one that is kept was made in another way. `new` and `renamed` are the stems of the students who
    get an exercise, and of those whose names the roster corrects.
    """

    def __init__(
        self,
        folder: Path,
        course: Scenario,
        title: str,
        kind: str,
        difficulty: Difficulty,
        *,
        afresh: bool,
    ) -> None:
        recipe = _recipe(course, title=title, kind=kind, **vars(difficulty))
        self.is_begun = not afresh and ClassQuiz.index_path(folder).exists()
        self.quiz = (
            ClassQuiz.read(folder) if self.is_begun else ClassQuiz(folder, title, kind, recipe)
        )
        _require_same(self.quiz, recipe)
        self.exercises = self.quiz.exercises()
        self.new: list[str] = []
        self.renamed: list[str] = []
        self.done = 0  # students whose files have been made
        self._course, self._difficulty = course, difficulty

    def enrol(self, students: Sequence[Student]) -> None:
        """Draw an exercise for each who is new, and take the roster's word on the others."""
        enrolled, ids = self.quiz.students, {student.id for student in students}
        register = Register(enrolled)
        for own, name, aliases in students:
            stem = register.with_id(own) or ""
            old = enrolled.get(stem)
            # A spreadsheet may since have dropped an id's zeros.
            if old and (old.id == own or (old.id not in ids and old.name == name)):
                enrolled[stem] = Student(old.id, name or old.name, aliases or old.aliases)
                if name not in ("", old.name):
                    self.renamed.append(stem)
            else:
                self.new.append(self.quiz.enrol(Student(own, name, aliases)))
        course = self._course
        # With a fixed seed by default, next week's quiz would repeat this week's.
        is_seeded = "seed" in course.written.get("training", {})
        drawn = equal_exercises(
            course,
            [f"Exercise of {enrolled[stem].id}" for stem in self.new],
            self.quiz.kind,
            self._difficulty,
            seed=course.training.seed if is_seeded else secrets.randbits(64),
            earlier=list(self.exercises.values()),
        )
        self.exercises.update(zip(self.new, drawn, strict=True))

    def files(self, style: str | None) -> Iterator[tuple[Path, bytes]]:
        """The path and the content of each file to write, with sheets in `style` too if given.

        An earlier student's files are made only where they are lacking, or have the wrong name.
        """
        quiz, key_style = self.quiz, style or "markdown"
        for stem, exercise in self.exercises.items():
            sheet = Sheet.of(quiz.title, quiz.students[stem], exercise)
            if self._is_due(stem, path := quiz.scenario_path(stem)):
                yield path, exercise.scenario_file().encode()
            if self._is_due(stem, path := quiz.key_path(stem, FORMATS[key_style].suffix)):
                key = [[Lines(sheet.rules)], answer(exercise, picture=None)]
                yield path, page(f"{quiz.title}: key", key, key_style).encode()
            for form, suffix in SHEET_SUFFIXES.items():
                path = quiz.sheet_path(stem, suffix)
                is_misnamed = stem in self.renamed and path.exists()
                if not (is_misnamed or (form in ("workbook", style) and self._is_due(stem, path))):
                    continue
                if form == "workbook":
                    yield path, workbook(sheet)
                elif form == "html":
                    yield path, web_page(sheet, stem).encode()
                else:
                    yield path, printed(sheet, exercise, form).encode()
            self.done += 1
        yield quiz.index_path(quiz.folder), quiz.index_file()

    def _is_due(self, stem: str, path: Path) -> bool:
        return stem in self.new or not (path.exists() and path.stat().st_size)


def _recipe(course: Scenario, **options: object) -> dict[str, str]:
    """Each convention and option by its name, as text that is equal where they are."""
    recipe = {f"--{name}": value for name, value in options.items()}
    for table, values in conventions_of(course).items():
        recipe |= {f"{table}.{key}": value for key, value in values.items()}
    start = course_start(course)
    if start is not None and not isinstance(start, str):
        start = ",".join(map(str, course.training.start))
    recipe["training.start"] = start
    return {name: str(value) for name, value in recipe.items() if value is not None}


def _require_same(quiz: ClassQuiz, recipe: dict[str, str]) -> None:
    for name in quiz.recipe | recipe:
        was, now = (each.get(name, "not given") for each in (quiz.recipe, recipe))
        if was != now:
            raise InputError(
                f"{quiz.folder} holds a quiz that may have been handed out. Its {name} was "
                f"{was!r}, and now is {now!r}. To add students, give the same course and "
                "options as then. For a new quiz, choose another folder with --output, or replace "
                "this one with --force."
            )
