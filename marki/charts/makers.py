"""The charts that make up each view of a moment. The scope and the table are made from steps."""

from collections.abc import Callable

from marki.charts.boundary import boundary
from marki.charts.catalogue import needs
from marki.charts.cube import cube
from marki.charts.error import error_curve, loss_curve
from marki.charts.hidden import hidden_space
from marki.charts.moment import Moment
from marki.charts.proof import proof, proof_close_up
from marki.charts.shapes import Chart
from marki.charts.surface import error_surface
from marki.charts.weight_space import weight_space
from marki.charts.weights import history, picture_shape, pictures
from marki.scenario.problem import Problem

Maker = Callable[[Moment, float], Chart]  # it takes the width of the chart's room over its height

_MOST_KNOBS_CUT = 5  # of a machine whose weight space is shown by a cut through it
_MOST_KNOBS_OF_A_BOWL = 64  # any cut through a surface of squared errors is a bowl too


def makers(view: str, problem: Problem) -> list[Maker]:
    """What makes each chart of a view that suits the machine, with the chief one first."""
    rule = problem.rule
    one_taught_unit = problem.units == 1 and rule.taught and len(problem.records) > 0
    most_knobs = _MOST_KNOBS_OF_A_BOWL if view == "error" and rule.fits_sums else _MOST_KNOBS_CUT
    has_plane = one_taught_unit and 2 <= problem.knobs <= most_knobs
    match view:
        case "boundary":
            in_a_box = problem.records.rows.width == 3 and problem.rig.weighs_columns
            return [cube, boundary] if in_a_box and problem.units == 1 else [boundary]
        case "hidden":
            return [hidden_space] if needs("boundary", problem) else [hidden_space, boundary]
        case "weights" if has_plane and not problem.classes.values:
            return [weight_space, history]
        case "weights":
            return [pictures, history] if picture_shape(problem) else [history]
        case "proof":
            return [proof, proof_close_up]
        case "error" if rule.smooth and rule.taught:
            curves: list[Maker] = [loss_curve, error_curve]
            return [error_surface, *curves] if has_plane else curves
        case "error" if has_plane:
            return [error_curve, error_surface, loss_curve]
        case "error":
            return [error_curve, loss_curve] if rule.taught else [error_curve]
    raise ValueError(f"The {view} view is not made from a moment.")
