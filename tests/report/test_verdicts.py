"""The reason and the advice that follow a verdict are true of the run."""

import pytest

import marki

ALL_FIRE = {"units": 4, "threshold": -20}


def said(inputs, targets, **settings):
    result = marki.run(marki.Scenario(inputs, targets, **settings))
    return result.verdict, " ".join(str(result).splitlines())


@pytest.mark.parametrize("end_stop", ["0.7", "1/3", "2"])
@pytest.mark.parametrize("tolerance", [0, 0.1])
@pytest.mark.parametrize("target", [1, -1])
def test_knobs_at_their_stops_are_named_in_clicks_and_in_floats(end_stop, tolerance, target):
    hardware = {"end_stop": end_stop, "motor_tolerance": tolerance}
    ending, words = said([[1]], [target], unit={"threshold": 5 * target}, hardware=hardware)
    assert ending == "stuck"
    assert "at their end stops" in words


@pytest.mark.parametrize(
    ("inputs", "settings", "reason"),
    [
        # In the first three, the fault is on a knob that the wrong record does not need.
        ([[0, 0]], {"start": [1, 0], "hardware": {"end_stop": 1}}, "no signal"),
        ([[0, 0]], {"hardware": {"jammed": [0]}}, "no signal"),
        ([[0, 1]], {"start": [1, 0], "hardware": {"end_stop": 1, "jammed": [1]}}, "are jammed"),
        ([[0, 0]], {"training": {"batch": True}}, "no signal"),
        ([[0, 1]], {"hardware": {"dead": [1], "jammed": [1]}}, "fewer dead units"),
        ([[0, 1]], {"association": ALL_FIRE, "training": {"system": "gamma"}}, "none to take"),
    ],
)
def test_only_what_holds_the_machine_back_is_blamed(inputs, settings, reason):
    ending, words = said(inputs, [1], unit={"bias_input": 0}, **settings)
    assert ending == "stuck"
    assert reason in words


@pytest.mark.parametrize(
    ("row", "hint"),
    [
        ([40, -900, 50], "x₂ reaches 900"),
        (["0.001", 1, 50], "x₃ reaches 50"),
        ([0, "0.02", "0.001"], "x₃ reaches 0.001"),
        ([0, 1, 29], "max_epochs=10"),
    ],
)
def test_the_scaling_hint_names_the_most_extreme_column(row, hint):
    ending, words = said([row], [1], training={"max_epochs": 1})
    assert ending == "stopped"
    assert hint in words
