import random
import re
from fractions import Fraction
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from textbook import exercises, worked

from marki.classroom.marking import marks
from marki.classroom.marking.marks import mark_file as mark
from marki.errors import InputError
from marki.runs.setup import set_up
from marki.scenario.scenario import Scenario

# OR from zeros at rate 0.5, as worked in any textbook
OR = ["-0.5,0.5,0.5", "0,0,1", *["0.5,0.5,0.5"] * 6]
TARGETS = ["-1", "1", "1", "1"] * 2
VECTORS = [f"({row})" for row in OR]
BIAS_LAST = ["0.5,0.5,-0.5", "0,1,0", *OR[2:]]


@pytest.fixture
def check(cli):
    def call(lines, *options, scenario="or", name="mine.csv", encoding="utf-8"):
        Path(name).write_text("\n".join(lines), encoding=encoding)
        return cli("check", scenario, name, *options)

    return call


@pytest.mark.parametrize("style", ["table", "csv", "markdown", "latex"])
@pytest.mark.parametrize(
    "arguments",
    [
        *("or", "xor", "and-stuck", "not-by-hand", "two-gates", "forced", "margin"),
        *("or --steps 1", "and --rate 1/3", "xor --epochs 3", "or --order shuffle"),
        *("and --set training.batch=true", "sigmoid --epochs 3", "oja --steps 9"),
        *("voted --steps 9", "and --start random --set training.quantised=false"),
    ],
)
def test_passes_what_run_prints(cli, check, arguments, style):
    name, *options = arguments.split()
    printed = cli("run", name, *options, "--format", style).out
    outcome = check([printed], *options, scenario=name, name="a.tex" if style == "latex" else "a")
    assert (outcome.status, outcome.err) == (0, "")


@pytest.mark.parametrize("style", ["csv", "markdown"])
@pytest.mark.parametrize("name", ["three-classes", "t-or-j"])
def test_passes_wide_tables(cli, check, name, style):
    assert check([cli("run", name, "--format", style).out], scenario=name).status == 0
    assert "no column of weights" in check([cli("run", name).out], scenario=name).err


@pytest.mark.parametrize(
    "lines",
    [
        OR,
        VECTORS,
        ["0,0,0", *OR],
        ["w after", "(0, 0, 0)", *VECTORS[:3], *["none"] * 5],
        [*VECTORS[:3], "-", "--", '"', "same", "no change"],
        ["W0,W1,W2", *OR[:3], "-,-,-", '",","', "none", "〃,〃,〃", "-"],
        ["w₀ w₁ w₂", "−0.5 0.5 0.5", "0 0 1", "1/2 1/2 1/2", *['" " "'] * 5],
        ["Bias;w_1;w_2", *(row.replace(",", ";").replace(".", ",") for row in OR)],
        ["w1,w2,b", *BIAS_LAST],
        ["w1,w2,w0", *BIAS_LAST],
        ["w (w1, w2, b)", *(f"[{row}]" for row in BIAS_LAST)],
        ["w\tb", "(0.5, 0.5)\t-0.5", "(0, 1)\t0", "(0.5, 0.5)\t0.5", *["-\t-"] * 5],
        ["step,weights", "start,(0,0,0)", *(f"{i},{w}" for i, w in enumerate(VECTORS, 1))],
        [f"{i},{row}" for i, row in enumerate(OR, 1)],
        ["step,w0,w1,w2", *(f"{i},{row}" for i, row in enumerate([*OR[:3], *[",,"] * 5], 1))],
        ["My homework", "Epoch 1", "w0,w1,w2", *OR[:4], "", "Epoch 2", "w0,w1,w2", *OR[4:]],
        ["w0,w1,w2", *OR, "Final weights: (0.5, 0.5, 0.5)"],
        ["w0,w1,w2,remark", *(f"{row},my note" for row in OR[:2]), *OR[2:]],
        ["w0,w1,w2,y,w0,w1,w2", *map(",".join, zip(["0,0,0", *OR], TARGETS, OR, strict=False))],
        [*OR, *OR[4:]],
    ],
)
def test_passes_tables_as_students_type_them(check, lines):
    outcome = check(lines)
    assert (outcome.status, outcome.err) == (0, "")


def test_reads_spreadsheets_and_utf_16(cli, check):
    book = openpyxl.Workbook()
    for row in [["b", "w1", "w2"], *([float(w) for w in row.split(",")] for row in OR)]:
        book.active.append(row)
    book.save("mine.xlsx")
    assert cli("check", "or", "mine.xlsx").status == 0
    assert check([cli("run", "or").out], name="mine.txt", encoding="utf-16").status == 0


@pytest.mark.parametrize(
    ("third", "two_thirds", "status"),
    [("1/3", "2/3", 0), ("0.33", "0.67", 0), ("0.3", "0.7", 0), ("0.333", "0.666", 1), (0, 1, 1)],
)
def test_thirds_may_be_rounded(check, third, two_thirds, status):
    rows = [f"-{third},{third},{third}", f"0,0,{two_thirds}", *[f"{third},{third},{third}"] * 6]
    assert check(rows, "--rate", "1/3").status == status


@settings(max_examples=40)
@given(exercises())
def test_right_tables_always_pass(tmp_path_factory, exercise):
    inputs, targets, unit, training = exercise
    rows = [" | ".join(map(str, (a, y, *w))) for a, y, w in worked(*exercise)]
    header = ["sum", "output", *(f"w{i}" for i in range(len(training["start"])))]
    if max(len(cell) for row in rows for cell in row.split()) <= 40:  # the limit on digits
        path = tmp_path_factory.getbasetemp() / "right.txt"
        path.write_text("\n".join([" | ".join(header), *rows]))
        assert mark(set_up(Scenario(inputs, targets, unit=unit, training=training)), path).right


def student(mistake, inputs, targets, w, rate, tie, steps):
    """(sum, weights) after each step, with one mistake made throughout."""
    for step in range(steps):
        x, t = [1, *inputs[step % len(inputs)]], targets[step % len(inputs)]
        if step % len(inputs) == 0:
            first = w
        terms = [a * b for a, b in zip(first if mistake == "first weights" else w, x, strict=True)]
        if mistake == "sign slip" and step == 2:
            terms[1] = -terms[1]
        a = sum(terms[mistake == "leaving out the bias" :])
        y = (a > 0) - (a < 0) or {"low": -1, "high": 1, "undecided": 0}[tie]
        gain = {
            "zero sum": t * (y != t and a != 0),
            "after a correct record": t,
            "doubled step": t - y,
            "0/1 targets": max(t, 0) * (y != t),
        }.get(mistake, t * (y != t))
        x[0] = {"leaving out the bias": 0, "once for each input": len(x) - 1}.get(mistake, 1)
        w = [a + rate * gain * b for a, b in zip(w, x, strict=True)]
        yield a, w


@pytest.mark.parametrize(
    "mistake",
    [
        *("zero sum", "after a correct record", "leaving out the bias", "once for each input"),
        *("first weights", "sign slip", "doubled step", "0/1 targets", "without a clean epoch"),
    ],
)
def test_names_the_planted_mistake(tmp_path, monkeypatch, mistake):
    monkeypatch.setattr(marks, "other_conventions", lambda *_: [])  # for speed
    rng, path, changed = random.Random(mistake), tmp_path / "mine.csv", 0
    for _ in range(30):
        width, records = rng.randint(2, 3), rng.randint(3, 4)
        inputs = [[rng.randint(-2, 2) for _ in range(width)] for _ in range(records)]
        targets = [1, -1, *rng.choices([1, -1], k=records - 2)]
        start = [rng.randint(-1, 1) for _ in range(width + 1)]
        rate, tie = Fraction(1, rng.randint(1, 3)), rng.choice(["low", "high", "undecided"])
        task = inputs, targets, start, rate, tie, 3 * records
        right, rows = list(student(None, *task)), list(student(mistake, *task))
        length = {"epochs": 3}
        if mistake == "without a clean epoch":
            moves = [i for i, (_, w) in enumerate(right) if w != (right[i - 1][1] if i else start)]
            if not moves or moves[-1] >= 2 * records:
                continue
            if len(moves) == moves[-1] + 1:
                continue  # those rows alone are a right table of corrections
            rows, length = right[: moves[-1] + 1], {}
        with_sums, with_start = rng.random() < 0.5, rng.random() < 0.5
        lines = [[a] * with_sums + w for a, w in [("", start)] * with_start + rows]
        header = ["sum"] * with_sums + [f"w{i}" for i in range(width + 1)]
        path.write_text("\n".join(",".join(map(str, line)) for line in [header, *lines]))
        scenario = Scenario(inputs, targets, unit={"tie": tie}, rate=rate, start=start, **length)
        marking = mark(set_up(scenario), path)
        same = [row[not with_sums :] for row in rows] == [row[not with_sums :] for row in right]
        assert marking.right == same
        if not same:
            changed += 1
            report = str(marking).splitlines()
            assert any(mistake in line for line in report if re.search(" mistake| habit", line))
    assert changed >= 5


def test_lists_every_explanation_that_fits(check):
    # The first sum is 0 and its target low: three ways to see nothing to correct.
    out = check(["w0,w1,w2", "0,0,0"], "--steps", "1").out
    assert "counting a zero sum as correct" in out
    assert "0/1 targets under hebbian" in out
    assert "--set unit.tie=low" in out
    assert "doubled" not in out


def test_shows_the_first_wrong_cell_and_charges_one_slip_once(check):
    # After the slip, (0, 0, 1) + 0.5·(1, 1, −1) should have been (0.5, 0.5, 0.5).
    outcome = check(["w0,w1,w2", *OR[:2], *["0.5,0.6,0.5"] * 6])
    assert outcome.status == 1
    assert "line 4, step 3 (epoch 1, record 3): w₁ is 0.6, but should be 0.5." in outcome.out
    assert "sum = 0·1 + 0·1 + 1·(−1) = −1" in outcome.out
    assert "5 of the 5 later rows right" in outcome.out
    assert "work: they get all 4 records right. But the procedure gives (0.5, 0.5" in outcome.out


def test_a_rounded_slip_is_charged_once(check):
    # −1.33 for −0.33 leaves record 2 wrong, and −4/3 + 1/3 is −1, not −1.00 + 0.003.
    rows = ["w0,w1,w2", "-1.33,0.33,0.33", "-1,0,0.67", "-0.67,0.33,0.33"]
    assert "2 of the 2 later rows right" in check(rows, "--rate", "1/3", "--steps", "3").out


@pytest.mark.parametrize("column", ["x1", "t", "sum", "output", "dw2", "w0"])
def test_marks_every_column_of_the_working(cli, check, column):
    header, *rows = [line.split(",") for line in cli("run", "or", "--format", "csv").out.split()]
    rows[-1][header.index(column)] = "7"
    outcome = check([",".join(row) for row in (header, *rows)])
    assert outcome.status == 1
    assert "line 9, step 8 (epoch 2, record 4)" in outcome.out
    assert "is 7, but" in outcome.out
    assert "too soon" not in outcome.out or column == "w0"


@pytest.mark.parametrize(
    "changes",
    [
        *(["unit.tie=low"], ["unit.coding=binary"], ["unit.bias_input=-1"], ["unit.bias_input=0"]),
        *(["training.rate=0.1"], ["training.order=reverse"], ["training.batch=true"]),
        ["unit.tie=high", "training.rate=1"],
    ],
)
def test_names_the_convention_that_makes_a_table_right(cli, check, changes):
    options = [word for change in changes for word in ("--set", change)]
    outcome = check([cli("run", "or", "--format", "csv", *options).out])
    assert outcome.status == 1
    assert re.search(f"right in a course where [^:]+: {' '.join(options)}\n", outcome.out)


def test_the_start_that_it_names_can_be_pasted(cli, check):
    rows = ["step,w", "start,(1/3,1,1)", *["1,-"] * 4]
    assert """--set training.start='["1/3",1,1]'""" in check(rows).out
    assert check(rows, "--set", 'training.start=["1/3",1,1]').status == 0


@pytest.mark.parametrize(
    ("scenario", "lines", "message"),
    [
        ("xor-solved", OR, "1960 rig"),
        ("or --set hardware.end_stop=2", OR, "hardware.end_stop"),
        ("or", [], "has no rows"),
        ("or", ["w0,w1,w2"], "has no rows"),
        ("or", ["w0,w1,w2", "1,x,2"], "mine.csv, line 2: w is 'x'"),
        ("or", ["(1,2,3,4,5)"], "5 numbers"),
        ("or", ["epoch,sum,output,note", "1,0,0,0"], "no column of weights"),
        ("or", OR[:1] * 10_001, "Too many rows"),
    ],
)
def test_refuses_bad_input(check, scenario, lines, message):
    name, *options = scenario.split()
    outcome = check(lines, *options, scenario=name)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


def test_mangled_tables_end_in_a_mark_or_a_message(cli, tmp_path):
    rng, setup, path = random.Random(0), set_up("or"), tmp_path / "mangled.txt"
    sound = [cli("run", "or", "--format", style).out for style in ("csv", "markdown", "table")]
    outcomes = set()
    for _ in range(200):
        text = list(rng.choice([*sound, "\n".join(OR), "\n".join(VECTORS)]))
        for _ in range(rng.randint(1, 4)):
            text[rng.randrange(len(text))] = rng.choice(["", *'(),;|"-/.09ew#\n\t'])
        path.write_text("".join(text), encoding="utf-8")
        try:
            outcomes.add(mark(setup, path).right)
        except InputError:
            outcomes.add("refused")
    assert outcomes == {True, False, "refused"}
