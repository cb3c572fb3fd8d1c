"""Blocks as a whole file to print, in sections that no page break divides."""

from collections.abc import Iterable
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


class Layout(NamedTuple):
    suffix: str
    opening: str
    section: str
    closing: str


LAYOUTS = {
    "markdown": Layout(".md", "# TITLE", "BODY", ""),
    "latex": Layout(
        ".tex",
        _LATEX,
        "\\noindent\\begin{minipage}{\\linewidth}\nBODY\n\\end{minipage}\\par\\bigskip",
        r"\end{document}",
    ),
    "html": Layout(".html", _HTML, "<section>\nBODY\n</section>", "</html>"),
}


def page(title: str, sections: Iterable[Iterable[Block]], style: str) -> str:
    layout = LAYOUTS[style]
    parts = [
        layout.opening.replace("TITLE", getattr(escaping, style)(title)),
        *(layout.section.replace("BODY", "\n".join(render(blocks, style))) for blocks in sections),
        layout.closing,
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def latex_engine(title: str) -> str:
    """pdfLaTeX's own fonts end with the Latin alphabets."""
    return "pdflatex" if max(escaping.latex(title), default="") <= "ž" else "xelatex"
