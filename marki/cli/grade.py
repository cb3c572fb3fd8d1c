"""`marki grade`: mark a class's files, and give the gradebook and the feedback."""

import sys
from contextlib import ExitStack
from pathlib import Path

import click
from click.core import ParameterSource

from marki.classroom.grading import gradebook, outputs
from marki.classroom.grading.export import Export
from marki.classroom.grading.gradebook import Gradebook
from marki.classroom.grading.grader import grade
from marki.classroom.setting.class_list import ClassList
from marki.classroom.setting.folder import STUDENTS_FOLDER, TEACHER_FOLDER, ClassQuiz
from marki.cli.folders import name_others, would_lose, write_all
from marki.cli.options import FILE, format_option
from marki.cli.output import emit, notice, progress
from marki.errors import Choice, InputError, first_of, quote
from marki.exact.numerals import count
from marki.files import check_distinct, check_output, replacing, restore_folder
from marki.report import page
from marki.report.document import render

_MOST_MARKS = 1_000_000


@click.command("grade")
@click.argument("quiz", type=FILE)
@click.argument("submissions", type=FILE)
@format_option("table", "csv", "json", *page.FORMATS)
@click.option("-o", "--output", type=FILE, help="Write the gradebook there: .csv, .xlsx, .html, …")
@click.option("--into", type=FILE, help="Make the gradebook a copy of a course system's export.")
@click.option("--column", metavar="COLUMN", help="The export's column to fill, by name or number.")
@click.option("--out-of", type=float, metavar="N", help="What a right table earns there.")
@click.option("--id-column", metavar="COLUMN", help="The export's column that names the students.")
@click.option(
    "--existing",
    type=click.Choice(["keep", "replace"]),
    help="What to do with other grades that the column already has.",
)
@click.option(
    "--feedback",
    type=FILE,
    metavar="FOLDER|FILE.zip",
    help="Write a file for each student there: as text, or as --format's Markdown, LaTeX or HTML.",
)
@click.option("--force", is_flag=True, help="Replace a gradebook or feedback that differs.")
def command(
    quiz: Path,
    submissions: Path,
    style: str,
    output: Path | None,
    into: Path | None,
    column: str | None,
    out_of: float | None,
    id_column: str | None,
    existing: str | None,
    feedback: Path | None,
    force: bool,
) -> None:
    """Mark a class's homework, and print the gradebook.

    QUIZ is the folder that `marki quiz --roster` wrote. SUBMISSIONS is a folder of the students'
    files, or the zip that a course system exports. Every student gets a row. One whose file is to
    judge, missing, unreadable or someone else's variant gets no score.

    To upload the grades, give the course system's export with --into, and --feedback FILE.zip.
    """
    if not into and (column or id_column or existing or out_of is not None):
        raise InputError("--column, --out-of, --id-column and --existing go with --into FILE.")
    if into and not output and sys.stdout.isatty():
        raise InputError("Say where the filled-in copy is to go, with --output FILE.")
    class_quiz = ClassQuiz.read(quiz)
    # Feedback gives answers away, so it never goes among the sheets.
    inputs = [submissions, class_quiz.folder / STUDENTS_FOLDER, class_quiz.folder / TEACHER_FOLDER]
    inputs += [into] if into else []
    check_distinct([path for path in (output, feedback) if path])
    export = Export(ClassList(into), class_quiz.students, column, id_column) if into else None
    marks = _full_marks(export, out_of) if export else 1
    book = _graded(quiz, submissions)

    files, filled = {}, b""
    if export:
        scores = {each.stem: each.score for each in book.grades if each.score is not None}
        filled = export.filled(scores, marks, existing)
    if output:
        files[output] = filled or _gradebook_file(book, style, output.suffix.casefold())
    folder = feedback
    if feedback and feedback.suffix.casefold() == ".zip":
        files[feedback], folder = outputs.feedback_zip(book, style), None
    with ExitStack() as drafts:  # none takes its place until all are written
        for path, data in files.items():
            check_output(path, inputs)
            if would_lose(path, data) and not force:
                raise InputError(
                    f"{path} is already there, and differs. "
                    "Write to another name, or replace it with --force."
                )
            drafts.enter_context(replacing(path)).write_bytes(data)
        if folder:
            _write_feedback(book, style, folder, inputs, force=force)

    if export and not output:
        sys.stdout.buffer.write(filled)
    elif not output:
        emit(gradebook.report(book, style))
    if export:  # it has no place for the statuses and the comments
        notice(*gradebook.report(book, "table"))
    elif output or style == "csv":
        notice(*render(gradebook.overview(book), "table"))
    if output:
        notice(f"Wrote the gradebook to {output}.")
    if export:
        _tell_of_export(export, book)
    if feedback:
        students = sum(bool(folder or each.file) for each in book.grades)
        notice(f"Wrote feedback for {count(students, 'student')} in {feedback}.")


def _graded(quiz: Path, submissions: Path) -> Gradebook:
    files_done: tuple[int, int | None] = 0, None  # and their total

    def note(done: int, total: int) -> None:
        nonlocal files_done
        files_done = done, total

    with progress("Files", lambda: files_done):
        return grade(quiz, submissions, progress=note)


def _full_marks(export: Export, out_of: float | None) -> float:
    """What a score of 1 becomes in the export. Raises `InputError` if that was not given."""
    stated, heading = export.full_marks, quote(export.table.header[export.column])
    if out_of is None:
        raise InputError(
            f"How many marks is {heading} out of?",
            [
                Choice(f"{n:g} marks", {"out_of": f"{n:g}"})
                for n in ([stated] if stated else (10, 100))
            ],
        )
    if not 0 < out_of <= _MOST_MARKS:
        raise InputError(f"--out-of must be above 0, and at most {_MOST_MARKS:,}.")
    if stated and stated != out_of:
        notice(f"Check --out-of {out_of:g}: by the export, {heading} is out of {stated:g}.")
    return out_of


def _gradebook_file(book: Gradebook, style: str, suffix: str) -> bytes:
    """The suffix says what the file is, and --format only where it does not."""
    if suffix == ".xlsx":
        return outputs.gradebook_workbook(book)
    source = click.get_current_context().get_parameter_source("style")
    if suffix == ".csv" or source == ParameterSource.DEFAULT:
        style = outputs.STYLES.get(suffix, "csv")
    return outputs.gradebook_file(book, style)


def _write_feedback(
    book: Gradebook, style: str, folder: Path, inputs: list[Path], *, force: bool
) -> None:
    restore_folder(folder)
    files = outputs.feedback_files(book, style, folder)
    write_all(
        folder,
        files,
        inputs,
        replaceable=files if force else (),
        remedy="Choose another folder with --feedback, or replace it with --force.",
        outdated=outputs.old_feedback(book, folder) if force else (),
    )
    name_others(folder, files)


def _tell_of_export(export: Export, book: Gradebook) -> None:
    source, header = export.table.source, export.table.header
    found = [each for each in book.grades if each.stem in export.lines]
    scores = sum(each.score is not None for each in found)
    notice(
        f"{source}: {quote(header[export.ids])} found {count(len(found), 'student')}, "
        f"of whom {scores:,} have a score for {quote(header[export.column])}. "
        "The other cells are as they were."
    )
    if lacking := [each.id for each in book.grades if each.stem not in export.lines]:
        notice(f"{source} has no row that is surely that of {first_of(lacking, 20)}.")
