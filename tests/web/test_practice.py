"""Practice: the sheet's Python half, and one exercise worked by touch in Chromium."""

import json
import os
import random
from pathlib import Path

import pytest
import students
from web.browsing import MISSING, PHONE, Visitor, chromium, write_page

from marki.runs.setup import set_up
from marki.web import links
from marki.web.practice import PracticeSheet, packed_course

COURSES = [
    {},
    {"unit.coding": "binary", "unit.tie": "high", "rule": "difference", "rate": 1},
    {"unit.bias_input": 0, "rate": "1/3", "order": "reverse"},
    {"rule": "delta", "rate": "0.1"},
]


def begun(settings=None, seed=0):
    """A sheet, its course, and the TOML of its exercise."""
    random.seed(seed)
    course = packed_course(set_up("or", settings or {}).problem.scenario)
    sheet = PracticeSheet(course)
    return sheet, course, exercise_of(json.loads(sheet.view())["saved"])


def exercise_of(saved):
    return json.loads(saved)["exercise"]


def cells_of(row):
    return students.Hand(minus="−").numbers([row.total, row.output, *row.after])


def fill(sheet, rows):
    for number, row in enumerate(rows):
        for column, text in enumerate(cells_of(row)):
            view = json.loads(sheet.enter(number, column, text))
    return view


@pytest.mark.parametrize("settings", COURSES)
def test_right_work_is_never_faulted_under_any_course(settings):
    sheet, _, exercise = begun(settings)
    work = students.work(exercise)
    view = fill(sheet, work.rows)
    assert {mark for row in view["rows"][: len(work.rows)] for mark in row["marks"]} == {"right"}
    if work.stops is not None:
        assert "the other answer" in json.loads(sheet.answer(not work.stops))["outcome"]
        view = json.loads(sheet.answer(work.stops))
    assert (view["right"], view["tally"]) == (True, "1 solved")
    view = json.loads(sheet.next_exercise())
    assert (view["title"], view["tally"], len(view["rows"])) == ("Exercise 2", "1 solved", 1)
    assert exercise_of(view["saved"]) != exercise


def test_a_slip_is_named_at_once_and_the_panel_goes_on_from_it():
    sheet, _, exercise = begun()
    right, own = students.work(exercise).rows, students.work(exercise, "reversed").rows
    first = next(number for number, row in enumerate(own) if row != right[number])
    view = fill(sheet, own[: first + 2])
    slip = view["rows"][first]
    assert slip["marks"] == ["right", "right", "wrong", "", ""]
    assert slip["slip"].startswith("w₀ is wrong. It looks like correcting the wrong way")
    assert view["rows"][first + 1]["marks"][:2] == ["right", "right"]
    setup = links.setup_in(sheet.step_word(first + 1))
    assert (setup.state.step, setup.state.knobs.numbers()) == (first + 1, own[first].after)
    assert "no worked-out value" in json.loads(sheet.enter(0, 0, "1+1"))["rows"][0]["slip"]
    assert "not a number" in json.loads(sheet.enter(0, 0, "−"))["rows"][0]["slip"]


@pytest.mark.parametrize("seed", range(4))
def test_a_hint_says_how_to_work_the_cell(seed):
    sheet, _, exercise = begun(COURSES[1], seed)
    rows = students.work(exercise).rows
    at = next(n for n, row in enumerate(rows) if row.before != row.after and row.total)
    fill(sheet, rows[: at + 1])

    def hint(column, text):
        slip = json.loads(sheet.enter(at, column, text))["rows"][at]["slip"]
        fill(sheet, rows[: at + 1])
        return slip

    assert "Multiply each weight in (" in hint(0, "99")
    assert "is 1 if the sum is above 0" in hint(1, "99")
    assert "Add η·(t − y)·x₁, with η = 1." in hint(3, "99")
    assert "needs a correction" in json.loads(sheet.keep_weights(at))["rows"][at]["slip"]


def test_the_outcome_names_the_cell_and_tells_only_what_the_table_proves():
    sheet, _, exercise = begun()
    work = students.work(exercise)

    def outcomes():
        return [json.loads(sheet.answer(said))["outcome"] for said in (work.stops, not work.stops)]

    fill(sheet, work.rows[:3])
    sheet.enter(1, 0, "99")
    assert outcomes() == ["Your table does not prove an answer yet. Mend the sum in step 2."] * 2
    fill(sheet, work.rows)
    sheet.enter(1, 0, "99")
    right, wrong = outcomes()
    assert right.endswith("%. Mend the sum in step 2.")
    assert wrong.endswith("step 2. Also, your table points to the other answer.")


def test_a_row_follows_the_last_of_the_longest_exercise():
    sheet, _, exercise = begun()
    rows = students.work(exercise).rows
    for number in range(17):
        for column, text in enumerate(cells_of(rows[number % len(rows)])):
            view = json.loads(sheet.enter(number, column, text))
        assert len(view["rows"]) == number + 2
    setup = links.setup_in(sheet.step_word(17))
    assert setup.state.step == 17 < setup.state.last_step


def test_an_answer_needs_the_table_that_proves_it():
    sheet, _, exercise = begun()
    work = students.work(exercise)
    assert "does not prove" in json.loads(sheet.answer(work.stops))["outcome"]
    fill(sheet, work.rows[:-1])
    sheet.enter(len(work.rows) - 1, 0, cells_of(work.rows[-1])[0])
    assert "does not prove" in json.loads(sheet.answer(work.stops))["outcome"]


def test_saved_work_comes_back_and_damaged_work_is_dropped():
    sheet, course, exercise = begun()
    view = fill(sheet, students.work(exercise).rows[:3])
    assert json.loads(PracticeSheet(course, view["saved"]).view()) == view
    saved = json.loads(view["saved"])
    changes = [{"typed": [["1"]]}, {"typed": 5}, {"seed": -1}, {"exercise": ""}, {"number": 1e999}]
    for text in ("{", "[]", *(json.dumps(saved | change) for change in changes)):
        assert not json.loads(PracticeSheet(course, text).view())["unfinished"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("xor-solved", "1960 rig"), ("or and", "one course"), ("--rule oja", "exercises need")],
)
def test_refuses_a_course_that_sets_no_exercises(cli, arguments, message):
    status, _, err = cli("page", "--practice", *arguments.split(), "a.html")
    assert (status, message in err, Path("a.html").exists()) == (2, True, False)


@pytest.mark.slow
@pytest.mark.xdist_group("browser")
def test_an_exercise_is_worked_by_touch_on_a_phone(tmp_path):
    if MISSING:
        reason = f"The browser tests need {' and '.join(MISSING)}."
        (pytest.fail if os.environ.get("MARKI_NEEDS_BROWSER") else pytest.skip)(reason)
    write_page("--practice", "--rate", "1", tmp_path / "practice.html")
    with chromium() as browser:
        visitor = Visitor(browser, tmp_path / "practice.html", **PHONE)
        page = visitor.page

        def press(name):
            page.get_by_role("button", name=name, exact=True).tap()

        def cell(step, column):
            return page.get_by_label(f"Step {step}, {column}", exact=True)

        cell(1, "sum").tap()
        keys = {key.text_content(): key.bounding_box() for key in page.locator("#keypad *").all()}

        def enter(*texts):
            for text in texts:
                for key in (*text, "Next"):
                    page.touchscreen.tap(keys[key]["x"] + 20, keys[key]["y"] + 20)

        work = students.work(exercise_of(visitor.js("Object.values(localStorage)[0]")))
        first, *later = work.rows
        for box in (*keys.values(), cell(1, "w₂").bounding_box()):
            assert min(box["width"], box["height"]) >= 44
            assert box["x"] + box["width"] <= 390

        enter("−77")
        assert cell(1, "sum").get_attribute("aria-invalid") == "true"
        assert page.locator("#spoken").text_content().startswith("The sum is wrong.")
        press("Show me")
        state = visitor.until("state.step === 1 && !state.running")
        assert state["weights"] == [first.after]
        press("← Back to the table")

        cell(1, "sum").tap()
        enter("−12.525")
        assert cell(1, "sum").input_value() == "−12.525"
        assert cell(1, "sum").evaluate("input => input.scrollWidth <= input.clientWidth")
        press("It stops")
        assert visitor.js("document.activeElement.ariaLabel") == "Step 1, sum"
        enter(*cells_of(first))
        page.touchscreen.tap(keys["−"]["x"] + 20, keys["−"]["y"] + 20)
        page.reload()
        assert cell(1, "w₂").input_value() == cells_of(first)[-1]
        assert cell(2, "sum").input_value() == "−"

        cell(2, "sum").tap()
        press("Delete")
        for row in later:
            enter(*cells_of(row)[: 2 if row.before == row.after else None])
            if row.before == row.after:
                press("No change to w")
        press("It stops" if work.stops else "It never stops")
        assert page.locator("#outcome").text_content().startswith("All right.")
        press("New exercise")
        assert page.locator("#sheet header").inner_text().split("\n") == ["Exercise 2", "1 solved"]
        assert not visitor.errors
