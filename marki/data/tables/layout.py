"""Where the table lies among a file's rows: titles, then the header, records and notes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, filterfalse, pairwise

from marki.data.labels import folded, says_unknown
from marki.data.tables.values import is_datum
from marki.errors import InputError

FileRow = tuple[int, list[str]]  # the line, from 1, and the cells

SAMPLE_ROWS = 60
# Neither a first column named "#" nor a spreadsheet's #N/A or #DIV/0! starts a comment.
COMMENT = re.compile(r"\s*#(?![,;\t]|N/A|[A-Z/0]+[!?])")
_NOTE_ROWS = 1000
_TOTALS = ("total", "totals", "grand total", "sum", "mean", "average")
_STATISTICS = ("max", "min", "median", "count", "std", "sd")  # Max may also be a name
_TARGET_NAMES = {"label", "target", "class", "kind", "category", "output", "species"}


@dataclass(frozen=True)
class TableLayout:
    """What the first rows of a file tell of its table."""

    names: list[str]
    numeric: list[bool]  # for each column, whether it holds numbers or truth values
    heading_lines: set[int]  # the header, and any row of units under it
    first_line: int  # records begin here
    first_cells: set[str]  # how the first rows begin

    @property
    def width(self) -> int:
        """The number of columns."""
        return len(self.names)


class RecordFilter:
    """Parts a table's records from its titles, comments and notes.

    `skipped_lines` gathers those that were left out although they have the shape of a record.
    With `keep_rows`, a row that could be either is a record.
    """

    def __init__(self, layout: TableLayout, *, keep_rows: bool) -> None:
        self._layout, self._keep_rows = layout, keep_rows
        self._first_cells: set[str] = set()
        self._last_cells: set[str] = set()
        self.skipped_lines: list[int] = []

    def among(self, rows: Iterable[FileRow]) -> Iterator[FileRow]:
        """The records. What looks like a note is held back, and is one only if none follows it."""
        layout = self._layout
        held: list[FileRow] = []
        previous = None
        for line, cells in rows:
            if line < layout.first_line or ("#" in cells[0] and self._is_comment(cells)):
                if line not in layout.heading_lines and self._is_full(cells):
                    self.skipped_lines.append(line)
                continue
            apart = bool(held) or (previous is not None and line > previous + 1)
            if len(held) < _NOTE_ROWS and self._is_note(cells, apart=apart):
                held.append((line, cells))
                continue
            self._first_cells.add(cells[0])
            self._last_cells.add(cells[min(len(cells), layout.width) - 1])
            yield from held
            yield line, cells
            held, previous = [], line
        for line, cells in held:
            # Under a column of names, it may be a record whose inputs were never filled in.
            touches = previous is not None and line == previous + 1 and not layout.numeric[0]
            if touches or self._is_full(cells):
                self.skipped_lines.append(line)

    def may_be_note(self, cells: list[str]) -> bool:
        """Whether a row could be left out as a note, if it were the file's last."""
        return RecordFilter(self._layout, keep_rows=self._keep_rows)._is_note(cells, apart=True)

    def _is_full(self, cells: list[str]) -> bool:
        return _extent(cells) == self._layout.width > 1

    def _is_comment(self, cells: list[str]) -> bool:
        """`#ff0000` and `#101` can begin a record, but `#1.5` among numbers is one struck out."""
        layout, first = self._layout, cells[0].strip()
        if not _has_hash(cells):
            return False
        if not _may_be_record(cells) or len(cells) < layout.width or _extent(cells) > layout.width:
            return True
        is_id = layout.names[0].casefold().endswith("id")
        if self._keep_rows or is_id:
            return False
        return layout.numeric[0] or first[1:] in layout.first_cells

    def _is_note(self, cells: list[str], *, apart: bool) -> bool:
        """Whether a row under the table is prose. In doubt it is a record, and so gets checked."""
        numeric, width = self._layout.numeric, self._layout.width
        if cells[0] and cells[0] in self._first_cells:
            return False
        name = cells[0].strip(" :").casefold()
        if name in _TOTALS or (apart and name in _STATISTICS):
            return True
        if _has_data(cells, numeric):
            return numeric[0] and ": " in cells[0]  # as in `Source: survey, 2024`
        if any(cell.strip() and says_unknown(cell) for cell in cells):
            return False
        if self._keep_rows and not apart and len(cells) >= width and not numeric[0]:
            return False
        text = " ".join(cells)
        words = re.findall(r"[^\s,;|]+", text)
        if not any(map(str.isalpha, text)) or 2 * sum(map(is_datum, words)) >= len(words):
            return False
        filled = _filled(cells)
        if _extent(cells) == width:
            wordy = apart or len(words) > width + 1
            return wordy and any(numeric) and cells[width - 1] not in self._last_cells
        return apart or len(words) > max(filled, 2) or (filled == 1 and numeric[0])


def commonest(sizes: Iterable[int]) -> int:
    """The size that occurs most often, the larger of two that tie, or 0 if there is none."""
    counts = Counter(sizes)
    return max(counts, key=lambda size: (counts[size], size), default=0)


def find_layout(
    source: str, sample: list[FileRow], header: bool | None, *, comment_may_be_header: bool
) -> TableLayout:
    """The layout of a table whose first rows that are not blank are `sample`.

    `header` is None unless the user has said. Raises `InputError` where there are no records, or
    where the first row could be either a header or a record.
    """
    stripped = {line: [cell.strip() for cell in cells] for line, cells in sample}
    lines = [n for n, cells in stripped.items() if not _has_hash(cells) or _may_be_record(cells)]
    rows = _without_lone_no([stripped[line] for line in lines])
    if not rows:
        raise no_rows(source)
    records = [cells for cells in rows if any(map(is_datum, cells))] or rows
    length = commonest(map(len, records))
    records = [cells for cells in records if len(cells) == length]
    numeric = [_is_numeric(column) for column in zip(*records, strict=True)]
    width = max(map(_extent, records))

    start = _first_row(rows, lines, numeric, width)
    if start == len(rows):
        raise no_rows(source)
    first, below = rows[start], rows[start + 1 :]
    named = _has_header(first, below, numeric) if header is None else header
    if named is None:
        raise InputError(
            f"{source}, line {lines[start]}: this could be a header or a record. Say which, with "
            "--set records.header=true or --set records.header=false."
        )
    heading_lines = [lines[start]] if named else []
    if named:
        first = stripped[lines[start]]
        width = max(_extent(first), min(len(first), width))
        if any(numeric) and below and _is_units(below[0], first, width):
            heading_lines.append(lines[start + 1])
    elif header is None and comment_may_be_header:  # as NumPy writes one
        above = stripped.get(lines[start] - 1, [""])
        if _has_hash(above) and _filled(above) == width > 1 and not any(map(is_datum, above)):
            first, heading_lines = [above[0].lstrip("# "), *above[1:]], [lines[start] - 1]
    names = [_name(cell) for cell in first[:width]] if heading_lines else [""] * width
    return TableLayout(
        names=names,
        numeric=(numeric + [False] * width)[:width],
        heading_lines=set(heading_lines),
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


def _name(cell: str) -> str:
    name = " ".join(cell.split())
    return name[1:-1] if len(name) > 2 and name[0] == name[-1] == "'" else name


def _has_hash(cells: list[str]) -> bool:
    return cells[0].strip() != "#" and bool(COMMENT.match(cells[0]))


def _may_be_record(cells: list[str]) -> bool:
    """For a row that begins with #: no space follows that, and there are numbers beside it."""
    return not cells[0].lstrip().startswith("# ") and any(map(is_datum, cells[1:]))


def _is_numeric(column: tuple[str, ...]) -> bool:
    """Whether numbers and truth values fill at least half of the cells that are no gap."""
    others = list(filterfalse(is_datum, column))
    return len(column) - len(others) >= max(1, sum(not says_unknown(cell) for cell in others))


def _has_header(first: list[str], below: list[list[str]], numeric: list[bool]) -> bool | None:
    above_numbers = [cell for cell, wanted in zip(first, numeric, strict=False) if wanted]
    words = sum(not is_datum(cell) and not says_unknown(cell) for cell in above_numbers)
    if words > max(sum(map(is_datum, above_numbers)), 1):
        return True
    if above_numbers and all(cell and says_unknown(cell) for cell in above_numbers):
        return False
    if _has_data(first, numeric):
        return _is_numbered(first, below)
    return _is_header(first, below, numeric)


def _first_row(rows: list[list[str]], lines: list[int], numeric: list[bool], width: int) -> int:
    """Past the titles: the fullest row above the first record, or else that record.

    Of two as full, the second may be a mistyped record, so it wins only when set apart.
    """
    start = next((i for i, cells in enumerate(rows) if _is_record(cells, numeric)), len(rows))
    best = None
    for index, cells in enumerate(rows[:start]):
        if any(cells[1:]) or width == 1:
            after_title = width == 1 and " " in rows[index - 1][0]
            apart = after_title or lines[index] > lines[index - 1] + 1
            fuller = best is None or _filled(cells) > _filled(rows[best])
            if fuller or (best is not None and apart and _filled(cells) == _filled(rows[best])):
                best = index
    return start if best is None else best


def _is_header(cells: list[str], below: list[list[str]], numeric: list[bool]) -> bool | None:
    """For a row of words. None if it ends in a label, as a record with mistyped numbers would."""
    if not any(numeric):
        return set(filter(None, cells)).isdisjoint(chain(*below))
    return None if len(cells[-1]) > 1 and _label_recurs(cells, below) else True


def _is_numbered(cells: list[str], below: list[list[str]]) -> bool | None:
    """Whether a row with numbers is a header such as `0,1,2,label`. None if it could be either."""
    cells = cells[: _extent(cells)]
    if cells[-1].casefold() in _TARGET_NAMES and not _label_recurs(cells, below):
        return True
    numbers = [int(cell) for cell in cells if re.fullmatch("[0-9]{1,9}", cell)]
    if len(numbers) < 2 or numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        return False
    if not is_datum(cells[-1]):
        unique = len(below) > 2 and not _label_recurs(cells, below)
        return None if unique and len(numbers) >= len(cells) - 2 else False
    if numbers[0] != 0 or len(cells) < 3 or len(numbers) < _filled(cells):
        return False
    return True if len(numbers) > 4 else None


def _is_units(cells: list[str], header: list[str], width: int) -> bool:
    """`cm,cm,` under the header: no number and no label, so it cannot be a record."""
    valued = any(is_datum(cell) or re.search(r"\d", cell) for cell in cells)
    merged_down = header[width - 1 : width]
    return not valued and cells[width - 1 : width] in ([""], merged_down)


def _is_record(cells: list[str], numeric: list[bool]) -> bool:
    """`Year,2024` above a wider table of numbers is part of the title."""
    caption = numeric[0] and cells[0] and not is_datum(cells[0]) and _filled(cells) < len(numeric)
    return _has_data(cells, numeric) and not (caption and _filled(cells) == 2)


def _has_data(cells: list[str], numeric: list[bool]) -> bool:
    return any(wanted and is_datum(cell) for cell, wanted in zip(cells, numeric, strict=False))


def _label_recurs(cells: list[str], below: list[list[str]]) -> bool:
    last = len(cells) - 1
    return any(row[last].casefold() == cells[last].casefold() for row in below if len(row) > last)


def _filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _extent(cells: list[str]) -> int:
    """The length without the empty cells at the end."""
    return next((size for size in range(len(cells), 0, -1) if cells[size - 1].strip()), 0)
