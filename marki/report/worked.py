"""The table that students write by hand: one row for each step."""

from collections.abc import Callable, Sequence

import numpy as np

from marki.exact.numerals import Number, count, plain, pretty
from marki.language import _, pgettext
from marki.report.names import class_name
from marki.report.wording import level, vector
from marki.results.scoring import answer
from marki.runs.step import Step, unit_columns
from marki.scenario.problem import Problem

WIDEST = 8  # knobs whose values still fit a line


class WorkedTable:
    """Turns a problem's steps into rows of text under `header`.

    `brief` leaves out the vectors, for machines with many knobs, and names the class where several
    response units stand for one. `show` writes a number.
    """

    def __init__(
        self, problem: Problem, *, brief: bool = False, show: Callable[[Number], str] = pretty
    ) -> None:
        self._problem, self.brief, self._show = problem, brief, show
        rule = problem.rule
        self._taught, self._squashes = rule.taught, rule.squashes
        self._levels = {sign: level(problem.unit, sign) for sign in (-1, 0, 1)}
        self._named = bool(problem.classes.values) or (problem.classes.scheme != "pairs" and brief)
        if brief:
            self.header = ["epoch", "record", *unit_columns(rule), "knobs turned"]
        else:
            self.header = ["epoch", "record", "x", *unit_columns(rule), "Δw", "w after"]

    def row(self, step: Step) -> list[str]:
        """One cell for each column of the header."""
        cells = [str(step.epoch), str(step.record) if step.record else _("hand")]
        if not self.brief:
            cells.append(self.vector(step.x))
        if self._taught:
            cells.append(self.signs(step.wanted))
        cells.append(self.each(step.sums))
        if self._squashes:
            cells.append(self.each(step.activations))
        cells.append(self.signs(answer(self._problem, step.sums) if self._named else step.answers))
        if self.brief:
            turned = int(np.count_nonzero(step.after != step.before)) if step.moved else 0
            return [*cells, str(turned) if turned else pgettext("change", "none")]
        changes = self._vectors(step.changes) if step.moved else pgettext("change", "none")
        return [*cells, changes, self._vectors(step.weights)]

    def signs(self, signs: list[int]) -> str:
        """Targets or outputs as their levels, or as the name of their class."""
        if self._named:
            if self._problem.classes.values and signs[0]:
                return self._show(self._problem.level(signs[0]))
            return class_name(self._problem, signs)
        levels = [self._levels[sign] for sign in signs]
        return levels[0] if len(levels) == 1 else f"({', '.join(levels)})"

    def vector(self, values: Sequence[Number]) -> str:
        """Numbers in brackets."""
        return vector(values, self._show)

    def each(self, values: Sequence[Number]) -> str:
        """One value for each response unit, in brackets only if there are several."""
        return self._show(values[0]) if len(values) == 1 else self.vector(values)

    def _vectors(self, units: list[list[Number]]) -> str:
        return " ".join(map(self.vector, units))

    def gap(self, steps: int) -> list[str]:
        """The row that stands for steps left out."""
        return ["…", *[""] * (len(self.header) - 2), count(steps, "more step")]


def csv_row(step: Step) -> list[str]:
    """A step's numbers with all their digits, under `worked_columns`."""
    return [str(step.epoch), str(step.record), *map(plain, step.values())]
