"""An exhibit without a window, and a visitor who touches it."""

from hands import sloppy

from marki.desktop.fonts import text_width
from marki.desktop.host import DesktopHost
from marki.exhibit.exhibit import Exhibit
from marki.exhibit.tours.tour import Stop, Tour
from marki.panel import layout
from marki.panel.canvas import Canvas
from marki.panel.model.events import Key, Move, Press, Release
from marki.panel.model.handler import EventHandler
from marki.panel.model.panel import Panel
from marki.runs.setup import set_up


def stop(name, **keys):
    return Stop(set_up(name, deck=False), **keys)


class Kiosk:
    def __init__(self, *stops, size=(1080, 1920), languages=None, **options):
        self.told, self.size = [], size
        self.panel = Panel(set_up("or"), DesktopHost(self.told.append), languages=languages)
        self.exhibit = Exhibit(self.panel, Tour(stops or (stop("draw"),)), **options)
        self.handler = EventHandler(self.panel, self.look)

    @property
    def game(self):
        return self.exhibit.playing.game

    def look(self):
        self.canvas = Canvas(self.size, text_width)
        with self.panel.languages.speaking():
            return layout.show(self.canvas, self.panel)

    def words(self):
        return " ".join(text.replace("\u200a", "") for text, _ in self.look().written)

    def spot(self, name):
        return next(spot.box for spot in reversed(self.look().hotspots) if spot.name == name)

    def send(self, *events):
        screen = self.look()
        for event in events:
            with self.panel.languages.speaking():
                self.handler.handle(event, screen)
        return self

    def key(self, *names, **held):
        for name in names:
            self.send(Key(name, **held))
        return self

    def touch(self, first, *rest):
        return self.send(Press(first), *(Move(point, pressed=True) for point in rest), Release())

    def press(self, *names):
        for name in names:
            self.touch(self.spot(name).centre)
        return self

    def draw(self, shape, rng):
        pad = self.spot("pad").fitting()
        for stroke in sloppy(shape, rng):
            self.touch(*map(tuple, stroke * pad.w + (pad.x, pad.y)))
        return self

    def wait(self, seconds, frame=0.25):
        for _ in range(round(seconds / frame)):
            self.panel.tick(frame)
        return self
