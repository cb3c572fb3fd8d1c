"""The panel draws the machine's own signals, so slow parts look slow."""

import math

import pytest
from operating import Operator


def at(user, seconds):
    while user.timeline.advance(round(seconds * 1e6)):
        pass
    user.panel.tick(0)
    user.look()
    return user.panel.machines.instruments[0]


def test_the_last_card_fades_from_the_retina_as_the_next_one_rises():
    levels = at(Operator("hurry"), 1.85).glow.levels
    fading = math.exp(-0.05 / 0.1)
    assert sorted(set(levels.round(4))) == pytest.approx([0, 1 - fading, fading, 1], abs=1e-4)


def test_a_late_turn_moves_the_dials_and_the_needle_under_the_next_record():
    user = Operator("or", hardware={"relay_delay": 1})
    assert at(user, 1.7).scene.weights.tolist() == [0, 0, 0]
    shown = at(user, 2.5)  # halfway through the pulse, and three quarters through the sum
    assert shown.scene.weights.tolist() == [-0.25, 0.25, 0.25]
    assert shown.glow.needles == pytest.approx([-0.25 * (1 + math.sqrt(0.5)) / 2])
    assert "−0.25 | " in user.words()


def test_the_worked_row_keeps_the_x_that_was_summed_while_the_sensors_rise_on():
    user = Operator("or", hardware={"photocell_lag": 0.4})
    assert at(user, 1.1).glow.levels == pytest.approx([math.exp(-1.1 / 0.4) - 1] * 2)
    assert "(1, −0.632, −0.632)" in user.words()


def test_a_quickened_timetable_is_averaged_so_that_nothing_flashes():
    user = Operator("or", timing={"speed_up": 10}).key("space")
    assert not user.panel.transport.outruns_the_eye
    at(user, 7.01)
    assert user.panel.transport.outruns_the_eye
