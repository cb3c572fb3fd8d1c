"""The bank of potentiometers that hold the weights, with their gears and end stops.

Not modelled: the taper of a real track, wiper noise and wear.
"""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from marki.exact.scaled import ROOM, Array, magnitude, widened
from marki.machine.ports import Clock, Signal, Wire


class Potentiometers:
    """In: the motors' shafts, and the `leak`. Out: `positions`, in whole clicks or else in floats.

    `turned` hands over travel that the shafts have made, and `turning` is their travel since then.
    Each is a list of legs, and in a leg no shaft reverses. `knobs` and `slack` hold the positions
    at the last handing over. They are replaced and never changed in place, so others may keep them.

    A knob stops at ±`stop`, unless that is 0, and a gear has `play` to either side. Each knob
    loses the share `leakage` at an even rate, over the time that `leak` gives, up to `settle`.
    Whole clicks never overflow, for signals up to `strongest_signal` and turns to `longest_turn`.
    """

    def __init__(
        self,
        env: Clock,
        turning: Signal[list[Array]],
        turned: Wire[list[Array]],
        leak: Wire[int],
        settle: Wire[None],
        *,
        knobs: Array,
        slack: Array,
        stop: Any = 0,
        play: Any = 0,
        leakage: float = 0,
        strongest_signal: int = 1,
        longest_turn: int = 0,
    ) -> None:
        self._env, self._turning = env, turning
        self.knobs, self.slack = knobs, slack
        self._stop, self._play, self._leakage = stop, play, leakage
        self._leak_began = self._leak_lasts = 0
        self._in_clicks = knobs.dtype.kind != "f"
        self._turn_freely = self._in_clicks and not stop and not play
        self._no_travel = np.zeros(len(knobs), np.int64).tobytes()
        turned.connect(self._take_up)
        if leakage:
            leak.connect(self._begin_leak)
            settle.connect(self._end_leak)

        if self._in_clicks:
            # Up to here neither the bus nor the margin's sum of squares can overflow 64 bits.
            most = min(ROOM // strongest_signal, math.isqrt(ROOM * len(knobs)))
            self._reach = self._safe = most // len(knobs)
            self._longest_turn = longest_turn
            self._make_room(stop + 2 * play + 1)

    def positions(self) -> Array:
        """Where each knob stands at this instant. During a turn it may be between two clicks."""
        legs = self._turning()
        knobs = self._after(legs)[0] if legs else self.knobs
        if self._leak_lasts:
            drained = (self._env.now - self._leak_began) / self._leak_lasts
            return knobs * (1 - self._leakage * drained)
        return knobs

    def positions_after(self, legs: Iterable[Array]) -> Array:
        """Where the knobs would stand if the shafts went on from here to make this travel."""
        return self._after([*self._turning(), *legs])[0]

    def effect_of(self, travel: Array) -> tuple[bool, bool]:
        """Whether this travel from here would move a knob, and whether any knob or gear."""
        if self._turn_freely and not travel.dtype.hasobject:
            moves = travel.tobytes() != self._no_travel  # a fifth of the time of `any`
            return moves, moves
        knobs, slack = self._after(self._turning() if self._stop or self._play else ())
        new_knobs, new_slack = self.follow(knobs, slack, travel)
        moves = bool(np.count_nonzero(new_knobs != knobs))
        return moves, moves or bool(np.count_nonzero(new_slack != slack))

    def _after(self, legs: Iterable[Array]) -> tuple[Array, Array]:
        knobs, slack = self.knobs, self.slack
        for travel in legs:
            knobs, slack = self.follow(knobs, slack, travel)
        return knobs, slack

    def follow(self, knobs: Array, slack: Array, travel: Array) -> tuple[Array, Array]:
        """The gears take up their slack first, and what travel is left turns the knobs."""
        if self._play:
            taken_up = np.clip(slack + travel, -self._play, self._play)
            travel, slack = travel - (taken_up - slack), taken_up
        knobs = knobs + travel
        if self._stop:
            knobs = np.clip(knobs, -self._stop, self._stop)
        return knobs, slack

    def _take_up(self, legs: list[Array]) -> None:
        if self._in_clicks:
            self._make_room(self._longest_turn)
        self.knobs, self.slack = self._after(legs)

    def _begin_leak(self, duration: int) -> None:
        self._leak_began, self._leak_lasts = self._env.now, duration

    def _end_leak(self, _: None) -> None:
        if self._leak_lasts:
            self.knobs, self._leak_lasts = self.knobs * (1 - self._leakage), 0

    def _make_room(self, travel: int) -> None:
        """Change to Python's integers before a turn this long could overflow NumPy's."""
        self._reach += travel
        if self._reach > self._safe and self.knobs.dtype != object:
            self._reach = magnitude(self.knobs) + travel
            needed = ROOM if self._reach > self._safe else 0
            self.knobs, self.slack = widened(self.knobs, needed), widened(self.slack, needed)
