"""The practice page, worked by touch in Chromium. The tests of each rule share one page."""

import json
from itertools import combinations
from pathlib import Path

import pytest
import students
from web.browsing import PHONE, Visitor, chromium, require_browser, write_page

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("browser")]
STORED = json.loads(Path(__file__).with_name("practice-storage.json").read_text())
COLUMNS = ("sum", "output", "w₀", "w₁", "w₂")
SIZES = [(320, 568), (390, 664), (390, 844), (844, 390)]
_BOXES = "all => all.map(each => [each.textContent, each.getBoundingClientRect().toJSON()])"
_SAVE_ELSEWHERE = """([key, text]) => {
  localStorage.setItem(key, text);
  dispatchEvent(new StorageEvent("storage", { key }));
}"""


class Student(Visitor):
    """Works the exercise that is stored under `key`, whose right `rows` are known."""

    def __init__(self, browser, address, key):
        super().__init__(browser, address, **PHONE)
        self.key, self.stored = key, json.loads(STORED[key])
        self.work = students.work(self.stored["exercise"])
        hand = students.Hand(minus="−")
        self.rows = [hand.numbers([row.total, row.output, *row.after]) for row in self.work.rows]
        self.cell(1, "sum").wait_for()

    def has_typed(self, rows):
        self.stored["number"] += 1
        saved = json.dumps(self.stored | {"typed": rows, "stops": None})
        self.js(_SAVE_ELSEWHERE, [self.key, saved])

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})

    def cell(self, step, column):
        return self.page.get_by_label(f"Step {step}, {column}", exact=True)

    def row(self, step):
        return [self.cell(step, column).input_value() for column in COLUMNS]

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def boxes(self, selector):
        return self.page.locator(selector).evaluate_all(_BOXES)

    def keys(self, *names):
        """Tap where they lie, whether or not they can be pressed."""
        boxes = dict(self.boxes("#tools button"))
        for name in names:
            self.page.touchscreen.tap(boxes[name]["x"] + 22, boxes[name]["y"] + 22)

    def enter(self, *texts):
        for text in texts:
            self.keys(*text, "Next")

    def text(self, selector):
        return self.page.locator(selector).inner_text()

    @property
    def hints(self):
        return self.page.locator(".slip span:visible").all_inner_texts()

    @property
    def place(self):
        return self.js("document.activeElement.ariaLabel")


@pytest.fixture(scope="module")
def browser():
    require_browser()
    with chromium() as running:
        yield running


@pytest.fixture(scope="module")
def shared_student(browser, tmp_path_factory):
    path = tmp_path_factory.mktemp("practice") / "practice.html"
    write_page("--practice", "--rate", "1", path)
    return Student(browser, path, next(iter(STORED)))


@pytest.fixture
def student(shared_student):
    """At a blank table, whose run stops after 16 steps."""
    shared_student.resize(390, 664)
    shared_student.has_typed([])
    yield shared_student
    errors, shared_student.errors[:] = shared_student.errors[:], []
    assert not errors


def test_an_exercise_is_worked_from_start_to_end(student):
    student.cell(1, "sum").tap()
    for cells, row in zip(student.rows, student.work.rows, strict=True):
        student.enter(*cells[: 2 if row.before == row.after else None])
        if row.before == row.after:
            student.keys("No change to w")
    student.button("It stops").tap()
    assert student.text("#outcome") == "All right. Settled after 4 corrections."
    student.button("New exercise").tap()
    assert student.text("#sheet header").endswith("1 solved")
    assert student.row(1) == [""] * 5


def test_no_tap_overwrites_right_weights(student):
    student.has_typed(student.rows)
    student.cell(1, "w₀").tap()
    student.keys("No change to w")
    assert student.row(1) == student.rows[0]
    student.button("It stops").tap()
    student.cell(1, "w₀").tap()
    assert student.button("No change to w").is_disabled()
    student.keys("No change to w")
    student.page.keyboard.type("7\n")
    student.button("It never stops").tap(force=True)
    assert student.row(1) == student.rows[0]
    assert student.text("#outcome").startswith("All right.")


def test_a_tap_counts_though_leaving_a_cell_moves_its_target(student):
    *rows, last = student.rows
    student.has_typed([*rows, [*last[:-1], ""]])
    student.cell(16, "w₂").tap()
    student.keys(*last[-1])
    student.button("It stops").tap()
    assert student.text("#outcome").startswith("All right.")

    student.has_typed(rows[:2])
    student.cell(1, "sum").tap()
    student.keys("7")  # whose hint pushes the next step down
    student.cell(2, "sum").tap()
    student.keys("8")
    assert (student.place, student.row(2)[0]) == ("Step 2, sum", "8")


def test_a_double_tap_counts_once(student):
    student.cell(1, "sum").tap()
    student.enter(*student.rows[0][:2])
    student.button("No change to w").dblclick()
    assert (student.row(1)[2:], student.row(2)) == (["1", "0", "−1"], [""] * 5)


def test_the_delta_rule_has_no_question(browser, tmp_path):
    write_page("--practice", "--rule", "delta", "--rate", "0.1", tmp_path / "delta.html")
    student = Student(browser, tmp_path / "delta.html", list(STORED)[1])
    student.has_typed(student.rows[:-1])
    assert not student.page.get_by_text("Does it stop?").is_visible()
    student.cell(4, "sum").tap()
    student.enter(*student.rows[-1])
    assert student.text("#outcome") == "All right."
    assert not student.button("It stops").is_visible()
    assert not student.errors


def test_an_emptied_cell_is_named_and_gone_to(student):
    student.has_typed(student.rows)
    student.cell(3, "w₁").tap()
    student.keys("⌫")
    student.button("It stops").tap()
    assert student.text("#outcome").endswith("Fill in the w₁ in step 3.")
    assert student.place == "Step 3, w₁"


@pytest.mark.parametrize(("column", "name"), [(1, "The output"), (4, "w₂")])
def test_a_skipped_cell_is_named_and_gone_back_to(student, column, name):
    cells = student.rows[0]
    student.cell(1, "sum").tap()
    student.enter(*cells[:column])
    assert student.hints == []
    student.enter("")
    assert student.hints == [f"{name} is still empty."]
    student.enter(*cells[column + 1 :])
    assert student.place == f"Step 1, {COLUMNS[column]}"
    student.enter(cells[column])
    assert (student.hints, student.row(2)) == ([], [""] * 5)


def test_no_wrong_cell_stands_beside_all_right(student):
    student.has_typed([*student.rows, ["99", *student.rows[-4][1:]]])
    student.button("It stops").tap()
    assert student.text("#outcome").endswith("Mend the sum in step 17.")
    student.enter("⌫", "5")  # a row that is not finished is no part of the answer
    student.button("It stops").tap()
    assert student.text("#outcome").startswith("All right.")
    assert (student.hints, student.cell(17, "sum").count()) == ([], 0)


def test_back_returns_from_the_panel_to_the_table(student):
    page, first = student.page, student.work.rows[0]
    student.cell(1, "sum").tap()
    student.enter("−77")
    assert student.cell(1, "sum").get_attribute("aria-invalid") == "true"
    assert page.locator("#spoken").text_content().startswith("The sum is wrong.")
    for go_back in (page.go_back, student.button("← Back to the table").tap):
        student.button("Show me").tap()
        assert student.until("state.step === 1 && !state.running")["weights"] == [first.after]
        assert not student.cell(1, "sum").is_visible()
        go_back()
        student.cell(1, "sum").wait_for()
        assert (student.place, student.js("history.state")) == ("Step 1, output", None)


def test_a_reload_keeps_even_a_cell_that_was_not_left(student):
    student.cell(1, "sum").tap()
    student.enter(*student.rows[0])
    student.keys("−")
    student.page.reload()
    assert (student.row(1), student.row(2)[0]) == (student.rows[0], "−")


def test_an_older_tab_follows_a_newer_one(student):
    student.cell(1, "sum").tap()
    newer = student.context.new_page()
    newer.goto(student.page.url)
    newer.get_by_label("Step 1, sum").tap()
    newer.keyboard.type("\n".join([*student.rows[0], ""]))
    newer.close()
    student.cell(2, "sum").tap()
    student.enter(student.rows[1][0])
    typed = json.loads(student.js("key => localStorage[key]", student.key))["typed"]
    assert typed == [student.rows[0], [student.rows[1][0], "", "", "", ""]]


def test_a_tab_that_slept_through_newer_work_does_not_overwrite_it(student):
    student.cell(1, "sum").tap()
    student.js("([key, text]) => { localStorage[key] = text }", [student.key, STORED[student.key]])
    student.enter("7")
    assert student.js("key => localStorage[key]", student.key) == STORED[student.key]
    assert (student.row(16), student.text("#tally")) == (student.rows[-1], "1 solved")


def test_a_dropped_minus_is_called_a_sign_slip(student):
    student.cell(1, "sum").tap()
    student.enter(*student.rows[0][:3], student.rows[0][3].removeprefix("−"))
    assert student.hints == ["w₁ is wrong. It looks like a sign slip in the new weights."]


def test_a_retyped_value_keeps_its_colour(student):
    student.has_typed([[student.rows[0][0], "7", "", "", ""]])
    student.cell(1, "sum").tap()
    student.enter(student.rows[0][0], "7")
    marks = [student.cell(1, column).get_attribute("class") for column in COLUMNS[:2]]
    assert marks == ["right", "wrong"]


@pytest.mark.parametrize(("width", "height"), SIZES)
def test_the_table_is_on_the_first_screen_and_nothing_overlaps(student, width, height):
    student.resize(width, height)
    student.button("New exercise").tap()
    assert not student.button("Next").is_visible()
    assert all(0 < box["top"] < box["bottom"] <= height for _, box in student.boxes("#work input"))

    student.has_typed(student.rows[:11])
    student.cell(12, "sum").tap()
    student.enter("−12.525")
    assert student.text("#record-11").startswith("Step 12,")
    assert student.cell(12, "sum").evaluate("input => input.scrollWidth <= input.clientWidth")
    boxes = [box for _, box in student.boxes("#work tbody:last-child input, #tools button")]
    for box in boxes:
        assert min(box["width"], box["height"]) >= 44
        assert 0 <= box["left"] < box["right"] <= width
        assert 0 <= box["top"] < box["bottom"] <= height
    for one, other in combinations(boxes, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
        assert min(across, down) <= 0


def test_tab_and_enter_go_on_to_a_row_that_is_not_there_yet(student):
    student.resize(1280, 720)
    student.cell(1, "sum").click()
    for cells, key in zip(student.rows, "\t\n", strict=False):
        for text in cells:
            student.page.keyboard.type(text)
            student.page.keyboard.press({"\t": "Tab", "\n": "Enter"}[key])
    assert (student.row(1), student.row(2), student.place) == (*student.rows[:2], "Step 3, sum")
