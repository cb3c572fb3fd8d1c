"""Fitting a run into the time of a film or a tour's stop.

There is one rule. A run is shown whole if it can be followed in its time, and otherwise in
excerpts. Whatever is shown plays at the one speed that fills the time.
"""

from collections.abc import Sequence
from typing import NamedTuple

from marki.errors import InputError
from marki.exhibit.pacing.excerpts import excerpts
from marki.exhibit.pacing.rehearsal import Rehearsal
from marki.panel.model.transport import SPEEDS, Highlight
from marki.runs.setup import Setup

_USUAL, _FOR_DAMAGE = 26, 8  # seconds of play at most, unless a length is given
_HURRY = 2  # times teaching speed, up to which any run can be followed
_READABLE = 2.5  # records a second, up to which a run of a given length can be
_TIME_LAPSE = 20_000  # steps, up to which it can be in a view that has no lamps to blur
_STEADY_VIEWS = ("boundary", "hidden", "weights", "proof", "error")
_RECORD = (0.8, 3.0)  # the least and the most seconds that are reckoned for a record in an excerpt
_CUT, _CUT_SHARE = 1.8, 1 / 5  # seconds, and the most of a short film that one may take
_REST_SHARE = 1 / 4  # the most of a given length for which the last picture stays


class Part(NamedTuple):
    """Steps, counted from 0, that play without a break; their seconds; and what is in them."""

    steps: range
    seconds: float
    highlight: Highlight


class Plan:
    """How to show steps `first` to `last` of one or two machines, in `length` seconds if given.

    `parts` are to be played in turn at one `speed`, with a cut of `cut_seconds` in each gap. The
    last picture then stays for `rest` seconds, or for `reading` seconds if that is longer and it
    has the verdict, but for no more than a quarter of a `length`. All of it takes `seconds`.
    `view_alone` is any view that fills the screen.

    Raises InputError for such steps as the run lacks, and as `Rehearsal` does.
    """

    def __init__(
        self,
        setups: Sequence[Setup],
        length: float | None = None,
        *,
        rest: float = 0,
        reading: float = 0,
        first: int = 1,
        last: int | None = None,
        view_alone: str | None = None,
    ) -> None:
        rehearsals = [Rehearsal(setup, last) for setup in setups]
        leader, start = rehearsals[0], setups[0].state.step
        if leader.ended:
            rest = max(rest, reading)
        time = length - min(rest, _REST_SHARE * length) if length else _USUAL
        whole = _steps_to_show(rehearsals, start, first, last, time)
        hardware = (setup.problem.scenario.hardware for setup in setups)
        damage = [each.damage_step for each in hardware if each.damage]
        damage = [step for step in damage if step in whole[1:]]
        natural = leader.seconds(whole)

        followed = _TIME_LAPSE if view_alone in _STEADY_VIEWS else _READABLE * time if length else 0
        too_long = len(whole) > followed and natural > _HURRY * time
        if not length:
            time = time + _FOR_DAMAGE if damage and too_long else min(time, natural)
        self.cut_seconds = min(_CUT, _CUT_SHARE * time)
        shown, corrections = [whole], []
        if too_long:
            for each in rehearsals:
                each.run_on(whole.stop)
            turned = {step for each in rehearsals for step in each.corrections}
            corrections = [step for step in whole if step in turned]
            record = min(max(natural / len(whole), _RECORD[0]), _RECORD[1])
            room, cut = time / record, self.cut_seconds / record
            shown = excerpts(whole, corrections, damage, room=room, cut=cut)

        # Where the film ends before the run does, its last correction is not the run's.
        highlights: dict[Highlight, Sequence[int]] = {
            "damage": damage,
            "end": () if last else whole[-1:],
            "last correction": () if last else corrections[-1:],
            "correction": corrections,
        }
        cuts = self.cut_seconds * (len(shown) - 1)
        played = sum(map(leader.seconds, shown))
        self.speed = max(played / (time - cuts), SPEEDS[0]) if played else 1
        self.parts = [
            Part(steps, leader.seconds(steps) / self.speed, _highlight(steps, highlights))
            for steps in shown
        ]
        self.seconds = length or played / self.speed + cuts + rest

    @property
    def steps_shown(self) -> int:
        """How many steps are played, and not skipped at a cut."""
        return sum(len(part.steps) for part in self.parts)


def _steps_to_show(
    rehearsals: Sequence[Rehearsal], start: int, first: int, last: int | None, time: float
) -> range:
    """All the steps asked for. With no `last`, a cycle is among them three times if it fits."""
    after, end = start + first - 1, max(each.last for each in rehearsals)
    cycle = max(each.cycle for each in rehearsals)
    if not cycle and (last or first > 1) and start + (last or first) > end:
        raise InputError(
            f"The run ends at step {end - start:,}. Choose steps up to there, "
            "or make it longer with --steps."
        )
    if last:
        return range(after, start + last)
    whole = range(after, max(end, after + cycle))
    for _repeat in range(2):
        if rehearsals[0].seconds(longer := range(after, whole.stop + cycle)) <= _HURRY * time:
            whole = longer
    return whole


def _highlight(steps: range, highlights: dict[Highlight, Sequence[int]]) -> Highlight:
    """The first kind of step that is among these."""
    kinds = (kind for kind, some in highlights.items() if not set(steps).isdisjoint(some))
    return next(kinds, "later")
