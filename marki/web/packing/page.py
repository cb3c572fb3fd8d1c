"""The one HTML file."""

import base64
import gzip
import hashlib
import html
import json
from collections.abc import Callable, Mapping
from importlib.metadata import version
from pathlib import Path
from string import Template
from typing import NamedTuple

from marki.exhibit.tours.packing import packed
from marki.exhibit.tours.tour import Tour, translated
from marki.files import FileKind
from marki.language import Languages
from marki.runs.setup import Setup
from marki.web import bundle
from marki.web.links import page_contents, word_for_setup
from marki.web.packing.parts import parts
from marki.web.words import page_words

_HERE = Path(__file__).parent
PAGE = FileKind(
    "a page of marki's", rb'<!doctype html>.*<meta name="generator" content="marki page">'
)


class FirstPictures(NamedTuple):
    """WebP pictures of the panel, one of which is shown while Python starts."""

    wide: bytes
    upright: bytes


def page_text(
    setups: Mapping[str, Setup],
    pictures: FirstPictures,
    tell: Callable[[str], None],
    *,
    languages: Languages,
    tour: Tour | None,
    course: str | None,
) -> str:
    """A page with these set-ups by name, and the bundled scenarios. It opens on the first.

    With a `tour` it is an exhibit that plays that, and with a `course` from `packed_course` it sets
    exercises. `tell` hears of any long wait. Raises InputError if a tool is missing or a set-up too
    large.
    """
    titles = [setup.problem.scenario.title for setup in setups.values()]
    contents = page_contents(zip(setups, titles, map(word_for_setup, setups.values()), strict=True))
    with languages.speaking():
        words = page_words()
        title = titles[0] if len(titles) == 1 else words["name"]
        if tour and tour.title:
            title = translated(tour.title)
    texts = {
        "languages": languages.packed(),
        "tour": json.dumps(packed(tour, word_for_setup)) if tour else "",
    }
    own = {name: gzip.compress(text.encode(), mtime=0) for name, text in texts.items()}
    scripts = (
        f'<script id="part-{name}" type="application/gzip">{_base64(content)}</script>'
        for name, content in (parts(tell) | own).items()
    )
    modules, styles, sheet = [bundle.script("page")], ["stage", "page"], ""
    kind = "exhibit" if tour else "panel"
    if course:
        kind, title = "practice", "Perceptron practice"
        modules.append(bundle.script("practice"))
        styles.append("practice")
        sheet = _template("practice").substitute(course=html.escape(course))
    hashes = (_base64(hashlib.sha256(module.encode()).digest()) for module in modules)
    return _template("page").substitute(
        {f"word_{key}": html.escape(word) for key, word in words.items()},
        title=html.escape(title),
        language=html.escape(languages.first.code.replace("_", "-")),
        kind=kind,
        sheet=sheet,
        zoom=", maximum-scale=1, user-scalable=no" if tour else "",
        version=version("marki"),
        style=bundle.style(*styles),
        wide=_base64(pictures.wide),
        upright=_base64(pictures.upright),
        contents=contents,
        parts="\n".join(scripts),
        modules="\n".join(f'<script type="module">{module}</script>' for module in modules),
        hashes=" ".join(f"'sha256-{each}'" for each in hashes),
    )


def _template(name: str) -> Template:
    return Template((_HERE / f"{name}.html").read_text("utf-8"))


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
