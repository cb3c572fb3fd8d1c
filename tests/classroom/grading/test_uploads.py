"""The filled-in export and the feedback zip, put to the rules of the course systems' importers.

The rules are in our own words, from these files:

- Moodle: mod/assign/feedback/offline/importgradeslib.php and locallib.php, for the worksheet;
  grade/import/csv/classes/load_data.php, for the gradebook; lib/csvlib.class.php and
  `unformat_float` in lib/moodlelib.php, for both; mod/assign/feedback/file/importziplib.php.
- Canvas: lib/gradebook_importer.rb; `infer_comment_context_from_filename` in its Assignment model;
  lib/content_zipper.rb, for the names in its zip.
"""

import csv
import io
import random
import re
import zipfile
from contextlib import chdir
from pathlib import Path

import pytest

from marki.cli import marki as command

ROSTER = """id,name,email
0041207,Ada Lovelace,ada@example.edu
0041311,Jürgen Müller,jm@example.edu
0041562,=Grace Hopper,grace@example.edu
0041999,Kurt Gödel,kurt@example.edu
"""
IDS = ["0041207", "0041311", "0041562", "0041999"]
WORKSHEET = """\ufeffIdentifier,"Full name","ID number",Grade,"Maximum Grade",\
"Last modified (grade)","Feedback comments"
"Participant 8004","Kurt Gödel",0041999,,20.00,-,
"Participant 8002","Jürgen Müller",0041311,,20.00,"Friday, 2 October 2026, 9:00 AM","Say ""w""
  first"
"Participant 8003","=Grace Hopper",0041562,,20.00,-,
"Participant 8001","Ada Lovelace",0041207,,20.00,-,
"""
CANVAS = """\ufeffStudent,ID,SIS User ID,SIS Login ID,Section,Week 30 (7),Week 3 (881),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,10.00,(read only)
"Lovelace, Ada",51,0041207,ada,A,4.50,,90.00
"Müller, Jürgen",52,,jm,A,EX,,
"Hopper, =Grace",53,0041562,grace,A,,,
"Gödel, Kurt",54,0041999,kurt,A,,6.00,
"Student, Test",99,,0a1b2c3d,A,,,
"""
MOODLE_NAMES = ["Ada Lovelace_8001", "Jürgen Müller_8002", "=Grace Hopper_8003"]
CANVAS_NAMES = ["lovelaceada_LATE_51_9034", "müllerjürgen_52_9035", "hoppergrace_53_9036"]


@pytest.fixture(scope="module")
def quiz(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("class")):
        Path("roster.csv").write_text(ROSTER, "utf-8")
        command.main(["quiz", "--roster", "roster.csv", "--seed", "1"], standalone_mode=False)
        return Path("quiz").resolve()


@pytest.fixture
def upload(cli, quiz):
    """Grades into an export. Ada is right, Jürgen slips, Grace is to judge and Kurt is missing."""

    def call(export, *options, names=IDS[:3], part="_"):
        ada, jurgen, grace = (
            (quiz / f"teacher/keys/{own}.md").read_text("utf-8") for own in IDS[:3]
        )
        second_sum = re.compile(r"(?m)^(\| +1 \| +2 \|[^|]*\|[^|]*\|)[^|]*")
        jurgen, grace = (second_sum.sub(r"\1 99 ", text) for text in (jurgen, grace))
        grace = grace.replace("η is 0.5", "η is 1")  # which makes it a sheet of another quiz
        with zipfile.ZipFile("all.zip", "w") as archive:
            for name, text in zip(names, (ada, jurgen, grace), strict=True):
                archive.writestr(f"{name}{part}hw.md", text)
        Path("export.csv").write_bytes(export if isinstance(export, bytes) else export.encode())
        Path("out.csv").unlink(missing_ok=True)
        return cli("grade", quiz, "all.zip", "--into", "export.csv", "-o", "out.csv", *options)

    return call


def slip_score(cli, quiz):
    rows = csv.DictReader(io.StringIO(cli("grade", quiz, "all.zip", "--format", "csv").out))
    statuses, scores = zip(*((row["status"], row["score"]) for row in rows), strict=True)
    assert statuses == ("marked", "marked", "to judge", "missing")
    return float(scores[1])


def rows_of(path, separator=","):
    text = Path(path).read_bytes().decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text), delimiter=separator))


def assert_only_column_differs(column, separator=","):
    old, new = rows_of("export.csv", separator), rows_of("out.csv", separator)
    for row in (*old, *new):
        del row[column]
    assert old == new


def moodle_takes(words, decimal_mark, maximum):
    """The grades that Moodle takes from out.csv, by the number of each participant."""
    header, *rows = rows_of("out.csv")  # in UTF-8 with commas, whatever the language
    assert {len(row) for row in rows} == {len(header)}
    identifier, grade, _ = map(header.index, words[:3])  # it needs the time of each grade too
    grades = {}
    for row in rows:
        if row[grade]:  # it skips an empty cell, and a number that is out of range
            number = float(row[grade].replace(decimal_mark, "."))
            assert 0 <= number <= maximum
            grades[int(row[identifier].removeprefix(words[3]))] = number
    return grades


@pytest.mark.parametrize("mark", ".,")
def test_moodle_takes_the_worksheet_and_the_feedback(cli, quiz, upload, mark):
    english = words = ["Identifier", "Grade", "Last modified (grade)", "Participant "]
    export = WORKSHEET
    if mark == ",":
        words = ["ID", "Bewertung", "Zuletzt geändert (Bewertung)", "Teilnehmer/in"]
        export = export.replace("20.00", '"20,00"')
        for old, new in zip(english, words, strict=True):
            export = export.replace(old, new)
    options = ("--column", words[1], "--out-of", 20, "--feedback", "back.zip")
    assert upload(export, *options, names=MOODLE_NAMES, part="_assignsubmission_file/").status == 0
    expected = {8001: 20, 8002: pytest.approx(20 * slip_score(cli, quiz), abs=0.005)}
    assert moodle_takes(words, mark, 20) == expected
    # A changed time would make a grade look stale, and a changed comment would replace the old.
    assert_only_column_differs(3)
    assert rows_of("out.csv")[-1][3] == f"20{mark}00"

    told = {}
    with zipfile.ZipFile("back.zip") as archive:
        for path in archive.namelist():
            folder, name = path.split("/")
            _, participant, *plugin = folder.split("_")
            assert (plugin, name[0] in ".~") == (["assignsubmission", "file"], False)
            told[int(participant)] = archive.read(path).decode()
    assert list(told) == [8001, 8002, 8003]
    assert all(own in text for own, text in zip(IDS, told.values(), strict=False))
    assert "%" not in told[8003]


def test_moodles_gradebook_gets_a_number_or_keeps_its_dash(upload):
    export = "First name,Email address,Assignment: Week 3 (Real),Last downloaded\n"
    export += "Ada,ADA@example.edu,-,1790000000\nKurt,kurt@example.edu,-,1790000000\n"
    outcome = upload(export, "--column", "Assignment: Week 3", "--out-of", 100)
    assert [row[2] for row in rows_of("out.csv")[1:]] == ["100.00", "-"]
    assert "no row that is surely that of 0041311, 0041562" in outcome.err
    assert "Check --out-of" not in outcome.err


@pytest.mark.parametrize("separator", ",;")
def test_canvas_takes_the_gradebook_and_the_feedback(cli, quiz, upload, separator):
    export = CANVAS
    if separator == ";":
        export = re.sub(r"(?<=\d)\.(?=\d\d)", ",", re.sub(r",(?! [^ ])", ";", CANVAS))
    options = ("--column", "Week 3", "--out-of", 10, "--feedback", "back.zip")
    assert upload(export, *options, names=CANVAS_NAMES).status == 0
    # Its headings, its rows on posting and on points possible, and its own ids must all stay.
    assert_only_column_differs(6, separator)
    header, posting, possible, *rows = rows_of("out.csv", separator)
    assert [header, posting, possible] == rows_of("export.csv", separator)[:3]
    # It takes the last point or comma for the decimal mark. An empty cell would erase Kurt's 6.
    grades = {row[1]: float(row[6].replace(",", ".")) for row in rows if row[6]}
    slip = pytest.approx(10 * slip_score(cli, quiz), abs=0.005)
    assert grades == {"51": 10, "52": slip, "54": 6}

    with zipfile.ZipFile("back.zip") as archive:
        # The first two numbers between underscores are the student and a file that they sent.
        found = [
            [part for part in name.split("_") if part.isdigit()] for name in archive.namelist()
        ]
        assert found == [["51", "9034"], ["52", "9035"], ["53", "9036"]]
        assert "Jürgen Müller (0041311)" in archive.read("müllerjürgen_52_9035_hw.txt").decode()


@pytest.mark.parametrize(
    ("encoding", "before", "after"),
    [
        (
            "utf-16",
            '"Last Name"\t"Student ID"\t"W"\r\n"Müller"\t"0041207"\t""\r\n',
            '"Last Name"\t"Student ID"\t"W"\r\n"Müller"\t"0041207"\t"5.00"\r\n',
        ),
        ("utf-8-sig", "OrgId,W,End\r\n#0041207,,#\r\n", "OrgId,W,End\r\n#0041207,5.00,#\r\n"),
        ("cp1252", "Nom;No;W\rMüller;41207;\r", "Nom;No;W\rMüller;41207;5.00\r"),
        ("utf-8", 'Marks\nname,x,W\n"Lovelace, Ada"', 'Marks\nname,x,W\n"Lovelace, Ada",,5.00'),
    ],
)
def test_every_other_byte_stays(upload, encoding, before, after):
    assert upload(before.encode(encoding), "--column", "W", "--out-of", 5).status == 0
    assert Path("out.csv").read_bytes() == after.encode(encoding)


def test_any_cells_around_the_column_stay(upload):
    rng = random.Random(1)
    cells = ["", "a b", 'say "x"', "a,b", "a;b", "two\nlines", "=1+1", "é\u2028", " x "]
    for _ in range(6):
        separator, column, file = rng.choice(",;\t"), rng.randrange(1, 6), io.StringIO()
        rows = [["id", *"ABCDE"], *([own, *rng.choices(cells, k=5)] for own in IDS)]
        for row in rows[1:]:
            row[column] = ""
        csv.writer(file, delimiter=separator, quoting=rng.randrange(2)).writerows(rows)
        assert upload(file.getvalue(), "--column", column + 1, "--out-of", 1).status == 0
        assert_only_column_differs(column, separator)
        assert rows_of("out.csv", separator)[1][column] == "1.00"


@pytest.mark.parametrize(
    ("export", "options", "offer"),
    [
        (CANVAS, [], "--column 'Week 3 (881)'"),
        (CANVAS, ["--column", "Week"], "--column 'Week 3 (881)'"),
        (CANVAS, ["--column", "Week 3"], "--out-of 10 "),
        (WORKSHEET, ["--column", "Grade"], "--out-of 20 "),
        (CANVAS, ["--column", "Week 30", "--out-of", 5], "--existing keep"),
        ("id,name,W\n0041207,Kurt Gödel,\n0041999,Ada Lovelace,", ["--column", "W"], "--id-column"),
        ("id,W\n1,\n", ["--column", "W"], "no student of this quiz"),
        (CANVAS, ["--column", "Week 3", "--out-of", "nan"], "above 0"),
    ],
    ids=range(8),
)
def test_asks_what_is_not_certain_and_writes_nothing(upload, export, options, offer):
    outcome = upload(export, *options, "--feedback", "back.zip")
    assert (outcome.status, offer in outcome.err) == (2, True)
    assert {path.name for path in Path().iterdir()} == {"all.zip", "export.csv"}


def test_a_grade_that_is_there_is_kept_or_replaced_as_told(upload):
    for existing, cell in (("keep", "4.50"), ("replace", "4.00")):
        outcome = upload(CANVAS, "--column", "Week 30", "--out-of", 4, "--existing", existing)
        assert rows_of("out.csv")[3][5] == cell
        assert "is out of 5" in outcome.err


def test_the_feedback_zip_stays_inside_itself_and_gives_each_student_a_file(cli, quiz):
    with zipfile.ZipFile("all.zip", "w") as archive:
        for name, own in zip(("../a/hw.md", "/a/hw.txt"), IDS, strict=False):
            key = (quiz / f"teacher/keys/{own}.md").read_text("utf-8")
            archive.writestr(name, f"Student id: {own}\n\n{key}")
    assert [cli("grade", quiz, "all.zip", "--feedback", "b.zip").status for _ in range(2)] == [0, 0]
    with zipfile.ZipFile("b.zip") as archive:
        assert archive.namelist() == ["a/hw.txt", "a/hw.txt.txt"]
