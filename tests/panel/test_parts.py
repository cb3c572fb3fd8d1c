"""The circuit and the cabinet show what the machine does."""

import numpy as np
import pytest
from operating import Operator
from PIL import Image
from visiting import Kiosk, stop

import marki
from marki.desktop.fonts import text_width
from marki.panel import layout
from marki.panel.canvas import Canvas, Card, Gear, TickOrCross, Wires
from marki.panel.parts.wires import LIVE_RED
from marki.panel.theme import COPPER, DARK

FULL = 1920, 1080


def calls(user, method):
    canvas = Canvas(FULL, text_width)
    layout.show(canvas, user.panel)
    return [arguments for name, _clip, arguments, _kinds in canvas.calls if name == method]


def sprites(user, kind):
    return [sprite for sprite, _centre in calls(user, "sprite") if type(sprite) is kind]


def test_the_wires_light_beat_by_beat_with_the_working_of_the_textbook():
    # OR's second record: w = (−0.5, 0.5, 0.5), x = (1, −1, 1), t = +1
    user, lit, words = Operator(size=FULL).step(), [], []
    for _ in range(4):
        words.append(user.key("b").wait().words().replace("=  | ", "= "))
        fills = calls(user, "fill")
        down = sum(colour == DARK.negative and rect[2] == 8 for rect, colour, _ in fills)
        colours = {colour for _rect, colour, _radius in fills}
        lit.append((down, COPPER in colours, LIVE_RED in colours))
    # x₁ is negative, and is drawn in both cabinets. Then two of the products are negative too.
    assert lit == [(2, False, False), (4, True, False), (4, True, False), (4, True, True)]
    products = ["−0.5 × (+1) = −0.5", "+0.5 × (−1) = −0.5", "+0.5 × (+1) = +0.5"]
    turns = ["0.5·(+1)·(+1) = +0.5", "0.5·(+1)·(−1) = −0.5"]
    assert [all(line in beat for line in products) for beat in words] == [False, True, True, True]
    assert [all(line in beat for line in turns) for beat in words] == [False, False, False, True]


def test_gears_turn_with_their_shaft_and_a_jammed_one_stands():
    user, angles = Operator(hardware={"jammed": [1]}).key("space"), []
    for seconds in (1.25, 0.05):
        user.panel.tick(seconds)
        angles.append([gear.degrees for gear in sprites(user, Gear)])
    assert [a != b for a, b in zip(*angles, strict=True)] == [True, True, False, False, True, True]


def test_products_are_left_out_where_they_would_not_add_up_to_the_sum():
    user, shown = Operator("xor", hardware={"relay_delay": 1}).key("space"), []
    for _ in range(60):
        user.panel.tick(0.1)
        user.look()
        if user.scene.sums:
            products = user.scene.products
            shown.append(products is not None)
            assert not products or sum(p.value for p in products) == pytest.approx(
                user.scene.sums[0]
            )
    assert set(shown) == {True, False}


def test_the_plugboard_has_every_wire_and_lights_those_of_a_unit_or_a_photocell():
    user = Operator("alphabet", FULL).step()
    wiring, card = user.panel.problem.rig.wiring, user.panel.problem.records.inputs.counts[0]

    def wires():
        """How many there are in all, how many are followed, and how many of those are lit."""
        tangle, followed = (len(sprite.curves) // 18 for sprite in sprites(user, Wires))
        board = user.spot("sockets")
        return tangle, followed, sum(board.holds(line[0][0]) for line in calls(user, "polyline"))

    user.drag("sockets", (0.77, 0.035))
    assert user.panel.manual.picked == 0
    assert wires() == (512 * 20, 20, card[wiring.cells[0]].sum())
    cell = int(card.argmax())
    user.drag(
        "draw", (0.023 + 0.954 * (cell % 20 + 0.5) / 20, 0.023 + 0.954 * (cell // 20 + 0.5) / 20)
    )
    feeds = (wiring.cells == cell).sum()
    assert wires() == (512 * 20, feeds, feeds)
    assert user.panel.manual.held is None


def test_dead_units_are_crossed_out_and_pulled_wires_hang_loose():
    user = Operator("alphabet", hardware={"dead_units": 0.25, "pulled_wires": 0.1})
    crosses = [
        len(xs)
        for looks, _, xs, _ in calls(user, "stamp")
        if [type(x) for x in looks] == [TickOrCross]
    ]
    assert crosses == [128, 128]  # on the plugboard, and on the dials
    tangle = sprites(user, Wires)[0]
    ends = np.frombuffer(tangle.curves, "<i2").reshape(-1, 9)[:, 7]
    assert (ends < tangle.size[0] / 2).sum() == 1024


def test_the_deck_marks_the_cards_that_are_right_and_the_test_cards_follow():
    user = Operator("alphabet")
    user.panel.transport.seek(130)
    user.look()
    right = user.panel.machines.instruments[0].deck.right
    assert (~right).sum() == marki.run("alphabet", steps=130, engine="numeric").wrong_now > 0

    settings = {"test": {"noise": 0.3}}
    user = Operator("e-or-x", **settings)
    assert "Test cards" not in user.words()
    score = round(200 * marki.run("e-or-x", **settings).test_accuracy)
    assert score < 200
    assert f"Test cards: {score} of 200 right" in user.key("space").wait().words()


def test_the_camera_is_shown_the_photograph_and_outlives_its_file(tmp_path):
    for name, colour in (("left", (200, 0, 0)), ("right", (0, 0, 200))):
        (tmp_path / name).mkdir()
        pixels = np.full((60, 60, 3), 255, np.uint8)
        pixels[10:50, 10:50] = colour
        Image.fromarray(pixels).save(tmp_path / name / "1.png")
    user = Operator(tmp_path, order="table").step()

    def on_the_card():
        user.draw()
        x, y = next(at for sprite, at in calls(user, "sprite") if type(sprite) is Card)
        return tuple(user.surface.get_at((int(x / 2), int(y / 2))))[:3]

    assert on_the_card() == pytest.approx((200, 0, 0), abs=4)
    (tmp_path / "right" / "1.png").unlink()
    user.step()
    assert on_the_card() == pytest.approx(DARK.ground, abs=4)


def test_the_caption_waits_for_the_verdict():
    user = Operator(size=FULL)
    opening = " ".join(user.panel.problem.scenario.about.split()[:5])
    assert opening not in user.words() + user.step(3).words()
    assert opening in user.key("space").wait().words()


def test_the_feedback_wire_brings_the_last_answer_to_the_last_lamp():
    user, steps = Operator("latch", FULL), marki.run("latch", engine="numeric").steps
    for step in steps[:4]:
        words = user.key("b").wait().words().split(" | ")
        assert words[words.index("last y") + 1] == {1: "+1", -1: "−1"}[step.x[-1]]
        user.step()


def test_products_are_marked_as_old_once_their_knobs_turn():
    user = Operator().step().key("b").wait().key("b").wait().key("b").wait()
    assert "MISTAKE" in user.words()
    assert "before the turn" not in user.words()
    assert user.key("b").wait().words().count("before the turn") == 3
    assert "learning rate η = 0.5" in user.words()


@pytest.mark.parametrize("readout", [None, "averaged", "voted", "last"])
def test_the_test_records_get_the_score_that_the_run_reports(iris, readout):
    settings = {"epochs": 2, "test": {"split": 0.4}} | ({"readout": readout} if readout else {})
    user, result = Operator(iris[1], **settings), marki.run(iris[1], **settings)
    user.panel.transport.seek(180)
    assert f"{round(60 * result.test_accuracy)} of 60 test records right" in user.words()
    assert (f"The {result.readout} read-out gets" in user.words()) == (readout != "last")


def test_a_finger_reaches_any_dial_through_the_close_up():
    user = Operator("circles", (390, 844)).press("dials")
    picked = user.panel.manual.picked
    assert user.press("next dial", "next dial", "previous dial").panel.manual.picked == picked + 1
    for name in ("next dial", f"knob {picked + 1}"):
        assert min(user.spot(name)[2:]) * user.screen.scale >= 44
    assert user.drag(f"knob {picked + 1}", (0.5, 0.1), (0.9, 0.5)).weights[picked + 1] > 0
    assert user.press("close dial").panel.manual.picked is None


def test_a_knob_that_is_nearly_at_zero_reads_zero_with_no_sign():
    user = Operator().step().key("space")
    user.panel.tick(1.798)  # w₀ has all but come from −0.5 to 0
    user.look()
    assert -0.005 < user.scene.weights[0] < 0
    assert "| 0.00 |" in user.words()
    assert "| −0.00 |" not in user.words()


def test_a_row_of_lamps_is_level_however_long_one_name_is(tmp_path):
    (tmp_path / "pets.csv").write_text("Gewicht,Ohr,kind\n1,3,cat\n4,1,dog\n")
    screen = Kiosk(stop(tmp_path / "pets.csv"), size=(1920, 1080)).look()
    names = [box for text, box in screen.written if text in ("x₀ bias", "Gewicht", "Ohr")][:3]
    assert len(names) == 3
    assert len({box.centre[1] for box in names}) == 1


def test_a_small_learning_curve_has_the_name_of_its_axis_among_the_ticks():
    screen = Kiosk(stop("alphabet"), size=(1920, 1080)).look()
    written = dict(screen.written)
    assert written["epochs"].y > written["0%"].centre[1]
