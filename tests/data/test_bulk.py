"""The bulk reader gives just what the reader of cells does. MARKI_FUZZ sets the number of files."""

import os
import random

import numpy as np
import pytest

from marki import InputError, limits
from marki.data.rows import Rows
from marki.data.tables import bulk, formats
from marki.exact.scaled import Scaled

FILES = int(os.environ.get("MARKI_FUZZ", 60))
TRAINED = Rows(Scaled(np.zeros((1, 1), int)), ())
SLIPS = [
    *("", " ", "?", "NA", "nan", "inf", "yes", "word", "1e99", "1e-400", "0", "1_0", "１２", "−3"),
    *("1/3", "1,234", "1.234", "1,5", "2.5", "1 000", "1,234.5", "#N/A", "#x", "# a", "Total"),
    *('"', '"a"b', 'a"b', ' "a"', '"1.5"', '"1,5"', '"a\nb"', '"a""b"', '""', "(1 2)", "a\xa0b"),
]
LINES = ["", " ", ",,", ";;", "---", "```", "# a note", "# 1,2,3", "Source: a survey", "Total,1,2"]


def cells_of(rng, mark=".", rows=40):
    digits = rng.choice([0, 3, 3, 6, 15])
    size = rng.choice([1e-3, 10, 1e4])
    return [
        [
            f"{rng.gauss(0, size):.{digits}f}".replace(".", mark),
            repr(rng.uniform(1, 9)).replace(".", mark)[: rng.choice([5, digits + 3])],
            rng.choice(["a", "b", "St.Ives", "?", "7"]),
        ]
        for _ in range(rows)
    ]


@pytest.fixture
def read_both_ways(tmp_path, monkeypatch):
    """Asserts that they agree on a text, and tells whether the bulk reader took it."""
    monkeypatch.setattr(bulk, "_FEWEST_ROWS", 0)
    path = tmp_path / "t.csv"

    def read(reader, **options):
        monkeypatch.setattr(formats, "read_in_bulk", reader)
        try:
            table = formats.read_table(path, **options)
        except InputError as error:
            return str(error)
        cells, texts = table.cells.ravel().tolist(), list(table.texts)
        return (
            (table.names, table.numbers, table.lines.tolist(), table.skipped_lines),
            [(texts[cell], table.texts[cell], table.values[cell]) for cell in cells],
            np.nan_to_num(table.values.floats[cells], nan=-7).tolist(),
        )

    def both_ways(text, **options):
        path.write_text(text, "utf-8")
        given = [None]

        def in_bulk(*arguments, **named):
            given.append(bulk.read_in_bulk(*arguments, **named))
            return given[-1]

        assert read(in_bulk, **options) == read(lambda *_, **__: None, **options), text
        return given[-1] is not None

    return both_ways


@pytest.mark.parametrize(
    ("row", "mark", "gap", "above"),
    [
        ("{},{},{}", ".", "1", ""),
        ("{},{},{}", ".", "", "A survey\n\n# of 2024\n"),
        ("{}\t{}\t{}", ",", "NA", ""),
        ("{};{};{};", ",", "", ""),
        ('"{}","{}","{}"', ".", "?", ""),
        ('"{}","{}","{}"', ",", "1", ""),
        ("  {}   {} {}", ".", "nan", ""),
    ],
)
def test_usual_files_are_read_in_bulk(read_both_ways, row, mark, gap, above):
    cells = cells_of(random.Random(0), mark)
    cells[25][0] = gap
    lines = [row.format(*each) for each in [["x", "z", "t"], *cells]]
    assert read_both_ways(above + "\n".join(lines) + "\n\n")


def test_damaged_files_are_read_alike(read_both_ways):
    rng, in_bulk = random.Random(1), 0
    for _ in range(FILES):
        separator = rng.choice(",;\t ")
        cells = [["x", "z", "t"], *cells_of(rng, rng.choice("..,"))][rng.choice([0, 0, 1]) :]
        if rng.random() < 0.3:
            cells = [[f'"{cell}"' for cell in row] for row in cells]
        for _ in range(rng.randrange(3)):
            cells[rng.choice([-1, rng.randrange(40)])][rng.randrange(3)] = rng.choice(SLIPS)
        ending = rng.choice(["", "", "", separator])
        lines = [separator.join(row) + ending for row in cells]
        for _ in range(rng.choice([0, 0, 1, 2])):
            lines.insert(rng.choice([0, 1, 99, rng.randrange(40)]), rng.choice(LINES))
        in_bulk += read_both_ways("\n".join(lines), trained=rng.choice([None, TRAINED]))
    assert in_bulk > FILES / 4


@pytest.mark.parametrize(
    ("row", "last", "refused"),
    [
        ("1.5,a", "2.5,b", True),
        ("1.5,a", "Total,9", False),
        ("1.5,a", '"",""', False),
        ('1.5,"a\nb"', "", False),
    ],
)
def test_only_what_is_plainly_too_long_is_refused_by_its_lines(
    tmp_path, monkeypatch, row, last, refused
):
    monkeypatch.setattr(limits, "RECORDS", 600)
    (path := tmp_path / "t.csv").write_text("\n".join(["x,t", *[row] * 600, last]))
    if refused:
        with pytest.raises(InputError, match=r"Too many records in \S+t\.csv: 601\."):
            formats.read_table(path)
    else:
        assert len(formats.read_table(path).cells) == 600
