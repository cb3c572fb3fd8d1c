"""Rows of cells as a workbook, and a student's own sheet as such rows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import cache
from io import BytesIO
from typing import NamedTuple

from marki.classroom.setting.own_sheet import Sheet

_INK, _RULE, _TO_FILL = "#1F3A4D", "#B8C4CC", "#FFFBEB"
_LINE_CHARACTERS = 110  # that surely fit across the workbook's table
_LINE_POINTS = 20
# Each is a format of XlsxWriter's.
_RULED = {"align": "center", "border": 1, "border_color": _RULE}
_ANSWER = _RULED | {"bg_color": _TO_FILL}
HEADING = _RULED | {"bold": True, "font_color": "white", "bg_color": _INK}


class Cell(NamedTuple):
    """A value, its format, and how many columns it takes."""

    value: str | float | None
    look: Mapping[str, object] = {}
    span: int = 1


def xlsx(name: str, widths: Sequence[float], rows: Iterable[Sequence[Cell]]) -> bytes:
    """A workbook of one sheet, which prints on an A4 page. The same rows give the same bytes.

    A cell without a number is text, or else a spreadsheet would turn 1/2 into a date, drop an id's
    zeros, and take a name for a formula.
    """
    from xlsxwriter import Workbook

    file = BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(1980, 1, 1)})
        grid = book.add_worksheet(name)
        grid.add_write_handler(str, type(grid).write_string)
        grid.hide_gridlines(2)
        grid.ignore_errors({"number_stored_as_text": "A1:Z9999"})
        grid.set_paper(9)
        grid.fit_to_pages(1, 1)
        for column, width in enumerate(widths):
            grid.set_column(column, column, width)
        format_of = cache(lambda **look: book.add_format({"valign": "vcenter", **look}))
        for row, cells in enumerate(rows):
            column, lines = 0, 1
            for value, look, span in cells:
                form = format_of(num_format="General" if isinstance(value, float) else "@", **look)
                if span > 1:
                    grid.merge_range(row, column, row, column + span - 1, value, form)
                    lines += len(str(value)) // _LINE_CHARACTERS
                else:
                    grid.write(row, column, value, form)
                column += span
            grid.set_row(row, lines * _LINE_POINTS)
    return file.getvalue()


def workbook(sheet: Sheet) -> bytes:
    """A student's sheet as an .xlsx file."""
    return xlsx("Exercise", [8.5] * len(sheet.headings), _rows(sheet))


def _rows(sheet: Sheet) -> Iterator[list[Cell]]:
    width, label = len(sheet.headings), {"font_color": _INK}

    def prose(text: str, **look: object) -> list[Cell]:
        return [Cell(text, {"text_wrap": True, **look}, width)]

    yield prose(sheet.title, font_size=16, bold=True, **label)
    for name, value in sheet.owner:
        yield [Cell(name, label, 2), Cell(value, {"bold": True}, width - 2)]
    yield from ([], *map(prose, sheet.rules), [])
    yield [Cell(text, HEADING) for text in sheet.records.header]
    for record in sheet.records.rows:
        yield [Cell(text, _RULED) for text in record]
    yield from ([], prose(sheet.task, bold=True), prose(sheet.hint, italic=True))
    yield [Cell(text, HEADING) for text in sheet.headings]
    # A darker rule stands before each group of columns.
    blanks = [
        Cell(None, _ANSWER | {"left_color": _INK if text == group[0] else _RULE})
        for group in sheet.columns
        for text in group
    ]
    yield from (*[blanks] * sheet.rows, [])
    for text in sheet.questions:
        yield [Cell(text, label, 2), Cell(None, _ANSWER, 4)]
