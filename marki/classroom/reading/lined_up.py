"""Tables that are lined up with spaces, among prose.

Unlike a data file's, most of their rows may have empty cells. So the fullest rows show where the
columns stand, and each word of any other line goes to the nearest.
"""

import re
from bisect import bisect
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise

from marki.classroom.reading.cells import read_numbers, says_no_change
from marki.classroom.reading.headings import read_heading

# Working that has an `=` is one word, as are brackets, `no change` and `w after`.
_WORD = re.compile(
    r"(?=(?:[^ =]| (?! )){0,200}=)\S+(?: \S+)*|no (?:change|update)|w\d* (?:after|before|new|old)"
    r"|(?:\([^()]*\)|\[[^\[\]]*\]|\S)++",
    re.IGNORECASE,
)
_PHRASE = re.compile(r"\S+(?: \S+)*")


def lined_up_rows(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Each line's number and cells. Prose is one cell, and ends a table."""
    filled = [(number, _tidy(line)) for number, line in enumerate(lines, 1) if line.strip()]
    for is_table, group in groupby(filled, key=lambda pair: _has_cells(pair[1])):
        run = dict(group)
        rows = (list(_WORD.finditer(line)) for line in run.values() if _is_mostly(_is_value, line))
        fullest = max(rows, key=len, default=[])
        for number, line in run.items():
            yield number, _cells(line, fullest) if is_table else [line]


def _tidy(line: str) -> str:
    """Among wider gaps, one space between vectors parts only those of several response units."""
    return line.expandtabs().replace(") (", "),(") if "  " in line else line


def _has_cells(line: str) -> bool:
    return "  " in line.strip() or _is_mostly(_is_value, line) or _is_mostly(read_heading, line)


def _is_mostly(test: Callable[[str], object], line: str) -> bool:
    words = _WORD.findall(line)
    return 2 * sum(map(bool, map(test, words))) > len(words) > 1


def _is_value(word: str) -> bool:
    return bool(read_numbers(word) or says_no_change(word))


def _cells(line: str, columns: list[re.Match[str]]) -> list[str]:
    words, phrases = _WORD.findall(line), _PHRASE.findall(line)
    if len(phrases) > 1 and len(columns) in (0, len(phrases)):
        return phrases
    if len(columns) in (0, len(words)) or "  " not in line:
        return words
    middles = [sum(column.span()) for column in columns]
    borders = [(left + right) / 2 for left, right in pairwise(middles)]
    cells = [""] * len(columns)
    for word in _WORD.finditer(line):
        cells[bisect(borders, sum(word.span()))] += f" {word[0]}"
    return cells
