"""A hand that plays the drawing game by itself, while nobody else does."""

from collections.abc import Iterator, Sequence
from itertools import cycle

import numpy as np

from marki.exact.scaled import Array
from marki.exhibit.drawings import Drawing, evenly
from marki.exhibit.game import Game, GameClass

_DRAWING, _TRAVEL, _READING, _WATCHING = 1.2, 0.45, 0.6, 1.3  # seconds
_EASED = (1 - np.cos(np.linspace(0, np.pi, 30))) / 2  # shares of the hand's way, evenly timed
_TURNS = np.linspace(0, 4.5 * np.pi, 60)
_DOODLE = Drawing([np.column_stack([_TURNS * np.cos(_TURNS), _TURNS * np.sin(_TURNS)])])


class Demonstration:
    """Draws each of some classes in turn on a `game` of its own, and teaches it, for ever.

    For a class that has only a name it doodles, points at the button, and teaches nothing.
    The same seconds always give the same drawings. The machine's answers are its own.

    The fingertip is a `share` of the way from a `point` on the pad to the button of class `label`,
    and may be `down`.
    """

    def __init__(self, classes: Sequence[GameClass]) -> None:
        self.game = Game(classes)
        self.point: Array = np.zeros(2)
        self.share, self.label, self.down = 0.0, 0, False
        self._chance = np.random.default_rng(0)
        self._script, self._waiting = self._play(), 0.0

    def tick(self, seconds: float) -> bool:
        """Let time pass. Returns True, as the picture is never still."""
        self._waiting -= seconds
        while self._waiting < 0:
            self._waiting += next(self._script)
        self.game.tick(seconds)
        return True

    def _play(self) -> Iterator[float]:
        """Yields the seconds to wait after each move."""
        game = self.game
        for label, taught in cycle(enumerate(game.classes)):
            strokes = self._sloppy(taught.sign or _DOODLE)
            for stroke in strokes:
                yield from self._reach(stroke[0], share=0)
                game.press(tuple(stroke[0]))
                for point in stroke:
                    game.drag(tuple(point))
                    self.point, self.down = point, True
                    yield _DRAWING / len(strokes) / len(stroke)
            game.guess()
            self.label, self.down = label, False
            yield _READING if len(game.learner.cards) < len(game.classes) else _WATCHING
            yield from self._reach(self.point, share=1)
            if taught.sign:
                self.down = True
                game.teach(label)
            yield _WATCHING
            game.clear()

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

    def _reach(self, point: Array, share: float) -> Iterator[float]:
        start, was, self.down = self.point, self.share, False
        for gone in _EASED:
            self.point, self.share = start + (point - start) * gone, was + (share - was) * gone
            yield _TRAVEL / len(_EASED)
