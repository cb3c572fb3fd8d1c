"""A run's views as files and figures."""

from pathlib import Path

import pytest
from scripts import needs_chinese

import marki


@pytest.mark.parametrize(
    ("name", "view", "words"),
    [
        ("xor-hidden", "hidden", "Hidden space"),
        ("weight-space", "weights", "every record right"),
        ("proof", "proof", "‖w‖ ≤ R√k"),
        ("delta", "error", "Error surface"),
        ("or", "table", "(−0.5, 0.5, 0.5)"),
    ],
)
def test_plot_draws_the_view_that_is_named(cli, name, view, words):
    assert cli("run", name, "--plot", "a.svg", "--view", view).status == 0
    assert words in Path("a.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("run or --plot a.svg --view hidden", "needs hidden or association units. This"),
        ("run or --plot a.svg --view prof", "Did you mean 'proof'?"),
        ("run or --view proof", "--view needs --plot"),
        ("record alphabet a.png --view boundary", "needs a table's columns"),
        ("watch or --start random --view proof", "needs a start of zeros"),
        ("watch or --view curve", "There is no view called 'curve'"),
    ],
)
def test_a_view_that_does_not_suit_is_refused_before_any_work(cli, line, message):
    outcome = cli(*line.split())
    assert (outcome.status, outcome.out, list(Path().iterdir())) == (2, "", [])
    assert message in outcome.err


def test_a_wide_table_keeps_to_the_page():
    figure = marki.run("or", records={"width": 7}, start="random", steps=9).plot("table")
    figure.draw_without_rendering()
    lines = [text for text in figure.axes[0].texts if len(text.get_text()) > 150]
    assert len(lines) == 2 + 9
    for line in lines:
        assert 0 < line.get_window_extent().x0 < line.get_window_extent().x1 < figure.bbox.x1


def test_the_released_names_still_draw():
    figure = marki.run("or").plot("boundary", "weights", "curve")
    titles = {axes.get_title() for axes in figure.axes}
    assert {"Decision boundary", "Weights over time", "Records wrong"} <= titles


def test_all_that_is_written_lies_on_the_page(iris):
    figure = marki.run(iris[1], split=0.2).plot("boundary")
    figure.draw_without_rendering()
    (left, bottom), (right, top) = figure.get_tightbbox().get_points()
    assert min(left, bottom, figure.get_figwidth() - right, figure.get_figheight() - top) >= 0


@needs_chinese
@pytest.mark.filterwarnings("error")
def test_a_plot_finds_a_font_for_its_labels():
    figure = marki.run(marki.Scenario([[0, 0], [1, 1]], ["猫", "犬"])).plot("boundary")
    assert figure.png()  # matplotlib warns of any glyph that it lacks


def test_a_plot_says_once_that_no_font_has_a_character(cli):
    Path("t.csv").write_text("a,b,kind\n0,0,x\U0010fffc\n1,1,y\n", "utf-8")
    outcome = cli("run", "t.csv", "--plot", "a.png")
    assert outcome.status == 0
    assert outcome.err.count("No font on this computer has") == 1
    assert "Glyph" not in outcome.err
