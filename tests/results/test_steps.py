"""Looking up a run's steps, and making a data frame of them."""

import io
import random

import pandas
import pytest

import marki
from marki.numeric.arithmetic import Arithmetic
from marki.results import steps as steps_module


def row(step):
    return step.number, step.record, step.sums, step.weights


@pytest.mark.parametrize(
    "keywords",
    [
        {"engine": "numeric", "order": "shuffle", "training": {"batch": True}},
        {"engine": "numeric"},
        {"hardware": {"photocell_noise": 0.1, "backlash": 0.3, "motor_inertia": 0.3}},
    ],
)
def test_lookups_in_any_order_equal_one_pass(monkeypatch, keywords):
    monkeypatch.setattr(steps_module, "_PAGE", 7)
    monkeypatch.setattr(steps_module, "_MOST_CHECKPOINTS", 9)
    steps = marki.run("xor", steps=201, **keywords).steps
    rows = list(map(row, steps))
    assert [number for number, *_ in rows] == list(range(1, 202))
    for place in random.Random(0).sample(range(-201, 201), 60):
        assert row(steps[place]) == rows[place]
    assert list(map(row, reversed(steps))) == rows[::-1]
    for part in (slice(5, None, 50), slice(150, 20, -3), slice(9, 9)):
        assert list(map(row, steps[part])) == rows[part]


def test_many_lookups_cost_about_one_replay(monkeypatch):
    steps, worked, run = marki.run("xor", steps=20_000).steps, [], Arithmetic.run

    def counted(self, order, *arguments, **keywords):
        worked.append(len(order))
        return run(self, order, *arguments, **keywords)

    monkeypatch.setattr(Arithmetic, "run", counted)
    assert [steps[i].number for i in range(19_999, 0, -400)] == list(range(20_000, 1, -400))
    assert sum(worked) < 2 * 20_000


@pytest.mark.parametrize("name", ["or", "three-classes", "logistic", "oja"])
def test_a_data_frame_of_the_steps_is_the_worked_table(cli, name):
    printed = pandas.read_csv(io.StringIO(cli("run", name, "--steps=9", "--format=csv").out))
    steps = marki.run(name, steps=9).steps
    pandas.testing.assert_frame_equal(pandas.DataFrame(steps), printed, check_dtype=False)
    pandas.testing.assert_frame_equal(pandas.DataFrame(steps[:4]), printed[:4], check_dtype=False)
