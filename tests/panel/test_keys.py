"""All of the panel can be worked with no mouse."""

from fractions import Fraction

import numpy as np
import pygame
import pytest
from operating import Operator

from marki.panel.hotspots import hotspot_at
from marki.scenario.catalogue import TOPICS

SHIFT = pygame.KMOD_SHIFT


def under_pointer(user):
    return hotspot_at(user.look().hotspots, user.panel.pointer.point).name


def keys(user, *names, mod=0):
    """As in a window, each key meets a fresh frame."""
    for name in names:
        user.look()
        user.key(name, mod=mod)
    return user


def tab_to(user, name):
    for _ in range(80):
        if under_pointer(keys(user, "tab")) == name:
            return user
    raise AssertionError(f"Tab never reaches {name}")


def test_only_the_five_controls_and_the_menu_stand_at_the_foot():
    screen = Operator(size=(1920, 1080)).look()
    foot = {spot.name for spot in screen.hotspots if spot.box.y > 990}
    assert foot == {"◀ Back", "▶ Run", "Step ▶", "−", "+", "timeline", "agreement", "☰ Menu"}


@pytest.mark.parametrize("size", [(390, 844), (960, 540)])
@pytest.mark.parametrize("dialog", ["f10", "o", "u", "c", "a"])
def test_the_arrows_reach_every_button_of_a_dialog(dialog, size):
    user = keys(Operator(size=size), dialog, "down")
    pointer, spots = user.panel.pointer, user.look().hotspots
    reached, places = set(), [pointer.point]
    for place in places:
        for arrow in ("left", "right", "up", "down"):
            pointer.point = place
            user.key(arrow)
            if pointer.point not in reached:
                reached.add(pointer.point)
                places.append(pointer.point)
    assert reached == {spot.box.centre for spot in spots if spot.name}
    assert user.timeline.position == 0


def test_a_scenario_is_chosen_by_its_topic():
    topic, (first, second, *_) = next((t, n) for t, n in TOPICS.items() if "or-forward" in n)
    user = keys(tab_to(keys(Operator(), "o"), topic), "return")
    one, other = user.spot(first), user.spot(second)
    assert (one.y, one.right < other.x) == (other.y, True)
    assert keys(tab_to(user, second), "return").panel.problem.scenario.source == second


def test_the_pointer_flips_a_switch_and_drags_a_knob_and_gives_the_keys_back():
    user = keys(tab_to(keys(Operator(), "p"), "sensor 0"), "return")
    assert user.panel.manual.held.values == (1, -1)
    keys(tab_to(user, "knob 1"), "right", mod=SHIFT)
    assert user.weights == [0, Fraction(1), 0]  # two thirds of a scale that ends at 1.5
    assert keys(user, "escape", "right").wait().timeline.position == 1


def test_a_card_is_drawn_and_taught():
    user = keys(Operator("draw"), "d", *["left"] * 5)
    keys(user, *["right"] * 10, mod=SHIFT)
    rows, columns = np.array(user.panel.manual.held.values, bool).reshape(20, 20).nonzero()
    assert set(rows) == {9, 10}
    assert [columns.min(), columns.max()] == pytest.approx([4, 15], abs=1)  # the pen is broad
    keys(user, "a", "tab", "tab", "return").wait()
    assert [label.text for label in user.panel.problem.records.rows.labels[0]] == ["B"]
