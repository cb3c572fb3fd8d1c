"""Marking all that a class handed in, each file against its owner's exercise."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path

from marki.classroom.grading.copies import Keys
from marki.classroom.grading.gradebook import (
    MARKED,
    MISSING,
    OTHER_VARIANT,
    UNREADABLE,
    Grade,
    Gradebook,
)
from marki.classroom.grading.handed_in import HandedIn, handed_in
from marki.classroom.grading.owners import Owners
from marki.classroom.marking.diagnosis import OTHER_CONVENTION
from marki.classroom.marking.feedback import percentage
from marki.classroom.marking.marks import Marks, mark_submission
from marki.classroom.marking.procedure import Procedure
from marki.classroom.reading.submission import Submission, read_submission
from marki.classroom.setting.folder import ClassQuiz
from marki.errors import InputError

# A table with no other student's id in it is taken for a copy only on strong evidence.
_COPY_SCORES = 0.7  # at least this against the other exercise,
_COPY_LEADS = 0.3  # and this much more than against its owner's
_FILES_NAMED = 3  # in one comment


def grade(
    quiz: str | PathLike[str],
    submissions: str | PathLike[str],
    *,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Gradebook:
    """Mark a class's files, and return a `Gradebook` with a grade for every student.

    `quiz` is the folder that `marki quiz --roster` wrote. `submissions` is a folder, or a zip such
    as Moodle and Canvas export. `progress` is told the files done and their total. Nothing is
    written. A file that cannot be read stops nothing. Raises `InputError` if the quiz, the folder
    or the zip itself cannot be read, or is over a limit.
    """
    marker = _Marker(ClassQuiz.read(Path(quiz)))
    findings = []
    with handed_in(Path(submissions)) as files:
        for file in files:
            findings.append(marker.examine(file))
            progress(len(findings), len(files))
    _share_owners(findings)
    by_owner = defaultdict(list)
    for finding in findings:
        by_owner[finding.owner].append(finding)
    elsewhere = {finding.works: finding for finding in findings if finding.works}
    return Gradebook(
        title=marker.quiz.title,
        grades=[
            _grade(marker.quiz, stem, by_owner[stem], elsewhere.get(stem))
            for stem in marker.quiz.students
        ],
        unclaimed={finding.file: finding.comment for finding in by_owner[None]},
    )


@dataclass
class _Finding:
    """What one file came to. Students are given by their files' stems."""

    file: str
    account: str
    owner: str | None
    status: str = UNREADABLE
    comment: str = ""
    result: Marks | None = None  # against the owner's exercise, if it is marked
    works: str | None = None  # whose exercise it is, where that is not the owner

    @property
    def rank(self) -> tuple[int, float]:
        """Of a student's files, the highest counts.

        One that earns nothing comes last, since the work may be in a photograph beside it.
        """
        if self.result:
            return (3 if self.result.score else 0), self.result.score
        return (2 if self.status == OTHER_VARIANT else 1), 0


class _Marker:
    """Examines one file at a time against a quiz's exercises."""

    def __init__(self, quiz: ClassQuiz) -> None:
        self.quiz = quiz
        self._owners = Owners(quiz.students)
        self._exercises = {stem: quiz.exercise(stem) for stem in quiz.students}

    @cached_property
    def _keys(self) -> Keys:
        return Keys(self._exercises)

    def examine(self, file: HandedIn) -> _Finding:
        """Find whose a file is, and mark it."""
        clues = self._owners.clues(file.path)
        finding = _Finding(str(file.path), clues.account, clues.uploader or clues.named)
        try:
            submission = read_submission(file.path.name, file.read())
            inside = self._owners.inside(_rows(submission))
            finding.owner = finding.owner or inside or clues.folder
            if not finding.owner:
                finding.works = self._worked(submission)
                if finding.works in clues.mentioned:
                    finding.owner, finding.works = finding.works, None
            if finding.owner:
                self._mark(finding, finding.owner, submission, inside)
            else:
                finding.comment = "It has no id of this quiz."
                if finding.works:
                    finding.comment += f" It works the exercise of {self._id(finding.works)}."
        except InputError as error:
            finding.comment = str(error)
        except Exception as error:  # the rest of the class is not to suffer for a fault of ours
            finding.comment = f"marki failed on {file.path.name}, with {type(error).__name__}."
        finding.owner = finding.owner or clues.folder
        return finding

    def _mark(
        self, finding: _Finding, owner: str, submission: Submission, inside: str | None
    ) -> None:
        own, other = self._result(owner, submission), None
        lender = inside if inside != owner else None
        if lender and not own.right:
            other = self._scoring([lender], submission, least=own.score)
        if not other and own.score + _COPY_LEADS <= 1 and not own.marking.mistakes_throughout:
            other = self._copied(owner, own, submission)
        if other:
            finding.status, (finding.works, score) = OTHER_VARIANT, other
            finding.comment = (
                f"It scores {percentage(score)} on the exercise of {self._id(finding.works)}, "
                f"and {percentage(own.score)} on their own."
            )
        else:
            finding.status, finding.result, finding.comment = MARKED, own, own.summary
        if lender:
            finding.comment += f" The id inside is {self._id(lender)}."

    def _copied(self, owner: str, own: Marks, submission: Submission) -> tuple[str, float] | None:
        """Whose exercise a table works that does badly on its owner's, and its score there."""
        stems = self._keys.with_records(own.readings, owner)
        if found := self._scoring(stems, submission, least=math.nextafter(own.score, 1)):
            return found
        stems = self._keys.likeliest(own.readings, owner)
        if not stems or OTHER_CONVENTION in own.mistakes:
            return None
        if not any(row.shows("x", "sum") for row in own.marking.reading.rows):
            # Weights alone, from a start that the class shares, may nearly fit another by chance.
            stems = [s for s in stems if len(self._result(s, submission).marking.faults) <= 1]
        return self._scoring(stems, submission, max(_COPY_SCORES, own.score + _COPY_LEADS))

    def _worked(self, submission: Submission) -> str | None:
        """The student whose exercise a file with no owner works, if it clearly works one."""
        try:  # the class's exercises are alike, so any of them serves to read the table
            readings = self._result(next(iter(self._exercises)), submission).readings
        except InputError:
            return None
        stems = self._keys.likeliest(readings, owner=None)
        found = self._scoring(stems, submission, least=_COPY_SCORES)
        return found[0] if found else None

    def _scoring(
        self, stems: Sequence[str], submission: Submission, least: float
    ) -> tuple[str, float] | None:
        """The first of these students on whose exercise a file scores `least`, with its score."""
        for stem in stems:
            if (score := self._result(stem, submission).score) >= least:
                return stem, score
        return None

    def _result(self, stem: str, submission: Submission) -> Marks:
        setup, asks = self._exercises[stem].run.setup, self.quiz.kind == "stop"
        return mark_submission(Procedure(setup), submission, must_say_if_stops=asks)

    def _id(self, stem: str) -> str:
        return self.quiz.students[stem].id


def _rows(submission: Submission) -> list[Sequence[str]]:
    return [cells for _, cells in submission.lines]


def _share_owners(findings: Sequence[_Finding]) -> None:
    """An unreadable file with no id belongs with the other files from the same account."""
    owners = defaultdict(set)
    for finding in findings:
        if finding.account and finding.owner:
            owners[finding.account].add(finding.owner)
    for finding in findings:
        if not finding.owner and len(owners[finding.account]) == 1:
            (finding.owner,) = owners[finding.account]


def _grade(
    quiz: ClassQuiz, stem: str, findings: Sequence[_Finding], elsewhere: _Finding | None
) -> Grade:
    """A student's grade from their own files. `elsewhere` is another file with their exercise."""
    student = quiz.students[stem]
    if not findings:
        comment = f"Their exercise is worked in {elsewhere.file}." if elsewhere else ""
        return Grade(student.id, student.name, stem, MISSING, comment)
    best, *others = sorted(findings, key=lambda finding: finding.rank, reverse=True)
    sentences = [best.comment]
    if others and best.status == UNREADABLE:
        sentences.append(f"They handed in {len(findings):,} files.")
    elif others:
        sentences.append(f"Of {len(findings):,} files, {best.file} counts.")
    accounts = sorted({finding.account for finding in findings if finding.account})
    if len(accounts) > 1:
        sentences.append(f"They come from different people: {', '.join(accounts[:_FILES_NAMED])}.")
    doubtful = [other for other in others if other.status == OTHER_VARIANT]
    sentences += [f"{other.file} is {OTHER_VARIANT}." for other in doubtful[:_FILES_NAMED]]
    comment = " ".join(sentences)
    return Grade(
        student.id, student.name, stem, best.status, comment, file=best.file, result=best.result
    )
