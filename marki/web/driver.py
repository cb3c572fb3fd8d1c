"""The frame loop's Python half. `script/pump.js` sends it time and events, and gets a frame."""

import json
import string
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

import numpy as np

from marki.exhibit.camera import Camera
from marki.language import Language, Languages
from marki.panel import layout, sounds
from marki.panel.canvas import Canvas
from marki.panel.model.commands import COMMANDS
from marki.panel.model.events import Event, Key, Move, Press, Release, Wheel
from marki.panel.model.handler import EventHandler
from marki.panel.model.panel import LONGEST_FRAME, Panel
from marki.panel.screen import Screen
from marki.runs.setup import Setup
from marki.web import speech
from marki.web.encoder import Encoder
from marki.web.host import BrowserHost
from marki.web.widths import Advances, text_width
from marki.web.words import page_words

_BETWEEN_SENTENCES = 2  # seconds for which a screen reader is left alone while the machine moves
_TYPING_KEYS = ("backspace", *string.ascii_lowercase)  # for the name of a class


class Driver:
    """Runs one panel for one painter.

    A `job` is long work, which is done a piece in each frame until it ends or the user acts.
    """

    def __init__(self, setup: Setup, advances: Advances, languages: Languages) -> None:
        self.host = BrowserHost()
        self.panel = Panel(setup, self.host, languages=languages)
        self.camera, self._camera_on = Camera(), False
        self._language: Language | None = None  # that the browser has the words of
        self.job: Iterator[None] | None = None
        self.screen: Screen | None = None
        self._handler = EventHandler(self.panel, lambda: self._draw()[0])
        self._listener = sounds.Listener()
        self._text_width = lru_cache(1000)(partial(text_width, advances))
        self._encoder = Encoder()
        self._size, self._density = (0, 0), 1.0
        self._unspoken_for = 0.0
        keys = {key.removeprefix("shift+") for each in COMMANDS.values() for key in each.keys}
        self.host.orders.append(["keys", sorted({*keys, *_TYPING_KEYS})])

    def frame(self, message: str, buffers: Sequence[bytes] = ()) -> tuple[str, list[bytes]]:
        """Answer a JSON message of `seconds`, `size`, `density` and `events` with a JSON reply.

        `finger` in the message says that the screen is worked by touch.
        Bytes travel beside both: `{"buffer": n}` stands for the nth of them.
        """
        reply_buffers: list[bytes] = []

        def set_aside(value: Any) -> Any:
            if not isinstance(value, bytes):
                return value.item()  # one of NumPy's numbers
            reply_buffers.append(value)
            return {"buffer": len(reply_buffers) - 1}

        with self.panel.languages.speaking():
            reply = self._answer(json.loads(message), buffers)
        return json.dumps(reply, default=set_aside, separators=(",", ":")), reply_buffers

    def _answer(self, message: dict[str, Any], buffers: Sequence[bytes]) -> dict[str, Any]:
        panel, seconds = self.panel, message["seconds"]
        (width, height), self._density = message["size"], message["density"]
        self.host.by_finger = message.get("finger", False)
        changed, self._size = (width, height) != self._size, (width, height)
        # Time passes first: that spent at rest belongs before the key that starts the machine.
        changed |= panel.tick(min(seconds, LONGEST_FRAME) if panel.moving else seconds)
        for event in message["events"]:
            changed |= self._pass_on(event, buffers, stale=changed)
        if self.job:
            changed = True
            with panel.guarded():
                self.work_on(self.job)
        reply: dict[str, Any] = {"cue": self._listener.follow(panel.heard, on=panel.sound_on)}
        reply["moving"] = moving = panel.moving or self.job is not None
        reply["waiting"] = bool(panel.remark or panel.overlay)  # for time to pass
        reply["inking"] = panel.overlay is not None and panel.overlay.covers
        self._unspoken_for += seconds
        if changed:
            screen, canvas = self._draw()
            reply["frame"] = self._encoder.encode(canvas)
            if not moving or message["events"] or self._unspoken_for > _BETWEEN_SENTENCES:
                self._unspoken_for = 0
                reply |= {"sentence": speech.sentence(panel), "controls": speech.controls(screen)}
        self._order_changes()
        reply["orders"], self.host.orders = self.host.orders, []
        return reply

    def work_on(self, job: Iterator[None]) -> None:
        """Do the next piece of a job, and keep it as the `job` unless it has ended or failed."""
        self.job = None
        with suppress(StopIteration):
            next(job)
            self.job = job

    def leave_game(self) -> None:
        """Close the drawing game, and any camera, unless the page is an exhibit."""
        if not self.panel.mode.locked:
            self.panel.lay_over(None)
            self.camera.switch(on=False)

    def _order_changes(self) -> None:
        """Have the browser follow the panel's language, and its wish for the camera."""
        if (language := self.panel.languages.current) is not self._language:
            self._language = language
            self.host.orders.append(["words", page_words(), language.code.replace("_", "-")])
        if self.camera.wanted != self._camera_on:
            self._camera_on = self.camera.wanted
            self.host.orders.append(["camera", self._camera_on])

    def _draw(self) -> tuple[Screen, Canvas]:
        canvas = Canvas(self._size, self._text_width, self._density)
        self.screen = layout.show(canvas, self.panel)
        return self.screen, canvas

    def _pass_on(self, event: dict[str, Any], buffers: Sequence[bytes], *, stale: bool) -> bool:
        """Returns whether the event may have changed anything."""
        kind, screen = event["kind"], self.screen
        if screen is None or (stale and kind in ("key", "press", "wheel", "control")):
            screen, _canvas = self._draw()  # a press must meet the panel as it now is
        if kind in ("key", "press", "control", "files"):
            self.job = None
        match kind:
            case "redraw":
                return True
            case "remark":
                self.panel.say(event["text"])
                return True
            case "camera":
                (width, height), rgba = event["size"], buffers[event["content"]["buffer"]]
                self.camera.see(np.frombuffer(rgba, np.uint8).reshape(height, width, 4))
                return True
            case "camera stopped":
                self.camera.fail(event["reason"])
                self.panel.tick(0)
                return True
            case "files" if self.panel.mode.locked:
                return False
            case "files":
                from marki.web.dropped import open_files

                self.leave_game()
                self.panel.say("")
                with self.panel.guarded():
                    open_files(self.panel, event["files"], buffers)
                return True
            case "control" if self.panel.overlay:  # which must see it, as it sees a touch
                if spot := speech.by_name(screen).get(event["name"]):
                    self._handler.handle(Press(spot.box.centre), screen)
                    self._handler.handle(Release(), screen)
                return True
            case "control":
                with self.panel.guarded():
                    speech.activate(self.panel, screen, event["name"])
                return True
        return self._handler.handle(_event(event, screen.scale), screen)


def _event(event: dict[str, Any], scale: float) -> Event:
    """The panel's event for one of the pump's, whose points are in pixels."""
    point = event.get("x", 0) / scale, event.get("y", 0) / scale
    match event["kind"]:
        case "key":
            return Key(event["name"], shift=event["shift"], repeated=event["repeated"])
        case "press":
            return Press(point, primary=event["primary"])
        case "move":
            return Move(point, pressed=event["pressed"])
        case "wheel":
            return Wheel(point, event["notches"])
    return Release()
