"""`verify` fails when any part of the machine is broken, and names the signal and the time."""

import re
from dataclasses import replace

import numpy as np
import pytest

import marki
from marki.machine.bus import Bus
from marki.machine.comparator import Comparator
from marki.machine.hidden_units import HiddenUnits
from marki.machine.indicators import Indicators
from marki.machine.machine import Machine
from marki.machine.motors import Motors
from marki.machine.operator import Operator
from marki.machine.plugboard import Plugboard
from marki.machine.potentiometers import Potentiometers
from marki.machine.reinforcement import Reinforcement
from marki.machine.relays import Relays
from marki.machine.scale import Scale
from marki.machine.sensors import Sensors
from marki.machine.store import Store
from marki.machine.timer import Beat, Timer
from marki.runs.logbook import Logbook


def output(change):
    """A break that changes what a method returns."""
    return lambda method: lambda *arguments: change(method(*arguments))


def afterwards(damage):
    """A break that does something more to the part, each time that a method has run."""

    def broken(method):
        def run(part, *arguments):
            result = method(part, *arguments)
            damage(part)
            return result

        return run

    return broken


def slow_motors(switch_on):
    def run(motors, pulse):
        late = pulse and replace(pulse, end=pulse.start + 100 * (pulse.end - pulse.start))
        switch_on(motors, late)

    return run


def slow_turns(begin):
    def run(timer, beat, duration):
        return begin(timer, beat, duration * (100 if beat == Beat.TURN else 1))

    return run


def jumping_motors(_):
    return lambda motors, pulse, begin, end: pulse.travel


def counting_every_step(enter):
    return lambda log, steps, corrections, *flags: enter(log, steps, steps, *flags)


def always_moved(enter):
    return lambda operator, _moved, *flags: enter(operator, True, *flags)


def ties_high(comparator):
    comparator.answers = [answer or 1 for answer in comparator.answers]


def backwards(drive):
    return drive and replace(drive, travel=-drive.travel)


def shifted(array):
    return np.roll(array, 1)


BATCH = {"training": {"batch": True}, "steps": 2}
HIDDEN = {"hidden": {"weights": [[1, 1, 1], [1, -1, -1]]}}
# The part and its method, the break, the settings of `or`, and how the message must end
BREAKS = {
    "dials turn the wrong way": (Scale, "weights", output(np.negative), {}, "w0 at 1.5 s"),
    "every step is a correction": (Operator, "_enter", always_moved, {}, "corrections at 7 s"),
    "every step is counted": (Logbook, "enter", counting_every_step, {}, "corrections at 7 s"),
    "motors take 100 times as long": (Motors, "_switch_on", slow_motors, {}, "w0 at 1.8 s"),
    "turns take 100 times as long": (Timer, "begin", slow_turns, {}, "beat at 61.2 s"),
    "sensors are swapped": (Sensors, "outputs", output(shifted), {}, "x1 at 2.2 s"),
    "sensors show half their level": (
        Sensors,
        "levels",
        output(lambda levels: levels / 2),
        {},
        "sensor0 at 1 s",
    ),
    "hidden units are swapped": (HiddenUnits, "outputs", output(shifted), HIDDEN, "x1 at 0.4 s"),
    "hidden units show wrongly": (HiddenUnits, "levels", output(shifted), HIDDEN, "hidden0 at 1 s"),
    "the plugboard is out by one": (Plugboard, "x", output(shifted), {}, "x0 at 0.4 s"),
    "wipers read backwards": (Potentiometers, "positions", output(np.negative), {}, "w0 at 1.5 s"),
    "the bus reads double": (
        Bus,
        "sums",
        output(lambda sums: [2 * a for a in sums]),
        {},
        "sum0 at 2.6 s",
    ),
    "a tie goes high": (Comparator, "_throw", afterwards(ties_high), {}, "lamp0 at 0.8 s"),
    "needles swing backwards": (Indicators, "needles", output(np.negative), {}, "needle0 at 2.8 s"),
    "the lamps are dead": (Indicators, "lamps", output(lambda _: []), {}, "lamp0 at 1 s"),
    "the lines are crossed": (Reinforcement, "drive", output(backwards), {}, "w0 at 1.8 s"),
    "every reading calls": (
        Store,
        "_take",
        afterwards(lambda store: setattr(store, "called", True)),
        {},
        "relay0 at 6.2 s",
    ),
    "the store forgets": (
        Store,
        "_take",
        afterwards(lambda store: setattr(store, "stored", store.stored * 0)),
        BATCH,
        "at 3.2 s, the change stored for knob 2 is 0",
    ),
    "relays show reversed": (
        Relays,
        "contacts",
        output(lambda signs: [-sign for sign in signs]),
        {},
        "relay0 at 1.5 s",
    ),
    "relays never drop out": (Relays, "contacts", output(lambda _: [-1]), {}, "relay0 at 1 s"),
    "motors jump to their end": (Motors, "_driven", jumping_motors, {}, "w0 at 1.5 s"),
    "motors show no speed": (Motors, "speeds", output(lambda _: None), {}, "motor0 at 1.5 s"),
    "the records come in reverse": (
        Operator,
        "_begin_epoch",
        afterwards(lambda operator: operator._log.epoch and operator._order.reverse()),
        {},
        "record at 7 s",
    ),
    "the state's clock is off": (
        Machine,
        "state",
        output(lambda state: replace(state, clock=state.clock * 2)),
        {},
        "at 13.4 s, the clock is 26800000",
    ),
}


@pytest.mark.parametrize("name", BREAKS)
def test_a_break_makes_verify_fail_at_its_signal_and_time(monkeypatch, name):
    part, method, broken, settings, where = BREAKS[name]
    assert marki.verify("or", **settings).matches
    monkeypatch.setattr(part, method, broken(getattr(part, method)))
    assert where in marki.verify("or", **settings).differences[0]


def test_a_wrong_association_unit_is_caught_though_its_knob_is_at_zero(monkeypatch):
    monkeypatch.setattr(Plugboard, "x", output(shifted)(Plugboard.x))
    found = marki.verify("alphabet").differences[0]
    assert re.fullmatch(r"step 1 .*: the signal at knob (\d+) is .* \(x\1 at 0\.4 s\)\.", found)


def test_expect_runs_on_the_machine(cli, monkeypatch):
    _, method, broken, *_ = BREAKS["every step is a correction"]
    monkeypatch.setattr(Operator, method, broken(Operator._enter))
    status, out, _ = cli("verify", "or")
    assert status == 1
    assert "corrections is 8; [expect] says 3." in out


@pytest.mark.parametrize("delay", ["photocell_lag", "relay_delay", "motor_inertia"])
def test_verify_sees_a_delay_on_the_teaching_rig(delay):
    assert marki.verify("or", hardware={delay: 0.05}).differences[0].startswith("step 1 ")


def test_a_new_timetable_skips_expect_only_where_parts_are_slow():
    assert marki.verify("or", timing={"pace": 7}).expectations > 0
    assert "[expect] is skipped" in marki.verify("hurry", timing={"pace": 7}).notice
