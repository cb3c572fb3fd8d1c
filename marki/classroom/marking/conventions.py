"""The other courses' conventions under which a wrong table would be right."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from operator import attrgetter
from typing import Any

from marki.classroom.marking.alignment import row_by_row
from marki.classroom.marking.marked_table import MarkedTable
from marki.classroom.reading.layouts import Reading
from marki.errors import InputError
from marki.exact.numerals import plain, pretty
from marki.report.wording import vector

OTHER_CONVENTION = "working under another course's conventions"
_CHOICES: dict[str, dict[Any, str]] = {  # each value of a setting, and how a student is told it
    "unit.tie": {
        "undecided": "a sum on the threshold is undecided, and so a mistake",
        "low": "a sum on the threshold gives the low output",
        "high": "a sum on the threshold gives the high output",
    },
    "unit.coding": {"bipolar": "the levels are −1 and +1", "binary": "the levels are 0 and 1"},
    "unit.bias_input": {
        1: "the bias input x₀ is 1",
        -1: "the bias input x₀ is −1",
        0: "there is no bias",
    },
    "unit.threshold": {0: "the threshold is 0"},
    "training.rule": {
        "hebbian": "a mistake is corrected by η·t·x",
        "difference": "a mistake is corrected by η·(t − y)·x",
        "forced": "every record, right or wrong, adds η·t·x",
        "delta": "every record adds η·(t − sum)·x",
    },
    "training.order": {
        "table": "the records are taken from first to last",
        "reverse": "the records are taken from last to first",
    },
    "training.batch": {
        False: "each correction is made at once",
        True: "each epoch's first weights are used throughout it",
    },
}
_Change = tuple[str, Any, str]  # a setting, its value, and the two in words


def other_conventions(marking: MarkedTable, plainest: Reading) -> list[tuple[str, str]]:
    """Each single setting that makes a wrong table right, in its own reading or the `plainest`.

    Failing that, and if several rows are wrong for no one reason, each pair of settings that does.
    Each is given as a sentence without its full stop, and as marki's options.
    """
    if not marking.wrong:
        return []

    def make_right(changes: tuple[_Change, ...]) -> bool:
        try:
            other = marking.procedure.under({key: value for key, value, _ in changes})
            readings = {plainest, marking.reading}
            return any(row_by_row(other, each, to_first_fault=True).right for each in readings)
        except InputError:  # the settings do not go together
            return False

    changes = list(_changes(marking))
    found = list(filter(make_right, combinations(changes, 1)))
    if not found and len(marking.wrong) > 1 and not marking.mistakes_throughout:
        found += filter(make_right, combinations(changes, 2))
    return [
        (
            "The table would be right in a course where "
            + ", and ".join(words for _, _, words in each),
            " ".join(f"--set {key}={_as_typed(value)}" for key, value, _ in each),
        )
        for each in found
    ]


def _changes(marking: MarkedTable) -> Iterator[_Change]:
    """Each setting worth trying, with a value that the scenario does not have."""
    procedure, first = marking.procedure, marking.wrong[0]
    for key, values in _CHOICES.items():
        now = attrgetter(key)(procedure)
        for value, words in values.items():
            if value != getattr(now, "name", now):
                yield key, value, words
    for rate in _rates(marking):
        yield "training.rate", rate, f"the rate η is {pretty(rate)}"
    if first.kind == "weights":
        yield "training.start", list(first.after), f"the weights start at {vector(first.after)}"
    elif any(procedure.start):
        yield "training.start", "zeros", "the weights start at 0"


def _rates(marking: MarkedTable) -> tuple[Fraction, ...]:
    """The rate that the first wrong correction shows, as a doubled step or a single one."""
    if (training := marking.procedure.training).rule.fits_sums:
        # Some books descend the mean squared error, and some leave out its ½.
        return training.rate / len(marking.procedure.problem.records), 2 * training.rate
    rates = (
        abs(Fraction((new - old) / x))
        for _, step, after, _, _ in marking.wrong
        for x, old, new in zip(step.working.get("x", ()), step.before, after, strict=False)
        if x and old != new
    )
    rate = next(rates, training.rate)
    return rate / 2, rate


def _as_typed(value: Any) -> str:
    """A setting's value as it is typed in a shell."""
    if isinstance(value, list):
        numbers = (f'"{text}"' if "/" in text else text for text in map(plain, value))
        return f"'[{','.join(numbers)}]'"
    return str(value).lower() if isinstance(value, str | int) else plain(value)
