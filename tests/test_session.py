"""Going back and forth in time, with and without the operator's actions."""

import random
from fractions import Fraction

import pytest

import marki
from marki.study.actions import Card, Change, SetRecord, Show, TurnKnob
from marki.study.session import Session
from marki.training.setup import set_up

NOISY = {"photocell_noise": 0.1, "backlash": 0.2, "trainer_errors": 0.1}


def figures(session):
    state = session.state()
    counts = state.step, state.epoch, state.place, state.corrections, state.clock, state.verdict
    recent = [(step.number, step.record, step.sums) for step in session.recent]
    return counts, state.knobs.numbers(), state.slack.numbers(), recent, session.parting


def random_action(rng, session):
    card = Card(
        (Fraction(rng.randint(-3, 3), 2), Fraction(rng.randint(-3, 3), 3)), (rng.randrange(2),)
    )
    records = len(session.problem.records)
    return rng.choice(
        [
            TurnKnob(rng.randrange(3), Fraction(rng.randint(-300, 300), 100)),
            Change({"training.rate": rng.choice(["1/3", "0.1", 2])}),
            Change({"training.order": rng.choice(["shuffle", "reverse"])}),
            Change({"training.rule": rng.choice(["difference", "margin", "hebbian"])}),
            SetRecord(rng.randint(0, records), card),
            SetRecord(0, None if records > 2 else card),
            Show(card),
        ]
    )


@pytest.mark.parametrize("hardware", [{}, NOISY])
@pytest.mark.parametrize("seed", range(3))
def test_any_step_is_the_same_whichever_way_it_is_reached(seed, hardware):
    rng, setup = random.Random(seed), set_up("xor", {"hardware": hardware})
    session, seen = Session(setup), []
    for _ in range(400):
        while rng.random() < 0.05:
            session.act(random_action(rng, session))
        seen.append(figures(session))
        session.advance()
    assert hardware or not any(parting for *_, parting in seen)
    for position in rng.choices(range(400), k=60):
        session.seek(position)
        assert figures(session) == seen[position]

    again = Session(setup)
    for position, action in session.actions:
        again.seek(position)
        again.act(action)
    again.seek(399)
    assert figures(again) == seen[399]


def test_a_turned_knob_is_exact_and_the_run_goes_on_from_it():
    session = Session(set_up("or"))
    session.act(TurnKnob(2, Fraction(3, 10)))
    session.act(Change({"training.rate": "0.1"}))
    session.seek(12)
    assert session.state().knobs.numbers() == [Fraction(1, 5), Fraction(1, 5), Fraction(1, 10)]


def test_a_verdict_does_not_outlive_an_action():
    session = Session(set_up("or"))
    session.seek(11)
    assert session.state().verdict == "settled"
    session.act(TurnKnob(0, Fraction(5)))  # the one record left in this epoch is still right
    session.seek(12)
    assert session.state().verdict == "stopped"


def test_snapshots_thin_out_and_a_far_step_is_still_right():
    session = Session(set_up("xor", {"order": "shuffle"}))
    session.seek(40_000)
    assert len(session._snapshots) < 160
    session.seek(12_345)
    expected = marki.run("xor", order="shuffle", steps=12_345, engine="numeric")
    assert [session.state().knobs.numbers()] == expected.weights
