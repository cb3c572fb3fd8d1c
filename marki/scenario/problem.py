"""A scenario resolved to arrays: all that an engine needs in order to run."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from marki.chance import Stream, generator
from marki.data.classes import Classes
from marki.data.rows import Rows
from marki.data.scaling import Ranges
from marki.errors import InputError, InputWarning
from marki.exact.numerals import count
from marki.exact.scaled import Array, Floats, Scaled, Signs, narrowed, widened
from marki.rules import Rule, When
from marki.scenario.rigs import Rig, rig_type
from marki.scenario.scenario import Scenario
from marki.scenario.settings import Hardware, Training, Unit
from marki.scenario.sources import numbers_only

_ROWS_AT_ONCE = 1000  # keeps the float copies small


@dataclass(frozen=True, eq=False)
class Records:
    """Rows as a rig takes them: the sensors' levels and the response units' targets.

    With feedback, the last sensor has the target of the record before.
    """

    inputs: Scaled  # records × sensors, as the sensors give them, without the bias input
    targets: Signs  # records × response units; 0 where there is no label
    rows: Rows

    def __len__(self) -> int:
        return len(self.inputs)

    def pick(self, places: Sequence[int]) -> "Records":
        """The records at these rising places, counted from 0."""
        index = np.array(places, np.intp)
        return Records(self.inputs[index], self.targets[index], self.rows.pick(places))


@dataclass(frozen=True, eq=False)
class Problem:
    """A scenario with its records read and its classes coded. Make one with `resolve`."""

    scenario: Scenario
    classes: Classes
    records: Records
    test: Records | None = None
    unlabelled: Records | None = None
    unlabelled_rows: tuple[int, ...] = ()  # their places among the table's rows, from 1
    held_out_rows: tuple[int, ...] = ()  # likewise, for test records that were split off
    as_read: Rows | None = None  # all the rows, to split or code again without their file
    ranges: Ranges | None = None  # of the training rows, where the sensors map them onto −1…+1
    built_for: Scaled | None = None  # the first records' levels, so that new ones keep the rig

    @classmethod
    def of(cls, scenario: Scenario, classes: Classes, rows: Rows, ranges: Ranges | None) -> Self:
        """The problem of learning from these rows, which hold only numbers."""
        records = _records(rows, rows, scenario, classes, ranges)
        return cls(scenario, classes, records, ranges=ranges, built_for=records.inputs)

    @property
    def training(self) -> Training:
        """The scenario's `[training]`."""
        return self.scenario.training

    @property
    def rule(self) -> Rule:
        """Its learning rule."""
        return self.scenario.training.rule

    @property
    def unit(self) -> Unit:
        """The scenario's `[unit]`: the conventions of every response unit."""
        return self.scenario.unit

    @property
    def hardware(self) -> Hardware:
        """The scenario's `[hardware]`."""
        return self.scenario.hardware

    @cached_property
    def units(self) -> int:
        """The number of response units."""
        return int(self.records.targets.shape[1])

    @cached_property
    def rig(self) -> Rig:
        """What lies between the sensors and the knobs.

        It is worked out from the fields, so it is right after any `dataclasses.replace`.
        """
        levels = self.records.inputs if self.built_for is None else self.built_for
        columns = self.records.rows.width + self.unit.feedback
        return rig_type(self.scenario)(self.scenario, columns, self.units, levels)

    @property
    def bounds(self) -> tuple[int, ...]:
        """Short for `rig.bounds`."""
        return self.rig.bounds

    @cached_property
    def record_numbers(self) -> Sequence[int]:
        """Each record's row of the table, from 1. Rows that are not trained on leave gaps."""
        gaps = {*self.unlabelled_rows, *self.held_out_rows}
        rows = range(1, len(self.records) + len(gaps) + 1)
        if not gaps:
            return rows
        return [row for row in rows if row not in gaps][: len(self.records)]

    @cached_property
    def commonest(self) -> Signs:
        """The targets of the commonest training class. Of equals, it is the one met first."""
        targets = self.records.targets
        ((row, _),) = Counter(map(np.ndarray.tobytes, targets)).most_common(1)
        return np.frombuffer(row, targets.dtype)

    @cached_property
    def unseen(self) -> Array:
        """For each test record, whether its inputs differ from those of every training record."""
        assert self.test is not None
        test = list(_values_as_bytes(self.test.rows))
        repeated = set(test).intersection(_values_as_bytes(self.records.rows))
        return np.array([row not in repeated for row in test])

    @property
    def knobs(self) -> int:
        """Short for `rig.knobs`."""
        return self.rig.knobs

    @property
    def saturates(self) -> bool:
        """Whether far outliers have made any sensor stop at the ends of its range."""
        return bool(self.ranges and self.ranges.saturating)

    @property
    def takes_drawings(self) -> bool:
        """Whether there is a retina, with cards on it rather than a table's rows."""
        return self.rig.has_retina and self.records.rows.shape is not None

    @property
    def competing(self) -> bool:
        """Whether only the unit with the largest sum lights its lamp."""
        return self.classes.scheme == "each" and bool(self.unit.compete)

    @property
    def rivalrous(self) -> bool:
        """Whether a correction also turns down rivals of the right unit."""
        return self.competing and self.rule.when == When.MISTAKE

    @property
    def continuous(self) -> bool:
        """Whether the rule calls for changes that are no whole number of clicks."""
        training = self.training
        smooth = training.rule.smooth or training.system != "alpha" or training.decay > 0
        return smooth or self.records.inputs.continuous

    @cached_property
    def epoch_length(self) -> int:
        """The number of steps in an epoch."""
        order = self.training.order
        return len(self.records if isinstance(order, str) else order)

    @property
    def leaves_records_out(self) -> bool:
        """Whether the order never shows some record, so that no epoch can prove a verdict."""
        order = self.training.order
        return not isinstance(order, str) and len(set(order)) < len(self.records)

    @property
    def has_verdicts(self) -> bool:
        """Whether an epoch can prove anything. It cannot if the rule acts on every record."""
        return self.rule.when != When.ALWAYS and not self.leaves_records_out

    def level(self, sign: int) -> Fraction:
        """The number that a target or an output stands for: the coding's level, or its value."""
        if self.classes.values and sign:
            return self.classes.values[sign - 1]
        return self.unit.level(sign)

    @cached_property
    def aims(self) -> dict[int, float]:
        """The t of a smooth rule for each target, from −1 up."""
        signs = range(-1, max(len(self.classes.values), 1) + 1)
        if self.rule.fits_sums:
            return {sign: float(self.level(sign)) for sign in signs}
        return {sign: (sign + 1) / 2 for sign in signs}

    @property
    def files(self) -> list[Path]:
        """The files and folders that the training and test records were read from."""
        sources = (self.scenario.records, self.scenario.test or self.scenario.records)
        return [path for source in sources for path in (source.file, source.images) if path]

    def what_was_read(self) -> list[InputWarning]:
        """Notices of the columns of each table, and of anything dropped or guessed."""
        told = []
        parts = {
            "": self.records,
            "Test records: ": self.test,
            "Unlabelled rows: ": self.unlabelled,
        }
        for which, records in parts.items():
            if records is None:
                continue
            if reading := records.rows.reading:
                told.append(InputWarning(which + reading.summary))
            told += [InputWarning(which + n.message, n.choices) for n in records.rows.notices]
        return told

    def start(self) -> Scaled:
        """The first weights. Random ones are whole hundredths, within ±1 and any end stop."""
        training = self.training
        if training.start == "random":
            stop = self.hardware.end_stop or 1
            reach = int(min(stop, 1) * 100)
            rng = generator(training.seed, Stream.START)
            return Scaled(rng.integers(-reach, reach + 1, self.knobs), 100)
        if isinstance(training.start, str):
            return Scaled(np.zeros(self.knobs, np.int64))
        return Scaled.of(training.start)

    def as_sensed(self, records: Records, inputs: Sequence[int] | slice = slice(None)) -> Floats:
        """Records × inputs in the user's units, with a far outlier where its sensor saturates."""
        values = records.rows.values[:, inputs].floats()
        return values.clip(*self.ranges.stops[:, inputs]) if self.ranges else values

    def present(self, rows: Rows) -> Records:
        """New rows as this machine takes them. Raises InputError if they do not fit it."""
        trained = self.records.rows
        rows = numbers_only(rows, self.scenario, trained)
        return _records(rows, trained, self.scenario, self.classes, self.ranges)


def _values_as_bytes(rows: Rows) -> Iterator[bytes]:
    for first in range(0, len(rows), _ROWS_AT_ONCE):
        values = rows.values[first : first + _ROWS_AT_ONCE].floats()
        yield from map(
            np.ndarray.tobytes, values.astype(np.float64) + 0.0
        )  # adding 0 turns −0 into 0


def _records(
    rows: Rows, known: Rows, scenario: Scenario, classes: Classes, ranges: Ranges | None
) -> Records:
    if rows.width != known.width or rows.shape != known.shape:
        raise InputError(f"the machine takes {known.kind}, not {rows.kind}.")
    if ranges:
        inputs = ranges.levels(rows.values)
    else:
        inputs = rig_type(scenario).sensor_levels(scenario, rows, known)
    if not rows.labels or not classes.labels:
        targets = np.zeros((len(rows), classes.units), np.int8)
    elif len(rows.labels) != len(classes.labels):
        raise InputError(f"each record needs {count(len(classes.labels), 'target')}.")
    else:
        targets = classes.targets(rows.labels)
    if scenario.unit.feedback:
        was_high = np.append(False, targets[:-1, 0] > 0)[: len(rows)]
        inputs = with_feedback(inputs, was_high, scenario.unit.low)
    return Records(inputs, targets, rows)


def with_feedback(levels: Scaled, was_high: Array, low: int) -> Scaled:
    """The sensors' levels with one more, which tells whether the last response was high."""
    both = narrowed(widened(np.array([low, 1]), levels.per) * levels.per)
    return Scaled(np.column_stack([levels.counts, both.take(was_high.astype(np.intp))]), levels.per)
