"""A score is explained, or it goes to the teacher. Nor is a mistake ever named on a guess."""

import io
import json
import os
import random
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

import pytest
import students

from marki.classroom.marking.marks import Marks
from marki.classroom.marking.procedure import Procedure
from marki.classroom.reading.submission import read_submission
from marki.errors import InputError
from marki.runs.setup import set_up
from marki.scenario.scenario import Scenario

# By hand, the corrections are at steps 2, 3, 5 and 7, and epoch 3 is clean.
EXERCISE = """
    [records]
    inputs = [[3, -2], [1, 1], [-3, 0], [2, 2]]
    targets = [1, 0, 1, 0]
    [unit]
    coding = "binary"
    tie = "high"
    threshold = 0.2
    bias_input = 0
    [training]
    rule = "difference"
    rate = 0.1
    start = [0.3, -0.1]
    max_epochs = 5
"""
WORK = students.work(EXERCISE)
HEADER = ["x1", "x2", "t", "sum", "y", "w1", "w2"]


@pytest.fixture(scope="module")
def marks(tmp_path_factory):
    def call(rows, name="mine.csv", exercise=EXERCISE):
        if exercise not in setups:
            (path := tmp_path_factory.mktemp("exercise") / "a.toml").write_text(exercise)
            setups[exercise] = set_up(path)
        if isinstance(rows, list):
            rows = students.as_file(rows, Path(name).suffix)
        data = rows.encode() if isinstance(rows, str) else rows
        return Marks(Procedure(setups[exercise]), read_submission(name, data))

    setups = {}
    return call


def cells(rows=WORK.rows):
    return [students.PLAIN.numbers([*r.x, r.t, r.total, r.output, *r.after]) for r in rows]


def test_right_weights_beside_a_column_that_is_wrong_throughout_are_to_judge(cli):
    rows = cells([replace(row, total=row.total + 5) for row in WORK.rows])
    Path("a.toml").write_text(EXERCISE)
    Path("mine.csv").write_bytes(students.as_file([HEADER, *rows], ".csv"))
    status, out, _ = cli("check", "a.toml", "mine.csv", "--format", "json")
    result = json.loads(out)
    assert (status, result["right"], result["mistakes"]) == (1, False, [])
    assert result["to_judge"][0].startswith("The weights follow the rule, but")
    assert "Provisional score: 0%" in result["feedback"]
    assert "mistake," not in result["feedback"]


def test_a_wrong_input_that_spoils_nothing_may_belong_to_a_table_beside(marks):
    rows = [[*row, "", row[1]] for row in cells()]
    rows[5][-1] = "0.1"  # the rate, noted beside the table
    assert "may have misread" in marks([[*HEADER, "", "x2"], *rows]).to_judge[0]


def test_final_weights_are_not_blamed_when_most_of_the_working_was_not_read(marks):
    one_step = "[records]\ninputs = [[-3, 3]]\ntargets = [1]\n"
    one_step += "[training]\nrate = 0.1\nstart = [1, 0, -2]\nsteps = 1"
    lines = [["Quantity", "Value"], ["Starting weights", "(1, 0, -2)"]]
    lines += [["Input (with x0)", "(1, -3, 3)"], ["Sum", "1 + 0 - 6 = -5"], ["Output", "-1"]]
    lines += [
        ["Target", "+1"],
        ["Correction Δw", "(1, -3, 3)"],
        ["Weights afterwards", "(2, -3, 1)"],
    ]
    result = marks(lines, "mine.docx", one_step)
    assert result.to_judge[-1].startswith("Most of the working was not understood")


def test_a_few_separate_slips_are_scored_and_more_are_not(marks):
    rows = cells()
    for step, score in ((1, 15 / 16), (4, 14 / 16), (6, 13 / 16), (8, None)):
        rows[step - 1][3] = "7"
        result = marks([HEADER, *rows])
        assert bool(result.to_judge) == (score is None)
        assert result.mistakes == (("a slip in the sum",) if score else ())
        assert score in (None, result.score)


@pytest.mark.parametrize(
    "words", ["Epoch 3: all four correct.", "One more pass changes nothing, so it converges there."]
)
def test_a_clean_epoch_in_words_is_to_judge(marks, words):
    short = [HEADER, *cells()[:8], []]
    assert words in marks([*short, [words]]).to_judge[0]
    result = marks([*short, ["Does it stop? Yes"], ["Thanks!"]])
    assert (result.to_judge, result.mistakes) == ([], ("stopping without a clean epoch",))


def test_a_line_that_may_be_the_missing_row_is_to_judge(marks):
    rows = cells()
    rows[5] = [" ".join(rows[5])]
    assert "Steps are missing" in marks([HEADER, *rows]).to_judge[0]


@pytest.mark.parametrize(
    ("line", "right"),
    [("Endgewichte -0.1 -0.4", True), ("Endgewichte 0.1 -0.4", False), ("Final: -0.4 -0.1", False)],
)
def test_final_weights_that_were_not_understood_are_to_judge(marks, line, right):
    result = marks([HEADER, *cells(), [], [line]])
    assert (result.right, bool(result.to_judge)) == (right, not right)


def test_a_sum_may_have_the_threshold_taken_off(marks):
    rows = cells(
        [replace(row, total=row.total - WORK.exercise.unit["threshold"]) for row in WORK.rows]
    )
    assert marks([HEADER, *rows]).right
    rows[0][3] = "7"
    assert "sum is 7, but should be 0.9" in str(marks([HEADER, *rows]))


@pytest.mark.parametrize(
    "header",
    [
        "Eingabe eins,Eingabe zwei,Ziel,Summe,Ausgabe,Gewicht eins,Gewicht zwei",
        "x1,x2,Cible,Somme,Sortie,w1 après,w2 après",
        "x1(n),x2(n),d(n),v(n),y(n),w1(n+1),w2(n+1)",
    ],
)
def test_a_column_is_known_by_its_numbers(marks, header):
    rows = cells()
    assert marks([header.split(","), *rows]).right
    rows[3][3] = "7"
    assert not marks([header.split(","), *rows]).right


def in_floats(exercise):
    """The rows as a student's program prints them, and whether it gave a tie the wrong output."""
    inputs, targets, unit, training = students.read_exercise(exercise)
    w, rows = [float(each) for each in training["start"]], []
    for right in students.work(exercise).rows:
        x, t = inputs[right.record - 1], targets[right.record - 1]
        total = w[0] * x[0] + w[1] * x[1]
        y = int(total >= float(unit["threshold"]))
        w = [wi + 0.1 * (t - y) * xi for wi, xi in zip(w, x, strict=True)]
        rows.append([*map(repr, [*x, t, total, y, *w])])
        if y != right.output:
            return rows, True
    return rows, False


def test_residue_costs_nothing_and_a_tie_that_it_decides_is_named(marks):
    rng, outcomes = random.Random(0), []
    for _ in range(30):
        inputs = [[rng.randint(-3, 3), rng.randint(-3, 3)] for _ in range(4)]
        exercise = EXERCISE.replace("[[3, -2], [1, 1], [-3, 0], [2, 2]]", str(inputs))
        rows, missed_tie = in_floats(exercise)
        outcomes.append(missed_tie)
        if missed_tie:
            exercise = exercise.replace("max_epochs = 5", f"steps = {len(rows)}")
            result = marks([HEADER, *rows], exercise=exercise)
            assert result.mistakes == ("a tie that floating-point rounding decided",)
        else:
            name = "mine.xlsx" if len(outcomes) % 5 == 0 else "mine.csv"
            assert marks([HEADER, *rows], name, exercise).right
    assert 1 < sum(outcomes) < 20


def test_a_table_with_no_right_correction_has_less_than_half(marks):
    result = marks([HEADER, *cells(students.work(EXERCISE, "reversed").rows)])
    assert result.mistakes == (students.MISTAKES["reversed"].named,)
    assert result.score < 0.5


def test_mistakes_that_fit_equally_well_are_given_as_equals():
    # NOT from zeros: only the bias could move, on a sum of 0, and it never does.
    scenario = Scenario(
        [[0], [1]], [1, 0], unit={"coding": "binary", "tie": "low"}, rule="difference"
    )
    table = "x1,t,sum,y,w0,w1\n" + "0,1,0,0,0,0\n1,0,0,0,0,0\n" * 3
    result = Marks(Procedure(set_up(scenario)), read_submission("a", table.encode()))
    assert set(result.mistakes[0].split(", or ")) == {
        "counting a zero sum as correct",
        "leaving out the bias",
        "skipping a correction",
    }


def test_a_dropped_minus_in_a_weight_is_always_a_sign_slip(marks):
    rng, tried = random.Random(0), 0
    for _ in range(12):
        exercise = students.random_exercise(rng)
        header, *rows = students.LAYOUTS["a column a number"](
            students.work(exercise), students.PLAIN
        )
        places = [
            (row, at)
            for row in rows
            for at, name in enumerate(header)
            if name.endswith("after") and row[at].startswith("-")
        ]
        for row, at in rng.sample(places, min(3, len(places))):
            changed = [*row[:at], row[at][1:], *row[at + 1 :]]
            result = marks([header, *(changed if r is row else r for r in rows)], "a.csv", exercise)
            assert result.mistakes[0] == "a sign slip in the new weights"
            tried += 1
    assert tried > 20


def test_a_mistake_that_the_other_rows_belie_is_only_a_slip(marks):
    rows = cells()
    rows[1][5:] = "-0.7", "-1.1"  # as if η had been left out, which it is nowhere else
    assert marks([HEADER, *rows]).mistakes == ("a slip in the new weights",)


def named(row, between=", "):
    x, w = students.PLAIN.vector(row.x), students.PLAIN.vector(row.after)
    return between.join([f"x={x}", f"t = {row.t}", f"w·x = 1 + 1 = {float(row.total)}", f"w={w}"])


def lined_up(header, rows):
    return "\n".join("".join(f"{cell:>7}" for cell in row) for row in (header, *rows))


def notebook(printed):
    code = {"source": ["w = [9, 9]\n"], "outputs": [{"text": printed.splitlines(keepends=True)}]}
    return json.dumps({"cells": [{"source": ["# Homework"]}, code]}, indent=1)


def zipped(parts):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def from_word_on_the_web(rows):
    with zipfile.ZipFile(io.BytesIO(students.as_file(rows, ".docx"))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["_rels/.rels"] = parts["_rels/.rels"].replace(b"document.xml", b"document2.xml")
    parts["word/document2.xml"] = parts.pop("word/document.xml")
    return zipped(parts)


def open_document(rows):
    cell = "<table-cell><p>{}</p></table-cell>"
    body = "".join(f"<table-row>{''.join(map(cell.format, row))}</table-row>" for row in rows)
    kind = "application/vnd.oasis.opendocument.text"
    return zipped({"mimetype": kind, "content.xml": f"<table>{body}</table>"})


def with_blanks(rows):
    """With Δw empty where nothing changes, as it is in most rows."""
    changes = (students.PLAIN.numbers(r.change) if any(r.change) else ["", ""] for r in rows)
    body = ([*row[:5], *dw, *row[5:]] for row, dw in zip(cells(rows), changes, strict=True))
    return [[*HEADER[:5], "Δw1", "Δw2", *HEADER[5:]], *body]


def as_json(rows):
    steps = [{"x": r.x, "sum": float(r.total), "w": [*map(float, r.after)]} for r in rows]
    return json.dumps({"steps": steps}, indent=1)


FILES = {
    "a line a step.txt": lambda rows: "Start: w = (0.3, -0.1)\n" + "\n".join(map(named, rows)),
    "a line a value.md": lambda rows: "\n".join(f"- {named(r, chr(10) + '- ')}" for r in rows),
    "dump.json": as_json,
    "data frame.txt": lambda rows: lined_up(
        ["", *HEADER], [[at, *row] for at, row in enumerate(cells(rows))]
    ),
    "blanks.txt": lambda rows: lined_up(with_blanks(rows)[0], with_blanks(rows)[1:]),
    "printed.ipynb": lambda rows: notebook(lined_up(HEADER, cells(rows))),
    "web.docx": lambda rows: from_word_on_the_web([HEADER, *cells(rows)]),
    "writer.odt": lambda rows: open_document([HEADER, *cells(rows)]),
    "plain.pdf": lambda rows: students.as_pdf([["My homework"], *with_blanks(rows), ["1"]]),
    "ruled.pdf": lambda rows: students.as_pdf([["My homework"], *with_blanks(rows)], ruled=True),
}


@pytest.mark.parametrize("name", FILES)
def test_reads_what_programs_print_and_save(marks, name):
    result = marks(FILES[name](WORK.rows), name)
    assert result.right
    assert not any("column" in each for each in result.not_marked)
    rows = [*WORK.rows[:3], replace(WORK.rows[3], total=7), *WORK.rows[4:]]
    result = marks(FILES[name](rows), name)
    assert "sum is 7" in str(result)
    # A value that was picked out of running text may have been picked wrongly.
    assert bool(result.to_judge) == name.startswith(("a line", "dump"))


@pytest.mark.parametrize("becomes", [r"\leftarrow", r"\gets", "becomes", "wird"])
def test_weights_that_running_text_does_not_yield_were_not_left_unchanged(marks, becomes):
    def step(row):
        x, before, after = map(students.PLAIN.vector, (row.x, row.before, row.after))
        update = f" Update: $w {becomes} {after}$." if any(row.change) else f" Still $w={before}$."
        return rf"\item $x={x}$, $t={row.t}$: $w\cdot x={float(row.total)}$.{update}"

    result = marks("\n".join(map(step, WORK.rows)), "steps.tex")
    assert result.right or (result.to_judge and not result.mistakes)


@pytest.mark.parametrize(
    "text",
    [
        "I add (0.1, 0.1) and the weights become (0.2, -0.2), and so on.\nIn the end w = {w}",
        ">> hist\n\nhist =\n\n{rows}\n\n>> w\n\nw =\n\n{w}\n",
    ],
)
def test_working_of_which_only_the_end_was_read_is_no_other_convention(marks, text):
    rows = lined_up(cells()[0], cells()[1:])
    result = marks(text.format(rows=rows, w=students.PLAIN.vector(WORK.rows[-1].after)), "a.txt")
    assert result.right or result.to_judge


def test_tables_that_stand_side_by_side_are_not_taken_for_one_with_slips(marks):
    rows = [left + right for left, right in zip(cells()[:4], cells()[8:], strict=True)]
    result = marks([HEADER + HEADER, *rows, HEADER, *cells()[4:8]])
    assert "side by side" in " ".join(result.to_judge)


def test_a_pdf_has_limits_and_a_scan_is_said_to_be_one():
    bomb = b"%PDF-1.4\nstream\n" + zlib.compress(bytes(50_000_001), 1) + b"endstream"
    for data, message in (
        (students.as_pdf([]), "a.pdf is a scan"),
        (students.as_pdf([["1"]], pages=51), "Too many pages in a.pdf: 51"),
        (bomb, "bytes in a.pdf once unpacked"),
    ):
        with pytest.raises(InputError, match=message):
            read_submission("a.pdf", data)


def test_mangled_pdfs_end_in_a_score_or_a_message(marks, capsys):
    rng, outcomes = random.Random(0), set()
    sound = [students.as_pdf([HEADER, *cells()[:3]], ruled=ruled) for ruled in (False, True)]
    for _ in range(int(os.environ.get("MARKI_FUZZ", "40"))):
        data = bytearray(rng.choice(sound))
        for _ in range(rng.randint(1, 6)):
            place = rng.randrange(5, len(data))
            data[place : place + rng.randint(0, 4)] = rng.randbytes(rng.randint(0, 4))
        try:
            outcomes.add(0 <= marks(bytes(data), "a.pdf").score < 1)
        except InputError as error:
            outcomes.add("a.pdf" in str(error) and "refused")
    assert outcomes == {True, "refused"}
    assert capsys.readouterr().err == ""
