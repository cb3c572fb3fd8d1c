"""Plots: the views of a finished run, side by side in one matplotlib figure."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from marki.charts.catalogue import VIEWS, Maker, makers, needs, require
from marki.charts.error import error_curve, loss_curve
from marki.charts.hidden import hidden_space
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
_FROM_STEPS = {"scope", "table"}  # the other views are made from a moment
_STEPS_FOLLOWED = 20_000  # one by one; of a longer run only the epochs' ends are drawn
_MOST_PRODUCTS = 2 * 10**9  # waypoints × records × knobs: about a second's scoring
_SCOPE_RECORDS, _SCOPE_KNOBS = 8, 3
_SIDE, _TITLE, _ABOVE, _LEFT, _RIGHT = 3.6, 0.4, 0.35, 0.85, 0.25  # inches
_MOST_IN_A_ROW = 3


def check_views(views: Sequence[str], problem: Problem) -> None:
    """Raise InputError for a name that is unknown, or that does not suit the machine."""
    for name in views:
        if name not in _PARTS and name not in VIEWS:
            hint = suggest(name, [*VIEWS, *_PARTS])
            raise InputError(f"There is no plot called {quote(name)}. {hint}")
        view, maker = _PARTS.get(name, (name, None))
        require(view, problem)
        if maker and maker not in makers(view, problem):
            raise InputError(f"The {name} plot needs a rule with a teacher.")


def figure(run: Run, views: Sequence[str] = ()) -> Plot:
    """The named views, or with no names the boundary, the weights over time and the error curve.

    Raises InputError for a view that is unknown or does not suit the run.
    """
    check_views(views, run.problem)
    wide = not _FROM_STEPS.isdisjoint(views)
    return laid_out(charts_of(run, views), run.problem.scenario.title, wide=wide)


def laid_out(
    charts: Sequence[Chart], title: str = "", side: float = _SIDE, *, wide: bool = False
) -> Plot:
    """Charts in rows under any title. A field is `side` inches square, unless they are `wide`."""
    columns = 2 if len(charts) == 4 else min(len(charts), _MOST_IN_A_ROW)
    rows = math.ceil(len(charts) / columns)
    w, h = (2.3 * side, 1.4 * side) if wide else (side, side)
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
    if moment.too_large and not (views and {*views} <= _FROM_STEPS):
        raise InputError("The weights are too large to draw. Lower the rate.")
    with np.errstate(all="ignore"):
        charts = [] if views else [make(moment, 1) for make in _usual(problem)]
        for name in views:
            if name == "scope":
                scope = Oscillogram(run.setup, _SCOPE_RECORDS, most_knobs=_SCOPE_KNOBS)
                charts.append(scope.chart(3))
            if name == "table":
                charts.append(worked_table(problem, run.steps[-ROWS:]))
            chosen = _PARTS[name][1:] if name in _PARTS else makers(name, problem)
            charts += [make(moment, 1) for make in chosen]
    return charts


def _usual(problem: Problem) -> Iterator[Maker]:
    if not needs("boundary", problem) and problem.records.rows.width <= 3:
        yield makers("boundary", problem)[0]
    if not needs("hidden", problem) and len(problem.rig.hidden or ()) == 2:
        yield hidden_space
    yield history
    if not needs("error", problem):
        yield error_curve
        if problem.rule.smooth and problem.rule.taught:
            yield loss_curve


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
    return Moment(problem, now, trail, problem, readout=run.classifier)
