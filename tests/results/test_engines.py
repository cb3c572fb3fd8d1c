"""The machine, the numeric rule and its compiled form give the same steps."""

import random
from fractions import Fraction
from itertools import chain

import pytest
from compiling import ENGINES, engine_for
from hypothesis import given, settings
from textbook import Textbook, exercises, lesson, scenarios, worked

import marki
from marki.rules import RULES


@pytest.fixture
def run(monkeypatch):
    return lambda engine, scenario: marki.run(scenario, engine=engine_for(monkeypatch, engine))


def figures(state):
    counts = state.step, state.epoch, state.place, state.corrections, state.clock
    return state.verdict, state.period, counts, state.knobs.numbers(), state.stored.numbers()


@pytest.mark.parametrize("engine", ENGINES)
@settings(max_examples=150)
@given(exercises())
def test_each_engine_follows_the_textbook_at_any_size(run, engine, exercise):
    inputs, targets, unit, training = exercise
    if engine == "compiled":  # one width of input, since each takes seconds to compile
        inputs = [[round(min(max(x, -127), 127)) for x in row] for row in inputs]
    steps = run(engine, marki.Scenario(inputs, targets, unit=unit, training=training)).steps
    got = [(step.sums[0], step.outputs[0], step.weights[0]) for step in steps]
    assert got == list(worked(inputs, targets, unit, training))


@pytest.mark.parametrize("rig", ["teaching", "1960", "hidden"])
@pytest.mark.parametrize("rule", RULES)
def test_order_steps_and_verdicts_follow_the_textbook_for_every_rule_and_rig(rule, rig):
    """Both engines share the order, the verdicts and the smooth gains, so only this checks them."""
    verdicts = set()
    for seed in range(20 if rule in ("hebbian", "difference", "margin", "delta") else 6):
        keywords = lesson(random.Random(seed), rule, rig)
        book = Textbook(**keywords)
        verdicts.add(book.verdict)
        for engine in ("machine", "numeric"):
            got = marki.run(marki.Scenario(**keywords), engine=engine)
            for name in ("verdict", "period", "epochs", "corrections"):
                assert getattr(got, name) == getattr(book, name), (seed, name)
            for step, (record, sums, outputs, weights) in zip(got.steps, book.steps, strict=True):
                assert step.record == record, seed
                values = [*step.sums, *step.outputs, *chain(*step.weights)]
                expected = [*sums, *outputs, *chain(*weights)]
                assert values == (pytest.approx(expected, abs=1e-9) if book.near else expected)
    if (rule, rig) == ("hebbian", "teaching"):
        assert verdicts == {"settled", "stuck", "cycling", "stopped"}


@pytest.mark.parametrize("numeric", ["plain", pytest.param("compiled", marks=pytest.mark.slow)])
@settings(max_examples=400)
@given(scenarios())
def test_all_engines_agree_to_the_last_bit_under_any_rule(run, numeric, keywords):
    scenario = marki.Scenario(**keywords)
    rows, ends = [], []
    for engine in ("machine", numeric):
        result = run(engine, scenario)
        rows.append([(s.record, s.x, s.sums, s.outputs, s.weights, s.moved) for s in result.steps])
        ends.append(figures(result.state))
    assert rows[0] == rows[1]
    assert ends[0] == ends[1]


@settings(max_examples=40)
@given(scenarios(), exercises())
def test_verify_finds_nothing_wrong_with_an_ideal_machine(monkeypatch, keywords, exercise):
    engine_for(monkeypatch, "plain")  # or each new width would be compiled
    inputs, targets, unit, training = exercise
    timing = {"pace": 7, "speed_up": 1.3}
    assert marki.verify(marki.Scenario(**keywords), timing=timing).differences == ()
    assert (
        marki.verify(marki.Scenario(inputs, targets, unit=unit, training=training)).differences
        == ()
    )


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("edge", [2**15, 2**31, 2**62, 2**63])
@pytest.mark.parametrize("sign", [1, -1])
def test_weights_climb_past_each_integer_width(run, engine, edge, sign):
    first = sign * (edge - 700)
    scenario = marki.Scenario(
        [[1, 1]], [sign], rule="forced", rate=1, start=[first] * 3, steps=1500
    )
    assert run(engine, scenario).weights == [[first + sign * 1500] * 3]


@pytest.mark.parametrize("engine", ENGINES)
def test_a_sum_too_large_for_32_bits_keeps_its_sign(run, engine):
    scenario = marki.Scenario([[127] * 600], [1], rate=1, start=[30_000] * 601, steps=1)
    result = run(engine, scenario)
    assert (result.steps[0].sums, result.corrections) == ([30_000 * (127 * 600 + 1)], 0)


def test_16_bit_weights_widen_in_the_middle_of_a_long_run(run):
    scenario = marki.Scenario([[1, -1]], [1], rule="forced", rate=1, steps=100_000)
    assert run("compiled", scenario).weights == [[100_000, 100_000, -100_000]]


@pytest.mark.parametrize(("inputs", "separable"), [(2, 14), (3, 104), (4, 1882)])
def test_the_census_of_boolean_functions(inputs, separable):
    verdicts = marki.census(inputs)
    assert verdicts.count("settled") == separable
    assert verdicts.count("cycling") == 2**2**inputs - separable


def test_steps_are_a_lazy_sequence():
    for engine in ("machine", "numeric"):
        steps = marki.run("xor", steps=3001, engine=engine).steps
        assert len(steps) == 3001
        assert [step.number for step in steps[1500:1495:-2]] == [1501, 1499, 1497]
        assert steps[-1].weights == [[Fraction(-1, 2), Fraction(1, 2), Fraction(1, 2)]]
        with pytest.raises(IndexError):
            steps[3001]


def test_a_late_cycle_is_found_with_its_true_period_and_little_memory():
    result = marki.run(
        "xor", start=[30_000, 0, 0], training={"max_epochs": 10**5}, engine="numeric"
    )
    assert result.verdict == "cycling"
    assert marki.run("xor", start=result.weights[0]).period == result.period
    assert len(result.state.seen) < 10_100 < result.epochs


def test_a_shuffled_run_never_claims_a_cycle():
    result = marki.run("xor", order="shuffle", training={"max_epochs": 50})
    assert result.verdict == "stopped"
    epochs = [[step.record for step in result.steps[i : i + 4]] for i in range(0, 40, 4)]
    assert {tuple(sorted(epoch)) for epoch in epochs} == {(1, 2, 3, 4)}
    assert len(set(map(tuple, epochs))) > 3


def test_a_cycle_need_not_mean_that_no_weights_would_do():
    unit = {"coding": "binary", "bias_input": 0, "threshold": 0.2}
    scenario = marki.Scenario(records={"gate": "and"}, unit=unit)
    assert marki.run(scenario).verdict == "cycling"
    assert marki.run(scenario, start=[0.2, 0.2]).wrong_now == 0


@pytest.mark.parametrize("engine", ["machine", "numeric"])
def test_weights_that_overflow_end_the_run_with_an_error(engine):
    with pytest.raises(marki.InputError, match="no longer finite"):
        marki.run("hebb-unsupervised", rate=10, epochs=100, engine=engine)
