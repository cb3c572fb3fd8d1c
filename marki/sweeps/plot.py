"""A sweep's means with their spread, drawn with matplotlib."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from marki.exact.numerals import read_number
from marki.report.plots import COLOURS, MARKERS, Plot, literal
from marki.sweeps.report import as_typed, assignments, caption, measure_name
from marki.sweeps.sweep import CombinationRuns, Sweep
from marki.sweeps.trial import SHARES

_MOST_MARKED = 30  # points on a line, or names along an axis
_MOST_NAMED = 18  # lines: past this their styles repeat, so a legend would mislead
_LOG_AXIS_RATIO = 1.5  # values that each grow by this factor or more get a logarithmic axis
_Z_95 = 1.96  # standard deviations that hold 95% of a bell curve
_LINE_STYLES = ("-", "--", ":")


def figure(sweep: Sweep, wanted: Sequence[str] = ()) -> Figure:
    """A panel for each `wanted` measure: curves, or a histogram if no setting was varied."""
    measures = sweep.measures(wanted) if wanted else [_default_measure(sweep)]
    plot = Plot(figsize=(1.6 + 4.8 * len(measures), 4.2), layout="constrained")
    plot.suptitle(f"{literal(sweep.plan.title)}\n{caption(sweep, measures)}", size="medium")
    draw = _curves if sweep.plan.vary else _histogram
    panels = plot.subplots(1, len(measures), squeeze=False)[0]
    for axes, measure in zip(panels, measures, strict=True):
        draw(axes, sweep, measure)
    marks, labels = max(
        (axes.get_legend_handles_labels() for axes in panels), key=lambda each: len(each[0])
    )
    if 1 < len(marks) <= _MOST_NAMED:
        columns = max(1, 90 // (10 + max(map(len, labels))))
        plot.legend(marks, labels, loc="outside lower center", ncols=columns, fontsize="small")
    plot.choose_fonts()
    return plot


def _default_measure(sweep: Sweep) -> str:
    """The last that the sweep has, but not accuracy if every run has settled at 100%."""
    settled = all(run.verdict == "settled" for run in sweep.runs)
    return [name for name in sweep.measures() if not (settled and name == "accuracy")][-1]


def _histogram(axes: Axes, sweep: Sweep, measure: str) -> None:
    amounts = [amount for run in sweep.runs if (amount := getattr(run, measure)) is not None]
    if measure == "separable":
        axes.bar(["no", "yes"], [amounts.count(False), amounts.count(True)], color=COLOURS[1])
    else:
        axes.hist(amounts, "sturges", color=COLOURS[1], edgecolor="white")
    axes.set(xlabel=measure_name(measure), ylabel="runs")
    axes.yaxis.set_major_locator(MaxNLocator("auto", integer=True))
    if "accuracy" in measure:
        axes.xaxis.set_major_formatter(PercentFormatter(1))


def _curves(axes: Axes, sweep: Sweep, measure: str) -> None:
    """The first varied setting runs along the axis. Each combination of the others has a line."""
    across = next(iter(sweep.plan.vary))
    places, numeric = _set_up_x_axis(axes, [as_typed(value) for value in sweep.plan.vary[across]])
    lines: dict[str, dict[float, CombinationRuns]] = defaultdict(dict)
    for group in sweep.groups:
        others = dict(group.settings)
        place = places[as_typed(others.pop(across))]
        if group.spread(measure):
            lines[", ".join(assignments(others))][place] = group

    for number, (label, points) in enumerate(lines.items()):
        x = np.array(sorted(points))
        mean, low, high = np.array([_mean_and_band(points[p], measure) for p in x]).T
        # When the colours run out, they come round again with the next line style.
        repeat, which = divmod(number, len(COLOURS))
        colour, marker, label = COLOURS[which], MARKERS[which], literal(label)
        formula = np.array([points[p].cover for p in x], float)
        beside_formula = measure == "separable" and not np.isnan(formula).all()
        if beside_formula:
            named = "Cover's formula" in axes.get_legend_handles_labels()[1]
            name = None if named else "Cover's formula"
            axes.plot(x, formula, "-" if numeric else "_", c="black", lw=1, label=name)
            label = label or "measured, with its 95% interval"
        if numeric and not beside_formula:
            style = _LINE_STYLES[repeat % len(_LINE_STYLES)]
            if len(x) <= _MOST_MARKED:
                style = marker + style
            axes.plot(x, mean, style, c=colour, ms=4, label=label)
            axes.fill_between(x, low, high, color=colour, alpha=0.15, lw=0)
        else:
            offset = 0 if numeric else 0.4 * ((number + 0.5) / len(lines) - 0.5)
            errors = (mean - low, high - mean)
            axes.errorbar(x + offset, mean, errors, fmt=marker, c=colour, capsize=4, label=label)
    axes.set(xlabel=across, ylabel=measure_name(measure))
    axes.grid(alpha=0.25)
    if measure in SHARES:
        axes.yaxis.set_major_formatter(PercentFormatter(1))


def _mean_and_band(group: CombinationRuns, measure: str) -> tuple[float, float, float]:
    """The mean, and one standard deviation either way within the runs' own range.

    The separable share has Wilson's 95% interval instead, since each run says only yes or no.
    """
    mean, sd, least, most = np.nan_to_num(np.array(group.spread(measure), float)).tolist()
    if measure != "separable":
        return mean, max(mean - sd, least), min(mean + sd, most)
    weight = _Z_95**2 / sum(run.separable is not None for run in group.runs)
    middle = (mean + weight / 2) / (1 + weight)
    reach = (weight * mean * (1 - mean) + weight**2 / 4) ** 0.5 / (1 + weight)
    return mean, min(middle - reach, mean), max(middle + reach, mean)


def _set_up_x_axis(axes: Axes, names: Sequence[str]) -> tuple[dict[str, float], bool]:
    """Each value's place along the axis, and whether the values are numbers to join by a line."""
    places = {name: float(number) for name in names if (number := read_number(name)) is not None}
    numeric = len(places) == len(set(names)) > 1
    if numeric:
        x = np.array(sorted(places.values()))
        if len(x) < 4 or x[0] <= 0 or (x[1:] < _LOG_AXIS_RATIO * x[:-1]).any():
            axes.xaxis.set_major_locator(MaxNLocator("auto", integer=not (x % 1).any()))
            return places, True
        axes.set_xscale("log")
        axes.minorticks_off()
    else:
        places = {name: place for place, name in enumerate(dict.fromkeys(names))}
        axes.set_xlim(-0.5, len(places) - 0.5)
    named = list(places)[:: 1 + len(places) // _MOST_MARKED]
    labels = [literal(name if len(name) <= 30 else "…" + name[-29:]) for name in named]
    crowded = sum(map(len, labels)) > 50
    axes.set_xticks([places[name] for name in named], labels, rotation=90 if crowded else 0)
    return places, numeric
