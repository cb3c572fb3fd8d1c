"""The machine beside the numeric rule, record by record, and the first place where they part.

All that a user sees of the machine is set against what the rule's steps imply: every value of the
worked table, the signals during each record and after it, the clock, the counts and the final
state. The rule has no clock, so the times come from the timetable.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from marki.exact.numerals import count
from marki.exact.scaled import Array, Scaled
from marki.machine.machine import Machine
from marki.machine.signals import Signals
from marki.machine.timer import Beat
from marki.numeric.engine import Numeric
from marki.results.findings import Finding, contrast, deviations, differences, in_seconds
from marki.results.readout import Classifier
from marki.rules import Factor
from marki.runs.committee import Committee
from marki.runs.logbook import Logbook
from marki.runs.setup import Setup
from marki.runs.state import State
from marki.runs.step import Step
from marki.scenario.problem import Problem

_LOOKS = 3  # at a record's first reading, its first turn, and the reading after that


class Watched(NamedTuple):
    """What the machine showed during one record."""

    step: Step
    beats: list[tuple[Beat, int]]  # each with the time at which it began, up to the rest
    halfway: list[Signals]  # through the first few beats that compare or turn
    at_rest: Signals


def ideal_twin(problem: Problem, state: State, *, compiled: bool | None = None) -> Numeric:
    """The numeric rule, starting where a machine does, and in the same units."""
    if problem.hardware.faults:
        problem = replace(problem, scenario=problem.scenario.without("hardware"))
    return Numeric(problem, state, compiled=compiled)


def lockstep(setup: Setup) -> tuple[int, str | None]:
    """Run the machine to its end. Returns how many steps agree, and the first difference if any."""
    machine = Machine(setup.problem, setup.state)
    start = machine.state()
    rule = ideal_twin(setup.problem, start)
    steps = rule.steps(endless=True)  # past its own verdict, to catch a fault that strikes later
    agreed, ending = 0, _ending(rule.log)
    clock, corrections = setup.state.clock, setup.state.corrections
    while not machine.log.finished:
        seen, step = _watch(machine), next(steps)
        corrections += step.moved
        beats = _timetabled(step, clock, seen, ends_epoch=rule.log.place == 0)
        clock = beats[-1][1]
        finding = (
            next(_in_the_table(seen.step, step, dict(seen.beats[::-1])), None)
            or _on_the_clock(seen.beats, beats)
            or next(_in_the_signals(seen, step), None)
            or _in_the_count(machine.log.corrections, corrections, clock)
        )
        if finding:
            return agreed, f"{_place(seen.step)}: {finding}"
        agreed, ending = agreed + 1, ending or _ending(rule.log)
    if ending != (own := _ending(machine.log)):
        rule_does = f"ends {ending}" if ending else "goes on"
        return agreed, f"at {in_seconds(clock)} the machine ends {own}; the rule {rule_does}."
    # The twin has run ahead of its log, so the final state comes from a run of its own.
    final = replace(ideal_twin(setup.problem, start).finish(), clock=clock)
    if text := next(_in_the_state(machine.state(), final), None):
        return agreed, f"in the final state, at {in_seconds(clock)}, {text}."
    return agreed, _running_free(machine, Classifier(rule.problem, final, Committee()))


def _running_free(machine: Machine, rule: Classifier) -> str | None:
    """The first response that differs, when the feedback has no trainer to force it."""
    problem = machine.problem
    if not problem.unit.feedback:
        return None
    which, records = ("test record", problem.test) if problem.test else ("record", problem.records)
    pairs = zip(machine.run_free(records), rule.outputs(records).tolist(), strict=True)
    for number, (ours, theirs) in enumerate(pairs, 1):
        if ours != theirs:
            levels = problem.level(ours[0]), problem.level(theirs[0])
            return f"running free, at {which} {number}, {contrast('the output', *levels)}."
    return None


def difference(machine: Step, rule: Step) -> str | None:
    """The first value in which two rows of the worked table differ, as a sentence."""
    finding = next(_in_the_table(machine, rule, dict.fromkeys(Beat, 0)), None)
    return f"{_place(machine)}: {finding.text}." if finding else None


def _watch(machine: Machine) -> Watched:
    beats: list[tuple[Beat, int]] = []
    halfway: list[Signals] = []
    while True:
        step = machine.next_beat()
        beats.append((machine.beat, machine.env.now))
        if step is not None:
            return Watched(step, beats, halfway, machine.signals())
        if machine.beat >= Beat.COMPARE and len(halfway) < _LOOKS:
            machine.advance((machine.began + machine.ends) // 2)
            halfway.append(machine.signals())


def _timetabled(
    rule: Step, clock: int, seen: Watched, *, ends_epoch: bool
) -> list[tuple[Beat, int]]:
    """The beats that the rule's step should take from this time on, each with its start."""
    training = rule.problem.training
    timetable = rule.problem.scenario.timing.timetable(rule.epoch - 1)
    readings, last_turns = 1, ends_epoch if training.batch else rule.called
    if rule.called and not training.quantised:
        # The rule gives only where repeated corrections end, so the machine says how many.
        readings = max(sum(beat == Beat.TURN for beat, _ in seen.beats), 1)
        last_turns = readings == 1 or seen.at_rest.lamps != seen.at_rest.targets
    beats = [Beat.PRESENT, *readings * [Beat.SUM, Beat.COMPARE, Beat.TURN], Beat.REST]
    present, *reading = timetable
    lengths = [present, *readings * reading]
    if not last_turns:
        lengths[-1] = timetable.compare
    return list(zip(beats, accumulate(lengths, initial=clock), strict=True))


def _in_the_table(machine: Step, rule: Step, began: dict[Beat, int]) -> Iterator[Finding]:
    """The differences between two steps, causes before their effects."""
    presented, held, read, ended = (
        began[b] for b in (Beat.PRESENT, Beat.SUM, Beat.COMPARE, Beat.REST)
    )
    if (machine.number, machine.epoch, machine.record) != (rule.number, rule.epoch, rule.record):
        yield Finding(f"the rule is at {_place(rule)}", "record", presented)
    if machine.wanted != rule.wanted:
        yield from differences("target", machine.targets, rule.targets, presented)
    x = rule.signal.take(rule.problem.rig.knob_inputs)
    if np.count_nonzero(machine.signal != x):
        per = rule.per_signal
        signals = Scaled(machine.signal, per).numbers(), Scaled(x, per).numbers()
        yield from differences("x", *signals, held)
    if machine.readings != rule.readings:
        yield from differences("sum", machine.sums, rule.sums, read)
    if machine.answers != rule.answers:
        yield from differences("lamp", machine.outputs, rule.outputs, read)
    for ours, theirs, time in (
        (machine.before, rule.before, presented),
        (machine.after, rule.after, ended),
    ):
        if machine.per != rule.per or np.count_nonzero(ours != theirs):
            weights = Scaled(ours, machine.per).numbers(), Scaled(theirs, rule.per).numbers()
            yield from differences("w", *weights, time)
    for by_machine, by_rule, does, signal, time in (
        (machine.called, rule.called, "calls for", "relay0", read),
        (machine.moved, rule.moved, "counts", "corrections", ended),
    ):
        if by_machine != by_rule:
            yield Finding(
                f"only the {'machine' if by_machine else 'rule'} {does} a correction", signal, time
            )


def _on_the_clock(ours: list[tuple[Beat, int]], theirs: list[tuple[Beat, int]]) -> Finding | None:
    for (beat, time), (due_beat, due) in zip(ours, theirs, strict=False):
        if (beat, time) != (due_beat, due):
            text = (
                f"the machine begins to {beat.name.lower()}, "
                f"and by the timetable it should {due_beat.name.lower()} at {in_seconds(due)}"
            )
            return Finding(text, "beat", time)
    return None


def _in_the_signals(seen: Watched, rule: Step) -> Iterator[Finding]:
    """The differences on the instruments: at the reading, halfway through the turn, and at rest."""
    problem, rig = rule.problem, rule.problem.rig
    reading, turning, *read_again = seen.halfway
    before, after = Scaled(rule.before, rule.per).floats(), rule.knobs.floats()
    x = Scaled(rule.signal.take(rig.knob_inputs), rule.per_signal).floats()
    sums = np.array([a / (rule.per_signal * rule.per) for a in rule.readings])
    open_relays, least = [0] * problem.units, 1 if rule.knobs.continuous else 0

    yield from deviations(
        replace(reading, levels=np.rint(reading.levels)) if rig.has_retina else reading,
        least,
        sensor=problem.records.inputs[rule.shown].floats(),
        hidden=x[len(x) - len(rig.hidden or ()) :],
        x=x,
        target=rule.wanted,
        w=before,
        sum=sums,
        needle=sums,
        lamp=rule.answers,
        relay=open_relays,
    )

    # Of repeated corrections, the first ends where the dials stand at the next reading.
    end = read_again[0].dials if read_again else after
    began, ended = (time for _, time in seen.beats[3:5])
    turn, seconds = end - before, (ended - began) / 1e6
    halfway = before + turn * ((turning.time - began) / (ended - began))
    yield from deviations(turning, least, (before, end), w=halfway)
    yield from deviations(turning, least, (before / seconds, end / seconds), motor=turn / seconds)
    yield from deviations(
        turning, least, relay=_polarities(rule, x, turn, turning), lamp=rule.answers
    )

    yield from deviations(
        seen.at_rest, least, w=after, motor=np.zeros(rig.knobs), relay=open_relays
    )


def _polarities(rule: Step, x: Array, turn: Array, turning: Signals) -> list[int]:
    """Each relay's polarity is the way in which the turn moves its unit's sum for this record.

    Where the turn does not tell, because a part of it is not along x, the machine is believed.
    """
    training = rule.problem.training
    if not rule.called and not training.batch:
        return [0] * len(turning.relays)
    if training.batch or training.decay or training.prior or training.rule.factor == Factor.OJA:
        return turning.relays
    ways = np.sign(np.add.reduceat(np.sign(turn) * np.sign(x), rule.problem.bounds[:-1]))
    return [int(way) or relay for way, relay in zip(ways, turning.relays, strict=True)]


def _in_the_count(ours: int, theirs: int, time: int) -> Finding | None:
    if ours == theirs:
        return None
    return Finding(contrast("the count of corrections", ours, theirs), "corrections", time)


def _in_the_state(ours: State, theirs: State) -> Iterator[str]:
    counts = "step", "epoch", "place", "corrections", "clock", "verdict", "period", "first_clean"
    for name in counts:
        if (a := getattr(ours, name)) != (b := getattr(theirs, name)):
            yield f"the {name.replace('_', ' ')} is {a} on the machine and {b} by the rule"
    for name, prefix in (("knobs", ""), ("stored", "the change stored for ")):
        numbers = getattr(ours, name).numbers(), getattr(theirs, name).numbers()
        yield from (prefix + finding.text for finding in differences("w", *numbers, 0))


def _place(step: Step) -> str:
    return f"step {step.number} (epoch {step.epoch}, record {step.record})"


def _ending(log: Logbook) -> str | None:
    return f"{log.verdict} after {count(log.step, 'step')}" if log.finished else None
