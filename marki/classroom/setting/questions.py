"""An exercise in words and tables: its conventions, its task, its records and its key."""

from collections.abc import Iterator

from marki.classroom.setting.exercise import Exercise
from marki.exact.numerals import pretty
from marki.report import verdicts, wording
from marki.report.document import Blank, Block, Grid, Heading, Lines, Picture
from marki.report.worked import WorkedTable
from marki.scenario.problem import Problem
from marki.scenario.settings import Training, Unit

_CYCLE = "an epoch ends with the weights that it, or an earlier epoch, began with"
_TASKS = {
    "run": f"Work the rule until a whole epoch needs no correction, or until {_CYCLE}.",
    "step": "Present record {record} once. What are the weights then?",
    "stop": (
        "Does the rule ever stop? Work it until you can prove your answer. The answer is yes if a "
        f"whole epoch needs no correction, and no if, in spite of corrections, {_CYCLE}."
    ),
}
_DELTA_RUN = "Work the rule for one epoch."
_SHARES = (2, 2, 5, 2, 2, 2, 6, 6)  # of the blank table's width: vectors need the most room


def rules(exercise: Exercise) -> list[str]:
    """The paragraphs that state the conventions at the top of a sheet."""
    problem = exercise.problem
    unit, training = problem.scenario.unit, problem.scenario.training
    order = "from the last to the first" if training.order == "reverse" else "in the order given"
    return [
        f"Take the records {order}. Each record is one step, and one pass through all of them is "
        "an epoch. A record has its inputs x and its target t.",
        _sum_rule(problem),
        output_rule(unit),
        _correction_rule(training),
    ]


def _sum_rule(problem: Problem) -> str:
    weights = wording.knob_names(problem)
    terms = " + ".join(f"{name}·{name.replace('w', 'x')}" for name in weights)
    bias = "There is no bias."
    if bias_input := problem.scenario.unit.bias_input:
        bias = f"The input x₀ is always {pretty(bias_input)}, and its weight w₀ is the bias."
    return f"The weights are w = ({', '.join(weights)}), and the sum is {terms}. {bias}"


def output_rule(unit: Unit) -> str:
    """Two sentences on how the output follows from the sum."""
    high, low = wording.level(unit, 1), wording.level(unit, -1)
    upper, lower = pretty(unit.threshold + unit.band), pretty(unit.threshold - unit.band)
    tie = f"from {lower} to {upper}" if unit.band else f"exactly {upper}"
    output = wording.level(unit, unit.tie_sign)
    if not unit.tie_sign:
        output = f"{pretty(unit.level(0))} (undecided), which matches neither target"
    return (
        f"The output y is {high} if the sum is above {upper}, and {low} if the sum is below "
        f"{lower}. If the sum is {tie}, the output is {output}."
    )


def _correction_rule(training: Training) -> str:
    change = (
        f"Δw = {training.rule.formula} to the weights, where the rate η is {pretty(training.rate)}"
    )
    if not training.rule.fits_sums:
        return (
            f"If the output y differs from the target t, make a correction: add {change}. "
            "Otherwise leave the weights as they are."
        )
    batch = ""
    if training.batch:
        batch = " Save these changes up, and add them all at the end of the epoch."
    return (
        f"For every record, add {change}. Here a is the sum, and not the output y.{batch} "
        "You may round to two decimals or more."
    )


def task(exercise: Exercise) -> str:
    """The start weights, and what to do with them."""
    if exercise.kind == "run" and exercise.problem.scenario.training.rule.fits_sums:
        return f"{_start(exercise)} {_DELTA_RUN}"
    return f"{_start(exercise)} {_TASKS[exercise.kind].format(record=exercise.steps[0].record)}"


def records_grid(exercise: Exercise) -> Grid:
    """The exercise's records, each with its number and its target."""
    problem = exercise.problem
    records, unit = problem.records, problem.scenario.unit
    rows = [
        [str(r + 1), *map(pretty, records.inputs[r].numbers()), wording.level(unit, sign)]
        for r, (sign,) in enumerate(records.targets.tolist())
    ]
    return Grid(["record", *wording.input_names(records.rows), "t"], rows)


def blank_table(exercise: Exercise, rows: int) -> Blank:
    """A table to work the exercise in on paper."""
    return Blank(WorkedTable(exercise.problem).header, _SHARES, rows)


def answer(exercise: Exercise, picture: str | None) -> Iterator[Block]:
    """An exercise's key. `picture` names the file of its plot, if it has one."""
    run, table = exercise.run, WorkedTable(exercise.problem)
    yield Heading(run.problem.scenario.title)
    yield Lines([_start(exercise)])
    yield Grid(table.header, map(table.row, exercise.steps))
    lines = []
    if exercise.kind == "stop":
        lines.append("It stops." if run.verdict == "settled" else "It never stops.")
    if exercise.kind != "step":
        lines.append(verdicts.verdict(run.problem, run.state)[0])
    lines.append(f"Weights: {wording.vector(run.weights[0])}")
    yield Lines([*lines, f"Boundary: {wording.boundary(run.problem, run.state.knobs)}"])
    if picture:
        yield Picture(picture, "The records, and the boundary of the last weights")


def _start(exercise: Exercise) -> str:
    return f"Start with w = {wording.vector(exercise.start)}."
