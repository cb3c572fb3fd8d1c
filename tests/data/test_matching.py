"""New records meet a trained machine in the same way through every door."""

import json
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import marki

SIZES = "Height,Width,kind 9,1,tall 1,8,wide 8,2,tall 2,9,wide"
INDEXED = ",height,width,kind 3,9,1,tall 0,1,8,wide 2,8,2,tall 1,2,9,wide"
AB = "x,y,kind 1,2,a 2,3,a 5,1,b 6,1,b"
NUMBERED = "x,y,t 1,2,1 2,3,1 5,1,2 6,1,2"


@pytest.fixture
def trained(cli):
    def on(first, second=""):
        Path("first.csv").write_text(first.replace(" ", "\n"))
        Path("new.csv").write_text(second.replace(" ", "\n").replace("~", " "))
        marki.run("first.csv").save("m.json")
        return marki.load("m.json")

    return on


@pytest.mark.parametrize(
    ("first", "second", "answers"),
    [
        (INDEXED, ",width,height,kind 0,1,9,tall 1,9,1,wide", "tall wide"),
        (INDEXED, "height,width,age 9,1,30 1,9,3 8,2,40", "tall wide tall"),
        (INDEXED, "7,9,1 8,1,9", "tall wide"),
        (SIZES, "width,height 1,9 9,1", "tall wide"),
        (SIZES, "9,1 1,9", "tall wide"),
        (SIZES, "9,1,? 1,9,?", "tall wide"),
        (AB, "id,x,y #101,1,2 102,6,1 #103,6,1 104,1,2", "a b b a"),
        (AB, "ticket,x,y #101,1,2 102,6,1", "a b"),
        (AB, "1,1,2 2,6,1 3,6,1 4,1,2 5,1,2 6,6,1", "a b b a a b"),
        ("1,2,a 2,3,a 5,1,b 6,1,b", "name,p,q Ann,1,2 Bo,6,1", "a b"),
        ("v,v,kind 1,2,a 2,3,a 5,1,b 6,1,b", "id,v,v 7,1,2 9,6,1", "a b"),
    ],
)
def test_new_rows_get_their_answers_in_order(cli, trained, first, second, answers):
    assert trained(first, second).predict("new.csv") == answers.split()
    printed = json.loads(cli("predict", "m.json", "new.csv", "--format=json").out)
    assert [tuple(row.values()) for row in printed] == list(enumerate(answers.split(), 1))


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        (AB, "name,x,y first,1,2 second,6,1 the~one~not~measured,n/a,n/a", "line 4.*row 3"),
        (AB, "name,x,y first,1,2 second,6,1 the~one~not~measured,,", "line 4.*row 3"),
        (AB, "x,z 1,2", "no column 'y'. The machine's inputs are: x, y"),
        (AB, "x,y,y 1,2,3", "two columns called 'y'"),
        (AB, "7,1,2 4,6,1", "3 columns, but the machine has 2 inputs"),
        (NUMBERED, "1,1,2 2,6,1 3,6,1", "(?s)Which are they.*columns 2, 3.*columns 1, 2"),
    ],
)
def test_rows_that_do_not_fit_are_refused(cli, trained, first, second, message):
    with pytest.raises(marki.InputError, match=message):
        trained(first, second).predict("new.csv")
    assert cli("predict", "m.json", "new.csv")[:2] == (2, "")


def test_the_columns_that_a_refusal_offers_can_be_given(cli, trained):
    assert trained(NUMBERED, "1,1,2 2,6,1 3,6,1").predict("new.csv", columns=[2, 3]) == [1, 2, 2]
    out = cli("predict", "m.json", "new.csv", "--columns=2,3", "--format=csv").out
    assert out.split() == ["row,answer", "1,1", "2,2", "3,2"]


def test_data_frames_and_dicts_match_by_name(trained):
    machine = trained(SIZES)
    frame = pd.read_csv(StringIO("who,width,height\nAnn,1,9\nBo,9,1"))
    for given in (frame, frame.to_dict("records"), [row for _, row in frame.iterrows()]):
        assert machine.predict(given) == ["tall", "wide"]
    assert machine.predict(pd.DataFrame([[9, 1], [1, 9]])) == ["tall", "wide"]
    with pytest.raises(marki.InputError, match="no column 'Height'"):
        machine.predict(frame.drop(columns="height"))
    with pytest.raises(marki.InputError, match="record 2"):
        machine.predict(pd.DataFrame({"width": [1, None], "height": [9, 1]}, dtype="Int64"))


def test_a_data_frame_with_no_header_matches_by_place(trained):
    machine = trained("1,2,a 2,3,a 5,1,b 6,1,b")
    frame = pd.read_csv("first.csv", header=None)
    assert machine.predict(frame) == machine.predict(frame[[1, 0]]) == list("aabb")


def test_test_records_match_by_name_from_a_file_a_list_or_a_data_frame(trained):
    trained(SIZES, "truth,width,age,height tall,1,30,9 wide,9,4,1")
    targets, frame = ["tall", "wide"], pd.DataFrame({"width": [1, 9], "height": [9, 1]})
    for test in (
        {"file": "new.csv"},
        {"inputs": [[1, 9], [9, 1]], "names": ["width", "height"], "targets": targets},
        {"inputs": frame, "targets": targets},
    ):
        marki.run("first.csv", test=test).save("m.json")
        assert marki.load("m.json").test_accuracy == 1


def test_a_machine_trained_on_small_patterns_answers_pictures(tmp_path):
    patterns = {"top": "..\n#.\n..", "bottom": "..\n..\n.#"}
    result = marki.run(
        marki.Scenario(records={"patterns": list(patterns.values()), "targets": list(patterns)})
    )
    for name, art in patterns.items():
        paper = np.array([[mark == "." for mark in row] for row in art.split()])
        (tmp_path / name).mkdir()
        Image.fromarray(paper.repeat(40, 0).repeat(40, 1)).save(tmp_path / name / "card.png")
        assert result.predict(tmp_path / name / "card.png") == [name]
    assert marki.run(result.problem.scenario, test={"images": tmp_path}).test_accuracy == 1


@pytest.mark.parametrize("record", [[1, -1], ["Bonn", 2.5], [2.5, "Bonn"]])
def test_one_flat_record_gets_the_hint_to_wrap_it(record):
    with pytest.raises(marki.InputError, match="For a single record, put it in a list"):
        marki.run("or").predict(record)
