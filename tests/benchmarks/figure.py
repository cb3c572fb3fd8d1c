"""One measured figure, and the way that times are taken."""

import time
from collections.abc import Callable
from typing import NamedTuple


class Figure(NamedTuple):
    name: str
    value: float
    unit: str
    target: str


def best_time(
    job: Callable[[], object], repeats: int = 7, clock: Callable[[], float] = time.process_time
) -> float:
    """The least seconds of several runs: noise, and compiling at the first, only ever add time."""

    def once() -> float:
        start = clock()
        job()
        return clock() - start

    return min(once() for _ in range(repeats))
