"""The text of a PDF, laid out as it is on the page."""

import logging
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from typing import Any

import pdfplumber
from pdfplumber.utils.clustering import cluster_objects

from marki import limits
from marki.classroom.reading.cells import CELL_END
from marki.errors import InputError

_CHARACTER = 4  # points across the page for each column of text
_SAME_LINE = 4  # points by which a subscript may stand lower
_WIDEST_SPACE = 0.7  # of a word's height: any wider gap lies between two cells
_SEVERAL_ROWS = re.compile(rf"(?:^|{CELL_END})[-−]?[\d.]+\n[-−]?[\d.]+[\n{CELL_END}]")  # in one box

logging.getLogger("pdfminer").setLevel(logging.CRITICAL)  # it remarks on every odd font


def pdf_text(name: str, data: bytes) -> str:
    """Raises `InputError` for a scan or past a limit, and whatever pdfplumber raises for damage."""
    unpacked = 0
    for stream in re.findall(rb"(?s)stream\r?\n(.*?)endstream", data):
        with suppress(zlib.error):
            unpacked += len(zlib.decompressobj().decompress(stream, limits.PDF_UNPACKED_BYTES + 1))
        limits.refuse_over(limits.PDF_UNPACKED_BYTES, unpacked, f"bytes in {name} once unpacked")
    with pdfplumber.open(BytesIO(data)) as pdf:
        limits.refuse_over(limits.PDF_PAGES, len(pdf.pages), f"pages in {name}")
        text = "\n".join(line for page in pdf.pages for _, line in sorted(_lines(page)))
    if not re.search(r"\d", text):
        raise InputError(
            f"{name} is a scan, or another PDF with no text in it. "
            "Hand in the file that the table was typed in."
        )
    return text


def _ruled_row(cells: list[str | None]) -> str:
    """In a striped table, every other row is one wide box, and is left to be cut at its spaces."""
    end = CELL_END if any(cells[1:]) else ""
    return "".join((cell or "") + end for cell in cells)


def _lines(page: Any) -> Iterator[tuple[float, str]]:
    """Each line, with its height on the page. A ruled table is read by its rules."""
    words = page.extract_words(x_tolerance=1.5, y_tolerance=_SAME_LINE)
    for table in page.find_tables():
        rows = list(map(_ruled_row, table.extract()))
        is_grid = len(rows) > 1 and len(table.columns) > 1  # and no stack of boxes for answers
        if is_grid and not _SEVERAL_ROWS.search("".join(rows)):
            left, top, right, bottom = table.bbox
            words = [
                word
                for word in words
                if not (left <= word["x1"] <= right and top < word["bottom"] - _SAME_LINE < bottom)
            ]
            yield top, "\n".join(row.replace("\n", " ") for row in rows)
    for same_line in cluster_objects(words, "bottom", _SAME_LINE):
        line, end = "", 0
        for word in sorted(same_line, key=lambda word: word["x0"]):
            if word["x0"] - end > _WIDEST_SPACE * word["height"]:
                line = f"{line} ".ljust(round(word["x0"] / _CHARACTER))
            line, end = f"{line} {word['text']}", word["x1"]
        yield same_line[0]["top"], line
