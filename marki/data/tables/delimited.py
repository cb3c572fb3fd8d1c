"""Text files to rows of cells: delimited, Markdown, or aligned with spaces."""

import csv
import heapq
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from marki import limits
from marki.data.tables.aligned import aligned_rows
from marki.data.tables.headings import names_an_id
from marki.data.tables.layout import COMMENT, SAMPLE_ROWS, FileRow, commonest
from marki.data.tables.values import is_datum, is_datum_or_amount
from marki.errors import InputError

_FIRST_LINES = 8
_RULE = re.compile(r"(?=[-=+:|─┼\s]++$).*(?:--|==|:-|-:|\|-\||─)")
_DECORATION = re.compile(f"{_RULE.pattern}|```")
_ENCLOSED = re.compile(r'"[^"]*"?|[(\[][^()\[\]]*[)\]]')
_PADDED = re.compile(r"([;,])\t+")  # such tabs only line the cells up
_MARKUP = re.compile(r'(\*\*|__|[*`$"])(.+)\1')


class SplitText(NamedTuple):
    """A text file, ready to be read by rows of cells."""

    separator: str
    rows: Iterator[FileRow]  # with the comments among them


def text_lines(source: str, text: str) -> list[str]:
    """The lines of `text`, however they end. Raises `InputError` for too many or too long."""
    if "\r" in text:  # much quicker to rule out than "\r\n"
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Loose bounds that cap the memory until records and columns can be counted.
    limits.refuse_over(3 * limits.RECORDS, text.count("\n"), f"lines in {source}")
    lines = text.split("\n")
    longest = max(map(len, lines))
    limits.refuse_over(100 * limits.INPUTS, longest, f"characters on one line of {source}")
    return lines


def split_text(source: str, lines: list[str]) -> SplitText:
    """Find the separator that the lines use, and split them by it."""
    decorations = set(filter(_DECORATION.match, lines))
    markdown = any("|" in line and _RULE.match(line) for line in decorations)
    # Prose is split apart from the rest, so that a quote in it cannot swallow the rows below.
    comments = {n: line for n, line in enumerate(lines, 1) if "#" in line and _is_prose(line)}
    blanked = {*decorations, *comments.values()}
    lines = ["" if line in blanked else line for line in lines] if blanked else lines.copy()
    if hint := re.fullmatch(r'"?sep=([^"])"?[,;\t]*', lines[0], re.IGNORECASE):
        separator, lines[0] = hint[1], ""
    else:
        separator = "|" if markdown else _separator(source, lines)
    _name_the_row_names(lines, separator)
    comment_rows = ((n, _split_comment(line, separator)) for n, line in comments.items())
    return SplitText(separator, heapq.merge(_split(source, lines, separator), comment_rows))


def _name_the_row_names(lines: list[str], separator: str) -> None:
    """R writes no heading above its row names, so its header is one cell short. This adds one."""
    if not lines[0] or separator == "|":
        return
    header, *records = (
        _ENCLOSED.sub("x", line).split(separator) for line in filter(None, lines[:_FIRST_LINES])
    )
    if not records or not len(records[0]) == len(header) + 1 > 2:
        return
    is_quoted = re.match(r'".*"$', lines[0]) and lines[1].startswith('"')
    # Without quotes, only R's own row names tell this from a header that lacks its last name.
    is_counted = all(cells[0] == str(number) for number, cells in enumerate(records, 1))
    names_the_rest = not names_an_id(header[0]) and not any(map(is_datum, header))
    if is_quoted or (is_counted and len(records) > 2 and names_the_rest):
        lines[0] = f'""{separator}{lines[0]}'


def _is_prose(line: str) -> bool:
    """Whether a line is a comment beyond doubt, and no record that happens to begin with #."""
    if not COMMENT.match(line):
        return False
    words = re.split(r"[\s,;|]+", line.strip())
    return words[0] == "#" or line.count('"') % 2 == 1 or not any(map(is_datum, words))


def _split_comment(line: str, separator: str) -> list[str]:
    text = line.lstrip().lstrip("# ")
    first, *rest = (text.split() or [""]) if separator == " " else text.split(separator)
    return [f"# {first or '…'}", *rest]


def _separator(source: str, lines: list[str]) -> str:
    """The one that cuts the first lines into the most numbers, and then the most evenly."""
    head = [_PADDED.sub(r"\1", line) for line in islice(filter(str.strip, lines), SAMPLE_ROWS)]
    tabbed = [line.split("\t") for line in head if "\t" in line]
    if len(set(map(len, tabbed))) > 1 and len({len(row) - row.count("") for row in tabbed}) == 1:
        return " "  # runs of tabs line the columns up
    sample = [_ENCLOSED.sub(_mask, line[:500]) for line in head]
    if re.fullmatch(r"[^\W\d][^,;\t\n]*(\n[-−]?\d+(,\d+)?)+", "\n".join(sample)):
        return " "  # one name over one column of decimal commas

    for separator in "\t;,":  # a header and its rows that agree on one need no guessing
        is_even = len({line.count(separator) for line in sample}) == 1 and separator in sample[0]
        if is_even and len(sample) > 2 and not any(map(str.isdigit, sample[0])):
            return separator

    spaces_and_tabs = any(_is_several_numbers(cell) for row in tabbed for cell in row)

    def fit(separator: str) -> tuple[float, int]:
        tried = sample
        if separator == " " and not spaces_and_tabs:
            tried = [line for line in sample if "\t" not in line]
        rows = [cells for _, cells in _split(source, tried, separator) if len(cells) > 1]
        filled = ([cell for cell in cells if cell.strip()] for cells in rows)
        share = sum(sum(map(is_datum_or_amount, cells)) / len(cells) for cells in filled if cells)
        width = commonest(map(len, rows))
        return share, sum(len(cells) == width for cells in rows)

    return max("\t;,| ", key=fit)


def _is_several_numbers(cell: str) -> bool:
    words = cell.split()
    return len(words) > 1 and all(map(is_datum, words)) and not is_datum(cell)


def _mask(enclosed: re.Match[str]) -> str:
    """A stand-in for a vector or a quoted cell, whose commas separate nothing."""
    return "0" if is_datum_or_amount(enclosed[0].strip('"')) else "text"


def _split(source: str, lines: list[str], separator: str) -> Iterator[FileRow]:
    if separator == " ":
        return aligned_rows(lines)
    if separator == "|":
        return _piped_rows(lines)
    if any('"' in line for line in lines):
        return delimited_rows(source, lines, separator)
    return enumerate((line.split(separator) for line in lines), 1)  # twice as quick


def delimited_rows(source: str, lines: list[str], separator: str) -> Iterator[FileRow]:
    """The rows of CSV with this separator. Raises `InputError` for a quote that is left open."""
    # A quote that is never closed swallows the extra line at the end.
    ended = (f"{line}\n" for line in chain(lines, [""]))
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line and (
                reader.line_num > len(lines) or _swallows_rows(cells, separator)
            ):
                raise csv.Error
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f'{source}, line {line}: a cell runs on too far. Close its quote ("), or shorten it.'
        ) from error


def _swallows_rows(cells: list[str], separator: str) -> bool:
    """A cell may hold a line break. One that holds a whole row lies between two stray quotes."""
    for cell in cells:
        pieces = cell.replace("\n", separator).split(separator)
        if "\n" in cell and cell.count(separator) >= len(cells) - 1 and any(map(is_datum, pieces)):
            return True
    return False


def _piped_rows(lines: list[str]) -> Iterator[FileRow]:
    """The rows of a table with bars between its cells, as in Markdown, without the other text."""
    barred = [line for line in lines if "|" in line]
    edged = 2 * sum(line.lstrip().startswith("|") for line in barred) > len(barred)
    previous = None
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.startswith("|") or ("|" in line and (not edged or previous == number - 1)):
            previous = number
            cells = re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", line) if edged else line)
            yield number, [_plain(cell.strip()) for cell in cells]
        elif previous == number - 1:  # it touches the table, so it may be a broken row
            yield number, [line]


def _plain(cell: str) -> str:
    """Without quotes, or Markdown's emphasis and escapes."""
    match = _MARKUP.fullmatch(cell)
    return (match[2] if match else cell).replace("\\|", "|")
