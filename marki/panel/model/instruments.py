"""What the panel keeps about one machine: its scene, its scales, its scores and its lamps."""

import math
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from marki.charts.sample import Sample, sample_of, wear_at
from marki.errors import InputError
from marki.exact.scaled import Array, Scaled
from marki.language import current
from marki.panel.model import scales
from marki.panel.model.actions import RawRecord
from marki.panel.model.answers import Answers, answers_of
from marki.panel.model.deck import Deck, deck_of
from marki.panel.model.scene import Scene, looking_back, scene_of, within_scale
from marki.panel.model.timeline import Timeline
from marki.panel.model.view_data import ViewData
from marki.report import verdicts
from marki.results.readout import Classifier
from marki.runs.committee import Committee
from marki.runs.setup import Setup
from marki.runs.state import State
from marki.runs.step import Step

_SCORED_CELLS = 400_000  # more would cost a frame, so more records are scored on a sample
_STEPS_MARKED = 200  # among which the timeline's bar shows corrections
_AFTERGLOW = 0.7  # seconds over which lamps and needles are averaged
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


class Instruments:
    """One machine's timeline, and the readings that the parts draw. `refresh` takes them."""

    scene: Scene
    wrong_now: int | None  # records that the knobs get wrong; None if there are none to score
    banner: Banner | None
    deck: Deck | None
    answers: Answers | None  # for any unlabelled rows, once the run has a verdict
    last_correction: Scene | None  # of a recent record, other than the one on show

    def __init__(self, setup: Setup, label: str = "") -> None:
        self.timeline, self.label = Timeline(setup), label
        reach, rate = scales.look_ahead(setup), float(setup.problem.scenario.training.rate)
        self.knob_scale = scales.fitted(abs(reach.weights).max() or 2 * rate)
        self.meter_scale = scales.fitted(reach.largest_sum or rate * setup.problem.knobs**0.5)
        self.view_data = ViewData(self.timeline, reach.weights)
        self.corrections: set[int] = set()  # those of the first steps that turned a knob
        self.column_widths: dict[str, int] = {}  # of the worked table, in letters
        self._glow: Glow | None = None
        self._scored_at: object = None
        self._announced: object = None  # what the banner was made from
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
        scored_at = self.timeline.machine, self.timeline.position, scene.averaged, current()
        if scored_at != self._scored_at:
            self._refresh_scores(scene)
            self._scored_at = scored_at
        self.last_correction = self._last_correction()
        self.meter_scale = scales.widened(self.meter_scale, within_scale(scene.sums or [0]))
        self.knob_scale = scales.widened(self.knob_scale, scene.weights)
        glow = _glow_of(scene)
        if averaged_over is not None and self._glow:
            share = 1 - math.exp(-averaged_over / _AFTERGLOW)
            pairs = zip(self._glow, glow, strict=True)
            glow = Glow(*(old + (new - old) * share for old, new in pairs))
        self._glow = glow

    def _refresh_scores(self, scene: Scene) -> None:
        state = self.timeline.state()
        self.wrong_now, self.banner = self._count_wrong(state.knobs), self._banner(state)
        trained = self.timeline.ended and not scene.averaged
        readout = self.view_data.classifier() if trained and scene.problem.test else None
        self.deck = deck_of(scene.problem, state, readout, trained=trained)
        self.answers = self._answer_unlabelled(scene, state)

    def _answer_unlabelled(self, scene: Scene, state: State) -> Answers | None:
        problem, over = scene.problem, self.timeline.ended or state.verdict == "cycling"
        if not (problem.unlabelled and self.banner and over):
            return None
        if readout := self.view_data.classifier():
            return answers_of(readout)
        if scene.averaged:  # knobs that go round a cycle would make the answers flash
            return None
        return answers_of(Classifier(problem, state, Committee()))

    def _last_correction(self) -> Scene | None:
        scene = self.scene
        steps = [step for step in list(self.timeline.recent)[-_STEPS_RECALLED:] if step.moved]
        if not steps or scene.averaged or scene.touched or scene.turn is not None:
            return None
        return looking_back(self.timeline, steps[-1])

    def _count_wrong(self, knobs: Scaled) -> int | None:
        problem = self.timeline.problem
        if not problem.classes.labels or not len(problem.records):
            return None
        sample = self.scored
        return round(sample.scorer.wrong_count(knobs) * sample.in_all / len(sample))

    def _banner(self, state: State) -> Banner | None:
        timeline = self.timeline
        if timeline.idle or (state.verdict == "stopped" and state.step != state.last_step):
            return None
        # Finding why a machine is stuck takes too long to do after every step.
        before, self._announced = self._announced, (timeline.machine, state.verdict, current())
        if state.verdict == "stuck" and before == self._announced:
            return self.banner
        return Banner(state.verdict, verdicts.headline(timeline.problem, state))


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
