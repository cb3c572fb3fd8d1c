"""Workbooks, documents and PDFs as rows of cells. A zip's size is checked before it is read."""

import re
from collections.abc import Iterator
from io import BytesIO
from zipfile import ZipFile

from marki import limits
from marki.classroom.reading.documents import document_text
from marki.classroom.reading.text import text_rows
from marki.data.tables import zips
from marki.data.tables.workbook import refusing_damage, rows_of_all_sheets


def office_rows(name: str, data: bytes) -> Iterator[list[str]]:
    """The rows of every visible sheet, or a document's paragraphs and table rows.

    Raises `InputError` if the file is damaged, or too large once unpacked.
    """
    with refusing_damage(name, "workbook, document or PDF", ".xlsx, .docx or CSV"):
        yield from _rows(name, data)


def _rows(name: str, data: bytes) -> Iterator[list[str]]:
    if data.startswith(b"%PDF"):
        from marki.classroom.reading.pdf import pdf_text

        return text_rows(name, pdf_text(name, data))
    if not data.startswith(b"PK"):
        return rows_of_all_sheets(name, data)
    with ZipFile(BytesIO(data)) as archive:
        limits.refuse_over(limits.WORKED_PARTS, len(archive.infolist()), f"parts in {name}")
        zips.check_size(name, archive, limits.WORKED_UNPACKED_BYTES)
        if part := _part_with_text(archive):
            return text_rows(name, document_text(zips.unpacked(archive, part)))
        return rows_of_all_sheets(name, zips.stored(archive))


def _part_with_text(archive: ZipFile) -> str:
    """A Word file's relationships name its main part. A workbook has none."""
    if "mimetype" in archive.namelist():
        return "content.xml" if zips.unpacked(archive, "mimetype").endswith(b".text") else ""
    named = re.search(rb"Target=./?(word/[^'\"]+)", zips.unpacked(archive, "_rels/.rels"))
    return named[1].decode() if named else ""
