"""A student's table once its rows are set against the steps: its faults, and their causes."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from marki.classroom.marking.hand_step import HandStep
from marki.classroom.marking.judging import MarkedRow, RowKind, agrees
from marki.classroom.marking.mistakes import usual_mistakes
from marki.classroom.marking.procedure import Procedure, RuleStep, Weights
from marki.classroom.reading.layouts import TableReading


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
        """The rows with a wrong cell, other than an error, which says nothing of the rule used."""
        return [
            each for each in self.entries if each.wrong_cell and each.wrong_cell.field != "error"
        ]

    @property
    def right(self) -> bool:
        """Whether every row is right, and none is missing."""
        layout = self.reading.layout
        return self.done > 0 and not (self.faults or self.steps_short or layout.against_heading)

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
        suspects = self.explanations(self.wrong[0]) if self.wrong else []
        rows = [entry for entry in self.entries if entry.kind == RowKind.STEP]
        return [
            name
            for name in suspects
            if all(self._gives(name, entry) for entry in (*self.wrong, *rows))
        ]

    def explanations(self, entry: MarkedRow) -> list[str]:
        """The names of the mistakes that give this row."""
        if not self.procedure.is_textbook:
            return []
        return [
            name for name in usual_mistakes(self.procedure.training) if self._gives(name, entry)
        ]

    @cached_property
    def _epoch_starts(self) -> dict[int, Weights]:
        return {step.epoch: step.before for step in reversed(self.steps)}

    def _gives(self, mistake: str, entry: MarkedRow) -> bool:
        """Whether a student with this mistake might write this row."""
        row, step = entry.row, entry.step
        if row is None or step is None or step.record is None:
            return False
        by_hand = HandStep(
            unit=self.procedure.unit,
            training=self.procedure.training,
            w=step.before,
            w_at_epoch_start=self._epoch_starts[step.epoch],
            x=step.working["x"],
            t=step.working["t"][0],
        )
        rows = usual_mistakes(self.procedure.training)[mistake](by_hand)
        return any(agrees(row, each, step.before) for each in rows)
