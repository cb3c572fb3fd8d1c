"""What the page's own script asks of Python: its scenarios, links, tables and `marki.*` names."""

import json

import numpy as np

from marki import limits
from marki.errors import InputError, quote
from marki.exact.numerals import plain, to_json
from marki.exact.scaled import Array
from marki.exhibit.tours.packing import unpacked
from marki.language import Languages, _
from marki.panel.model.files import open_named
from marki.panel.model.hand_turns import HandTurn, with_turns
from marki.report.names import scenario_title
from marki.runs.setup import Setup, set_up
from marki.runs.step import by_unit, worked_columns
from marki.scenario.catalogue import is_bundled
from marki.web import links
from marki.web.driver import Driver

_LONGEST_LINK = 500_000  # characters: some browsers refuse an address of a million
_TABLE_CELLS = 300_000
_ONLY_LOOKING = ("state", "edited", "run")  # methods that an exhibit, or an open game, puts up with


class Tab:
    """The panel in a page. `ask` calls any public method by its name.

    `contents` is JSON, with a `name` and a `word` for each of the page's own set-ups. So are
    the fonts' `advances`, the packed `languages`, and an exhibit's packed `tour`, or else "".
    """

    def __init__(self, contents: str, advances: str, languages: str, tour: str) -> None:
        self._own: dict[str, str] = {each["name"]: each["word"] for each in json.loads(contents)}
        self.driver = Driver(set_up("or"), json.loads(advances), Languages.unpacked(languages))
        self.panel = self.driver.panel
        self._tour = unpacked(json.loads(tour), links.setup_in) if tour else None
        self._pixels: dict[bytes, Array] = {}  # of each of the tour's picture files

    def ask(self, method: str, *arguments: str) -> str:
        """JSON of a method's `answer`, or of the `refusal` for bad input, which the panel shows.

        `changed` says whether the panel needs drawing again.
        """
        changes = method not in _ONLY_LOOKING
        with self.panel.languages.speaking():
            if changes and self.panel.mode.locked:
                return to_json({"refusal": _("An exhibit shows only its tour.")})
            if changes:
                self.driver.leave_game()
            if method in ("open", "follow"):  # it was about the last machine
                self.panel.say("")
            try:
                return to_json({"answer": getattr(self, method)(*arguments), "changed": changes})
            except InputError as error:
                self.panel.say(str(error))
                return to_json({"refusal": str(error), "changed": True})

    def languages(self) -> str:
        """JSON of the code and the name of each language on offer."""
        return json.dumps([[each.code, each.name] for each in self.panel.languages.offered])

    def withdraw(self, code: str) -> None:
        """Stop offering a language that the browser has no font for."""
        self.panel.languages.withdraw(code)

    def pictures(self) -> list[bytes]:
        """The tour's picture files. Give each one's pixels back to `take_picture`."""
        assert self._tour
        return [stop.picture for stop in self._tour.stops if stop.picture]

    def take_picture(self, number: int, width: int, height: int, rgba: bytes) -> None:
        """Keep the pixels of one of the `pictures`, counted from 0."""
        pixels = np.frombuffer(rgba, np.uint8).reshape(height, width, 4)
        self._pixels[self.pictures()[number]] = pixels[..., :3].copy()

    def begin_exhibit(self) -> None:
        """Lock the panel and play the tour, whose pictures must have been taken."""
        from marki.exhibit.exhibit import Exhibit

        assert self._tour
        camera, pixels = self.driver.camera, self._pixels
        Exhibit(self.panel, self._tour, camera=camera, decode=lambda file: pixels[file])

    def play(self) -> None:
        """Put the drawing game in front of the panel, which waits as it is."""
        from marki.exhibit.game import Game
        from marki.exhibit.game_overlay import GameOverlay

        self.driver.job = None
        game = Game(camera=self.driver.camera)
        self.panel.lay_over(GameOverlay(self.panel, game, leave=self.driver.leave_game))

    def open(self, name: str) -> None:
        """Run one of the page's own set-ups or a bundled one; with no name, the page's first."""
        name = name or next(iter(self._own), "or")
        self.driver.job = None
        if name in self._own:
            self.driver.work_on(links.follow(self.panel, self._own[name], limits.FILE_BYTES))
        else:
            open_named(self.panel, _bundled(name))

    def follow(self, word: str) -> None:
        """Open the state that a link holds."""
        self.driver.work_on(links.follow(self.panel, word, limits.SCENARIO_BYTES))

    def link(self) -> dict[str, object]:
        """The `word` for an address, and whether it holds `records` of the user's."""
        word = links.word_for_panel(self.panel)
        if len(word) > _LONGEST_LINK or links.inflated_size(word) > limits.SCENARIO_BYTES:
            raise InputError(_("This is too much for a link. Save it as a page instead."))
        return {"word": word, "records": links.holds_records(self.panel)}

    def page(self) -> dict[str, object]:
        """The `contents` and `title` of a new page, and whether it holds the user's `records`."""
        title, word = (
            scenario_title(self.panel.machines.described),
            links.word_for_panel(self.panel),
        )
        contents = links.page_contents([("saved", title, word)])
        return {"contents": contents, "title": title, "records": links.holds_records(self.panel)}

    def pause(self) -> None:
        """Stop the machine where it is."""
        self.panel.transport.pause()

    def edited(self) -> bool:
        """Whether closing the page would lose drawings or points."""
        return self.panel.machines.edited

    def state(self) -> dict[str, object]:
        """The first machine, as at the end of its last step, and what stands in front of it."""
        problem, transport = self.panel.problem, self.panel.transport
        state = transport.timeline.state()
        return {
            "title": self.panel.machines.described.own_title,
            "step": transport.timeline.position,
            "weights": by_unit(problem, state.knobs),
            "records": len(problem.records),
            "verdict": state.verdict,
            "running": transport.moving or self.driver.job is not None,
            **(self.panel.overlay.state if self.panel.overlay else {}),
        }

    def run(self, name: str) -> str:
        """The text of `marki run --summary --format json`."""
        from marki.report.data import as_json
        from marki.results.run import Run

        setup = self._setup(name)
        with Languages().speaking():  # the command line's words are English
            return "".join(as_json(Run(setup), steps=False))

    def table(self) -> None:
        """Download the worked table of the whole run, with all that the operator has done."""
        from marki.report.worked import csv_row

        header = worked_columns(self.panel.problem)
        lines, most = [",".join(header)], max(_TABLE_CELLS // len(header), 1)
        remark = _("Downloaded the worked table as marki-table.csv.")
        for row in with_turns(None, self.panel.transport.timeline.replayed(), None):
            if len(lines) > most:
                remark = _("Downloaded the first {most:,} steps as marki-table.csv.")
                break
            if isinstance(row, HandTurn):
                numbers = [*map(plain, (*row.changes, *row.after.numbers()))]
                cells = ["", "hand", *[""] * (len(header) - len(numbers) - 2), *numbers]
            else:
                cells = csv_row(row)
            lines.append(",".join(cells))
        self.driver.host.download("marki-table.csv", "\n".join(lines) + "\n")
        self.panel.say(remark.format(most=most))

    def _setup(self, name: str) -> Setup:
        if name in self._own:
            return links.setup_in(self._own[name])
        return set_up(_bundled(name))


def _bundled(name: str) -> str:
    if not is_bundled(name):
        raise InputError(_("This page has no scenario called {name}.").format(name=quote(name)))
    return name
