"""Money and percentages, saved as a spreadsheet shows them, are the numbers that its cells hold."""

import csv
import random
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import marki


def german(text):
    return text.translate(str.maketrans(",.", ".,"))


def accounts(number):
    if not number:
        return " $-   "
    return f" $({-number:,.2f})" if number < 0 else f" ${number:,.2f} "


# The separator, and how money, a percentage and a plain number are shown
STYLES = {
    "dollars": (",", lambda n: f"${n:,.2f}".replace("$-", "-$"), "{:.1%}".format, str),
    "brackets": (",", lambda n: f"(${-n:,.2f})" if n < 0 else f"${n:,.2f}", "{:.2%}".format, str),
    "accounts": (",", accounts, "{:.1%}".format, str),
    "pounds": ("\t", "£{:.2f}".format, "{:.1%}".format, str),
    "euros": (
        ";",
        lambda n: german(f"{n:,.2f} €"),
        lambda n: german(f"{n * 100:.1f}\N{NO-BREAK SPACE}%"),
        lambda n: german(str(n)),
    ),
}
LOANS = "income,rate,repaid\n$900,28%,no\n$4000,7.5%,yes\n$1500,31%,no\n$3200,4%,yes\n"


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, rows, separator=","):
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows(rows)


def run(text, **settings):
    Path("t.csv").write_text(text, encoding="utf-8")
    return marki.run("t.csv", **settings)


@pytest.mark.filterwarnings("ignore::marki.InputWarning")
@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("seed", range(12))
def test_a_formatted_table_gives_the_run_of_its_plain_numbers(style, seed):
    rng, (separator, *shows) = random.Random(seed), STYLES[style]
    size = rng.choice([4, 9, 70, 600])
    columns = [
        [
            Decimal(rng.choice([0, *rng.sample(range(-(10**6), 10**6), 7)])) / 100
            for _ in range(size)
        ],
        [Decimal(rng.randrange(-200, 1500)) / 1000 for _ in range(size)],
        [Decimal(rng.randrange(1, 99, 2)) / 4 for _ in range(size)],
        [("good", "bad")[row % 2] for row in range(size)],
    ]
    if rng.random() < 0.5:
        columns[3][0] = "fair"  # a first record that is like no other is still no header
    if size > 50:
        columns[0][40] = columns[1][41] = ""
    order = rng.sample(range(3), rng.choice([1, 2, 3]))
    order.insert(rng.choice([0, len(order)]), 3)
    names, shows = ["profit", "growth", "size", "verdict"], [*shows, str]
    header = [[names[c] for c in order]] if rng.random() < 0.6 else []
    plain = [[columns[c][row] for c in order] for row in range(size)]
    shown = [[x if x == "" else shows[c](x) for c, x in zip(order, r, strict=True)] for r in plain]
    write("plain.csv", header + plain)
    write("shown.csv", header + shown, separator)
    wanted, got = (marki.run(name, steps=40) for name in ("plain.csv", "shown.csv"))
    assert got.reading["records"] == size
    assert (got.weights, got.reading["target"]) == (wanted.weights, wanted.reading["target"])
    assert got.predict("shown.csv") == got.predict("plain.csv") == wanted.predict("plain.csv")


def test_the_numbers_are_those_of_the_workbook():
    # One correction from zero at a rate of 1 leaves −x as the weights.
    first = {"steps": 1, "rate": 1}
    assert run(LOANS, **first).weights == [[-1, -900, Fraction("-0.28")]]
    book = openpyxl.Workbook()
    for row in (["income", "rate", "repaid"], [900, 0.28, "no"], [4000, 0.075, "yes"]):
        book.active.append(row)
    book.active["B2"].number_format = "0%"
    book.save("t.xlsx")
    assert marki.run("t.xlsx", **first).weights == run(LOANS, **first).weights
    assert "28% is 0.28" in str(run(LOANS, **first))


@pytest.mark.parametrize(
    ("separator", "cells", "first"),
    [
        (",", '"$45,000" "$1,200" $950', 45_000),
        (",", "$3.459 $3.199 $2.999", 3.459),
        (";", "1.200€ 3,50€ 950€", 1200),
        (";", "1,789€ 1,65€ 2€", 1.789),
        (",", '"￥3,815" ￥0 ￥12', 3815),
        (";", "R$3.815,50 R$0,00 R$12,00", 3815.5),
        (",", "$5 0 12.5", 5),
        (",", "(5%) 0 12%", -0.05),
    ],
)
def test_the_other_amounts_settle_the_decimal_mark(separator, cells, first):
    rows = zip(["cost", *cells.split()], ["t", "yes", "no", "no"], strict=True)
    machine = run("\n".join(map(separator.join, rows)), steps=1, rate=1)
    assert float(machine.weights[0][1]) == first


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("$45.000 $1.200 $950 $12", r"line 2, column 'cost': '45.000' could be a decimal or"),
        ("5% 7% 9% 12", "only some numbers in column 'cost' have a % sign"),
        ("$5 $7 $9 free", "line 5, column 'cost': 'free' is not a number"),
    ],
)
def test_a_doubt_is_named(cells, message):
    rows = [f"{row % 3};{cell};{row % 2}" for row, cell in enumerate(cells.split())]
    with pytest.raises(marki.InputError, match=message):
        run("\n".join(["a;cost;t", *rows]))
    assert marki.run("t.csv", columns="a", steps=0).reading["inputs"] == [1]


def test_a_percentage_may_head_a_column():
    machine = run("25%,50%,75%,good\n1.5,2,3,yes\n0.5,1,4,no\n2.5,3,5,yes", steps=0)
    assert "Inputs: 25%, 50%, 75%." in str(machine)


@pytest.mark.filterwarnings("ignore::marki.InputWarning")
def test_a_row_of_sums_is_no_record():
    rows = "a,b,t\n$1.50,$2,0\n$2.50,$7,1\n$3,$1,0\n$4,$9,1\n$11,$19,2"
    assert run(rows, steps=0).reading["skipped_lines"] == [6]


def test_classes_and_words_keep_their_signs():
    table = "plan,spent,discount\n0%,$5,5%\nlow,$90,10%\nhigh,$7,5%\nlow,$80,10%\n"
    run(table).save("m.json")
    for machine in (run(table, test="t.csv"), marki.load("m.json")):
        assert machine.predict("t.csv") == ["5%", "10%", "5%", "10%"]
        assert machine.predict([["0%", "$5"]]) == ["5%"]
        assert "plan=0%" in str(machine)


def test_new_records_may_come_with_or_without_their_signs():
    run(LOANS, prepare=True).save("m.json")
    frame = pd.read_csv("t.csv")
    from_frame = marki.run(marki.Scenario(frame[["income", "rate"]], frame.repaid), prepare=True)
    for machine in (marki.load("m.json"), from_frame):
        assert machine.predict(frame) == ["no", "yes", "no", "yes"]
        assert machine.predict([[900, 0.28], [4000, 0.075]]) == ["no", "yes"]
        with pytest.raises(marki.InputError, match=r"input 'rate' as a percentage.*as far as 7.5"):
            machine.predict([[4000, 7.5]])


def test_a_sign_that_the_training_lacked_is_refused():
    machine = run(LOANS.replace("%", ""))
    with pytest.raises(marki.InputError, match="input 'rate' with a % sign"):
        machine.predict([["$900", "28%"]])


def test_a_saved_machine_keeps_its_columns_of_percentages():
    machine = marki.load(Path(__file__).parents[1] / "saved" / "percentages-format-2.json")
    assert machine.predict([["$900", "28%"], ["$4000", "7.5%"]]) == ["no", "yes"]
