"""A folder of pictures as a data set: what is chosen, and that new pictures get the same."""

import shutil

import numpy as np
import pytest
from photographs import write_photographs
from PIL import Image, ImageDraw
from scipy import ndimage

import marki
from marki.data.pictures.lighting import AS_TYPED, Lighting, lighting_of
from marki.data.pictures.text_art import write_art
from marki.scenario.resolving import refit

QUICK = {"association.units": 256, "epochs": 5, "engine": "numeric"}
FRAMED = Lighting("framed", finds_card=True)


def mark(shape, x, y, radius):
    picture = Image.new("L", (60, 60), 255)
    pen = ImageDraw.Draw(picture)
    if shape == "ring":
        pen.circle((x, y), radius, outline=0, width=3)
    elif shape == "disc":
        pen.circle((x, y), radius, 0)
    else:
        pen.line([x - radius, y, x + radius, y], 0, 3)
        pen.line([x, y - radius, x, y + radius], 0, 3)
    return picture


def anywhere(shape):
    return lambda rng: mark(shape, *rng.integers(16, 44, 2), rng.integers(8, 14))


def view(bright_top):
    """A rough scene that is brighter towards its top or its bottom."""

    def draw(rng):
        slope = np.linspace(60, -60, 40)[:, None] * (1 if bright_top else -1)
        rough = ndimage.gaussian_filter(rng.normal(0, 150, (40, 40)), 1)
        return Image.fromarray((128 + slope + rough).clip(0, 255).astype(np.uint8))

    return draw


SHAPES = {shape: anywhere(shape) for shape in ("disc", "plus", "ring")}
SIDES = {
    "left": lambda rng: mark("disc", rng.integers(12, 18), rng.integers(24, 36), 9),
    "right": lambda rng: mark("disc", rng.integers(42, 48), rng.integers(24, 36), 9),
}
SIZES = {
    "big": lambda rng: mark("disc", *rng.integers(27, 33, 2), rng.integers(20, 25)),
    "small": lambda rng: mark("disc", *rng.integers(27, 33, 2), rng.integers(8, 12)),
}
VIEWS = {"dawn": view(bright_top=False), "noon": view(bright_top=True)}


def write(folder, classes, count, seed=0):
    rng = np.random.default_rng(seed)
    for name, draw in classes.items():
        (folder / name).mkdir(parents=True)
        for number in range(count):
            draw(rng).save(folder / name / f"{number}.png")
    return folder


@pytest.fixture
def shapes(tmp_path):
    return write(tmp_path / "shapes", SHAPES, 8)


@pytest.mark.parametrize(
    ("classes", "count", "method", "heading"),
    [
        (SHAPES, 10, "framed", "Each figure is framed"),
        (SIDES, 10, "whole", "keeps its place and size, since framing scored worse"),
        (SIZES, 10, "whole", "keeps its place and size, since framing scored worse"),
        (VIEWS, 10, "brightness", "brighter than its mean."),
    ],
)
def test_the_lighting_suits_the_task_and_is_saved(tmp_path, classes, count, method, heading):
    unseen = write(tmp_path / "unseen", classes, 6, seed=1)
    result = marki.run(write(tmp_path / "seen", classes, count), test=unseen, **QUICK)
    assert lighting_of(result.problem.records.rows).method == method
    assert heading in str(result)
    assert result.test_accuracy == 1

    result.save(tmp_path / "m.json")
    shutil.rmtree(tmp_path / "seen")
    loaded = marki.load(tmp_path / "m.json")
    assert loaded.predict(unseen) == [name for name in classes for _ in range(6)]
    assert loaded.test_accuracy == 1
    again = marki.run(tmp_path / "m.json", test=unseen, epochs=0, as_typed=True).problem
    assert np.array_equal(again.test.inputs.counts, result.problem.test.inputs.counts)


@pytest.mark.parametrize("count", [1, 2, 3])
def test_left_against_right_is_learnt_from_a_few_pictures(tmp_path, count):
    result = marki.run(write(tmp_path, SIDES, count), **QUICK)
    assert lighting_of(result.problem.records.rows).method == "whole"
    assert result.accuracy == 1


def test_photographed_cards_are_learnt(tmp_path):
    write_photographs(tmp_path, 5, seed=3, size=(480, 360))
    result = marki.run(tmp_path, split=0.4, engine="numeric")
    assert result.test_accuracy == 1
    assert "A card was found and cut out in 6 of 6 training pictures" in str(result)
    assert "beyond the Mark I" in str(result)


def test_held_out_pictures_have_no_say(tmp_path):
    """The held-out pictures become rough scenes, and are most of the folder."""
    folder = write(tmp_path, SHAPES, 10)
    before = marki.run(folder, split=0.7, steps=0).problem
    for name in before.test.rows.names:
        VIEWS["noon"](np.random.default_rng(0)).save(folder / name)
    after = marki.run(folder, split=0.7, steps=0).problem
    assert lighting_of(after.records.rows) == FRAMED
    assert np.array_equal(after.records.inputs.counts, before.records.inputs.counts)

    # Another seed trains on other pictures, which choose afresh.
    other = refit(after, after.scenario.with_settings({"seed": 1}))
    fresh = marki.run(folder, split=0.7, seed=1, steps=0).problem
    assert lighting_of(other.records.rows) == lighting_of(fresh.records.rows) != FRAMED


@pytest.mark.parametrize(
    ("classes", "settings", "lighting"),
    [
        (SHAPES, {"prepare.frame": False, "prepare.brightness": False}, Lighting("whole", True)),
        (SHAPES, {"prepare.card": False}, Lighting("framed")),
        (SIDES, {"prepare.lighting": "framed"}, FRAMED),
        (VIEWS, {"prepare.brightness": False, "prepare.frame": False}, Lighting("whole", True)),
    ],
)
def test_each_step_can_be_switched_off(tmp_path, classes, settings, lighting):
    problem = marki.run(write(tmp_path, classes, 4), steps=0, **settings).problem
    assert lighting_of(problem.records.rows) == lighting


def test_a_saved_machines_lighting_cannot_be_switched_off(shapes, tmp_path):
    marki.run(shapes, **QUICK).save(tmp_path / "m.json")
    with pytest.raises(marki.InputError, match=r"prepare\.lighting is framed"):
        marki.run(tmp_path / "m.json", prepare={"frame": False})


def test_as_typed_is_the_1960_rig_as_a_scenario_file_gives_it(shapes):
    typed = marki.run(shapes, as_typed=True, epochs=3)
    written = marki.run(marki.Scenario(records={"images": shapes}, association={}, epochs=3))
    assert typed.weights == written.weights
    assert (typed.problem.bounds, typed.readout) == ((0, 256, 512), "best")
    assert lighting_of(typed.problem.records.rows) == AS_TYPED
    assert "--prepare treats it as a data set" in str(typed)


def knobs_by_unit(folder, **settings):
    return [len(unit) for unit in marki.run(folder, steps=0, **settings).weights]


def test_the_users_settings_win(shapes):
    assert knobs_by_unit(shapes) == [2048] * 3
    assert knobs_by_unit(shapes, association={"units": 10}) == [10] * 3
    assert knobs_by_unit(shapes, association={"shared": False}) == [256] * 2


def test_many_classes_stay_within_the_limit_on_knobs(tmp_path):
    classes = dict.fromkeys((f"c{number}" for number in range(50)), SHAPES["ring"])
    assert sum(knobs_by_unit(write(tmp_path, classes, 1))) == 100_000


def test_text_art_is_framed_like_the_pictures(shapes):
    tiny = np.zeros((2, 20, 20), bool)
    tiny[0, 3, :7] = tiny[0, :7, 3] = True
    tiny[1] = np.hypot(*(np.indices((20, 20)) - 15)) < 3.3
    assert marki.run(shapes, **QUICK).predict(list(map(write_art, tiny))) == ["plus", "disc"]


def test_a_prepared_run_verifies(shapes):
    assert marki.verify(shapes, epochs=2).matches
