"""The views on the live panel: choosing them, rewinding them and working them by hand."""

import numpy as np
import pygame
import pytest
from operating import Operator
from PIL import Image

import marki
from marki.charts.catalogue import VIEWS
from marki.charts.error import error_curve


def showing(view, named="or", **settings):
    user = Operator(named, **settings)
    user.panel.viewing.choose(view)
    return user


def view_data(user):
    user.look()
    return user.panel.machines.instruments[0].view_data


def test_v_goes_round_the_views_that_suit_and_z_fills_the_window():
    user, seen = Operator("alphabet"), []
    for _ in range(4):
        seen.append(user.key("v").panel.viewing.current(user.panel.problem))
    assert seen == ["table", "scope", "weights", "error"]
    user = Operator()
    small = user.spot("plot")
    assert user.key("z").spot("plot").h > 1.2 * small.h


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_that_is_rewound_looks_as_it_did(view):
    user = showing(view, "xor-hidden").key("z")

    def picture():
        user.draw()
        box = user.spot(view)
        area = pygame.Rect(*user.screen.at(box[:2]), *user.screen.at(box[2:]))
        return pygame.image.tobytes(user.surface.subsurface(area), "RGB")

    early = user.step(2) and picture()
    assert (user.step(5) and picture()) != early
    user.panel.transport.seek(2)
    assert picture() == early


def test_acting_in_the_past_drops_the_trail_that_came_after():
    user = showing("weights").step(4).key("left", "left", "left", "tab", "up")
    steps = [point.step for point in view_data(user).trail.turns.up_to(99)]
    assert steps == [1]
    assert view_data(user.step(2)).moment.path[-1].tolist() == [*map(float, user.weights)]


def test_x_and_y_choose_the_columns_and_a_drag_moves_only_those(iris):
    user = Operator(iris[1]).key("z")
    assert "sepal length ▸ | sepal width ▸" in user.words()
    assert "petal length ▸ | petal width ▸" in user.key("x", "x").words()
    assert "petal length ▸ | sepal length ▸" in user.press("up").words()
    before = user.panel.problem.records.rows.values.floats()
    user.press("pen 2").drag("plot", (0.02, 0.02), (0.5, 0.5))
    after = user.panel.problem.records.rows.values.floats()
    assert np.array_equal(after[:-1], before)
    assert after[-1, [2, 0]] == pytest.approx([(1 + 6.9) / 2, (4.3 + 7.9) / 2], abs=0.05)


def test_the_plane_of_three_inputs_turns_by_key_and_by_drag():
    user = Operator("or", records={"width": 3}).step(3)
    assert "Decision plane" in user.key("z").words()
    first = user.draw()
    assert user.key("x").draw() != first
    assert user.key("x", mod=pygame.KMOD_SHIFT).draw() == first
    assert user.drag("plot", (0.5, 0.5), (0.6, 0.4)).draw() != first


def test_the_scope_shows_the_trace_of_the_picked_knob_up_to_now():
    slow = {"motor_inertia": 0.25, "photocell_lag": 0.15}
    user = showing("scope", "xor", hardware=slow).key("tab", "tab", "tab").step(6)
    trace = marki.run("xor", hardware=slow, steps=8).trace()
    oscillogram = view_data(user).oscillogram
    times, dial = oscillogram.times, oscillogram.channels[-1]
    assert dial.name == "w₂"
    assert times[0] < user.timeline.now / 1e6 < times[-1]
    assert dial.values == pytest.approx(np.interp(times, trace["time"], trace["w2"]))


def test_the_scope_follows_a_record_that_is_taught_by_hand():
    user = showing("scope").step(1)
    user.panel.manual.flip(0)
    user.panel.manual.teach((1,))
    user.panel.tick(0.5)
    for _ in range(3):
        times = view_data(user).oscillogram.times
        assert times[0] <= user.timeline.now / 1e6 <= times[-1]
        user.wait().step()


def test_the_read_out_and_the_tests_appear_when_training_ends():
    user = Operator("moons", test={"points": "moons"}, epochs=2, readout="averaged").key("z")
    assert "read-out" not in user.step().words()
    user.panel.transport.seek(400)
    assert "averaged read-out" in user.words()
    assert " test " in user.words()


def test_a_leap_leaves_a_curve_behind_it():
    user = showing("error", "xor", epochs=5000)
    user.panel.transport.seek(19_000)
    bars, curve, _dot = error_curve(view_data(user).moment, 1).shapes
    assert np.diff(curve.points[:, 0]).max() < 200
    assert set(bars.points[1:-1, 1]) == {100}  # every record of XOR is a correction


def test_record_draws_the_view_alone(cli):
    for name, options in {"a.png": [], "b.png": ["--alone"]}.items():
        line = ["record", "weight-space", name, "--size", "640x360", "--view", "weights", *options]
        assert cli(*line).status == 0

    for name, has_strip in (("a.png", True), ("b.png", False)):
        red, green, blue = np.array(Image.open(name).convert("RGB"), int).T
        assert ((green > red + 35) & (green > blue + 15)).sum() > 3000  # the cone
        assert (np.median(red[:, 10]) > 200) == has_strip


def test_of_many_records_the_same_ones_stay_on_show_through_edits():
    inputs = np.random.default_rng(0).integers(0, 900, (2000, 2))
    user = Operator(marki.Scenario(inputs, inputs[:, 0] > 450))

    def drawn():
        return view_data(user).moment.drawn.values.tolist()

    first = drawn()
    user.press("pen 1").drag("plot", (0.01, 0.01))
    *others, placed = drawn()
    assert (others, placed[0] < 0) == (first, True)
    user.panel.manual.remove(int(view_data(user).moment.drawn.places[7]))
    assert drawn() == [*first[:7], *first[8:], placed]


def test_a_low_chart_of_weight_space_still_says_where_it_is_cut():
    user = showing("weights")
    user.panel.machines.compare_with({"rate": 1}, ("one", "two"))
    assert user.words().count("Cut at w₀ = 0") == 2
