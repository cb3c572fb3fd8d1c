"""What the panel shows at one instant, read off a timeline.

This file and `timeline.py` are the only ones in the panel that read the machine.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from marki.exact.numerals import Number
from marki.exact.scaled import Array, Scaled
from marki.machine.machine import Machine
from marki.machine.signals import Signals
from marki.machine.timer import Beat
from marki.panel.model.actions import RawRecord
from marki.panel.model.timeline import Timeline
from marki.results.scoring import answer
from marki.runs.order import coming_records
from marki.runs.step import Step
from marki.scenario.problem import Problem
from marki.scenario.rigs.wiring import Wiring

VAST = 1e200  # the end of every scale


class Product(NamedTuple):
    """One term of a sum."""

    w: Number
    x: Number
    value: Number


@dataclass
class Scene:
    """One machine at one instant. Whatever the present beat has not yet revealed is None."""

    problem: Problem
    knobs: Scaled  # where they last came to rest
    weights: Array  # where they are now
    dead: Array  # for each knob, whether its unit is dead
    wiring: Wiring | None  # as worn, on a rig that has association units
    averaged: bool  # the machine outruns the eye, so lamps and needles show averages
    rate: Fraction  # η in the record's epoch
    feedback: float | None = None  # the level on the feedback wire, if there is one
    touched: bool = False  # the meters follow the operator's hand, and nothing is being learnt
    beat: Beat = Beat.REST
    phase: float = 1  # how much of the beat has passed
    record: int | None = None  # from 0; None for a record shown by hand
    levels: Scaled | None = None  # what the sensors pass on
    light: Array | None = None  # how far each sensor has risen
    held: Scaled | None = None  # x as the bus took it, while its record is under way
    x: Scaled | None = None  # the signal at each knob
    weighed_with: Scaled | None = None  # the knobs before this record's own turn
    powered: bool = False  # the correction line is live, or was for the finished record
    firing: Array | None = None  # which knobs carry a signal
    wanted: list[int] | None = None
    sums: list[Number] | None = None
    needles: Array | None = None
    lamps: list[int] | None = None  # each unit's own output
    answer: list[int] | None = None  # the signs that name the class answered
    turned_from: Array | None = None  # where the knobs stood before their turn
    turn: Scaled | None = None
    step: Step | None = None  # the record on show, once it has ended

    @property
    def turning(self) -> bool:
        """This is the beat of the record's own turn."""
        return self.beat == Beat.TURN and self.turn is not None

    @cached_property
    def moving(self) -> Array:
        """For each dial, whether it may be between two values: it turns, leaks or runs on."""
        away = self.weights != within_scale(self.knobs.floats())
        return np.asarray(away | (self.turn.counts != 0) if self.turn and self.turning else away)

    @property
    def dials_moving(self) -> bool:
        """Some dial may be anywhere between two values."""
        return bool(self.moving.any())

    @property
    def mistake(self) -> bool | None:
        """Whether the answer is wrong. None without an answer, a target or a teacher."""
        taught = self.problem.scenario.training.rule.taught
        if self.answer is None or self.wanted is None or not taught:
            return None
        return self.answer != self.wanted

    @property
    def wrong_lamps(self) -> bool:
        """Some unit misses its own target. This, and not the answer, calls for a correction."""
        return self.mistake is not None and self.lamps != self.wanted

    @property
    def names_classes(self) -> bool:
        """The classes have names of their own, and a teacher ties the outputs to them."""
        scenario = self.problem.scenario
        return scenario.training.rule.taught and self.problem.classes.named(scenario.unit.low)

    @property
    def units_firing(self) -> int:
        """How many entries of x carry a signal to some knob."""
        if self.firing is None:
            return 0
        return int(np.count_nonzero(np.bincount(self.problem.rig.knob_inputs[self.firing])))

    @cached_property
    def products(self) -> tuple[Product, ...] | None:
        """Each knob's w × x, once the sum is known.

        None if they would not add up to the sums, as when slow motors turn under the reading.
        """
        if self.sums is None or self.x is None or self.weighed_with is None or self.averaged:
            return None
        terms = within_scale(self.weighed_with.floats()) * within_scale(self.x.floats())
        totals = np.add.reduceat(terms, self.problem.bounds[:-1])
        if abs(totals - within_scale(self.sums)).max() > 1e-9 * abs(terms).sum():
            return None
        knobs = range(self.problem.knobs)
        pairs = ((entry(self.weighed_with, knob), entry(self.x, knob)) for knob in knobs)
        return tuple(Product(w, x, w * x) for w, x in pairs)

    def turns_of_units(self) -> list[bool]:
        """For each response unit, whether any of its knobs is shown to turn for this record."""
        if self.turn is None or self.averaged:
            return [False] * self.problem.units
        return list(np.logical_or.reduceat(self.turn.counts != 0, self.problem.bounds[:-1]))

    def resting_value(self, knob: int) -> Number:
        """The exact value at which a knob last came to rest."""
        return entry(self.knobs, knob)


def scene_of(timeline: Timeline, held: RawRecord | None, *, averaged: bool) -> Scene:
    """The present of a timeline, with a record that the operator holds up to the sensors.

    An `averaged` scene shows the last finished record, and not the beats of the next.
    """
    circuit, signals = timeline.machine.circuit, timeline.machine.signals()
    last = timeline.recent[-1] if timeline.recent else None
    scene = Scene(
        problem=timeline.problem,
        knobs=Scaled(circuit.pots.knobs, circuit.scale.per_weight),
        weights=within_scale(signals.dials),
        dead=circuit.plugboard.dead,
        wiring=circuit.plugboard.wiring,
        averaged=averaged,
        rate=timeline.rate_for(last if timeline.resting else None),
        feedback=signals.feedback,
    )
    if timeline.resting and (held or (timeline.just_acted and not timeline.by_hand)):
        _show_touched(scene, timeline, held)
    elif last and (timeline.resting or averaged):
        _show_finished(scene, last, timeline.last_levels)
    elif not timeline.resting:
        _show_under_way(scene, timeline, signals)
    if scene.sums is not None and scene.lamps is not None:
        scene.answer = answer(scene.problem, scene.sums)
    return scene


def looking_back(timeline: Timeline, step: Step) -> Scene:
    """A scene of the same machine that tells of an earlier step. It has no sensors' levels."""
    dead, rate = timeline.machine.circuit.plugboard.dead, timeline.rate_for(step)
    scene = Scene(
        step.problem, step.knobs, step.knobs.floats(), dead, None, averaged=False, rate=rate
    )
    _show_finished(scene, step, np.zeros(0))
    scene.answer = answer(step.problem, step.sums)
    return scene


def entry(vector: Scaled, place: int) -> Number:
    """One value of a vector: a fraction, or a float if it is continuous."""
    count = vector.counts.item(place)
    return count if isinstance(count, float) else _fraction(count, vector.per)


_fraction = lru_cache(1000)(Fraction)  # most values come up again and again


def within_scale(values: Array | Sequence[Number]) -> Array:
    """Values as floats. Those on their way to overflow stay at the end of the scale."""
    floats = np.asarray(values, float)
    return np.where(np.isnan(floats), 0, floats.clip(-VAST, VAST))


def next_record(timeline: Timeline) -> int:
    """The record that the machine is to be shown next, from 0."""
    if timeline.resting and not timeline.by_hand:
        return timeline.machine.next_record()
    state = timeline.state()
    return int(coming_records(timeline.problem, state.epoch, state.place, 1)[0])


def record_on_show(timeline: Timeline) -> int:
    """The last record shown if it is still among the records, and otherwise the next."""
    last = timeline.recent[-1].shown if timeline.recent else None
    if last is not None and last < len(timeline.problem.records):
        return last
    return next_record(timeline)


def _show_finished(scene: Scene, step: Step, levels: Array) -> None:
    scene.step, scene.record = step, step.shown
    scene.levels = Scaled(levels, step.problem.records.inputs.per)
    scene.light = scene.levels.floats()
    scene.firing = step.signal != 0
    scene.x = Scaled(step.signal, step.per_signal)
    scene.weighed_with, scene.powered = Scaled(step.before, step.per), step.moved
    scene.wanted, scene.sums, scene.lamps = step.wanted, step.sums, step.answers
    scene.needles = within_scale(step.sums)
    if step.moved:
        scene.turned_from, scene.turn = Scaled(step.before, step.per).floats(), step.turn


def _show_parts(scene: Scene, machine: Machine, signals: Signals) -> None:
    """The signals as they stand, with exact values for those that are written out."""
    circuit = machine.circuit
    scene.levels = Scaled(circuit.sensors.outputs(), machine.problem.records.inputs.per)
    scene.light, scene.firing = signals.levels, signals.x != 0
    scene.x = Scaled(circuit.plugboard.x(), circuit.scale.per_signal)
    scene.weighed_with, scene.powered = scene.knobs, any(signals.relays)
    scene.wanted, scene.needles = signals.targets, within_scale(signals.needles)
    if signals.lamps:
        scene.sums = circuit.scale.exact_sums(circuit.comparator.reading)
        scene.lamps = signals.lamps
    elif signals.beat == Beat.SUM:
        scene.sums = circuit.scale.exact_sums(circuit.bus.sums())


def _show_under_way(scene: Scene, timeline: Timeline, signals: Signals) -> None:
    machine, circuit = timeline.machine, timeline.machine.circuit
    _show_parts(scene, machine, signals)
    scene.beat, scene.phase = signals.beat, signals.phase
    scene.record = None if timeline.by_hand else machine.record
    if signals.beat >= Beat.SUM:
        scene.held = Scaled(circuit.bus.held[: scene.problem.rig.x_width], circuit.scale.per_signal)
        scene.x = Scaled(circuit.bus.held, circuit.scale.per_signal)
    if signals.beat == Beat.TURN and (drive := circuit.store.drive):
        scene.turned_from = scene.knobs.floats()
        pots, travel = circuit.pots, circuit.motors.travel_for(drive.travel)
        scene.turn = Scaled(
            pots.follow(pots.knobs, pots.slack, travel)[0] - pots.knobs, scene.knobs.per
        )


def _show_touched(scene: Scene, timeline: Timeline, raw: RawRecord | None) -> None:
    """What the knobs, as they stand, make of the record held up or else of the one on show."""
    if raw is None:
        if timeline.idle:
            return
        scene.record = record_on_show(timeline)
        raw = RawRecord.of(timeline.problem, scene.record)
    machine = timeline.machine.hold_up(timeline.problem.present(raw.rows(timeline.problem)))
    _show_parts(scene, machine, machine.signals())
    scene.touched = True
    if not raw.labels:
        scene.wanted = None
