"""Blocks as a whole file to print, in sections that no page break divides."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from marki.report import escaping
from marki.report.document import Block, render

_LATEX = r"""\documentclass[a4paper,11pt]{article}
\usepackage[margin=20mm]{geometry}
\usepackage{graphicx,iftex}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
\else % XeLaTeX or LuaLaTeX, with a font that has Cyrillic and Greek
  \usepackage{fontspec}
  \IfFontExistsTF{DejaVu Serif}{\setmainfont{DejaVu Serif}[Scale=0.9]}
    {\setmainfont{Times New Roman}}
\fi
\raggedbottom
\begin{document}
\section*{TITLE}"""

_HTML = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>TITLE</title>
<style>
@page { margin: 18mm }
body { font: 11pt/1.4 Georgia, serif; max-width: 174mm; margin: auto; padding: 0 2mm }
h1 { font-size: 1.6em }
section { break-inside: avoid }
table { border-collapse: collapse; margin: 1em auto; font: 10pt system-ui, sans-serif }
th, td { padding: 0.1em 0.7em; text-align: right; white-space: nowrap }
th { border-bottom: 1px solid }
.blank { width: 100% }
.blank th, .blank td { border: 1px solid #777; height: 5.5mm; text-align: center }
img { display: block; margin: auto; width: 75mm }
</style>
<h1>TITLE</h1>"""


class PageFormat(NamedTuple):
    """The text round a page's blocks. TITLE and BODY mark where the title and a section go."""

    suffix: str
    escape: Callable[[str], str]
    opening: str
    section: str
    closing: str


FORMATS = {
    "markdown": PageFormat(
        suffix=".md", escape=escaping.markdown, opening="# TITLE", section="BODY", closing=""
    ),
    "latex": PageFormat(
        suffix=".tex",
        escape=escaping.latex,
        opening=_LATEX,
        section="\\noindent\\begin{minipage}{\\linewidth}\nBODY\n\\end{minipage}\\par\\bigskip",
        closing=r"\end{document}",
    ),
    "html": PageFormat(
        suffix=".html",
        escape=escaping.html,
        opening=_HTML,
        section="<section>\nBODY\n</section>",
        closing="</html>",
    ),
}


def page(
    title: str, sections: Iterable[Iterable[Block]], style: str, *, flows: bool = False
) -> str:
    """The text of a whole file in one of `FORMATS`. If it `flows`, a page may end anywhere."""
    form = FORMATS[style]
    parts = [form.opening.replace("TITLE", form.escape(title))]
    for blocks in sections:
        body = "\n".join(render(blocks, style))
        parts.append(body if flows else form.section.replace("BODY", body))
    if form.closing:
        parts.append(form.closing)
    return "\n\n".join(parts) + "\n"


def latex_engine(title: str) -> str:
    """The program that can compile a page with this title."""
    # pdfLaTeX's own fonts end with the Latin alphabets, whose last letter in Unicode is ž.
    return "pdflatex" if all(letter <= "ž" for letter in escaping.latex(title)) else "xelatex"
