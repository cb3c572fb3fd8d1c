"""Web pages and word processors' documents as text, with `CELL_END` after each cell of a table.

HTML, Word and OpenDocument give their elements different names, so one walk reads all three.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from lxml import etree

from marki.classroom.reading.cells import CELL_END
from marki.data.tables import zips

_ROWS = ("tr", "table-row")
_CELLS = ("td", "th", "tc", "table-cell", "covered-table-cell")
_UNSEEN = ("script", "style", "title", "button", "template", "tabs", "del", "instrText")
_TITLES = ("h", "h1", "h2", "h3", "h4")
_BLOCKS = (*_TITLES, "p", "div", "li", "section", "caption", "pre", "form")
_STAND_INS = {
    "d": "(",
    "den": "/",
    "noBreakHyphen": "-",
    "tab": "\t",
    "br": "\n",
    "line-break": "\n",
}
_MAIN_PART = re.compile(r"""Target=["']/?(word/[^"']+)""")
_WIDEST = 100  # columns that merged cells are taken to cover


def html_text(source: str) -> str:
    """What was typed into a field counts as text."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    return "".join(_text(etree.fromstring(f"<body>{source}".encode(), parser), Counter()))


def document_text(archive: ZipFile) -> str:
    """The text of a .docx or .odt file, with its equations. Empty if the zip is a workbook."""
    if "mimetype" in archive.namelist():
        part = "content.xml" if zips.unpacked(archive, "mimetype").endswith(b".text") else ""
    else:
        part = "".join(_MAIN_PART.findall(zips.unpacked(archive, "_rels/.rels").decode()))
    parser = etree.XMLParser(resolve_entities=False)
    return part and "".join(
        _text(etree.fromstring(zips.unpacked(archive, part), parser), Counter())
    )


def _text(element: Any, merged: Counter[int], *, as_typed: bool = False) -> Iterator[str]:
    """`merged` has, by column, how many more rows a cell from above covers."""
    tag = _tag(element)
    if tag in _UNSEEN or (tag == "option" and element.get("selected") is None):
        return
    if tag in _ROWS and element.find(f".//{element.tag}") is None:  # else it frames another table
        yield f"\n{''.join(cell + CELL_END for cell in _cells(element, merged))}"
        return
    as_typed |= tag == "pre"
    if tag in _BLOCKS:
        is_title = tag in _TITLES or _setting(element, "pStyle").startswith("Heading")
        yield "\n## " if is_title else "\n"
    is_ticked = element.get("checked") is not None
    if tag == "input" and (is_ticked or element.get("type") not in ("radio", "checkbox", "hidden")):
        yield f" {element.get('value', '')} "
    yield _STAND_INS.get(tag, "") + _flowed(element.text, as_typed=as_typed)
    for child in element:
        yield from _text(child, merged, as_typed=as_typed)
        is_closed = _tag(child) in (*_BLOCKS, "table") and (child.tail or "").strip()
        yield "\n" * bool(is_closed) + _flowed(child.tail, as_typed=as_typed)
    if tag == "d":  # an equation's brackets
        yield ")"


def _cells(row: Any, merged: Counter[int]) -> list[str]:
    """A merged cell is followed by empty ones, to keep the columns in place."""
    cells = [""] * _span(_setting(row, "gridBefore"))
    for cell in row:
        if _tag(cell) in _CELLS:
            while merged[len(cells)] > 0:
                cells.append("")
            width = _span(cell.get("colspan") or _setting(cell, "gridSpan")) or 1
            for place in range(len(cells), min(len(cells) + width, _WIDEST)):
                merged[place] = _span(cell.get("rowspan", ""))
            cells += [" ".join("".join(_text(cell, Counter())).split()), *[""] * (width - 1)]
    merged.subtract(list(merged))
    return cells


def _tag(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _flowed(text: str | None, *, as_typed: bool) -> str:
    return (text or "") if as_typed else (text or "").replace("\n", " ")


def _setting(element: Any, name: str) -> str:
    """Word keeps these in an element's first child."""
    found = element.find(f"*/{{*}}{name}")
    return "" if found is None else "".join(found.values())


def _span(text: str) -> int:
    return int(text) if re.fullmatch("[0-9]{1,2}", text) else 0
