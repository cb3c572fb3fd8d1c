"""The window and its frame loop."""

import gc
import os

import pygame

from marki.desktop.events import EventReader
from marki.desktop.host import DesktopHost
from marki.desktop.painter import Painter
from marki.panel.model.handler import EventHandler
from marki.panel.model.host import Request
from marki.panel.model.panel import LONGEST_FRAME, Panel
from marki.panel.screen import Screen

_FRAME_RATE = 60
_IDLE_WAIT = 200  # milliseconds that a still panel waits for an event
_COLLECT_AFTER = 50_000  # new objects: frames make few cycles, and a collection can cost a frame
_PRESSES = pygame.MOUSEBUTTONDOWN, pygame.FINGERDOWN, pygame.MOUSEWHEEL, pygame.KEYDOWN
_REDRAWS = (
    pygame.WINDOWSIZECHANGED,
    pygame.WINDOWEXPOSED,
    pygame.WINDOWSHOWN,
    pygame.WINDOWRESTORED,
)


def has_display() -> bool:
    """Start pygame's display, and return whether a window on it would be seen."""
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    # QUIT then means only the system's order to stop, which even the exhibit obeys.
    os.environ.setdefault("SDL_QUIT_ON_LAST_WINDOW_CLOSE", "0")
    try:
        pygame.display.init()
    except pygame.error:
        return False
    return pygame.display.get_driver() not in ("offscreen", "dummy")


class Window:
    """A window on a panel and its host. Without a size it takes most of the desktop."""

    def __init__(
        self, panel: Panel, host: DesktopHost, *, size: tuple[int, int] | None = None
    ) -> None:
        if pygame.display.get_driver() == "x11":
            # SDL would copy each frame through OpenGL, which is slow without a graphics card.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        width, height = pygame.display.get_desktop_sizes()[0]
        fit = 0.88 * min(width / 16, height / 9)
        self._window = pygame.Window(
            "marki", size or (round(16 * fit), round(9 * fit)), resizable=True, allow_high_dpi=True
        )
        self._window.minimum_size = 270, 270
        self._panel, self._host = panel, host
        self._reader, self._handler = EventReader(), EventHandler(panel, self._draw)
        self._painter = Painter()
        self._full, self.open = False, True
        self._own_size: tuple[int, int] | None = None  # to go back to, with no window manager
        pygame.key.stop_text_input()  # or an input method would swallow the keys
        pygame.key.set_repeat(400, 90)
        gc.set_threshold(_COLLECT_AFTER)
        with panel.languages.speaking():
            self.screen = self._painter.show(self._window.get_surface(), panel)
        self._window.flip()

    def run(self) -> None:
        """Show frames until the window is closed. However that ends, unsaved edits are saved."""
        clock = pygame.Clock()
        gc.freeze()  # or a full collection would go through every library, and drop frames
        try:
            while self.open:
                still = not self._panel.moving
                events = [pygame.event.wait(_IDLE_WAIT)] if still else []
                seconds = min(clock.tick(_FRAME_RATE) / 1000, LONGEST_FRAME)
                self.frame(events + pygame.event.get(), seconds)
        finally:
            gc.unfreeze()
            try:
                self._panel.save_edits()
            finally:
                self._window.destroy()

    def frame(self, events: list[pygame.Event], seconds: float) -> None:
        """Let some seconds pass, act on these events, and draw if anything has changed."""
        panel = self._panel
        with panel.languages.speaking():
            # Time passes first: that spent waiting belongs before the key that starts the machine.
            changed = panel.tick(seconds)
            self._host.sound.follow(panel.heard, on=panel.sound_on)
            for event in events:
                if event.type == pygame.QUIT or (
                    event.type == pygame.WINDOWCLOSE and not panel.mode.locked
                ):
                    self.open = False
                elif event.type in _REDRAWS:
                    self._painter = Painter()  # the surface may have lost its picture
                    changed = True
                else:
                    changed |= self._pass_on(event, stale=changed)
            while self._host.requests:
                with panel.guarded():
                    self._grant(self._host.requests.pop())
                changed = True
            if changed:
                self._draw()

    def _pass_on(self, event: pygame.Event, *, stale: bool) -> bool:
        """Returns whether the event may have changed anything."""
        if stale and event.type in _PRESSES:
            self._draw()  # a press must meet the panel as it now is
        # On a dense screen the window has fewer points than pixels.
        size = self._window.size
        meant = self._reader.read(event, size[0] / self.screen.box.w, size)
        if meant is None:
            return False
        return self._handler.handle(meant, self.screen)

    def _grant(self, request: Request) -> None:
        match request:
            case "quit":
                self._panel.save_edits()  # if that fails the window stays, and says why
                self.open = False
            case "screenshot":
                self._draw()
                self._panel.say(self._host.save_screenshot(self._window.get_surface()))
            case "fullscreen":
                self._switch_full_screen()

    def _switch_full_screen(self) -> None:
        window, self._full = self._window, not self._full
        if self._full:
            # X11 leaves full screen to the window manager, and a kiosk may have none.
            self._own_size = window.size if _unmanaged(window) else None
            if self._own_size:
                window.position, window.size = (0, 0), pygame.display.get_desktop_sizes()[0]
            window.set_fullscreen(desktop=True)
        else:
            window.set_windowed()
            if self._own_size:
                window.size = self._own_size
                window.position = pygame.WINDOWPOS_CENTERED

    def _draw(self) -> Screen:
        self.screen.hotspots = []  # they refer back to it, which would keep the whole frame alive
        self.screen = self._painter.show(self._window.get_surface(), self._panel)
        if self._painter.repainted:
            self._window.flip()
        return self.screen


def _unmanaged(window: pygame.Window) -> bool:
    """An X11 window that is still where SDL centred it has had no frame put round it."""
    (x, y), (width, height) = window.position, window.size
    across, down = pygame.display.get_desktop_sizes()[0]
    centred = abs(2 * x + width - across) <= 2 and abs(2 * y + height - down) <= 2
    return centred and pygame.display.get_driver() == "x11"
