"""A prepared folder of pictures on the panel."""

import pygame
import pytest
from operating import Operator
from PIL import Image, ImageDraw

from marki.data.pictures.lighting import lighting_of
from marki.panel.model.files import drop
from marki.runs.setup import set_up
from marki.scenario.writing import self_contained, to_toml

STROKES = {
    "bar": [[(0, 0.5), (1, 0.5)]],
    "cross": [[(0, 0), (1, 1)], [(1, 0), (0, 1)]],
    "ell": [[(0, 0), (0, 1), (1, 1)]],
}


def picture(shape, corner, size):
    card = Image.new("L", (60, 60), 255)
    for stroke in STROKES[shape]:
        ImageDraw.Draw(card).line([(corner + size * x, corner + size * y) for x, y in stroke], 0, 3)
    return card


def draw_in_a_corner(user, shape):
    user.press("Draw")
    for stroke in STROKES[shape]:
        user.drag("draw", *((0.55 + 0.38 * x, 0.55 + 0.38 * y) for x, y in stroke))


@pytest.fixture
def user(tmp_path):
    for shape in STROKES:
        (tmp_path / "marks" / shape).mkdir(parents=True)
        for size in (30, 36, 42):
            picture(shape, 9, size).save(tmp_path / "marks" / shape / f"{size}.png")
    user = Operator(tmp_path / "marks", (480, 270), association={"units": 300})
    user.panel.transport.seek(45)
    return user


def test_drawings_and_dropped_pictures_are_framed(user, tmp_path):
    for shape in STROKES:
        draw_in_a_corner(user, shape)
        assert f"the machine answers {shape}" in user.words()
        picture(shape, 35, 20).save(tmp_path / "new.png")
        drop(user.panel, tmp_path / "new.png")
        assert f"the machine answers {shape}" in user.words()


def test_a_refusal_goes_once_a_dropped_file_is_taken(user, tmp_path):
    (tmp_path / "broken.png").write_text("no picture")
    user.send(pygame.DROPFILE, file=tmp_path / "broken.png")
    assert "broken.png" in user.panel.remark
    user.send(pygame.DROPFILE, file=tmp_path / "marks" / "bar" / "30.png")
    assert not user.panel.remark


def test_a_taught_drawing_is_kept_as_it_was_framed(user, tmp_path):
    draw_in_a_corner(user, "cross")
    user.look()
    seen = user.scene.levels.counts.tolist()
    user.key("a").press("A new class").wait()
    problem = user.panel.problem
    assert (problem.units, problem.records.inputs.counts[-1].tolist()) == (4, seen)

    (tmp_path / "set-up.toml").write_text(to_toml(self_contained(problem)), "utf-8")
    reopened = set_up(tmp_path / "set-up.toml").problem.records
    assert reopened.inputs.counts[-1].tolist() == seen
    assert lighting_of(reopened.rows).method == "framed"


def test_a_shared_unit_is_counted_and_numbered_once(user):
    user.key("b").wait().panel.manual.pick(2 * 300 + 7)
    words, wiring = user.words(), user.panel.problem.rig.wiring
    firing = ((user.scene.levels.counts[wiring.cells] * wiring.signs).sum(axis=1) >= 1).sum()
    assert f"and {firing} association units fire" in words
    assert "| Unit 7 |" in words
