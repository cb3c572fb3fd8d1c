"""Where a sweep's trials run: in this process, on joblib's workers, or on a Dask cluster."""

import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from marki.errors import InputError, missing_extra, quote
from marki.numeric.arithmetic import Arithmetic
from marki.sweeps.plan import Plan
from marki.sweeps.trial import TrialOutcome, perform

_FAIR_SAMPLE = 0.2  # seconds of work from which to judge the rest
_WORTH_WORKERS = 2.0  # seconds of work left: about twice what it takes to start and end them
_DASK_TIMEOUT = 10  # seconds


def outcomes(plan: Plan, jobs: int | None, dask: str | None) -> Generator[TrialOutcome, None, None]:
    """Run the plan's trials, and give their outcomes in whatever order they finish.

    `jobs` is a number of workers, and `dask` a scheduler's address. With neither, the trials run
    here, and workers take over once that pays. Closing the generator ends the workers.
    """
    left = range(len(plan))
    if dask:
        with _cluster(dask, plan):
            yield from _on_workers(plan, left, n_jobs=-1)
        return
    if jobs is None or jobs == 1 or len(plan) == 1:
        left = yield from _here(plan, while_quicker=jobs is None)
    if left:
        yield from _on_workers(
            plan,
            left,
            n_jobs=min(jobs or -1, len(left)),  # −1 is all the cores
            # Large arrays reach the workers once, as shared memory. Were they read-only there,
            # Numba would compile the rule a second time.
            mmap_mode="c",
            initializer=_start_worker,
            initargs=(os.getpid(), Arithmetic.plain_work),
        )


def _here(plan: Plan, *, while_quicker: bool) -> Generator[TrialOutcome, None, range]:
    """Run trials in this process, and return those that are left once workers would be quicker.

    The estimate is in CPU time, as workers would not hurry a busy computer. It leaves out the
    slowest trial so far, whose time may be mostly that of imports.
    """
    spent, slowest, earlier_work = 0.0, 0.0, Arithmetic.plain_work
    for number in range(len(plan)):
        began = time.process_time()
        yield perform(*plan.trial(number))
        seconds, left = time.process_time() - began, range(number + 1, len(plan))
        spent, slowest = spent + min(seconds, slowest), max(seconds, slowest)
        Arithmetic.foresee((Arithmetic.plain_work - earlier_work) * len(left) // (number + 1))
        is_long = spent > _FAIR_SAMPLE and spent / number * len(left) > _WORTH_WORKERS
        if while_quicker and is_long and len(left) > 1:
            break
    return left


def _on_workers(plan: Plan, numbers: range, **options: Any) -> Iterator[TrialOutcome]:
    from joblib import Parallel, delayed

    tasks = (delayed(perform)(*plan.trial(number)) for number in numbers)
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings())
        warnings.filterwarnings("ignore", module="joblib")  # it warns of the runs that Ctrl-C drops
        stack.enter_context(_quiet_shutdown())
        with _signals_held():
            finishing = Parallel(return_as="generator_unordered", **options)(tasks)
            stack.enter_context(closing(finishing))
        yield from finishing


def _start_worker(parent: int, foreseen_work: int) -> None:
    """A worker ends once its `parent` has gone, even if that was killed while it started."""
    Arithmetic.foresee(foreseen_work)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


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
