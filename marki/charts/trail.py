"""Where the weights have been: enough of a run to draw, however long it goes on."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property

from marki.exact.scaled import Floats, Scaled
from marki.runs.state import State
from marki.runs.step import Step
from marki.scenario.problem import Problem

_MOST_WEIGHTS = 2_000_000  # in one series
LARGEST_DRAWN = 1e90  # of weights: the squares of their sums, added up, are still floats


@dataclass(frozen=True, eq=False)
class Waypoint:
    """The weights after a step, with the run's counts up to then."""

    step: int
    epochs: float  # done, with the share of the one under way
    corrections: int
    knobs: Scaled

    @cached_property
    def weights(self) -> Floats:
        """The knobs as floats."""
        return self.knobs.floats()

    @cached_property
    def too_large(self) -> bool:
        """Some weight is past `LARGEST_DRAWN`, or is no number."""
        return not abs(self.weights).max() <= LARGEST_DRAWN


class Series:
    """Waypoints in order. Whenever there are too many, every other one is dropped."""

    def __init__(self, most: int) -> None:
        self._most, self._kept = most, list[Waypoint]()
        self.every = 1  # one in so many is kept

    def add(self, waypoint: Waypoint) -> None:
        """Keep a waypoint that lies after all the others."""
        self._kept.append(waypoint)
        if len(self._kept) >= self._most:
            self._kept, self.every = self._kept[1::2], 2 * self.every

    def up_to(self, step: int) -> list[Waypoint]:
        """The waypoints at this step and before it."""
        return self._kept[: bisect_right(self._kept, step, key=lambda kept: kept.step)]

    def drop_after(self, step: int) -> None:
        """Forget the waypoints after this step."""
        self._kept = self.up_to(step)
        if not self._kept:
            self.every = 1


class Trail:
    """A run's `start`, its `turns` (after corrections) and the `ends` of its epochs.

    Each series holds fewer than `most` waypoints. `handled` has one for each step at which the
    operator acted.
    """

    def __init__(self, problem: Problem, state: State, most: int) -> None:
        most = 2 * max(min(most, _MOST_WEIGHTS // problem.knobs) // 2, 2)
        self.start = waypoint_of(problem, state)
        self.turns, self.ends = Series(most), Series(most)
        self.handled: list[Waypoint] = []
        self.go_on_from(problem, state)

    def go_on_from(self, problem: Problem, state: State) -> None:
        """Forget what came after this state, since the run is to take another way."""
        self.turns.drop_after(state.step)
        self.ends.drop_after(state.step)
        self.handled = [point for point in self.handled if point.step < state.step]
        if state.step == self.start.step:
            self.start = waypoint_of(problem, state)
        else:
            self.handled.append(waypoint_of(problem, state))
        self._problem, self._length = problem, max(problem.epoch_length, 1)
        self._count_from(state)

    def _count_from(self, state: State) -> None:
        self._step, self._epoch, self._place = state.step, state.epoch, state.place
        self._corrections = state.corrections

    def note(self, step: Step) -> None:
        """Follow one more step. A step that has been noted before is passed over."""
        if step.number <= self._step:
            return
        self._step = step.number
        if step.shown is not None:
            self._place += 1
        if step.moved:
            self._corrections += 1
            if self._corrections % self.turns.every == 0:
                self.turns.add(self._waypoint(step))
        if self._place >= self._length:
            self._epoch, self._place = self._epoch + 1, 0
            if self._epoch % self.ends.every == 0:
                self.ends.add(self._waypoint(step))

    def stops_before(self, step: int, most: int = 80) -> list[int]:
        """About so many steps on the way to a far one: epochs' ends, and some between."""
        stride = max((step - self._step) // most, 1)
        first_end, epochs = self._step + self._length - self._place, stride // self._length + 1
        ends = range(first_end, step, epochs * self._length)
        between = range(self._step + stride, step, stride) if len(ends) < most // 4 else ()
        return sorted({*ends, *between})

    def leap_to(self, state: State) -> None:
        """Note a later state, though the steps on the way to it were not seen."""
        self.turns.add(waypoint := waypoint_of(self._problem, state))
        if not state.place and state.epoch > self._epoch:
            self.ends.add(waypoint)
        self._count_from(state)

    def _waypoint(self, step: Step) -> Waypoint:
        epochs = self._epoch + self._place / self._length
        return Waypoint(step.number, epochs, self._corrections, Scaled(step.after.copy(), step.per))


def waypoint_of(problem: Problem, state: State) -> Waypoint:
    """Where a run stands in this state."""
    epochs = state.epoch + state.place / max(problem.epoch_length, 1)
    return Waypoint(state.step, epochs, state.corrections, state.knobs)
