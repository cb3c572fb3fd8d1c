"""A student's own sheet as a workbook."""

from collections.abc import Iterable, Sequence
from io import BytesIO
from typing import Any

from marki.classroom.setting.own_sheet import Sheet

_INK, _RULE, _TO_FILL = "#1F3A4D", "#B8C4CC", "#FFFBEB"
_LINE_CHARACTERS = 110  # that surely fit across the workbook's table


def workbook(sheet: Sheet) -> bytes:
    """The sheet as an .xlsx file that prints on one page."""
    from xlsxwriter import Workbook

    file = BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        grid = _Worksheet(book, width=len(sheet.headings))
        grid.prose(sheet.title, height=34, font_size=18, bold=True, font_color=_INK)
        for label, value in sheet.owner:
            grid.labelled(label, value, bold=True)
        grid.skip()
        for line in sheet.rules:
            grid.prose(line)
        grid.skip()
        grid.table([sheet.records.header], sheet.records.rows)
        grid.skip()
        grid.prose(sheet.task, bold=True)
        grid.prose(sheet.hint, italic=True, font_color="#55636E")
        grid.select_below()
        grid.table(sheet.columns, [[""] * len(sheet.headings)] * sheet.rows, bg_color=_TO_FILL)
        grid.skip()
        for text in sheet.questions:
            grid.labelled(text, "", span=4, bg_color=_TO_FILL, border=1, border_color=_RULE)
    return file.getvalue()


class _Worksheet:
    """Writes a worksheet from the top down.

    Every cell is text, or else a spreadsheet would turn 1/2 into a date and drop an id's zeros.
    """

    def __init__(self, book: Any, width: int) -> None:
        self._book, self._width, self._row = book, width, 0
        self._sheet = sheet = book.add_worksheet("Exercise")
        sheet.set_column(0, width - 1, 8.5)
        sheet.hide_gridlines(2)
        sheet.ignore_errors({"number_stored_as_text": "A1:Z200"})
        sheet.set_paper(9)  # A4
        sheet.fit_to_pages(1, 1)

    def skip(self) -> None:
        """Leave a row empty."""
        self._row += 1

    def select_below(self) -> None:
        """Have the workbook open with its cursor under the headings that come next."""
        self._sheet.set_selection(self._row + 1, 0, self._row + 1, 0)

    def prose(self, text: str, height: int = 17, **look: Any) -> None:
        """A line across the whole width."""
        self._merged(0, self._width, text, text_wrap=True, **look)
        self._end_row(height * (1 + len(text) // _LINE_CHARACTERS))

    def labelled(self, label: str, value: str, span: int | None = None, **look: Any) -> None:
        """A label, and beside it a value over `span` columns, or else over all the rest."""
        self._merged(0, 2, label, font_color=_INK)
        self._merged(2, span or self._width - 2, value, **look)
        self._end_row(20)

    def table(
        self, groups: Sequence[Sequence[str]], rows: Iterable[Sequence[str]], **look: Any
    ) -> None:
        """A ruled table, with a darker rule before each group of headings."""
        ruled = {"align": "center", "border": 1, "border_color": _RULE}
        heading = self._format(**ruled, bold=True, font_color="white", bg_color=_INK)
        inner, first = self._format(**ruled, **look), self._format(**ruled, **look)
        first.set_left_color(_INK)
        formats = [inner if place else first for group in groups for place in range(len(group))]
        for column, text in enumerate(text for group in groups for text in group):
            self._sheet.write_string(self._row, column, text, heading)
        self._end_row(22)
        for cells in rows:
            for column, (text, form) in enumerate(zip(cells, formats, strict=True)):
                self._write(column, text, form)
            self._end_row(19)

    def _merged(self, column: int, span: int, text: str, **look: Any) -> None:
        form = self._format(align="left", **look)
        self._sheet.merge_range(self._row, column, self._row, column + span - 1, "", form)
        self._write(column, text, form)

    def _write(self, column: int, text: str, form: Any) -> None:
        write = self._sheet.write_string if text else self._sheet.write_blank
        write(self._row, column, text, form)

    def _format(self, **look: Any) -> Any:
        return self._book.add_format({"num_format": "@", "valign": "vcenter", **look})

    def _end_row(self, height: int) -> None:
        self._sheet.set_row(self._row, height)
        self._row += 1
