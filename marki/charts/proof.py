"""Novikoff's proof as a picture: two bounds that close in on the weights.

From zero, after k corrections, w·u ≥ ηγk and ‖w‖ ≤ ηR√k. Since w·u ≤ ‖w‖, k ≤ (R/γ)².
"""

from functools import lru_cache
from typing import NamedTuple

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


class Margin(NamedTuple):
    """R, γ and u, in floats. Where no weights get every record right, γ is 0 and u is None."""

    radius: float
    gamma: float
    u: Floats | None


@lru_cache(4)
def margin_of(problem: Problem) -> Margin:
    """The widest margin of a machine with one response unit."""
    sample = sample_of(problem, problem.records, len(problem.records), 0)
    signed = sample.signals * sample.records.targets
    radius = float(np.linalg.norm(signed, axis=1).max())
    # The point of the hull of the t·x that is nearest to the origin is γu.
    matrix = np.vstack([signed.T / (radius or 1), np.ones(len(signed))])
    shares = non_negative_fit(matrix, np.eye(len(matrix))[-1])
    nearest = shares @ signed
    u = nearest / (np.linalg.norm(nearest) or 1)
    gamma = float((signed @ u).min())
    return Margin(radius, gamma, u) if gamma > 1e-9 * radius else Margin(radius, 0, None)


def proof(moment: Moment, aspect: float) -> Chart:
    """Both bounds, as far as the point where they meet."""
    radius, gamma, _u = margin_of(moment.problem)
    if not gamma:
        return proof_close_up(moment, aspect)
    end = max(1.12 * (radius / gamma) ** 2, moment.now.corrections + 1)
    return _chart(moment, end, _("Why it must stop"))


def proof_close_up(moment: Moment, aspect: float) -> Chart:
    """The same, only as far as the run has come."""
    end = axis_end(0, moment.now.corrections + 1, _LEAST_CORRECTIONS)
    separable = margin_of(moment.problem).gamma > 0
    return _chart(moment, end, _("The corrections so far") if separable else _("Must it stop?"))


def _chart(moment: Moment, end: float, title: str) -> Chart:
    radius, gamma, u = margin_of(moment.problem)
    rate = float(moment.problem.training.rate)
    eta = "" if rate == 1 else "η"
    done = np.array([point.corrections for point in moment.waypoints], float)
    done[-1] += moment.turned
    top, bottom = 1.1 * rate * max(radius * end**0.5, gamma * end) or 1, 0.0
    ks = end * np.linspace(0, 1, 40) ** 2
    upper = np.column_stack([ks, rate * radius * np.sqrt(ks)])
    lengths = np.column_stack([done, np.linalg.norm(moment.path, axis=1)])
    shapes: list[Shape] = [
        Polyline(upper, "negative", 2.5, dashed=True),
        Annotation(upper[26] + (0, 0.07 * top), f"‖w‖ ≤ {eta}R√k", "negative", "right"),
        *tipped(Polyline(lengths, "negative", 4, name="‖w‖"), "square"),
    ]
    figures = f"R = {radius:.3g}"
    caption = _("No weights get every record right, so there is no γ, and nothing stops it.")
    if u is not None:
        bound, slope = (radius / gamma) ** 2, rate * gamma
        lower = np.outer((0, end), (1, slope))
        meeting = np.array([(bound, slope * bound)])
        along = np.column_stack([done, moment.path @ u])
        spot = 0.62 * end, max(0.62 * slope * end - 0.08 * top, 0.05 * top)
        shapes = [
            Area(
                np.vstack([upper[ks < bound], min(bound, end) * np.array([1, slope])]), "text", 0.07
            ),
            Polyline(lower, "positive", 2.5, dashed=True),
            Annotation(spot, f"w·u ≥ {eta}γk", "positive", "left"),
            *shapes,
            *tipped(Polyline(along, "positive", 3, name="w·u")),
            Markers(meeting, "text", "disc", 8),
        ]
        bottom = min(0, 1.1 * along[:, 1].min())
        figures += f", γ = {gamma:.3g}, (R/γ)² = {bound:,.1f}".removesuffix(".0")
        caption = _("w·u cannot pass ‖w‖, so corrections ≤ (R/γ)².")
    if moment.by_hand or moment.trail.start.knobs.counts.any():
        caption = _("The bounds are sure only for a run from zero that is left alone.")
    across = Axis(_("corrections k"), whole=True)
    return Chart(title, Frame(0, end, bottom, top), across, Axis(), shapes, figures, caption)
