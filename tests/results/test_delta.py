"""Widrow and Hoff's rule, against scikit-learn, least squares and their own experiment."""

import numpy as np
import pytest
from sklearn.linear_model import SGDRegressor

import marki
from marki.results.progress import loss
from marki.scenario.catalogue import load

ENGINES = pytest.mark.parametrize("engine", ["machine", "numeric"])


def regressed(inputs, targets, rate, epochs):
    model = SGDRegressor(
        penalty=None, learning_rate="constant", shuffle=False, tol=None, eta0=rate, max_iter=epochs
    ).fit(inputs, targets)
    return [*model.intercept_, *model.coef_]


@ENGINES
@pytest.mark.parametrize("name", ["delta", "adaline", "LMS"])
def test_three_epochs_of_or(engine, name):
    result = marki.run("or", rule=name, rate=0.1, epochs=3, engine=engine)
    assert result.weights[0] == pytest.approx([0.39033409, 0.35732151, 0.32265896], abs=5e-9)


@ENGINES
@pytest.mark.parametrize("seed", range(12))
def test_it_agrees_with_sgd_regressor(engine, seed):
    rng = np.random.default_rng(seed)
    inputs = rng.normal(size=(rng.integers(5, 200), rng.integers(1, 7))).round(3)
    coding, targets = [
        ("bipolar", rng.choice([-1, 1], len(inputs))),
        ("binary", rng.choice([0, 1], len(inputs))),
        ("bipolar", rng.normal(size=len(inputs)).round(4)),
    ][seed % 3]
    scenario = marki.Scenario(inputs, targets, rule="delta", epochs=4, unit={"coding": coding})
    expected = regressed(inputs, targets, rate=0.01, epochs=4)
    assert marki.run(scenario, engine=engine).weights[0] == pytest.approx(expected, abs=1e-9)


@ENGINES
def test_a_batch_tends_to_least_squares_only_below_the_critical_rate(engine):
    def batch(rate):
        return marki.run(
            "or", rule="delta", rate=rate, epochs=400, training={"batch": True}, engine=engine
        )

    # For ±1 OR, XᵀX is 4·I, so the critical rate is 1/2.
    assert batch(0.48).weights[0] == pytest.approx([0.5, 0.5, 0.5], abs=1e-9)
    assert "overshoot" not in str(batch(0.48))
    assert abs(batch(0.52).weights[0][0]) > 1e6
    assert "overshoot" in str(batch(0.52))


@ENGINES
def test_under_binary_coding_the_output_is_high_above_one_half(engine):
    scenario = marki.Scenario([[1], [0]], [1, 0], rule="delta", unit={"coding": "binary"})
    result = marki.run(scenario, start=[0, 1], steps=0, engine=engine)
    assert result.predict([[0.49], [0.5], [0.51]]) == [0, 0, 1]
    first = marki.run(scenario, start=[0, 0.4], rate=0.5, steps=1, engine=engine).steps[0]
    assert (first.outputs, first.weights[0]) == ([0], pytest.approx([0.3, 0.7]))


@pytest.mark.parametrize(("tie", "midway"), [("undecided", None), ("low", 0), ("high", 10)])
def test_the_nearest_value_answers(tie, midway):
    scenario = marki.Scenario([[-3], [5], [7]], [-1, 0, 10], rule="delta", unit={"tie": tie})
    result = marki.run(scenario, start=[0, 1], steps=0)
    assert result.predict([[-9], [-0.4], [4.9], [5], [5.1], [99]]) == [-1, 0, 0, midway, 10, 10]
    assert marki.verify(scenario, start=[0, 1], order=[2, 1, 3], epochs=2).matches


def test_words_get_a_response_unit_each():
    scenario = marki.Scenario([[0, 0], [2, 0], [0, 2]], ["a", "b", "c"], rule="delta", rate=0.1)
    result = marki.run(scenario, epochs=100)
    assert (len(result.weights), result.wrong_now) == (3, 0)


@ENGINES
def test_the_rate_falls_in_a_straight_line_and_then_stays(engine, tmp_path):
    def rates(result):
        return [step.changes[0][0] / (1 - step.sums[0]) for step in result.steps]

    falling = {"rule": "delta", "rate": 0.4, "final_rate": 0.1, "epochs": 4}
    result = marki.run(marki.Scenario([[0]], [1], training=falling), engine=engine)
    assert rates(result) == pytest.approx([0.4, 0.3, 0.2, 0.1])
    result.save(saved := tmp_path / "saved.json")
    assert rates(marki.run(saved, epochs=9, engine=engine)) == pytest.approx([0.1] * 9)
    anew = marki.run(saved, epochs=3, rate=0.3, engine=engine)
    assert rates(anew) == pytest.approx([0.3, 0.2, 0.1])


def test_each_step_of_the_adaline_wipes_out_its_patterns_error():
    result = marki.run("adaline")
    for step in result.steps:
        assert np.dot(step.weights[0], step.x) == pytest.approx(step.targets[0], abs=1e-9)
    assert result.predict([".###\n..#.\n..#.\n..#."]) == [60]


@pytest.mark.parametrize(("steps", "shuffled", "drawn"), [(25, 2203, 5333), (50, 219, 1157)])
def test_the_adalines_curve_is_as_the_history_page_gives_it(steps, shuffled, drawn):
    """The medians for patterns that are drawn afresh at each step come from a separate model."""
    adaline = load("adaline").with_settings({"steps": steps})

    def median(settings):
        runs = (marki.run(adaline, engine="numeric", **each) for each in settings)
        return round(np.median([2 * loss(run.scorer, run.state.knobs) for run in runs]))

    draws = (np.random.default_rng(seed).integers(1, 7, steps) for seed in range(200))
    assert median({"order": order.tolist()} for order in draws) == drawn
    assert median({"seed": seed} for seed in range(200)) == shuffled


def test_values_are_not_analysed_as_if_they_were_signs():
    with pytest.raises(marki.InputError, match="'rule': 'hebbian'"):
        marki.analyze("adaline")
    assert marki.analyze("adaline", rule="hebbian").separable
