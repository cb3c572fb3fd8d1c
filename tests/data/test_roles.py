"""Which column is the target, which are inputs, and what a run says of it."""

import json
import random
import re
import shlex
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
    """Each set of options that a message suggests."""
    value = r"(?:'[^']*'|\S*[^\s,.])"
    found = re.findall(rf"--\w+ {value}(?: --\w+ {value})*", message)
    return [shlex.split(offer) for offer in found]


# ruff: noqa: E501
ROLES = {  # the table: its target, inputs and columns left out
    "label by name": (rows("label,p1,p2,p3 0,1,0,0 0,1,1,1 1,0,0,1 1,0,1,0"), [1], [2, 3, 4], []),
    "class in the middle": (rows("a,Class,b 1.5,0,2.5 2.5,1,1.1 0.5,1,3.1"), [2], [1, 3], []),
    "y before the xs": (rows("y,x1,x2 0,0,0 1,0,1 1,1,0 1,1,1"), [1], [2, 3], []),
    "y as a height": (rows("x,y,on 0,0,0 0,1,1 1,0,1 1,1,1"), [3], [1, 2], []),
    "constant last": (rows("1,0,20,0 2,18,90,0 0,0,255,0 1,0,10,0 2,5,70,0"), [1], [2, 3, 4], []),
    "amounts last": (rows("1,1.1,1020 1,1.6,1185 2,2.1,470 3,2.4,515 3,1.9,38"), [1], [2, 3], []),
    "measurement last": (rows("1.0,2.6,4.5 1.0,1.5,2.4 -1.0,3.3,1.2"), [1], [2, 3], []),
    "either end": (EITHER_END, [4], [1, 2, 3], []),
    "remarks": (rows("a,b,t,remarks 1.5,2,0,ok 2.5,1,1,redo 3.5,4,0,ok"), [3], [1, 2], [4]),
    "one word last": (PETS.replace("\n", ",checked\n") + ",checked", [3], [1, 2], [4]),
    "one-hot": (rows("0.5,3,1,0,0 0.8,2,1,0,0 3.1,0,0,1,0 3,3.2,0,0,1"), [3, 4, 5], [1, 2], []),
    "t1 and t2": (rows("a,b,t1,t2 0,0,0,0 0,1,0,1 1,0,0,1 1,1,1,1"), [3, 4], [1, 2], []),
    "not the last input": (rows("0,0,1 0,1,0 1,0,1 1,1,0"), [3], [1, 2], []),
    "a digit a row": (rows("1,1,0,0 0,1,1,1 1,0,1,2 1,1,1,3"), [4], [1, 2, 3], []),
    "a word a row": (rows("1,0,0,A 0,1,0,B 0,0,1,C 1,1,0,D 1,1,1,E"), [4], [1, 2, 3], []),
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
    "counter of any name": (counted("Probe,weight,sugar,good"), [4], [2, 3], [1]),
    "shuffled index": (counted(",weight,sugar,good", [3, 0, 5, 1, 9, 2]), [4], [2, 3], [1]),
    "index of joined frames": (counted(",weight,sugar,good", [0, 1, 2, 0, 1, 2]), [4], [2, 3], [1]),
    "resampled index": (counted("Unnamed: 0,weight,sugar,good", [4, 0, 4, 1, 5, 1]), [4], [2, 3], [1]),
    "index saved twice": (counted(",Unnamed: 0,weight,sugar,good", [f"{n},{n % 3}" for n in range(6)]), [5], [3, 4], [1, 2]),
    "index that was reset": (counted("index,weight,sugar,good", [*range(20)] * 2), [4], [2, 3], [1]),
    "grade called index": (counted("index,weight,sugar,good", [3, 1, 2, 3, 1, 4]), [4], [1, 2, 3], []),
    "unnamed bit": (rows(",x2,t 0,0,0 0,1,1 1,0,1 1,1,1"), [3], [1, 2], []),
    "only the target named": (rows(",,t 1,5,0 2,6,1 3,7,1 1,7,0"), [3], [1, 2], []),
    "a remark on one row": (rows("a,b,t,flag 1.5,2,cat, 2.5,1,dog,redo 3.5,4,cat,"), [3], [1, 2], [4]),
    "long counter": (counted("", range(30, 0, -1)), [4], [2, 3], [1]),
    "x1 that counts": (counted("x1,x2,x3,t"), [4], [1, 2, 3], []),
    "the only input": (rows("hours,pass 1,0 2,0 3,0 4,1 5,1"), [2], [1], []),
    "serial numbers": (SERIALS, [2], [3, 4], [1]),
    "incomes": (rows("520000,31,no 310000,45,yes 785000,52,no"), [3], [1, 2], []),
    "id last": (rows("a,b,t,PatientID 1,2,0,17 2,1,1,31 3,3,0,12"), [3], [1, 2], [4]),
    "names": (rows("name,a,b,t Ann,1,2,1 Bo,2,1,0"), [4], [2, 3], [1]),
    "target twice": (rows("a,species,species_id 1.5,x,1 2.5,y,2 3.5,x,1"), [2], [1], [3]),
    "empty column": (rows("a,,b,t 1,,2,0 2,,1,1"), [4], [1, 3], []),
}  # fmt: skip


@pytest.mark.parametrize("case", ROLES)
def test_each_column_gets_its_role(run, case):
    text, *roles = ROLES[case]
    reading = run(text).reading
    assert [reading[role] for role in ("target", "inputs", "left_out")] == roles


def test_the_target_is_still_found_when_the_inputs_are_given(run):
    assert run(SERIALS, columns=["3-4"]).reading == run(SERIALS).reading


QUESTIONS = {  # the table, and the target and inputs of each reading that it is offered
    "counter or input": (HOURS, [([3], [1, 2]), ([3], [2])]),
    "one class": (rows("0,0,1 0,1,1 1,0,1 1,1,1"), [([1], [2, 3]), ([2], [1, 3]), ([3], [1, 2])]),
    "one word": (rows("1.5,2.5,cat 2.5,3.5,cat 3.5,1.5,cat"), [([3], [1, 2])]),
    "class or alive": (
        rows("class,age,alive 1,22.5,yes 3,40,no 2,31,no 1,8,yes"),
        [([1], [2, 3]), ([3], [1, 2])],
    ),
    "ages": ("x,age\n" + "\n".join(f"{n}.5,{40 + n % 20 * 2}" for n in range(60)), [([2], [1])]),
    "two opposite columns": (
        rows("0.5,3,1,0 0.8,2,1,0 3.1,0,0,1"),
        [([3, 4], [1, 2]), ([4], [1, 2, 3])],
    ),
    "label or pixel": (
        rows("0,1,0,0,1 1,0,1,1,0 2,1,1,0,0 0,0,0,1,1 1,1,0,1,0"),
        [([1], [2, 3, 4, 5]), ([5], [1, 2, 3, 4])],
    ),
    "units typed in": (rows("size,a,b,go 2cm,1,2,no 3cm,2,1,yes 2cm,3,3,no"), [([4], [2, 3])]),
}


@pytest.mark.parametrize("case", QUESTIONS)
def test_a_doubtful_table_gets_a_question_whose_every_answer_works(cli, case):
    text, expected = QUESTIONS[case]
    Path("t.csv").write_text(text)
    status, _, message = cli("run", "t.csv")
    assert status == 2
    answers = [cli("run", "t.csv", "--format=json", "--steps=0", *x) for x in offers(message)]
    readings = [json.loads(answer.out)["reading"] for answer in answers]
    assert [(reading["target"], reading["inputs"]) for reading in readings] == expected


def ticked(tick, gap, header="city,age,size,bought"):
    cells = {"city": ["Bonn", "Rome"], "age": [21.5, 30, 44], "size": [1.5, 2.5, 7]}
    cells["bought"] = [tick, gap, gap, tick]
    records = ((cells[name] * 6)[:12] for name in header.split(","))
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*records, strict=True))])


@pytest.mark.parametrize("header", ["age,city,size,bought", "age,size,city,bought", "age,bought"])
@pytest.mark.parametrize("tick", ["x", "✓", "yes", "1"])
def test_a_last_column_of_ticks_and_blanks_is_not_passed_over(run, tick, header):
    with pytest.raises(marki.InputError, match=f"'bought' holds only '{tick}' and gaps.*each gap"):
        run(ticked(tick, "", header))


def test_a_last_column_of_one_word_and_na_is_offered_as_two_classes(cli):
    Path("t.csv").write_text(ticked("EU", "NA"))
    answers = offers(cli("run", "t.csv").err)
    runs = [json.loads(cli("run", "t.csv", "--format=json", "--steps=0", *x).out) for x in answers]
    assert runs[0]["classes"] == [["EU", "NA"]]
    assert [run["reading"]["target"] for run in runs] == [[4], [1]]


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


def test_where_either_end_could_be_the_target_the_run_names_the_other(run):
    assert "learns year. To learn passed instead, give --target passed." in str(run(EITHER_END))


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


def test_a_guessed_counter_and_other_gates_come_with_the_option_that_mends_them(run):
    assert "To keep it, give --columns rooms,area,age." in str(run(counted("rooms,area,age,sold")))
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
    rng, answered = random.Random(seed), 0
    for _ in range(75):
        columns, header, inputs, labels = random_table(rng)
        cells = [[name] * header + values for name, values in columns]
        separator = rng.choice([",", ";", "\t", " , "])
        text = "\n".join(separator.join(row) for row in zip(*cells, strict=True))
        try:
            result = run(text, steps=20)
        except marki.InputError as error:
            assert "--" in str(error), text  # noqa: PT017 (either outcome is allowed)
            continue
        in_order = [values for _, values in columns if values in inputs]
        clean = marki.run(marki.Scenario(list(zip(*in_order, strict=True)), labels), steps=20)
        assert (result.weights, result.classes) == (clean.weights, clean.classes), text
        answered += 1
    assert answered > 55
