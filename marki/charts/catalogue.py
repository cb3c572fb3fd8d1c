"""The views by name, which of them suit a machine, and the charts that make up each."""

from collections.abc import Callable

from marki.charts.boundary import boundary
from marki.charts.cube import cube
from marki.charts.error import error_curve, loss_curve
from marki.charts.hidden import hidden_space
from marki.charts.moment import Moment
from marki.charts.proof import proof, proof_close_up
from marki.charts.shapes import Chart
from marki.charts.weight_space import error_surface, weight_space
from marki.charts.weights import history, picture_shape, pictures
from marki.errors import InputError, quote, suggest
from marki.rules import Factor, When
from marki.scenario.problem import Problem

VIEWS = ("boundary", "hidden", "weights", "proof", "error", "table", "scope")

Maker = Callable[[Moment, float], Chart]  # it takes the width of the chart's room over its height

_MOST_PROOF_CELLS = 50_000  # records × knobs, so that the margin is found at once
_MOST_KNOBS_CUT = 5  # of a machine whose weight space is shown by a cut through it
_MOST_KNOBS_OF_A_BOWL = 64  # any cut through a surface of squared errors is a bowl too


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
    rows, unit, training = problem.records.rows, problem.unit, problem.training
    values, cells = problem.classes.values, len(rows) * problem.knobs
    by_target = training.rule.when == When.MISTAKE and training.rule.factor == Factor.TARGET
    lacks: dict[str, dict[str, object]] = {
        "boundary": {
            "a table's columns, not pictures": rows.shape,
            "two inputs or more": rows.width < 2,
            "a machine with no feedback": unit.feedback,
            "classes, not values": values,
            "records": not cells,
        },
        "hidden": {
            "hidden or association units": problem.rig.weighs_columns,
            "one response unit, so two classes at most": problem.units > 1,
            "classes, not values": values,
            "records": not cells,
        },
        "proof": {
            "one response unit, so two classes at most": problem.units > 1,
            "the hebbian rule with ±1 targets": not by_target or unit.coding == "binary",
            "the alpha system, with no decay": training.system != "alpha" or training.decay,
            "one correction at each mistake": training.batch or not training.quantised,
            "a start of zeros": problem.start().counts.any(),
            "a threshold and a band of 0": unit.threshold or unit.band,
            "ideal hardware": problem.hardware.faults,
            "records": not cells,
            f"no more than {_MOST_PROOF_CELLS:,} records × knobs": cells > _MOST_PROOF_CELLS,
        },
        "error": {"records with targets": not problem.classes.labels or not cells},
    }
    return next((what for what, lacking in lacks.get(view, {}).items() if lacking), "")


def makers(view: str, problem: Problem) -> list[Maker]:
    """What makes each chart of a view that suits the machine, with the chief one first.

    The scope and the table have none, since they are made from steps.
    """
    rule, one_unit = problem.rule, problem.units == 1
    most_knobs = _MOST_KNOBS_OF_A_BOWL if view == "error" and rule.fits_sums else _MOST_KNOBS_CUT
    has_plane = one_unit and rule.taught and problem.records and 2 <= problem.knobs <= most_knobs
    charts: dict[Maker, object] = {}  # each with whether it suits
    match view:
        case "boundary":
            in_a_box = problem.records.rows.width == 3 and problem.rig.weighs_columns
            charts = {cube: in_a_box and one_unit, boundary: True}
        case "hidden":
            charts = {hidden_space: True, boundary: not needs("boundary", problem)}
        case "weights":
            has_plane = has_plane and not problem.classes.values
            charts = {weight_space: has_plane, pictures: picture_shape(problem), history: True}
        case "proof":
            charts = {proof: True, proof_close_up: True}
        case "error" if rule.smooth:
            charts = {error_surface: has_plane, loss_curve: rule.taught, error_curve: True}
        case "error":
            charts = {error_curve: True, error_surface: has_plane, loss_curve: rule.taught}
    return [maker for maker, suits in charts.items() if suits]
