"""What the page's own script asks of Python: its scenarios, links, tables and `marki.*` names."""

import json
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote_plus

import numpy as np

from marki import limits
from marki.errors import InputError, quote
from marki.exact.numerals import plain, to_json
from marki.exhibit.tours.packing import unpacked
from marki.language import Languages, _
from marki.panel.model.files import open_named
from marki.panel.model.hand_turns import HandTurn, with_turns
from marki.report.names import scenario_title
from marki.report.worked import csv_row
from marki.runs.setup import set_up
from marki.runs.step import by_unit, worked_columns
from marki.scenario.catalogue import is_bundled
from marki.web import links
from marki.web.driver import Driver

_TABLE_CELLS = 300_000
_ONLY_LOOKING = ("state", "edited", "run")  # methods that an exhibit, or an open game, puts up with


class Tab(Driver):
    """The panel in a page. `ask` calls any public method by its name.

    The arguments are JSON: the `links.page_contents`, the fonts' `advances`, the packed
    `languages`, and an exhibit's packed `tour`, or else "".
    """

    def __init__(self, contents: str, advances: str, languages: str, tour: str) -> None:
        super().__init__(set_up("or"), json.loads(advances), Languages.unpacked(languages))
        self._own = {name: word for name, _title, word in json.loads(contents)}
        if tour:
            self._tour = unpacked(json.loads(tour), links.setup_in)

    def exchange(self, message: str, buffers: Any) -> Any:
        """`frame`, from and to JavaScript's own arrays."""
        from pyodide.ffi import to_js  # type: ignore[import-not-found]

        return to_js(self.frame(message, buffers.to_py()))

    def ask(self, method: str, *arguments: str) -> str:
        """JSON of a method's `answer`, or of the `refusal` for bad input, which the panel shows."""
        with self.panel.languages.speaking():
            if method not in _ONLY_LOOKING:
                if self.panel.mode.locked:
                    return to_json({"refusal": _("An exhibit shows only its tour.")})
                self.leave_game()
                self.changed = True
            try:
                return to_json({"answer": getattr(self, method)(*arguments)})
            except InputError as error:
                self.panel.say(str(error))
                self.changed = True
                return to_json({"refusal": str(error)})

    def keep_languages(self, can_write: Callable[[str], bool]) -> None:
        """Offer only the languages whose names the browser has a font for."""
        for language in self.panel.languages.offered:
            if not can_write(language.name):
                self.panel.languages.withdraw(language.code)

    def slides(self) -> list[bytes]:
        """The tour's picture files."""
        return [stop.picture for stop in self._tour.stops if stop.picture]

    def begin_exhibit(self, decoded: list[dict[str, Any]]) -> None:
        """Lock the panel and play the tour, given the RGBA `bytes` and `shape` of its `slides`."""
        from marki.exhibit.exhibit import Exhibit

        pixels = {
            file: np.reshape(picture["bytes"], picture["shape"])[..., :3]
            for file, picture in zip(self.slides(), decoded, strict=True)
        }
        Exhibit(self.panel, self._tour, camera=self.camera, decode=pixels.__getitem__)

    def play(self) -> None:
        """Put the drawing game in front of the panel, which waits as it is."""
        from marki.exhibit.game import Game
        from marki.exhibit.game_overlay import GameOverlay

        self.job = None
        self.panel.lay_over(
            GameOverlay(self.panel, Game(camera=self.camera), leave=self.leave_game)
        )

    def visit(self, fragment: str) -> None:
        """Open what follows the # of an address: a name, or `s=` and a link's word."""
        name, _equals, word = unquote_plus(fragment.split("&")[0]).partition("=")
        if name == "s" and word:
            self.follow(word)
        else:
            self.open(name)

    def open(self, name: str) -> None:
        """Run one of the page's own set-ups or a bundled one; with no name, the page's first."""
        name = name or next(iter(self._own), "or")
        if name in self._own:
            self.follow(self._own[name], limits.FILE_BYTES)
        else:
            self.job = None
            self.panel.say("")  # it was about the last machine
            open_named(self.panel, _bundled(name))

    def follow(self, word: str, limit: int = limits.SCENARIO_BYTES) -> None:
        """Open the state that a link holds."""
        self.panel.say("")
        self.work_on(links.follow(self.panel, word, limit))

    def link(self) -> dict[str, object]:
        """The `word` for an address, and whether it holds `records` of the user's."""
        word = links.word_for_panel(self.panel)
        if not links.fits_an_address(word):
            raise InputError(_("This is too much for a link. Save it as a page instead."))
        return {"word": word, "records": links.holds_records(self.panel)}

    def page(self) -> dict[str, object]:
        """The `contents` and `title` of a new page, and whether it holds the user's `records`."""
        title = scenario_title(self.panel.machines.described)
        contents = links.page_contents([("saved", title, links.word_for_panel(self.panel))])
        return {"contents": contents, "title": title, "records": links.holds_records(self.panel)}

    def pause(self) -> None:
        """Stop the machine where it is."""
        self.panel.transport.pause()

    def edited(self) -> bool:
        """Whether closing the page would lose drawings or points."""
        return self.panel.machines.edited

    def state(self) -> dict[str, object]:
        """The first machine, as at the end of its last step, and what stands in front of it."""
        panel, timeline = self.panel, self.panel.transport.timeline
        state = timeline.state()
        return {
            "title": panel.machines.described.own_title,
            "step": timeline.position,
            "weights": by_unit(panel.problem, state.knobs),
            "records": len(panel.problem.records),
            "verdict": state.verdict,
            "running": bool(panel.transport.moving or self.job),
            **(panel.overlay.state if panel.overlay else {}),
        }

    def run(self, name: str) -> str:
        """The text of `marki run --summary --format json`."""
        from marki.report.data import summary
        from marki.results.run import Run

        setup = links.setup_in(self._own[name]) if name in self._own else set_up(_bundled(name))
        with Languages().speaking():  # the command line's words are English
            return to_json(summary(Run(setup)))

    def table(self) -> None:
        """Download the worked table of the whole run, with all that the operator has done."""
        header = worked_columns(self.panel.problem)
        rows, most = [header], max(_TABLE_CELLS // len(header), 1)
        remark = _("Downloaded the worked table as marki-table.csv.")
        for row in with_turns(None, self.panel.transport.timeline.replayed(), None):
            if len(rows) > most:
                remark = _("Downloaded the first {most:,} steps as marki-table.csv.")
                break
            if isinstance(row, HandTurn):
                numbers = [*map(plain, (*row.changes, *row.after.numbers()))]
                rows.append(["", "hand", *[""] * (len(header) - len(numbers) - 2), *numbers])
            else:
                rows.append(csv_row(row))
        text = "".join(",".join(row) + "\n" for row in rows)
        self.request("download", "marki-table.csv", text.encode())
        self.panel.say(remark.format(most=most))


def _bundled(name: str) -> str:
    if not is_bundled(name):
        raise InputError(_("This page has no scenario called {name}.").format(name=quote(name)))
    return name
