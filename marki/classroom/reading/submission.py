"""A file that a student hands in, as numbered lines of cells, whatever its format."""

import json
import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from marki import limits
from marki.classroom.reading.text import text_rows
from marki.data.tables import zips
from marki.data.tables.formats import is_workbook
from marki.decoding import decode
from marki.errors import InputError

_PICTURE_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"{\\rtf")
_HTML = re.compile(r"\s*<(?:!doctype|html|table)", re.IGNORECASE)


class Line(NamedTuple):
    """A row of a table, or a line of prose. Its `number` counts from 1."""

    number: int
    cells: list[str]
    column: int = 0  # likewise, if it was a column of a table that ends on that line

    @property
    def text(self) -> str:
        """The cells as one line."""
        return " ".join(filter(None, self.cells))


class Submission(NamedTuple):
    """The lines of the file called `name` that are not empty. A title starts with `#`."""

    name: str
    lines: list[Line]


def read_submission(name: str, data: bytes) -> Submission:
    """The file called `name` that holds `data`: text, HTML, LaTeX, a workbook, a document or a PDF.

    Raises `InputError` if it is none of these, is damaged, or is over a limit.
    """
    limits.refuse_over(limits.WORKED_BYTES, len(data), f"bytes in {name}")
    lines: list[Line] = []
    cell_count = 0
    for number, cells in enumerate(_rows(name, data), 1):
        cell_count += len(cells)
        limits.refuse_over(limits.WORKED_CELLS, cell_count, f"cells in {name}")
        limits.refuse_over(limits.WORKED_LINES, len(lines), f"lines in {name}")
        limits.refuse_over(
            limits.WORKED_LINE_CHARACTERS, sum(map(len, cells)), f"characters on a line of {name}"
        )
        if any(tidy := [" ".join(cell.split()) for cell in cells]):
            lines.append(Line(number, tidy))
    return Submission(name, lines)


def _rows(name: str, data: bytes) -> Iterator[list[str]]:
    """Each format's library is imported where it is needed, so that text pays for none of them."""
    path = Path(name.casefold())
    if data.startswith(_PICTURE_SIGNATURES):
        raise InputError(
            f"{name} is a picture or rich text, which marki cannot read. "
            "Hand in a workbook, a .docx file, a PDF with text in it, or text such as CSV."
        )
    if data.startswith(b"%PDF") or path.suffix in (".docx", ".ipynb") or is_workbook(path, data):
        from marki.data.tables.workbook import refusing_damage, rows_of_all_sheets

        with refusing_damage(name, "workbook, document or PDF", ".xlsx, .docx or CSV"):
            if isinstance(text := _opened(name, data), bytes):
                yield from rows_of_all_sheets(name, text)
                return
    else:
        text = decode(name, data).text if data else ""
        if path.suffix in (".html", ".htm") or _HTML.match(text):
            from marki.classroom.reading.documents import html_text

            text = html_text(text)
    yield from text_rows(name, text)


def _opened(name: str, data: bytes) -> str | bytes:
    """The text of a PDF, a notebook or a document, or else the bytes of a workbook."""
    if data.startswith(b"%PDF"):
        from marki.classroom.reading.pdf import pdf_text

        return pdf_text(name, data)
    if data.startswith(b"{"):  # what a notebook printed, and its Markdown, but not its code
        cells = json.loads(data)["cells"]
        shown = (each for cell in cells for each in cell.get("outputs", [{"text": cell["source"]}]))
        return "\n".join(
            "".join(e.get("data", e).get("text/plain", e.get("text", ""))) for e in shown
        )
    if not data.startswith(b"PK"):
        return data
    with ZipFile(BytesIO(data)) as archive:
        limits.refuse_over(limits.WORKED_PARTS, len(archive.infolist()), f"parts in {name}")
        zips.check_size(name, archive, limits.WORKED_UNPACKED_BYTES)
        from marki.classroom.reading.documents import document_text

        return document_text(archive) or zips.stored(archive)
