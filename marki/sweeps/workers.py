"""Where a sweep's trials run: in this process, on workers, or on a Dask cluster."""

import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from typing import Any, NamedTuple

import numpy as np

from marki.errors import InputError, missing_extra, quote
from marki.numeric.arithmetic import Arithmetic
from marki.sweeps import forking
from marki.sweeps.batch import next_size, perform_batch
from marki.sweeps.plan import Plan
from marki.sweeps.trial import Template, Trial, TrialOutcome

# The first batch imports modules, and the second may load Numba. Neither says much about the rest.
_LOADING_BATCHES, _LONGEST_LOADING = 2, 1.0  # batches, seconds
_FAIR_SAMPLE = 0.01  # seconds of work from which to judge the rest
# The seconds of work left that pay for workers: about twice what it takes to start and end them
_WORTH_FORKING, _WORTH_NEW_PROCESSES = 0.1, 2.0
_KEPT_MEMORY = 2**24  # bytes
_DASK_TIMEOUT = 10  # seconds

Watching = Callable[[], AbstractContextManager[object]]


class _Sharing(NamedTuple):
    """How to share some of a plan's trials among workers."""

    trials: range
    workers: int
    batch_size: int = 1


def outcomes(
    plan: Plan, jobs: int | None, dask: str | None, watching: Watching
) -> Generator[TrialOutcome, None, None]:
    """Run the plan's trials, and give their outcomes in whatever order they finish.

    `jobs` is a number of workers, and `dask` a scheduler's address. With neither, the trials run
    here, and other cores join in once that pays. Closing the generator ends the workers.
    Trials run only inside `watching()`, and workers start outside it, so it may use a thread.
    """
    _keep_freed_memory()
    if dask:
        with _cluster(dask, plan), watching():
            yield from _on_workers(plan, range(len(plan)), size=1, n_jobs=-1)
        return
    sharing = _Sharing(range(len(plan)), jobs or 1)
    if sharing.workers == 1 or len(plan) == 1:
        worth_workers = _WORTH_FORKING if forking.is_safe() else _WORTH_NEW_PROCESSES
        with watching():
            sharing = yield from _here(plan, jobs, worth_workers)
    left, workers, size = sharing
    if not left:
        return
    workers = min(workers, len(left))
    with ExitStack() as stack:
        if forking.is_safe():
            with _signals_held():
                finishing = stack.enter_context(forking.performing(plan, left, workers, size))
        else:
            # Large arrays reach the workers once, as shared memory. Were they read-only there,
            # Numba would compile the rule a second time.
            finishing = _on_workers(plan, left, size=size, n_jobs=workers, mmap_mode="c")
        with watching():
            yield from finishing


def _here(
    plan: Plan, jobs: int | None, worth_workers: float
) -> Generator[TrialOutcome, None, _Sharing]:
    """Run trials in this process, until those left look like taking `worth_workers` seconds.

    Returns how to share the rest. If `jobs` is given, or there is only one core, it runs them all.
    """
    earlier_work, began, timed = Arithmetic.plain_work, time.perf_counter(), 0
    may_share, left, batches, size = jobs is None, range(len(plan)), 0, 1
    while left:
        batch, left, batch_began = left[:size], left[size:], time.perf_counter()
        yield from perform_batch(map(plan.trial, batch))
        batches, timed, now = batches + 1, timed + len(batch), time.perf_counter()
        if batches != _LOADING_BATCHES:  # that one's time may be mostly Numba's
            size = next_size(size, now - batch_began)
        if batches == 1:
            Arithmetic.foresee((Arithmetic.plain_work - earlier_work) * len(left))
        if batches <= _LOADING_BATCHES and now - began < _LONGEST_LOADING:
            began, timed = now, 0
        elif may_share and len(left) > 1 and now - began > _FAIR_SAMPLE:
            seconds_left = (now - began) / timed * len(left)
            if seconds_left > worth_workers:
                if (workers := _cores(seconds_left)) > 1:
                    return _Sharing(left, workers, size)
                may_share = False
    return _Sharing(left, workers=1)


def _keep_freed_memory() -> None:
    """Spares each trial asking the system anew for the memory that the last one gave back.

    That takes a quarter of a small trial's time. Linux's allocator keeps as much as the largest
    block that it has been handed back, so it is handed a large one, which is never touched.
    """
    np.empty(_KEPT_MEMORY, np.uint8)


def _cores(seconds_left: float) -> int:
    """How many cores to use. Only joblib knows a container's quota, but it is slow to import."""
    if seconds_left < _WORTH_NEW_PROCESSES:
        return forking.few_cores()
    from joblib import cpu_count

    return int(cpu_count())


def _on_workers(plan: Plan, trials: range, *, size: int, **options: Any) -> Iterator[TrialOutcome]:
    """The outcomes of these trials, from joblib's workers, which get batches of `size`."""
    from joblib import Parallel, delayed

    def task(first: int) -> Any:
        templates, batch = zip(*map(plan.trial, trials[first : first + size]), strict=True)
        return delayed(_perform_sent)(batch, *templates)

    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", module="joblib")  # it warns of the runs that Ctrl-C drops
        stack.enter_context(_quiet_shutdown())
        with _signals_held():
            parallel = Parallel(return_as="generator_unordered", **options)
            results = parallel(map(task, range(0, len(trials), size)))
            stack.enter_context(closing(results))
        for batch in results:
            yield from batch


def _perform_sent(trials: Sequence[Trial], *templates: Template) -> list[TrialOutcome]:
    """Dask sends a template only once, but only if it is an argument of its own."""
    return perform_batch(zip(templates, trials, strict=True))


@contextmanager
def _quiet_shutdown() -> Iterator[None]:
    """joblib's manager can trip over a task that it has just dropped, once the workers are dead."""
    usual = threading.excepthook

    def hook(failure: threading.ExceptHookArgs) -> None:
        is_manager = failure.thread and failure.thread.name == "ExecutorManagerThread"
        if not (is_manager and failure.exc_type is KeyError):
            usual(failure)

    threading.excepthook = hook
    try:
        yield
    finally:
        threading.excepthook = usual


@contextmanager
def _signals_held() -> Iterator[None]:
    """Put off SIGTERM and SIGHUP while workers start, as joblib cannot stop half-started ones.

    A terminal sends Ctrl-C and SIGHUP to the workers too. Those started meanwhile never see
    them, and so print no tracebacks. We end them instead.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    arrived: list[int] = []
    try:
        with ExitStack() as restore:
            handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
            restore.callback(signal.signal, signal.SIGINT, handler)
            for number in signal.Signals:
                if number.name in ("SIGTERM", "SIGHUP") and callable(signal.getsignal(number)):
                    handler = signal.signal(number, lambda number, _: arrived.append(number))
                    restore.callback(signal.signal, number, handler)
            if sys.platform != "win32" and callable(signal.getsignal(signal.SIGHUP)):
                # A new process inherits this mask.
                mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])
                restore.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
            yield
    finally:
        if arrived:
            signal.raise_signal(arrived[0])


@contextmanager
def _cluster(address: str, plan: Plan) -> Iterator[None]:
    """Meanwhile joblib's work goes to this Dask scheduler, which is sent the records once."""
    from joblib import parallel_config

    try:
        from distributed import Client
    except ImportError:
        raise missing_extra("A sweep on a cluster", "dask") from None
    with ExitStack() as stack:
        try:
            client = Client(address, timeout=_DASK_TIMEOUT, set_as_default=False)
            stack.enter_context(client).wait_for_workers(1, timeout=_DASK_TIMEOUT)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask workers answer at {quote(address)} ({error}). Start a scheduler and its "
                "workers, and give an address such as tcp://127.0.0.1:8786."
            ) from None
        with parallel_config("dask", client=client, scatter=list(plan.templates.values())):
            yield
