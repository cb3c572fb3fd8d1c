"""What the panel keeps about one machine: its scales, the course of its run and its afterglow."""

import math
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from marki.errors import InputError
from marki.exact.scaled import Array, Scaled
from marki.geometry.sample import Sample, sample_of, wear_at
from marki.language import current
from marki.panel.model.actions import RawRecord
from marki.panel.model.deck import Dealer, Deck
from marki.panel.model.scene import VAST, Scene, drawable, looking_back, scene_of
from marki.panel.model.timeline import Timeline
from marki.panel.model.view_data import ViewData
from marki.report import verdicts
from marki.results.lockstep import ideal_twin
from marki.runs.setup import Setup
from marki.runs.state import State
from marki.runs.step import Step

_SCORED_CELLS = 400_000  # more would cost a frame, so more records are scored on a sample
_STEPS_MARKED = 200
_AFTERGLOW = 0.7  # seconds
_STEPS_LOOKED_AHEAD = 300
_STEPS_RECALLED = 2  # for which a correction's sentence stays
_WORTH_LEAPING = 1000  # steps


class Glow(NamedTuple):
    """Needles and lamps as they are drawn: averages, when the machine outruns the eye."""

    needles: Array  # each response unit's sum
    levels: Array  # each sensor's
    firing: Array  # for each knob, from 0 to 1
    wanted: Array  # each response unit's target, from −1 to +1
    lamps: Array  # response units × (low, undecided, high), from 0 to 1


class Banner(NamedTuple):
    """A run's verdict, and the words that announce it."""

    verdict: str
    text: str


def round_up(size: float) -> float:
    """The least scale that holds this size and is easy to read."""
    size = min(max(size, 1 / VAST), 2 * VAST)
    decade = 10.0 ** math.floor(math.log10(size))
    return next(n * decade for n in (1, 1.5, 2, 3, 4, 6, 8, 10, 15) if n * decade >= size)


class Instruments:
    """One machine's timeline, and the readings that the parts draw. `refresh` takes them."""

    scene: Scene
    wrong_now: int | None  # records that the knobs get wrong; None if there are none to score
    banner: Banner | None
    deck: Deck | None
    edition = object()  # another whenever more has changed than dials, needles and light
    last_correction: Scene | None = None  # of a recent record, other than the one on show

    def __init__(self, setup: Setup, label: str = "") -> None:
        self.timeline, self.label = Timeline(setup), label
        self.knob_scale, self.meter_scale = _fitted_scales(setup)
        self.view_data = ViewData(self.timeline)
        self.corrections: set[int] = set()  # those of the first steps that turned a knob
        self.column_widths: dict[str, int] = {}  # of the worked table, in letters
        self._glow: Glow | None = None
        self._dealer = Dealer()
        self._readings: object = None
        self._headline: tuple[object, str] = (None, "")
        self.note(None)

    @property
    def glow(self) -> Glow:
        """The needles and lamps at the last refresh."""
        assert self._glow
        return self._glow

    @cached_property
    def typical_knob(self) -> int:
        """The knob to follow until one is picked: one whose unit fires for some records only."""
        if not (self.timeline.problem.rig.wiring and len(self.scored)):
            return 0
        return int(abs(self.scored.x.mean(axis=0) - 0.6).argmin())

    @property
    def scored(self) -> Sample:
        """The present records, or a sample of very many, on the hardware as it now is."""
        problem = self.timeline.problem
        most = min(len(problem.records), max(_SCORED_CELLS // problem.rig.x_width, 1))
        return sample_of(problem, problem.records, most, wear_at(problem, self.timeline.position))

    @property
    def sampled(self) -> bool:
        """`wrong_now` is an estimate."""
        return len(self.scored) < len(self.timeline.problem.records)

    def note(self, step: Step | None) -> None:
        """Follow a step that has just ended. Call it with None after an action."""
        now = self.timeline.position
        if step is None:
            self.corrections = {at for at in self.corrections if at <= now}
        elif step.moved and now <= self.timeline.first + _STEPS_MARKED:
            self.corrections.add(now)
        self.view_data.note(step)

    def is_far_from(self, position: int) -> bool:
        """Whether the way to a step is long and new, and begins where a leap can."""
        timeline = self.timeline
        noted = timeline.position >= timeline.first + _STEPS_MARKED  # the first corrections
        ready = timeline.resting and timeline.position == timeline.furthest and not timeline.by_hand
        return noted and ready and position - timeline.position > _WORTH_LEAPING

    def leap_towards(self, position: int) -> None:
        """Pass quickly over most of the way to a far step, noting some states on the trail.

        The numeric rule stands in, so the hardware must be ideal.
        """
        timeline = self.timeline
        last, trail = position - (timeline.recent.maxlen or 0), self.view_data.trail
        with suppress(InputError):  # weights that overflow are reported when the machine gets there
            for state in timeline.leap([*trail.stops_before(last), last]):
                trail.leap_to(state)

    def refresh(self, held: RawRecord | None, averaged_over: float | None) -> None:
        """Read the machine for the next frame, and widen any scale that it has outgrown.

        `averaged_over` is the seconds since the last frame, when lamps must show averages.
        """
        scene = self.scene = scene_of(self.timeline, held, averaged=averaged_over is not None)
        timeline = self.timeline
        run = timeline.machine, timeline.position, timeline.furthest, len(timeline.actions)
        if (readings := (scene.readings, run, current())) != self._readings or scene.averaged:
            self._readings, self.edition = readings, object()
            self._take_stock(scene)
        elif scene.phase > 0.5 and (coming := scene.turning_to):
            self._score_ahead(coming)
        self.knob_scale = _widened(self.knob_scale, scene.weights)
        glow = _glow_of(scene)
        if averaged_over is not None and self._glow:
            share = 1 - math.exp(-averaged_over / _AFTERGLOW)
            pairs = zip(self._glow, glow, strict=True)
            glow = Glow(*(old + (new - old) * share for old, new in pairs))
        self._glow = glow

    def _score_ahead(self, knobs: Scaled) -> None:
        """Score a turn's outcome while its frames are light, since the record's last one is not."""
        if self.wrong_now is not None and not self.timeline.problem.scenario.hardware.faults:
            for sample in filter(
                None, (self.scored, self.view_data.moment.scored, self._dealer.sample)
            ):
                sample.wrong(knobs)

    def _take_stock(self, scene: Scene) -> None:
        state = self.timeline.state()
        self.wrong_now, self.banner = self._count_wrong(state.knobs), self._banner(state)
        trained = self.timeline.ended and not scene.averaged
        readout = self.view_data.classifier() if trained and scene.problem.test else None
        self.deck = self._dealer.deal(scene.problem, state, readout, trained=trained)
        self.last_correction = self._last_correction()
        sums = drawable(scene.sums or [0] * scene.problem.units)
        self.meter_scale = _widened(self.meter_scale, sums)

    def _last_correction(self) -> Scene | None:
        scene, kept = self.scene, self.last_correction
        steps = [step for step in list(self.timeline.recent)[-_STEPS_RECALLED:] if step.moved]
        if not steps or scene.averaged or scene.touched or scene.turn is not None:
            return None
        return kept if kept and kept.step is steps[-1] else looking_back(scene, steps[-1])

    def _count_wrong(self, knobs: Scaled) -> int | None:
        problem = self.timeline.problem
        if not problem.classes.labels or not len(problem.records):
            return None
        sample = self.scored
        return round(sample.wrong_count(knobs) * sample.in_all / len(sample))

    def _banner(self, state: State) -> Banner | None:
        timeline = self.timeline
        if timeline.idle or (state.verdict == "stopped" and state.step != state.last_step):
            return None
        # Finding why a machine is stuck takes too long to do for every frame.
        corrections = state.corrections if state.verdict == "settled" else None
        key = timeline.machine, state.verdict, corrections, current()
        if key != self._headline[0]:
            self._headline = key, verdicts.headline(timeline.problem, state)
        return Banner(state.verdict, self._headline[1])


def _glow_of(scene: Scene) -> Glow:
    problem = scene.problem
    sensors = problem.records.inputs.counts.shape[1]
    lamps = np.zeros((problem.units, 3))
    if scene.lamps:
        lamps = np.equal.outer(scene.lamps, (-1, 0, 1)).astype(float)
    return Glow(
        needles=np.zeros(problem.units) if scene.needles is None else scene.needles,
        levels=np.zeros(sensors) if scene.light is None else scene.light,
        firing=np.zeros(problem.knobs) if scene.firing is None else scene.firing.astype(float),
        wanted=np.array(scene.wanted or [0] * problem.units, float),
        lamps=lamps,
    )


def _widened(scale: float, values: Array) -> float:
    reach = abs(values).max()
    return round_up(1.2 * reach) if reach > scale * 1.001 else scale


def _fitted_scales(setup: Setup) -> tuple[float, float]:
    """The scales of the knobs and of the meters, from a look ahead at the first steps."""
    problem = setup.problem
    rate = float(problem.scenario.training.rate)
    weights = [abs(setup.state.knobs.floats()).max()]
    sums = [abs(float(problem.scenario.unit.threshold))]
    if len(problem.records):
        with suppress(InputError):  # weights that overflow are reported when the machine gets there
            steps = ideal_twin(problem, setup.state, compiled=False).steps()
            for step in islice(steps, _STEPS_LOOKED_AHEAD):
                weights.append(abs(step.knobs.floats()).max())
                sums.append(float(max(max(step.sums), -min(step.sums))))
    largest_weight = max(weights) or 2 * rate
    largest_sum = max(sums) or rate * problem.knobs**0.5
    return round_up(1.2 * largest_weight), round_up(1.2 * largest_sum)
