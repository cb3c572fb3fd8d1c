"""There is one accuracy, it stands beside the baseline, and no repeat is called unseen."""

import json
import re
from collections import Counter

import numpy as np
import pytest

import marki

INPUTS = [[n, n % 7] for n in range(1500)]
TARGETS = [n % 7 > 3 for n in range(1500)]


def noisy(records=80, classes="ab"):
    rng = np.random.default_rng(1)
    x = rng.integers(-9, 10, (records, 2))
    places = (x[:, 0] + rng.integers(0, 14, records)) // 8
    return x.tolist(), [classes[place] for place in places.clip(0, len(classes) - 1)]


def share_right(answers, targets):
    return sum(a == t for a, t in zip(answers, targets, strict=True)) / len(targets)


@pytest.mark.parametrize("classes", ["ab", "abc"])
@pytest.mark.parametrize(
    "settings",
    [{}, {"prepare": True}, {"readout": "last"}, {"readout": "voted"}, {"rule": "logistic"}],
    ids=str,
)
def test_every_report_gives_the_accuracy_of_predict(settings, classes):
    inputs, targets = noisy(classes=classes)
    scenario = marki.Scenario(inputs, targets, epochs=4, **settings)
    result = marki.run(scenario, engine="numeric")
    right = share_right(result.predict(inputs), targets)
    assert result.accuracy == right
    assert marki.sweep(scenario, seeds=2, jobs=1).runs[0].accuracy == right
    said = {float(share) for share in re.findall(r"([\d.]+)% right", str(result))}
    assert said == {round(100 * right, 1)}
    assert result.baseline_accuracy == max(Counter(targets).values()) / len(targets)


def test_with_feedback_the_accuracy_is_that_of_the_machine_running_free():
    inputs, targets = [[1], [-1], [-1], [-1]], [1, 1, 1, 1]
    # It repeats its last response, so it is right after each target but never leaves low alone.
    scenario = marki.Scenario(inputs, targets, unit={"feedback": True}, start=[0, 0, 1], steps=0)
    result = marki.run(scenario)
    assert (result.wrong_now, result.accuracy, result.predict(inputs)) == (1, 0, [-1] * 4)
    assert "Running free, the machine gets 4 of the 4 training records wrong" in str(result)


def test_a_score_that_is_no_better_than_the_baseline_is_called_so():
    scenario = marki.Scenario([[1], [2], [3], [-4]], ["no", "no", "no", "yes"], steps=0)
    always_no, half_right = (marki.run(scenario, start=start) for start in ([-1, 0], [-1.5, 1]))
    assert "That is no better than always answering no, which gets 75%." in str(always_no)
    assert "no better than" in str(half_right)
    assert "no better" not in str(marki.run(scenario, start=[0, -1], prepare=True))


def test_the_baseline_of_a_test_is_the_commonest_training_class_on_the_test_records():
    test = [[5], [-5], [-6], [-7]], ["no", "yes", "yes", "yes"]
    scenario = marki.Scenario([[1], [2], [-4]], ["no", "no", "yes"], test=test)
    result = marki.run(scenario)
    assert (result.test_accuracy, result.baseline_accuracy) == (1, 0.25)
    assert "Test: 100% of 4 unseen records right. Always answering no gets 25%." in str(result)


@pytest.mark.parametrize(
    ("test", "repeats", "said"),
    [
        ([[-1, 0], [0.5, 0]], 0, "of 2 unseen records right."),
        ([[-1, 0], [0.5, 0], [-0.0, 0]], 1, "1 of the 3 repeats the inputs of a training record."),
        ([[-1, 0], INPUTS[-1], INPUTS[-1], INPUTS[0]], 3, "of 1 unseen record right."),
        (INPUTS[1200:1203], 3, "Each of them repeats the inputs of a training record."),
    ],
)
@pytest.mark.parametrize("prepare", [False, True])
def test_records_are_called_unseen_only_if_they_are(test, repeats, said, prepare):
    scenario = marki.Scenario(INPUTS, TARGETS, prepare=prepare)
    result = marki.run(scenario, test=(test, [True] * len(test)), steps=0)
    assert result.test_repeats == repeats
    assert said in str(result)
    assert (f"{len(test)} unseen" in str(result)) == (repeats == 0)
    assert (result.unseen_accuracy is None) == (repeats == len(test))


def test_rows_that_were_learnt_by_heart_are_scored_apart(cli, tmp_path):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(50, 60)).round(2).tolist(), rng.choice(["a", "b"], 50).tolist()
    x, y = x + x[:25], y + y[:25]
    lines = [",".join(map(str, [*row, label])) for row, label in zip(x, y, strict=True)]
    (tmp_path / "twice.csv").write_text("\n".join(lines))
    figures = json.loads(cli("run", "twice.csv", "--split", 0.2, "--format", "json").out)

    result = marki.run(tmp_path / "twice.csv", split=0.2)
    held_out = [row - 1 for row in result.problem.held_out_rows]
    trained_on = [x[row] for row in range(75) if row not in held_out]
    new = [row for row in held_out if x[row] not in trained_on]
    right = share_right(result.predict([x[row] for row in new]), [y[row] for row in new])
    assert figures["test_repeats"] == 15 - len(new) > 0
    assert figures["unseen_accuracy"] == right < figures["test_accuracy"]
    assert figures["accuracy"] == share_right(
        result.predict(trained_on), [y[x.index(row)] for row in trained_on]
    )


def test_a_sweep_gives_the_baseline_and_the_repeats_of_its_first_run():
    test = [[1], [-5], [-6], [-7]], ["no", "yes", "yes", "yes"]
    scenario = marki.Scenario([[1], [2], [-4]], ["no", "no", "yes"], test=test)
    report = str(marki.sweep(scenario, {"rate": [1, 2]}, jobs=1))
    assert "commonest training class gets 25% of the test records right" in report
    assert "1 of the 4 repeats the inputs of a training record." in report
