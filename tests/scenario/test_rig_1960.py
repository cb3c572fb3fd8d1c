"""The 1960 rig against Rosenblatt's 1958 theory, and on real handwriting."""

from fractions import Fraction

import numpy as np
import pytest
from PIL import Image

import marki
from marki.data.pictures.text_art import write_art
from marki.machine.faults import dead_knobs

UNITS = 50_000


def firing(cards, excitatory, inhibitory, threshold):
    association = {
        "units": UNITS,
        "excitatory": excitatory,
        "inhibitory": inhibitory,
        "threshold": threshold,
    }
    records = {"patterns": [write_art(card) for card in cards], "targets": [1] * len(cards)}
    steps = marki.run(marki.Scenario(records=records, association=association), epochs=1).steps
    return [step.signal > 0 for step in steps]


def rows(first, count):
    card = np.zeros((20, 20), bool)
    card[first : first + count] = True
    return card


def within_sampling_error(sample, chance):
    return abs(sample.mean() - chance) <= 4 * (chance * (1 - chance) / len(sample)) ** 0.5


@pytest.mark.parametrize(
    ("wires", "lit_rows", "pa"),
    [((3, 1, 2), 4, 0.0848), ((5, 5, 1), 10, 0.37695), ((7, 3, 1), 10, 0.82812)],
)
def test_the_share_of_units_that_fire_is_pa(wires, lit_rows, pa):
    assert within_sampling_error(firing([rows(0, lit_rows)], *wires)[0], pa)


def test_the_share_that_fire_for_both_bars_is_pc():
    first, *others = firing([*(rows(shift, 4) for shift in range(5)), rows(0, 4).T], 3, 1, 2)
    for second, pc in zip(others, (0.57112, 0.29127, 0.11181, 0, 0.0848), strict=True):
        assert within_sampling_error(second[first], pc)


@pytest.mark.parametrize("name", ["alphabet", "xor-solved"])
def test_it_settles_on_each_of_20_seeds_and_equals_the_rule(name):
    for seed in range(20):
        result = marki.run(name, seed=seed)
        assert (result.verdict, result.wrong_now) == ("settled", 0)
        assert marki.verify(name, seed=seed).matches


def test_the_historical_shape():
    for seed in range(20):
        problem = marki.run("alphabet", seed=seed, steps=0).problem
        assert np.bincount(problem.rig.wiring.cells.ravel()).max() <= 40
    assert [len(unit) for unit in marki.run("alphabet", steps=0).weights] == [
        103,
        103,
        102,
        102,
        102,
    ]
    assert problem.records.targets[[0, 1, 25]].tolist() == [
        [-1] * 5,
        [-1, -1, -1, -1, 1],
        [1, 1, -1, -1, 1],
    ]
    assert [problem.classes.name(code) for code in ([1] * 5, [-1, -1, 0, -1, -1])] == ["none"] * 2


def test_gamma_keeps_each_sets_total():
    result = marki.run("alphabet", training={"system": "gamma"}, steps=100)
    assert result.corrections > 50
    assert max(abs(sum(unit)) for step in result.steps for unit in step.weights) < 1e-9


def test_beta_shares_one_step_among_the_active_units():
    step = marki.run("e-or-x", training={"system": "beta"}, steps=1).steps[0]
    assert step.weights[0] == pytest.approx([-0.5 * x / sum(step.x) for x in step.x])


def test_without_quantising_the_motors_turn_until_the_answer_is_right():
    scenario = marki.Scenario([[1]], [1], start=[-1, -2], training={"quantised": False}, steps=1)
    result = marki.run(scenario)
    assert (result.weights, result.corrections, result.steps[0].sums) == ([[1, 0]], 1, [-3])


def test_spontaneous_learning_reinforces_its_own_response_and_decays():
    training = {"rule": "spontaneous", "decay": Fraction(1, 4), "start": [0, -2], "steps": 1}
    assert marki.run(marki.Scenario([[1]], [1], training=training)).weights == [[-0.5, -2]]


def test_too_many_classes_for_eight_response_units():
    with pytest.raises(marki.InputError, match="classes for 8 response units to code: 257"):
        marki.run(marki.Scenario([[i] for i in range(257)], range(257), association={}))


def test_a_figure_that_differs_only_in_hue_lights_the_retina_under_uneven_light(tmp_path):
    y, x = np.mgrid[:300, :300]
    disc = (np.hypot(x - 150, y - 150) < 90)[..., None]
    picture = np.where(disc, (250, 225, 60), (215, 200, 170)) * (1 - x / 1000)[..., None]
    for name, pixels in (("disc", picture), ("blank", np.full((9, 9), 200))):
        (tmp_path / name).mkdir()
        Image.fromarray(pixels.astype(np.uint8)).save(tmp_path / name / "1.png")
    result = marki.run(tmp_path, as_typed=True)
    assert result.problem.records.inputs.counts[1].sum() == pytest.approx(np.pi * 36, rel=0.2)
    assert "blank/1.png" in str(result)
    assert "a card leaves the retina dark" in str(result)


@pytest.mark.parametrize("ink", ["light", "dark"])
def test_handwritten_zeros_and_ones_from_image_folders(tmp_path, ink):
    from sklearn.datasets import load_digits

    digits = load_digits(n_class=2)
    for number, (image, digit) in enumerate(zip(digits.images, digits.target, strict=True)):
        folder = tmp_path / ("train" if number < 180 else "test") / str(digit)
        folder.mkdir(parents=True, exist_ok=True)
        grey = (image * 15.9).astype(np.uint8)
        Image.fromarray(grey if ink == "light" else 255 - grey).save(folder / f"{number}.png")
    first = marki.run(tmp_path / "train", test={"images": tmp_path / "test"})
    assert sum(first.confusion["0"].values()) + sum(first.confusion["1"].values()) == 180
    from marki.scenario.writing import self_contained

    read_once = marki.Scenario(**self_contained(first.problem))
    assert np.mean([marki.run(read_once, seed=seed).test_accuracy for seed in range(20)]) >= 0.95


def test_a_shared_unit_that_dies_takes_the_knob_of_every_class_with_it():
    settings = {"association": {"shared": True, "units": 40}, "hardware": {"dead_units": 0.25}}
    dead = dead_knobs(marki.run("eight-letters", steps=0, **settings).problem, 0).reshape(8, 40)
    assert (dead == dead[0]).all()
    assert dead[0].sum() == 10
