"""The count of steps, epochs and corrections, and the verdict that follows from them."""

from dataclasses import replace
from hashlib import blake2b
from typing import Any

import numpy as np

from marki.errors import Choice, InputError
from marki.exact.scaled import ROOM, Array, magnitude
from marki.runs.state import EpochStart, State
from marki.scenario.problem import Problem

# Epochs remembered. A late cycle is noticed a little later, and memory stays small.
_ALL_KEPT, _THEN_EVERY = 10_000, 1000


def verdict_of(called: bool, changed: bool, repeated: bool) -> str:
    """What an epoch proves. "stopped" is no verdict: it is what a run that ends there is called.

    The flags say whether the epoch called for a correction, whether the next may go otherwise
    because something changed, and whether the machine is back where an earlier epoch began.
    """
    if changed:
        return "cycling" if repeated else "stopped"
    return "stuck" if called else "settled"


class Logbook:
    """A run's counts, from a state on. An engine enters its steps and closes each epoch."""

    def __init__(self, problem: Problem, state: State) -> None:
        training, hardware = problem.training, problem.hardware
        self._start = state
        self._seen = {start.fingerprint: start for start in state.seen}
        self.step, self.epoch, self.place = state.step, state.epoch, state.place
        self.corrections, self.called, self.changed = state.corrections, state.called, state.changed
        self.verdict, self.period = state.verdict, state.period
        self.first_clean = state.first_clean
        self.epoch_length, self.last_step = problem.epoch_length, state.last_step
        self.judges = problem.has_verdicts
        self.until_verdict = not training.fixed_length

        # Chance or leakage may free a stuck machine, and only an exact repeat proves a cycle.
        self._steady = not (hardware.photocell_noise or hardware.trainer_errors or hardware.leakage)
        self._steady &= training.order != "mistakes"
        self._same_order = not training.order_is_random
        self._exact = not state.knobs.continuous
        self._has_slack = bool(hardware.backlash)
        self._damage_step = hardware.damage_step if hardware.damage else 0
        self._timing = problem.scenario.timing if hardware.slow else None
        if self.judges and self.place == 0 and not self._seen:
            self._period(state.knobs.counts, state.slack.counts, None)

    @property
    def open_ended(self) -> bool:
        """Whether a verdict may end the run before its last step."""
        return self.until_verdict and self.judges

    @property
    def finished(self) -> bool:
        """Whether the run has had its length, or the verdict that it was waiting for."""
        return self.step >= self.last_step or (self.until_verdict and self.verdict != "stopped")

    def enter(self, steps: int, corrections: int, called: bool, changed: bool) -> bool:
        """Note some steps. True when they end an epoch, which the engine must then close.

        `changed` says that a knob or a gear moved, or was still to move, at any of them.
        """
        self.step += steps
        self.place += steps
        self.corrections += corrections
        self.called |= called
        self.changed |= changed
        return self.place >= self.epoch_length

    def close_epoch(
        self, knobs: Array, slack: Array | None = None, afterglow: Array | None = None
    ) -> None:
        """Judge the epoch. Where the rule has no verdicts, this may close many epochs at once.

        `afterglow` is the sensors' levels, if they are slow enough to colour the next reading.
        """
        epochs, self.place = divmod(self.place, self.epoch_length)
        self.epoch += epochs
        if self.judges and not self.called and self.first_clean is None:
            self.first_clean = self.epoch
        if self.judges and self.verdict != "cycling":
            period = self._period(knobs, slack, afterglow)
            if self._can_prove(self.step - self.epoch_length, self.epoch - 1):
                self._judge(period, glowing=afterglow is not None)
        self.called = self.changed = False

    def state(self, **parts: Any) -> State:
        """The state now, given the parts of it that the engine holds."""
        names = ("step", "epoch", "place", "corrections", "called", "changed", "verdict", "period")
        counts = {name: getattr(self, name) for name in (*names, "first_clean")}
        return replace(self._start, seen=tuple(self._seen.values()), **counts, **parts)

    def _judge(self, period: int, *, glowing: bool) -> None:
        changed = self.changed
        if not self._steady or (glowing and not self._same_order):
            changed |= self.called  # by chance, the next call may be one that moves a knob
        elif glowing:
            changed |= period != 1  # the same cards may yet be read differently
        self.verdict = verdict_of(self.called, changed, repeated=self._exact and period > 0)
        self.period = period if self.verdict == "cycling" else None

    def _can_prove(self, step: int, epoch: int) -> bool:
        """Whether an epoch that begins here is run on the machine and timetable of all the rest."""
        quickens = self._timing is not None and self._timing.quickens_after(epoch)
        return step >= self._damage_step and not quickens

    def _period(self, knobs: Array, slack: Array | None, afterglow: Array | None) -> int:
        """How many epochs ago one first began as the next will, or 0. Remembers this start."""
        repeatable = self._steady and self._same_order and (self._exact or afterglow is not None)
        if not repeatable or not self._can_prove(self.step, self.epoch):
            return 0
        if self._has_slack and slack is not None:
            knobs = np.concatenate([knobs, slack])
        fingerprint = _fingerprint(knobs, afterglow)
        if earlier := self._seen.get(fingerprint):
            return self.epoch - earlier.epoch
        if self.epoch <= _ALL_KEPT or self.epoch % _THEN_EVERY == 0:
            self._seen[fingerprint] = EpochStart(fingerprint, self.epoch)
        return 0


def _fingerprint(counts: Array, afterglow: Array | None) -> str:
    """Saved machines hold these, so the recipe must not change."""
    if counts.dtype == object and magnitude(counts) >= 2 * ROOM:
        data = str(counts.tolist()).encode()
    else:
        data = counts.astype("<f8" if counts.dtype.kind == "f" else "<i8").tobytes()
    if afterglow is not None:
        data += afterglow.astype("<f8").tobytes()
    return blake2b(data, digest_size=16).hexdigest()


def require_finite(problem: Problem, knobs: Array) -> None:
    """Raise `InputError` if a weight has overflowed. A table that is as typed may be prepared."""
    if np.isfinite(knobs).all():
        return
    as_typed = problem.records.rows.reading is not None and not problem.scenario.prepared
    raise InputError(
        "The weights grew until they were no longer finite. "
        "Lower the rate, run fewer epochs, or scale the inputs down.",
        [Choice("Scale the inputs, as for a data set", {"prepare": True})] if as_typed else [],
    )
