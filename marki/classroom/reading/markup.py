"""HTML, LaTeX and Markdown as rows of plain cells. A paragraph is a row of one cell."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser

from marki.errors import InputError

WIDEST_SPAN = 100  # columns that one merged cell is taken to cover, at most

_SYMBOLS = {
    "Delta": "Δ",
    "delta": "δ",
    "theta": "θ",
    "eta": "η",
    "Sigma": "Σ",
    "sum": "Σ",
    "cdot": "·",
    "times": "×",
    "hat": "hat",
    "top": "T",
    "approx": "≈",
    "to": "→",
    "rightarrow": "→",
    "le": "≤",
    "leq": "≤",
    "ge": "≥",
    "geq": "≥",
    "langle": "(",
    "rangle": ")",
}
_FRACTION = re.compile(r"\\[dtc]?frac\s?(?:\{([^{}]*)\}|(\d))\s?(?:\{([^{}]*)\}|(\d))")
_MATRIX = re.compile(r"\\begin\{[pb]matrix\}([^{}]{0,2000})\\end\{[pb]matrix\}")
_SPAN = re.compile(r"\\multicolumn\{(\d{1,2})\}\{[^{}]*\}")
_LAYOUT = re.compile(
    r"\\begin\{(?:tabular|array|longtable)\*?x?\}(?:\{(?:[^{}]|\{[^{}]*+\})*+\})*+"
    r"|\\(?:begin|end|cline|cmidrule|[vh]space|usepackage|documentclass|includegraphics|rule)"
    r"\*?(?:\[[^\[\]]*\]|\{[^{}]*\})*|\\multirow\{[^{}]*\}\{[^{}]*\}|(?<=\\\\)\[[^\[\]]*\]"
)
_BLOCKS = ("p", "div", "br", "li", "table", "section", "caption", "pre", "body", "form")
_TITLES = ("h1", "h2", "h3", "h4")
_UNSEEN = ("script", "style", "title", "button", "template")


def plain_text(text: str) -> str:
    """A cell or a line without Markdown's emphasis and escapes, or LaTeX's commands."""
    text = re.sub(r"</?(?:sub|sup|b|i|br|strong|em) ?/?>", "", text.strip())
    if "\\" in text or "$" in text:
        text = _FRACTION.sub(lambda match: "/".join(filter(None, match.groups())), text)
        text = re.sub(r"\\([A-Za-z]+)", lambda match: _SYMBOLS.get(match[1], ""), text)
        text = re.sub(r"[${}\\]", "", re.sub(r"\\[,;:! ]|~", " ", text))
    text = re.sub(r"\*\*|`", "", text)
    emphasised = re.fullmatch(r"(\*|__?)([^*_].*?)\1", text)
    return emphasised[2] if emphasised else text


def latex_rows(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Each row of a tabular and each other line, with the number of the line where it ends."""
    begun: list[str] = []  # the lines of a row that has not yet met its \\
    for number, source in enumerate(lines, 1):
        line = re.sub(r"(?<!\\)%.*", "", source)
        line = _MATRIX.sub(lambda match: "(" + re.sub(r"&|\\\\", ",", match[1]) + ")", line)
        line = re.sub(r"\\(?:sub)*section\*?", "## ", _LAYOUT.sub("", line))
        *ended, rest = line.split("\\\\")
        if not ended and ("&" not in rest if not begun else r"\end" in source):
            ended, rest = [rest], ""
        for piece in ended:
            yield number, _latex_cells(" ".join([*begun, piece]))
            begun = []
        if plain_text(rest):
            begun.append(rest)
    yield len(lines), _latex_cells(" ".join(begun))


def _latex_cells(row: str) -> list[str]:
    cells = []
    for cell in re.split(r"(?<!\\)&", row):
        span = _SPAN.search(cell)
        cells.append(re.sub(r"[{}]", "", plain_text(_SPAN.sub("", cell))))
        if span:
            cells += [""] * (int(span[1]) - 1)
    return cells


def html_rows(name: str, text: str) -> list[tuple[int, list[str]]]:
    """Each row of a table and each paragraph, with the number of the line where it starts.

    What was typed into a field counts as text. Raises `InputError` for markup beyond repair.
    """
    reader = _HtmlReader()
    try:
        reader.feed(text)
        reader.close()
    except (AssertionError, ValueError) as error:  # how the parser refuses a broken declaration
        raise InputError(f"{name} is damaged HTML. Save it again.") from error
    reader.end_row()
    return reader.rows


class _HtmlReader(HTMLParser):
    """Gathers `rows`. A merged cell is followed by empty ones, to keep the columns in place."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[tuple[int, list[str]]] = []
        self._cells: list[list[str]] = [[]]  # the pieces of each cell of the row under way
        self._line = 1
        self._in_row = False
        self._unseen: str | None = None
        self._columns = 0  # that the row's cells have covered so far
        self._merged_down: dict[int, int] = {}  # by column: how many more rows it covers

    def end_row(self) -> None:
        """Keep the row or paragraph under way, and begin another."""
        if any(cells := ["".join(pieces).strip() for pieces in self._cells]):
            self.rows.append((self._line, cells))
        if self._in_row:
            self._merged_down = {at: n - 1 for at, n in self._merged_down.items() if n > 1}
        self._cells, self._columns, self._in_row, self._line = [[]], 0, False, self.getpos()[0]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag in _UNSEEN or (tag == "option" and "selected" not in given):
            self._unseen = tag
        elif tag == "option":
            self._unseen = None
        elif tag in ("td", "th"):
            self._begin_cell(_span(given.get("colspan")), _span(given.get("rowspan")))
        elif tag == "input":
            if given.get("type") not in ("radio", "checkbox", "hidden") or "checked" in given:
                self.handle_data(f" {given.get('value', '')} ")
        elif tag in ("tr", "table") or (tag in _BLOCKS + _TITLES and not self._in_row):
            self.end_row()
            if tag in _TITLES:
                self.handle_data("## ")
        elif tag in _BLOCKS:
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag in (self._unseen, "select"):
            self._unseen = None
        elif tag in ("tr", "table") or (tag in _BLOCKS + _TITLES and not self._in_row):
            self.end_row()

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self._cells[-1].append(data)

    def _begin_cell(self, columns: int, rows: int) -> None:
        if not self._in_row:
            self._cells, self._in_row = [], True
        while self._columns in self._merged_down:
            self._columns += 1
        place = min(self._columns, len(self._cells) + WIDEST_SPAN)
        self._cells += [[] for _ in range(len(self._cells), place + 1)]
        self._columns = place + columns
        if rows > 1 and place < WIDEST_SPAN:
            self._merged_down |= dict.fromkeys(range(place, self._columns), rows)


def _span(text: str | None) -> int:
    return max(int(text), 1) if text and re.fullmatch(r"[0-9]{1,2}", text) else 1
