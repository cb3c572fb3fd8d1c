"""The practice page's Python half. `script/practice.js` passes it each event, and paints a view."""

import json
import random
from decimal import Decimal
from typing import Any

from marki.classroom.by_hand import require_ideal_teaching_rig
from marki.classroom.practice import Practice, PracticeRow
from marki.classroom.setting import questions
from marki.exact.numerals import pretty, to_json
from marki.report.wording import vector
from marki.scenario.scenario import Scenario
from marki.scenario.writing import storable
from marki.web.links import word_for_step

_SEEDS = 2**31
_LONGEST_CELL = 80  # characters


def packed_course(course: Scenario) -> str:
    """JSON of a course's conventions, without its records.

    Raises `InputError` if no exercise can be set under them.
    """
    require_ideal_teaching_rig(course)
    tables = storable(course.written)
    text = to_json({name: tables.get(name, {}) for name in ("unit", "training")})
    Practice(_course(text, course.source), 0)
    return text


class PracticeSheet:
    """A student's run of exercises. Each public method but `step_word` gives JSON of the view.

    `course` is from `packed_course`. `saved` is the `saved` of an earlier view, to go on from; if
    it is empty, damaged or of another exercise, the sheet begins afresh.
    """

    def __init__(self, course: str, saved: str = "") -> None:
        self._course = _course(course, "The course")
        self._number, self._solved = 1, 0
        try:
            self._restore(json.loads(saved))
        except (LookupError, TypeError, ValueError, ArithmeticError):
            self._begin(random.randrange(_SEEDS))

    def view(self) -> str:
        """All that the page shows, and the text to keep for a reload."""
        practice = self._practice
        records, result = questions.records_grid(practice.exercise), practice.result
        is_right = bool(result and result.right)
        rows = practice.rows[: len(practice.typed)] if is_right else practice.rows
        saved = {
            "seed": self._seed,
            "number": self._number,
            "solved": self._solved,
            "exercise": practice.exercise.scenario_file(),
            "typed": practice.typed,
            "stops": practice.says_stops,
        }
        return json.dumps(
            {
                "title": f"Exercise {self._number}",
                "tally": f"{self._solved + is_right} solved",
                "rules": questions.rules(practice.exercise),
                "task": questions.task(practice.exercise),
                "records": [records.header, *records.rows],
                "columns": practice.columns,
                "start": [pretty(weight) for weight in rows[0].step.before],
                "rows": [self._row_view(row) for row in rows],
                "asks": practice.asks_if_stops,
                "stops": practice.says_stops,
                "outcome": practice.outcome(),
                "right": is_right,
                "unfinished": bool(practice.typed) and not is_right,
                "saved": json.dumps(saved),
            }
        )

    def enter(self, row: int, column: int, text: str) -> str:
        """The student has typed this in a cell."""
        self._practice.enter(row, column, text[:_LONGEST_CELL])
        return self.view()

    def keep_weights(self, row: int) -> str:
        """The student says that this row's weights do not change."""
        self._practice.keep_weights(row)
        return self.view()

    def answer(self, stops: bool) -> str:
        """The student says whether the rule stops."""
        self._practice.says_stops = stops
        return self.view()

    def next_exercise(self) -> str:
        """Put this exercise away, solved or not, and set another."""
        if (result := self._practice.result) and result.right:
            self._solved += 1
        self._number += 1
        self._begin(random.randrange(_SEEDS))
        return self.view()

    def step_word(self, row: int) -> str:
        """The word that opens the panel just before this row's step."""
        return word_for_step(*self._practice.before_step(row))

    def _begin(self, seed: int) -> None:
        self._seed, self._practice = seed, Practice(self._course, seed)

    def _restore(self, saved: dict[str, Any]) -> None:
        self._number, self._solved = int(saved["number"]), int(saved["solved"])
        self._begin(int(saved["seed"]))
        if saved["exercise"] == self._practice.exercise.scenario_file():
            self._practice.resume(saved["typed"], saved["stops"])

    def _row_view(self, row: PracticeRow) -> dict[str, object]:
        step = row.step
        marks = ["right" if text else "" for text in row.cells]
        if row.wrong_column is not None:  # what follows a slip in its row is not judged
            marks[row.wrong_column :] = ["wrong"] + [""] * (len(marks) - row.wrong_column - 1)
        record = f"x = {vector(step.working['x'])}"
        return {
            "place": f"epoch {step.epoch}, t = {pretty(step.working['t'][0])}",
            "record": record,
            "begins_epoch": (step.done - 1) % len(self._practice.exercise.problem.records) == 0,
            "labels": [f"Step {step.done}, {column}" for column in self._practice.columns],
            "cells": row.cells,
            "marks": marks,
            "slip": row.slip,
        }


def _course(text: str, source: str) -> Scenario:
    """A scenario must have records, though each exercise draws its own."""
    return Scenario(source=source, records={"gate": "or"}, **json.loads(text, parse_float=Decimal))
