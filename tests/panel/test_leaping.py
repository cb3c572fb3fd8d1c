"""A long seek is worked by the numeric rule, and the panel shows what the machine would have."""

import pytest

from marki.panel.model import instruments
from marki.panel.model.transport import Transport
from marki.runs.setup import set_up


def shown(settings, position):
    leader = instruments.Instruments(set_up("xor", settings))
    Transport([leader]).seek(position)
    timeline, state = leader.timeline, leader.timeline.state()
    recent = [(step.number, step.record, step.weights) for step in timeline.recent]
    counts = state.step, state.corrections, state.clock, state.verdict
    for point in leader.view_data.trail.turns.up_to(position)[::-19]:
        timeline.seek(point.step)
        there = timeline.state()
        assert point.corrections == there.corrections
        assert point.knobs.numbers() == there.knobs.numbers()
    timeline.seek(position // 2)
    return counts, recent, leader.corrections, timeline.state().knobs.numbers()


@pytest.mark.parametrize(
    "settings",
    [
        {"order": "shuffle", "steps": 1500},
        {"start": [200, 0, 0]},  # it is found to cycle on the way
        {"order": "shuffle", "hardware": {"backlash": 0.3}},
    ],
)
def test_a_leap_shows_what_every_step_would(monkeypatch, settings):
    leapt = shown(settings, 1500)
    monkeypatch.setattr(instruments, "_WORTH_LEAPING", 10**9)
    assert leapt == shown(settings, 1500)


def test_the_machine_runs_only_the_ends_of_a_long_seek(monkeypatch):
    leader, noted = instruments.Instruments(set_up("xor", {"steps": 9000})), []
    monkeypatch.setattr(leader, "note", noted.append)
    Transport([leader]).seek(9000)
    assert (len(noted), noted[-1].number) == (200 + 48, 9000)
