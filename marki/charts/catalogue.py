"""The views by name, and which of them suit a machine."""

from marki.errors import InputError, quote, suggest
from marki.rules import Factor, When
from marki.scenario.problem import Problem

VIEWS = ("boundary", "hidden", "weights", "proof", "error", "table", "scope")

_MOST_PROOF_CELLS = 50_000  # records × knobs, so that the margin is found at once


def offered(problem: Problem) -> list[str]:
    """The views that suit a machine, with the one to begin with first."""
    return [view for view in VIEWS if not needs(view, problem)]


def require(view: str, problem: Problem) -> None:
    """Raise InputError, saying why, unless this is a view that suits the machine."""
    if view not in VIEWS:
        raise InputError(f"There is no view called {quote(view)}. {suggest(view, VIEWS)}")
    if lacking := needs(view, problem):
        others = ", ".join(offered(problem))
        raise InputError(f"The {view} view needs {lacking}. This machine has: {others}.")


def needs(view: str, problem: Problem) -> str:
    """What a machine lacks for a view. It is empty if the view suits."""
    rows, rig = problem.records.rows, problem.rig
    lacks: dict[str, object] = {}
    if view == "boundary":
        lacks = {
            "a table's columns, not pictures": rows.shape,
            "two inputs or more": rows.width < 2,
            "a machine with no feedback": problem.unit.feedback,
            "classes, not values": problem.classes.values,
            "records": not len(rows),
        }
    elif view == "hidden":
        lacks = {
            "hidden or association units": not (rig.hidden or rig.wiring),
            "one response unit, so two classes at most": problem.units > 1,
            "classes, not values": problem.classes.values,
            "records": not len(rows),
        }
    elif view == "proof":
        lacks = _lacks_for_proof(problem)
    elif view == "error":
        lacks = {"records with targets": not problem.classes.labels or not len(rows)}
    return next((what for what, lacking in lacks.items() if lacking), "")


def _lacks_for_proof(problem: Problem) -> dict[str, object]:
    unit, training = problem.unit, problem.training
    corrects_by_target = (training.rule.when, training.rule.factor) == (When.MISTAKE, Factor.TARGET)
    cells = len(problem.records) * problem.knobs
    return {
        "one response unit, so two classes at most": problem.units > 1,
        "the hebbian rule with ±1 targets": not corrects_by_target or unit.coding == "binary",
        "the alpha system, with no decay": training.system != "alpha" or training.decay,
        "one correction at each mistake": training.batch or not training.quantised,
        "a start of zeros": problem.start().counts.any(),
        "a threshold and a band of 0": unit.threshold or unit.band,
        "ideal hardware": problem.hardware.faults,
        "records": not cells,
        f"no more than {_MOST_PROOF_CELLS:,} records × knobs": cells > _MOST_PROOF_CELLS,
    }
