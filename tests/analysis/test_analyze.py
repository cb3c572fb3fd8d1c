"""Separability with its proofs, the margin, and the mistake bound."""

import json
import subprocess
import sys
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog, minimize
from sklearn.datasets import load_breast_cancer, load_digits
from textbook import exercises, lists, numbers

import marki
from marki.analysis import inequalities

CASES = Path(__file__).parents[1] / "cases"
TINY = Fraction(1, 10**30)


def check_proof(scenario, inputs, x0=1):
    """The machine tries the weights. A contradiction is added up here, in plain fractions."""
    analysis = marki.analyze(scenario, epochs=0)
    if analysis.separable:
        assert marki.run(scenario, start=analysis.separating_weights, epochs=0).wrong_now == 0
        return True
    unit, targets = scenario.unit, analysis.problem.records.targets
    group = next(group for group in analysis.summary()["groups"] if group["separable"] is False)
    left, right = {}, 0
    for demand in group["contradiction"]:
        times, side, record = int(demand["multiplier"]), demand["side"], demand["record"] - 1
        assert times > 0
        assert side == targets[record, demand["unit"] - 1]
        tie_is_right = not demand["rival"] and unit.tie == ("high" if side > 0 else "low")
        threshold = 0 if demand["rival"] else side * unit.threshold
        assert demand["least"] == threshold + (-unit.band if tie_is_right else unit.band)
        assert demand["strict"] != tie_is_right
        x = np.array([x0, *map(Fraction, map(str, inputs[record]))])
        left[demand["unit"]] = left.get(demand["unit"], 0) + times * side * x
        if demand["rival"]:
            left[demand["rival"]] = left.get(demand["rival"], 0) - times * x
        right += times * demand["least"]
    assert not any(total.any() for total in left.values())
    assert right > 0 or (right == 0 and any(d["strict"] for d in group["contradiction"]))
    return False


def test_or_has_the_textbook_figures(cli):
    report = json.loads(cli("analyze", "or", "--format", "json").out)
    assert (report["separable"], report["mistake_bound"], report["corrections"]) == (True, 9, 3)
    assert (report["radius"], report["margin"]) == pytest.approx((3**0.5, 3**-0.5))
    assert report["separating_weights"] == [[1, 1, 1]]
    assert report["other_coding"] == [[-0.5, 1, 1]]
    assert report["as_threshold"] == [{"threshold": -0.5, "weights": [0.5, 0.5]}]
    assert "(R/γ)² = 9 corrections" in cli("analyze", "or").out


def test_the_four_records_of_xor_contradict_each_other(cli):
    status, out, _ = cli("analyze", "xor", "--format", "markdown")
    assert status == 0
    assert "4 records contradict each other" in out
    analysis = marki.analyze("xor")
    assert (analysis.separable, analysis.margin, analysis.mistake_bound) == (False, None, None)
    assert list(analysis.groups[0].proof.contradiction.values()) == [1, 1, 1, 1]


def test_analysis_and_run_agree_on_every_function_of_three_inputs():
    rows, separable = list(product((-1, 1), repeat=3)), 0
    for targets in product((-1, 1), repeat=8):
        analysis = marki.analyze(marki.Scenario(rows, targets))
        verdict = marki.run(marki.Scenario(rows, targets)).verdict
        assert verdict == ("settled" if analysis.separable else "cycling")
        separable += analysis.separable
    assert separable == 104


@settings(max_examples=100)
@given(st.data(), st.integers(1, 4), st.integers(2, 4))
def test_no_run_exceeds_the_mistake_bound(data, width, classes):
    inputs = data.draw(st.lists(lists(numbers(), width), min_size=1, max_size=12))
    teacher = np.array(data.draw(lists(lists(st.integers(-5, 5), width + 1), classes)))
    sums = [list(teacher @ [1, *row]) for row in inputs]
    kept = [i for i, row in enumerate(sums) if row.count(max(row)) == 1]
    assume(kept)
    scenario = marki.Scenario(
        [inputs[i] for i in kept],
        [sums[i].index(max(sums[i])) for i in kept],
        unit={"tie": data.draw(st.sampled_from(["undecided", "high", "low"]))},
        training={"max_epochs": 10**6, "rate": data.draw(st.sampled_from(["0.1", 1, "7/3"]))},
        order=data.draw(st.sampled_from(["table", "reverse", "shuffle"])),
    )
    result = marki.run(scenario)
    assert result.verdict == "settled"
    assert result.corrections <= marki.analyze(scenario).mistake_bound


@settings(max_examples=200)
@given(exercises())
def test_every_answer_is_proved_on_any_unit_at_any_size(exercise):
    inputs, targets, unit, _ = exercise
    scenario = marki.Scenario(inputs, targets, unit=unit)
    assume(all(len(str(w)) < 40 for w in np.ravel(marki.analyze(scenario).separating_weights)))
    assert check_proof(scenario, inputs, unit["bias_input"]) == marki.analyze(scenario).separable


@pytest.mark.parametrize("seed", range(5))
def test_the_margin_is_that_of_a_quadratic_programme(seed):
    rng = np.random.default_rng(seed)
    x = rng.integers(-9, 10, (40, 4))
    t = np.where(x @ rng.normal(size=4) > 1, 1, -1)
    rows = np.column_stack([np.ones(40), x]) * t[:, None]
    start = linprog(np.zeros(5), -rows, -np.ones(40), bounds=(None, None)).x
    clear = {"type": "ineq", "fun": lambda w: rows @ w - 1}
    shortest = minimize(lambda w: w @ w, start, constraints=clear, tol=1e-12).fun
    analysis = marki.analyze(marki.Scenario(x, t))
    assert analysis.margin == pytest.approx(shortest**-0.5, rel=1e-5)
    assert analysis.mistake_bound == pytest.approx((rows**2).sum(axis=1).max() * shortest, rel=1e-5)


@pytest.mark.parametrize(("gap", "separable"), [(TINY, True), (0, False), (-TINY, False)])
def test_a_gap_that_floats_cannot_see(gap, separable):
    inputs = [[0, 0], [2, 2], [2, 0], [1, 1 + gap], [0, 2]]
    analysis = marki.analyze(marki.Scenario(inputs, [-1, -1, -1, 1, 1]), epochs=0)
    assert analysis.separable is separable
    if separable:
        sums = np.array([[1, *row] for row in inputs]) @ analysis.separating_weights[0]
        assert list(np.sign(sums)) == [-1, -1, -1, 1, 1]
        assert 0 < analysis.margin < gap
    else:
        assert not check_proof(analysis.problem.scenario, inputs)


@pytest.mark.parametrize("case", ["or-no-bias", "fixed-threshold-and"])
def test_the_tie_rule_and_the_threshold_count(case):
    analysis = marki.analyze(CASES / f"{case}.toml")
    assert (analysis.separable, analysis.margin, analysis.mistake_bound) == (True, 0, None)
    assert marki.run(CASES / f"{case}.toml", start=analysis.separating_weights).corrections == 0
    assert marki.analyze(CASES / "or-no-bias.toml", unit={"tie": "high"}).separable is False


@pytest.mark.parametrize(
    ("name", "obstacles", "words"),
    [
        ("and-no-bias", ["no bias", "0/1 inputs"], "Only the missing bias"),
        ("and-stuck", ["0/1 targets"], "Only the 0/1 coding"),
        ("xor", [], "Not separable"),
    ],
)
def test_it_names_what_alone_is_in_the_way(name, obstacles, words):
    analysis = marki.analyze(name)
    assert analysis.obstacles == obstacles
    assert words in str(analysis)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"start": [1, 0, 0]}, "start"),
        ({"rule": "margin"}, "hebbian"),
        ({"unit": {"coding": "binary"}}, "±1"),
        ({"unit": {"threshold": 1}}, "threshold"),
        ({"unit": {"band": 1}}, "band"),
        ({"training": {"batch": True}}, "batch"),
        ({"hardware": {"jammed": [1]}}, "ideal"),
    ],
)
def test_there_is_no_bound_where_the_theorem_does_not_apply(changes, reason):
    analysis = marki.analyze("or", **changes)
    assert (analysis.separable, analysis.mistake_bound) == (True, None)
    assert reason in analysis.no_bound_because


def test_the_criterion_by_hand():
    # After one epoch w = (0, 2, 2), so the low record (1, 1, 1) has a sum of 4.
    scenario = marki.Scenario([[3, 3], [4, 3], [1, 1]], [1, 1, -1], rate=1)
    by_epoch = marki.analyze(scenario).by_epoch
    assert by_epoch[:2] == [(1, 4, 1), (2, 1, 1)]
    assert by_epoch[-1][1:] == (0, 0)


def test_weights_in_the_other_coding_give_the_same_sums():
    analysis = marki.analyze("and", unit={"coding": "binary", "bias_input": -1})
    for a, b in product((0, 1), repeat=2):
        there = np.dot(analysis.other_coding[0], [1, 2 * a - 1, 2 * b - 1])
        assert there == np.dot(analysis.run.weights[0], [-1, a, b])


def test_several_units_and_the_1960_rig():
    assert marki.analyze("two-gates").mistake_bound == 9 + 9
    alphabet = marki.analyze("alphabet")
    assert marki.run("alphabet", start=alphabet.separating_weights).corrections == 0
    assert alphabet.corrections <= alphabet.mistake_bound
    assert marki.analyze("alphabet", association={"units": 20}, epochs=1).separable is False


def test_two_irises_are_separable_and_three_are_not(iris):
    assert marki.analyze(iris[0]).separable
    rows = [line.split(",") for line in iris[1].read_text().splitlines()[1:]]
    inputs = [row[:4] for row in rows]
    assert not check_proof(marki.Scenario(inputs, [row[4] for row in rows]), inputs)


def test_real_data_that_are_only_just_separable():
    x, t = load_digits(return_X_y=True)
    assert check_proof(marki.Scenario(x, t), x)
    assert not check_proof(marki.Scenario(x, t == 8), x)
    x, t = load_breast_cancer(return_X_y=True)
    assert check_proof(marki.Scenario(x, t), x)


def test_a_large_table_with_one_wrong_label():
    rng = np.random.default_rng(0)
    x = rng.integers(-999, 1000, (5000, 50))
    sums = x @ rng.normal(size=50)
    t = sums > 0
    assert check_proof(marki.Scenario(x, t), x)
    t[sums.argmax()] = False
    assert not check_proof(marki.Scenario(x, t), x)


def test_it_says_unproved_rather_than_guess(monkeypatch, cli):
    monkeypatch.setattr(inequalities, "EFFORT", 0)
    assert "Unproved" in cli("analyze", "xor").out
    report = json.loads(cli("analyze", "or", "--format", "json").out)
    assert (report["separable"], report["mistake_bound"]) == (None, None)


def test_a_long_run_is_cut_short_unless_its_length_was_asked_for(monkeypatch):
    monkeypatch.setattr("marki.analysis.theorems._FAST_STEPS", 40)
    cut, asked = (marki.analyze("xor", order="shuffle", epochs=n) for n in (None, 20))
    assert (cut.cut_short, cut.run.epochs) == (True, 10)
    assert (asked.cut_short, asked.run.epochs) == (False, 20)


def test_records_without_targets_are_refused(cli):
    status, _, err = cli("analyze", "oja")
    assert status == 2
    assert "no targets" in err


def test_a_run_does_not_load_scipy():
    code = "import sys, marki.cli.run; marki.run('or'); sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
