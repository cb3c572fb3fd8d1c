"""The timer, which says what beat the machine is in and counts that beat off on the clock."""

from enum import IntEnum

import simpy

from marki.machine.ports import Clock


class Beat(IntEnum):
    """The stages of one record, in their order."""

    REST = 0  # between records; it takes no time
    PRESENT = 1
    SUM = 2
    COMPARE = 3
    TURN = 4


class Timer:
    """Out: the present `beat`, the times at which it `began` and `ends`, and its `phase`."""

    def __init__(self, env: Clock) -> None:
        self._env = env
        self.beat = Beat.REST
        self.began = self.ends = env.now

    def begin(self, beat: Beat, duration: int) -> simpy.Timeout:
        """Start a beat where the last one ended. Returns the event of its end."""
        self.beat, self.began = beat, self.ends
        self.ends += duration
        return self._env.timeout(duration)

    def phase(self) -> float:
        """The share of the present beat that has passed, from 0 to 1."""
        if self.beat == Beat.REST:
            return 1.0
        return (self._env.now - self.began) / (self.ends - self.began)
