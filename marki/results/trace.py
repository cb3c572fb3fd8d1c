"""A run's signals in machine time, sampled from a replay on the machine."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from marki import limits
from marki.errors import InputError, naming
from marki.exact.scaled import Array, Scaled
from marki.machine.machine import Machine
from marki.machine.signals import Signals
from marki.runs.setup import Setup
from marki.scenario import checks

SAMPLES_IN_A_BEAT = 10
_ALL_UP_TO, _A_FEW = 32, 8  # knobs, sensors or hidden units
_CARDS_LOOKED_AT = 1000


class Trace:
    """The signals of a run, for these `knobs`, over its first `steps` or else all of them.

    With no knobs named it has them all, or the first few of a large machine. Raises `InputError`
    for a knob that the machine does not have.
    """

    def __init__(
        self, setup: Setup, knobs: Sequence[int | str] | None = None, steps: int | None = None
    ) -> None:
        problem = setup.problem
        self._setup = setup
        self.knobs = _chosen_knobs(knobs, problem.knobs)
        self.sensors = _busiest_sensors(problem.records.inputs)
        self.hidden = _chosen_knobs(None, len(problem.rig.hidden or ()))
        self._last_step = setup.state.last_step
        if steps is not None:
            with naming("steps", colon=False):
                self._last_step = setup.state.step + checks.whole(0, limits.STEPS)(steps)
        by_unit = ("sum", "needle", "lamp", "target", "relay")
        self.names = [
            "beat",
            "record",
            *(f"sensor{sensor}" for sensor in self.sensors),
            *(f"hidden{unit}" for unit in self.hidden),
            *(["feedback"] if problem.unit.feedback else []),
            *(f"{name}{knob}" for name in ("x", "w", "motor") for knob in self.knobs),
            *(f"{name}{unit}" for name in by_unit for unit in range(problem.units)),
        ]

    def samples(self) -> Iterator[tuple[int, Array]]:
        """Each machine time, in microseconds and rising, with the values of `names` from then on.

        Every beat and every pulse has a sample at its start, and one just before its end.
        """
        machine = Machine(self._setup.problem, self._setup.state)
        while not machine.log.finished and machine.log.step < self._last_step:
            while machine.next_beat() is None:
                record = machine.problem.record_numbers[machine.record]
                for time in _moments(machine):
                    machine.advance(time)
                    yield time, self._values(machine.signals(), record)
        yield machine.env.now, self._values(machine.signals(), 0)

    def arrays(self) -> dict[str, Array]:
        """An array for each of `names`, and `time` in seconds.

        Raises `InputError` if they would be too large to hold.
        """
        most = limits.TRACED_VALUES // len(self.names)
        rows = (np.append(values, time / 1e6) for time, values in islice(self.samples(), most + 1))
        *columns, times = np.fromiter(rows, (float, len(self.names) + 1)).T
        if len(times) > most:
            raise InputError(
                "The trace is too long to hold as arrays. Ask for its first steps, as in "
                "trace(steps=100), or have `marki run` write all of it to a file."
            )
        arrays = {"time": times, **dict(zip(self.names, columns, strict=True))}
        return arrays | {name: arrays[name].astype(int) for name in ("beat", "record")}

    def _values(self, signals: Signals, record: int) -> Array:
        lamps = signals.lamps or [0] * len(signals.targets)
        values: Array = np.concatenate(
            [
                [signals.beat, record],
                signals.levels[self.sensors],
                signals.hidden[self.hidden],
                [] if signals.feedback is None else [signals.feedback],
                signals.x[self.knobs],
                signals.dials[self.knobs],
                signals.motors[self.knobs],
                signals.sums,
                signals.needles,
                lamps + signals.targets + signals.relays,
            ]
        )
        return values + 0.0  # no −0


def _moments(machine: Machine) -> list[int]:
    """The times at which the beat that has just begun is sampled."""
    began, ends = machine.began, machine.ends
    times = {began + (ends - began) * i // SAMPLES_IN_A_BEAT for i in range(SAMPLES_IN_A_BEAT)}
    for edge in (ends, *machine.circuit.relays.edges(until=ends)):
        times |= {edge - 1, edge}
    return sorted(time for time in times if began <= time < ends)


def _chosen_knobs(knobs: Sequence[int | str] | None, in_all: int) -> Array:
    if knobs is None:
        return np.arange(in_all if in_all <= _ALL_UP_TO else _A_FEW)
    with naming("A knob to trace", colon=False):
        return np.unique(np.array(checks.several(checks.whole(0, in_all - 1))(knobs), np.intp))


def _busiest_sensors(inputs: Scaled) -> Array:
    """All of a few sensors, or else those that change most from one record to the next."""
    counts = inputs.counts[:_CARDS_LOOKED_AT]
    if counts.shape[1] <= _ALL_UP_TO:
        return np.arange(counts.shape[1])
    changes = np.count_nonzero(counts[1:] != counts[:-1], axis=0)
    return np.sort(np.argsort(-changes, kind="stable")[:_A_FEW])
