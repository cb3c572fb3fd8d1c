import io
import re
import shutil
import tomllib
import zipfile
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import openpyxl
import pytest
from textbook import worked

import marki

BINARY = "--rule difference --set unit.coding=binary --set unit.tie=high"


def write_roster(*ids):
    Path("roster.csv").write_text("\n".join(["id", *map(str, ids)]), "utf-8")


def quiz(cli, options=""):
    return cli("quiz", "--roster", "roster.csv", *options.split())


def files(folder="quiz"):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def reworked(path):
    """An exercise's sums and its weights from the start on, by the textbook's own rule."""
    tables = tomllib.loads(path.read_text("utf-8"), parse_float=Fraction)
    records, training = tables["records"], tables["training"]
    start = [0, 0, 0] if training["start"] == "zeros" else training["start"]
    training = {"steps": 28} | training | {"start": start, "rate": Fraction(training["rate"])}
    high = [target == 1 for target in records["targets"]]
    sums, trail = [], [start]
    for a, _, w in worked(records["inputs"], high, tables["unit"], training):
        sums.append(a)
        trail.append(w)
        if len(sums) % 4 == 0 and w in trail[:-1:4]:
            break
    return sums, trail


def work_of(path):
    sums, trail = reworked(path)
    return len(sums), sum(a != b for a, b in pairwise(trail)), 0 in sums


def all_text(path):
    """With every part of a workbook, its properties among them."""
    if path.suffix != ".xlsx":
        return path.read_text("utf-8")
    with zipfile.ZipFile(path) as book:
        return "\n".join(book.read(name).decode() for name in book.namelist())


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--kind stop",
        "--kind step",
        f"--kind stop --rate 1/3 --start zeros {BINARY}",
        "--corrections 3 --no-tie --rate 0.1 --set unit.bias_input=0",
    ],
)
def test_the_exercises_differ_and_take_the_same_work(cli, options):
    write_roster(*range(10))
    assert quiz(cli, f"--seed 1 {options}").status == 0
    paths = list(Path("quiz/teacher").glob("*.toml"))
    trails = [reworked(path)[1] for path in paths]
    assert len(set(map(str, trails))) == 10
    assert all(trail[-1] != trail[0] for trail in trails)
    ((_, corrections, tie),) = set(map(work_of, paths))
    assert corrections in ([1] if "step" in options else range(3, 7))
    if "--corrections" in options:
        assert (corrections, tie) == (3, False)
    if "stop" in options:
        assert {trail[-5:] == [trail[-1]] * 5 for trail in trails} == {False, True}


@pytest.mark.parametrize("style", ["html", "markdown", "latex"])
def test_a_search_of_the_students_folder_finds_no_answer(cli, style):
    ids = [f"s{letter}" for letter in "abcdef"]
    write_roster(*ids)
    quiz(cli, f"--kind stop --seed 987654 --format {style}")
    shapes, stops = set(), set()
    for stem in ids:
        _, trail = reworked(Path(f"quiz/teacher/{stem}.toml"))
        stops.add(trail[-5:] == [trail[-1]] * 5)
        vectors = [f"({', '.join(f'{float(x):g}' for x in w)})" for w in trail]
        (key,) = Path("quiz/teacher/keys").glob(f"{stem}.*")
        assert vectors[-1] in re.sub(r"−|\$-\$", "-", all_text(key))  # so the search can find one
        sheets = sorted(Path("quiz/students").glob(f"{stem}.*"))
        for path in sheets:
            text = re.sub(r"−|\$-\$", "-", all_text(path))
            assert set(re.findall(r"\((?:-?[\d.]+, ){2}-?[\d.]+\)", text)) == {vectors[0]}
            assert not re.search("987654|seed|It stops|never stops|Settled|Cycling|hidden=", text)

        # All but the id, the start and the records is the same for everyone.
        (sheet,) = openpyxl.load_workbook(Path(f"quiz/students/{stem}.xlsx"))
        cells = [[cell.value for cell in row] for row in sheet.rows]
        top = [row[0] for row in cells].index("record")
        del cells[top + 1 : top + 5]
        (page,) = (all_text(path) for path in sheets if path.suffix != ".xlsx")
        without_own = str(cells).replace("−", "-").replace(vectors[0], "").replace(repr(stem), "")
        shapes.add((without_own, page.count("\n")))
    assert (len(shapes), stops) == (1, {False, True})
    assert len(files("quiz/students")) == 2 * len(ids)


@pytest.mark.slow
def test_the_largest_class_gets_exercises_that_may_end_either_way(cli):
    write_roster(*range(2000))
    assert quiz(cli, "--kind stop --seed 1").status == 0
    assert len(files("quiz/students")) == 2000


def test_a_late_student_changes_nobody_elses_files(cli):
    write_roster("007", "12")
    quiz(cli, "--corrections 3")
    before = files()
    assert "already has an exercise" in quiz(cli, "--corrections 3").err
    assert files() == before

    write_roster("7", "late")  # a spreadsheet has dropped the zeros, and one student has left
    outcome = quiz(cli, "--corrections 3")
    assert "Added 1 student: late." in outcome.err
    assert "keeps 1 student" in outcome.err
    changed = {path.name for path, data in files().items() if before.get(path) != data}
    assert changed == {"quiz.json", "late.toml", "late.xlsx", "late.md"}
    assert len(set(map(work_of, Path("quiz/teacher").glob("*.toml")))) == 1


def test_the_same_seed_does_not_give_a_late_student_an_earlier_exercise(cli):
    for size in (1, 2, 3):
        write_roster(*range(size))
        quiz(cli, "--seed 5")
    assert len({str(reworked(path)) for path in Path("quiz/teacher").glob("*.toml")}) == 3


def test_lost_sheets_are_made_again_from_the_teachers_files(cli):
    write_roster(1)
    quiz(cli, "--format html")
    sheet = Path("quiz/students/1.html")
    before = sheet.read_bytes()
    sheet.unlink()
    quiz(cli, "--format html")
    assert sheet.read_bytes() == before


def test_an_empty_sheet_is_made_again(cli):
    write_roster(1)
    quiz(cli)
    Path("quiz/students/1.xlsx").write_bytes(b"")
    assert quiz(cli).status == 0
    assert "Start with" in all_text(Path("quiz/students/1.xlsx"))


def test_a_corrected_name_reaches_every_sheet_and_the_gradebook(cli):
    Path("roster.csv").write_text("id,name\n1,Ada Lovelase\n2,Alan")
    quiz(cli, "--format html")
    before = files()
    Path("roster.csv").write_text("id,name\n1,Ada Lovelace\n2,")
    assert "Corrected the name on the sheets of 1." in quiz(cli).err
    changed = {path for path, data in before.items() if path.read_bytes() != data}
    assert {path.name for path in changed} == {"1.xlsx", "1.html", "quiz.json"}
    assert all("Lovelace" in all_text(path) for path in changed)
    assert [row.name for row in marki.grade("quiz", "roster.csv").grades] == [
        "Ada Lovelace",
        "Alan",
    ]


def test_a_question_is_asked_with_options_and_a_late_student_needs_no_second_answer(cli):
    Path("roster.csv").write_text("Nummer,Name,Email\n0041207,Ada,ada@example.edu")
    outcome = quiz(cli)
    assert (outcome.status, "--id-column Nummer  # Nummer: 0041207" in outcome.err) == (2, True)
    assert "the ids are from 'Nummer'" in quiz(cli, "--id-column Nummer").err
    with Path("roster.csv").open("a") as roster:
        roster.write("\n0041311,Alan,alan@example.edu")
    assert "Added 1 student: 0041311." in quiz(cli).err


def test_a_quiz_of_version_1_is_graded_and_takes_a_late_student(cli):
    shutil.copytree(Path(__file__).parents[1] / "quiz-version-1", "quiz")
    before = files()
    Path("in").mkdir()
    shutil.copy("quiz/teacher/keys/0041311.md", "in/weili_52_9_a.md")
    Path("in/weili_51_8_a.jpg").touch()  # only the stored numbers tell these namesakes apart
    expected = [("unreadable", None), ("marked", 1)]
    assert [(row.status, row.score) for row in marki.grade("quiz", "in").grades] == expected
    write_roster("0041207", "0041311", "late")
    assert "Added 1 student: late." in quiz(cli).err
    assert [path.name for path in before if path.read_bytes() != before[path]] == ["quiz.json"]
    assert len(set(map(work_of, Path("quiz/teacher").glob("*.toml")))) == 1
    assert [(row.status, row.score) for row in marki.grade("quiz", "in").grades[:2]] == expected


@pytest.mark.parametrize("folder", ["quiz", "."])
def test_force_leaves_nothing_of_the_old_quiz_and_all_that_is_the_teachers(cli, folder):
    write_roster(1)
    cli("quiz", "--count", 3, "--no-plots", "--format", "html", "-o", folder)
    own = ["notes/a.txt", "students/sheet.pdf", "students/exercise-09.toml", "key.md.bak"]
    for path in (Path(folder, name) for name in own):
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")

    def names():
        return {path.relative_to(folder).as_posix() for path in files(folder)} - {"roster.csv"}

    outcome = cli("quiz", "--count", 1, "--no-plots", "--force", "-o", folder)
    assert "also holds exercise-09.toml, sheet.pdf" in outcome.err
    sheet = {"sheet.md", "exercise-01.toml", "students/sheet.md", "students/exercise-01.toml"}
    assert names() == {*own, *sheet, "key.md", "key-01.toml"}
    quiz(cli, f"--force -o {folder}")
    teachers = {"teacher/1.toml", "teacher/keys/1.md", "teacher/quiz.json"}
    assert names() == {*own, *teachers, "students/1.xlsx"}
    assert not list(Path().glob(".*"))


def test_only_force_replaces_a_quiz_and_it_leaves_no_old_sheet(cli):
    write_roster(1, 2)
    quiz(cli, "--format html")
    before = files()
    outcome = quiz(cli, "--rate 1")
    assert (outcome.status, files()) == (2, before)
    assert "training.rate was '1/2', and now is '1'" in outcome.err
    write_roster(1)
    assert quiz(cli, "--rate 1 --force").status == 0
    assert {path.name for path in files()} == {"quiz.json", "1.toml", "1.xlsx", "1.md"}


def test_each_new_quiz_differs_unless_it_is_seeded(cli):
    write_roster(1)
    for options in ("-o a", "-o b", "-o c --seed 0", "-o d --seed 0"):
        quiz(cli, options)
    a, b, c, d = (Path(folder, "teacher/1.toml").read_text() for folder in "abcd")
    assert a != b
    assert c == d


def test_any_id_gets_a_safe_file_of_its_own_and_stays_text(cli):
    ids = ["ab", "AB", "../x", "a/b", "a_b", "NUL", ".a", "a@b.edu", "=1+1", "<b>&", "é" * 100]
    write_roster(*ids)
    assert quiz(cli, "--format html --kind step --title <i>=A1").status == 0
    names = [
        "ab",
        "AB~2",
        "_._x",
        "a_b",
        "a_b~2",
        "_NUL",
        "_a",
        "a@b.edu",
        "_1+1",
        "_b__",
        "é" * 60,
    ]
    assert {path.stem for path in Path("quiz/students").iterdir()} == set(names)
    for name, text in zip(names, ids, strict=True):
        data = Path(f"quiz/students/{name}.xlsx").read_bytes()
        cell = openpyxl.load_workbook(io.BytesIO(data)).active["C2"]
        assert (cell.value, cell.data_type) == (text, "s")
    page = Path("quiz/students/_b__.html").read_text("utf-8")
    assert "<td>&lt;b&gt;&amp;</td>" in page
    assert "<i>" not in page


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--count 3", "Leave out --count"),
        ("--kind run --kind step", "only one --kind"),
        ("--start zeros --no-tie", "No small problem"),
        ("--rule delta --kind stop", "never stops"),
    ],
)
def test_refuses_the_impossible_and_writes_nothing(cli, options, message):
    write_roster(1, 2)
    outcome = quiz(cli, options)
    assert (outcome.status, Path("quiz").exists()) == (2, False)
    assert message in outcome.err
