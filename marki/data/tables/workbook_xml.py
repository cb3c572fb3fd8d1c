"""What calamine does not tell of a zipped workbook, read from its XML.

Calamine allocates a sheet's whole rectangle and ends the process if it cannot, so the size must be
known first. It also gives a formula with no value as an empty cell, and no merges of a .ods file.
"""

import re
from io import BytesIO
from posixpath import basename
from typing import NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

from marki import limits
from marki.data.tables import zips
from marki.errors import InputError

Merge = tuple[tuple[int, int], tuple[int, int]]  # the first and last (row, column), from 0

_SHEET_CELLS = limits.FILE_BYTES // 20  # a filled cell takes more than 20 bytes of XML
_FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Za-z]++)([0-9]++)[^<>]*+(?<!/)>""")
_FORMULA = re.compile(
    rb"""<c r="(?P<cell>\w++)"(?P<attributes>[^<>]*+)><f\b(?:[^<>]*/>|[^<]*+</f>)"""
    rb"(?:<v>(?P<value>[^<]*+))?"
)


class SheetFacts(NamedTuple):
    """The first cell whose formula has no value, if any; and merges that calamine cannot give."""

    formula_without_value: str | None = None
    merges: list[Merge] | None = None


def sheet_facts(source: str, data: bytes) -> dict[str, SheetFacts]:
    """The facts of each sheet, by name. Raises `InputError` if the workbook is too large."""
    with ZipFile(BytesIO(data)) as archive:
        zips.check_size(source, archive, limits.FILE_BYTES)
        if "content.xml" in archive.namelist():
            return _ods_facts(source, archive)
        return _xlsx_facts(source, archive)


def _xlsx_facts(source: str, archive: ZipFile) -> dict[str, SheetFacts]:
    book = zips.unpacked(archive, "xl/workbook.xml")
    never_worked_out = b'fullCalcOnLoad="1"' in book
    by_file = {}
    for part in archive.infolist():
        xml = zips.unpacked(archive, part)
        rows, letters = 0, {b"A"}
        for cell in _FILLED_CELL.finditer(xml):
            letters.add(cell[1])
            rows = max(rows, int(cell[2]))
        last = max(letters, key=lambda name: (len(name), name)).decode().upper()[:9]
        columns = sum((ord(letter) - 64) * 26**i for i, letter in enumerate(reversed(last)))
        _check_size(source, rows * columns, f"{last}{rows}")
        by_file[basename(part.filename)] = SheetFacts(_bare_formula(xml, never_worked_out))

    links = ElementTree.fromstring(zips.unpacked(archive, "xl/_rels/workbook.xml.rels"))
    files = {link.get("Id"): basename(link.get("Target", "")) for link in links}
    sheets = map(_attributes, ElementTree.fromstring(book).iterfind(".//{*}sheet"))
    return {sheet["name"]: by_file.get(files[sheet["id"]], SheetFacts()) for sheet in sheets}


def _bare_formula(xml: bytes, never_worked_out: bool) -> str | None:
    """Programs that write formulas leave the values out, or else put 0 for every one."""
    formulas = list(_FORMULA.finditer(xml))
    if formulas and never_worked_out and all(formula["value"] == b"0" for formula in formulas):
        return formulas[0]["cell"].decode()
    for formula in formulas:
        gives_text = b't="str"' in formula["attributes"]  # which may well be empty
        if not formula["value"] and not gives_text:
            return formula["cell"].decode()
    return None


def _ods_facts(source: str, archive: ZipFile) -> dict[str, SheetFacts]:
    by_sheet = {}
    merges: list[Merge] = []
    bare_formula = None
    row = column = height = width = 0
    row_is_filled = False
    for _, element in ElementTree.iterparse(archive.open("content.xml")):
        tag, given = element.tag.rpartition("}")[2], _attributes(element)
        if tag in ("table-cell", "covered-table-cell"):
            if (spanned := int(given.get("number-rows-spanned", 1))) > 1:
                merges.append(((row, column), (row + spanned - 1, column)))
            has_value = any(name.endswith(("value", "value-type")) for name in given)
            if "formula" in given and not has_value and not len(element):
                bare_formula = bare_formula or f"row {row + 1}, column {column + 1}"
            column += int(given.get("number-columns-repeated", 1))
            if has_value or "formula" in given:
                width, row_is_filled = max(width, column), True
        elif tag == "table-row":
            row += int(given.get("number-rows-repeated", 1))
            height = row if row_is_filled else height
            _check_size(source, height * width, f"row {height:,} and column {width:,}")
            column, row_is_filled = 0, False
            element.clear()
        elif tag == "table":
            by_sheet[given.get("name", "")] = SheetFacts(bare_formula, merges)
            merges, bare_formula = [], None
            row = height = width = 0
    return by_sheet


def _attributes(element: ElementTree.Element) -> dict[str, str]:
    """Without their namespaces."""
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def _check_size(source: str, cells: int, corner: str) -> None:
    if cells > _SHEET_CELLS:
        raise InputError(
            f"{source} has a sheet that reaches to {corner}. The limit is "
            f"{_SHEET_CELLS:,} cells. Delete any stray cells, or save it as CSV."
        )
