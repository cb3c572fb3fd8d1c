"""A student's table once its rows are set against the steps: its faults, and their causes."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from marki.classroom.marking.judging import MarkedRow, RowKind, agrees
from marki.classroom.marking.mistakes import LAPSES, SIGN_SLIPS, HandStep, usual_mistakes
from marki.classroom.marking.procedure import Procedure, RuleStep, Weights
from marki.classroom.reading.layouts import TableReading

MOST_NAMED = 20  # wrong rows whose mistakes are looked for


class Proof(NamedTuple):
    """Where a student's own weights first prove that the rule stops, or that it never does."""

    done: int  # steps
    stops: bool


@dataclass(frozen=True, eq=False)
class MarkedTable:
    """A table in one reading, with an entry for each row and for each step that has none.

    With `at_rest`, it lists only corrections, and its last weights need no more.
    """

    procedure: Procedure
    reading: TableReading
    entries: list[MarkedRow]
    at_rest: bool = False

    @cached_property
    def steps(self) -> list[RuleStep]:
        """The steps that the table covers, each from the student's own weights."""
        return [entry.step for entry in self.entries if entry.step]

    @property
    def done(self) -> int:
        """How many steps of the run the table covers."""
        return self.steps[-1].done if self.steps else 0

    @property
    def last_weights(self) -> Weights:
        """Those that the table ends with."""
        return self.entries[-1].after if self.entries else self.procedure.start

    @cached_property
    def faults(self) -> list[MarkedRow]:
        """The rows that are wrong, missing or extra."""
        return [entry for entry in self.entries if entry.is_fault]

    @cached_property
    def wrong(self) -> list[MarkedRow]:
        """The rows with a wrong cell, but for those in a column that was judged apart."""
        return [each for each in self.entries if each.wrong_cell and not each.wrong_cell.apart]

    @property
    def weights_follow_rule(self) -> bool:
        """Whether each step's weights are right, given those before it."""
        return all(entry.after == entry.step.after for entry in self.entries if entry.step)

    @property
    def right(self) -> bool:
        """Whether every row is right, and none is missing."""
        return self.done > 0 and not (self.faults or self.steps_short)

    @cached_property
    def steps_short(self) -> int:
        """How many steps too soon the table ends.

        After a wrong cell, it may end where its own weights stand still or come round again. One
        mistake made again and again may keep them from doing either, so then any epoch may end it.
        """
        length = self.procedure.length
        if length is None or length <= self.done or self.at_rest or (self.wrong and self.proof):
            return 0
        gives_up = len(self.wrong) > 1 and self.procedure.ends_epoch(self.done)
        if gives_up and self.procedure.ends_on_verdict and self.mistakes_throughout:
            return 0
        return length - self.done

    @cached_property
    def proof(self) -> Proof | None:
        """The first epoch that is clean or that closes a cycle, in a run that would end there."""
        procedure = self.procedure
        if procedure.length is None or not (procedure.run.log.open_ended):
            return None
        same_order = not procedure.training.order_is_random
        starts, moved = {self.steps[0].before} if self.steps else set(), False
        for entry in self.entries:
            if step := entry.step:
                moved |= entry.after != step.before
                if procedure.ends_epoch(step.done):
                    if not moved or (same_order and entry.after in starts):
                        return Proof(step.done, stops=not moved)
                    starts.add(entry.after)
                    moved = False
        return None

    @cached_property
    def mistakes_throughout(self) -> list[str]:
        """The names of the mistakes that give every row of a wrong table."""
        names = [
            name for name in usual_mistakes(self.procedure) if self.wrong and name not in SIGN_SLIPS
        ]
        for entry in (*self.wrong, *(each for each in self.entries if each.kind == RowKind.STEP)):
            names = self.explanations(entry, names)
        return names

    @cached_property
    def recurring(self) -> list[str]:
        """The names of the mistakes that give the most wrong rows, if that is several."""
        if self.mistakes_throughout:
            return self.mistakes_throughout
        names = [name for name in usual_mistakes(self.procedure) if name not in LAPSES]
        wrong = self.wrong[:MOST_NAMED]
        rows = Counter(name for entry in wrong for name in self.explanations(entry, names))
        return [name for name in rows if 1 < rows[name] == max(rows.values())]

    def explanations(self, entry: MarkedRow, among: Collection[str]) -> list[str]:
        """The names of the mistakes that give this row, `among` these."""
        row, step = entry.row, entry.step
        if not (row and step and step.record):
            return []
        by_hand = HandStep(self.procedure, step, self._epoch_starts[step.epoch], self._in_floats)
        return [
            name
            for name, mistake in usual_mistakes(self.procedure).items()
            if name in among and any(agrees(row, each) for each in mistake(by_hand))
        ]

    @cached_property
    def _epoch_starts(self) -> dict[int, Weights]:
        return {step.epoch: step.before for step in reversed(self.steps)}

    @cached_property
    def _in_floats(self) -> bool:
        return any(row.has_residue(*row.numbers) for row in self.reading.rows)
