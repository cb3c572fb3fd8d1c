"""The practice page's Python half. `script/practice.js` passes it each event, and paints a view."""

import html
import json
import random
from decimal import Decimal

from marki.classroom.by_hand import require_ideal_teaching_rig
from marki.classroom.practice import Practice, PracticeRow
from marki.classroom.setting import questions
from marki.classroom.setting.exercise import Difficulty, Exercise
from marki.classroom.setting.random_exercises import exercises
from marki.errors import InputError
from marki.exact.numerals import pretty, to_json
from marki.report.document import as_html, elements
from marki.report.wording import knob_names
from marki.scenario.catalogue import from_tables, parse_toml
from marki.scenario.scenario import Scenario
from marki.scenario.writing import storable
from marki.web.links import word_for_step

_SEEDS = 2**31
_SURE_SEED = 0  # no page is written unless this one draws an exercise
_LONGEST_CELL = 80  # characters
_TABLE_HEAD = """
<caption>Fill in each step’s sum, its output, and the weights after it. The rule is given below.\
</caption>
<thead><tr>{columns}</tr><tr><td>Start</td><td></td>{start}</tr></thead>"""
_EPOCH = '<tr class="epoch"><th scope="rowgroup" colspan="{span}">Epoch {epoch}</th></tr>'
_STEP = """<tbody>{epoch}
<tr class="record" id="record-{row}">
<th scope="rowgroup" colspan="2">Step {step}, t = {target}</th>{inputs}</tr>
<tr>{cells}</tr>
<tr class="slip"><td colspan="{span}"><div><button name="show" value="{row}">Show me</button>\
<span id="slip-{row}"></span></div></td></tr></tbody>"""
_CELL = """<td><input name="cell" id="cell-{row},{column}" placeholder="{name}"
aria-label="Step {step}, {name}" aria-describedby="record-{row} slip-{row}" maxlength="80"
autocomplete="off" autocapitalize="off" spellcheck="false" enterkeyhint="next"></td>"""


def packed_course(course: Scenario) -> str:
    """JSON of a course's conventions, without its records. Browsers keep work under this text.

    Raises `InputError` if no exercise can be set under them.
    """
    require_ideal_teaching_rig(course)
    tables = storable(course.written)
    text = to_json({name: tables.get(name, {}) for name in ("unit", "training")})
    _drawn(_course(text, course.source), _SURE_SEED)
    return text


class PracticeSheet:
    """A student's run of exercises, and the cell that they are in, if any.

    `course` is from `packed_course`, and `saved` is as for `open`.
    """

    def __init__(self, course: str, saved: str = "") -> None:
        self._course = _course(course, "The course")
        self._next_file = ""
        self._cursor: tuple[int, int] | None = None  # its row and column, from 0
        self._stalled = False  # Next had nowhere else to go
        self.open(saved)

    def open(self, saved: str) -> None:
        """Go on from the `saved` of an earlier view. If it is empty or damaged, begin afresh."""
        self._number, self._solved = 1, 0
        try:
            work = json.loads(saved)
            self._number, self._solved = int(work["number"]), int(work["solved"])
            self._begin(work["exercise"])
            self._practice.resume(work["typed"], work["stops"])
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
            self._begin_next()
        if self._practice.typed:
            self._go_to_work()

    def view(self) -> str:
        """JSON of all that the page shows, and of the text to keep for a reload."""
        practice, cursor = self._practice, self._cursor
        exercise, rows = practice.exercise, practice.rows
        saved = {
            "number": self._number,
            "solved": self._solved,
            "exercise": self._exercise_file,
            "typed": practice.typed,
            "stops": practice.says_stops,
        }
        return json.dumps(
            {
                "exercise": f"{self._number} {self._exercise_file}",  # the question goes with this
                "question": {  # HTML, by the id of its place
                    "practice-title": f"Exercise {self._number}",
                    "task": html.escape(questions.task(exercise)),
                    "work": _TABLE_HEAD.format(
                        columns=elements("th", practice.columns),
                        start=elements("td", map(pretty, rows[0].step.before)),
                    ),
                    "rules": elements("p", questions.rules(exercise)),
                    "records": "".join(as_html(questions.records_grid(exercise))),
                },
                "tally": f"{self._solved + practice.solved} solved",
                "rows": [self._row_view(row) for row in rows],
                "cursor": cursor,
                "can_keep_weights": bool(cursor and rows[cursor[0]].open_weights),
                "asks": practice.asks_if_stops,
                "stops": practice.says_stops,
                "outcome": practice.outcome(),
                "solved": practice.solved,
                "unfinished": bool(practice.typed) and not practice.solved,
                "saved": json.dumps(saved),
            }
        )

    def select(self, row: int, column: int) -> None:
        """Go to a cell. If its row has gone, go to the first that needs work."""
        self._cursor, self._stalled = (row, column), False
        if row >= len(self._practice.rows):
            self._go_to_work()

    def enter(self, text: str) -> None:
        """The cursor's cell holds this text."""
        if self._cursor:
            row, column = self._cursor
            self._practice.enter(row, {column: text[:_LONGEST_CELL]})
            self.select(row, column)

    def next_cell(self) -> None:
        """Go on a cell. After the last there is, go back to the first that needs work."""
        if cursor := self._cursor:
            rows, column = divmod(cursor[1] + 1, len(self._practice.columns))
            self.select(cursor[0] + rows, column)
            self._stalled = self._cursor == cursor

    def keep_weights(self) -> None:
        """The student says that the weights do not change in the cursor's row."""
        if self._cursor:
            self._practice.keep_weights(row := self._cursor[0])
            cells = self._practice.rows[row].cells
            if all(cells):
                self.select(row + 1, 0)
            else:
                self.select(row, cells.index(""))

    def answer(self, stops: bool) -> None:
        """The student says whether the rule stops."""
        if not self._practice.solved:
            self._practice.says_stops = stops
            self._go_to_work()

    def next_exercise(self) -> None:
        """Put this exercise away, solved or not, and set another."""
        self._number += 1
        self._solved += self._practice.solved
        self._begin_next()

    def draw_ahead(self) -> None:
        """Have the next exercise ready, since under a small rate it takes long to find one."""
        try:
            self._next_file = self._next_file or _drawn(self._course, random.randrange(_SEEDS))
        except InputError:  # few problems suit these conventions
            self._next_file = _drawn(self._course, _SURE_SEED)

    def step_word(self, row: int) -> str:
        """The word that opens the panel just before this row's step, or the last row's."""
        return word_for_step(*self._practice.before_step(min(row, len(self._practice.rows) - 1)))

    def _begin_next(self) -> None:
        self.draw_ahead()
        self._begin(self._next_file)
        self._next_file = ""

    def _begin(self, exercise_file: str) -> None:
        """The file is what is kept, since a seed may draw another exercise in a later release."""
        scenario = from_tables(parse_toml(exercise_file), "The exercise")
        self._practice = Practice(Exercise.solved(_kind(scenario), scenario))
        self._exercise_file = exercise_file
        self._cursor = None

    def _go_to_work(self) -> None:
        row = self._practice.row_to_work
        self._cursor = (row.step.done - 1, row.right_cells) if row else None

    def _row_view(self, row: PracticeRow) -> dict[str, object]:
        step, columns = row.step, self._practice.columns
        marks, slip = ["right"] * row.right_cells + [""] * (len(columns) - row.right_cells), ""
        is_begun = step.done <= len(self._practice.typed)
        is_awaited = self._cursor == (step.done - 1, row.right_cells) and not self._stalled
        if row.is_wrong or (is_begun and not row.is_right and not is_awaited):
            marks[row.right_cells] = "wrong" if row.is_wrong else "missing"
            name = columns[row.right_cells]
            slip = f"{'' if name.startswith('w') else 'The '}{name} {row.slip or 'is still empty.'}"
        return {"html": self._row_html(row), "cells": row.cells, "marks": marks, "slip": slip}

    def _row_html(self, practice_row: PracticeRow) -> str:
        """A step's rows of the table, with its cells empty."""
        step, columns = practice_row.step, self._practice.columns
        problem, row = self._practice.exercise.problem, step.done - 1
        fields = {"row": row, "step": step.done, "span": len(columns)}
        inputs = zip(knob_names(problem), map(pretty, step.working["x"]), strict=True)
        return _STEP.format(
            **fields,
            epoch="" if row % len(problem.records) else _EPOCH.format(**fields, epoch=step.epoch),
            target=pretty(step.working["t"][0]),
            inputs=elements("td", (name.replace("w", "x") + f" = {x}" for name, x in inputs)),
            cells="".join(
                _CELL.format(**fields, column=n, name=name) for n, name in enumerate(columns)
            ),
        )


def _course(text: str, source: str) -> Scenario:
    """A scenario must have records, though each exercise draws its own."""
    return Scenario(source=source, records={"gate": "or"}, **json.loads(text, parse_float=Decimal))


def _kind(scenario: Scenario) -> str:
    return "run" if scenario.training.rule.fits_sums else "stop"


def _drawn(course: Scenario, seed: int) -> str:
    """The file of a random exercise. Raises `InputError` if the course's conventions allow none."""
    seeded = course.with_settings({"training.seed": seed})
    return next(exercises(seeded, 1, [_kind(course)], Difficulty())).scenario_file()
