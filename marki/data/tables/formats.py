"""Which kind of table a file holds, and the reader for it."""

from dataclasses import replace
from itertools import chain
from pathlib import Path

from marki import limits
from marki.data.rows import Rows
from marki.data.tables import arff, libsvm
from marki.data.tables.amounts import with_amounts
from marki.data.tables.bulk import read_in_bulk
from marki.data.tables.delimited import SplitText, split_text, text_lines
from marki.data.tables.grid import Table, build_table, sample_rows, without_sums
from marki.data.tables.layout import find_layout
from marki.data.tables.values import WORKBOOK
from marki.decoding import decode, read_bytes
from marki.errors import InputError, quote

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
    if is_workbook(path, data):
        from marki.data.tables.workbook import read_sheet  # only workbooks pay for the import

        found = read_sheet(source, data, sheet)
        sample, rest = sample_rows(source, found.rows)
        layout = find_layout(source, sample, header, trained, comment_may_be_header=True)
        rows = chain(sample, rest)
        table = build_table(source, layout, rows, WORKBOOK, keep_rows=trained is not None)
        return _as_records(replace(table, other_sheets=found.others), trained)

    if sheet is not None:
        raise InputError(f"{source} is no workbook, so it has no sheet {quote(sheet)}.")
    text, guess = decode(source, data, encoding)
    lines = text_lines(source, text)
    del data, text  # each is as large as the file
    if arff.recognises(lines):
        table = arff.read(source, lines)
    elif libsvm.recognises(lines):
        table = libsvm.read(source, lines, () if trained is None else trained.column_names)
    else:
        table = _read_text(source, split_text(source, lines), header, trained)
    return replace(table, guessed_encoding=guess)


def _read_text(source: str, split: SplitText, header: bool | None, trained: Rows | None) -> Table:
    sample, rest = sample_rows(source, split.rows)
    layout = find_layout(
        source, sample, header, trained, comment_may_be_header=split.separator != " "
    )
    keep_rows = trained is not None
    table = read_in_bulk(source, split, sample, layout, keep_rows=keep_rows)
    if table is None:
        rows = chain(sample, rest)
        table = build_table(source, layout, rows, split.separator, keep_rows=keep_rows)
    return _as_records(table, trained)


def _as_records(table: Table, trained: Rows | None) -> Table:
    """With a spreadsheet's amounts as numbers and, in a table to train on, no row of sums."""
    table = with_amounts(table, trained)
    return without_sums(table) if trained is None else table


def is_workbook(path: Path, data: bytes) -> bool:
    """Whether the file at `path`, which holds `data`, is a spreadsheet's own and not text."""
    return path.suffix.casefold() in _WORKBOOK_SUFFIXES or data.startswith(_WORKBOOK_SIGNATURES)
