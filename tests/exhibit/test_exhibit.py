"""The exhibit: its tour, its visitors, and what they cannot do."""

import io
import weakref

import numpy as np
import pygame
import pytest
from PIL import Image
from visiting import Kiosk, stop

from marki.desktop.window import Window
from marki.exhibit.exhibit import COUNTDOWN
from marki.exhibit.slides import Slide
from marki.exhibit.tours.tour import IDLE, Stop
from marki.language import ENGLISH, Language, Languages
from marki.panel.model.events import Drop, Move, Press, Release

GERMAN = Language("de", "Deutsch")


def picture_stop(**keys):
    Image.new("RGB", (40, 20), (200, 30, 60)).save(file := io.BytesIO(), "png")
    return Stop(picture=file.getvalue(), **keys)


def test_the_tour_goes_round_on_time_with_its_captions():
    stops = stop("draw", seconds=2), picture_stop(seconds=3, caption={"": "A red card"})
    kiosk = Kiosk(*stops, stop("or", seconds=8))
    places = [kiosk.wait(1).exhibit.place for _ in range(15)]
    assert places == [0, 0, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 0, 0]
    kiosk.exhibit.go_to(1)
    assert "A red card" in kiosk.words()
    (rect, size, rgb), *_ = (call[2] for call in kiosk.canvas.calls if call[0] == "picture")
    assert rect[2:] == size == (1048, 524)
    assert rgb == bytes((200, 30, 60)) * 1048 * 524


@pytest.mark.parametrize("name", ["or", "draw"])
def test_after_minutes_out_of_sight_the_next_stop_is_played_whole(name):
    kiosk = Kiosk(picture_stop(seconds=3), stop(name, seconds=8)).wait(1).wait(600, frame=600)
    assert kiosk.panel.transport.timeline.position == 0
    assert [kiosk.wait(seconds).exhibit.place for seconds in (7.5, 1)] == [1, 0]


def test_a_page_that_rests_between_frames_moves_on_when_the_time_is_up():
    kiosk = Kiosk(picture_stop(seconds=2.8), picture_stop())
    assert [kiosk.wait(1, frame=1).exhibit.place for _ in range(3)] == [0, 0, 1]


def test_a_cut_asks_for_frames_and_a_rest_does_not():
    kiosk = Kiosk(stop("alphabet", seconds=8))
    while not kiosk.panel.transport.cut:
        kiosk.panel.tick(0.1)
    assert not kiosk.panel.transport.moving
    assert kiosk.panel.moving
    assert not Kiosk(stop("or", seconds=8)).wait(7).panel.moving


def test_left_alone_the_game_teaches_itself_and_invites_nobody_in_a_film():
    kiosk = Kiosk(stop("draw", seconds=20), filmed=True).wait(15.5, frame=0.05)
    assert kiosk.words().count("triangle") == 3  # its button, its motors and the answer
    assert "Touch" not in kiosk.words()
    assert "Touch to draw" in Kiosk().words()


@pytest.mark.parametrize("place", [0, 1, 2])
def test_the_first_touch_draws_whatever_the_stop(place):
    kiosk = Kiosk(stop("draw"), picture_stop(), stop("xor"))
    kiosk.exhibit.go_to(place)
    kiosk.touch((200, 400), (300, 500), (400, 400))
    assert [len(stroke) for stroke in kiosk.game.pad.strokes] == [3]


def test_a_visitor_who_has_gone_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = {"en": "Draw!", "de": "Zeichne!"}
    languages = Languages(ENGLISH, lambda: [ENGLISH, GERMAN])
    kiosk = Kiosk(stop("draw", caption=words), languages=languages).press("language de")
    assert kiosk.exhibit.touring
    assert "Zeichne!" in kiosk.words()
    kiosk.draw("circle", np.random.default_rng(0)).press("class 2").wait(IDLE + 3)
    assert "afresh in 7 seconds" in kiosk.words()
    assert "afresh" not in kiosk.key("x").wait(IDLE - 1).words()
    drawing = weakref.ref(kiosk.game.learner.cards[0].drawing)
    assert "Draw!" in kiosk.wait(COUNTDOWN + 1).words()
    assert drawing() is None
    assert not list(tmp_path.iterdir())


def test_one_scenario_is_taken_over_stays_locked_and_saves_no_drawing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pygame.display.init()
    kiosk = Kiosk(stop("left-or-right"), size=(1920, 1080)).touch((900, 900))
    assert "It is yours" in kiosk.words()
    kiosk.key("d").key("right", "down", shift=True).key("escape")
    kiosk.panel.manual.teach((0,))
    assert kiosk.panel.machines.edited
    kiosk.key("w", "s", "u", "q", "2").send(Drop(tmp_path / "other.csv"))
    assert (kiosk.panel.dialogs.shown, kiosk.panel.host.requests) == (None, [])
    window = Window(kiosk.panel, kiosk.panel.host, size=(480, 270))
    window.frame([pygame.Event(pygame.WINDOWCLOSE)], 0)
    assert window.open
    kiosk.key("q", shift=True, control=True)
    window.run()
    assert (kiosk.told, list(tmp_path.iterdir())) == ([], [])


TOP_LEFT, CLOCKWISE = (30, 30), [(1050, 30), (1050, 1890), (30, 1890)]


@pytest.mark.parametrize(
    ("held", "pause", "touches", "requests"),
    [
        (5.5, 0, CLOCKWISE, ["quit"]),
        (5.5, 9, CLOCKWISE, ["quit"]),
        (5.5, 10, CLOCKWISE, []),
        (4.5, 1, CLOCKWISE, []),
        (30, 0, [], []),
        (5.5, 0, CLOCKWISE[::-1], []),
        (5.5, 0, [CLOCKWISE[0], (500, 900), *CLOCKWISE[1:]], []),
    ],
)
def test_staff_hold_one_corner_and_then_touch_the_others_in_time(held, pause, touches, requests):
    kiosk = Kiosk().send(Press(TOP_LEFT)).wait(held).send(Release()).wait(pause)
    for point in touches:
        kiosk.touch(point)
    assert kiosk.panel.host.requests == requests


def test_a_finger_that_leaves_the_corner_is_not_holding_it():
    kiosk = Kiosk().send(Press(TOP_LEFT), Move((400, 400), pressed=True)).wait(6)
    assert not [point for point in CLOCKWISE if kiosk.touch(point).panel.host.requests]


def test_a_tap_that_wakes_it_or_keeps_it_awake_leaves_no_dot_but_any_other_does():
    kiosk = Kiosk().touch((300, 500), (310, 512))
    assert kiosk.game.pad.strokes == []
    assert kiosk.wait(IDLE + 2).touch((300, 500)).game.pad.strokes == []
    assert [len(stroke) for stroke in kiosk.touch((300, 500)).game.pad.strokes] == [1]


def test_a_palm_on_the_pad_leaves_no_dot_and_does_not_hold_up_the_tour():
    kiosk = Kiosk().touch((900, 1500)).send(Press((600, 800)))
    assert [len(s) for s in kiosk.touch((200, 400), (300, 500)).game.pad.strokes] == [2]
    kiosk.send(Press((900, 1500)))
    for jitter in range(6):
        kiosk.wait(10).send(Move((900 + jitter % 2, 1500), pressed=True))
    assert kiosk.exhibit.touring


def test_in_a_window_the_newest_finger_draws_while_another_rests():
    pygame.display.init()
    kiosk = Kiosk().touch((900, 1500))
    window = Window(kiosk.panel, kiosk.panel.host, size=(270, 480))

    def finger(kind, number, x, y):
        return pygame.Event(kind, finger_id=number, x=x, y=y)

    events = [
        pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(243, 264), button=1, touch=True),
        finger(pygame.FINGERDOWN, 1, 0.9, 0.55),
        finger(pygame.FINGERDOWN, 2, 0.2, 0.3),
        finger(pygame.FINGERMOTION, 1, 0.5, 0.35),
        finger(pygame.FINGERMOTION, 2, 0.3, 0.3),
        finger(pygame.FINGERUP, 1, 0.5, 0.35),
        finger(pygame.FINGERMOTION, 2, 0.4, 0.3),
        finger(pygame.FINGERUP, 2, 0.4, 0.3),
    ]
    window.frame(events, 0)
    (stroke,) = kiosk.game.pad.strokes
    pad = next(spot.box for spot in window.screen.hotspots if spot.name == "pad")
    tenth = window.screen.box.w / 10 / min(pad.w, pad.h)
    assert np.diff(stroke, axis=0) == pytest.approx(np.array([(tenth, 0), (tenth, 0)]))


def test_a_button_goes_back_to_the_stop_that_was_interrupted_or_on_from_the_game():
    kiosk = Kiosk(stop("draw"), picture_stop(), stop("or"))
    for place, resumed in ((0, 1), (1, 1), (2, 2)):
        kiosk.exhibit.go_to(place)
        state = kiosk.touch((500, 900)).press("tour").exhibit.state
        assert state == {"stop": resumed + 1, "touring": True}
    assert kiosk.press("take over", "tour").exhibit.state == {"stop": 3, "touring": True}
    assert "tour" not in Kiosk().touch((500, 900)).words()


def test_a_stops_title_takes_the_place_of_a_files_name(tmp_path):
    (tmp_path / "pets.csv").write_text("size,kind\n1,cat\n4,dog\n")
    kiosk = Kiosk(stop(tmp_path / "pets.csv", title={"": "Cat or dog?"}))
    assert kiosk.words().count("Cat or dog?") == 2
    assert "pets" not in kiosk.touch((500, 900)).words()


def test_the_help_lists_keys_only_for_a_visitor_who_has_some():
    kiosk = Kiosk(stop("or")).touch((500, 1800))
    assert "Run or pause" in kiosk.key("h").words()
    assert "all scenarios" not in kiosk.words()
    words = kiosk.key("escape").press("☰ Menu", "Help").words()
    assert "Drag a knob" in words
    assert "Run or pause" not in words


def test_a_pictures_caption_stays_large_and_keeps_its_line_break():
    caption = {"": 8 * "Photocells look at a card. " + "\nPhoto: ours"}
    screen = Kiosk(picture_stop(caption=caption), size=(1920, 1080)).look()
    assert dict(screen.written)["Photo: ours"].h == pytest.approx(0.8 * 32)


@pytest.mark.parametrize("size", [(1920, 1080), (1024, 768), (1080, 1920), (390, 844)])
def test_the_longest_words_of_a_stop_are_shown_whole(size):
    title = {"": ("Warum lernt diese Maschine? " * 3)[:80]}
    caption = {"": ("Photozellen betrachten eine Karte. " * 12)[:400]}
    for each in (
        stop("draw", title=title, caption=caption),
        picture_stop(title=title, caption=caption),
    ):
        assert "…" not in Kiosk(each, size=size).words()


@pytest.mark.parametrize("size", [(7, 5), (40, 30), (131, 77)])
def test_a_picture_is_resized_as_pillow_would(size):
    pixels = np.random.default_rng(0).integers(0, 256, (30, 40, 3), np.uint8)
    expected = np.asarray(Image.fromarray(pixels).resize(size, Image.Resampling.BILINEAR), int)
    assert abs(Slide(pixels).at(size) - expected)[1:-1, 1:-1].max() <= 3


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("watch", "--exhibit", "bad.toml"), "stop 1"),
        (("page", "bad.toml", "a.html"), "stop 1"),
        (("page", "tour", "or", "a.html"), "Name a tour alone"),
        (("watch", "--exhibit", "tour", "--rate", "1"), "no settings"),
    ],
)
def test_a_faulty_tour_is_refused_at_the_start(cli, tmp_path, arguments, complaint):
    (tmp_path / "bad.toml").write_text('[[stop]]\npicture = "gone.png"')
    status, _out, err = cli(*arguments)
    assert status == 2
    assert complaint in err
