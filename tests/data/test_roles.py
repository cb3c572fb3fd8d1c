"""Which column is the target, which are inputs, and what a run says of it."""

import json
import os
import random
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import marki

PETS = "1.5,0.2,cat\n2.5,1.1,dog\n0.5,0.4,cat\n3,0.9,dog"
SORTED = ["0.7,0.4,yes", "0.3,0.1,yes", "0.6,0.2,yes", "0.6,0.3,no", "0.3,0.3,no", "0.7,0.1,no"]
HOURS = "1,8,fail\n2,5,fail\n3,8,fail\n4,5,pass\n5,8,pass\n6,5,pass"
SERIALS = "731904,M,18.2,1.4\n88120,B,11.3,0.6\n9340017,M,20.1,1.7\n731955,B,12.0,0.5"
EITHER_END = "passed,hours,score,year\n0,2,41,1\n1,9,78,3\n0,3,45,2\n1,8,81,1\n0,1,38,3"


def counted(header, numbers=range(1, 7)):
    rows = (f"{number},{SORTED[place % 6]}" for place, number in enumerate(numbers))
    return "\n".join([header, *rows])


def rows(text):
    return text.replace(" ", "\n")


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def on(text, **settings):
        Path("t.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return marki.run("t.csv", **{"steps": 0} | settings)

    return on


def offers(message):
    """The options of each choice that the command lists."""
    return [shlex.split(line, comments=True) for line in message.splitlines()[1:]]


# ruff: noqa: E501
ROLES = {  # the table: its target, inputs and columns left out
    "label by name": (rows("label,p1,p2,p3 0,1,0,0 0,1,1,1 1,0,0,1 1,0,1,0"), [1], [2, 3, 4], []),
    "class in the middle": (rows("a,Class,b 1.5,0,2.5 2.5,1,1.1 0.5,1,3.1"), [2], [1, 3], []),
    "y before the xs": (rows("y,x1,x2 0,0,0 1,0,1 1,1,0 1,1,1"), [1], [2, 3], []),
    "y as a height": (rows("x,y,on 0,0,0 0,1,1 1,0,1 1,1,1"), [3], [1, 2], []),
    "constant last": (rows("1,0,20,0 2,18,90,0 0,0,255,0 1,0,10,0 2,5,70,0"), [1], [2, 3, 4], []),
    "amounts last": (rows("1,1.1,1020 1,1.6,1185 2,2.1,470 3,2.4,515 3,1.9,38"), [1], [2, 3], []),
    "measurement last": (rows("1.0,2.6,4.5 1.0,1.5,2.4 -1.0,3.3,1.2"), [1], [2, 3], []),
    "remarks": (rows("a,b,t,remarks 1.5,2,0,ok 2.5,1,1,redo 3.5,4,0,ok"), [3], [1, 2], [4]),
    "one word last": (PETS.replace("\n", ",checked\n") + ",checked", [3], [1, 2], [4]),
    "one-hot": (rows("0.5,3,1,0,0 0.8,2,1,0,0 3.1,0,0,1,0 3,3.2,0,0,1"), [3, 4, 5], [1, 2], []),
    "t1 and t2": (rows("a,b,t1,t2 0,0,0,0 0,1,0,1 1,0,0,1 1,1,1,1"), [3, 4], [1, 2], []),
    "not the last input": (rows("0,0,1 0,1,0 1,0,1 1,1,0"), [3], [1, 2], []),
    "counter": (counted("S.No,weight,sugar,good"), [4], [2, 3], [1]),
    "counter called No": (counted("No,weight,sugar,good"), [4], [2, 3], [1]),
    "header that is a label too": (rows("a,b,c,wed 1.5,2,3,wed 2.5,1,3,single"), [4], [1, 2, 3], []),
    "dates": ("firm,day,price\nA,2020-01-01,3.5\nB,2020-01-01,4\nA,2020-02-01,2.5", [1], [3], [2]),
    "spaces in cells": ("label,day,x\na,Jan 1 2000,39.81\nb,Jan 1 2000,36\na,Feb 1 2000,2", [1], [2, 3], []),
    "R's short header": ('"a" "b" "y"\n"1" 0.5 1 "u"\n"5" 0.1 2 "v"\n"9" 0.7 1 "u"', [4], [2, 3], [1]),
    "header above its label": (rows("hours,sleep,pass 2,7,fail 9,4,pass 1,5,fail"), [3], [1, 2], []),
    "jottings beside": (rows("x1,x2,y,,rate,0.1 0,0,0,,w1,0.5 0,1,1,,w2,0.3 1,0,1,,, 1,1,1,,,"), [3], [1, 2], [5, 6]),
    "two tables": (rows("a,b,AND,,a,b,OR 0,0,0,,0,0,0 0,1,0,,0,1,1 1,1,1,,1,1,1"), [3], [1, 2], [5, 6, 7]),
    "target in words too": ("a,target,species\n" + "1.5,0,cat\n2.5,1,dog\n3.5,1,dog\n" * 7, [2], [1], [3]),
    "tickets": ("Survived,Ticket,Age,Port\n" + "".join(f"{n % 2},{'PC ' * (n % 3 == 0)}{n * 977},{n % 7}.5,{'SCQ'[n % 3]}\n" for n in range(30)), [1], [3, 4], [2]),
    "counter in Chinese": (counted("编号,重量,甜度,合格"), [4], [2, 3], [1]),
    "shuffled index": (counted(",weight,sugar,good", [3, 0, 5, 1, 9, 2]), [4], [2, 3], [1]),
    "index of joined frames": (counted(",weight,sugar,good", [0, 1, 2, 0, 1, 2]), [4], [2, 3], [1]),
    "resampled index": (counted("Unnamed: 0,weight,sugar,good", [4, 0, 4, 1, 5, 1]), [4], [2, 3], [1]),
    "index saved twice": (counted(",Unnamed: 0,weight,sugar,good", [f"{n},{n % 3}" for n in range(6)]), [5], [3, 4], [1, 2]),
    "unnamed bit": (rows(",x2,t 0,0,0 0,1,1 1,0,1 1,1,1"), [3], [1, 2], []),
    "only the target named": (rows(",,t 1,5,0 2,6,1 3,7,1 1,7,0"), [3], [1, 2], []),
    "x1 that counts": (counted("x1,x2,x3,t"), [4], [1, 2, 3], []),
    "the only input": (rows("hours,pass 1,0 2,0 3,0 4,1 5,1"), [2], [1], []),
    "serial numbers": (SERIALS, [2], [3, 4], [1]),
    "incomes": (rows("520000,31,no 310000,45,yes 785000,52,no"), [3], [1, 2], []),
    "id last": (rows("a,b,t,PatientID 1,2,0,17 2,1,1,31 3,3,0,12"), [3], [1, 2], [4]),
    "names": (rows("name,a,b,t Ann,1,2,1 Bo,2,1,0"), [4], [2, 3], [1]),
    "target twice": (rows("a,species,species_id 1.5,x,1 2.5,y,2 3.5,x,1"), [2], [1], [3]),
    "a word a row, and nothing else": (rows("1.5,2,A 0.5,7,B 2.5,1,C"), [3], [1, 2], []),
    "three classes in four rows": (rows("1.5,2,1 0.5,7,2 2.5,1,3 3.5,4,1"), [3], [1, 2], []),
    "class before yes and no": (rows("class,size,striped cat,3,y cat,4,n dog,9,n dog,8,y"), [1], [2, 3], []),
    "survived outranks class": (rows("survived,class,alone 1,First,no 0,Third,no 0,First,yes"), [1], [2, 3], []),
    "shuffled ages": ("age,bmi,ill\n" + "".join(f"{20 + n * 7 % 24},{n % 9}.5,{n % 2}\n" for n in range(24)), [3], [1, 2], []),
    "a bit that equals the target": (rows("wings,mass,kind 1,2.5,bird 0,4.5,cat 1,1.5,bird 0,3.5,cat"), [3], [1, 2], []),
    "two opposite columns": (rows("2;0;\t\t1;0 1.5;0.1;\t1;0 0;2;\t\t0;1 0.1;1.5;\t0;1"), [3, 4], [1, 2], []),
    "dots as pixels": (rows("a,b,t X,.,1 .,X,0 X,X,1"), [3], [1, 2], []),
    "empty column": (rows("a,,b,t 1,,2,0 2,,1,1"), [4], [1, 3], []),
}  # fmt: skip


@pytest.mark.parametrize("case", ROLES)
def test_each_column_gets_its_role(run, case):
    text, *roles = ROLES[case]
    reading = run(text).reading
    assert [reading[role] for role in ("target", "inputs", "left_out")] == roles


def test_the_target_is_still_found_when_the_inputs_are_given(run):
    assert run(SERIALS, columns=["3-4"]).reading == run(SERIALS).reading


BITS = "0,1,0,0,1 1,0,1,1,0 2,1,1,0,0 0,0,0,1,1 1,1,0,1,0"
PROBE = [([4], [1, 2, 3]), ([4], [2, 3])]
QUESTIONS = {  # the table, and the target and inputs of each choice; or just the targets
    "counter or input": (HOURS, [([3], [1, 2]), ([3], [2])]),
    "counter of any name": (counted("Probe,weight,sugar,good"), PROBE),
    "long counter": (counted("", range(1, 300)), PROBE),
    "index that was reset": (counted("index,weight,sugar,good", [*range(20)] * 2), PROBE),
    "perfect predictor": (rows("colour,g,fruit red,9,apple red,8,apple tan,7,kiwi tan,6,kiwi"), [([3], [1, 2]), ([3], [2])]),
    "a word a row among the inputs": (rows("a,hue,t 1.5,red,u 2.5,tan,v 0.5,blue,u"), [([3], [1, 2]), ([3], [1])]),
    "one class": (rows("0,0,1 0,1,1 1,0,1 1,1,1"), [[1], [2], [3]]),
    "one word": (rows("1.5,2.5,cat 2.5,3.5,cat 3.5,1.5,cat"), [[3]]),
    "class or alive": (rows("class,age,alive 1,22.5,yes 3,40,no 2,31,no 1,8,yes"), [[1], [3]]),
    "two names": (rows("kind,a,result x,1.5,u y,2.5,u x,3.5,v"), [[1], [3]]),
    "either end": (EITHER_END, [[1], [4]]),
    "twins at the ends": (rows("0,1.5,2.5,1 1,0.5,1.5,1 0,2.5,3.5,0"), [[1], [4]]),
    "target in the middle": (rows("h,quit,team,band 1.5,0,a,lo 2.5,1,b,hi 3.5,0,c,mid 4.5,1,a,lo"), [[2], [3], [4]]),
    "words and then grades": (rows("L,1,1 R,2,3 B,3,2 L,3,3 R,1,2 B,2,1"), [[1], [2], [3]]),
    "ages": ("x,age\n" + "\n".join(f"{n}.5,{40 + n % 20 * 2}" for n in range(60)), [[2]]),
    "amounts": (rows("a,b 1.5,2.5 2.5,3.25 3.5,7"), [[2]]),
    "amounts called target": (rows("sex,a,target 0,1.5,2.5 1,2.5,3.25 0,3.5,7"), [[1], [3]]),
    "dummies after the target": (rows("left,h,a,b 0,1.5,1,0 1,2.5,0,1 1,3.5,1,0"), [[3, 4], [1], [3], [4]]),
    "label or pixel": (rows(BITS), [[1], [2], [3], [4], [5]]),
    "a letter and then pixels": (rows("A,1,0,0,1 B,0,1,1,0 C,1,1,0,0 D,0,0,1,1"), [[1], [2], [3], [4], [5]]),
    "pixels and then a letter": (rows("1,0,0,A 0,1,0,B 0,0,1,C 1,1,0,D 1,1,1,E"), [[1], [2], [3], [4]]),
    "pixels and then a digit": (rows("1,1,0,0 0,1,1,1 1,0,1,2 1,1,1,3"), [[1], [2], [3], [4]]),
    "a remark on one row": (rows("a,b,t,flag 1.5,2,cat, 2.5,1,dog,redo 3.5,4,cat,"), [[3]]),
    "units typed in": (rows("size,a,b,go 2cm,1,2,no 3cm,2,1,yes 2cm,3,3,no"), [([4], [2, 3])]),
    "names that are numbers": (rows("3,3,1,0,7 0,1.5,2.5,4.5,1 1,0.5,1.5,3.5,1 0,2.5,3.5,5.5,0"), [[1], [5]]),
}  # fmt: skip


@pytest.mark.parametrize("case", QUESTIONS)
def test_a_doubtful_table_gets_a_question_whose_every_answer_works(cli, case):
    text, expected = QUESTIONS[case]
    Path("t.csv").write_text(text)
    header = {"records.header": True} if case == "names that are numbers" else {}
    given = ["run", "t.csv", *(f"--set={key}=true" for key in header)]
    status, _, message = cli(*given)
    assert status == 2
    answers = [cli(*given, "--format=json", "--steps=0", *x) for x in offers(message)]
    readings = [json.loads(answer.out)["reading"] for answer in answers]
    with_inputs = isinstance(expected[0], tuple)
    found = [(x["target"], x["inputs"]) if with_inputs else x["target"] for x in readings]
    assert found == expected

    with pytest.raises(marki.InputError) as asked:
        marki.run("t.csv", **header)
    assert "--" not in asked.value.message
    in_python = [marki.run("t.csv", steps=0, **header, **x).reading for x in asked.value.choices]
    assert in_python == readings


def test_a_choice_is_a_plain_setting(run):
    with pytest.raises(marki.InputError) as asked:
        run(EITHER_END)
    assert asked.value.choices == [{"target": "passed"}, {"target": "year"}]


def test_a_question_about_the_test_table_changes_only_that(cli):
    Path("t.csv").write_text(rows("x,y,t 1,2,1 2,3,1 5,1,2 6,1,2"))
    Path("new.csv").write_text(rows("1,1,2 2,6,1 3,6,1"))
    with pytest.raises(marki.InputError) as asked:
        marki.run("t.csv", test="new.csv")
    assert [list(choice) for choice in asked.value.choices] == [["test.columns"]] * 2


def in_a_terminal(keys, *arguments):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "marki", *arguments]
    os.write(ours, keys)
    ended = subprocess.run(command, stdin=theirs, stdout=subprocess.PIPE, stderr=theirs, timeout=60)
    return ended.returncode, ended.stdout, os.read(ours, 10_000).decode()


@pytest.mark.skipif(sys.platform == "win32", reason="it has no pseudo-terminals")
def test_in_a_terminal_the_run_goes_on_after_the_answer(cli):
    Path("t.csv").write_text(EITHER_END)
    status, out, screen = in_a_terminal(b"7\n1\n", "run", "t.csv", "--format=json")
    assert (status, json.loads(out)["reading"]["target"]) == (0, [1])
    assert "2. year (1, 2, 3)" in screen
    assert "To skip this question, give --target passed" in screen
    status, out, screen = in_a_terminal(b"\x04", "run", "t.csv")
    assert (status, out, "Traceback" in screen) == (130, b"", False)


def ticked(tick, gap, header="city,age,size,bought"):
    cells = {"city": ["Bonn", "Rome"], "age": [21.5, 30, 44], "size": [1.5, 2.5, 7]}
    cells["bought"] = [tick, gap, gap, tick]
    records = ((cells[name] * 6)[:12] for name in header.split(","))
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*records, strict=True))])


@pytest.mark.parametrize("header", ["age,city,size,bought", "age,size,city,bought", "age,bought"])
@pytest.mark.parametrize("tick", ["x", "✓", "yes", "1"])
def test_a_last_column_of_ticks_and_blanks_is_not_passed_over(run, tick, header):
    with pytest.raises(marki.InputError, match=f"'bought', holds only '{tick}' and gaps.*each gap"):
        run(ticked(tick, "", header))


def test_a_last_column_of_one_word_and_na_is_offered_as_two_classes(cli):
    Path("t.csv").write_text(ticked("EU", "NA"))
    answers = offers(cli("run", "t.csv").err)
    runs = [json.loads(cli("run", "t.csv", "--format=json", "--steps=0", *x).out) for x in answers]
    assert runs[1]["classes"] == [["EU", "NA"]]
    assert [run["reading"]["target"] for run in runs] == [[1], [4]]


@pytest.mark.parametrize("size", [1, 100])  # 600 rows are enough for the bulk reader
@pytest.mark.parametrize("above", ["", "\ufeff"])
@pytest.mark.parametrize("header", ["weight,sugar,good", "0,1,label", "weight,sugar,good\nkg,g,"])
def test_joined_files_give_the_records_of_both(run, header, above, size):
    part = "\n".join([header, *SORTED * size])
    joined = run(f"{above}{part}\n{above}{part}", steps=20)
    assert joined.weights == run("\n".join([part, *SORTED * size]), steps=20).weights
    assert joined.reading["records"] == 12 * size
    assert joined.reading["skipped_lines"] == [part.count("\n") + 2]


@pytest.mark.parametrize("form", ['"{},623 kg"', "-{}.5°", "{}cm"])
def test_a_column_of_numbers_with_a_unit_is_told_to_lose_it(run, form):
    text = "\n".join(f"{n}.5,{form.format(n + 1)},{n % 2}" for n in range(4))
    with pytest.raises(marki.InputError, match=r"column 'b'.*Take the unit off"):
        run(f"a,b,t\n{text}")


def test_an_input_with_no_name_does_not_hide_the_names_of_the_rest(run):
    assert "Inputs: column 1, x2." in str(run(rows(",x2,t 0,0,0 0,1,1 1,0,1 1,1,1")))


@pytest.mark.parametrize("extra", ["name Al Bo Cy", "name Al", "height 1.5 1.6 1.9"])
def test_a_spare_column_of_new_records_is_not_called_their_target(cli, extra):
    Path("t.csv").write_text(f"a,b,kind\n{PETS}")
    name, *cells = extra.split()
    Path("new.csv").write_text("\n".join([f"a,b,{name}", *(f"1,2,{cell}" for cell in cells)]))
    cli("run", "t.csv", "--save", "m.json")
    assert f"new.csv. Inputs: a, b. Not used: {name}." in cli("predict", "m.json", "new.csv").err


def test_a_run_says_what_it_read_in_its_heading_its_json_and_a_warning(cli):
    Path("t.csv").write_text(counted("S.No,weight,sugar,good") + "\n# 7,0.1,0.1,no")
    said = [
        "Read 6 rows from t.csv. Target: good. Inputs: weight, sugar.",
        "Left out of t.csv: column 'S.No', which numbers the rows.",
        "Left out of t.csv: line 8, as a note.",
    ]
    assert cli("run", "t.csv", "--steps=0").out.splitlines()[2:5] == said
    _, out, err = cli("run", "t.csv", "--steps=0", "--format=json")
    assert err.splitlines()[:3] == said
    wanted = {"records": 6, "target": [4], "inputs": [2, 3], "left_out": [1], "skipped_lines": [8]}
    assert json.loads(out)["reading"] == wanted
    for command in ("analyze", "verify", "sweep"):
        assert cli(command, "t.csv", "--steps=1").err.count(said[1]) == 1
    for call in (marki.run, marki.analyze, marki.verify):
        with pytest.warns(marki.InputWarning) as warned:
            call("t.csv", steps=1)
        assert [str(warning.message) for warning in warned] == said[1:]


@pytest.mark.filterwarnings("error")
def test_a_clean_table_gives_no_warning(run):
    assert run(f"Pets\n\nlength,width,kind\n{PETS}\n\nBy Ann").reading["skipped_lines"] == []


@pytest.mark.filterwarnings("error")
def test_no_measurement_is_offered_as_another_target(run):
    hours = "hours,presence,passed 2,60,0 3,70,0 5,80,1 1,50,0 8,95,1 4,65,0 3,55,0"
    assert "--target" not in str(run(rows(hours)))


@pytest.mark.parametrize("level", ["-1", "1"])
def test_a_column_that_is_a_books_bias_input_is_remarked_on(run, level):
    text = "\n".join(f"{level} {row}" for row in ("0 0 0", "0 1 1", "1 0 1", "1 1 1"))
    assert re.search(r"column 1 is constant.*unit\.bias_input", str(run(text)))
    assert "constant" not in str(run(text, unit={"bias_input": 0}))


def test_a_dot_among_numbers_is_a_gap(run):
    text = "a b t\n. 1.5 0\n2.5 . 1\n0.5 3.5 0\n4.5 0.5 1\n1.5 1.5 ."
    dotted, asked = (run(text.replace(" .", f" {gap}").replace("\n.", f"\n{gap}"), prepare=True, steps=9) for gap in ".?")  # fmt: skip
    assert (dotted.weights, dotted.predictions) == (asked.weights, asked.predictions)
    assert list(dotted.predictions) == [5]


@pytest.mark.parametrize("length", [2, 20, 700])
@pytest.mark.parametrize("heading", ["case,change", "case,da,db", "case,da,db,dc,dd"])
def test_a_second_table_below_is_named(run, heading, length):
    workings = [",".join([f"c{n}", *["0.25"] * heading.count(",")]) for n in range(length)]
    text = "\n".join(["a,b,kind", PETS, "", heading, *workings])
    with pytest.raises(marki.InputError, match="line 7: a second table"):
        run(text)


@pytest.mark.parametrize(
    ("text", "records", "skipped"),
    [
        (
            "colour,r,tone #ff0000,255,warm #0000ff,0,cool teal,0,cool #123456,9,warm red,9,warm",
            5,
            [],
        ),
        ("tag,x cat,1.5 #dog,5.5 cat,1.2 #dog,6.5", 4, []),
        ("tag,x cat,1.5 #dog,5.5 cat,1.2 dog,6.5", 3, [3]),
        ("id,x,t #101,1,a 102,2,b 103,3,a", 3, []),
        ("tag,x cat,1.5 dog,5.5 cat,1.2 Total,8.2", 3, [5]),
        ("brand,x,good Trix,12,no Bran,1,yes Puffs,9,no Total,3,yes", 4, []),
        ("word,x,lang haus,4,de house,5,en summe,5,de sum,3,en total,5,en", 5, []),
        ("brand,x,good Trix,12,no Bran,1,yes Puffs,9,no Total,22,all", 3, [5]),
        ("a,b,t 2,7,0 1,5,0 9,4,1 5,7,1 17,23,2", 4, [6]),
        ("a,b,t 0,0,1 0,1,0 1,0,0 0,0,0 1,1,1", 5, []),
        ("x,y,t 1,2,a #5,5,b 6,1,b", 2, [3]),
    ],
)
def test_a_row_that_begins_with_a_hash_or_a_total_is_a_record_or_is_reported(
    run, text, records, skipped
):
    reading = run(rows(text)).reading
    assert (reading["records"], reading["skipped_lines"]) == (records, skipped)


@pytest.mark.parametrize(
    ("written", "answers"),
    [("no Yes", ["no", "Yes"]), ("FALSCH WAHR", ["FALSCH", "WAHR"]), ("FALSE true", [False, True])],
)
def test_labels_come_back_as_pandas_would_read_them(run, written, answers):
    result = run(rows("x,t -1.5,{} 2.5,{}".format(*written.split())), steps=8)
    assert result.predict([[-1.5], [2.5]]) == answers


@pytest.mark.parametrize("gap", [",", '""', "", "# struck out"])
def test_a_line_that_gets_no_answer_is_named(run, tmp_path, gap):
    result, new = run(rows("a,b,t -1.5,2,low 2.5,2,high"), steps=8), tmp_path / "new.csv"
    new.write_text(f"a,b\n-1.5,2\n{gap}\n2.5,2\n")
    with pytest.warns(marki.InputWarning, match="no record on line 3, so the answers after it"):
        assert result.predict(new) == ["low", "high"]


def test_other_gates_come_with_the_option_that_leaves_them_out(run):
    gates = rows("A,B,AND,XOR 0,0,0,0 0,1,0,1 1,0,0,1 1,1,1,0")
    assert "To learn without them, give --columns A,B." in str(run(gates))


@pytest.mark.parametrize(("low", "high"), [("F", "T"), ("n", "Y"), ("off", "ON")])
def test_t_and_f_are_levels_as_true_and_false_are(run, low, high):
    text = rows("a,b,t 0,0,0 0,1,1 1,0,1 1,1,1").replace("0", low).replace("1", high)
    result = run(text, steps=8)
    assert result.weights == [[0.5, 0.5, 0.5]]
    assert result.predict([[high, low]]) == result.predict([[True, False]]) == [high]


def labelled(labels):
    return "x,t\n" + "\n".join(f"{place}.5,{label}" for place, label in enumerate(labels.split()))


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        ("AA AA Aa Aa aa aa", ["AA", "Aa", "aa"]),
        ("3.1 3.1 3.10 3.10", ["3.1", "3.10"]),
        ("cat Cat CAT dog Dog", ["cat", "dog"]),
        ("y y Y n n", ["n", "y"]),
        ("1 1.0 +1 -1", ["-1", "1"]),
    ],
)
def test_spellings_are_one_class_unless_they_are_all_there_is(run, labels, classes):
    run(labelled(labels)).save("m.json")
    assert marki.load("m.json").classes == [classes]
    assert marki.run("t.csv", test={"file": "t.csv"}, steps=0).confusion.keys() == set(classes)


@pytest.mark.parametrize(("labels", "sizes"), [("A a B b", [2, 4]), ("3.1 3.10 3.2 3.2", [2, 3])])
def test_spellings_that_may_be_classes_get_a_question(cli, labels, sizes):
    Path("t.csv").write_text(labelled(labels))
    answers = offers(cli("run", "t.csv").err)
    runs = [json.loads(cli("run", "t.csv", "--format=json", "--steps=0", *x).out) for x in answers]
    assert [len(run["classes"][0]) for run in runs] == sizes


@pytest.mark.parametrize("gap", ["NA", "null", "???", "<NA>", "#DIV/0!", "n.a."])
def test_a_mark_for_a_gap_is_no_class(run, gap):
    result = run(labelled(f"a a b b {gap}"))
    assert (result.classes, list(result.predictions)) == ([["a", "b"]], [5])


def test_a_class_may_be_called_na_when_it_is_listed(run):
    run(labelled("EU EU NA NA AS"), records={"classes": ["AS", "EU", "NA"]}).save("m.json")
    assert marki.load("m.json").classes == [["AS", "EU", "NA"]]


def test_a_guessed_code_page_is_named_and_can_be_set(cli):
    Path("t.csv").write_bytes(rows("x,label 1,niño 2,niño 5,niña 6,niña").encode("cp1252"))
    assert re.search("code page was guessed: cp125.*--encoding", cli("run", "t.csv").out)
    out = cli("run", "t.csv", "--encoding", "cp1252").out
    assert "niña is −1, niño is +1" in out
    assert "guessed" not in out
    assert "cannot be read as 'klingon'" in cli("run", "t.csv", "--encoding", "klingon").err


def test_a_scenario_that_powershell_wrote_in_utf_16_is_read(cli):
    Path("mine.toml").write_text(cli("show", "xor").out, "utf-16", newline="\r\n")
    assert marki.run("mine.toml").verdict == "cycling"


def random_table(rng):
    """Named columns of measurements and a target, with the padding that real tables come with."""
    size = rng.choice([6, 9, 14, 40])
    kinds = rng.choice([["cat", "dog"], ["0", "1"], ["-1", "1"], ["1", "2", "3"], ["no", "yes"]])
    labels = sorted((kinds * size)[:size], key=lambda _: rng.random() * (size % 2))
    inputs = [
        [f"{n / 100:.2f}" for n in rng.sample(range(1, 9000, 10), size)]
        for _ in range(rng.randint(1, 4))
    ]
    names = rng.sample(["mass", "Größe", "x1", "sepal width", "重量", "pH", "age"], len(inputs))
    target = rng.choice(["label", "Class", "KIND", "verdict", "好瓜", "z"]), labels
    columns = [*zip(names, inputs, strict=True), target]
    extras = [
        (rng.choice(["id", "Sample_ID"]), [str(n) for n in rng.sample(range(10**5), size)]),
        ("Name", [f"pet {n}" for n in range(size)]),
        ("remarks", [rng.choice(["ok", "redo", "look again"]) for _ in range(size)]),
        ("status", ["checked"] * size),
        ("", [""] * size),
    ]
    header = rng.random() < 0.7
    columns += rng.sample(extras if header else extras[3:], rng.randint(0, 2))
    rng.shuffle(columns)
    if rng.random() < 0.4:
        columns.insert(0, (rng.choice(["", "No.", "Probe"]), [str(n + 1) for n in range(size)]))
    return columns, header, inputs, labels


@pytest.mark.parametrize("seed", range(4))
def test_a_shuffled_renamed_and_padded_table_gives_the_clean_answer_or_a_question(run, seed):
    rng = random.Random(seed)
    for _ in range(75):
        columns, header, inputs, labels = random_table(rng)
        cells = [[name] * header + values for name, values in columns]
        separator = rng.choice([",", ";", "\t", " , "])
        text = "\n".join(separator.join(row) for row in zip(*cells, strict=True))
        try:
            results = [run(text, steps=20)]
        except marki.InputError as error:
            results = [run(text, steps=20, **choice) for choice in error.choices]
        in_order = [values for _, values in columns if values in inputs]
        clean = marki.run(marki.Scenario(list(zip(*in_order, strict=True)), labels), steps=20)
        assert (clean.weights, clean.classes) in [(x.weights, x.classes) for x in results], text
        has_doubtful_counter = columns[0][1][:2] == ["1", "2"] and columns[0][1] is not labels
        assert len(results) == 1 or has_doubtful_counter, text


COLUMNS = {
    "bit": lambda rng, row: rng.randint(0, 1),
    "grade": lambda rng, row: rng.randint(1, 4),
    "age": lambda rng, row: rng.randint(20, 45),
    "mass": lambda rng, row: rng.randint(1, 900) / 8,
    "colour": lambda rng, row: rng.choice(["red", "tan", "blue"]),
    "sex": lambda rng, row: rng.choice("MF"),
    "doors": lambda rng, row: rng.choice([2, 3, 4, "more"]),
    "ticked": lambda rng, row: rng.choice(["x", ""]),
    "wish": lambda rng, row: rng.choice(["tea", "jam", "", "", ""]),
    "who": lambda rng, row: f"pet {row}",
    "Name": lambda rng, row: f"pet {rng.randrange(30)}",
    "customer id": lambda rng, row: rng.randrange(30),
    "No.": lambda rng, row: row + 1,
    "class": lambda rng, row: rng.randint(1, 3),
}


@pytest.mark.parametrize("seed", range(3))
def test_repeating_or_shuffling_rows_never_changes_which_columns_are_read(run, seed):
    def reading(names, records):
        try:
            found = run("\n".join([",".join(names), *records]), prepare=True).reading
        except marki.InputError as error:
            return sorted(map(str, error.choices))
        return found["target"], found["inputs"]

    def counts_rows(records):
        first = [record.split(",")[0] for record in records]
        return first[0].isdigit() and first == [str(int(first[0]) + n) for n in range(len(first))]

    rng, outcomes = random.Random(seed), set()
    for _ in range(40):
        names = rng.sample(list(COLUMNS), rng.randint(2, 5))
        names.insert(rng.randrange(len(names)), "width")
        cell = COLUMNS | {"width": COLUMNS["mass"]}
        size = rng.choice([3, 5, 9, 19, 20, 40])
        records = [",".join(str(cell[name](rng, row)) for name in names) for row in range(size)]
        wanted = reading(names, records)
        outcomes.add(type(wanted))
        some_again = records + rng.choices(records[:2], k=30)
        for changed in (
            rng.sample(records, size),
            records * 2,
            some_again,
            records * (600 // size),
        ):
            if not any(counts_rows(each) for each in (records, changed)):
                assert reading(names, changed) == wanted, (names, changed)
    assert outcomes == {list, tuple}  # both questions and readings were tried
