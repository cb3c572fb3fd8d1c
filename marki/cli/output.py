"""Results go to stdout. Notices and progress go to stderr."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from marki.report import escaping

_PATIENCE = 1.0  # seconds before a progress bar appears


def emit(lines: Iterable[str]) -> None:
    sys.stdout.writelines(line + "\n" for line in lines)
    sys.stdout.flush()


def notice(*lines: str) -> None:
    for line in lines:
        print(escaping.terminal(line), file=sys.stderr)


@contextmanager
def progress(
    what: str, reading: Callable[[], tuple[float, float | None]] = lambda: (0, None)
) -> Iterator[None]:
    """A bar for a job that proves long. A thread polls `reading`, at no cost to the job."""
    ended = threading.Event()

    def show() -> None:
        if ended.wait(_PATIENCE):
            return
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        console = Console(stderr=True)
        with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(what)
            while not ended.wait(0.1):
                done, total = reading()
                bar.update(task, completed=done, total=total)

    if not sys.stderr.isatty():
        yield
        return
    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()
