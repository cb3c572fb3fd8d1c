"""Working the machine by hand: turning knobs, flipping switches, drawing cards, placing points."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Literal

import numpy as np

from marki.errors import InputError
from marki.exact.scaled import Scaled
from marki.language import _
from marki.panel.box import Point
from marki.panel.model.actions import (
    Action,
    ChangeSettings,
    RawRecord,
    SetRecord,
    ShowRecord,
    TurnKnob,
)
from marki.panel.model.scene import record_on_show
from marki.panel.model.transport import Transport
from marki.scenario.problem import Problem

Fault = Literal["jammed", "dead"]

ERASER = -1  # in place of a pen's class
_MOST_LEVELS, _FEW_LEVELS = 12, 5  # of a switch
_BRUSH = 1.3  # cells from the pen within which the retina lights


class ManualControls:
    """Turns what an operator does by hand into actions on the first machine's timeline.

    An action in the past drops what came after it. If that includes changes to the records,
    `before_dropping_edits` is called first.
    """

    def __init__(self, transport: Transport, before_dropping_edits: Callable[[], object]) -> None:
        self._transport, self._timeline = transport, transport.timeline
        self._before_dropping_edits = before_dropping_edits
        self.picked: int | None = None  # a knob
        self.photocell: int | None = None  # one whose wires are lit, in place of a unit's
        self.pen: int | None = None  # the class of the points being placed, or the eraser
        self._held: RawRecord | None = None
        self._held_at = 0  # the step at which it was taken up
        self._stroke_end: Point = (0, 0)

    @property
    def problem(self) -> Problem:
        """The machine's problem, as it is now."""
        return self._timeline.problem

    @property
    def held(self) -> RawRecord | None:
        """The record set on the switches or drawn, until it is taught or the step changes."""
        return self._held if self._held_at == self._timeline.position else None

    @held.setter
    def held(self, raw: RawRecord | None) -> None:
        self._held, self._held_at = raw, self._timeline.position

    def act(self, action: Action) -> None:
        """Finish any record under way, pause, and act."""
        self._transport.finish_record()
        if self._timeline.edits_ahead:
            self._before_dropping_edits()
        self._timeline.act(action)
        self._transport.leader.note(None)

    # Knobs

    def pick(self, knob: int) -> None:
        """Pick the knob that keys and tools act on. The numbers wrap round."""
        self.picked, self.photocell = knob % self.problem.knobs, None

    @property
    def followed(self) -> int:
        """The picked knob, or until there is one, a typical one."""
        return self._transport.leader.typical_knob if self.picked is None else self.picked

    def pick_photocell(self, cell: Point) -> None:
        """Light the wires of the photocell at a column and row, or put them out again."""
        if side := self.problem.rig.retina_side(self.problem.scenario):
            column, row = (min(max(int(place), 0), side - 1) for place in cell)
            number = row * side + column
            self.photocell = None if number == self.photocell else number

    def pick_next(self, by: Literal[-1, 1]) -> None:
        """Pick the next knob or the one before; if none is picked, the first or the last."""
        if self.picked is None:
            self.pick(0 if by > 0 else -1)
        else:
            self.pick(self.picked + by)

    def turn_to(self, knob: int, value: float) -> None:
        """Pick a knob and turn it to a value, rounded to suit its scale."""
        self.pick(knob)
        self.act(TurnKnob(knob, _rounded(value, self._transport.leader.knob_scale)))

    def nudge(self, notches: int, knob: int | None = None) -> None:
        """Turn a knob, or the picked one, by round steps of about a tenth of the scale."""
        if knob is None:
            knob = self.followed
        self.picked = knob
        self._transport.finish_record()
        scale = self._transport.leader.knob_scale
        notch = Fraction(10) ** math.floor(math.log10(scale / 3) + 0.5)
        if notch > scale / 6:
            notch /= 10
        (now,) = self._timeline.state().knobs[knob : knob + 1].numbers()
        self.act(TurnKnob(knob, Fraction(now) + notches * notch))

    def knobs_with(self, fault: Fault) -> set[int]:
        """The knobs that the settings list as having this fault."""
        hardware = self.problem.scenario.hardware
        return set(hardware.jammed if fault == "jammed" else hardware.dead)

    def toggle(self, fault: Fault) -> None:
        """Jam the picked knob's motor or knock out its unit, or mend it. The machine runs on."""
        self.picked = self.followed
        self.change(f"hardware.{fault}", sorted(self.knobs_with(fault) ^ {self.picked}))

    def change(self, key: str, value: object) -> None:
        """Change one setting, such as "training.rate". The machine runs on."""
        running = self._transport.running
        self.act(ChangeSettings({key: value}))
        self._transport.running = running

    # Switches and the retina

    def flip(self, sensor: int) -> None:
        """Set a sensor to the next level that its input takes among the records.

        Of many levels it stops at a few, from the least to the most. A word puts out the other
        words of its column.
        """
        values, rows = self._take_up().values, self.problem.records.rows
        levels = [Fraction(0), Fraction(1)]
        if not rows.shape:
            counts = np.unique(rows.values.counts[:, sensor])
            if len(counts) > _MOST_LEVELS:
                counts = counts[np.linspace(0, len(counts) - 1, _FEW_LEVELS).round().astype(int)]
            levels = [Fraction(level) for level in Scaled(counts, rows.values.per).numbers()]
            if len(levels) == 1:
                levels = sorted({*levels, Fraction(self.problem.scenario.unit.low), Fraction(1)})
        level = next((level for level in levels if level > values[sensor]), levels[0])
        self.held = RawRecord(_with_input(self.problem, values, sensor, level))

    def hold(self, raw: RawRecord) -> None:
        """Finish any record under way, and hold this one up to the sensors."""
        self._transport.finish_record()
        self.held = raw

    def clear(self) -> None:
        """Hold up a blank card."""
        self.hold(RawRecord.blank(self.problem))

    def start_stroke(self, cell: Point) -> None:
        """Begin to draw at a column and row of the retina, on a blank card if none is held."""
        if self.held is None:
            self.clear()
        self._stroke_end = cell
        self.stroke(cell)

    def stroke(self, cell: Point) -> None:
        """Light the cells along the way from the last point, however fast the pen has moved."""
        if self.held is None or (shape := self.problem.records.rows.shape) is None:
            return
        samples = 2 + min(int(3 * math.dist(self._stroke_end, cell)), 300)
        path = np.linspace(self._stroke_end, cell, samples)
        rows, columns = np.indices(shape)
        centres = np.column_stack([columns.ravel(), rows.ravel()]) + 0.5
        near = (np.linalg.norm(centres[:, None] - path, axis=2) <= _BRUSH).any(axis=1)
        cells = zip(near, self.held.values, strict=True)
        values = tuple(Fraction(1) if lit else value for lit, value in cells)
        self.held = RawRecord(values, drawn=True)
        self._stroke_end = cell

    def teach(self, labels: tuple[int, ...]) -> None:
        """Train on the record held or on show, with the number of its label in each column.

        A drawing joins the records, and the machine goes over them all. Anything else is taught
        once. Raises InputError for a card with nothing on it.
        """
        drawn = self.held is not None and self.problem.takes_drawings
        raw = replace(self._take_up(), labels=labels)
        if self.problem.takes_drawings and not any(raw.values):
            raise InputError(_("A dark retina fires no unit. Draw something first."))
        self.held = None
        if drawn:
            self.act(SetRecord(len(self.problem.records), raw))
        self.act(ShowRecord(raw))
        if drawn:
            self._transport.run()
        else:
            self._transport.next_record()

    def next_target(self, record: int) -> None:
        """Give a record the next label, or with several target columns the next combination."""
        raw = RawRecord.of(self.problem, record)
        if sizes := [len(labels) for labels in self.problem.classes.labels]:
            combination = (np.ravel_multi_index(raw.labels, sizes) + 1) % math.prod(sizes)
            labels = tuple(map(int, np.unravel_index(combination, sizes)))
            self.act(SetRecord(record, replace(raw, labels=labels)))

    # Points on the boundary plot

    def choose_pen(self, pen: int) -> None:
        """Take up a class's pen or the eraser, or put it down if it is in use."""
        self.pen = None if pen == self.pen else pen

    def place(self, record: int, point: Point, spans: Point, inputs: Sequence[int]) -> None:
        """Move a record along two of its inputs, or add one with the pen's class.

        The point is in the user's units, and is rounded to suit axes of these spans. A new record
        takes its other inputs from the record on show.
        """
        problem = self.problem
        if record < len(problem.records):
            raw = RawRecord.of(problem, record)
        else:
            raw = replace(self._take_up(), labels=(self.pen or 0,) * len(problem.classes.labels))
        values = raw.values
        for sensor, value, span in zip(inputs, point, spans, strict=True):
            values = _with_input(problem, values, sensor, _rounded(value, span))
        self.act(SetRecord(record, replace(raw, values=values)))

    def remove(self, record: int) -> None:
        """Remove a record, unless it is the only one."""
        if len(self.problem.records) > 1:
            self.act(SetRecord(record, None))

    def _take_up(self) -> RawRecord:
        """The record held, or else a copy of the one on show."""
        self._transport.finish_record()
        timeline = self._timeline
        if raw := self.held or timeline.shown_by_hand(timeline.position - 1):
            return raw
        if timeline.idle:
            return RawRecord.blank(self.problem)
        return RawRecord.of(self.problem, record_on_show(timeline))


def _with_input(
    problem: Problem, values: tuple[Fraction, ...], sensor: int, value: Fraction
) -> tuple[Fraction, ...]:
    """The values with one changed. A word is on or off, and no column has two words on."""
    changed, low, first = list(values), Fraction(problem.scenario.unit.low), 0
    changed[sensor] = value
    for words in problem.records.rows.words:
        if first <= sensor < first + len(words):
            changed[sensor] = low
            if value > (low + 1) / 2:
                changed[first : first + len(words)] = [low] * len(words)
                changed[sensor] = Fraction(1)
        first += len(words) or 1
    return tuple(changed)


def _rounded(value: float, scale: float) -> Fraction:
    """To 0.01, or finer on a scale so small that 0.01 would be a leap."""
    notch = Fraction(10) ** min(-2, math.floor(math.log10(scale)) - 1)
    return round(Fraction(value) / notch) * notch
