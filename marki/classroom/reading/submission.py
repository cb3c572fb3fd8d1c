"""A file that a student hands in, as numbered lines of cells, whatever its format."""

import csv
import html
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from marki import limits
from marki.classroom.reading import markup
from marki.classroom.reading.cells import DITTO, read_numbers, says_no_change
from marki.classroom.reading.headings import read_heading
from marki.data.tables.aligned import aligned_rows
from marki.data.tables.formats import is_workbook
from marki.decoding import decode
from marki.errors import InputError

_SAMPLE_LINES, _SAMPLE_WIDTH = 30, 400
_RULE = re.compile(r"(?=[-=+:|─┼\s]++$).*(?:---|===|:-|-:|─)|```")
# Left as they are, a ditto would open a quote, and `no change` or `w after` be two cells.
_LONE_QUOTE = re.compile(r'(?<![^\s,;|])"(?![^\s,;|])')
_NO_CHANGE = re.compile(r"\bno (?:change|update)\b(?! [^\W\d])", re.IGNORECASE)
_TWO_WORDS = re.compile(r"\b(w\d*|weights) (after|before|new|old)\b", re.IGNORECASE)
_PICTURES = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"{\\rtf")


class Line(NamedTuple):
    """A row of a table, or a line of prose. Its `number` counts from 1."""

    number: int
    cells: list[str]

    @property
    def text(self) -> str:
        """The cells as one line."""
        return " ".join(filter(None, self.cells))


@dataclass(frozen=True)
class Submission:
    """The lines of the file called `name` that are not empty. A title starts with `#`."""

    name: str
    lines: list[Line]


def read_submission(name: str, data: bytes) -> Submission:
    """The file called `name` that holds `data`: text, HTML, LaTeX, a workbook or a Word document.

    Raises `InputError` if it is none of these, is damaged, or is over a limit.
    """
    limits.refuse_over(limits.WORKED_BYTES, len(data), f"bytes in {name}")
    lines: list[Line] = []
    cell_count = 0
    for number, cells in _rows(name, data):
        cell_count += len(cells)
        limits.refuse_over(limits.WORKED_CELLS, cell_count, f"cells in {name}")
        limits.refuse_over(limits.WORKED_LINES, len(lines), f"lines in {name}")
        limits.refuse_over(
            limits.WORKED_LINE_CHARACTERS, sum(map(len, cells)), f"characters on a line of {name}"
        )
        if any(tidy := [" ".join(cell.split()) for cell in cells]):
            lines.append(Line(number, tidy))
    return Submission(name, lines)


def _rows(name: str, data: bytes) -> Iterable[tuple[int, list[str]]]:
    path = Path(name)
    suffix = path.suffix.casefold()
    if data.startswith(_PICTURES):
        raise InputError(
            f"{name} is a PDF, a picture or rich text, whose tables marki cannot read. "
            "Hand in a workbook, a .docx file, or text such as CSV."
        )
    if suffix == ".docx" or is_workbook(path, data):
        from marki.classroom.reading.office import office_rows  # text pays for none of its imports

        return office_rows(name, data)
    text = decode(name, data).text.replace("\r\n", "\n").replace("\r", "\n") if data else ""
    if suffix in (".html", ".htm") or re.match(r"\s*<(?:!doctype|html|table)", text, re.IGNORECASE):
        return markup.html_rows(name, text)
    lines = text.split("\n")
    limits.refuse_over(limits.WORKED_LINES, len(lines), f"lines in {name}")
    limits.refuse_over(
        limits.WORKED_LINE_CHARACTERS, max(map(len, lines)), f"characters on a line of {name}"
    )
    if suffix == ".tex" or r"\begin{tabular}" in text:
        return markup.latex_rows(lines)
    return _text_rows(name, [html.unescape(line) if "&" in line else line for line in lines])


def _text_rows(name: str, lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Markdown's tables are cut at their bars, and all other lines at the file's own separator."""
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
