"""A scenario goes by each setting's declaration, and marki's own notes are no settings."""

import math
from fractions import Fraction

import pytest

import marki
from marki.scenario.settings import SETTINGS


def test_every_setting_has_a_meaning_of_one_line():
    for name, setting in SETTINGS.items():
        assert setting.meaning.endswith("."), name
        assert len(setting.meaning.splitlines()) == 1, name


def test_a_number_beyond_its_declared_bounds_is_refused_by_name():
    bounded = {name: s.allowed.bounds for name, s in SETTINGS.items() if s.allowed.bounds}
    assert bounded["hardware.leakage"] == (0, 1)
    for name, (least, most) in bounded.items():
        for value in (Fraction(least) - 1, *([Fraction(most) + 1] if most < math.inf else [])):
            with pytest.raises(marki.InputError, match=f"{name} must be"):
                marki.Scenario(**{"records.gate": "or", name: value})


def test_every_declared_choice_passes_its_check():
    assert SETTINGS["unit.tie"].allowed.choices == ("undecided", "high", "low")
    for setting in SETTINGS.values():
        for choice in setting.allowed.choices:
            held = setting.allowed(choice)
            assert getattr(held, "name", held) in (choice, (choice,))


def test_a_set_up_with_notes_opens_though_they_are_no_settings(tmp_path):
    (tmp_path / "s.toml").write_text(
        '[prepare]\nwhen = "by-size"\n[records]\nnames = ["sky", "warm", "damp"]\n'
        'words = [["rain", "sun"], [], []]\nyes_no = [2]\npercentages = [3]\n'
        "layout = [-1, 1, 2, 3]\n"
        'inputs = [[1, -1, -1, "1/3"], [-1, 1, 1, 0.2]]\ntargets = ["in", "out"]'
    )
    (tmp_path / "new.csv").write_text("?,sun,1,20%\n?,rain,0,30%")
    assert marki.run(tmp_path / "s.toml").predict(tmp_path / "new.csv") == ["out", "in"]
    keys = {name.partition(".")[2] for name in SETTINGS}
    assert not keys & {"words", "yes_no", "percentages", "layout"}
    assert "by-size" not in SETTINGS["prepare.when"].allowed.choices


@pytest.mark.parametrize("endless", [math.inf, -math.inf])
def test_an_endless_input_is_no_word(endless):
    with pytest.raises(marki.InputError, match=r"inf. is not a number"):
        marki.run(marki.Scenario([[1], [endless], [endless], [0]], [1, 0, 0, 1]))
