"""A sweep as a document to read, or as JSON or CSV: a row for each combination, or for each run."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from marki.exact.numerals import count, plain, short, to_json
from marki.report import escaping, printed, wording
from marki.report.data import csv_lines
from marki.report.document import Block, Grid, Heading, Lines
from marki.report.worked import WIDEST
from marki.results.accuracy import baseline
from marki.scenario.problem import Problem
from marki.scenario.writing import storable
from marki.sweeps.sweep import ENDINGS, CombinationRuns, Spread, Sweep
from marki.sweeps.trial import ERRORS, MEASURES, SHARES, TrialOutcome

_NO_VALUE = "·"


def document(sweep: Sweep, wanted: Sequence[str] = (), *, runs: bool = False) -> Iterator[Block]:
    """The table of the `wanted` measures: a row for each combination, or with `runs` each run."""
    measures = sweep.measures_to_read(wanted)
    names, titles = list(sweep.plan.vary), [*map(measure_name, measures)]
    yield Heading(sweep.plan.title)
    if runs:
        narrow = all(sum(map(len, run.knobs)) <= WIDEST for run in sweep.runs)
        rows = (_run_row(run, measures, weights=narrow) for run in sweep.runs)
        header = [*names, "seed", "verdict", *titles]
        if narrow:
            header.append("weights")
        yield Grid(header, rows)
        return
    yield Lines([caption(sweep, measures)])
    if with_formula := shows_formula(sweep, measures):
        titles.append("Cover's formula")
    rows = (_group_row(group, measures, with_formula=with_formula) for group in sweep.groups)
    yield Grid([*names, "verdicts", *titles], rows)


def shows_formula(sweep: Sweep, measures: Sequence[str]) -> bool:
    """Whether Cover's formula has a measured share to stand beside."""
    return "separable" in measures and any(c.cover is not None for c in sweep.plan.combinations)


def caption(sweep: Sweep, measures: Sequence[str]) -> str:
    """A sentence that says how many runs there were, and over which seeds."""
    plan = sweep.plan
    if sweep.cut_short or plan.seeds == 1:
        return f"{count(len(sweep.runs), 'run')}."
    first = plan.combinations[0].first_seed
    seeds = f"seeds {first} to {first + plan.seeds - 1}"
    if list(measures) == ["separable"]:
        return f"{count(len(plan), 'run')}: the share proved separable over {seeds}."
    return f"{count(len(plan), 'run')}: mean ± standard deviation over {seeds}."


def notices(sweep: Sweep) -> list[str]:
    """Warnings: that the sweep was cut short, that runs failed, or that seeds change nothing.

    They also give the baseline, and say how to repeat a run where its settings are not enough.
    """
    plan = sweep.plan
    lines = []
    if sweep.cut_short:
        lines.append(f"{sweep.cut_short}: {len(sweep.runs):,} of {len(plan):,} runs had finished.")
    if failed := [run for run in sweep.runs if run.error]:
        first = ", ".join([*assignments(failed[0].settings), f"seed {failed[0].seed}"])
        lines.append(
            f"The means leave out {count(len(failed), 'failed run')}. "
            f"The first ({first}): {failed[0].error}"
        )
    unproved = sum(run.separable is None and not run.error for run in sweep.runs)
    if unproved and "separable" in sweep.measures():
        lines.append(f"The separable share leaves out {count(unproved, 'run')} too hard to prove.")
    no_chance = not plan.uses_chance and (plan.seeds > 1 or not plan.vary)
    if no_chance or _seeds_all_agree(sweep):
        lines.append(f"Every seed gives the same run. {_cure_for_one_run(sweep)}")
    if plan.repeats_need_prepare:
        lines.append(
            "To repeat one of these runs alone, give --prepare with its settings and seed."
        )
    return [*_yardsticks(plan.problem), *lines]


def _yardsticks(problem: Problem) -> list[str]:
    """Sentences on what to set the scores of a sweep beside, from the problem of its first run.

    An exercise with no test has none.
    """
    if not problem.classes.labels or problem.classes.are_amounts:
        return []
    if problem.test is None and not problem.scenario.prepared:
        return []
    share = wording.percent(baseline(problem, (problem.test or problem.records).targets).accuracy)
    which = "test" if problem.test else "training"
    return [
        f"In the first run, always giving the commonest training class gets {share} of the "
        f"{which} records right.",
        *(printed.repeats(problem) if problem.test else ()),
    ]


def _seeds_all_agree(sweep: Sweep) -> bool:
    """Whether each combination has several runs, and they all came to the same."""

    def result(run: TrialOutcome) -> object:
        knobs = [(unit.per, unit.counts.tolist()) for unit in run.knobs]
        return run.verdict, [getattr(run, name) for name in MEASURES], knobs

    groups = [group.runs for group in sweep.groups]
    return bool(groups) and all(
        len(runs) > 1 and all(not run.error and result(run) == result(runs[0]) for run in runs)
        for runs in groups
    )


def _cure_for_one_run(sweep: Sweep) -> str:
    if any(template.resumes for template in sweep.plan.templates.values()):
        return (
            "A saved machine keeps its weights and its wiring, and learns no more once it has "
            "settled. To train it afresh on each seed, give --start random."
        )
    if sweep.plan.uses_chance:
        return "Chance made no difference here."
    return "Try a random start or a shuffled order."


def as_json(sweep: Sweep, wanted: Sequence[str]) -> Iterator[str]:
    """The lines of one JSON object: the groups, and then each run on a line of its own."""
    measures = sweep.measures(wanted)
    groups = [_group_entry(group, measures) for group in sweep.groups]
    head = {"planned": len(sweep.plan), "cut_short": sweep.cut_short, "groups": groups}
    yield to_json(head).removesuffix("}") + ', "runs": ['
    names = ("seed", "verdict", *measures, "error", "weights")
    for run in sweep.runs:
        entry = {"settings": storable(run.settings)} | {name: getattr(run, name) for name in names}
        comma = "" if run is sweep.runs[-1] else ","
        yield to_json(entry) + comma
    yield "]}"


def as_csv(sweep: Sweep, wanted: Sequence[str], *, runs: bool) -> Iterator[str]:
    """The lines of a CSV table: a row for each combination, or with `runs` each run."""
    measures = sweep.measures(wanted)
    if runs:
        knobs = max((sum(map(len, run.knobs)) for run in sweep.runs), default=0)
        header = ["seed", "verdict", *measures, *(f"knob_{knob}" for knob in range(knobs))]
        rows = (_run_cells(run, measures, knobs) for run in sweep.runs)
    else:
        header = ["runs", *ENDINGS, *(f"{m}_{part}" for m in measures for part in Spread._fields)]
        if with_formula := shows_formula(sweep, measures):
            header.append("cover")
        rows = (_group_cells(group, measures, with_formula=with_formula) for group in sweep.groups)
    return csv_lines(chain([[*sweep.plan.vary, *header]], rows))


def measure_name(measure: str) -> str:
    """A measure as a heading or an axis has it: `test accuracy`."""
    return measure.replace("_", " ")


def as_typed(value: Any) -> str:
    """A setting's value, as it would be typed."""
    stored = storable(value)
    return stored if isinstance(stored, str) else to_json(stored)


def assignments(settings: Mapping[str, Any]) -> list[str]:
    """Each setting as `name = value`."""
    return [f"{name} = {as_typed(value)}" for name, value in settings.items()]


def _amount(measure: str, value: float | None) -> str:
    if value is None:
        return _NO_VALUE
    if isinstance(value, bool):
        return "yes" if value else "no"
    if measure in ERRORS:
        return short(value)
    return wording.percent(value) if measure in SHARES else f"{value:,.1f}".removesuffix(".0")


def _group_row(group: CombinationRuns, measures: Sequence[str], *, with_formula: bool) -> list[str]:
    verdicts = ", ".join(f"{times:,} {verdict}" for verdict, times in group.verdicts.items())
    row = [*map(as_typed, group.settings.values()), verdicts]
    for name in measures:
        row.append(_mean_and_sd(name, group.spread(name)))
    if with_formula:
        row.append(_amount("separable", group.cover))
    return row


def _mean_and_sd(measure: str, spread: Spread | None) -> str:
    if spread is None:
        return _NO_VALUE
    mean = _amount(measure, spread.mean)
    if spread.sd is None or measure == "separable":  # the share of yeses says it all
        return mean
    return f"{mean} ± {_amount(measure, spread.sd).removesuffix('%')}"


def _run_row(run: TrialOutcome, measures: Sequence[str], *, weights: bool) -> list[str]:
    row = [*map(as_typed, run.settings.values()), str(run.seed), run.verdict]
    row += [_amount(name, getattr(run, name)) for name in measures]
    if weights:
        row.append(" ".join(map(wording.vector, run.weights)) or _NO_VALUE)
    return row


def _group_entry(group: CombinationRuns, measures: Sequence[str]) -> dict[str, Any]:
    entry = {
        "settings": storable(group.settings),
        "runs": len(group.runs),
        "verdicts": group.verdicts,
    }
    for name in measures:
        spread = group.spread(name)
        entry[name] = spread._asdict() if spread else None
    if "separable" in measures:
        entry["cover"] = group.cover
    return entry


def _setting_cells(settings: Mapping[str, Any]) -> list[object]:
    return [escaping.spreadsheet(as_typed(value)) for value in settings.values()]


def _group_cells(
    group: CombinationRuns, measures: Sequence[str], *, with_formula: bool
) -> list[object]:
    verdicts = group.verdicts
    counts = [len(group.runs), *(verdicts.get(ending, 0) for ending in ENDINGS)]
    spreads = (group.spread(name) or [None] * len(Spread._fields) for name in measures)
    cells = [*_setting_cells(group.settings), *counts, *chain.from_iterable(spreads)]
    return [*cells, group.cover] if with_formula else cells


def _run_cells(run: TrialOutcome, measures: Sequence[str], knobs: int) -> list[object]:
    figures = [getattr(run, name) for name in ("seed", "verdict", *measures)]
    weights = [plain(weight) for unit in run.weights for weight in unit]
    return [*_setting_cells(run.settings), *figures, *weights, *[None] * (knobs - len(weights))]
