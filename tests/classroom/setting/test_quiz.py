import shutil
import subprocess
import tomllib
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import pytest
from PIL import Image
from textbook import worked

TITLE = "100% of A&B_c <b>"
ALL_KINDS = ("--kind", "run", "--kind", "step", "--kind", "stop")


def files(folder="quiz"):
    return {path.name: path.read_bytes() for path in Path(folder).glob("*.*")}


def reworked(path):
    """The sums and the weights of an exercise, from the start on, by the textbook's own rule."""
    tables = tomllib.loads(path.read_text(), parse_float=Fraction)
    records, training = tables["records"], tables["training"]
    training |= {"steps": len(tables["expect"]["trail"])}
    high = [target == 1 for target in records["targets"]]
    sums, _, trail = zip(*worked(records["inputs"], high, tables["unit"], training), strict=True)
    assert list(trail) == tables["expect"]["trail"]
    return sums, [training["start"], *trail]


@pytest.mark.parametrize(
    ("key", "options"),
    [
        ("key.md", ""),
        ("key.md", "--set unit.coding=binary --set unit.tie=high --rate 1/3 --order reverse"),
        ("key.html", "--format html --set unit.bias_input=-1 --set unit.band=0.5"),
        ("key.tex", "--format latex --set unit.bias_input=0 --set unit.threshold=1 --start 0,0"),
    ],
)
def test_every_key_passes_check_and_verify(cli, key, options):
    assert cli("quiz", "--count", 12, "--no-plots", *ALL_KINDS, *options.split()).status == 0
    assert cli("verify", *Path("quiz").glob("key-*.toml")).out.count("[expect] holds") == 12
    scenarios = sorted(Path("quiz").glob("exercise-*.toml"))
    assert cli("verify", *scenarios).out.count("✓") == 12
    for scenario in scenarios:
        outcome = cli("check", scenario, f"quiz/{key}")
        assert (outcome.status, "left out" in outcome.out) == (0, False)


def test_only_the_files_named_key_hold_answers_and_students_get_none_of_them(cli):
    assert str(Path("quiz/students")) in cli("quiz", "--count", 2, "--kind", "stop").err
    handouts = files("quiz/students")
    assert set(handouts) == {"sheet.md", "exercise-01.toml", "exercise-02.toml"}
    assert {name: data for name, data in files().items() if name[:3] != "key"} == handouts
    for number in ("01", "02"):
        key = tomllib.loads(files()[f"key-{number}.toml"].decode())
        assert key.pop("expect")["trail"]
        assert tomllib.loads(handouts[f"exercise-{number}.toml"].decode()) == key
    # The limit on epochs must not tell whether the run stops.
    assert all(b"max_epochs = 4" in data for name, data in handouts.items() if ".toml" in name)


def test_a_sheet_can_be_filled_in_and_marked(cli):
    cli("quiz", "--count", 2, "--kind", "step", "--no-plots")
    assert cli("check", "quiz/exercise-02.toml", "quiz/sheet.md").status == 2
    _, (_, after) = reworked(Path("quiz/key-02.toml"))
    sheet = (
        Path("quiz/sheet.md").read_text("utf-8") + f"| | | | | | | | {' '.join(map(str, after))} |"
    )
    Path("mine.md").write_text(sheet, "utf-8")
    assert cli("check", "quiz/exercise-02.toml", "mine.md").status == 0


def test_the_seed_fixes_the_quiz(cli):
    for folder, seed, count in (("a", 7, 3), ("b", 7, 3), ("c", 8, 3), ("d", 7, 4)):
        cli("quiz", "--seed", seed, "--count", count, "--no-plots", "-o", folder)
    assert files("a") == files("b")
    assert files("a")["sheet.md"] != files("c")["sheet.md"]
    assert files("d")["sheet.md"].startswith(files("a")["sheet.md"])


@pytest.mark.parametrize(
    ("options", "corrections", "tie", "cycles"),
    [
        ("--corrections 3 --tie", 3, True, False),
        ("--corrections 0 --no-tie", 0, False, False),
        ("--corrections 4 --no-tie --cycles", 4, False, True),
        ("--corrections 5 --tie --kind stop --no-cycles", 5, True, False),
    ],
)
def test_exercises_are_as_hard_as_asked(cli, options, corrections, tie, cycles):
    cli("quiz", "--no-plots", *options.split())
    for number in range(1, 6):
        sums, weights = reworked(Path(f"quiz/key-0{number}.toml"))
        assert sum(a != b for a, b in pairwise(weights)) == corrections
        assert (0 in sums) == tie
        assert weights[-1] in weights[:-1:4]
        assert any(w != weights[-1] for w in weights[-5:]) == cycles


def test_does_it_stop_has_both_answers_and_the_sheet_hides_them(cli):
    cli("quiz", "--kind", "stop", "--count", 8, "--no-plots")
    key, sheet = (files()[name].decode() for name in ("key.md", "sheet.md"))
    assert "It stops." in key
    assert "It never stops." in key
    assert len({part.strip().count("\n") for part in sheet.split("## ")[1:]}) == 1


def test_takes_the_conventions_of_a_course(cli):
    course = (
        '[records]\ngate = "or"\n[unit]\ncoding = "binary"\n[training]\nrate = 1\nstart = "zeros"'
    )
    Path("course.toml").write_text(course)
    cli("quiz", "course.toml", "--no-plots")
    sheet = files()["sheet.md"].decode()
    assert "add Δw = η·(t − y)·x to the weights, where the rate η is 1." in sheet
    assert "The output y is 1 if the sum is above 0, and 0 if the sum is below 0." in sheet
    assert sheet.count("Start with w = (0, 0, 0).") == 5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--corrections 0 --cycles", "0 corrections, a cycle"),
        ("--kind step --cycles", "A single step cannot cycle"),
        ("--count 501", "1<=x<=500"),
        ("--epochs 2", "--corrections"),
        ("--start 1,2", "needs 3 numbers"),
        ("--order shuffle", "table or reverse order"),
        ("sigmoid", "hebbian or difference"),
        ("xor-solved", "1960 rig"),
    ],
)
def test_refuses_the_impossible_and_writes_nothing(cli, arguments, message):
    outcome = cli("quiz", *arguments.split())
    assert outcome.status == 2
    assert message in outcome.err
    assert not Path("quiz").exists()


def test_keeps_a_file_that_the_user_changed(cli):
    options = ("--count", 2, "--no-plots")
    assert [cli("quiz", *options).status for _ in range(2)] == [0, 0]
    Path("quiz/sheet.md").unlink()
    Path("quiz/key.md").write_text("my notes")
    before = files()
    outcome = cli("quiz", *options)
    assert (outcome.status, files()) == (2, before)
    assert "--force" in outcome.err
    assert "is an input" in cli("quiz", "quiz/exercise-01.toml", *options, "--force").err
    assert cli("quiz", *options, "--force").status == 0
    assert b"Exercise 2" in files()["key.md"]


def test_html_keeps_the_title_as_text_and_shows_the_plots(cli):
    options = ("--count", 1, "--format", "html", "--title", TITLE)
    assert [cli("quiz", *options).status for _ in range(2)] == [0, 0]
    key = files()["key.html"].decode()
    assert "<h1>100% of A&amp;B_c &lt;b&gt;: key</h1>" in key
    assert '<img src="key-01.png"' in key
    with Image.open("quiz/key-01.png") as plot:
        assert plot.width > 500


@pytest.mark.parametrize(("engine", "title"), [("pdflatex", TITLE), ("xelatex", "Персептрон")])
def test_latex_compiles_with_the_engine_that_it_names(cli, engine, title):
    assert engine in cli("quiz", "--count", 1, "--format", "latex", "--title", title).err
    if not shutil.which(engine):
        pytest.skip(f"{engine} is not installed")
    name = "sheet.tex" if engine == "xelatex" else "key.tex"
    subprocess.run([engine, "-interaction=batchmode", name], cwd="quiz", check=True)
    log = Path("quiz", name).with_suffix(".log").read_text("latin-1")
    assert "Missing character" not in log
    assert "Overfull" not in log
