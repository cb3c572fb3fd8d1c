"""The machine as hardware: its timing, its motors and its faults."""

import random
from fractions import Fraction

import numpy as np
import pytest

import marki
from marki.machine.machine import Machine
from marki.machine.timer import Beat
from marki.runs.setup import set_up


def built(name="or", **settings):
    setup = set_up(name, settings)
    return Machine(setup.problem, setup.state)


def test_the_beats_of_a_wrong_record_and_of_a_right_one():
    machine, beats = built("and"), []
    for _ in range(10):
        machine.next_beat()
        beats.append((machine.env.now, machine.beat))
    assert beats == [
        (0, Beat.PRESENT),
        (400_000, Beat.SUM),
        (800_000, Beat.COMPARE),
        (1_200_000, Beat.TURN),
        (1_800_000, Beat.REST),
        (1_800_000, Beat.PRESENT),
        (2_200_000, Beat.SUM),
        (2_600_000, Beat.COMPARE),
        (3_000_000, Beat.TURN),
        (3_400_000, Beat.REST),
    ]


def test_ideal_parts_cost_no_event():
    machine, events = built("alphabet", steps=30), []
    step = machine.env.step
    machine.env.step = lambda: events.append(step())
    assert machine.finish().corrections > 20
    assert len(events) == 1 + 4 * 30  # one to start the operator, and one for each beat


def test_simpys_own_run_trains_the_machine():
    machine = built()
    machine.env.run()
    assert machine.signals().dials.tolist() == [0.5, 0.5, 0.5]
    assert (machine.log.verdict, machine.env.now) == ("settled", 13_400_000)


def test_a_knob_is_halfway_at_half_the_turn():
    machine = built()
    machine.advance(1_200_000)
    assert machine.signals().dials.tolist() == [0, 0, 0]
    machine.advance(1_500_000)
    assert machine.signals().dials.tolist() == [-0.25, 0.25, 0.25]
    assert machine.advance(1_800_000).number == 1
    assert machine.signals().dials.tolist() == [-0.5, 0.5, 0.5]


def test_no_sum_is_known_before_its_beat():
    machine = built(start=[2, 0, 0])
    machine.advance(400_000)
    assert (machine.signals().sums.tolist(), machine.signals().lamps) == ([0], [])
    machine.advance(600_000)
    assert machine.signals().needles == pytest.approx([1])
    machine.advance(800_001)
    assert (machine.signals().needles.tolist(), machine.signals().lamps) == ([2], [1])


@pytest.mark.parametrize("seed", range(3))
def test_slicing_time_changes_nothing(seed):
    hardware = {"photocell_noise": 0.1, "backlash": 0.3, "trainer_errors": 0.1}
    whole, sliced = (built("t-or-j", hardware=hardware, steps=40) for _ in range(2))
    expected = [(step.weights, whole.env.now) for step in whole.steps()]
    rng, got = random.Random(seed), []
    while len(got) < 40:
        if step := sliced.advance(
            sliced.env.now + rng.choice([0, 1, 777, 200_000, 400_000, 5_000_000])
        ):
            got.append((step.weights, sliced.env.now))
    assert got == expected


def test_timings_set_the_machine_time():
    timing = {"present": 1, "sum": 0.25, "compare": 0.5, "turn": 2}
    assert marki.run("or", timing=timing).machine_time == 8 * 1.75 + 3 * 2 + 5 * 0.5


def test_an_end_stop_clips_a_turn_and_can_stick_the_run():
    result = marki.run("forced", hardware={"end_stop": 0.7}, steps=3)
    assert result.weights == [[Fraction(1, 2), Fraction(1, 2), Fraction(1, 5)]]
    stuck = marki.run(marki.Scenario([[1]], [1], unit={"threshold": 5}, hardware={"end_stop": 2}))
    assert (stuck.verdict, stuck.weights) == ("stuck", [[2, 2]])
    assert "end stops" in str(stuck)


def test_a_jammed_knob_never_turns():
    result = marki.run("xor", hardware={"jammed": [1]}, start=[0, 0.25, 0], steps=20)
    assert {step.weights[0][1] for step in result.steps} == {0.25}


def test_backlash_swallows_travel_at_each_reversal():
    steps = marki.run("xor", hardware={"backlash": 0.2}, steps=2).steps
    assert steps[0].weights == [[Fraction(-2, 5), Fraction(2, 5), Fraction(2, 5)]]
    assert steps[1].weights == [[Fraction(-1, 10), Fraction(1, 10), Fraction(9, 10)]]


def test_slack_that_is_still_being_taken_up_is_not_stuck():
    assert marki.run("and", hardware={"backlash": 9}).verdict == "settled"


def test_leakage_drains_the_knobs_on_every_record():
    result = marki.run("or", start=[8, 8, 8], hardware={"leakage": 0.5}, steps=3)
    assert (result.weights, result.corrections) == ([[1, 1, 1]], 0)


def test_leakage_drains_over_the_last_beat_alone():
    hardware, training = {"leakage": 0.5}, {"quantised": False}
    one = marki.Scenario([[0]], [1], start=[-0.25, 8], hardware=hardware, training=training)
    machine, dials = built(one), []
    for time in (1_800_000, 2_600_000, 2_800_000, 3_000_000):  # a turn, and a second reading
        machine.advance(time)
        dials.append(machine.signals().dials.tolist())
    assert dials == [[0.25, 8], [0.25, 8], [0.1875, 6], [0.125, 4]]


def test_each_motor_keeps_its_own_speed_within_the_tolerance():
    steps = marki.run("t-or-j", rule="forced", hardware={"motor_tolerance": 0.2}, steps=2).steps
    first, second = (abs(step.turn.floats()) / 0.5 for step in steps)
    assert first == pytest.approx(second)
    assert 0.8 <= first.min() < 0.95 < 1.05 < first.max() <= 1.2


def test_photocell_noise_flips_its_share_of_the_sensors():
    clean, noisy = (
        np.array(
            [s.x for s in marki.run("t-or-j", hardware={"photocell_noise": p}, steps=400).steps]
        )
        for p in (0, 0.1)
    )
    assert (clean[:, 0] == noisy[:, 0]).all()
    assert (clean[:, 1:] == -noisy[:, 1:]).mean() == pytest.approx(0.1, abs=0.015)


def test_a_trainer_errs_at_the_given_rate():
    steps = marki.run("or", hardware={"trainer_errors": 0.25}, steps=2000).steps
    slips = [step.targets != [-1 if step.record == 1 else 1] for step in steps]
    assert np.mean(slips) == pytest.approx(0.25, abs=0.03)


def test_dead_units_never_fire():
    always = {"threshold": -20}
    steps = marki.run("e-or-x", association=always, hardware={"dead_units": 0.25}, steps=2).steps
    assert [sum(step.x) for step in steps] == [180, 180]


def test_pulled_wires_carry_nothing():
    one_wire = {"excitatory": 1, "inhibitory": 0, "units": 400}
    card = {"patterns": ["#"], "targets": ["lit"]}
    scenario = marki.Scenario(records=card, association=one_wire, hardware={"pulled_wires": 0.3})
    assert sum(marki.run(scenario, steps=1).steps[0].x) == 280


def test_damage_strikes_after_its_step_and_the_run_waits_for_it():
    result = marki.run("damage")
    assert not any(step.mistake for step in result.steps[754:780])
    assert any(step.mistake for step in result.steps[780:806])
    assert (result.verdict, result.wrong_now) == ("settled", 0)
    assert marki.run("damage", steps=780).wrong_now > 0


def test_verify_compares_the_endings_too():
    (difference,) = marki.verify("or", hardware={"damage": 0.01, "damage_step": 8}).differences
    assert (
        difference
        == "at 19.8 s the machine ends settled after 12 steps; the rule ends settled after 8 steps."
    )


FAULTS = {
    "end_stop": 0.5,
    "jammed": list(range(20)),
    "photocell_noise": 0.02,
    "motor_tolerance": 0.05,
    "backlash": 0.1,
    "leakage": 0.001,
    "dead_units": 0.1,
    "dead": list(range(20)),
    "pulled_wires": 0.05,
    "trainer_errors": 0.2,
    "damage": 0.2,
}


@pytest.mark.parametrize("fault", FAULTS)
def test_verify_catches_each_fault_and_the_numeric_engine_refuses_it(fault):
    hardware = {fault: FAULTS[fault], "damage_step": 30}
    assert marki.verify("alphabet", hardware=hardware).differences[0].startswith("step ")
    with pytest.raises(marki.InputError, match=f"hardware.{fault}"):
        marki.run("alphabet", hardware=hardware, engine="numeric")
