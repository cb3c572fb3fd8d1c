"""A hand that plays the drawing game by itself, while nobody else does."""

from collections.abc import Generator, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np

from marki.exact.scaled import Array
from marki.exhibit.drawings import Drawing, evenly
from marki.exhibit.game import Game, GameClass
from marki.panel.box import Point

_DRAWING, _TRAVEL, _READING, _WATCHING = 1.2, 0.45, 0.6, 1.3  # seconds
_Script = Generator[None, float, None]  # it is sent the seconds that have passed
_TURNS = np.linspace(0, 4.5 * np.pi, 60)
_DOODLE = Drawing([np.column_stack([_TURNS * np.cos(_TURNS), _TURNS * np.sin(_TURNS)])])


class Hand(NamedTuple):
    """A fingertip that is a `share` of the way from a point on the pad to a class's button."""

    point: Point
    label: int = 0
    share: float = 0
    down: bool = False


class Demonstration:
    """Draws each of some classes in turn on a `game` of its own, and teaches it, for ever.

    For a class that has only a name it doodles, points at the button, and teaches nothing.
    The same seconds always give the same drawings. The machine's answers are its own.
    """

    def __init__(self, classes: Sequence[GameClass]) -> None:
        self.game, self.hand = Game(classes), Hand((0, 0))
        self._chance = np.random.default_rng(0)
        self._script = self._play()
        next(self._script)

    def tick(self, seconds: float) -> None:
        """Let time pass."""
        self._script.send(seconds)
        self.game.tick(seconds)

    def _play(self) -> _Script:
        classes = self.game.classes
        for label, taught in cycle(enumerate(classes)):
            strokes = self._sloppy(taught.sign or _DOODLE)
            for stroke in strokes:
                yield from self._reach(Hand(tuple(stroke[0]), self.hand.label))
                yield from self._draw(stroke, _DRAWING / len(strokes))
            self.game.guess()
            yield from _wait(_READING if len(self.game.learner.cards) < len(classes) else _WATCHING)
            yield from self._reach(Hand(self.hand.point, label, share=1))
            if taught.sign:
                self.hand = self.hand._replace(down=True)
                self.game.teach(label)
            yield from _wait(_WATCHING)
            self.game.clear()

    def _sloppy(self, sign: Drawing) -> list[Array]:
        """A shape of some size, somewhere, a little squashed and bent."""
        chance = self._chance
        warp = np.diag(chance.uniform(0.4, 0.6, 2)) + chance.normal(0, 0.03, (2, 2))
        middle, strokes = chance.uniform(-0.1, 0.06, 2), []
        for stroke in sign.centred:
            points, steps = evenly(stroke, 61)
            bends = 0.015 * np.sin(4 * steps[:, None] + chance.uniform(0, 7, 2))
            strokes.append((points + bends) @ warp + middle)
        return strokes

    def _reach(self, goal: Hand) -> _Script:
        start, gone = self.hand, 0.0
        while gone < 1:
            gone = min(gone + (yield) / _TRAVEL, 1)
            eased = gone * gone * (3 - 2 * gone)
            x, y = (a + (b - a) * eased for a, b in zip(start.point, goal.point, strict=True))
            self.hand = Hand((x, y), goal.label, start.share + (goal.share - start.share) * eased)

    def _draw(self, stroke: Array, seconds: float) -> _Script:
        points = [(x, y) for x, y in stroke.tolist()]
        self.game.press(points[0])
        gone = 0.0
        for number, point in enumerate(points):
            while gone < seconds * number / len(points):
                gone += yield
            self.game.drag(point)
            self.hand = Hand(point, down=True)
        self.hand = Hand(points[-1])


def _wait(seconds: float) -> _Script:
    while seconds > 0:
        seconds -= yield
