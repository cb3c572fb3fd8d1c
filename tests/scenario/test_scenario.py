"""Scenarios, tables as scenarios, labels, and the messages for mistakes in them."""

from fractions import Fraction

import numpy as np
import pytest

import marki
from marki.scenario.writing import self_contained, to_toml

PETS = [[Fraction(-1, 2), Fraction(1, 4), Fraction(1, 4)]]
ROWS = ["1.5,0.2,cat", "2.5,1.1,dog", "0.5,0.4,cat", "3,0.9,dog"]


@pytest.fixture
def run(tmp_path):
    def on(name, text, **settings):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return marki.run(tmp_path / name, **settings)

    return on


def numbered(header, first):
    return "\n".join([header, *(f"{n},{row}" for n, row in enumerate(ROWS, first))])


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(ROWS),
        "Pets,,\n,,\nlength,width,kind\n1.5, 0.2, cat\n2.5,1.1,Dog \n\n0.5,0.4,CAT\n3,0.9,dog",
        "Länge;Breite;Art\r1,5;0,2;cat\r2,5;1,1;dog\r0,5;0,4;cat\r3;0,9;dog\r;;".encode("cp1252"),
        "\n".join(["длина,ширина,вид", *ROWS]).replace(",", "\t").encode("utf-16"),
        "kind,length,width\ncat,1.5,0.2\ndög,2.5,1.1\nｃａｔ.,0.5,0.4\ndo\u0308g,3,0.9",
        numbered(",length,width,kind", 0),
        numbered("ID,length,width,kind", 101),
    ],
)
def test_spellings_of_one_table_give_one_result(run, text):
    result = run("pets.csv", text)
    assert (result.verdict, result.weights) == ("settled", PETS)


def test_a_first_column_that_happens_to_count_is_not_left_out_unasked(run):
    with pytest.raises(marki.InputError, match="'age' may only number the rows") as asked:
        run("t.csv", table := numbered("age,length,width,kind", 1))
    assert [len(run("t.csv", table, **x).weights[0]) for x in asked.value.choices] == [4, 3]


@pytest.mark.parametrize("coding", ["bipolar", "binary"])
def test_true_and_false_inputs_take_the_codings_levels(run, coding):
    table = "a    b    y\nno   no   no\nno   YES  yes\nyes  no   yes\nyes  yes  yes"
    unit = {"coding": coding}
    assert run("or.txt", table, unit=unit).weights == marki.run("or", unit=unit).weights


def test_a_misspelt_label_is_pointed_out(run):
    assert "Only one record has the label 'dgo'" in str(run("t.csv", "\n".join([*ROWS, "4,1,dgo"])))


def test_columns_far_from_one_in_size_get_advice_that_works(run):
    text = "Patient ID,income,t\n7,50000,no\n9,51000,yes\n8,52000,N/A"
    assert "income reaches 51000. Give --prepare" in str(run("t.csv", text))
    cured = run("t.csv", text, prepare=True)
    assert (cured.verdict, cured.predictions, cured.predict([[50100]])) == (
        "settled",
        {3: "yes"},
        ["no"],
    )


def test_records_keep_their_row_numbers_around_unlabelled_rows(run, tmp_path):
    result = run("t.csv", "1,a\n2,?\n3,b\n4,b", order=[4, 1, 3], steps=3)
    assert [(step.record, step.x[1]) for step in result.steps] == [(4, 4), (1, 1), (3, 3)]
    result.save(tmp_path / "m.json")
    assert list(marki.load(tmp_path / "m.json").predictions) == [2]


def test_a_table_with_no_header_is_read_as_the_training_table_was(run, tmp_path):
    run("t.csv", "0,9,1\n1,1,9\n0,8,2\n1,2,8", target=1).save(tmp_path / "m.json")
    assert marki.load(tmp_path / "m.json").predict(tmp_path / "t.csv") == [0, 1, 0, 1]


def test_labels_come_back_as_they_were_written(run):
    assert run("t.csv", "x,t\n-1,007\n1,010").predict([[-1], [1]]) == ["007", "010"]
    tied = run("t.csv", "x,t\n-1,none\n1,some\n0,?", steps=0)
    assert tied.predictions == {3: "(no answer)"}


def test_n_a_is_no_label_in_a_typed_list_either():
    assert marki.run(marki.Scenario([[-1], [1], [2]], ["a", "b", "N/A"])).predictions == {3: "b"}


def test_options_choose_the_target_and_the_inputs(run):
    text = "kind,name,width,length\ncat,Tom,0.2,1.5\ndog,Rex,1.1,2.5\ncat,Kit,0.4,0.5\ndog,Bo,0.9,3"
    assert run("t.csv", text, target="Kind", columns=["length", 3]).weights == PETS


def test_unlabelled_rows_are_classified_at_the_end(run):
    result = run("t.csv", "\n".join(["0.1,0.1,?", *ROWS, "4,2,"]))
    assert (result.weights, result.predictions) == (PETS, {1: "cat", 6: "dog"})
    assert "2 rows had no label" in str(result)


@pytest.mark.parametrize(
    ("targets", "signs"),
    [
        ([7, 2], [1, -1]),
        (["high", "low"], [1, -1]),
        (["+", "−"], [1, -1]),
        (["Yes", "no"], [1, -1]),
        (["Zebra", "ant"], [1, -1]),
        (["10", "9.0"], [1, -1]),
        (["yes", "maybe"], [1, -1]),
        (["high", "average"], [1, -1]),
        ([2, "low"], [1, -1]),
        ([1, 1], [1, 1]),
        ([0, 0], [-1, -1]),
        ([True, True], [1, 1]),
    ],
)
def test_labels_map_onto_low_and_high(targets, signs):
    steps = marki.run(marki.Scenario([[1], [2]], targets), steps=2).steps
    assert [step.targets[0] for step in steps] == signs


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("length,width,kind\n1.5,0.2,cat\n2.5,wide,dog", r"line 3, column 'width': 'wide'"),
        ("length,width,kind\n1.5,0.2,cat\n,1.1,dog", r"line 3, column 'length'.*missing"),
        ("a,b,c\n1,2,3\n1,2\n4,5,6", "line 3"),
        ("a,b\n1,0.5\n2,0.7\n3,0.2", "look like measurements"),
    ],
)
def test_a_bad_table_names_the_place(run, text, message):
    with pytest.raises(marki.InputError, match=rf"t\.csv.*{message}"):
        run("t.csv", text)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("[training]\nrat = 1", "unknown key 'training.rat'. Did you mean 'rate'"),
        ("[unit]\nrate = 1", "Did you mean 'training.rate'"),
        ("[trainig]", "Did you mean 'training'"),
        ("[training]\nrate = true", "training.rate must be a number"),
        ("[training]\nrate = nan", "training.rate must be a number"),
        ("[training]\nrate = 0", "must be above 0"),
        ("[training]\nrate = 1e999999999", "exponent"),
        ("[training]\nrate = 0.001e-50", "exponent"),
        ("[training]\nrule = 'hebian'", "Did you mean 'hebbian'"),
        ("[training]\nstart = [1, 2]", "needs 3 numbers, bias first"),
        ("[training]\norder = [1, 2, 3]", "each record from 1 to 4"),
        ("[training]\nepochs = 1\nsteps = 1", "not both"),
        ("[hardware]\njammed = [3]", "from 0 to 2"),
        ("[association]\nunits = 10000000", "from 1 to 100,000"),
        ("inputs = [[1]]", "exactly one of"),
        ("[unit\n", "not valid TOML.*line 3"),
    ],
)
def test_a_bad_scenario_names_the_file_and_the_mend(run, lines, message):
    with pytest.raises(marki.InputError, match=rf"s\.toml: .*{message}"):
        run("s.toml", f"[records]\ngate = 'or'\n{lines}")


def test_paths_in_a_scenario_are_relative_to_it(run, tmp_path):
    (tmp_path / "pets.csv").write_text("\n".join(ROWS))
    result = run("s.toml", "[records]\nfile = 'pets.csv'\n[test]\nfile = 'pets.csv'")
    assert (result.weights, result.confusion) == (PETS, {"cat": {"cat": 2}, "dog": {"dog": 2}})


@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_floats_in_arrays_mean_their_decimals(kind):
    x = np.array([[1.5, 0.2], [2.5, 1.1], [0.5, 0.4], [3, 0.9]], kind)
    assert marki.run(marki.Scenario(x, np.array(["cat", "dog"] * 2))).weights == PETS


@pytest.mark.parametrize(
    "name", ["or-reverse", "t-or-j", "e-or-x", "two-gates", "oja", "xor-solved"]
)
def test_a_set_up_written_out_runs_as_the_original(run, name):
    first = marki.run(name, rate="1/30")
    again = run("again.toml", to_toml(self_contained(first.problem)))
    assert (again.weights, again.test_accuracy) == (first.weights, first.test_accuracy)
