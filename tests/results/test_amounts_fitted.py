"""Amounts under the delta rule: their errors, answers and split, against NumPy and scikit-learn."""

import json

import numpy as np
import pytest
from sklearn.datasets import load_diabetes
from sklearn.linear_model import LinearRegression, SGDRegressor

import marki

RNG = np.random.default_rng(0)
X = RNG.normal(size=(80, 3)).round(3)
Y = (X @ [2, -1, 0.5] + 3 + RNG.normal(size=80) / 4).round(4)


def rms(errors):
    return np.sqrt(np.mean(np.square(errors)))


@pytest.fixture
def diabetes(tmp_path):
    load_diabetes(as_frame=True).frame.to_csv(tmp_path / "diabetes.csv", index=False)
    return tmp_path / "diabetes.csv"


@pytest.mark.parametrize("engine", ["machine", "numeric"])
def test_errors_and_answers_are_those_of_sgd_regressor(engine, tmp_path):
    model = SGDRegressor(
        penalty=None, learning_rate="constant", shuffle=False, tol=None, eta0=0.01, max_iter=4
    ).fit(X[:60], Y[:60])
    errors = model.predict(X) - Y
    scenario = marki.Scenario(X[:60], Y[:60], rule="delta", epochs=4, test=(X[60:], Y[60:]))
    result = marki.run(scenario, engine=engine)
    result.save(tmp_path / "saved.json")
    beyond = [[50, 0, 0], [-50, 0, 0]]
    for machine in (result, marki.load(tmp_path / "saved.json")):
        assert machine.rms_error == pytest.approx(rms(errors[:60]))
        assert machine.test_rms_error == pytest.approx(rms(errors[60:]))
        assert machine.predict(beyond) == pytest.approx(model.predict(beyond))
    assert "wrong" not in str(result)


def test_the_report_on_diabetes_gives_errors_near_those_of_least_squares(cli, diabetes):
    result = marki.run(diabetes, rule="delta", prepare=True, split=0.2)
    x, y = load_diabetes(return_X_y=True)
    test = np.isin(np.arange(1, 443), result.problem.held_out_rows)
    assert test.sum() == 88
    least = rms(LinearRegression().fit(x[~test], y[~test]).predict(x[test]) - y[test])
    error = rms(result.predict(x[test]) - y[test])
    assert error == pytest.approx(least, rel=0.03)

    command = ("run", diabetes, "--rule=delta", "--prepare", "--split=0.2")
    report, mean = cli(*command).out, y[~test].mean()
    assert (
        f"Test, on 88 unseen records: root mean square error {error:.3g}, "
        f"against {rms(y[test] - mean):.3g} for always answering {mean:.3g}."
    ) in report
    assert f"against {y[~test].std():.3g} for" in report
    assert not any(words in report for words in ("wrong", "right", "class"))
    figures = json.loads(cli(*command, "--format=json").out)
    assert figures["test_rms_error"] == pytest.approx(error)
    assert {"wrong_now", "test_accuracy", "confusion"} <= set(figures)


def test_a_printed_answer_is_the_sum_as_a_plain_number():
    inputs = [[n] for n in (*range(13), -0.00001, 123.456789123)]
    scenario = marki.Scenario(inputs, [*range(13), None, None], rule="delta", start=[0, 1])
    assert marki.run(scenario, steps=0).predictions == {14: "-0.00001", 15: "123.45679"}


def test_amounts_that_all_differ_can_be_split():
    result = marki.run(marki.Scenario(X, Y, rule="delta", epochs=1, split=0.25))
    assert len(result.problem.held_out_rows) == 20


def test_a_split_never_leaves_too_few_values_to_be_amounts():
    scenario = marki.Scenario(X[:20], [*range(13), *[0] * 7], rule="delta", epochs=1, split=0.3)
    assert all(marki.run(scenario, seed=seed).test_rms_error for seed in range(5))


def test_a_test_target_must_be_a_number():
    with pytest.raises(marki.InputError, match="'many' is no number"):
        marki.run(marki.Scenario(X, Y, rule="delta", test=(X[:2], [1, "many"])))


def test_a_sweep_of_amounts_shows_their_errors():
    scenario = marki.Scenario(X, Y, rule="delta", epochs=2, split=0.25)
    sweep = marki.sweep(scenario, seeds=2, jobs=1)
    errors = [marki.run(scenario, seed=seed).test_rms_error for seed in (0, 1)]
    assert f"{np.mean(errors):.3g} ± {np.std(errors, ddof=1):.3g}" in str(sweep)
    assert "accuracy" not in str(sweep)
    assert "rms" not in str(marki.sweep("or"))
