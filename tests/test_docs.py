"""The examples in docs and docstrings run, links lead somewhere, and no key is undocumented."""

import doctest
import re
import tomllib
from importlib import import_module
from pathlib import Path

import pytest
from pages import BLOCK, PAGES, ROOT, run_page

from marki.scenario.settings import SETTINGS, TABLES

MODULES_WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted((ROOT / "marki").rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run_and_its_links_hold(page, tmp_path):
    run_page(page, tmp_path)
    for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


@pytest.mark.parametrize("name", MODULES_WITH_EXAMPLES)
def test_a_modules_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    module = import_module(name)
    failed, attempted = doctest.testmod(module)
    assert (failed, attempted) == (0, Path(module.__file__).read_text("utf-8").count(">>> "))


def documented_keys(page, table):
    """The keys that a page gives as code, in a part that is about this table of settings.

    Such a part is a section with `[table]` in its heading, or that table of a TOML example.
    """
    parts = []
    for language, _, text in BLOCK.findall(page):
        if language == "toml":
            tables = re.split(r"^(?=\[\w+\])", text, flags=re.MULTILINE)
            parts += [part for part in tables if part.startswith(f"[{table}]")]
    for section in re.split(r"^#+ ", BLOCK.sub("", page), flags=re.MULTILINE):
        heading, _, text = section.partition("\n")
        if f"`[{table}]`" in heading:
            parts.append(text)
    text = "\n".join(parts)
    keys = set(re.findall(r"^(?:# )?(\w+) = ", text, re.MULTILINE))
    for code in re.findall(r"`([^`]+)`", text):
        keys.add(code.partition(" = ")[0])
    return keys


def test_a_key_counts_only_as_code_and_only_under_its_own_table():
    page = (
        "```toml\n[unit]\ntie = 1  # or band\n[training]\nrate = 1\n```\n"
        "## `[unit]`\nA threshold, `coding` and `compete = true`.\n## `[hardware]`\n`dead`\n"
    )
    assert documented_keys(page, "unit") == {"tie", "coding", "compete"}


REFERENCE = (ROOT / "docs" / "reference.md").read_text("utf-8")


@pytest.mark.parametrize("table", TABLES)
def test_the_reference_gives_every_key(table):
    keys = {name.partition(".")[2] for name in SETTINGS if name.startswith(f"{table}.")}
    assert keys - documented_keys(REFERENCE, table) == set()


def test_the_reference_gives_every_choice():
    choices = {(name, word) for name in SETTINGS for word in SETTINGS[name].allowed.choices}
    named = {(name, word) for name, word in choices if isinstance(word, str)}
    assert {(name, w) for name, w in named if not re.search(f'[`"]{w}[`"]', REFERENCE)} == set()


def test_the_reference_gives_the_declared_defaults():
    (example,) = re.findall(r'title="all.toml"\n(.*?)```', REFERENCE, re.DOTALL)
    written = tomllib.loads(example)
    tables = "unit", "training", "timing"
    shown = {f"{table}.{key}": value for table in tables for key, value in written[table].items()}
    for key, value in re.findall(r"^\| `(\w+)` \| (\d+|false) \|", REFERENCE, re.MULTILINE):
        shown[f"association.{key}"] = tomllib.loads(f"value = {value}")["value"]
    assert shown == {
        name: setting.default
        for name, setting in SETTINGS.items()
        if name.startswith((*tables, "association")) and setting.default is not None
    }


def test_the_reference_and_the_help_give_every_short_form(cli):
    short = {f"--{name.partition('.')[2]}": s for name, s in SETTINGS.items() if s.option}
    listed = re.search(r"short forms, so that.*?They are (.*?)\.\n", REFERENCE, re.DOTALL)[1]
    assert set(re.findall(r"--[\w-]+", listed)) == {*short, "--test", "--prepare", "--as-typed"}
    help_text = " ".join(cli("run", "--help").out.split())
    for option, setting in short.items():
        assert f"{option} {setting.option} {setting.meaning}" in help_text
