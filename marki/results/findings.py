"""Where two rows of the machine's and the rule's values differ, and how to say so."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from marki.exact.numerals import Number, count, pretty
from marki.exact.scaled import Array
from marki.machine.signals import Signals
from marki.runs.state import TIE

# For each signal of a trace: its field of `Signals`, and what a sentence calls it, for knob {0} or
# response unit {1}
_SIGNALS = {
    "sensor": ("levels", "sensor {0}"),
    "hidden": ("hidden", "hidden unit {0}"),
    "x": ("x", "the signal at knob {0}"),
    "w": ("dials", "knob {0}"),
    "motor": ("motors", "the speed of motor {0}"),
    "sum": ("sums", "the sum{1}"),
    "needle": ("needles", "the needle{1}"),
    "lamp": ("lamps", "the output{1}"),
    "target": ("targets", "the target{1}"),
    "relay": ("relays", "the relay{1}"),
}


class Finding(NamedTuple):
    """A difference in words, the signal that shows it, and the machine time at which it does."""

    text: str
    signal: str
    time: int

    def __str__(self) -> str:
        return f"{self.text} ({self.signal} at {in_seconds(self.time)})."


def differences(
    signal: str, ours: Sequence[Number], theirs: Sequence[Number], time: int
) -> Iterator[Finding]:
    """Where two rows of numbers differ at all, or by more than a tie if they are floats."""
    for place, (a, b) in enumerate(zip(ours, theirs, strict=True)):
        tolerance = 0.0 if isinstance(a, Fraction) else TIE
        if a != b and not -tolerance <= a - b <= tolerance:
            yield _finding(signal, place, ours, theirs, time)


def deviations(
    seen: Signals, least: float, among: Sequence[Array] = (), **due: Any
) -> Iterator[Finding]:
    """Where the instruments are off from what is `due` on each signal, by more than rounding.

    That is a tiny share of the largest of a signal's values, of those `among`, and of `least`.
    """
    for signal, theirs in due.items():
        ours = getattr(seen, _SIGNALS[signal][0])
        if ours == theirs if isinstance(ours, list) else ours.tobytes() == theirs.tobytes():
            continue
        if len(ours) != len(theirs):
            text = f"the machine shows {count(len(ours), signal)} of {len(theirs)}"
            yield Finding(text, f"{signal}0", seen.time)
            continue
        ours, theirs = np.array([ours, theirs], float)
        with np.errstate(invalid="ignore"):
            size = max(np.abs([theirs, *among]).max(), least)
            close = (abs(ours - theirs) <= TIE * size) | (ours == theirs)
        for place in np.flatnonzero(~close).tolist():
            yield _finding(signal, place, ours.tolist(), theirs.tolist(), seen.time)


def _finding(signal: str, place: int, ours: Any, theirs: Any, time: int) -> Finding:
    what = _SIGNALS[signal][1].format(place, f" of R{place + 1}" if len(ours) > 1 else "")
    return Finding(contrast(what, ours[place], theirs[place]), f"{signal}{place}", time)


def contrast(what: str, ours: Any, theirs: Any) -> str:
    """Both values of one thing, with enough digits to tell them apart."""
    a, b = (ours, theirs) if pretty(ours) == pretty(theirs) else (pretty(ours), pretty(theirs))
    return f"{what} is {a} on the machine and {b} by the rule"


def in_seconds(time: int) -> str:
    """A machine time as it is shown, from microseconds."""
    return f"{pretty(Fraction(time, 1_000_000))} s"
