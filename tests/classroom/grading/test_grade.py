import csv
import html
import io
import json
import os
import random
import re
import shutil
import subprocess
import tomllib
import zipfile
from contextlib import chdir
from fractions import Fraction
from itertools import cycle
from pathlib import Path

import openpyxl
import pytest
import school
import students
from mangling import mangled
from textbook import worked

import marki
from marki import InputError, limits
from marki.classroom.grading.grader import grade
from marki.cli import marki as command
from marki.report import escaping

ROUNDS = int(os.environ.get("MARKI_FUZZ", 30))
HOSTILE = "=HYPERLINK(1) <b>&_*$"
ROSTER = f"id,name\n12,Ada Lovelace\n123,Alan Turing\n0041207,Grace Hopper\n7,{HOSTILE}\n"


@pytest.fixture(scope="module")
def quiz(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("class")):
        Path("roster.csv").write_text(ROSTER)
        options = "quiz --roster roster.csv --kind stop --seed 1 --format html"
        command.main(options.split(), standalone_mode=False)
        return Path("quiz").resolve()


def answers(quiz, stem):
    """The cells of the sheet's table and of its two answers, by the textbook's own rule."""
    tables = tomllib.loads((quiz / f"teacher/{stem}.toml").read_text(), parse_float=Fraction)
    inputs, targets = tables["records"]["inputs"], tables["records"]["targets"]
    steps = worked(
        inputs, [t == 1 for t in targets], tables["unit"], tables["training"] | {"steps": 16}
    )
    rows, trail = [], [tables["training"]["start"]]
    for step, (a, y, w) in enumerate(steps):
        epoch, record = divmod(step, 4)
        change = [new - old for new, old in zip(w, trail[-1], strict=True)]
        row = [epoch + 1, record + 1, 1, *inputs[record], targets[record], a, y, *change, *w]
        rows.append([f"{float(number):g}" for number in row])
        trail.append(w)
        if record == 3 and w in trail[:-1:4]:
            break
    stops = "yes" if trail[-5:] == [w] * 5 else "no"
    return rows, [f"({', '.join(rows[-1][-3:])})", stops]


def filled(quiz, stem, work_of=None, slip=False):
    """A student's workbook, filled in with their own work or another's."""
    rows, below = answers(quiz, work_of or stem)
    if slip:
        rows[1][6] = "99"
    book = openpyxl.load_workbook(quiz / f"students/{stem}.xlsx")
    sheet, file = book.active, io.BytesIO()
    labels = [cell.value for cell in sheet["A"]]
    for line, row in enumerate(rows, labels.index("epoch") + 2):
        for column, text in enumerate(row, 1):
            sheet.cell(line, column, text)
    for line, text in enumerate(below, labels.index("Final weights:") + 1):
        sheet.cell(line, 3, text)
    book.save(file)
    return file.getvalue()


def bare_table(quiz, stem):
    rows, (_, stops) = answers(quiz, stem)
    lines = ["w0,w1,w2", *(",".join(row[-3:]) for row in rows), "", f"Does it stop? {stops}"]
    return "\n".join(lines).encode()


def zipped(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


@pytest.fixture
def graded(quiz, tmp_path):
    def from_files(files):
        book = grade(quiz, zipped(tmp_path / "all.zip", files))
        assert list(tmp_path.iterdir()) == [tmp_path / "all.zip"]
        return {row.id: row for row in book.grades}, book.unclaimed

    return from_files


def outcomes(rows):
    return [(row.status, row.score) for row in rows.values()]


def test_moodles_zip_gives_a_row_for_every_student(quiz, graded):
    rows, unclaimed = graded(
        {
            "Ada Lovelace_123_assignsubmission_file_/work.csv": bare_table(quiz, "12"),
            "Alan Turing_12_assignsubmission_file_/scan.pdf": b"%PDF-1.7",
            "Alan Turing_12_assignsubmission_file_/123.xlsx": (
                quiz / "students/123.xlsx"
            ).read_bytes(),
            "Participant_7_assignsubmission_file_/x.xlsx": filled(quiz, "0041207"),
            "Participant_7_assignsubmission_file_/photo.jpg": b"\xff\xd8\xff",
            "__MACOSX/._7.xlsx": b"\0",
            "../../notes.txt": b"Hello",
        }
    )
    assert outcomes(rows) == [("marked", 1), ("unreadable", None), ("marked", 1), ("missing", None)]
    assert "Of 2 files" in rows["0041207"].comment
    assert list(unclaimed) == ["../../notes.txt"]


def test_a_class_goes_from_roster_to_gradebook(cli):
    school.write_roster(Path("roster.csv"), 10)
    cli("quiz", "--roster", "roster.csv", "--seed", 1)
    planted = school.hand_in(Path("quiz"), Path("all.zip"))
    book = grade("quiz", "all.zip")
    assert school.misgraded(planted, {row.id: (row.status, row.score) for row in book.grades}) == []
    assert book.mistakes["leaving out the bias"] == 1


def test_a_copy_is_someone_elses_variant_even_on_ones_own_sheet(quiz, graded):
    rows, _ = graded(
        {
            "lovelaceada_51_7_12.xlsx": filled(quiz, "12", work_of="7", slip=True),
            "turingalan_LATE_52_8_0041207-1.xlsx": filled(quiz, "0041207"),
            "hoppergrace_53_9_work.csv": bare_table(quiz, "123"),
        }
    )
    assert outcomes(rows) == [("someone else's variant", None)] * 3 + [("missing", None)]
    for own, other in {"12": "7", "123": "0041207", "0041207": "123"}.items():
        assert f"the exercise of {other}," in rows[own].comment
    assert "lovelaceada_51_7_12.xlsx" in rows["7"].comment
    assert "123" not in str(rows["0041207"].feedback())


def test_a_copy_with_any_mistake_is_found_and_no_honest_table_is_accused(cli):
    school.write_roster(Path("roster.csv"), 16)
    cli("quiz", "--roster", "roster.csv", "--seed", 2, "--format", "markdown")
    texts = {file.stem: file.read_text() for file in sorted(Path("quiz/teacher").glob("*.toml"))}
    ids, rng = list(texts), random.Random(1)

    def statuses(shift, layouts, mistakes):
        files = {}
        for number, (own, mistake) in enumerate(zip(ids, cycle(mistakes))):
            text = texts[ids[number - shift]]
            work = students.work(text, mistake, rng) or students.work(text)
            files.update([students.hand_in(work, rng.choice(layouts), ".csv", stem=own)])
        return {row.status for row in grade("quiz", zipped("all.zip", files)).grades}

    with_records = ["as printed", "a column a number", "vectors with the bias last"]
    assert statuses(1, with_records, ["slip"]) == {"someone else's variant"}
    assert statuses(1, with_records, students.MISTAKES) == {"someone else's variant"}
    assert statuses(0, list(students.LAYOUTS), students.MISTAKES) - {"to judge"} == {"marked"}


def test_a_slip_shared_with_a_classmate_gives_a_short_table_away(quiz, graded):
    text = (quiz / "teacher/123.toml").read_text()
    work = students.work(text, "slip", random.Random(1))
    table = students.hand_in(work, "a row an epoch", ".csv")[1]
    rows, _ = graded({"12.csv": table, "123.csv": table})
    assert (rows["123"].status, rows["12"].status) == ("marked", "someone else's variant")
    assert "the same weights as the table of 123" in rows["12"].comment
    assert graded({"12.csv": table})[0]["12"].status == "to judge"  # alone, it shows too little


def test_one_slip_that_gives_a_classmates_weights_by_chance_is_no_copy(cli):
    Path("roster.csv").write_text("id\nada\nalan")
    cli("quiz", "--roster", "roster.csv", "--seed", 1)
    for own, inputs, targets, start in (
        ("ada", [[1, 0], [1, 1], [-3, -2], [0, -1]], [1, -1, 1, 1], [2, 0]),
        ("alan", [[3, 2], [-3, -1], [1, 0], [3, -3]], [-1, 1, 1, 1], [1, -2]),
    ):
        Path(f"quiz/teacher/{own}.toml").write_text(
            f"records = {{inputs = {inputs}, targets = {targets}}}\nunit.bias_input = 0\n"
            f"training = {{rate = 0.5, start = {start}, max_epochs = 4}}"
        )
    # Alan's right table. Ada gets it by ending her first epoch with −2.5 for −1.5.
    table = "epoch,w1,w2\n1,0,-2.5\n2,0.5,-2.5\n3,0.5,-2.5"
    book = grade("quiz", zipped("all.zip", {"ada.csv": table, "alan.csv": table}))
    assert [(row.status, row.score) for row in book.grades] == [("marked", 0.6), ("marked", 1)]


def test_a_table_to_judge_has_no_score_and_counts_towards_nothing(cli, quiz):
    table = bare_table(quiz, "12").rpartition(b"?")[0].replace(b"w0,w1,w2\n", b"w0,w1,w2\n9")
    zipped("all.zip", {"12.csv": table + b"? Hm", "7.csv": bare_table(quiz, "7")})
    outcome = cli("grade", quiz, "all.zip", "--format", "csv", "--feedback", "back")
    ada, *_ = csv.DictReader(io.StringIO(outcome.out))
    assert (ada["score"], ada["status"]) == ("", "to judge")
    assert re.match(r"Provisionally [\d.]+%\. .*“Does it stop\? Hm”", ada["comment"])
    assert outcome.err.splitlines()[:3] == [
        "4 students: 1 marked, 1 to judge, 2 missing.",
        "Of those marked: mean 100%, median 100%, 1 at 100%.",
        "Waiting for you to judge: 12.",
    ]
    assert "%" not in Path("back/12.txt").read_text("utf-8")
    book = json.loads(cli("grade", quiz, "all.zip", "--format", "json").out)
    assert [bool(row["to_judge"]) for row in book["students"]] == [True, False, False, False]
    assert (book["students"][0]["score"], book["mistakes"]) == (None, {})


def test_a_file_to_judge_gives_way_only_to_one_that_is_right(quiz, graded):
    files = {"12.csv": bare_table(quiz, "12").rpartition(b"?")[0] + b"? Hm"}
    rows, _ = graded(files | {"12.xlsx": filled(quiz, "12", slip=True)})
    assert (rows["12"].status, "12.xlsx is marked at" in rows["12"].comment) == ("to judge", True)
    assert graded(files | {"12.xlsx": filled(quiz, "12")})[0]["12"].score == 1


def as_csv(workbook, encoding):
    sheet, text = openpyxl.load_workbook(io.BytesIO(workbook)).active, io.StringIO()
    csv.writer(text).writerows(sheet.values)
    return text.getvalue().encode(encoding, "replace")


@pytest.mark.parametrize("options", ["--seed 2", "--seed 2 --start zeros", "--seed 1 --rate 1"])
def test_right_work_on_a_sheet_of_another_quiz_goes_to_the_teacher(cli, quiz, options):
    Path("roster.csv").write_text(ROSTER)
    cli("quiz", "--roster", "roster.csv", "--kind", "stop", *options.split())
    other = Path("quiz")
    if "zeros" in options:
        for path in (other / "teacher").glob("*.toml"):
            path.write_text(path.read_text().replace('"zeros"', "[0, 0, 0]"))
    files = {"12.xlsx": filled(other, "12"), "123.csv": as_csv(filled(other, "123"), "cp1252")}
    files["7.csv"] = as_csv(filled(quiz, "7", slip=True), "cp1252")
    ada, alan, _, last = grade(quiz, zipped("all.zip", files)).grades
    for row in (ada, alan):
        assert (row.status, row.score, row.mistakes) == ("to judge", None, ())
        assert "not of this quiz" in row.to_judge[0]
    assert last.status == "marked"


def test_namesakes_are_told_apart_by_their_work_or_told_the_truth(cli):
    Path("roster.csv").write_text("id,name\na1,Li Wei\na2,Li Wei\nb1,Jo Ng\nb2,Jo Ng\nc1,Ada")
    cli("quiz", "--roster", "roster.csv", "--kind", "stop", "--seed", 1)
    files = {
        "Li Wei_5_assignsubmission_file/work.csv": bare_table(Path("quiz"), "a2"),
        "Li Wei_6_assignsubmission_file/work.xlsx": filled(Path("quiz"), "c1"),
        "Jo Ng_7_assignsubmission_file/scan.jpg": b"\xff\xd8\xff",
    }
    rows = grade("quiz", zipped("all.zip", files)).grades
    assert [row.score for row in rows] == [None, 1, None, None, None]
    assert "scan.jpg may be theirs" in rows[2].comment
    assert all("one that may be" in str(rows[place].feedback()) for place in (0, 2, 3))


def test_blackboards_receipt_is_no_file_of_the_students(quiz, graded):
    attempt = "Week_3_12_attempt_2026-10-02-09-00-00"
    rows, unclaimed = graded({f"{attempt}.txt": b"Name: Ada", f"{attempt}_a.jpg": b"\xff\xd8\xff"})
    assert (rows["12"].file, unclaimed) == (f"{attempt}_a.jpg", {})
    assert "files" not in rows["12"].comment


def test_ones_own_work_on_a_borrowed_sheet_is_marked(quiz, graded):
    rows, _ = graded({"12.xlsx": filled(quiz, "123", work_of="12")})
    assert outcomes(rows)[:2] == [("marked", 1), ("missing", None)]
    assert "The id inside is 123." in rows["12"].comment


def test_a_short_number_in_a_name_counts_only_if_the_work_bears_it_out(quiz, graded):
    rows, unclaimed = graded(
        {
            "7/homework 12.xlsx": filled(quiz, "123"),
            "homework 12.csv": bare_table(quiz, "12"),
            "homework 7.csv": bare_table(quiz, "0041207"),
        }
    )
    assert outcomes(rows) == [("marked", 1)] * 2 + [("missing", None)] * 2
    assert "the exercise of 0041207" in unclaimed["homework 7.csv"]


def test_a_sheet_saved_as_csv_in_a_windows_code_page_is_marked(quiz, graded):
    rows, _ = graded({"work.csv": as_csv(filled(quiz, "0041207"), "cp1252")})
    assert rows["0041207"].score == 1


def test_nothing_that_the_workbook_itself_says_is_taken_for_a_remark(quiz, graded):
    rows, _ = graded({"12.xlsx": filled(quiz, "12")})
    assert (rows["12"].score, rows["12"].result.not_marked) == (1, ())


def test_the_markdown_sheet_can_be_filled_in(cli):
    Path("roster.csv").write_text("id\na_1")
    cli("quiz", "--roster", "roster.csv", "--kind", "stop", "--format", "markdown", "--seed", 1)
    rows, (weights, stops) = answers(Path("quiz"), "a_1")
    sheet = Path("quiz/students/a_1.md").read_text("utf-8")
    for row in rows:
        sheet = re.sub(r"(?m)^[| ]+$", f"|||||{row[6]}|||({', '.join(row[-3:])})|", sheet, count=1)
    sheet = sheet.replace("weights:", f"weights: {weights}").replace(
        "it stop?", f"it stop? {stops}"
    )
    Path("mine.md").write_text(sheet, "utf-8")
    result = grade("quiz", "mine.md").grades[0].result
    assert (result.score, result.not_marked) == (1, ())


def test_the_best_of_two_files_counts(quiz, graded):
    rows, _ = graded({"12 (1).xlsx": filled(quiz, "12", slip=True), "12.xlsx": filled(quiz, "12")})
    assert (rows["12"].score, rows["12"].file) == (1, "12.xlsx")


def test_a_fault_in_marking_one_file_stops_nothing(quiz, graded, monkeypatch):
    monkeypatch.setattr("marki.classroom.grading.grader.Marks", lambda *_, **__: 1 / 0)
    rows, _ = graded({"12.csv": bare_table(quiz, "12")})
    assert (rows["12"].status, rows["12"].score) == ("unreadable", None)
    assert "ZeroDivisionError" in rows["12"].comment


@pytest.fixture
def folder(quiz, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/12.xlsx").write_bytes(filled(quiz, "12", slip=True))
    (tmp_path / "in/0041207.csv").write_bytes(bare_table(quiz, "0041207"))
    (tmp_path / "in/7.pdf").write_bytes(b"%PDF")
    return tmp_path / "in"


def test_the_csv_has_scores_only_where_a_file_was_marked(cli, quiz, folder):
    outcome = cli("grade", quiz, folder, "--format", "csv")
    ada, *others = csv.DictReader(io.StringIO(outcome.out))
    assert 0.8 < float(ada["score"]) < 1
    assert [(row["id"], row["score"], row["status"]) for row in others] == [
        ("123", "", "missing"),
        ("0041207", "1", "marked"),
        ("7", "", "unreadable"),
    ]
    assert others[-1]["name"] == f"'{HOSTILE}"
    assert "4 students: 2 marked, 1 missing, 1 unreadable." in outcome.err
    book = json.loads(cli("grade", quiz, folder, "--format", "json").out)
    assert [row["score"] for row in book["students"]] == [float(ada["score"]), None, 1, None]
    assert book["mistakes"] == {book["students"][0]["mistakes"][0]: 1}


@pytest.mark.parametrize(
    ("style", "suffix", "text"),
    [
        ("table", ".txt", "<b>&_*$"),
        ("html", ".html", "&lt;b&gt;&amp;_*$"),
        ("markdown", ".md", r"\<b\>\&\_\*\$"),
        ("latex", ".tex", r"\textless{}b\textgreater{}\&\_{*}\$"),
    ],
)
def test_names_stay_text_in_the_gradebook_and_the_feedback(cli, quiz, style, suffix, text):
    zipped("all.zip", {"\x1b[2J.txt": b"Hello"})
    outcome = cli("grade", quiz, "all.zip", "--format", style, "--feedback", "back")
    assert text in outcome.out
    assert "2J.txt" in outcome.out
    assert "\x1b" not in outcome.out
    assert text in Path(f"back/7{suffix}").read_text("utf-8")
    assert len(list(Path("back").iterdir())) == 4


def test_feedback_replaces_nothing_unasked_and_stays_out_of_the_inputs(cli, quiz, folder):
    assert cli("grade", quiz, folder, "--feedback", "back").status == 0
    assert "99" in Path("back/12.txt").read_text("utf-8")
    Path("back/7.txt").write_text("my remarks")
    assert cli("grade", quiz, folder, "--feedback", "back").status == 2
    assert Path("back/7.txt").read_text() == "my remarks"
    assert cli("grade", quiz, folder, "--feedback", "back", "--force").status == 0
    for place in (folder / "back", quiz / "students"):
        assert "inside the input" in cli("grade", quiz, folder, "--feedback", place).err
    assert not (folder / "back").exists()


def test_force_leaves_no_old_feedback_in_another_format_and_keeps_the_teachers(cli, quiz, folder):
    cli("grade", quiz, folder, "--feedback", "back")
    Path("back/12.md").write_text("my remarks")
    outcome = cli("grade", quiz, folder, "--feedback", "back", "--format", "html", "--force")
    names = {path.name for path in Path("back").iterdir()}
    assert names == {"12.html", "123.html", "0041207.html", "7.html", "12.md"}
    assert "back also holds 12.md" in outcome.err


def test_output_writes_a_gradebook_that_a_spreadsheet_opens_whole(cli, quiz, folder):
    printed = cli("grade", quiz, folder, "--format", "csv").out
    for name in ("g.csv", "g.xlsx", "g.json", "g.html") * 2:
        assert cli("grade", quiz, folder, "--output", name)[:2] == (0, "")
    assert Path("g.csv").read_bytes() == b"\xef\xbb\xbf" + printed.encode()
    assert len(json.loads(Path("g.json").read_text())["students"]) == 4
    assert Path("g.html").read_text("utf-8").startswith("<!DOCTYPE")
    *_, grace, last = openpyxl.load_workbook("g.xlsx").active.rows
    assert [cell.value for cell in grace[:4]] == ["0041207", "Grace Hopper", 1, "marked"]
    assert (last[1].value, last[1].data_type, last[2].value) == (HOSTILE, "s", None)


def test_a_refusal_of_one_output_writes_no_other(cli, quiz, folder):
    Path("g.csv").write_text("my marks")
    assert "--force" in cli("grade", quiz, folder, "-o", "g.csv", "--feedback", "back").err
    assert (Path("g.csv").read_text(), Path("back").exists()) == ("my marks", False)
    assert cli("grade", quiz, folder, "-o", "new.csv", "--feedback", folder / "back").status == 2
    assert {path.name for path in Path().iterdir()} == {"g.csv", "in"}


def test_a_file_that_is_too_large_or_oddly_packed_is_only_unreadable(quiz, graded, tmp_path):
    rows, _ = graded({"12.csv": b" " * (limits.WORKED_BYTES + 1), "7.csv": bare_table(quiz, "7")})
    assert (rows["12"].status, rows["7"].score) == ("unreadable", 1)
    assert "5,000,001 bytes" in rows["12"].comment
    packed = zipped(tmp_path / "b.zip", {"12.csv": bare_table(quiz, "12")}, zipfile.ZIP_BZIP2)
    assert "oddly packed" in grade(quiz, packed).grades[0].comment


@pytest.mark.parametrize(
    ("limit", "value"), [("SUBMITTED_FILES", 2), ("SUBMITTED_BYTES", 6), ("ZIP_INDEX_BYTES", 102)]
)
def test_a_zip_is_read_up_to_each_limit_and_no_further(graded, monkeypatch, limit, value):
    files = {"a.txt": b"abc", "b.txt": b"abc"}  # each takes 46 bytes and its name in the index
    monkeypatch.setattr(limits, limit, value)
    assert len(graded(files)[1]) == 2
    monkeypatch.setattr(limits, limit, value - 1)
    with pytest.raises(InputError, match="Too many"):
        graded(files)


def test_a_damaged_quiz_or_zip_is_named(cli, quiz, folder):
    Path("bad.zip").write_bytes(b"PK")
    assert "bad.zip is damaged" in cli("grade", quiz, "bad.zip").err
    assert "not a class's quiz" in cli("grade", folder, quiz).err
    shutil.copytree(quiz, "copy")
    Path("copy/teacher/12.toml").unlink()
    assert "lost the exercise" in cli("grade", "copy/teacher", folder).err
    index = Path("copy/teacher/quiz.json")
    index.write_text(index.read_text().replace('"12": {', '"../12": {'))
    assert "is damaged" in cli("grade", "copy", folder).err


def test_a_mangled_zip_gives_every_row_or_a_clear_error(quiz, tmp_path):
    rng, path, seen = random.Random(1), tmp_path / "all.zip", set()
    files = {
        "Ada Lovelace_5_assignsubmission_file_/12.csv": bare_table(quiz, "12"),
        "turingalan_LATE_52_8_123-1.xlsx": filled(quiz, "123"),
    }
    for _ in range(ROUNDS):
        name, data = rng.choice(list(files.items()))
        if rng.random() < 0.5:
            path.write_bytes(mangled(zipped(path, {name: data}).read_bytes(), rng))
        else:
            zipped(path, {"x" + mangled(name.encode(), rng).decode("latin-1"): mangled(data, rng)})
        try:
            book = grade(quiz, path)
        except InputError:
            seen.add("refused")
            continue
        assert [row.id for row in book.grades] == ["12", "123", "0041207", "7"]
        assert all((row.score is None) == (row.status != "marked") for row in book.grades)
        assert "marki failed" not in str(book)
        seen |= {row.status for row in book.grades}
    assert seen >= {"refused", "marked", "unreadable", "missing"}


@pytest.mark.slow
def test_a_sheet_that_a_spreadsheet_printed_as_a_pdf_is_marked(cli, quiz):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    Path("roster.csv").write_text(ROSTER)
    cli("quiz", "--roster", "roster.csv", "--kind", "stop", "--seed", 2)
    files = {
        "a.xlsx": filled(quiz, "12"),
        "b.xlsx": filled(quiz, "123", slip=True),
        "c.xlsx": filled(Path("quiz"), "0041207"),
    }
    for name, data in files.items():
        Path(name).write_bytes(data)
    profile = f"-env:UserInstallation={Path('profile').resolve().as_uri()}"
    options = ["--headless", "--convert-to", "pdf", "--outdir", "in"]
    subprocess.run(["soffice", profile, *options, *files], check=True)
    ada, alan, grace, _ = grade(quiz, "in").grades
    assert (ada.score, alan.status, len(alan.mistakes)) == (1, "marked", 1)
    assert "not of this quiz" in grace.to_judge[0]


@pytest.mark.slow
def test_the_web_page_keeps_a_draft_and_saves_a_file_that_is_marked(quiz, tmp_path):
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    rows, below = answers(quiz, "7")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        sheet = html.escape((quiz / "students/7.html").read_text("utf-8"))
        page.set_content(f'<iframe sandbox srcdoc="{sheet}"></iframe>')  # as in a course system
        assert "cannot save" in page.frame_locator("iframe").get_by_role("alert").inner_text()
        page.goto((quiz / "students/7.html").as_uri())
        assert page.get_by_role("alert").count() == 0
        page.get_by_label("Row 1, epoch").click()
        for text in (text for row in rows for text in row):
            page.keyboard.insert_text(text)
            page.keyboard.press("Tab")
        for label, text in zip(("Final weights", "Does it stop"), below, strict=True):
            page.get_by_label(label).fill(text)
        page.reload()
        with page.expect_download() as download:
            page.get_by_role("button").click()
        assert download.value.suggested_filename == "7.csv"
        download.value.save_as(tmp_path / "homework.csv")
    assert [row.score for row in grade(quiz, tmp_path).grades] == [None, None, None, 1]


@pytest.mark.parametrize(
    "module", ["feedback", "mistakes", "gradebook", "grader", "answers", "marks"]
)
def test_pdflatex_can_set_every_sign_that_feedback_uses(module):
    (path,) = Path(marki.__file__).with_name("classroom").rglob(f"{module}.py")
    source = path.read_text("utf-8")
    signs = set(source) - set("“”")  # LaTeX's own reading of UTF-8 has the quotes
    assert {sign for sign in signs if not escaping.latex(sign).isascii()} == set()
