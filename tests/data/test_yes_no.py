"""Yes and no in one table, and 1 and 0 in another, are the same input."""

from itertools import permutations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import marki

SPELLINGS = [(False, True), (0, 1), (0.0, 1.0), ("no", "yes"), ("F", "T")]


def patients(no, yes, rows):
    """A smoker is ill above −0.5, and anyone else above 0.5. No record is near either line."""
    rng = np.random.default_rng(0)
    smokes, x = rng.random(rows) < 0.5, rng.choice([-1.25, 0.125, 1.25], rows)
    columns = {"town": rng.choice(["Bonn", "Kiel"], rows), "x": x}
    columns["smoker"] = [yes if each else no for each in smokes]
    return pd.DataFrame(columns | {"label": np.where(x + smokes > 0.5, "ill", "well")})


@pytest.mark.parametrize("rows", [20, 60], ids=["as typed", "prepared"])
@pytest.mark.parametrize(("old", "new"), list(permutations(SPELLINGS, 2)), ids=str)
def test_each_spelling_gets_the_same_answers(tmp_path, monkeypatch, old, new, rows):
    monkeypatch.chdir(tmp_path)
    patients(*old, rows).to_csv("old.csv", index=False)
    (fresh := patients(*new, rows)).iloc[::-1].to_csv("new.csv", index=False)
    trained = marki.run("old.csv", engine="numeric", test="new.csv")
    trained.save("m.json")
    for machine in (trained, marki.load("m.json")):
        assert machine.test_accuracy == 1
        assert machine.predict(fresh) == list(fresh.label)
        assert machine.predict("new.csv") == list(fresh.label)[::-1]


@pytest.mark.parametrize(("old", "new"), list(permutations([bool, int, float, object], 2)))
def test_arrays_of_any_type(old, new):
    x = np.array([[False, False], [False, True], [True, False], [True, True]])
    machine = marki.run(marki.Scenario(x.astype(old), ["a", "a", "b", "a"]))
    assert machine.predict(x.astype(new)) == ["a", "a", "b", "a"]
    assert machine.predict(x.astype(new).tolist()) == ["a", "a", "b", "a"]


def test_a_zero_stays_between_inputs_that_were_numbers():
    # From zero, OR ends on (0.5, 0.5, 0.5). The sum for (0, −1) is then 0, which is no answer.
    machine = marki.run(marki.Scenario(records={"gate": "or"}))
    assert machine.predict([[0, -1]]) == [None]
    assert machine.predict([[False, False]]) == [-1]


def test_a_saved_machine_keeps_its_columns_of_yes_and_no():
    machine = marki.load(Path(__file__).parents[1] / "saved" / "yes-no-format-2.json")
    assert machine.predict([[0, 0], [0, 1]]) == machine.predict([["no", "no"], ["no", "yes"]])
    assert machine.predict([[0, 0], [0, 1]]) == ["dry", "wet"]


@pytest.mark.parametrize("new", [[[0, 0], [0, 1], [1, 0]], [[0, 1]]])
def test_zeros_and_ones_are_refused_where_training_had_only_both_signs(tmp_path, new):
    machine = marki.run("or")
    with pytest.raises(marki.InputError, match="input 1 was only ever −1 or 1"):
        machine.predict(new)
    (tmp_path / "t.csv").write_text("\n".join(f"{a},{b},1" for a, b in new))
    with pytest.raises(marki.InputError, match="only ever −1 or 1"):
        marki.run("or", test=tmp_path / "t.csv")
    assert marki.run("or", unit={"coding": "binary"}).predict(new)[-1] == 1
