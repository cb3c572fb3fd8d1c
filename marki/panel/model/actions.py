"""What an operator can do between two records. Each is a plain value that can be replayed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np

from marki.data.pictures.lighting import as_drawn
from marki.data.rows import Rows
from marki.exact.scaled import Scaled, narrowed, widened
from marki.rules import RULES, Rule
from marki.runs.state import State
from marki.scenario.problem import Problem


@dataclass(frozen=True)
class RawRecord:
    """A record as the user would type it, with the number of its label in each target column."""

    values: tuple[Fraction, ...]
    labels: tuple[int, ...] = ()
    drawn: bool = False  # by pen on the retina, and so not framed yet

    @classmethod
    def of(cls, problem: Problem, record: int) -> "RawRecord":
        """One of a problem's records, counted from 0."""
        rows = problem.records.rows
        columns = zip(problem.classes.labels, rows.labels, strict=False)
        labels = tuple(known.index(label) for known, column in columns if (label := column[record]))
        return cls.holding(rows.values[record], labels)

    @classmethod
    def holding(cls, values: Scaled, labels: tuple[int, ...] = ()) -> "RawRecord":
        """A record with one row of values."""
        return cls(tuple(Fraction(value) for value in values.numbers()), labels)

    @classmethod
    def blank(cls, problem: Problem) -> "RawRecord":
        """A record of zeros, or a dark card, with no label."""
        return cls((Fraction(0),) * problem.records.rows.width)

    def rows(self, problem: Problem) -> Rows:
        """This record as a table of one row, which the problem can present."""
        columns = zip(problem.classes.labels, self.labels, strict=False)
        labels = tuple([known[number]] for known, number in columns)
        rows = problem.records.rows
        in_floats = rows.values.continuous
        values = Scaled(np.array(self.values, float)) if in_floats else Scaled.of(self.values)
        rows = replace(rows, values=values[None], labels=labels, names=())
        return as_drawn(rows) if self.drawn else rows


@dataclass(frozen=True)
class TurnKnob:
    """Sets one knob to a value, or to the end stop if the value lies beyond it."""

    knob: int
    to: Fraction


@dataclass(frozen=True)
class ChangeSettings:
    """New training or hardware settings, such as {"hardware.jammed": [0]}."""

    settings: Mapping[str, Any]


@dataclass(frozen=True)
class SetRecord:
    """Replaces a record, adds one after the last, or with None removes one."""

    record: int
    raw: RawRecord | None


@dataclass(frozen=True)
class ShowRecord:
    """Trains on one record that need not be among the records."""

    raw: RawRecord


Action = TurnKnob | ChangeSettings | SetRecord | ShowRecord


def apply(action: Action, problem: Problem, state: State) -> tuple[Problem, State]:
    """The problem and the state after an action. Raises InputError for settings that clash."""
    new_epoch = False
    match action:
        case TurnKnob(knob, to):
            if stop := problem.scenario.hardware.end_stop:
                to = max(-stop, min(stop, to))
            state = replace(state, knobs=_turned(state.knobs, knob, to))
        case ChangeSettings(settings):
            problem = replace(problem, scenario=problem.scenario.with_settings(settings))
            new_epoch = "training.order" in settings
        case SetRecord(record, raw):
            before = len(problem.records)
            problem = replace(problem, records=problem.present(_spliced(problem, record, raw)))
            new_epoch = len(problem.records) != before
            if new_epoch and not isinstance(problem.scenario.training.order, str):
                problem = replace(
                    problem, scenario=problem.scenario.with_settings({"order": "table"})
                )
    if not isinstance(action, ChangeSettings):
        problem = handled(problem)
    return problem, state.disturbed(new_epoch=new_epoch).extended(problem)


def handled(problem: Problem) -> Problem:
    """The problem once its knobs or records were changed by hand, and so without its claims.

    One that began with no records was written to be worked by hand, and keeps them.
    """
    if not (problem.built_for and problem.scenario.claims):
        return problem
    return replace(problem, scenario=problem.scenario.disturbed())


def rules_in_mid_run(problem: Problem) -> list[str]:
    """The names of the rules that a run can change to, its own among them."""
    present = problem.scenario.training.rule
    if problem.classes.values:  # no other rule can aim at them
        return [present.name]
    return [name for name, rule in RULES.items() if _interchangeable(rule, present)]


def _interchangeable(rule: Rule, other: Rule) -> bool:
    """Rules with a teacher and the two kinds without one each read their records differently."""
    if rule.taught or other.taught:
        return rule.taught == other.taught
    return rule.smooth == other.smooth


def on_its_own(raw: RawRecord, problem: Problem) -> Problem:
    """The problem of learning from this one record, at once."""
    scenario = problem.scenario.with_settings({"training": {"order": "table", "batch": False}})
    return replace(problem, scenario=scenario, records=problem.present(raw.rows(problem)))


def _turned(knobs: Scaled, knob: int, to: Fraction) -> Scaled:
    if knobs.continuous:
        counts = knobs.counts.copy()
        counts[knob] = to
        return Scaled(counts)
    finer = knobs.refined(lcm(knobs.per, to.denominator))
    clicks = int(to * finer.per)
    counts = widened(finer.counts, max(finer.largest, abs(clicks))).copy()
    counts[knob] = clicks
    return Scaled(counts, finer.per)


def _spliced(problem: Problem, record: int, raw: RawRecord | None) -> Rows:
    old = problem.records.rows
    new = raw.rows(problem) if raw else old.pick([])
    per = lcm(old.values.per, new.values.per)
    counts, middle = old.values.refined(per).counts, new.values.refined(per).counts
    counts = np.vstack([counts[:record], middle, counts[record + 1 :]])
    values = Scaled(counts if old.values.continuous else narrowed(counts), per)
    labels = tuple(
        [*column[:record], *added, *column[record + 1 :]]
        for column, added in zip(old.labels, new.labels, strict=True)
    )
    return replace(old, values=values, labels=labels, names=())
