"""Every message that the panel can show, gathered from the source, the scenarios and the tour."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file

from marki.exhibit.tours.reading import BUNDLED_FILE
from marki.report.names import LABEL, ORDER, OWN_LABELS, READOUT, RULE, SCENARIO, SYSTEM
from marki.rules import RULES
from marki.runs.setup import set_up
from marki.scenario.catalogue import TOPICS, bundled_names
from marki.scenario.settings import ORDERS, READOUTS

_PACKAGE = Path(__file__).parent.parent
_SETTINGS = {
    RULE: tuple(RULES),
    ORDER: ORDERS,
    READOUT: READOUTS,
    SYSTEM: ("alpha", "beta", "gamma"),
    LABEL: OWN_LABELS,
}


def template() -> Catalog:
    """A catalogue of all the messages, each with the places that show it, and no translation."""
    catalogue = Catalog(project="marki")
    for path in sorted(_PACKAGE.rglob("*.py")):
        if "marki.language" not in path.read_text("utf-8"):
            continue
        place = path.relative_to(_PACKAGE).as_posix()
        found = extract_from_file("python", path, comment_tags=["Translators:"])
        for _line, message, comments, context in found:
            catalogue.add(message, None, [(place, 0)], auto_comments=comments, context=context)
    for place, context, message in _written_elsewhere():
        catalogue.add(message, None, [(place, 0)], context=context)
    return catalogue


def _written_elsewhere() -> Iterator[tuple[str, str | None, str]]:
    """The place, the context and the text of each message that is data, and not source."""
    for context, names in _SETTINGS.items():
        yield from (("settings", context, name) for name in names)
    yield from (("topics", None, topic) for topic in TOPICS)
    for name in bundled_names():
        problem, place = set_up(name, deck=False).problem, f"scenarios/{name}.toml"
        yield place, SCENARIO, problem.scenario.title
        yield place, SCENARIO, problem.scenario.about
        labels = [label.text for column in problem.classes.labels for label in column]
        for word in (*labels, *problem.records.rows.input_names):
            if word.isalpha() and len(word) > 1:  # a letter's name is its picture
                yield place, LABEL, word
    tour = tomllib.loads(BUNDLED_FILE.read_text("utf-8"))
    for table in (tour, *tour["stop"]):
        yield from (("tour.toml", None, table[key]) for key in ("title", "caption") if key in table)
