"""What `import marki` offers."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from marki.files import check_output
from marki.report import printed
from marki.report.document import render
from marki.scenario.scenario import Scenario
from marki.study import verify as lockstep
from marki.study.prediction import new_records
from marki.study.run import Run
from marki.training.saved import Saved, write_saved
from marki.training.setup import Named, set_up, standing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["Result", "Scenario", "load", "run", "verify"]


class Result(Run):
    """A finished run: `verdict`, `weights`, `steps`, and the other figures of the JSON report."""

    def predict(self, inputs: Any) -> list[str]:
        """The label of each new record: rows of inputs, text art, or a table, image or folder."""
        return self.answers(new_records(self.problem, inputs))

    def save(self, path: str | Path) -> None:
        """One file that `marki.run` continues from and `marki.load` predicts with."""
        check_output(Path(path), self.problem.files)
        write_saved(Path(path), Saved(self.problem, self.state, self.classifier.committee))

    def plot(self, *views: str) -> "Figure":
        """Any of "boundary", "weights" and "curve". With none, all that suit the problem."""
        from marki.report.plots import figure

        return figure(self, views)

    def __str__(self) -> str:
        return "\n".join(render(printed.document(self, steps=True, elide=True), "table"))

    def __repr__(self) -> str:
        return f"<Result: {self.verdict}, epochs={self.epochs}, corrections={self.corrections}>"

    def _repr_html_(self) -> str:
        return "\n".join(render(printed.document(self, steps=True, elide=True), "html"))


def run(scenario: Named = "or", *, engine: str = "machine", **settings: Any) -> Result:
    """Run a bundled name, a path or a `Scenario` to its end.

    Keywords are short forms (`rate=0.1`) or tables of the scenario (`unit={"tie": "low"}`).
    """
    result = Result(set_up(scenario, settings), engine)
    _ = result.state
    return result


def load(path: str | Path, *, readout: str | None = None) -> Result:
    """A saved machine as it stands, with no more training."""
    return Result(standing(Path(path), readout))


def verify(scenario: Named = "or", **settings: Any) -> lockstep.Verification:
    """Step the machine and the numeric rule together, and check the scenario's `[expect]`."""
    return lockstep.verify(scenario, settings)
