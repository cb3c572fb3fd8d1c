"""Playing a run in a given time: whole, or as excerpts with a notice at each cut."""

import math
import random
from itertools import pairwise
from typing import NamedTuple

import pytest

import marki
from marki.errors import InputError
from marki.exhibit.pacing.excerpts import excerpts
from marki.exhibit.pacing.plan import Plan
from marki.exhibit.pacing.playback import Playback
from marki.machine.machine import Machine
from marki.panel.model.instruments import Instruments
from marki.panel.model.transport import Cut, Transport
from marki.runs.setup import set_up

FRAME = 0.05  # seconds


class Frame(NamedTuple):
    position: int
    record: int | None  # the step under way, where a viewer can follow it
    cut: Cut | None


def played(plan, *setups, budget=math.inf):
    transport, frames = Transport([Instruments(setup) for setup in setups]), []
    transport.budget = budget
    playback = Playback(plan, transport, filmed=False)
    while playback.steer(FRAME):
        transport.tick(FRAME)
        timeline = transport.timeline
        readable = not (transport.cut or timeline.resting or transport.outruns_the_eye)
        record = timeline.position + 1 if readable else None
        frames.append(Frame(timeline.position, record, transport.cut))
    assert (transport.cut, transport.budget) == (None, budget)
    return frames, transport


def seen(frames):
    return sorted({frame.record for frame in frames} - {None})


@pytest.mark.parametrize("budget", [math.inf, 0.002])
def test_the_damage_film_shows_whole_records_and_owns_up_to_every_cut(budget):
    setup, steps = set_up("damage"), marki.run("damage").steps
    frames, transport = played(Plan([setup]), setup, budget=budget)
    corrections = [step.number for step in steps if step.moved]
    mending = next(step for step in corrections if step > 780)
    assert {1, 2, 3, 780, 781, mending, corrections[-1], len(steps)} <= set(seen(frames))
    for step in seen(frames):
        assert FRAME * sum(frame.record == step for frame in frames) >= 1.5
    gaps = [after - before - 1 for before, after in pairwise(seen(frames)) if after > before + 1]
    cuts = list(dict.fromkeys(frame.cut for frame in frames if frame.cut))
    assert [cut.records for cut in cuts] == gaps
    assert all(FRAME * sum(frame.cut == cut for frame in frames) >= 1.2 for cut in cuts)
    assert transport.timeline.state().knobs.numbers() == steps[-1].knobs.numbers()


@pytest.mark.parametrize(
    ("name", "settings", "length"),
    [
        ("or", {}, 40),
        ("or", {}, 4),
        ("xor", {}, 3),
        ("damage", {}, 0.75),
        ("delta", {}, 20),
        ("moons", {"training.quantised": False, "epochs": 3}, 12),
        ("xor", {"steps": 99, "timing.present": 60}, 10),
    ],
)
def test_a_run_takes_the_length_asked_for(name, settings, length):
    setup = set_up(name, settings)
    frames, _ = played(Plan([setup], length), setup)
    assert FRAME * len(frames) == pytest.approx(length, abs=2.01 * FRAME)
    assert frames[-1].position == len(marki.run(name, **settings).steps)


def test_a_range_has_both_of_its_ends_and_nothing_else():
    setup = set_up("or")
    assert seen(played(Plan([setup], first=3, last=5), setup)[0]) == [3, 4, 5]
    assert seen(played(Plan([setup], first=8), setup)[0]) == [8]
    for steps in ({"first": 9}, {"last": 9}):
        with pytest.raises(InputError, match="ends at step 8"):
            Plan([setup], **steps)
    cycle = set_up("xor")
    assert seen(played(Plan([cycle], first=21, last=22), cycle)[0]) == [21, 22]


def test_two_machines_are_played_until_the_slower_has_settled():
    quick, slow = set_up("or"), set_up("or", {"start": [-2, 0, 0]})
    last = len(marki.run("or", start=[-2, 0, 0]).steps)
    frames, transport = played(Plan([quick, slow]), quick, slow)
    assert (frames[-1].position, transport.ended) == (last, True)
    assert last > 8


def test_a_time_lapse_has_no_cuts():
    setup = set_up("delta")
    frames, _ = played(Plan([setup], 10, view_alone="error"), setup)
    assert not any(frame.cut for frame in frames)
    assert max(b.position - a.position for a, b in pairwise(frames)) <= 3
    assert FRAME * len(frames) == pytest.approx(10, abs=2.01 * FRAME)


@pytest.mark.slow
@pytest.mark.parametrize("machines", [1, 2])
def test_a_very_long_run_leaps_and_leaves_the_machine_few_steps(monkeypatch, machines):
    setups = [set_up("xor", {"steps": 40_000, "rate": rate}) for rate in (1, 2)][:machines]
    advance, steps = Machine.advance, []

    def counted(self, *until):
        steps.append(step := advance(self, *until))
        return step

    monkeypatch.setattr(Machine, "advance", counted)
    frames, _ = played(Plan(setups, 14), *setups)
    assert frames[-1].position == 40_000
    assert sum(step is not None for step in steps) < 1000 * machines


def test_excerpts_are_in_order_and_fit_their_room():
    rng = random.Random(0)
    for _ in range(25):
        start = rng.randrange(50)
        end, room = start + rng.randint(60, 5000), rng.uniform(8, 50)
        corrections = sorted(rng.sample(range(start, end), rng.randrange(40)))
        damage = rng.sample(range(start + 1, end), rng.randrange(2))
        chosen = excerpts(range(start, end), corrections, damage, room=room, cut=1)
        assert (chosen[0].start, chosen[-1].stop) == (start, end)
        assert all(a.start < a.stop < b.start for a, b in pairwise(chosen))
        assert room - 5 <= sum(len(each) + 1 for each in chosen) - 1 <= room
        assert all(any(step in each for each in chosen) for step in damage)
