"""Fitting a run into the time of a film or a tour's stop: whole, or else in excerpts."""

import math
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from marki.errors import InputError
from marki.panel.model.excerpts import Excerpt, Highlight, chosen
from marki.panel.model.survey import Survey
from marki.panel.model.transport import SPEEDS
from marki.runs.setup import Setup

_USUAL, _FOR_DAMAGE = 26, 8  # seconds of play, unless a length is given
_USUAL_HURRY = 2  # times teaching speed, up to which such a run is still played whole
_READABLE = 2.5  # records a second, up to which a run of a given length is
_RECORD = (0.8, 3.0)  # the least and the most seconds for a record in an excerpt
_CUT, _CUT_SHARE = 1.8, 1 / 5  # seconds, and the most of a short film that one may take
_REST_SHARE = 1 / 4  # the most of a given length for which the last picture stays
_TIME_LAPSE_STEPS, _TIME_LAPSE_OPENING = 20_000, 3
_STEADY_VIEWS = ("boundary", "hidden", "weights", "proof", "error")  # these have no lamps to blur


class StepRange(NamedTuple):
    """Which steps to play, counted from 1 and both included. With no `last`, up to the end."""

    first: int = 1
    last: int | None = None


_ALL_STEPS = StepRange()


class TimedExcerpt(NamedTuple):
    """An excerpt, the second at which it is due to begin, and its speed."""

    excerpt: Excerpt
    begins: float
    speed: float


def suits_time_lapse(view: str | None, *, alone: bool) -> bool:
    """Whether all that is on show can be followed at any speed, so that it needs no cuts."""
    return alone and view in _STEADY_VIEWS


class Pacing:
    """The plan for showing a run in `length` seconds, or else playing it for half a minute at most.

    `parts` are to be played in turn, with a cut of `cut_seconds` in each gap. The last picture then
    stays for `rest` seconds, or for `reading` seconds if that is longer and it has the verdict, but
    for no more than a quarter of a `length`. All of it takes `seconds`.

    A second machine, `versus`, has its say in what is worth seeing. A `time_lapse` hurries and does
    not cut, unless the run is very long.

    Raises InputError for such steps as the run lacks, and as `Survey` does.
    """

    def __init__(
        self,
        setup: Setup,
        length: float | None = None,
        *,
        rest: float = 0,
        reading: float = 0,
        steps: StepRange = _ALL_STEPS,
        versus: Setup | None = None,
        time_lapse: bool = False,
    ) -> None:
        self._setups = [setup, versus] if versus else [setup]
        start = setup.state.step
        until = None if steps.last is None else start + steps.last
        surveys = [Survey(each, until) for each in self._setups]
        if surveys[0].ended:
            rest = max(rest, reading)
        self._playing = None if length is None else length - min(rest, _REST_SHARE * length)
        self._to_the_end = until is None
        self.cut_seconds = min(_CUT, _CUT_SHARE * (self._playing or math.inf))
        whole = self._whole(surveys, start + steps.first - 1, until)
        self.parts, played = self._planned(surveys, whole, time_lapse=time_lapse)
        self.seconds = length or played + rest

    @property
    def steps_shown(self) -> int:
        """How many steps are played, and not skipped at a cut."""
        return sum(part.excerpt.last - part.excerpt.after for part in self.parts)

    def _whole(self, surveys: Sequence[Survey], after: int, until: int | None) -> Excerpt:
        """All the steps to be played. A cycle is among them three times, if there is time."""
        start, end = self._setups[0].state.step, max(survey.last for survey in surveys)
        cycle = max(survey.cycle for survey in surveys)
        if not cycle and (end < (until or end) or (after >= end and after > start)):
            raise InputError(
                f"The run ends at step {end - start:,}. Choose steps up to there, "
                "or make it longer with --steps."
            )
        if until is not None:
            return Excerpt(after, until, "start")
        end = max(end, after + cycle)
        clock = surveys[0].seconds_at([start, surveys[0].last])
        record = (clock[surveys[0].last] - clock[start]) / max(surveys[0].last - start, 1)
        room = _USUAL_HURRY * (self._playing or _USUAL)
        for last in (end + 2 * cycle, end + cycle):
            if (last - after) * record <= room:
                return Excerpt(after, last, "start")
        return Excerpt(after, end, "start")

    def _planned(
        self, surveys: Sequence[Survey], whole: Excerpt, *, time_lapse: bool
    ) -> tuple[list[TimedExcerpt], float]:
        """The parts, and the seconds that they take."""
        after, last, steps = whole.after, whole.last, whole.last - whole.after
        opening = min(after + _TIME_LAPSE_OPENING, last)
        clock = surveys[0].seconds_at([after, opening, last])
        natural, length = clock[last] - clock[after], self._playing
        if not steps:
            return [TimedExcerpt(whole, 0, 1)], 0
        if length is None and natural <= _USUAL_HURRY * _USUAL:
            length = min(natural, _USUAL)
        if length and (natural <= _USUAL_HURRY * length or steps <= _READABLE * length):
            speed = max(natural / length, SPEEDS[0])
            return [TimedExcerpt(whole, 0, speed)], natural / speed
        if time_lapse and opening < last and steps <= _TIME_LAPSE_STEPS:
            length, slow = length or _USUAL, clock[opening] - clock[after]
            first = min(slow, length / 4)
            return [
                TimedExcerpt(Excerpt(after, opening, "start"), 0, slow / first),
                TimedExcerpt(
                    Excerpt(opening, last, "end"), first, (natural - slow) / (length - first)
                ),
            ], length
        record = min(max(natural / steps, _RECORD[0]), _RECORD[1])
        return self._timed(self._excerpts(surveys, whole, record), surveys[0])

    def _excerpts(self, surveys: Sequence[Survey], whole: Excerpt, record: float) -> list[Excerpt]:
        """As many as there is time for, at so many seconds a record."""
        corrections = reduce(np.union1d, (survey.corrections(whole.last) for survey in surveys))
        hardware = (each.problem.scenario.hardware for each in self._setups)
        damage = [each.damage_step for each in hardware if each.damage]
        damage = [step for step in damage if whole.after < step < whole.last]
        length = self._playing or _USUAL + (_FOR_DAMAGE if damage else 0)
        excerpts = chosen(
            whole,
            corrections[corrections > whole.after],
            damage,
            room=length / record,
            cut=self.cut_seconds / record,
        )
        if self._to_the_end:
            return excerpts
        # Where the film ends before the run does, its last correction is not the run's.
        plainer: dict[Highlight, Highlight] = {"last correction": "correction", "end": "later"}
        return [e._replace(highlight=plainer.get(e.highlight, e.highlight)) for e in excerpts]

    def _timed(
        self, excerpts: Sequence[Excerpt], survey: Survey
    ) -> tuple[list[TimedExcerpt], float]:
        """Each excerpt at about teaching speed, and all of them stretched to any length given."""
        clock = survey.seconds_at(step for each in excerpts for step in (each.after, each.last))
        natural = np.array([clock[each.last] - clock[each.after] for each in excerpts])
        records = np.array([each.last - each.after for each in excerpts])
        seconds = natural.clip(_RECORD[0] * records, _RECORD[1] * records)
        cuts = self.cut_seconds * (len(excerpts) - 1)
        if self._playing:
            seconds *= (self._playing - cuts) / seconds.sum()
        begins = np.cumsum(seconds + self.cut_seconds) - seconds - self.cut_seconds
        parts = map(TimedExcerpt, excerpts, begins.tolist(), (natural / seconds).tolist())
        return list(parts), float(seconds.sum()) + cuts
