"""A gradebook and its feedback as files. The same grades give the same bytes."""

import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from marki.classroom.grading.gradebook import COLUMNS, Grade, Gradebook, report
from marki.classroom.setting.workbook import HEADING, Cell, xlsx
from marki.report.document import Heading, render
from marki.report.page import FORMATS, page

_FEEDBACK_SUFFIXES = {"table": ".txt"} | {style: form.suffix for style, form in FORMATS.items()}
STYLES = {suffix: style for style, suffix in _FEEDBACK_SUFFIXES.items()} | {".json": "json"}
_LAST_WORDS = re.compile(rb"Score: [\d.]+\\?%\.|You have no score yet\.")  # of all feedback


def gradebook_file(book: Gradebook, style: str) -> bytes:
    """The `report` in UTF-8. CSV gets a byte order mark, without which Excel garbles names."""
    text = "".join(f"{line}\n" for line in report(book, style))
    return text.encode("utf-8-sig" if style == "csv" else "utf-8", "replace")


def gradebook_workbook(book: Gradebook) -> bytes:
    """The gradebook as an .xlsx file, in which ids keep their zeros and scores are numbers."""
    rows = ([Cell(getattr(grade, column)) for column in COLUMNS] for grade in book.grades)
    return xlsx("Grades", (14, 28, 8, 22, 90), [[Cell(name, HEADING) for name in COLUMNS], *rows])


def feedback_files(book: Gradebook, style: str, folder: Path) -> dict[Path, bytes]:
    """Each student's feedback, named as their sheet is: in one of `FORMATS`, or as plain text."""
    suffix = _FEEDBACK_SUFFIXES.get(style, ".txt")
    return {folder / f"{each.stem}{suffix}": _feedback(book, each, style) for each in book.grades}


def old_feedback(book: Gradebook, folder: Path) -> Iterator[Path]:
    """The files in a folder that are marki's feedback to these students, in any format."""
    for grade in book.grades:
        for suffix in _FEEDBACK_SUFFIXES.values():
            path = folder / f"{grade.stem}{suffix}"
            if path.is_file() and _LAST_WORDS.search(path.read_bytes()):
                yield path


def feedback_zip(book: Gradebook, style: str) -> bytes:
    """The feedback for each file that counted, under that file's path with another suffix.

    A course system finds the student by what it put into that path.
    """
    file, suffix = BytesIO(), _FEEDBACK_SUFFIXES.get(style, ".txt")
    with ZipFile(file, "w") as archive:
        for grade in book.grades:
            if grade.file:
                path = PurePosixPath(re.sub(r"(?:^|(?<=/))\.*/", "", grade.file))  # with no ../
                name = str(path.with_suffix(suffix))
                if name in archive.namelist():
                    name = f"{path}{suffix}"
                archive.writestr(ZipInfo(name), _feedback(book, grade, style), ZIP_DEFLATED)
    return file.getvalue()


def _feedback(book: Gradebook, grade: Grade, style: str) -> bytes:
    if style in FORMATS:
        return page(book.title, [grade.feedback()], style).encode()
    lines = render([Heading(book.title), *grade.feedback()], "table")
    return "".join(f"{line}\n" for line in lines).encode()
