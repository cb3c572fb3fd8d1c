"""Data sets and exercises: scaling, words, gaps, and scores on unseen rows."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageDraw
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.linear_model import Perceptron
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import marki
from marki.results.prediction import new_records
from marki.rules import RULES

WEATHER = "sky,warmth,go\nsun,30,yes\nrain,10,no\nSun,20,yes\nfog,12,no"


@pytest.fixture
def table(cli):
    def write(text, name="t.csv"):
        Path(name).write_text(text)
        return name

    return write


def incomes(size):
    """People earning above 50,000 buy."""
    amounts = [20_000 + 60_000 * row // size for row in range(size)]
    lines = (f"{x},{20 + x % 7}.5,{'yes' if x > 50_000 else 'no'}" for x in amounts)
    return "\n".join(["income,age,buys", *lines])


def first_inputs(result):
    return [step.x[1:] for step in result.steps]


@pytest.mark.parametrize(
    ("size", "settings", "prepared"),
    [
        (50, {}, False),
        (51, {}, True),
        (50, {"prepare": True}, True),
        (51, {"as_typed": True}, False),
        (51, {"rate": 1}, False),
        (51, {"rule": "adaline"}, True),
        (51, {"rule": "adaline", "start": "zeros"}, False),
        (51, {"unit": {"tie": "low"}}, False),
        (51, {"rate": 1, "prepare": {}}, True),
        (51, {"seed": 3}, True),
    ],
)
def test_a_large_bare_table_is_a_data_set_and_the_heading_says_so(table, size, settings, prepared):
    result = marki.run(table(incomes(size) + "\n1,1,?"), steps=5, **settings)
    assert (max(x[0] for x in first_inputs(result)) <= 1) == prepared
    assert ("Prepared as a data set" in str(result)) == prepared
    assert ("--as-typed" if prepared else "--prepare") in str(result)


def test_scenario_files_analyze_and_arrays_are_as_typed_unless_they_ask(table):
    table(incomes(60))
    assert marki.analyze("t.csv", epochs=1).radius > 70_000
    assert marki.analyze("t.csv", prepare=True).radius <= 3**0.5
    written = "[records]\nfile = 't.csv'\n"
    assert marki.run(table(written, "s.toml"), steps=1).steps[0].x[1] == 20_000
    assert marki.run(table(written + "[prepare]", "s.toml"), order="table").steps[0].x[1] == -1
    assert marki.run(marki.Scenario([[5], [9]], [0, 1]), steps=1).steps[0].x == [1, 5]


def test_a_range_maps_onto_exact_steps_and_new_values_go_beyond_it():
    scenario = marki.Scenario([[10, 7], [11, 7], [13, 7]], [0, 0, 1], prepare=True)
    result = marki.run(scenario, order="table", steps=3)
    assert first_inputs(result) == [[-1, 0], [Fraction(-333, 1000), 0], [1, 0]]
    assert marki.run(scenario).predict([[-50, 7], [50, 0]]) == [0, 1]


@pytest.mark.parametrize("rule", RULES)
def test_no_rule_overflows_on_a_wide_data_set(rule):
    rng = np.random.default_rng(0)
    x = (rng.random((60, 400)) < 0.05) * 255  # mostly dark, like handwriting
    result = marki.run(marki.Scenario(x, x[:, :9].any(axis=1), rule=rule, prepare=True))
    assert np.isfinite(np.array(result.weights, float)).all()
    if rule == "delta":
        assert result.by_epoch[-1]["loss"] < result.by_epoch[0]["loss"]


def test_a_saved_machine_keeps_the_rate_that_it_was_trained_at(tmp_path):
    x = np.eye(150)[:4]
    trained = marki.run(marki.Scenario(x, [0, 1, 0, 1], rule="delta", prepare=True, epochs=1))
    trained.save(path := tmp_path / "m.json")
    assert "η = 0.006," in str(trained)  # 1/151, rounded down
    assert "η = 0.006," in str(marki.run(path))
    saved = json.loads(path.read_text())
    saved["scenario"]["training"].pop("rate")
    path.write_text(json.dumps(saved))
    assert "η = 0.01," in str(marki.run(path))


def test_an_exercise_that_overflows_offers_to_be_prepared(table):
    with pytest.raises(marki.InputError, match="no longer finite") as refusal:
        marki.run(table(incomes(20)), rule="adaline")
    (choice,) = refusal.value.choices
    assert marki.run("t.csv", rule="adaline", **choice).accuracy >= 0.9


def test_the_users_settings_win_and_single_steps_can_be_switched_off(table):
    table(incomes(60))
    usual = marki.run("t.csv")
    assert (usual.epochs, usual.readout) == (30, "averaged")
    assert [step.record for step in usual.steps[:60]] != list(range(1, 61))
    own = marki.run("t.csv", epochs=2, readout="last", prepare={"shuffle": False, "scale": False})
    assert (own.epochs, own.readout, own.steps[0].x[1]) == (2, "last", 20_000)


def test_the_boundary_is_in_the_users_units(table):
    result = marki.run(table(incomes(100)), columns="income")
    constant, sign, term = str(result).replace("−", "-").split("Boundary: ")[1].split()[:3]
    assert (sign, term.split("·")[1]) == ("+", "income")
    assert 49_000 < -float(constant) / float(term.split("·")[0]) < 51_500
    (axes,) = marki.run("t.csv").plot("boundary").axes
    assert axes.get_xlim()[0] < 20_000 < 79_000 < axes.get_xlim()[1]
    edge = axes.patches[0].get_xy()[:, 0].max()
    assert 45_000 < edge < 56_000


def test_each_word_has_an_input_in_a_small_table_too(table):
    result = marki.run(table(WEATHER))
    # fog, rain, sun, and then the warmth
    assert first_inputs(result)[:4] == [[-1, -1, 1, 30], [-1, 1, -1, 10], [-1, -1, 1, 20], [1, -1, -1, 12]]  # fmt: skip # noqa: E501
    result.save("m.json")
    for machine in (result, marki.load("m.json")):
        assert machine.predict([["SUN", 25], ["rain", 9]]) == ["yes", "no"]
        assert machine.predict(table("warmth,sky\n25,sun\n9,rain", "n.csv")) == ["yes", "no"]
        assert machine.predict(table("sun,25\nrain,9", "n.csv")) == ["yes", "no"]
    with pytest.warns(marki.InputWarning, match="Not among the training rows.*'snow', 'hail'"):
        result.predict([["snow", 1], ["hail", 2]])
    frame = pd.read_csv("t.csv")
    assert marki.run(marki.Scenario(frame[["sky", "warmth"]], frame.go)).weights == result.weights


def test_a_data_frames_ids_names_and_dates_are_left_out():
    size = 60
    frame = pd.DataFrame({"Id": range(size), "x": np.random.default_rng(0).normal(size=size)})
    frame = frame.assign(
        who=[f"p{n}" for n in range(size)], day=pd.date_range("2020", periods=size)
    )
    with pytest.warns(marki.InputWarning) as warned:
        result = marki.run(marki.Scenario(frame, frame.x > 0, prepare=True))
    assert [str(w.message).split("'")[1] for w in warned] == ["Id", "who", "day"]
    assert result.predict(frame[abs(frame.x) > 0.5]) == list(frame.x[abs(frame.x) > 0.5] > 0)


def test_scores_and_proofs_say_which_records_they_are_about(cli, table):
    table(incomes(60))
    assert "Each of them repeats the inputs" in cli("run", "t.csv", "--test", "t.csv").out
    assert (
        "about the 48 training records" in cli("analyze", "t.csv", "--split=0.2", "--steps=1").out
    )
    sweep = ("sweep", "t.csv", "--vary", "rate=1,2", "--steps=1")
    assert "Prepared as a data set" in cli(*sweep).err
    assert "as typed, like an exercise, since training.order" in cli(*sweep, "--order=table").err


def test_a_folder_of_train_and_test_brings_a_choice_that_uses_each_as_named(cli, table):
    for part, count in (("train", 3), ("test", 2)):
        for shape in ("ellipse", "rectangle"):
            Path("set", part, shape).mkdir(parents=True)
            for number in range(count):
                card = Image.new("L", (40, 40), "white")
                getattr(ImageDraw.Draw(card), shape)((5 + number, 5, 30, 34), outline=0, width=2)
                card.save(Path("set", part, shape, f"{number}.png"))
    assert """--set 'records.images="set/train"' --test set/test""" in cli("run", "set").err
    with pytest.raises(marki.InputError, match="parts of a data set") as asked:
        marki.run("set")
    [choice] = asked.value.choices
    result = marki.run("set", **choice)
    assert result.classes == [["ellipse", "rectangle"]]
    assert len(result.corrections_by_record) == 6
    assert [sum(answers.values()) for answers in result.confusion.values()] == [2, 2]


def test_a_gap_takes_the_median_of_the_training_rows(table):
    text = "a,sky,t\n0,sun,0\n2,rain,0\n?,,1\n3,sun,1\n10,sun,1\n1000,sun,?"
    result = marki.run(table(text), prepare={"scale": False}, order="table", steps=3)
    assert first_inputs(result)[2] == [2, -1, -1]
    result.save("m.json")
    problem = marki.load("m.json").problem
    assert new_records(problem, [[None, "sun"]]).inputs[0].numbers() == [2, -1, 1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (incomes(60).replace("22000,", "lots,"), "line 4, column 'income': 'lots' is not a number"),
        (incomes(50).replace("20000,", ","), "line 2, column 'income': the input is missing"),
        (incomes(60).replace(".5,", " cm,"), "column 'age': '21 cm' is not a number"),
    ],
)
def test_a_stray_word_and_a_gap_in_an_exercise_stay_errors(table, text, message):
    with pytest.raises(marki.InputError, match=message):
        marki.run(table(text))


def test_a_split_is_seeded_and_stratified_and_takes_no_part_in_the_fit(table):
    table("x,t\n" + "\n".join(f"{n}.5,{'b' if n % 4 else 'a'}" for n in range(80)))
    seen = set()
    for seed in range(12):
        result = marki.run("t.csv", split=0.25, seed=seed, epochs=1)
        assert {c: sum(row.values()) for c, row in result.confusion.items()} == {"a": 5, "b": 15}
        trained = {step.record: step.x[1] for step in result.steps}
        assert (len(trained), trained[min(trained)], trained[max(trained)]) == (60, -1, 1)
        seen.add(frozenset(trained))
    assert len(seen) == 12
    sweep = marki.sweep("t.csv", split=0.25, seeds=12, epochs=1, jobs=1)
    assert sweep.runs[-1].weights == result.weights


def test_a_prepared_machine_verifies_and_keeps_its_fit_when_saved(cli, table):
    table(incomes(70))
    assert marki.verify("t.csv", epochs=2).matches
    marki.run("t.csv", epochs=2, split=0.2).save("m.json")
    unbroken, continued = marki.run("t.csv", epochs=3, split=0.2), marki.run("m.json", epochs=1)
    assert (continued.weights, continued.confusion) == (unbroken.weights, unbroken.confusion)
    richer = {"file": table("income,age,buys\n78800,20.5,yes\n20000,20.5,no", "more.csv")}
    marki.run("t.csv").save("m.json")
    assert marki.run("m.json", records=richer, order="table").steps[0].x[1] < 1
    assert "or what they mean" in cli("run", "m.json", "--as-typed").err


def test_a_data_set_prints_its_summary_unless_steps_are_asked_for(cli, table):
    table(incomes(60))
    for options, steps in (((), 0), (("--steps=7",), 7), (("--no-summary", "--epochs=1"), 60)):
        report = json.loads(cli("run", "t.csv", "--format=json", *options).out)
        assert len(report.get("steps", [])) == steps
    assert "Test: 100% of 2 unseen" in cli("run", "t.csv", "--test", table("0,20,no\n99000,20,yes", "u.csv")).out  # fmt: skip # noqa: E501


@pytest.mark.parametrize("load", [load_wine, load_breast_cancer])
def test_unseen_rows_score_near_scikit_learns_perceptron_or_above(table, load):
    frame = load(as_frame=True).frame
    train, test = frame[frame.index % 3 > 0], frame[frame.index % 3 == 0]
    train.to_csv("t.csv", index=False)
    test.to_csv("u.csv", index=False)
    peer = make_pipeline(StandardScaler(), Perceptron()).fit(train.iloc[:, :-1], train.target)
    ours = marki.run("t.csv", test="u.csv", engine="numeric").test_accuracy
    assert ours >= peer.score(test.iloc[:, :-1], test.target) - 0.03
