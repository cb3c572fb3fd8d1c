"""Columns lined up with spaces, which no CSV library reads."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import islice

from marki.data.tables.layout import SAMPLE_ROWS, FileRow, commonest
from marki.data.tables.values import is_datum

# Brackets, quotes and a no-break space between thousands hold a word together.
_WORD = r"""(?:\([^()]*\)|\[[^\[\]]*\]|"[^"]*"|(?<=\d)[\xa0\u202f](?=\d{3})|\S)++"""
_WORDS = re.compile(_WORD)
_PHRASES = re.compile(rf"{_WORD}(?: {_WORD})*+")


def aligned_rows(lines: list[str]) -> Iterator[FileRow]:
    """A row of cells for each line. A title or a note comes as one cell."""
    filled = islice(filter(str.strip, lines), SAMPLE_ROWS)
    sample = [line for line in filled if any(map(is_datum, _WORDS.findall(line)))] or lines[:1]
    wide = 2 * sum(map(_has_wide_gaps, sample)) > len(sample)
    usual, other = (_PHRASES, _WORDS) if wide else (_WORDS, _PHRASES)
    spans = [[cell.span() for cell in usual.finditer(line)] for line in sample]
    width = commonest(map(len, spans))
    columns = [
        range(min(start for start, _ in column), max(end for _, end in column))
        for column in zip(*(row for row in spans if len(row) == width), strict=True)
    ]
    first = lines.index(sample[[len(row) for row in spans].index(width)]) if sample else 0
    heading = max((index for index in range(first) if lines[index].strip()), default=0)

    for index, line in enumerate(lines):
        # With nothing to hold words together, the much faster str.split finds the same ones.
        is_plain = not (wide or '"' in line or "(" in line or "[" in line) and line.isascii()
        cells = line.split() if is_plain else usual.findall(line)
        if index < heading and len(_PHRASES.findall(line)) == 1 and not is_datum(line.split()[0]):
            cells = [line]  # a title, even if it has one word for each column
        elif len(cells) != width:
            if len(retry := other.findall(line)) == width:
                cells = retry
            elif wide and len(cells) > 1:
                cells = _place(line, columns) or cells
            elif not any(map(is_datum, cells[:2])):
                cells = [line]
        yield index + 1, [cell.strip('"') for cell in cells] if '"' in line else cells


def _has_wide_gaps(line: str) -> bool:
    """Whether single spaces lie only inside cells, as in `big cat`, and never after a number."""
    phrases = [_WORDS.findall(phrase) for phrase in _PHRASES.findall(line)]
    return len(phrases) > 1 and not any(is_datum(word) for words in phrases for word in words[:-1])


def _place(line: str, columns: list[range]) -> list[str] | None:
    """A row with empty cells, if each of the others stands in exactly one column."""
    cells = [""] * len(columns)
    starts, stops = [c.start for c in columns], [c.stop for c in columns]
    for cell in _PHRASES.finditer(line):
        column = bisect_right(stops, cell.start())
        if bisect_left(starts, cell.end()) != column + 1 or cells[column]:
            return None
        cells[column] = cell[0]
    return cells
