"""Where a table begins among a file's first rows, and what its header is."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, filterfalse, pairwise, zip_longest

from marki.data.labels import folded, says_unknown
from marki.data.rows import Rows
from marki.data.tables.values import has_amount_sign, is_datum, split_amount
from marki.errors import InputError

FileRow = tuple[int, list[str]]  # the line, from 1, and the cells

SAMPLE_ROWS = 60
# Neither a first column named "#" nor a spreadsheet's #N/A or #DIV/0! starts a comment.
COMMENT = re.compile(r"\s*#(?![,;\t]|N/A|[A-Z/0]+[!?])")
_QUALTRICS_KEY = '{"ImportId":'  # it begins the last of three rows of headings in a survey's export
_TARGET_NAMES = {"label", "target", "class", "kind", "category", "output", "species"}


@dataclass(frozen=True)
class TableLayout:
    """What the first rows of a file tell of its table."""

    names: list[str]
    numeric: list[bool]  # for each column, whether it holds numbers or truth values
    heading_lines: set[int]  # the header, and any row of units under it
    headings: list[list[str]]  # the cells of those lines, as they recur where files were joined
    first_line: int  # records begin here
    first_cells: set[str]  # how the first rows begin

    @property
    def width(self) -> int:
        """The number of columns."""
        return len(self.names)


def commonest(sizes: Iterable[int]) -> int:
    """The size that occurs most often, the larger of two that tie, or 0 if there is none."""
    counts = Counter(sizes)
    return max(counts, key=lambda size: (counts[size], size), default=0)


def find_layout(
    source: str,
    sample: list[FileRow],
    header: bool | None,
    trained: Rows | None,
    *,
    comment_may_be_header: bool,
) -> TableLayout:
    """The layout of a table whose first rows that are not blank are `sample`.

    `header` is None unless the user has said, and `trained` is None unless these are new records.
    Raises `InputError` where there are no records, or where the first row could be either a header
    or a record.
    """
    stripped = {line: [cell.strip() for cell in cells] for line, cells in sample}
    lines = [n for n, cells in stripped.items() if not has_hash(cells) or may_be_record(cells)]
    rows = _without_signs(_without_lone_no([stripped[line] for line in lines]))
    if not rows:
        raise no_rows(source)
    records = [cells for cells in rows if any(map(is_datum, cells))] or rows
    length = commonest(map(len, records))
    records = [cells for cells in records if len(cells) == length]
    numeric = [_is_numeric(column) for column in zip(*records, strict=True)]
    width = max(map(extent, records))

    start = _first_row(rows, lines, numeric, width)
    if start == len(rows):
        raise no_rows(source)
    first, below = rows[start], rows[start + 1 :]
    named = _has_header(first, below, numeric) if header is None else header
    if named is None and trained is not None and trained.column_names:
        named = set(trained.column_names) <= set(first) or None
    if named is None:
        cure = "Say which, with --set records.header=true or --set records.header=false."
        if trained is not None:
            cure = "If it is a header, delete it. If not, put a row of names above it."
        raise InputError(
            f"{source}, line {lines[start]}: this could be a header or a record. {cure}"
        )
    heading_lines = [lines[start]] if named else []
    if named:
        first = stripped[lines[start]]
        width = max(extent(first), min(len(first), width))
        if any(numeric) and below and _is_units(below[0], first, width):
            heading_lines.append(lines[start + 1])
        if len(below) > 1 and below[1][0].startswith(_QUALTRICS_KEY):
            heading_lines = lines[start : start + 3]
    elif header is None and comment_may_be_header:  # as NumPy writes one
        above = stripped.get(lines[start] - 1, [""])
        if has_hash(above) and filled_cells(above) == width > 1 and not any(map(is_datum, above)):
            first, heading_lines = [above[0].lstrip("# "), *above[1:]], [lines[start] - 1]
    names = [_name(cell) for cell in first[:width]] if heading_lines else [""] * width
    headings = [
        cells
        for line, cells in sample
        if line in heading_lines and not all(is_datum(cell) for cell in cells if cell)
    ]
    return TableLayout(
        names=names,
        numeric=(numeric + [False] * width)[:width],
        heading_lines=set(heading_lines),
        headings=headings,
        first_line=heading_lines[-1] + 1 if heading_lines else lines[start],
        first_cells={cells[0] for cells in rows},
    )


def no_rows(source: str) -> InputError:
    """The error for a file with no records."""
    return InputError(f"{source} has no rows of data. Give one record on each line.")


def _without_lone_no(rows: list[list[str]]) -> list[list[str]]:
    """`No` among words, above a number, is a column's name. Here it becomes a plain word."""
    changed = [list(row) for row in rows]
    for row, below in pairwise(changed):
        if not any(is_datum(cell) for cell in row if folded(cell) != "no"):
            for column, under in enumerate(below[: len(row)]):
                if folded(row[column]) == "no" and under[:1].isdigit():
                    row[column] = "number"
    return changed


def _without_signs(rows: list[list[str]]) -> list[list[str]]:
    """`$5` and `28%` as numerals, but not where `25%` heads a column of plain numbers."""
    changed = [list(row) for row in rows]
    for column, cells in enumerate(zip_longest(*rows, fillvalue="")):
        if not has_amount_sign("".join(cells)):
            continue
        amounts = {row: found for row, cell in enumerate(cells) if (found := split_amount(cell))}
        if len(amounts) > 1 or (amounts and not any(map(is_datum, cells))):
            for row, (_, numeral) in amounts.items():
                changed[row][column] = numeral
    return changed


def _name(cell: str) -> str:
    name = " ".join(cell.split())
    return name[1:-1] if len(name) > 2 and name[0] == name[-1] == "'" else name


def has_hash(cells: list[str]) -> bool:
    """Whether a row begins with a # that could start a comment."""
    return cells[0].strip() != "#" and bool(COMMENT.match(cells[0]))


def may_be_record(cells: list[str]) -> bool:
    """For a row that begins with #: no space follows that, and there are numbers beside it."""
    return not cells[0].lstrip().startswith("# ") and any(map(is_datum, cells[1:]))


def _is_numeric(column: tuple[str, ...]) -> bool:
    """Whether numbers and truth values fill at least half of the cells that are no gap."""
    others = list(filterfalse(is_datum, column))
    return len(column) - len(others) >= max(1, sum(not says_unknown(cell) for cell in others))


def _has_header(first: list[str], below: list[list[str]], numeric: list[bool]) -> bool | None:
    """Whether the first row names the columns. None if it could as well be a record."""
    above_numbers = [cell for cell, wanted in zip(first, numeric, strict=False) if wanted]
    words = sum(not is_datum(cell) and not says_unknown(cell) for cell in above_numbers)
    if words > max(sum(map(is_datum, above_numbers)), 1):
        return True
    if above_numbers and all(cell and says_unknown(cell) for cell in above_numbers):
        return False
    if any(numeric):  # where files were joined, the header recurs
        below = [row for row in below if row != first]
    if _has_data(first, numeric):
        return _numbers_are_header(first, below)
    return _words_are_header(first, below, numeric)


def _first_row(rows: list[list[str]], lines: list[int], numeric: list[bool], width: int) -> int:
    """Past the titles: the fullest row above the first record, or else that record.

    Of two as full, the second may be a mistyped record, so it wins only when set apart.
    """
    start = next((i for i, cells in enumerate(rows) if _is_record(cells, numeric)), len(rows))
    best, most = start, 0
    for index, cells in enumerate(rows[:start]):
        if any(cells[1:]) or width == 1:
            after_title = width == 1 and " " in rows[index - 1][0]
            apart = after_title or lines[index] > lines[index - 1] + 1
            if filled_cells(cells) > most or (apart and filled_cells(cells) == most):
                best, most = index, filled_cells(cells)
    return best


def _words_are_header(cells: list[str], below: list[list[str]], numeric: list[bool]) -> bool | None:
    """For a row of words. None if it ends in a label, as a record with mistyped numbers would."""
    if not any(numeric):
        return set(filter(None, cells)).isdisjoint(chain(*below))
    return None if len(cells[-1]) > 1 and _label_recurs(cells, below) else True


def _numbers_are_header(cells: list[str], below: list[list[str]]) -> bool | None:
    """Whether a row with numbers is a header such as `0,1,2,label`. None if it could be either."""
    cells = cells[: extent(cells)]
    if cells[-1].casefold() in _TARGET_NAMES and not _label_recurs(cells, below):
        return True
    numbers = [int(cell) for cell in cells if re.fullmatch("[0-9]{1,9}", cell)]
    if len(numbers) < 2 or numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        return False
    if not is_datum(cells[-1]):
        unique = len(below) > 2 and not _label_recurs(cells, below)
        return None if unique and len(numbers) >= len(cells) - 2 else False
    if numbers[0] != 0 or len(cells) < 3 or len(numbers) < filled_cells(cells):
        return False
    return True if len(numbers) > 4 else None


def _is_units(cells: list[str], header: list[str], width: int) -> bool:
    """`cm,cm,` under the header: no number and no label, so it cannot be a record."""
    valued = any(is_datum(cell) or re.search(r"\d", cell) for cell in cells)
    merged_down = header[width - 1 : width]
    return not valued and cells[width - 1 : width] in ([""], merged_down)


def _is_record(cells: list[str], numeric: list[bool]) -> bool:
    """`Year,2024` above a wider table of numbers is part of the title."""
    caption = (
        numeric[0] and cells[0] and not is_datum(cells[0]) and filled_cells(cells) < len(numeric)
    )
    return _has_data(cells, numeric) and not (caption and filled_cells(cells) == 2)


def _has_data(cells: list[str], numeric: list[bool]) -> bool:
    """Whether a row has a number or a truth value in any of the `numeric` columns."""
    return any(wanted and is_datum(cell) for cell, wanted in zip(cells, numeric, strict=False))


def _label_recurs(cells: list[str], below: list[list[str]]) -> bool:
    last = len(cells) - 1
    return any(row[last].casefold() == cells[last].casefold() for row in below if len(row) > last)


def filled_cells(cells: list[str]) -> int:
    """How many of a row's cells are not empty."""
    return len(cells) - cells.count("")


def extent(cells: list[str]) -> int:
    """The length without the empty cells at the end."""
    return next((size for size in range(len(cells), 0, -1) if cells[size - 1].strip()), 0)
