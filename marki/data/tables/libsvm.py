"""LIBSVM's files: on each line a label, and then `number:value` for each input that is not 0."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from marki import limits
from marki.data.tables.grid import fill_table
from marki.data.tables.layout import SAMPLE_ROWS, FileRow
from marki.data.tables.table import Table
from marki.errors import InputError

_PAIR = re.compile(r"\s([0-9]{1,9}):(\S+)")
_RECORD = re.compile(r"([^\s:,;]++)(?:\s++qid:\S++)?(?:\s++[0-9]{1,9}:[-+.0-9eE]++)*+")
_INPUT_NAME = re.compile(r"x([0-9]{1,9})")


def recognises(lines: list[str]) -> bool:
    """Whether most of the first lines have this form, and some have an input."""
    sample = [line for _, line in islice(_records(lines), SAMPLE_ROWS)]
    fitting = [line for line in sample if _RECORD.fullmatch(line)]
    return 2 * len(fitting) > len(sample) and any(map(_PAIR.search, fitting))


def read(source: str, lines: list[str], wanted: Sequence[str]) -> Table:
    """The columns `label`, `x1`, `x2` and so on. Any that is `wanted` is there, if only as 0."""
    numbers = {int(name[1]) for name in map(_INPUT_NAME.fullmatch, wanted) if name}
    records = list(_records(lines))
    for _, line in records:
        numbers.update(int(number) for number, _ in _PAIR.findall(line))
    inputs = range(min(1, *numbers), max(numbers) + 1)  # some programs count from 0
    limits.refuse_over(limits.INPUTS, len(inputs), f"inputs in {source}")
    limits.refuse_over(limits.CELLS, len(records) * len(inputs), f"cells in {source}")
    names = ["label", *(f"x{number}" for number in inputs)]
    rows = (_row(source, number, line, inputs) for number, line in records)
    table = fill_table(source, names, rows, ",")
    table.sparse = True
    return table


def _records(lines: list[str]) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(lines, 1):
        if record := line.partition("#")[0].strip():
            yield number, record


def _row(source: str, number: int, line: str, inputs: range) -> FileRow:
    record, pairs = _RECORD.fullmatch(line), _PAIR.findall(line)
    given = {int(place): value for place, value in pairs}
    if not record or len(given) < len(pairs):
        raise InputError(
            f"{source}, line {number}: a record in LIBSVM's format is a label and then each "
            "input once, such as: +1 1:0.5 3:-2"
        )
    return number, [record[1], *(given.get(place, "0") for place in inputs)]
