"""Which kind of table a file holds, and the reader for it."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from marki import limits
from marki.data.rows import Rows
from marki.data.tables import arff, libsvm
from marki.data.tables.amounts import take_off_signs
from marki.data.tables.column_names import shortened
from marki.data.tables.delimited import split_text, text_lines
from marki.data.tables.grid import drop_sums, fill_table
from marki.data.tables.layout import FileRow, filled_cells, find_layout, first_rows
from marki.data.tables.record_filter import records_among
from marki.data.tables.table import Table
from marki.data.tables.values import WORKBOOK
from marki.decoding import decode, read_bytes
from marki.errors import Choice, InputError, InputWarning, quote

# Not .xls: programs often give that name to a text file.
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".ods")
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(
    path: Path,
    *,
    header: bool | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    trained: Rows | None = None,
) -> Table:
    """Delimited or aligned text, Markdown, a workbook, ARFF or LIBSVM, as a `Table`.

    `header` says whether the first row names the columns, `encoding` gives a text file's code page,
    and `sheet` a workbook's sheet; None works them out. `trained` gives a machine's training rows,
    when the table holds new records for it. Raises `InputError`, naming the line, where the file
    is not a table.
    """
    source, data = str(path), read_bytes(path, limits.FILE_BYTES)

    def table_among(separator: str, rows: Iterator[FileRow]) -> Table:
        """Without the titles, comments, notes and sums that people put round their records."""
        sample = first_rows(source, (row for row in rows if filled_cells(row[1])))
        layout = find_layout(source, sample, header, trained, separator)
        skipped: list[int] = []
        records = records_among(source, chain(sample, rows), layout, skipped)
        table = fill_table(source, layout.names, records, separator)
        table.skipped_lines = sorted(skipped)
        take_off_signs(table, trained)
        if trained is None:
            drop_sums(table)
        return table

    if is_workbook(path, data):
        from marki.data.tables.workbook import read_sheet  # only workbooks pay for the import

        rows, others = read_sheet(source, data, sheet)
        table = table_among(WORKBOOK, rows)
        if others:
            message = f"Left out of {source}: the numbers on {shortened([*map(quote, others)])}."
            other = Choice(f"read {quote(others[0])}", {"sheet": others[0]})
            table.notices.append(InputWarning(message, [other]))
        return table

    if sheet is not None:
        raise InputError(f"{source} is no workbook, so it has no sheet {quote(sheet)}.")
    text, guess = decode(source, data, encoding)
    lines = text_lines(source, text)
    del data, text  # each is as large as the file
    if arff.recognises(lines):
        table = arff.read(source, lines)
    elif libsvm.recognises(lines):
        table = libsvm.read(source, lines, trained.column_names if trained else ())
    else:
        table = table_among(*split_text(source, lines))
    if guess:
        message = f"{source} is not Unicode, so its code page was guessed: {guess}."
        usual = "cp1250" if guess == "cp1252" else "cp1252"
        other = Choice("try another if its words look wrong", {"encoding": usual})
        table.notices.append(InputWarning(message, [other]))
    return table


def is_workbook(path: Path, data: bytes) -> bool:
    """Whether the file at `path`, which holds `data`, is a spreadsheet's own and not text."""
    return path.suffix.casefold() in _WORKBOOK_SUFFIXES or data.startswith(_WORKBOOK_SIGNATURES)
