"""`marki grade`: mark a class's files, and print the gradebook."""

from pathlib import Path

import click

from marki.classroom.grading import gradebook
from marki.classroom.grading.grader import grade
from marki.classroom.setting.folder import STUDENTS_FOLDER, TEACHER_FOLDER, ClassQuiz
from marki.cli.folders import write_all
from marki.cli.options import FILE, format_option
from marki.cli.output import emit, notice, progress
from marki.exact.numerals import count
from marki.report import page
from marki.report.document import render


@click.command("grade")
@click.argument("quiz", type=FILE)
@click.argument("submissions", type=FILE)
@format_option("table", "csv", "json", *page.FORMATS)
@click.option(
    "--feedback",
    type=FILE,
    metavar="FOLDER",
    help="Write a file for each student there: as text, or as --format's Markdown, LaTeX or HTML.",
)
@click.option("--force", is_flag=True, help="Replace feedback that is there and differs.")
def command(quiz: Path, submissions: Path, style: str, feedback: Path | None, force: bool) -> None:
    """Mark a class's homework, and print the gradebook.

    QUIZ is the folder that `marki quiz --roster` wrote. SUBMISSIONS is a folder of the students'
    files, or the zip that Moodle or Canvas exports. Every student gets a row. One whose file is
    missing, unreadable or someone else's variant gets no score.
    """
    files_done: tuple[int, int | None] = 0, None  # and their total

    def note(done: int, total: int) -> None:
        nonlocal files_done
        files_done = done, total

    with progress("Files", lambda: files_done):
        book = grade(quiz, submissions, progress=note)
    if feedback:
        files = {feedback / name: data for name, data in gradebook.feedback_files(book, style)}
        # Feedback gives answers away, so it never goes among the sheets.
        folder = ClassQuiz.read(quiz).folder
        inputs = [submissions, folder / STUDENTS_FOLDER, folder / TEACHER_FOLDER]
        remedy = "Choose another folder with --feedback, or replace it with --force."
        write_all(files, inputs, force=force, remedy=remedy)
    emit(gradebook.report(book, style))
    if style == "csv":
        notice(*render(gradebook.overview(book), "table"))
    if feedback:
        notice(f"Wrote feedback for {count(len(book.grades), 'student')} in {feedback}.")
