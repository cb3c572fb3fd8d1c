"""Plots: the views of a finished run, side by side in one matplotlib figure."""

import math
from collections.abc import Sequence

import numpy as np

from marki.charts import catalogue
from marki.charts.error import error_curve, loss_curve
from marki.charts.hidden import hidden_space
from marki.charts.makers import Maker, makers
from marki.charts.moment import PRINT, Moment
from marki.charts.plot_painter import foot_depth, paint
from marki.charts.scope import Oscillogram
from marki.charts.shapes import Chart
from marki.charts.table import ROWS, worked_table
from marki.charts.trail import Trail, waypoint_of
from marki.charts.weights import history
from marki.errors import InputError, quote, suggest
from marki.numeric.engine import Numeric
from marki.report.plots import Plot, literal
from marki.results.engines import quickest, started
from marki.results.run import Run
from marki.scenario.problem import Problem

# Single charts that have a name of their own, and the view that each belongs to
_PARTS: dict[str, tuple[str, Maker]] = {
    "history": ("weights", history),
    "curve": ("error", error_curve),
    "epochs": ("error", error_curve),
    "loss": ("error", loss_curve),
}
_STEPS_FOLLOWED = 20_000  # one by one; of a longer run only the epochs' ends are drawn
_MOST_PRODUCTS = 2 * 10**9  # waypoints × records × knobs: about a second's scoring
_SCOPE_RECORDS, _SCOPE_KNOBS = 8, 3
_SIDE, _TITLE, _ABOVE, _LEFT, _RIGHT = 3.6, 0.4, 0.35, 0.85, 0.25  # inches
_MOST_IN_A_ROW = 3


def check_views(views: Sequence[str], problem: Problem) -> None:
    """Raise InputError for a name that is unknown, or that does not suit the machine."""
    for name in views:
        if name not in _PARTS and name not in catalogue.VIEWS:
            hint = suggest(name, [*catalogue.VIEWS, *_PARTS])
            raise InputError(f"There is no plot called {quote(name)}. {hint}")
        view, maker = _PARTS.get(name, (name, None))
        catalogue.require(view, problem)
        if maker and maker not in makers(view, problem):
            raise InputError(f"The {name} plot needs a rule with a teacher.")


def figure(run: Run, views: Sequence[str] = ()) -> Plot:
    """The named views, or with no names the boundary, the weights over time and the error curve.

    Raises InputError for a view that is unknown or does not suit the run.
    """
    check_views(views, run.problem)
    return laid_out(charts_of(run, views), run.problem.scenario.title)


def laid_out(charts: Sequence[Chart], title: str = "", side: float = _SIDE) -> Plot:
    """Charts in rows under any title. A field is `side` inches square, unless any is wide."""
    columns = 2 if len(charts) == 4 else min(len(charts), _MOST_IN_A_ROW)
    rows = math.ceil(len(charts) / columns)
    w, h = (2.3 * side, 1.4 * side) if any(chart.wide for chart in charts) else (side, side)
    across, down = _LEFT + w + _RIGHT, _ABOVE + h + max(map(foot_depth, charts))
    width, height = columns * across, rows * down + (_TITLE if title else 0)
    plot = Plot(figsize=(width, height))
    plot.suptitle(literal(title), y=1 - 0.12 / height, wrap=True)
    for number, chart in enumerate(charts):
        row, column = divmod(number, columns)
        x, y = column * across + _LEFT, (rows - row) * down - _ABOVE - h
        paint(plot.add_axes((x / width, y / height, w / width, h / height)), chart)
    plot.choose_fonts()
    return plot


def charts_of(run: Run, views: Sequence[str]) -> list[Chart]:
    """The charts of views that suit the run, in order."""
    problem, moment = run.problem, _last_moment(run)
    if moment.too_large and not (views and {*views} <= {"scope", "table"}):
        raise InputError("The weights are too large to draw. Lower the rate.")
    charts: list[Chart] = []
    with np.errstate(all="ignore"):
        if not views:
            return [make(moment, 1) for make in _usual(problem)]
        for name in views:
            if name == "scope":
                charts.append(
                    Oscillogram(run.setup, _SCOPE_RECORDS, most_knobs=_SCOPE_KNOBS).chart(3)
                )
            elif name == "table":
                charts.append(worked_table(problem, run.steps[-ROWS:]))
            else:
                chosen = [_PARTS[name][1]] if name in _PARTS else makers(name, problem)
                charts += [make(moment, 1) for make in chosen]
    return charts


def _usual(problem: Problem) -> list[Maker]:
    offered, rule = catalogue.offered(problem), problem.scenario.training.rule
    chosen: list[Maker] = [history]
    if "hidden" in offered and len(problem.rig.hidden or ()) == 2:
        chosen.insert(0, hidden_space)
    if "boundary" in offered and problem.records.rows.width <= 3:
        chosen.insert(0, makers("boundary", problem)[0])
    if "error" in offered:
        chosen += [error_curve, loss_curve] if rule.smooth and rule.taught else [error_curve]
    return chosen


def _last_moment(run: Run) -> Moment:
    problem, start = run.problem, run.setup.state
    products = max(len(problem.records) + len(problem.test or ()), 1) * problem.knobs
    most = min(max(_MOST_PRODUCTS // products, 30), PRINT.waypoints)
    trail = Trail(problem, start, most)
    engine = started(quickest(problem), problem, start)
    if isinstance(engine, Numeric) and len(run.steps) > _STEPS_FOLLOWED:
        last = run.state.step
        for stop in (*trail.stops_before(last, min(run.state.epochs + 1, most - 2)), last):
            engine.run_on(stop - engine.log.step)
            trail.leap_to(engine.state())
    else:
        for step in engine.steps():
            trail.note(step)
    now = waypoint_of(problem, run.state)
    return Moment(problem, now, trail, first_problem=problem, readout=run.classifier)
