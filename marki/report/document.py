"""A document as a few kinds of block, and those blocks as text, Markdown, LaTeX or HTML."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from marki.report import escaping

_MEASURED_ROWS = 2000  # a longer table is streamed, and its columns widen as they must
_ROWS_A_PAGE = 40


@dataclass(frozen=True)
class Heading:
    """A section's title."""

    text: str


@dataclass(frozen=True)
class Lines:
    """A paragraph whose line breaks are kept."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Grid:
    """A table of text, aligned to the right. Its rows may be a generator, which is read once."""

    header: Sequence[str]
    rows: Iterable[Sequence[str]]


@dataclass(frozen=True)
class Blank:
    """A ruled table to fill in by hand."""

    header: Sequence[str]
    shares: Sequence[int]  # of the width, for each column
    rows: int

    def grid(self) -> Grid:
        """The same table with spaces in its cells."""
        return Grid(self.header, [[" " * 3 * share for share in self.shares]] * self.rows)

    def widths(self) -> list[float]:
        """Each column's fraction of the whole width."""
        return [share / sum(self.shares) for share in self.shares]


@dataclass(frozen=True)
class Picture:
    """A picture in another file, with the words that stand in for it."""

    file: str  # beside the document, with a name that needs no escaping
    description: str


Block = Heading | Lines | Grid | Blank | Picture


def as_text(block: Block) -> Iterator[str]:
    """A block's lines for a terminal. Blank tables and pictures are left out."""
    match block:
        case Heading(text):
            yield escaping.terminal(text)
        case Lines(lines):
            yield from map(escaping.terminal, lines)
        case Grid():
            for cells in _aligned(block, escaping.terminal, rule=lambda width: "─" * width):
                yield "  ".join(cells).rstrip()


def as_markdown(block: Block) -> Iterator[str]:
    """A block's lines as Markdown."""
    match block:
        case Heading(text):
            yield f"## {escaping.markdown(text)}"
        case Lines(lines):
            yield "  \n".join(map(escaping.markdown, lines))
        case Grid():
            for cells in _aligned(
                block, escaping.markdown, rule=lambda width: ":".rjust(width, "-")
            ):
                yield f"| {' | '.join(cells)} |"
        case Blank():
            yield from as_markdown(block.grid())
        case Picture(file, description):
            yield f"![{escaping.markdown(description)}]({file})"


def as_latex(block: Block) -> Iterator[str]:
    """A block's lines as LaTeX. Only a picture needs a package.

    A long table is cut into tabulars that fit a page.
    """
    match block:
        case Heading(text):
            yield rf"\subsection*{{{escaping.latex(text)}}}"
        case Lines(lines):
            yield r"\noindent " + "\\\\\n".join(map(escaping.latex, lines))
        case Grid(header, rows):
            cells = (" & ".join(map(escaping.latex, row)) + r" \\" for row in chain([header], rows))
            top = next(cells)
            while page := list(islice(cells, _ROWS_A_PAGE)):
                yield rf"\begin{{center}}\small\begin{{tabular}}{{{'r' * len(header)}}}"
                yield from (top + r" \hline", *page, r"\end{tabular}\end{center}")
        case Blank(header, _, count):
            columns = (rf"p{{\dimexpr{width:.3f}\linewidth-7pt}}|" for width in block.widths())
            yield r"\begin{center}\footnotesize\tabcolsep=3pt\renewcommand{\arraystretch}{1.6}"
            yield rf"\begin{{tabular}}{{|{''.join(columns)}}} \hline"
            for row in (header, *[[""] * len(header)] * count):
                yield " & ".join(map(escaping.latex, row)) + r" \\ \hline"
            yield r"\end{tabular}\end{center}"
        case Picture(file):
            yield rf"\begin{{center}}\includegraphics[width=70mm]{{{file}}}\end{{center}}"


def as_html(block: Block) -> Iterator[str]:
    """A block's lines as HTML."""
    match block:
        case Heading(text):
            yield f"<h3>{escaping.html(text)}</h3>"
        case Lines(lines):
            yield f"<p>{'<br>'.join(map(escaping.html, lines))}</p>"
        case Grid():
            yield "<table>"
            yield from _html_rows(block)
            yield "</table>"
        case Blank():
            yield '<table class="blank">'
            yield "".join(f'<col style="width: {width:.0%}">' for width in block.widths())
            yield from _html_rows(block.grid())
            yield "</table>"
        case Picture(file, description):
            yield f'<img src="{file}" alt="{escaping.html(description)}">'


STYLES = {"table": as_text, "markdown": as_markdown, "latex": as_latex, "html": as_html}


def render(blocks: Iterable[Block], style: str) -> Iterator[str]:
    """The document's lines in one of `STYLES`, with an empty line between blocks."""
    for number, block in enumerate(blocks):
        if number:
            yield ""
        yield from STYLES[style](block)


def elements(tag: str, texts: Iterable[str]) -> str:
    """HTML of an element for each text."""
    return "".join(f"<{tag}>{text}</{tag}>" for text in map(escaping.html, texts))


def _html_rows(grid: Grid) -> Iterator[str]:
    yield f"<tr>{elements('th', grid.header)}</tr>"
    for row in grid.rows:
        yield f"<tr>{elements('td', row)}</tr>"


def _aligned(
    grid: Grid, escape: Callable[[str], str], rule: Callable[[int], str]
) -> Iterator[Iterable[str]]:
    """Each row's cells, escaped and padded. `rule` draws the line under a heading of some width."""
    rows = (list(map(escape, row)) for row in chain([grid.header], grid.rows))
    first = list(islice(rows, _MEASURED_ROWS))
    widths = [max(3, *map(len, column)) for column in zip(*first, strict=True)]
    first.insert(1, [rule(width) for width in widths])
    for row in chain(first, rows):
        widths = list(map(max, widths, map(len, row)))
        yield map(str.rjust, row, widths)
