"""A column with far outliers keeps its detail, and every other column its whole range."""

import json
import re

import numpy as np
import pytest

import marki


def measurements(outliers=()):
    """The class is whether the first column, which runs from 0 to 100, is above 50."""
    x = np.random.default_rng(0).uniform(0, 100, (150, 2)).round(1)
    x[: len(outliers), 0] = outliers
    return marki.Scenario(x, x[:, 0] > 50, prepare=True, epochs=10)


def levels(column):
    scenario = marki.Scenario([[x] for x in column], [n % 2 for n in range(len(column))])
    steps = marki.run(scenario, prepare=True, order="table", epochs=1, engine="numeric").steps
    return [float(step.x[1]) for step in steps]


@pytest.mark.parametrize(
    "outliers",
    [[999_999], [-1e9], [-5e4, 7e5], [-9999] * 30, [10.0**n for n in range(3, 13)]],
    ids=["one", "low", "both sides", "a code for no answer", "of all sizes"],
)
def test_far_outliers_cost_the_other_rows_nothing(outliers):
    result = marki.run(measurements(outliers), engine="numeric")
    assert result.accuracy > 0.95
    assert "Far outliers saturate 1 sensor: x₁" in str(result)
    assert result.predict([[40, 50], [60, 50], [1e12, 50], [-1e12, 50]]) == [0, 1, 1, 0]


@pytest.mark.parametrize(
    "column",
    [
        [0] * 99 + [1],
        [0] * 90 + [1, 2, 3, 5, 8, 13, 21, 34],
        [0] * 30 + [1] * 30 + [100] * 31,
        [*range(50), 300],
        np.random.default_rng(0).lognormal(size=200).round(2).tolist(),
    ],
    ids=["a rare yes", "mostly 0", "a common far value", "a near outlier", "skewed"],
)
def test_other_columns_keep_their_whole_range(column):
    least, span = min(column), max(column) - min(column)
    assert levels(column) == pytest.approx([2 * (x - least) / span - 1 for x in column], abs=6e-4)


def test_an_outlier_stays_apart_from_the_largest_of_the_rest():
    assert levels([1, 2] * 10 + [99, 99])[-4:] == [-1, 0, 1, 1]


def test_the_boundary_holds_with_a_value_beyond_the_range_taken_as_its_end():
    x = np.random.default_rng(0).uniform(0, 100, (100, 2)).round()
    x[0, 0] = 1e6
    result = marki.run(marki.Scenario(x, x[:, 0] > 3 * x[:, 1], prepare=True), engine="numeric")
    report = str(result).replace("−", "-")
    least, most = map(float, re.search(r"x₁ \((\S+) to (\S+)\)", report).groups())
    sums = re.search(r"Boundary: (\S+) (. \S+)·x₁ (. \S+)·x₂", report).groups()
    constant, *weights = (float(term.replace(" ", "")) for term in sums)
    new = np.array([[a, b] for a in (-500, 20, 90, 500, 1e9) for b in (0, 20, 90)])
    sensed = np.column_stack([new[:, 0].clip(least, most), new[:, 1]])
    assert result.predict(new) == list(constant + sensed @ weights > 0)
    assert result.predict([[1e9, 90]]) == [False]
    (axes,) = result.plot("boundary").axes
    assert most < axes.get_xlim()[1] < 2 * most


def test_a_saved_machine_saturates_only_if_it_says_so(tmp_path):
    scenario, path = measurements([999_999]), tmp_path / "m.json"
    marki.run(scenario, epochs=2, engine="numeric").save(path)
    assert marki.run(path, epochs=1).weights == marki.run(scenario, epochs=3).weights

    marki.run(scenario, epochs=1, prepare={"saturate": []}, engine="numeric").save(path)
    saved = json.loads(path.read_text())
    del saved["scenario"]["prepare"]["saturate"]
    path.write_text(json.dumps(saved))
    more = {"inputs": [[999_999, 1], [1_999_998, 1]], "targets": [False, True]}
    steps = marki.run(path, records=more, order="table", steps=2).steps
    assert [step.x[1] for step in steps] == [1, 3]


def test_saturate_names_inputs_that_there_are():
    with pytest.raises(marki.InputError, match="counts the inputs from 1 to 2"):
        marki.run(measurements(), prepare={"saturate": [3]})
