"""The reinforcement circuit, which decides whether the motors are to run, which way and how far.

Each response unit has a supply line for its motors. The two sides of the line are wired to ground,
through the trainer's switch, or through the contacts of the unit's lamp, and the voltage between
them drives the motors. A rule is one such wiring, with an interlock that can break the line.
The alpha, beta and gamma systems are documented. The circuit is assumed.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from marki.exact.scaled import Array
from marki.machine.comparator import HIGH, LOW, UNDECIDED
from marki.machine.ports import Signal, Wire
from marki.rules import Factor, Rule, When, smooth_gain
from marki.scenario.settings import Training

_KEPT_VOLTAGES = 200_000  # entries, of the patterns of voltage that were met last


@dataclass(slots=True)
class Drive:
    """An order for the motors: the voltage on each unit's line, and each motor's travel."""

    voltages: Sequence[Any]
    travel: Array


class Sensed(NamedTuple):
    """What the reinforcement circuit is connected to. Lamps and switches carry signs."""

    switches: Wire[list[int]]
    lamps: Signal[list[int]]
    sums: Signal[list[Any]]
    x: Signal[Array]
    knobs: Signal[Array]
    squares: Signal[list[Any]]  # Σ w² for each response unit


class _Through(Enum):
    GROUND = auto()
    SWITCH = auto()
    LAMP = auto()


class _SupplyLine(NamedTuple):
    plus: _Through
    minus: _Through
    split_supply: bool  # the low rail is at −1, even where the coding's low level is 0


_LINES = {
    Factor.TARGET: _SupplyLine(plus=_Through.SWITCH, minus=_Through.GROUND, split_supply=False),
    Factor.DIFFERENCE: _SupplyLine(plus=_Through.SWITCH, minus=_Through.LAMP, split_supply=False),
    Factor.SIDE: _SupplyLine(plus=_Through.SWITCH, minus=_Through.GROUND, split_supply=True),
    Factor.RESPONSE: _SupplyLine(plus=_Through.LAMP, minus=_Through.GROUND, split_supply=True),
}


@cache
def line_voltages(rule: Rule, low_level: int) -> dict[int, dict[int, Fraction]]:
    """The voltage on a unit's line for each position of its switch and of its lamp's contacts.

    Raises NotImplementedError for a threshold rule that has no wiring.
    """
    if (line := _LINES.get(rule.factor)) is None:
        raise NotImplementedError(f"No line is wired for the {rule.name} rule.")
    low_rail = Fraction(-1 if line.split_supply else low_level)
    taps = {HIGH: Fraction(1), UNDECIDED: (1 + low_rail) / 2, LOW: low_rail}
    voltages: dict[int, dict[int, Fraction]] = {switch: {} for switch in taps}
    for switch in taps:
        for lamp in taps:
            at = {
                _Through.GROUND: Fraction(0),
                _Through.SWITCH: taps[switch],
                _Through.LAMP: taps[lamp],
            }
            broken = rule.when == When.MISTAKE and switch == lamp
            voltages[switch][lamp] = Fraction(0 if broken else at[line.plus] - at[line.minus])
    return voltages


class Reinforcement:
    """In: all that is `sensed`. Out: the `drive` that the rule calls for.

    `per_volt` gives the travel of a motor for a voltage and one count of signal, as a number of
    the type `kind`. Signals are counts of 1/`per`. Among `rivals`, only the right unit and the
    strongest other are driven; with a `rival_band`, so is any other that comes that near the right
    one's sum or passes it. A smooth rule needs the level that each position of a switch `aims` at,
    any `threshold` to take off the sum, and a record's `prior`. Its `rate` may be set anew.
    """

    def __init__(
        self,
        sensed: Sensed,
        training: Training,
        *,
        bounds: Sequence[int],
        per_volt: Callable[[Fraction], Any],
        kind: type,
        per: int = 1,
        low_level: int = -1,
        rivals: bool = False,
        rival_band: Any = None,
        aims: Mapping[int, float] | None = None,
        threshold: float = 0,
        prior: float = 0,
    ) -> None:
        self._sensed, self._kind = sensed, kind
        self._rule, self._system, self._rivals = training.rule, training.system, rivals
        self._interlocked = training.rule.when == When.MISTAKE
        self._on_margins = training.rule.when == When.MARGIN
        self._margin = (training.margin * per) ** 2
        self._rival_band, self._aims = rival_band, aims or {LOW: 0, UNDECIDED: 0.5, HIGH: 1}
        self.rate, self._decay = float(training.rate), float(training.decay)
        self._threshold, self._prior = threshold, prior
        self._sizes = np.diff(bounds)
        self._unit_of = np.repeat(np.arange(len(self._sizes)), self._sizes)
        self._full = per_volt(Fraction(1))
        self._at_each_motor = lru_cache(_KEPT_VOLTAGES // bounds[-1])(self._spread)
        if not training.rule.smooth:
            self._contacts = {
                switch: {lamp: per_volt(volts) if volts else 0 for lamp, volts in by_lamp.items()}
                for switch, by_lamp in line_voltages(training.rule, low_level).items()
            }

    def drive(self) -> Drive | None:
        """The correction for the reading on the lamps. None if the rule calls for none."""
        sensed = self._sensed
        switches, lamps = sensed.switches.value, sensed.lamps()
        if self._interlocked and lamps == switches:
            return None
        if self._rule.smooth:
            return self._proportional(switches)
        if self._rivals:
            voltages = self._against_rival(switches.index(HIGH))
        else:
            voltages = [self._contacts[switch][lamps[unit]] for unit, switch in enumerate(switches)]
        if self._on_margins:
            closed = self._inside_margin(switches)
            if not any(closed):
                return None
            voltages = [volts if on else 0 for volts, on in zip(voltages, closed, strict=True)]
        x = sensed.x() if self._system == "alpha" else self._shared_out(sensed.x())
        travel = self._at_each_motor(*voltages) * x
        if self._decay:
            travel = travel - self._decay * sensed.knobs()
        return Drive(voltages, travel)

    def _spread(self, *voltages: Any) -> Array:
        return np.array(voltages, self._kind).take(self._unit_of)

    def _proportional(self, switches: list[int]) -> Drive:
        """An amplifier in place of the contacts makes the voltage follow the error."""
        sensed = self._sensed
        settings = [
            smooth_gain(self._rule.factor, a - self._threshold, self._aims[switch], self._prior)
            for a, switch in zip(sensed.sums(), switches, strict=True)
        ]
        by_unit = self.rate * np.array(settings)
        gain, shrink = by_unit.repeat(self._sizes, axis=0).T
        travel = gain * sensed.x() - (shrink + self._decay) * sensed.knobs()
        return Drive(by_unit[:, 0].tolist(), travel)

    def _against_rival(self, right: int) -> list[Any]:
        """The right unit's line is fed forwards, and that of the strongest other backwards."""
        sums = self._sensed.sums()
        rival = max((unit for unit in range(len(sums)) if unit != right), key=sums.__getitem__)
        voltages = [0] * len(sums)
        if self._rival_band is not None:
            voltages = [-self._full if sums[right] - a <= self._rival_band else 0 for a in sums]
        voltages[right], voltages[rival] = self._full, -self._full
        return voltages

    def _inside_margin(self, switches: list[int]) -> list[bool]:
        """A line is broken once its sum has the switch's polarity and outweighs margin·‖w‖."""
        top, bottom = self._margin.as_integer_ratio()
        sums, squares = self._sensed.sums(), self._sensed.squares()
        return [
            switch * a <= 0 or a * a * bottom < top * square
            for switch, a, square in zip(switches, sums, squares, strict=True)
        ]

    def _shared_out(self, x: Array) -> Array:
        """Beta shares one step among the active units. Gamma takes theirs from the inactive."""
        unit_of = self._unit_of
        active = np.bincount(unit_of, x)
        if self._system == "beta":
            return np.divide(x, np.maximum(active, 1)[unit_of])
        idle = self._sizes - active
        return np.where(x, (idle > 0)[unit_of], (-active / np.maximum(idle, 1))[unit_of])
