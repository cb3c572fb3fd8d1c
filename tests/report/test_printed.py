"""What a run's report says of its test, its boundary and its classes is true."""

import re

import pytest

import marki

INPUTS = [[n, n % 7] for n in range(1500)]
TARGETS = [n % 7 > 3 for n in range(1500)]


@pytest.mark.parametrize(
    ("test", "said"),
    [
        ([[-1, 0], [0.5, 0]], "of 2 unseen records right.\n"),
        (
            [[-1, 0], [0.5, 0], INPUTS[-1], INPUTS[-1], INPUTS[0]],
            "of 5 records right. The training records include the inputs of 3 of them.",
        ),
        (INPUTS[1200:1203], "of 3 records right. Each is also a training record."),
    ],
)
@pytest.mark.parametrize("prepare", [False, True])
def test_records_are_called_unseen_only_if_they_are(test, said, prepare):
    scenario = marki.Scenario(INPUTS, TARGETS, prepare=prepare)
    assert said in str(marki.run(scenario, test=(test, [True] * len(test)), steps=0))


@pytest.mark.parametrize(("repeats", "unseen"), [(1, True), (50, False)])
def test_a_split_of_records_that_repeat_is_not_called_unseen(repeats, unseen):
    scenario = marki.Scenario(INPUTS[:50] + INPUTS[:repeats], TARGETS[:50] + TARGETS[:repeats])
    assert ("unseen record" in str(marki.run(scenario, split=0.2, steps=0))) == unseen


def test_with_feedback_a_new_sequence_of_known_records_is_unseen():
    assert "unseen records" in str(marki.run("latch"))


@pytest.mark.parametrize("coding", ["bipolar", "binary"])
@pytest.mark.parametrize("prepare", [False, True])
def test_the_boundary_gives_the_answers_when_words_are_taken_as_it_says(coding, prepare):
    inputs = [[size, city] for size in range(6) for city in ("Bonn", "Rome")]
    targets = [size > (1 if city == "Bonn" else 3) for size, city in inputs]
    settings = {"records": {"names": ["size", "city"]}, "unit": {"coding": coding}}
    result = marki.run(
        marki.Scenario(inputs, targets, prepare=prepare, **settings), rule="difference"
    )
    report = str(result).replace("−", "-")
    high, low = map(
        int, re.search(r"city=Bonn, is (\S+) where .* and (\S+) where", report).groups()
    )
    terms = re.search("Boundary: (.*) = 0", report)[1].replace("+ ", "").replace("- ", "-").split()

    def side(size, city):
        values = {"": 1, "size": size, "city=Bonn": low, "city=Rome": low, f"city={city}": high}
        return sum(float(w) * values[name] for w, _, name in (t.partition("·") for t in terms)) > 0

    assert [side(*row) for row in inputs] == result.predict(inputs)


def test_the_boundary_of_a_data_set_says_what_no_stands_for():
    scenario = marki.Scenario([[True, 1.5], [False, 2.5]], [0, 1], prepare=True)
    assert "one of no or false is −1." in str(marki.run(scenario))


@pytest.mark.parametrize(
    ("targets", "are_amounts"), [([n * n for n in range(20)], True), (list(range(20)), False)]
)
def test_amounts_that_are_taken_as_classes_get_a_pointer_to_the_delta_rule(targets, are_amounts):
    report = str(marki.run(marki.Scenario(INPUTS[:20], targets), steps=0))
    assert ("--rule delta" in report) == are_amounts


@pytest.mark.parametrize(("classes", "name"), [(60, "c"), (200, "c"), (3, "long " * 30)])
def test_a_wide_confusion_table_gives_place_to_the_commonest_mistakes(classes, name):
    names = [f"{number:03} {name}".strip() for number in range(classes)]
    inputs = [[1]] * classes
    test = [[2]] * (classes + 4), names + names[2:3] * 4
    start = [1, 0] + [0, 0] * (classes - 1)  # so the first class always answers
    report = str(marki.run(marki.Scenario(inputs, names, test=test), start=start, steps=0))
    lines = report[report.index("Test:") :].splitlines()
    assert max(map(len, lines)) <= 150
    commonest = lines[-min(classes - 1, 10)].split()
    assert (commonest[0], commonest[-1]) == ("002", "5")
    assert "000" in commonest
