"""Marking all that a class handed in, each file against its owner's exercise."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from marki.classroom.grading.copies import MarksOn, clearly_worked, copied_from, shared_tables
from marki.classroom.grading.exercise_index import ExerciseIndex
from marki.classroom.grading.gradebook import (
    MARKED,
    MISSING,
    OTHER_VARIANT,
    TO_JUDGE,
    UNREADABLE,
    Grade,
    Gradebook,
)
from marki.classroom.grading.handed_in import HandedIn, handed_in
from marki.classroom.grading.owners import Owners, PathClues
from marki.classroom.grading.stray_sheets import is_stray
from marki.classroom.marking.feedback import percentage
from marki.classroom.marking.marks import Marks
from marki.classroom.marking.procedure import Procedure
from marki.classroom.reading.submission import Submission, read_submission
from marki.classroom.setting.folder import ClassQuiz
from marki.classroom.setting.student import Student, only
from marki.errors import InputError, first_of

_FILES_NAMED = 3  # in one comment
_STRAY = "The question printed in it is not of this quiz, so it may be a sheet of another."


def grade(
    quiz: str | Path,
    submissions: str | Path,
    *,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Gradebook:
    """Mark a class's files, and return a `Gradebook` with a grade for every student.

    `quiz` is the folder that `marki quiz --roster` wrote. `submissions` is a folder, or a zip such
    as Moodle and Canvas export. `progress` is told the files done and their total. Nothing is
    written. A file that cannot be read stops nothing. Raises `InputError` if the quiz, the folder
    or the zip itself cannot be read, or is over a limit.
    """
    class_quiz = ClassQuiz.read(Path(quiz))
    grader = _Grader(class_quiz)
    outcomes = []
    with handed_in(Path(submissions)) as files:
        for file in files:
            outcomes.append(grader.examine(file))
            progress(len(outcomes), len(files))
    _share_owners(outcomes)
    grader.compare(outcomes)
    by_owner = defaultdict(list)
    for outcome in outcomes:
        by_owner[outcome.owner].append(outcome)
    grades = [
        _grade(stem, each, by_owner[stem], outcomes) for stem, each in class_quiz.students.items()
    ]
    return Gradebook(class_quiz.title, grades, {each.file: each.comment for each in by_owner[None]})


@dataclass
class _FileOutcome:
    """What one file came to. Students are given by their files' stems."""

    file: str
    clues: PathClues
    owner: str | None
    status: str = UNREADABLE
    comment: str = ""
    result: Marks | None = None  # against the owner's exercise, if it is marked
    works: str | None = None  # whose exercise it is, where that is not the owner

    @property
    def rank(self) -> tuple[int, float]:
        """Of a student's files, the highest counts.

        One to judge may be better than any that is not wholly right. One that earns nothing comes
        last, since the work may be in a photograph beside it.
        """
        if not (marks := self.result):
            return (1 if self.status == UNREADABLE else 2), 0
        if marks.right or marks.to_judge:
            return 4, marks.score
        return (3 if marks.score else 0), marks.score


class _Grader:
    """Examines one file at a time against a quiz's exercises."""

    def __init__(self, quiz: ClassQuiz) -> None:
        self.quiz = quiz
        self._owners = Owners(quiz.students)
        self._exercises = quiz.exercises()
        self._index = ExerciseIndex(self._exercises)

    def examine(self, file: HandedIn) -> _FileOutcome:
        """Find whose a file is, and mark it."""
        clues = self._owners.clues(file.path)
        outcome = _FileOutcome(str(file.path), clues, only(clues.uploaders) or clues.named)
        try:
            submission = read_submission(file.path.name, file.read())
            inside = self._owners.inside(line.cells for line in submission.lines)
            marks_on = self._marks_on(submission)
            # Of two namesakes, either may have handed in a third student's sheet.
            if not outcome.owner and (inside in clues.uploaders or not clues.uploaders):
                outcome.owner = inside or clues.folder
            if not outcome.owner:
                outcome.works = clearly_worked(next(iter(self._exercises)), marks_on, self._index)
                if outcome.works in (clues.uploaders or clues.mentioned):
                    outcome.owner, outcome.works = outcome.works, None
            if outcome.owner:
                self._mark(outcome, outcome.owner, submission, marks_on, inside)
            else:
                outcome.comment = "Nothing shows whose it is."
                if outcome.works:
                    outcome.comment += f" It works the exercise of {self._id(outcome.works)}."
        except InputError as error:
            outcome.comment = str(error)
        except Exception as error:  # the rest of the class is not to suffer for a fault of ours
            outcome.comment = f"marki failed on {file.path.name}, with {type(error).__name__}."
        outcome.owner = outcome.owner or clues.folder
        return outcome

    def compare(self, outcomes: Sequence[_FileOutcome]) -> None:
        """Take the score from each file whose table is a classmate's."""
        copies = shared_tables(
            [(each.owner, each.result) for each in outcomes if each.owner and each.result]
        )
        for outcome in outcomes:
            if (own := outcome.result) in copies:
                outcome.works, theirs = copies[own]
                outcome.status, outcome.result = OTHER_VARIANT, None
                outcome.comment = (
                    f"It has the same weights as the table of {self._id(outcome.works)}. "
                    f"That scores {percentage(theirs.score)}, and this {percentage(own.score)}."
                )

    def _marks_on(self, submission: Submission) -> MarksOn:
        @cache
        def marks_on(stem: str) -> Marks:
            procedure = Procedure(self._exercises[stem].run.setup)
            return Marks(procedure, submission, must_say_if_stops=self.quiz.kind == "stop")

        return marks_on

    def _mark(
        self,
        outcome: _FileOutcome,
        owner: str,
        submission: Submission,
        marks_on: MarksOn,
        inside: str | None,
    ) -> None:
        """Fill in the outcome for a file of `owner`. `inside` is the student whose id it holds."""
        own = marks_on(owner)
        if not own.right and is_stray(
            submission, [self._exercises[owner], *self._exercises.values()]
        ):
            outcome.status, outcome.comment = TO_JUDGE, _STRAY
            return
        lender = inside if inside != owner else None
        if lender and not own.right and marks_on(lender).score >= own.score:
            outcome.works = lender
        else:
            outcome.works = copied_from(owner, marks_on, self._index)
        if other := outcome.works:
            outcome.status = OTHER_VARIANT
            outcome.comment = (
                f"It scores {percentage(marks_on(other).score)} on the exercise of "
                f"{self._id(other)}, and {percentage(own.score)} on their own."
            )
        else:
            outcome.status, outcome.result, outcome.comment = MARKED, own, own.summary
            if own.to_judge:
                outcome.status = TO_JUDGE
                outcome.comment = f"Provisionally {percentage(own.score)}. {own.summary}"
        if lender:
            outcome.comment += f" The id inside is {self._id(lender)}."

    def _id(self, stem: str) -> str:
        return self.quiz.students[stem].id


def _share_owners(outcomes: Sequence[_FileOutcome]) -> None:
    """An unreadable file with no id belongs with the other files from the same account."""
    owners = defaultdict(set)
    for outcome in outcomes:
        if outcome.clues.account and outcome.owner:
            owners[outcome.clues.account].add(outcome.owner)
    for outcome in outcomes:
        if not outcome.owner and len(owners[outcome.clues.account]) == 1:
            (outcome.owner,) = owners[outcome.clues.account]


def _grade(
    stem: str, student: Student, own: Sequence[_FileOutcome], everyones: Sequence[_FileOutcome]
) -> Grade:
    """A student's grade from their own files. With none, it names any that may be theirs."""
    if not own:
        sentences = [
            f"Their exercise is worked in {each.file}."
            if each.works == stem
            else f"{each.file} may be theirs."
            for each in everyones
            if each.works == stem or (stem in each.clues.uploaders and not each.owner)
        ]
        return Grade(student.id, student.name, stem, MISSING, " ".join(sentences[:_FILES_NAMED]))
    files = [each for each in own if each.result or not each.clues.is_receipt] or own
    best, *others = sorted(files, key=lambda outcome: outcome.rank, reverse=True)
    sentences = [best.comment]
    if others:
        sentences.append(f"Of {len(files):,} files, {best.file} counts.")
    for other in others[:_FILES_NAMED]:
        score = f" at {percentage(other.result.score)}" if other.result else ""
        sentences.append(f"{other.file} is {other.status}{score}.")
    accounts = sorted({each.clues.account for each in files} - {""})
    if len(accounts) > 1:
        sentences.append(f"They come from different people: {first_of(accounts, _FILES_NAMED)}.")
    marks, comment = best.result, " ".join(sentences)
    grade = Grade(student.id, student.name, stem, best.status, comment, best.file, marks)
    if best.status == TO_JUDGE:
        return replace(grade, result=None, to_judge=marks.to_judge if marks else [_STRAY])
    return grade
