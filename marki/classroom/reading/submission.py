"""A file that a student hands in, as numbered lines of cells, whatever its format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from marki import limits
from marki.classroom.reading.text import text_rows
from marki.data.tables.formats import is_workbook
from marki.decoding import decode
from marki.errors import InputError

_PICTURE_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"{\\rtf")


class Line(NamedTuple):
    """A row of a table, or a line of prose. Its `number` counts from 1."""

    number: int
    cells: list[str]
    column: int = 0  # likewise, if it was a column of a table that ends on that line

    @property
    def text(self) -> str:
        """The cells as one line."""
        return " ".join(filter(None, self.cells))


@dataclass(frozen=True)
class Submission:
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
    """The libraries for other formats are imported here, so that text pays for none of them."""
    suffix = Path(name).suffix.casefold()
    if data.startswith(_PICTURE_SIGNATURES):
        raise InputError(
            f"{name} is a picture or rich text, whose tables marki cannot read. "
            "Hand in a workbook, a .docx file, a PDF with text in it, or text such as CSV."
        )
    if data.startswith(b"%PDF") or suffix in (".docx", ".odt") or is_workbook(Path(name), data):
        from marki.classroom.reading.office import office_rows

        return office_rows(name, data)
    text = decode(name, data).text if data else ""
    if suffix in (".html", ".htm") or re.match(r"\s*<(?:!doctype|html|table)", text, re.IGNORECASE):
        from marki.classroom.reading.documents import html_text

        text = html_text(text)
    return text_rows(name, text)
