"""Tables as R, pandas and survey tools export them."""

import random
from pathlib import Path

import pandas as pd
import pytest

import marki

pytestmark = pytest.mark.filterwarnings("ignore::marki.InputWarning")


@pytest.fixture
def survey(tmp_path, monkeypatch):
    """Forty students, who pass with over five hours. None is near that line."""
    monkeypatch.chdir(tmp_path)
    rng = random.Random(0)
    hours = [rng.choice([1, 8]) + rng.randrange(100) / 100 for _ in range(40)]
    income = [rng.randrange(100, 400) * 10 for _ in hours]
    passed = ["yes" if each > 5 else "no" for each in hours]
    return pd.DataFrame({"hours": hours, "income": income, "passed": passed})


def saved(frame, name="t.csv", **options):
    frame.to_csv(name, **{"index": False} | options)
    return name


@pytest.mark.parametrize("separator", " \t,")
def test_r_without_quotes_keeps_its_header(survey, separator):
    survey.index += 1
    machine = marki.run(saved(survey, index=True, index_label=False, sep=separator))
    assert Path("t.csv").read_text().startswith(f"hours{separator}income{separator}passed\n1")
    assert machine.predict(saved(survey[["income", "hours"]], "new.csv")) == list(survey.passed)


def test_a_header_that_lacks_its_last_name_is_not_shifted(survey):
    Path("t.csv").write_text("No,a,b\n1,0.5,3,0\n2,1.5,2,1\n3,2.5,7,1\n")
    with pytest.raises(marki.InputError, match="4 cells"):
        marki.run("t.csv")


def test_a_short_header_that_is_taken_for_a_title_is_reported(survey):
    shuffled = survey.sample(frac=1, random_state=0)
    table = saved(shuffled, index=True, index_label=False, sep=" ")
    machine = marki.run(table, columns=[2, 3])
    assert machine.reading["skipped_lines"] == [1]


@pytest.mark.parametrize("labels", [("no", "yes"), (0, 1)])
def test_a_test_table_is_not_scored_by_some_other_column(survey, labels):
    survey["passed"] = [labels[each == "yes"] for each in survey.passed]
    saved(survey)
    for other in (
        saved(survey.rename(columns={"passed": "female"}), "female.csv"),
        saved(survey.iloc[:2, :2], "index.csv", index=True),
    ):
        with pytest.raises(marki.InputError, match="has no column 'passed'"):
            marki.run("t.csv", test=other)
    assert marki.run("t.csv", test={"file": "female.csv", "target": "female"}).test_accuracy == 1
    for name in ("y", "label", "Passed"):
        renamed = saved(survey.rename(columns={"passed": name}), "new.csv")
        assert marki.run("t.csv", test=renamed).test_accuracy == 1


def test_the_words_of_the_classes_show_a_renamed_target(survey):
    survey["passed"] = survey.passed.map({"yes": "pass", "no": "fail"})
    renamed = saved(survey.rename(columns={"passed": "exam"}), "new.csv")
    assert marki.run(saved(survey), test=renamed).test_accuracy == 1


def test_a_form_loses_its_student_numbers_and_comments(survey):
    survey.insert(1, "Student number", random.Random(1).sample(range(2 * 10**7, 4 * 10**7), 40))
    survey["Any comments?"] = ["good", "", "", "too long", ""] * 8
    reading = marki.run(saved(survey)).reading
    assert (reading["target"], reading["inputs"]) == ([4], [1, 3])


def test_a_number_that_is_measured_stays(survey):
    survey.insert(1, "Reynolds number", [int(10_001 * 1.2**row) for row in range(40)])
    assert marki.run(saved(survey)).reading["inputs"] == [1, 2, 3]


def test_a_last_question_that_few_answer_is_not_simply_the_target(survey):
    survey["Anything else?"] = ["good", "", "", "too long", ""] * 8
    with pytest.raises(marki.InputError, match="which column") as asked:
        marki.run(saved(survey))
    assert asked.value.choices == [{"target": "passed"}, {"target": 4}]


@pytest.mark.parametrize("copies", [1, 15], ids=["short", "long"])
def test_three_rows_of_headings(survey, copies):
    survey = pd.concat([survey] * copies)
    wanted = marki.run(saved(survey)).weights
    survey.columns = pd.MultiIndex.from_tuples(
        (f"Q{n}", f"{name}?", f'{{"ImportId":"QID{n}"}}') for n, name in enumerate(survey, 1)
    )
    machine = marki.run(saved(survey))
    assert (machine.weights, machine.reading["records"]) == (wanted, len(survey))


def test_a_rare_third_answer_is_a_word_and_a_lone_one_is_a_slip(survey):
    survey.insert(0, "smoker", ["Yes", "No"] * 19 + ["Not sure"] * 2)
    assert "smoker=Not sure" in str(marki.run(saved(survey)))
    with pytest.raises(marki.InputError, match=r"line 40.*'Not sure' is neither yes nor no"):
        marki.run(saved(survey[:-1]))


def test_a_header_of_numbers_is_known_by_the_machine(survey):
    inputs = pd.DataFrame(survey[["hours", "income", "hours"]].to_numpy())
    machine = marki.run(saved(inputs.assign(target=survey.passed)))
    assert machine.predict(saved(inputs, "new.csv")) == list(survey.passed)
    unnamed = marki.run(saved(inputs.assign(target=survey.passed), header=False))
    with pytest.raises(marki.InputError, match="If it is a header, delete it"):
        unnamed.predict("new.csv")
