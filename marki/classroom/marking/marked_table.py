"""A student's table once its rows are set against the steps: its faults, and their causes."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from marki.classroom.marking import mistakes
from marki.classroom.marking.judging import MarkedRow, first_wrong_cell
from marki.classroom.marking.procedure import Procedure, Weights
from marki.classroom.reading.layouts import Reading

MOST_NAMED = 20  # wrong rows whose mistakes are looked for


class Proof(NamedTuple):
    """Where a student's own weights first prove that the rule stops, or that it never does."""

    done: int  # steps
    stops: bool


@dataclass(eq=False)
class MarkedTable:
    """A table in one reading, with an entry for each row and for each step that has none.

    With `at_rest`, it lists only corrections, and its last weights need no more.
    """

    procedure: Procedure
    reading: Reading
    entries: list[MarkedRow]
    at_rest: bool

    def __post_init__(self) -> None:
        entries = self.entries
        self.steps = [each for each in entries if each.step.epoch]  # with a row or without
        self.done = entries[-1].step.done if entries else 0  # how many steps of the run it covers
        self.last_weights = entries[-1].after if entries else self.procedure.start
        self.faults = [each for each in entries if each.is_fault]
        # A column that was judged apart says nothing of the rule that the student used.
        self.wrong = [each for each in entries if each.wrong_cell and not each.wrong_cell.apart]

    def of_kind(self, kind: str) -> list[MarkedRow]:
        """The entries of one kind."""
        return [each for each in self.entries if each.kind == kind]

    @property
    def weights_follow_rule(self) -> bool:
        """Whether each step's weights are right, given those before it."""
        return all(each.after == each.step.after for each in self.steps)

    @property
    def ends_right(self) -> bool:
        """Whether its last weights are those of the right run, which are not the start's."""
        procedure = self.procedure
        return (
            bool(procedure.length)
            and self.last_weights == procedure.last_weights != procedure.start
        )

    @property
    def right(self) -> bool:
        """Whether every row is right, and none is missing."""
        return self.done > 0 and not (self.faults or self.steps_short) and self.fits_layout

    @property
    def fits_layout(self) -> bool:
        """A table of corrections may end with the whole clean epoch, but not with a part of it.

        If it then leaves out a single step in all, it is a table of every step with a row missing.
        """
        clean = sum(each.is_clean for each in self.entries)
        if self.reading.each_row != "correction" or not clean:
            return True
        last_row = max(each.step.done for each in self.of_kind("step"))
        passed = sum(each.step.done < last_row for each in self.of_kind("passed"))
        return clean == self.procedure.epoch_length and passed > 1

    @cached_property
    def steps_short(self) -> int:
        """How many steps too soon the table ends.

        After a wrong cell, it may end where its own weights stand still or come round again. One
        mistake made again and again may keep them from doing either, so then any epoch may end it.
        """
        procedure = self.procedure
        short = (procedure.length or 0) - self.done
        if short <= 0 or self.at_rest or (self.wrong and self.proof):
            return 0
        gives_up = len(self.wrong) > 1 and procedure.ends_epoch(self.done)
        return 0 if gives_up and procedure.ends_on_verdict and self.mistakes_throughout else short

    @cached_property
    def proof(self) -> Proof | None:
        """The first epoch that is clean or that closes a cycle, in a run that would end there."""
        procedure = self.procedure
        if procedure.length is None or not procedure.run.log.open_ended:
            return None
        starts, moved = {each.step.before for each in self.steps[:1]}, False
        for _, step, after, _, _ in self.steps:
            moved |= after != step.before
            if procedure.ends_epoch(step.done):
                if not moved or (after in starts and not procedure.training.order_is_random):
                    return Proof(step.done, stops=not moved)
                starts.add(after)
                moved = False
        return None

    @cached_property
    def mistakes_throughout(self) -> list[str]:
        """The names of the mistakes that give every row of a wrong table."""
        names = [name for name in self.usual if self.wrong and name not in mistakes.SIGN_SLIPS]
        for entry in self.wrong + self.of_kind("step"):
            names = self.explanations(entry, names)
        return names

    @cached_property
    def recurring(self) -> list[str]:
        """The names of the mistakes that give the most wrong rows, if that is several."""
        if self.mistakes_throughout:
            return self.mistakes_throughout
        names, wrong = self.usual.keys() - mistakes.LAPSES, self.wrong[:MOST_NAMED]
        rows = Counter(name for entry in wrong for name in self.explanations(entry, names))
        return [name for name in rows if 1 < rows[name] == max(rows.values())]

    @cached_property
    def usual(self) -> dict[str, mistakes.Mistake]:
        """The mistakes that students make with this procedure, by name."""
        return mistakes.usual_mistakes(self.procedure)

    def explanations(self, entry: MarkedRow, among: Collection[str]) -> list[str]:
        """The names of the mistakes that give this row, `among` these."""
        kind, step, _, row, _ = entry
        if not (among and kind == "step" and step.record):
            return []
        first_weights = self._epoch_starts[step.epoch]
        by_hand = mistakes.HandStep(self.procedure, step, first_weights, self._in_floats)
        return [
            name
            for name, mistake in self.usual.items()
            if name in among and not all(first_wrong_cell(row, each) for each in mistake(by_hand))
        ]

    def mistake_in(self, entry: MarkedRow) -> str:
        """The name of what went wrong in a row. Mistakes that fit equally well are joined by "or".

        With small numbers, one row may fit a mistake by chance. So a mistake is named only if the
        other rows bear it out, or if it is a mere lapse. Otherwise it is a slip in that cell.
        """
        kind, step, _, row, cell = entry
        if not cell:
            return "a row too many" if kind == "extra" else "leaving out a row"
        if cell.lacks_value:
            return mistakes.NO_VALUE
        if kind == "weights":
            return mistakes.SLIPS["before"] if step.done else "starting from other weights"
        if cell.apart:
            return mistakes.SLIPS.get(cell.field, "a slip in the working")
        in_floats = any(each.has_residue for each in row.written("sum"))
        if in_floats and self.explanations(entry, [mistakes.FLOAT_TIE]):
            return mistakes.FLOAT_TIE
        names = self.explanations(entry, self.recurring)
        if not names or len(self.wrong) == 1:
            slip = self.explanations(entry, [mistakes.SIGN_IN_WEIGHTS])
            names = slip or names or self.explanations(entry, mistakes.LAPSES)
        return ", or ".join(names) or mistakes.SLIPS[cell.field]

    @property
    def ending_mistake(self) -> str:
        """The name of the mistake of a table that ends too soon, or else empty."""
        procedure = self.procedure
        if not self.done:
            return "leaving the table blank"
        if not self.steps_short:
            return ""
        settles = procedure.ends_on_verdict and procedure.stops
        if settles and self.steps_short < 2 * procedure.epoch_length:
            return mistakes.NO_CLEAN_EPOCH
        return "leaving the table unfinished"

    @cached_property
    def _epoch_starts(self) -> dict[int, Weights]:
        return {each.step.epoch: each.step.before for each in reversed(self.steps)}

    @cached_property
    def _in_floats(self) -> bool:
        rows = self.reading.rows
        return any(cell.has_residue for row in rows for cell in row.written(*row.numbers))
