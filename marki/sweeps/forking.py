"""Workers that are copies of this process. They start at once, with the plan already in memory."""

import os
import sys
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, cast

from marki.sweeps.batch import next_size, perform_batch
from marki.sweeps.plan import Plan
from marki.sweeps.trial import TrialOutcome

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_FEW_CORES = 4


def is_safe() -> bool:
    """Whether to fork: only on Linux, and only with no other thread that might hold a lock."""
    return sys.platform == "linux" and len(list(Path("/proc/self/task").glob("*"))) == 1


def few_cores() -> int:
    """As many cores as a short sweep can use. Ask only where forking `is_safe`."""
    assert sys.platform == "linux"
    return min(len(os.sched_getaffinity(0)), _FEW_CORES)


@contextmanager
def performing(
    plan: Plan, trials: range, workers: int, size: int
) -> Iterator[Iterator[TrialOutcome]]:
    """Start workers on these trials of the plan, and give the outcomes as they finish.

    `size` is that of their first batches. Leaving the context ends the workers, and the outcomes
    raise `BrokenExecutor` if one is lost. Each has its own pipe, as a pool's shared queue hangs if
    a worker dies while writing to it.
    """
    import multiprocessing

    context = multiprocessing.get_context("fork")
    pipes: list[Connection] = []
    with ExitStack() as joining, ExitStack() as killing:
        for _ in range(workers):
            ours, theirs = context.Pipe()
            pipes.append(joining.enter_context(ours))
            with theirs:
                worker = context.Process(target=_work, args=(plan, theirs, pipes))
                worker.start()
            joining.callback(worker.join)
            killing.callback(worker.kill)
        yield _in_batches(pipes, trials, size)


def _in_batches(pipes: "list[Connection]", trials: range, size: int) -> Iterator[TrialOutcome]:
    """Hands each idle worker a batch, of a size that follows the time of its last one."""
    from multiprocessing.connection import wait

    idle, busy = dict.fromkeys(pipes, size), set()  # with the size of their next batches
    finished: list[TrialOutcome] = []
    try:
        while True:
            while trials and idle:
                pipe, size = idle.popitem()
                # The last batches are smaller, so that the workers end together.
                size = min(size, max(len(trials) // len(pipes) + 1, size // 4))
                pipe.send(trials[:size])
                trials = trials[size:]
                busy.add(pipe)
            yield from finished
            if not busy:
                return
            pipe = cast("Connection", wait(busy)[0])
            if isinstance(answer := pipe.recv(), Exception):
                break
            finished, seconds = answer
            busy.remove(pipe)
            idle[pipe] = next_size(len(finished), seconds)
    except (EOFError, OSError) as error:
        raise BrokenExecutor from error
    raise answer


def _work(plan: Plan, pipe: "Connection", inherited: "list[Connection]") -> None:
    """A worker's life. It ends when the process that started it has gone, even if by a kill."""
    for other_end in inherited:
        other_end.close()
    with suppress(EOFError, OSError):
        while True:
            trials, began = pipe.recv(), time.perf_counter()
            try:
                outcomes = perform_batch(map(plan.trial, trials))
            except Exception as error:  # such as a lack of memory
                pipe.send(error)
            else:
                pipe.send((outcomes, time.perf_counter() - began))
