"""What the knobs did between two steps, which a worked table needs in order to add up."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from marki.exact.numerals import Number
from marki.exact.scaled import Scaled
from marki.runs.step import Step


class HandTurn(NamedTuple):
    """All the knobs, before and after the operator turned some."""

    before: Scaled
    after: Scaled

    @property
    def changes(self) -> list[Number]:
        """How far each knob was turned."""
        pairs = zip(self.before.numbers(), self.after.numbers(), strict=True)
        return [new - old for old, new in pairs]


def with_turns(
    first: Scaled | None, steps: Iterable[Step], last: Scaled | None
) -> Iterator[Step | HandTurn]:
    """Successive steps, and a turn wherever one does not begin where the one before it ended.

    `first` and `last` are the knobs before and after them all, where those are known.
    """
    knobs = first
    for step in steps:
        yield from _turn(knobs, Scaled(step.before, step.per))
        yield step
        knobs = step.knobs
    yield from _turn(knobs, last)


def _turn(before: Scaled | None, after: Scaled | None) -> Iterator[HandTurn]:
    if before and after and (before.floats() != after.floats()).any():
        yield HandTurn(before, after)
