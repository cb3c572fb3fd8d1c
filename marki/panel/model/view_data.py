"""What the views know of one machine's run. `refresh` brings it up to date for a frame."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from marki.charts.moment import LIVE, Moment
from marki.charts.polygons import clamped
from marki.charts.sample import Sample, sample_of, wear_at
from marki.charts.scope import Oscillogram
from marki.charts.trail import LARGEST_DRAWN, Trail, waypoint_of
from marki.errors import InputError
from marki.exact.scaled import Array, Scaled
from marki.language import current
from marki.panel.model.actions import RawRecord, SetRecord
from marki.panel.model.deck import sample_at
from marki.panel.model.scene import Scene
from marki.panel.model.timeline import Timeline
from marki.panel.model.viewing import Viewing
from marki.results.engines import quickest
from marki.results.readout import Classifier
from marki.results.run import Run
from marki.runs.setup import Setup
from marki.runs.step import Step

_MOST_KNOBS_FORESEEN = 64
_MOST_STEPS_REPLAYED = 400_000  # for a read-out
_SCOPE_RECORDS = 4  # records across the scope
_HURRIED_MOMENT, _HURRIED_SCOPE = 0.03, 0.7  # seconds for which a hurried picture is held


class ViewData:
    """A timeline's `trail`, its `moment`, and while the scope is on show its `oscillogram`."""

    moment: Moment

    def __init__(self, timeline: Timeline, reach: Array) -> None:
        """`reach` has each knob's least and greatest value in the first steps, for the axes."""
        self._timeline, problem = timeline, timeline.setup.problem
        self.trail = Trail(problem, timeline.setup.state, LIVE.waypoints)
        self.oscillogram: Oscillogram | None = None
        foreseeable = problem.knobs <= _MOST_KNOBS_FORESEEN and len(problem.records) > 0
        self._foreseen = clamped(reach, LARGEST_DRAWN) if foreseeable else None
        self._moment_key: object = None  # what the moment was made from
        self._scope_key: object = None  # likewise for the oscillogram
        self._moment_age = self._scope_age = 0.0  # seconds
        self._readout: tuple[int, Classifier] | None = None

    def note(self, step: Step | None) -> None:
        """Follow a step that has just ended. Call it with None after an action."""
        if step is None:
            self.trail.go_on_from(self._timeline.problem, self._timeline.state())
        else:
            self.trail.note(step)

    def refresh(
        self,
        scene: Scene,
        viewing: Viewing,
        seconds: float,
        *,
        held: RawRecord | None,
        picked: int | None,
    ) -> None:
        """Read what the view on show needs, some seconds after the last frame.

        `held` is a record held up to the sensors, and `picked` a knob for the scope to follow.
        """
        view = viewing.current(scene.problem)
        if view == "scope":
            self._scope_age += seconds
            if not scene.averaged or not self.oscillogram or self._scope_age > _HURRIED_SCOPE:
                self._refresh_scope(picked)
        self._moment_age += seconds
        hurried = self._moment_key and self.moment.hurried and scene.averaged
        if not hurried or self._moment_age >= _HURRIED_MOMENT:
            self._refresh_moment(
                scene, viewing, held, with_readout=view in ("boundary", "hidden", "error")
            )

    def _refresh_moment(
        self, scene: Scene, viewing: Viewing, held: RawRecord | None, *, with_readout: bool
    ) -> None:
        timeline, problem = self._timeline, scene.problem
        finished = timeline.ended and timeline.resting and not scene.averaged
        turned = scene.phase if scene.turning else 0
        where = timeline.machine, timeline.position, scene.weights.tobytes(), turned, finished
        what = scene.record, held, scene.levels is None, scene.turn is None, scene.averaged
        if (key := (where, what, viewing.axis_choice, with_readout, current())) == self._moment_key:
            return
        self._moment_key, self._moment_age = key, 0
        shown = self._sample_on_show(scene, held)
        rest = replace(waypoint_of(problem, timeline.state()), knobs=scene.knobs)
        moving = scene.dials_moving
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
            before=scene.turned_from,
            turn=None if scene.turn is None else scene.turn.floats(),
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
        places = sample_of(first, first.records, LIVE.markers, 0).places
        for step, action in timeline.actions:
            if step > timeline.position or not isinstance(action, SetRecord):
                continue
            if action.raw:
                places = np.union1d(places, [action.record])
            else:
                places = places[places != action.record]
                places[places > action.record] -= 1
        return sample_at(
            timeline.problem, tuple(places), wear_at(timeline.problem, timeline.position)
        )

    def _sample_on_show(self, scene: Scene, held: RawRecord | None) -> Sample | None:
        """The record on the sensors, whether it is one of the records or was given by hand."""
        timeline, problem, position = self._timeline, scene.problem, self._timeline.position
        if scene.levels is None or scene.averaged:
            return None
        if scene.record is not None and scene.record < len(problem.records):
            records = problem.records.pick([scene.record])
        elif raw := held or timeline.shown_by_hand(position - 1 if scene.step else position):
            records = problem.present(raw.rows(problem))
        else:
            return None
        return Sample(problem, records, np.arange(1), position)

    def classifier(self) -> Classifier | None:
        """The read-out of a run that has just ended or gone into a cycle, untouched, from a replay.

        None where the knobs themselves answer, and for a run too long to replay.
        """
        timeline, setup = self._timeline, self._timeline.setup
        state, position = timeline.state(), timeline.position
        named = setup.problem.scenario.training.readout
        is_the_knobs = named == "last" or (state.verdict == "settled" and not named)
        if is_the_knobs or timeline.actions:
            return None
        if not self._readout and position - timeline.first <= _MOST_STEPS_REPLAYED:
            with suppress(InputError):  # a vote may be too long to hold
                run = Run(setup, quickest(setup.problem))
                self._readout = run.state.step, run.classifier
        if not self._readout:
            return None
        end, classifier = self._readout
        return classifier if position == end or state.verdict == "cycling" else None

    def _refresh_scope(self, knob: int | None) -> None:
        """The scope shows the records in fours, and begins again at each action."""
        timeline = self._timeline
        done = timeline.position - timeline.first
        if timeline.resting and done and not timeline.just_acted:
            done -= 1  # the record that has just ended is still on show
        start = max(timeline.first + done - done % _SCOPE_RECORDS, timeline.unbroken_since)
        if timeline.idle:
            self.oscillogram = None
        elif (key := (timeline.machine, start, knob, current())) != self._scope_key:
            self._scope_key, self._scope_age = key, 0
            problem, state = timeline.as_at(start)
            endless = Setup(
                problem, replace(state.disturbed(), last_step=state.step + _SCOPE_RECORDS)
            )
            records = 1 if timeline.by_hand else _SCOPE_RECORDS
            with suppress(InputError):  # as above
                self.oscillogram = Oscillogram(endless, records, [] if knob is None else [knob])
