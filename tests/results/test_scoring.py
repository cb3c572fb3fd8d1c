"""One decision names the class, wherever it is asked for."""

from fractions import Fraction

import numpy as np
import pytest

import marki
from marki.exact.scaled import Scaled
from marki.report.worked import WorkedTable
from marki.results.scoring import answer, compare
from marki.runs.setup import set_up

APART = {"unit.compete": False, "start": [1, 0, 0, 2, 0, 0, 3, 0, 0], "steps": 1}


@pytest.mark.parametrize("engine", ["machine", "numeric"])
def test_the_largest_sum_answers_though_every_lamp_is_lit(engine):
    result = marki.run("three-classes", engine=engine, **APART)
    step, table = result.steps[0], WorkedTable(result.problem, brief=True)
    assert (step.sums, step.outputs) == ([1, 2, 3], [1, 1, 1])
    assert table.row(step)[table.header.index("output")] == result.classes[0][2]


@pytest.mark.parametrize("band", [0, 1, 10**25])
@pytest.mark.parametrize("kind", [Fraction, float])
def test_a_class_answers_only_if_it_leads_by_more_than_the_band(band, kind):
    problem = set_up("three-classes", {"unit.band": band}).problem
    quarters = np.random.default_rng(0).integers(-6, 7, (60, 3))
    sums = Scaled(quarters, 4) if kind is Fraction else Scaled(quarters / 4)
    for row, signs in zip(quarters.tolist(), compare(problem, sums).tolist(), strict=True):
        leading = [max(row) - a <= 4 * band for a in row]
        expected = [int(sum(leading) == 1) if leads else -1 for leads in leading]
        assert signs == expected == answer(problem, [kind(a) / 4 for a in row])


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("unit", [{}, {"tie": "high", "threshold": "1e-17"}, {"band": "1e-17"}])
def test_scoring_long_numbers_finds_ties_that_floats_would_miss(classes, unit):
    rng = np.random.default_rng(classes)
    inputs = [
        [int(a) + Fraction(int(b), 10**17) for a, b in row]
        for row in rng.integers(-2, 3, (12, 2, 2))
    ]
    scenario = marki.Scenario(
        inputs, np.arange(12) % classes, unit=unit, epochs=3, readout="pocket"
    )
    result = marki.run(scenario)
    visited = [step.weights for step in result.steps]
    runs = [marki.run(scenario, start=weights, steps=0) for weights in visited]
    exact = [run.scorer.wrong(run.scorer.outputs(run.state.knobs)).sum() for run in runs]
    assert [run.wrong_now for run in runs] == exact
    assert result.readout_score.wrong == min(exact)


@pytest.mark.parametrize(("tie", "sign"), [("low", -1), ("undecided", 0), ("high", 1)])
def test_a_sum_within_the_band_of_the_threshold_is_a_tie(tie, sign):
    problem = set_up("or", {"unit": {"tie": tie, "threshold": 1, "band": "1/3"}}).problem
    answers = [answer(problem, [Fraction(thirds, 3)])[0] for thirds in range(1, 6)]
    assert answers == [-1, sign, sign, sign, 1]
