"""The parts, wired together.

    operator ─ card ─► sensors ─► plugboard ─► potentiometers ─► bus ─► comparator ─► lamps
       │                                             ▲            └─► meters            │
       │                                           motors                               │
       │                                             ▲                                  │
       ├─ "correct" ─────────────────────────────► relays ◄─ store ◄─ reinforcement ◄───┘
       └─ switches ─────────────────────────────────────────────────────────┘

Any hidden units stand between the sensors and the plugboard. Any feedback runs from the lamps and
switches back to the last sensor.
This is the only place where a scenario's settings reach the parts.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from marki.exact.scaled import Array
from marki.machine import faults
from marki.machine.bus import Bus
from marki.machine.comparator import Comparator
from marki.machine.feedback import Feedback
from marki.machine.hidden_units import HiddenUnits
from marki.machine.indicators import Indicators
from marki.machine.motors import Motors
from marki.machine.plugboard import Plugboard
from marki.machine.ports import Clock, Wire
from marki.machine.potentiometers import Potentiometers
from marki.machine.reinforcement import Drive, Reinforcement, Sensed
from marki.machine.relays import Relays
from marki.machine.scale import Scale
from marki.machine.sensors import Sensors
from marki.machine.store import Store
from marki.machine.timer import Timer
from marki.runs.in_flight import InFlight, Pulse
from marki.runs.logbook import Logbook
from marki.runs.state import TIE, State
from marki.scenario.problem import Problem

_KEPT_SIGNALS = 8_000_000  # entries of x that the plugboard may remember


@dataclass(frozen=True)
class Controls:
    """The wires that the operator sets."""

    card: Wire[Array]  # the light on each sensor
    switches: Wire[list[int]]  # each response unit's target, as a sign
    hold: Wire[None]  # the bus takes its inputs
    read: Wire[None]  # the comparators take a reading
    judge: Wire[None]  # the reading is set against the switches, to see what turn is called for
    correct: Wire[tuple[Drive, int] | None]  # a drive, and for how long it is commanded
    leak: Wire[int]  # the length of a record's last beat, as it begins
    settle: Wire[None]  # a turn's beat is over, and the knobs are noted where they stand


class Circuit:
    """The machine's parts and its `controls`, set as `state` has them. It only reads `log`."""

    def __init__(self, env: Clock, problem: Problem, state: State, log: Logbook) -> None:
        training, unit, hardware = problem.training, problem.unit, problem.hardware
        rig, inputs, flight = problem.rig, problem.records.inputs, state.in_flight
        self.scale = scale = Scale(problem, state)

        # Feedback is not on a card, since it comes down its own wire.
        self.cards = inputs.counts[:, : inputs.counts.shape[1] - unit.feedback]
        self.timer = Timer(env)
        self.controls = controls = Controls(
            card=Wire(np.zeros(self.cards.shape[1], np.int8)),
            switches=Wire([0] * problem.units),
            hold=Wire(None),
            read=Wire(None),
            judge=Wire(None),
            correct=Wire(None),
            leak=Wire(0),
            settle=Wire(None),
        )
        # The motors' power closes the loop, so its wire is laid before the parts at either end.
        power: Wire[Pulse | None] = Wire(flight.pulse_at(env.now))

        def last_of_epoch() -> bool:
            return log.place == log.epoch_length - 1

        self.feedback = None
        if unit.feedback:
            self.feedback = Feedback(
                controls.card,
                lambda: self.comparator.answers,
                controls.switches,
                controls.settle,
                last_of_epoch=last_of_epoch,
                low=unit.low,
                per=inputs.per,
            )
        self.sensors = Sensors(
            env,
            self.feedback.light if self.feedback else controls.card,
            per=inputs.per,
            retina=rig.has_retina,
            lag=hardware.photocell_lag,
            afterglow=flight.afterglow,
            noise=faults.photocell_noise(problem, lambda: log.step),
        )
        self.hidden = None
        if layer := rig.hidden:
            self.hidden = HiddenUnits(
                self.sensors.outputs, weights=layer.weights, low=layer.low, per=inputs.per
            )
        self.plugboard = Plugboard(
            (self.hidden or self.sensors).outputs,
            knob_inputs=rig.knob_inputs,
            wiring=faults.worn_wiring(problem),
            bias_input=rig.bias_input,
            per=inputs.per,
            continuous=scale.continuous,
            dead=faults.dead_knobs(problem, state.step),
            memory=min(len(inputs), _KEPT_SIGNALS // rig.knobs),
        )
        self.motors = Motors(
            env,
            power,
            controls.settle,
            inertia=hardware.motor_inertia,
            rates=faults.motor_speeds(problem),
            jammed=hardware.jammed,
            in_legs=bool(hardware.end_stop or hardware.backlash),
            coast=flight.coast,
        )
        self.pots = Potentiometers(
            env,
            self.motors.turning,
            self.motors.turned,
            controls.leak,
            controls.settle,
            knobs=state.knobs.counts,
            slack=state.slack.counts,
            stop=scale.clicks(hardware.end_stop or Fraction(0)),
            play=scale.clicks(hardware.backlash / 2),
            leakage=float(hardware.leakage),
            strongest_signal=scale.strongest_signal,
            longest_turn=scale.longest_turn,
        )
        self.bus = Bus(
            self.plugboard.x,
            self.pots.positions,
            controls.hold,
            bounds=rig.bounds,
            continuous=scale.continuous,
        )
        self.comparator: Comparator = Comparator(
            self.bus.sums,
            controls.read,
            units=problem.units,
            per=None if scale.continuous else scale.per_sum,
            threshold=unit.threshold,
            band=unit.band,
            ladder=problem.classes.midpoints,
            tie=unit.tie_sign,
            competing=problem.competing,
        )
        self.indicators = Indicators(
            lambda: self.timer.beat,
            self.timer.phase,
            lambda: scale.sums(self.bus.sums()),
            lambda: scale.sums(self.comparator.reading),
            lambda: self.comparator.answers,
        )
        band = float(unit.band) + TIE if scale.continuous else unit.band * scale.per_sum
        self.reinforcement = Reinforcement(
            Sensed(
                switches=controls.switches,
                lamps=lambda: self.comparator.answers,
                sums=lambda: self.comparator.reading,
                x=lambda: self.bus.held,
                knobs=self.pots.positions,
                squares=self.bus.squares,
            ),
            training,
            bounds=rig.bounds,
            per_volt=scale.travel,
            kind=scale.kind_of_travel,
            per=scale.per_signal,
            low_level=unit.low,
            rivals=problem.rivalrous,
            rival_band=band if unit.compete == "all" else None,
            aims=problem.aims,
            threshold=float(unit.threshold) if training.rule.squashes else 0,
            prior=float(training.prior / max(problem.epoch_length, 1)),
        )
        self.store = Store(
            self.reinforcement.drive,
            controls.judge,
            last_of_epoch,
            stored=state.stored.counts,
            bounds=rig.bounds,
            batch=training.batch,
        )
        self.relays = Relays(
            env,
            controls.correct,
            power,
            units=problem.units,
            delay=hardware.relay_delay,
            waiting=flight.pulses_after(env.now),
        )
        self._lagging, self._turns_late = hardware.photocell_lag > 0, hardware.turns_late

    def effect_of(self, drive: Drive) -> tuple[bool, bool]:
        """Whether a drive would move a knob from where it stands, and whether any knob or gear."""
        return self.pots.effect_of(self.motors.travel_for(drive.travel))

    def still_moving(self) -> bool:
        """Whether a turn that has been ordered has yet to move a knob or a gear."""
        if self.motors.pulse is None and not self.relays.waiting:
            return False
        return any(any(self.pots.effect_of(travel)) for travel in self._travel_to_come())

    def in_flight(self) -> InFlight:
        """All that is still under way. It is whole only between records."""
        afterglow = self.sensors.levels() if self._lagging else None
        pulses = tuple(filter(None, (self.motors.pulse, *self.relays.waiting)))
        if not pulses or not self._turns_late:
            return InFlight(afterglow)
        at_rest = self.pots.positions_after(self._travel_to_come())
        return InFlight(afterglow, pulses, self.motors.coast, at_rest - self.pots.knobs)

    def _travel_to_come(self) -> Iterator[Array]:
        yield from self.motors.still_to_go()
        for pulse in self.relays.waiting:
            yield self.motors.travel_for(pulse.travel)
