"""A few records as an oscilloscope would show them, with a channel for each signal."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from marki.charts.curves import tipped
from marki.charts.polygons import Frame
from marki.charts.shapes import Annotation, Area, Axis, Chart, Ink, Polyline, Shape
from marki.exact.numerals import short, subscript
from marki.exact.scaled import Array, Floats
from marki.language import _
from marki.machine.machine import Machine
from marki.machine.timer import Beat
from marki.report.wording import knob_names, sensor_names
from marki.results.trace import Trace
from marki.runs.setup import Setup

_SWING = 0.33  # of a channel's height, to either side of its middle


class Channel(NamedTuple):
    """One signal's name and colour, its least and greatest values, and its line in the chart."""

    name: str
    ink: Ink
    middle: float  # its height in the chart
    least: float
    most: float
    points: Floats


class Oscillogram:
    """The signals of the next few `records` from a set-up, for some knobs and all that feeds them.

    With no `knobs` named it follows the `most_knobs` that move most.
    """

    def __init__(
        self, setup: Setup, records: int, knobs: Sequence[int] = (), *, most_knobs: int = 1
    ) -> None:
        self._problem = setup.problem
        trace = Trace(setup, knobs or _busiest_knobs(setup, records, most_knobs), records)
        self._signals = trace.arrays()
        self._times: Floats = self._signals["time"]
        named = list(self._names(trace))
        self.channels = [
            self._channel(signal, name, ink, middle=len(named) - place - 0.5)
            for place, (signal, name, ink) in enumerate(named)
        ]

    def chart(self, aspect: float, until: float = np.inf) -> Chart:
        """The channels up to a machine time, in seconds."""
        start, end = float(self._times[0]), float(self._times[-1])
        span, channels = end - start or 1, len(self.channels)
        margin = min(0.32 / aspect, 0.36)  # for the channels' scales
        frame = Frame(start, start + span * (1 + margin), 0, channels + 0.5)
        shapes: list[Shape] = []
        for first, last in self._times_of(Beat.TURN):
            if first <= until:
                shapes.append(Area(Frame(first, last, 0, channels).corners, "dim", 0.1))
        for first, _last in self._times_of(Beat.PRESENT):
            record = self._signals["record"][np.searchsorted(self._times, first)]
            shapes.append(Polyline(np.array([(first, 0), (first, frame.top)]), "dim", 1, shade=0.5))
            shapes.append(
                Annotation((first + span / 100, channels + 0.22), f"#{record}", "dim", "left")
            )
        for channel in self.channels:
            shapes += _line_until(channel, until)
            ends = sorted({channel.least, channel.most}, reverse=True)
            scale = "\n".join(short(float(f"{value:.2g}")) for value in ends)
            shapes.append(
                Annotation((frame.right - span / 150, channel.middle), scale, channel.ink, "right")
            )
        caption = _("Each record's last beat is shaded.")
        across = Axis(_("machine time in seconds"))
        up = Axis(ticks=tuple((channel.middle, channel.name) for channel in self.channels))
        return Chart(
            _("Scope"), frame, across, up, shapes, caption=caption, gridded=False, wide=True
        )

    def _names(self, trace: Trace) -> Iterator[tuple[str, str, Ink]]:
        """Each channel's signal in the trace, its name and its colour, as the signals flow."""
        problem, rig = self._problem, self._problem.rig
        knobs = trace.knobs.tolist()
        sensors = (rig.knob_inputs[knobs] - rig.bias_entries).tolist()
        sensors = [s for s in trace.sensors.tolist() if rig.weighs_columns and s in sensors]
        for sensor in sensors or trace.sensors[:1].tolist():
            name = _("photocell") if rig.has_retina else _("sensor")
            if len(sensors) > 1:
                name = sensor_names(problem)[sensor]
            yield f"sensor{sensor}", name, "positive"
        unit = int(np.searchsorted(problem.bounds, knobs[0], "right")) - 1
        yield f"sum{unit}", _("bus"), "bus"
        yield f"lamp{unit}", _("lamp"), "negative"
        yield f"relay{unit}", _("relay"), "change"
        for knob in knobs:
            number = subscript(rig.x_numbers[rig.knob_inputs[knob]]) if len(knobs) > 1 else ""
            yield f"motor{knob}", _("motor") + number, "text"
            yield f"w{knob}", knob_names(problem)[knob], "good"

    def _channel(self, signal: str, name: str, ink: Ink, middle: float) -> Channel:
        values = np.nan_to_num(self._signals[signal])
        least, most = float(values.min()), float(values.max())
        # By halves, so that nothing overflows
        heights = (values - (least / 2 + most / 2)) / (most / 2 - least / 2 or 1)
        # Points in the middle of a level stretch add nothing.
        changes = np.diff(heights) != 0
        kept = np.append(changes, True) | np.append(True, changes)
        points = np.column_stack([self._times, middle + _SWING * heights])[kept]
        return Channel(name, ink, middle, least, most, points)

    def _times_of(self, beat: Beat) -> Iterator[tuple[float, float]]:
        """When each of these beats begins and ends."""
        edges = np.flatnonzero(np.diff(self._signals["beat"] == beat, prepend=False, append=False))
        times = self._times[np.minimum(edges, len(self._times) - 1)].tolist()
        return zip(times[::2], times[1::2], strict=True)


def _line_until(channel: Channel, until: float) -> list[Shape]:
    """A channel's line up to a time, with a spot at its end if it has further to go."""
    times, heights = channel.points.T
    if until >= times[-1]:
        return [Polyline(channel.points, channel.ink, 3)]
    spot = until, np.interp(until, times, heights)
    return tipped(Polyline(np.vstack([channel.points[times <= until], spot]), channel.ink, 3))


def _busiest_knobs(setup: Setup, records: int, most: int) -> list[int]:
    """Those of the first response unit that move most, leaving out any that only copy another."""
    knobs = setup.problem.bounds[1]
    if knobs <= most:
        return list(range(knobs))
    steps = islice(Machine(setup.problem, setup.state).steps(), records)
    turns: Array = np.array([np.zeros(knobs), *(step.turn.floats()[:knobs] for step in steps)])
    if setup.problem.rig.bias_input:  # its sensor has nothing to show
        turns[:, 0] = 0
    _, firsts = np.unique(turns[:, ::-1], axis=1, return_index=True)
    firsts = knobs - 1 - firsts
    busiest = np.argsort(-abs(turns[:, firsts]).sum(axis=0), kind="stable")
    return sorted(firsts[busiest[:most]].tolist())
