"""Where two rows of the machine's and the rule's values differ, and how to say so."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from marki.exact.numerals import Number, count, pretty
from marki.exact.scaled import Array
from marki.machine.signals import Signals
from marki.runs.state import TIE

# What each signal of a trace is called in a sentence, for knob {0} or response unit {1}
_PHRASES = {
    "sensor": "sensor {0}",
    "hidden": "hidden unit {0}",
    "x": "the signal at knob {0}",
    "w": "knob {0}",
    "motor": "the speed of motor {0}",
    "sum": "the sum{1}",
    "needle": "the needle{1}",
    "lamp": "the output{1}",
    "target": "the target{1}",
    "relay": "the relay{1}",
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
            yield _finding(signal, place, len(ours), (a, b), time)


def deviations(
    signal: str,
    ours: Any,
    theirs: Any,
    seen: Signals,
    *,
    least: float,
    among: tuple[Array, ...] = (),
) -> Iterator[Finding]:
    """Where an instrument is off by more than rounding explains.

    That is a tiny share of the largest of its values, of those `among`, and of `least`.
    """
    same = ours == theirs if isinstance(ours, list) else ours.tobytes() == theirs.tobytes()
    if same:
        return
    if len(ours) != len(theirs):
        text = f"the machine shows {count(len(ours), signal)} of {len(theirs)}"
        yield Finding(text, f"{signal}0", seen.time)
        return
    with np.errstate(invalid="ignore"):
        size = max(np.abs([theirs, *among]).max(), least)
        close = (np.abs(np.subtract(ours, theirs)) <= TIE * size) | np.equal(ours, theirs)
    for place in np.flatnonzero(~close).tolist():
        yield _finding(
            signal, place, len(ours), (float(ours[place]), float(theirs[place])), seen.time
        )


def _finding(
    signal: str, place: int, in_all: int, values: tuple[Number, Number], time: int
) -> Finding:
    unit = f" of R{place + 1}" if in_all > 1 else ""
    return Finding(
        contrast(_PHRASES[signal].format(place, unit), *values), f"{signal}{place}", time
    )


def contrast(what: str, ours: Any, theirs: Any) -> str:
    """Both values of one thing, with enough digits to tell them apart."""
    a, b = (ours, theirs) if pretty(ours) == pretty(theirs) else (pretty(ours), pretty(theirs))
    return f"{what} is {a} on the machine and {b} by the rule"


def in_seconds(time: int) -> str:
    """A machine time as it is shown, from microseconds."""
    return f"{pretty(Fraction(time, 1_000_000))} s"
