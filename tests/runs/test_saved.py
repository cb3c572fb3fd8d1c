"""Saving, opening and continuing a machine."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from textbook import scenarios

import marki
from marki.runs.setup import set_up

FIXTURES = Path(__file__).parents[1] / "saved"
READOUTS = ["last", "best", "pocket", "averaged", "voted"]


def figures(result):
    committee = result.classifier.committee
    members = [member.floats().round(9).tolist() for member in committee.members]
    answers = result.answers(result.problem.records)
    counts = result.epochs, result.corrections, result.machine_time
    voted = committee.readout == "voted"
    return result.verdict, result.period, counts, result.weights, answers, voted or members


@settings(max_examples=120)
@given(scenarios(), st.integers(0, 12), st.sampled_from(READOUTS))
def test_save_load_and_continue_equals_an_unbroken_run(tmp_path, keywords, first, readout):
    scenario = marki.Scenario(**keywords, readout=readout)
    assume(readout != "voted" or not set_up(marki.Scenario(**keywords)).problem.classes.values)
    half = marki.run(scenario, steps=first)
    if scenario.training.final_rate is not None:  # the length sets the rate, so cut a run short
        whole = set_up(scenario, {"steps": first + 9})
        half = marki.Result(replace(whole, state=replace(whole.state, last_step=first)))
    half.save(tmp_path / "half.json")
    continued = marki.run(tmp_path / "half.json", steps=9)
    assert figures(continued) == figures(marki.run(scenario, steps=first + 9))


@pytest.mark.parametrize("name", ["or", "xor", "and-no-bias", "alphabet", "damage"])
def test_with_no_length_a_saved_machine_runs_on_to_its_verdict(tmp_path, name):
    marki.run(name, steps=3).save(tmp_path / "machine")
    assert figures(marki.run(tmp_path / "machine")) == figures(marki.run(name))


def test_worn_hardware_continues_as_it_would_have(tmp_path):
    hardware = {"backlash": 0.3, "photocell_noise": 0.05, "motor_tolerance": 0.1, "dead_units": 0.1}
    marki.run("alphabet", hardware=hardware, steps=40).save(tmp_path / "m.json")
    unbroken = marki.run("alphabet", hardware=hardware, steps=70)
    assert figures(marki.run(tmp_path / "m.json", steps=30)) == figures(unbroken)


def test_a_new_rate_refines_the_click(tmp_path):
    marki.run("or", steps=1).save(tmp_path / "m.json")
    assert marki.run(tmp_path / "m.json", rate="1/3", steps=1).steps[0].changes[0][0] * 3 == 1


def test_files_of_format_1_still_open():
    pets = marki.load(FIXTURES / "pets-format-1.json")
    assert pets.weights == [[-0.5, 0.25, 0.25]]
    assert pets.predict([[0.4, 0.3], [3, 1]]) == ["cat", "dog"]
    shapes = marki.load(FIXTURES / "shapes-format-1.json")
    assert shapes.predict(["####\n....\n....\n....", "#...\n#...\n#...\n#..."]) == ["row", "column"]
    assert marki.run(FIXTURES / "shapes-format-1.json", epochs=1).wrong_now == 0


@pytest.mark.parametrize("name", ["pets", "shapes"])
def test_format_1_migrates_with_nothing_lost_and_nothing_in_flight(tmp_path, name):
    old = json.loads((FIXTURES / f"{name}-format-1.json").read_text())
    marki.load(FIXTURES / f"{name}-format-1.json").save(tmp_path / "m.json")
    new = json.loads((tmp_path / "m.json").read_text())
    nothing = {"afterglow": None, "pulses": [], "coast": None, "to_go": None}
    assert new["version"] == 2
    clean = old["state"]["epoch"] if old["state"]["verdict"] == "settled" else None
    assert new["state"] == old["state"] | {"in_flight": nothing, "first_clean": clean, "ramp": None}
    assert (new["weights"], new["readout"]) == (old["weights"], old["readout"])


def test_files_of_format_2_still_open():
    # From (1, 0, 0) the first epoch of AND adds −0.5·(3, −1, −1). Two more records have been right.
    batch = marki.load(FIXTURES / "batch-format-2.json")
    assert (batch.weights, batch.state.place) == ([[-0.5, 0.5, 0.5]], 2)
    assert batch.classifier.committee.votes == (3, 3)
    assert marki.run(FIXTURES / "batch-format-2.json").machine_time == 13.2
    slow = marki.load(FIXTURES / "slow-format-2.json")
    # Three corrections of OR were ordered at 1.2, 3 and 4.8 s, and each comes 2 s late.
    pulses = [(pulse.start, pulse.end) for pulse in slow.state.in_flight.pulses]
    assert pulses == [(5_000_000, 5_600_000), (6_800_000, 7_400_000)]
    unbroken = marki.run(
        "or", hardware={"photocell_lag": 0.2, "relay_delay": 2, "motor_inertia": 0.3}
    )
    continued = marki.run(FIXTURES / "slow-format-2.json")
    assert continued.weights == [pytest.approx(unbroken.weights[0])]
    assert (continued.verdict, continued.machine_time) == ("settled", unbroken.machine_time)


@pytest.mark.parametrize(
    "damage",
    [
        {"afterglow": [0]},
        {"coast": ["fast", 0, 0]},
        {"to_go": None},
        {"pulses": 3},
        {"pulses": [{"start": 5, "end": 5, "voltages": [1], "travel": [1, 1, 1]}]},
        {"pulses": [{"start": 5, "end": 9, "voltages": [1], "travel": [1]}]},
    ],
)
def test_a_damaged_flight_gets_a_clear_error(tmp_path, damage):
    document = json.loads((FIXTURES / "slow-format-2.json").read_text())
    document["state"]["in_flight"] |= damage
    (tmp_path / "m.json").write_text(json.dumps(document))
    with pytest.raises(marki.InputError, match="is damaged"):
        marki.run(tmp_path / "m.json")


def test_a_cut_off_or_newer_file_gets_a_clear_error(tmp_path):
    text, path = (FIXTURES / "pets-format-1.json").read_text(), tmp_path / "m.json"
    path.write_text(text[: len(text) // 2])
    with pytest.raises(marki.InputError, match=r"m\.json is cut off"):
        marki.run(path)
    path.write_text(json.dumps(json.loads(text) | {"version": 3}))
    with pytest.raises(marki.InputError, match="format 3, from a newer marki"):
        marki.load(path)


def test_settings_that_would_change_the_knobs_are_refused():
    with pytest.raises(marki.InputError, match="change the knobs"):
        marki.run(FIXTURES / "pets-format-1.json", unit={"bias_input": 0})


def test_weights_edited_by_hand_lose_their_verdict(tmp_path):
    text = (FIXTURES / "pets-format-1.json").read_text().replace("[-0.5, 0.25", "[-5, 0.25")
    (tmp_path / "m.json").write_text(text)
    result = marki.run(tmp_path / "m.json")
    assert (result.wrong_now, result.corrections > 3) == (0, True)


def test_what_a_saved_machine_cannot_honour_is_refused(tmp_path):
    (tmp_path / "t.csv").write_text("width,length,kind\n0.2,1.5,cat\n1.1,2.5,dog")
    pets, table = FIXTURES / "pets-format-1.json", {"file": tmp_path / "t.csv"}
    with pytest.raises(marki.InputError, match=r"'columns': \['length', 'width'\]"):
        marki.run(pets, records=table)
    assert marki.run(pets, records=table, columns=["length", "width"], epochs=0).wrong_now == 0
    with pytest.raises(marki.InputError, match="averaged needs the whole run"):
        marki.run(pets, readout="averaged")


@pytest.mark.parametrize("number", ["9.99e50", "1e-50", "1/1125899906842624000000000000000000"])
def test_the_most_awkward_numbers_survive(tmp_path, number):
    result = marki.run(marki.Scenario([[number], [0]], [1, 0], rate=number), steps=3)
    result.save(tmp_path / "m.json")
    assert marki.load(tmp_path / "m.json").weights == result.weights


@pytest.mark.parametrize("change", [{}, {"rate": 2}, {"seed": 5}, {"order": "reverse"}], ids=str)
def test_a_change_that_alters_no_answer_keeps_the_first_clean_epoch(tmp_path, change):
    marki.run("or", epochs=5).save(tmp_path / "or.json")
    assert marki.run(tmp_path / "or.json", epochs=2, **change).first_clean_epoch == 2


@pytest.mark.parametrize("inputs", [[["Bonn"], ["Rome"]], [[False], [True]]])
def test_a_machine_whose_inputs_were_words_keeps_its_coding(tmp_path, inputs):
    marki.run(marki.Scenario(inputs, [0, 1])).save(tmp_path / "m.json")
    with pytest.raises(marki.InputError, match="holds its words as numbers of the bipolar"):
        marki.run(tmp_path / "m.json", unit={"coding": "binary"})


BARS = {"records": {"stimuli": "bars", "count": 3}, "association": {"units": 30, "retina": 8}}
TABLE = {"inputs": [[1, 5], [2, 3], [4, 4], [7, 1]], "targets": [0, 0, 1, 1]}
PREPARED = {"records": TABLE, "prepare": True}
HIDDEN = {"records": TABLE, "hidden": {"units": 2}}


@pytest.mark.parametrize(
    ("settings", "change"),
    [
        ({"records": TABLE}, {"unit.bias_input": -1}),
        ({"records": TABLE}, {"unit.threshold": 3}),
        (PREPARED, {"prepare.ranges": [[0, 100], [0, 100]]}),
        (PREPARED, {"prepare.scale": False}),
        (BARS, {"association.threshold": 3}),
        (BARS, {"association.excitatory": 15, "association.inhibitory": 5}),
        (BARS, {"association.wires": [[0] * 20] * 30}),
        (HIDDEN, {"hidden.units": 2, "seed": 1}),
        (HIDDEN, {"hidden.weights": [[0, 1, -1], [-3, 1, 0]]}),
        (HIDDEN, {"unit.coding": "binary"}),
        (
            {"records": {"patterns": ["#.\n..", "..\n.#"], "targets": [0, 1]}},
            {"unit.coding": "binary"},
        ),
    ],
    ids=lambda settings: ",".join(settings),
)
def test_a_setting_that_changes_what_the_knobs_mean_needs_a_fresh_start(tmp_path, settings, change):
    marki.run(marki.Scenario(**settings), epochs=2).save(path := tmp_path / "m.json")
    with pytest.raises(marki.InputError, match="or what they mean") as refusal:
        marki.run(path, **change)
    (choice,) = refusal.value.choices
    assert not any(marki.run(path, steps=0, **change, **choice).weights[0])


@pytest.mark.parametrize("settings", [PREPARED, BARS, HIDDEN])
@pytest.mark.parametrize(
    "change", [{"seed": 1}, {"rule": "margin"}, {"unit.tie": "low"}, {"hardware.dead": [1]}]
)
def test_other_settings_let_it_go_on(tmp_path, settings, change):
    (trained := marki.run(marki.Scenario(**settings), epochs=2)).save(tmp_path / "m.json")
    assert marki.run(tmp_path / "m.json", steps=0, **change).weights == trained.weights


def test_a_fresh_start_takes_its_ranges_from_its_own_training_rows(tmp_path):
    scenario = marki.Scenario([[n] for n in range(8)], [0, 1] * 4, prepare=True, epochs=1)
    marki.run(scenario).save(path := tmp_path / "m.json")
    again, first = (marki.run(each, split=0.7, start="zeros") for each in (path, scenario))
    assert {0, 7} - {step.record - 1 for step in again.steps}
    assert [step.x for step in again.steps] == [step.x for step in first.steps]

    marki.run(scenario, epochs=1, prepare={"ranges": [[-10, 10]]}).save(path)
    chosen = marki.run(path, split=0.5, start="zeros")
    assert all(step.x[1] * 10 == step.record - 1 for step in chosen.steps)
