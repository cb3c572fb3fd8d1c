"""In every form of window, words stay apart, whole and large, and a finger can work the panel."""

import numpy as np
import pytest
from fitting import faults, frames
from operating import Operator

import marki
from marki.desktop.fonts import text_width
from marki.panel import layout
from marki.panel.canvas import Canvas
from marki.panel.model.viewing import offered
from marki.scenario.catalogue import TOPICS

DIALOGS = ("menu", "scenarios", "help", "setup", "compare", "teach")
AWKWARD = marki.Scenario(
    [[123456.789, -0.5], [-98765.4321, 7], [5, 1e6]],
    ["кошка домашняя короткошёрстная", "собака", "собака"],
    title="Очень длинное название опыта, " * 5,
    about="Подпись к опыту. " * 40,
    records={"names": ["длина чашелистика в сантиметрах", "ширина"]},
    rate=1234.5,
)


def in_mid_turn(named, step=1, **settings):
    user = Operator(named, **settings)
    user.panel.transport.seek(step)
    user.key("space").panel.tick(1.5)
    return user.key("space")


@pytest.mark.parametrize(
    "named",
    [
        "or",
        "xor-hidden",
        "circles",
        "t-or-j",
        "three-classes",
        "oja",
        "latch",
        "adaline",
        "alphabet",
        "xor-solved",
    ],
)
def test_bundled_machines_fit_running_finished_and_two_at_a_time(named):
    user = in_mid_turn(named).key("tab")
    assert list(faults(user)) == []
    assert list(faults(user.key("z"))) == []
    user.key("z").panel.machines.compare_with({"rate": 0.01}, ("As it is", "A smaller rate"))
    assert list(faults(user)) == []


@pytest.mark.parametrize("named", ["xor-hidden", "delta", "e-or-x"])
def test_every_view_fits_beside_the_machine_and_alone(named):
    user = in_mid_turn(named, step=5)
    for view in offered(user.panel.problem):
        user.panel.viewing.choose(view)
        for _ in range(2):
            assert list(faults(user.key("z"))) == []


@pytest.mark.parametrize("inputs", [1, 4, 7, 16, 30, 64, 400])
def test_any_number_of_knobs_fits(inputs):
    assert list(faults(in_mid_turn(marki.Scenario(np.eye(2, inputs), [0, 1])))) == []


def test_long_names_and_large_numbers_fit(iris):
    for named in (AWKWARD, *iris):
        assert list(faults(in_mid_turn(named))) == []


def test_verdicts_drawings_and_shared_units_fit():
    shared = in_mid_turn("eight-letters", association={"shared": True})
    for user in (Operator("e-or-x").key("space").wait(), Operator("draw"), shared):
        assert list(faults(user)) == []


@pytest.mark.parametrize("dialog", DIALOGS)
def test_dialogs_fit_with_no_word_cut_short(dialog):
    user = Operator("alphabet")
    user.panel.dialogs.toggle(dialog)
    assert list(faults(user)) == []
    for _size, screen, _calls in frames(user):
        assert {text for text, _ in screen.written if text.endswith("…")} <= {"Teach as…"}


def test_the_trainers_buttons_fit_beside_a_flipped_sensor():
    assert list(faults(Operator("or").step().press("sensor 0"))) == []


@pytest.mark.parametrize(
    ("size", "by_finger"), [((844, 346), False), ((640, 360), False), ((1280, 720), True)]
)
def test_a_small_window_or_a_large_touch_screen_is_no_sideways_phone(size, by_finger):
    user = Operator(size=size)
    user.panel.host.by_finger = by_finger
    assert user.look().form == "wide"


def test_every_topic_and_view_can_be_reached_on_a_sideways_phone():
    user = Operator(size=(667, 331))
    user.panel.host.by_finger = True
    user.press("Scenarios")
    for names in TOPICS.values():
        assert set(names) <= {spot.name for spot in user.look().hotspots}
        user.press("next page")
    assert "Decision boundary" in user.press("Close", "view boundary").words()
    assert "Decision boundary" not in user.press("Machine").words()


def test_three_knobs_are_200_pixels_across_at_1080p():
    for named in ("or", "xor-hidden"):
        canvas = Canvas((1920, 1080), text_width)
        layout.show(canvas, Operator(named).panel)
        sprites = [arguments[0] for method, _, arguments, _ in canvas.calls if method == "sprite"]
        across = [2 * sprite.radius for sprite in sprites if type(sprite).__name__ == "Knob"]
        assert len(across) == 3
        assert min(across) >= 200


@pytest.mark.parametrize("width", [1100, 1280, 1400, 1480, 1920])
def test_tabs_are_shown_whole_or_give_way_to_the_stepper(width):
    screen = Operator("xor-hidden", size=(width, width * 9 // 16)).screen
    written = {text for text, _box in screen.written}
    tabs = {"Boundary", "Hidden", "Weights", "Proof", "Error", "Table", "Scope"}
    assert tabs <= written or {"‹", "Boundary", "›"} <= written


@pytest.mark.parametrize("named", ["or", "xor-hidden", "alphabet"])
def test_no_word_of_a_running_machine_is_cut_short(named):
    for size, screen, _calls in frames(in_mid_turn(named).key("space")):
        assert [text for text, _ in screen.written if text.endswith("…")] == [], size
