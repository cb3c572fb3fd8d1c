"""The one HTML file."""

import base64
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
from marki.web.packing.parts import elements, python_elements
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
    own = {
        "languages": languages.packed().encode(),
        "tour": json.dumps(packed(tour, word_for_setup)).encode() if tour else b"",
    }
    kind, styles, sheet = "exhibit" if tour else "panel", ["stage", "page"], ""
    if course:
        kind, title = "practice", "Perceptron practice"
        styles.append("practice")
        sheet = _template("practice").substitute(course=html.escape(course))
    script = bundle.script("practice" if course else "page")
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
        parts=python_elements(tell) + elements(own),
        script=script,
        hash=_base64(hashlib.sha256(script.encode()).digest()),
    )


def _template(name: str) -> Template:
    return Template((_HERE / f"{name}.html").read_text("utf-8"))


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
