"""What the page's own script asks of Python: its scenarios, links, tables and `marki.*` names."""

import base64
import json
from collections.abc import Iterator

import numpy as np

from marki import limits
from marki.errors import InputError, quote
from marki.exact.numerals import to_json
from marki.exact.scaled import Array
from marki.language import Languages, _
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

    `contents` is JSON, with a `name` and a `word` for each of the page's own set-ups. So are the
    fonts' `advances`, and any packed `languages` and `tour`.
    """

    def __init__(self, contents: str, advances: str, languages: str = "", tour: str = "") -> None:
        self._own: dict[str, str] = {each["name"]: each["word"] for each in json.loads(contents)}
        offer = Languages.unpacked(languages) if languages else None
        self.driver = Driver(set_up("or"), json.loads(advances), offer)
        self.panel = self.driver.panel
        self._tour = json.loads(tour) if tour else None
        self._pictures: dict[bytes, Array] = {}  # the pixels of each of the tour's files

    def ask(self, method: str, *arguments: str) -> str:
        """JSON of a method's `answer`, or of the `refusal` for bad input, which the panel shows."""
        with self.panel.languages.speaking():
            try:
                if method not in _ONLY_LOOKING:
                    if self.panel.locked:
                        return to_json({"refusal": _("An exhibit shows only its tour.")})
                    self.driver.leave_game()
                return to_json({"answer": getattr(self, method)(*arguments)})
            except InputError as error:
                self.panel.say(str(error))
                return to_json({"refusal": str(error)})

    def languages(self) -> str:
        """JSON of the code and the name of each language on offer."""
        return json.dumps([[each.code, each.name] for each in self.panel.languages.offered])

    def withdraw(self, code: str) -> None:
        """Stop offering a language that the browser has no font for."""
        self.panel.languages.withdraw(code)

    def pictures(self) -> str:
        """JSON of the tour's picture files, in base 64. Give each back to `take_picture`."""
        return json.dumps(self._picture_files)

    def take_picture(self, number: int, width: int, height: int, rgba: bytes) -> None:
        """Keep the pixels of one of the `pictures`, counted from 0."""
        pixels = np.frombuffer(rgba, np.uint8).reshape(height, width, 4)
        self._pictures[base64.b64decode(self._picture_files[number])] = pixels[..., :3].copy()

    def begin_exhibit(self) -> None:
        """Lock the panel and play the tour, whose pictures must have been taken."""
        from marki.panel.tours.packing import unpacked
        from marki.panel.visitor.exhibit import Exhibit

        assert self._tour
        tour = unpacked(self._tour, lambda word: links.setups_in(word, limits.FILE_BYTES)[0])
        pixels, self._tour = self._pictures, None
        Exhibit(
            self.panel, tour, camera=self.driver.camera, decode=lambda file: pixels[file.content]
        )

    def play(self) -> None:
        """Put the drawing game in front of the panel, which waits as it is."""
        from marki.panel.visitor.game import Game
        from marki.panel.visitor.game_front import GameFront

        self.driver.job = None
        game = Game(camera=self.driver.camera)
        self.panel.front = GameFront(self.panel, game, leave=self.driver.leave_game)

    def open(self, name: str) -> None:
        """Run one of the page's own set-ups or a bundled one; with no name, the page's first."""
        name = name or next(iter(self._own), "or")
        self.driver.job = None
        if name in self._own:
            self._begin(links.follow(self.panel, self._own[name], limits.FILE_BYTES))
        else:
            self.panel.open(_bundled(name))

    def follow(self, word: str) -> None:
        """Open the state that a link holds."""
        self._begin(links.follow(self.panel, word, limits.SCENARIO_BYTES))

    def link(self) -> dict[str, object]:
        """The `word` for an address, and whether it holds `records` of the user's."""
        word = links.word_for_panel(self.panel)
        if len(word) > _LONGEST_LINK or links.inflated_size(word) > limits.SCENARIO_BYTES:
            raise InputError(_("This is too much for a link. Save it as a page instead."))
        return {"word": word, "records": links.holds_records(self.panel)}

    def page(self) -> dict[str, object]:
        """As `link`, of any size, with the `title` for a new page."""
        return {
            "word": links.word_for_panel(self.panel),
            "records": links.holds_records(self.panel),
            "title": self.panel.problem.scenario.title,
        }

    def pause(self) -> None:
        """Stop the machine where it is."""
        self.panel.transport.pause()

    def edited(self) -> bool:
        """Whether closing the page would lose drawings or points."""
        return self.panel.edited

    def state(self) -> dict[str, object]:
        """The first machine, as at the end of its last step, and what stands in front of it."""
        problem, transport = self.panel.problem, self.panel.transport
        state = transport.timeline.state()
        return {
            "title": problem.scenario.title,
            "step": transport.timeline.position,
            "weights": by_unit(problem, state.knobs),
            "records": len(problem.records),
            "verdict": state.verdict,
            "running": transport.moving or self.driver.job is not None,
            **(self.panel.front.state if self.panel.front else {}),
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
        for step in self.panel.transport.timeline.replayed():
            if len(lines) > most:
                remark = _("Downloaded the first {most:,} steps as marki-table.csv.")
                break
            lines.append(",".join(csv_row(step)))
        self.driver.host.download("marki-table.csv", "\n".join(lines) + "\n")
        self.panel.say(remark.format(most=most))

    @property
    def _picture_files(self) -> list[str]:
        stops = self._tour["stops"] if self._tour else []
        return [stop["picture"]["content"] for stop in stops if stop["picture"]]

    def _begin(self, job: Iterator[None]) -> None:
        self.driver.job = None
        next(job, None)  # so that a refusal comes at once
        self.driver.job = job

    def _setup(self, name: str) -> Setup:
        if name in self._own:
            return links.setups_in(self._own[name], limits.FILE_BYTES)[0]
        return set_up(_bundled(name))


def _bundled(name: str) -> str:
    if not is_bundled(name):
        raise InputError(_("This page has no scenario called {name}.").format(name=quote(name)))
    return name
