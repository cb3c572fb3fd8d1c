"""The summary scores the weights that answer."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import marki
from marki.results import readout, scoring


def overlapping(records=40):
    rng = np.random.default_rng(3)
    x = rng.integers(-9, 10, (records, 2))
    return x.tolist(), np.where(x[:, 0] + rng.integers(-6, 7, records) > 0, 1, -1).tolist()


def wrong(weights, inputs, targets):
    sums = (weights[0] + weights[1] * a + weights[2] * b for a, b in inputs)
    return sum(a * t <= 0 for a, t in zip(sums, targets, strict=True))


@pytest.mark.parametrize("at_once", [1, 4, 1024])
def test_an_unsettled_run_gives_the_score_of_its_best_epoch(cli, monkeypatch, at_once):
    monkeypatch.setattr(scoring, "_VECTORS_AT_ONCE", at_once)
    inputs, targets = overlapping()
    result = marki.run(marki.Scenario(inputs, targets, epochs=9), engine="numeric")
    ends = [step.weights[0] for step in result.steps[39::40]]
    errors = [wrong(weights, inputs, targets) for weights in ends]
    fewest, last = min(errors), errors[-1]
    assert fewest < last
    assert result.classifier.weights.numbers() == ends[errors.index(fewest)]
    assert f"{last} of 40 records wrong with the final weights" in str(result)
    assert "Read-out best" in str(result)
    assert f"That gets {fewest} of the 40 training records wrong" in str(result)
    Path("s.toml").write_text(f"[records]\ninputs = {inputs}\ntargets = {targets}")
    figures = json.loads(cli("run", "s.toml", "--epochs=9", "--summary", "--format=json").out)
    assert figures["wrong_now"] == last
    right = float(Fraction(40 - fewest, 40))
    assert figures["readout_score"] == {"wrong": fewest, "records": 40, "accuracy": right}


@pytest.mark.parametrize("name", ["last", "best", "averaged", "voted"])
def test_the_score_is_that_of_the_predictions(name):
    inputs, targets = overlapping()
    result = marki.run(marki.Scenario(inputs, targets, epochs=5, readout=name), engine="numeric")
    misses = sum(y != t for y, t in zip(result.predict(inputs), targets, strict=True))
    assert result.readout_score == (misses, 40)


def test_a_long_vote_is_scored_on_a_sample_and_says_so(monkeypatch):
    monkeypatch.setattr(readout, "_MOST_VOTES_SCORED", 1)
    scenario = marki.Scenario(*overlapping(150), epochs=1, readout="voted")
    assert "of a sample of 100 training records" in str(marki.run(scenario, engine="numeric"))


def test_records_with_no_labels_have_no_score():
    assert marki.run("oja", epochs=1).readout_score is None


def test_a_default_readout_is_mentioned_only_where_it_changes_something():
    assert "Read-out" not in str(marki.run("xor"))
    assert "Read-out best" in str(marki.run("xor", readout="best"))
    assert "Read-out best" in str(marki.run("xor", test={"gate": "xor"}))
