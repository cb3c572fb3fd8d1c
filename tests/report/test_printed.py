"""What a run's report says of its test, its boundary and its classes is true."""

import re

import pytest

import marki

INPUTS = [[n, n % 7] for n in range(20)]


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
    report = str(marki.run(marki.Scenario(INPUTS, targets), steps=0))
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
