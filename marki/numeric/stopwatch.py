"""The time that the ideal machine would take over the rule's steps, by the operator's timetable."""

import numpy as np

from marki.exact.scaled import Array
from marki.runs.state import State
from marki.scenario.problem import Problem


class Stopwatch:
    """Counts machine time from a state on.

    `now` is in microseconds, and `readings` is how often the lamps have been read since the state.
    """

    def __init__(self, problem: Problem, state: State) -> None:
        self._problem = problem
        self._shown = state.epoch * problem.epoch_length + state.place
        self.now, self.readings = state.clock, 0

    def count(self, called: Array, repeats: Array) -> None:
        """Add the next steps, given whether each called for a correction.

        `repeats` has each step's readings and turns, or is empty if no record is ever read twice.
        """
        timing, length = self._problem.scenario.timing, self._problem.epoch_length
        while steps := len(called):
            epoch, place = divmod(self._shown, length)
            if timing.quickens_after(epoch):
                steps = min(steps, length - place)
            readings, turns = steps, int(np.count_nonzero(called[:steps]))
            if len(repeats):
                readings, turns = repeats[:steps].sum(axis=0).tolist()
            elif self._problem.training.batch:
                turns = (place + steps) // length
            beats = timing.timetable(epoch)
            self.now += steps * beats.present + readings * (beats.sum + beats.compare)
            # After a reading that starts no motor, the beat is as short as a comparison.
            self.now += turns * beats.turn + (readings - turns) * beats.compare
            self.readings += readings
            self._shown += steps
            called, repeats = called[steps:], repeats[steps:]
