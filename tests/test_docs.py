"""The docs' examples run, their links lead somewhere, and the reference has every key."""

import re

import pytest
from pages import PAGES, ROOT, run_page

from marki.scenario.settings import TABLES


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run_and_its_links_hold(page, tmp_path):
    run_page(page, tmp_path)
    for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w ]", "", text).replace(" ", "-") for text in headings]


def test_the_reference_names_every_key():
    words = set(re.findall(r"\w+", (ROOT / "docs" / "reference.md").read_text("utf-8")))
    assert {key for table in TABLES.values() for key in table.__annotations__} <= words
