"""The read-outs that are gathered during a run equal their definitions, from the steps."""

from fractions import Fraction

import numpy as np
import pytest
from compiling import engine_for
from hypothesis import given, settings
from hypothesis import strategies as st
from textbook import scenarios

import marki
from marki import limits
from marki.results import keepers
from marki.runs import chunk


@settings(max_examples=100)
@given(scenarios(), st.sampled_from(["machine", "numeric"]), st.integers(1, 90))
def test_averaged_voted_and_best_follow_from_the_steps(monkeypatch, keywords, engine, steps):
    monkeypatch.setattr("marki.numeric.engine._LONGEST_CHUNK", 32)
    monkeypatch.setattr(chunk, "_MOST_STEPS", 7)
    monkeypatch.setattr(keepers, "_MOST_UNSCORED", 20)
    averaged, voted, best = (
        marki.run(marki.Scenario(**keywords), engine=engine, steps=steps, readout=name)
        for name in ("averaged", "voted", "best")
    )
    trail = [step.knobs for step in averaged.steps]
    totals = np.add.accumulate([np.array(w.numbers(), object) for w in trail])[-1]
    assert averaged.classifier.weights.numbers() == list(totals / steps)

    committee = voted.classifier.committee
    members = zip(committee.members, committee.votes, strict=True)
    ballots = [member.numbers() for member, votes in members for _ in range(votes)]
    assert ballots == [w.numbers() for w in trail]

    length = best.problem.epoch_length
    expected = min([*trail[length - 1 :: length], trail[-1]], key=best.scorer.wrong_count)
    assert best.classifier.weights.numbers() == expected.numbers()


@pytest.mark.parametrize("first", [2**15 - 700, 2**53, 2**62 - 700, 2**63, 10**35])
def test_a_compiled_average_never_overflows(monkeypatch, first):
    scenario = marki.Scenario([[1]], [1], rule="forced", rate=1, start=[first] * 2, steps=40_000)
    result = marki.run(scenario, readout="averaged", engine=engine_for(monkeypatch, "compiled"))
    assert result.classifier.weights.numbers() == [first + Fraction(40_001, 2)] * 2


@pytest.mark.parametrize("engine", ["machine", "numeric"])
@pytest.mark.parametrize("name", [None, "best", "averaged", "voted"])
def test_no_read_out_replays_the_run(monkeypatch, engine, name):
    result = marki.run("xor", epochs=3, engine=engine, **({"readout": name} if name else {}))
    monkeypatch.delattr("marki.results.run.started")
    assert result.classifier.committee.readout == (name or "best")


def test_a_vote_too_large_to_hold_is_refused_as_it_grows(monkeypatch):
    monkeypatch.setattr(limits, "VOTED_WEIGHTS", 30)
    with pytest.raises(marki.InputError, match="'readout': 'averaged'"):
        marki.run("xor", epochs=100, readout="voted")


def test_best_counts_an_unfinished_epoch_and_goes_on_as_if_it_had_never_stopped(tmp_path):
    rng, path, won = np.random.default_rng(1), tmp_path / "saved.json", 0
    scenario = marki.Scenario(rng.integers(-5, 6, (12, 3)), rng.integers(0, 2, 12))
    whole = marki.run(scenario, steps=48, readout="best").classifier.weights.numbers()
    for steps in range(13, 48):
        part = marki.run(scenario, steps=steps, readout="best")
        assert part.readout_score.wrong <= part.wrong_now
        if len(part.classifier.committee.members) == 2:
            won += 1
            part.save(path)
            assert marki.load(path).classifier.weights.numbers() == part.weights[0]
            assert marki.run(path, steps=48 - steps).classifier.weights.numbers() == whole
    assert won
