"""The last rows of the worked table. The row under way fills in beat by beat."""

from fractions import Fraction
from functools import lru_cache

from marki.charts.table import brief_table
from marki.language import N_, Language, _, current
from marki.language.lines import cells
from marki.panel.box import Box
from marki.panel.model.hand_turns import HandTurn, with_turns
from marki.panel.model.scene import next_record
from marki.panel.parts.context import Context
from marki.panel.screen import Screen
from marki.panel.theme import Colour
from marki.report.worked import WorkedTable
from marki.results.scoring import answer
from marki.runs.step import Step, by_unit
from marki.scenario.problem import Problem

_LINE, _LARGE_LINE = 36, 52
_LEAST_TYPE = 19
_TYPE = 0.66  # the largest size, as a share of a line's height
# Columns go by their names in `WorkedTable.header`, and are shown under these headings.
_HEADINGS = {
    "epoch": N_("epoch"),
    "record": N_("rec"),
    "sum": N_("sum"),
    "output": N_("out"),
    "w after": N_("w after"),
    "knobs turned": N_("knobs turned"),
}
# The columns to leave out where room is short, in the order tried. x or the record's number stays.
_LEFT_OUT = (
    (),
    ("epoch",),
    ("epoch", "record"),
    ("x",),
    ("x", "epoch"),
    ("epoch", "record", "w after", "knobs turned"),
    ("x", "epoch", "o", "w after", "knobs turned"),
    ("x", "epoch", "o", "w after", "knobs turned", "sum"),
    ("x", "epoch", "o", "w after", "knobs turned", "sum", "t"),
)
_NO_MARK, _WRONG_MARK = "  ", " ✗"

_length = lru_cache(500)(cells)  # in letters; most of a table is as it was
Cells = dict[str, str]  # a row's text in each column


def draw(screen: Screen, box: Box, context: Context) -> None:
    """Draw the heading, the last finished rows, and the row under way or coming next."""
    screen.fill(box, screen.theme.pane)
    context.explains(screen, box, "table")
    theme, inside, scene = screen.theme, box.inset(14, 8), context.scene
    height = _LARGE_LINE if inside.w > 1000 and inside.h > 500 else _LINE
    top, *lines = inside.grid(max(int(inside.h / height), 2), 1, 0)
    table = brief_table(scene.problem)
    rows = _rows_done(table, context, len(lines) - 1)  # one line is for the next record
    on_show = None  # the row of the record on the sensors
    if scene.levels is not None and not scene.touched:
        on_show = len(rows) if scene.step is None else len(rows) - 1
    if not context.instruments.timeline.idle:
        rows.append(_under_way(table, context))
    # The motors show Δw.
    heading = {name: _(_HEADINGS.get(name, name)) for name in table.header if name != "Δw"}
    heading["output"] += _NO_MARK
    # Columns only ever widen, so that the table does not jitter.
    earlier = context.instruments.column_widths
    screen.column_widths = {
        name: max(earlier.get(name, 0), *(_length(row.get(name, "")) for row in (heading, *rows)))
        for name in heading
    }
    columns, size = _fitted(screen, inside.w - 8, screen.column_widths, round(_TYPE * height))
    pitch = _pitch(screen, size)

    def write(row: Cells, line: Box, ink: Colour) -> None:
        """Write each cell to the right of its column."""
        whole = Box.around(line.centre, pitch * sum(columns.values()), line.h)
        joined = "".join(row.get(name, "").rjust(width) for name, width in columns.items())
        if _length(joined) == len(joined):
            screen.text(joined, line, size, ink, face="mono")
        else:  # Chinese characters do not keep to the letters' pitch
            places = whole.columns(*(pitch * width for width in columns.values()), gap=0)
            for name, place in zip(columns, places, strict=True):
                screen.text(row.get(name, ""), place, size, ink, "right", "mono")
        if "epoch" not in row:  # a turn by hand is named across the columns that it leaves empty
            empty = pitch * sum(columns[name] for name in columns if name not in row)
            screen.text(_("turned by hand"), whole._replace(w=empty), size, theme.good)

    write(heading, top, theme.dim)
    for number, (row, line) in enumerate(zip(rows, lines, strict=False)):
        if number == on_show and not scene.averaged:
            screen.fill(line.inset(-6, 1), theme.raised, 5)
        coming = number == len(rows) - 1 and number != on_show
        write(row, line, theme.dim if coming else theme.text)


def _pitch(screen: Screen, size: float) -> float:
    """The width of one letter. Many are measured, since a line's width is in whole pixels."""
    return screen.width_of("0" * 50, size, "mono") / 50


def _rows_done(table: WorkedTable, context: Context, most: int) -> list[Cells]:
    """Up to so many of the last steps, and of the turns by hand between them."""
    timeline = context.instruments.timeline
    steps = list(timeline.recent)[-most - 1 :]
    start = timeline.setup.state.knobs if len(steps) == timeline.position - timeline.first else None
    rows = [
        _finished(each, current())
        if isinstance(each, Step)
        else _turned(table, context.scene.problem, each)
        for each in with_turns(start, steps, timeline.left_by_hand)
    ]
    return rows[max(len(rows) - most, 0) :]


@lru_cache(64)
def _finished(step: Step, _language: Language) -> Cells:
    table = brief_table(step.problem)
    row = dict(zip(table.header, table.row(step), strict=True))
    # A brief table names classes. A full one lists each unit's own output.
    output = answer(step.problem, step.sums) if table.brief else step.answers
    row["output"] = _marked(table, step.problem, output, step.wanted)
    return row


def _turned(table: WorkedTable, problem: Problem, turn: HandTurn) -> Cells:
    if table.brief:
        return {"knobs turned": str(sum(map(bool, turn.changes)))}
    return {"w after": " ".join(map(table.vector, by_unit(problem, turn.after)))}


def _under_way(table: WorkedTable, context: Context) -> Cells:
    """The record on the sensors, or the next one, with as much as is known of it."""
    scene, timeline = context.scene, context.instruments.timeline
    problem, levels, wanted, record = scene.problem, scene.levels, scene.wanted, scene.record
    begun = scene.step is None and not scene.touched and levels is not None
    if not begun or levels is None or wanted is None:
        record = next_record(timeline)
        levels, wanted = problem.records.inputs[record], problem.records.targets[record].tolist()
    row = {
        "epoch": str(timeline.state().epoch + 1),
        "record": _("hand") if record is None else str(problem.record_numbers[record]),
    }
    if not table.brief and begun and scene.held is not None:
        row["x"] = table.vector(scene.held.numbers())
    elif not table.brief and problem.rig.weighs_columns:
        bias = [Fraction(problem.rig.bias_input)] if problem.rig.bias_input else []
        row["x"] = table.vector([*bias, *levels.numbers()])
    if problem.classes.labels:
        row["t"] = table.signs(wanted)
    if begun and scene.sums:
        row["sum"] = table.each(scene.sums)
    if begun and (output := scene.answer if table.brief else scene.lamps):
        row["output"] = _marked(table, problem, output, wanted)
    return row


def _marked(table: WorkedTable, problem: Problem, output: list[int], wanted: list[int]) -> str:
    wrong = problem.rule.taught and output != wanted
    return table.signs(output) + (_WRONG_MARK if wrong else _NO_MARK)


def _fitted(
    screen: Screen, room: float, widths: dict[str, int], largest: int
) -> tuple[dict[str, int], float]:
    """The columns that fit, spread over the room, and the size of their type."""
    sizes = [
        max(size, screen.least_type) for size in (*range(largest, _LEAST_TYPE, -2), _LEAST_TYPE)
    ]
    for left_out in _LEFT_OUT:
        kept = {name: width for name, width in widths.items() if name not in left_out}
        if "x" not in kept and "record" not in kept:
            continue
        first = next(iter(kept))
        for size in sizes:
            letters = int(room / _pitch(screen, size))
            gap = min((letters - sum(kept.values())) // (len(kept) - 1), 8)
            if gap >= 2 or (gap == 1 and size == sizes[-1] and "record" in left_out):
                spread = {name: width + gap for name, width in kept.items()}
                return spread | {first: kept[first]}, size
    return {name: width + 1 for name, width in kept.items()}, sizes[-1]
