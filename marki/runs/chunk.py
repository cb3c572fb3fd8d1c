"""What a run goes through, in the form that the read-outs and the figures by epoch gather it."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from marki.exact.scaled import Array, Scaled
from marki.runs.logbook import Logbook
from marki.runs.step import Step

_MOST_STEPS, _MOST_WEIGHTS = 1024, 2**18  # in one chunk


class Chunk(NamedTuple):
    """The weights of some steps in a row. Both stacks are vectors × knobs."""

    epoch_ends: Scaled
    trail: Scaled  # each vector that the knobs came to; it may be empty unless asked for
    lasted: Array  # for each of those, the steps that ended with it
    shown: Array  # each step's record
    moved: Array  # for each step, whether it made a correction


def chunks_of(steps: Iterable[Step], log: Logbook) -> Iterator[Chunk]:
    """Gathers single steps into chunks. `log` is that of the engine which is making them."""
    noted = ((step, log.place == 0) for step in steps)
    for first, ends_epoch in noted:
        more = min(_MOST_STEPS, _MOST_WEIGHTS // len(first.after))
        part = [(first, ends_epoch), *islice(noted, more)]
        columns = zip(
            *((step.after, step.shown, step.moved, end) for step, end in part), strict=True
        )
        weights, shown, moved, ends = map(np.array, columns)
        # Slow or leaky knobs also move between corrections.
        changes = np.flatnonzero(moved | np.append(True, (weights[1:] != weights[:-1]).any(axis=1)))
        stack, lasted = Scaled(weights, first.per), np.diff(changes, append=len(weights))
        yield Chunk(stack[ends], stack[changes], lasted, shown, moved)
