"""A spreadsheet's own file (.xlsx, .xlsm, .xls or .ods) to rows of cells."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from itertools import chain
from typing import NamedTuple
from zipfile import is_zipfile

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from marki.data.tables.column_names import places_called
from marki.data.tables.layout import FileRow
from marki.data.tables.values import is_datum
from marki.data.tables.workbook_xml import Merge, SheetFacts, sheet_facts
from marki.errors import InputError, quote, suggest


class SheetRows(NamedTuple):
    """The rows of the sheet that is read, and the names of any others that hold numbers."""

    rows: Iterator[FileRow]
    others: tuple[str, ...] = ()


def read_sheet(source: str, data: bytes, wanted: str | int | None = None) -> SheetRows:
    """The visible sheet that is `wanted`, by name or number.

    By default it is the first with numbers (so no cover page), or else with text.
    A cell that is merged down over several rows holds for each of them. Raises `InputError` for
    a damaged or oversized workbook, and for one whose formulas were never worked out.
    """
    with refusing_damage(source, "workbook", ".xlsx or CSV"):
        book, by_sheet = _opened(source, data)
        if wanted is not None:
            name = _sheet_called(source, list(by_sheet), wanted)
            by_sheet = {name: by_sheet[name]}

        def sheets_with(test: Callable[[str], bool]) -> Iterator[CalamineSheet]:
            for name, facts in by_sheet.items():
                sheet = book.get_sheet_by_name(name, load_merged_cells=facts.merges is None)
                if sheet.height and any(any(map(test, cells)) for _, cells in _rows(sheet, [])):
                    yield sheet

        with_numbers = sheets_with(is_datum)
        if (sheet := next(chain(with_numbers, sheets_with(bool)), None)) is None:
            return SheetRows(iter(()))
        facts = by_sheet[sheet.name]
        _require_values(source, facts)
        merges = sheet.merged_cell_ranges if facts.merges is None else facts.merges
        return SheetRows(_checked_rows(source, sheet, merges), tuple(s.name for s in with_numbers))


def rows_of_all_sheets(source: str, data: bytes) -> Iterator[list[str]]:
    """Every row of every visible sheet, in order. Read them inside `refusing_damage`.

    Raises `InputError` for an oversized workbook, and for formulas that were never worked out.
    """
    book, by_sheet = _opened(source, data)
    for name, facts in by_sheet.items():
        _require_values(source, facts)
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.height:
            yield from (list(map(_text, row)) for row in sheet.iter_rows(preserve_errors=True))


@contextmanager
def refusing_damage(source: str, kind: str, formats: str) -> Iterator[None]:
    """Turn any failure into an `InputError` that names the `kind` of file and its `formats`."""
    try:
        yield
    except (InputError, GeneratorExit, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in calamine's Rust is no Exception
        raise InputError(
            f"{source} is damaged, locked with a password, or no {kind}. "
            f"Open it and save it again, as {formats}."
        ) from error


def _sheet_called(source: str, names: list[str], wanted: str | int) -> str:
    named = places_called(names, wanted)
    places = named or [place for place in range(len(names)) if str(place + 1) == str(wanted)]
    if not places:
        raise InputError(f"{source} has no sheet {quote(wanted)}. {suggest(str(wanted), names)}")
    return names[places[0]]


def _opened(source: str, data: bytes) -> tuple[CalamineWorkbook, dict[str, SheetFacts]]:
    """The workbook, and the facts of each visible sheet by its name."""
    by_sheet = sheet_facts(source, data) if is_zipfile(BytesIO(data)) else {}
    book = CalamineWorkbook.from_filelike(BytesIO(data))
    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    return book, {name: by_sheet.get(name, SheetFacts()) for name in visible}


def _require_values(source: str, facts: SheetFacts) -> None:
    if facts.formula_without_value:
        raise InputError(
            f"{source}: its formulas were saved with no values, as in "
            f"{facts.formula_without_value}. Open it in a spreadsheet, let that work them out, "
            "and save it again."
        )


def _checked_rows(source: str, sheet: CalamineSheet, merges: list[Merge]) -> Iterator[FileRow]:
    with refusing_damage(source, "workbook", ".xlsx or CSV"):
        yield from _rows(sheet, merges)


def _rows(sheet: CalamineSheet, merges: list[Merge]) -> Iterator[FileRow]:
    """Lines and columns are counted from the sheet's cell A1."""
    margin = [""] * (sheet.start or (0, 0))[1]
    starting: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in merges:
        starting.setdefault(top, []).append((left, bottom))
    merged: dict[int, tuple[int, str]] = {}  # by column: the merge's last row, and its text

    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for index, row in enumerate(rows):
        if row.count("") == len(row):
            continue
        cells = [*margin, *map(_text, row)]
        for column, (bottom, text) in merged.items():
            if index <= bottom:
                cells[column] = text
        for column, bottom in starting.get(index, ()):
            if column < len(cells):
                merged[column] = bottom, cells[column]
        yield index + 1, cells


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # Excel's own precision: =0.1+0.2 is 0.3
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell.value if isinstance(cell, CellError) else str(cell)
