"""What the panel says is true, and its parts do not contradict one another."""

import re
from itertools import pairwise
from types import SimpleNamespace

import pytest
from operating import Operator

import marki
from marki.desktop.fonts import text_width
from marki.panel import layout
from marki.panel.box import Box
from marki.panel.canvas import Canvas, Lamp

# On the first record, (1, 1), the three units' sums are 1, 2 and 3.
APART = {"unit": {"compete": False}, "start": [1, 0, 0, 2, 0, 0, 3, 0, 0]}


def seen(user):
    """What one frame shows, read from its canvas calls alone."""
    canvas = Canvas((1920, 1080), text_width)
    screen = layout.show(canvas, user.panel)
    texts = [text.replace("−", "-") for text, _ in screen.written]
    calls = [(method, *arguments) for method, _clip, arguments, _kinds in canvas.calls]
    glowing = [
        Box.around(call[2], 9, 9)
        for call in calls
        if call[0] == "sprite" and type(call[1]) is Lamp and call[1].glowing
    ]
    legends = [
        int(text)
        for text, (_, box) in zip(texts, screen.written, strict=True)
        if any(lamp.holds(box.centre) for lamp in glowing)
    ]
    table = next(spot.box for spot in screen.hotspots if spot.name == "table")
    (row,) = (
        after[1].replace("−", "-")
        for call, after in pairwise(calls)
        if call[0] == "fill" and call[2] == screen.theme.raised and table.holds(call[1][:2])
    )
    plot = next(spot.box for spot in screen.hotspots if spot.name == "plot")
    ((x, y),) = (
        (call[3][0], call[4][0]) for call in calls if call[0] == "stamp" and call[1][0].edge
    )
    return SimpleNamespace(
        sentence=next(text for text in texts if text.startswith("Record ")),
        lamps=legends,
        verdict=[text for text in texts if text in ("✓ RIGHT", "✗ MISTAKE")],
        row=row,
        ringed=[1 if x > plot.centre[0] else -1, 1 if y < plot.centre[1] else -1],
    )


@pytest.mark.parametrize("speed", ["", "+"])
def test_sentence_lamps_table_and_plot_tell_of_the_same_record_in_every_frame(speed):
    steps = marki.run("or", engine="numeric").steps
    user, verdicts = Operator().key(*speed, "space"), set()
    while user.panel.tick(1 / 30):
        frame, timeline = seen(user), user.timeline
        step = steps[timeline.position - timeline.resting]
        x, (target,), (output,) = [int(value) for value in step.x], step.targets, step.outputs
        assert frame.sentence.startswith(f"Record {step.record}:")
        assert f"({x[0]}, {x[1]}, {x[2]})" in frame.row
        assert frame.ringed == x[1:]
        if frame.verdict:
            assert frame.lamps == [*x, output, target]
            assert frame.verdict == ["✗ MISTAKE" if step.mistake else "✓ RIGHT"]
            assert f"gives {int(output):+}".replace("+0", "0") in frame.sentence
        else:
            assert frame.lamps == [*x, target]
            assert "gives" not in frame.sentence
        wrong = frame.verdict == ["✗ MISTAKE"]
        assert ("but the target is" in frame.sentence, "✗" in frame.row) == (wrong, wrong)
        verdicts.add(tuple(frame.verdict))
    assert len(verdicts) == 3


@pytest.mark.parametrize(
    ("target", "verdict", "told"),
    [
        ("ash", "cedar | ✗ It is ash", "but the target is ash"),
        ("cedar", "cedar | ✓ RIGHT", "which is right, but not every lamp is"),
    ],
)
def test_units_that_learn_apart_answer_with_the_largest_sum_running_or_touched(
    target, verdict, told
):
    records = {"classes": ["ash", "birch", "cedar"]}
    scenario = marki.Scenario([[1, 1], [0, 1]], [target, "birch"], records=records)
    running = Operator(scenario, (1920, 1080), **APART)
    for _ in range(3):
        running.key("b").wait()
    touched = Operator(scenario, (1920, 1080), **APART).key("up", "down")
    for user in (running, touched):
        words, scene = user.words(), user.scene
        assert (scene.sums, scene.lamps) == ([1, 2, 3], [1, 1, 1])
        assert f"the machine answers cedar, {told}" in words
        assert verdict in words
        assert "none" not in words
    mark = " ✗" if target == "ash" else "  "
    assert re.search(rf"\(1, 2, 3\) +cedar{mark}", running.words())
    assert re.search(rf"\(1, 2, 3\) +cedar{mark}", running.key("b").wait().words())


def test_a_hurried_machine_gives_one_count_of_its_mistakes():
    user, counts = Operator("damage", (480, 270)), set()
    user.panel.transport.seek(750)
    user.key(*"++++", "space")
    while user.timeline.position < 800:
        user.panel.tick(0.1)
        words = user.words()
        (wrong,) = re.findall(r"wrong now (\d+)", words)
        assert f"| {wrong} of 26 wrong |" in words
        counts.add(int(wrong))
    assert min(counts) == 0
    assert max(counts) > 10  # the damage has struck


def words_after_testing(inputs, targets, **settings):
    """The words at the end of OR, which is learnt without a fault, with these test records."""
    user = Operator(size=(1920, 1080), test={"inputs": inputs, "targets": targets}, **settings)
    user.panel.transport.run()
    return user.wait().words().replace(" | ", " ")


def test_a_test_score_stands_beside_the_baseline_and_apart_from_repeats():
    new, old = [[3, 3], [-3, -3], [-4, -4]], [[1, 1], [-1, -1]]
    words = words_after_testing(new, [1, -1, 1])
    assert "The knobs get 2 of 3 test records right. Always answering “1” gets 2." in words
    assert "repeat" not in words
    assert "Without repeats of training records: 2 of 3." in words_after_testing(
        new + old, [1, -1, 1, 1, -1]
    )
    assert "Always answering “1” gets 1. They all repeat training records." in words_after_testing(
        old, [1, -1]
    )


def test_where_a_read_out_answers_the_knobs_figures_are_called_the_knobs():
    user = Operator("averaged", (1920, 1080), steps=9)
    result = marki.run("averaged", steps=9)
    user.panel.viewing.choose("error")
    user.panel.transport.seek(len(result.steps))
    words = user.words()
    assert f"knobs get {result.wrong_now} wrong" in words
    assert "Records that the knobs get wrong" in words
