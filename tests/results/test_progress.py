"""The figures by epoch and by record, the pocket, all rivals, and the orders that skip records."""

import math
from collections import Counter

import numpy as np
import pytest
from compiling import engine_for

import marki
from marki.runs.setup import set_up

ENGINES = pytest.mark.parametrize("engine", ["machine", "numeric"])
THREE_POINTS = marki.Scenario([[3, 3], [4, 3], [1, 1]], [1, 1, -1], rate=1)


def overlapping(seed, **settings):
    rng = np.random.default_rng(seed)
    targets = rng.choice([-1, 1], 15)
    return marki.Scenario(rng.integers(-3, 4, (15, 2)) + targets[:, None], targets, **settings)


def wrong(scenario, weights):
    sums = weights[0] + scenario.records.inputs @ np.array(weights[1:])
    return int((sums * scenario.records.targets <= 0).sum())


@ENGINES
def test_an_order_that_leaves_records_out_gets_no_verdict(engine, tmp_path):
    result = marki.run(THREE_POINTS, order=[1, 3, 3, 3, 1, 3, 3], steps=7, engine=engine)
    assert (result.weights, result.corrections_by_record) == ([[-3, 1, 1]], [2, 0, 5])
    result.save(tmp_path / "saved.json")
    further = marki.run(tmp_path / "saved.json", engine=engine)
    assert (further.verdict, further.corrections, further.epochs) == ("stopped", 7, 2)
    assert "leaves records out" in str(further)
    with pytest.raises(marki.InputError, match=r"training\.steps"):
        marki.run(THREE_POINTS, order=[1, 3])


@ENGINES
def test_every_rival_that_ties_or_wins_loses(engine):
    scenario = marki.Scenario([[0, 0], [1, 1], [-1, 1]], [1, 2, 3], rate=1, unit={"compete": "all"})
    assert marki.run(scenario, engine=engine).weights == [[0, 0, -2], [-2, 2, 0], [-2, -2, 0]]


def test_all_rivals_lose_alike_in_long_numbers(monkeypatch):
    rng = np.random.default_rng(0)
    inputs = [[int(x) * (10**25 + 1) for x in row] for row in rng.integers(-2, 3, (30, 3))]
    scenario = marki.Scenario(inputs, rng.integers(4, size=30), epochs=8, unit={"compete": "all"})
    compiled = marki.run(scenario, engine=engine_for(monkeypatch, "compiled"))
    assert compiled.weights == marki.run(scenario, engine="machine").weights


@ENGINES
@pytest.mark.parametrize("seed", range(8))
def test_the_pocket_holds_the_first_best_weights_and_is_never_worse_than_best(
    engine, seed, tmp_path
):
    scenario = overlapping(seed, start="random", order="shuffle", readout="pocket")
    result = marki.run(scenario, epochs=5, engine=engine)
    seen = [result.setup.state.knobs.numbers(), *(step.weights[0] for step in result.steps)]
    expected = min(seen, key=lambda weights: wrong(scenario, weights))
    assert result.classifier.weights.numbers() == expected
    assert (
        wrong(scenario, expected)
        <= marki.run(scenario, epochs=5, readout="best").readout_score.wrong
    )
    marki.run(scenario, steps=31).save(tmp_path / "part.json")
    rest = marki.run(tmp_path / "part.json", steps=44, engine=engine)
    assert rest.classifier.weights.numbers() == expected


def test_the_start_counts_for_the_pocket():
    result = marki.run("xor", start=[1, 1, 1], epochs=3, readout="pocket")
    assert result.classifier.weights.numbers() == [1, 1, 1]


@ENGINES
def test_the_order_of_mistakes_shows_wrong_records_and_then_a_clean_epoch(engine):
    result = marki.run("t-or-j", order="mistakes", start="random", engine=engine)
    mistakes = [step.mistake for step in result.steps]
    assert mistakes == sorted(mistakes, reverse=True)
    assert (result.verdict, result.wrong_now) == ("settled", 0)
    assert [step.record for step in result.steps[-8:]] == list(range(1, 9))


def test_each_wrong_record_is_as_likely():
    runs = (
        marki.run("xor", order="mistakes", start=[1, 0, 0], steps=1, seed=s) for s in range(200)
    )
    counts = Counter(run.steps[0].record for run in runs)
    assert set(counts) == {1, 4}
    assert abs(counts[1] - 100) < 22  # three standard deviations


@ENGINES
def test_a_run_of_fixed_length_says_when_it_first_came_out_clean(engine, tmp_path):
    result = marki.run(THREE_POINTS, epochs=9, engine=engine)
    assert result.first_clean_epoch == 6
    assert "epoch 6 was the first" in str(result)
    result.save(tmp_path / "saved.json")
    assert marki.run(tmp_path / "saved.json", epochs=2).first_clean_epoch == 6
    assert marki.run("xor", epochs=9).first_clean_epoch is None


@ENGINES
@pytest.mark.parametrize("follow", [False, True])
def test_the_figures_by_epoch_are_those_of_the_steps(engine, follow):
    scenario, unseen = overlapping(1, steps=100, order="shuffle"), overlapping(2)
    setup = set_up(scenario, {"test": unseen.written["records"]})
    result = marki.Result(setup, engine, follow=follow)
    assert [row["epoch"] for row in result.by_epoch] == [1, 2, 3, 4, 5, 6, 7]
    for row in result.by_epoch:
        steps = [step for step in result.steps if step.epoch == row["epoch"]]
        w = steps[-1].weights[0]
        margins = (w[0] + scenario.records.inputs @ np.array(w[1:])) * scenario.records.targets
        assert row["corrections"] == sum(step.moved for step in steps)
        assert (row["wrong"], row["loss"]) == (wrong(scenario, w), -margins[margins < 0].sum())
        assert row["test_accuracy"] == (15 - wrong(unseen, w)) / 15
    counts = Counter(step.record for step in result.steps if step.moved)
    assert result.corrections_by_record == [counts[record] for record in range(1, 16)]
    assert len(result.plot("epochs", "loss").axes) == 2


@pytest.mark.parametrize(
    ("rule", "at_zero"),
    [("delta", 2), ("sigmoid", 0.5), ("logistic", 4 * math.log(2)), ("oja", None)],
)
def test_each_smooth_rule_has_its_own_loss(rule, at_zero):
    result = marki.run("or", rule=rule, start="zeros", rate="1e-12", epochs=1)
    assert result.by_epoch[0]["loss"] == pytest.approx(at_zero)


def test_a_long_runs_json_lists_a_sample_of_its_epochs():
    result = marki.run("xor", epochs=20_001)
    rows = result.by_epoch
    assert [row["epoch"] for row in rows] == [*range(32, 20_001, 32), 20_001]
    assert {row["corrections"] for row in rows} == {4}
    assert result.corrections_by_record == [20_001] * 4


def test_a_damaged_machine_is_scored_as_it_stood_at_each_epoch():
    wrong_after = {row["epoch"]: row["wrong"] for row in marki.run("damage", epochs=31).by_epoch}
    for epochs in (29, 30, 31):
        assert wrong_after[epochs] == marki.run("damage", epochs=epochs).wrong_now
    assert wrong_after[29] == 0 < wrong_after[30]


@pytest.mark.parametrize("hardware", [{"relay_delay": 0.1}, {"damage": 0.5, "damage_step": 9}])
def test_the_order_of_mistakes_goes_on_alike_on_worn_hardware(hardware, tmp_path):
    marki.run("pocket", hardware=hardware, steps=7).save(tmp_path / "part.json")
    whole = marki.run("pocket", hardware=hardware, steps=30).steps[7:]
    rest = marki.run(tmp_path / "part.json", steps=23).steps
    assert [step.record for step in rest] == [step.record for step in whole]


@pytest.mark.parametrize(
    "hardware", [{"motor_inertia": 1}, {"damage": 0.1, "damage_step": 20}], ids=str
)
def test_the_first_clean_epoch_need_not_be_one_that_settles(hardware):
    result = marki.run("or", hardware=hardware)
    called = {step.epoch for step in result.steps if step.outputs != step.targets}
    assert called == {1}
    assert result.first_clean_epoch == 2 < result.epochs
