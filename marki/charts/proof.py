"""Novikoff's proof as a picture: two bounds that close in on the weights.

From zero, after k corrections, w·u ≥ ηγk and ‖w‖ ≤ ηR√k. Since w·u ≤ ‖w‖, k ≤ (R/γ)².
"""

from functools import lru_cache

import numpy as np

from marki.charts.curves import axis_end, tipped
from marki.charts.least_squares import non_negative_fit
from marki.charts.moment import Moment
from marki.charts.polygons import Frame
from marki.charts.sample import sample_of
from marki.charts.shapes import Annotation, Area, Axis, Chart, Markers, Polyline, Shape
from marki.exact.scaled import Floats
from marki.language import _
from marki.scenario.problem import Problem

_LEAST_CORRECTIONS = 4  # along the axis


@lru_cache(4)
def margin_of(problem: Problem) -> tuple[float, float, Floats]:
    """R, γ and u of a machine with one response unit. γ is 0 if no weights get all right."""
    sample = sample_of(problem, problem.records, len(problem.records), 0)
    signed = sample.signals * sample.records.targets
    radius = np.linalg.norm(signed, axis=1).max()
    # The point of the hull of the t·x that is nearest to the origin is γu.
    matrix = np.vstack([signed.T / (radius or 1), np.ones(len(signed))])
    nearest = non_negative_fit(matrix, np.eye(len(matrix))[-1]) @ signed
    u = nearest / (np.linalg.norm(nearest) or 1)
    gamma = min(signed @ u)
    return radius, gamma if gamma > 1e-9 * radius else 0, u


def proof_close_up(moment: Moment, aspect: float) -> Chart:
    """Both bounds, only as far as the run has come."""
    return proof(moment, aspect, close_up=True)


def proof(moment: Moment, aspect: float, *, close_up: bool = False) -> Chart:
    """Both bounds, as far as the point where they meet."""
    radius, gamma, u = margin_of(moment.problem)
    title = _("The corrections so far") if gamma else _("Must it stop?")
    end = axis_end(0, moment.now.corrections + 1, _LEAST_CORRECTIONS)
    bound = (radius / gamma) ** 2 if gamma else 0
    if bound and not close_up:
        title, end = _("Why it must stop"), max(1.12 * bound, moment.now.corrections + 1)
    rate = float(moment.problem.training.rate)
    eta, slope = "" if rate == 1 else "η", rate * gamma
    done: list[float] = [point.corrections for point in moment.waypoints]
    done[-1] += moment.turned
    top, bottom = 1.1 * max(rate * radius * end**0.5, slope * end) or 1, 0
    ks = end * np.linspace(0, 1, 40) ** 2
    upper = np.column_stack([ks, rate * radius * ks**0.5])
    lengths = np.column_stack([done, np.linalg.norm(moment.path, axis=1)])
    shapes: list[Shape] = [
        Polyline(upper, "negative", 2.5, dashed=True),
        Annotation(upper[26] + (0, 0.07 * top), f"‖w‖ ≤ {eta}R√k", "negative", "right"),
        *tipped(Polyline(lengths, "negative", 4, name="‖w‖"), "square"),
    ]
    figures = f"R = {radius:.3g}"
    caption = _("No weights get every record right, so there is no γ, and nothing stops it.")
    if bound:
        lower = np.outer((0, min(bound, end), end), (1, slope))
        along = np.column_stack([done, moment.path @ u])
        spot = 0.62 * end, max(0.62 * slope * end - 0.08 * top, 0.05 * top)
        shapes = [
            Area(np.vstack([upper[ks < bound], lower[1]]), "text", 0.07),
            Polyline(lower, "positive", 2.5, dashed=True),
            Annotation(spot, f"w·u ≥ {eta}γk", "positive", "left"),
            *shapes,
            *tipped(Polyline(along, "positive", name="w·u")),
            Markers(np.outer(bound, (1, slope)), "text", 8),
        ]
        bottom = min(0, 1.1 * along[:, 1].min())
        figures += f", γ = {gamma:.3g}, (R/γ)² = {bound:,.1f}".removesuffix(".0")
        caption = _("w·u cannot pass ‖w‖, so corrections ≤ (R/γ)².")
    if moment.by_hand or moment.path[0].any():
        caption = _("The bounds are sure only for a run from zero that is left alone.")
    across = Axis(_("corrections k"), whole=True)
    return Chart(title, Frame(0, end, bottom, top), shapes, across, Axis(), figures, caption)
