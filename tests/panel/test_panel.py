"""The panel as people work it."""

import os
import random
import re
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pygame
import pytest
from operating import Operator
from PIL import Image

import marki
from marki.desktop.window import Window
from marki.machine.timer import Beat
from marki.scenario.catalogue import bundled_names

HALF = Fraction(1, 2)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_or_plays_to_its_verdict_and_pauses():
    user = Operator().key("space").wait()
    assert (user.timeline.position, user.weights) == (8, [HALF] * 3)
    assert "Settled after 3 corrections" in user.words()
    assert user.draw() == user.wait().draw()


def test_xor_keeps_turning_under_its_banner():
    user = Operator("xor").key("space").wait(200)
    assert user.timeline.position > 20
    assert user.panel.transport.running
    assert "Cycling: the knobs are back where they were 1 epoch ago" in user.words()


def test_iris_settles_on_the_panel(iris):
    assert "Settled after" in Operator(iris[0]).key(*"++++++", "space").wait().words()


def test_the_dials_show_the_simulations_positions_in_mid_turn():
    user = Operator().key("space")
    user.panel.tick(1.5)
    dials = [text for text in user.words().split(" | ") if re.fullmatch(r"[−+]0\.25", text)]
    assert dials == ["−0.25", "+0.25", "+0.25"]
    assert "−0.25 + 0.25·x₁ + 0.25·x₂ = 0" in user.words()


def test_stepping_by_beat_keeps_the_result_back_until_its_time():
    user = Operator().step(2)
    shown = [user.key("b").wait().words() for _ in range(4)]
    assert ["sum = −1" in words for words in shown] == [False, True, True, False]
    assert "sum was −1" in shown[3]
    assert ["MISTAKE" in words for words in shown] == [False, False, True, True]
    assert user.weights == [HALF] * 3
    back = [user.key("left", mod=pygame.KMOD_SHIFT).words() for _ in range(3)]
    assert [words.split("Record 3")[1] for words in back] == [
        w.split("Record 3")[1] for w in shown[2::-1]
    ]
    assert user.key("left", mod=pygame.KMOD_SHIFT).timeline.beat == Beat.REST


def test_jumps_to_the_next_correction_and_the_end_of_the_epoch():
    user = Operator("and-setback")
    assert [user.key("n").wait().timeline.position for _ in range(4)] == [1, 2, 6, 7]
    assert user.key("e").wait().timeline.position == 8
    assert user.drag("timeline", (0.5, 0.5), (0, 0.5)).timeline.position == 0


def test_back_and_forward_draws_the_same_picture_after_hand_turns_and_noise():
    user = Operator("t-or-j", hardware={"photocell_noise": 0.1}).step(3)
    user.drag("knob 5", (0.5, 0.1), (0.9, 0.5)).step(2).key("tab", "up").step(3)
    user.panel.say("")
    weights, picture = user.weights, user.draw()
    assert user.key(*["page up"] * 7).weights != weights
    assert user.step(7).weights == weights
    assert user.draw() == picture


def test_a_clickers_other_keys_neither_quit_nor_reset():
    user = Operator().step(2).key("escape", "f5", ".")
    assert (user.timeline.position, user.panel.host.requests) == (2, [])


def test_meter_and_boundary_follow_a_knob_turned_by_hand():
    user = Operator().step(3).drag("knob 1", (0.5, 0.1), (0.1, 0.5))
    assert user.weights == [HALF, -1, HALF]
    assert "sum = −1 " in user.words()
    assert "wrong now 3" in user.words()


def test_training_by_hand_on_the_switches():
    user = Operator().press("sensor 0", "+1").wait()
    assert user.weights == [HALF, HALF, -HALF]
    assert (user.timeline.state().place, len(user.panel.problem.records)) == (0, 4)
    assert "motors obey the rule" in user.words()


def test_the_back_button_puts_down_the_card_in_the_hand_as_its_key_does():
    by_button, by_key = (Operator().step(3).press("sensor 0") for _ in range(2))
    assert "By hand" in by_button.words()
    assert "Record 2: the sum −0.5" in by_button.press("◀ Back").words()
    assert by_key.key("left").words() == by_button.words()


def test_changing_a_target_turns_or_into_xor():
    user = Operator().step(4).press("target").key("r", "space").wait(60)
    assert "Cycling" in user.words()


def test_set_up_changes_the_rate_rule_and_order():
    user = Operator().press("Set-up", "0.1", "difference", "reverse", "Close").step()
    assert user.weights == [Fraction(1, 10)] * 3


def test_a_jammed_motor_puts_the_lamp_out():
    assert "has left the rule" in Operator().key("tab", "f").step().words()


def test_points_are_added_moved_and_removed_and_never_silently_lost(tmp_path):
    user = Operator().press("pen 0").drag("plot", (0.5, 0.5))
    assert user.panel.problem.records.inputs[4].numbers() == [0, 0]
    user.drag("plot", (0.5, 0.5), (0.5, 0.375))
    assert user.panel.problem.records.inputs[4].numbers() == [0, HALF]
    user.step(2).key("left", "left").key("3")
    assert "marki-setup-1.toml" in user.told[0]
    assert marki.run(tmp_path / "marki-setup-1.toml").problem.records.targets[:, 0].tolist() == [
        -1,
        1,
        1,
        1,
        -1,
    ]

    user.key("space").press("pen 1").drag("plot", (0.5, 0.5)).press("⌫").drag("plot", (0.5, 0.5))
    assert len(user.panel.problem.records) == 4


def scribble(user, shape, rng):
    """A thin ring or cross, somewhere about the middle and a little shaky."""
    size, (x, y) = rng.uniform(0.26, 0.36), (0.5 + rng.uniform(-0.06, 0.06) for _ in "xy")
    ring = [[(np.sin(a), np.cos(a)) for a in np.linspace(0, 6.3, 14)]]
    user.press("Draw")
    for stroke in ring if shape == "A" else [[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]]:
        points = [
            (x + size * a + rng.gauss(0, 0.01), y + size * b + rng.gauss(0, 0.01))
            for a, b in stroke
        ]
        user.drag("draw", *points)


def test_two_drawn_shapes_are_learnt_from_a_few_cards():
    user, rng = Operator("draw", (480, 270)), random.Random(0)
    for shape in "AB" * 4:
        scribble(user, shape, rng)
        user.press(f"It is {shape}").wait()
    right = 0
    for shape in "AB" * 10:
        scribble(user, shape, rng)
        right += f"the machine answers {shape}" in user.words()
    assert right >= 18
    user.press("…", "A new class").wait()
    assert (user.panel.problem.units, user.timeline.state().verdict) == (2, "settled")


def test_dropped_files_are_opened_or_refused_in_words(tmp_path):
    picture = np.full((60, 60), 255, np.uint8)
    picture[15:45, 15:45] = 0
    Image.fromarray(picture).save(tmp_path / "square.png")
    (tmp_path / "pets.csv").write_text("a,b,kind\n1,2,cat\n3,1,dog\n")
    user = Operator()
    for name, words in [
        ("square.png", "100 of 400 lit"),
        ("pets.csv", "dog"),
        ("no.toml", "There is no file"),
    ]:
        user.send(pygame.DROPFILE, file=str(tmp_path / name))
        assert words in user.words()


def test_two_machines_keep_to_the_same_record():
    user = Operator("or-forward").press("Compare", "Another order").wait()
    ends = [machine.timeline.state().knobs.numbers() for machine in user.panel.machines.instruments]
    assert ends == [[1, 1, HALF], [1, 1, 3 * HALF]]
    user.key("left", "left", "b").wait()
    assert {(m.timeline.position, m.timeline.beat) for m in user.panel.machines.instruments} == {
        (14, Beat.PRESENT)
    }


def test_weights_that_overflow_leave_the_panel_standing():
    user = Operator("hebb-unsupervised", rate=50, epochs=1000).key(*"++++++", "space").wait()
    assert "no longer finite" in user.words()
    assert user.key("r").timeline.position == 0


def test_a_jammed_machine_runs_on_where_the_rule_would_overflow():
    user = Operator("hebb-unsupervised", rate=50, epochs=1000).key(*"++++++", "space").wait()
    stopped, weights = user.timeline.position, user.weights
    assert user.step().timeline.position == stopped  # the next turn would overflow
    for _ in weights:
        user.key("tab", "f")
    assert user.step(4).timeline.position == stopped + 4
    assert user.weights == weights
    assert "has left the rule" in user.words()


def test_a_saved_set_up_has_the_turned_knobs_and_always_opens(monkeypatch):
    user = Operator().key("up", "w")
    assert marki.run("marki-setup-1.toml", steps=0).weights == [[Fraction(1, 10), 0, 0]]
    monkeypatch.setattr("marki.limits.SCENARIO_BYTES", 50)
    user.key("w")
    assert marki.run("marki-setup-1.json", steps=0).weights == [[Fraction(1, 10), 0, 0]]


@pytest.mark.parametrize("notches", range(7))
def test_no_lamp_flashes_more_than_three_times_a_second(notches):
    user, lit = Operator("xor").key(*"+" * notches, "space"), []
    for _ in range(240):
        user.panel.tick(1 / 60)
        user.panel.refresh()
        lit.append(user.panel.machines.instruments[0].glow.lamps[0, 0])
    assert max(lit) > 0
    assert sum(after - before > 0.2 for before, after in pairwise(lit)) <= 3 * 4


def test_sound_is_off_until_asked_for_and_harmless_without_a_card(monkeypatch):
    pygame.mixer.quit()
    user = Operator().step()
    assert not pygame.mixer.get_init()
    monkeypatch.setenv("SDL_AUDIODRIVER", "none-such")
    assert "no sound card" in user.key("m").words()
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    user.key("m", "space")
    Window(user.panel, user.host, size=(480, 270)).frame([], 1.5)
    assert pygame.mixer.get_busy()


KEYS = [*"nebrfkucwot?+-9pdavz", "space", "right", "left", "up", "down", "tab", "return", "escape"]


@pytest.mark.parametrize("name", bundled_names())
@pytest.mark.parametrize("seed", range(int(os.environ.get("MARKI_FUZZ", 100)) // 100))
def test_random_presses_keys_and_resizes_never_crash_it(name, seed):
    user, rng = Operator(name, (480, 270)), random.Random(f"{name}{seed}")
    for turn in range(80):
        box, choice = rng.choice(user.screen.hotspots).box, rng.random()
        place = user.screen.at((box.x + rng.random() * box.w, box.y + rng.random() * box.h))
        if choice < 0.3:
            user.key(rng.choice(KEYS), mod=rng.choice([0, 0, pygame.KMOD_SHIFT]))
        elif choice < 0.9:
            user.send(pygame.MOUSEBUTTONDOWN, pos=place, button=1)
            for _ in range(rng.choice([0, 0, 2])):
                user.send(
                    pygame.MOUSEMOTION,
                    pos=(rng.randint(-50, 600), rng.randint(-50, 400)),
                    buttons=(1, 0, 0),
                )
            user.send(pygame.MOUSEBUTTONUP, pos=place, button=1)
        elif choice < 0.97:
            user.send(pygame.MOUSEMOTION, pos=place, buttons=(0, 0, 0))
            user.send(pygame.MOUSEWHEEL, y=rng.choice([-1, 3]))
        else:
            user.surface = pygame.Surface((rng.randint(100, 700), rng.randint(100, 500)))
        user.panel.tick(rng.choice([0.016, 0.25, 1]))
        user.look() if turn % 10 else user.draw()
        hardware = user.panel.problem.scenario.hardware
        assert hardware.faults or not user.timeline.disagreement
