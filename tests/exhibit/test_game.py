"""The drawing game, played by touch."""

import numpy as np
import pytest
from hands import placed, sloppy
from photographs import drawn_card, on_a_table
from visiting import Kiosk, stop

from marki.exhibit.camera import Camera
from marki.exhibit.drawings import Drawing
from marki.exhibit.game import GameClass
from marki.exhibit.learner import MOST_CLASSES, Learner
from marki.exhibit.tours.tour import Stop
from marki.panel.model.events import Press
from marki.runs.setup import set_up
from marki.scenario.scenario import Scenario

SHAPES = "triangle", "circle", "cross"
SIZES = [(1920, 1080), (1280, 720), (1024, 768), (1080, 1920), (768, 1024), (390, 844), (844, 390)]


@pytest.fixture
def rng():
    return np.random.default_rng(4)


def knobs(game):
    game.learner.answer(game.learner.cards[0].drawing)  # which ends the lesson
    return game.learner.transport.timeline.state().knobs.numbers()


def test_three_of_each_shape_teach_it_nine_in_ten(rng):
    kiosk, right = Kiosk(), 0
    for place in 3 * [0, 1, 2]:
        kiosk.draw(SHAPES[place], rng).press(f"class {place + 1}")
    for place in rng.integers(3, size=10):
        right += kiosk.draw(SHAPES[place], rng).game.answer == place
        assert kiosk.words().count(SHAPES[kiosk.game.answer]) >= 2  # on its button, and as said
        kiosk.press("clear")
    assert right >= 9


def test_the_knobs_decide_and_only_the_rule_has_turned_them(rng):
    """One card from rest: its class's knobs go up by the rate where a unit fires, and no other."""
    learner, drawing = Learner(), Drawing(sloppy("star", rng))
    learner.teach(drawing, 1)
    learner.tick(0.6)
    wiring = learner.transport.timeline.problem.rig.wiring
    fires = (drawing.cells.ravel()[wiring.cells] * wiring.signs).sum(axis=1) >= wiring.threshold
    weights, running = learner.motors(1)
    assert np.array_equal(running, fires)
    assert weights == pytest.approx(0.5 * fires * (0.6 - 0.3) / 0.9)
    assert learner.motors(0)[0] == pytest.approx(-weights)


def test_size_and_place_do_not_change_what_it_sees(rng):
    strokes = sloppy("house", rng)
    for _ in range(5):
        assert np.array_equal(Drawing(placed(strokes, rng)).cells, Drawing(strokes).cells)


@pytest.mark.parametrize("stroke", [[(0.2, 0.2)], [(0, 0), (0, 0)], [(0, 0), (0, 1e-9)]])
def test_a_dot_lights_something(stroke):
    assert Drawing([np.array(stroke, float)]).cells.any()


def test_undo_takes_back_a_stroke_and_then_a_lesson(rng):
    kiosk = Kiosk().draw("circle", rng).press("class 2")
    before = knobs(kiosk.game)
    assert knobs(kiosk.draw("cross", rng).press("class 3").game) != before
    assert len(kiosk.draw("cross", rng).press("undo").game.pad.strokes) == 1
    assert knobs(kiosk.press("undo", "undo").game) == before
    assert kiosk.press("undo", "undo").draw("circle", rng).game.answer is None


def test_a_stroke_that_begins_on_clear_wipes_nothing(rng):
    kiosk = Kiosk().draw("circle", rng)
    kiosk.touch(kiosk.spot("clear").centre, kiosk.spot("pad").centre)
    assert len(kiosk.game.pad.strokes) == 2
    x, y = kiosk.spot("clear").centre
    assert not kiosk.touch((x, y), (x + 15, y)).game.pad.strokes


def test_a_class_is_named_by_touch_or_by_keys_and_never_twice(rng):
    kiosk = Kiosk().draw("fish", rng).press("new", "key c", "key o", "key x", "rub out", "key d")
    assert kiosk.press("done").draw("fish", rng).exhibit.state["game"]["answer"] == "cod"
    kiosk.press("new").key("c", "o", "d", "return").draw("star", rng).press("new", "star")
    assert [shape.name for shape in kiosk.game.classes[3:]] == ["cod", "star"]
    assert [card.label for card in kiosk.game.learner.cards] == [3, 3, 4]
    assert "cod" not in kiosk.press("start again").words()


def test_a_museum_names_its_own_classes(rng):
    records = {"patterns": [], "targets": [], "classes": ["sun", "moon"]}
    kiosk = Kiosk(Stop(set_up(Scenario(records=records, association={}), deck=False)))
    assert [shape.name for shape in kiosk.draw("moon", rng).game.classes] == ["sun", "moon"]
    kiosk.exhibit.go_to(0)
    words = kiosk.wait(9).words()
    assert ("sun" in words, "moon" in words, "triangle" in words) == (True, True, False)
    assert kiosk.exhibit.transport is None  # the hand cannot draw them, so it teaches nothing


def test_undo_takes_back_added_classes_and_lessons_in_their_order(rng):
    kiosk = Kiosk().draw("star", rng).press("new", "star", "new", "fish")
    counts = []
    for _ in range(4):
        game = kiosk.press("undo").game
        counts.append((len(game.classes), len(game.learner.cards)))
    assert counts == [(4, 1), (4, 0), (3, 0), (3, 0)]


@pytest.mark.parametrize("size", [(1920, 1080), (1080, 1920), (390, 844)])
def test_a_taught_drawing_becomes_a_card_under_its_button_even_among_six(size, rng):
    kiosk = Kiosk(size=size).touch((300, 300)).press("new", "star", "new", "fish")
    button = kiosk.spot("class 1")

    def inked_below():
        scale = kiosk.look().scale
        lines = (call.arguments[0] for call in kiosk.canvas.calls if call.method == "polyline")
        ends = [call.arguments[0] for call in kiosk.canvas.calls if call.method == "stroke"]
        ends += [line[0] for line in lines]
        below = button._replace(y=button.bottom, h=0.3 * button.h)
        return any(below.holds((x / scale, y / scale)) for x, y in ends)

    assert not inked_below()
    kiosk.draw("triangle", rng).press("class 1")
    assert inked_below()


def test_the_motors_name_no_class_before_it_is_taught(rng):
    kiosk = Kiosk().draw("circle", rng)
    assert "“" not in kiosk.words()
    assert "learns “circle”" in kiosk.press("class 2").words()


def test_with_the_camera_on_neither_the_pad_nor_a_speck_can_be_taught(rng):
    camera, picture = Camera(), np.full((360, 480, 4), (70, 50, 30, 255), np.uint8)
    picture[80:280, 120:360] = 255
    kiosk = Kiosk(camera=camera).draw("circle", rng).press("camera")
    for side, cards in ((4, 0), (60, 1)):
        picture[150 : 150 + side, 200 : 200 + side, :3] = 0
        for _ in range(2):
            camera.see(picture)
        assert len(kiosk.press("class 1").game.learner.cards) == cards


def test_keys_alone_can_draw_and_none_reaches_the_panel():
    kiosk = Kiosk().key("x", "x").key("right", "right", "down", shift=True).wait(0.5)
    assert len(kiosk.game.pad.strokes[0]) == 4
    assert not kiosk.key("space", "q", "w", "f10").panel.dialogs.shown
    assert not kiosk.panel.transport.moving
    assert not kiosk.panel.host.requests


@pytest.mark.parametrize("size", SIZES)
def test_all_is_large_enough_to_touch_and_no_word_is_cut(size, rng):
    kiosk = Kiosk(stop("draw"), stop("or"), size=size, camera=Camera()).draw("star", rng)

    def check():
        screen = kiosk.look()
        for spot in screen.hotspots:
            assert min(spot.box.w, spot.box.h) * screen.scale >= 44, spot.name
            assert spot.box.bottom <= screen.box.bottom + 1, spot.name
        assert not [text for text, _box in screen.written if text.endswith("…")]

    while len(kiosk.game.classes) < MOST_CLASSES:
        check()
        kiosk.game.add(GameClass(f"butterfly {len(kiosk.game.classes)}", typed=True))
    for dialog in (None, "naming", "explanation"):
        kiosk.game.open(dialog)
        check()


def test_the_camera_sees_a_card_and_only_while_it_is_wanted(rng):
    camera = Camera()
    kiosk = Kiosk(camera=camera).send(Press((500, 1500)))
    first, second = (
        np.asarray(on_a_table(drawn_card(shape, rng), rng, (480, 360)).convert("RGBA"))
        for shape in ("circle", "cross")
    )
    camera.see(first)
    assert camera.picture is None
    kiosk.press("camera")
    for picture, lit_in_the_middle in ((first, False), (second, True)):
        camera.see(picture)
        camera.see(picture)
        assert camera.drawing.cells[8:12, 8:12].any() == lit_in_the_middle
    for shake in range(1, 5):  # the first card again, in a hand that does not keep still
        camera.see(np.roll(first, 4 * shake, axis=1))
    assert not camera.drawing.cells[8:12, 8:12].any()
    for _ in range(3):
        camera.see(np.full_like(first, 255))
    assert camera.drawing is None
    kiosk.wait(60)
    assert (camera.wanted, camera.picture, camera.drawing) == (False, None, None)


def test_a_lesson_ends_even_if_the_cards_contradict_each_other():
    """The knobs then go round in a cycle, which the lecturer's panel would show for ever."""
    learner, dot = Learner(), Drawing([np.zeros((1, 2))])
    for label in (0, 1, 0, 1):
        learner.teach(dot, label)
        for _ in range(20):
            learner.tick(0.25)
        assert not learner.learning
