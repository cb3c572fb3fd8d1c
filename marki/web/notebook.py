"""The live panel in a notebook. The kernel runs it, and the page's painter draws it."""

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

        def begin() -> Driver:
            fonts, advances = typefaces.subsets()
            driver = Driver(setup, advances, languages.copy())
            for font in fonts.items():
                driver.request("font", *font)
            if not paused:
                driver.panel.transport.run()
            return driver

        self._drivers: dict[str, Driver] = defaultdict(begin)
        # The bytes that go with a frame come ahead of it, in pieces, by view and buffer.
        self._pieces: dict[tuple[str, int], list[bytes]] = defaultdict(list)
        self.on_msg(self._receive)

    def _receive(self, _widget: object, message: dict[str, Any], buffers: list[bytes]) -> None:
        """A message is a piece of a `buffer`, the `json` of a frame, or word that a view ended."""
        match message:
            case {"view": view, "buffer": number}:
                self._pieces[view, number] += buffers
            case {"view": view, "json": text, "buffers": count}:
                whole = [b"".join(self._pieces.pop((view, each), [])) for each in range(count)]
                try:
                    reply, reply_buffers = self._drivers[view].frame(text, whole)
                except Exception as error:  # the output would otherwise wait for ever
                    self.send({"view": view, "error": repr(error)})
                    raise
                self.send({"view": view, "json": reply}, reply_buffers)
            case {"view": view}:
                self._drivers.pop(view, None)
