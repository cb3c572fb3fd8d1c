"""Practice: the sheet's Python half."""

import json
import random
from pathlib import Path

import pytest
import students

from marki.classroom.setting.random_exercises import exercises
from marki.errors import InputError
from marki.runs.setup import set_up
from marki.web import links
from marki.web.practice import PracticeSheet, packed_course

COURSES = [
    {},
    {"unit.coding": "binary", "unit.tie": "high", "rule": "difference", "rate": 1},
    {"unit.bias_input": 0, "rate": "1/3", "order": "reverse"},
    {"rule": "delta", "rate": "0.1"},
]
# What a browser held after two visits to the page of commit 509697e.
STORED = json.loads(Path(__file__).with_name("practice-storage.json").read_text())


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


def view_of(sheet):
    return json.loads(sheet.view())


def enter(sheet, row, column, text):
    sheet.select(row, column)
    sheet.enter(text)
    return view_of(sheet)


def answer(sheet, stops):
    sheet.answer(stops)
    return view_of(sheet)


def fill(sheet, rows):
    for number, row in enumerate(rows):
        for column, text in enumerate(cells_of(row)):
            view = enter(sheet, number, column, text)
    return view


@pytest.mark.parametrize("settings", COURSES)
def test_right_work_is_never_faulted_under_any_course(settings):
    sheet, _, exercise = begun(settings)
    work = students.work(exercise)
    view = fill(sheet, work.rows)
    assert {mark for row in view["rows"][: len(work.rows)] for mark in row["marks"]} == {"right"}
    if work.stops is not None:
        assert "the other answer" in answer(sheet, not work.stops)["outcome"]
        view = answer(sheet, work.stops)
    assert (view["solved"], view["tally"]) == (True, "1 solved")
    sheet.next_exercise()
    view = view_of(sheet)
    assert (view["question"]["practice-title"], view["tally"], len(view["rows"])) == (
        "Exercise 2",
        "1 solved",
        1,
    )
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
    assert "no worked-out value" in enter(sheet, 0, 0, "1+1")["rows"][0]["slip"]
    assert "not a number" in enter(sheet, 0, 0, "−")["rows"][0]["slip"]


@pytest.mark.parametrize("seed", range(4))
def test_a_hint_says_how_to_work_the_cell(seed):
    sheet, _, exercise = begun(COURSES[1], seed)
    rows = students.work(exercise).rows
    at = next(n for n, row in enumerate(rows) if row.before != row.after and row.total)
    fill(sheet, rows[: at + 1])

    def hint(column, text):
        slip = enter(sheet, at, column, text)["rows"][at]["slip"]
        fill(sheet, rows[: at + 1])
        return slip

    assert "Multiply each weight in (" in hint(0, "99")
    assert "is 1 if the sum is above 0" in hint(1, "99")
    assert "Add η·(t − y)·x₁, with η = 1." in hint(3, "99")
    for column in (2, 3, 4):
        enter(sheet, at, column, "")
    sheet.keep_weights()
    assert "needs a correction" in view_of(sheet)["rows"][at]["slip"]


@pytest.mark.parametrize("settings", COURSES)
def test_a_dropped_minus_in_a_weight_is_a_sign_slip_as_soon_as_it_is_typed(settings):
    slips = []
    for seed in range(2):
        sheet, _, exercise = begun(settings, seed)
        for number, row in enumerate(students.work(exercise).rows[:4]):
            for column, text in enumerate(cells_of(row)):
                if column >= 2 and text.startswith("−"):
                    slips.append(enter(sheet, number, column, text[1:])["rows"][number]["slip"])
                enter(sheet, number, column, text)
    assert {slip[3:] for slip in slips} == {
        "is wrong. It looks like a sign slip in the new weights."
    }


def test_several_dropped_minuses_in_a_row_are_a_sign_slip_too():
    sheet, _, exercise = begun({"start": [-1, -2, -2], "rate": "0.5"})
    first = students.work(exercise).rows[0]
    assert sum(weight < 0 for weight in first.after) > 1
    for column, text in enumerate(cells_of(first)):
        view = enter(sheet, 0, column, text.lstrip("−") if column >= 2 else text)
    assert "a sign slip" in view["rows"][0]["slip"]


def test_the_outcome_names_the_cell_and_tells_only_what_the_table_proves():
    sheet, _, exercise = begun()
    work = students.work(exercise)

    def outcomes():
        return [answer(sheet, said)["outcome"] for said in (work.stops, not work.stops)]

    fill(sheet, work.rows[:3])
    enter(sheet, 1, 0, "99")
    assert outcomes() == ["Your table does not prove an answer yet. Mend the sum in step 2."] * 2
    fill(sheet, work.rows)
    enter(sheet, 1, 0, "99")
    right, wrong = outcomes()
    assert right.endswith("%. Mend the sum in step 2.")
    assert wrong.endswith("step 2. Also, your table points to the other answer.")


def test_a_row_follows_the_last_of_the_longest_exercise():
    sheet, _, exercise = begun()
    rows = students.work(exercise).rows
    for number in range(17):
        for column, text in enumerate(cells_of(rows[number % len(rows)])):
            view = enter(sheet, number, column, text)
        assert len(view["rows"]) == number + 2
    setup = links.setup_in(sheet.step_word(17))
    assert setup.state.step == 17 < setup.state.last_step


def test_an_answer_needs_the_table_that_proves_it():
    sheet, _, exercise = begun()
    work = students.work(exercise)
    assert "does not prove" in answer(sheet, work.stops)["outcome"]
    fill(sheet, work.rows[:-1])
    enter(sheet, len(work.rows) - 1, 0, cells_of(work.rows[-1])[0])
    assert "does not prove" in answer(sheet, work.stops)["outcome"]


def test_saved_work_comes_back_and_damaged_work_is_dropped():
    sheet, course, exercise = begun()
    view = fill(sheet, students.work(exercise).rows[:3])
    assert view_of(PracticeSheet(course, view["saved"])) == view | {
        "cursor": [3, 0],
        "can_keep_weights": True,
    }
    saved = json.loads(view["saved"])
    changes = [
        {"typed": [["1"]]},
        {"typed": 5},
        {"exercise": 5},
        {"exercise": ""},
        {"number": 1e999},
    ]
    for text in ("{", "[]", *(json.dumps(saved | change) for change in changes)):
        assert not json.loads(PracticeSheet(course, text).view())["unfinished"]


@pytest.mark.parametrize("arguments", [{"rate": "1"}, {"rate": "0.1", "rule": "delta"}])
def test_work_that_an_earlier_release_stored_opens_whole(arguments):
    course = packed_course(set_up("or", arguments).problem.scenario)
    earlier = json.loads(saved := STORED[f"marki-practice {course}"])
    view = view_of(PracticeSheet(course, saved))
    assert (view["question"]["practice-title"], view["tally"]) == ("Exercise 1", "1 solved")
    rows = students.work(earlier["exercise"]).rows
    assert [row["cells"] for row in view["rows"]] == list(map(cells_of, rows))
    assert json.loads(view["saved"]) | {"seed": earlier["seed"]} == earlier


def test_an_exercise_is_set_though_a_seed_draws_none(monkeypatch):
    def exercises_of_one_seed(course, *wishes):
        if course.training.seed:
            raise InputError("None of the problems will do.")
        return exercises(course, *wishes)

    monkeypatch.setattr("marki.web.practice.exercises", exercises_of_one_seed)
    sheet, _, exercise = begun()
    assert fill(sheet, students.work(exercise).rows[:1])["rows"][0]["marks"] == ["right"] * 5


@pytest.mark.parametrize("seed", range(4))
def test_whatever_a_student_does_the_sheet_stays_honest_and_can_be_solved(seed):
    sheet, course, exercise = begun(COURSES[seed], seed)
    work, chance = students.work(exercise), random.Random(seed)
    right = list(map(cells_of, work.rows))
    view = fill(sheet, work.rows[: chance.randint(1, len(right))])
    for _ in range(60):
        before, row = view, chance.randrange(len(view["rows"]))
        sheet.select(row, column := chance.randrange(len(right[0])))
        text = chance.choice(["", "", "7", "−", *right[row % len(right)][column : column + 1] * 4])
        event = chance.choice(["enter"] * 3 + ["next_cell", "keep_weights", "answer"])
        getattr(sheet, event)(*{"enter": [text], "answer": [chance.random() < 0.5]}.get(event, []))
        view = view_of(sheet)
        marks = {mark for each in view["rows"] for mark in each["marks"]}
        assert view["solved"] == view["outcome"].startswith("All right")
        assert marks == {"right"} or not view["solved"]
        assert view["saved"] == before["saved"] or not before["solved"]
        assert view_of(PracticeSheet(course, view["saved"]))["saved"] == view["saved"]
        if event == "keep_weights":
            old, new = before["rows"][row], view["rows"][row]
            cells = zip(old["marks"], old["cells"], new["cells"], strict=True)
            assert all(was == now for mark, was, now in cells if mark == "right")
    for row in reversed(range(len(right), len(view["rows"]))):
        for column in range(len(right[0])):
            if row < len(view["rows"]):
                view = enter(sheet, row, column, "")
    fill(sheet, work.rows)
    assert answer(sheet, work.stops)["solved"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("xor-solved", "1960 rig"), ("or and", "one course"), ("--rule oja", "exercises need")],
)
def test_refuses_a_course_that_sets_no_exercises(cli, arguments, message):
    status, _, err = cli("page", "--practice", *arguments.split(), "a.html")
    assert (status, message in err, Path("a.html").exists()) == (2, True, False)
