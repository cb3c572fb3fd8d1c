"""A title, a caption and `[expect]` hold for the set-up that they were written for."""

import json
import tomllib
from fractions import Fraction
from pathlib import Path

import pytest
from operating import Operator

import marki
from marki.panel.model.actions import RawRecord, SetRecord
from marki.panel.model.files import save_setup
from marki.runs.setup import set_up
from marki.web import links

TITLE, CAPTION = "Can three knobs learn OR?", "after three corrections"
CHANGES = [
    ("--order", "reverse", "--rate", "1"),
    ("--steps", "1"),
    ("--set", "records.gate=and"),
    ("--set", "unit.tie=low"),
    ("--set", "hardware.jammed=[0]"),
    ("--set", "hidden.units=3"),
    ("--prepare",),
]
BY_HAND = {
    "a rate": lambda panel: panel.manual.change("training.rate", 1),
    "a knob": lambda panel: panel.manual.nudge(1),
    "a fault": lambda panel: panel.manual.toggle("jammed"),
    "a target": lambda panel: panel.manual.next_target(3),
    "a point": lambda panel: panel.manual.act(SetRecord(4, RawRecord((Fraction(2),) * 2, (1,)))),
    "a lesson": lambda panel: panel.manual.teach((0,)),
    "a second machine": lambda panel: panel.machines.compare_with({"order": "reverse"}, ("a", "b")),
}


def claims_on(user):
    user.panel.transport.run()
    words = user.wait(200).words()
    return TITLE in words, CAPTION in words


@pytest.mark.parametrize("change", CHANGES, ids=" ".join)
def test_an_option_ends_them_in_the_report_and_the_saved_machine(cli, change):
    status, out, _ = cli("run", "or", *change, "--save", "m.json")
    assert (status, out.splitlines()[0]) == (0, "or")
    assert not {"title", "about"} & json.loads(Path("m.json").read_text())["scenario"].keys()


@pytest.mark.parametrize("same", [(), ("--rate", "1/2"), ("--set", "timing.pace=3")])
def test_an_option_that_leaves_the_run_alone_keeps_them(cli, same):
    assert cli("run", "or", *same, "--save", "m.json").out.startswith(TITLE)
    assert cli("run", "m.json").out.startswith(TITLE)
    assert marki.load("m.json").problem.scenario.title == TITLE
    assert cli("run", "m.json", "--rate", "2").out.startswith("m.json")


def test_what_is_given_with_the_change_holds(cli):
    scenario = marki.run("or", rate=1, title="Mine").problem.scenario
    assert (scenario.title, scenario.about, scenario.expect.corrections) == ("Mine", "", None)
    (wrong,) = marki.verify("or", rate=1, expect={"corrections": 9}).differences
    assert wrong == "corrections is 3; [expect] says 9."


def test_marki_s_own_preparation_is_no_change_and_a_table_keeps_its_name(cli, iris):
    Path("own.toml").write_text(f"title = 'Mine'\n[records]\nfile = '{iris[1]}'\n[prepare]")
    assert cli("run", "own.toml").out.startswith("Mine\n")
    assert cli("run", "own.toml", "--order", "table").out.startswith(f"{iris[1].name}\n")
    assert cli("run", iris[1], "--split", "0.2").out.startswith(f"{iris[1].name}\n")


def test_a_sweep_has_only_the_title_that_it_is_given(cli):
    sweep = "sweep", "or", "--vary", "rate=0.5,1"
    assert cli(*sweep).out.startswith("or\n")
    assert cli(*sweep, "--set", "title=Rates").out.startswith("Rates\n")


@pytest.mark.parametrize("change", BY_HAND.values(), ids=BY_HAND)
def test_a_change_on_the_panel_ends_them_on_screen_and_in_its_link(change):
    user, visitor = Operator(size=(1920, 1080)), Operator("xor", (1920, 1080))
    change(user.panel)
    list(links.follow(visitor.panel, links.word_for_panel(user.panel), 10**6))
    assert claims_on(user) == claims_on(visitor) == (False, False)


@pytest.mark.parametrize("change", ["a rate", "a knob", "a point"])
def test_a_saved_set_up_has_none_that_it_belies(change, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    user = Operator()
    BY_HAND[change](user.panel)
    save_setup(user.panel)
    (saved,) = tmp_path.glob("*.toml")
    assert not {"title", "about", "expect"} & tomllib.loads(saved.read_text()).keys()


def test_they_come_back_with_the_set_up():
    user = Operator(size=(1920, 1080)).step()
    user.panel.manual.nudge(1)
    user.panel.transport.seek(0)
    assert TITLE in user.words()
    user.panel.machines.reset()
    assert claims_on(user) == (True, True)
    BY_HAND["a second machine"](user.panel)
    user.panel.machines.stop_comparing()
    assert claims_on(user) == (True, True)


def test_a_title_given_to_both_machines_holds():
    user = Operator(title="Two rates")
    user.panel.machines.compare(set_up("or", {"title": "Two rates", "rate": 1}), ("a", "b"))
    assert "Two rates" in user.words()


def test_drawing_is_what_the_empty_deck_was_written_for():
    user = Operator("draw")
    user.panel.manual.start_stroke((5, 5))
    user.panel.manual.teach((0,))
    assert "Draw and teach" in user.words()
