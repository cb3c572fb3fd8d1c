"""What `marki check` tells a student."""

from collections.abc import Iterator, Sequence

from marki.classroom.marking import diagnosis
from marki.classroom.marking.answers import Answers
from marki.classroom.marking.judging import MarkedRow, RowKind, WrongCell
from marki.classroom.marking.marked_table import MarkedTable
from marki.classroom.marking.mistakes import usual_mistakes
from marki.classroom.marking.procedure import Procedure, RuleStep, as_knobs
from marki.classroom.reading.cells import why_unreadable
from marki.classroom.reading.headings import SPELT_ERROR, WEIGHT_FIELDS
from marki.classroom.reading.layouts import Layout
from marki.exact.numerals import MINUS, Number, count, pretty, subscript
from marki.report import verdicts, wording
from marki.report.document import Block, Lines
from marki.report.wording import vector
from marki.report.worked import WorkedTable
from marki.scenario.problem import Problem

_NO_CAUSE = "None of the usual mistakes gives the first wrong row. Check it, and the copying."
_MOST_ROWS_LISTED = 20
_LONGEST_QUOTED = 200  # characters


def document(
    name: str,
    marking: MarkedTable,
    answers: Answers,
    habits: Sequence[str],
    conventions: Sequence[str],
) -> Iterator[Block]:
    """The feedback on the submission called `name`.

    A wrong table gets its first fault with the working, the likely causes, the later faults, and a
    word on its last weights. `conventions` are sentences, and `habits` are names.
    """
    if not marking.done:
        yield Lines([f"✗ {name}: the table has no steps."])
        return
    if marking.right:
        subject = f"✓ {name}"
        if habits:
            subject = f"✓ The weights in {name} are right"
        elif not (answers.weights_right and answers.stop_right):
            subject = f"✓ The table in {name} is right"
        yield Lines(list(_right_table(marking, subject)))
    else:
        yield from _wrong_table(marking, name, conventions)
    if habits:
        yield Lines([f"✗ A habit in your working, which costs once: {each}." for each in habits])
    if answer_lines := list(_answers(marking, answers)):
        yield Lines(answer_lines)
    if layout := layout_words(marking.reading.layout):
        yield Lines([f"The table was read as having {', and '.join(layout)}."])


def quoted(words: str) -> str:
    """A student's own sentence in quotation marks, cut short if it is very long."""
    if len(words) > _LONGEST_QUOTED:
        words = f"{words[:_LONGEST_QUOTED]}…"
    return f"“{words}”"


def layout_words(layout: Layout) -> list[str]:
    """How a layout differs from the one that marki prints."""
    words = {
        "a row for each correction": layout.each_row == "correction",
        "a row for each epoch": layout.each_row == "epoch",
        "the weights before each step": layout.weights_before,
        "the bias last": layout.bias_last,
        "brackets for minus signs": layout.accounting,
    }
    return [phrase for phrase, holds in words.items() if holds]


def percentage(score: float) -> str:
    """A score with one decimal at most, rounded down so that only 1 shows as 100%."""
    return f"{round(score * 10_000) // 10 / 10:g}%"


def _cell_name(problem: Problem, cell: WrongCell) -> str:
    """A cell as the worked table calls it, such as `sum` or `Δw₁`."""
    symbol = {"before": "w", SPELT_ERROR: "error"}.get(cell.field, cell.field)
    if cell.field == "x" or (cell.field in WEIGHT_FIELDS and problem.units == 1):
        return symbol + subscript(problem.rig.columns + 1 - cell.from_end)
    if cell.field in WEIGHT_FIELDS:
        return wording.knob_names(problem)[-cell.from_end].replace("w", symbol)
    if problem.units > 1:
        return f"R{problem.units + 1 - cell.from_end} {symbol}"
    return symbol


def _working_lines(procedure: Procedure, rule_step: RuleStep) -> list[str]:
    """One step in full, as it is worked by hand."""
    before, step = rule_step.before, procedure.engine_step(rule_step.done - 1, rule_step.before)
    problem, training = step.problem, step.problem.scenario.training
    table = WorkedTable(problem)
    cells = dict(zip(table.header, table.row(step), strict=True))
    target = f", t = {cells['t']}" if "t" in cells else ""
    total = cells["sum"]
    if problem.units == 1:
        terms = (f"{_factor(w)}·{_factor(x)}" for w, x in zip(before, step.x, strict=False))
        total = f"{' + '.join(terms)} = {total}"
    judgement = ""
    if training.rule.taught:
        undecided = " (undecided)" if 0 in step.answers else ""
        judgement = f"{undecided}: a mistake" if step.mistake else f"{undecided}: right"
    rate = procedure.setup.state.rate(training, step.epoch - 1)
    return [
        f"w = {vector(before)}, x = {cells['x']}{target}",
        f"sum = {total}",
        f"output = {cells['output']}{judgement}",
        f"{wording.rule_statement(problem.scenario)}, with η = {pretty(rate)}: {cells['Δw']}",
        f"w after = {cells['w after']}",
    ]


def _factor(value: Number) -> str:
    return f"({pretty(value)})" if value < 0 or "/" in pretty(value) else pretty(value)


def _right_table(marking: MarkedTable, subject: str) -> Iterator[str]:
    procedure, each_row = marking.procedure, marking.reading.layout.each_row
    rows = count(sum(entry.kind == RowKind.STEP for entry in marking.entries), each_row)
    yield f"{subject}: {rows}, as the procedure gives."
    if procedure.length is not None:
        yield f"{headline(procedure)}."
        if each_row == "step" and (extra := marking.done - procedure.length) > 0:
            yield f"The last {count(extra, 'step')} could have been left out."


def headline(procedure: Procedure) -> str:
    """How the right run ends, as a sentence without its full stop."""
    return verdicts.headline(procedure.problem, procedure.run.state)


def _wrong_table(marking: MarkedTable, name: str, conventions: Sequence[str]) -> Iterator[Block]:
    procedure = marking.procedure
    if marking.faults:
        first, *later = marking.faults
        yield Lines([f"✗ {name}, {fault(marking, first)}"])
        if first.step and first.step.record is not None:
            yield Lines([f"  {line}" for line in _working_lines(procedure, first.step)])
        if marking.wrong:
            yield Lines([*conventions, *_causes(marking)] or [_NO_CAUSE])
        if first is not marking.entries[-1]:
            yield _later_rows(marking, later)
    if marking.steps_short:
        lines = [
            f"✗ {name} ends too soon, after {count(marking.done, 'step')}. "
            f"The procedure takes {procedure.length:,}, with this outcome: {headline(procedure)}."
        ]
        if (mistake := diagnosis.ending_mistake(marking)) == diagnosis.NO_CLEAN_EPOCH:
            lines.append(f"Likely mistake: {mistake}, one in which no record needs correcting.")
        yield Lines(lines)
    if procedure.length is not None:
        yield Lines([_last_weights(marking)])


def fault(marking: MarkedTable, entry: MarkedRow) -> str:
    """Where a fault is, and what it is."""
    row, step, cell = entry.row, entry.step, entry.wrong_cell
    if step is None:
        what = "the start" if entry is marking.entries[0] else "the weights so far"
    elif step.record is None:
        what = f"epoch {step.epoch}"
    else:
        number = marking.procedure.setup.state.step + step.done
        what = f"step {number} (epoch {step.epoch}, record {step.record})"
    if row is None:
        return f"{what} has no row."
    if cell is None:
        return f"{row.place}: this row is no step of the procedure."
    name = _cell_name(marking.procedure.problem, cell)
    if cell.written and not cell.written.readable:
        return f"{row.place}, {what}: {name} {why_unreadable(cell.written)}"
    found = f"is {cell.written.text.replace('-', MINUS)}" if cell.written else "does not move"
    return f"{row.place}, {what}: {name} {found}, but should be {pretty(cell.right)}."


def _causes(marking: MarkedTable) -> Iterator[str]:
    if throughout := marking.mistakes_throughout:
        yield f"Likely mistake, which gives every row: {', or '.join(throughout)}."
    others = usual_mistakes(marking.procedure).keys() - throughout
    if here := marking.explanations(marking.wrong[0], others):
        yield f"Possible mistake, which gives the first wrong row: {', or '.join(here)}."


def _later_rows(marking: MarkedTable, later: list[MarkedRow]) -> Block:
    after = marking.entries[marking.entries.index(marking.faults[0]) + 1 :]
    rows = [entry for entry in after if entry.row]
    right = sum(not entry.is_fault for entry in rows)
    lines = [
        f"Judged from your own weights: {right:,} of the {count(len(rows), 'later row')} right."
    ]
    lines += [f"  {fault(marking, entry)}" for entry in later[:_MOST_ROWS_LISTED]]
    if len(later) > _MOST_ROWS_LISTED:
        lines.append(f"  and {len(later) - _MOST_ROWS_LISTED:,} more.")
    return Lines(lines)


def _last_weights(marking: MarkedTable) -> str:
    """Whether the student's last weights work, and whether they are those of the right run."""
    run, own, right = marking.procedure.run, marking.last_weights, marking.procedure.last_weights
    given = "them too" if own == right else vector(right)
    if not run.problem.classes.labels:
        return f"Your last weights are {vector(own)}. The procedure gives {given}."
    records = count(len(run.problem.records), "record")
    if wrong := run.scorer.wrong_count(as_knobs(own)):
        worth = f"get {wrong:,} of {records} wrong"
    else:
        worth = f"work: they get all {records} right"
    subject = "But the procedure" if not wrong and own != right else "The procedure"
    return f"Your last weights, {vector(own)}, {worth}. {subject} gives {given}."


def _answers(marking: MarkedTable, answers: Answers) -> Iterator[str]:
    if answers.given.weights:
        yield _final_weights(marking, answers)
    elif not answers.weights_right:
        yield "✗ The weights after the last step are not given."
    if answers.stops is not None:
        yield _stopping(marking.procedure, answers)
    elif not answers.stop_right:
        yield "✗ There is no answer to “Does it stop?”. Write yes or no below the table."


def _final_weights(marking: MarkedTable, answers: Answers) -> str:
    procedure, given = marking.procedure, answers.given
    stated = vector([number.value for number in given.weights])
    right = marking.last_weights
    if marking.right and procedure.length is not None:
        right = procedure.last_weights
    if not answers.weights_right:
        return (
            f"✗ You give the final weights as {stated}, but the table leads to {vector(right)}. "
            f"You wrote {quoted(given.weights_words)}"
        )
    if marking.right:
        return f"✓ The final weights, {stated}, are right."
    return f"Nothing more is taken off for your final weights, {stated}."


def _stopping(procedure: Procedure, answers: Answers) -> str:
    claim = "it stops" if answers.stops else "it never stops"
    said = f"{quoted(answers.given.stop_words)} says that {claim}"
    if answers.stops == procedure.stops:
        return f"✓ {said}, which is right."
    if answers.stop_right:
        return f"{said}. That follows from your table, so nothing more is taken off."
    truth = "it never does" if answers.stops else "it does"
    return f"✗ {said}, but {truth}. {headline(procedure)}."
