"""The answers for a table's rows that have no target."""

import re

import numpy as np
import pytest
from fitting import faults
from operating import Operator

import marki
from marki.web import speech

STUDY = """name,hours,sleep,result
Ann,2,5,fail
Bob,8,7,pass
Cy,1,8,fail
Di,7,6,pass
Ed,6,8,pass
Fay,3,4,fail
Me,5,7,?
"""


def finished(path, **settings):
    user = Operator(path, size=(1920, 1080), **settings)
    user.panel.transport.seek(marki.run(path, **settings).state.step)
    return user


def noisy_table(tmp_path, labelled, unlabelled):
    rng = np.random.default_rng(3)
    lines = ["a,b,target"]
    for row, (a, b, noise) in enumerate(rng.integers(-4, 5, (labelled + unlabelled, 3)).tolist()):
        label = "?" if row >= labelled else "cat" if a + 2 * noise > b else "dog"
        lines.append(f"{a},{b},{label}")
    (path := tmp_path / "pets.csv").write_text("\n".join(lines))
    return path


def listed(user):
    """Each row's answer, from every page of the dialog."""
    found = {}
    user.press("Answers")
    while page := re.findall(r"row (\d+) \| (\w+)", user.words()):
        if int(page[0][0]) in found:
            break
        found |= {int(row): answer for row, answer in page}
        user.press("next page")
    user.press("Close")
    return found


def test_one_row_is_answered_when_the_run_has_ended_and_not_before(tmp_path):
    (path := tmp_path / "study.csv").write_text(STUDY)
    user = finished(path)
    assert user.weights == [-5, 9.5, -6]  # so the sum is −5 + 9.5·5 − 6·7 = 0.5
    sentence = "1 row has no target. The machine answers pass for row 7."
    assert sentence in user.words()
    assert sentence in speech.sentence(user.panel)
    assert list(faults(user)) == []
    user.panel.transport.seek(5)
    assert "no target" not in user.words()


def test_an_amount_is_answered_by_the_sum_and_not_by_the_nearest_target(tmp_path):
    rows = "".join(f"{x / 10},{x / 5 + 1:.1f}\n" for x in range(-7, 8))
    (path := tmp_path / "line.csv").write_text(f"x,y\n{rows}3,?\n")
    user = finished(path, rule="delta", target="y", rate=0.2, epochs=40)
    assert "answers 7 for row 16." in user.words()  # y = 2x + 1, and no target is above 2.4


@pytest.mark.parametrize(
    ("labelled", "settings", "verdict"),
    [
        (12, {}, "cycling"),
        (60, {"epochs": 3}, "stopped"),
        (60, {"epochs": 3, "readout": "voted"}, "stopped"),
        (60, {"epochs": 3, "readout": "last", "split": 0.2}, "stopped"),
    ],
)
def test_many_rows_get_the_answers_that_the_run_reports(tmp_path, labelled, settings, verdict):
    path = noisy_table(tmp_path, labelled, 150)
    run, user = marki.run(path, **settings), finished(path, **settings)
    assert run.verdict == verdict
    assert set(run.predictions.values()) >= {"cat", "dog"}
    if verdict == "cycling":  # it goes on round, and its answers stay
        user.step(5)
    assert "150 rows have no target." in user.words()
    assert listed(user) == run.predictions
    assert list(faults(user)) == []
    assert list(faults(user.press("Answers"))) == []
