"""Plain text as rows of cells: Markdown's tables, delimited text, or columns lined up."""

import csv
import html
import re
from collections.abc import Iterator
from itertools import groupby, islice

from marki.classroom.reading import markup
from marki.classroom.reading.cells import DITTO, read_numbers, says_no_change
from marki.classroom.reading.headings import read_heading
from marki.data.tables.aligned import aligned_rows
from marki.errors import InputError

_SAMPLE_LINES, _SAMPLE_WIDTH = 30, 400
_RULE = re.compile(r"(?=[-=+:|─┼\s]++$).*(?:---|===|:-|-:|─)|```")
# Left as they are, a ditto would open a quote, and `no change` or `w after` be two cells.
_LONE_QUOTE = re.compile(r'(?<![^\s,;|])"(?![^\s,;|])')
_NO_CHANGE = re.compile(r"\bno (?:change|update)\b(?! [^\W\d])", re.IGNORECASE)
_TWO_WORDS = re.compile(r"\b(w\d*|weights) (after|before|new|old)\b", re.IGNORECASE)


def text_rows(name: str, lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and cells. Raises `InputError` for a quote that is never closed.

    Markdown's tables are cut at their bars, and all other lines at the file's own separator.
    """
    lines = [html.unescape(line) for line in lines]
    lines = ["" if _RULE.match(line) else _LONE_QUOTE.sub(DITTO, line) for line in lines]
    filled = [line for line in lines if line.strip()]
    barred = sum("|" in line for line in filled)
    if barred and (2 * barred >= len(filled) or any(line.startswith("|") for line in filled)):
        edged = 2 * sum(line.lstrip().startswith("|") for line in filled) > barred
        for number, line in enumerate(map(str.strip, lines), 1):
            cells = re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", line) if edged else line)
            yield number, [markup.plain_text(cell) for cell in cells]
        return
    with_digits = (line for line in filled if any(map(str.isdigit, line)))
    sample = [line[:_SAMPLE_WIDTH] for line in (*filled[:1], *islice(with_digits, _SAMPLE_LINES))]
    try:
        separator = max("\t;, ", key=lambda each: sum(_fit(line, each) for line in sample))
        yield from _aligned(lines) if separator == " " else _delimited(lines, separator)
    except csv.Error as error:
        raise InputError(f'{name}: a cell runs on too far. Close its quote (").') from error


def _fit(line: str, separator: str) -> int:
    """How many numbers and headings a separator cuts out of a line, less the cells it garbles."""
    _, cells = next(_delimited([line], separator))
    fit = 0
    for cell in filter(None, map(str.strip, cells)):
        is_cut = cell.endswith(",") or (";" in cell and cell[-1] not in ")]")
        is_heading = read_heading(cell) and cell[0] not in "(["
        is_value = read_numbers(cell) or says_no_change(cell)
        fit += 1 if not is_cut and (is_heading or is_value) else -1
    return max(fit, 0)


def _delimited(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    ended = (f"{line}\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=separator != " ")
    number = 1
    for cells in reader:
        yield number, _with_whole_vectors(cells, separator)
        number = reader.line_num + 1


def _with_whole_vectors(cells: list[str], separator: str) -> list[str]:
    """A vector typed without quotes is one cell, whatever its commas say."""
    joined: list[list[str]] = []
    depth = 0
    for cell in cells:
        if depth > 0:
            joined[-1].append(cell)
        else:
            joined.append([cell])
        depth = max(depth + sum(map(cell.count, "([")) - sum(map(cell.count, ")]")), 0)
    return [f"{separator} ".join(parts) for parts in joined]


def _aligned(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Each paragraph has columns of its own."""
    tidy = (_TWO_WORDS.sub(r"\1_\2", _NO_CHANGE.sub("unchanged", line)) for line in lines)
    first = 0
    for filled, group in groupby(tidy, key=lambda line: bool(line.strip())):
        paragraph = [line.expandtabs() for line in group]
        if filled:
            for number, cells in aligned_rows(paragraph):
                words = paragraph[number - 1].split()
                is_header = len(cells) == 1 and all(map(read_heading, words))
                yield first + number, words if is_header and len(words) > 2 else cells
        first += len(paragraph)
