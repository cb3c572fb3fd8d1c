"""Where a table begins among a file's first rows, and what its header is.

Each column has a kind of cell. A record has the columns' kinds, and a header has others.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice, zip_longest
from typing import NamedTuple

from marki import limits
from marki.data.labels import says_unknown
from marki.data.rows import Rows
from marki.data.tables.headings import names_a_target
from marki.data.tables.values import is_datum, is_datum_or_amount, is_truth, split_amount
from marki.errors import Choice, InputError

FileRow = tuple[int, list[str]]  # the line, from 1, and the cells

SAMPLE_ROWS = 60
# Neither a first column named "#" nor a spreadsheet's #N/A or #DIV/0! starts a comment.
COMMENT = re.compile(r"\s*#(?![,;\t]|N/A|[A-Z/0]+[!?])")
_QUALTRICS_KEY = '{"ImportId":'  # it begins the last of three rows of headings in a survey's export
_WORD, _GAP = "word", "gap"


class TableLayout(NamedTuple):
    """What the first rows of a file tell of its table."""

    names: list[str]
    numeric: list[bool]  # for each column, whether it holds numbers or truth values
    heading_lines: list[int]  # the header, and any row of units under it
    headings: list[list[str]]  # the cells of those lines, as they recur where files were joined
    first_line: int  # records begin here
    first_cells: set[str]  # how the first rows begin
    are_new: bool  # the records are for a trained machine, so a row that could be one is one


def commonest(sizes: Iterable[int]) -> int:
    """The size that occurs most often, the larger of two that tie, or 0 if there is none."""
    counts = Counter(sizes)
    return max(counts, key=lambda size: (counts[size], size), default=0)


def first_rows(source: str, rows: Iterator[FileRow]) -> list[FileRow]:
    """Take enough of a file's rows to find its layout. Comments are extra."""
    sample: list[FileRow] = []
    wanted = SAMPLE_ROWS
    while more := list(islice(rows, wanted)):
        sample += more
        wanted = sum(is_comment(cells) for _, cells in more)
    widest = max((len(cells) for _, cells in sample), default=0)
    limits.refuse_over(limits.COLUMNS, widest, f"columns in {source}")
    return sample


def find_layout(
    source: str, sample: list[FileRow], header: bool | None, trained: Rows | None, separator: str
) -> TableLayout:
    """The layout of a table whose first rows that are not blank are `sample`.

    `header` is None unless the user has said, and `trained` is None unless these are new records.
    Raises `InputError` where there are no records, or where the first row could be either a header
    or a record.
    """
    stripped = {line: [cell.strip() for cell in cells] for line, cells in sample}
    rows = {line: cells for line, cells in stripped.items() if not is_comment(cells)}
    if not rows:
        raise no_rows(source)
    kinds = _column_kinds(list(rows.values()))
    top = _top_line(rows, kinds)
    if _hold_a_table([cells for line, cells in rows.items() if line < top]):
        raise second_table(source, top)
    first, below = rows[top], {line: cells for line, cells in rows.items() if line > top}

    named = _is_header(first, list(below.values()), kinds) if header is None else header
    known = set(trained.column_names if trained else ())
    if named is None and not (known and known <= set(first)):
        doubt = f"{source}, line {top}: this could be a header or a record."
        if trained is not None:
            raise InputError(
                f"{doubt} If it is a header, delete it. If not, put a row of names above it."
            )
        readings = {"a header": True, "a record": False}
        choices = [Choice(label, {"records.header": value}) for label, value in readings.items()]
        raise InputError(f"{doubt} Which is it?", choices)
    names, heading_lines = [""] * len(kinds), []
    if named is not False:
        names = first[: max(extent(first), len(kinds))]
        heading_lines = [top, *_more_headings(names, below, kinds)]
    elif header is None and separator != " ":  # as NumPy writes one
        above = stripped.get(top - 1, [""])
        is_full = filled_cells(above) == len(kinds) > 1
        if has_hash(above) and is_full and not any(map(is_datum, above)):
            names, heading_lines = [above[0].lstrip("# "), *above[1 : len(kinds)]], [top - 1]
    return TableLayout(
        names=list(map(_name, names)),
        numeric=[kind != _WORD for kind in [*kinds, *[_WORD] * len(names)][: len(names)]],
        heading_lines=heading_lines,
        headings=[
            cells
            for line, cells in sample
            if line in heading_lines and not all(is_datum(cell) for cell in cells if cell)
        ],
        first_line=heading_lines[-1] + 1 if heading_lines else top,
        first_cells={cells[0] for cells in rows.values()},
        are_new=trained is not None,
    )


def no_rows(source: str) -> InputError:
    """The error for a file with no records."""
    return InputError(f"{source} has no rows of data. Give one record on each line.")


def second_table(source: str, line: int) -> InputError:
    """The error for a file with one table below another."""
    return InputError(
        f"{source}, line {line}: a second table seems to begin here. Delete it or move it "
        "elsewhere. If its rows belong to the first, delete only its heading."
    )


def has_hash(cells: list[str]) -> bool:
    """Whether a row begins with a # that could start a comment."""
    return cells[0].strip() != "#" and bool(COMMENT.match(cells[0]))


def is_comment(cells: list[str]) -> bool:
    """Whether a row surely is one: a space follows its #, or there is no number beside that."""
    return has_hash(cells) and (cells[0].lstrip()[1] == " " or not any(map(is_datum, cells[1:])))


def filled_cells(cells: list[str]) -> int:
    """How many of a row's cells are not empty."""
    return sum(1 for cell in cells if cell.strip())


def extent(cells: list[str]) -> int:
    """The length without the empty cells at the end."""
    return next((size for size in range(len(cells), 0, -1) if cells[size - 1].strip()), 0)


@lru_cache(1000)  # a wide table has half a million cells here, and few that differ
def _kind(cell: str) -> str:
    """`No` above numbers is a name, and so is `25%`, since each is of another kind."""
    if is_datum(cell):
        return "truth" if is_truth(cell) else "number"
    if says_unknown(cell) or cell == ".":
        return _GAP
    sign, _ = split_amount(cell) or (_WORD, "")
    return sign


def _column_kinds(rows: list[list[str]]) -> list[str]:
    """The commonest kind in each column, from the first number down. Of two, the lower one wins."""
    records = [cells for cells in rows if any(map(is_datum_or_amount, cells))] or rows
    length = commonest(map(len, records))
    width = max(extent(cells) for cells in records if len(cells) == length)
    below = [cells[:width] for cells in rows[rows.index(records[0]) :] if len(cells) == length]
    kinds = []
    for cells in zip(*reversed(below), strict=True):
        counts = Counter(map(_kind, cells))
        del counts[_GAP]
        kinds.append(max(counts, key=lambda kind: (counts[kind], kind != _WORD), default=_WORD))
    return kinds


def _fit(cells: list[str], kinds: list[str]) -> tuple[int, int]:
    """How many cells are of their column's kind, and how many not. Gaps and words tell nothing."""
    pairs = [(_kind(cell), kind) for cell, kind in zip(cells, kinds, strict=False) if kind != _WORD]
    fitting = sum(found == kind for found, kind in pairs)
    return fitting, sum(found != _GAP for found, _ in pairs) - fitting


def _top_line(rows: dict[int, list[str]], kinds: list[str]) -> int:
    """Past the titles: the fullest row above the first that is plainly a record, or else that one.

    Of two as full, the second may be a mistyped record, so it wins only when set apart.
    """
    top, most = min(rows), 0
    for line, cells in rows.items():
        fitting, misfits = _fit(cells, kinds)
        if fitting > misfits:
            return top if most else line
        above = rows.get(line - 1)
        is_apart = not above or (len(kinds) == 1 and " " in above[0])
        if (any(cells[1:]) or len(kinds) == 1) and filled_cells(cells) + is_apart > most:
            top, most = line, filled_cells(cells)
    return top


def _hold_a_table(titles: list[list[str]]) -> bool:
    """Whether these rows have a header of their own, with two records under it."""
    shapes = [(extent(cells), any(map(is_datum, cells))) for cells in titles]
    return any(
        width > 1 and shapes[row : row + 3] == [(width, False), (width, True), (width, True)]
        for row, (width, _) in enumerate(shapes)
    )


def _is_header(first: list[str], below: list[list[str]], kinds: list[str]) -> bool | None:
    """Whether the first row names the columns. None if it could as well be a record."""
    fitting, misfits = _fit(first, kinds)
    if misfits > max(fitting, 1):
        return True
    has_numbers = set(kinds) != {_WORD}
    others = [row for row in below if row != first or not has_numbers]  # joined files repeat it
    columns = zip(first, zip_longest(first, *others, fillvalue=""), strict=False)
    words = [(cell, cell in column[1:]) for cell, column in columns if _kind(cell) == _WORD]
    recurring = sum(again for _, again in words)  # as classes do
    if not has_numbers:
        return None if 0 < 2 * recurring < len(words) else not recurring
    if recurring:
        return None if misfits > fitting else False
    if misfits > fitting or any(names_a_target(word) for word, _ in words):
        return True
    return None if misfits else _numbers_are_header(first[: extent(first)], others)


def _numbers_are_header(first: list[str], below: list[list[str]]) -> bool | None:
    """Whether a row that has the columns' kinds is a header such as `0,1,2` or `2019,2020,pet`."""
    numbers = [int(cell) for cell in first if re.fullmatch("[0-9]{1,9}", cell)]
    if len(numbers) < 2 or numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        return False
    if _kind(first[-1]) == _WORD:  # a name, or a class that no other row has
        return None if len(below) > 2 and len(numbers) >= len(first) - 2 else False
    if numbers[0] != 0 or len(numbers) < max(filled_cells(first), 3):
        return False
    return True if len(numbers) > 4 else None  # pandas' own names


def _more_headings(names: list[str], below: dict[int, list[str]], kinds: list[str]) -> list[int]:
    """The lines under the header that belong to it: a row of units, or a survey's two rows."""
    lines = list(below)[:2]
    if len(lines) == 2 and below[lines[1]][0].startswith(_QUALTRICS_KEY):
        return lines
    if not lines or set(kinds) == {_WORD}:
        return []
    # `cm,cm,` has no number and no label, so it cannot be a record.
    cells, last = below[lines[0]], len(names) - 1
    is_valued = any(is_datum(cell) or re.search(r"\d", cell) for cell in cells)
    return lines[:1] if not is_valued and cells[last : last + 1] in ([""], names[last:]) else []


def _name(cell: str) -> str:
    name = " ".join(cell.split())
    return name[1:-1] if len(name) > 2 and name[0] == name[-1] == "'" else name
