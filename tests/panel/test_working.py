"""The working on the panel is read off the screen and worked out, and gives what the knobs did."""

import ast
import math
import re
from itertools import pairwise

import numpy as np
import pytest
from operating import Operator

from marki.rules import RULES

EXTRAS = [
    {"rule": "logistic", "training.prior": 2},
    {"rule": "logistic", "unit.threshold": 1},
    {"rule": "delta", "training.final_rate": 0.05, "epochs": 3},
    {"rule": "forced", "training.decay": 0.25},
]
CODINGS = ("bipolar", "binary")
PLAIN = [{"rule": rule, "unit.coding": coding} for rule in RULES for coding in CODINGS]
HINDERED = [
    {"hardware.end_stop": 0.6},
    {"hardware.backlash": 0.4},
    {"hardware.motor_tolerance": 0.5},
    {"hardware.leakage": 0.2},
    {"hardware.jammed": [1]},
    {"training.quantised": False, "start": [3, -3, 0]},
]


def worked_out(text, **symbols):
    python = text.translate(str.maketrans("−·\xa0", "-* "))
    return eval(python, symbols)


def steps_shown(settings):
    """For some steps that move a knob: the step, the old weights, and the screen's texts."""
    usual = {"rate": 0.25, "start": [0.5, -0.5, 0.25], "unit.bias_input": 1}
    user = Operator(size=(1920, 1080), **usual | settings)
    for position in range(1, 7):
        before = np.array(user.weights, float)
        user.panel.transport.seek(position)
        if (step := user.timeline.recent[-1]).moved:
            yield step, before, [text.replace("\u200a", "") for text, _ in user.look().written]


def sentence_formula(texts):
    found = re.search(r"by (\S+?)(, so|\. |\.$)", " ".join(texts).replace("\xa0", "_"))
    return found and found[1].replace("_", " ")


@pytest.mark.parametrize("settings", PLAIN + EXTRAS, ids=str)
def test_the_sentence_the_motors_and_the_stated_rule_give_the_turn(settings):
    shown = list(steps_shown(settings))
    assert shown or settings == {"rule": "hebbian", "unit.coding": "binary"}  # t = 0 turns nothing
    for step, w, texts in shown:
        x, turn = np.array(step.x, float), step.turn.floats()
        near = pytest.approx(turn, rel=0.02, abs=1e-3)  # three digits are shown
        assert worked_out(sentence_formula(texts), x=x, w=w) == near
        if settings in PLAIN:
            (stated,) = re.findall(r"Δw = (.*?) (?:on a|on every|inside)", " ".join(texts))
            a, t, y = (float(each[0]) for each in (step.sums, step.targets, step.outputs))
            symbols = {"η": 0.25, "t": t, "y": y, "a": a, "o": 1 / (1 + math.exp(-a))}
            assert worked_out(stated, x=x, w=w, **symbols) == near
        products = [pair for pair in pairwise(texts) if re.fullmatch(r"[\d.]+·\S+ ?= ?", pair[0])]
        assert len(products) == len(turn) or step.knobs.continuous  # long figures may not fit
        for product, figure in products:
            assert worked_out(product.rstrip("= ")) == pytest.approx(worked_out(figure), rel=0.02)
            assert worked_out(figure) in [pytest.approx(each, rel=0.01) for each in turn]


@pytest.mark.parametrize("settings", HINDERED, ids=str)
def test_no_working_is_shown_that_the_knobs_belie(settings):
    withheld = 0
    for step, w, texts in steps_shown({"start": [0.5, -0.5, 0.5]} | settings):
        if formula := sentence_formula(texts):
            assert worked_out(formula, x=np.array(step.x, float), w=w) == pytest.approx(
                step.turn.floats()
            )
        withheld += not formula
    assert withheld


def test_a_turn_under_way_stops_at_the_end_stop():
    user = Operator(size=(1920, 1080), rate=1, hardware={"end_stop": 0.25})
    for _ in range(3):
        user.key("b").wait()
    user.key("b").panel.tick(0.1)
    user.look()
    assert user.scene.turning
    assert user.scene.turn.numbers() == [-0.25, 0.25, 0.25]


def table_of(user):
    """Each row's vectors and sum, from the top."""
    user.panel.viewing.choose("table")
    user.panel.viewing.alone = True
    texts = [text.replace("−", "-") for text, _ in user.look().written]
    rows = [text for text in texts if re.fullmatch(r"[-+\d.,()✗ ]+\)", text)]
    return [
        (
            [ast.literal_eval(each) for each in re.findall(r"\(.*?\)", row)],
            re.findall(r"\) +\S+ +(\S+)", row),
        )
        for row in rows
    ], texts.count("turned by hand")


@pytest.mark.parametrize("seed", range(3))
def test_every_rows_sum_comes_from_the_weights_above_it(seed):
    user, rng = Operator("xor", (1920, 1080)), np.random.default_rng(seed)
    for _ in range(3):
        user.panel.manual.nudge(2, int(rng.integers(3)))
        user.panel.manual.nudge(1, int(rng.integers(3)))
        user.panel.transport.seek(user.timeline.position + int(rng.integers(1, 3)))
    user.panel.manual.nudge(1, 0)
    rows, turns = table_of(user)
    assert (turns, len(rows)) == (4, 4 + user.timeline.position)
    weights = (0, 0, 0)
    for vectors, sums in rows:
        if len(vectors) == 2:
            assert float(sums[0]) == pytest.approx(np.dot(vectors[0], weights))
        weights = vectors[-1]
    assert weights == pytest.approx(user.weights)


@pytest.mark.parametrize("fault", ["leakage", "motor_inertia", "relay_delay"])
def test_what_worn_parts_do_is_not_put_down_to_a_hand(fault):
    user = Operator("xor", (1920, 1080), hardware={fault: 0.5})
    user.panel.transport.run()
    for _ in range(30):
        user.panel.tick(0.25)
        assert table_of(user)[1] == 0


def test_the_path_of_the_weights_keeps_a_turn_by_hand_apart_from_the_next_correction():
    user = Operator().step()
    user.panel.manual.turn_to(0, -2)
    user.step().look()
    path = user.panel.machines.instruments[0].view_data.moment.path.tolist()
    assert path[:4] == [[0, 0, 0], [-0.5, 0.5, 0.5], [-2, 0.5, 0.5], [-1.5, 0, 1]]
