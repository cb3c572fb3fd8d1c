"""What `marki check` tells a student about their table."""

from collections.abc import Iterator

from marki.classroom.marking.judging import MarkedRow, WrongCell
from marki.classroom.marking.marked_table import MarkedTable
from marki.classroom.marking.mistakes import NO_CLEAN_EPOCH
from marki.classroom.marking.procedure import Procedure, Weights, as_knobs
from marki.classroom.reading.headings import SPELT_ERROR, WEIGHT_FIELDS
from marki.exact.numerals import MINUS, Number, count, pretty, subscript
from marki.report.wording import knob_names, rule_statement, vector
from marki.report.worked import WorkedTable
from marki.runs.step import Step

_NO_CAUSE = "None of the usual mistakes gives the first wrong row. Check it, and the copying."
_MOST_ROWS_LISTED = 20
_LONGEST_QUOTED = 200  # characters


def quoted(words: str) -> str:
    """A student's own sentence in quotation marks, cut short if it is very long."""
    return f"“{words[:_LONGEST_QUOTED]}…”" if len(words) > _LONGEST_QUOTED else f"“{words}”"


def percentage(score: float) -> str:
    """A score with one decimal at most, rounded down so that only 1 shows as 100%."""
    return f"{round(score * 10_000) // 10 / 10:g}%"


def right_table(marking: MarkedTable, subject: str) -> Iterator[str]:
    """The lines on a right table, which begin with the `subject`."""
    procedure, each_row = marking.procedure, marking.reading.each_row
    rows = count(len(marking.of_kind("step")), each_row)
    yield f"✓ {subject}: {rows}, as the procedure gives."
    if procedure.length is not None:
        yield f"{procedure.headline}."
        if each_row == "step" and (extra := marking.done - procedure.length) > 0:
            yield f"The last {count(extra, 'step')} could have been left out."


def wrong_table(marking: MarkedTable, name: str, conventions: list[str]) -> Iterator[list[str]]:
    """The paragraphs on a wrong table, in the file called `name`.

    They give its first fault with the working, the likely causes, the later faults, and a word on
    its last weights. `conventions` are sentences.
    """
    procedure = marking.procedure
    if marking.faults:
        first = marking.faults[0]
        yield [f"✗ {name}, {fault(marking, first)}"]
        if first.step.source:
            yield [
                f"  {line}" for line in _working(procedure, first.step.source, first.step.before)
            ]
        if marking.wrong:
            yield [*conventions, *_causes(marking)] or [_NO_CAUSE]
        if first is not marking.entries[-1]:
            yield list(_later_rows(marking))
    if marking.steps_short:
        lines = [
            f"✗ {name} ends too soon, after {count(marking.done, 'step')}. "
            f"The procedure takes {procedure.length:,}, with this outcome: {procedure.headline}."
        ]
        if marking.ending_mistake == NO_CLEAN_EPOCH:
            lines += [f"Likely mistake: {NO_CLEAN_EPOCH}, one in which no record needs correcting."]
        yield lines
    if procedure.length is not None:
        yield [_last_weights(procedure, marking.last_weights)]


def fault(marking: MarkedTable, entry: MarkedRow) -> str:
    """Where a fault is, and what it is."""
    kind, step, _, row, cell = entry
    if kind == "extra":
        return f"{row.place}: this row is no step of the procedure."
    if step.source:
        what = f"step {step.source.number} (epoch {step.epoch}, record {step.record})"
    elif step.epoch:
        what = f"epoch {step.epoch}"
    else:
        what = "the weights so far" if step.done else "the start"
    if not cell:
        return f"{what} has no row."
    place, written = f"{row.place}, {what}: {_cell_name(marking.procedure, cell)}", cell.written
    if written and not written.readable:
        return f"{place} {written.why_unreadable}"
    found = f"is {written.text.replace('-', MINUS)}" if written else "does not move"
    return f"{place} {found}, but should be {pretty(cell.right)}."


def _cell_name(procedure: Procedure, cell: WrongCell) -> str:
    """A cell as the worked table calls it, such as `sum` or `Δw₁`."""
    problem, field, from_end = procedure.problem, cell.field, cell.from_end
    symbol = {"before": "w", SPELT_ERROR: "error"}.get(field, field)
    if field == "x" or (field in WEIGHT_FIELDS and problem.units == 1):
        return symbol + subscript(problem.rig.columns + 1 - from_end)
    if field in WEIGHT_FIELDS:
        return knob_names(problem)[-from_end].replace("w", symbol)
    return f"R{problem.units + 1 - from_end} {symbol}" if problem.units > 1 else symbol


def _working(procedure: Procedure, step: Step, before: Weights) -> Iterator[str]:
    """One step in full, as it is worked by hand."""
    problem, training = procedure.problem, procedure.training
    table = WorkedTable(problem)
    cells = dict(zip(table.header, table.row(step), strict=True))
    target = judgement = terms = ""
    if training.rule.taught:
        target, undecided = f", t = {cells['t']}", " (undecided)" if 0 in step.answers else ""
        judgement = f"{undecided}: {'a mistake' if step.mistake else 'right'}"
    if problem.units == 1:
        terms = " + ".join(map(_product, before, step.x)) + " = "
    rate = procedure.setup.state.rate(training, step.epoch - 1)
    yield f"w = {vector(before)}, x = {cells['x']}{target}"
    yield f"sum = {terms}{cells['sum']}"
    yield f"output = {cells['output']}{judgement}"
    yield f"{rule_statement(problem.scenario)}, with η = {pretty(rate)}: {cells['Δw']}"
    yield f"w after = {cells['w after']}"


def _product(*factors: Number) -> str:
    texts = map(pretty, factors)
    return "·".join(f"({text})" if text[0] == MINUS or "/" in text else text for text in texts)


def _causes(marking: MarkedTable) -> Iterator[str]:
    if throughout := marking.mistakes_throughout:
        yield f"Likely mistake, which gives every row: {', or '.join(throughout)}."
    if here := marking.explanations(marking.wrong[0], marking.usual.keys() - throughout):
        yield f"Possible mistake, which gives the first wrong row: {', or '.join(here)}."


def _later_rows(marking: MarkedTable) -> Iterator[str]:
    first, *later = marking.faults
    rows = [each for each in marking.entries[marking.entries.index(first) + 1 :] if each.row.place]
    right = sum(not each.is_fault for each in rows)
    yield f"Judged from your own weights: {right:,} of the {count(len(rows), 'later row')} right."
    for entry in later[:_MOST_ROWS_LISTED]:
        yield f"  {fault(marking, entry)}"
    if unlisted := later[_MOST_ROWS_LISTED:]:
        yield f"  and {len(unlisted):,} more."


def _last_weights(procedure: Procedure, own: Weights) -> str:
    """Whether the student's last weights work, and whether they are those of the right run."""
    problem, right = procedure.problem, procedure.last_weights
    gives = f"procedure gives {'them too' if own == right else vector(right)}."
    if not problem.classes.labels:
        return f"Your last weights are {vector(own)}. The {gives}"
    yours, records = f"Your last weights, {vector(own)},", count(len(problem.records), "record")
    if wrong := procedure.run.scorer.wrong_count(as_knobs(own)):
        return f"{yours} get {wrong:,} of {records} wrong. The {gives}"
    the = "The" if own == right else "But the"
    return f"{yours} work: they get all {records} right. {the} {gives}"
