"""A few records as an oscilloscope would show them, with a channel for each signal."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from marki.charts.curves import tipped
from marki.charts.polygons import Frame
from marki.charts.shapes import Annotation, Area, Axis, Chart, Ink, Polyline, Shape
from marki.exact.numerals import short, subscript
from marki.exact.scaled import Floats
from marki.language import _
from marki.machine.machine import Machine
from marki.machine.timer import Beat
from marki.report.wording import knob_names, sensor_names
from marki.results.trace import Trace
from marki.runs.setup import Setup

_SWING = 0.33  # of a channel's height, to either side of its middle


class Channel(NamedTuple):
    """One signal's name and colour, and its value at each of the oscillogram's times."""

    name: str
    ink: Ink
    values: Floats


class Oscillogram:
    """The signals of the next few `records` from a set-up, for some knobs and all that feeds them.

    With no `knobs` named it follows the `most_knobs` that move most.
    """

    def __init__(
        self, setup: Setup, records: int, knobs: Sequence[int] = (), *, most_knobs: int = 1
    ) -> None:
        knobs = knobs or _busiest_knobs(setup, records, most_knobs)
        trace, problem, rig = Trace(setup, knobs, records), setup.problem, setup.problem.rig
        signals = self._signals = trace.arrays()
        self.times = signals["time"]
        self.channels: list[Channel] = []  # in the order in which the signals flow

        def add(signal: str, name: str, ink: Ink) -> None:
            self.channels.append(Channel(name, ink, np.nan_to_num(signals[signal])))

        feeding = rig.knob_inputs[trace.knobs] - rig.bias_entries
        sensors = [sensor for sensor in trace.sensors if rig.weighs_columns and sensor in feeding]
        for sensor in sensors or trace.sensors[:1]:
            name = _("photocell") if rig.has_retina else _("sensor")
            name = sensor_names(problem)[sensor] if len(sensors) > 1 else name
            add(f"sensor{sensor}", name, "positive")
        unit = np.searchsorted(problem.bounds, knobs[0], "right") - 1
        add(f"sum{unit}", _("bus"), "bus")
        add(f"lamp{unit}", _("lamp"), "negative")
        add(f"relay{unit}", _("relay"), "change")
        for knob in knobs:
            number = subscript(rig.x_numbers[knob]) if len(knobs) > 1 else ""
            add(f"motor{knob}", _("motor") + number, "text")
            add(f"w{knob}", knob_names(problem)[knob], "good")

    def chart(self, aspect: float, until: float = np.inf) -> Chart:
        """The channels up to a machine time, in seconds."""
        times, top = self.times, len(self.channels)
        span = np.ptp(times) or 1
        margin = min(0.32 / aspect, 0.36)  # for the channels' scales
        frame = Frame(times[0], times[0] + span * (1 + margin), 0, top + 0.5)
        shapes: list[Shape] = [
            Area(Frame(first, last, 0, top).corners, "dim", 0.1)
            for first, last in self._times_of(Beat.TURN)
            if first <= until
        ]
        for first, _last in self._times_of(Beat.PRESENT):
            record = self._signals["record"][times.searchsorted(first)]
            shapes.append(Polyline(np.array([(first, 0), (first, frame.top)]), "dim", 1, 0.5))
            shapes.append(Annotation((first + span / 100, top + 0.22), f"#{record}", "dim", "left"))
        so_far, ticks = times.clip(max=until), []
        for place, (name, ink, values) in enumerate(self.channels):
            least, most, middle = values.min(), values.max(), top - place - 0.5
            # By halves, so that nothing overflows
            swings = (values - least / 2 - most / 2) / (most / 2 - least / 2 or 1)
            heights = middle + _SWING * np.interp(so_far, times, swings)
            # Points in the middle of a level stretch add nothing.
            changes = np.diff(heights, prepend=0, append=0) != 0
            line = Polyline(np.column_stack([so_far, heights])[changes[1:] | changes[:-1]], ink)
            shapes += tipped(line) if until < times[-1] else [line]
            ends = (short(float(f"{end:.2g}")) for end in sorted({least, most}, reverse=True))
            shapes.append(
                Annotation((frame.right - span / 150, middle), "\n".join(ends), ink, "right")
            )
            ticks.append((middle, name))
        across, up = Axis(_("machine time in seconds")), Axis(ticks=tuple(ticks))
        caption = _("Each record's last beat is shaded.")
        return Chart(_("Scope"), frame, shapes, across, up, caption=caption, gridded=False)

    def _times_of(self, beat: Beat) -> Floats:
        """When each of these beats begins and ends."""
        edges = np.diff(self._signals["beat"] == beat, prepend=False, append=False).nonzero()
        return np.reshape(self.times.take(edges, mode="clip"), (-1, 2))


def _busiest_knobs(setup: Setup, records: int, most: int) -> list[int]:
    """Those of the first response unit that move most, leaving out any that only copy another."""
    problem, knobs = setup.problem, range(setup.problem.bounds[1])
    if len(knobs) <= most:
        return list(knobs)
    steps = islice(Machine(problem, setup.state).steps(), records)
    turns = [step.turn.floats() for step in steps]
    # The bias knob is passed over, since its sensor has nothing to show.
    by_turns = {
        tuple(turn[knob] for turn in turns): knob for knob in knobs[problem.rig.bias_entries :]
    }
    busiest = sorted(by_turns, key=lambda turns: -sum(map(abs, turns)))
    return sorted(by_turns[turns] for turns in busiest[:most])
