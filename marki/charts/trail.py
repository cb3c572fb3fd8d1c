"""Where the weights have been: enough of a run to draw, however long it goes on."""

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
        self._every = 1  # one in so many is kept

    def add(self, waypoint: Waypoint, number: int = 0) -> None:
        """Keep a waypoint that lies after all the others, unless its number is passed over."""
        if number % self._every == 0:
            self._kept.append(waypoint)
        if len(self._kept) >= self._most:
            self._kept = self._kept[1::2]
            self._every *= 2

    def up_to(self, step: int) -> list[Waypoint]:
        """The waypoints at this step and before it."""
        return [point for point in self._kept if point.step <= step]

    def drop_after(self, step: int) -> None:
        """Forget the waypoints after this step."""
        self._kept = self.up_to(step)
        if not self._kept:
            self._every = 1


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
        self._problem, self._length = problem, max(problem.epoch_length, 1)
        self._last = waypoint_of(problem, state)
        self.turns.drop_after(state.step)
        self.ends.drop_after(state.step)
        self.handled = [point for point in self.handled if point.step < state.step]
        if state.step == self.start.step:
            self.start = self._last
        else:
            self.handled.append(self._last)

    def note(self, step: Step) -> None:
        """Follow one more step. A step that has been noted before is passed over."""
        last, by_hand = self._last, step.shown is None
        if step.number <= last.step:
            return
        shown = round(last.epochs * self._length) + (not by_hand)
        knobs = Scaled(step.after.copy(), step.per)
        point = Waypoint(step.number, shown / self._length, last.corrections + step.moved, knobs)
        if step.moved:
            self.turns.add(point, point.corrections)
        if point.epochs.is_integer() and not by_hand:
            self.ends.add(point, int(point.epochs))
        self._last = point

    def stops_before(self, step: int, most: int = 80) -> list[int]:
        """About so many steps on the way to a far one: epochs' ends, and some between."""
        last, length = self._last, self._length
        stride = max((step - last.step) // most, 1)
        first_end = last.step + round((1 - last.epochs % 1) * length)
        ends = range(first_end, step, (stride // length + 1) * length)
        between = range(last.step + stride, step, stride) if len(ends) < most // 4 else ()
        return sorted({*ends, *between})

    def leap_to(self, state: State) -> None:
        """Note a later state, though the steps on the way to it were not seen."""
        point = waypoint_of(self._problem, state)
        self.turns.add(point)
        if not state.place and point.epochs > self._last.epochs:
            self.ends.add(point)
        self._last = point


def waypoint_of(problem: Problem, state: State) -> Waypoint:
    """Where a run stands in this state."""
    epochs = state.epoch + state.place / max(problem.epoch_length, 1)
    return Waypoint(state.step, epochs, state.corrections, state.knobs)
