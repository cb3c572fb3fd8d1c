"""A run's steps as a sequence, worked out again on demand so that they take little memory."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import overload

from marki.results.engines import started
from marki.runs.setup import Setup
from marki.runs.state import State
from marki.runs.step import Step

_PAGE = 64  # steps that are worked out together for one lookup
_KEPT_PAGES = 4
_MOST_CHECKPOINTS, _MOST_WEIGHTS = 1024, 1_000_000  # the second: in all checkpoints


class Steps(Sequence[Step]):
    """The `length` steps that an engine makes from a set-up.

    A lookup replays only from the checkpoint before it. `pandas.DataFrame(steps)` is the worked
    table.
    """

    def __init__(self, setup: Setup, engine: str, length: int) -> None:
        self._problem, self._engine, self._length = setup.problem, engine, length
        most = min(_MOST_CHECKPOINTS, _MOST_WEIGHTS // setup.problem.knobs)
        self._spacing = _PAGE * (length // (most * _PAGE) + 1)
        self._checkpoints = [replace(setup.state, last_step=setup.state.step + length)]
        self._page = lru_cache(_KEPT_PAGES)(self._read_page)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Step]:
        return self._from(0)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        places = range(len(self))[index]
        if isinstance(places, int):
            return self._page(places // _PAGE)[places % _PAGE]
        return [self[place] for place in places]

    def __repr__(self) -> str:
        return f"<{len(self):,} steps>"

    def _read_page(self, page: int) -> list[Step]:
        return list(islice(self._from(page * _PAGE), _PAGE))

    def _from(self, first: int) -> Iterator[Step]:
        checkpoint, skip = divmod(first, self._spacing)
        return started(self._engine, self._problem, self._checkpoint(checkpoint)).steps(skip)

    def _checkpoint(self, number: int) -> State:
        """The state after `number` spacings. The states on the way to it are kept."""
        known = self._checkpoints
        if number >= len(known):
            engine = started(self._engine, self._problem, known[-1])
            while number >= len(known):
                engine.log.last_step = known[-1].step + self._spacing
                # The length is known, so the fingerprints that would prove a cycle can go.
                known.append(replace(engine.finish(), seen=()))
        return known[number]
