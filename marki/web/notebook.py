"""The live panel in a notebook. The kernel runs it, and the page's painter draws it."""

import json
from collections import defaultdict
from typing import Any

import anywidget

from marki.language import Languages
from marki.runs.setup import Setup
from marki.web import bundle, typefaces
from marki.web.driver import Driver


class NotebookPanel(anywidget.AnyWidget):
    """A widget that runs a set-up. Each output that shows it has a machine of its own."""

    _esm = bundle.script("notebook")
    _css = bundle.style("stage")

    def __init__(self, setup: Setup, *, paused: bool, languages: Languages) -> None:
        super().__init__()
        self._setup, self._paused, self._languages = setup, paused, languages
        self._drivers: dict[str, Driver] = {}
        # The bytes that go with a frame come ahead of it, in pieces, by view and buffer.
        self._pieces: dict[tuple[str, int], list[bytes]] = defaultdict(list)
        self.on_msg(self._receive)

    def _receive(self, _widget: object, message: dict[str, Any], buffers: list[bytes]) -> None:
        view = message["view"]
        if message["kind"] == "end":
            self._drivers.pop(view, None)
            return
        if message["kind"] == "piece":
            self._pieces[view, message["buffer"]] += buffers
            return
        try:
            if message["kind"] == "begin":
                reply, reply_buffers = self._begin(view)
            else:
                numbers = range(message["buffers"])
                whole = [b"".join(self._pieces.pop((view, number), [])) for number in numbers]
                reply, reply_buffers = self._drivers[view].frame(message["json"], whole)
        except Exception as error:  # the output would otherwise wait for ever
            self.send({"view": view, "error": repr(error)})
            raise
        self.send({"view": view, "json": reply}, reply_buffers)

    def _begin(self, view: str) -> tuple[str, list[bytes]]:
        faces, advances = typefaces.subsets()
        driver = self._drivers[view] = Driver(self._setup, advances, self._languages.copy())
        if not self._paused:
            driver.panel.transport.run()
        return json.dumps(list(faces)), list(faces.values())
