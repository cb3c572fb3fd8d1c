"""Errors and notices carry their choices as settings, and each interface words them."""

import re
from pathlib import Path

import pytest

import marki

GATES = "A,B,AND,OR\n0,0,0,0\n0,1,0,1\n1,0,0,1\n1,1,1,1\n"


def test_a_notice_offers_options_to_the_command_and_keywords_to_python(cli):
    Path("gates.csv").write_text(GATES)
    out = cli("run", "gates.csv", "--target", "OR").out
    assert "To learn without them, give --columns A,B." in out
    with pytest.warns(marki.InputWarning, match="Other gates") as caught:
        marki.run("gates.csv", target="OR")
    notice = caught[0].message
    assert "--" not in str(notice)
    assert marki.run("gates.csv", target="OR", **notice.choices[0]).reading["inputs"] == [1, 2]


def test_measurements_as_targets_may_be_fitted_as_amounts():
    scenario = marki.Scenario([[1], [2], [3]], [0.5, 1.5, 2.5])
    with pytest.raises(marki.InputError, match="look like measurements") as refusal:
        marki.run(scenario)
    assert marki.run(scenario, **refusal.value.choices[0]).predict([[2]]) == [1.5]


@pytest.mark.parametrize("layer", ["data/tables", "scenario", "runs", "results"])
def test_the_low_layers_name_no_option(layer):
    files = (Path(marki.__file__).parent / layer).rglob("*.py")
    assert [f.name for f in files if re.search(r'"[^"\n]* --[a-z]', f.read_text("utf-8"))] == []
