"""Each part alone on a bench, with wires and signals made for it, against closed formulas."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest

from marki.exact.scaled import Scaled
from marki.machine.bus import Bus
from marki.machine.comparator import Comparator
from marki.machine.hidden_units import HiddenUnits
from marki.machine.indicators import Indicators
from marki.machine.motors import Motors
from marki.machine.plugboard import Plugboard
from marki.machine.ports import Clock, Wire
from marki.machine.potentiometers import Potentiometers
from marki.machine.reinforcement import Drive, Reinforcement, Sensed
from marki.machine.relays import Relays
from marki.machine.sensors import Sensors
from marki.machine.store import Store
from marki.machine.timer import Beat, Timer
from marki.rules import RULES
from marki.runs.in_flight import Pulse
from marki.scenario.rigs.wiring import Wiring
from marki.scenario.settings import Training

SECOND = 1_000_000


def wait(env, until):
    """Up to a time, and through the events at it."""
    if until > env.now:
        env.run(until)
    while env.peek() <= until:
        env.step()


def test_the_timer_counts_a_beat_off_and_calls_back():
    env, rung = Clock(500), []
    timer = Timer(env)
    timer.begin(Beat.SUM, 400).callbacks.append(lambda _: rung.append(env.now))
    wait(env, 600)
    assert (timer.beat, timer.phase(), rung) == (Beat.SUM, 0.25, [])
    wait(env, 5000)
    assert rung == [900]


@pytest.mark.parametrize("low", [-1, 0])
@pytest.mark.parametrize("per", [10, 10**30])
def test_a_hidden_unit_is_high_only_above_zero(low, per):
    # 0.1·x₁ + 0.2·x₂ − 0.3, and its opposite: both are exactly 0 at (1, 1).
    weights, line = Scaled(np.array([[-3, 1, 2], [3, -1, -2]]), 10), Wire(None)
    units = HiddenUnits(lambda: line.value, weights=weights, low=low, per=per)
    for nudge, levels in ((0, [low, low]), (1, [1, low]), (-1, [low, 1])):
        line.set(np.array([per + nudge, per]))
        assert units.levels().tolist() == levels
        assert units.outputs().tolist() == [level * per for level in levels]
        line.set(np.array([1 + nudge / 1000, 1.0]))  # as slow sensors give them
        assert units.outputs().tolist() == levels


def sensors(**settings):
    env, card = Clock(), Wire(np.zeros(2, int))
    return env, card, Sensors(env, card, **settings)


def test_ideal_sensors_pass_a_card_on_at_once_with_no_event():
    env, card, part = sensors(per=4)
    card.set(np.array([1, -6]))
    assert (part.outputs().tolist(), part.levels().tolist()) == ([1, -6], [0.25, -1.5])
    assert env.peek() == math.inf


def test_a_photocell_is_halfway_at_tau_ln_2_and_counts_as_lit_from_then():
    env, card, part = sensors(retina=True, lag=SECOND, afterglow=np.array([0.0, 1.0]))
    card.set(np.array([1, 0]))
    wait(env, 693_147)  # ln 2 is 0.693 147 18
    assert part.levels() == pytest.approx([0.5, 0.5], abs=1e-6)
    assert part.outputs().tolist() == [0, 1]
    wait(env, 693_148)
    assert part.outputs().tolist() == [1, 0]
    assert (part.forgets_within(693_147), part.forgets_within(693_148)) == (False, True)


def test_a_teaching_sensor_passes_its_level_on_as_it_stands():
    env, card, part = sensors(per=2, lag=SECOND)
    card.set(np.array([6, -2]))
    wait(env, SECOND)
    risen = 1 - 1 / math.e
    assert part.outputs() == pytest.approx([3 * risen, -risen])
    card.set(np.array([0, 0]))
    wait(env, 3 * SECOND)
    assert part.outputs() == pytest.approx([3 * risen / math.e**2, -risen / math.e**2])


def test_the_plugboard_fans_the_bias_and_the_sensors_out_to_the_knobs():
    levels = Wire(np.array([3, -5]))
    inputs = np.array([0, 1, 2, 0, 1, 2])
    part = Plugboard(lambda: levels.value, knob_inputs=inputs, bias_input=-1, per=10, memory=9)
    assert part.x().tolist() == [-10, 3, -5, -10, 3, -5]
    part.cut_off(np.arange(6) == 4)
    assert part.x().tolist() == [-10, 3, -5, -10, 0, -5]


def test_an_association_unit_fires_when_excitation_outnumbers_inhibition():
    cells = np.array([[0, 1, 2], [0, 0, 3], [2, 3, 0]])
    wiring = Wiring(cells, np.array([[1, 1, -1]] * 3, np.int8), excitatory=2, threshold=2, side=2)
    retina = Wire(np.array([1, 1, 0, 0], np.int8))
    part = Plugboard(lambda: retina.value, knob_inputs=np.arange(3), wiring=wiring, memory=9)
    assert part.x().tolist() == [1, 1, 0]
    retina.set(np.array([0, 1, 1, 1], np.int8))
    assert part.x().tolist() == [0, 0, 1]


def potentiometers(knobs, **settings):
    env, turning, turned, leak, settle = Clock(), Wire([]), Wire([]), Wire(0), Wire(None)
    knobs = np.array(knobs)
    part = Potentiometers(
        env, lambda: turning.value, turned, leak, settle, knobs=knobs, slack=knobs * 0, **settings
    )
    return env, turning, turned, leak, settle, part


def test_a_knob_follows_its_shaft_through_the_backlash_up_to_the_stop():
    _, turning, turned, _, _, part = potentiometers([0, 0], stop=10, play=2)
    turning.set([np.array([5, 30])])
    assert (part.positions().tolist(), part.knobs.tolist()) == ([3, 10], [0, 0])
    turning.set([])
    turned.set([np.array([5, 30]), np.array([-5, -5])])
    assert part.positions().tolist() == [2, 9]
    assert part.effect_of(np.array([0, 0])) == (False, False)
    assert part.effect_of(np.array([4, 0])) == (False, True)
    assert part.effect_of(np.array([5, 0])) == (True, True)


def test_leakage_drains_smoothly_and_ends_on_its_share():
    env, _, _, leak, settle, part = potentiometers([8.0, -4.0], leakage=0.5)
    leak.set(400)
    seen = []
    for time in (0, 100, 200, 400):
        wait(env, time)
        seen.append(part.positions().tolist())
    assert seen == [[8, -4], [7, -3.5], [6, -3], [4, -2]]
    settle.set(None)
    wait(env, 900)
    assert part.positions().tolist() == [4, -2]


def test_the_bus_holds_its_inputs_but_follows_the_knobs():
    x, knobs, hold = Wire(np.array([1, 2, 3])), Wire(np.array([10, 100, 1000])), Wire(None)
    part = Bus(lambda: x.value, lambda: knobs.value, hold, bounds=[0, 2, 3])
    hold.set(None)
    x.set(np.array([0, 0, 0]))
    assert part.sums() == [210, 3000]
    knobs.set(np.array([3, 4, -2]))
    assert (part.sums(), part.squares()) == ([11, -6], [25, 4])


@pytest.mark.parametrize(
    ("settings", "sums", "answers"),
    [
        ({}, [-1, 0, 1], [-1, 0, 1]),
        ({"tie": -1}, [-1, 0, 1], [-1, -1, 1]),
        ({"per": 10, "threshold": Fraction(1, 3)}, [3, 4], [-1, 1]),
        ({"per": 10, "band": Fraction(1, 5)}, [-3, -2, 2, 3], [-1, 0, 0, 1]),
        ({"per": None}, [-1e-6, 1e-12, 1e-6], [-1, 0, 1]),
        ({"competing": True, "tie": 1}, [-5, -2, -9], [-1, 1, -1]),
        ({"competing": True, "tie": 1}, [7, 2, 7], [0, -1, 0]),
        ({"competing": True, "band": Fraction(2)}, [7, 5, 4], [0, 0, -1]),
    ],
)
def test_a_comparator_keeps_the_answer_of_its_last_reading(settings, sums, answers):
    bus, read = Wire(sums), Wire(None)
    part = Comparator(lambda: bus.value, read, units=len(sums), **settings)
    read.set(None)
    bus.set([99] * len(sums))
    assert (part.reading, part.answers) == (sums, answers)


@pytest.mark.parametrize(
    ("beat", "phase", "needle", "lamps"),
    [
        (Beat.PRESENT, 0, 6, []),
        (Beat.PRESENT, 1, 0, []),
        (Beat.SUM, 0, 0, []),
        (Beat.SUM, 0.5, -2, []),
        (Beat.SUM, 1, -4, []),
        (Beat.COMPARE, 0, 6, [1]),
        (Beat.REST, 1, 6, [1]),
    ],
)
def test_needles_swing_and_lamps_light_with_the_beats(beat, phase, needle, lamps):
    bus, reading = np.array([-4.0]), np.array([6.0])
    part = Indicators(lambda: beat, lambda: phase, lambda: bus, lambda: reading, lambda: [1])
    assert (part.needles(), part.lamps()) == (pytest.approx([needle]), lamps)


@pytest.mark.parametrize(
    ("rule", "low", "switch", "lamp", "volts"),
    [
        ("hebbian", -1, 1, 1, None),
        ("hebbian", -1, -1, 0, -1),
        ("hebbian", 0, -1, 1, 0),
        ("difference", -1, 1, -1, 2),
        ("difference", 0, -1, 0, -0.5),
        ("forced", -1, 1, 1, 1),
        ("spontaneous", 0, 0, -1, -1),
        ("margin", 0, -1, 1, -1),
        ("margin", 0, 1, 1, None),
    ],
)
def test_the_voltage_on_a_line_follows_from_the_switch_and_the_lamp(rule, low, switch, lamp, volts):
    x, knobs = np.array([1, -3]), np.array([4, -1])
    sensed = Sensed(
        Wire([switch]), lambda: [lamp], lambda: [7], lambda: x, lambda: knobs, lambda: [17]
    )
    training = Training(rule=RULES[rule])
    part = Reinforcement(sensed, training, bounds=[0, 2], per_volt=float, kind=float, low_level=low)
    drive = part.drive()
    assert (drive and drive.travel.tolist()) == (None if volts is None else [volts, -3 * volts])


def test_the_store_holds_a_batch_back_until_the_last_record():
    wanted, judge, last = Wire(Drive([1, 0], np.array([1, 2, 0]))), Wire(None), Wire(False)
    part = Store(
        lambda: wanted.value,
        judge,
        lambda: last.value,
        stored=np.array([10, 0, 0]),
        bounds=[0, 2, 3],
        batch=True,
    )
    judge.set(None)
    assert (part.called, part.drive) == (True, None)
    wanted.set(None)
    last.set(True)
    judge.set(None)
    assert (part.called, part.drive.voltages) == (False, [1, 0])
    assert (part.drive.travel.tolist(), part.stored.tolist()) == ([11, 2, 0], [0, 0, 0])


@pytest.mark.parametrize("delay", [0, 30, 1000])
def test_a_relays_pulse_is_as_long_as_the_command_and_late_by_the_delay(delay):
    env, command, power = Clock(), Wire(None), Wire(None)
    part = Relays(env, command, power, units=2, delay=delay)
    closed = {}
    for time in range(1400):
        wait(env, time)
        if time in (10, 200):
            command.set((Drive([-2, 0], np.ones(2)), 100))
            assert delay or env.peek() == math.inf
        closed.setdefault(tuple(part.contacts()), []).append(time)
    assert set(closed) == {(0, 0), (-1, 0)}
    assert closed[-1, 0] == [time + delay for time in (*range(10, 110), *range(200, 300))]


class MotorBench:
    """Motors, and the count of how far each shaft has gone."""

    def __init__(self, **settings):
        self.env, self.power, self.settle, self.legs = Clock(), Wire(None), Wire(None), []
        self.motors = Motors(self.env, self.power, self.settle, **settings)
        self.motors.turned.connect(self.legs.extend)

    def drive(self, travel, duration):
        self.power.set(Pulse(self.env.now, self.env.now + duration, [1], np.array(travel)))

    def shafts_at(self, time):
        wait(self.env, time)
        return sum(self.legs + self.motors.turning()).tolist()


def test_an_ideal_motor_runs_at_an_even_speed_and_ends_exactly():
    bench = MotorBench(jammed=[2])
    bench.drive([2**60 + 1, -6, 9], 3 * SECOND)
    assert bench.shafts_at(SECOND)[1:] == [-2, 0]
    assert bench.motors.speeds()[1:].tolist() == [-2, 0]
    assert bench.shafts_at(3 * SECOND) == [2**60 + 1, -6, 0]
    assert (bench.motors.speeds(), bench.env.peek()) == (None, math.inf)


@pytest.mark.parametrize(("v", "seconds", "tau"), [(2, 0.6, 0.2), (-0.3, 0.05, 1.5), (1, 4, 0.001)])
def test_a_motor_with_inertia_falls_behind_and_then_coasts_the_rest(v, seconds, tau):
    bench, off = MotorBench(inertia=round(tau * SECOND)), round(seconds * SECOND)
    bench.drive([v * seconds], off)
    top_speed = v * (1 - math.exp(-seconds / tau))
    assert bench.shafts_at(off) == pytest.approx([v * seconds - tau * top_speed])
    assert bench.motors.speeds() == pytest.approx([top_speed])
    wait(bench.env, off + round(tau * SECOND))
    assert bench.motors.speeds() == pytest.approx([top_speed / math.e])
    assert bench.shafts_at(100 * SECOND) == pytest.approx([v * seconds], abs=1e-15)
    bench.settle.set(None)
    assert bench.motors.speeds() is None


@pytest.mark.parametrize("seed", range(5))
def test_motors_and_gears_agree_with_small_steps_of_the_equation_of_motion(seed):
    """τ·dv/dt = drive − v, with pulses that reverse a coasting motor against stops and backlash."""
    rng, tau, stop, play = random.Random(seed), 300, 1.0, 0.1
    bench = MotorBench(inertia=tau)
    pots = Potentiometers(
        bench.env,
        bench.motors.turning,
        bench.motors.turned,
        Wire(0),
        bench.settle,
        knobs=np.zeros(1),
        slack=np.zeros(1),
        stop=stop,
        play=play,
    )
    speed = slack = knob = 0.0
    for _ in range(8):
        travel, on, off = rng.uniform(-2.5, 2.5), rng.randint(100, 500), rng.randint(1, 200)
        bench.drive([travel], on)
        for tick in range(4 * (on + off)):
            drive = travel / on if tick < 4 * on else 0
            faster = speed + (drive - speed) / (4 * tau + 0.5)
            slack, speed = slack + (speed + faster) / 8, faster
            turned = slack - max(-play, min(play, slack))
            slack, knob = slack - turned, max(-stop, min(stop, knob + turned))
        wait(bench.env, bench.env.now + on + off)
        assert pots.positions() == pytest.approx([knob], abs=1e-4)
        if rng.random() < 0.5:
            bench.settle.set(None)
