"""Workbooks and Word documents as rows of cells. Both are zips, so their size is checked first."""

from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import ZipFile

from marki import limits
from marki.classroom.reading.markup import WIDEST_SPAN
from marki.data.tables import zips
from marki.data.tables.workbook import refusing_damage, rows_of_all_sheets

_WORD_TEXT = "word/document.xml"
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MATHS = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_STAND_INS = {
    f"{_MATHS}den": "/",
    f"{_WORD}noBreakHyphen": "-",
    f"{_WORD}p": " ",
    f"{_WORD}br": " ",
}


def office_rows(name: str, data: bytes) -> Iterator[tuple[int, list[str]]]:
    """The rows of every visible sheet, or a document's paragraphs and table rows, numbered.

    Raises `InputError` if the file is damaged, or too large once unpacked.
    """
    with refusing_damage(name, "workbook or Word document", ".xlsx, .docx or CSV"):
        yield from enumerate(_rows(name, data), 1)


def _rows(name: str, data: bytes) -> Iterator[list[str]]:
    if not data.startswith(b"PK"):
        return rows_of_all_sheets(name, data)
    with ZipFile(BytesIO(data)) as archive:
        limits.refuse_over(limits.WORKED_PARTS, len(archive.infolist()), f"parts in {name}")
        zips.check_size(name, archive, limits.WORKED_UNPACKED_BYTES)
        if _WORD_TEXT in archive.namelist():
            return _document_rows(zips.unpacked(archive, _WORD_TEXT))
        return rows_of_all_sheets(name, zips.stored(archive))


def _document_rows(xml: bytes) -> Iterator[list[str]]:
    """Only the text's own part is parsed: a whole `Document` takes ten times as long to open."""
    from docx.oxml import parse_xml

    document: Any = parse_xml(xml)
    for element in document.iter(f"{_WORD}p", f"{_WORD}tr"):
        if element.tag == f"{_WORD}tr":
            if element.find(f".//{_WORD}tbl") is None:  # else it only frames another table
                cells = [""] * min(element.grid_before, WIDEST_SPAN)
                for cell in element.iter(f"{_WORD}tc"):
                    cells += [_text(cell), *[""] * (min(cell.grid_span, WIDEST_SPAN) - 1)]
                yield cells
        elif next(element.iterancestors(f"{_WORD}tc"), None) is None:
            is_title = (element.style or "").startswith("Heading")
            yield [f"## {_text(element)}"] if is_title else _text(element, tab="\t").split("\t")


def _text(element: Any, tab: str = " ") -> str:
    """An element's text with its equations, which python-docx leaves out. A tab becomes `tab`."""
    stand_ins = _STAND_INS | {f"{_WORD}tab": tab}
    pieces = []
    for part in element.iter():
        if part.tag in (f"{_WORD}t", f"{_MATHS}t"):
            pieces.append(part.text or "")
        elif part.tag in stand_ins and part.getparent().tag != f"{_WORD}tabs":
            pieces.append(stand_ins[part.tag])
    return "".join(pieces).strip(" ")
