"""Panels in every state that has words of its own. Each is yielded under a name, ready to draw."""

from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from marki.exhibit.camera import Camera
from marki.exhibit.drawings import CIRCLE, CROSS, TRIANGLE
from marki.exhibit.exhibit import Exhibit
from marki.exhibit.tours.reading import read_tour
from marki.language import _ as translated
from marki.panel.model.overlay import Mode
from marki.panel.model.panel import Panel
from marki.panel.model.viewing import offered
from marki.panel.parts.explanations import EXPLANATIONS
from marki.report.names import scenario_about
from marki.runs.setup import set_up
from marki.scenario.catalogue import TOPICS

# Its own words are figures, so that any English word on the screen is marki's.
OWN_TOUR = """
title = { en = "1 2", de = "3 4" }

[[stop]]
picture = "hall.png"
title = { en = "5 6", de = "7 8" }
caption = { en = "1958 1960", de = "1961 1962" }

[[stop]]
scenario = "or"
view = "boundary"
alone = true
caption = { en = "20 × 20", de = "400" }

[[stop]]
scenario = "xor"
"""


class SilentHost:
    can_quit, by_finger = True, False

    def start_sound(self):
        return False


class Glass:
    """An overlay that only gives the panel a mode."""

    covers, moving, sentence = False, False, ""

    def __init__(self, mode):
        self.mode = mode

    def tick(self, seconds):
        return False

    def draw(self, screen):
        return screen.box


def opened(name, languages, **settings):
    return Panel(set_up(name, settings, deck=False), SilentHost(), languages=languages)


def finish(panel):
    panel.transport.speed = float("inf")
    panel.transport.run()
    for _ in range(5000):
        if not panel.tick(1):
            return


def machine(name, languages, *, views=True, **settings):
    """At the start, through the beats of two records, hurried, at the end, and in each view."""
    panel = opened(name, languages, **settings)
    yield "ready", panel
    if not len(panel.problem.records):
        return
    panel.manual.pick(1)
    for beat in range(6 if views else 4):
        panel.transport.next_beat()
        panel.tick(9)
        yield f"beat {beat}", panel
    panel.transport.speed = 16
    panel.transport.run()
    panel.tick(0.2)
    yield "hurried", panel
    finish(panel)
    yield "finished", panel
    panel.lay_over(Glass(Mode(captioned=True)))
    yield "filmed", panel
    panel.lay_over(None)
    for view in offered(panel.problem) if views else ():
        panel.viewing.choose(view)
        for panel.viewing.page in range(3):
            panel.viewing.alone = panel.viewing.page != 1
            yield f"{view} {panel.viewing.page}", panel


def captions(names, languages):
    """Each scenario's title, and its caption as a press on the title shows it."""
    for name in names:
        panel = opened(name, languages)
        panel.say(scenario_about(panel.problem.scenario))
        yield name, panel


def by_hand(languages):
    """Faults, a record held up, each part's explanation, and two machines."""
    panel = opened("or", languages, hardware={"jammed": [0, 1, 2]})
    finish(panel)
    yield "stuck", panel
    panel = opened("three-classes", languages)
    panel.manual.pick(1)
    panel.manual.toggle("dead")
    panel.manual.flip(0)
    yield "held up", panel
    for part in EXPLANATIONS:
        panel.say(translated(EXPLANATIONS[part]))
        yield part, panel
    for name in ("or", "e-or-x"):
        panel = opened(name, languages)
        panel.machines.compare_with({"order": "reverse"}, ("Order: table", "Order: reverse"))
        panel.transport.seek(3)
        yield f"two of {name}", panel
        finish(panel)
        yield f"two of {name}, finished", panel


def answers(languages):
    """The answers for many rows that have no target, from a read-out, and their dialog."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "1.csv")
        path.write_text("0,0,0\n0,1,1\n1,0,1\n1,1,0\n" + "1,2,?\n" * 200)
        panel = opened(path, languages, target=3, readout="averaged", epochs=2)
    panel.lay_over(Glass(Mode(title="1")))
    finish(panel)
    yield "answers", panel
    panel.dialogs.turn_answers(0)
    yield "all answers", panel


def dialogs(languages):
    """Each dialog, and the scenarios of each topic."""
    panel = opened("left-or-right", languages)
    panel.manual.pick(1)
    for dialog in ("menu", "help", "setup", "compare", "teach", "language", "scenarios"):
        panel.dialogs.toggle(dialog)
        yield dialog, panel
    for number, topic in enumerate(TOPICS):
        panel.dialogs.open_topic(number)
        yield topic, panel


def game(languages):
    """The visitor's screen, from the first touch to the countdown."""
    panel = opened("or", languages)
    exhibit = Exhibit(panel, read_tour("tour").tour, camera=Camera())
    exhibit._open_game()
    game = exhibit.playing.game
    yield "empty", panel
    game.teach(0)
    yield "nothing drawn", panel
    for lesson, drawing in enumerate((TRIANGLE, CIRCLE, CROSS, TRIANGLE)):
        for stroke in drawing.centred:
            first, *rest = map(tuple, 0.6 * stroke)
            game.press(first)
            for point in rest:
                game.drag(point)
        game.guess()
        yield f"guess {lesson}", panel
        game.teach(lesson % 3)
        yield f"lesson {lesson}", panel
        for _ in range(20):
            panel.tick(0.25)
    for dialog in ("naming", "explanation", None):
        game.open(dialog)
        yield f"dialog {dialog}", panel
    game.switch_camera()
    yield "camera", panel
    panel.tick(50)
    yield "countdown", panel


def tour(languages, *, own=False):
    """Each stop of the bundled tour, or of one in two languages, and a visitor at its last."""
    with TemporaryDirectory() as folder:
        Image.new("RGB", (64, 48), "teal").save(Path(folder, "hall.png"))
        Path(folder, "own.toml").write_text(OWN_TOUR, "utf-8")
        stops = read_tour(Path(folder, "own.toml") if own else "tour").tour
    panel = opened("or", languages)
    exhibit = Exhibit(panel, stops)
    for place in range(len(stops.stops)):
        exhibit.go_to(place)
        panel.tick(2)
        yield f"stop {place + 1}", panel
        if exhibit.stop.kind == "run":
            finish_stop(panel, exhibit)
            yield f"stop {place + 1}, at its end", panel
    exhibit._take_over()
    yield "taken over", panel
    panel.tick(stops.idle)
    yield "countdown", panel


def finish_stop(panel, exhibit):
    while exhibit._playback.steer(1):
        panel.transport.tick(1)
