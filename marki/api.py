"""What `import marki` offers."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from marki.errors import InputError, missing_extra
from marki.exact.scaled import Array
from marki.files import SAVED_MACHINE, check_kind, check_output, write_text
from marki.report import printed
from marki.report.document import Block, render
from marki.results.prediction import new_records
from marki.results.run import Run
from marki.runs.saved import Saved, saved_text
from marki.runs.setup import Named, set_up, standing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from marki.analysis.report import AnalysisResult
    from marki.classroom.grading.gradebook import Gradebook
    from marki.classroom.marking.marks import Marks
    from marki.results.verify import Verification
    from marki.sweeps.result import SweepResult
    from marki.web.notebook import NotebookPanel


class Result(Run):
    """A finished run: `verdict`, `weights`, `steps`, and the other figures of the JSON report."""

    def predict(
        self,
        inputs: Any,
        *,
        columns: Sequence[str | int] = (),
        encoding: str | None = None,
        sheet: str | int | None = None,
    ) -> list[Any]:
        """The label of each new record, or None for no answer; a tuple for several columns.

        Where the delta rule has fitted amounts, each answer is a float.
        `inputs` are rows, a data frame, text art, or the path of a table, a picture or a folder.
        Columns match by name wherever there are names. The keywords are for a table's file.
        Raises `InputError` where an input is missing.
        """
        records = new_records(self.problem, inputs, columns=columns, encoding=encoding, sheet=sheet)
        if self.problem.classes.are_amounts:
            return list(self.classifier.amounts(records).tolist())
        outputs = self.classifier.outputs(records)
        return self.problem.classes.natives(outputs)

    def save(self, path: str | Path, *, force: bool = False) -> None:
        """Write one file that `marki.run` continues from and `marki.load` predicts with.

        The file holds the records too. Raises `InputError` if `path` is an input of the run, is
        write-protected, or, without `force`, holds anything but a saved machine.
        """
        check_output(Path(path), self.problem.files)
        if not force:
            check_kind(Path(path), SAVED_MACHINE, override="force=True")
        write_text(
            Path(path), saved_text(Saved(self.problem, self.state, self.classifier.committee))
        )

    def trace(
        self, *, knobs: Sequence[int] | None = None, steps: int | None = None
    ) -> dict[str, Array]:
        """The machine's signals as arrays by name, with `time` in seconds.

        `knobs` count from 0, and a large machine's default is its first few. `steps` keeps to the
        start of the run. Raises `InputError` for an unknown knob, or a trace too long to hold.
        """
        from marki.results.trace import Trace

        return Trace(self.setup, knobs, steps).arrays()

    def plot(self, *views: str) -> "Figure":
        """Any of "boundary", "hidden", "weights", "proof", "error", "table" and "scope".

        "history", "curve" and "loss" name single charts of those. With no names it draws the
        boundary, the history and the curve. Raises `InputError` for a view that does not suit.
        """
        from marki.charts.plots import figure

        return figure(self, views)

    def __str__(self) -> str:
        return "\n".join(render(self._document(), "table"))

    def __repr__(self) -> str:
        return f"<Result: {self.verdict}, epochs={self.epochs}, corrections={self.corrections}>"

    def _repr_html_(self) -> str:
        return "\n".join(render(self._document(), "html"))

    def _document(self) -> Iterator[Block]:
        return printed.document(self, steps=printed.shows_steps(self), elide=True)


def run(scenario: Named = "or", *, engine: str = "auto", **settings: Any) -> Result:
    """Run a bundled name, a path or a `Scenario` to its end.

    Keywords are short forms (`rate=0.1`) or tables of the scenario (`unit={"tie": "low"}`).
    `engine` is "machine", "numeric", or "auto": the machine, unless ideal hardware would be slow.
    """
    result = Result(set_up(scenario, settings), engine)
    _ = result.state
    return result


def watch(
    scenario: Named = "or", *, paused: bool = False, language: str | Path = "en", **settings: Any
) -> "NotebookPanel | None":
    """The live panel. `language` is a code or a .po file, and other keywords are as for `run`.

    In a notebook it is a widget, which shows as a cell's last value and needs the `notebook` extra.
    Elsewhere it is a window, and the call returns when that is closed. Raises `InputError` if there
    is neither a notebook nor a display.
    """
    from marki.language.offer import offer

    setup = set_up(scenario, settings, deck=False)
    if _in_notebook():
        if not find_spec("anywidget"):
            raise missing_extra("The panel in a notebook", "notebook")
        from marki.web.notebook import NotebookPanel

        return NotebookPanel(setup, paused=paused, languages=offer([str(language)]))
    from marki.desktop.host import DesktopHost
    from marki.desktop.window import Window, has_display
    from marki.panel.model.panel import Panel
    from marki.report.typefaces import lacking

    if not has_display():
        raise InputError("There is no display to show the panel on. `marki record` films it.")
    host = DesktopHost()
    panel = Panel(setup, host, languages=offer([str(language)], lacking))
    if not paused:
        panel.transport.run()
    Window(panel, host).run()
    return None


def _in_notebook() -> bool:
    """Spyder's console has a kernel too, but shows no widgets."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel") and "spyder_kernels" not in sys.modules


def load(path: str | Path, *, readout: str | None = None) -> Result:
    """A saved machine as it stands, with no more training."""
    return Result(standing(Path(path), readout))


def verify(scenario: Named = "or", **settings: Any) -> "Verification":
    """Step the machine and the numeric rule together, and check the scenario's `[expect]`."""
    from marki.results import verify as lockstep

    return lockstep.verify(scenario, settings)


def analyze(scenario: Named = "or", **settings: Any) -> "AnalysisResult":
    """Whether any weights would do, with a proof; the margin; and the mistake bound."""
    from marki.analysis.report import AnalysisResult

    return AnalysisResult(set_up(scenario, settings, may_prepare=False))


def census(inputs: int) -> list[str]:
    """The verdict on every Boolean function of up to four inputs, under the default rule.

    Bit r of a function's place in the list is its target for row r of the truth table.

    >>> census(2)[0b0110]  # XOR
    'cycling'
    """
    from marki.analysis.census import verdicts

    return verdicts(inputs)


def check(scenario: Named, table: str | Path, **settings: Any) -> "Marks":
    """Mark the file of a table that was worked by hand. Keywords are as for `run`.

    The marks have a `score` from 0 to 1, `right`, the `mistakes` and what was `not_marked`, and
    print as the feedback. Raises `InputError` if the file holds no table that can be marked.
    """
    from marki.classroom.marking.marks import mark_file

    return mark_file(set_up(scenario, settings, may_prepare=False), Path(table))


def grade(quiz: str | Path, submissions: str | Path) -> "Gradebook":
    """Mark a class's folder or zip against the folder that `marki quiz --roster` wrote.

    The gradebook has a grade for every student, and nothing is written. An unreadable file stops
    nothing. Raises `InputError` if the quiz, the folder or the zip itself cannot be read.
    """
    from marki.classroom.grading import grader

    return grader.grade(quiz, submissions)


def sweep(
    scenario: Named = "or",
    vary: Mapping[str, Iterable[Any]] | None = None,
    *,
    seeds: int | None = None,
    jobs: int | None = None,
    dask: str | None = None,
    prove: bool = False,
    **settings: Any,
) -> "SweepResult":
    """Run each combination of `vary`, such as `{"rate": [0.1, 1]}`, on each of `seeds` seeds.

    `jobs` is a number of workers, and `dask` a scheduler's address. Other keywords are as for
    `run`. Ctrl-C gives back the runs that have finished, and sets `cut_short`. With `prove`, each
    run also has the measure `separable`.
    """
    from marki.sweeps.plan import Plan
    from marki.sweeps.result import SweepResult

    return SweepResult(Plan(scenario, vary or {}, seeds, settings, proves=prove)).carry_out(
        jobs, dask
    )
