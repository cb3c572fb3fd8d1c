"""Trials that are trained together end as each does alone."""

from itertools import cycle, islice

import numpy as np
import pytest

import marki
from marki.sweeps import batch
from marki.sweeps.plan import Plan

FIGURES = ("verdict", "epochs", "corrections", "accuracy", "test_accuracy", "weights")
POINTS = {"points": "line", "count": 4, "noise": 0.1}
CHOICES = {
    "rule": ["hebbian", "difference", "forced", "margin"],
    "start": ["zeros", "random"],
    "rate": [1, 0.1, 1e-25],
    "order": ["table", "reverse"],
    "training.batch": [False, False, True],
    "unit.coding": ["bipolar", "binary"],
    "unit.tie": ["low", "high", "undecided"],
    "unit.band": [0, 0, 0.5],
    "unit.bias_input": [1, 0, -1],
}
LENGTHS = [
    {"training.max_epochs": 3, "readout": "last"},
    {"training.max_epochs": 40},
    {"epochs": 5},
    {"steps": 13, "readout": "last"},
]
SOURCES = [
    {"records": {"gate": "xor"}},
    {"records": {"inputs": [[0.1234567890123456, 7], [-3e-9, 1], [2, 2]], "targets": [1, 0, 1]}},
    {"records": POINTS},
    {"records": POINTS, "test": POINTS},
    {"records": POINTS | {"count": 6}, "test": {"split": 0.25}},
    {"records": {"gate": "xor"}, "hidden": {"units": 4}},
    {"records": {"stimuli": "bars", "count": 3}, "association": {"units": 30, "retina": 8}},
]


def random_scenarios(amount):
    rng = np.random.default_rng(0)
    for source in islice(cycle(SOURCES), amount):
        settings = {name: values[rng.integers(len(values))] for name, values in CHOICES.items()}
        if "association" in source:
            del settings["unit.bias_input"]
        yield marki.Scenario(**settings | LENGTHS[rng.integers(len(LENGTHS))] | source)


@pytest.fixture
def run_alone(monkeypatch):
    """The seeds of the trials that were not trained together."""
    seeds = []

    def perform(trial, setup, real=batch.perform):
        seeds.append(trial.seed)
        return real(trial, setup)

    monkeypatch.setattr(batch, "perform", perform)
    return seeds


def assert_as_alone(scenario, vary, seeds):
    plan = Plan(scenario, vary, seeds, {})
    outcomes = batch.perform_batch(map(plan.trial, range(len(plan))))
    assert len({(outcome.combination, outcome.seed) for outcome in outcomes}) == len(plan)
    for outcome in outcomes:
        alone = marki.run(scenario, seed=outcome.seed, **outcome.settings)
        for name in FIGURES:
            assert getattr(outcome, name) == getattr(alone, name), name


def test_random_scenarios(run_alone):
    for scenario in random_scenarios(60):
        assert_as_alone(scenario, {}, seeds=3)
    assert 0 < len(run_alone) < 90


def test_the_historical_experiments_are_trained_together(run_alone):
    assert_as_alone("bars", {"association.units": [20, 50]}, seeds=3)
    assert not run_alone


@pytest.mark.parametrize(
    "vary",
    [
        {"order": ["shuffle", "mistakes"]},
        {"readout": ["averaged", "best"]},
        {"hardware.jammed": [[1]]},
        {"training.system": ["gamma"]},
        {"rule": ["spontaneous"]},
    ],
    ids=str,
)
def test_other_trials_are_run_alone(vary, run_alone):
    vary |= {"steps": [20], "association.units": [30]}
    assert_as_alone("bars", vary, seeds=2)
    assert set(run_alone) == {0, 1}
