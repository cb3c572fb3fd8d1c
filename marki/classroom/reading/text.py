"""Text as rows of cells. Prose may stand round its tables, and each may have its own shape."""

import html
import re
from collections.abc import Iterator

from marki import limits
from marki.classroom.reading.cells import CELL_END, DITTO
from marki.classroom.reading.latex import latex_lines, plain_text
from marki.classroom.reading.lined_up import lined_up_rows
from marki.data.tables.delimited import delimited_rows, split_text, text_lines

_RULE = re.compile(r"(?=[-=+:|\u2500-\u257f\s]++$).*(?:---|===|:-|-:|[\u2500-\u257f]{2})|```")
_LIST = re.compile(r"\[[-+\d .,e]*+\r?\n[-+\d\s.,e]*+\]")  # a vector over several lines, as in JSON
_BAR = re.compile(r"(?<!\\)[|│┃║]")
# A line with digits, and no run of words, shows the separator.
_OF_NUMBERS = re.compile(rf"(?!.*(?:{CELL_END}|(?:[^\W\d]{{2,}}:? ){{3}}|^\W*[^\W\d]+ \w+:)).*\b\d")
_WORKING = re.compile(r"(?:\([^()]*\)|[^,;|\t\"()=])*+=")
# Left as it is, a ditto would open a quote.
_LONE_QUOTE = re.compile(r'(?<![^\s,;|])"(?![^\s,;|])')


def text_rows(name: str, text: str) -> Iterator[list[str]]:
    """Each line's cells. Raises `InputError` past a limit, or for a quote that is never closed."""
    lines = text_lines(
        name, _LIST.sub(lambda found: " ".join(found[0].split()), html.unescape(text))
    )
    limits.refuse_over(limits.WORKED_LINES, len(lines), f"lines in {name}")
    if name.casefold().endswith(".tex") or r"\begin{tabular}" in text:
        lines = list(latex_lines(lines))
    lines = ["" if _RULE.match(line) else _LONE_QUOTE.sub(DITTO, line) for line in lines]
    sample = [_BAR.sub("|", line[:500]) for line in lines if _OF_NUMBERS.match(line[:500])]
    separator = split_text(
        name, [_WORKING.sub("", line) for line in sample[:60]] or lines[:1]
    ).separator
    lines = [_cut_at_bars(line) if separator == "|" or _BAR.match(line) else line for line in lines]
    uncut = ["" if CELL_END in line else line for line in lines]
    rows = dict(
        lined_up_rows(uncut) if separator == " " else delimited_rows(name, uncut, separator)
    )
    for number, line in enumerate(lines, 1):
        yield line.split(CELL_END)[:-1] or _with_whole_vectors(rows.get(number, []), separator)


def _cut_at_bars(line: str) -> str:
    cells = _BAR.split(re.sub(rf"^{_BAR.pattern}|{_BAR.pattern}$", "", line.strip()))
    return "".join(plain_text(cell) + CELL_END for cell in cells)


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
