"""What the views know of one machine's run. `refresh` brings it up to date for a frame."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Protocol

import numpy as np

from marki.errors import InputError
from marki.exact.scaled import Scaled
from marki.geometry.moment import LIVE, Moment
from marki.geometry.polygons import Floats
from marki.geometry.sample import Sample, sample_of
from marki.geometry.scope import Oscillogram
from marki.geometry.trail import Trail, Waypoint, drawable, waypoint_of
from marki.language import current
from marki.panel.model.actions import RawRecord, SetRecord, ShowRecord
from marki.panel.model.scene import Scene
from marki.panel.model.timeline import Timeline
from marki.panel.model.viewing import Viewing
from marki.results.engines import quickest
from marki.results.lockstep import ideal_twin
from marki.results.readout import Classifier
from marki.results.run import Run
from marki.runs.setup import Setup
from marki.runs.step import Step

_STEPS_FORESEEN, _MOST_KNOBS_FORESEEN = 300, 64
_MOST_STEPS_REPLAYED = 400_000  # for a read-out
_SWEEP = 4  # records across the scope
_HURRIED_MOMENT, _HURRIED_SWEEP = 0.03, 0.7  # seconds for which a hurried picture is held


class Hand(Protocol):
    """What the operator has in hand."""

    picked: int | None  # a knob, which the scope then follows

    @property
    def held(self) -> RawRecord | None:
        """A record held up to the sensors."""


class ViewData:
    """A timeline's `trail`, its `moment`, and while the scope is on show its `sweep`."""

    moment: Moment
    # In a hurry, the views and the many small lamps and dials are drawn in frames by turns.
    lamps_edition = object()  # another in each frame that is not the views' turn

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self.trail = Trail(timeline.setup.problem, timeline.setup.state, LIVE.waypoints)
        self.sweep: Oscillogram | None = None
        self._occasion: object = None  # what the moment was made from
        self._swept: object = None  # likewise for the sweep
        self._moment_age = self._sweep_age = 0.0
        self._rest: tuple[object, Waypoint] | None = None
        self._shown: tuple[object, Sample | None] = (None, None)
        self._edited: tuple[object, Sample | None] = (None, None)
        self._readout: tuple[int, Classifier] | None = None

    def note(self, step: Step | None) -> None:
        """Follow a step that has just ended. Call it with None after an action."""
        if step is None:
            self.trail.go_on_from(self._timeline.problem, self._timeline.state())
        else:
            self.trail.note(step)

    def refresh(self, scene: Scene, viewing: Viewing, hand: Hand, seconds: float) -> None:
        """Read what the view on show needs, some seconds after the last frame."""
        view, held = viewing.current(scene.problem), hand.held
        if view == "scope":
            self._sweep_age += seconds
            if not scene.averaged or not self.sweep or self._sweep_age > _HURRIED_SWEEP:
                self._refresh_sweep(hand.picked)
        self._moment_age += seconds
        still_fresh = self._moment_age < _HURRIED_MOMENT
        hurried = bool(self._occasion) and self.moment.hurried and scene.averaged
        renewing = not (hurried and still_fresh)
        if renewing:
            self._refresh_moment(scene, viewing, held, with_readout=view in ("boundary", "hidden"))
        # Where frames are few, as in a film, all is drawn in each of them.
        if not (hurried and renewing and seconds < _HURRIED_MOMENT):
            self.lamps_edition = object()

    def _refresh_moment(
        self, scene: Scene, viewing: Viewing, held: RawRecord | None, *, with_readout: bool
    ) -> None:
        timeline, problem = self._timeline, scene.problem
        finished = timeline.ended and timeline.resting and not scene.averaged
        shown = self._sample_on_show(scene, held)
        turned = scene.phase if scene.turning else 0
        where = problem, timeline.machine, timeline.position, scene.weights.tobytes(), turned
        how = viewing.axis_choice, shown, scene.turn is None, scene.averaged, finished, with_readout
        if (where, how, current()) == self._occasion:
            return
        self._occasion, self._moment_age = (where, how, current()), 0
        stage = timeline.machine, timeline.position, timeline.resting, scene.readings
        if not self._rest or self._rest[0] != stage:
            self._rest = stage, replace(waypoint_of(problem, timeline.state()), knobs=scene.knobs)
        rest, moving = self._rest[1], scene.dials_moving
        epochs = rest.epochs + turned / max(problem.epoch_length, 1)
        now = replace(rest, epochs=epochs, knobs=Scaled(scene.weights) if moving else rest.knobs)
        self.moment = Moment(
            problem,
            now,
            self.trail,
            first_problem=timeline.setup.problem,
            detail=LIVE,
            axis_choice=viewing.axis_choice,
            foreseen=self._foreseen,
            record=scene.record if shown else None,
            shown=shown,
            before=None if scene.turned_from is None else drawable(Scaled(scene.turned_from)),
            turn=None if scene.turn is None else drawable(scene.turn),
            turned=turned,
            hurried=scene.averaged,
            finished=finished,
            readout=self.classifier() if finished and with_readout else None,
            by_hand=any(step <= timeline.position for step, _action in timeline.actions),
            at_rest=rest if moving else None,
            edited=self._edited_sample(),
        )

    def _edited_sample(self) -> Sample | None:
        """Of many records, those that were drawn at first and those placed since.

        A fresh sample would change the whole picture at each edit, and might miss the new point.
        """
        timeline, first = self._timeline, self._timeline.setup.problem
        if len(first.records) <= LIVE.markers or timeline.problem.records is first.records:
            return None
        worn = timeline.position >= timeline.problem.scenario.hardware.damage_step
        if self._edited[0] != (timeline.problem, worn):
            places = sample_of(first, first.records, LIVE.markers, 0).places
            for step, action in timeline.actions:
                if step > timeline.position or not isinstance(action, SetRecord):
                    continue
                if action.raw:
                    places = np.union1d(places, [action.record])
                else:
                    places = places[places != action.record]
                    places[places > action.record] -= 1
            sample = Sample(timeline.problem, timeline.problem.records, places, timeline.position)
            self._edited = (timeline.problem, worn), sample
        return self._edited[1]

    def _sample_on_show(self, scene: Scene, held: RawRecord | None) -> Sample | None:
        """The record on the sensors, whether it is one of the records or was given by hand."""
        problem, position = scene.problem, self._timeline.position
        if scene.levels is None or scene.averaged:
            return None
        which = problem, scene.record, held, position
        if which != self._shown[0]:
            if scene.record is not None and scene.record < len(problem.records):
                records = problem.records.pick([scene.record])
            elif raw := held or self._last_shown_by_hand():
                records = problem.present(raw.rows(problem))
            else:
                return None
            self._shown = which, Sample(problem, records, np.arange(1), position)
        return self._shown[1]

    def _last_shown_by_hand(self) -> RawRecord | None:
        timeline = self._timeline
        past = (action for step, action in reversed(timeline.actions) if step <= timeline.position)
        return next((action.raw for action in past if isinstance(action, ShowRecord)), None)

    @cached_property
    def _foreseen(self) -> Floats | None:
        """The least and the greatest value of each weight in the first steps."""
        problem, state = self._timeline.setup.problem, self._timeline.setup.state
        if problem.knobs > _MOST_KNOBS_FORESEEN or not len(problem.records):
            return None
        weights = [drawable(state.knobs)]
        with suppress(InputError):  # weights that overflow are reported when the machine gets there
            for step in islice(ideal_twin(problem, state, compiled=False).steps(), _STEPS_FORESEEN):
                weights.append(drawable(step.knobs))
        return np.array([np.min(weights, axis=0), np.max(weights, axis=0)])

    def classifier(self) -> Classifier | None:
        """The read-out of a run that has just ended untouched, from a replay.

        None where the knobs themselves answer, and for a run too long to replay.
        """
        timeline, setup = self._timeline, self._timeline.setup
        state, position = timeline.state(), timeline.position
        named = setup.problem.scenario.training.readout
        is_the_knobs = named == "last" or (state.verdict == "settled" and not named)
        if is_the_knobs or timeline.actions or position - timeline.first > _MOST_STEPS_REPLAYED:
            return None
        if not self._readout:
            with suppress(InputError):  # a vote may be too long to hold
                run = Run(setup, quickest(setup.problem))
                self._readout = run.state.step, run.classifier
        return self._readout[1] if self._readout and self._readout[0] == position else None

    def _refresh_sweep(self, knob: int | None) -> None:
        """The scope shows the records in fours, and begins again at each action."""
        timeline = self._timeline
        done = timeline.position - timeline.first
        if timeline.resting and done and not timeline.just_acted:
            done -= 1  # the record that has just ended is still on show
        start = max(timeline.first + done - done % _SWEEP, timeline.unbroken_since)
        if timeline.idle:
            self.sweep = None
        elif (occasion := (timeline.machine, start, knob, current())) != self._swept:
            self._swept, self._sweep_age = occasion, 0
            problem, state = timeline.as_at(start)
            endless = Setup(problem, replace(state.disturbed(), last_step=state.step + _SWEEP))
            records = 1 if timeline.by_hand else _SWEEP
            with suppress(InputError):  # as above
                self.sweep = Oscillogram(endless, records, [] if knob is None else [knob])
