"""A panel without a window, worked by scripted keys and presses."""

import pygame

from marki.desktop.events import EventReader
from marki.desktop.fonts import text_width
from marki.desktop.host import DesktopHost
from marki.desktop.painter import Painter
from marki.panel import layout
from marki.panel.canvas import Canvas
from marki.panel.model.handler import EventHandler
from marki.panel.model.panel import Panel
from marki.runs.setup import set_up


class Operator:
    def __init__(self, named="or", size=(960, 540), **settings):
        pygame.display.init()
        self.told = []
        self.host = DesktopHost(tell=self.told.append)
        self.panel = Panel(set_up(named, settings, deck=False), self.host)
        self.reader, self.handler = EventReader(), EventHandler(self.panel)
        self.surface, self.painter = pygame.Surface(size), Painter()
        self.look()

    @property
    def timeline(self):
        return self.panel.transport.timeline

    @property
    def weights(self):
        return self.timeline.state().knobs.numbers()

    @property
    def scene(self):
        """As in the last frame."""
        return self.panel.machines.instruments[0].scene

    def look(self):
        """Lay a frame out. Only `draw` paints one."""
        self.screen = layout.show(Canvas(self.surface.size, text_width), self.panel)
        return self.screen

    def draw(self):
        self.screen = self.painter.show(self.surface, self.panel)
        return pygame.image.tobytes(self.surface, "RGB")

    def words(self):
        return " | ".join(text.replace("\u200a", "") for text, _ in self.look().written)

    def send(self, kind, **details):
        if event := self.reader.read(
            pygame.Event(kind, details), self.screen.scale, self.screen.at(self.screen.box[2:])
        ):
            self.handler.handle(event, self.screen)

    def key(self, *names, mod=0):
        for name in names:
            code = pygame.key.key_code(name)
            self.send(pygame.KEYDOWN, key=code, mod=mod, scancode=0)
            self.send(pygame.KEYUP, key=code)
        return self

    def wait(self, most=2000):
        """Until the machine comes to rest."""
        for _ in range(most):
            if not self.panel.tick(0.25):
                break
        return self

    def step(self, records=1):
        for _ in range(records):
            self.key("right").wait()
        return self

    def spot(self, name):
        """A hotspot's box. The menu is opened for one that is not on show."""
        if not self.panel.dialogs.shown and all(spot.name != name for spot in self.look().hotspots):
            self.key("f10")
        return next(spot.box for spot in reversed(self.look().hotspots) if spot.name == name)

    def drag(self, name, *points):
        """Through points given as shares of a spot's width and height."""
        box = self.spot(name)
        first, *rest = (self.screen.at((box.x + x * box.w, box.y + y * box.h)) for x, y in points)
        self.send(pygame.MOUSEBUTTONDOWN, pos=first, button=1)
        for place in rest:
            self.send(pygame.MOUSEMOTION, pos=place, buttons=(1, 0, 0))
        self.send(pygame.MOUSEBUTTONUP, pos=first, button=1)
        return self

    def press(self, *names):
        for name in names:
            self.drag(name, (0.5, 0.5))
        return self
