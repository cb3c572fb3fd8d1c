"""Tables as students lay them out: the right ones keep every mark, and the wrong ones do not."""

import json
import random
from dataclasses import replace
from pathlib import Path

import pytest
import students

from marki.classroom.marking.marks import Marks
from marki.classroom.marking.procedure import Procedure
from marki.classroom.reading.submission import read_submission
from marki.errors import InputError
from marki.report.document import render
from marki.runs.setup import set_up

# By hand: (1, 2, 1) → (0, 1, −2) at step 1, (1, 0, −2) at 3, (2, −2, 1) at 4, (1, −3, −2) at 5,
# and epoch 3 is clean.
SETTLES = """
    [records]
    inputs = [[1, 3], [-3, -3], [-1, 0], [-2, 3]]
    targets = [0, 1, 1, 1]
    [unit]
    coding = "binary"
    tie = "high"
    bias_input = 1
    [training]
    rule = "difference"
    rate = 1
    start = [1, 2, 1]
    max_epochs = 4
"""
CYCLES = SETTLES.replace("[1, 3], [-3, -3], [-1, 0], [-2, 3]", "[0, 0], [0, 1], [1, 0], [1, 1]")
CYCLES = CYCLES.replace("[0, 1, 1, 1]", "[0, 1, 1, 0]").replace("epochs = 4", "epochs = 9")
ONE_STEP = SETTLES.replace("max_epochs = 4", "steps = 1")
HALF = SETTLES.replace("rate = 1", "rate = 0.5")
SPLIT = ["x0", "x1", "x2", "t", "sum", "output", "Δw0", "Δw1", "Δw2", "w0", "w1", "w2"]
TEXT_SUFFIXES = students.SUFFIXES[:5]


@pytest.fixture
def marks(tmp_path):
    def call(rows, exercise=SETTLES, suffix=".csv", hand=students.PLAIN, **options):
        if exercise not in setups:
            (tmp_path / "exercise.toml").write_text(exercise)
            setups[exercise] = set_up(tmp_path / "exercise.toml")
        data = rows.encode() if isinstance(rows, str) else students.as_file(rows, suffix, hand)
        return Marks(Procedure(setups[exercise]), read_submission(f"mine{suffix}", data), **options)

    setups = {}
    return call


def table(layout="as printed", exercise=SETTLES):
    return list(students.LAYOUTS[layout](students.work(exercise), students.PLAIN))


def test_the_writer_agrees_with_the_run_worked_by_hand():
    rows = students.work(SETTLES).rows
    moves = {number: row.after for number, row in enumerate(rows, 1) if row.before != row.after}
    assert moves == {1: [0, 1, -2], 3: [1, 0, -2], 4: [2, -2, 1], 5: [1, -3, -2]}
    assert len(rows) == 12


def fair_to_a_class(marks, seeds):
    wrong = 0
    for seed in seeds:
        rng = random.Random(seed)
        exercise = students.random_exercise(rng)
        right = students.work(exercise)
        for layout in students.LAYOUTS:
            hand, suffix = rng.choice(students.HANDS), rng.choice(TEXT_SUFFIXES)
            answers, mistake = rng.random() < 0.5, rng.choice(list(students.MISTAKES))
            case = seed, layout, mistake
            rows = students.lines(right, layout, hand, answers=answers)
            result = marks(rows, exercise, suffix, hand)
            assert (result.score, result.right, result.mistakes) == (1, True, ()), case
            work = students.work(exercise, mistake, rng)
            if work is None or _leaves_no_trace(work, right, layout):
                continue
            if (own := students.lines(work, layout, hand, answers=answers)) != rows:
                result = marks(own, exercise, suffix, hand)
                assert result.score < 1, case
                # Too few rows may be left to show which mistake it is.
                may_refer = layout in students.SHORT_LAYOUTS
                assert result.mistakes or (may_refer and result.to_judge), case
                if not students.MISTAKES[mistake].habit and layout not in students.SHORT_LAYOUTS:
                    assert len(result.marking.faults) <= 1, case
                wrong += 1
    assert wrong > 7 * len(seeds)


def _leaves_no_trace(work, right, layout):
    """Whether the wrong table is a blank one, or the right one of another layout."""
    corrections = [row.after for row in right.rows if row.before != row.after]
    if layout == "a row an epoch":
        return list({row.epoch: row.after for row in work.rows}.values()) == corrections
    return layout in students.SHORT_LAYOUTS and all(row.before == row.after for row in work.rows)


def test_no_right_table_loses_a_mark_and_no_wrong_one_has_them_all(marks):
    fair_to_a_class(marks, range(4))


@pytest.mark.slow
def test_the_same_for_many_more_exercises(marks):
    fair_to_a_class(marks, range(4, 34))


@pytest.mark.parametrize("suffix", students.SUFFIXES)
def test_reads_every_format(marks, suffix):
    for layout in ("before and after", "transposed"):
        rows = students.lines(students.work(SETTLES), layout, preamble=["Student id: 12"])
        result = marks(rows, suffix=suffix, must_say_if_stops=True)
        assert (result.score, result.not_marked) == (1, ())


@pytest.mark.parametrize("mistake", students.MISTAKES)
def test_names_each_planted_mistake(marks, mistake):
    exercise = SETTLES.replace("rate = 1", "rate = 0.5")
    if mistake == "zero sum":  # it needs a tie on a low record
        exercise = exercise.replace("[1, 2, 1]", "[0, 3, -1]")
    result = marks(students.lines(students.work(exercise, mistake), "as printed"), exercise)
    assert result.mistakes[0] == students.MISTAKES[mistake].named


def test_a_student_whose_weights_run_away_may_give_up(marks):
    header, *rows = students.LAYOUTS["as printed"](
        students.work(SETTLES, "reversed"), students.PLAIN
    )
    assert marks([header, *rows[:8]]).mistakes == (students.MISTAKES["reversed"].named,)
    assert len(marks([header, *rows[:7]]).mistakes) == 2


@pytest.mark.parametrize("layout", ["as printed", "weights before", "columns with the bias last"])
def test_each_row_left_out_costs_once(marks, layout):
    header, *rows = table(layout)
    for step in range(1, 12):
        result = marks([header, *rows[: step - 1], *rows[step:]])
        assert result.mistakes == ("leaving out a row",)
        assert f"step {step} (" in str(result).splitlines()[0]
        # Twelve steps, of which the four corrections count double
        assert result.score == (14 if step in (1, 3, 4, 5) else 15) / 16


def test_no_changed_number_goes_unseen_in_any_layout(marks):
    rng = random.Random(1)
    for layout in ("a column a number", "weights only", "before and after", "numbered corrections"):
        rows = table(layout)
        for _ in range(12):
            row, column = rng.randrange(2, len(rows)), rng.randrange(2, len(rows[0]))
            changed = [cells[:] for cells in rows]
            changed[row][column] = str(int(rows[row][column]) + 1)
            assert 0.4 < marks(changed).score < 1, (layout, row, column)


def test_headings_that_give_the_layout_are_believed(marks):
    rows = students.work(SETTLES).rows
    swapped = [["w0", "w1", "w2"], *([*map(str, [*r.after[1:], r.after[0]])] for r in rows)]
    assert marks(swapped).score < 0.5
    before = [["t", "w after"], *([str(r.t), students.PLAIN.vector(r.before)] for r in rows)]
    assert marks(before).to_judge


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("p t n a W b", lambda r: [r.x[1:], r.t, r.total, r.output, r.after[1:], r.after[0]]),
        ("t x y w(t) ŷ w(t+1)", lambda r: [r.record + 5, r.x, r.t, r.before, r.output, r.after]),
        ("bias x1 x2 t w0 w1 w2", lambda r: [*r.x, r.t, *r.after]),
        ("x1 x2 x3 d o w1 w2 w3", lambda r: [*r.x[1:], 1, r.t, r.output, *r.after[1:], r.after[0]]),
        ("activation output w", lambda r: [r.total, "high" if r.output else "low", r.after]),
        ("t weights", lambda r: [r.t, "w1={1}, w2={2}, b={0}".format(*r.after)]),
        ("w0 w1 w2", lambda r: r.before),
    ],
)
def test_every_column_is_marked_under_the_headings_of_other_books(marks, header, cells):
    def text(cell):
        return students.PLAIN.vector(cell) if isinstance(cell, list) else str(cell)

    rows = [list(map(text, cells(row))) for row in students.work(SETTLES).rows]
    result = marks([header.split(), *rows])
    assert (result.score, result.not_marked) == (1, ())


def test_what_stands_above_the_table_is_not_marked(marks):
    assert marks([["It never stops."], ["t", "w"], ["0", "(4, 4, 4)"], [], *table()]).right


def test_a_rule_under_the_headings_is_no_row_and_a_spreadsheet_error_is_one_to_judge(marks):
    header, *rows = table("weights before")
    assert marks([header, ["-"] * len(header), *rows]).right
    rows[1][0] = "#REF!"
    assert "x₁ is '#REF!'" in marks([header, *rows]).to_judge[0]


def test_a_table_keeps_to_one_layout(marks):
    header, *rows = table("vectors with the bias last")
    rows[4][-1] = "(1, -3, -2)"
    assert not marks([header, *rows]).right


def test_corrections_may_be_followed_by_the_clean_epoch_but_none_may_be_missing(marks):
    header, *rows = table()
    corrections = table("corrections only")[1:]
    assert marks([header, *corrections, *rows[8:]]).right
    assert not marks([header, *corrections, *rows[8:10]]).right
    for missing in range(4):
        assert marks([header, *corrections[:missing], *corrections[missing + 1 :]]).score == 0.75


def test_a_table_of_corrections_may_close_with_its_last_weights(marks):
    rows = table("numbered corrections")
    assert marks([*rows, ["5", "none", *rows[-1][2:]]]).right
    assert not marks([*rows, ["5", "none", "1", "1", "1"]]).right


@pytest.mark.parametrize(
    "text",
    [
        "w\n(1, 2, 1)",
        "step,w\nstart,(1,2,1)",
        "w\n" + "(1, 2, 1)\n" * 12,
        "x1,x2,t,w0,w1,w2\n" + "1,3,0,1,2,1\n-3,-3,1,1,2,1\n-1,0,1,1,2,1\n-2,3,1,1,2,1\n" * 3,
        "epoch,w\n1,(1,2,1)\n2,(1,2,1)\n3,(1,2,1)",
        "1,3,0\n-3,-3,1\n-1,0,1\n-2,3,1",
        "w\n" + "(0, 0, 0)\n" * 12,
        "w\n(1, 2, 1)\n\nFinal weights: (1, -3, -2)\nDoes it stop? yes",
    ],
)
def test_a_copy_of_the_question_earns_nothing(marks, text):
    assert marks(text).score == 0


@pytest.mark.parametrize(
    "text",
    [
        "",
        "epoch,record,x,t,sum,output,Δw,w after\n1,1,,,,,,\n1,2,,,,,,\nFinal weights:",
        "x1,x2,t,w0,w1,w2\n1,3,0,,,\n-3,-3,1,,,",
        "record,x1,x2,t\n1,1,3,0\n2,-3,-3,1",
    ],
)
def test_a_blank_sheet_is_refused(marks, text):
    with pytest.raises(InputError, match=r"has no (rows|column of weights)"):
        marks(text)


def test_guessing_and_padding_earn_little(marks):
    assert marks("w\n(0, 1, -2)\n" + "-\n" * 11).score <= 0.2
    assert marks("w\n" + "(1, -3, -2)\n" * 12).score == 0
    header, *rows = table()
    rows[0][4] = "5"
    assert marks([header, *rows, *rows[8:] * 20]).score == marks([header, *rows]).score == 14 / 16


@pytest.mark.parametrize(
    ("answer", "stops"),
    [
        ("Does it stop? yes", True),
        ("Does it stop?,,no", False),
        ("Does it stop? (yes or no)\nNo.", False),
        ("Answer: Yes, it stops after 2 epochs.", True),
        ("So the algorithm converges.", True),
        ("It doesn't converge: the weights cycle.", False),
        ("I stop here, since it will never stop.", False),
        ("There is no cycle, and it settles.", True),
        ("Thanks. Does it stop? No", False),
        ("Converged? Yes, after 4 epochs.", True),
        ("Converged: False", False),
        ("Did it converge? no", False),
        ("no errors in epoch 4 -> converged!!", True),
        ("Does it stop? ______", None),
        ("Does it stop? yes / no", None),
        ("It converges, or it cycles.", None),
    ],
)
def test_marks_whether_it_stops(marks, answer, stops):
    for exercise, truth in ((SETTLES, True), (CYCLES, False)):
        text = students.as_file(table(exercise=exercise), ".csv").decode() + f"\n{answer}"
        assert marks(text, exercise, must_say_if_stops=True).score == (1 if stops == truth else 0.8)
        assert marks(text, exercise).right == (stops in (None, truth))


@pytest.mark.parametrize(
    ("answer", "score"),
    [
        ("Final weights: (1, −3, −2)", 1),
        ("Final weights,,1,-3,-2", 1),
        ("Final weights (w0, w1, w2):\n1 -3 -2", 1),
        ("So w1 = -3, w2 = -2 and b = 1.", 1),
        ("Final weights: (-3, -2, 1)", 0.9),
        ("Final weights: (1, -3)", 0.9),
        ("Final weights: (1, -3, -2). Does it stop? No", 0.8),
        ("The weights are [1, -3, 2].", 0.9),
        ("So w1 = -3, w2 = 1 and b = -2.", 0.9),
    ],
)
def test_marks_the_final_weights(marks, answer, score):
    result = marks(students.as_file(table(), ".csv").decode() + f"\n{answer}")
    assert (result.score, result.not_marked) == (score, ())


def test_one_step_may_be_answered_by_its_weights_alone(marks):
    sheet = "epoch,record,x,t,sum,output,Δw,w after\n,,,,,,,\n\nFinal weights: {}"
    assert marks(sheet.format("(0, 1, -2)"), ONE_STEP).score == 1
    assert marks(sheet.format("(1, 2, 1)"), ONE_STEP).score == 0
    assert marks("x,t,w before\n(1, 3),0,(1, 2, 1)", ONE_STEP).score == 0


def test_json_says_what_was_not_marked(cli):
    Path("exercise.toml").write_text(SETTLES)
    header, *rows = table("weights before")
    del rows[2]
    header[-1], rows = "minutes", [[*row[:-1], str(7 * at)] for at, row in enumerate(rows)]
    Path("mine.csv").write_bytes(students.as_file([header, *rows, [], ["Thanks!"]], ".csv"))
    status, out, _ = cli("check", "exercise.toml", "mine.csv", "--format", "json")
    result = json.loads(out)
    assert (status, result["score"], result["right"]) == (1, 0.875, False)
    assert result["mistakes"] == ["leaving out a row"]
    assert result["not_marked"] == ["the column 'minutes'", "line 15, 'Thanks!'"]


def below(exercise, *lines):
    return [*table(exercise=exercise), [], *([line] for line in lines)]


def split(exercise=SETTLES):
    rows = students.work(exercise).rows
    return [
        students.PLAIN.numbers([*r.x, r.t, r.total, r.output, *r.change, *r.after]) for r in rows
    ]


@pytest.mark.parametrize(
    "remark",
    [
        "It does not converge until epoch 3.",
        "In epoch 2 it had not converged yet.",
        "Training does not stop after epoch 2 because record 3 was wrong.",
        "Record 1 is wrong, so it does not stop.",
        "It does not converge immediately.",
        "Since the data is linearly separable it cannot cycle.",
        "With XOR it never converges.",
        "If the data are separable, it converges.",
        "The algorithm loops over the records.",
        "Epoch 2 ends with the same weights.",
        "The run stops here because the weights repeat.",
        "I thought that it would go on for ever.",
        "After epoch 1 the weights were (2, -2, 1).",
        "I started from w = (1, 2, 1).",
        "The weights (2, -6, -4) would work as well.",
    ],
)
def test_a_remark_costs_nothing_and_is_said_to_be_unmarked(marks, remark):
    for exercise in (SETTLES, CYCLES):
        for blank in ([], ["Final weights:"], ["Does it stop?"]):
            result = marks(below(exercise, *blank, remark), exercise)
            assert result.score == 1
            assert remark[:20] in result.not_marked[0]


@pytest.mark.parametrize(
    ("answer", "stops"),
    [
        ("The weights do not change any more, so we stop.", True),
        ("No errors in epoch 3 so it stops.", True),
        ("There were no errors in epoch 3, so the algorithm has converged.", True),
        ("So the perceptron never converges, the data is not linearly separable.", False),
        ("It does not converge, because epoch 3 ends as epoch 2 did.", False),
        ("It goes on forever.", False),
        *((f"Does it stop? {word}", True) for word in ("Yep", "yeah!", "It does.", "Y")),
        *(
            (f"Does it stop? {word}", False)
            for word in ("Nope", "It doesn't", "Never", "no it cycles")
        ),
    ],
)
def test_a_conclusion_is_marked_and_quoted(marks, answer, stops):
    for exercise, truth in ((SETTLES, True), (CYCLES, False)):
        rows = below(exercise, answer, "In epoch 1 it had not converged yet.")
        result = marks(rows, exercise, must_say_if_stops=True)
        assert result.score == (1 if stops == truth else 0.8)
        assert f"“{answer}” says that" in str(result)
        assert str(result).startswith("✓")  # the table is right either way


def test_a_labelled_answer_comes_before_any_other_sentence(marks):
    answers = "Final weights: (1, -3, -2)", "Does it stop? Yes"
    result = marks(below(SETTLES, *answers, "It cycles.", "So w = (0, 0, 0)."))
    assert (result.score, len(result.not_marked)) == (1, 2)


@pytest.mark.parametrize(
    "answer",
    [
        *("Does it stop? Jawohl", "Does it stop? No idea", "Does it stop? ✓"),
        *("Does it stop? No change in epoch 3", "Does it stop? Yes and no", "Es konvergiert."),
    ],
)
def test_an_answer_that_is_not_understood_goes_to_the_teacher(marks, answer):
    result = marks(below(SETTLES, answer), must_say_if_stops=True)
    assert (result.score, result.mistakes) == (0.8, ())
    assert f"“{answer}”: if it means yes to “Does it stop?”, the score is 100%" in result.summary
    assert "held back" in str(result)
    assert "no answer" not in str(result)


HABITS = {
    "for the low level": lambda row: replace(row, output=row.output or -1, t=row.t or -1),
    "before multiplying by η": lambda row: replace(row, change=[2 * dw for dw in row.change]),
    "the amount to subtract": lambda row: replace(row, change=[-dw for dw in row.change]),
    "the error t − y": lambda row: replace(row, output=row.t - row.output),
    "in the column of sums": lambda row: replace(row, total=row.total - row.before[0]),
    "turning the signs": lambda row: replace(row, total=row.total if row.t else -row.total),
}


@pytest.mark.parametrize("layout", ["as printed", "a column a number"])
@pytest.mark.parametrize("habit", HABITS)
def test_a_habit_in_the_working_is_named_and_costs_once(marks, habit, layout):
    exercise = HALF.replace("[0, 1, 1, 1]", "[0, 0, 1, 0]")

    def marked(mistake=None, *, with_habit):
        work = students.work(exercise, mistake, random.Random(1))
        if with_habit:
            work = replace(work, rows=[HABITS[habit](row) for row in work.rows])
        return marks(students.lines(work, layout), exercise)

    result = marked(with_habit=True)
    assert (result.score, len(result.mistakes)) == (0.95, 1)
    assert habit in result.mistakes[0]
    assert habit in str(result)
    slip_alone = marked("slip", with_habit=False).score
    assert marked("slip", with_habit=True).score == pytest.approx(0.95 * slip_alone, abs=2e-4)


def test_a_habit_excuses_no_other_cell_of_its_column(marks):
    rows = split()
    for row in rows:
        row[5] = row[5].replace("0", "-1")
    rows[6][5] = "7"
    assert marks([SPLIT, *rows]).score == 0.8906  # 15/16, less a twentieth


def test_whole_vectors_may_stand_in_the_first_of_their_columns(marks):
    def gathered(cells):
        return [f"({', '.join(cells)})", "", ""]

    rows = [[*gathered(r[:3]), *r[3:6], *gathered(r[6:9]), *gathered(r[9:])] for r in split()]
    assert marks([SPLIT, *rows]).right
    rows[0][:3] = gathered(["1", "3"])  # without the bias input
    assert marks([SPLIT, *rows]).right
    rows[0][9] = "(0, -2, 1)"
    assert not marks([SPLIT, *rows]).right
    with pytest.raises(InputError, match=r"which is 2 numbers\. Give one for each column"):
        marks([SPLIT, *([*row[:9], "(1, 2)", "", ""] for row in rows)])


@pytest.mark.parametrize("formula", ["=1*1+2*1+1*3", "=SUMPRODUCT(A2:C2,J1:L1)", "1 + 2 + 3"])
def test_a_formula_is_said_to_have_no_value_and_is_never_worked_out(marks, formula):
    rows = split()
    rows[0][4] = formula  # the sum is 6
    result = marks([SPLIT, *rows])
    assert result.score == 14 / 16
    assert "has no worked-out value" in str(result)
    assert "arithmetic" not in str(result)
    for row in rows:
        row[4] = formula
    assert marks([SPLIT, *rows]).score == 0.95


def test_a_students_feedback_has_no_options_and_no_tick_for_wrong_work(marks):
    result = marks(students.lines(students.work(HALF), "as printed")[:-1])
    feedback = "\n".join(render(result.feedback(), "table"))
    assert "would be right in a course where the rate η is 0.5." in feedback
    assert "--set" not in feedback
    assert "✓" not in feedback
    assert "--set training.rate=0.5" in str(result)


def with_errors(heading, error, exercise=SETTLES):
    rows = students.work(exercise).rows
    cells = (students.PLAIN.numbers([r.t, r.output, error(r), *r.after]) for r in rows)
    return [["t", "y", heading, "w0", "w1", "w2"], *cells]


BIPOLAR = SETTLES.replace("binary", "bipolar").replace("[0, 1, 1, 1]", "[-1, 1, 1, 1]")
DELTA = BIPOLAR.replace("difference", "delta").replace("rate = 1", "rate = 0.1")
DELTA = DELTA.replace("max_epochs = 4", "epochs = 1")


@pytest.mark.parametrize("heading", ["error", "e", "Error (t − y)", "e = d - y", "t–y", "Err."])
def test_a_wrong_error_costs_its_row_and_nothing_more(marks, heading):
    rows = with_errors(heading, lambda r: r.t - r.output)
    assert (marks(rows).score, marks(rows).not_marked) == (1, ())
    rows[3][2] = "-1"  # step 3 is a correction, with t = 1 and y = 0
    result = marks(rows)
    assert (result.score, result.mistakes) == (14 / 16, ("a slip in the error",))
    assert "error is −1, but should be 1." in str(result)
    assert "would be right" not in str(result)


@pytest.mark.parametrize(
    ("exercise", "error"),
    [
        (BIPOLAR, lambda r: r.output - r.t),
        (BIPOLAR, lambda r: (r.t - r.output) / 2),
        (BIPOLAR, lambda r: r.t != r.output),
        (DELTA, lambda r: r.t - r.total),
        (DELTA, lambda r: (r.t - r.total) ** 2),
    ],
    ids=["reversed", "halved", "1 for a mistake", "from the sum", "squared"],
)
def test_another_books_error_is_right_if_the_table_keeps_to_it(marks, exercise, error):
    rows = with_errors("error", error, exercise)
    assert marks(rows, exercise).right
    rows[2][2] = "9"
    assert marks(rows, exercise).mistakes == ("a slip in the error",)


def test_a_heading_that_spells_the_error_out_is_believed(marks):
    assert marks(with_errors("t - y", lambda r: r.output - r.t)).score < 1
    header, *rows = with_errors("t - y", lambda r: 2 * (r.t - r.output))
    assert marks([header, *rows]).to_judge
    with_other_low = ([*(cell.replace("0", "-1") for cell in row[:2]), *row[2:]] for row in rows)
    assert marks([header, *with_other_low]).score == 0.95


def test_what_is_no_steps_error_is_not_marked(marks):
    header, *rows = with_errors("error", lambda r: 0)
    result = marks([header, *([*row[:2], "yes", *row[3:]] for row in rows)])
    assert (result.score, result.not_marked) == (1, ("the words given for error",))
    result = marks("epoch,error,w\n1,3,(2,-2,1)\n2,1,(1,-3,-2)\n3,0,(1,-3,-2)")
    assert (result.score, result.not_marked) == (1, ("the column 'error'",))
    assert marks([["e", *header[3:]], *(["1", *row[3:]] for row in rows)]).right


def in_accounts(rows, zero="0"):
    def written(cell):
        return f"({cell[1:]})" if cell.startswith("-") else {"0": zero}.get(cell, cell)

    return [list(map(written, row)) for row in rows]


@pytest.mark.parametrize("zero", ["0", "-"])
@pytest.mark.parametrize("exercise", [SETTLES, HALF], ids=["whole", "halves"])
def test_brackets_are_minus_signs_in_a_spreadsheets_accounting_format(marks, exercise, zero):
    rows = split(exercise)
    final = ["Final weights", *rows[-1][9:]]
    result = marks(in_accounts([SPLIT, *rows, [], final], zero), exercise)
    assert (result.score, result.as_json()["layout"]) == (1, ["brackets for minus signs"])
    rows[0][4] = "-6"  # the sum is 6
    assert "sum is −6, but should be 6" in str(marks(in_accounts([SPLIT, *rows], zero), exercise))


def test_brackets_round_a_plain_number_change_nothing(marks):
    rows = split()
    rows[0][4], rows[0][5] = "(6)", "(1)"
    result = marks([SPLIT, *rows])
    assert (result.score, result.as_json()["layout"]) == (1, [])
    rows = split()
    rows[0][11] = "(2)"  # −2, in a column that has minus signs
    assert "w₂ is 2, but should be −2" in str(marks([SPLIT, *rows]))


@pytest.mark.parametrize(
    "words", ["no update needed", "(unchanged)", "stays the same", "Weights not updated."]
)
def test_no_change_may_be_said_in_other_words(marks, words):
    assert marks(
        [[cell.replace("no change", words) for cell in row] for row in table("dittos")]
    ).right


def test_a_heading_may_list_its_weights_with_spaces_as_numpy_prints_them(marks):
    rows = "1\t[-2. 1. 2.]\n2\t[-3. -2. 1.]\n3\t[-3. -2. 1.]"
    assert marks(f"Epoch\tWeights [w1 w2 b]\n{rows}").right
    assert not marks(f"Epoch\tWeights [b w1 w2]\n{rows}").right
