"""Setting a class's quiz: beginning one, or adding students to one that has been handed out."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from marki.classroom.setting.course import conventions_of, course_start
from marki.classroom.setting.equal_exercises import EqualExercises, Workload
from marki.classroom.setting.exercise import Difficulty
from marki.classroom.setting.folder import ClassQuiz
from marki.classroom.setting.own_sheet import Sheet, printed, web_page
from marki.classroom.setting.questions import answer
from marki.classroom.setting.student import Student, StudentIds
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
    """The files that give each of the students an exercise in `folder`. It writes nothing itself.

    A quiz that is there is kept and added to, unless it is begun `afresh`. Then `replaced` has the
    paths of the old one. Raises `InputError` if a quiz that is kept was made in another way.

    `earlier` and `new` are the stems of the students who had an exercise and who get one.
    `dropped` counts the earlier ones who are not among `students`.
    """

    def __init__(
        self, options: QuizOptions, students: Sequence[Student], folder: Path, *, afresh: bool
    ) -> None:
        self.quiz = ClassQuiz(folder, options.title, options.kind, options.recipe())
        self.replaced: set[Path] = set()
        if afresh:
            with suppress(InputError):  # there is no quiz, or nothing says which files it had
                old = ClassQuiz.read(folder)
                self.replaced = {path for stem in old.students for path in old.paths(stem)}
        elif ClassQuiz.index_path(folder).exists():
            self.quiz = ClassQuiz.read(folder)
            _require_same(self.quiz, options.recipe())
        self.earlier = list(self.quiz.students)
        known = _known(self.quiz, students)
        self.new = [self.quiz.enrol(student) for student in students if student.id not in known]
        self.dropped = len(self.earlier) - len(known)
        self.done = 0  # students whose files have been made
        self._options = options
        self._exercises = {stem: self.quiz.exercise(stem) for stem in self.earlier}

    @property
    def workload(self) -> Workload:
        """The work that each exercise takes. It is known once `files` has been read."""
        return Workload.of(next(iter(self._exercises.values())))

    def files(self, style: str | None) -> Iterator[tuple[Path, bytes]]:
        """The path and the content of each file to write, with sheets in `style` too if given.

        An earlier student's files are made only where they are lacking. The exercises and the list
        of students come first, so that running a broken-off command again completes it.
        """
        quiz = self.quiz
        if self.new:
            source = self._equal_exercises()
            for stem in self.new:
                self._exercises[stem] = source.draw(f"Exercise of {quiz.students[stem].id}")
                yield quiz.scenario_path(stem), self._exercises[stem].scenario_file().encode()
            yield quiz.index_path(quiz.folder), quiz.index_file()
        for stem in self._exercises:
            for path, make in self._sheets_and_key(stem, style):
                if stem in self.new or not path.exists():
                    yield path, make()
            self.done += 1

    def _sheets_and_key(
        self, stem: str, style: str | None
    ) -> Iterator[tuple[Path, Callable[[], bytes]]]:
        """The path of each of a student's files, and a function that makes its content."""
        quiz, exercise, key_style = self.quiz, self._exercises[stem], style or "markdown"
        sheet, suffix = (
            Sheet.of(quiz.title, quiz.students[stem], exercise),
            FORMATS[key_style].suffix,
        )
        yield quiz.sheet_path(stem, ".xlsx"), lambda: workbook(sheet)
        if style == "html":
            yield quiz.sheet_path(stem, suffix), lambda: web_page(sheet, stem).encode()
        elif style:
            yield quiz.sheet_path(stem, suffix), lambda: printed(sheet, exercise, style).encode()
        key = [[Lines(sheet.rules)], answer(exercise, picture=None)]
        yield (
            quiz.key_path(stem, suffix),
            lambda: page(f"{quiz.title}: key", key, key_style).encode(),
        )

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


def _known(quiz: ClassQuiz, students: Sequence[Student]) -> set[str]:
    """The ids of those who are in the quiz, though a spreadsheet may since have dropped zeros."""
    enrolled, ids = StudentIds(quiz.students), {student.id for student in students}
    known = set()
    for student in students:
        if stem := enrolled.find(student.id):
            old = quiz.students[stem]
            if old.id == student.id or (old.id not in ids and old.name == student.name):
                known.add(student.id)
    return known
