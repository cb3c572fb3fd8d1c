"""The drawing game's machine, and the cards that it has been taught.

It is the simulated hardware, on the shared rig: random wires, 512 association units, and a
response unit for each class. Only its knobs decide an answer. The cards are kept for practice.
"""

import math
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from marki.data.labels import Label
from marki.data.rows import Rows
from marki.exact.scaled import Array, Scaled
from marki.exhibit.drawings import Drawing
from marki.panel.model.instruments import Instruments
from marki.panel.model.scene import scene_of
from marki.panel.model.transport import Transport
from marki.runs.setup import Setup, set_up
from marki.runs.state import State
from marki.scenario.problem import Problem
from marki.scenario.scenario import Scenario

MOST_CLASSES = 6
_MOST_CARDS = 8  # of one class: the oldest then leaves the practice, though not the knobs
_TILTS = (0, 10, -10)  # degrees at which each card is shown
_PRACTICE = 1.5  # seconds for all that follows the new card's first showing, at most


@dataclass(frozen=True, eq=False)
class TaughtCard:
    """A drawing that has been taught, with its class and the cells that it lights at each tilt."""

    drawing: Drawing
    label: int
    showings: Array


Memory = tuple[tuple[TaughtCard, ...], Scaled | None]  # the cards, and the knobs if any has turned


class Learner:
    """Learns classes that are numbered from 0, below `MOST_CLASSES`. `cards` has the newest last.

    Its `transport` is None until the first lesson.
    """

    def __init__(self) -> None:
        self.cards: tuple[TaughtCard, ...] = ()
        self.transport: Transport | None = None
        self._practice_speed = 1.0

    @property
    def learning(self) -> bool:
        """A lesson is under way."""
        return self.transport is not None and self.transport.moving

    def teach(self, drawing: Drawing, label: int) -> None:
        """Begin a lesson: the new card at teaching speed, and then quick practice with them all."""
        _cards, knobs = self.memory()
        showings = np.array([drawing.tilted(degrees).ravel() for degrees in _TILTS])
        cards = (*self.cards, TaughtCard(drawing, label, showings))
        dropped = [card for card in cards if card.label == label][:-_MOST_CARDS]
        self.cards = tuple(card for card in cards if card not in dropped)
        self._begin(knobs).run()

    def memory(self) -> Memory:
        """All that it has learnt. A lesson under way is finished first."""
        while self.learning:
            self.tick(1)
        return self.cards, self.transport.timeline.state().knobs if self.transport else None

    def restore(self, memory: Memory) -> None:
        """Put the cards and the knobs back as they once were."""
        self.cards, knobs = memory
        self.transport = None
        if self.cards:
            self._begin(knobs)

    def tick(self, seconds: float) -> None:
        """Let the machine run."""
        if transport := self.transport:
            transport.speed = self._practice_speed if transport.timeline.position else 1
            transport.tick(seconds)

    def answer(self, drawing: Drawing) -> int | None:
        """The taught class whose response unit has the largest sum. None if none has been taught.

        A lesson under way is finished first, so that hurrying changes no answer.
        """
        if self.transport is None:
            return None
        self.memory()
        timeline = self.transport.timeline
        card = timeline.problem.present(_rows(drawing.cells.reshape(1, -1), []))
        sums = timeline.machine.hold_up(card).signals().sums
        return max(sorted({card.label for card in self.cards}), key=lambda label: sums[label])

    def motors(self, label: int) -> tuple[Array, Array]:
        """A class's weights, and which motors run. In the quick practice that would flash."""
        own = slice(*_untaught().bounds[label : label + 2])
        if self.transport is None:
            weights = np.zeros(_untaught().knobs)[own]
            return weights, weights != 0
        scene = scene_of(self.transport.timeline, None, averaged=False)
        marked = scene.turning and self.transport.timeline.position == 0
        return scene.weights[own], scene.moving[own] & marked

    def _begin(self, knobs: Scaled | None) -> Transport:
        newest_first = self.cards[::-1]
        cells = np.array([card.showings for card in newest_first]).swapaxes(0, 1)
        labels = [card.label for card in newest_first] * len(_TILTS)
        records = _untaught().present(_rows(cells.reshape(len(labels), -1), labels))
        problem = replace(_untaught(), records=records)
        state = State.begin(problem, knobs)
        self.transport = Transport([Instruments(Setup(problem, state))])
        self.transport.budget = math.inf  # the speed bounds a frame's work
        self.transport.stop_at = state.last_step  # or cards that contradict would cycle for ever
        longest = state.last_step * sum(self.transport.timeline.timetable) / 1e6
        self._practice_speed = longest / _PRACTICE
        return self.transport


@cache
def _untaught() -> Problem:
    classes = [f"class {number}" for number in range(MOST_CLASSES)]
    scenario = Scenario(
        records={"patterns": [], "targets": [], "classes": classes},
        association={"shared": True},
        # Plain error correction would ignore a new card that it only just gets right.
        training={"rule": "margin", "margin": 1.5, "max_epochs": 4},
        timing={"present": 0.1, "sum": 0.1, "compare": 0.1, "turn": 0.9},
    )
    return set_up(scenario, deck=False).problem


def _rows(cells: Array, labels: list[int]) -> Rows:
    """Cards × photocells as the machine's rows, with no target column if there are no labels."""
    problem = _untaught()
    column: list[Label | None] = [problem.classes.labels[0][label] for label in labels]
    values = Scaled(cells.astype(np.int8))
    return replace(problem.records.rows, values=values, labels=(column,) if labels else ())
