"""LaTeX and Markdown as plain text."""

import re
from collections.abc import Iterator

from marki.classroom.reading.cells import CELL_END

_LONGEST_ROW = 2_000  # characters, of one that takes several lines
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
_SPAN = re.compile(r"\\multicolumn\{(\d{1,2})\}\{[^{}]*\}([^&]*)")
_LAYOUT = re.compile(
    r"\\begin\{(?:tabular|array|longtable)\*?x?\}(?:\{(?:[^{}]|\{[^{}]*+\})*+\})*+"
    r"|\\(?:begin|end|cline|cmidrule|[vh]space|usepackage|documentclass|includegraphics|rule)"
    r"\*?(?:\[[^\[\]]*\]|\{[^{}]*\})*|\\multirow\{[^{}]*\}\{[^{}]*\}|(?<=\\\\)\[[^\[\]]*\]"
)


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


def latex_lines(lines: list[str]) -> Iterator[str]:
    """A line for each of these, with `CELL_END` after each cell. A row stands where it ends."""
    begun = ""  # a row that has not yet met its \\
    for source in lines:
        line = re.sub(r"(?<!\\)%.*", "", source)
        line = _MATRIX.sub(lambda match: "(" + re.sub(r"&|\\\\", ",", match[1]) + ")", line)
        line = re.sub(r"\\(?:sub)*section\*?", "## ", _LAYOUT.sub("", line))
        *ended, begun = f"{begun} {line}".split("\\\\")
        if "&" not in begun or r"\end" in source or len(begun) > _LONGEST_ROW:
            ended, begun = [*ended, begun], ""
        yield from [row for row in map(_row, ended) if row.strip(f" {CELL_END}")] or [""]
    yield _row(begun)


def _row(row: str) -> str:
    row = _SPAN.sub(lambda span: span[2] + "&" * (int(span[1]) - 1), row)
    cells = (re.sub(r"[{}]", "", plain_text(cell)) for cell in re.split(r"(?<!\\)&", row))
    return CELL_END.join(cells) + CELL_END
