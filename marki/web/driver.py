"""The panel's host in a browser. `script/pump.js` sends it time and events, and gets orders."""

import json
import string
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from marki.exhibit.camera import Camera
from marki.language import Language, Languages, _
from marki.panel import layout, sounds
from marki.panel.canvas import Canvas
from marki.panel.model.commands import COMMANDS
from marki.panel.model.events import Key, Move, Press, Release, Wheel
from marki.panel.model.handler import EventHandler
from marki.panel.model.panel import LONGEST_FRAME, Panel
from marki.panel.screen import Screen
from marki.runs.saved import setup_file
from marki.runs.setup import Setup
from marki.scenario.problem import Problem
from marki.web import speech
from marki.web.dropped import open_files
from marki.web.encoder import Encoder
from marki.web.widths import Advances, text_width
from marki.web.words import page_words

_BETWEEN_SENTENCES = 2  # seconds for which a screen reader is left alone while the machine moves
# The browser keeps every other key. The letters are for the name of a class.
_KEYS = ["backspace", *string.ascii_lowercase]
_KEYS += [key.removeprefix("shift+") for command in COMMANDS.values() for key in command.keys]
_POINTER_EVENTS: dict[str, Any] = {"press": Press, "move": Move, "wheel": Wheel}
_CAMERA_FAILURES = {
    "hidden": "hidden",
    "NotAllowedError": "refused",
    "SecurityError": "refused",
    "NotFoundError": "missing",
    "OverconstrainedError": "missing",
    "TypeError": "missing",  # a browser offers none to a page that came by plain HTTP
}


class Driver:
    """Runs one panel, as its `Host`, and gathers the `orders` that go with the next frame.

    A `job` is long work, which yields True after each piece. It gets a piece done in each frame,
    until it ends or the user acts. `changed` says that the panel needs drawing again.
    """

    can_quit = by_finger = False

    def __init__(self, setup: Setup, advances: Advances, languages: Languages) -> None:
        self.orders: list[tuple[Any, ...]] = []
        self.panel = Panel(setup, self, languages=languages)
        self.camera, self.changed = Camera(), True
        self.job: Iterator[bool] | None = None
        self._handler = EventHandler(self.panel, self._draw)
        self._listener, self._encoder = sounds.Listener(), Encoder()
        self._text_width = lru_cache(1000)(partial(text_width, advances))
        self._language: Language | None = None  # that the browser has the words of
        self._size, self._unspoken_for = (0, 0), 0.0

    def request(self, request: str, *values: object) -> None:
        """Order the browser to do something."""
        self.orders.append((request, *values))

    def start_sound(self) -> bool:
        """Hand the browser the sounds."""
        self.request("sounds", sounds.RATE, sounds.click(), sounds.hum())
        return True

    def save_setup(self, problem: Problem) -> str:
        """Have the browser download a set-up file. Raises InputError if it is too large."""
        suffix, text = setup_file(problem)
        self.request("download", name := f"marki-setup{suffix}", text.encode(errors="replace"))
        return _("Downloaded the set-up as {name}. Drop it here to open it.").format(name=name)

    def frame(self, message: str, buffers: Sequence[bytes] = ()) -> tuple[str, list[bytes]]:
        """Answer a JSON message of `seconds`, `size`, `density` and `events` with a JSON reply.

        `finger` in the message says that the screen is worked by touch. Bytes travel beside both:
        `{"bytes": n}` stands for the nth buffer, which in a message is an array of any `shape`.
        """
        reply_buffers: list[bytes] = []

        def put_back(value: dict[str, Any]) -> Any:
            if "bytes" not in value:
                return value
            return np.frombuffer(buffers[value["bytes"]], np.uint8).reshape(value.get("shape", -1))

        def set_aside(value: Any) -> Any:
            if not isinstance(value, bytes):
                return value.item()  # one of NumPy's numbers
            reply_buffers.append(value)
            return {"bytes": len(reply_buffers) - 1}

        with self.panel.languages.speaking():
            reply = self._answer(json.loads(message, object_hook=put_back))
        return json.dumps(reply, default=set_aside, separators=(",", ":")), reply_buffers

    def _answer(self, message: dict[str, Any]) -> dict[str, Any]:
        panel, seconds, size = self.panel, message["seconds"], tuple(message["size"])
        self.changed |= size != self._size
        self._size, self._density, self.by_finger = (
            size,
            message["density"],
            message.get("finger", False),
        )
        # Time passes first: that spent at rest belongs before the key that starts the machine.
        self.changed |= panel.tick(min(seconds, LONGEST_FRAME) if panel.moving else seconds)
        for event in message["events"]:
            with panel.guarded():
                self._pass_on(event)
            self.changed = True
        if self.job:
            self.changed = True
            with panel.guarded():
                self.work_on(self.job)
        if (language := panel.languages.current) is not self._language:
            self._language = language
            self.request("words", page_words(), language.code.replace("_", "-"))
        moving = bool(panel.moving or self.job)
        self._unspoken_for += seconds
        if self.changed:
            screen, self.changed = self._draw(), False
            self.request("paint", size, self._encoder.encode(self._canvas))
            if not moving or message["events"] or self._unspoken_for > _BETWEEN_SENTENCES:
                self._unspoken_for = 0
                self.request(
                    "speak", speech.sentence(panel), speech.controls(screen, self._density)
                )
        orders, self.orders = self.orders, []
        return {
            "orders": orders,
            "keys": _KEYS,
            "sound": self._listener.follow(panel.heard, on=panel.sound_on),
            "moving": moving,
            "waiting": bool(panel.remark or panel.overlay),  # for time to pass
            "inking": panel.overlay and panel.overlay.covers,
            "filming": self.camera.wanted,
        }

    def work_on(self, job: Iterator[bool]) -> None:
        """Do the next piece of a job, and keep it as the `job` unless it has ended or failed."""
        self.job = None
        if next(job, False):
            self.job = job

    def leave_game(self) -> None:
        """Close the drawing game, and any camera."""
        self.panel.lay_over(None)
        self.camera.switch(on=False)

    def _draw(self) -> Screen:
        self._canvas = Canvas(self._size, self._text_width, self._density)
        self._screen = layout.show(self._canvas, self.panel)
        return self._screen

    def _pass_on(self, event: list[Any]) -> None:
        """An event is its kind and its values. Points are in pixels."""
        panel, handle = self.panel, self._handler.handle
        if event[0] in ("key", "press", "wheel", "control", "files"):
            self.job = None
            if self.changed:  # a press must meet the panel as it now is
                self._draw()
        match event:
            case ["key", name, shift, repeated]:
                handle(Key(name, shift, repeated=repeated), self._screen)
            case [kind, x, y, detail]:
                point = x / self._screen.scale, y / self._screen.scale
                handle(_POINTER_EVENTS[kind](point, detail), self._screen)
            case ["release"]:
                handle(Release(), self._screen)
            case ["control", name] if spot := speech.by_name(self._screen).get(name):
                if panel.overlay:  # which must see it, as it sees a touch
                    handle(Press(spot.box.centre), self._screen)
                    handle(Release(), self._screen)
                else:
                    panel.say("")
                    spot.press(spot.box.centre)
            case ["files", files] if not panel.mode.locked:
                self.leave_game()
                open_files(panel, files)
            case ["remark", text]:
                panel.say(text)
            case ["camera", pixels]:
                self.camera.see(pixels)
            case ["camera stopped", why]:
                self.camera.fail(_CAMERA_FAILURES.get(why, "failed"))
                panel.tick(0)
            case ["repaint"]:
                self._encoder = Encoder()
