"""Numbers too long for 64 bits stay exact, in a large job too."""

import random
from fractions import Fraction

import numpy as np
import pytest
from compiling import engine_for

import marki
from marki.exact.limbs import joined, split
from marki.results.scoring import Scorer, compare

HAIR = Fraction(1, 10**25)  # far too little for a float to notice


def long_scenario(rng):
    """Either measurements, or small whole numbers a hair from ties."""
    records, width, near_ties = rng.randint(3, 12), rng.randint(1, 4), rng.random() < 0.6

    def number():
        if near_ties:
            return rng.randint(-2, 2) + HAIR * rng.randint(-1, 1)
        return Fraction(repr(rng.gauss(0, 1) * 10 ** rng.randint(-3, 3)))

    rule = rng.choice(["hebbian", "hebbian", "difference", "margin", "spontaneous"])
    training = {
        "rule": rule,
        "rate": rng.choice(["1", "0.3", "0.1234567"]),
        "start": rng.choice(["zeros", "random"]),
        "batch": rng.random() < 0.3,
        "margin": rng.choice([1, "0.1"]),
        "epochs": 8,
    }
    if rule in ("hebbian", "difference") and not training["batch"]:
        training["quantised"] = rng.random() < 0.8
    unit = {"band": rng.choice([0, 0, 1]), "compete": rng.random() < 0.7}
    inputs = [[number() for _ in range(width)] for _ in range(records)]
    inputs[0][0] += HAIR
    classes = 2 if rule == "spontaneous" else rng.choice([2, 3])
    targets = ["abc"[record % classes] for record in range(records)]
    return marki.Scenario(inputs, targets, unit=unit, training=training)


def figures(state):
    return state.knobs.numbers(), state.corrections, state.clock, state.verdict, state.seen


def test_the_numeric_rule_equals_the_machine_on_long_numbers(monkeypatch):
    engine = engine_for(monkeypatch, "compiled")
    for seed in range(150):
        scenario = long_scenario(random.Random(seed))
        ours, machine = (marki.run(scenario, engine=name).state for name in (engine, "machine"))
        assert figures(ours) == figures(machine), seed


def test_a_batch_whose_corrections_cancel_is_stuck():
    a, b = Fraction(2**30 - 1) + 2**70, Fraction(2**30 - 5)
    unit = {"bias_input": 0}
    inputs, training = [[-a], [-b * 2**35 - b], [a + b * 2**35 + b]], {"batch": True}
    scenario = marki.Scenario(inputs, [1, 1, 1], unit=unit, training=training, start=[1], rate=1)
    assert marki.run(scenario, engine="numeric", unit={"threshold": 10**39}).verdict == "stuck"


def test_scores_in_floats_equal_those_of_the_exact_sums():
    for seed in range(60):
        result = marki.run(long_scenario(random.Random(seed)), epochs=2, readout="voted")
        scorer = Scorer(result.problem, result.problem.records)
        for batch in scorer.batches(result.classifier.committee.stacks):
            answers = scorer.outputs_of_batch(batch)
            for member in range(len(batch)):
                exact = compare(result.problem, scorer.sums(batch[member]))
                assert (answers[:, member] == exact).all(), seed


@pytest.mark.parametrize("kind", [object, np.int64])
def test_limbs_add_up_to_their_numbers(kind):
    counts = np.array([[0, 1, -1], [2**62 - 1, -(2**40), 2**20]], kind)
    assert split(counts, 3, 20)[1, 3:].tolist() == [0, 0, -1, 0, 1, 0]
    assert joined(split(counts, 3, 20), 3, 20).tolist() == counts.tolist()
